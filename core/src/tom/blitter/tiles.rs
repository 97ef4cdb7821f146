//! Recognises what a blit copies, to dump it or to show a pack's art in its place.
//!
//! A tile is the rectangle of the source that starts at its pointer and has B_COUNT's size. That and its hash are
//! Virtual Jaguar's, so that packs serve both.

use std::collections::HashSet;
use std::sync::Arc;

use super::Blitter;
use super::memory::load;
use super::mode::*;
use super::window::Point;
use crate::bus::{DmaBus, map};
use crate::textures::{Art, Misfit, Pack, Shape, Tile};
use crate::tom::colour::Encoding;
use crate::tom::detail::Dot;
use crate::tom::objects::Clut;

const LARGEST_TILE: usize = 1 << 20;
/// A blit can be started and abandoned at no cost to the program, so the work in a frame has a limit.
const PIXELS_IN_FRAME: usize = 2 << 20;
/// A 3D game makes a new tile of every row of every polygon.
const MOST_TILES: usize = 20_000;

#[derive(Default)]
pub struct Tiles {
    pub pack: Option<Arc<Pack>>,
    pub dumping: bool,
    seen: HashSet<u64>,
    /// The hashes, shapes and values of this frame's new tiles.
    found: Vec<(u64, Shape, Vec<u16>)>,
    pub dumped: Vec<Tile>,
    refused: HashSet<u64>,
    pub misfits: Vec<Misfit>,
    pixels_hashed: usize,
    bytes: Vec<u8>,
}

/// A pack's art, over its tile.
#[derive(Clone)]
pub struct Replacement {
    art: Arc<Art>,
    corner: Point,
    scale: u64,
}

impl Replacement {
    #[inline(always)]
    pub fn dot(&self, point: Point) -> Option<Dot> {
        let within =
            |at: u32, corner: u32| ((u64::from(at.wrapping_sub(corner)) * self.scale) >> 16) as usize;
        self.art.colour(within(point.x(), self.corner.x()), within(point.y(), self.corner.y())).map(Dot::art)
    }
}

/// FNV-1a, over a header and the bytes.
fn hash(shape: Shape, bytes: &[u8]) -> u64 {
    let header = [*b"VJ", *b"TD", [1, shape.bits], shape.width.to_le_bytes(), shape.height.to_le_bytes()];
    let all = header.as_flattened().iter().chain(bytes);
    all.fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

impl Tiles {
    /// Looks at a blit that has just been started.
    pub(super) fn meet(&mut self, blitter: &Blitter, bus: &mut impl DmaBus) -> Option<Replacement> {
        let (window, mode) = (&blitter.source, blitter.mode);
        let shape = Shape { width: blitter.width, height: blitter.rows_left, bits: 1 << window.depth() };
        let is_wanted = self.dumping || self.pack.as_ref().is_some_and(|pack| !pack.is_empty());
        let size = (shape.pixels() << window.depth()).div_ceil(8);
        let has_time = self.pixels_hashed < PIXELS_IN_FRAME;
        if !(is_wanted
            && mode.has(SRCEN)
            && (1..=LARGEST_TILE).contains(&size)
            && window.layout.base < map::TOM
            && has_time)
        {
            return None;
        }
        self.pixels_hashed += shape.pixels();

        let corner = Point::new(window.pointer.x() & !0xFFFF, window.pointer.y() & !0xFFFF);
        let (memory, pixel_bytes) =
            (bus.plain_memory(window.layout.base), usize::from(shape.bits).div_ceil(8));
        let point = |row: u16, column: u16| {
            corner.plus_many(Point::new(u32::from(column) << 16, u32::from(row) << 16), 1)
        };
        self.bytes.clear();
        for row in 0..shape.height {
            let mut last = None;
            for at in (0..shape.width).map(|column| window.layout.offset(point(row, column)) as usize) {
                // Pixels of less than a byte share theirs.
                if last.replace(at) != Some(at) {
                    self.bytes.extend(memory.get(at..at + pixel_bytes)?.iter().copied());
                }
            }
        }
        let hash = hash(shape, &self.bytes);

        if self.dumping && self.seen.len() < MOST_TILES && self.seen.insert(hash) {
            let mut values = Vec::new();
            for point in
                (0..shape.height).flat_map(|row| (0..shape.width).map(move |column| point(row, column)))
            {
                let value = load(&memory[window.layout.offset(point) as usize..], pixel_bytes as u32);
                match shape.bits {
                    32 => values.extend([(value >> 16) as u16, value as u16]),
                    16 => values.push(value as u16),
                    bits => values.push(u16::from(
                        (value as u8) << (window.layout.bits_before(point) % 8) >> (8 - bits),
                    )),
                }
            }
            self.found.push((hash, shape, values));
        }

        let art = self.pack.as_ref()?.get(&hash)?;
        let Some(scale) = art.scale_of(shape) else {
            self.misfits.extend(self.refused.insert(hash).then(|| Misfit::new(art, shape)));
            return None;
        };
        let can_show = matches!(shape.bits, 8 | 16) && window.depth() == mode.depth() && mode.replaces();
        (can_show && window.by_phrases() == mode.has(PHRASE)).then(|| Replacement {
            art: art.clone(),
            corner,
            scale: scale as u64,
        })
    }

    pub fn set_pack(&mut self, pack: Option<Arc<Pack>>) {
        self.pack = pack;
        self.refused.clear();
    }

    /// The blitter knows no colours, so new tiles get those of the frame that they came in.
    pub fn end_frame(&mut self, encoding: Encoding, clut: &Clut) {
        self.pixels_hashed = 0;
        let for_words = if encoding.words_per_pixel() == 1 { encoding } else { Encoding::Cry };
        for (hash, shape, mut values) in self.found.drain(..) {
            if shape.bits <= 8 {
                values.iter_mut().for_each(|value| *value = clut[usize::from(*value)]);
            }
            let mut pixels = vec![0; shape.pixels()];
            if shape.bits == 32 { Encoding::Rgb24 } else { for_words }.convert(&values, &mut pixels);
            self.dumped.push(Tile { hash, shape, pixels });
        }
    }
}
