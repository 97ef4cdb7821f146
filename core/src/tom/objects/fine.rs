//! The detail of one line of a bitmap: the cells of its pixels, and what scaling passes over.
//!
//! A word of the line buffer shows the pixel at its right edge, and a line the row at its lower edge. Each dot does
//! the same, so the last dot of a cell is the word's own pixel, and no dot lies outside the bitmap.

use super::bitmap::{Bitmap, DEPTH_8, DEPTH_16, Extent, Ink};
use super::buffers::{Clut, LINE_WORDS, Line};
use super::header::*;
use crate::bus::DmaBus;
use crate::bus::map::RAM_END;
use crate::tom::colour;
use crate::tom::detail::{Cell, Cells, Detail, Dot, FineLine, with_scale};

/// The scaled objects that are told apart, by their addresses.
const REMEMBERED: usize = 256;

pub struct FineObjects {
    /// Beside the line buffer that is being drawn.
    pub line: FineLine,
    /// For each scaled object: its first phrase as last written back, and how many rows that step passed.
    steps: Box<[(u64, u32); REMEMBERED]>,
    /// The rows between two lines then belong to the other field.
    pub interlaced: bool,
}

impl Default for FineObjects {
    fn default() -> Self {
        Self { line: FineLine::default(), steps: Box::new([(0, 0); _]), interlaced: false }
    }
}

impl FineObjects {
    pub fn forget(&mut self) {
        self.line.clear();
        self.steps.fill((0, 0));
    }

    /// For each row of dots: how many rows of the bitmap it lies above the line's own, and which row of their cells
    /// it shows.
    fn rows<const N: usize>(&mut self, address: u32, header: Header) -> [(u32, usize); N] {
        let level = std::array::from_fn(|row| (0, row));
        let Some(scale) = header.scale.filter(|_| !self.interlaced) else { return level };
        let mut next = header;
        let lines = next.step();
        let (written, passed) =
            std::mem::replace(&mut self.steps[address as usize / 32 % REMEMBERED], (next.first, lines));
        let (remainder, vscale, dots) = (REMAINDER.of(scale), VSCALE.of(scale), N as u32);
        if !(ONE..ONE + vscale).contains(&remainder) {
            return level;
        }
        // On its first line there is nothing above.
        let highest = if written == header.first { passed * dots + dots - 1 } else { dots - 1 };
        std::array::from_fn(|row| {
            let above = ((remainder * dots - ONE * (row as u32 + 1)) / vscale).min(highest);
            (above / dots, (dots - 1 - above % dots) as usize)
        })
    }
}

impl Detail {
    /// Called before the bitmap at `address` is drawn in `line`.
    #[inline(never)]
    pub(super) fn draw_bitmap(
        &mut self,
        bus: &mut impl DmaBus,
        address: u32,
        header: Header,
        line: &Line,
        clut: &Clut,
    ) {
        let (objects, cells) = (&mut self.objects, &self.cells);
        with_scale!(N = self.settings.scale => draw::<N>(objects, cells, bus, address, header, line, clut));
    }
}

fn draw<const N: usize>(
    objects: &mut FineObjects,
    cells: &Cells,
    bus: &mut impl DmaBus,
    address: u32,
    header: Header,
    line: &Line,
    clut: &Clut,
) {
    let bitmap = Bitmap::new(&header);
    let (extent, rows) = (bitmap.extent(), objects.rows::<N>(address, header));
    let Some((hidden, count)) = bitmap.visible(extent) else { return };
    let x = bitmap.x.clamp(0, LINE_WORDS as i32 - 1) as usize;
    let words = if bitmap.reflect { x + 1 - count..x + 1 } else { x..x + count };
    let row_bytes = 8 * DWIDTH.of(header.second);
    let source = Source::new(&bitmap, extent, bus, cells, rows.map(|(above, _)| above * row_bytes));
    let Some(source) = source else { return objects.line.remove(words) };

    let is_whole = bitmap.hscale.is_multiple_of(ONE) && rows[0].0 == 0;
    let has_detail = source.cells.is_some() || N > 1 && !is_whole;
    let words = if has_detail {
        objects.line.open(words.clone(), N);
        (words, hidden)
    } else {
        let beneath = objects.line.span();
        let shared = words.start.max(beneath.start)..words.end.min(beneath.end);
        let skipped =
            if bitmap.reflect { words.end.saturating_sub(shared.end) } else { shared.start - words.start };
        (shared, hidden + skipped)
    };
    let pen = Pen { source, rows: rows.map(|(_, row)| row), clut, line, words, has_detail };
    // A frame buffer has a loop to itself.
    let plain = Bitmap { reflect: false, ink: Ink { add: false, ..bitmap.ink }, ..bitmap };
    let is_plain = !(bitmap.reflect || bitmap.ink.add);
    match (
        bitmap.depth,
        is_plain && bitmap.hscale == ONE && is_whole && pen.rows[0] == 0 && pen.rows[N - 1] == N - 1,
    ) {
        (DEPTH_16, true) => pen.draw::<true>(DEPTH_16, &plain, &mut objects.line),
        (DEPTH_16, false) => pen.draw::<false>(DEPTH_16, &bitmap, &mut objects.line),
        (DEPTH_8, true) => pen.draw::<true>(DEPTH_8, &plain, &mut objects.line),
        (DEPTH_8, false) => pen.draw::<false>(DEPTH_8, &bitmap, &mut objects.line),
        (depth, _) => pen.draw::<false>(depth, &bitmap, &mut objects.line),
    }
}

/// The rows of a bitmap that a line's dots show.
struct Source<'a, const N: usize> {
    /// From the highest row's address on, and where in that each row of dots starts.
    bytes: &'a [u8],
    address: u32,
    starts: [u32; N],
    pitch: u32,
    /// If any of its pixels may have one.
    cells: Option<&'a Cells>,
}

