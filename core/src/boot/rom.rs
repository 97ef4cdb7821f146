//! Our boot ROM's few words: exception handlers that do no harm. They are in ROM because programs clear RAM.
//!
//! On a console only the interrupt vector is set, to the logo's handler, and the rest are power-on noise.
//!
//! The words are at the chip's end. The rest reads as ones, as most of Atari's does beside the usual cartridge.

use super::BootRom;
use crate::bus::map::BOOT_ROM;
use crate::cart::ERASED;

const BUS_ERROR: u8 = 2;
const ADDRESS_ERROR: u8 = 3;
/// The vector that Tom gives for every interrupt.
const INTERRUPT: u8 = 64;

pub const ON_INTERRUPT: u32 = BOOT_ROM + (BootRom::SIZE - size_of_val(&WORDS)) as u32;
const ON_BAD_ACCESS: u32 = ON_INTERRUPT + 18;
const ON_OTHER: u32 = ON_BAD_ACCESS + 2;

#[rustfmt::skip]
const WORDS: [u16; 11] = [
    0x33FC, 0x1F01, 0x00F0, 0x00E0, // interrupt:    move.w  #$1F01,INT1
    0x33FC, 0x0000, 0x00F0, 0x00E2, //               move.w  #0,INT2
    0x4E73,                         //               rte
    0x508F,                         // bad access:   addq.l  #8,sp
    0x4E73,                         // other:        rte
];

pub fn image() -> Vec<u8> {
    let mut image = vec![ERASED; (ON_INTERRUPT - BOOT_ROM) as usize];
    image.extend(WORDS.map(u16::to_be_bytes).as_flattened());
    image
}

/// Where an exception vector points until a program sets it.
pub fn handler(vector: u8) -> u32 {
    match vector {
        INTERRUPT => ON_INTERRUPT,
        BUS_ERROR | ADDRESS_ERROR => ON_BAD_ACCESS,
        _ => ON_OTHER,
    }
}
