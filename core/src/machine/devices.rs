//! A processor's access to another chip. Whoever owns the place is caught up first, so that it sees a write
//! when it should, and is read as it is at that time.

use super::board::{INT2, Place};
use super::schedule::Run;
use super::sharing::Processor;
use crate::bus::map;
use crate::clock::Tick;
use crate::debug::{Hooks, Lent, Sight};
use crate::jerry::Jerry;
use crate::risc::{CTRL, CTRL_CPUINT, Unit};

/// B_CMD's offset among the blitter's registers.
const BLITTER_COMMAND: u32 = 0x38;

impl<H: Hooks> Run<'_, H> {
    #[inline(never)]
    pub fn read_device(&mut self, who: Processor, now: Tick, address: u32) -> u16 {
        let now = now.max(self.system.slice.start);
        match Place::of(address) {
            Place::Blitter(offset) => {
                let long = self.read_blitter(who, now, offset);
                return self.system.board.ports[Unit::Gpu as usize].read(address, long);
            }
            // The second word comes from the port's latch.
            _ if address & 2 != 0 => {}
            Place::RiscRam(unit, offset) => {
                self.observe(who, unit, now);
                self.system.board.risc(unit).ram.watch(offset, who.bit());
            }
            Place::RiscRegister(unit, _) => {
                self.observe(who, unit, now);
                self.system.sharing.register_watchers[unit as usize] |= who.bit();
            }
            _ => {}
        }
        self.system.limit_lap(who, self.system.board.steady_until(now, address));
        self.system.board.read_word(now, address)
    }

    /// Brings `unit` up to a read by `who`.
    fn observe(&mut self, who: Processor, unit: Unit, now: Tick) {
        if self.system.board.risc(unit).is_dormant() || self.system.is_in_turn(unit) {
            return;
        }
        self.catch_up_all(who, Processor::of(unit).bit(), now);
        // A later read would catch it up further.
        let reached = self.system.board.risc(unit).clock;
        self.system.limit_lap(who, reached);
    }

    #[inline(never)]
    pub fn write_device(&mut self, who: Processor, now: Tick, address: u32, value: u16) {
        let now = now.max(self.system.slice.start);
        self.system.unsettle(who);
        let place = Place::of(address);
        match place {
            Place::Blitter(offset) => {
                if let Some(long) = self.system.board.ports[Unit::Gpu as usize].write(address, value) {
                    self.write_blitter(now, offset, long);
                }
                return;
            }
            Place::RiscRam(unit, _) | Place::RiscRegister(unit, _) => {
                if let Some(long) = self.system.board.ports[unit as usize].write(address, value) {
                    self.write_risc(who, now, unit, place, long);
                }
                return;
            }
            // The GPU and the blitter have been off the bus until now.
            Place::Tom(INT2) => {
                self.catch_up_all(who, Processor::Gpu.bit(), now);
                self.run_blitter(now);
            }
            Place::Jerry if Jerry::moves_interrupts(address - map::JERRY) => {
                self.catch_up_all(who, Processor::Dsp.bit(), now)
            }
            // Butch can be the clock of the DSP's serial port.
            Place::Cart if address >= map::BUTCH => self.catch_up_all(who, Processor::Dsp.bit(), now),
            _ => {}
        }
        self.system.board.write_word(now, address, value);
        self.system.follow_write(now);
    }

    /// A write to the RAM or a register of `unit`, which may be `who` itself.
    pub fn write_risc(&mut self, who: Processor, now: Tick, unit: Unit, place: Place, value: u32) {
        let is_control = matches!(place, Place::RiscRegister(_, CTRL));
        let mut others = Processor::of(unit).bit();
        if is_control {
            // An interrupt to the 68000 is about to stop the blitter where it is.
            self.run_blitter(now);
            others |= std::mem::take(&mut self.system.sharing.register_watchers[unit as usize]);
            others |= if value & CTRL_CPUINT != 0 { Processor::Cpu.bit() } else { 0 };
        }
        self.announce(who, others, now);
        self.system.board.write_risc(now, place, value);
        if is_control {
            // This may have woken a processor, which `announce` found asleep.
            self.system.handshake(now);
        }
        self.system.follow_write(now);
    }

    /// A program that turns to the blitter's registers is waiting for it, and has no business with its pixels.
    /// So the blit is drawn ahead to the slice's end, once, and its status is then arithmetic on the clock.
    #[inline]
    pub fn read_blitter(&mut self, who: Processor, now: Tick, offset: u32) -> u32 {
        if self.run_blitter(self.system.slice.end) {
            self.system.unsettle(who);
        }
        if self.system.blitter.clock > now {
            self.system.limit_lap(who, self.system.blitter.clock);
        }
        self.system.blitter.read(offset, now)
    }

    #[inline]
    pub fn write_blitter(&mut self, now: Tick, offset: u32, value: u32) {
        match self.system.blitter.only_sets(offset) {
            true => {
                self.see(Sight::BlitterWrite { now, offset });
                self.system.blitter.set(offset, value, now)
            }
            false => self.command_blitter(now, offset, value),
        }
    }

    /// A write that may start a blit, or comes during one.
    #[inline(never)]
    fn command_blitter(&mut self, now: Tick, offset: u32, value: u32) {
        self.run_blitter(self.system.slice.end);
        self.see(Sight::BlitterWrite { now, offset });
        let system = &mut *self.system;
        let was_active = system.blitter.is_active();
        system.blitter.write(offset, value, now);
        if let Some(detail) = system.detail.as_mut().filter(|_| system.blitter.is_active()) {
            system.blitter.plan_detail(&mut system.board, detail, !was_active && offset == BLITTER_COMMAND);
        }
        if system.blitter.is_active() && (!was_active || offset == BLITTER_COMMAND) {
            system.admit_blit(now);
            self.hooks.see(Lent(system), Sight::BlitStarted(now));
            system.cpu_deadline = 0;
            for unit in Unit::ALL {
                let awaited = unit == Unit::Gpu && system.gpu_awaits_blitter();
                if awaited || system.blit_reads(unit) || system.blit_writes(unit) {
                    system.board.risc(unit).alert();
                }
            }
        }
    }
}
