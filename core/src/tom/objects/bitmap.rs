//! One line of a bitmap object: where it falls in the line buffer, and the plain way to draw it.

use super::buffers::{Buffers, Clut, LINE_WORDS};
use super::header::*;
use crate::tom::colour;

pub const DEPTH_8: u32 = 3;
/// The depth from which pixels are colours, and no longer indices into the look-up table.
pub const DEPTH_16: u32 = 4;
const DEPTH_24: u32 = 5;
/// Where the ten-bit count of phrases starts from when it wraps.
const MOST_PHRASES: u32 = 1024;

pub struct Bitmap {
    /// The number of the line's first phrase, how many it has, and how far apart they are.
    pub data: u32,
    pub phrases: u32,
    pub pitch: u32,
    /// A pixel has `1 << depth` bits. The data path (OBDATA.NET) takes a 24-bit pixel as two of 16 bits
    /// that are never transparent, so XPOS, REFLECT and scaling all work on its halves.
    pub depth: u32,
    /// DEPTH is 6 or 7. These select no bits and never finish a phrase: one colour runs to the line's end.
    pub solid: bool,
    /// How many pixels of the first phrase are left out.
    pub first_pixel: u32,
    pub x: i32,
    pub scaled: bool,
    pub hscale: u32,
    pub reflect: bool,
    pub release: bool,
    pub ink: Ink,
}

/// How a pixel's value changes a word of the line buffer.
#[derive(Clone, Copy)]
pub struct Ink {
    /// The bits of a look-up address that a pixel is too small to supply.
    pub palette: u8,
    pub transparent: bool,
    pub add: bool,
}

impl Ink {
    #[inline(always)]
    pub fn look_up(self, value: u8, clut: &Clut) -> u16 {
        clut[usize::from(self.palette | value)]
    }

    /// What `word` becomes under a pixel with this value, which stands for this colour.
    #[inline(always)]
    pub fn apply(self, word: u16, value: u16, colour: u16) -> u16 {
        let colour = if self.add { colour::add_offsets(word, colour) } else { colour };
        if self.transparent && value == 0 { word } else { colour }
    }
}

/// How far a bitmap gets before its data or the line buffer ends. What it draws on the way to the line
/// buffer, from an XPOS outside it, counts too.
#[derive(Clone, Copy)]
pub struct Extent {
    pub pixels: u32,
    pub words: u32,
}

impl Bitmap {
    #[inline(always)]
    pub fn new(header: &Header) -> Self {
        let Header { first, second, scale } = *header;
        let scaled = scale.is_some();
        let solid = DEPTH.of(second) > DEPTH_24;
        let depth = if solid { 0 } else { DEPTH.of(second).min(DEPTH_16) };
        let phrases = match IWIDTH.of(second) {
            _ if solid => MOST_PHRASES,
            0 if scaled => MOST_PHRASES,
            width => width.max(1),
        };
        // FIRSTPIX counts bits, and picks a pair of pixels. Only a scaled object can start on the second.
        let pair = FIRSTPIX.of(second) >> depth & !1;
        let pixel_bits = if solid { 4 } else { 1 << depth };
        Self {
            data: DATA.of(first),
            phrases,
            pitch: PITCH.of(second),
            depth,
            solid,
            first_pixel: pair | FIRSTPIX.of(second) & u32::from(scaled),
            x: (XPOS.of(second) as i32) << 20 >> 20,
            scaled,
            hscale: scale.map_or(ONE, |scale| HSCALE.of(scale)),
            reflect: REFLECT.is_set(second),
            release: RELEASE.is_set(second),
            ink: Ink {
                palette: (INDEX.of(second) << 1 >> pixel_bits << pixel_bits) as u8,
                transparent: TRANS.is_set(second) && DEPTH.of(second) < DEPTH_24,
                add: RMW.is_set(second),
            },
        }
    }

    #[inline(always)]
    pub fn address(&self, phrase: u32) -> u32 {
        phrase_address(self.data + phrase * self.pitch)
    }

    #[inline(always)]
    pub fn pixels_per_phrase(&self) -> u32 {
        64 >> self.depth
    }

    /// How many phrases hold the first `pixels` that are drawn.
    #[inline(always)]
    pub fn phrases_for(&self, pixels: u32) -> u32 {
        ((self.first_pixel + pixels) << self.depth).div_ceil(64)
    }

    /// How many words there are from `x` to the end of the line buffer that the bitmap is drawn towards.
    #[inline(always)]
    fn room(&self, x: i32) -> u32 {
        if self.reflect { x + 1 } else { LINE_WORDS as i32 - x }.max(0) as u32
    }

    #[inline(always)]
    pub fn extent(&self) -> Extent {
        let pixels = self.phrases * self.pixels_per_phrase() - self.first_pixel;
        let (words, room) = (pixels * self.hscale / ONE, self.room(self.x));
        match room {
            0 => Extent { pixels: 0, words: 0 },
            _ if words <= room => Extent { pixels, words },
            _ => Extent { pixels: (room * ONE).div_ceil(self.hscale), words: room },
        }
    }

    /// How many words are drawn on the way to the line buffer, and how many in it, if any are.
    #[inline(always)]
    pub fn visible(&self, extent: Extent) -> Option<(usize, usize)> {
        let outside = if self.reflect { self.x - (LINE_WORDS as i32 - 1) } else { -self.x };
        let hidden = outside.max(0) as usize;
        (extent.words as usize > hidden).then(|| (hidden, extent.words as usize - hidden))
    }

    /// Draws pixel by pixel. `high_first` is MEMCON2's HILO, and `fetch` reads the phrase at an address.
    pub fn draw(&self, buffers: &mut Buffers, high_first: bool, mut fetch: impl FnMut(&Buffers, u32) -> u64) {
        let bits = 1 << self.depth;
        let (mut x, mut owed) = (self.x, 0);
        for number in 0..self.phrases {
            if self.room(x) == 0 {
                break;
            }
            let phrase = if self.solid { 0 } else { fetch(buffers, self.address(number)) };
            let (line, clut) = buffers.canvas();
            for pixel in if number == 0 { self.first_pixel } else { 0 }..self.pixels_per_phrase() {
                let shift = if high_first { 64 - bits * (pixel + 1) } else { bits * pixel };
                let value = (phrase >> shift & ((1 << bits) - 1)) as u16;
                let colour = if self.depth < DEPTH_16 { self.ink.look_up(value as u8, clut) } else { value };
                owed += self.hscale;
                while owed >= ONE {
                    if let Some(word) = usize::try_from(x).ok().and_then(|x| line.get_mut(x)) {
                        *word = self.ink.apply(*word, value, colour);
                    }
                    x += if self.reflect { -1 } else { 1 };
                    owed -= ONE;
                }
            }
        }
    }
}
