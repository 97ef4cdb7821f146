//! A processor's own RAM, which knows who must hear of a change to each long.

use crate::bus::map::DSP_RAM_SIZE;
use crate::state::{Field, Reader, StateError, Writer};

/// The GPU uses the first half.
const SIZE: usize = DSP_RAM_SIZE as usize;

/// In a long's mark: the other processors that have read it since it last changed.
const WATCHERS: u8 = 0x0F;
/// In a long's mark: a decoded block holds its high or its low word.
const CODE_HIGH: u8 = 0x80;
const CODE_LOW: u8 = 0x40;

pub struct LocalRam {
    bytes: [u8; SIZE],
    marks: [u8; SIZE / 4],
    /// Goes up whenever a word marked as code changes. Not part of a state.
    pub(super) generation: u64,
}

impl LocalRam {
    pub(super) fn new() -> Self {
        Self { bytes: [0; SIZE], marks: [0; SIZE / 4], generation: 1 }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(always)]
    pub(super) fn word(&self, offset: usize) -> u16 {
        u16::from_be_bytes(self.bytes.as_chunks().0[offset % SIZE / 2])
    }

    #[inline(always)]
    pub fn long(&self, offset: usize) -> u32 {
        u32::from_be_bytes(self.bytes.as_chunks().0[offset % SIZE / 4])
    }

    #[inline(always)]
    pub(super) fn is_marked(&self, offset: usize) -> bool {
        self.marks[offset % SIZE / 4] != 0
    }

    #[inline(always)]
    pub(super) fn write_unmarked(&mut self, offset: usize, value: u32) {
        self.bytes.as_chunks_mut().0[offset % SIZE / 4] = value.to_be_bytes();
    }

    /// Returns whether decoded code changed.
    #[inline]
    pub(super) fn write(&mut self, offset: usize, value: u32) -> bool {
        let change = self.long(offset) ^ value;
        let changed = (u8::from(change >> 16 != 0) * CODE_HIGH) | (u8::from(change as u16 != 0) * CODE_LOW);
        self.write_unmarked(offset, value);
        let mark = &mut self.marks[offset % SIZE / 4];
        let stale = *mark & changed != 0;
        *mark &= !changed;
        self.generation += u64::from(stale);
        stale
    }

    /// `watchers` has a bit, below bit 4, for each.
    pub fn watch(&mut self, offset: usize, watchers: u8) {
        self.marks[offset % SIZE / 4] |= watchers;
    }

    pub(super) fn take_watchers(&mut self, offset: usize) -> u8 {
        let mark = &mut self.marks[offset % SIZE / 4];
        std::mem::replace(mark, *mark & !WATCHERS) & WATCHERS
    }

    pub(super) fn mark_code(&mut self, offset: usize) {
        self.marks[offset % SIZE / 4] |= if offset & 2 == 0 { CODE_HIGH } else { CODE_LOW };
    }
}

impl Field for LocalRam {
    fn save(&self, out: &mut Writer) {
        out.put(&self.bytes);
        out.put(&self.marks.map(|mark| mark & WATCHERS));
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        // Decoded blocks stay, and each checks its words again before it next runs.
        self.generation += 1;
        self.bytes = *from.take()?;
        self.marks = from.take()?.map(|mark: u8| mark & WATCHERS);
        Ok(())
    }
}
