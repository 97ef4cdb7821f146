//! The machine as the GPU or the DSP sees it.

use super::board::{Place, gpu_source, merge_ram_phrase, ram_phrase, words};
use super::schedule::{Run, System};
use super::sharing::Processor;
use crate::bus::{DmaBus, map};
use crate::clock::{NEVER, Tick};
use crate::debug::{Hooks, Sight};
use crate::jerry::{Jerry, Source};
use crate::risc::{CTRL, Host, Request, Risc, Served, Unit, Watched};
use crate::state::fields;

/// The interrupts whose time is known ahead. They end only their own processor's run, not the slice.
pub struct Pulses {
    /// By source: when it next fires, if it is one of `planned`, and otherwise never.
    due: [Tick; 6],
    /// The processor's clock when the plan last changed. It has had every pulse up to then.
    served: Tick,
    /// The sources that the processor was listening to when it was last asked, a bit each.
    planned: u8,
    /// The soonest of `due`.
    next: Tick,
}

fields!(Pulses { due, served, planned } then |pulses| {
    pulses.find_next();
    sources(!pulses.planned).all(|source| pulses.due[usize::from(source)] == NEVER) && pulses.planned < 1 << 6
});

impl Default for Pulses {
    fn default() -> Self {
        Self { due: [NEVER; 6], served: 0, planned: 0, next: NEVER }
    }
}

impl Pulses {
    pub fn is_idle(&self) -> bool {
        self.planned == 0
    }

    pub fn served(&self) -> Tick {
        self.served
    }

    #[inline]
    fn find_next(&mut self) {
        self.next = self.due.into_iter().fold(NEVER, Tick::min);
    }

    #[inline]
    fn set(&mut self, source: u8, due: Tick) {
        self.due[usize::from(source)] = due;
        self.find_next();
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
fn sources(mut bits: u8) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as u8;
        bits &= bits.wrapping_sub(1);
        (lowest < 6).then_some(lowest)
    })
}

impl System {
    fn next_pulse(&self, unit: Unit, source: u8, after: Tick) -> Tick {
        match (unit, source) {
            (Unit::Gpu, gpu_source::TIMER) => self.board.next_pit(after),
            (Unit::Gpu, gpu_source::BLITTER) if !self.blitter.is_active() && self.blitter.clock > after => {
                self.blitter.clock
            }
            (Unit::Dsp, 1) => self.board.next_jerry_pulse(Source::I2s, after),
            (Unit::Dsp, 2) => self.board.next_jerry_pulse(Source::Timer1, after),
            (Unit::Dsp, 3) => self.board.next_jerry_pulse(Source::Timer2, after),
            _ => NEVER,
        }
    }

    /// A timer may have been written at `now`, by a processor that may be behind this one.
    pub fn replan_pulses(&mut self, unit: Unit, now: Tick) {
        let now = now.max(self.pulses[unit as usize].served);
        for source in sources(self.pulses[unit as usize].planned) {
            if self.pulses[unit as usize].due[usize::from(source)] > now {
                let due = self.next_pulse(unit, source, now);
                self.pulses[unit as usize].set(source, due);
            }
        }
    }

    pub fn gpu_awaits_blitter(&self) -> bool {
        self.pulses[Unit::Gpu as usize].planned >> gpu_source::BLITTER & 1 != 0
    }

    pub fn blit_reads(&self, unit: Unit) -> bool {
        self.blitter.has_source() && Place::of(self.blitter.source_base()).is_ram_of(unit)
    }

    pub fn blit_writes(&self, unit: Unit) -> bool {
        Place::of(self.blitter.target_base()).is_ram_of(unit)
    }

    /// The blit's end has just become known.
    pub fn plan_blitter_pulse(&mut self) {
        if self.gpu_awaits_blitter() {
            self.pulses[Unit::Gpu as usize].set(gpu_source::BLITTER, self.blitter.clock);
            self.board.risc(Unit::Gpu).alert();
        }
    }

    /// Latches the pulses that are due, and plans those that the processor has begun to listen to.
    #[inline(always)]
    fn update_pulses(&mut self, unit: Unit) {
        let (pulses, risc) = (&mut self.pulses[unit as usize], self.board.risc(unit));
        let now = risc.clock;
        if pulses.next <= now {
            let due = sources(pulses.planned).filter(|&source| pulses.due[usize::from(source)] <= now);
            due.for_each(|source| risc.interrupt(source));
        }
        let listening = risc.listening();
        let changed = std::mem::replace(&mut pulses.planned, listening) ^ listening;
        pulses.served = now;
        for source in sources(changed) {
            let due = if listening >> source & 1 != 0 { self.next_pulse(unit, source, now) } else { NEVER };
            self.pulses[unit as usize].due[usize::from(source)] = due;
        }
        self.pulses[unit as usize].find_next();
    }
}

