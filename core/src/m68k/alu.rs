//! Results and condition codes. Bits above the size are ignored in operands and mean nothing in results.

use super::Size;
use super::flags::Flags;

/// Combines a destination's value with a source's, in that order.
pub trait Binary: Fn(&mut Flags, Size, u32, u32) -> u32 + Copy {}
impl<F: Fn(&mut Flags, Size, u32, u32) -> u32 + Copy> Binary for F {}

#[inline]
pub fn and(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    flags.test(size, a & b)
}

#[inline]
pub fn or(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    flags.test(size, a | b)
}

#[inline]
pub fn eor(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    flags.test(size, a ^ b)
}

#[inline]
pub fn add(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let (sum, a, b) = (a.wrapping_add(b), size.to_top(a), size.to_top(b));
    flags.set_sign_and_zero(size, sum);
    flags.overflow = (a as i32).overflowing_add(b as i32).1;
    flags.carry = a.overflowing_add(b).1;
    flags.extend = flags.carry;
    sum
}

#[inline]
pub fn compare(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let (difference, a, b) = (a.wrapping_sub(b), size.to_top(a), size.to_top(b));
    flags.set_sign_and_zero(size, difference);
    flags.overflow = (a as i32).overflowing_sub(b as i32).1;
    flags.carry = a < b;
    difference
}

#[inline]
pub fn subtract(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let difference = compare(flags, size, a, b);
    flags.extend = flags.carry;
    difference
}

/// Ends one step of a multiple-precision sum. Z is only ever cleared, so that it covers all the steps.
fn chain(flags: &mut Flags, size: Size, result: u32, overflow: bool, carry: bool) -> u32 {
    let zero = flags.zero && result & size.mask() == 0;
    *flags = Flags { extend: carry, negative: size.signed(result) < 0, zero, overflow, carry };
    result
}

pub fn add_extended(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let sum = a.wrapping_add(b).wrapping_add(flags.extend.into());
    let (overflows, carries) = ((a ^ sum) & (b ^ sum), a & b | (a | b) & !sum);
    chain(flags, size, sum, size.signed(overflows) < 0, size.signed(carries) < 0)
}

pub fn subtract_extended(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let difference = a.wrapping_sub(b).wrapping_sub(flags.extend.into());
    let (overflows, borrows) = ((a ^ b) & (a ^ difference), !a & b | (!a | b) & difference);
    chain(flags, size, difference, size.signed(overflows) < 0, size.signed(borrows) < 0)
}

/// The chip adds in binary, then corrects each digit that carried. V tells of the correction.
pub fn add_decimal(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let sum = |mask| (a & mask) + (b & mask) + u32::from(flags.extend);
    let (binary, carry) = (sum(0xFF), sum(0xFF) > 0x99);
    let result = binary + decimal_correction(sum(0x0F) > 9, carry);
    chain(flags, size, result, size.signed(!binary & result) < 0, carry)
}

pub fn subtract_decimal(flags: &mut Flags, size: Size, a: u32, b: u32) -> u32 {
    let difference = |mask| (a & mask) as i32 - (b & mask) as i32 - i32::from(flags.extend);
    let binary = difference(0xFF);
    let result = binary - decimal_correction(difference(0x0F) < 0, binary < 0) as i32;
    chain(flags, size, result as u32, size.signed((binary & !result) as u32) < 0, result < 0)
}

fn decimal_correction(units_carried: bool, tens_carried: bool) -> u32 {
    0x06 * u32::from(units_carried) + 0x60 * u32::from(tens_carried)
}

// Shifts and rotations take a count below 64.

/// A count of zero leaves X alone.
#[inline]
fn shifted(flags: &mut Flags, size: Size, count: u32, result: u64, last_out: u64) -> u32 {
    flags.test(size, result as u32);
    flags.carry = last_out & 1 != 0;
    if count != 0 {
        flags.extend = flags.carry;
    }
    result as u32
}

#[inline]
pub fn shift_left(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let wide = u64::from(value & size.mask()) << count;
    shifted(flags, size, count, wide, wide >> size.bits())
}

/// V tells whether the sign changed at any step.
#[inline]
pub fn shift_left_signed(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let result = shift_left(flags, size, value, count);
    flags.overflow = size.signed(result) >> count.min(31) != size.signed(value);
    result
}

#[inline]
pub fn shift_right(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let wide = u64::from(value & size.mask()) << 1 >> count;
    shifted(flags, size, count, wide >> 1, wide)
}

#[inline]
pub fn shift_right_signed(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let wide = (i64::from(size.signed(value)) << 1 >> count) as u64;
    shifted(flags, size, count, wide >> 1, wide)
}

/// Turns a ring of `width` bits left by at most its width.
#[inline]
fn turn(ring: u64, width: u32, count: u32) -> u64 {
    ring << count | ring >> (width - count)
}

#[inline]
pub fn rotate_left(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let result =
        flags.test(size, turn((value & size.mask()).into(), size.bits(), count % size.bits()) as u32);
    flags.carry = count != 0 && result & 1 != 0;
    result
}

#[inline]
pub fn rotate_right(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let result = rotate_left(flags, size, value, 64 - count);
    flags.carry = count != 0 && flags.negative;
    result
}

pub fn rotate_left_extended(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let width = size.bits() + 1;
    let ring =
        turn(u64::from(flags.extend) << size.bits() | u64::from(value & size.mask()), width, count % width);
    shifted(flags, size, count, ring, ring >> size.bits())
}

pub fn rotate_right_extended(flags: &mut Flags, size: Size, value: u32, count: u32) -> u32 {
    let width = size.bits() + 1;
    rotate_left_extended(flags, size, value, width - count % width)
}
