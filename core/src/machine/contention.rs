//! Who gets the bus. This is a model, and the same in every engine.
//!
//! From the top, the priorities are refresh, the object processor, the DSP, a 68000 under interrupt, the GPU, the
//! blitter and the 68000 (ARB.NET). The first two book their time ahead, and a RISC waits for those bookings.
//! Everyone's traffic is charged to the masters below, whose clocks are put on by it, so it does not matter who
//! the host runs first.

use super::schedule::System;
use super::sharing::Processor;
use crate::bus::{MemoryTiming, map};
use crate::clock::Tick;
use crate::risc::{Request, Served, Unit};
use crate::state::fields;

/// However much is asked of the bus, nobody is put off further than this past the present: two lines.
const LONGEST_WAIT: Tick = 3400;
/// Refresh cycles wait for the end of an object list, or until this many are owed (MISC.NET).
const MOST_REFRESHES_OWED: Tick = 8;

/// What a 68000 bus cycle adds to the memory controller's, before it is rounded up to whole 68000 clocks. A
/// write's data strobes come a 68000 clock later than a read's.
const CPU_READ: Tick = 7;
const CPU_WRITE: Tick = 9;
/// What the 68000 loses to each spell off the bus, beyond the spell itself.
const CPU_HANDOVER: Tick = 6;

/// From a load or store until its request reaches the arbiter (GATEWAY.NET).
const GATEWAY: Tick = 2;
/// From there until the bus is granted, by who has it.
const GRANT_FROM_STOPPED_CPU: Tick = 5;
const GRANT_FROM_CPU: Tick = 8;
const GRANT_FROM_BLITTER: Tick = 2;
/// From the end of a read until an instruction can use the data.
const WRITE_BACK: Tick = 2;
/// Jerry shakes hands with Tom for each word, as the 68000 does (JMEM.NET).
const DSP_WORD: Tick = 4;

pub struct Contention {
    /// Refresh and the object processor have the bus until then.
    booked_until: Tick,
    refreshed_until: Tick,
    /// The ticks that the 68000 has lost, and not yet been charged.
    cpu_debt: Tick,
    pub cpu_is_running: bool,
    pub blit_started: Tick,
    /// By [`Processor`].
    pub open_rows: [u32; 3],
}

fields!(Contention { booked_until, refreshed_until, cpu_debt, cpu_is_running, blit_started, open_rows });

impl Default for Contention {
    fn default() -> Self {
        let open_rows = [MemoryTiming::NO_ROW; 3];
        Self {
            booked_until: 0,
            refreshed_until: 0,
            cpu_debt: 0,
            cpu_is_running: true,
            blit_started: 0,
            open_rows,
        }
    }
}

impl Contention {
    /// Whether these could be the values at `now`.
    pub fn is_plausible(&self, now: Tick) -> bool {
        self.booked_until <= now + LONGEST_WAIT
            && self.refreshed_until <= now
            && self.cpu_debt <= LONGEST_WAIT
    }

    #[inline]
    pub fn charge_cpu(&mut self, ticks: Tick) {
        self.cpu_debt = (self.cpu_debt + ticks).min(LONGEST_WAIT);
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
        let (now, contention) = (self.slice.start, &mut self.contention);
        let from = contention.booked_until.max(now);
        contention.booked_until = (from + ticks).min(now + LONGEST_WAIT);
        let ticks = contention.booked_until - from;
        contention.open_rows = [MemoryTiming::NO_ROW; 3];
        contention.charge_cpu(ticks + CPU_HANDOVER);
        self.blitter.close_row();
        if self.is_blitting(now) {
            self.delay_blitter(ticks);
        }
    }

    #[inline]
    fn is_blitting(&self, now: Tick) -> bool {
        self.blitter.is_active() || self.blitter.clock > now
    }

    #[inline]
    fn delay_blitter(&mut self, ticks: Tick) {
        self.blitter.clock =
            (self.blitter.clock + ticks).min(self.blitter.clock.max(self.slice.start + LONGEST_WAIT));
    }

    pub fn charge_blit(&mut self, ticks: Tick) {
        self.contention.charge_cpu(ticks);
        self.contention.open_rows = [MemoryTiming::NO_ROW; 3];
    }

    /// When the 68000, whose clock is at `clock`, gets the bus back in a turn that ends at `end`.
    #[inline]
    pub fn cpu_resumes(&mut self, clock: Tick, end: Tick, stopped: bool) -> Tick {
        let debt = std::mem::take(&mut self.contention.cpu_debt);
        let has_priority = self.board.interrupts.cpu_has_priority();
        if stopped {
            return if has_priority { clock.max(self.contention.booked_until) } else { clock };
        }
        let resumes = (clock + debt).min(clock.max(self.slice.start + LONGEST_WAIT));
        // Programs rely on this: they set up the next blit without asking whether the last is done.
        let held_by_blit = self.blitter.is_active() && self.contention.blit_started <= clock && !has_priority;
        if held_by_blit { resumes.max(end) } else { resumes }
    }

    /// The ticks of one 68000 bus cycle.
    #[inline(always)]
    pub fn cpu_cycle(&mut self, address: u32, write: bool) -> Tick {
        let open_row = &mut self.contention.open_rows[Processor::Cpu as usize];
        let transfer = self.board.timing.transfer(open_row, address, 2, write);
        (transfer + if write { CPU_WRITE } else { CPU_READ } + 1) & !1
    }

    /// Whether a RISC can have the bus at all.
    #[inline(always)]
    pub fn admits(&self, unit: Unit) -> bool {
        unit == Unit::Dsp
            || !self.board.interrupts.cpu_has_priority()
            || self.board.riscs[unit as usize].has_dma_priority()
    }

    /// Times a RISC's request, and charges it to the blitter and the 68000.
    #[inline(always)]
    pub fn serve(&mut self, unit: Unit, request: Request, write: bool) -> Served {
        let Request { now, address, bytes } = request;
        let (who, blitting) = (Processor::of(unit), self.is_blitting(now));
        let (timing, contention) = (&self.board.timing, &mut self.contention);
        let grant = match (blitting, contention.cpu_is_running) {
            (true, _) => GRANT_FROM_BLITTER,
            (false, true) => GRANT_FROM_CPU,
            (false, false) => GRANT_FROM_STOPPED_CPU,
        };
        let open_row = &mut contention.open_rows[who as usize];
        if blitting || contention.cpu_is_running {
            *open_row = MemoryTiming::NO_ROW;
        }
        let transfer = match unit {
            Unit::Gpu => timing.transfer(open_row, address, bytes, write),
            Unit::Dsp => {
                (0..bytes.div_ceil(2)).map(|_| DSP_WORD + timing.transfer(open_row, address, 2, write)).sum()
            }
        };
        let asked = now + GATEWAY + grant;
        let granted = asked.max(contention.booked_until);
        let reopening = if address < map::CART { timing.row_miss } else { 0 };

        let stolen = transfer + reopening + if blitting { 0 } else { CPU_HANDOVER };
        contention.charge_cpu(stolen);
        self.laps[who as usize].stolen += stolen;
        if blitting {
            self.delay_blitter(stolen);
        }
        if blitting || granted != asked {
            self.unsettle(who);
        }
        let gateway_free = if unit == Unit::Dsp { granted + transfer - DSP_WORD } else { granted + 1 };
        Served { gateway_free, data_ready: granted + transfer + WRITE_BACK }
    }
}
