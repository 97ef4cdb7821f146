//! A ROM as the bus sees it: the cartridge's, or the console's own.

use super::ERASED;
use crate::bus::map::CART;

/// A cartridge ignores the address lines that its chips do not need, so it repeats at the next power of two.
pub struct Rom {
    bytes: Vec<u8>,
    address_lines: u32,
}

impl Rom {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.resize(bytes.len().next_multiple_of(2), ERASED);
        let address_lines = (bytes.len().next_power_of_two() - 1) as u32 & (CART - 1);
        Self { bytes, address_lines }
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

    /// The image from an address to its end. It is empty in the gap before the image repeats.
    #[inline]
    pub fn bytes_from(&self, address: u32) -> &[u8] {
        self.bytes.get(self.offset(address)..).unwrap_or_default()
    }

    #[inline]
    fn offset(&self, address: u32) -> usize {
        (address & self.address_lines) as usize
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
