//! The cells of a line buffer's words.

use std::ops::Range;

use super::{Cell, Dot};
use crate::tom::objects::LINE_WORDS;

const NO_CELL: u32 = u32::MAX;

/// Its room is allocated when it first has a cell.
#[derive(Clone, Default)]
pub struct FineLine {
    /// No word outside this has a cell.
    span: Range<usize>,
    /// What each word with a cell held when it got it. A word that is written over the bus gives itself away.
    words: Vec<u32>,
    dots: Vec<Dot>,
}

impl FineLine {
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn clear(&mut self) {
        self.words[std::mem::take(&mut self.span)].fill(NO_CELL);
    }

    /// The cell of a word that now holds `word`.
    #[inline(always)]
    pub fn get<const N: usize>(&self, x: usize, word: u16) -> Option<&Cell<N>> {
        (self.words.get(x) == Some(&word.into())).then(|| &self.dots.as_chunks().0.as_chunks().0[x])
    }

    /// The dots of these words, cell after cell.
    #[inline(always)]
    pub fn dots<const N: usize>(&self, words: Range<usize>) -> &[Dot] {
        &self.dots[words.start * N * N..words.end * N * N]
    }

    /// Makes ready for cells among these words.
    pub fn open(&mut self, words: Range<usize>, scale: usize) {
        self.words.resize(LINE_WORDS, NO_CELL);
        self.dots.resize(LINE_WORDS * scale * scale, Dot::default());
        let Range { start, end } = if self.span.is_empty() { words.clone() } else { self.span() };
        self.span = start.min(words.start)..end.max(words.end);
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, x: usize, word: u16, cell: &Cell<N>) {
        self.words[x] = word.into();
        self.dots.as_chunks_mut().0.as_chunks_mut().0[x] = *cell;
    }

    #[inline(always)]
    pub fn remove(&mut self, words: Range<usize>) {
        self.words.get_mut(words).unwrap_or_default().fill(NO_CELL);
    }
}
