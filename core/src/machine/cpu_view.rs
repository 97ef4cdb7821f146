//! The machine as the 68000 sees it.

use super::schedule::Run;
use super::sharing::Processor::Cpu;
use crate::bus::{CpuBus, map};
use crate::clock::Tick;
use crate::debug::{Access, Chip, Hooks, Sight};
use crate::m68k::M68k;
use crate::tom::interrupts::Interrupts;

/// Tom answers an acknowledge cycle in one tick (MEM.NET), which is no wait state.
const ACKNOWLEDGE: Tick = 8;

pub struct CpuView<'a, H>(pub Run<'a, H>);

impl<H: Hooks> CpuView<'_, H> {
    /// A [`crate::m68k::Look`].
    #[inline(always)]
    pub fn look(cpu: &mut M68k, view: &mut Self, is_done: bool) {
        view.0.see(if is_done { Sight::CpuDone(cpu) } else { Sight::CpuReady(cpu) });
    }

    #[inline(always)]
    fn note(&mut self, address: u32, bytes: u32, written: Option<u64>) {
        self.0.see(Sight::CpuAccess(Access { by: Chip::M68k, address, bytes, written }));
    }

    #[inline(always)]
    fn read(&mut self, now: &mut Tick, address: u32, is_data: bool) -> u16 {
        let run = &mut self.0;
        let value = match address {
            ..map::RAM_END => {
                // Nobody passes messages through code that the 68000 is running.
                if is_data {
                    run.before_ram_read(Cpu, *now, address);
                }
                u16::from_be_bytes(run.system.board.ram.as_chunks().0[(address & map::RAM_MASK) as usize / 2])
            }
            _ => {
                let value;
                (value, *now) = self.read_elsewhere(*now, address);
                return value;
            }
        };
        *now = run.system.cpu_cycle(*now, address, false);
        value
    }

    /// The word, and when its cycle ends. This is no rare case, but the usual one should not save registers for it.
    #[cold]
    #[inline(never)]
    fn read_elsewhere(&mut self, now: Tick, address: u32) -> (u16, Tick) {
        let system = &mut *self.0.system;
        match address {
            map::CART..map::BUTCH => {
                (system.board.roms.cart.word(address), system.cpu_cycle(now, address, false))
            }
            _ => self.read_device(now, address),
        }
    }

    #[inline(never)]
    fn read_device(&mut self, now: Tick, address: u32) -> (u16, Tick) {
        (self.0.read_device(Cpu, now, address), self.0.system.cpu_cycle(now, address, false))
    }

    /// Returns when the cycle ends.
    #[inline(always)]
    fn write<const N: usize>(&mut self, now: Tick, address: u32, bytes: [u8; N]) -> Tick {
        match address < map::RAM_END && self.0.system.sharing.is_free_for(Cpu, address, true) {
            true => self.write_ram(now, address, bytes),
            false => self.write_slowly(now, address, bytes),
        }
    }

    #[inline(always)]
    fn write_ram<const N: usize>(&mut self, now: Tick, address: u32, bytes: [u8; N]) -> Tick {
        let system = &mut *self.0.system;
        let place = &mut system.board.ram.as_chunks_mut().0[(address & map::RAM_MASK) as usize / N];
        if std::mem::replace(place, bytes) != bytes {
            system.cpu_stored = true;
            system.unsettle(Cpu);
        }
        system.cpu_cycle(now, address, true)
    }

    /// Only main RAM has byte strobes. The 68000 puts a byte on both halves of the bus, and a chip takes both.
    #[cold]
    #[inline(never)]
    fn write_slowly<const N: usize>(&mut self, now: Tick, address: u32, bytes: [u8; N]) -> Tick {
        if address < map::RAM_END {
            self.0.before_ram_write(Cpu, now, address, N as u32);
            return self.write_ram(now, address, bytes);
        }
        self.0.system.cpu_stored = true;
        self.0.write_device(Cpu, now, address & !1, u16::from_be_bytes([bytes[0], bytes[N - 1]]));
        self.0.system.cpu_cycle(now, address, true)
    }
}

impl<H: Hooks> CpuBus for CpuView<'_, H> {
    const WATCHED: bool = H::WATCHES;

    #[inline(always)]
    fn fetch(&mut self, now: &mut Tick, address: u32) -> u16 {
        self.read(now, address, false)
    }

    #[inline(always)]
    fn read_word(&mut self, now: &mut Tick, address: u32) -> u16 {
        self.note(address, 2, None);
        self.read(now, address, true)
    }

    #[inline(always)]
    fn read_byte(&mut self, now: &mut Tick, address: u32) -> u8 {
        self.note(address, 1, None);
        self.read(now, address & !1, true).to_be_bytes()[address as usize & 1]
    }

    #[inline(always)]
    fn write_word(&mut self, now: &mut Tick, address: u32, value: u16) {
        self.note(address, 2, Some(value.into()));
        *now = self.write(*now, address, value.to_be_bytes());
    }

    #[inline(always)]
    fn write_byte(&mut self, now: &mut Tick, address: u32, value: u8) {
        self.note(address, 1, Some(value.into()));
        *now = self.write(*now, address, [value]);
    }

    fn interrupt_level(&self) -> u8 {
        self.0.system.board.interrupts.level()
    }

    fn acknowledge_interrupt(&mut self, now: &mut Tick, _level: u8) -> u8 {
        *now += ACKNOWLEDGE;
        self.0.system.unsettle(Cpu);
        Interrupts::VECTOR
    }

    fn note_exception(&mut self, vector: u8, pc: u32) {
        self.0.system.faults.note(vector, pc);
        self.0.see(Sight::CpuException(vector));
    }

    #[inline]
    fn deadline(&self) -> Tick {
        self.0.system.cpu_deadline
    }

    #[inline]
    fn lap(&mut self) -> Tick {
        self.0.system.next_lap(Cpu).steady_until
    }
}