pub struct RiscView<'a, H, const UNIT: usize> {
    pub run: Run<'a, H>,
    pub limit: Tick,
}

impl<H: Hooks, const UNIT: usize> RiscView<'_, H, UNIT> {
    const WHO: Processor = Processor::ALL[UNIT];

    /// When nothing that outranks a request made at `now` keeps the bus, unless that is beyond this slice. DMAEN
    /// raises loads and stores above those masters, but not fetches of code (GATEWAY.NET).
    #[inline(always)]
    fn queue(&mut self, now: Tick, is_code: bool) -> Option<Tick> {
        let system = &*self.run.system;
        let admitted = system.admits(Self::UNIT);
        if admitted && !system.blitter.high_priority() || !is_code && self.risc().has_dma_priority() {
            return Some(now);
        }
        if admitted { self.queue_behind_blit(now) } else { None }
    }

    /// Code in main RAM relies on this: it loads an overlay with BUSHI set, and jumps to it without waiting.
    #[inline(never)]
    fn queue_behind_blit(&mut self, now: Tick) -> Option<Tick> {
        if now < self.run.system.contention.blit_started {
            return Some(now);
        }
        let drew = self.run.run_blitter(self.run.system.slice.end);
        // Pixels that land on code alert only the engines that have decoded it, and a wait ends at an alert.
        if drew {
            self.risc().alert();
        }
        let system = &mut *self.run.system;
        if drew || system.blitter.clock > now {
            system.unsettle(Self::WHO);
        }
        (!system.blitter.is_active()).then_some(now.max(system.blitter.clock))
    }

    /// Local RAM is not watched for the blitter as main RAM is, because that would slow every instruction. So a
    /// blit that reads it is drawn ahead, and one that writes it is drawn close behind. Returns when the
    /// processor must next pause for that.
    #[inline(never)]
    fn follow_blit(&mut self) -> Tick {
        const STRIDE: Tick = 32;
        let system = &*self.run.system;
        if system.blit_writes(Self::UNIT) {
            let now = self.risc().clock / STRIDE * STRIDE;
            self.run.run_blitter(now);
            return now + STRIDE;
        }
        // The blitter's interrupt, too, can only come on time if the blit's end is known ahead.
        if system.blit_reads(Self::UNIT) || Self::UNIT == Unit::Gpu && system.gpu_awaits_blitter() {
            self.run.run_blitter(system.slice.end);
        }
        NEVER
    }

    /// Pixels are drawn up to the moment at which somebody else touches them.
    #[inline(always)]
    fn meet_blitter(&mut self, request: Request) {
        if self.is_among_pixels(request) {
            self.run.run_blitter(request.now);
        }
    }

    #[inline(always)]
    fn is_among_pixels(&self, request: Request) -> bool {
        let blitter = &self.run.system.blitter;
        blitter.is_active() && blitter.touches(request.address & map::RAM_MASK)
    }

    #[inline(always)]
    fn put(&mut self, request: Request, phrase: u64) {
        let bits = u64::MAX << (64 - 8 * request.bytes) >> (8 * (request.address & 7));
        merge_ram_phrase(&mut self.run.system.board.ram, request.address, phrase, bits);
    }

    /// A chip is read when the request gets the bus, so a counter shows how long that took.
    #[inline(never)]
    fn load_elsewhere(&mut self, now: Tick, address: u32, bytes: u32) -> (u64, Served) {
        let request = Request { now, address, bytes };
        let (phrase, lanes) = (request.address & !7, lanes(request));
        let served = self.run.system.serve(Self::UNIT, request, false);
        let arrival = served.gateway_free;
        if (map::CART..map::BUTCH).contains(&request.address) {
            return (self.run.system.board.read_phrase(arrival, phrase, lanes), served);
        }
        let value = words(phrase, lanes)
            .map(|(address, shift)| u64::from(self.run.read_device(Self::WHO, arrival, address)) << shift)
            .sum();
        // So the read may come after the end of its lap.
        let steady_until = &mut self.run.system.laps[UNIT].steady_until;
        *steady_until = steady_until.saturating_sub(arrival - request.now);
        (value, served)
    }

    /// A chip acts when the write arrives. A handler that writes OBF and then clears its latch needs that.
    #[inline(never)]
    fn store_elsewhere(&mut self, arrival: Tick, address: u32, phrase: u64, lanes: u8) {
        for (address, shift) in words(address, lanes) {
            self.run.write_device(Self::WHO, arrival, address, (phrase >> shift) as u16);
        }
    }
}

/// A transfer stops at the end of its phrase.
#[inline(always)]
fn lanes(request: Request) -> u8 {
    (0xFF00u16 >> request.bytes) as u8 >> (request.address & 7)
}

