//! Code in local RAM, decoded once into blocks whose stalls are already worked out.
//!
//! A block ends after a jump's delay slot or with its line of local RAM, so paths that start at different places
//! soon meet. It is keyed on its address, its words and the state of the pipeline before it. One whose words are
//! overwritten is kept, for when its overlay comes back. Nothing here is part of a state, or changes an outcome.

use std::ops::{Index, IndexMut};

use super::decode::Instruction;
use super::idle::Watch;
use super::local_ram::{LINE, LocalRam};
use super::pipeline::{Pipeline, duration};
use super::recompiler::Standing;
use super::{Risc, Unit};
use crate::clock::Tick;

/// A line, and a delay slot in the next.
const MOST_IN_BLOCK: usize = LINE / 2 + 1;
/// When there are this many blocks, all are forgotten.
const CAPACITY: usize = 4096;
/// The blocks that are kept for one address.
const MOST_VARIANTS: usize = 12;
/// Code that has more variants than that is stepped, if it changes again within this many ticks.
const SETTLING: Tick = 2000;
/// A [`Block::gate`] that no deadline is far enough off for.
pub const CLOSED: Tick = 1 << 63;

/// A block's place in [`Blocks`]. The default is that of a block which is never current.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Id(pub u16);

const NONE: Id = Id(0);

/// What is read most often comes first, to share a cache line.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Block {
    /// Compiled code runs the block only if this many ticks fit before the deadline. See [`Self::set_gate`].
    pub gate: Tick,
    /// A bit for each instruction that has needed more than [`super::datapath`].
    pub slowed: u64,
    pub standing: Standing,
    pub pc: u32,
    /// The blocks that ran next last time: with no jump, and after one.
    pub follower: Id,
    pub target: Id,
    pub watch: Watch,
    pub len: u8,
    /// Its words are in local RAM, and marked there.
    pub current: bool,
    next_variant: Id,
    next_in_line: Id,
    /// After the last comes a spare, of which only the address and the start count.
    pub instructions: [Instruction; MOST_IN_BLOCK + 1],
    /// The pipeline before each of those.
    pub pipelines: [Pipeline; MOST_IN_BLOCK + 1],
    decoded_at: Tick,
}

impl Block {
    /// It has no instructions if the first can only be stepped.
    fn decode(unit: Unit, ram: &LocalRam, pc: u32, mut pipeline: Pipeline, now: Tick) -> Self {
        let mut next = instruction_at(unit, ram, pc);
        let (mut instructions, mut pipelines) = ([next; MOST_IN_BLOCK + 1], [pipeline; MOST_IN_BLOCK + 1]);
        let (mut len, mut in_slot, mut ends_with_slot) = (0, false, false);
        let line = |address: u32| address as usize / LINE;
        while in_slot || !ends_with_slot && line(next.address) == line(pc) && can_decode(unit, ram, &next) {
            in_slot = next.is_jump();
            ends_with_slot |= in_slot;
            pipeline.issue(&mut next);
            instructions[len] = next;
            let start = next.start + u16::from(next.stall + duration(next.op));
            next = Instruction { start, ..instruction_at(unit, ram, next.next()) };
            len += 1;
            (instructions[len], pipelines[len]) = (next, pipeline);
        }
        Self {
            gate: CLOSED,
            slowed: 0,
            standing: Standing::default(),
            pc,
            follower: NONE,
            target: NONE,
            watch: Watch::default(),
            len: len as u8,
            current: false,
            next_variant: NONE,
            next_in_line: NONE,
            instructions,
            pipelines,
            decoded_at: now,
        }
    }

    #[inline(always)]
    pub fn code(&self) -> &[Instruction] {
        &self.instructions[..usize::from(self.len)]
    }

    /// The planned ticks from the start of an instruction to that of the last.
    pub fn lead(&self, index: usize) -> u16 {
        self.code().last().map_or(0, |last| last.start.saturating_sub(self.instructions[index].start))
    }

    /// Compiled code comes back to the interpreter at a block that is stale, or may be the head of an idle loop.
    pub fn set_gate(&mut self) {
        self.gate = if self.current && !self.watch.is_close() { self.lead(0).into() } else { CLOSED };
    }

    /// Checks the words, and has local RAM watch them if they are there.
    fn check(&mut self, unit: Unit, ram: &mut LocalRam) -> bool {
        let offset = |instruction: &Instruction| (instruction.address - unit.ram()) as usize;
        self.current =
            self.code().iter().all(|instruction| ram.word(offset(instruction)) == instruction.word);
        if self.current {
            self.code().iter().for_each(|instruction| ram.mark_code(offset(instruction)));
        }
        self.set_gate();
        self.current
    }
}

fn instruction_at(unit: Unit, ram: &LocalRam, address: u32) -> Instruction {
    Instruction::decode(unit, ram.word(address.wrapping_sub(unit.ram()) as usize), address)
}

fn can_decode(unit: Unit, ram: &LocalRam, instruction: &Instruction) -> bool {
    let is_inside = |instruction: &Instruction| instruction.next() <= unit.ram() + unit.ram_size();
    let fits = |slot: Instruction| is_inside(&slot) && slot.fits_delay_slot();
    is_inside(instruction) && (!instruction.is_jump() || fits(instruction_at(unit, ram, instruction.next())))
}

