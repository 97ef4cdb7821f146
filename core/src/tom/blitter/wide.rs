//! The middle of a long row, a vector at a time.
//!
//! While a row's writes stay in one DRAM row and its reads keep out of that, no step depends on the one before
//! and each takes the same time. So the source is gathered first, [`Span`] runs the data path over all of it, and
//! the pointers and the clock are moved on by arithmetic. An ordinary step always follows, and leaves the data
//! registers as a step does.

use super::Blitter;
use super::lanes::{Ramp, Z_ADDER};
use super::memory::{Timer, load};
use super::mode::*;
use super::span::{Span, VECTOR, steps_in_vector, times};
use super::straight::Run;
use super::window::{Point, Window};
use crate::bus::map::{self, RAM_END, RAM_MASK, RAM_SIZE};
use crate::bus::{DmaBus, MemoryTiming};
use crate::clock::Tick;
use crate::vectors::with_vectors;

const ROW_BYTES: u32 = MemoryTiming::ROW_BYTES;
/// Fewer steps than this do not repay the preparations.
const FEWEST_STEPS: u32 = 12;
/// The same, for a blit whose steps cannot run straight.
const FEWEST_SLOW_STEPS: u32 = 3;
/// In the gathered source, the phrase that the shifter already holds comes first.
const HELD: usize = 8;
/// The addresses that are worked out at once.
const BATCH: usize = 16;

/// Room for a span's source, and for its pixels on their way to a line buffer. It carries nothing from one span to
/// the next.
#[derive(Clone)]
pub struct Scratch {
    source: [u8; HELD + ROW_BYTES as usize + VECTOR],
    pixels: [u8; ROW_BYTES as usize + VECTOR],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { source: [0; _], pixels: [0; _] }
    }
}

/// Where a span's reads must be for each to take the same time: in one DRAM row, or out of it.
#[derive(Clone, Copy)]
struct Bounds {
    /// The row's start, from the source's base.
    row: u32,
    inside: bool,
}

impl Bounds {
    #[inline(always)]
    fn admit(self, offset: u32) -> bool {
        (offset.wrapping_sub(self.row) < ROW_BYTES) == self.inside
    }

    /// How many bytes from an offset on are admitted.
    #[inline(always)]
    fn room(self, offset: u32) -> u32 {
        match self.inside {
            _ if !self.admit(offset) => 0,
            true => self.row.wrapping_add(ROW_BYTES).wrapping_sub(offset),
            false => self.row.wrapping_sub(offset),
        }
    }
}

impl Blitter {
    /// The fewest pixels left in a row for which this blit should try `run_wide`.
    pub(super) fn wide_from(&self) -> u32 {
        let (mode, source, target) = (self.mode, &self.source, &self.target.layout);
        let (phrase, uses_z) = (mode.has(PHRASE), mode.has(DSTENZ | DSTWRZ | ZMODE));
        let plain_source = source.by_phrases() == phrase
            && source.depth() == mode.depth()
            && source.each_row.keep == Point::ALL
            && !mode.has(GOURD)
            // The shifter would move Z, and move a shaded source twice.
            && !(phrase && (uses_z || mode.has(SRCSHADE)));
        let fits_target = match target.base {
            ..RAM_END => !mode.has(DSTENZ | DSTWRZ) || (1..=target.gap).contains(&target.z_offset),
            _ => !mode.has(DSTEN | DSTENZ | DSTWRZ) && target.gap == 0 && mode.target_size() > 1,
        };
        // Pixels are put side by side, which suits the adders and Z only if they are words.
        let fits_lanes = phrase || mode.depth() == WORDS || !(uses_z || mode.has(GOURD | SRCSHADE | ADDDSEL));
        let fits = self.target.scans
            && mode.depth() >= BYTES
            && !mode.skips_writes()
            && !mode.has(SRCENZ | STOPEN | BCOMPEN)
            && !mode.has_all(CLIP_A1 | DSTA2)
            && (plain_source || !mode.has(SRCEN))
            && fits_target
            && fits_lanes;
        let fewest = if self.straight { FEWEST_STEPS } else { FEWEST_SLOW_STEPS };
        if fits { fewest << mode.step_pixels_log2() } else { u32::MAX }
    }

