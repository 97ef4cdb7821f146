//! Multiplication and division. The microcode works a bit at a time, so their time depends on the operands.

use crate::bus::CpuBus;
use crate::m68k::exceptions::{Step, vector};
use crate::m68k::flags::Flags;
use crate::m68k::{Instruction, M68k, Size};

#[derive(Clone, Copy)]
pub enum Arithmetic {
    Unsigned,
    Signed,
}

struct Division {
    /// The quotient and the remainder, if the quotient fits in a word.
    result: Option<(u16, u16)>,
    /// Those before the prefetch.
    cycles: u32,
}

impl M68k {
    /// MULU adds for each one in the source; MULS adds or subtracts at each change from one bit to the next.
    #[inline(always)]
    pub(in crate::m68k) fn multiply(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        kind: Arithmetic,
    ) -> Step {
        let factor = self.read_operand(bus, Size::Word, instruction.source)? as u16;
        let (widen, additions): (fn(u16) -> u32, _) = match kind {
            Arithmetic::Unsigned => (u32::from, factor),
            Arithmetic::Signed => (|word| word as i16 as u32, factor ^ factor << 1),
        };
        self.modify_register(bus, Size::Long, instruction.destination, |flags, value| {
            flags.test(Size::Long, widen(value as u16).wrapping_mul(widen(factor)))
        });
        self.calculate(34 + 2 * additions.count_ones());
        Ok(())
    }

    /// DIVU, DIVS
    #[inline(always)]
    pub(in crate::m68k) fn divide(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        kind: Arithmetic,
    ) -> Step {
        let divisor = self.read_operand(bus, Size::Word, instruction.source)? as u16;
        let dividend = self.register(instruction.destination);
        if divisor == 0 {
            // The manual leaves N, Z and V undefined. The guess is that they show the microcode's last test.
            let last_tested = match kind {
                Arithmetic::Unsigned => dividend >> 16,
                Arithmetic::Signed => divisor.into(),
            };
            self.flags.test(Size::Word, last_tested);
            self.idle(8);
            return self.trap(bus, vector::ZERO_DIVIDE, self.pc);
        }
        let Division { result, cycles } = match kind {
            Arithmetic::Unsigned => divide_unsigned(dividend, divisor.into()),
            Arithmetic::Signed => divide_signed(dividend as i32, (divisor as i16).into()),
        };
        if let Some((quotient, remainder)) = result {
            self.flags.test(Size::Word, quotient.into());
            self.set_whole_register(
                instruction.destination,
                u32::from(remainder) << 16 | u32::from(quotient),
            );
        } else {
            self.flags = Flags { negative: true, zero: false, overflow: true, carry: false, ..self.flags };
        }
        self.calculate(cycles);
        self.prefetch(bus);
        Ok(())
    }
}

/// Of the quotient's upper 15 bits, a zero costs four cycles and a one costs two. A one is free when the
/// partial remainder has outgrown 16 bits, as no comparison is needed then.
fn divide_unsigned(dividend: u32, divisor: u32) -> Division {
    let Ok(quotient) = u16::try_from(dividend / divisor) else {
        return Division { result: None, cycles: 6 };
    };
    let partial_remainder = |bit: u32| (dividend >> bit) - (u32::from(quotient) >> bit & !1) * divisor;
    let free_ones =
        if divisor > 0x8000 { (1..16).filter(|&bit| partial_remainder(bit) > 0xFFFF).count() } else { 0 };
    let cycles = 72 + 4 * 15 - 2 * (quotient >> 1).count_ones() - 2 * free_ones as u32;
    Division { result: Some((quotient, (dividend % divisor) as u16)), cycles }
}

/// The chip divides the magnitudes, at two cycles for each zero in the quotient's upper 15 bits. It sees
/// early only the overflows that an unsigned division would have.
fn divide_signed(dividend: i32, divisor: i32) -> Division {
    let Ok(magnitude) = u16::try_from(dividend.unsigned_abs() / divisor.unsigned_abs()) else {
        return Division { result: None, cycles: if dividend < 0 { 14 } else { 12 } };
    };
    let cycles_for_signs = match (dividend < 0, divisor < 0) {
        (false, false) => 116,
        (false, true) => 118,
        (true, true) => 120,
        (true, false) => 122,
    };
    let quotient = i16::try_from(dividend / divisor).ok();
    Division {
        result: quotient.map(|quotient| (quotient as u16, (dividend % divisor) as u16)),
        cycles: cycles_for_signs + 2 * (magnitude | 1).count_zeros(),
    }
}
