//! The outer loop over rows and the inner loop over steps: counting, moving the pointers, masks and clipping.

use super::data::{Addresses, Data, Outcome, Place};
use super::memory::{AnyMemory, Memory, SHORTEST_CYCLE, Timer};
use super::mode::*;
use super::window::{Point, Window};
use super::{Blitter, Phase};
use crate::bus::DmaBus;
use crate::clock::Tick;

/// How long a row may go on after the time that was asked for. Most short blits then take one call.
pub const OVERSHOOT: Tick = 128;

/// From the end of the last bus cycle until the status says idle: the bus is given up first.
const WIND_DOWN: Tick = 1;

/// Does a step, and perhaps something beside.
pub trait Stepper {
    /// `pointers` are the source's and the target's, before the step.
    fn step(
        &mut self,
        data: &mut Data,
        mode: Mode,
        place: Place,
        pointers: [Point; 2],
        memory: &mut AnyMemory<impl DmaBus>,
    ) -> Outcome;
}

impl Stepper for () {
    #[inline(always)]
    fn step(
        &mut self,
        data: &mut Data,
        mode: Mode,
        place: Place,
        _: [Point; 2],
        memory: &mut AnyMemory<impl DmaBus>,
    ) -> Outcome {
        data.step(mode, place, memory)
    }
}

impl Window {
    #[inline(always)]
    fn addresses(&self, depth: u32) -> Addresses {
        let pixel = self.layout.of_depth(depth).address(self.pointer);
        Addresses { pixel, z: self.layout.z_address(pixel) }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.pointer = self.each_step.after(self.pointer);
    }
}

/// Ones over the first bytes of a phrase, of which there are 1 to 8.
#[inline(always)]
fn first_bytes(count: u32) -> u64 {
    u64::MAX << (64 - 8 * count)
}

impl Blitter {
    /// `mode` is the blitter's own, passed apart so that a caller can make parts of it constant. Steps that
    /// run straight do not go through `stepper`.
    #[inline(always)]
    pub(super) fn draw<const STRAIGHT: bool>(
        &mut self,
        bus: &mut impl DmaBus,
        mode: Mode,
        until: Tick,
        stepper: &mut impl Stepper,
    ) {
        let limit = until.saturating_add(OVERSHOOT);
        loop {
            if self.phase == Phase::BeforeRow {
                if self.clock >= until {
                    return;
                }
                self.start_row(bus, mode);
            }
            if self.clock >= limit {
                return;
            }
            if STRAIGHT {
                let widens = u32::from(self.pixels_left) >= self.wide_from && self.run_wide(bus, limit);
                let limit = if widens { self.clock + 1 } else { limit };
                if !(self.straight && self.run_straight(bus, mode, limit)) {
                    self.step_out_of_line(bus);
                }
            } else {
                self.step(bus, mode, stepper);
            }
            if self.phase == Phase::Idle || mode.has(STOPEN) && self.stopped {
                return;
            }
        }
    }

    #[inline(always)]
    pub(super) fn timer(&self) -> Timer {
        Timer { clock: self.clock, open_row: self.open_row, last_cycle: self.clock }
    }

    #[inline(always)]
    pub(super) fn set_timer(&mut self, timer: Timer) {
        (self.clock, self.open_row) = (timer.clock, timer.open_row);
    }

    #[inline(always)]
    fn start_row(&mut self, bus: &mut impl DmaBus, mode: Mode) {
        self.phase = Phase::InRow;
        self.pixels_left = self.width;
        self.rows_left = self.rows_left.wrapping_sub(1);
        self.data.align(mode, self.source.pointer.column(), self.target.pointer.column());
        if mode.has(SRCENX) {
            self.read_extra_source(bus);
        }
    }

    /// SRCENX fills the shifter, or fetches a byte of bits to expand.
    #[inline(never)]
    fn read_extra_source(&mut self, bus: &mut impl DmaBus) {
        let mode = self.mode;
        let source = self.take_source(mode);
        let mut memory = AnyMemory { bus, timer: self.timer() };
        self.data.read_source(mode, source, &mut memory);
        if !mode.reads() {
            memory.wait(mode.turnaround());
        }
        self.set_timer(memory.timer);
    }

    /// The source's addresses, after which its pointer moves on.
    #[inline(always)]
    fn take_source(&mut self, mode: Mode) -> Addresses {
        let addresses = self.source.addresses(self.source.depth());
        self.advance_source(mode);
        addresses
    }

    #[inline(always)]
    pub(super) fn advance_source(&mut self, mode: Mode) {
        if mode.has_all(CLIP_A1 | DSTA2) {
            self.source_outside = self.a1_clip.excludes(self.source.pointer);
        }
        self.source.advance();
    }

