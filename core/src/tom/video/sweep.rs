//! The pixel generator: the beam's sweep from one start of the display to the next.
//!
//! A sweep is painted when it is over, in one mode and with one border. A write to either counts if it comes
//! in the first half of the sweep, so that most of the line is right when a GPU object changes the mode.

use super::beam::Beam;
use super::registers::*;
use super::screen::{Screen, Window};
use super::strokes::Style;
use crate::clock::Tick;
use crate::tom::objects::{LINE_WORDS, Line};
use crate::vectors::with_vectors;

#[derive(Clone)]
pub struct Sweep {
    began: Tick,
    /// The picture's row, unless the beam is blanked or outside it, or the sweep has been painted.
    row: Option<u16>,
    /// Where in the row it starts, and whether it is the row's first.
    place: i16,
    first: bool,
    /// For how many ticks the line buffer is shown.
    length: u16,
    mode: Mode,
    border: u32,
    /// The line buffer as it was before it was cleared.
    words: Line,
}

crate::state::fields!(Sweep { began, row, place, first, length, mode, border, words });

impl Default for Sweep {
    fn default() -> Self {
        let mode = Mode::default();
        Self { began: 0, row: None, place: 0, first: false, length: 0, mode, border: 0, words: [0; _] }
    }
}

impl Sweep {
    /// Starts a sweep that shows `line`, or only the border.
    pub fn begin(&mut self, beam: &Beam, registers: &Registers, window: Window, line: Option<&mut Line>) {
        let place = beam.place(registers);
        // A display that starts to the right of the picture is seen on the next row.
        let line_ticks = 2 * registers.half_line() as i16;
        let in_row = |place: u16| place as i16 - if place >= window.right() { line_ticks } else { 0 };
        let row_began = beam.line_began() + 2 * i32::from(in_row(place) < 0);

        self.began = beam.time;
        self.row = window.row(row_began).filter(|_| !beam.blanked);
        self.place = in_row(place);
        let [one_start, other_start] = registers.display_starts().unwrap_or_default();
        self.first = self.place <= in_row(one_start).min(in_row(other_start));
        (self.mode, self.border, self.length) = (registers.mode(), registers.border(), 0);
        if let Some(line) = line {
            let until = |end| if end == place { line_ticks as u16 } else { registers.distance(place, end) };
            let display_end = registers.display_end().unwrap_or(place);
            self.length = until(one_start).min(until(other_start)).min(until(display_end));
            with_vectors!(_ => {
                if self.row.is_some() {
                    self.words = *line;
                }
                self.clear(beam.time, registers, line);
            });
        }
    }

    /// Takes in a write to VMODE or the border colour.
    pub fn restyle(&mut self, now: Tick, registers: &Registers) {
        if now.saturating_sub(self.began) < Tick::from(self.length / 2) {
            (self.mode, self.border) = (registers.mode(), registers.border());
        }
    }

    /// Puts BG in the part of the shown line buffer that is read from `now` on. The rest of the buffer, past
    /// the end of the display, is never cleared.
    #[inline(always)]
    pub fn clear(&self, now: Tick, registers: &Registers, line: &mut Line) {
        let mode = registers.mode();
        let elapsed = now.saturating_sub(self.began);
        if mode.clears() && elapsed < Tick::from(self.length) {
            let words = |ticks: u16| (2 * usize::from(ticks.div_ceil(mode.ticks_per_long()))).min(LINE_WORDS);
            line[words(elapsed as u16)..words(self.length - 1)].fill(registers.get(BG));
        }
    }

    /// Gives the sweep to the screen, and returns the number of its stroke.
    pub fn record(&mut self, registers: &Registers, screen: &mut Screen) -> Option<usize> {
        let row = self.row.take()?;
        let (encoding, pixel_width) = (self.mode.encoding(), self.mode.pixel_width());
        let words = usize::from(self.length.div_ceil(pixel_width)) * encoding.words_per_pixel();
        let style = Style {
            start: i32::from(self.place) + i32::from(self.mode.latency()),
            encoding,
            pixel_width,
            words: words.min(LINE_WORDS) as u16,
            border: self.border,
            blanks: registers.blanks(),
        };
        screen.record(row, self.first, style, &self.words)
    }
}
