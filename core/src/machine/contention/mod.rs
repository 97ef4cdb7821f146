//! Who gets the bus. This is a model, and the same in every engine.
//!
//! From the top, the priorities are refresh, the object processor, the DSP, a 68000 under interrupt, the GPU, the
//! blitter and the 68000 (ARB.NET). The first two book their time ahead, and a RISC waits for those bookings.
//! Everyone's traffic is charged to the masters below, whose clocks are put on by it, so it does not matter who
//! the host runs first. [`handover`] has the time that it takes to get the bus from those, and
//! [`losses`] how the 68000 pays.
//!
//! "The traces" are of the netlist Verilog in simulation. Not modelled: the DSP's traffic holding up the GPU's,
//! the GPU's BUS_HOG bit, a blit with BUSHI outranking the object processor, and a RISC taking the bus straight
//! from a booking, with no handover.

mod handover;
mod losses;
#[cfg(test)]
mod tests;

use super::schedule::System;
use super::sharing::Processor;
use crate::bus::{MemoryTiming, map};
use crate::clock::Tick;
use crate::m68k::M68k;
use crate::risc::{Request, Served, Unit};
use crate::state::fields;
use handover::{CPU_RESTART, Holder, on_cpu_clock};
use losses::Losses;
pub use losses::Spells;

/// However much is asked of the bus, nobody is put off further than this past the present: two lines.
const LONGEST_WAIT: Tick = 3400;
/// Refresh cycles wait for the end of an object list, or until this many are owed (MISC.NET).
const MOST_REFRESHES_OWED: Tick = 8;

/// The ticks of a list and its refreshes that belong to none of their transfers: in the traces an empty list and
/// five refreshes hold the bus for 34 ticks, of which 30 are transfers.
const BOOKING_OVERHEAD: Tick = 4;

/// What a 68000 bus cycle adds to the memory controller's, before it is rounded up to whole 68000 clocks. A
/// write's data strobes come a 68000 clock later than a read's. In the traces a read of main RAM takes 10 ticks,
/// or 14 in another row, a write 12 or 16, and a read of ROM 18.
const CPU_READ: Tick = 8;
const CPU_WRITE: Tick = 10;

/// From a load or store until the gateway asks for the bus (GATEWAY.NET).
const GATEWAY: Tick = 2;
/// From the last tick of a read until an instruction can use the data (SBOARD.NET).
const WRITE_BACK: Tick = 3;
/// Jerry's request and Tom's grant each pass a latch between the chips, and so does the end of the last word.
const BETWEEN_CHIPS: Tick = 1;
/// Jerry shakes hands with Tom for each word, as the 68000 does (JMEM.NET, CPU.NET). Between the words of a long
/// it also waits for DTACK to fall.
const DSP_FIRST_WORD: Tick = 3;
const DSP_SECOND_WORD: Tick = 5;

pub struct Contention {
    /// Refresh and the object processor have the bus until then.
    booked_until: Tick,
    refreshed_until: Tick,
    cpu_losses: Losses,
    pub cpu_is_running: bool,
    /// Where its code was at the end of its last turn.
    cpu_in_ram: bool,
    pub blit_started: Tick,
    /// By [`Processor`].
    pub open_rows: [u32; 3],
}

fields!(Contention {
    booked_until,
    refreshed_until,
    cpu_losses,
    cpu_is_running,
    cpu_in_ram,
    blit_started,
    open_rows
});

impl Default for Contention {
    fn default() -> Self {
        let open_rows = [MemoryTiming::NO_ROW; 3];
        Self {
            booked_until: 0,
            refreshed_until: 0,
            cpu_losses: Losses::default(),
            cpu_is_running: true,
            cpu_in_ram: false,
            blit_started: 0,
            open_rows,
        }
    }
}

impl Contention {
    /// Whether these could be the values at `now`.
    pub fn is_plausible(&self, now: Tick) -> bool {
        self.booked_until <= now + LONGEST_WAIT && self.refreshed_until <= now
    }

    /// The 68000 has had a turn until `end`. `has_stored` if it has changed anything in this slice.
    #[inline]
    pub fn follow_cpu(&mut self, cpu: &M68k, end: Tick, has_stored: bool) {
        self.cpu_losses.off_bus_until = cpu.calculated_until.max(end);
        self.cpu_is_running = !cpu.is_stopped();
        self.cpu_in_ram = cpu.pc() & map::ADDRESS_MASK < map::RAM_END;
        if self.cpu_losses.take_last_spells(cpu.clock) {
            self.open_rows[Processor::Cpu as usize] = MemoryTiming::NO_ROW;
        }
        self.cpu_losses.end_turn(&cpu.registers, has_stored);
    }

