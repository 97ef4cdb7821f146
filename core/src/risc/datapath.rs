//! What an instruction does when it needs nothing but the processor's own registers and RAM, and waits for
//! nothing unplanned. That is nearly always, and it is written once for both running it and compiling it.

use super::alu;
use super::decode::Instruction;
use super::memory::PC_MASK;
use super::pipeline::LOST;
use super::table::{Address, DEFINITIONS, Form, Op, Unit, uses};
use super::wire::{LONG, Number, Wire, constant};
use super::{Branch, Risc};
use crate::bus::map::ADDRESS_MASK;
use crate::clock::Tick;

/// From a jump until its target runs. The relative one spends a tick on its addition (PREFETCH.NET).
const JUMP_REFILL: i64 = 4;
const JR_REFILL: i64 = 5;

/// A part of the processor's state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Register(u8),
    /// These two are [`alu::Flags`].
    Result,
    Carry,
    Accumulator,
    Modulo,
    Stores,
    NextLoad,
    NextStore,
}

pub type Value<D> = Wire<<D as Datapath>::Number>;

/// The processor itself, or the code that is being emitted for it.
pub trait Datapath {
    type Number: Number;

    fn get(&mut self, cell: Cell) -> Value<Self>;
    fn set(&mut self, cell: Cell, value: Value<Self>);

    /// The four bytes at an offset in local RAM.
    fn read(&mut self, offset: Value<Self>) -> Value<Self>;
    fn write(&mut self, offset: Value<Self>, value: Value<Self>);
    /// Not zero if somebody must hear of a change to that long.
    fn marks(&mut self, offset: Value<Self>) -> Value<Self>;

    /// Gives the instruction up unless `condition` is 1. It must have changed nothing yet.
    fn require(&mut self, condition: Value<Self>) -> Option<()>;

    /// Requires that the time in `cell` has come.
    #[inline(always)]
    fn require_past(&mut self, cell: Cell, now: Value<Self>) -> Option<()> {
        let is_past = self.get(cell).less(now + 1);
        self.require(is_past)
    }
}

/// A jump, which may not be taken.
#[derive(Clone, Copy)]
pub struct Jump<N> {
    pub taken: Wire<N>,
    /// These two are a [`Branch`].
    pub target: Wire<N>,
    pub refilled: Wire<N>,
}

/// Runs an instruction at `now`, after its stall. No register that it touches may have a late result pending.
/// `None` if it has more to do than this module knows.
#[inline(always)]
pub fn plain<D: Datapath, const OP: usize>(
    path: &mut D,
    unit: Unit,
    instruction: &Instruction,
    now: Value<D>,
) -> Option<Option<Jump<D::Number>>> {
    let (op, form, uses) = const {
        let definition = &DEFINITIONS[OP];
        (definition.op, definition.form, definition.uses)
    };
    let target = Cell::Register(instruction.target & 63);
    let here = i64::from(instruction.address);
    match form {
        Form::Bare => {}
        Form::Load(_) => {
            path.require_past(Cell::NextLoad, now)?;
            let address = address::<D, OP>(path, instruction);
            let offset = local_offset(path, unit, address)?;
            let value = path.read(offset);
            path.set(target, value);
        }
        Form::Store(_) => {
            path.require_past(Cell::NextStore, now)?;
            let (address, value) = (address::<D, OP>(path, instruction), path.get(target));
            store(path, unit, address, value)?;
        }
        // The operand is read as the instruction runs, so a program may patch it without any new decoding.
        Form::Immediate => {
            let offset = constant(here + 2 - i64::from(unit.ram()));
            path.require(offset.below(i64::from(unit.ram_size()) - 3))?;
            if instruction.source != LOST {
                let value = path.read(offset).rotate_long(16);
                path.set(target, value);
            }
        }
        Form::Jump | Form::Relative => {
            let source = source::<D, OP>(path, instruction);
            let (target, refill) = match form {
                Form::Jump => (source, JUMP_REFILL),
                _ => ((source << 1) + (here + 2), JR_REFILL),
            };
            let taken = alu::meets(path, instruction.target);
            return Some(Some(Jump { taken, target: target & i64::from(PC_MASK), refilled: now + refill }));
        }
        Form::ProgramCounter => path.set(target, here.into()),
        _ if matches!(op, Op::Div | Op::Mmult) => return None,
        _ => {
            let source = source::<D, OP>(path, instruction);
            let before = if uses & uses::MOVES == 0 { path.get(target) } else { source };
            let (result, carry) = alu::compute::<D, OP>(path, source, before);
            if uses & uses::SETS_FLAGS != 0 {
                set_flags(path, result, carry);
            }
            if uses & (uses::COMPUTES | uses::MOVES) != 0 {
                path.set(target, result & LONG);
            }
        }
    }
    Some(None)
}

