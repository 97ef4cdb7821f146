//! Puts a run of pixels in the line buffer, a vector at a time.
//!
//! The first and the last vector may reach past the run, into the buffer's margins. Those lanes are written
//! back as they were, like the holes in a transparent bitmap.

use fearless_simd::{prelude::*, u8x16, u8x32, u16x16};

use super::bitmap::{DEPTH_8, Ink};
use super::buffers::{Canvas, Clut, MARGIN};
use crate::tom::colour;
use crate::vectors::{big_endian, spaced_words};

/// The pixels in a vector.
pub const GROUP: usize = 16;

pub struct Brush<'a, S> {
    pub simd: S,
    pub canvas: &'a mut Canvas,
    /// The word that gets the first pixel, and how many pixels there are.
    pub x: usize,
    pub count: usize,
    pub reflect: bool,
    pub ink: Ink,
}

/// The values of a group of pixels, and their colours.
type Pixels<S> = (u16x16<S>, u16x16<S>);

impl<S: Simd> Brush<'_, S> {
    /// Pixels of 16 bits.
    #[inline(always)]
    pub fn colours(self, data: &[u8]) {
        let (simd, groups) = (self.simd, &data.as_chunks().0[..self.groups(0)]);
        self.paint(
            0,
            #[inline(always)]
            |group| Some(own_colours(big_endian(u8x32::load_array(simd, groups[group])))),
        );
    }

    /// Pixels of 16 bits from number `first` on, in phrases that are `pitch` apart. A Z-buffer leaves them so.
    #[inline(always)]
    pub fn spaced_colours(self, data: &[u8], pitch: usize, first: usize) {
        let (simd, phrases) = (self.simd, &data.as_chunks().0[first / 4 * pitch..]);
        self.paint(
            first % 4,
            #[inline(always)]
            |group| Some(own_colours(spaced_words(simd, &phrases[4 * group * pitch..], pitch))),
        );
    }

    /// Pixels of 8 bits. No host shuffles a table this large faster than it looks each pixel up.
    #[inline(always)]
    pub fn bytes(self, data: &[u8], clut: &Clut) {
        let (simd, groups) = (self.simd, &data.as_chunks::<GROUP>().0[..self.groups(0)]);
        let transparent = self.ink.transparent;
        self.paint(
            0,
            #[inline(always)]
            |group| {
                let values = &groups[group];
                // Text and sprites are mostly holes, which need no colour.
                if transparent && u128::from_ne_bytes(*values) == 0 {
                    return None;
                }
                let (left, right) = u8x16::load_array(simd, *values).widen();
                // Backgrounds and flat polygons are mostly runs of one colour.
                let colours = if values
                    .as_chunks()
                    .0
                    .iter()
                    .all(|half| u64::from_ne_bytes(*half) == u64::from_ne_bytes([values[0]; 8]))
                {
                    u16x16::splat(simd, clut[usize::from(values[0])])
                } else {
                    u16x16::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| clut[usize::from(values[lane])],
                    )
                };
                Some((left.combine(right), colours))
            },
        );
    }

    /// Pixels of up to 4 bits from number `first` on, each stored in `1 << depth` bits. Their part of the
    /// look-up table fits in two vectors: one of high bytes and one of low.
    #[inline(always)]
    pub fn small_pixels(self, data: &[u8], depth: u32, first: usize, clut: &Clut) {
        /// By depth and lane: the byte that holds the pixel, and the factor that moves it to that byte's top.
        static PLACES: [([u8; 2 * GROUP], [u16; GROUP]); DEPTH_8 as usize + 1] = {
            let (mut table, mut entry) = ([([0; _], [0; _]); _], 0);
            while entry < table.len() * GROUP {
                let (depth, lane) = (entry / GROUP, entry % GROUP);
                let bit = lane << depth;
                (table[depth].0[2 * lane], table[depth].0[2 * lane + 1]) = (bit as u8 / 8, bit as u8 / 8);
                table[depth].1[lane] = 1 << (bit % 8);
                entry += 1;
            }
            table
        };
        let (simd, palette) = (self.simd, self.ink.palette);
        let (bytes, factors) = &PLACES[depth as usize];
        let (bytes, factors) = (u8x32::load_array(simd, *bytes), u16x16::load_array(simd, *factors));
        let entries = u16x16::load_array(simd, clut.as_chunks().0[usize::from(palette) / GROUP]);
        let (high, low) = (low_bytes(entries >> 8), low_bytes(entries));
        let data = &data[(first / GROUP) << (depth + 1)..];
        self.paint(
            first % GROUP,
            #[inline(always)]
            |group| {
                let packed =
                    u8x32::block_splat(u8x16::from_slice(simd, &data[group << (depth + 1)..][..GROUP]));
                let own_bytes = u16x16::from_bytes(packed.swizzle_dyn_within_blocks(bytes));
                let values = (own_bytes * factors) >> (16 - (1 << depth));
                let order = ((values | (u16::from(palette) % GROUP as u16)) * 0x0101).to_bytes();
                let high = u16x16::from_bytes(high.swizzle_dyn_within_blocks(order));
                let low = u16x16::from_bytes(low.swizzle_dyn_within_blocks(order));
                Some((values, high & 0xFF00 | low & 0xFF))
            },
        );
    }

    #[inline(always)]
    fn groups(&self, lead: usize) -> usize {
        (lead + self.count).div_ceil(GROUP)
    }

    /// `pixels` gives each group in turn, or none if it is all holes. The first `lead` pixels are left out.
    #[inline(always)]
    fn paint(self, lead: usize, pixels: impl Fn(usize) -> Option<Pixels<S>>) {
        let ink = self.ink;
        match (self.reflect || ink.add, ink.transparent) {
            (true, _) => self.run(lead, pixels),
            (false, true) => self.plainly(true).run(lead, pixels),
            (false, false) => self.plainly(false).run(lead, pixels),
        }
    }

    /// The same brush, with its switches constant.
    #[inline(always)]
    fn plainly(self, transparent: bool) -> Self {
        Self { reflect: false, ink: Ink { transparent, add: false, ..self.ink }, ..self }
    }

    #[inline(always)]
    fn run(self, lead: usize, pixels: impl Fn(usize) -> Option<Pixels<S>>) {
        const LANES: [u16; GROUP] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let groups = self.groups(lead);
        let Self { simd, canvas, x, count, reflect, ink } = self;
        let left = if reflect { MARGIN + x + lead + 1 - groups * GROUP } else { MARGIN + x - lead };
        let line = &mut canvas[left..].as_chunks_mut::<GROUP>().0[..groups];
        // The lanes before the first pixel wrap round, to numbers beyond the last.
        let mut next = u16x16::load_array(simd, LANES) - lead as u16;
        for group in 0..groups {
            let numbers = next;
            next += GROUP as u16;
            let Some((values, mut colours)) = pixels(group) else { continue };
            let words = &mut line[if reflect { groups - 1 - group } else { group }];
            let old = turned(u16x16::load_array(simd, *words), reflect);
            if ink.add {
                for lane in 0..GROUP {
                    colours[lane] = colour::add_offsets(old[lane], colours[lane]);
                }
            }
            let mut kept = numbers.simd_ge(count as u16);
            if ink.transparent {
                kept |= values.simd_eq(0);
            }
            turned(kept.select(old, colours), reflect).store_array(words);
        }
    }
}

#[inline(always)]
fn own_colours<S: Simd>(words: u16x16<S>) -> Pixels<S> {
    (words, words)
}

/// The low byte of each word, in both halves of a vector.
#[inline(always)]
fn low_bytes<S: Simd>(words: u16x16<S>) -> u8x32<S> {
    let (left, right) = words.split();
    u8x32::block_splat(left.narrow(right))
}

#[inline(always)]
fn turned<S: Simd>(words: u16x16<S>, reflect: bool) -> u16x16<S> {
    if reflect { words.reverse() } else { words }
}
