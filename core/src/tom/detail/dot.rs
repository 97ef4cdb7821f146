//! One of the finer pixels in a cell.

use fearless_simd::{i32x16, prelude::*};

use crate::tom::colour::{self, Encoding};

/// By row and column.
pub type Cell<const N: usize> = [[Dot; N]; N];

/// Either a pixel's value, with eight bits of fraction for its intensity, or a colour from a texture pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dot(u32);

const ART: u32 = 1 << 31;
const RGB: u32 = 0xFF_FFFF;

impl Dot {
    #[inline(always)]
    pub fn plain(value: u16) -> Self {
        Self(value.into())
    }

    #[inline(always)]
    pub fn shaded(value: u16, fraction: u8) -> Self {
        Self(u32::from(fraction) << 16 | u32::from(value))
    }

    #[inline(always)]
    pub fn art(rgb: u32) -> Self {
        Self(ART | rgb & RGB)
    }

    #[inline(always)]
    pub fn is_art(self) -> bool {
        self.0 & ART != 0
    }

    /// Art has no value of its own, and goes by that of the pixel that it replaces.
    #[inline(always)]
    pub fn value_or(self, pixel: u16) -> u16 {
        if self.is_art() { pixel } else { self.0 as u16 }
    }

    #[inline(always)]
    pub fn fraction(self) -> u8 {
        if self.is_art() { 0 } else { (self.0 >> 16) as u8 }
    }

    /// The dot after an adder has turned its value from `before` to `after`. Art follows the change in intensity.
    #[inline(always)]
    pub fn relit(self, before: u16, after: u16, more_fraction: u8) -> Self {
        if !self.is_art() {
            return Self::shaded(after, self.fraction().saturating_add(more_fraction));
        }
        let gain = (u32::from(after as u8) + 1) * 256 / (u32::from(before as u8) + 1);
        Self::art(u32::from_be_bytes(
            self.0.to_be_bytes().map(|part| (u32::from(part) * gain / 256).min(255) as u8),
        ))
    }

    /// Converts dots to `0x00RRGGBB`. Eight bits a colour would bring the bands back, so those with a fraction are
    /// dithered, by a sequence that starts from `seed`. Each pass is a loop of its own, which vectorises.
    #[inline(always)]
    pub fn convert(dots: &[Self], encoding: Encoding, seed: u32, pixels: &mut [u32]) {
        /// In 256ths. Its multiples are as evenly spread as any.
        const GOLDEN_RATIO: u32 = 159;
        if encoding == Encoding::Cry {
            pixels
                .iter_mut()
                .zip(dots)
                .for_each(|(pixel, dot)| *pixel = colour::HUES[usize::from((dot.0 >> 8) as u8)]);
            let mut dither = seed.wrapping_mul(GOLDEN_RATIO);
            for (pixel, dot) in pixels.iter_mut().zip(dots) {
                let fraction = dot.0 >> 16 & 0xFF;
                *pixel = colour::fine_cry(
                    *pixel,
                    (dot.0 & 0xFF) << 8 | fraction,
                    if fraction == 0 { 0 } else { dither & 0xFF },
                );
                dither = dither.wrapping_add(GOLDEN_RATIO);
            }
        } else {
            for (pixel, dot) in pixels.iter_mut().zip(dots) {
                encoding.convert(&[dot.0 as u16], std::slice::from_mut(pixel));
            }
        }
        pixels
            .iter_mut()
            .zip(dots)
            .for_each(|(pixel, dot)| *pixel = if dot.is_art() { dot.0 & RGB } else { *pixel });
    }

    /// Dots of one hue, from intensities in 8.16. `fractions` is the mask of the eight bits that are kept of those.
    #[inline(always)]
    pub fn all_shaded<S: Simd>(value: u16, intensities: i32x16<S>, fractions: u8) -> [Self; 16] {
        let dots =
            intensities >> 16 | (intensities << 8) & i32::from(fractions) << 16 | i32::from(value & 0xFF00);
        <[i32; 16]>::from(dots).map(|dot| Self(dot as u32))
    }
}
