//! The memory beside the object processor: the colour look-up table and the two line buffers.

/// A line buffer holds 360 longs.
pub const LINE_WORDS: usize = 720;

pub type Line = [u16; LINE_WORDS];
/// Room at each end of a line buffer for a vector that reaches past it. Nothing there ever changes.
pub const MARGIN: usize = 16;
pub type Canvas = [u16; MARGIN + LINE_WORDS + MARGIN];
pub type Clut = [u16; 256];

#[derive(Clone)]
pub struct Buffers {
    /// The chip has two tables, so as to look up two pixels at once, but every write goes to both.
    clut: Clut,
    lines: [Canvas; 2],
    /// The object processor draws in line buffer B while A is shown, and the other way round.
    drawing_b: bool,
}

crate::state::fields!(Buffers { clut, lines, drawing_b });

impl Default for Buffers {
    fn default() -> Self {
        Self { clut: [0; _], lines: [[0; _]; 2], drawing_b: false }
    }
}

impl Buffers {
    /// Offsets from Tom's base address.
    pub const CLUT: u32 = 0x400;
    pub const LINE_A: u32 = 0x800;
    pub const LINE_B: u32 = 0x1000;
    pub const LINE_DRAWN: u32 = 0x1800;
    pub const END: u32 = 0x2000;

    pub fn read(&self, offset: u32) -> u16 {
        let word = match self.locate(offset) {
            (None, index) => self.clut.get(index),
            (Some(line), index) => self.lines[line][MARGIN..][..LINE_WORDS].get(index),
        };
        word.copied().unwrap_or(0)
    }

    #[inline]
    pub fn write(&mut self, offset: u32, value: u16) {
        let word = match self.locate(offset) {
            (None, index) => self.clut.get_mut(index),
            (Some(line), index) => within_margins(&mut self.lines[line]).get_mut(index),
        };
        if let Some(word) = word {
            *word = value;
        }
    }

    /// The line buffer at an offset, or none for the look-up table, and the word in it.
    #[inline]
    fn locate(&self, offset: u32) -> (Option<usize>, usize) {
        let word = (offset % Self::LINE_A / 2) as usize;
        match offset {
            ..Self::LINE_A => (None, word % self.clut.len()),
            Self::LINE_A..Self::LINE_B => (Some(0), word),
            Self::LINE_B..Self::LINE_DRAWN => (Some(1), word),
            Self::LINE_DRAWN.. => (Some(usize::from(self.drawing_b)), word),
        }
    }

    pub fn swap(&mut self) {
        self.drawing_b = !self.drawing_b;
    }

    /// Stopping the time base leaves line buffer A as the one to draw in.
    pub fn reset(&mut self) {
        self.drawing_b = false;
    }

    pub fn shown(&mut self) -> &mut Line {
        within_margins(&mut self.lines[usize::from(!self.drawing_b)])
    }

    pub(super) fn canvas(&mut self) -> (&mut Line, &Clut) {
        let (canvas, clut) = self.canvas_with_margins();
        (within_margins(canvas), clut)
    }

    #[inline]
    pub(super) fn canvas_with_margins(&mut self) -> (&mut Canvas, &Clut) {
        (&mut self.lines[usize::from(self.drawing_b)], &self.clut)
    }
}

#[inline]
fn within_margins(canvas: &mut Canvas) -> &mut Line {
    canvas[MARGIN..].first_chunk_mut().expect("a canvas holds a line")
}
