//! The middle of a row, where no edge is near and the target is the next address in main RAM each time.
//!
//! There the loops have nothing to decide, so the data path is run on borrowed slices with its registers in
//! the host's. Whatever does not fit is left to the next ordinary step.

use super::Blitter;
use super::data::{Addresses, Place};
use super::memory::{Memory, SHORTEST_CYCLE, Timer, load, store};
use super::mode::*;
use crate::bus::map::{RAM_END, RAM_MASK};
use crate::bus::{DmaBus, MemoryTiming, Ram};
use crate::clock::Tick;

/// Fewer steps than this do not repay the set-up.
const WORTHWHILE: u32 = 2;
/// The first X that counts as negative.
const X_END: u32 = 0x8000;

/// Main RAM, and the ROM or local RAM that holds the source's base.
struct Borrowed<'a> {
    ram: &'a mut Ram,
    other: &'a [u8],
    other_base: u32,
    other_cycle: Tick,
    timing: MemoryTiming,
    timer: Timer,
}

impl Borrowed<'_> {
    #[inline(always)]
    fn other(&self, address: u32, size: u32) -> Option<&[u8]> {
        let at = (address & !(size - 1)).wrapping_sub(self.other_base) as usize;
        self.other.get(at..at.checked_add(size as usize)?)
    }
}

impl Memory for Borrowed<'_> {
    #[inline(always)]
    fn read_source(&mut self, address: u32, size: u32) -> u64 {
        if address < RAM_END {
            return self.read_target(address, size);
        }
        self.timer.clock += self.other_cycle;
        load(self.other(address, size).unwrap_or_default(), size)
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
        self.timer.clock += ticks;
    }
}

/// One pixel or phrase in the open DRAM row, for a step that touches nothing else.
struct Cell<'a> {
    bytes: &'a mut [u8],
    clock: &'a mut Tick,
}

impl Memory for Cell<'_> {
    #[inline(always)]
    fn read_source(&mut self, address: u32, size: u32) -> u64 {
        self.read_target(address, size)
    }

    #[inline(always)]
    fn read_target(&mut self, _: u32, size: u32) -> u64 {
        self.wait(MemoryTiming::PAGE_CYCLE);
        load(self.bytes, size)
    }

    #[inline(always)]
    fn write(&mut self, _: u32, size: u32, value: u64, written: u64) {
        self.wait(MemoryTiming::PAGE_CYCLE);
        store(self.bytes, size, value, written);
    }

    #[inline(always)]
    fn wait(&mut self, ticks: Tick) {
        *self.clock += ticks;
    }
}

#[inline(always)]
fn unmasked(source: u32, target: Addresses, clipped: bool, pixels_left: u16) -> Place {
    Place {
        source: Addresses { pixel: source, z: 0 },
        target,
        written: !0,
        changed: !0,
        clipped,
        pixels_left,
    }
}

/// A step has `1 << this` pixels.
#[inline(always)]
fn step_pixels_log2(mode: Mode) -> u32 {
    if mode.has(PHRASE) { 6 - mode.depth() } else { 0 }
}

impl Blitter {
    /// Does as many steps as it can, perhaps none, and never a row's last. None starts at or after `limit`.
    #[inline(always)]
    pub(super) fn run_straight(&mut self, bus: &mut impl DmaBus, mode: Mode, limit: Tick) {
        if !self.target.scans || mode.depth() < BYTES || mode.has(SRCENZ | STOPEN) {
            return;
        }
        let steps = self.steps_to_an_edge(mode);
        if steps < WORTHWHILE {
            return;
        }
        let (layout, size) = (&self.target.layout, mode.target_size());
        let address = layout.address(self.target.pointer);
        if address % size != 0 || address + steps * (size + layout.gap) + layout.z_offset > RAM_END {
            return;
        }
        let alone = layout.gap == 0 && !mode.has(SRCEN | DSTENZ | DSTWRZ) && !mode.has_all(CLIP_A1 | DSTA2);
        let done = if alone {
            self.run_in_open_row(bus.ram(), mode, address, steps, limit)
        } else {
            self.run_borrowed(bus, mode, address, steps, limit)
        };
        let pixels = done << step_pixels_log2(mode);
        self.pixels_left -= pixels as u16;
        self.target.pointer.x += pixels << 16;
    }

