//! The arithmetic in which instructions are written. On an `i64` it gives the answer now; on the recompiler's
//! numbers it emits the code that will.

use std::ops;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    /// Keeps the sign.
    ShiftRight,
    /// To the right, of the low 32 bits.
    RotateLong,
    Min,
    Max,
    // These three give 0 or 1.
    Equal,
    Less,
    /// Unsigned.
    Below,
    // These two have one operand.
    LeadingZeros,
    Reverse,
}

/// A signed 64-bit number.
pub trait Number: Copy + From<i64> {
    fn apply(self, operator: Operator, other: Self) -> Self;
    /// `self` is 0 or 1.
    fn choose(self, if_set: Self, if_clear: Self) -> Self;
}

impl Number for i64 {
    #[inline(always)]
    fn apply(self, operator: Operator, other: Self) -> Self {
        match operator {
            Operator::Add => self.wrapping_add(other),
            Operator::Subtract => self.wrapping_sub(other),
            Operator::Multiply => self.wrapping_mul(other),
            Operator::And => self & other,
            Operator::Or => self | other,
            Operator::Xor => self ^ other,
            Operator::ShiftLeft => self.wrapping_shl(other as u32),
            Operator::ShiftRight => self.wrapping_shr(other as u32),
            Operator::RotateLong => (self as u32).rotate_right(other as u32).into(),
            Operator::Min => self.min(other),
            Operator::Max => self.max(other),
            Operator::Equal => (self == other).into(),
            Operator::Less => (self < other).into(),
            Operator::Below => ((self as u64) < other as u64).into(),
            Operator::LeadingZeros => self.leading_zeros().into(),
            Operator::Reverse => self.reverse_bits(),
        }
    }

    #[inline(always)]
    fn choose(self, if_set: Self, if_clear: Self) -> Self {
        if self != 0 { if_set } else { if_clear }
    }
}

/// The low 32 bits.
pub const LONG: i64 = 0xFFFF_FFFF;

/// A [`Number`] with Rust's operators. A register's value is held without its sign, so a carry is just bit 32.
#[derive(Clone, Copy)]
pub struct Wire<N>(pub N);

impl<N: Number> From<i64> for Wire<N> {
    #[inline(always)]
    fn from(constant: i64) -> Self {
        Self(constant.into())
    }
}

#[inline(always)]
pub fn constant<N: Number>(value: impl Into<i64>) -> Wire<N> {
    value.into().into()
}

macro_rules! operators {
    ($($trait:ident $method:ident $operator:ident,)*) => {$(
        impl<N: Number, T: Into<Self>> ops::$trait<T> for Wire<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.apply(Operator::$operator, other.into().0))
            }
        }
    )*};
}

operators! {
    Add add Add,
    Sub sub Subtract,
    Mul mul Multiply,
    BitAnd bitand And,
    BitOr bitor Or,
    BitXor bitxor Xor,
    Shl shl ShiftLeft,
    Shr shr ShiftRight,
}

macro_rules! methods {
    ($($method:ident $operator:ident,)*) => {$(
        #[inline(always)]
        pub fn $method(self, other: impl Into<Self>) -> Self {
            Self(self.0.apply(Operator::$operator, other.into().0))
        }
    )*};
}

impl<N: Number> Wire<N> {
    methods! {
        rotate_long RotateLong,
        min Min,
        max Max,
        equals Equal,
        less Less,
        below Below,
    }

    #[inline(always)]
    pub fn choose(self, if_set: impl Into<Self>, if_clear: impl Into<Self>) -> Self {
        Self(self.0.choose(if_set.into().0, if_clear.into().0))
    }

    #[inline(always)]
    pub fn leading_zeros(self) -> Self {
        Self(self.0.apply(Operator::LeadingZeros, 0.into()))
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(self.0.apply(Operator::Reverse, 0.into()))
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        constant(0) - self
    }

    /// The low `bits`, as a signed number.
    #[inline(always)]
    pub fn signed(self, bits: i64) -> Self {
        self << (64 - bits) >> (64 - bits)
    }

    #[inline(always)]
    pub fn clamp(self, least: impl Into<i64>, most: impl Into<i64>) -> Self {
        self.max(least.into()).min(most.into())
    }
}
