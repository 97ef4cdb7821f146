//! Wraps an assembled program in a cartridge image.

use onca_asm::Assembly;
use onca_core::Content;
use onca_core::bus::map::CART;

/// Where the boot ROM finds the cartridge's bus width, its entry point and its flags.
const HEADER_OFFSET: usize = 0x400;
/// Asks for a 32-bit cartridge. It is in every byte, so that it reads the same at any width.
const WIDTH_32: u32 = 0x0404_0404;
const CODE_OFFSET: usize = 0x2000;
pub const ENTRY: u32 = CART + CODE_OFFSET as u32;
/// Other emulators know a cartridge by its size being whole mebibytes.
const SIZE_UNIT: usize = 1 << 20;
const ERASED: u8 = 0xFF;

pub struct Cartridge {
    /// What a `.j64` file holds. It has no encrypted boot block.
    pub image: Vec<u8>,
    pub(crate) assembly: Assembly,
}

impl Cartridge {
    pub(crate) fn new(assembly: Assembly) -> Self {
        let mut image = vec![ERASED; (CODE_OFFSET + assembly.bytes.len()).next_multiple_of(SIZE_UNIT)];
        let header = [WIDTH_32, ENTRY, 0].map(u32::to_be_bytes).concat();
        image[HEADER_OFFSET..][..header.len()].copy_from_slice(&header);
        image[CODE_OFFSET..][..assembly.bytes.len()].copy_from_slice(&assembly.bytes);
        Self { image, assembly }
    }

    pub fn content(&self) -> Content {
        Content { rom: self.image.clone(), entry: ENTRY, ..Content::default() }
    }

    /// The value of one of the program's labels or equates.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.assembly.symbol(name)
    }
}
