//! A small file in each format that Onca opens, for its tests and as the fuzzer's first inputs.

pub mod archives;
pub mod gdb;
pub mod patches;
pub mod programs;

pub fn random_bytes(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// The file with a few of its bytes changed, and now and then cut short.
pub fn damage(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..file.len());
        file[at] = [0, 0xFF, random.u8(..)][random.usize(..3)];
    }
    file.truncate(random.usize(..8 * file.len()));
    file
}
