//! What both hosts need from the outside world.

pub mod boot_rom;
pub mod content;

/// The bytes with those of each word changed round.
fn swapped(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|word| word.reverse());
    bytes
}