#[inline(always)]
pub fn set_flags<D: Datapath>(path: &mut D, result: Value<D>, carry: Value<D>) {
    path.set(Cell::Result, result.signed(32));
    path.set(Cell::Carry, carry);
}

#[inline(always)]
fn source<D: Datapath, const OP: usize>(path: &mut D, instruction: &Instruction) -> Value<D> {
    match const { DEFINITIONS[OP].uses & uses::SOURCE } {
        0 => constant(instruction.source as i8 as u32),
        _ => path.get(Cell::Register(instruction.source & 63)),
    }
}

/// Where a load or store goes.
#[inline(always)]
pub fn address<D: Datapath, const OP: usize>(path: &mut D, instruction: &Instruction) -> Value<D> {
    let source = source::<D, OP>(path, instruction);
    let address = match const { DEFINITIONS[OP].form } {
        Form::Load(Address::Offset(base)) | Form::Store(Address::Offset(base)) => {
            path.get(Cell::Register(base)) + (source << 2)
        }
        Form::Load(Address::Indexed(base)) | Form::Store(Address::Indexed(base)) => {
            path.get(Cell::Register(base)) + source
        }
        _ => source,
    };
    address & i64::from(ADDRESS_MASK)
}

/// The local bus ignores an access's size, and always moves a long.
#[inline(always)]
fn local_offset<D: Datapath>(path: &mut D, unit: Unit, address: Value<D>) -> Option<Value<D>> {
    let offset = (address & !3) - i64::from(unit.ram());
    path.require(offset.below(i64::from(unit.ram_size())))?;
    Some(offset)
}

#[inline(always)]
pub fn store<D: Datapath>(path: &mut D, unit: Unit, address: Value<D>, value: Value<D>) -> Option<()> {
    let offset = local_offset(path, unit, address)?;
    let unmarked = path.marks(offset).equals(0);
    path.require(unmarked)?;
    let stores = path.get(Cell::Stores) + path.read(offset).equals(value).equals(0);
    path.set(Cell::Stores, stores);
    path.write(offset, value);
    Some(())
}

impl Datapath for Risc {
    type Number = i64;

    #[inline(always)]
    fn get(&mut self, cell: Cell) -> Wire<i64> {
        let core = &self.core;
        Wire(match cell {
            Cell::Register(register) => core.registers[usize::from(register)].into(),
            Cell::Result => core.flags.result,
            Cell::Carry => core.flags.carry.into(),
            Cell::Accumulator => core.accumulator,
            Cell::Modulo => self.control.modulo.into(),
            Cell::Stores => core.stores.into(),
            Cell::NextLoad => core.late.next_load as i64,
            Cell::NextStore => core.late.next_store as i64,
        })
    }

    #[inline(always)]
    fn set(&mut self, cell: Cell, Wire(value): Wire<i64>) {
        let core = &mut self.core;
        match cell {
            Cell::Register(register) => core.registers[usize::from(register)] = value as u32,
            Cell::Result => core.flags.result = value,
            Cell::Carry => core.flags.carry = value != 0,
            Cell::Accumulator => core.accumulator = value,
            Cell::Modulo => self.control.modulo = value as u32,
            Cell::Stores => core.stores = value as u32,
            Cell::NextLoad => core.late.next_load = value as Tick,
            Cell::NextStore => core.late.next_store = value as Tick,
        }
    }

    #[inline(always)]
    fn read(&mut self, Wire(offset): Wire<i64>) -> Wire<i64> {
        constant(self.ram.four_bytes(offset as usize))
    }

    #[inline(always)]
    fn write(&mut self, Wire(offset): Wire<i64>, Wire(value): Wire<i64>) {
        self.ram.write_unmarked(offset as usize, value as u32);
    }

    #[inline(always)]
    fn marks(&mut self, Wire(offset): Wire<i64>) -> Wire<i64> {
        constant(self.ram.marks(offset as usize))
    }

    #[inline(always)]
    fn require(&mut self, Wire(condition): Wire<i64>) -> Option<()> {
        (condition != 0).then_some(())
    }
}

impl Risc {
    /// [`plain`], now. A jump that is taken is left in `self.branch`.
    #[inline(always)]
    pub(super) fn run_plain<const OP: usize>(
        &mut self,
        unit: Unit,
        instruction: &Instruction,
        now: Tick,
    ) -> Option<()> {
        if let Some(jump) = plain::<_, OP>(self, unit, instruction, Wire(now as i64))?
            && jump.taken.0 != 0
        {
            self.branch = Some(Branch { target: jump.target.0 as u32, refilled: jump.refilled.0 as Tick });
        }
        Some(())
    }
}
