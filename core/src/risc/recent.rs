//! Remembers how the instructions that were last stepped came out of the decoder and the pipeline.
//!
//! Code in main RAM is always stepped, since its time goes on fetching and no block could plan that.

use super::Unit;
use super::decode::Instruction;
use super::pipeline::Pipeline;

const ENTRIES: usize = 2048;

#[derive(Clone, Copy)]
struct Entry {
    before: Pipeline,
    issued: (Instruction, Pipeline),
}

/// By address, and checked on each use.
pub struct Recent(Box<[Option<Entry>]>);

impl Recent {
    pub fn new() -> Self {
        Self(vec![None; ENTRIES].into())
    }

    /// [`Pipeline::after`].
    #[inline(always)]
    pub fn issue(
        &mut self,
        unit: Unit,
        word: u16,
        address: u32,
        before: &Pipeline,
    ) -> (Instruction, Pipeline) {
        let entry = &mut self.0[address as usize / 2 % ENTRIES];
        match entry {
            Some(Entry { before: last, issued })
                if (issued.0.word, issued.0.address) == (word, address) && last == before =>
            {
                *issued
            }
            _ => entry.insert(Entry { before: *before, issued: before.after(unit, word, address) }).issued,
        }
    }
}
