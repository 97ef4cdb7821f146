//! Runs any instruction in any circumstances: it waits for late results, and takes over where [`datapath`] gives
//! up. Every engine comes here for that.

use super::datapath::{self, Cell, Datapath};
use super::decode::{Instruction, OTHER_BANK};
use super::pipeline::{INDEXING, LOST, MEMORY_LATENCY, duration};
use super::table::{DEFINITIONS, Form, Op, match_op};
use super::wire::{Number, Wire, constant};
use super::{Core, Host, Risc, alu, memory};
use crate::clock::Tick;

/// Nothing was done: at this time the processor was kept off the bus.
pub struct Blocked(pub Tick);

/// Runs an instruction that could start at `now`, and returns when the next could. A jump that is taken is left in
/// the processor's `branch`.
#[inline(never)]
pub fn execute<H: Host>(host: &mut H, instruction: &Instruction, now: Tick) -> Result<Tick, Blocked> {
    #[inline(never)]
    fn one<H: Host, const OP: usize>(
        host: &mut H,
        instruction: &Instruction,
        now: Tick,
    ) -> Result<Tick, Blocked> {
        execute_as::<H, OP>(host, instruction, now)
    }
    match_op!(instruction.op, OP => one::<H, OP>(host, instruction, now))
}

#[inline(always)]
pub fn execute_as<H: Host, const OP: usize>(
    host: &mut H,
    instruction: &Instruction,
    mut now: Tick,
) -> Result<Tick, Blocked> {
    let (op, form) = const { (DEFINITIONS[OP].op, DEFINITIONS[OP].form) };
    let risc = host.risc();
    let core = &mut risc.core;
    now += Tick::from(instruction.stall);
    if instruction.touches & core.late.registers != 0 {
        now = core.late.settle(&mut core.registers, instruction.awaits, now);
    }
    let ran = if const { matches!(DEFINITIONS[OP].form, Form::Load(_)) } {
        memory::load::<H, OP>(host, instruction, now)
    } else if const { matches!(DEFINITIONS[OP].form, Form::Store(_)) } {
        memory::store_register::<H, OP>(host, instruction, now)
    } else if risc.run_plain::<OP>(H::UNIT, instruction, now).is_some() {
        Some(now)
    } else if form == Form::Immediate {
        memory::operand(host, instruction, now).map(|(value, now)| {
            if instruction.source != LOST {
                host.risc().core.registers[usize::from(instruction.target & 63)] = value;
            }
            now
        })
    } else if op == Op::Div {
        Some(divide(risc, instruction, now))
    } else {
        Some(multiply_matrix(risc, instruction, now))
    };
    Ok(ran.ok_or(Blocked(now))? + Tick::from(duration(op)))
}

#[inline]
fn divide(risc: &mut Risc, instruction: &Instruction, now: Tick) -> Tick {
    let core = &mut risc.core;
    let (now, back_to_back) = core.late.divider_start(now, instruction.awaits);
    let [divisor, dividend] =
        [instruction.source, instruction.target].map(|at| core.registers[usize::from(at & 63)]);
    let dividend = u64::from(dividend) << if risc.control.fractions { 16 } else { 0 };
    (core.quotient, core.remainder) = match back_to_back {
        // The step counter has had no idle tick in which to return to zero (Tom bug 25).
        true => alu::divide_serially(dividend, divisor, core.quotient, 30),
        false => alu::divide(dividend, divisor),
    };
    core.late.divide(&mut core.registers, instruction.target, core.quotient, now);
    now
}

/// The chip feeds itself an IMULTN, IMACNs and a RESMAC, so the flags are those of the first product.
#[inline(never)]
fn multiply_matrix(risc: &mut Risc, instruction: &Instruction, now: Tick) -> Tick {
    /// The matrix can only be in the first 4 KB, even on the DSP (Jerry bug 6).
    const MATRIX_MASK: u32 = 0xFFC;
    // The length counter has four bits, and is first tested after two products.
    let width = u32::from(risc.control.matrix_width & 15);
    let products = if width < 2 { width + 16 } else { width };
    let stride = if risc.control.matrix_by_column { 4 * width } else { 4 };
    let bank_1 = if risc.in_bank_1() { 0 } else { usize::from(OTHER_BANK) };
    for term in 0..products {
        let core = &mut risc.core;
        let pair = core.registers[bank_1 + (usize::from(instruction.source) + term as usize / 2) % 32];
        let factor = constant(pair >> (16 * (term & 1)));
        let cell = constant(risc.ram.long((core.matrix_address & MATRIX_MASK) as usize));
        core.matrix_address = core.matrix_address.wrapping_add(stride) & MATRIX_MASK;
        if term == 0 {
            let (product, carry) = alu::compute::<_, { Op::Imultn as usize }>(risc, factor, cell);
            datapath::set_flags(risc, product, carry);
        } else {
            alu::compute::<_, { Op::Imacn as usize }>(risc, factor, cell);
        }
    }
    let sum = risc.get(Cell::Accumulator);
    risc.set(Cell::Register(instruction.target & 63), sum);
    now + Tick::from(products) + 1
}

/// When a jump's target runs, given that the queue is `refilled` and the instruction in the delay slot done at
/// `now`. `release` puts off a time until the late results in two registers have come.
///
/// A load, store or DIV in the slot stays in the decoder until the queue refills, and the scoreboard goes on
/// checking it there. If it names its own result, as a DIV does, the target cannot follow until that has come
/// (EXECON.NET). 42Bastian's Hively player relies on this.
#[inline(always)]
pub fn arrival<N: Number>(
    refilled: Wire<N>,
    slot: &Instruction,
    now: Wire<N>,
    release: impl FnOnce([u8; 2], Wire<N>) -> Wire<N>,
) -> Wire<N> {
    if !slot.op.is_slow() {
        return now.max(refilled);
    }
    let ran = now - i64::from(duration(slot.op));
    let released = match slot.form().base() {
        // With no address being worked out, the destination port shows the data register again.
        Some(_) => release([slot.awaits[0], slot.target], ran + i64::from(MEMORY_LATENCY + INDEXING)),
        None => release(slot.awaits, ran),
    };
    // A plain load or store in the tick of the target's fetch takes the local bus first (GPU_MEM.NET).
    let fetch_lost = constant(slot.op != Op::Div).choose((ran + 3).equals(refilled), 0);
    (refilled + fetch_lost).max(released + 1)
}

impl Core {
    /// [`arrival`], now.
    #[inline(always)]
    pub(super) fn arrival(&mut self, refilled: Tick, slot: &Instruction, now: Tick) -> Tick {
        let release = |names, time: Wire<i64>| match slot.touches & self.late.registers {
            0 => time,
            _ => Wire(self.late.settle(&mut self.registers, names, time.0 as Tick) as i64),
        };
        arrival(Wire(refilled as i64), slot, Wire(now as i64), release).0 as Tick
    }
}

impl Op {
    /// Whether it is a load, a store or a DIV.
    #[inline(always)]
    fn is_slow(self) -> bool {
        const SLOW: [bool; DEFINITIONS.len()] = {
            let (mut slow, mut op) = ([false; DEFINITIONS.len()], 0);
            while op < DEFINITIONS.len() {
                slow[op] =
                    matches!(DEFINITIONS[op].form, Form::Load(_) | Form::Store(_)) || op == Op::Div as usize;
                op += 1;
            }
            slow
        };
        SLOW[self as usize]
    }
}