    /// Does some of the row, so that another step starts before `limit`. Returns whether it should be tried again
    /// after that one.
    #[inline(never)]
    pub(super) fn run_wide(&mut self, bus: &mut impl DmaBus, limit: Tick) -> bool {
        let (mode, layout) = (self.mode, self.target.layout);
        let Some(run) = self.plan_run(mode).filter(|run| run.steps > 1) else { return false };
        let per_vector = steps_in_vector(mode);
        let is_steep = mode.has(GOURD) && times(mode, self.data.intensity_step, per_vector).is_none()
            || mode.has_all(GOURZ | DSTWRZ) && times(Z_ADDER, self.data.z_step, per_vector).is_none();
        let in_ram = run.address < RAM_END;
        // With no write to close the source's DRAM row, only a source that keeps to one takes a steady time.
        let is_level = !mode.has(SRCEN) || self.source.each_step.by.y() == 0;
        if is_steep
            || in_ram != (layout.base < RAM_END)
            || !(in_ram || map::is_video_memory(run.address) && is_level)
        {
            return false;
        }
        if layout.gap != 0 && !run.address.is_multiple_of(8) || !in_ram && run.head != !0 {
            return true;
        }

        let (timing, mut timer) = (*bus.timing(), self.timer());
        self.time_step(&timing, &mut timer, run.address);
        let first_ends = timer.clock;
        self.time_step(&timing, &mut timer, run.address);
        let period = timer.clock - first_ends;
        let Some(time_left) = limit.checked_sub(first_ends + 1) else { return false };
        let mut steps = (run.steps - 1).min(self.steps_in_dram_row(run.address));
        if Tick::from(steps) * period > time_left {
            steps = steps.min((time_left / period) as u32 + 1);
        }
        let steps = with_vectors!(simd => self.draw_span(simd, bus, &run, steps));
        if steps != 0 {
            (self.clock, self.open_row) = (first_ends + Tick::from(steps - 1) * period, timer.open_row);
            self.count_steps(mode, &run, steps);
        }
        steps != 0
    }

    /// Charges the cycles of the next step, whose pixels and Z are in one DRAM row if they are in main RAM.
    #[inline(always)]
    fn time_step(&self, timing: &MemoryTiming, timer: &mut Timer, address: u32) {
        let (mode, size) = (self.mode, self.mode.target_size());
        if mode.has(SRCEN) {
            timer.cycle(timing, self.source.layout.address(self.source.pointer), size, false);
        }
        timer.cycle(timing, address, size, true);
        let more_cycles = Tick::from((mode.0 & (DSTEN | DSTENZ | DSTWRZ)).count_ones());
        timer.pass(more_cycles * MemoryTiming::PAGE_CYCLE + if mode.reads() { mode.turnaround() } else { 0 });
    }

    /// The line buffers lie on the same boundaries as DRAM rows.
    #[inline(always)]
    fn steps_in_dram_row(&self, address: u32) -> u32 {
        let (mode, layout) = (self.mode, &self.target.layout);
        let mut bytes = ROW_BYTES - address % ROW_BYTES;
        if layout.gap != 0 {
            let z = if mode.has(DSTENZ | DSTWRZ) { layout.z_offset } else { 0 };
            bytes = (bytes + layout.gap - z) / (8 + layout.gap) * 8;
        }
        bytes >> mode.target_size().trailing_zeros()
    }

    /// Returns how many of the steps it did.
    #[inline(always)]
    fn draw_span(
        &mut self,
        simd: impl fearless_simd::Simd,
        bus: &mut impl DmaBus,
        run: &Run,
        steps: u32,
    ) -> u32 {
        let (mode, layout, size) = (self.mode, self.target.layout, self.mode.target_size());
        let (in_ram, at) = (run.address < RAM_END, (run.address & RAM_MASK) as usize);
        let (stride, z_offset) = (8 + layout.gap as usize, layout.z_offset as usize);
        if in_ram && at + ((steps * size) as usize + VECTOR) / 8 * stride + z_offset > RAM_SIZE {
            return 0;
        }
        let steps = if mode.has(SRCEN) { self.gather(bus, run.address, steps) } else { steps };
        if steps == 0 {
            return 0;
        }

        let (data, Scratch { source, pixels }) = (&mut self.data, &mut *self.scratch);
        let bytes = (steps * size) as usize;
        let shift = if mode.has(PHRASE) { data.shift_in_bytes() } else { 0 };
        let (source, skipped) = (&source[HELD - shift..], run.head.leading_zeros() as usize / 8);
        let target = if in_ram { &mut bus.ram()[at..] } else { &mut pixels[..] };
        Span { simd, data, source, target, stride, z_offset, written: skipped..bytes }.draw(mode);
        if !in_ram {
            bus.write_video_memory(run.address, pixels[..bytes].as_chunks().0);
        }

        if mode.has(SRCEN) {
            data.source = load(&source[shift + bytes - size as usize..], size);
            self.source.pointer = self.source.each_step.after_many(self.source.pointer, steps);
        }
        if mode.has(GOURD) {
            data.set_intensities(ramp_after(data.intensities(), mode, data.intensity_step, steps));
        }
        if mode.has_all(GOURZ | DSTWRZ) {
            data.set_depths(ramp_after(data.depths(), Z_ADDER, data.z_step, steps));
        }
        steps
    }

