//! The host's vector instructions. Vector code is written once, on `fearless_simd`, and compiled for each
//! instruction set of the target. It is all in integers, so every set gives the same bits.

use fearless_simd::{Level, prelude::*, u8x32, u16x16, u64x4};

/// Runs `$body` with `$simd` standing for the host's best instruction set. Only what is inlined into the body
/// is compiled for that set.
macro_rules! with_vectors {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::vectors::level(), $simd => $body)
    };
}
pub(crate) use with_vectors;

#[inline(always)]
pub fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = CHOSEN.get() {
        return level;
    }
    Level::new()
}

/// The words that these bytes of the Jaguar's memory hold. Done again, it gives the bytes back.
#[inline(always)]
pub fn big_endian<S: Simd>(bytes: u8x32<S>) -> u16x16<S> {
    let words = u16x16::from_bytes(bytes);
    if cfg!(target_endian = "little") { words.swap_bytes() } else { words }
}

/// The words of the first four phrases, which are `pitch` apart. A Z-buffer leaves pixels so.
#[inline(always)]
pub fn spaced_words<S: Simd>(simd: S, phrases: &[[u8; 8]], pitch: usize) -> u16x16<S> {
    let phrases = &phrases[..=3 * pitch];
    let four = [phrases[0], phrases[pitch], phrases[2 * pitch], phrases[3 * pitch]];
    big_endian(u64x4::load_array(simd, four.map(u64::from_ne_bytes)).to_bytes())
}

#[cfg(test)]
thread_local!(static CHOSEN: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) });

/// Makes this thread use one of the sets that the host has. Counting `number` up goes round them all.
#[cfg(test)]
pub fn choose(number: u64) {
    let best = Level::new();
    let levels = [
        Some(best),
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
    ];
    CHOSEN.set(levels[number as usize % levels.len()]);
}
