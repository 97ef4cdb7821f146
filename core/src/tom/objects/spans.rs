//! The tuned way to draw a bitmap whose data lies in plain memory, with the same outcome as
//! [`Bitmap::draw`]. The line is clipped once, and then goes through short loops that the compiler can
//! vectorise: those that it needs of gathering, unpacking, scaling and looking up, and last the ink.

use std::ops::Range;

use super::bitmap::{Bitmap, DEPTH_16, Extent, Ink};
use super::buffers::{Buffers, Clut, LINE_WORDS, Line};
use super::header::ONE;

/// More pixels than the object processor has time to take in a line.
const MOST_PIXELS: usize = 2048;

/// Room for a line between the steps, with parts of phrases at its ends. It carries nothing from one bitmap
/// to the next.
#[derive(Clone)]
pub struct Spans {
    gathered: [u8; 2 * MOST_PIXELS + 16],
    unpacked: [u8; MOST_PIXELS + 16],
    scaled: [u8; 2 * LINE_WORDS],
    colours: Line,
}

impl Default for Spans {
    fn default() -> Self {
        Self { gathered: [0; _], unpacked: [0; _], scaled: [0; _], colours: [0; _] }
    }
}

impl Spans {
    /// `data` starts at the line's first phrase. Returns false, with nothing drawn, if the line does not
    /// end within it or is one for the plain path.
    #[inline]
    pub fn draw(&mut self, bitmap: &Bitmap, extent: Extent, data: &[u8], buffers: &mut Buffers) -> bool {
        let outside = if bitmap.reflect { bitmap.x - (LINE_WORDS as i32 - 1) } else { -bitmap.x };
        let hidden = outside.max(0) as usize;
        let count = (extent.words as usize).saturating_sub(hidden);
        if count == 0 {
            return true;
        }
        let last_phrase = (bitmap.phrases_for(extent.pixels) - 1) * bitmap.pitch;
        let scales = bitmap.hscale != ONE;
        let skipped = if scales { 0 } else { hidden };
        let taken = skipped..extent.pixels as usize;
        if bitmap.solid || data.len() / 8 <= last_phrase as usize || taken.len() > MOST_PIXELS {
            return false;
        }

        let mut pixels = unpack(bitmap, data, taken, &mut self.gathered, &mut self.unpacked);
        if scales {
            let scale = if bitmap.depth == DEPTH_16 { scale::<2> } else { scale::<1> };
            pixels = scale(bitmap.hscale, pixels, hidden..hidden + count, &mut self.scaled);
        }
        let start = bitmap.x.clamp(0, LINE_WORDS as i32 - 1) as usize;
        let left = if bitmap.reflect { start + 1 - count } else { start };
        let (line, clut) = buffers.canvas();
        let line = &mut line[left..left + count];
        // Turning the destination round twice is nearly as quick as a second copy of every loop.
        if bitmap.reflect {
            line.reverse();
        }
        let ink = bitmap.ink;
        if bitmap.depth == DEPTH_16 {
            let values = pixels.as_chunks().0.iter().map(|&bytes| u16::from_be_bytes(bytes));
            paint(ink, line, values.map(|value| (value, value)));
        } else if ink.transparent || ink.add {
            look_up(ink, pixels, clut, &mut self.colours);
            paint(
                ink,
                line,
                pixels.iter().zip(&self.colours).map(|(&value, &colour)| (value.into(), colour)),
            );
        } else {
            look_up(ink, pixels, clut, line);
        }
        if bitmap.reflect {
            line.reverse();
        }
        true
    }
}

/// These pixels, counted from the first that is drawn, each in one byte or, at 16 bits, two.
#[inline]
fn unpack<'a>(
    bitmap: &Bitmap,
    data: &'a [u8],
    pixels: Range<usize>,
    gathered: &'a mut [u8],
    unpacked: &'a mut [u8],
) -> &'a [u8] {
    let (depth, pitch) = (bitmap.depth, bitmap.pitch as usize);
    let [start, end] = [pixels.start, pixels.end].map(|pixel| (bitmap.first_pixel as usize + pixel) << depth);
    let packed = if pitch == 1 {
        &data[start / 8..end.div_ceil(8)]
    } else {
        let phrases = data.as_chunks::<8>().0;
        for (to, number) in gathered.as_chunks_mut().0.iter_mut().zip(start / 64..end.div_ceil(64)) {
            *to = phrases[number * pitch];
        }
        &gathered[start % 64 / 8..][..end.div_ceil(8) - start / 8]
    };
    match depth {
        0 => split::<8>(packed, unpacked),
        1 => split::<4>(packed, unpacked),
        2 => split::<2>(packed, unpacked),
        _ => return packed,
    }
    &unpacked[(start % 8) >> depth..][..pixels.len()]
}

/// The pixels, of `N` bytes each, that these words of a scaled line show.
fn scale<'a, const N: usize>(
    hscale: u32,
    pixels: &[u8],
    words: Range<usize>,
    scaled: &'a mut [u8],
) -> &'a [u8] {
    // Word n shows pixel (32n + 31) / HSCALE. With the reciprocal rounded up, 32 bits of fraction give that
    // quotient exactly for any word that a 12-bit XPOS can reach.
    let reciprocal = (1_u64 << 32).div_ceil(hscale.into());
    let step = u64::from(ONE) * reciprocal;
    let mut place = (words.start as u64 + 1) * step - reciprocal;
    let (pixels, scaled) = (pixels.as_chunks::<N>().0, &mut scaled[..N * words.len()]);
    for to in scaled.as_chunks_mut().0 {
        *to = pixels[(place >> 32) as usize];
        place += step;
    }
    scaled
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

/// Look-ups do not vectorise, so they have a loop to themselves.
#[inline]
fn look_up(ink: Ink, values: &[u8], clut: &Clut, colours: &mut [u16]) {
    let (eights, rest) = colours[..values.len()].as_chunks_mut::<8>();
    let (values, last_values) = values.as_chunks::<8>();
    let run = |colours: &mut [u16], values: &[u8]| {
        colours.iter_mut().zip(values).for_each(|(colour, &value)| *colour = ink.look_up(value, clut));
    };
    for (colours, values) in eights.iter_mut().zip(values) {
        // Text and sprites are mostly holes, which need no colour.
        if !ink.transparent || *values != [0; 8] {
            run(colours, values);
        }
    }
    run(rest, last_values);
}

/// Applies the ink to pixels that are given as their values and colours, in a loop for that kind of ink.
#[inline]
fn paint(ink: Ink, line: &mut [u16], pixels: impl Iterator<Item = (u16, u16)>) {
    #[inline(always)]
    fn run(ink: Ink, line: &mut [u16], pixels: impl Iterator<Item = (u16, u16)>) {
        line.iter_mut()
            .zip(pixels)
            .for_each(|(word, (value, colour))| *word = ink.apply(*word, value, colour));
    }
    match (ink.transparent, ink.add) {
        (false, false) => run(Ink { transparent: false, add: false, ..ink }, line, pixels),
        (true, false) => run(Ink { transparent: true, add: false, ..ink }, line, pixels),
        (false, true) => run(Ink { transparent: false, add: true, ..ink }, line, pixels),
        (true, true) => run(Ink { transparent: true, add: true, ..ink }, line, pixels),
    }
}
