//! The arithmetic that is more than one host operation. Each rule is from ARITH.NET or DIVIDE.NET.

use crate::state::fields;

#[derive(Clone, Copy, PartialEq)]
pub struct Flags {
    /// The last result, sign-extended: Z is set if its low half is zero, and N if it is negative.
    result: i64,
    pub carry: bool,
}

fields!(Flags { result, carry });

impl Flags {
    const ZERO: u32 = 1 << 0;
    const CARRY: u32 = 1 << 1;
    const NEGATIVE: u32 = 1 << 2;
    pub const BITS: u32 = Self::ZERO | Self::CARRY | Self::NEGATIVE;

    #[inline(always)]
    pub fn of(result: u32, carry: bool) -> Self {
        Self { result: i64::from(result as i32), carry }
    }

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

    /// The values of [`Self::bits`] for which a jump on `condition` is taken, a bit each.
    pub fn meeting(condition: u8) -> u8 {
        const WITH_ZERO: u8 = 0b1010_1010;
        let with_other = if condition & 0x10 != 0 { 0b1111_0000 } else { 0b1100_1100 };
        [!WITH_ZERO, WITH_ZERO, !with_other, with_other]
            .into_iter()
            .enumerate()
            .fold(0xFF, |met, (bit, demand)| if condition >> bit & 1 != 0 { met & demand } else { met })
    }
}

#[inline(always)]
pub fn adder_carry(a: u32, b: u32) -> bool {
    a.overflowing_add(b).1
}

/// The shifter's carry is the operand's top bit for a left shift of less than 32, and else its bottom bit.
#[inline(always)]
pub fn shifter_carry(value: u32, right: i32) -> bool {
    if (-31..=0).contains(&right) { value >> 31 != 0 } else { value & 1 != 0 }
}

#[inline(always)]
pub fn shift(value: u32, right: i32) -> u32 {
    if right < 0 { value.unbounded_shl(right.unsigned_abs()) } else { value.unbounded_shr(right as u32) }
}

#[inline(always)]
pub fn shift_signed(value: u32, right: i32) -> u32 {
    if right < 0 { shift(value, right) } else { (value as i32).unbounded_shr(right as u32) as u32 }
}

#[inline(always)]
pub fn signed_product(a: u32, b: u32) -> i32 {
    i32::from(a as i16) * i32::from(b as i16)
}

#[inline(always)]
pub fn accumulate(sum: i64, product: i32) -> i64 {
    sum.wrapping_add(product.into()) << 24 >> 24
}

/// SAT8 does not look at bits 16 to 23, so it misses an overflow that shows only there.
#[inline(always)]
pub fn saturate_8(value: u32) -> u32 {
    saturate(value & 0xFF00_FFFF, 0xFF)
}

#[inline(always)]
pub fn saturate(value: u32, most: i32) -> u32 {
    (value as i32).clamp(0, most) as u32
}

/// The value takes its top 8 bits from the accumulator.
pub fn saturate_40(value: u32, accumulator: i64) -> u32 {
    (accumulator & !0xFFFF_FFFF | i64::from(value)).clamp(i32::MIN.into(), i32::MAX.into()) as u32
}

pub fn mantissa(float: u32) -> u32 {
    let magnitude = float & 0x7F_FFFF | 0x80_0000;
    if float >> 31 != 0 { magnitude.wrapping_neg() } else { magnitude }
}

/// How far right `value` must move for its top bit to be bit 23.
pub fn normalisation(value: u32) -> u32 {
    value.checked_ilog2().map_or(-32, |top| top as i32 - 23) as u32
}

pub fn pack(value: u32) -> u32 {
    value >> 10 & 0xF000 | value >> 5 & 0x0F00 | value & 0xFF
}

pub fn unpack(value: u32) -> u32 {
    (value & 0xF000) << 10 | (value & 0x0F00) << 5 | value & 0xFF
}

/// A non-restoring division, which gives the quotient and the remainder register. That holds the remainder
/// less the divisor when the quotient is even.
#[inline]
pub fn divide(dividend: u64, divisor: u32) -> (u32, u32) {
    if (dividend >> 32) as u32 >= divisor {
        return divide_serially(dividend, divisor, 0, 32);
    }
    let (quotient, remainder) =
        ((dividend / u64::from(divisor)) as u32, (dividend % u64::from(divisor)) as u32);
    (quotient, if quotient & 1 != 0 { remainder } else { remainder.wrapping_sub(divisor) })
}

/// The divider bit by bit, which also gives the chip's answers for an overflow, a zero divisor and a division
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
        assert_eq!([0x1_0005, 0x105, 0x100_0005, 0x8000_0005].map(saturate_8), [5, 0xFF, 0xFF, 0]);
    }

    #[test]
    fn flags_keep_every_combination() {
        assert!((0..8).all(|bits| Flags::from_bits(bits).bits() == bits));
    }
}