    /// The steps before one that may be masked, be clipped for A1's sake, or end the row.
    #[inline(always)]
    fn steps_to_an_edge(&self, mode: Mode) -> u32 {
        let (x, clip_width) = (self.target.pointer.x >> 16, self.a1_clip.width());
        let within_step = (1 << step_pixels_log2(mode)) - 1;
        let mut end = X_END.min((x + u32::from(self.pixels_left)).saturating_sub(1));
        if clip_width & within_step != 0 && x <= clip_width {
            end = end.min(clip_width);
        }
        if mode.has(CLIP_A1) && !mode.has(DSTA2) {
            end = if self.a1_clip.excludes(self.target.pointer) { 0 } else { end.min(clip_width - 1) };
        }
        if x & within_step == 0 { end.saturating_sub(x) >> step_pixels_log2(mode) } else { 0 }
    }

    /// With the count known beforehand and no row to miss, a fill becomes the host's own.
    #[inline(always)]
    fn run_in_open_row(&mut self, ram: &mut Ram, mode: Mode, address: u32, steps: u32, limit: Tick) -> u32 {
        if MemoryTiming::row(address) != self.open_row {
            return 0;
        }
        let size = mode.target_size();
        let longest_step = SHORTEST_CYCLE * if mode.has(DSTEN) { 4 } else { 1 };
        let in_time = limit.saturating_sub(self.clock).div_ceil(longest_step).min(steps.into()) as u32;
        let steps = in_time.min((MemoryTiming::ROW_BYTES - address % MemoryTiming::ROW_BYTES) / size);

        let (mut data, mut clock, mut pixels_left) = (self.data, self.clock, self.pixels_left);
        let row = &mut ram[(address & RAM_MASK) as usize..][..(steps * size) as usize];
        for bytes in row.chunks_exact_mut(size as usize) {
            pixels_left = pixels_left.wrapping_sub(1 << step_pixels_log2(mode));
            let place = unmasked(0, Addresses::default(), false, pixels_left);
            data.step(mode, place, &mut Cell { bytes, clock: &mut clock });
        }
        (self.data, self.clock) = (data, clock);
        steps
    }

    #[inline(always)]
    fn run_borrowed(
        &mut self,
        bus: &mut impl DmaBus,
        mode: Mode,
        mut address: u32,
        steps: u32,
        limit: Tick,
    ) -> u32 {
        let (source, target, size) = (&self.source, &self.target.layout, mode.target_size());
        let (timing, other_base) = (*bus.timing(), source.layout.base);
        let (ram, other) = if mode.has(SRCEN) && other_base >= RAM_END {
            bus.ram_and_source(other_base)
        } else {
            (bus.ram(), &[][..])
        };
        let other_cycle = timing.transfer(&mut 0, other_base, mode.source_size(), false);
        let mut memory = Borrowed { ram, other, other_base, other_cycle, timing, timer: self.timer() };

        let (mut data, mut pointer, mut outside) = (self.data, source.pointer, self.source_outside);
        let mut done = 0;
        while done < steps && memory.timer.clock < limit {
            let from = source.layout.address(pointer);
            if mode.has(SRCEN) {
                if from >= RAM_END && memory.other(from, mode.source_size()).is_none() {
                    break;
                }
                if mode.has_all(CLIP_A1 | DSTA2) {
                    outside = self.a1_clip.excludes(pointer);
                }
                pointer = source.each_step.after(pointer);
            }
            done += 1;
            let pixels_left = self.pixels_left.wrapping_sub((done << step_pixels_log2(mode)) as u16);
            let to = Addresses { pixel: address, z: address + target.z_offset };
            data.step(
                mode,
                unmasked(from, to, mode.has_all(CLIP_A1 | DSTA2) && outside, pixels_left),
                &mut memory,
            );
            address += size;
            if mode.has(PHRASE) || address.is_multiple_of(8) {
                address += target.gap;
            }
        }
        self.set_timer(memory.timer);
        (self.data, self.source.pointer, self.source_outside) = (data, pointer, outside);
        done
    }
}
