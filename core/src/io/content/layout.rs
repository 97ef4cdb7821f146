//! Puts the parts of a program where a development kit would: in main RAM, or read-only in the cartridge slot.

use super::ContentError;
use crate::Content;
use crate::bus::map::{CART, CART_END, RAM_SIZE};
use crate::cart::{ERASED, MAX_ROM_SIZE, header};
use crate::content::Section;

/// Whether `size` bytes at `address` are all in main RAM or all in the cartridge, with a GameDrive's banks.
pub fn fits(address: u32, size: usize) -> bool {
    let limit = if address < CART { RAM_SIZE } else { CART as usize + MAX_ROM_SIZE };
    address < CART_END && u64::from(address) + size as u64 <= limit as u64
}

/// Each part is an address and the bytes that go there.
pub fn lay_out(parts: &[(u32, &[u8])], entry: u32) -> Result<Content, ContentError> {
    let mut content = Content { entry, ..Content::default() };
    let mut room = [RAM_SIZE, MAX_ROM_SIZE];
    for &(address, bytes) in parts.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        if !fits(address, bytes.len()) {
            return Err(ContentError::OutsideMemory { address, size: bytes.len() });
        }
        let room = &mut room[usize::from(address >= CART)];
        *room = (room.checked_sub(bytes.len()))
            .ok_or(ContentError::Damaged { format: "program", fault: "its parts overlap" })?;
        match address.checked_sub(CART) {
            Some(offset) => burn(&mut content.rom, offset as usize, bytes),
            None => content.sections.push(Section { address, bytes: bytes.to_vec() }),
        }
    }
    check_entry(parts.iter().copied(), entry)?;
    // The boot takes the cartridge's width and speed from here.
    if content.rom.get(header::CONFIGURATION..header::ENTRY + 4) == Some(&[ERASED; 8]) {
        burn(&mut content.rom, header::CONFIGURATION, &[header::USUAL_CONFIGURATION; 4]);
        burn(&mut content.rom, header::ENTRY, &entry.to_be_bytes());
    }
    Ok(content)
}

pub fn check_entry<'a>(
    mut parts: impl Iterator<Item = (u32, &'a [u8])>,
    entry: u32,
) -> Result<(), ContentError> {
    let held = parts.any(|(address, bytes)| (entry.wrapping_sub(address) as usize) < bytes.len());
    let sound = held && entry.is_multiple_of(2) && entry < CART_END;
    if sound { Ok(()) } else { Err(ContentError::BadEntry(entry)) }
}

fn burn(rom: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    let end = offset + bytes.len();
    rom.resize(rom.len().max(end), ERASED);
    rom[offset..end].copy_from_slice(bytes);
}
