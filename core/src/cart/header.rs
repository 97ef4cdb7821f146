//! The first 8 KB of a cartridge: an encrypted boot block, then what the boot ROM needs to start the game.

use super::Rom;
use crate::bus::map::CART;

pub const SIZE: usize = 0x2000;

/// The offset of a byte of settings for MEMCON1, repeated four times.
pub const CONFIGURATION: usize = 0x400;
/// MEMCON1's ROMWIDTH and ROMSPEED, the bits that the boot ROM takes from that byte.
pub const WIDTH_AND_SPEED: u8 = 0x1E;
/// 32 bits wide, at ten ticks a cycle.
pub const USUAL_CONFIGURATION: u8 = 0x04;

/// The offset of the address at which the 68000 starts.
pub const ENTRY: usize = 0x404;
pub const USUAL_ENTRY: u32 = CART + SIZE as u32;

/// The offset of a long of flags.
const FLAGS: u32 = 0x408;
const NO_LOGO: u32 = 1;

/// Whether the boot ROM is to wait for the boot block with the video off, and then start the game at once.
pub fn skips_logo(rom: &Rom) -> bool {
    rom.long(CART + FLAGS) & NO_LOGO != 0
}
