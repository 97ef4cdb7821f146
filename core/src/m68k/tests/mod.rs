//! Tests of what the single-instruction vectors leave out, on a small machine of their own.

mod decoding;
mod equivalence;
mod exceptions;
mod timing;

use super::{M68k, SP};
use crate::bus::CpuBus;
use crate::clock::{NEVER, Tick};
use crate::state::{Field, Writer};

const MEMORY_SIZE: usize = 0x1_0000;
const PROGRAM: u32 = 0x1000;
const STACK: u32 = 0x7000;
/// Reads here give the number of events so far.
const EVENT_COUNT: u32 = 0x7FF0;
const AUTOVECTOR_0: u8 = 24;

const NOP: u16 = 0x4E71;
const STOP: u16 = 0x4E72;
const RTE: u16 = 0x4E73;

/// Where a vector points.
fn handler(vector: u8) -> u32 {
    0x2000 + 0x10 * u32::from(vector)
}

#[derive(Clone)]
struct Board {
    memory: Vec<u8>,
    wait_states: Tick,
    /// The time from one step of [`EVENT_COUNT`] to the next.
    event_period: Tick,
    level: u8,
    /// The acknowledge cycle leaves the level as it is.
    holds_level: bool,
    deadline: Tick,
    steady_until: Tick,
    /// Times, addresses and values.
    writes: Vec<(Tick, u32, u8)>,
    reads: usize,
}

impl Board {
    fn put(&mut self, address: u32, words: &[u16]) {
        let bytes = words.iter().flat_map(|word| word.to_be_bytes());
        self.memory[address as usize..].iter_mut().zip(bytes).for_each(|(cell, byte)| *cell = byte);
    }

    fn read<const N: usize>(&mut self, now: &mut Tick, address: u32) -> [u8; N] {
        let mut bytes = *self.memory[place::<N>(address)..].first_chunk().unwrap();
        if address == EVENT_COUNT {
            let events = *now / self.event_period;
            self.steady_until = self.steady_until.min((events + 1) * self.event_period);
            bytes.fill(events as u8);
        }
        self.reads += 1;
        *now += 8 + self.wait_states;
        bytes
    }

    fn write<const N: usize>(&mut self, now: &mut Tick, address: u32, bytes: [u8; N]) {
        self.memory[place::<N>(address)..][..N].copy_from_slice(&bytes);
        self.writes.extend(bytes.map(|byte| (*now, address, byte)));
        self.steady_until = 0;
        *now += 8 + self.wait_states;
    }
}

fn place<const N: usize>(address: u32) -> usize {
    assert!(address < 1 << 24 && address.is_multiple_of(N as u32), "{address:#X} cannot be on the pins");
    address as usize % MEMORY_SIZE
}

impl CpuBus for Board {
    fn fetch(&mut self, now: &mut Tick, address: u32) -> u16 {
        self.read_word(now, address)
    }

    fn read_word(&mut self, now: &mut Tick, address: u32) -> u16 {
        u16::from_be_bytes(self.read(now, address))
    }

    fn read_byte(&mut self, now: &mut Tick, address: u32) -> u8 {
        u8::from_be_bytes(self.read(now, address))
    }

    fn write_word(&mut self, now: &mut Tick, address: u32, value: u16) {
        self.write(now, address, value.to_be_bytes());
    }

    fn write_byte(&mut self, now: &mut Tick, address: u32, value: u8) {
        self.write(now, address, [value]);
    }

    fn interrupt_level(&self) -> u8 {
        self.level
    }

    fn acknowledge_interrupt(&mut self, now: &mut Tick, level: u8) -> u8 {
        if !self.holds_level {
            self.level = 0;
        }
        *now += 8;
        AUTOVECTOR_0 + level
    }

    fn deadline(&self) -> Tick {
        self.deadline
    }

    fn lap(&mut self) -> Tick {
        std::mem::replace(&mut self.steady_until, NEVER)
    }
}

#[derive(Clone)]
struct Machine {
    cpu: M68k,
    board: Board,
}

impl Machine {
    /// About to run `program`. Each vector points to a NOP and an RTE of its own.
    fn new(program: &[u16]) -> Self {
        let mut board = Board {
            memory: vec![0; MEMORY_SIZE],
            wait_states: 0,
            event_period: NEVER,
            level: 0,
            holds_level: false,
            deadline: 0,
            steady_until: 0,
            writes: Vec::new(),
            reads: 0,
        };
        for vector in 0..=u8::MAX {
            board.put(4 * u32::from(vector), &[0, handler(vector) as u16]);
            board.put(handler(vector), &[NOP, RTE]);
        }
        board.put(PROGRAM, program);
        let mut machine = Self { cpu: M68k::new(PROGRAM, STACK), board };
        machine.step();
        machine
    }

    fn run_until(&mut self, deadline: Tick, skip_idle: bool) {
        self.board.deadline = deadline;
        self.cpu.run(&mut self.board, skip_idle);
    }

    /// Runs one instruction or exception, and returns its cycles.
    fn step(&mut self) -> Tick {
        let start = self.cpu.clock;
        self.run_until(start + 1, false);
        (self.cpu.clock - start) / 2
    }

    /// The words on the stack, from the top.
    fn stack(&self) -> Vec<u16> {
        let bytes = &self.board.memory[self.cpu.registers[SP] as usize..STACK as usize];
        bytes.as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).collect()
    }

    fn saved_cpu(&self) -> Vec<u8> {
        let mut buffer = [0; 256];
        let mut out = Writer::new(&mut buffer);
        self.cpu.save(&mut out);
        let length = out.written();
        buffer[..length].to_vec()
    }
}