    #[inline(never)]
    fn step_out_of_line(&mut self, bus: &mut impl DmaBus) {
        self.step(bus, self.mode, &mut ());
    }

    #[inline(always)]
    fn step(&mut self, bus: &mut impl DmaBus, mode: Mode, stepper: &mut impl Stepper) {
        let pointers = [self.source.pointer, self.target.pointer];
        let source = if mode.has(SRCEN) { self.take_source(mode) } else { Addresses::UNUSED };
        let (pointer, target) = (self.target.pointer, self.target.addresses(mode.depth()));
        let last = self.count_step(mode, pointer.column());
        let (written, changed) = if mode.has(PHRASE) {
            self.phrase_masks(mode, pointer.column(), target.pixel, last)
        } else {
            (!0, pixel_mask(mode, self.target.layout.bits_before(pointer)))
        };
        self.target.advance();

        let clipped = mode.has(CLIP_A1)
            && if mode.has(DSTA2) {
                self.source_outside
            } else {
                // While a write waits for its data the pointer moves on, and the test sees that (Tom bug 28).
                // Waiting for the bus does the same now and then, which is left out.
                let late = mode.reads() && !mode.has(DSTWRZ);
                self.a1_clip.excludes(if late { self.target.pointer } else { pointer })
            };

        let place = Place { source, target, written, changed, clipped, pixels_left: self.pixels_left };
        let mut memory = AnyMemory { bus, timer: self.timer() };
        let Outcome { collided, .. } = stepper.step(&mut self.data, mode, place, pointers, &mut memory);
        self.set_timer(memory.timer);
        if collided && mode.has(STOPEN) {
            self.stopped = true;
        }
        if last {
            self.end_row(memory.timer.last_cycle);
        }
    }

    /// Counts a step's pixels, and returns whether it ends the row: when the counter reaches zero or its top
    /// bit comes on. So a width of zero gives one step.
    #[inline(always)]
    fn count_step(&mut self, mode: Mode, x: u32) -> bool {
        let pixels = match mode.depth() {
            _ if !mode.has(PHRASE) => 1,
            // The counter does not know these depths in phrase mode, and such a blit seldom ends.
            ..BYTES => x & 1,
            depth => (64 >> depth) - (x & 63 >> depth),
        };
        let (left, underflow) = self.pixels_left.overflowing_sub(pixels as u16);
        self.pixels_left = left;
        left == 0 || underflow
    }

    /// The bytes of a phrase that are written, and those that are changed.
    #[inline(always)]
    fn phrase_masks(&self, mode: Mode, x: u32, address: u32, last: bool) -> (u64, u64) {
        let Some(pixel_size_log2) = mode.depth().checked_sub(BYTES) else {
            return (u64::MAX >> (8 * (address % 8)), !0);
        };
        // As an end, the start of a phrase means all of it.
        let end_at = |x: u32| (x << pixel_size_log2).wrapping_sub(1) % 8 + 1;
        let start = (x << pixel_size_log2) % 8;
        let mut end = if last { end_at(self.pixels_left.into()) } else { 8 };
        // The clip width cuts its phrase short even without CLIP_A1, and even A2's (Tom bugs 18 and 20).
        if (x & 0x7FFF ^ self.a1_clip.width()) << pixel_size_log2 < 8 {
            end = end.min(end_at(self.a1_clip.width()));
        }
        let (count, changed) = match end.cmp(&start) {
            std::cmp::Ordering::Greater => (end - start, first_bytes(end - start) >> (8 * start)),
            // The memory controller writes one byte when it is asked for none.
            std::cmp::Ordering::Equal => (1, 0),
            std::cmp::Ordering::Less => (8 + end - start, u64::MAX >> (8 * start)),
        };
        // The address has another offset than X if the window's width is not whole phrases.
        (first_bytes(count) >> (8 * (address % 8)), changed)
    }

    /// No step is added after the last row.
    #[inline(always)]
    pub(super) fn end_row(&mut self, last_cycle: Tick) {
        if self.rows_left == 0 {
            self.phase = Phase::Idle;
            self.clock += WIND_DOWN;
        } else {
            self.phase = Phase::BeforeRow;
            self.clock = self.clock.max(last_cycle + SHORTEST_CYCLE + self.row_gap);
            for window in [&mut self.source, &mut self.target] {
                window.pointer = window.each_row.after(window.pointer);
            }
        }
    }
}

/// The bits of a transfer that belong to one pixel: part of a byte at the small depths.
#[inline(always)]
fn pixel_mask(mode: Mode, bits_before: u32) -> u64 {
    match mode.depth() {
        depth @ ..BYTES => (0xFF00 >> (1 << depth) & 0xFF) >> (bits_before % 8),
        _ => !0,
    }
}