    /// Reads the source of up to `steps` steps, and returns of how many.
    #[inline(always)]
    fn gather(&mut self, bus: &mut impl DmaBus, target: u32, steps: u32) -> u32 {
        let (window, size) = (&self.source, self.mode.target_size());
        let (base, start) = (window.layout.base, window.pointer.and(window.each_step.keep));
        let first = window.layout.offset(start);
        let (memory, bounds) = if base < RAM_END {
            let (base, inside) = (base & RAM_MASK, target >= RAM_END);
            let row = if inside { base + first } else { target & RAM_MASK } & !(ROW_BYTES - 1);
            (&bus.ram()[base as usize..], Bounds { row: row.wrapping_sub(base), inside })
        } else {
            (bus.ram_and_source(base).1, Bounds { row: ROW_BYTES.wrapping_neg(), inside: false })
        };
        if !first.is_multiple_of(size) {
            return 0;
        }
        let (held, to) = self.scratch.source.split_at_mut(HELD);
        held.copy_from_slice(&self.data.source.to_be_bytes());
        let to = &mut to[..(steps * size) as usize];

        let end = start.column() + (steps << self.mode.step_pixels_log2());
        if window.scans && window.layout.gap == 0 && end <= 0x1_0000 {
            let from = memory.get(first as usize..).unwrap_or_default();
            let bytes = to.len().min(from.len()).min(bounds.room(first) as usize) & !(size as usize - 1);
            to[..bytes].copy_from_slice(&from[..bytes]);
            return bytes as u32 >> size.trailing_zeros();
        }
        match size {
            1 => pick::<1>(window, start, memory, bounds, to),
            2 => pick::<2>(window, start, memory, bounds, to),
            4 => pick::<4>(window, start, memory, bounds, to),
            _ => pick::<8>(window, start, memory, bounds, to),
        }
    }
}

/// Fills `to` with what a pointer passes over, `N` bytes a step, until it leaves the memory or its bounds. Returns
/// the steps.
#[inline(always)]
fn pick<const N: usize>(window: &Window, start: Point, memory: &[u8], bounds: Bounds, to: &mut [u8]) -> u32 {
    let (from, by) = (memory.as_chunks::<N>().0, window.each_step.by);
    let mut done = 0;
    for batch in to.as_chunks_mut::<N>().0.chunks_mut(BATCH) {
        let mut places = [0; BATCH];
        for (step, place) in (done..).zip(&mut places) {
            let offset = window.layout.offset(start.plus_many(by, step));
            *place = if bounds.admit(offset) { offset / N as u32 } else { u32::MAX };
        }
        for (to, &place) in batch.iter_mut().zip(&places) {
            let Some(bytes) = from.get(place as usize) else { return done };
            (*to, done) = (*bytes, done + 1);
        }
    }
    done
}

/// Saturation only ever holds a ramp at one end, so its steps can be added several at a time.
#[inline(always)]
fn ramp_after(mut ramp: Ramp<u64>, mode: Mode, step: u32, mut steps: u32) -> Ramp<u64> {
    let mut at_once = steps;
    while steps != 0 {
        at_once = at_once.min(steps);
        match times(mode, step, at_once) {
            Some(sum) => (ramp, steps) = (ramp.plus(mode, sum), steps - at_once),
            None => at_once /= 2,
        }
    }
    ramp
}
