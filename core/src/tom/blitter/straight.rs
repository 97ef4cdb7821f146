//! Rows that run straight through main RAM, as nearly all do.
//!
//! The steps of such a row differ only in a mask at each end and an address that counts up, so those are worked
//! out once and the data path is run on borrowed slices. Whatever does not fit is left to an ordinary step.

use super::Blitter;
use super::data::{Addresses, Place};
use super::memory::{Memory, Timer, load, store};
use super::mode::*;
use crate::bus::map::RAM_END;
use crate::bus::{DmaBus, MemoryTiming, Ram};
use crate::clock::Tick;

/// X wraps round after two of these, and the clip width is met again after one.
const HALF_OF_X: u32 = 0x8000;

/// Steps that can be done straight.
pub struct Run {
    /// The first step's X and address, both rounded down to a whole step.
    x: u32,
    pub address: u32,
    pub steps: u32,
    /// The bytes that the first and the last step write.
    pub head: u64,
    tail: u64,
    /// The inner counter, had the first step been whole.
    pixels_left: u16,
    ends_row: bool,
}

/// Main RAM, and perhaps a source elsewhere: its bytes from the window's base on, and the ticks to read them.
struct Borrowed<'a> {
    ram: &'a mut Ram,
    elsewhere: Option<(&'a [u8], Tick)>,
    timing: MemoryTiming,
    timer: Timer,
}

impl Borrowed<'_> {
    /// What to give `read_source` for an offset from the source's base, if that is in reach.
    #[inline(always)]
    fn source_address(&self, base: u32, offset: u32, size: u32) -> Option<u32> {
        match self.elsewhere {
            Some((bytes, _)) => {
                ((offset & !(size - 1)) as usize + size as usize <= bytes.len()).then_some(offset)
            }
            None => (base + offset < RAM_END).then_some(base + offset),
        }
    }
}

impl Memory for Borrowed<'_> {
    #[inline(always)]
    fn read_source(&mut self, address: u32, size: u32) -> u64 {
        let Some((bytes, ticks)) = self.elsewhere else { return self.read_target(address, size) };
        self.timer.pass(ticks);
        load(&bytes[(address & !(size - 1)) as usize..], size)
    }

    #[inline(always)]
    fn read_target(&mut self, address: u32, size: u32) -> u64 {
        load(&self.ram[self.timer.ram_cycle(&self.timing, address, size)..], size)
    }

    #[inline(always)]
    fn write(&mut self, address: u32, size: u32, value: u64, written: u64) {
        store(&mut self.ram[self.timer.ram_cycle(&self.timing, address, size)..], size, value, written);
    }

    #[inline(always)]
    fn wait(&mut self, ticks: Tick) {
        self.timer.pass(ticks);
    }
}

impl Blitter {
    /// Whether this blit's rows may be tried with `run_straight`.
    pub(super) fn may_run_straight(&self) -> bool {
        let (mode, source) = (self.mode, &self.source);
        let packed_source =
            mode.has(BCOMPEN | PHRASE) || source.layout.gap == 0 && source.depth() == mode.depth();
        let target_in_ram = self.target.layout.base < RAM_END;
        self.target.scans
            && target_in_ram
            && mode.depth() >= BYTES
            && !mode.has(SRCENZ | STOPEN)
            && (packed_source || !mode.has(SRCEN))
    }

    /// Does as much of the row as it can, starting no step at or after `limit`. Returns whether it did any.
    #[inline(always)]
    pub(super) fn run_straight(&mut self, bus: &mut impl DmaBus, mode: Mode, limit: Tick) -> bool {
        let Some(run) = self.plan_run(mode) else { return false };
        let layout = &self.target.layout;
        if run.address + run.steps * (mode.target_size() + layout.gap) + layout.z_offset > RAM_END {
            return false;
        }
        let (timing, timer, source_base) = (*bus.timing(), self.timer(), self.source.layout.base);
        let (done, timer) = if mode.has(SRCEN) && source_base >= RAM_END {
            let ticks = timing.transfer(&mut { timer.open_row }, source_base, mode.source_size(), false);
            let (ram, bytes) = bus.ram_and_source(source_base);
            self.do_run(mode, &run, Borrowed { ram, elsewhere: Some((bytes, ticks)), timing, timer }, limit)
        } else {
            self.do_run(mode, &run, Borrowed { ram: bus.ram(), elsewhere: None, timing, timer }, limit)
        };
        if done == 0 {
            return false;
        }
        self.set_timer(timer);
        self.count_steps(mode, &run, done);
        if run.ends_row && done == run.steps {
            self.end_row(timer.last_cycle);
        }
        true
    }

