//! The data path: what one step reads, how it makes a pixel and a Z value, and whether it writes them.
//!
//! In pixel mode all of it works on the low end of the 64-bit registers.

use super::lanes::{self, each, select};
use super::memory::{Memory, SHORTEST_CYCLE};
use super::mode::*;

/// The addresses of a pixel or phrase and of its Z.
#[derive(Clone, Copy)]
pub struct Addresses {
    pub pixel: u32,
    pub z: u32,
}

impl Addresses {
    pub const UNUSED: Self = Self { pixel: 0, z: 0 };
}

/// What the address generators and the counters tell the data path about one step.
#[derive(Clone, Copy)]
pub struct Place {
    pub source: Addresses,
    pub target: Addresses,
    /// The bytes of the transfer that are written.
    pub written: u64,
    /// The bits that get new data. The others of those bytes get the target register's.
    pub changed: u64,
    pub clipped: bool,
    /// The inner counter, which has already counted this step.
    pub pixels_left: u16,
}

impl Place {
    /// A step with nothing masked or clipped, whose addresses are still to be given.
    pub const WHOLE: Self = Self {
        source: Addresses::UNUSED,
        target: Addresses::UNUSED,
        written: !0,
        changed: !0,
        clipped: false,
        pixels_left: 0,
    };
}

#[derive(Clone, Copy, Default)]
pub struct Data {
    /// B_SRCD: the source, or the fractions of the computed intensities.
    pub source: u64,
    previous_source: u64,
    /// B_DSTD and B_DSTZ.
    pub target: u64,
    pub target_z: u64,
    /// B_SRCZ1: the source's Z, or the whole parts of the computed Z.
    pub source_z: u64,
    /// B_SRCZ2: the Z read before that, or the fractions of the computed Z.
    pub previous_z: u64,
    /// The latch before the Z comparator. With GOURZ only a Z write loads it.
    pub held_z: u64,
    /// B_PATD: the pattern, or the computed colours and intensities.
    pub pattern: u64,
    /// B_IINC and B_ZINC, in 16.16.
    pub intensity_step: u32,
    pub z_step: u32,
    /// The bits by which the source moves right in this row. Only the low six count.
    shift: u32,
}

crate::state::fields!(Data {
    source,
    previous_source,
    target,
    target_z,
    source_z,
    previous_z,
    held_z,
    pattern,
    intensity_step,
    z_step,
    shift
});

/// A window of 64 bits on two phrases, `shift` bits into the earlier one.
#[inline(always)]
fn funnel(earlier: u64, later: u64, shift: u32) -> u64 {
    ((u128::from(earlier) << 64 | u128::from(later)) >> (shift & 63)) as u64
}

impl Data {
    /// Sets the source shifter for a row that starts at these X coordinates.
    #[inline(always)]
    pub fn align(&mut self, mode: Mode, source_x: u32, target_x: u32) {
        let (distance, depth) = (target_x.wrapping_sub(source_x), mode.depth());
        let mut shift = distance << depth & 63;
        if depth == 1 {
            // The shift by two bits is wired to the shift by four (Tom bug 19).
            shift = shift & !2 | distance & 2;
        }
        if mode.has_all(PHRASE | BCOMPEN) {
            let pixels_into_phrase = if depth < BYTES { 0 } else { target_x & 63 >> depth };
            shift = shift & !7 | pixels_into_phrase;
        }
        self.shift = shift;
    }

    /// Whole bytes shift across two phrases, in phrase mode only. Bits only rotate within the lowest byte.
    #[inline(always)]
    fn aligned_source(&self, mode: Mode) -> u64 {
        let mut source = self.source;
        if mode.has_all(SRCEN | PHRASE) {
            source = funnel(self.previous_source, source, self.shift & !7);
        }
        if mode.has_all(PHRASE | BCOMPEN) || mode.has(SRCEN) && mode.depth() < BYTES {
            source = select(0xFF, (source as u8).rotate_right(self.shift).into(), source);
        }
        source
    }

    /// Z is shifted with the source even when it is computed, and so gets fractions (Tom bug 27).
    #[inline(always)]
    fn aligned_z(&self, mode: Mode) -> u64 {
        if mode.has_all(SRCEN | PHRASE) {
            funnel(self.previous_z, self.source_z, self.shift & !15)
        } else {
            self.source_z
        }
    }

    #[inline(always)]
    fn push_source(&mut self, value: u64) {
        self.previous_source = std::mem::replace(&mut self.source, value);
    }

    /// Reads the source and its Z. Returns the source as it was before any shading.
    #[inline(always)]
    pub fn read_source(&mut self, mode: Mode, at: Addresses, memory: &mut impl Memory) -> u64 {
        self.push_source(memory.read_source(at.pixel, mode.source_size()));
        let unshaded = self.aligned_source(mode);
        if mode.has(SRCSHADE) {
            // The adder has B_IINC only while the step waits to write. Once it has moved on, the adder is
            // set for ADDDSEL. GOURZ is one way to make it wait (Tom bug 9).
            self.push_source(if mode.writes_late() || mode.reads_after_source() {
                lanes::add_pixels(mode, unshaded, each((self.intensity_step >> 16) as u16), 0)
            } else {
                lanes::add_pixels(mode, self.target, unshaded, 0)
            });
        }
        if mode.has(SRCENZ) {
            let z = memory.read_source(at.z, mode.source_z_size());
            self.previous_z = std::mem::replace(&mut self.source_z, z);
        }
        unshaded
    }

