//! The enlarged picture: the plain one, with each word's cell laid over it.

use std::ops::Range;

use super::columns::{BLACK, Columns, Grid, stretch};
use super::screen::{Field, weave};
use super::strokes::{Strokes, Style};
use crate::picture::Picture;
use crate::tom::colour::Encoding;
use crate::tom::detail::{Dot, FineLine, with_scale};
use crate::tom::objects::Line;
use crate::vectors::with_vectors;

/// The most cells that are converted at once.
const BATCH: usize = 32;

pub struct FineScreen {
    scale: usize,
    /// Beside the line buffer that is being shown, and beside each stroke's words.
    sweeping: FineLine,
    lines: Vec<FineLine>,
    /// The last finished field, and that woven with the one before.
    pixels: Vec<u32>,
    woven: Vec<u32>,
    width: usize,
}

impl FineScreen {
    pub fn new(scale: usize) -> Self {
        Self {
            scale,
            sweeping: FineLine::default(),
            lines: Vec::new(),
            pixels: Vec::new(),
            woven: Vec::new(),
            width: 0,
        }
    }

    pub fn forget_line(&mut self) {
        self.sweeping.clear();
    }

    /// The line buffers change places.
    pub(super) fn show(&mut self, drawn: &mut FineLine) {
        std::mem::swap(&mut self.sweeping, drawn);
        drawn.clear();
    }

    /// The sweep has become the stroke with this number.
    pub(super) fn record(&mut self, number: usize) {
        self.lines.resize_with(self.lines.len().max(number + 1), FineLine::default);
        std::mem::swap(&mut self.sweeping, &mut self.lines[number]);
        self.sweeping.clear();
    }

    pub fn enlarged<'a>(&'a self, plain: Picture) -> Picture<'a> {
        let (width, height) = (self.width, plain.height * self.scale);
        let pixels = if self.woven.is_empty() { &self.pixels } else { &self.woven };
        Picture { pixels, width, height, aspect: plain.aspect, scale: self.scale }
    }

    /// `plain` is the field. With `interlace` comes whether the field before can be woven with it.
    pub(super) fn paint(
        &mut self,
        plain: &[u32],
        grid: Grid,
        strokes: &Strokes,
        interlace: Option<(Field, bool)>,
    ) {
        let across = self.scale.min(Picture::largest(self.scale)[0] / grid.columns);
        self.width = grid.columns * across;
        self.pixels.resize(plain.len() * across * self.scale, BLACK);
        let (band, width) = (self.width * self.scale, self.width);
        for (row, (plain, pixels)) in
            plain.chunks_exact(grid.columns).zip(self.pixels.chunks_exact_mut(band)).enumerate()
        {
            with_vectors!(_ => stretch(plain, across, &mut pixels[..width]));
            (1..self.scale).for_each(|copy| pixels.copy_within(..width, copy * width));
            // A second stroke covers the first from its own start on.
            let mut end = grid.columns;
            for number in strokes.of_row(row).into_iter().rev() {
                let Some((style, words)) = strokes.get(number) else { continue };
                let columns = Columns::new(grid, style);
                if let Some(line) = self.lines.get(number) {
                    let overlay = Overlay { style, words, line, columns: &columns, end, across, row };
                    with_scale!(N = self.scale => overlay.paint::<N>(pixels));
                }
                end = columns.shown.start;
            }
        }
        let Some((field, keep)) = interlace else { return self.woven.clear() };
        let keep = keep && !self.woven.is_empty();
        self.woven.resize(2 * self.pixels.len(), BLACK);
        weave(&self.pixels, band, field, keep, &mut self.woven);
    }
}

struct Overlay<'a> {
    style: &'a Style,
    words: &'a Line,
    line: &'a FineLine,
    columns: &'a Columns,
    /// The first column that is not this stroke's.
    end: usize,
    /// The pixels across a column, and the stroke's row.
    across: usize,
    row: usize,
}

impl Overlay<'_> {
    fn paint<const N: usize>(&self, pixels: &mut [u32]) {
        let (encoding, span) = (self.style.encoding, self.line.span());
        let end = if encoding.words_per_pixel() == 1 { span.end.min(self.style.words.into()) } else { 0 };
        let has_cell = |x: &usize| self.line.get::<N>(*x, self.words[*x]).is_some();
        let (mut next, mut colours) = (span.start, [[[0; N]; N]; BATCH]);
        while let Some(first) = (next..end).find(has_cell) {
            next = first + (first..end).take(BATCH).take_while(has_cell).count();
            let seed = (first * N * N + 97 * self.row) as u32;
            convert(
                self.line.dots::<N>(first..next),
                encoding,
                seed,
                colours.as_flattened_mut().as_flattened_mut(),
            );
            self.place(first..next, &colours, pixels);
        }
    }

    /// Puts the converted cells of these words in their columns, unless those are blanked.
    #[inline(always)]
    fn place<const N: usize>(&self, words: Range<usize>, colours: &[[[u32; N]; N]], pixels: &mut [u32]) {
        let (&Columns { ref shown, hidden, repeat, ref blanks }, across) = (self.columns, self.across);
        let column_of = |x: usize| (shown.start + x * repeat).saturating_sub(hidden).max(shown.start);
        let columns = column_of(words.start)..column_of(words.end).min(shown.end).min(self.end);
        let is_lit = blanks.iter().all(|blank| blank.end <= columns.start || blank.start >= columns.end);
        let part_of = |column: usize| column - shown.start + hidden - words.start * repeat;
        for (row, pixels) in
            pixels.chunks_exact_mut(pixels.len() / N).enumerate().filter(|_| !columns.is_empty())
        {
            if is_lit && repeat == 1 && across == N {
                let to = &mut pixels.as_chunks_mut().0[columns.clone()];
                to.iter_mut().zip(&colours[part_of(columns.start)..]).for_each(|(to, cell)| *to = cell[row]);
                continue;
            }
            for column in columns.clone().filter(|column| !blanks.iter().any(|blank| blank.contains(column)))
            {
                let (dots, before) =
                    (&colours[part_of(column) / repeat][row], part_of(column) % repeat * across);
                for (part, pixel) in (before..).zip(&mut pixels[column * across..][..across]) {
                    *pixel = dots[part * N / (repeat * across)];
                }
            }
        }
    }
}

#[inline(never)]
fn convert(dots: &[Dot], encoding: Encoding, seed: u32, pixels: &mut [u32]) {
    with_vectors!(_ => match encoding {
        Encoding::Cry => Dot::convert(dots, Encoding::Cry, seed, pixels),
        Encoding::Mixed => Dot::convert(dots, Encoding::Mixed, seed, pixels),
        _ => Dot::convert(dots, Encoding::Rgb16, seed, pixels),
    })
}