    /// Moves the inner counter and the target's pointer past the first steps of a run.
    #[inline(always)]
    pub(super) fn count_steps(&mut self, mode: Mode, run: &Run, steps: u32) {
        let pixels = steps << mode.step_pixels_log2();
        self.pixels_left = run.pixels_left.wrapping_sub(pixels as u16);
        self.target.pointer = self.target.pointer.at_column(run.x + pixels);
    }

    /// The steps up to the row's end, or up to one that A1's clip window may affect.
    #[inline(always)]
    pub(super) fn plan_run(&self, mode: Mode) -> Option<Run> {
        let (pointer, clip_width, log2) =
            (self.target.pointer, self.a1_clip.width(), mode.step_pixels_log2());
        let within_step = (1 << log2) - 1;
        let (before, after) =
            (pointer.column() & within_step, pointer.column() + u32::from(self.pixels_left));
        let (x, row_end) = (pointer.column() - before, (after + within_step) & !within_step);

        let half = x & HALF_OF_X;
        let mut end = row_end.min(half + HALF_OF_X);
        if clip_width & within_step != 0 && x <= half + clip_width {
            end = end.min(half + clip_width);
        }
        if mode.has(CLIP_A1) && !mode.has(DSTA2) {
            end = if self.a1_clip.excludes(pointer) { 0 } else { end.min(clip_width - 1) };
        }
        let (steps, ends_row) = (end.checked_sub(x)? >> log2, end == row_end);

        let (layout, size) = (self.target.layout.of_depth(mode.depth()), mode.target_size());
        let address = layout.address(pointer.at_column(x));
        if self.pixels_left == 0 || !address.is_multiple_of(size) {
            return None;
        }
        Some(Run {
            x,
            address,
            steps,
            head: u64::MAX >> (before << mode.depth()),
            tail: u64::MAX << if ends_row { (row_end - after) << mode.depth() } else { 0 },
            pixels_left: self.pixels_left.wrapping_add(before as u16),
            ends_row,
        })
    }

    /// Returns the steps done, and the time.
    #[inline(always)]
    fn do_run(&mut self, mode: Mode, run: &Run, mut memory: Borrowed, limit: Tick) -> (u32, Timer) {
        let (target, size) = (self.target.layout, mode.target_size());
        let source = if mode.has(BCOMPEN | PHRASE) {
            self.source.layout
        } else {
            self.source.layout.packed(mode.depth())
        };
        let clips_source = mode.has_all(CLIP_A1 | DSTA2);

        let (mut address, mut written, mut done) = (run.address, run.head, 0);
        while done < run.steps && memory.timer.clock < limit {
            let mut place = Place::WHOLE;
            if mode.has(SRCEN) {
                let offset = source.offset(self.source.pointer);
                let Some(from) = memory.source_address(source.base, offset, mode.source_size()) else {
                    break;
                };
                place.source.pixel = from;
                self.advance_source(mode);
            }
            done += 1;
            place.target = Addresses { pixel: address, z: address + target.z_offset };
            place.written = if done == run.steps { written & run.tail } else { written };
            place.clipped = clips_source && self.source_outside;
            place.pixels_left = run.pixels_left.wrapping_sub((done << mode.step_pixels_log2()) as u16);
            self.data.step(mode, place, &mut memory);

            written = !0;
            address += size;
            if mode.has(PHRASE) || address.is_multiple_of(8) {
                address += target.gap;
            }
        }
        (done, memory.timer)
    }
}
