//! The television: a fixed window on the raster, and the pixels that the beam leaves in it.
//!
//! A column is as wide as the program's pixels. When those change within a frame, the columns narrow until
//! every width is a whole number of them.
//!
//! An interlaced picture has twice the rows: this field's lines, woven with those of the field before. Where there
//! is none to weave with, as just after a state is loaded, each line fills two rows.

use std::ops::Range;

use super::painted::{Layout, Painted};
use crate::clock::{Region, Tick};
use crate::picture::Picture;
use crate::tom::colour::Encoding;
use crate::tom::objects::LINE_WORDS;

const BLACK: u32 = 0;
/// The width of a column in a frame that shows nothing: that of most programs' pixels.
const USUAL_COLUMN: usize = 4;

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

    /// The row of the line that begins on a half line.
    pub fn row(self, half_line: i32) -> Option<u16> {
        let row = (half_line - i32::from(self.top)) >> 1;
        u16::try_from(row).ok().filter(|&row| row < self.rows)
    }
}

/// What the beam draws in one row, from its start to the right edge.
pub struct Stroke<'a> {
    pub row: usize,
    /// Whether what is left of the start is border too, and not an earlier stroke's.
    pub whole_row: bool,
    pub words: &'a [u16],
    pub style: Style,
}

/// Places are in ticks from the line's start.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub start: i32,
    pub encoding: Encoding,
    pub pixel_width: usize,
    pub border: u32,
    pub blanks: [Range<i32>; 2],
}

struct Frame {
    pixels: Vec<u32>,
    /// In ticks.
    column_width: usize,
    /// How many rows, from the top, hold this frame's pixels.
    rows: usize,
    /// What the rows were last painted from, two frames ago.
    painted: Painted,
}

impl Frame {
    fn new(window: Window) -> Self {
        let rows = usize::from(window.rows);
        let pixels = vec![BLACK; Window::WIDTH * 2 * rows];
        Self { pixels, column_width: USUAL_COLUMN, rows, painted: Painted::new(rows) }
    }

    fn width(&self) -> usize {
        Window::WIDTH.div_ceil(self.column_width)
    }

    /// Makes sure of this many rows. Those that the beam passed over are black.
    fn extend(&mut self, rows: usize) {
        if self.rows < rows {
            let width = self.width();
            self.pixels[self.rows * width..rows * width].fill(BLACK);
            self.painted.forget(self.column_width, self.rows..rows);
            self.rows = rows;
        }
    }

    /// Makes the columns fit pixels of this width as well as those that are drawn.
    fn admit(&mut self, pixel_width: usize, spare: &mut [u32]) {
        if self.rows == 0 {
            self.column_width = pixel_width;
        }
        if self.column_width == pixel_width || pixel_width.is_multiple_of(self.column_width) {
            return;
        }
        let (old_column, old_width) = (self.column_width, self.width());
        let fits = |column: &usize| old_column.is_multiple_of(*column) && pixel_width.is_multiple_of(*column);
        self.column_width = (1..old_column).rfind(fits).unwrap_or(1);
        self.painted.forget_all();
        let (parts, width) = (old_column / self.column_width, self.width());
        for row in (0..self.rows).rev() {
            spare[..old_width].copy_from_slice(&self.pixels[row * old_width..][..old_width]);
            stretch(spare, parts, &mut self.pixels[row * width..][..width]);
        }
    }

    /// Spreads a field's lines over every other row. The rows between come from `other`, or repeat the lines.
    fn interlace(&mut self, field: Field, other: Option<&Self>) {
        let (width, lower) = (self.width(), usize::from(field == Field::Lower));
        let pixels = |row: usize| row * width..(row + 1) * width;
        self.painted.forget_all();
        self.rows *= 2;
        for row in (0..self.rows).rev() {
            match other.filter(|_| row % 2 != lower) {
                Some(other) => self.pixels[pixels(row)].copy_from_slice(&other.pixels[pixels(row)]),
                None => self.pixels.copy_within(pixels(row.saturating_sub(lower) / 2), row * width),
            }
        }
    }
}

