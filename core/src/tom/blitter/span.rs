//! The data path over four phrases at once. In pixel mode the pixels are put side by side, as in a phrase.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32, u16x16, u32x16, u64x4};

use super::data::Data;
use super::lanes::{self, Lanes, Operands, Ramp, Z_ADDER, select};
use super::mode::*;
use crate::vectors::{big_endian, spaced_words};

/// In bytes.
pub const VECTOR: usize = 32;

/// A vector's worth of bytes from any place in this has ones over those that are in its middle third.
static EDGES: [[u8; VECTOR]; 3] = [[0; _], [!0; _], [0; _]];

/// The switches of the spans that have a loop to themselves: fills, copies, textures and Gouraud shading.
const SIMPLE: u64 = !(DSTEN | DSTENZ | DSTWRZ | ZMODE | DCOMPEN | ADDDSEL);

/// For a ramp, whose steps are phrases or words.
#[inline(always)]
pub fn steps_in_vector(mode: Mode) -> u32 {
    if mode.has(PHRASE) { 4 } else { 16 }
}

/// One step of a ramp that is as good as `count` of them, if the adder's field can hold it.
#[inline(always)]
pub fn times(mode: Mode, step: u32, count: u32) -> Option<u32> {
    let spare = spare_bits(mode);
    let is_one_field = step << spare >> spare == step && (mode.has(TOPNEN) || !mode.has(TOPBEN));
    let product = ((step << spare) as i32).checked_mul(count as i32).filter(|_| is_one_field)?;
    Some(product as u32 >> spare)
}

/// The bits of a ramp's step that are above the field that saturates.
#[inline(always)]
fn spare_bits(mode: Mode) -> u32 {
    if mode.has(TOPBEN) { 0 } else { 8 }
}

/// Steps that do not depend on each other. Whole vectors are read and written back, so both slices go on past them.
pub struct Span<'a, S> {
    pub simd: S,
    /// The registers before the first step.
    pub data: &'a Data,
    /// What the steps get from the source shifter, side by side.
    pub source: &'a [u8],
    /// From the first step's address on. Phrases are `stride` apart.
    pub target: &'a mut [u8],
    pub stride: usize,
    pub z_offset: usize,
    /// Which bytes of the target's are written, not counting the gaps.
    pub written: Range<usize>,
}

