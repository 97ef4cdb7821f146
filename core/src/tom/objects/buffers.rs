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
        if let Some(word) = self.words_from(offset).first_mut() {
            *word = value;
        }
    }

    /// Writes the words of a phrase that have a byte in `lanes`. Some programs write every pixel this way.
    #[inline(always)]
    pub fn write_phrase(&mut self, offset: u32, phrase: u64, lanes: u8) {
        let Some(words) = self.words_from(offset & !7).first_chunk_mut::<4>() else { return };
        for (number, word) in words.iter_mut().enumerate() {
            let new = (phrase >> (48 - 16 * number)) as u16;
            *word = std::hint::select_unpredictable(lanes << (2 * number) & 0xC0 != 0, new, *word);
        }
    }

    /// The words go no further than the end of a line buffer, or of the look-up table's second copy.
    #[inline]
    pub fn write_words(&mut self, offset: u32, words: &[[u8; 2]]) {
        let to = self.words_from(offset);
        let (words, rest) = words.split_at(to.len().min(words.len()));
        to.iter_mut().zip(words).for_each(|(to, word)| *to = u16::from_be_bytes(*word));
        if offset < Self::LINE_A {
            self.clut.iter_mut().zip(rest).for_each(|(to, word)| *to = u16::from_be_bytes(*word));
        }
    }

    /// Up to the end of the table or the line buffer.
    #[inline(always)]
    fn words_from(&mut self, offset: u32) -> &mut [u16] {
        match self.locate(offset) {
            (None, index) => &mut self.clut[index..],
            (Some(line), index) => within_margins(&mut self.lines[line]).get_mut(index..).unwrap_or_default(),
        }
    }

    /// The line buffer at an offset, or none for the look-up table, and the word in it.
    #[inline(always)]
    fn locate(&self, offset: u32) -> (Option<usize>, usize) {
        let word = (offset % Self::LINE_A / 2) as usize;
        match offset {
            Self::LINE_DRAWN.. => (Some(usize::from(self.drawing_b)), word),
            Self::LINE_A.. => (Some(usize::from(offset >= Self::LINE_B)), word),
            _ => (None, word % self.clut.len()),
        }
    }

    pub fn clut(&self) -> &Clut {
        &self.clut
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_and_phrases_land_where_their_words_would() {
        let mut random = fastrand::Rng::with_seed(0);
        let [mut singly, mut together] = [(); 2].map(|()| Buffers::default());
        for _ in 0..500 {
            let offset = random.u32(Buffers::CLUT..Buffers::END) & !1;
            let count = random.u32(..=(Buffers::LINE_A - offset % Buffers::LINE_A) / 2);
            let words: Vec<_> = (0..count).map(|_| random.u16(..).to_be_bytes()).collect();
            together.write_words(offset, &words);
            for (offset, word) in (offset..).step_by(2).zip(words) {
                singly.write(offset, u16::from_be_bytes(word));
            }
            let (phrase, lanes) = (random.u64(..), random.u8(..));
            together.write_phrase(offset & !7, phrase, lanes);
            for word in (0..4).filter(|word| lanes >> (6 - 2 * word) & 3 != 0) {
                singly.write((offset & !7) + 2 * word, (phrase >> (48 - 16 * word)) as u16);
            }
            assert!((singly.clut, singly.lines) == (together.clut, together.lines), "{offset:#x}");
        }
    }
}
