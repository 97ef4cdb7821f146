//! The first 8 KB of a cartridge: an encrypted boot block, then what the boot ROM needs to start the game.

use crate::bus::map::CART;

pub const SIZE: usize = 0x2000;

/// The boot block is made of pieces of this size, after one byte that counts them down from 256.
const PIECE: usize = 65;
/// The pieces in the boot block that Atari gave every game.
const ATARIS_PIECES: u8 = 10;

/// Whether there is anything for a boot ROM to decrypt. Homebrew that was made for a flash cartridge has filler.
pub fn has_boot_block(rom: &[u8]) -> bool {
    rom.first_chunk::<{ 1 + PIECE }>()
        .is_some_and(|[_, piece @ ..]| piece.iter().any(|&byte| byte != piece[0]))
}

/// Whether the cartridge has a boot block of its own that is shorter than Atari's. The boot ROM runs whatever it
/// decrypts, and such a block starts the game at once, without the logo.
pub fn skips_logo(rom: &[u8]) -> bool {
    rom.first_chunk::<{ 1 + PIECE }>().is_some_and(|[count, piece @ ..]| {
        let is_filler = piece.iter().all(|&byte| byte == piece[0]);
        (1..ATARIS_PIECES).contains(&count.wrapping_neg()) && !is_filler
    })
}

/// The offset of a byte of settings for MEMCON1, repeated four times.
pub const CONFIGURATION: usize = 0x400;
/// MEMCON1's ROMWIDTH and ROMSPEED, the bits that the boot ROM takes from that byte.
pub const WIDTH_AND_SPEED: u8 = 0x1E;
/// 32 bits wide, at ten ticks a cycle.
pub const USUAL_CONFIGURATION: u8 = 0x04;

/// The offset of the address at which the 68000 starts.
pub const ENTRY: usize = 0x404;
pub const USUAL_ENTRY: u32 = CART + SIZE as u32;
