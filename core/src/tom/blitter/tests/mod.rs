//! A blitter on a bus of its own, for the tests in this folder.

mod differential;
mod rules;
mod time;

use super::mode::*;
use super::registers::*;
use super::{Blitter, Tick};
use crate::bus::map::{CART, RAM_SIZE, is_video_memory};
use crate::bus::{DmaBus, MemoryTiming, Ram};
use crate::clock::NEVER;
use crate::state::{Field, Writer};

const ROM_SIZE: usize = 0x4000;
/// In different DRAM rows.
const SOURCE: u32 = 0x1000;
const TARGET: u32 = 0x4000;

// The flags registers.
const WIDTH_16: u32 = 4 << 11;
const WITH_Z: u32 = 1 | 1 << 6;
const BY_PHRASES: u32 = 0;
const BY_PIXELS: u32 = 1 << 16;
const BY_INCREMENT: u32 = 3 << 16;

#[derive(Clone, PartialEq)]
struct TestBus {
    ram: Box<Ram>,
    rom: Vec<u8>,
    video_memory: Vec<u16>,
    /// The time, address, value and lanes of each write anywhere else.
    device_writes: Vec<(Tick, u32, u64, u8)>,
}

/// The bus, with the console's usual memory speeds.
struct Timed<'a>(&'a mut TestBus, MemoryTiming);

impl DmaBus for Timed<'_> {
    fn timing(&self) -> &MemoryTiming {
        &self.1
    }

    fn ram(&mut self) -> &mut Ram {
        &mut self.0.ram
    }

    fn ram_and_source(&mut self, address: u32) -> (&mut Ram, &[u8]) {
        (&mut self.0.ram, self.0.rom.get(address.wrapping_sub(CART) as usize..).unwrap_or_default())
    }

    fn read_phrase(&mut self, now: Tick, address: u32, _: u8) -> u64 {
        self.ram_and_source(address).1.first_chunk().map_or(now, |bytes| u64::from_be_bytes(*bytes))
    }

    fn write_phrase(&mut self, now: Tick, address: u32, value: u64, lanes: u8) {
        if is_video_memory(address) {
            for word in (0..4).filter(|word| lanes << (2 * word) & 0xC0 != 0) {
                self.0.video_memory[address as usize % 0x2000 / 2 + word] =
                    (value >> (48 - 16 * word)) as u16;
            }
            return;
        }
        self.0.device_writes.push((now, address, value, lanes));
    }
}

#[derive(Clone)]
struct Rig {
    blitter: Blitter,
    bus: TestBus,
}

fn pair(x: i32, y: i32) -> u32 {
    (y as u32) << 16 | x as u32 & 0xFFFF
}

impl Rig {
    fn new() -> Self {
        let ram = vec![0; RAM_SIZE].try_into().unwrap();
        Self {
            blitter: Blitter::default(),
            bus: TestBus {
                ram,
                rom: vec![0; ROM_SIZE],
                video_memory: vec![0; 0x1000],
                device_writes: vec![],
            },
        }
    }

    /// A1 is on `TARGET` and A2 on `SOURCE`, both 16 pixels wide and with these flags.
    fn with_windows(depth: u32, flags: u32) -> Self {
        let (mut rig, flags) = (Self::new(), flags | WIDTH_16 | depth << 3);
        rig.set(&[(A1_BASE, TARGET), (A1_FLAGS, flags), (A2_BASE, SOURCE), (A2_FLAGS, flags)]);
        rig
    }

    fn set(&mut self, registers: &[(u32, u32)]) {
        for &(register, value) in registers {
            self.blitter.write(register, value, self.blitter.clock);
        }
    }

    fn set_phrase(&mut self, register: u32, value: u64) {
        self.set(&[(register, value as u32), (register + 4, (value >> 32) as u32)]);
    }

    fn get(&self, register: u32) -> u32 {
        self.blitter.read(register, self.blitter.clock)
    }

    fn start(&mut self, width: i32, rows: i32, command: u64) {
        self.set(&[(B_COUNT, pair(width, rows)), (B_CMD, command as u32)]);
    }

    fn run(&mut self, until: Tick, tuned: bool) -> Tick {
        self.blitter.run(&mut Timed(&mut self.bus, MemoryTiming::new(0x1865, 0x35CC)), until, tuned)
    }

    /// Does a whole blit, and returns the ticks for which it held the bus.
    fn blit(&mut self, width: i32, rows: i32, command: u64) -> Tick {
        self.start(width, rows, command);
        self.run(NEVER, false)
    }

    fn bytes(&mut self, address: u32, count: usize) -> &mut [u8] {
        &mut self.bus.ram[address as usize..][..count]
    }

    fn put_words(&mut self, address: u32, words: &[u16]) {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        self.bytes(address, bytes.len()).copy_from_slice(&bytes);
    }

    fn words<const N: usize>(&mut self, address: u32) -> [u16; N] {
        let (words, _) = self.bytes(address, 2 * N).as_chunks();
        std::array::from_fn(|index| u16::from_be_bytes(words[index]))
    }

    fn state(&self) -> Vec<u8> {
        let mut state = vec![0; 256];
        let mut writer = Writer::new(&mut state);
        self.blitter.save(&mut writer);
        let size = writer.written();
        state[..size].to_vec()
    }
}
