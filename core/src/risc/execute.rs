//! What each instruction does. Every engine runs this.

use super::alu::{self, Flags};
use super::decode::{Instruction, OTHER_BANK};
use super::memory::{self, Access, PC_MASK};
use super::pipeline::{INDEXING, LOST, MEMORY_LATENCY, duration};
use super::table::{Address, DEFINITIONS, Form, Op, uses};
use super::{Branch, Core, Host, Risc};
use crate::clock::Tick;

/// From a jump until its target runs. The relative one spends a tick on its addition (PREFETCH.NET).
const JUMP_REFILL: Tick = 4;
const JR_REFILL: Tick = 5;

pub enum Flow {
    Next,
    /// After the next instruction.
    Jump(Branch),
    /// Nothing was done: the processor is kept off the bus.
    Blocked,
}

/// Runs an instruction, and moves `now` from the earliest tick at which it could run to that of the next.
#[inline(always)]
pub fn execute<H: Host>(host: &mut H, instruction: &Instruction, now: &mut Tick) -> Flow {
    *now += Tick::from(instruction.stall);
    let core = &mut host.risc().core;
    if instruction.touches & core.late.registers != 0 {
        *now = core.late.settle(&mut core.registers, instruction.awaits, *now);
    }
    // One copy of `perform` for each instruction, in which everything that the table says is a constant.
    macro_rules! dispatch {
        ($($op:ident)*) => {
            match instruction.op {
                $(Op::$op => perform::<H, { Op::$op as usize }>(host, instruction, now)),*
            }
        };
    }
    super::table::with_ops!(dispatch).unwrap_or(Flow::Blocked)
}

#[inline(always)]
fn perform<H: Host, const OP: usize>(
    host: &mut H,
    instruction: &Instruction,
    now: &mut Tick,
) -> Option<Flow> {
    let (op, form, uses) = const {
        let definition = &DEFINITIONS[OP];
        (definition.op, definition.form, definition.uses)
    };
    let risc = host.risc();
    let registers = &mut risc.core.registers;
    let target = usize::from(instruction.target & 63);
    let source = match uses & uses::SOURCE {
        0 => instruction.source as i8 as u32,
        _ => registers[usize::from(instruction.source & 63)],
    };
    let access = |registers: &[u32; 64], how: Address| Access {
        address: match how {
            Address::Register => source,
            Address::Offset(base) => registers[usize::from(base)].wrapping_add(source << 2),
            Address::Indexed(base) => registers[usize::from(base)].wrapping_add(source),
        },
        bytes: match op {
            Op::Loadb | Op::Storeb => 1,
            Op::Loadw | Op::Storew => 2,
            Op::Loadp | Op::Storep => 8,
            _ => 4,
        },
        indexed: how != Address::Register,
    };
    let mut flow = Flow::Next;
    match form {
        Form::Bare => {}
        Form::Load(how) => {
            let access = access(registers, how);
            *now = memory::load(host, instruction, access, *now)?;
        }
        Form::Store(how) => {
            let access = access(registers, how);
            *now = memory::store_register(host, instruction, access, *now)?;
        }
        // The operand is read as the instruction runs, so a program may patch it without any new decoding.
        Form::Immediate => {
            let value;
            (value, *now) = memory::operand(host, instruction, *now)?;
            if instruction.source != LOST {
                host.risc().core.registers[target] = value;
            }
        }
        Form::Jump | Form::Relative => {
            if instruction.target >> risc.core.flags.bits() & 1 != 0 {
                let (target, refill) = match form {
                    Form::Jump => (source, JUMP_REFILL),
                    _ => ((instruction.address + 2).wrapping_add(source << 1), JR_REFILL),
                };
                flow = Flow::Jump(Branch { target: target & PC_MASK, refilled: *now + refill });
            }
        }
        Form::ProgramCounter => registers[target] = instruction.address,
        _ if op == Op::Div => *now = divide(risc, instruction, source, *now),
        _ if op == Op::Mmult => *now = multiply_matrix(risc, instruction, *now),
        _ => {
            let (result, carry) = compute(risc, op, source, risc.core.registers[target]);
            if uses & uses::SETS_FLAGS != 0 {
                risc.core.flags = Flags::of(result, carry);
            }
            if uses & (uses::COMPUTES | uses::MOVES) != 0 {
                risc.core.registers[target] = result;
            }
        }
    }
    *now += Tick::from(duration(op));
    Some(flow)
}

