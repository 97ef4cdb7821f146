//! The machine as the 68000 sees it.

use super::schedule::Run;
use super::sharing::Processor::Cpu;
use crate::bus::{CpuBus, map};
use crate::clock::Tick;
use crate::debug::Hooks;
use crate::tom::interrupts::Interrupts;

/// Tom answers an acknowledge cycle in one tick (MEM.NET), which is no wait state.
const ACKNOWLEDGE: Tick = 8;

pub struct CpuView<'a, H>(pub Run<'a, H>);

impl<H: Hooks> CpuView<'_, H> {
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
            _ => return self.read_elsewhere(now, address),
        };
        *now = run.system.cpu_cycle(*now, address, false);
        value
    }

    #[inline(never)]
    fn read_elsewhere(&mut self, now: &mut Tick, address: u32) -> u16 {
        let value = match address {
            map::CART..map::BUTCH => self.0.system.board.roms.cart.word(address),
            _ => self.0.read_device(Cpu, *now, address),
        };
        *now = self.0.system.cpu_cycle(*now, address, false);
        value
    }

    /// Only main RAM has byte strobes. The 68000 puts a byte on both halves of the bus, and a chip takes both.
    #[inline(always)]
    fn write<const N: usize>(&mut self, now: &mut Tick, address: u32, bytes: [u8; N]) {
        let run = &mut self.0;
        if address < map::RAM_END {
            run.before_ram_write(Cpu, *now, address);
            let place = &mut run.system.board.ram.as_chunks_mut().0[(address & map::RAM_MASK) as usize / N];
            if std::mem::replace(place, bytes) != bytes {
                run.system.cpu_stored = true;
                run.system.unsettle(Cpu);
            }
        } else {
            run.system.cpu_stored = true;
            run.write_device(Cpu, *now, address & !1, u16::from_be_bytes([bytes[0], bytes[N - 1]]));
        }
        *now = run.system.cpu_cycle(*now, address, true);
    }
}

impl<H: Hooks> CpuBus for CpuView<'_, H> {
    #[inline]
    fn fetch(&mut self, now: &mut Tick, address: u32) -> u16 {
        self.read(now, address, false)
    }

    #[inline]
    fn read_word(&mut self, now: &mut Tick, address: u32) -> u16 {
        self.read(now, address, true)
    }

    #[inline]
    fn read_byte(&mut self, now: &mut Tick, address: u32) -> u8 {
        self.read_word(now, address & !1).to_be_bytes()[address as usize & 1]
    }

    #[inline]
    fn write_word(&mut self, now: &mut Tick, address: u32, value: u16) {
        self.write(now, address, value.to_be_bytes());
    }

    #[inline]
    fn write_byte(&mut self, now: &mut Tick, address: u32, value: u8) {
        self.write(now, address, [value]);
    }

    fn interrupt_level(&self) -> u8 {
        self.0.system.board.interrupts.level()
    }

    fn acknowledge_interrupt(&mut self, now: &mut Tick, _level: u8) -> u8 {
        *now += ACKNOWLEDGE;
        self.0.system.unsettle(Cpu);
        Interrupts::VECTOR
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
