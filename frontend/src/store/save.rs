//! The file that holds a cartridge's EEPROM.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

pub struct SaveFile {
    path: PathBuf,
    /// The EEPROM as it was last loaded or stored. A game that never saves gets no file.
    stored: Vec<u8>,
    /// The file is there but could not be read. It may be someone's only copy, so it is never replaced.
    protected: bool,
}

impl SaveFile {
    /// `eeprom` is what the game starts with.
    pub fn new(path: PathBuf, eeprom: Vec<u8>, protected: bool) -> Self {
        Self { path, stored: eeprom, protected }
    }

    /// Writes the file if the EEPROM has changed. After a failed write, the next call tries again.
    pub fn store(&mut self, eeprom: Vec<u8>) -> Result<()> {
        if eeprom == self.stored {
            return Ok(());
        }
        if !self.protected {
            super::write(&self.path, &eeprom).context("the game was not saved")?;
        }
        self.stored = eeprom;
        ensure!(
            !self.protected,
            "the game was not saved, so as to keep the unreadable {}",
            self.path.display()
        );
        Ok(())
    }
}
