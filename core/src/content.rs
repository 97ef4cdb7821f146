//! A program ready to run. [`crate::io::content`] makes one from a file.

use crate::cd::Disc;

/// Bytes that are put in memory before the program starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub address: u32,
    pub bytes: Vec<u8>,
}

/// A cartridge, or a program as a development kit would upload it, or discs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    /// What the cartridge slot holds, from $800000. Empty when there is no cartridge.
    pub rom: Vec<u8>,
    /// What goes in main RAM.
    pub sections: Vec<Section>,
    /// Where the 68000 starts.
    pub entry: u32,
    /// The discs for a CD unit, if there is to be one. The first is in its drive.
    pub discs: Option<Vec<Disc>>,
}

impl Content {
    pub fn of_discs(discs: Vec<Disc>) -> Self {
        Self { discs: Some(discs), ..Self::default() }
    }

    /// A CD unit with nothing in it, which shows its BIOS's own screen.
    pub fn empty_drive() -> Self {
        Self::of_discs(Vec::new())
    }
}