    #[inline(always)]
    fn step_intensities(&mut self, mode: Mode) {
        let (fractions, carries) =
            lanes::add_fractions(self.aligned_source(mode), each(self.intensity_step as u16));
        self.source = fractions;
        self.pattern =
            lanes::add_pixels(mode, self.pattern, each((self.intensity_step >> 16) as u16), carries);
    }

    #[inline(always)]
    fn step_z(&mut self) {
        let (fractions, carries) = lanes::add_fractions(self.previous_z, each(self.z_step as u16));
        self.previous_z = fractions;
        self.source_z = lanes::add_words(self.source_z, each((self.z_step >> 16) as u16), carries);
    }

    /// Ones over the bytes that the three comparators forbid: in pixel mode, all or none.
    #[inline(always)]
    fn inhibited(&self, mode: Mode, place: &Place, pattern: u64, source: u64, z: u64) -> u64 {
        let (phrase, depth) = (mode.has(PHRASE), mode.depth());
        let mut inhibited = 0;
        if mode.has(DCOMPEN) && (phrase || depth == BYTES || depth == WORDS) {
            let compared = if mode.has(CMPDST) { self.target } else { source };
            inhibited |= lanes::equal(compared, pattern, depth >= WORDS);
        }
        if mode.has(ZMODE) && (depth == WORDS || phrase && depth == LONGS) {
            inhibited |= lanes::compare_z(mode, z, self.target_z);
        }
        if mode.has(BCOMPEN) {
            // In pixel mode the counter picks the bit, so a row's last pixel has bit 0.
            inhibited |=
                if phrase { lanes::bytes_of_bits(!source as u8) } else { !source >> (place.pixels_left & 7) };
        }
        if phrase { inhibited } else { (inhibited & 1).wrapping_neg() }
    }

    #[inline(always)]
    fn new_pixels(&self, mode: Mode, pattern: u64, source: u64) -> u64 {
        if mode.has(ADDDSEL) {
            lanes::add_pixels(mode, self.target, source, 0)
        } else if mode.has(PATDSEL) {
            pattern
        } else {
            let with_source = select(self.target, mode.mask(LFU_BOTH), mode.mask(LFU_SOURCE_ONLY));
            let without = select(self.target, mode.mask(LFU_TARGET_ONLY), mode.mask(LFU_NEITHER));
            select(source, with_source, without)
        }
    }

    /// Does one step. Returns whether a comparator left its write out, which is a collision.
    #[inline(always)]
    pub fn step(&mut self, mode: Mode, place: Place, memory: &mut impl Memory) -> bool {
        let size = mode.target_size();
        // The next intensities are worked out while the reads are still under way.
        let pattern = self.pattern;
        if mode.has(GOURD) {
            self.step_intensities(mode);
        }
        let unshaded = if mode.has(SRCEN) {
            self.read_source(mode, place.source, memory)
        } else {
            self.aligned_source(mode)
        };
        if mode.has(DSTEN) {
            self.target = memory.read_target(place.target.pixel, size);
        }
        if mode.has(DSTENZ) {
            self.target_z = memory.read_target(place.target.z, size);
        }
        if mode.reads() {
            memory.wait(mode.turnaround());
        }

        let source = self.aligned_source(mode);
        let z = if mode.has(GOURZ) && !mode.has(DSTWRZ) { self.held_z } else { self.aligned_z(mode) };
        let inhibited = self.inhibited(mode, &place, pattern, source, z);
        let changed = place.changed & !inhibited;

        // Whether to write is decided earlier than what to write: before the source is shaded, and while the
        // comparator still has the previous pixel's computed Z (Tom bug 26).
        let collided = mode.skips_writes() && {
            let early_source = if mode.reads_after_source() { source } else { unshaded };
            let early_z = if mode.has(GOURZ) { self.held_z } else { z };
            self.inhibited(mode, &place, pattern, early_source, early_z) != 0
        };
        if place.clipped || collided {
            memory.wait(SHORTEST_CYCLE);
        } else {
            let pixels = select(changed, self.new_pixels(mode, pattern, source), self.target);
            memory.write(place.target.pixel, size, pixels, place.written);
        }

        if mode.has(DSTWRZ) {
            if place.clipped || mode.skips_writes() && inhibited != 0 {
                memory.wait(SHORTEST_CYCLE);
            } else {
                memory.write(place.target.z, size, select(changed, z, self.target_z), place.written);
            }
            if mode.has(GOURZ) {
                self.held_z = z;
                self.step_z();
            }
        }
        collided
    }
}
