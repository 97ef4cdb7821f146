//! The flags, and what each instruction computes. Each rule is from ARITH.NET or DIVIDE.NET.

use super::datapath::{Cell, Datapath, Value};
use super::table::{DEFINITIONS, Op};
use super::wire::{LONG, Number, Wire, constant};
use crate::state::fields;

/// The DSP's accumulator has this many bits. Only 32 of the GPU's can be seen.
pub const ACCUMULATOR_BITS: i64 = 40;

#[derive(Clone, Copy, PartialEq)]
pub struct Flags {
    /// The last result, sign-extended: Z is set if its low half is zero, and N if it is negative.
    pub result: i64,
    pub carry: bool,
}

fields!(Flags { result, carry });

impl Flags {
    const ZERO: u32 = 1 << 0;
    const CARRY: u32 = 1 << 1;
    const NEGATIVE: u32 = 1 << 2;
    pub const BITS: u32 = Self::ZERO | Self::CARRY | Self::NEGATIVE;

    pub fn from_bits(bits: u32) -> Self {
        let sign = if bits & Self::NEGATIVE != 0 { i64::MIN } else { 0 };
        Self { result: sign | i64::from(bits & Self::ZERO == 0), carry: bits & Self::CARRY != 0 }
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        (u32::from(self.result as u32 == 0) * Self::ZERO)
            | (u32::from(self.carry) * Self::CARRY)
            | (u32::from(self.result < 0) * Self::NEGATIVE)
    }
}

/// Whether the flags meet one of [`super::table::CONDITIONS`].
#[inline(always)]
pub fn meets<D: Datapath>(path: &mut D, condition: u8) -> Value<D> {
    let allows = |bit: u8| i64::from(condition >> bit & 1 == 0);
    let result = path.get(Cell::Result);
    let other = constant(condition >> 4 & 1).choose(result.less(0), path.get(Cell::Carry));
    (result & LONG).equals(0).choose(allows(0), allows(1)).choose(other.choose(allows(2), allows(3)), 0)
}

/// The result, in its low 32 bits, and the carry. Where the manual calls the carry undefined, it is the adder's or
/// the shifter's, whichever Atari's microcode selects.
#[inline(always)]
pub fn compute<D: Datapath, const OP: usize>(
    path: &mut D,
    source: Value<D>,
    target: Value<D>,
) -> (Value<D>, Value<D>) {
    let op = const { DEFINITIONS[OP].op };
    let sum = |sum: Value<D>| (sum, sum >> 32);
    let difference = |difference: Value<D>| (difference, difference.less(0));
    let logic = |result: Value<D>, operand: Value<D>| (result, (target + operand) >> 32);
    let shifted = |result: Value<D>, right: Value<D>| (result, shifter_carry(target, right.signed(32)));
    let with_top_bit = |result: Value<D>| (result, target >> 31);
    let with_no_carry = |result: Value<D>| (result, constant(0));
    let bit = || constant(1) << (source & 31);
    match op {
        Op::Add | Op::Addq | Op::Addqt => sum(target + source),
        Op::Sub | Op::Subq | Op::Subqt | Op::Cmp | Op::Cmpq => difference(target - source),
        Op::Addc => sum(target + source + path.get(Cell::Carry)),
        Op::Subc => difference(target - source - path.get(Cell::Carry)),
        Op::Addqmod | Op::Subqmod => {
            let (result, carry) =
                if op == Op::Addqmod { sum(target + source) } else { difference(target - source) };
            (result ^ (result ^ target) & path.get(Cell::Modulo), carry)
        }
        Op::Neg => difference(target.negated()),
        Op::Abs => with_top_bit(target.signed(32).max(target.signed(32).negated())),
        Op::And => logic(target & source, source),
        Op::Or => logic(target | source, source),
        Op::Xor => logic(target ^ source, source),
        Op::Not => logic(target ^ -1, LONG.into()),
        Op::Btst => logic(target & bit(), bit()),
        Op::Bset => logic(target | bit(), bit()),
        Op::Bclr => logic(target & (bit() ^ -1), bit() ^ LONG),
        Op::Sh => shifted(shift(target, source.signed(32)), source),
        Op::Sha => shifted(shift(target.signed(32), source.signed(32)), source),
        Op::Shlq => shifted(target << source, source.negated()),
        Op::Shrq => (target >> source, target & 1),
        Op::Sharq => (target.signed(32) >> source, target & 1),
        Op::Ror | Op::Rorq => with_top_bit(target.rotate_long(source)),
        Op::Mult => {
            let product = (target & 0xFFFF) * (source & 0xFFFF);
            path.set(Cell::Accumulator, product.signed(32));
            shifted(product, source)
        }
        Op::Imult | Op::Imultn => {
            let product = target.signed(16) * source.signed(16);
            path.set(Cell::Accumulator, product);
            with_top_bit(product)
        }
        Op::Imacn => {
            let sum = path.get(Cell::Accumulator) + target.signed(16) * source.signed(16);
            path.set(Cell::Accumulator, sum.signed(ACCUMULATOR_BITS));
            with_no_carry(sum)
        }
        Op::Resmac => with_no_carry(path.get(Cell::Accumulator)),
        // SAT8 does not look at bits 16 to 23, so it misses an overflow that shows only there.
        Op::Sat8 => with_no_carry((target.signed(32) & !0xFF_0000).clamp(0, 0xFF)),
        Op::Sat16 => with_no_carry(target.signed(32).clamp(0, 0xFFFF)),
        Op::Sat24 => with_no_carry(target.signed(32).clamp(0, 0xFF_FFFF)),
        Op::Sat16s => with_no_carry(target.signed(32).clamp(i16::MIN, i16::MAX)),
        // The value takes its top 8 bits from the accumulator.
        Op::Sat32s => with_no_carry((path.get(Cell::Accumulator) & !LONG | target).clamp(i32::MIN, i32::MAX)),
        Op::Mirror => with_top_bit(target.reversed() >> 32),
        Op::Pack => with_no_carry(target >> 10 & 0xF000 | target >> 5 & 0x0F00 | target & 0xFF),
        Op::Unpack => with_top_bit((target & 0xF000) << 10 | (target & 0x0F00) << 5 | target & 0xFF),
        Op::Mtoi => {
            let (magnitude, sign) = (source & 0x7F_FFFF | 0x80_0000, source >> 31);
            (sign.choose(magnitude.negated(), magnitude), sign)
        }
        // How far right the source must move for its top bit to be bit 23.
        Op::Normi => {
            shifted(source.equals(0).choose(-32, constant(63 - 23) - source.leading_zeros()), source)
        }
        _ => with_no_carry(source),
    }
}