/// An instruction in a block, or the block's end.
#[derive(Clone, Copy)]
pub struct Place {
    pub block: Id,
    pub index: usize,
}

pub struct Blocks {
    unit: Unit,
    all: Vec<Block>,
    /// By word: the blocks that start there, the last used first.
    variants: Vec<Id>,
    /// By line: the current blocks that start there.
    lines: Vec<Id>,
}

impl Index<Id> for Blocks {
    type Output = Block;

    #[inline(always)]
    fn index(&self, id: Id) -> &Block {
        &self.all[usize::from(id.0)]
    }
}

impl IndexMut<Id> for Blocks {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Block {
        &mut self.all[usize::from(id.0)]
    }
}

impl Blocks {
    pub fn new(unit: Unit) -> Self {
        let mut all = Vec::with_capacity(CAPACITY);
        all.push(Block::decode(unit, &LocalRam::new(), unit.ram(), Pipeline::EMPTY, 0));
        let size = unit.ram_size() as usize;
        Self { unit, all, variants: vec![NONE; size / 2], lines: vec![NONE; size / LINE] }
    }

    /// By [`Id`].
    pub fn all(&mut self) -> &mut [Block] {
        &mut self.all
    }

    pub fn is_full(&self) -> bool {
        self.all.len() == CAPACITY
    }

    pub fn clear(&mut self) {
        self.all.truncate(1);
        self.variants.fill(NONE);
        self.lines.fill(NONE);
    }

    /// Checks the current blocks wherever code may have changed.
    #[inline(never)]
    pub fn check_dirty(&mut self, ram: &mut LocalRam) {
        let dirty = std::mem::take(&mut ram.dirty_lines);
        // A block's delay slot can be in the next line.
        let mut dirty = (dirty | dirty >> 1) & u128::MAX >> (u128::BITS as usize - self.lines.len());
        while dirty != 0 {
            let line = dirty.trailing_zeros() as usize;
            dirty &= dirty - 1;
            let mut next = std::mem::take(&mut self.lines[line]);
            while next != NONE {
                let id = next;
                next = self[id].next_in_line;
                self.admit(id, ram);
            }
        }
    }

    /// Makes a block current, if its words are there. It must be in no line's list.
    fn admit(&mut self, id: Id, ram: &mut LocalRam) -> bool {
        let block = &mut self.all[usize::from(id.0)];
        if block.check(self.unit, ram) {
            let line = &mut self.lines[(block.pc - self.unit.ram()) as usize / LINE];
            block.next_in_line = std::mem::replace(line, id);
        }
        block.current
    }

    /// The block that starts at the processor's program counter. `None` if the next instruction must be stepped.
    #[inline]
    pub fn find(&mut self, risc: &mut Risc) -> Option<Id> {
        let word = self.unit.ram_offset(risc.pc).filter(|_| risc.branch.is_none())? / 2;
        let first = self.variants[word];
        if self[first].current && self[first].pipelines[0] == risc.pipeline {
            return Some(first);
        }
        let id = self.search(word, risc)?;
        self[id].next_variant = std::mem::replace(&mut self.variants[word], id);
        Some(id)
    }

    /// Takes the variant that fits out of its list, or makes one.
    #[inline(never)]
    fn search(&mut self, word: usize, risc: &mut Risc) -> Option<Id> {
        let (mut before, mut id, mut count) = (NONE, self.variants[word], 0);
        let (mut spare, mut settling) = (None, false);
        while id != NONE && count < MOST_VARIANTS {
            if self[id].pipelines[0] == risc.pipeline {
                if self[id].current || self.admit(id, &mut risc.ram) {
                    return Some(self.unlink(word, before, id));
                }
                settling |= risc.clock.abs_diff(self[id].decoded_at) < SETTLING;
                spare = if self[id].standing.is_pinned() { spare } else { Some((before, id)) };
            }
            (before, id, count) = (id, self[id].next_variant, count + 1);
        }
        self[before].next_variant = NONE;
        let (unit, crowded) = (self.unit, count == MOST_VARIANTS);
        if crowded && settling || !can_decode(unit, &risc.ram, &instruction_at(unit, &risc.ram, risc.pc)) {
            return None;
        }
        let mut block = Block::decode(unit, &risc.ram, risc.pc, risc.pipeline, risc.clock);
        risc.slack.foresee(unit, &risc.ram, &mut block.instructions[..block.len.into()]);
        // A link to the spare stays right, as its address and pipeline stay the same.
        let id = match spare.filter(|_| crowded) {
            Some((before, spare)) => {
                let id = self.unlink(word, before, spare);
                self[id] = block;
                id
            }
            None if self.is_full() => return None,
            None => {
                self.all.push(block);
                Id(self.all.len() as u16 - 1)
            }
        };
        self.admit(id, &mut risc.ram);
        Some(id)
    }

    fn unlink(&mut self, word: usize, before: Id, id: Id) -> Id {
        let after = self[id].next_variant;
        *(if before == NONE { &mut self.variants[word] } else { &mut self[before].next_variant }) = after;
        id
    }
}