impl<'a, const N: usize> Source<'a, N> {
    /// None unless it all lies in plain memory. `above` is in bytes.
    fn new(
        bitmap: &Bitmap,
        extent: Extent,
        bus: &'a mut impl DmaBus,
        cells: &'a Cells,
        above: [u32; N],
    ) -> Option<Self> {
        let address = bitmap.address(0).checked_sub(above[0])?;
        let length = above[0] + bitmap.phrases_for(extent.pixels) * bitmap.pitch * 8 + 8;
        let is_plain = super::list::is_high_first(bus) && !bitmap.solid;
        let bytes = bus.plain_memory(address).get(..length as usize).filter(|_| is_plain)?;
        let has_cells = address < RAM_END
            && bitmap.depth >= DEPTH_8
            && cells.any_within(address.into()..(address + length).into());
        let starts = above.map(|own| above[0] - own);
        Some(Self { bytes, address, starts, pitch: bitmap.pitch, cells: has_cells.then_some(cells) })
    }

    /// A pixel's value and its cell.
    #[inline(always)]
    fn pixel(&self, depth: u32, row: usize, number: u32) -> (u16, Option<&'a Cell<N>>) {
        let bit = number << depth;
        let at = self.starts[row] + bit / 64 * self.pitch * 8 + bit / 8 % 8;
        let value = match depth {
            DEPTH_16 => u16::from_be_bytes(self.bytes.as_chunks().0[at as usize / 2]),
            _ => u16::from(self.bytes[at as usize] << (bit % 8)) >> (8 - (1 << depth)),
        };
        (value, self.cells.and_then(|cells| cells.get(self.address + at, depth - DEPTH_8, value)))
    }
}

struct Pen<'a, const N: usize> {
    source: Source<'a, N>,
    rows: [usize; N],
    clut: &'a Clut,
    line: &'a Line,
    /// The words to draw, and how many of the bitmap's come before them.
    words: (std::ops::Range<usize>, usize),
    has_detail: bool,
}

impl<const N: usize> Pen<'_, N> {
    /// `ALIGNED` if each word's cell is that of one pixel, neither reflected nor added.
    #[inline(always)]
    fn draw<const ALIGNED: bool>(&self, depth: u32, bitmap: &Bitmap, fine: &mut FineLine) {
        let ((words, before), ink, dots) = (&self.words, bitmap.ink, N as u32);
        let reciprocal = (1_u64 << 32).div_ceil(bitmap.hscale.into());
        for step in 0..words.len() {
            let x = if bitmap.reflect { words.end - 1 - step } else { words.start + step };
            let (number, old) = ((before + step) as u32, self.line[x]);
            if !self.has_detail && fine.get::<N>(x, old).is_none() {
                fine.remove(x..x + 1);
                continue;
            }
            // In dots from the row's start.
            let places: [u32; N] = std::array::from_fn(|column| {
                let dot = number * dots + column as u32;
                let scaled = || ((u64::from(ONE * dot + ONE - 1) * reciprocal) >> 32) as u32;
                bitmap.first_pixel * dots + if ALIGNED { dot } else { scaled() }
            });
            let (value, own_cell) = self.source.pixel(depth, N - 1, places[N - 1] / dots);
            let is_one_pixel =
                ALIGNED || places[0] / dots == places[N - 1] / dots && self.source.starts[N - 1] == 0;
            if is_one_pixel && own_cell.is_none() {
                if ink.transparent && value == 0 {
                    continue;
                }
                if !ink.add {
                    fine.remove(x..x + 1);
                    continue;
                }
            }

            let word = ink.apply(old, value, self.colour(ink, depth, value));
            if let Some(own) = own_cell.filter(|_| ALIGNED && depth == DEPTH_16) {
                let has_holes =
                    || own.as_flattened().iter().fold(value == 0, |any, dot| any | (dot.value_or(1) == 0));
                if !(ink.transparent && has_holes()) {
                    fine.set(x, word, own);
                    continue;
                }
            }

            let mut cell = fine.get(x, old).copied().unwrap_or([[Dot::plain(old); N]; N]);
            for (row, cell) in cell.iter_mut().enumerate() {
                for (column, place) in places.into_iter().enumerate() {
                    let (value, from) = if is_one_pixel {
                        (value, own_cell)
                    } else {
                        self.source.pixel(depth, row, place / dots)
                    };
                    let within =
                        if ALIGNED { (row, column) } else { (self.rows[row], (place % dots) as usize) };
                    let dot = from.map_or(Dot::plain(value), |from| from[within.0][within.1]);
                    let to = &mut cell[if bitmap.reflect { N - 1 - column } else { column }];
                    *to = self.inked(ink, depth, (*to, old), (dot, value));
                }
            }
            fine.set(x, word, &cell);
        }
    }

    #[inline(always)]
    fn colour(&self, ink: Ink, depth: u32, value: u16) -> u16 {
        if depth < DEPTH_16 { ink.look_up(value as u8, self.clut) } else { value }
    }

    /// [`Ink::apply`], for dots. Each comes with its pixel's value.
    #[inline(always)]
    fn inked(&self, ink: Ink, depth: u32, (beneath, word): (Dot, u16), (dot, pixel): (Dot, u16)) -> Dot {
        let (word, value) = (beneath.value_or(word), dot.value_or(pixel));
        if ink.transparent && value == 0 {
            beneath
        } else if ink.add {
            beneath.relit(word, colour::add_offsets(word, self.colour(ink, depth, value)), 0)
        } else if depth == DEPTH_16 || dot.is_art() {
            dot
        } else {
            Dot::plain(self.colour(ink, depth, value))
        }
    }
}
