//! The television: a fixed window on the raster, and the pixels that the beam leaves in it.
//!
//! A column is as wide as the program's pixels. When those change within a frame, the columns narrow until
//! every width is a whole number of them.
//!
//! An interlaced picture has twice the rows: this field's lines, woven with those of the field before. Where there
//! is none to weave with, as just after a state is loaded, each line fills two rows.

use std::ops::Range;

use super::columns::{BLACK, Columns, Grid, Run};
use super::fine::FineScreen;
use super::strokes::{RESTYLED, Strokes, Style};
use crate::clock::{Region, Tick};
use crate::picture::Picture;
use crate::tom::objects::{LINE_WORDS, Line};
use crate::vectors::with_vectors;

/// The width of a column in a frame that shows nothing: that of most programs' pixels.
const USUAL_COLUMN: u16 = 4;

/// The part of the raster that is shown. It holds all that the boot ROM's timing leaves unblanked.
#[derive(Clone, Copy)]
pub struct Window {
    /// In ticks from the start of a line.
    left: u16,
    /// In half lines from the start of a field.
    top: u16,
    rows: u16,
}

impl Window {
    /// In ticks.
    const WIDTH: usize = 1408;

    pub fn of(region: Region) -> Self {
        match region {
            Region::Ntsc => Self { left: 125, top: 24, rows: 240 },
            Region::Pal => Self { left: 143, top: 34, rows: 288 },
        }
    }

    pub fn right(self) -> u16 {
        self.left + Self::WIDTH as u16
    }

    pub fn bottom(self) -> u16 {
        self.top + 2 * self.rows
    }

    /// The place in its line, and that line's first half line, of a point given in 65,536ths of the window.
    pub fn point(self, [across, down]: [u16; 2]) -> (u16, u16) {
        let part = |whole: usize, fraction: u16| ((whole * usize::from(fraction)) >> 16) as u16;
        (self.left + part(Self::WIDTH, across), self.top + 2 * part(self.rows.into(), down))
    }

    fn grid(self, column_width: u16) -> Grid {
        let columns = Self::WIDTH.div_ceil(column_width.into());
        Grid { left: self.left.into(), column_width: column_width.into(), columns }
    }

    /// The row of the line that begins on a half line.
    pub fn row(self, half_line: i32) -> Option<u16> {
        let row = (half_line - i32::from(self.top)) >> 1;
        u16::try_from(row).ok().filter(|&row| row < self.rows)
    }
}

/// Which lines of an interlaced display a frame holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Upper,
    Lower,
}

/// The output pixels. They are no part of a state: a frame run from its start draws all of its own.
pub struct Screen {
    window: Window,
    aspect: f32,
    strokes: Strokes,
    grid: Grid,
    /// The last finished field, and where each row's words are in it, if they can be retouched.
    pixels: Vec<u32>,
    runs: Vec<Option<Run>>,
    /// Which field of an interlaced display that was, and when it ended.
    last_field: Option<(Field, Tick)>,
    woven: Vec<u32>,
    /// A row's pixels on their way to being stretched.
    spare: [u32; LINE_WORDS],
}

impl Screen {
    pub fn new(region: Region) -> Self {
        let window = Window::of(region);
        // The rate at which the pixels of a field are square, by the television standards.
        let square_pixels_per_second = match region {
            Region::Ntsc => 135e6 / 22.0,
            Region::Pal => 7.375e6,
        };
        let seconds = Window::WIDTH as f64 / region.ticks_per_second() as f64;
        let aspect = (seconds * square_pixels_per_second / f64::from(window.rows)) as f32;
        let rows = usize::from(window.rows);
        Self {
            window,
            aspect,
            strokes: Strokes::new(rows),
            grid: window.grid(USUAL_COLUMN),
            pixels: vec![BLACK; Window::WIDTH * rows],
            runs: vec![None; rows],
            last_field: None,
            woven: vec![BLACK; Window::WIDTH * 2 * rows],
            spare: [BLACK; _],
        }
    }

