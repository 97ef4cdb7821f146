//! The interpreter: code in local RAM, decoded once into blocks whose stalls are already worked out.
//!
//! A block starts where a jump lands and runs on past conditional jumps. Its stalls hold for one state of the
//! pipeline, which is checked on entry, and its words are checked again whenever any decoded word has changed.
//! Whatever does not fit is stepped. Nothing here is part of a state, or changes an outcome.

use super::decode::Instruction;
use super::execute::{Flow, execute};
use super::idle::{Lap, Verdict};
use super::pipeline::Pipeline;
use super::run::step;
use super::{Host, Risc, Unit};
use crate::clock::Tick;

const MOST_IN_BLOCK: usize = 96;
/// When this many instructions have been decoded, all are forgotten.
const CAPACITY: usize = 1 << 15;
/// A block that has just been decoded again is stepped if its words change within this many ticks.
const SETTLING: Tick = 2000;
/// A loop that was not idle is left alone for up to this many laps.
const MOST_PATIENCE: u8 = 63;

#[derive(Clone, Copy, Default)]
struct Block {
    start: u32,
    end: u32,
    /// Local RAM's generation when the words were last seen to be there. Zero if nothing is decoded.
    generation: u64,
    decoded_at: Tick,
    /// The laps to let pass before looking for an idle loop here, and how many that was last time.
    wait: u8,
    patience: u8,
}

pub struct Blocks {
    /// Two for each word: one entered with an empty pipeline, and one entered without.
    blocks: Vec<Block>,
    instructions: Vec<Instruction>,
    /// The pipeline before each instruction. Each block ends with a spare instruction, for the one after.
    pipelines: Vec<Pipeline>,
    /// The block and the instruction at which the last run stopped.
    bookmark: (usize, usize),
}

impl Blocks {
    pub fn new(unit: Unit) -> Self {
        Self {
            blocks: vec![Block::default(); unit.ram_size() as usize],
            instructions: Vec::with_capacity(CAPACITY),
            pipelines: Vec::with_capacity(CAPACITY),
            bookmark: (0, 0),
        }
    }

    /// Runs until the processor's deadline.
    pub(super) fn run<H: Host>(&mut self, host: &mut H) {
        while host.risc().is_due() {
            match self.entry(H::UNIT, host.risc()) {
                Some((block, at)) => self.run_from(host, block, at),
                None => _ = step(host),
            }
        }
    }

    /// The block and the instruction that match the processor's state.
    fn entry(&mut self, unit: Unit, risc: &mut Risc) -> Option<(usize, usize)> {
        let offset = unit.ram_offset(risc.pc).filter(|_| risc.branch.is_none())?;
        let (block, at) = self.bookmark;
        let marked = &self.blocks[block];
        if (marked.start as usize..marked.end as usize).contains(&at)
            && self.instructions[at].address == risc.pc
            && self.pipelines[at] == risc.pipeline
            && self.is_current(unit, risc, block)
        {
            return Some((block, at));
        }
        let block = offset + usize::from(risc.pipeline != Pipeline::EMPTY);
        let Block { start, generation, decoded_at, .. } = self.blocks[block];
        let usable = generation != 0
            && self.pipelines[start as usize] == risc.pipeline
            && self.is_current(unit, risc, block);
        if !usable {
            if generation != 0 && risc.clock.abs_diff(decoded_at) < SETTLING {
                return None;
            }
            self.decode(unit, risc, block);
        }
        let Block { start, end, .. } = self.blocks[block];
        (start < end).then_some((block, start as usize))
    }

    #[inline]
    fn is_current(&mut self, unit: Unit, risc: &mut Risc, block: usize) -> bool {
        let block = &mut self.blocks[block];
        if block.generation != risc.ram.generation {
            let offset = |instruction: &Instruction| (instruction.address - unit.ram()) as usize;
            // The spare is checked too, if it is all that the block has: it may have become decodable.
            let instructions =
                &self.instructions[block.start as usize..block.end.max(block.start + 1) as usize];
            if instructions.iter().any(|instruction| risc.ram.word(offset(instruction)) != instruction.word) {
                return false;
            }
            instructions.iter().for_each(|instruction| risc.ram.mark_code(offset(instruction)));
            block.generation = risc.ram.generation;
        }
        true
    }