/// Fills `to` with pixels, each repeated so many times.
fn stretch(pixels: &[u32], times: usize, to: &mut [u32]) {
    #[inline(always)]
    fn run(pixels: &[u32], times: usize, to: &mut [u32]) {
        let whole = to.len() / times;
        let (to, rest) = to.split_at_mut(whole * times);
        to.chunks_exact_mut(times).zip(pixels).for_each(|(to, &pixel)| to.fill(pixel));
        rest.fill(pixels.get(whole).copied().unwrap_or(BLACK));
    }
    // Doubling is the usual case: a coarse 3D view above a fine status bar.
    if times == 2 { run(pixels, 2, to) } else { run(pixels, times, to) }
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
    drawing: Frame,
    finished: Frame,
    /// Which field the finished frame is, and when it ended.
    last_field: Option<(Field, Tick)>,
    /// A row's pixels on their way to being stretched.
    spare: Vec<u32>,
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
        Self {
            window,
            aspect,
            drawing: Frame { rows: 0, ..Frame::new(window) },
            finished: Frame::new(window),
            last_field: None,
            spare: vec![BLACK; LINE_WORDS],
        }
    }

    /// The last finished frame.
    pub fn picture(&self) -> Picture<'_> {
        let (width, height) = (self.finished.width(), self.finished.rows);
        Picture { pixels: &self.finished.pixels[..width * height], width, height, aspect: self.aspect }
    }

    /// Forgets what has been drawn since the last finished frame, which a loaded state may have left behind.
    pub(super) fn begin_frame(&mut self) {
        (self.drawing.rows, self.drawing.column_width) = (0, USUAL_COLUMN);
    }

    pub(super) fn finish_frame(&mut self, field: Option<Field>, time: Range<Tick>) {
        self.drawing.extend(self.window.rows.into());
        if let Some(field) = field {
            let follows = self.last_field.is_some_and(|(last, ended)| last != field && ended == time.start);
            let matches = follows && self.finished.column_width == self.drawing.column_width;
            self.drawing.interlace(field, matches.then_some(&self.finished));
        }
        self.last_field = field.map(|field| (field, time.end));
        std::mem::swap(&mut self.drawing, &mut self.finished);
        self.begin_frame();
    }

    /// `tuned` changes only how long the host takes.
    #[inline]
    pub(super) fn paint(&mut self, stroke: &Stroke, tuned: bool) {
        if stroke.row >= self.window.rows.into() {
            return;
        }
        let frame = &mut self.drawing;
        frame.admit(stroke.style.pixel_width, &mut self.spare);
        frame.extend(stroke.row + usize::from(!stroke.whole_row));
        frame.rows = frame.rows.max(stroke.row + 1);
        if !(tuned && frame.painted.retouch(stroke, frame.column_width, &mut frame.pixels)) {
            self.paint_afresh(stroke);
        }
    }

    #[inline(never)]
    fn paint_afresh(&mut self, stroke: &Stroke) {
        let (frame, style) = (&mut self.drawing, &stroke.style);
        let (width, column_width) = (frame.width(), frame.column_width as i32);
        let row = &mut frame.pixels[stroke.row * width..][..width];

        // A column shows what the beam draws at its middle.
        let origin = i32::from(self.window.left) + column_width / 2;
        let column = |place: i32| (place - origin + column_width - 1).div_euclid(column_width);
        let clipped = |column: i32| column.clamp(0, width as i32) as usize;
        let repeat = style.pixel_width / frame.column_width;
        let words_per_pixel = style.encoding.words_per_pixel();
        let first = column(style.start);
        let (left, right) =
            (clipped(first), clipped(first + (stroke.words.len() / words_per_pixel * repeat) as i32));
        let hidden = (-first).max(0) as usize;

        if stroke.whole_row {
            row[..left].fill(style.border);
        }
        if repeat == 1 {
            let words = stroke.words.get(hidden * words_per_pixel..).unwrap_or_default();
            style.encoding.convert(words, &mut row[left..right]);
        } else if left < right {
            style.encoding.convert(stroke.words, &mut self.spare);
            // The window's edge may cut the first pixel.
            let (cut, rest) = row[left..right].split_at_mut((repeat - hidden % repeat).min(right - left));
            cut.fill(self.spare[hidden / repeat]);
            stretch(&self.spare[hidden / repeat + 1..], repeat, rest);
        }
        row[right..].fill(style.border);
        let blanks =
            style.blanks.clone().map(|blank| clipped(column(blank.start))..clipped(column(blank.end)));
        for blank in &blanks {
            row[blank.clone()].fill(BLACK);
        }

        // The columns that show a word each. Blanking normally takes some off their ends, and no more.
        let shown = blanks.iter().try_fold(left..right, |shown, blank| match blank {
            _ if blank.is_empty() || blank.end <= shown.start || blank.start >= shown.end => Some(shown),
            _ if blank.start <= shown.start => Some(blank.end..shown.end),
            _ if blank.end >= shown.end => Some(shown.start..blank.start),
            _ => None,
        });
        let simple = stroke.whole_row && repeat == 1 && words_per_pixel == 1;
        match shown.filter(|shown| simple && !shown.is_empty()) {
            Some(shown) => {
                let (first_word, first_pixel) =
                    (hidden + shown.start - left, stroke.row * width + shown.start);
                frame.painted.note(
                    stroke,
                    frame.column_width,
                    Layout { first_word, first_pixel, count: shown.len() },
                );
            }
            None => frame.painted.forget(frame.column_width, stroke.row..stroke.row + 1),
        }
    }
}
