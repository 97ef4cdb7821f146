//! A program ready to run. [`crate::io::content`] makes one from a file.

/// Bytes that are put in memory before the program starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub address: u32,
    pub bytes: Vec<u8>,
}

/// A cartridge, or a program as a development kit would upload it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    /// What the cartridge slot holds, from $800000. Empty when there is no cartridge.
    pub rom: Vec<u8>,
    /// What goes in main RAM.
    pub sections: Vec<Section>,
    /// Where the 68000 starts.
    pub entry: u32,
}
