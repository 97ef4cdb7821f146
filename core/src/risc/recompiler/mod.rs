//! Turns hot blocks into host code, with Cranelift.
//!
//! This module decides what is worth compiling. A [`worker`] thread has [`region`] emit each set of blocks as one
//! function, and [`call`] runs that. Compiled code gives the interpreter's bits and ticks, and hands back to it
//! wherever it meets something that it was not compiled for, so it does not matter when code arrives, or if none
//! ever does.

mod call;
mod emitted;
mod path;
mod region;
mod worker;

use std::task::Poll;

use super::blocks::{Block, Blocks, Id};
use super::{Host, InstructionCounts, Unit};
use crate::clock::Tick;
use call::{Entry, Exit};
use worker::{Arena, Job, Worker};

/// The instructions in one function. Compiling takes longer than in proportion.
const MOST_IN_REGION: usize = 400;
/// A block joins a hot one's region if it has run this many times less.
const WARM: u32 = 32;
/// Each time that a block is compiled again, it takes this many times the misses to do so once more.
const BACK_OFF: u32 = 4;

/// Compiling must pay for itself, or code that never stays the same would keep a host core busy for nothing. One
/// instruction may be compiled for so many that have run compiled, or interpreted, and this many on credit.
const PRICE_COMPILED: u64 = 2000;
const PRICE_INTERPRETED: u64 = 40_000;
const CREDIT: u64 = 6000;

/// How soon the recompiler acts. It changes the host's work, and never the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Eagerness {
    /// A block is compiled once it has run this often within `ticks`,
    pub runs: u32,
    /// and again once compiled code has had to give up there this often.
    pub misses: u32,
    pub ticks: Tick,
    /// The emulation waits for the compiler, whose work is not rationed. That makes a test repeatable, and would make a game stutter.
    pub waits: bool,
}

impl Default for Eagerness {
    /// Compiling an instruction costs as much as interpreting it some thousands of times, so code that runs only a
    /// few times a frame is left alone, and a steady program soon stops the compiler.
    fn default() -> Self {
        Self { runs: 600, misses: 8000, ticks: 25_000_000, waits: false }
    }
}

impl Eagerness {
    /// For tests: a block is compiled after this many runs, and before the processor's next turn.
    pub fn after(runs: u32) -> Self {
        Self { runs, misses: 4 * runs, ticks: Tick::MAX, waits: true }
    }
}

/// How a block stands with the recompiler.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    entry: Option<Entry>,
    /// Its runs or, once it is compiled, its misses, since the time in `since`.
    heat: u32,
    compilations: u8,
    since: Tick,
}

impl Standing {
    /// Compiled code refers to the block, so it must stay as it is.
    pub fn is_pinned(&self) -> bool {
        self.compilations > 0
    }
}

pub struct Recompiler {
    unit: Unit,
    /// `None` when it is off.
    eagerness: Option<Eagerness>,
    /// Started for the first job, and joined when this is dropped.
    worker: Option<Worker>,
    /// The blocks that the worker has, in the order of their entries. Empty if they are no longer wanted.
    awaited: Option<Vec<Id>>,
    /// The system has refused a thread or executable memory, or Cranelift has no code for this processor.
    refused: bool,
    arena: Arena,
    pub counts: InstructionCounts,
    /// The instructions that have been compiled, or could have been paid for and were not wanted.
    spent: u64,
}

impl Recompiler {
    pub fn new(unit: Unit) -> Self {
        Self {
            unit,
            eagerness: None,
            worker: None,
            awaited: None,
            refused: false,
            arena: Arena::default(),
            counts: InstructionCounts::default(),
            spent: 0,
        }
    }

    pub fn set_eagerness(&mut self, eagerness: Option<Eagerness>, blocks: &mut Blocks) {
        if eagerness.is_none() {
            self.forget(blocks);
        }
        self.eagerness = eagerness.filter(|_| !self.refused);
    }

    /// Throws all code away.
    pub fn forget(&mut self, blocks: &mut Blocks) {
        blocks.all().iter_mut().for_each(|block| block.standing = Standing::default());
        self.awaited.iter_mut().for_each(Vec::clear);
        self.arena.retire();
    }

    /// Runs compiled code from the start of a block, if there is some and the block fits before the deadline.
    #[inline(always)]
    pub fn run<H: Host>(&mut self, host: &mut H, blocks: &mut Blocks, id: Id, now: Tick) -> Option<Exit> {
        let block = &blocks[id];
        let entry = block.standing.entry.filter(|_| now + block.gate < host.risc().deadline)?;
        // SAFETY: an entry is only ever put in the blocks that it was compiled for, which are pinned from then on.
        // `forget` removes them all before it retires their code, and follows every clearing of the blocks.
        #[allow(unsafe_code)]
        let exit = unsafe { call::run(entry, host, blocks.all(), now) };
        if exit.missed {
            self.warm(blocks, [id, exit.place.block], now);
        }
        Some(exit)
    }

