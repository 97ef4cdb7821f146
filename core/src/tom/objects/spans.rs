//! The tuned way to draw a bitmap whose data lies in plain memory, with the same outcome as
//! [`Bitmap::draw`]. The line is clipped once. Most lines go straight to the [`Brush`]; the others first take
//! the steps that they need of gathering, unpacking and scaling.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u16x16};

use super::bitmap::{Bitmap, DEPTH_8, DEPTH_16, Extent};
use super::brush::{Brush, GROUP};
use super::buffers::{Buffers, LINE_WORDS};
use super::header::ONE;

/// More pixels than the object processor has time to take in a line.
const MOST_PIXELS: usize = 2048;
/// Whole vectors are read, so this many bytes must follow a line's data.
const SLACK: usize = 64;

/// Room for a line between the steps, with parts of phrases at its ends. It carries nothing from one bitmap
/// to the next.
#[derive(Clone)]
pub struct Spans {
    gathered: [u8; 2 * MOST_PIXELS + 2 * SLACK],
    unpacked: [u8; MOST_PIXELS + 2 * SLACK],
    scaled: [u8; 2 * LINE_WORDS + SLACK],
}

impl Default for Spans {
    fn default() -> Self {
        Self { gathered: [0; _], unpacked: [0; _], scaled: [0; _] }
    }
}

impl Spans {
    /// `data` starts at the line's first phrase. Returns false, with nothing drawn, if the line does not
    /// end well within it or is one for the plain path.
    #[inline(always)]
    pub fn draw(
        &mut self,
        simd: impl Simd,
        bitmap: &Bitmap,
        extent: Extent,
        data: &[u8],
        buffers: &mut Buffers,
    ) -> bool {
        let Some((hidden, count)) = bitmap.visible(extent) else { return true };
        let (depth, pitch) = (bitmap.depth, bitmap.pitch as usize);
        let scales = bitmap.hscale != ONE;
        let mut first = bitmap.first_pixel as usize + if scales { 0 } else { hidden };
        let end = (bitmap.first_pixel + extent.pixels) as usize;
        let phrases = (end << depth).div_ceil(64);
        if bitmap.solid || data.len() < (phrases + 3) * pitch * 8 + SLACK || end - first > MOST_PIXELS {
            return false;
        }

        let (canvas, clut) = buffers.canvas_with_margins();
        let x = bitmap.x.clamp(0, LINE_WORDS as i32 - 1) as usize;
        let brush = Brush { simd, canvas, x, count, reflect: bitmap.reflect, ink: bitmap.ink };
        let mut data = data;
        if pitch != 1 {
            if depth == DEPTH_16 && !scales {
                brush.spaced_colours(data, pitch, first);
                return true;
            }
            let from = data.as_chunks::<8>().0;
            for (to, number) in self.gathered.as_chunks_mut().0.iter_mut().zip((first << depth) / 64..phrases)
            {
                *to = from[number * pitch];
            }
            (data, first) = (&self.gathered, first % (64 >> depth));
        }
        let mut stored_depth = depth;
        if scales {
            if depth < DEPTH_8 {
                let packed = &data[..((first + extent.pixels as usize) << depth).div_ceil(8)];
                [split::<8>, split::<4>, split::<2>][depth as usize](packed, &mut self.unpacked);
                (data, stored_depth) = (&self.unpacked, DEPTH_8);
            }
            let words = hidden..hidden + count;
            if depth == DEPTH_16 {
                scale::<2>(simd, bitmap.hscale, &data[2 * first..], words, &mut self.scaled);
            } else {
                scale::<1>(simd, bitmap.hscale, &data[first..], words, &mut self.scaled);
            }
            (data, first) = (&self.scaled, 0);
        }
        match depth {
            DEPTH_16 => brush.colours(&data[2 * first..]),
            DEPTH_8 => brush.bytes(&data[first..], clut),
            _ => brush.small_pixels(data, stored_depth, first, clut),
        }
        true
    }
}

/// Writes the pixels, of `N` bytes each, that these words of a scaled line show.
#[inline(always)]
fn scale<const N: usize>(
    simd: impl Simd,
    hscale: u32,
    pixels: &[u8],
    words: Range<usize>,
    scaled: &mut [u8],
) {
    /// The bits of fraction in a lane's place. Its errors add up to less than the least step, 1/255.
    const FRACTION: u32 = 11;
    static RECIPROCALS: [u64; 256] = {
        let (mut table, mut hscale) = ([0; _], 1);
        while hscale < table.len() {
            table[hscale] = (1_u64 << 32).div_ceil(hscale as u64);
            hscale += 1;
        }
        table
    };

    // Word n shows pixel (32n + 31) / HSCALE. With the reciprocal rounded up, 32 bits of fraction give that
    // quotient exactly for any word that a 12-bit XPOS can reach.
    let reciprocal = RECIPROCALS[hscale as u8 as usize];
    let step = u64::from(ONE) * reciprocal;
    let mut place = (words.start as u64 + 1) * step - reciprocal;
    if hscale < ONE / 2 {
        for to in &mut scaled.as_chunks_mut::<N>().0[..words.len()] {
            *to = pixels.as_chunks().0[(place >> 32) as usize];
            place += step;
        }
        return;
    }
    // From half size up, a vector of the result is a shuffle of two vectors of the source.
    let (lane_step, mut ahead) = ((step >> 8) as u32 + 1, [0; GROUP]);
    for (lane, ahead) in ahead.iter_mut().enumerate() {
        *ahead = (((lane / N) as u32 * lane_step) >> (24 - FRACTION)) as u16 + 2;
    }
    let (ahead, byte) = (u16x16::load_array(simd, ahead), u8x16::from_fn(simd, |lane| (lane % N) as u8));
    for to in &mut scaled.as_chunks_mut::<GROUP>().0[..(N * words.len()).div_ceil(GROUP)] {
        let (low, high) = pixels[N * (place >> 32) as usize..][..2 * GROUP].split_at(GROUP);
        let numbers = (ahead + (place as u32 >> (32 - FRACTION)) as u16) >> FRACTION;
        let (left, right) = (numbers * N as u16).split();
        let order = left.relaxed_narrow(right) + byte;
        u8x16::from_slice(simd, low).concat_swizzle_dyn(u8x16::from_slice(simd, high), order).store_array(to);
        place += (GROUP / N) as u64 * step;
    }
}

/// Gives each of the `N` pixels in a byte a byte of its own.
fn split<const N: usize>(packed: &[u8], pixels: &mut [u8]) {
    let table = &const {
        let mut table = [[0; N]; 256];
        let mut entry = 0;
        while entry < 256 * N {
            let (byte, pixel) = (entry / N, entry % N);
            table[byte][pixel] = (byte as u8) << (pixel * 8 / N) >> (8 - 8 / N);
            entry += 1;
        }
        table
    };
    for (to, &byte) in pixels.as_chunks_mut().0.iter_mut().zip(packed) {
        *to = table[usize::from(byte)];
    }
}
