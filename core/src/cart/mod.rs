//! What is in a cartridge: the ROM, the EEPROM that holds saved games, and perhaps a GameDrive.

pub mod boot_block;
mod eeprom;
pub mod gamedrive;
pub mod header;
mod rom;
pub mod skunk;

pub use eeprom::Eeprom;
pub use rom::Rom;

use crate::bus::map::{CART, CART_END};

/// The addresses at which the cartridge answers.
pub const WINDOW: std::ops::Range<u32> = CART..CART_END;
/// A GameDrive's memory. What does not fit the window is reached by switching banks.
pub const MAX_ROM_SIZE: usize = 16 << 20;
/// What an unprogrammed byte reads as, in either chip. An empty slot reads the same, through the pull-ups.
pub const ERASED: u8 = 0xFF;
