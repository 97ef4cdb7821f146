//! The adders, the comparators and the logic unit. Each works on 16-bit lanes side by side: the four of a phrase,
//! or those of as many phrases as fill one of the host's vectors.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::{prelude::*, u16x16};

use super::mode::*;

/// Words side by side. Nothing here lets a carry or a shifted bit pass from one to the next, except to be taken
/// back, so one integer does as well as a vector.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// As many lanes, with this word in each.
    fn each(self, word: u16) -> Self;
    fn minus(self, other: Self) -> Self;
    fn is_zero(self) -> bool;

    /// All ones if the switch is on.
    #[inline(always)]
    fn ones_if(self, mode: Mode, switch: u64) -> Self {
        if mode.has(switch) { self.each(!0) } else { self.each(0) }
    }
}

impl Lanes for u64 {
    #[inline(always)]
    fn each(self, word: u16) -> Self {
        Self::from(word) * 0x0001_0001_0001_0001
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }
}

impl<S: Simd> Lanes for u16x16<S> {
    #[inline(always)]
    fn each(self, word: u16) -> Self {
        Self::splat(self.simd, word)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.simd_eq(0).all_true()
    }
}

const WORD_TOP: u16 = 0x8000;
const BYTE_TOPS: u16 = 0x8080;
const CRY_TOPS: u16 = 0x8880;
const INTENSITY_TOP: u16 = 0x0080;

/// How the adders are set for Z: one field of 16 bits, which saturates.
pub const Z_ADDER: Mode = Mode(TOPBEN | TOPNEN);

/// The bits of `ones` where the mask has a one, and of `zeros` elsewhere.
#[inline(always)]
pub fn select<L: Lanes>(mask: L, ones: L, zeros: L) -> L {
    (ones ^ zeros) & mask ^ zeros
}

/// Copies the top bit of each field of `bits` bits to the whole field. The other bits must be clear.
#[inline(always)]
fn spread<L: Lanes>(tops: L, bits: u32) -> L {
    (tops << 1).minus(tops >> (bits - 1))
}

/// Adds fields that end at the bits of `tops`, letting no carry pass from one to the next.
#[inline(always)]
fn add_fields<L: Lanes>(a: L, b: L, carries: L, tops: u16) -> L {
    let tops = a.each(tops);
    ((a & !tops) + (b & !tops) + carries) ^ ((a ^ b) & tops)
}

/// Holds at the limit those fields of `sum` that overflowed, `a` being unsigned and `b` signed.
#[inline(always)]
fn saturate<L: Lanes>(sum: L, a: L, b: L, top: u16, bits: u32) -> L {
    let tops = a.each(top);
    let overflows = (a ^ b) & (a ^ sum) & tops;
    if overflows.is_zero() { sum } else { select(spread(overflows, bits), spread(a & tops, bits), sum) }
}

/// Adds signed offsets to pixels, in the fields that TOPBEN and TOPNEN choose.
#[inline(always)]
fn add_pixels<L: Lanes>(mode: Mode, a: L, b: L, carries: L) -> L {
    if !mode.has(TOPBEN) {
        // With TOPNEN, the netlist's layout for Toshiba's cells can carry from the intensity into the top
        // nibble. Its plain description does not, and is followed here.
        let tops = if mode.has(TOPNEN) { BYTE_TOPS } else { CRY_TOPS };
        saturate(add_fields(a, b, carries, tops), a, b, INTENSITY_TOP, 8)
    } else if mode.has(TOPNEN) {
        saturate(add_fields(a, b, carries, WORD_TOP), a, b, WORD_TOP, 16)
    } else {
        // This selects the adder's mode for fractions: no carry in, and no saturation.
        add_fields(a, b, a.each(0), WORD_TOP)
    }
}

/// Computed intensities or Z values, or what each step adds to them, in 16.16.
#[derive(Clone, Copy)]
pub struct Ramp<L> {
    pub whole: L,
    pub fraction: L,
}

impl<L: Lanes> Ramp<L> {
    /// Adds the same to every lane.
    #[inline(always)]
    pub fn plus(self, mode: Mode, step: u32) -> Self {
        let lanes = self.whole;
        self.plus_each(
            mode,
            Self { whole: lanes.each((step >> 16) as u16), fraction: lanes.each(step as u16) },
        )
    }