    /// The interpreter has gone on from one block to another. One that is only ever entered from outside, as
    /// where an interrupt handler happens to return to, is not worth compiling.
    #[inline(always)]
    pub fn count_run(&mut self, blocks: &mut Blocks, id: Id, now: Tick) {
        if blocks[id].standing.entry.is_none() {
            self.warm(blocks, [id; 2], now);
        }
    }

    /// Heats the second of `seeds`.
    #[inline(always)]
    fn warm(&mut self, blocks: &mut Blocks, seeds: [Id; 2], now: Tick) {
        let Some(eagerness) = &self.eagerness else { return };
        let standing = &mut blocks[seeds[1]].standing;
        standing.heat = standing.heat.wrapping_add(1);
        let hot = match standing.entry {
            None => eagerness.runs,
            Some(_) => {
                eagerness.misses.saturating_mul(BACK_OFF.saturating_pow(u32::from(standing.compilations) - 1))
            }
        };
        if standing.heat == 1 {
            standing.since = now;
        }
        if standing.heat >= hot && self.awaited.is_none() {
            self.consider(blocks, seeds, now, *eagerness);
        }
    }

    #[inline(never)]
    fn consider(&mut self, blocks: &mut Blocks, seeds: [Id; 2], now: Tick, eagerness: Eagerness) {
        let standing = &mut blocks[seeds[1]].standing;
        let earned = self.counts.compiled / PRICE_COMPILED + self.counts.interpreted / PRICE_INTERPRETED;
        self.spent = self.spent.max(earned);
        if standing.since.abs_diff(now) > eagerness.ticks || self.spent > earned + CREDIT && !eagerness.waits
        {
            standing.heat = 0;
            return;
        }
        let chosen = choose(blocks.all(), seeds, now, eagerness);
        for &id in &chosen {
            self.spent += u64::from(blocks[id].len);
            let standing = &mut blocks[id].standing;
            standing.compilations = standing.compilations.saturating_add(1);
        }
        let blocks = chosen.iter().map(|&id| (id, blocks[id].clone())).collect();
        let job = Job { blocks, retired: self.arena.take_retired() };
        self.worker = self.worker.take().or_else(|| Worker::start(self.unit));
        if let Some(worker) = &self.worker {
            worker.send(job);
        }
        self.awaited = Some(chosen);
    }

    /// Puts in any code that the worker has finished.
    #[inline(always)]
    pub fn collect(&mut self, blocks: &mut Blocks) {
        if self.awaited.is_some() {
            self.ask_worker(blocks);
        }
    }

    #[inline(never)]
    fn ask_worker(&mut self, blocks: &mut Blocks) {
        let waits = self.eagerness.is_some_and(|eagerness| eagerness.waits);
        let answer = match &mut self.worker {
            Some(worker) => worker.answer(waits),
            None => Poll::Ready(None),
        };
        let Poll::Ready(code) = answer else { return };
        let ids = self.awaited.take().unwrap_or_default();
        let Some(code) = code else {
            (self.refused, self.eagerness) = (true, None);
            return;
        };
        for (index, id) in ids.into_iter().enumerate() {
            let standing = &mut blocks[id].standing;
            (standing.entry, standing.heat) = (Some(Entry::new(&code, index)), 0);
        }
        if !self.arena.keep(code) {
            self.forget(blocks);
        }
    }
}

/// The seeds, the warm blocks that they lead to, and then any others that will soon be hot. Blocks that are
/// already compiled join only if this is to mend a miss.
fn choose(blocks: &[Block], seeds: [Id; 2], now: Tick, eagerness: Eagerness) -> Vec<Id> {
    let block = |id: Id| &blocks[usize::from(id.0)];
    let mending = block(seeds[1]).standing.entry.is_some();
    let has_run = |id: Id, runs: u32| {
        let Standing { entry, heat, since, .. } = block(id).standing;
        block(id).current && entry.is_none() && heat > runs && since.abs_diff(now) <= eagerness.ticks
    };
    let joins = |&id: &Id| {
        has_run(id, eagerness.runs / WARM)
            || mending && block(id).current && block(id).standing.entry.is_some()
    };
    let mut waiting: Vec<_> =
        (0..blocks.len() as u16).map(Id).filter(|&id| has_run(id, eagerness.runs / 4)).collect();
    waiting.extend(seeds);
    let (mut chosen, mut size) = (Vec::new(), 0);
    while let Some(id) = waiting.pop().filter(|_| size < MOST_IN_REGION) {
        if !chosen.contains(&id) {
            chosen.push(id);
            size += block(id).code().len();
            waiting.extend([block(id).target, block(id).follower].into_iter().filter(joins));
        }
    }
    chosen
}
