//! The checksum of main RAM. Run-ahead saves and loads a state every frame, so it must cost little beside a copy.

use fearless_simd::{prelude::*, u8x64, u64x8};
use twox_hash::XxHash3_64;

use crate::vectors::with_vectors;

/// Main RAM is summed and copied or compared this much at a time, so that it passes through the host's caches
/// only once.
pub const PAGE: usize = 16 << 10;

pub type Page = [u8; PAGE];

/// XXH3 of each page's Fletcher sums, in eight lanes of 64 bits, seeded with that of the page before.
#[derive(Default)]
pub struct Checksum(u64);

impl Checksum {
    pub fn add(&mut self, page: &Page) {
        with_vectors!(simd => self.sum(simd, page, page));
    }

    /// Also tells whether the page differs from `other`.
    pub fn add_and_compare(&mut self, page: &Page, other: &Page) -> bool {
        with_vectors!(simd => self.sum(simd, page, other))
    }

    pub fn finish(&self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn sum(&mut self, simd: impl Simd, page: &Page, other: &Page) -> bool {
        let [mut sums, mut weighted, mut differences] = [u64x8::splat(simd, 0); 3];
        for (bytes, other) in page.as_chunks().0.iter().zip(other.as_chunks().0) {
            sums += little_endian(simd, bytes);
            weighted += sums;
            differences |= little_endian(simd, bytes) ^ little_endian(simd, other);
        }
        let lanes = [sums, weighted].map(|lanes| <[u64; 8]>::from(lanes).map(u64::to_le_bytes));
        self.0 = XxHash3_64::oneshot_with_seed(self.0, lanes.as_flattened().as_flattened());
        differences.simd_eq(0).any_false()
    }
}

#[inline(always)]
fn little_endian<S: Simd>(simd: S, bytes: &[u8; 64]) -> u64x8<S> {
    let lanes = u64x8::from_bytes(u8x64::load_array(simd, *bytes));
    if cfg!(target_endian = "big") { lanes.swap_bytes() } else { lanes }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checksum(page: &Page) -> u64 {
        let mut checksum = Checksum::default();
        checksum.add(page);
        checksum.finish()
    }

    #[test]
    fn a_flipped_bit_or_two_swapped_blocks_change_it_on_every_instruction_set() {
        let mut random = fastrand::Rng::with_seed(0);
        let page: Page = std::array::from_fn(|_| random.u8(..));
        let sound = checksum(&page);
        for round in 0..200 {
            crate::vectors::choose(round);
            assert_eq!(checksum(&page), sound);
            let (mut flipped, mut swapped) = (page, page);
            flipped[random.usize(..PAGE)] ^= 1 << random.u8(..8);
            swapped.as_chunks_mut::<64>().0.swap(random.usize(..128), random.usize(128..256));
            for damaged in [flipped, swapped] {
                assert_ne!(checksum(&damaged), sound);
                assert!(Checksum::default().add_and_compare(&damaged, &page));
            }
            assert!(!Checksum::default().add_and_compare(&page, &{ page }));
        }
    }
}
