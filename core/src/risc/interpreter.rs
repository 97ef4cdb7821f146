//! Runs decoded [`Blocks`], in compiled code where there is some. Whatever does not fit a block is stepped.

use super::blocks::{Block, Blocks, Id, Place};
use super::execute::{Blocked, execute};
use super::idle::Lap;
use super::recent::Recent;
use super::recompiler::{Eagerness, Recompiler};
use super::run::step;
use super::table::match_op;
use super::{Host, Risc, Unit};
use crate::clock::Tick;

/// How many of a processor's instructions have run in each way. The laps of an idle loop that are skipped do not
/// count.
#[derive(Clone, Copy, Debug, Default)]
pub struct InstructionCounts {
    pub compiled: u64,
    pub interpreted: u64,
}

pub struct Interpreter {
    blocks: Blocks,
    pub(super) recent: Recent,
    lap: Lap,
    recompiler: Recompiler,
}

impl Interpreter {
    pub fn new(unit: Unit) -> Self {
        Self {
            blocks: Blocks::new(unit),
            recent: Recent::new(),
            lap: Lap::new(),
            recompiler: Recompiler::new(unit),
        }
    }

    pub fn counts(&self) -> InstructionCounts {
        self.recompiler.counts
    }

    /// With `None`, nothing is compiled.
    pub fn set_eagerness(&mut self, eagerness: Option<Eagerness>) {
        self.recompiler.set_eagerness(eagerness, &mut self.blocks);
    }

    /// Runs until the processor's deadline.
    #[inline]
    pub(super) fn run<H: Host>(&mut self, host: &mut H) {
        let risc = host.risc();
        // A change to code brings the deadline forward, so it cannot be missed later.
        if risc.ram.dirty_lines != 0 {
            self.blocks.check_dirty(&mut risc.ram);
        }
        risc.skip_known_laps();
        self.recompiler.collect(&mut self.blocks);
        while host.risc().is_due() {
            if let Some(place) = self.entry(host.risc()) {
                self.run_from(host, place);
                self.lap.abandon(&mut self.blocks, host.risc());
            } else {
                step(host, |word, pc, pipeline| self.recent.issue(H::UNIT, word, pc, pipeline));
                self.recompiler.counts.interpreted += 1;
            }
        }
    }

    #[inline]
    fn entry(&mut self, risc: &mut Risc) -> Option<Place> {
        if let Some(place) = risc.bookmark.take().filter(|place| self.blocks[place.block].current) {
            return Some(place);
        }
        if self.blocks.is_full() {
            self.blocks.clear();
            self.recompiler.forget(&mut self.blocks);
        }
        let block = self.blocks.find(risc)?;
        if risc.is_at_vector() {
            self.recompiler.count_run(&mut self.blocks, block, risc.clock);
        }
        Some(Place { block, index: 0 })
    }

    /// Runs from block to block, until the deadline or an instruction that must be stepped.
    #[inline(always)]
    fn run_from<H: Host>(&mut self, host: &mut H, mut place: Place) {
        let mut now = host.risc().clock;
        let stop = loop {
            if place.index == 0 {
                if self.blocks[place.block].watch.is_head {
                    now = self.lap.pass(host, &mut self.blocks, place.block, now);
                }
                let ran = self.recompiler.run(host, &mut self.blocks, place.block, now);
                if let Some(exit) = ran {
                    self.recompiler.counts.compiled += exit.instructions;
                    place = exit.place;
                    now = match exit.time {
                        Ok(now) => now,
                        blocked => break blocked,
                    };
                    let block = &self.blocks[place.block];
                    if !block.current {
                        break Ok(now);
                    } else if place.index == 0 && exit.instructions > 0 && block.watch.is_close() {
                        continue;
                    }
                }
            }
            let (block, first) = (&mut self.blocks[place.block], place.index);
            let ran = finish_block(host, block, &mut place.index, now);
            self.recompiler.counts.interpreted += (place.index - first) as u64;
            now = match ran {
                Ok(now) if place.index == usize::from(block.len) => now,
                stop => break stop,
            };
            match self.follow(host.risc(), place.block, &mut now) {
                Some(block) => place = Place { block, index: 0 },
                None => return,
            }
            self.recompiler.count_run(&mut self.blocks, place.block, now);
        };
        let (risc, block) = (host.risc(), &self.blocks[place.block]);
        (risc.pc, risc.pipeline) = (block.instructions[place.index].address, block.pipelines[place.index]);
        match stop {
            Ok(now) => (risc.clock, risc.bookmark) = (now, Some(place)),
            Err(Blocked(now)) => risc.park(now),
        }
    }

    /// The block that comes after one that has ended. If there is none, the processor is left ready to step.
    #[inline(always)]
    fn follow(&mut self, risc: &mut Risc, id: Id, now: &mut Tick) -> Option<Id> {
        let block = &self.blocks[id];
        let end = usize::from(block.len);
        let Some(branch) = risc.branch.take() else {
            if !self.blocks[block.follower].current {
                (risc.pc, risc.pipeline) = (block.instructions[end].address, block.pipelines[end]);
                risc.clock = *now;
                self.blocks[id].follower = self.blocks.find(risc)?;
            }
            return Some(self.blocks[id].follower);
        };
        let slot = &block.instructions[end - 1];
        *now = risc.core.arrival(branch.refilled, slot, *now);
        let known = &self.blocks[block.target];
        if !known.current || known.pc != branch.target {
            let is_loop = branch.target < slot.address;
            risc.clock = *now;
            risc.jump(branch.target);
            // A handler's return goes somewhere new each time, and first waits for its store to the flags.
            let target = self.blocks.find(Some(risc).filter(|risc| risc.is_due())?)?;
            self.blocks[id].target = target;
            let target = &mut self.blocks[target];
            if is_loop && !std::mem::replace(&mut target.watch.is_head, true) {
                target.set_gate();
            }
        }
        Some(self.blocks[id].target)
    }
}

/// Runs a block from the instruction at `index`, until its end or the deadline.
#[inline(always)]
fn finish_block<H: Host>(
    host: &mut H,
    block: &mut Block,
    index: &mut usize,
    mut now: Tick,
) -> Result<Tick, Blocked> {
    while *index < usize::from(block.len) {
        let risc = host.risc();
        // For as long as all goes to plan, each instruction's time follows from the block's.
        let began = now.wrapping_sub(block.instructions[*index].start.into());
        let (limit, late) = (risc.deadline.wrapping_sub(began) as i64, risc.core.late.registers);
        for instruction in &block.code()[*index..] {
            if i64::from(instruction.start) >= limit || instruction.touches & late != 0 {
                break;
            }
            let now = || began.wrapping_add(Tick::from(instruction.start) + Tick::from(instruction.stall));
            if match_op!(instruction.op, OP => risc.run_plain::<OP>(H::UNIT, instruction, now())).is_none() {
                break;
            }
            *index += 1;
        }
        now = began.wrapping_add(block.instructions[*index].start.into());
        if *index == usize::from(block.len) || now >= risc.deadline {
            break;
        }
        block.slowed |= 1 << *index;
        now = execute(host, &block.instructions[*index], now)?;
        *index += 1;
    }
    Ok(now)
}
