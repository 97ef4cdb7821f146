//! Where a stroke's pixels, border and blanking fall in a row of the picture.

use std::ops::Range;

use super::strokes::{PIECE, Style};
use crate::tom::colour::Encoding;
use crate::tom::objects::{LINE_WORDS, Line};

pub const BLACK: u32 = 0;

/// The picture's columns, in ticks from the line's start.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub left: i32,
    pub column_width: i32,
    pub columns: usize,
}

/// A stroke's place among the columns.
pub struct Columns {
    /// Those that show the line buffer, unless they are blanked.
    pub shown: Range<usize>,
    /// How many more are cut off by the picture's left edge, and how many each pixel takes.
    pub hidden: usize,
    pub repeat: usize,
    pub blanks: [Range<usize>; 2],
}

/// Words that show in one column each, with no blanking among them.
#[derive(Clone, Default)]
pub struct Run {
    words: Range<usize>,
    first_column: usize,
}

impl Columns {
    pub fn new(grid: Grid, style: &Style) -> Self {
        // A column shows what the beam draws at its middle.
        let origin = grid.left + grid.column_width / 2;
        let column = |place: i32| (place - origin + grid.column_width - 1).div_euclid(grid.column_width);
        let clipped = |column: i32| column.clamp(0, grid.columns as i32) as usize;
        let repeat = i32::from(style.pixel_width) / grid.column_width;
        let (first, pixels) =
            (column(style.start), usize::from(style.words) / style.encoding.words_per_pixel());
        Self {
            shown: clipped(first)..clipped(first + pixels as i32 * repeat),
            hidden: (-first).max(0) as usize,
            repeat: repeat as usize,
            blanks: style
                .blanks
                .clone()
                .map(|blank| clipped(column(blank.start))..clipped(column(blank.end))),
        }
    }

    /// Paints from the stroke's start to the row's end.
    #[inline(always)]
    pub fn paint(&self, style: &Style, words: &Line, row: &mut [u32], spare: &mut [u32; LINE_WORDS]) {
        let Self { shown, hidden, repeat, blanks } = self;
        let words = &words[..style.words.into()];
        if *repeat == 1 {
            let words = words.get(hidden * style.encoding.words_per_pixel()..).unwrap_or_default();
            style.encoding.convert(words, &mut row[shown.clone()]);
        } else if !shown.is_empty() {
            style.encoding.convert(words, spare);
            // The window's edge may cut the first pixel.
            let (cut, rest) = row[shown.clone()].split_at_mut((repeat - hidden % repeat).min(shown.len()));
            cut.fill(spare[hidden / repeat]);
            stretch(&spare[hidden / repeat + 1..], *repeat, rest);
        }
        row[shown.end..].fill(style.border);
        blanks.iter().for_each(|blank| row[blank.clone()].fill(BLACK));
    }

    /// Blanking normally takes some columns off the ends, and no more.
    pub fn run(&self, encoding: Encoding) -> Option<Run> {
        let lit = self.blanks.iter().try_fold(self.shown.clone(), |lit, blank| match blank {
            _ if blank.is_empty() || blank.end <= lit.start || blank.start >= lit.end => Some(lit),
            _ if blank.start <= lit.start => Some(blank.end..lit.end),
            _ if blank.end >= lit.end => Some(lit.start..blank.start),
            _ => None,
        })?;
        let first = self.hidden + lit.start - self.shown.start;
        let is_plain = self.repeat == 1 && encoding.words_per_pixel() == 1 && !lit.is_empty();
        is_plain.then(|| Run { words: first..first + lit.len(), first_column: lit.start })
    }
}

impl Run {
    /// Converts the pieces that have a bit in `changes`.
    #[inline(always)]
    pub fn retouch(&self, encoding: Encoding, words: &Line, mut changes: u64, row: &mut [u32]) {
        while changes != 0 {
            let first = changes.trailing_zeros() as usize;
            let end = first + (changes >> first).trailing_ones() as usize;
            changes &= !0 << end;
            let (from, to) = (self.words.start.max(first * PIECE), self.words.end.min(end * PIECE));
            if from < to {
                encoding.convert(&words[from..to], &mut row[self.first_column + from - self.words.start..]);
            }
        }
    }
}

/// Fills `to` with pixels, each repeated so many times.
#[inline(always)]
pub fn stretch(pixels: &[u32], times: usize, to: &mut [u32]) {
    #[inline(always)]
    fn run(pixels: &[u32], times: usize, to: &mut [u32]) {
        let whole = to.len() / times;
        let (to, rest) = to.split_at_mut(whole * times);
        to.chunks_exact_mut(times).zip(pixels).for_each(|(to, &pixel)| to.fill(pixel));
        rest.fill(pixels.get(whole).copied().unwrap_or(BLACK));
    }
    // Doubling is the usual case: a coarse 3D view above a fine status bar.
    match times {
        2 => run(pixels, 2, to),
        4 => run(pixels, 4, to),
        _ => run(pixels, times, to),
    }
}
