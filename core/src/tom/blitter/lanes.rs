//! The adders and comparators. Each works on the four 16-bit lanes of a phrase at once.

use super::mode::{Mode, TOPBEN, TOPNEN, ZMODE_EQ, ZMODE_GT, ZMODE_LT};

/// The same word in every lane.
#[inline(always)]
pub const fn each(word: u16) -> u64 {
    word as u64 * 0x0001_0001_0001_0001
}

const WORD_TOPS: u64 = each(0x8000);
const BYTE_TOPS: u64 = each(0x8080);
const CRY_TOPS: u64 = each(0x8880);
const INTENSITY_TOPS: u64 = each(0x0080);

/// The bits of `ones` where the mask has a one, and of `zeros` elsewhere.
#[inline(always)]
pub fn select(mask: u64, ones: u64, zeros: u64) -> u64 {
    (ones ^ zeros) & mask ^ zeros
}

/// Copies the top bit of each field of `bits` bits to the whole field. The other bits must be clear.
#[inline(always)]
fn spread(tops: u64, bits: u32) -> u64 {
    (tops << 1).wrapping_sub(tops >> (bits - 1))
}

/// Adds fields that end at the bits of `tops`, letting no carry pass from one to the next.
#[inline(always)]
fn add_fields(a: u64, b: u64, carries: u64, tops: u64) -> u64 {
    ((a & !tops) + (b & !tops) + carries) ^ ((a ^ b) & tops)
}

/// Holds at the limit those fields of `sum` that overflowed, `a` being unsigned and `b` signed.
#[inline(always)]
fn saturate(sum: u64, a: u64, b: u64, tops: u64, bits: u32) -> u64 {
    match (a ^ b) & (a ^ sum) & tops {
        0 => sum,
        overflows => select(spread(overflows, bits), spread(a & tops, bits), sum),
    }
}

/// The sums, and each lane's carry in its lowest bit.
#[inline(always)]
pub fn add_fractions(a: u64, b: u64) -> (u64, u64) {
    let sum = add_fields(a, b, 0, WORD_TOPS);
    (sum, (select(a ^ b, !sum, b) & WORD_TOPS) >> 15)
}

/// Adds signed words to unsigned ones, with saturation.
#[inline(always)]
pub fn add_words(a: u64, b: u64, carries: u64) -> u64 {
    saturate(add_fields(a, b, carries, WORD_TOPS), a, b, WORD_TOPS, 16)
}

/// Adds signed offsets to pixels, in the fields that TOPBEN and TOPNEN choose.
#[inline(always)]
pub fn add_pixels(mode: Mode, a: u64, b: u64, carries: u64) -> u64 {
    if !mode.has(TOPBEN) {
        // With TOPNEN, the netlist's layout for Toshiba's cells can carry from the intensity into the top
        // nibble. Its plain description does not, and is followed here.
        let tops = if mode.has(TOPNEN) { BYTE_TOPS } else { CRY_TOPS };
        saturate(add_fields(a, b, carries, tops), a, b, INTENSITY_TOPS, 8)
    } else if mode.has(TOPNEN) {
        add_words(a, b, carries)
    } else {
        // This selects the adder's mode for fractions: no carry in, and no saturation.
        add_fractions(a, b).0
    }
}

/// The top bits of the words of `a` that are less than those of `b`.
#[inline(always)]
fn less(a: u64, b: u64) -> u64 {
    let low_bits_not_less = (a | WORD_TOPS) - (b & !WORD_TOPS);
    select(a ^ b, b, !low_bits_not_less) & WORD_TOPS
}

/// Ones over the words where the source's Z stands to the target's in a way that ZMODE names.
#[inline(always)]
pub fn compare_z(mode: Mode, source: u64, target: u64) -> u64 {
    let tops_if = |switch: u64| mode.mask(switch) & WORD_TOPS;
    let (if_less, if_equal, if_greater) = (tops_if(ZMODE_LT), tops_if(ZMODE_EQ), tops_if(ZMODE_GT));
    let unless_greater = select(less(source, target), if_less, if_equal);
    spread(less(target, source) & (if_greater ^ if_equal) ^ unless_greater, 16)
}

/// Ones over the words, or the bytes, that are equal.
#[inline(always)]
pub fn equal(a: u64, b: u64, words: bool) -> u64 {
    let (tops, bits) = if words { (WORD_TOPS, 16) } else { (BYTE_TOPS, 8) };
    let difference = a ^ b;
    spread(!(((difference & !tops) + !tops) | difference) & tops, bits)
}

/// Ones over the bytes whose bit is set.
#[inline(always)]
pub fn bytes_of_bits(bits: u8) -> u64 {
    let own_bit = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    !equal(own_bit, 0, false)
}
