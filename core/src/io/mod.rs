//! What both hosts need from the outside world.

pub mod boot_rom;
pub mod card;
pub mod content;
pub mod disc;
pub mod gdb;
pub mod saves;
pub mod symbols;
pub mod textures;

use std::path::Path;

/// The folder that holds a file.
fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The bytes with those of each word changed round.
fn swapped(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|word| word.reverse());
    bytes
}
