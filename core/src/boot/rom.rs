//! Our boot ROM's few words: exception handlers that do no harm. They are in ROM because programs clear RAM.
//!
//! On a console only the interrupt vector is set, to the logo's handler, and the rest are power-on noise.

use super::BootRom;
use crate::bus::map::BOOT_ROM;
use crate::cart::ERASED;

const BUS_ERROR: u8 = 2;
const ADDRESS_ERROR: u8 = 3;
/// The vector that Tom gives for every interrupt.
const INTERRUPT: u8 = 64;

const ON_INTERRUPT: u32 = BOOT_ROM + 0x0A;
const ON_BAD_ACCESS: u32 = BOOT_ROM + 0x1C;
const ON_OTHER: u32 = BOOT_ROM + 0x1E;

#[rustfmt::skip]
const WORDS: [u16; 16] = [
    0x0000, 0x0000, 0x00E0, 0x0008, // the reset vectors
    0x60FE,                         //               bra.s   *
    0x33FC, 0x1F01, 0x00F0, 0x00E0, // interrupt:    move.w  #$1F01,INT1
    0x33FC, 0x0000, 0x00F0, 0x00E2, //               move.w  #0,INT2
    0x4E73,                         //               rte
    0x508F,                         // bad access:   addq.l  #8,sp
    0x4E73,                         // other:        rte
];

pub fn image() -> Vec<u8> {
    let mut image = WORDS.map(u16::to_be_bytes).concat();
    image.resize(BootRom::SIZE, ERASED);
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