    #[inline(never)]
    fn decode(&mut self, unit: Unit, risc: &mut Risc, block: usize) {
        if self.instructions.len() + MOST_IN_BLOCK + 2 > CAPACITY {
            self.blocks.fill(Block::default());
            self.instructions.clear();
            self.pipelines.clear();
        }
        let at = |address: u32| {
            Instruction::decode(unit, risc.ram.word(address.wrapping_sub(unit.ram()) as usize), address)
        };
        let is_inside = |instruction: &Instruction| instruction.next() <= unit.ram() + unit.ram_size();
        let start = self.instructions.len();
        let (mut next, mut pipeline) = (at(risc.pc), risc.pipeline);
        let (mut in_slot, mut last) = (false, false);
        while in_slot || !last && self.instructions.len() - start < MOST_IN_BLOCK {
            let mut instruction = next;
            let after = at(instruction.next());
            in_slot = instruction.is_jump();
            if !is_inside(&instruction) || in_slot && !(is_inside(&after) && after.fits_delay_slot()) {
                break;
            }
            last |= in_slot && instruction.is_unconditional();
            self.pipelines.push(pipeline);
            pipeline.issue(&mut instruction);
            self.instructions.push(instruction);
            next = after;
        }
        let end = self.instructions.len();
        self.instructions.push(next);
        self.pipelines.push(pipeline);
        for instruction in &self.instructions[start..end] {
            risc.ram.mark_code((instruction.address - unit.ram()) as usize);
        }
        let (start, end, generation) = (start as u32, end as u32, risc.ram.generation);
        self.blocks[block] = Block { start, end, generation, decoded_at: risc.clock, wait: 0, patience: 0 };
    }

    /// Runs from block to block for as long as each jump lands on one that is ready.
    fn run_from<H: Host>(&mut self, host: &mut H, mut block: usize, mut at: usize) {
        let mut now = host.risc().clock;
        let mut lap = None;
        loop {
            let mut end = self.blocks[block].end as usize;
            let (mut branch, mut blocked) = (None, false);
            let mut rest = &self.instructions[at..end];
            while let [instruction, after @ ..] = rest
                && now < host.risc().deadline
            {
                match execute(host, instruction, &mut now) {
                    Flow::Next => rest = after,
                    Flow::Jump(taken) => {
                        end -= after.len() - 1;
                        (rest, branch) = (&after[..1], Some(taken));
                    }
                    Flow::Blocked => {
                        blocked = true;
                        break;
                    }
                }
            }
            let risc = host.risc();
            let Some(branch) = branch.filter(|_| rest.is_empty()) else {
                let at = end - rest.len();
                (risc.pc, risc.pipeline) = (self.instructions[at].address, self.pipelines[at]);
                (risc.branch, risc.clock, self.bookmark) = (branch, now, (block, at));
                if blocked {
                    risc.park(now);
                }
                return;
            };
            let slot = &self.instructions[end - 1];
            now = branch.arrival(slot, &mut risc.core, now);
            let backward = branch.target < slot.address;
            match H::UNIT.ram_offset(branch.target) {
                Some(offset) if self.blocks[offset].generation == risc.ram.generation => block = offset,
                _ => {
                    risc.clock = now;
                    return risc.jump(branch.target);
                }
            }
            at = self.blocks[block].start as usize;
            if backward {
                let wait = &mut self.blocks[block].wait;
                if lap.is_none() && *wait > 0 {
                    *wait -= 1;
                } else {
                    now = self.look_for_idling(host, &mut lap, branch.target, now);
                }
            }
        }
    }

    #[inline(never)]
    fn look_for_idling<H: Host>(
        &mut self,
        host: &mut H,
        lap: &mut Option<Lap>,
        pc: u32,
        mut now: Tick,
    ) -> Tick {
        let Some(open) = lap else {
            *lap = Some(Lap::begin(host, pc, now));
            return now;
        };
        let head = &mut self.blocks[(open.pc - H::UNIT.ram()) as usize];
        match open.pass(host, pc, now) {
            Verdict::Open => return now,
            Verdict::Busy => {
                (head.wait, head.patience) = (head.patience, (2 * head.patience + 1).min(MOST_PATIENCE))
            }
            Verdict::Idle(later) => (now, head.patience) = (later, 0),
        }
        *lap = None;
        now
    }
}
