//! The stalls that follow from the order of instructions alone, by the rules of SBOARD.NET and EXECON.NET.
//!
//! Nothing here depends on a register's value or on the clock, so a decoded block works it out once. To keep
//! that true, every load is timed here as a local one, and the waits of [`super::late`] are added on top.

use super::decode::{Instruction, NO_REGISTER};
use super::slack::Outlook;
use super::table::{Address, Form, Op, Unit, uses};
use crate::state::fields;

/// In [`Pipeline::landing`]: two results land in one tick, which takes both register ports.
const TWO_REGISTERS: u8 = 0xFE;
const ANOTHER_REGISTER: u8 = 0xFD;

/// The ticks from an instruction until its result is written.
const MOVE_LATENCY: usize = 1;
const ALU_LATENCY: usize = 2;
const MOVEI_LATENCY: usize = 2;
/// The ticks from a load or store until the local bus is free again and a load's result is written.
pub const MEMORY_LATENCY: u8 = 2;
/// What working out an indexed address adds to that.
pub const INDEXING: u8 = 2;

/// What earlier instructions have left in flight, as of the first tick at which the next can run.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pipeline {
    /// The register that is written in that tick and in each of the next four.
    landing: [u8; 5],
    /// The register whose value is in the ALU.
    computing: u8,
    computing_flags: bool,
    memory_ticks: u8,
    /// The data register of the load or store that takes those ticks.
    memory_register: u8,
    /// The next instruction belongs to the last: no interrupt comes between them.
    pub atomic: bool,
}

fields!(Pipeline { landing, computing, computing_flags, memory_ticks, memory_register, atomic } then |pipeline| {
    pipeline.memory_ticks <= MEMORY_LATENCY + INDEXING
});

/// Blocks are looked up by this, so it is compared as two numbers.
impl PartialEq for Pipeline {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let key = |&Self {
                       landing: [a, b, c, d, e],
                       computing,
                       computing_flags,
                       memory_ticks,
                       memory_register,
                       atomic,
                   }| {
            let head = u64::from_ne_bytes([a, b, c, d, e, computing, computing_flags.into(), memory_ticks]);
            (head, u16::from_ne_bytes([memory_register, atomic.into()]))
        };
        key(self) == key(other)
    }
}

/// The ticks that an instruction takes when nothing holds it back. MMULT adds one for each product.
#[inline(always)]
pub const fn duration(op: Op) -> u8 {
    match op.definition().form {
        Form::Immediate => 3,
        // Its data is read in a tick of its own.
        form @ Form::Store(_) if form.base().is_some() => 2,
        _ => 1,
    }
}

impl Pipeline {
    /// As after a jump, whose refill outlasts everything in flight.
    pub const EMPTY: Self = Self {
        landing: [NO_REGISTER; 5],
        computing: NO_REGISTER,
        computing_flags: false,
        memory_ticks: 0,
        memory_register: NO_REGISTER,
        atomic: false,
    };

    /// Lets everything in flight finish.
    pub fn drain(&mut self) {
        *self = Self { atomic: self.atomic, ..Self::EMPTY };
    }

    /// Just after a load, as it is if that went beyond the gateway.
    pub fn without_loaded(mut self) -> Self {
        self.landing[usize::from(self.memory_ticks)] = NO_REGISTER;
        self
    }

    /// Data from beyond the gateway is written in this many ticks, to a register that nothing here reads.
    pub fn land_unplanned(&mut self, ticks: u8) {
        self.land(usize::from(ticks).min(self.landing.len() - 1), ANOTHER_REGISTER);
    }

    #[inline]
    fn land(&mut self, ticks: usize, register: u8) {
        let landing = &mut self.landing[ticks];
        *landing = if *landing == NO_REGISTER { register } else { TWO_REGISTERS };
    }

    /// A word decoded and issued, and the pipeline after it.
    #[inline(never)]
    pub fn after(&self, unit: Unit, word: u16, address: u32) -> (Instruction, Self) {
        let (mut instruction, mut after) = (Instruction::decode(unit, word, address), *self);
        after.issue(&mut instruction);
        (instruction, after)
    }

