//! The ROM of eight waves at $F1D000, computed from their definitions.
//!
//! Six waves come out as they are in the chip, but for one sample of the chirp, which is off by 1. The two with
//! noise in them have the chip's shape and loudness, and other random numbers.

use super::sine::sine;

const WAVES: usize = 8;
const SAMPLES: usize = 128;
/// Each sample is sign-extended to a long.
pub const SIZE: u32 = (WAVES * SAMPLES * 4) as u32;

static TABLE: [i16; WAVES * SAMPLES] = {
    let mut table = [0; _];
    let mut index = 0;
    while index < table.len() {
        table[index] = (level(index) * i16::MAX as f64) as i16;
        index += 1;
    }
    table
};

/// The word at an even offset in the ROM.
pub fn word(offset: u32) -> u16 {
    let long = i32::from(TABLE[offset as usize / 4]);
    (if offset & 2 == 0 { long >> 16 } else { long }) as u16
}

/// A sample, with full scale as 1.
const fn level(index: usize) -> f64 {
    // The waves start one step after their zero, and end on it.
    let step = (index % SAMPLES + 1) as f64;
    let turn = step / SAMPLES as f64;
    let from_middle = (turn - 0.5).abs();
    let triangle = 0.5 - 2.0 * from_middle;
    match index / SAMPLES {
        0 => triangle,                               // TRI
        1 => sine(turn),                             // SINE
        2 => sine(turn) * step / 100.0,              // AMSINE
        3 => (sine(turn) + sine(2.0 * turn)) / 2.0,  // SINE12W
        4 => sine(turn * (1.0 + 15.0 * turn)),       // CHIRP16
        5 => 0.95 * triangle + 0.016 * noise(index), // NTRI
        6 => (1.0 - 32.0 * from_middle).max(0.0),    // DELTA
        _ => 0.19 * noise(index),                    // NOISE
    }
}

/// Nearly Gaussian, with a deviation of 1: the sum of twelve uniform numbers from a congruential generator.
const fn noise(index: usize) -> f64 {
    let (mut state, mut sum, mut count) = ((index as u64).pow(5), -6.0, 0);
    while count < 12 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        sum += state as f64 / u64::MAX as f64;
        count += 1;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(number: usize) -> &'static [i16] {
        &TABLE[number * SAMPLES..][..SAMPLES]
    }

    #[test]
    fn the_waves_peak_where_they_should() {
        assert_eq!([31, 63, 95, 127].map(|index| wave(0)[index]), [0, 16383, 0, -16383]);
        assert_eq!([31, 63, 95, 127].map(|index| wave(1)[index]), [32767, 0, -32767, 0]);
        assert_eq!(wave(6)[59..68], [0, 8191, 16383, 24575, 32767, 24575, 16383, 8191, 0]);
    }

    #[test]
    fn the_noise_is_white() {
        let correlation = |lag: usize| {
            let pairs = wave(7).iter().zip(&wave(7)[lag..]);
            pairs.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() / SAMPLES as f64
        };
        assert!((5000.0..7500.0).contains(&correlation(0).sqrt()));
        assert!((1..8).all(|lag| correlation(lag).abs() < correlation(0) / 4.0));
    }

    #[test]
    fn samples_are_sign_extended() {
        let trough = (SAMPLES as u32 + 95) * 4;
        assert_eq!([word(trough), word(trough + 2)], [0xFFFF, 0x8001]);
    }
}
