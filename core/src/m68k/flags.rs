//! The condition codes, and the conditions that test them.

use super::Size;

/// Kept apart, so that setting one is a single store.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub extend: bool,
    pub negative: bool,
    pub zero: bool,
    pub overflow: bool,
    pub carry: bool,
}

crate::state::fields!(Flags { extend, negative, zero, overflow, carry });

/// For each condition, a bit for each value of NZVC.
const TRUTH_TABLES: [u16; 16] = {
    let (n, z, v, c) = (0xFF00, 0xF0F0, 0xCCCC, 0xAAAA);
    let (low_or_same, less) = (c | z, n ^ v);
    // T, F, HI, LS, CC, CS, NE, EQ, VC, VS, PL, MI, GE, LT, GT, LE
    [!0, 0, !low_or_same, low_or_same, !c, c, !z, z, !v, v, !n, n, !less, less, !(less | z), less | z]
};

impl Flags {
    pub fn from_bits(ccr: u16) -> Self {
        let [carry, overflow, zero, negative, extend] = [0, 1, 2, 3, 4].map(|bit| ccr >> bit & 1 != 0);
        Self { extend, negative, zero, overflow, carry }
    }

    #[inline]
    pub fn bits(&self) -> u16 {
        u16::from(self.extend) << 4 | self.nzvc()
    }

    #[inline]
    fn nzvc(&self) -> u16 {
        let pair = |high, low| 2 * u16::from(high) + u16::from(low);
        4 * pair(self.negative, self.zero) + pair(self.overflow, self.carry)
    }

    /// Whether the condition in a Bcc, DBcc or Scc opcode holds.
    #[inline]
    pub fn satisfy(&self, opcode: u16) -> bool {
        TRUTH_TABLES[usize::from(opcode >> 8 & 15)] >> self.nzvc() & 1 != 0
    }

    #[inline]
    pub fn set_sign_and_zero(&mut self, size: Size, value: u32) {
        self.negative = size.signed(value) < 0;
        self.zero = value & size.mask() == 0;
    }

    /// Sets the flags as a move or a logical operation does, and passes the value on.
    #[inline]
    pub fn test(&mut self, size: Size, value: u32) -> u32 {
        self.set_sign_and_zero(size, value);
        (self.overflow, self.carry) = (false, false);
        value
    }
}