    /// Passes an instruction through, and sets its stall.
    #[inline]
    pub fn issue(&mut self, instruction: &mut Instruction) {
        while self.holds(instruction) {
            self.tick();
            instruction.stall += 1;
        }
        let (op, form, target) = (instruction.op, instruction.form(), instruction.target);
        let uses = op.definition().uses;
        if op == Op::Mmult {
            *self = Self::EMPTY;
        }
        if matches!(form, Form::Load(Address::Register) | Form::Store(Address::Register))
            && self.landing[1] != NO_REGISTER
        {
            instruction.target |= CROWDED;
        }
        let latency = match form {
            Form::Load(_) | Form::Store(_) => {
                self.memory_ticks = MEMORY_LATENCY + if form.base().is_some() { INDEXING } else { 0 };
                self.memory_register = target;
                // In a delay slot, there is no telling what follows.
                if self.atomic {
                    instruction.outlook = Outlook::NONE;
                }
                matches!(form, Form::Load(_)).then_some(usize::from(self.memory_ticks))
            }
            Form::Immediate => Some(MOVEI_LATENCY),
            _ if uses & uses::MOVES != 0 => Some(MOVE_LATENCY),
            _ => (uses & uses::COMPUTES != 0).then_some(ALU_LATENCY),
        };
        if let Some(latency) = latency {
            // Writes are not scoreboarded (Tom bug 13): an earlier load lands on top of this result.
            if self.landing[latency + 1..].contains(&target)
                && uses & uses::SETS_FLAGS == 0
                && op != Op::Mmult
            {
                (instruction.op, instruction.source) = (if op == Op::Movei { op } else { Op::Nop }, LOST);
            }
            self.land(latency, target);
        }
        (0..duration(op)).for_each(|_| self.tick());
        self.computing = if uses & uses::COMPUTES != 0 { target } else { NO_REGISTER };
        self.computing_flags = uses & uses::SETS_FLAGS != 0;
        self.atomic = uses & uses::ATOMIC != 0;
    }

    #[inline]
    fn holds(&self, instruction: &Instruction) -> bool {
        let uses = instruction.op.definition().uses;
        let awaits = |register: u8| register != NO_REGISTER && instruction.awaits.contains(&register);
        let needs_flags =
            uses & uses::NEEDS_FLAGS != 0 && !(instruction.is_jump() && instruction.is_unconditional());
        let needs_memory = matches!(instruction.form(), Form::Load(_) | Form::Store(_));
        // The registers have two ports. A write hides behind an idle one, or one that has the same register.
        let ports_clash = match self.landing[0] {
            NO_REGISTER => false,
            TWO_REGISTERS => true,
            written => {
                uses & uses::SOURCE != 0
                    && uses & (uses::TARGET | uses::MOVES) != 0
                    && !awaits(written)
                    && !(uses & uses::MOVES != 0 && written == instruction.target)
            }
        };
        ports_clash
            || awaits(self.computing)
            || needs_flags && self.computing_flags
            || self.memory_ticks > 0 && (needs_memory || awaits(self.memory_register))
    }

    #[inline]
    fn tick(&mut self) {
        let [_, a, b, c, d] = self.landing;
        self.landing = [a, b, c, d, NO_REGISTER];
        (self.computing, self.computing_flags) = (NO_REGISTER, false);
        self.memory_ticks = self.memory_ticks.saturating_sub(1);
        if self.memory_ticks == 0 {
            self.memory_register = NO_REGISTER;
        }
    }
}

/// In a MOVEI's [`Instruction::source`], which it does not otherwise use: its result is lost.
pub const LOST: u8 = 0xFF;
/// Beside the register in a plain load's or store's [`Instruction::target`]: an earlier result lands a tick after
/// it runs, which matters if it has to wait.
pub const CROWDED: u8 = 0x80;

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(code: &[(Op, u8, u8)]) -> u8 {
        let mut pipeline = Pipeline::EMPTY;
        let each = code.iter().map(|&(op, source, target)| {
            let mut instruction = Instruction::decode(Unit::Gpu, op.definition().encode(source, target), 0);
            pipeline.issue(&mut instruction);
            instruction.stall + duration(op)
        });
        each.sum()
    }

    /// The two listings in the manual's "Writing Fast GPU Programs".
    #[test]
    fn interleaving_two_calculations_saves_four_ticks() {
        let x = [(Op::Add, 3, 0), (Op::Shrq, 1, 0), (Op::Add, 0, 4)];
        let y = [(Op::Add, 5, 1), (Op::Shrq, 1, 1), (Op::Add, 1, 6)];
        assert_eq!(ticks(&[x, y].concat()), 10);
        assert_eq!(ticks(&[x[0], y[0], x[1], y[1], x[2], y[2]]), 6);
    }

    #[test]
    fn two_reads_and_another_registers_write_do_not_share_a_tick() {
        let over_eight = |op| (0..8).map(|target| (op, 9, target)).collect::<Vec<_>>();
        assert_eq!(ticks(&over_eight(Op::Addq)), 8);
        assert_eq!(ticks(&over_eight(Op::Add)), 14);
    }

    #[test]
    fn only_a_conditional_jump_waits_for_the_flags() {
        assert_eq!(ticks(&[(Op::Cmpq, 0, 0), (Op::Jr, 0, 0)]), 2);
        assert_eq!(ticks(&[(Op::Cmpq, 0, 0), (Op::Jr, 0, 1)]), 3);
    }

    #[test]
    fn an_indexed_load_takes_two_ticks_more() {
        assert_eq!(ticks(&[(Op::Load, 14, 1), (Op::Neg, 0, 1)]), 3);
        assert_eq!(ticks(&[(Op::Load14, 2, 1), (Op::Neg, 0, 1)]), 5);
    }
}
