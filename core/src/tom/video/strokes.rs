//! What the beam has drawn in each row, kept as line-buffer words until the frame ends. Most of a picture is as it
//! was, and comparing a word costs a tenth of converting it.

use std::ops::Range;

use fearless_simd::{prelude::*, u16x16};

use crate::tom::colour::Encoding;
use crate::tom::objects::{LINE_WORDS, Line};
use crate::vectors::with_vectors;

/// The words that are compared at once.
pub const PIECE: usize = 16;
/// Beside the pieces that have changed: so has something that moves or recolours them all.
pub const RESTYLED: u64 = 1 << 63;

/// Places are in ticks from the line's start.
#[derive(Clone, Default, PartialEq)]
pub struct Style {
    pub start: i32,
    pub encoding: Encoding,
    pub pixel_width: u16,
    pub words: u16,
    pub border: u32,
    pub blanks: [Range<i32>; 2],
}

/// What the beam draws in one row, from a start of the display to the right edge.
#[derive(Clone, Default)]
pub struct Stroke {
    pub style: Style,
    /// Whether this frame has it, and whether the picture does.
    pub drawn: bool,
    shown: bool,
    /// The pieces that differ from the picture's, a bit each.
    changes: u64,
}

#[derive(Clone)]
#[repr(align(32))]
struct Words(Line);

/// The display can start twice in a line. All the rows' first strokes come before their second, which few have.
pub struct Strokes {
    strokes: Vec<Stroke>,
    words: Vec<Words>,
}

impl Strokes {
    pub fn new(rows: usize) -> Self {
        Self { strokes: vec![Stroke::default(); 2 * rows], words: vec![Words([0; LINE_WORDS]); 2 * rows] }
    }

    /// The numbers of a row's strokes. The first has border to its left, and the second the first.
    pub fn of_row(&self, row: usize) -> [usize; 2] {
        [row, row + self.strokes.len() / 2]
    }

    pub fn drawn(&self) -> impl Iterator<Item = &Style> {
        self.strokes.iter().filter(|stroke| stroke.drawn).map(|stroke| &stroke.style)
    }

    pub fn get(&self, number: usize) -> Option<(&Style, &Line)> {
        self.strokes[number].drawn.then(|| (&self.strokes[number].style, &self.words[number].0))
    }

    pub fn begin_frame(&mut self) {
        self.strokes.iter_mut().for_each(|stroke| stroke.drawn = false);
    }

    /// Returns the stroke's number.
    #[inline]
    pub fn record(&mut self, row: usize, is_first: bool, style: Style, line: &Line) -> usize {
        let [first, second] = self.of_row(row);
        self.strokes[second].drawn = false;
        let number = if is_first { first } else { second };
        let (stroke, kept) = (&mut self.strokes[number], &mut self.words[number].0);
        let pieces = &line.as_chunks().0[..usize::from(style.words).div_ceil(PIECE)];
        stroke.changes |= with_vectors!(simd => keep(simd, pieces, kept.as_chunks_mut().0));
        if stroke.style != style {
            (stroke.style, stroke.changes) = (style, RESTYLED);
        }
        stroke.drawn = true;
        number
    }

    /// What has changed in a row since this was last asked. Only a lone first stroke is told piece by piece.
    pub fn take_changes(&mut self, row: usize) -> u64 {
        let [first, second] = self.of_row(row).map(|number| {
            let stroke = &mut self.strokes[number];
            let came_or_went = std::mem::replace(&mut stroke.shown, stroke.drawn) != stroke.drawn;
            let changes = std::mem::take(&mut stroke.changes);
            (if came_or_went { RESTYLED } else { changes }, stroke.drawn)
        });
        match (first, second) {
            ((0, _), (0, _)) => 0,
            ((changes, true), (0, false)) => changes,
            _ => RESTYLED,
        }
    }
}

/// Has no branch to mispredict, so that the host fetches all the kept words at once.
#[inline(always)]
fn keep(simd: impl Simd, new: &[[u16; PIECE]], kept: &mut [[u16; PIECE]]) -> u64 {
    let mut changes = 0;
    for (piece, (new, kept)) in new.iter().zip(kept).enumerate() {
        let differs = u16x16::load_array(simd, *new).simd_eq(u16x16::load_array(simd, *kept)).any_false();
        (*kept, changes) = (*new, changes | u64::from(differs) << piece);
    }
    changes
}
