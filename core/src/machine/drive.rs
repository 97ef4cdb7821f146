//! A host's side of the GameDrive. With none in the slot, each of these does nothing.

use super::Jaguar;
use crate::cart::Rom;
use crate::cart::gamedrive::{Card, DriveNote, GameDrive};
use crate::cd::Disc;

impl Jaguar {
    /// Gives the GameDrive a memory card, such as a [`crate::io::card::CardFolder`]. What the program then does
    /// depends on the card's files, which no state holds.
    pub fn insert_card(&mut self, card: Box<dyn Card>) {
        self.with_drive(|drive, _| drive.card = Some(card));
    }

    /// Turn this on for frames that will be undone or have been played before, as in run-ahead and rewind. They then
    /// change no file on the card, and leave no notes.
    pub fn rehearse(&mut self, on: bool) {
        self.with_drive(|drive, _| drive.rehearsing = on);
        self.system.board.roms.console.is_muted = on;
    }

    pub(crate) fn is_rehearsing(&self) -> bool {
        self.system.board.roms.console.is_muted
    }

    /// What the program has sent to a Skunkboard's console since the last call.
    pub fn take_console_text(&mut self) -> String {
        self.system.board.roms.console.take_text()
    }

    /// What the GameDrive, or else a disc that cannot be read, has had to say since the last call.
    pub fn take_notes(&mut self) -> Vec<DriveNote> {
        let notes = self.with_drive(|drive, _| std::mem::take(&mut drive.notes));
        notes.unwrap_or_else(|| {
            self.disc().and_then(Disc::take_fault).map(DriveNote::Fault).into_iter().collect()
        })
    }

    pub(super) fn drive(&self) -> Option<&GameDrive> {
        self.system.board.roms.drive.as_deref()
    }

    /// Lends the GameDrive, and its memory.
    pub(super) fn with_drive<T>(&mut self, work: impl FnOnce(&mut GameDrive, &mut Rom) -> T) -> Option<T> {
        let roms = &mut self.system.board.roms;
        Some(work(roms.drive.as_mut()?, &mut roms.cart))
    }
}
