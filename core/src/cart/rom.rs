//! A ROM as the bus sees it: the cartridge's, or the console's own.

use super::{ERASED, WINDOW};
use crate::bus::map::CART;

const PAGE_BITS: u32 = 20;
const PAGE: u32 = 1 << PAGE_BITS;
const PAGES: usize = (CART / PAGE) as usize;

pub struct Rom {
    bytes: Vec<u8>,
    /// The address lines within a megabyte that are wired.
    address_lines: u32,
    /// For each megabyte of addresses: where in `bytes` it starts, and how far they can be read straight on.
    pages: [(u32, u32); PAGES],
}

impl Rom {
    /// A cartridge ignores the address lines that its chips do not need, so it repeats at the next power of two.
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.resize(bytes.len().next_multiple_of(2), ERASED);
        let lines = (bytes.len().next_power_of_two() - 1) as u32;
        let end = bytes.len().min(WINDOW.len()) as u32;
        let pages = std::array::from_fn(|page| ((page as u32 * PAGE) & lines, end));
        Self { bytes, address_lines: lines % PAGE, pages }
    }

    /// Makes a megabyte of addresses show one of those of the image.
    pub(super) fn show(&mut self, page: usize, bank: usize) {
        self.pages[page] = (bank as u32 * PAGE, (bank as u32 + 1) * PAGE);
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// For a cartridge that is RAM. The slot has no strobes for single bytes.
    pub fn write(&mut self, address: u32, value: u16) {
        let offset = self.offset(address);
        if let Some(word) = self.bytes.as_chunks_mut().0.get_mut(offset / 2) {
            *word = value.to_be_bytes();
        }
    }

    /// The word that holds an address in the cartridge's window.
    #[inline]
    pub fn word(&self, address: u32) -> u16 {
        let word = self.bytes.as_chunks().0.get(self.offset(address) / 2);
        u16::from_be_bytes(word.copied().unwrap_or([ERASED; 2]))
    }

    pub fn long(&self, address: u32) -> u32 {
        u32::from(self.word(address)) << 16 | u32::from(self.word(address + 2))
    }

    /// The image from an address to its end, or its bank's. It is empty in the gap before the image repeats.
    #[inline]
    pub fn bytes_from(&self, address: u32) -> &[u8] {
        self.bytes.get(self.offset(address)..self.page(address).1 as usize).unwrap_or_default()
    }

    #[inline]
    pub(super) fn offset(&self, address: u32) -> usize {
        (self.page(address).0 | address & self.address_lines) as usize
    }

    #[inline]
    fn page(&self, address: u32) -> (u32, u32) {
        self.pages[(address >> PAGE_BITS) as usize % PAGES]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_cartridge_repeats_at_a_power_of_two() {
        let rom = Rom::new(vec![1, 2, 3, 4, 5]);
        let words = [0, 2, 4, 6, 8, 0x5F_FFFA].map(|offset| rom.word(CART + offset));
        assert_eq!(words, [0x0102, 0x0304, 0x05FF, 0xFFFF, 0x0102, 0x0304]);
        assert_eq!(rom.bytes_from(CART + 11), [4, 5, 0xFF]);
        assert_eq!(rom.bytes_from(CART + 7), []);
    }

    #[test]
    fn the_largest_cartridge_fills_the_window() {
        let rom = Rom::new((0..6 << 20).map(|offset: u32| (offset >> 20) as u8).collect());
        assert_eq!([0x80_0000, 0xC0_0000, 0xDF_FFFE].map(|address| rom.word(address)), [0, 0x0404, 0x0505]);
    }

    #[test]
    fn an_empty_slot_reads_as_ones() {
        let rom = Rom::new(Vec::new());
        assert!(rom.bytes_from(0x80_2000).is_empty());
        assert_eq!(rom.word(0x80_2000), 0xFFFF);
    }
}
