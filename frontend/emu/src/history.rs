//! What rewinding goes back through: the state that each frame started from, and the controls that it read.
//!
//! Only the newest state is whole. Each older one is the blocks in which it differs from the next, XORed and
//! compressed, so the oldest can be forgotten at no cost. A state holds no picture: a frame is seen again by
//! running it again.

use std::collections::VecDeque;

use lz4_flex::block::{CompressTable, compress_into_with_table, decompress_into, get_maximum_output_size};
use onca_core::Jaguar;

use crate::input::Players;

const BLOCK: usize = 256;
/// A block's number, then its bytes.
const RECORD: usize = size_of::<u32>() + BLOCK;
/// The list of frames has room for one to every so many bytes of the budget.
const BUDGET_PER_FRAME: usize = 4096;

#[derive(Default)]
pub struct History {
    budget: usize,
    /// Made at the first frame, when the size of a state is known, and never grown.
    store: Option<Store>,
    /// Whether the store's `next` is the console as it is now.
    marked: bool,
}

struct Store {
    /// The start of the last frame, and its controls.
    newest: Vec<u8>,
    controls: Option<Players>,
    /// The start of the coming frame.
    next: Vec<u8>,
    /// For each earlier frame: how many of `deltas`' bytes lead to its start, and its controls.
    frames: VecDeque<(usize, Players)>,
    deltas: VecDeque<u8>,
    plain: Vec<u8>,
    packed: Vec<u8>,
    table: Box<CompressTable>,
}

impl History {
    pub fn set_budget(&mut self, budget: usize) {
        if budget != self.budget {
            *self = Self { budget, ..Self::default() };
        }
    }

    pub fn clear(&mut self) {
        (self.store, self.marked) = (None, false);
    }

    /// How many frames there are to go back to.
    pub fn len(&self) -> usize {
        self.store.as_ref().map_or(0, |store| store.frames.len())
    }

    /// Notes the state that the coming frame starts from, unless that is done.
    pub fn mark(&mut self, jaguar: &Jaguar) {
        if self.budget > 0 && !self.marked {
            let store = self.store.get_or_insert_with(|| Store::new(jaguar.state_size(), self.budget));
            self.marked = jaguar.save_state(&mut store.next).is_ok();
        }
    }

    /// The console may have been changed since it was marked.
    pub fn unmark(&mut self) {
        self.marked = false;
    }

    /// The frame that was marked has run, with these controls.
    pub fn record(&mut self, controls: Players) {
        self.marked = false;
        if let Some(store) = &mut self.store {
            store.push(controls);
        }
    }

    /// Puts the console at the start of the frame before the last, and returns that frame's controls.
    pub fn step_back(&mut self, jaguar: &mut Jaguar) -> Option<Players> {
        self.marked = false;
        let store = self.store.as_mut()?;
        let controls = store.pop()?;
        // A state is refused once its boot ROM has been put away, and so would all before it be.
        if jaguar.load_state(&store.newest).is_err() {
            self.clear();
            return None;
        }
        Some(controls)
    }
}

impl Store {
    fn new(state_size: usize, budget: usize) -> Self {
        let blocks = state_size.div_ceil(BLOCK);
        let sizes =
            [blocks * BLOCK, blocks * BLOCK, blocks * RECORD, get_maximum_output_size(blocks * RECORD)];
        let frames = VecDeque::with_capacity(budget.div_ceil(BUDGET_PER_FRAME));
        let spent = sizes.iter().sum::<usize>() + frames.capacity() * size_of::<(usize, Players)>();
        let [newest, next, plain, packed] = sizes.map(|size| vec![0; size]);
        let deltas = VecDeque::with_capacity(budget.saturating_sub(spent));
        let table = Box::new(CompressTable::large());
        Self { newest, controls: None, next, frames, deltas, plain, packed, table }
    }

    fn push(&mut self, controls: Players) {
        if let Some(earlier) = self.controls.replace(controls) {
            let size = self.pack();
            while (self.frames.len() == self.frames.capacity() || self.room() < size)
                && let Some((oldest, _)) = self.frames.pop_front()
            {
                self.deltas.drain(..oldest);
            }
            if size <= self.room() {
                self.deltas.extend(&self.packed[..size]);
                self.frames.push_back((size, earlier));
            }
        }
        std::mem::swap(&mut self.newest, &mut self.next);
    }

    fn pop(&mut self) -> Option<Players> {
        let (size, controls) = self.frames.pop_back()?;
        let delta = self.deltas.drain(self.deltas.len() - size..);
        self.packed.iter_mut().zip(delta).for_each(|(to, from)| *to = from);
        let size =
            decompress_into(&self.packed[..size], &mut self.plain).expect("`pack` made it from `plain`");
        let blocks = self.newest.as_chunks_mut::<BLOCK>().0;
        for [a, b, c, d, change @ ..] in self.plain[..size].as_chunks::<RECORD>().0 {
            xor(&mut blocks[u32::from_le_bytes([*a, *b, *c, *d]) as usize], change);
        }
        self.controls = Some(controls);
        self.controls
    }

    /// Leaves the difference between `newest` and `next` in `packed`, and returns its size.
    fn pack(&mut self) -> usize {
        let blocks = self.newest.as_chunks::<BLOCK>().0.iter().zip(self.next.as_chunks::<BLOCK>().0);
        let changed = (0_u32..).zip(blocks).filter(|(_, (old, new))| old != new);
        let mut size = 0;
        for ((number, (old, new)), record) in changed.zip(self.plain.as_chunks_mut::<RECORD>().0) {
            let [a, b, c, d, change @ ..] = record;
            ([*a, *b, *c, *d], *change) = (number.to_le_bytes(), *old);
            xor(change, new);
            size += RECORD;
        }
        compress_into_with_table(&self.plain[..size], &mut self.packed, &mut self.table)
            .expect("`packed` has room for the worst case")
    }

    fn room(&self) -> usize {
        self.deltas.capacity() - self.deltas.len()
    }
}

fn xor(block: &mut [u8; BLOCK], other: &[u8; BLOCK]) {
    block.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 10_000;
    const BUDGET: usize = 100_000;

    #[test]
    fn any_states_come_back_in_reverse_order_and_the_oldest_make_room() {
        let (mut random, mut store) = (fastrand::Rng::with_seed(1), Store::new(SIZE, BUDGET));
        let (mut state, mut kept) = (vec![0; SIZE], Vec::new());
        let (mut forgot, mut popped) = (false, 0);
        for number in 0..3000 {
            if random.u8(..4) == 0
                && let Some(controls) = store.pop()
            {
                kept.pop();
                assert_eq!(kept.last(), Some(&(store.newest[..SIZE].to_vec(), controls)));
                popped += 1;
                continue;
            }
            let length = [0, 1, 300, SIZE][random.usize(..4)];
            let start = random.usize(..=SIZE - length);
            random.fill(&mut state[start..start + length]);
            let mut controls = Players::default();
            controls[0].motion[0] = number;
            store.next[..SIZE].copy_from_slice(&state);
            store.push(controls);
            kept.push((state.clone(), controls));

            forgot |= store.frames.len() + 1 < kept.len();
            let buffers = [&store.newest, &store.next, &store.plain, &store.packed].map(Vec::capacity);
            assert!(buffers.iter().sum::<usize>() + store.deltas.capacity() <= BUDGET);
        }
        assert!(forgot && popped > 500);
    }

    #[test]
    fn a_budget_too_small_for_one_frame_keeps_none() {
        let mut store = Store::new(SIZE, SIZE);
        (0..3).for_each(|_| store.push(Players::default()));
        assert_eq!(store.pop(), None);
    }
}
