//! The data path: what one step reads, how it makes a pixel and a Z value, and whether it writes them.
//!
//! In pixel mode all of it works on the low end of the 64-bit registers.

use super::lanes::{self, Operands, Ramp, Z_ADDER, select};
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

/// What a step has done.
pub struct Outcome {
    /// A comparator left its write out.
    pub collided: bool,
    /// The bits that got new data, unless the write was left out.
    pub changed: u64,
    pub operands: Operands<u64>,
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

/// Ones over the bytes that the three comparators forbid: in pixel mode, all or none.
#[inline(always)]
fn inhibited(mode: Mode, place: &Place, operands: Operands<u64>) -> u64 {
    let (phrase, holes) = (mode.has(PHRASE), !operands.source);
    let mut inhibited = operands.forbidden(mode);
    if mode.has(BCOMPEN) {
        // In pixel mode the counter picks the bit, so a row's last pixel has bit 0.
        inhibited |=
            if phrase { lanes::bytes_of_bits(holes as u8) } else { holes >> (place.pixels_left & 7) };
    }
    if phrase { inhibited } else { (inhibited & 1).wrapping_neg() }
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
            self.push_source(lanes::shade(mode, unshaded, self.target, self.intensity_step));
        }
        if mode.has(SRCENZ) {
            let z = memory.read_source(at.z, mode.source_z_size());
            self.previous_z = std::mem::replace(&mut self.source_z, z);
        }
        unshaded
    }

    #[inline(always)]
    pub fn shift_in_bytes(&self) -> usize {
        self.shift as usize % 64 / 8
    }

    #[inline(always)]
    pub fn intensities(&self) -> Ramp<u64> {
        Ramp { whole: self.pattern, fraction: self.source }
    }

    #[inline(always)]
    pub fn set_intensities(&mut self, ramp: Ramp<u64>) {
        (self.pattern, self.source) = (ramp.whole, ramp.fraction);
    }

    #[inline(always)]
    pub fn depths(&self) -> Ramp<u64> {
        Ramp { whole: self.source_z, fraction: self.previous_z }
    }

    #[inline(always)]
    pub fn set_depths(&mut self, ramp: Ramp<u64>) {
        (self.source_z, self.previous_z) = (ramp.whole, ramp.fraction);
    }

    #[inline(always)]
    pub fn step(&mut self, mode: Mode, place: Place, memory: &mut impl Memory) -> Outcome {
        let size = mode.target_size();
        // The next intensities are worked out while the reads are still under way.
        let pattern = self.pattern;
        if mode.has(GOURD) {
            let intensities = Ramp { fraction: self.aligned_source(mode), ..self.intensities() };
            self.set_intensities(intensities.plus(mode, self.intensity_step));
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
        let operands = Operands { pattern, source, target: self.target, z, target_z: self.target_z };
        let forbidden = inhibited(mode, &place, operands);
        let changed = place.changed & !forbidden;

        // Whether to write is decided earlier than what to write: before the source is shaded, and while the
        // comparator still has the previous pixel's computed Z (Tom bug 26).
        let collided = mode.skips_writes() && {
            let early_source = if mode.reads_after_source() { source } else { unshaded };
            let early_z = if mode.has(GOURZ) { self.held_z } else { z };
            inhibited(mode, &place, Operands { source: early_source, z: early_z, ..operands }) != 0
        };
        if place.clipped || collided {
            memory.wait(SHORTEST_CYCLE);
        } else {
            let pixels = select(changed, operands.new_pixels(mode), self.target);
            memory.write(place.target.pixel, size, pixels, place.written);
        }

        if mode.has(DSTWRZ) {
            if place.clipped || mode.skips_writes() && forbidden != 0 {
                memory.wait(SHORTEST_CYCLE);
            } else {
                memory.write(place.target.z, size, select(changed, z, self.target_z), place.written);
            }
            if mode.has(GOURZ) {
                self.held_z = z;
                self.set_depths(self.depths().plus(Z_ADDER, self.z_step));
            }
        }
        Outcome { collided, changed, operands }
    }
}
