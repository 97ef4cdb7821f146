//! What each row of a frame was last painted from. Most of a picture is as it was, and comparing a word costs a
//! tenth of converting it.

use std::ops::Range;

use fearless_simd::{prelude::*, u16x32};

use super::screen::{Stroke, Style};
use crate::tom::colour::Encoding;
use crate::tom::objects::{LINE_WORDS, Line};
use crate::vectors::with_vectors;

/// The words that are compared at once.
const PIECE: usize = 32;

/// Which of a stroke's words show in which of the frame's pixels, one in each.
#[derive(Clone, Copy)]
pub struct Layout {
    pub first_word: usize,
    pub first_pixel: usize,
    pub count: usize,
}

#[derive(Clone)]
struct Row {
    era: u64,
    style: Style,
    length: usize,
    layout: Layout,
}

pub struct Painted {
    rows: Vec<Option<Row>>,
    words: Vec<Line>,
    /// Counts the times that all was forgotten.
    era: u64,
    column_width: usize,
}

impl Painted {
    pub fn new(rows: usize) -> Self {
        Self { rows: vec![None; rows], words: vec![[0; LINE_WORDS]; rows], era: 0, column_width: 0 }
    }

    pub fn forget_all(&mut self) {
        self.era += 1;
    }

    /// These rows have been written. With another width, they lie over any of the others.
    pub fn forget(&mut self, column_width: usize, rows: Range<usize>) {
        if std::mem::replace(&mut self.column_width, column_width) != column_width {
            self.forget_all();
        }
        self.rows[rows].fill(None);
    }

    pub fn note(&mut self, stroke: &Stroke, column_width: usize, layout: Layout) {
        self.forget(column_width, 0..0);
        let (style, length) = (stroke.style.clone(), stroke.words.len());
        self.rows[stroke.row] = Some(Row { era: self.era, style, length, layout });
        self.words[stroke.row][..layout.count]
            .copy_from_slice(&stroke.words[layout.first_word..][..layout.count]);
    }

    /// Converts the words that have changed, if nothing else has. Returns whether that was so.
    #[inline]
    pub fn retouch(&mut self, stroke: &Stroke, column_width: usize, pixels: &mut [u32]) -> bool {
        let Some(row) = &self.rows[stroke.row] else { return false };
        let same = (row.era, self.column_width, row.length) == (self.era, column_width, stroke.words.len());
        if !(same && stroke.whole_row && row.style == stroke.style) {
            return false;
        }
        let Layout { first_word, first_pixel, count } = row.layout;
        let (new, old) = (&stroke.words[first_word..][..count], &mut self.words[stroke.row][..count]);
        let pixels = &mut pixels[first_pixel..][..count];
        with_vectors!(simd => match stroke.style.encoding {
            Encoding::Cry => convert_changes(simd, Encoding::Cry, new, old, pixels),
            Encoding::Mixed => convert_changes(simd, Encoding::Mixed, new, old, pixels),
            _ => convert_changes(simd, Encoding::Rgb16, new, old, pixels),
        });
        true
    }
}

#[inline(always)]
fn convert_changes(simd: impl Simd, encoding: Encoding, new: &[u16], old: &mut [u16], pixels: &mut [u32]) {
    let ((new, new_rest), (old, old_rest)) = (new.as_chunks::<PIECE>(), old.as_chunks_mut());
    let (pixels, pixels_rest) = pixels.as_chunks_mut::<PIECE>();
    for ((new, old), pixels) in new.iter().zip(old).zip(pixels) {
        if u16x32::load_array(simd, *new).simd_eq(u16x32::load_array(simd, *old)).any_false() {
            *old = *new;
            encoding.convert(new, pixels);
        }
    }
    if !new_rest.is_empty() && new_rest != old_rest {
        old_rest.copy_from_slice(new_rest);
        encoding.convert(new_rest, pixels_rest);
    }
}