    /// The last finished frame.
    pub fn picture(&self) -> Picture<'_> {
        let (width, rows) = (self.grid.columns, usize::from(self.window.rows));
        let (pixels, height) =
            if self.last_field.is_some() { (&self.woven, 2 * rows) } else { (&self.pixels, rows) };
        Picture { pixels: &pixels[..width * height], width, height, aspect: self.aspect, scale: 1 }
    }

    /// Forgets what has been drawn since the last finished frame, which a loaded state may have left behind.
    pub(super) fn begin_frame(&mut self) {
        self.strokes.begin_frame();
    }

    #[inline]
    pub(super) fn record(&mut self, row: u16, is_first: bool, style: Style, line: &Line) -> Option<usize> {
        (row < self.window.rows).then(|| self.strokes.record(row.into(), is_first, style, line))
    }

    /// Returns whether the field is woven with the one before. `tuned` changes only how long the host takes.
    #[inline(never)]
    pub(super) fn finish_frame(&mut self, field: Option<Field>, time: Range<Tick>, tuned: bool) -> bool {
        let widths = self.strokes.drawn().map(|style| style.pixel_width);
        let grid = self.window.grid(widths.reduce(common_divisor).unwrap_or(USUAL_COLUMN));
        let same_grid = std::mem::replace(&mut self.grid, grid) == grid;
        with_vectors!(_ => self.paint(if tuned && same_grid { 0 } else { RESTYLED }));
        let before = std::mem::replace(&mut self.last_field, field.map(|field| (field, time.end)));
        let Some(field) = field else { return false };
        let weaves = same_grid && before.is_some_and(|(last, ended)| last != field && ended == time.start);
        weave(&self.pixels[..grid.columns * self.runs.len()], grid.columns, field, weaves, &mut self.woven);
        weaves
    }

    /// Paints the frame that has just been finished again, with its detail.
    pub fn enlarge(&self, fine: &mut FineScreen, weaves: bool) {
        let interlace = self.last_field.map(|(field, _)| (field, weaves));
        fine.paint(&self.pixels[..self.grid.columns * self.runs.len()], self.grid, &self.strokes, interlace);
    }

    /// Brings the field's pixels up to date. `changes` are taken to have happened in every row.
    #[inline(always)]
    fn paint(&mut self, changes: u64) {
        let rows = self.pixels.chunks_exact_mut(self.grid.columns).zip(&mut self.runs);
        for (row, (pixels, run)) in rows.enumerate() {
            let changes = changes | self.strokes.take_changes(row);
            if changes == 0 {
                continue;
            }
            let [first, second] = self.strokes.of_row(row).map(|number| self.strokes.get(number));
            if let (..RESTYLED, Some(run), Some((style, words))) = (changes, &run, first) {
                run.retouch(style.encoding, words, changes, pixels);
                continue;
            }
            if first.is_none() {
                pixels.fill(BLACK);
            }
            for (stroke, is_first) in [(first, true), (second, false)] {
                let Some((style, words)) = stroke else { continue };
                let columns = Columns::new(self.grid, style);
                if is_first {
                    pixels[..columns.shown.start].fill(style.border);
                }
                columns.paint(style, words, pixels, &mut self.spare);
                *run = columns.run(style.encoding);
            }
        }
    }
}

fn common_divisor(a: u16, b: u16) -> u16 {
    if b == 0 || a == b { a } else { common_divisor(b, a % b) }
}

/// Spreads a field's rows over every other row of `woven`. Those between are kept, or repeat the field's.
pub fn weave(pixels: &[u32], width: usize, field: Field, keep: bool, woven: &mut [u32]) {
    let lower = usize::from(field == Field::Lower);
    for (row, to) in woven[..2 * pixels.len()].chunks_exact_mut(width).enumerate() {
        if !keep || row % 2 == lower {
            to.copy_from_slice(&pixels[row.saturating_sub(lower) / 2 * width..][..width]);
        }
    }
}
