//! Stepping for the debugger: it is shown each instruction and access, and can ask what became of them.

use std::ops::Range;

use super::decode::Instruction;
use super::memory::{Access, PC_MASK};
use super::pipeline::{LOST, duration};
use super::recent::Recent;
use super::run::step;
use super::table::{Form, Op, Unit, uses};
use super::{Host, Risc};
use crate::clock::Tick;

/// About what a transfer takes in an open row. The bus does not keep its start.
const TRANSFER: Tick = 6;

/// What a processor shows its host.
pub enum Watched<'a> {
    /// The instruction at the program counter is next.
    Ready,
    /// It is about to load, or to store this value.
    Access(Access, Option<u32>, Tick),
    /// It was kept off the bus, and will be tried again.
    Blocked,
    Done(&'a Instruction),
    /// It has entered this source's handler.
    Interrupted(u8),
}

/// [`step`], with the host looking on.
#[inline(always)]
pub(super) fn step_watched<H: Host>(host: &mut H, recent: Option<&mut Recent>) -> bool {
    host.see(Watched::Ready);
    let mut issued = None;
    let done = step(host, |word, pc, pipeline| {
        let (instruction, after) = match recent {
            Some(recent) => recent.issue(H::UNIT, word, pc, pipeline),
            None => pipeline.after(H::UNIT, word, pc),
        };
        (*issued.insert(instruction), after)
    });
    host.see(issued.as_ref().filter(|_| done).map_or(Watched::Blocked, Watched::Done));
    done
}

impl Risc {
    pub fn pc(&self) -> u32 {
        self.control.start.unwrap_or(self.pc)
    }

    /// A register as it will be when any late result for it has come.
    pub fn settled(&self, register: u8) -> u32 {
        self.core.late.value_for(register & 63).unwrap_or(self.core.registers[usize::from(register & 63)])
    }

    pub fn high_or_modulo(&self) -> u32 {
        if self.unit == Unit::Gpu { self.core.high_data } else { self.control.modulo }
    }

    pub fn overwrite(&mut self, register: u8, value: u32) {
        self.core.registers[usize::from(register & 63)] = value;
        self.core.late.overwrite(register & 63, value);
        self.disturb();
    }

    /// One that `is_busy` with an instruction finishes that first.
    pub fn redirect(&mut self, pc: u32, is_busy: bool) {
        self.control.start = is_busy.then_some(pc & PC_MASK);
        if !is_busy {
            self.jump(pc);
        }
        self.disturb();
        self.alert();
    }

    /// The bytes that an access really moves: their address, how many they are, and what a store puts in them.
    #[inline(always)]
    pub fn reach(
        &self,
        Access { address, bytes, .. }: Access,
        value: Option<u32>,
    ) -> (u32, u32, Option<u64>) {
        match value {
            _ if self.unit.is_local(address) => (address & !3, 4, value.map(u64::from)),
            None => (address & !(bytes - 1), bytes, None),
            Some(value) => {
                let phrase = u64::from(self.core.high_data) << 32 | u64::from(value);
                (address, bytes.min(8 - address % 8), Some(phrase & u64::MAX >> (64 - 8 * bytes)))
            }
        }
    }

    #[inline(always)]
    pub fn poise(&self) -> Poise {
        Poise {
            pc: self.pc,
            clock: self.clock,
            late: self.core.late.registers,
            quotient: self.core.late.quotient(),
            bus_left: self.core.late.bus_left,
            in_slot: self.branch.is_some(),
            has_fetched: self.fetched.is_some(),
            stores_flags: self.flags_store.is_some(),
        }
    }
}

/// What matters of a processor's state before an instruction, to judge that by afterwards.
#[derive(Clone, Copy, Default)]
pub struct Poise {
    pc: u32,
    clock: Tick,
    late: u64,
    /// Its register, and when it comes.
    quotient: Option<(u8, Tick)>,
    bus_left: Tick,
    in_slot: bool,
    has_fetched: bool,
    stores_flags: bool,
}

/// [`crate::debug::strict::Fault`] has the words for these.
pub enum Hazard {
    IndexedStore,
    Overwritten,
    SteppedMovei,
    OutsideJump,
    Divides,
    DelaySlot,
    EarlyBank,
}