    /// The RISCs' spells on the bus since the 68000's last turn.
    #[inline]
    pub fn spells(&self) -> Spells {
        self.cpu_losses.spells
    }

    /// A RISC has skipped this many laps, each like the one that it has run since [`Self::spells`] gave `before`.
    #[inline]
    pub fn charge_laps(&mut self, before: Spells, laps: u64) {
        if laps > 0 {
            self.cpu_losses.spells.add(self.spells().since(before), laps);
        }
    }
}

impl System {
    /// The object processor takes the bus now.
    pub fn book_objects(&mut self, ticks: Tick, list_ended: bool) {
        let refresh = if list_ended { self.take_refreshes() } else { 0 };
        self.book(ticks + refresh);
    }

    #[inline]
    pub fn book_overdue_refresh(&mut self) {
        let period = self.board.timing.refresh_period;
        if self.slice.start >= self.contention.refreshed_until + MOST_REFRESHES_OWED * period {
            let ticks = self.take_refreshes();
            self.book(ticks);
        }
    }

    fn take_refreshes(&mut self) -> Tick {
        let MemoryTiming { refresh, refresh_period, .. } = self.board.timing;
        let since = self.slice.start - self.contention.refreshed_until;
        self.contention.refreshed_until = self.slice.start - since.checked_rem(refresh_period).unwrap_or(0);
        since.checked_div(refresh_period).unwrap_or(0) * refresh
    }

    fn book(&mut self, ticks: Tick) {
        if ticks == 0 {
            return;
        }
        let now = self.slice.start;
        let granted = now + self.holder(now).mean_wait();
        let contention = &mut self.contention;
        let from = contention.booked_until.max(granted).min(now + LONGEST_WAIT);
        contention.booked_until = (from + ticks + BOOKING_OVERHEAD).min(now + LONGEST_WAIT);
        let ticks = ticks.min(contention.booked_until - from);
        contention.open_rows = [MemoryTiming::NO_ROW; 3];
        contention.cpu_losses.charge_booking(now, on_cpu_clock(ticks + BOOKING_OVERHEAD + CPU_RESTART - 1));
        self.blitter.close_row();
        if self.is_blitting(now) {
            self.delay_blitter(ticks);
        }
    }

    #[inline]
    pub fn is_blitting(&self, now: Tick) -> bool {
        self.blitter.is_active() || self.blitter.clock > now
    }

    #[inline(always)]
    fn holder(&self, now: Tick) -> Holder {
        match self.is_blitting(now) {
            true => Holder::blitter(&self.board.timing, self.blitter.has_source()),
            false => self.cpu_as_holder(),
        }
    }

    #[inline(always)]
    fn cpu_as_holder(&self) -> Holder {
        let timing = &self.board.timing;
        let fetch = |transfer: Tick| on_cpu_clock(transfer + CPU_READ);
        if !self.contention.cpu_is_running {
            Holder::StoppedCpu
        } else if self.contention.cpu_in_ram {
            let usual = MemoryTiming::PAGE_CYCLE;
            Holder::Cpu { first: fetch(usual + timing.row_miss), usual: fetch(usual) }
        } else {
            Holder::Cpu { first: fetch(timing.rom_cycle), usual: fetch(timing.rom_cycle) }
        }
    }

    #[inline]
    fn delay_blitter(&mut self, ticks: Tick) {
        self.blitter.clock =
            (self.blitter.clock + ticks).min(self.blitter.clock.max(self.slice.start + LONGEST_WAIT));
    }

    /// A blit has been started at `now`. The blitter's own start-up allows for a 68000 that is stopped.
    #[inline]
    pub fn admit_blit(&mut self, now: Tick) {
        let longer = self.cpu_as_holder().mean_wait() - Holder::StoppedCpu.mean_wait();
        let granted = on_cpu_clock(self.blitter.clock + longer).max(self.contention.booked_until);
        self.delay_blitter(granted - self.blitter.clock);
        self.contention.cpu_losses.charge(CPU_RESTART);
        self.contention.blit_started = now;
        if self.contention.cpu_is_running {
            self.blitter.close_row();
        }
    }

    pub fn charge_blit(&mut self, ticks: Tick) {
        self.contention.cpu_losses.charge(ticks);
        self.contention.open_rows = [MemoryTiming::NO_ROW; 3];
    }