impl<S: Simd> Span<'_, S> {
    #[inline(always)]
    pub fn draw(self, mode: Mode) {
        if self.stride != 8 || mode.has(!SIMPLE) {
            self.run(mode);
        } else if mode.only_copies() {
            self.target[self.written.clone()].copy_from_slice(&self.source[self.written]);
        } else if mode.has(GOURD) {
            Self { stride: 8, ..self }.run(Mode(mode.0 & SIMPLE & !SRCEN | GOURD));
        } else if mode.has(SRCEN) {
            Self { stride: 8, ..self }.run(Mode(mode.0 & SIMPLE & !GOURD | SRCEN));
        } else {
            Self { stride: 8, ..self }.run(Mode(mode.0 & SIMPLE & !(SRCEN | GOURD)));
        }
    }

    /// This follows [`Data::step`].
    #[inline(always)]
    fn run(mut self, mode: Mode) {
        let data = self.data;
        let held_z = if mode.has(GOURZ) && !mode.has(DSTWRZ) { data.held_z } else { data.source_z };
        let mut operands = Operands {
            pattern: self.register(mode, data.pattern),
            source: self.register(mode, data.source),
            target: self.register(mode, data.target),
            z: self.register(mode, held_z),
            target_z: self.register(mode, data.target_z),
        };
        let mut intensities = Ramp { whole: operands.pattern, fraction: operands.source };
        let mut depths = Ramp { whole: operands.z, fraction: self.register(mode, data.previous_z) };
        let (mut intensity_step, mut z_step) = (0, 0);
        if mode.has(GOURD) {
            (intensities, intensity_step) = self.fan_out(mode, intensities, mode, data.intensity_step);
        }
        if mode.has_all(GOURZ | DSTWRZ) {
            (depths, z_step) = self.fan_out(mode, depths, Z_ADDER, data.z_step);
        }

        let (last, ones) = ((self.written.end - 1) / VECTOR, operands.source.each(!0));
        let mut written = self.edge(VECTOR - self.written.start);
        for vector in 0..last + 1 {
            if vector == last {
                written &= self.edge(2 * VECTOR + last * VECTOR - self.written.end);
            }
            let at = vector * 4 * self.stride;
            let old = self.load(at);
            if mode.has(GOURD) {
                operands.pattern = intensities.whole;
                operands.source = intensities.plus(mode, data.intensity_step).fraction;
                intensities = intensities.plus(mode, intensity_step);
            }
            if mode.has(SRCEN) {
                operands.source = self.words(&self.source[vector * VECTOR..]);
                if mode.has(SRCSHADE) {
                    operands.source =
                        lanes::shade(mode, operands.source, operands.target, data.intensity_step);
                }
            }
            if mode.has(DSTEN) {
                operands.target = old;
            }
            let old_z = if mode.has(DSTENZ | DSTWRZ) { self.load(at + self.z_offset) } else { old };
            operands.z = depths.whole;
            if mode.has(DSTENZ) {
                operands.target_z = old_z;
            }

            let forbidden = operands.forbidden(mode);
            let pixels = select(forbidden, operands.target, operands.new_pixels(mode));
            self.store(at, select(written, pixels, old));
            if mode.has(DSTWRZ) {
                let z = select(forbidden, operands.target_z, operands.z);
                self.store(at + self.z_offset, select(written, z, old_z));
                if mode.has(GOURZ) {
                    depths = depths.plus(Z_ADDER, z_step);
                }
            }
            written = ones;
        }
    }

    /// A register as every step would use it. A pixel uses only its low end.
    #[inline(always)]
    fn register(&self, mode: Mode, value: u64) -> u16x16<S> {
        let phrase = match mode.target_size() {
            1 => (value & 0xFF) * 0x0101_0101_0101_0101,
            2 => value.each(value as u16),
            4 => value << 32 | value & 0xFFFF_FFFF,
            _ => value,
        };
        big_endian(u64x4::splat(self.simd, u64::from_ne_bytes(phrase.to_be_bytes())).to_bytes())
    }

    /// Moves each lane of a ramp on to its own step. Also returns what a whole vector's steps add.
    #[inline(always)]
    fn fan_out(&self, mode: Mode, ramp: Ramp<u16x16<S>>, adder: Mode, step: u32) -> (Ramp<u16x16<S>>, u32) {
        let lanes = u32x16::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let field = u32::MAX >> spare_bits(adder);
        let (left, right) = ((if mode.has(PHRASE) { lanes >> 2 } else { lanes } * step) & field).split();
        let steps = Ramp { whole: (left >> 16).narrow(right >> 16), fraction: left.narrow(right) };
        (ramp.plus_each(adder, steps), step.wrapping_mul(steps_in_vector(mode)) & field)
    }

    #[inline(always)]
    fn edge(&self, place: usize) -> u16x16<S> {
        self.words(&EDGES.as_flattened()[place..])
    }

    #[inline(always)]
    fn words(&self, bytes: &[u8]) -> u16x16<S> {
        big_endian(u8x32::from_slice(self.simd, &bytes[..VECTOR]))
    }

    #[inline(always)]
    fn load(&self, at: usize) -> u16x16<S> {
        match self.stride {
            8 => self.words(&self.target[at..]),
            stride => spaced_words(self.simd, self.target[at..].as_chunks().0, stride / 8),
        }
    }

    #[inline(always)]
    fn store(&mut self, at: usize, words: u16x16<S>) {
        let bytes = big_endian(words.to_bytes()).to_bytes();
        if self.stride == 8 {
            return bytes.store_slice(&mut self.target[at..][..VECTOR]);
        }
        let (pitch, phrases) = (self.stride / 8, self.target[at..].as_chunks_mut().0);
        let (four, phrases) = (u64x4::from_bytes(bytes), &mut phrases[..=3 * pitch]);
        for phrase in 0..4 {
            phrases[phrase * pitch] = four[phrase].to_ne_bytes();
        }
    }
}
