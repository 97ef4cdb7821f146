//! A processor's own RAM, which knows who must hear of a change to each long.

use crate::bus::map::DSP_RAM_SIZE;
use crate::state::{Field, Reader, StateError, Writer};

/// The GPU uses the first half.
const SIZE: usize = DSP_RAM_SIZE as usize;
/// The bytes in a line of [`LocalRam::dirty_lines`].
pub const LINE: usize = SIZE / u128::BITS as usize;

/// In a long's mark: the other processors that have read it since it last changed.
const WATCHERS: u8 = 0x0F;
/// In a long's mark: a decoded block holds its high or its low word.
const CODE_HIGH: u8 = 0x80;
const CODE_LOW: u8 = 0x40;

pub struct LocalRam {
    pub(super) bytes: [u8; SIZE],
    pub(super) marks: [u8; SIZE / 4],
    /// A bit for each line in which a word marked as code may have changed. Not part of a state.
    pub(super) dirty_lines: u128,
}

impl LocalRam {
    pub(super) fn new() -> Self {
        Self { bytes: [0; SIZE], marks: [0; SIZE / 4], dirty_lines: u128::MAX }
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
    pub(super) fn four_bytes(&self, offset: usize) -> u32 {
        self.bytes[offset % SIZE..].first_chunk().map_or(0, |&bytes| u32::from_be_bytes(bytes))
    }

    #[inline(always)]
    pub(super) fn marks(&self, offset: usize) -> u8 {
        self.marks[offset % SIZE / 4]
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
        if stale {
            self.dirty_lines |= 1 << (offset % SIZE / LINE);
        }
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
        self.dirty_lines = u128::MAX;
        self.bytes = *from.take()?;
        self.marks = from.take()?.map(|mark: u8| mark & WATCHERS);
        Ok(())
    }
}
