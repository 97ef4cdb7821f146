//! Puts the parts of a program where a development kit would: in main RAM, or read-only in the cartridge slot.

use super::ContentError;
use crate::Content;
use crate::bus::map::{CART, CART_END, RAM_SIZE};
use crate::cart::{ERASED, header};
use crate::content::Section;

/// Whether `size` bytes at `address` are all in main RAM or all in the cartridge.
pub fn fits(address: u32, size: usize) -> bool {
    let limit = if address < CART { RAM_SIZE as u64 } else { CART_END.into() };
    u64::from(address) + size as u64 <= limit
}

/// Each part is an address and the bytes that go there.
pub fn lay_out(parts: &[(u32, &[u8])], entry: u32) -> Result<Content, ContentError> {
    let mut content = Content { entry, ..Content::default() };
    let mut holds_entry = false;
    for &(address, bytes) in parts.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        if !fits(address, bytes.len()) {
            return Err(ContentError::OutsideMemory { address, size: bytes.len() });
        }
        holds_entry |= (address..address + bytes.len() as u32).contains(&entry);
        match address.checked_sub(CART) {
            Some(offset) => burn(&mut content.rom, offset as usize, bytes),
            None => content.sections.push(Section { address, bytes: bytes.to_vec() }),
        }
    }
    if !holds_entry || !entry.is_multiple_of(2) {
        return Err(ContentError::BadEntry(entry));
    }
    // The boot takes the cartridge's width and speed from here.
    if content.rom.get(header::CONFIGURATION..header::ENTRY + 4) == Some(&[ERASED; 8]) {
        burn(&mut content.rom, header::CONFIGURATION, &[header::USUAL_CONFIGURATION; 4]);
        burn(&mut content.rom, header::ENTRY, &entry.to_be_bytes());
    }
    Ok(content)
}

fn burn(rom: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    let end = offset + bytes.len();
    rom.resize(rom.len().max(end), ERASED);
    rom[offset..end].copy_from_slice(bytes);
}
