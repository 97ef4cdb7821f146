//! How Atari's ROM leaves the GPU when it has decrypted a boot block. Both models run the same decryption, and
//! programs that count their bytes use what it leaves in the registers.

use super::write_long;
use crate::bus::map::{GPU_RAM, GPU_REGISTERS};
use crate::cart::boot_block::ADDRESS;

const G_PC: u32 = GPU_REGISTERS + 0x10;
const G_CTRL: u32 = GPU_REGISTERS + 0x14;
const GO: u32 = 1;

/// The mark of a block that was decrypted without fault, in R4 and at the start of local RAM.
const DECRYPTED: u32 = 0xABCD_EFFF;

/// Bank 0. R14 and R16 follow from the program. R23 is a mask that varies with the encrypted bytes.
#[rustfmt::skip]
const REGISTERS: [u32; 32] = [
    0xF0_3558, 0xF0_3556, 0xF0_3558, 0,         DECRYPTED, 8,         u32::MAX,  0,
    0xF0_3668, 0x40,      0xF0_3110, 0xF0_3114, 0xF0_34E6, 0x15,      0,         0xF0_3264,
    0,         0x15,      0,         0xF0_3384, 0xF0_3378, 0xF0_31DC, 0xFF,      0xFFFF_FF00,
    0,         0xF0_35D0, 0xF0_32A8, 0x44,      0xF0_336A, 0xF0_3314, 0,         0,
];

/// Loads a program, and returns both banks of registers.
pub fn load(program: &[u8], write: &mut impl FnMut(u32, u16)) -> [u32; 64] {
    let mut registers = [0; 64];
    registers[..REGISTERS.len()].copy_from_slice(&REGISTERS);
    for (address, &bytes) in (ADDRESS..).step_by(4).zip(program.as_chunks().0) {
        let long = u32::from_be_bytes(bytes);
        write_long(write, address, long);
        // The last long and its address stay in both banks.
        [registers[14], registers[16], registers[32], registers[33]] = [address, long, long & 0xFF, address];
    }
    write_long(write, GPU_RAM, DECRYPTED);
    write_long(write, G_PC, ADDRESS);
    registers
}

pub fn go(write: &mut impl FnMut(u32, u16)) {
    write_long(write, G_CTRL, GO);
}