impl<H: Hooks, const UNIT: usize> Host for RiscView<'_, H, UNIT> {
    const UNIT: Unit = Unit::ALL[UNIT];
    const WATCHED: bool = H::WATCHES;

    #[inline(always)]
    fn see(&mut self, sight: Watched) {
        self.run.see(Sight::Risc(Self::UNIT, sight));
    }

    #[inline(always)]
    fn risc(&mut self) -> &mut Risc {
        &mut self.run.system.board.riscs[UNIT]
    }

    #[inline]
    fn horizon(&mut self) -> (Tick, Tick) {
        loop {
            let pause = if self.run.system.blitter.is_active() { self.follow_blit() } else { NEVER };
            let system = &mut *self.run.system;
            let (pulses, risc) = (&system.pulses[UNIT], &system.board.riscs[UNIT]);
            let next = pulses.next;
            if next > risc.clock && pulses.planned == risc.listening() {
                return (self.limit.min(system.slice.end), next.min(pause));
            }
            system.update_pulses(Self::UNIT);
        }
    }

    #[inline(always)]
    fn load_local(&mut self, now: Tick, address: u32) -> u32 {
        match Place::on_local_bus(Self::UNIT, address) {
            Some(Place::Blitter(offset)) => self.run.read_blitter(Self::WHO, now, offset),
            Some(Place::RiscRegister(_, offset)) => self.risc().read_register(offset),
            _ => {
                let mut word = |address| u32::from(self.run.read_device(Self::WHO, now, address));
                word(address) << 16 | word(address + 2)
            }
        }
    }

    #[inline(always)]
    fn store_local(&mut self, now: Tick, address: u32, value: u32) {
        match Place::on_local_bus(Self::UNIT, address) {
            Some(Place::Blitter(offset)) => self.run.write_blitter(now, offset, value),
            Some(Place::RiscRegister(_, offset)) if offset != CTRL => {
                self.risc().write_register(offset, value, now)
            }
            Some(place) => self.run.write_risc(Self::WHO, now, Self::UNIT, place, value),
            // What is left is the I2S registers, which have only a low word.
            None if Self::UNIT == Unit::Dsp && Jerry::is_sample(address + 2 - map::JERRY) => {
                let System { board, slice, .. } = &mut *self.run.system;
                board.jerry.write(
                    address + 2 - map::JERRY,
                    value as u16,
                    board.gear.real(now.max(slice.start)),
                    &mut board.sound,
                );
            }
            None => self.run.write_device(Self::WHO, now, address + 2, value as u16),
        }
    }

    #[inline(never)]
    fn load(&mut self, request: Request, is_code: bool) -> Option<(u64, Served)> {
        let queued = Request { now: self.queue(request.now, is_code)?, ..request };
        if request.address >= map::RAM_END {
            return Some(self.load_elsewhere(queued.now, queued.address, queued.bytes));
        }
        self.run.before_ram_read(Self::WHO, request.now, request.address);
        self.meet_blitter(request);
        Some(self.load_ram(queued))
    }

    #[inline(always)]
    fn store(&mut self, request: Request, phrase: u64) -> Option<Served> {
        let queued = Request { now: self.queue(request.now, false)?, ..request };
        let Request { now, address, .. } = request;
        let served = self.run.system.serve(Self::UNIT, queued, true);
        if address < map::RAM_END {
            self.run.before_ram_write(Self::WHO, now, address, request.bytes);
            self.meet_blitter(request);
            self.put(request, phrase);
        } else if map::is_video_memory(address) {
            self.run.system.board.video.write_memory_phrase(address % map::TOM_WIDE, phrase, lanes(request));
        } else {
            self.store_elsewhere(served.gateway_free, address & !7, phrase, lanes(request));
        }
        Some(served)
    }

    #[inline(always)]
    fn is_at_hand(&mut self, request: Request, write: bool) -> bool {
        let system = &*self.run.system;
        request.address < map::RAM_END
            && system.admits(Self::UNIT)
            && !(system.is_blitting(request.now) && system.blitter.high_priority())
            && system.sharing.is_free_for(Self::WHO, request.address, write)
            && !self.is_among_pixels(request)
    }

    #[inline(always)]
    fn load_ram(&mut self, request: Request) -> (u64, Served) {
        let system = &mut *self.run.system;
        let served = system.serve(Self::UNIT, request, false);
        (ram_phrase(&system.board.ram, request.address), served)
    }

    #[inline(always)]
    fn store_ram(&mut self, request: Request, phrase: u64) -> Served {
        self.put(request, phrase);
        self.run.system.serve(Self::UNIT, request, true)
    }

    fn warn(&mut self, now: Tick, watchers: u8) {
        self.run.announce(Self::WHO, watchers, now);
    }

    fn start_lap(&mut self) {
        self.run.system.next_lap(Self::WHO);
    }

    fn skip_laps(&mut self, laps: impl FnOnce(Tick) -> u64) -> u64 {
        let lap = self.run.system.next_lap(Self::WHO);
        let laps = laps(lap.steady_until);
        self.run.system.contention.charge_laps(lap.spells, laps);
        laps
    }
}