    /// When the 68000, whose clock is at `clock`, gets the bus back in a turn that ends at `end`.
    #[inline]
    pub fn cpu_resumes(&mut self, clock: Tick, end: Tick, stopped: bool) -> Tick {
        let (contention, has_priority) = (&mut self.contention, self.board.interrupts.cpu_has_priority());
        if stopped {
            contention.cpu_losses.forgive();
            return if has_priority { clock.max(contention.booked_until) } else { clock };
        }
        let latest = clock.max(self.slice.start + LONGEST_WAIT);
        let resumes = contention.cpu_losses.begin_turn(clock, self.slice.end).min(latest);
        // Programs rely on this: they set up the next blit without asking whether the last is done.
        let held_by_blit = self.blitter.is_active() && contention.blit_started <= clock && !has_priority;
        if held_by_blit { resumes.max(end) } else { resumes }
    }

    /// When a 68000 bus cycle that is ready to start at `now` ends.
    #[inline(always)]
    pub fn cpu_cycle(&mut self, now: Tick, address: u32, write: bool) -> Tick {
        match self.contention.cpu_losses.are_spread() {
            false => now + self.cpu_cycle_ticks(address, write),
            true => self.cpu_cycle_among_spells(now, address, write),
        }
    }

    #[inline(always)]
    fn cpu_cycle_ticks(&mut self, address: u32, write: bool) -> Tick {
        let open_row = &mut self.contention.open_rows[Processor::Cpu as usize];
        let transfer = self.board.timing.transfer(open_row, address, 2, write);
        on_cpu_clock(transfer + if write { CPU_WRITE } else { CPU_READ })
    }

    #[cold]
    #[inline(never)]
    fn cpu_cycle_among_spells(&mut self, mut now: Tick, address: u32, write: bool) -> Tick {
        self.unsettle(Processor::Cpu);
        if let Some(back) = self.contention.cpu_losses.take_due_spells(now) {
            (now, self.contention.open_rows[Processor::Cpu as usize]) = (back, MemoryTiming::NO_ROW);
        }
        let end = now + self.cpu_cycle_ticks(address, write);
        self.contention.cpu_losses.cycle_ends(end);
        end
    }

    /// Whether a RISC can have the bus without DMA priority.
    #[inline(always)]
    pub fn admits(&self, unit: Unit) -> bool {
        unit == Unit::Dsp || !self.board.interrupts.cpu_has_priority()
    }

    /// Times a RISC's request, and charges it to the blitter and the 68000.
    #[inline(always)]
    pub fn serve(&mut self, unit: Unit, request: Request, write: bool) -> Served {
        let Request { now, address, bytes } = request;
        let (who, holder) = (Processor::of(unit), self.holder(now));
        let (timing, contention) = (&self.board.timing, &mut self.contention);
        let latch = if unit == Unit::Dsp { BETWEEN_CHIPS } else { 0 };
        let left = self.board.riscs[unit as usize].bus_left();
        let unhindered = now + GATEWAY + latch;
        let asked = unhindered.max(contention.booked_until);
        let grant = holder.grant(asked, left);
        let start = match grant {
            Some(grant) => grant + latch,
            None if asked <= left => left,
            None => asked + 1 + latch,
        };

        let open_row = &mut contention.open_rows[who as usize];
        if grant.is_some() && !matches!(holder, Holder::StoppedCpu) {
            *open_row = MemoryTiming::NO_ROW;
        }
        let mut transfer = |bytes| timing.transfer(open_row, address, bytes, write);
        let last_tick = start
            + match unit {
                Unit::Gpu => transfer(bytes),
                Unit::Dsp if bytes <= 2 => DSP_FIRST_WORD + transfer(2),
                Unit::Dsp => DSP_FIRST_WORD + transfer(2) + DSP_SECOND_WORD + transfer(2),
            };
        let bus_left = last_tick + latch;

        let held = bus_left - grant.unwrap_or(left);
        if let Holder::Blitter { first, usual } = holder {
            // The blitter's next request comes a tick late, and it may have to open its row again.
            let reopening = if address < map::CART { first - usual } else { 0 };
            let ticks = held + if grant.is_some() { 1 + reopening } else { 0 };
            contention.cpu_losses.charge(ticks);
            self.delay_blitter(ticks);
            self.unsettle(who);
        } else {
            let ticks = if grant.is_some() { on_cpu_clock(held + CPU_RESTART) } else { held };
            contention.cpu_losses.spells.add(Spells { count: grant.is_some().into(), ticks }, 1);
            self.blitter.close_row();
            if asked != unhindered {
                self.unsettle(who);
            }
        }
        Served { gateway_free: start + 1, data_ready: last_tick + WRITE_BACK, bus_left }
    }
}
