//! Our stand-in for the CD unit's ROM. It leaves the machine as Atari's does when it jumps to a disc's boot program,
//! with no logo, no authentication and no wait. An audio CD, or none, gets our player instead.
//!
//! `build.rs` assembles the two programs that are beside this file.

use super::{AFTER_LOGO, STOP_OBJECT_TYPE, Start, leave_vectors, registers, upload, write_long};
use crate::Region;
use crate::bus::map::{BUTCH, DSP_REGISTERS, RAM_SIZE, TOM};
use crate::cd::memory_track::{DRIVER, DRIVER_ADDRESS};
use crate::cd::{Disc, time_code};
use crate::content::Section;

/// The calls that games make, and the player.
const CALLS: (u32, &[u8]) = (0x3000, include_bytes!(concat!(env!("OUT_DIR"), "/calls")));
const PLAYER: (u32, &[u8]) = (0x4000, include_bytes!(concat!(env!("OUT_DIR"), "/player")));
const TABLE_OF_CONTENTS: u32 = 0x2C00;
/// Among the calls, where games leave it alone.
const STOP_OBJECT: u32 = 0x3DF8;

/// A 32-bit cartridge port at six ticks a cycle.
const CONFIGURATION: u8 = 0x14;
const LONGS: [(u32, u32); 4] = [
    (BUTCH, 0x18_0000),           // opening the lid resets
    (BUTCH + 0x04, 0x1_0000),     // DSCNTRL: on
    (BUTCH + 0x10, 0x5),          // I2CNTRL: data to the FIFO, and none to Jerry
    (DSP_REGISTERS + 0x54, 0x14), // SMODE: clocked by the drive
];
const WORDS: [(u32, u16); 3] = [
    (TOM + 0x48, u16::MAX), // VDE
    (TOM + 0x4E, u16::MAX), // VI: never
    (TOM + 0xE0, 0x0001),   // INT1: the video interrupt
];

/// Sets up a machine that has just been switched on, through 16-bit writes to its bus.
pub fn start(disc: Option<&Disc>, region: Region, write: &mut impl FnMut(u32, u16)) -> Start {
    registers::set_up(CONFIGURATION, STOP_OBJECT, region, write);
    registers::as_before_logo(region, write);
    LONGS.into_iter().for_each(|(address, value)| write_long(write, address, value));
    WORDS.into_iter().for_each(|(address, value)| write(address, value));
    leave_vectors(write);

    let section = |(address, bytes): (u32, &[u8])| Section { address, bytes: bytes.into() };
    let program = disc.and_then(Disc::boot_program).map_or(section(PLAYER), |boot| boot.section.clone());
    let entry = program.address;
    let resident = [
        (DRIVER_ADDRESS, DRIVER.map(u16::to_be_bytes).as_flattened()),
        (TABLE_OF_CONTENTS, &disc.map(table_of_contents).unwrap_or_default()),
        CALLS,
        (STOP_OBJECT, &u64::from(STOP_OBJECT_TYPE).to_be_bytes()),
    ]
    .map(section);
    upload(&resident, write);
    upload(&[program], write);
    registers::start_video(write);
    Start { status: AFTER_LOGO, ..Start::new(entry, RAM_SIZE as u32) }
}

/// As CD_getoc writes it: eight bytes for the disc, and eight for each track. A length includes the next pause.
fn table_of_contents(disc: &Disc) -> Vec<u8> {
    let mut table = vec![0, 0, 1, disc.tracks().len() as u8, disc.sessions()];
    table.extend(time_code(disc.end()));
    for (number, track) in disc.numbered() {
        let next = disc.track(number + 1).filter(|next| next.session == track.session);
        table.push(number);
        table.extend(time_code(track.start));
        table.push(track.session);
        table.extend(time_code(next.map_or(track.end, |next| next.start) - track.start));
    }
    table
}