/// The shifter's carry is the operand's top bit for a left shift of less than 32, and else its bottom bit.
#[inline(always)]
fn shifter_carry<N: Number>(value: Wire<N>, right: Wire<N>) -> Wire<N> {
    (right + 31).below(32).choose(value >> 31, value & 1)
}

#[inline(always)]
fn shift<N: Number>(value: Wire<N>, right: Wire<N>) -> Wire<N> {
    right.less(0).choose(value << right.negated().min(32), value >> right.min(32))
}

/// A non-restoring division, which gives the quotient and the remainder register. That holds the remainder
/// less the divisor when the quotient is even.
#[inline]
pub fn divide(dividend: u64, divisor: u32) -> (u32, u32) {
    match ((dividend >> 32) as u32, divisor) {
        (high, 0) => return (!high, dividend as u32),
        (high, _) if high >= divisor => return divide_serially(dividend, divisor, 0, 32),
        _ => {}
    }
    let (quotient, remainder) =
        ((dividend / u64::from(divisor)) as u32, (dividend % u64::from(divisor)) as u32);
    (quotient, if quotient & 1 != 0 { remainder } else { remainder.wrapping_sub(divisor) })
}

/// The divider bit by bit, which also gives the chip's answers for an overflow and a division
/// cut short. The new bits are shifted into `quotient`.
#[cold]
pub fn divide_serially(mut dividend: u64, divisor: u32, mut quotient: u32, bits: u32) -> (u32, u32) {
    let mut negative = false;
    for _ in 0..bits {
        let (working, divisor) = (dividend >> 31, u64::from(divisor));
        let working = if negative { working + divisor } else { working.wrapping_sub(divisor) };
        negative = working >> 32 & 1 != 0;
        quotient = quotient << 1 | u32::from(!negative);
        dividend = working << 32 | u64::from((dividend as u32) << 1);
    }
    (quotient, (dividend >> 32) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::risc::{Risc, Unit};

    #[test]
    fn the_host_division_agrees_with_the_serial_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let dividend = u64::from(random.u32(..) >> random.u32(..32)) << (16 * random.u32(..2));
            let divisor = random.u32(..) >> random.u32(..32);
            assert_eq!(divide(dividend, divisor), divide_serially(dividend, divisor, 0, 32));
        }
    }

    #[test]
    fn an_even_quotient_leaves_the_remainder_less_the_divisor() {
        assert_eq!(divide(22, 7), (3, 1));
        assert_eq!(divide(15, 7), (2, -6i32 as u32));
    }

    #[test]
    fn sat8_misses_an_overflow_in_the_third_byte_alone() {
        let saturate =
            |value| compute::<_, { Op::Sat8 as usize }>(&mut Risc::new(Unit::Gpu), Wire(0), Wire(value)).0.0;
        assert_eq!([0x1_0005, 0x105, 0x100_0005, 0x8000_0005].map(saturate), [5, 0xFF, 0xFF, 0]);
    }

    #[test]
    fn flags_keep_every_combination() {
        assert!((0..8).all(|bits| Flags::from_bits(bits).bits() == bits));
    }
}
