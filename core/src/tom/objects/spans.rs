//! The tuned way to draw a bitmap whose data lies in plain memory, with the same outcome as
//! [`Bitmap::draw`]. The line is clipped once, and then goes through short loops that the compiler can
//! vectorise: those that it needs of gathering, unpacking, scaling and reversing, and last the ink.

use super::bitmap::{Bitmap, DEPTH_16, Extent, Ink};
use super::buffers::{Buffers, Clut, LINE_WORDS};
use super::header::ONE;

/// A whole line of 16-bit pixels, and a part of a phrase at either end.
const SCRATCH_BYTES: usize = 2 * LINE_WORDS + 16;

/// Room for a line between the steps. It carries nothing from one bitmap to the next.
#[derive(Clone)]
pub struct Spans {
    gathered: [u8; SCRATCH_BYTES],
    pixels: [u8; SCRATCH_BYTES],
}

impl Default for Spans {
    fn default() -> Self {
        Self { gathered: [0; _], pixels: [0; _] }
    }
}

impl Spans {
    /// `data` starts at the line's first phrase. Returns false, with nothing drawn, if the line does not
    /// end within it or is one for the plain path.
    pub fn draw(&mut self, bitmap: &Bitmap, extent: Extent, data: &[u8], buffers: &mut Buffers) -> bool {
        let outside = if bitmap.reflect { bitmap.x - (LINE_WORDS as i32 - 1) } else { -bitmap.x };
        let hidden = outside.max(0) as usize;
        let count = (extent.words as usize).saturating_sub(hidden);
        if count == 0 {
            return true;
        }
        let last_phrase = (bitmap.phrases_for(extent.pixels) - 1) * bitmap.pitch;
        if bitmap.solid || data.len() / 8 <= last_phrase as usize {
            return false;
        }

        let start = bitmap.x.clamp(0, LINE_WORDS as i32 - 1) as usize;
        let left = if bitmap.reflect { start + 1 - count } else { start };
        let (line, clut) = buffers.canvas();
        let line = &mut line[left..left + count];
        let pixels = if bitmap.hscale == ONE {
            self.unpack(bitmap, data, bitmap.first_pixel as usize + hidden, count)
        } else {
            self.scale(bitmap, data, hidden, count)
        };
        match (bitmap.ink.transparent, bitmap.ink.add) {
            (false, false) => paint::<false, false>(bitmap, line, pixels, clut),
            (true, false) => paint::<true, false>(bitmap, line, pixels, clut),
            (false, true) => paint::<false, true>(bitmap, line, pixels, clut),
            (true, true) => paint::<true, true>(bitmap, line, pixels, clut),
        }
        true
    }

    /// `count` pixels from number `first` on, each in one byte or, at 16 bits, two.
    fn unpack<'a>(&'a mut self, bitmap: &Bitmap, data: &'a [u8], first: usize, count: usize) -> &'a [u8] {
        let (depth, pitch) = (bitmap.depth, bitmap.pitch as usize);
        let (start, end) = (first << depth, (first + count) << depth);
        let packed = if pitch == 1 {
            &data[start / 8..end.div_ceil(8)]
        } else {
            let phrases = data.as_chunks::<8>().0;
            for (to, number) in self.gathered.as_chunks_mut().0.iter_mut().zip(start / 64..end.div_ceil(64)) {
                *to = phrases[number * pitch];
            }
            &self.gathered[start % 64 / 8..][..end.div_ceil(8) - start / 8]
        };
        match depth {
            0 => split::<8>(packed, &mut self.pixels),
            1 => split::<4>(packed, &mut self.pixels),
            2 => split::<2>(packed, &mut self.pixels),
            _ => return packed,
        }
        &self.pixels[(start % 8) >> depth..][..count]
    }

    /// The pixels of `count` words of a scaled line, from word number `first` on, laid out as by `unpack`.
    fn scale(&mut self, bitmap: &Bitmap, data: &[u8], first: usize, count: usize) -> &[u8] {
        // Word n shows pixel (32n + 31) / HSCALE. With the reciprocal rounded up, 32 bits of fraction
        // give that quotient exactly for any word that a 12-bit XPOS can reach.
        let reciprocal = (1_u64 << 32).div_ceil(bitmap.hscale.into());
        let step = u64::from(ONE) * reciprocal;
        let origin = (u64::from(bitmap.first_pixel) << 32) + step - reciprocal;
        let (depth, gap) = (bitmap.depth, 8 * bitmap.pitch as usize);
        let bits = (first as u64..).map(|word| (((origin + word * step) >> 32) as usize) << depth);
        let byte = |bit: usize| bit / 64 * gap + bit / 8 % 8;
        if depth == DEPTH_16 {
            let words = data.as_chunks::<2>().0;
            for (to, bit) in self.pixels.as_chunks_mut().0[..count].iter_mut().zip(bits) {
                *to = words[byte(bit) / 2];
            }
            &self.pixels[..2 * count]
        } else {
            for (to, bit) in self.pixels[..count].iter_mut().zip(bits) {
                *to = data[byte(bit)] << (bit % 8) >> (8 - (1 << depth));
            }
            &self.pixels[..count]
        }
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

fn paint<const TRANSPARENT: bool, const ADD: bool>(
    bitmap: &Bitmap,
    line: &mut [u16],
    pixels: &[u8],
    clut: &Clut,
) {
    let ink = Ink { transparent: TRANSPARENT, add: ADD, ..bitmap.ink };
    // Turning the destination round twice costs less than a second copy of every loop would.
    if bitmap.reflect {
        line.reverse();
    }
    if ink.indexed {
        let run = |words: &mut [u16], values: &[u8]| {
            for (word, &value) in words.iter_mut().zip(values) {
                *word = Ink { indexed: true, ..ink }.apply(*word, value.into(), clut);
            }
        };
        // Look-ups do not vectorise, but text and sprites are mostly holes, which can be passed by eights.
        let ((words, last_words), (values, last_values)) =
            (line.as_chunks_mut::<8>(), pixels.as_chunks::<8>());
        for (words, values) in words.iter_mut().zip(values) {
            if !TRANSPARENT || *values != [0; 8] {
                run(words, values);
            }
        }
        run(last_words, last_values);
    } else {
        for (word, &value) in line.iter_mut().zip(pixels.as_chunks().0) {
            *word = Ink { indexed: false, ..ink }.apply(*word, u16::from_be_bytes(value), clut);
        }
    }
    if bitmap.reflect {
        line.reverse();
    }
}
