//! The Jaguar CD: Butch, the drive, the unit's EEPROM and ROM, and a Memory Track in its cartridge slot.

mod butch;
mod disc;
mod drive;
pub(crate) mod memory_track;
mod replies;
mod shelf;
mod stream;
mod subcode;
#[cfg(test)]
mod tests;
mod transport;

use std::sync::Arc;

use twox_hash::XxHash3_64;

pub(crate) use butch::Butch;
pub(crate) use disc::Sectors;
pub use disc::{BootProgram, Disc, FRAMES_PER_SECOND, SECTOR_SIZE, Sector, Track, frame_of, time_code};

use crate::bus::Ram;
use crate::cart::{ERASED, Eeprom};
use crate::clock::{Region, Tick};
use memory_track::MemoryTrack;
use shelf::Shelf;

const EEPROM_SIZE: usize = 128;
/// A CD game's save: a cartridge's EEPROM, the unit's, and the Memory Track. Virtual Jaguar's is the same.
pub const SAVE_SIZE: usize = 2 * EEPROM_SIZE + memory_track::SIZE;

/// A user's image of the ROM in Atari's CD unit.
#[derive(Clone)]
pub struct CdBios {
    pub(crate) image: Arc<[u8]>,
    pub(crate) identity: u64,
}

impl CdBios {
    pub const SIZE: usize = 256 << 10;

    pub fn from_image(image: &[u8; Self::SIZE]) -> Self {
        Self { image: image[..].into(), identity: XxHash3_64::oneshot(image) }
    }
}

pub(crate) struct CdUnit {
    pub butch: Butch,
    /// With none in use, the built-in one starts the disc.
    pub bioses: Shelf<CdBios>,
    memory_track: MemoryTrack,
    /// The EEPROMs' parts are lent to those chips while a frame runs.
    pub save: Box<[u8; SAVE_SIZE]>,
}

crate::state::fields!(CdUnit { butch, bioses, memory_track, save });

impl CdUnit {
    /// The first disc is in the drive.
    pub fn new(discs: Vec<Disc>, region: Region) -> Self {
        let mut butch = Butch::default();
        butch.reset(region);
        discs.into_iter().rev().for_each(|disc| butch.drive.discs.choose(Some(disc)));
        let mut save = Box::new([0; SAVE_SIZE]);
        save[..2 * EEPROM_SIZE].fill(ERASED);
        Self { butch, bioses: Shelf::default(), memory_track: MemoryTrack::default(), save }
    }

    pub fn power_cycle(&mut self, region: Region) {
        self.butch.reset(region);
        self.memory_track = MemoryTrack::default();
    }

    /// Our own BIOS has no need to read the boot program, so it leaves the drive waiting just after that.
    pub fn switch_on(&mut self, bios: Option<CdBios>) {
        let drive = &mut self.butch.drive;
        if drive.lid_open {
            drive.discs.choose(None);
        }
        if let Some(boot) = drive.discs.in_use().and_then(Disc::boot_program).filter(|_| bios.is_none()) {
            drive.wait_at(boot.end);
        }
        self.bioses.choose(bios);
    }

    /// Reads the word at an even offset in Butch's page.
    pub fn read(&mut self, offset: u32, now: Tick) -> u16 {
        match offset.checked_sub(memory_track::PORT) {
            Some(offset) => self.memory_track.read(offset),
            None => self.butch.read(offset, now),
        }
    }

    pub fn write(&mut self, offset: u32, value: u16, now: Tick, ram: &mut Ram) {
        match (offset.checked_sub(memory_track::PORT), self.save.last_chunk_mut()) {
            (Some(offset), Some(flash)) => self.memory_track.write(offset, value, flash, ram),
            _ => self.butch.write(offset, value, now),
        }
        if self.butch.holds_drive_in_reset() {
            memory_track::answer_bios(ram);
        }
    }

    /// Copies the save's EEPROMs to the chips before a frame, or back after it. A host sees one block of memory.
    pub fn exchange_eeproms(&mut self, cartridges: &mut Eeprom, to_chips: bool) {
        for (saved, chip) in self.save.chunks_mut(EEPROM_SIZE).zip([cartridges, &mut self.butch.eeprom]) {
            let chip = &mut chip.bytes_mut()[..EEPROM_SIZE];
            if to_chips { chip.copy_from_slice(saved) } else { saved.copy_from_slice(chip) }
        }
    }
}
