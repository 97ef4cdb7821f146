//! What the chips' registers hold when Atari's boot ROM (revision K) has shown its logo and starts a game.
//! Games rely on this: most never set the memory or sync timing, and some not even the interrupt line.

use super::write_long;
use crate::Region;
use crate::bus::map::{DSP_REGISTERS, GPU_REGISTERS, JERRY, TOM};
use crate::cart::header::WIDTH_AND_SPEED;

const MEMCON1: u32 = TOM;
/// The object list's address, low word first.
const OLP: u32 = TOM + 0x20;
const VMODE: u32 = TOM + 0x28;
const G_END: u32 = GPU_REGISTERS + 0x0C;
const D_END: u32 = DSP_REGISTERS + 0x0C;
const SCLK: u32 = DSP_REGISTERS + 0x50;
const SMODE: u32 = DSP_REGISTERS + 0x54;

/// The boot ROM mapped high, the fastest DRAM timing, and six ticks for a cycle to Jerry.
const MEMCON1_BOARD: u16 = 0x1861;
/// On, CRY, four ticks a pixel, and lines cleared to the background.
const LOGO_MODE: u16 = 0x06C1;
const BIG_ENDIAN: u32 = 0x0007_0007;
/// About 20.8 kHz, from Jerry's own clock, with an interrupt at each falling strobe.
const SOUND: [(u32, u32); 2] = [(SCLK, 19), (SMODE, 0x15)];

/// A register, and its values for NTSC and PAL. The display area is the logo's, the same on both.
const WORDS: [(u32, [u16; 2]); 22] = [
    (TOM + 0x02, [0x35CC; 2]),     // MEMCON2
    (TOM + 0x2E, [844, 850]),      // HP
    (TOM + 0x30, [1713, 1711]),    // HBB
    (TOM + 0x32, [125, 158]),      // HBE
    (TOM + 0x34, [1741, 1749]),    // HS
    (TOM + 0x36, [651, 601]),      // HVS
    (TOM + 0x38, [203; 2]),        // HDB1
    (TOM + 0x3A, [203; 2]),        // HDB2
    (TOM + 0x3C, [1665; 2]),       // HDE
    (TOM + 0x3E, [523, 623]),      // VP
    (TOM + 0x40, [500, 600]),      // VBB
    (TOM + 0x42, [24, 34]),        // VBE
    (TOM + 0x44, [517, 618]),      // VS
    (TOM + 0x46, [38; 2]),         // VDB
    (TOM + 0x48, [518; 2]),        // VDE
    (TOM + 0x4A, [511, 613]),      // VEB
    (TOM + 0x4C, [6; 2]),          // VEE
    (TOM + 0x4E, [519; 2]),        // VI
    (TOM + 0x54, [782; 2]),        // HEQ
    (JERRY + 0x12, [181, 226]),    // CLK2
    (JERRY + 0x14, [4; 2]),        // CLK3
    (JERRY + 0x4000, [0x0100; 2]), // JOYSTICK: sound on
];

/// What a cartridge that skips the logo finds instead.
const BEFORE_LOGO: [(u32, [u16; 2]); 6] = [
    (TOM + 0x38, [166; 2]),   // HDB1
    (TOM + 0x3A, [166; 2]),   // HDB2
    (TOM + 0x3C, [1696; 2]),  // HDE
    (TOM + 0x46, [46; 2]),    // VDB
    (TOM + 0x48, [496, 526]), // VDE
    (TOM + 0x54, [784, 787]), // HEQ
];

/// `configuration` is the byte from the cartridge's header.
pub fn set_up(configuration: u8, object_list: u32, region: Region, write: &mut impl FnMut(u32, u16)) {
    write(MEMCON1, MEMCON1_BOARD | u16::from(configuration & WIDTH_AND_SPEED));
    let longs = [(G_END, BIG_ENDIAN), (D_END, BIG_ENDIAN)];
    for (address, value) in longs.into_iter().chain(SOUND) {
        write_long(write, address, value);
    }
    set_object_list(object_list, write);
    write_for(region, &WORDS, write);
}

pub fn set_object_list(address: u32, write: &mut impl FnMut(u32, u16)) {
    write_long(write, OLP, address.rotate_left(16));
}

pub fn as_before_logo(region: Region, write: &mut impl FnMut(u32, u16)) {
    write_for(region, &BEFORE_LOGO, write);
}

fn write_for(region: Region, words: &[(u32, [u16; 2])], write: &mut impl FnMut(u32, u16)) {
    for &(address, [ntsc, pal]) in words {
        write(address, if region == Region::Ntsc { ntsc } else { pal });
    }
}

/// The boot ROM starts the time base for its logo. Without the logo it stays off, with the counters at zero, and
/// some programs need that: they enable a GPU object's interrupt only after the list that holds it is running.
pub fn start_video(write: &mut impl FnMut(u32, u16)) {
    write(VMODE, LOGO_MODE);
}