/// Why an instruction took longer than it might have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// For an operand, the flags or a register port.
    Pipeline,
    /// For the queue to refill. It is charged to the delay slot.
    Jump,
    Divider,
    /// For a load or store beyond the gateway. For the 68000, for other masters.
    Bus,
    /// For code from outside local RAM.
    Fetch,
}

impl Wait {
    pub const ALL: [Self; 5] = [Self::Pipeline, Self::Jump, Self::Divider, Self::Bus, Self::Fetch];
}

impl Poise {
    fn awaited_quotient(&self, instruction: &Instruction) -> Option<Tick> {
        self.quotient.filter(|(register, _)| instruction.awaits.contains(register)).map(|(_, ready)| ready)
    }

    /// `risc` has just run the instruction.
    #[inline(always)]
    pub(crate) fn hazard(&self, risc: &Risc, instruction: &Instruction) -> Option<Hazard> {
        let is_outside = risc.unit.ram_offset(self.pc).is_none();
        let is_calm = self.late & instruction.touches == 0 && !self.in_slot && !self.stores_flags;
        if is_calm && !is_outside && instruction.source != LOST {
            None
        } else {
            self.find_hazard(risc, instruction, is_outside)
        }
    }

    #[inline(never)]
    fn find_hazard(&self, risc: &Risc, instruction: &Instruction, is_outside: bool) -> Option<Hazard> {
        let (op, form, target) = (instruction.op, instruction.form(), instruction.target & 63);
        let late = &risc.core.late;
        let quotient_is_due =
            late.quotient().is_some_and(|quotient| quotient.0 == target && Some(quotient) == self.quotient);
        let only_writes = op.definition().uses & (uses::COMPUTES | uses::MOVES) != 0 || op == Op::Movei;
        let is_overtaken = match form {
            // One load from outside takes the place of another.
            Form::Load(_) => quotient_is_due,
            _ => only_writes && self.late >> target & 1 != 0 && late.value_for(target).is_some(),
        };
        let runs = self.clock + Tick::from(instruction.stall);
        let changes_bank =
            risc.flags_store.is_some_and(|store| risc.bank_1_after(store.value) != risc.in_bank_1());
        let uses_registers = instruction.touches != 0 && !instruction.is_jump();
        Some(if matches!(form, Form::Store(_)) && quotient_is_due {
            Hazard::IndexedStore
        } else if is_overtaken || matches!(op, Op::Nop | Op::Movei) && instruction.source == LOST {
            Hazard::Overwritten
        } else if op == Op::Div && self.awaited_quotient(instruction).is_some_and(|ready| runs <= ready) {
            Hazard::Divides
        } else if self.in_slot && !instruction.fits_delay_slot() {
            Hazard::DelaySlot
        } else if self.stores_flags && changes_bank && uses_registers {
            Hazard::EarlyBank
        } else if is_outside && op == Op::Movei && risc.control.single_step && !self.has_fetched {
            Hazard::SteppedMovei
        } else if is_outside && instruction.is_jump() {
            Hazard::OutsideJump
        } else {
            return None;
        })
    }

    /// The ticks for each [`Wait`]. All that the pipeline did not plan goes to its likeliest cause.
    pub(crate) fn waits(&self, risc: &Risc, instruction: &Instruction) -> [Tick; Wait::ALL.len()] {
        let mut waits = [0; _];
        waits[Wait::Pipeline as usize] = instruction.stall.into();
        let planned = Tick::from(instruction.stall + duration(instruction.op));
        let cause = match instruction.op {
            Op::Mmult => return waits,
            op if op == Op::Div && self.quotient.is_some()
                || self.awaited_quotient(instruction).is_some() =>
            {
                Wait::Divider
            }
            _ if self.late & instruction.touches != 0 => Wait::Bus,
            _ if risc.unit.ram_offset(self.pc).is_none() => Wait::Fetch,
            _ if self.in_slot => Wait::Jump,
            _ => Wait::Bus,
        };
        waits[cause as usize] += risc.clock.saturating_sub(self.clock + planned);
        waits
    }

    /// About when the instruction had the bus, if it did.
    pub(crate) fn transfer(&self, risc: &Risc) -> Option<Range<Tick>> {
        (risc.bus_left() != self.bus_left).then(|| risc.bus_left().saturating_sub(TRANSFER)..risc.bus_left())
    }
}
