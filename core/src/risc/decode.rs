//! An instruction word taken apart, ready to run.

use super::slack::Outlook;
use super::table::{Address, Definition, Form, Op, Quick, Unit, uses};

/// Added to a register's number, names its twin in the other bank.
pub const OTHER_BANK: u8 = 32;
/// Where a register's number is expected and there is none.
pub const NO_REGISTER: u8 = 0xFF;

#[derive(Clone, Copy)]
pub struct Instruction {
    pub op: Op,
    /// A register's number, or a quick value as an `i8`.
    pub source: u8,
    /// A register's number; for a jump, its condition.
    pub target: u8,
    /// The ticks for which [`super::pipeline`] holds it back.
    pub stall: u8,
    /// The registers that the scoreboard checks before it runs.
    pub awaits: [u8; 2],
    pub word: u16,
    pub address: u32,
    /// In a block: the planned ticks from the block's start until it could run, before its stall.
    pub start: u16,
    pub outlook: Outlook,
    /// A bit for each register that it reads or writes.
    pub touches: u64,
}

impl Instruction {
    #[inline]
    pub fn decode(unit: Unit, word: u16, address: u32) -> Self {
        let &Definition { op, form, uses, .. } = Definition::of(unit, word);
        let (first, second) = ((word >> 5 & 31) as u8, (word & 31) as u8);
        let source = match form {
            Form::Quick(quick) => quick.value(first) as u8,
            Form::Relative => Quick::Signed.value(first) as u8,
            Form::Load(Address::Offset(_)) | Form::Store(Address::Offset(_)) => {
                Quick::Count.value(first) as u8
            }
            _ if op == Op::Movefa => first + OTHER_BANK,
            _ => first,
        };
        let target = if op == Op::Moveta { second + OTHER_BANK } else { second };
        let if_used = |port: u8, register: u8| if uses & port != 0 { register } else { NO_REGISTER };
        let awaits = match form.base() {
            // The base takes the destination port, so a store's data is not checked (Tom bug 2). The source
            // field is checked even when it holds a number (SBOARD.NET).
            Some(base) => [first, base],
            None => [if_used(uses::SOURCE, source), if_used(uses::TARGET, target)],
        };
        let bit = |register: u8| if register == NO_REGISTER { 0 } else { 1 << register };
        let own = if matches!(form, Form::Bare | Form::Jump | Form::Relative) { 0 } else { bit(target) };
        let touches = if op == Op::Mmult { u64::MAX } else { own | bit(awaits[0]) | bit(awaits[1]) };
        Self {
            op,
            source,
            target,
            stall: 0,
            awaits,
            word,
            address,
            start: 0,
            outlook: Outlook::OPEN,
            touches,
        }
    }

    pub fn form(&self) -> Form {
        self.op.definition().form
    }

    pub fn is_jump(&self) -> bool {
        matches!(self.op, Op::Jump | Op::Jr)
    }

    pub fn is_unconditional(&self) -> bool {
        self.target & 15 == 0
    }

    /// Where the instruction after this one is.
    pub fn next(&self) -> u32 {
        (self.address + if self.op == Op::Movei { 6 } else { 2 }) & super::memory::PC_MASK
    }
}

impl Form {
    /// The base register of an indexed load or store.
    pub(super) const fn base(self) -> Option<u8> {
        match self {
            Self::Load(Address::Offset(base) | Address::Indexed(base))
            | Self::Store(Address::Offset(base) | Address::Indexed(base)) => Some(base),
            _ => None,
        }
    }
}