    #[inline(always)]
    pub fn plus_each(self, mode: Mode, steps: Self) -> Self {
        let (a, b) = (self.fraction, steps.fraction);
        let fraction = add_fields(a, b, a.each(0), WORD_TOP);
        let carries = (select(a ^ b, !fraction, b) & a.each(WORD_TOP)) >> 15;
        Self { whole: add_pixels(mode, self.whole, steps.whole, carries), fraction }
    }
}

/// The top bits of the words of `a` that are less than those of `b`.
#[inline(always)]
fn less<L: Lanes>(a: L, b: L) -> L {
    let tops = a.each(WORD_TOP);
    let low_bits_not_less = (a | tops).minus(b & !tops);
    select(a ^ b, b, !low_bits_not_less) & tops
}

/// Ones over the words where the source's Z stands to the target's in a way that ZMODE names.
#[inline(always)]
fn compare_z<L: Lanes>(mode: Mode, source: L, target: L) -> L {
    let (if_less, if_equal, if_greater) =
        (source.ones_if(mode, ZMODE_LT), source.ones_if(mode, ZMODE_EQ), source.ones_if(mode, ZMODE_GT));
    let unless_greater = select(less(source, target), if_less, if_equal & source.each(WORD_TOP));
    spread(less(target, source) & (if_greater ^ if_equal) ^ unless_greater, 16)
}

/// Ones over the words, or the bytes, that are equal.
#[inline(always)]
fn equal<L: Lanes>(a: L, b: L, words: bool) -> L {
    let (tops, bits) = if words { (a.each(WORD_TOP), 16) } else { (a.each(BYTE_TOPS), 8) };
    let difference = a ^ b;
    spread(!(((difference & !tops) + !tops) | difference) & tops, bits)
}

/// Ones over the bytes whose bit is set.
#[inline(always)]
pub fn bytes_of_bits(bits: u8) -> u64 {
    let own_bit = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    !equal(own_bit, 0, false)
}

/// What SRCSHADE makes of the source. The adder has B_IINC only while the step waits to write. Once it has moved
/// on, the adder is set for ADDDSEL. GOURZ is one way to make it wait (Tom bug 9).
#[inline(always)]
pub fn shade<L: Lanes>(mode: Mode, source: L, target: L, intensity_step: u32) -> L {
    if mode.writes_late() || mode.reads_after_source() {
        add_pixels(mode, source, source.each((intensity_step >> 16) as u16), source.each(0))
    } else {
        add_pixels(mode, target, source, source.each(0))
    }
}

/// What a step has when its reads are done.
#[derive(Clone, Copy)]
pub struct Operands<L> {
    pub pattern: L,
    pub source: L,
    pub target: L,
    pub z: L,
    pub target_z: L,
}

impl<L: Lanes> Operands<L> {
    /// Ones over the bytes that the data and Z comparators forbid.
    #[inline(always)]
    pub fn forbidden(self, mode: Mode) -> L {
        let (phrase, depth) = (mode.has(PHRASE), mode.depth());
        let mut forbidden = self.source.each(0);
        if mode.has(DCOMPEN) && (phrase || depth == BYTES || depth == WORDS) {
            let compared = if mode.has(CMPDST) { self.target } else { self.source };
            forbidden = equal(compared, self.pattern, depth >= WORDS);
        }
        if mode.has(ZMODE) && (depth == WORDS || phrase && depth == LONGS) {
            forbidden = forbidden | compare_z(mode, self.z, self.target_z);
        }
        forbidden
    }

    #[inline(always)]
    pub fn new_pixels(self, mode: Mode) -> L {
        let Self { pattern, source, target, .. } = self;
        if mode.has(ADDDSEL) {
            add_pixels(mode, target, source, source.each(0))
        } else if mode.has(PATDSEL) {
            pattern
        } else {
            let with_source =
                select(target, source.ones_if(mode, LFU_BOTH), source.ones_if(mode, LFU_SOURCE_ONLY));
            let without =
                select(target, source.ones_if(mode, LFU_TARGET_ONLY), source.ones_if(mode, LFU_NEITHER));
            select(source, with_source, without)
        }
    }
}