/// The result and the carry. Where the manual calls the carry undefined, it is the adder's or the shifter's,
/// whichever Atari's microcode selects.
#[inline(always)]
fn compute(risc: &mut Risc, op: Op, source: u32, target: u32) -> (u32, bool) {
    let core = &mut risc.core;
    let logic = |result: u32, operand: u32| (result, alu::adder_carry(target, operand));
    let shift = |result: u32, right: u32| (result, alu::shifter_carry(target, right as i32));
    let modulo =
        |(result, carry): (u32, bool)| (result & !risc.control.modulo | target & risc.control.modulo, carry);
    let bit = 1 << (source & 31);
    let top_bit = target >> 31 != 0;
    match op {
        Op::Add | Op::Addq | Op::Addqt => target.overflowing_add(source),
        Op::Sub | Op::Subq | Op::Subqt | Op::Cmp | Op::Cmpq => target.overflowing_sub(source),
        Op::Addc => target.carrying_add(source, core.flags.carry),
        Op::Subc => target.borrowing_sub(source, core.flags.carry),
        Op::Addqmod => modulo(target.overflowing_add(source)),
        Op::Subqmod => modulo(target.overflowing_sub(source)),
        Op::Neg => 0u32.overflowing_sub(target),
        Op::Abs => ((target as i32).unsigned_abs(), top_bit),
        Op::And => logic(target & source, source),
        Op::Or => logic(target | source, source),
        Op::Xor => logic(target ^ source, source),
        Op::Not => logic(!target, u32::MAX),
        Op::Btst => logic(target & bit, bit),
        Op::Bset => logic(target | bit, bit),
        Op::Bclr => logic(target & !bit, !bit),
        Op::Sh => shift(alu::shift(target, source as i32), source),
        Op::Sha => shift(alu::shift_signed(target, source as i32), source),
        Op::Shlq => shift(target.unbounded_shl(source), source.wrapping_neg()),
        Op::Shrq => (target.unbounded_shr(source), target & 1 != 0),
        Op::Sharq => ((target as i32).unbounded_shr(source) as u32, target & 1 != 0),
        Op::Ror | Op::Rorq => (target.rotate_right(source), top_bit),
        Op::Mult => {
            let product = (target & 0xFFFF) * (source & 0xFFFF);
            core.accumulator = (product as i32).into();
            shift(product, source)
        }
        Op::Imult | Op::Imultn => {
            core.accumulator = alu::signed_product(source, target).into();
            (core.accumulator as u32, top_bit)
        }
        Op::Imacn => {
            core.accumulator = alu::accumulate(core.accumulator, alu::signed_product(source, target));
            (0, false)
        }
        Op::Resmac => (core.accumulator as u32, false),
        Op::Sat8 => (alu::saturate_8(target), false),
        Op::Sat16 => (alu::saturate(target, 0xFFFF), false),
        Op::Sat24 => (alu::saturate(target, 0xFF_FFFF), false),
        Op::Sat16s => ((target as i32).clamp(i16::MIN.into(), i16::MAX.into()) as u32, false),
        Op::Sat32s => (alu::saturate_40(target, core.accumulator), false),
        Op::Mirror => (target.reverse_bits(), top_bit),
        Op::Pack => (alu::pack(target), false),
        Op::Unpack => (alu::unpack(target), top_bit),
        Op::Mtoi => (alu::mantissa(source), source >> 31 != 0),
        Op::Normi => shift(alu::normalisation(source), source),
        _ => (source, false),
    }
}

#[inline(never)]
fn divide(risc: &mut Risc, instruction: &Instruction, divisor: u32, now: Tick) -> Tick {
    let core = &mut risc.core;
    let (now, back_to_back) = core.late.divider_start(now, instruction.awaits);
    let dividend = u64::from(core.registers[usize::from(instruction.target & 63)]);
    let dividend = if risc.control.fractions { dividend << 16 } else { dividend };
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
    let core = &mut risc.core;
    for term in 0..products {
        let pair = core.registers[bank_1 + (usize::from(instruction.source) + term as usize / 2) % 32];
        let cell = risc.ram.long((core.matrix_address & MATRIX_MASK) as usize);
        let product = alu::signed_product(pair >> (16 * (term & 1)), cell);
        if term == 0 {
            (core.accumulator, core.flags) = (0, Flags::of(product as u32, cell >> 31 != 0));
        }
        core.accumulator = alu::accumulate(core.accumulator, product);
        core.matrix_address = core.matrix_address.wrapping_add(stride) & MATRIX_MASK;
    }
    core.registers[usize::from(instruction.target & 63)] = core.accumulator as u32;
    now + Tick::from(products) + 1
}

impl Branch {
    /// When the target runs, given that the instruction in the delay slot is done at `now`.
    #[inline(always)]
    pub(super) fn arrival(self, slot: &Instruction, core: &mut Core, now: Tick) -> Tick {
        match slot.op.is_slow() {
            true => self.arrival_after_slow(slot, core, now),
            false => now.max(self.refilled),
        }
    }

    /// The slot's instruction stays in the decoder until the queue refills, and the scoreboard goes on checking
    /// it there. If it names its own result, as a DIV does, the target cannot follow until that has come
    /// (EXECON.NET). 42Bastian's Hively player relies on this.
    #[inline(never)]
    fn arrival_after_slow(self, slot: &Instruction, core: &mut Core, now: Tick) -> Tick {
        let ran = now - Tick::from(duration(slot.op));
        let (names, released) = match slot.form().base() {
            // With no address being worked out, the destination port shows the data register again.
            Some(_) => ([slot.awaits[0], slot.target], ran + Tick::from(MEMORY_LATENCY + INDEXING)),
            None => (slot.awaits, ran),
        };
        let released = core.late.settle(&mut core.registers, names, released);
        // A plain load or store in the tick of the target's fetch takes the local bus first (GPU_MEM.NET).
        let fetch_lost = slot.op != Op::Div && ran + 3 == self.refilled;
        (self.refilled + Tick::from(fetch_lost)).max(released + 1)
    }
}

impl Op {
    /// Whether it is a load, a store or a DIV.
    #[inline(always)]
    fn is_slow(self) -> bool {
        const SLOW: u128 = {
            let (mut slow, mut op) = (0, 0);
            while op < DEFINITIONS.len() {
                let is_slow =
                    matches!(DEFINITIONS[op].form, Form::Load(_) | Form::Store(_)) || op == Op::Div as usize;
                slow |= (is_slow as u128) << op;
                op += 1;
            }
            slow
        };
        SLOW >> self as u8 & 1 != 0
    }
}
