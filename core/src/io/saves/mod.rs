//! Saved games from other emulators and from a GameDrive. Their files are only ever read.
//!
//! All hold the words of a chip or three and nothing else. So the questions are which chips, which the file's size
//! answers, and the order of each word's bytes.

mod find;
mod name;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use find::find;

use super::swapped;
use crate::cart::{ERASED, Eeprom};
use crate::cd::SAVE_SIZE as CD_SAVE;
use crate::cd::memory_track::SIZE as MEMORY_TRACK;
use name::{Name, name_of};

/// What these files are called, for file dialogs.
pub const EXTENSIONS: &[&str] = &["srm", "eeprom", "bigpeep", "sav", "e2p", "jmc", "jce"];

/// The smallest EEPROM, which all of Atari's cartridges have, and so does the CD unit.
const SMALLEST: usize = 128;
const EEPROM_SIZES: [usize; 3] = [SMALLEST, 512, Eeprom::SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Big,
    Little,
}

impl ByteOrder {
    pub const NAMES: [&str; 2] = ["big", "little"];
}

impl FromStr for ByteOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut named = Self::NAMES.into_iter().zip([Self::Big, Self::Little]);
        Ok(named.find(|(name, _)| name.eq_ignore_ascii_case(text)).ok_or("it is big or little")?.1)
    }
}

/// Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be read: {0}")]
    Unreadable(std::io::Error),
    #[error("has {0} bytes, where a cartridge's save has 128, 256, 512 or 2048")]
    NotACartridges(u64),
    #[error("has {0} bytes, where a CD game's save has 128, 256, 131072 or 131328")]
    NotADiscs(u64),
    #[error("was not imported, as its byte order cannot be told. To give it, name a copy {0} or {1}")]
    UnknownOrder(String, String),
    #[error("was not imported, as {0} is another save for this game. Keep only one beside it")]
    Rival(String),
}

#[derive(Debug, thiserror::Error)]
#[error("the save {} {fault}", name_of(path))]
pub struct ImportError {
    pub path: PathBuf,
    pub fault: Fault,
}

/// Each chip that a file holds, in the Jaguar's byte order, by where it goes in [`crate::Jaguar::save_ram`].
#[derive(Debug, PartialEq, Eq)]
pub struct Imported {
    pub name: String,
    chips: BTreeMap<usize, Vec<u8>>,
}

impl Imported {
    /// `save` is of the size that this was imported for. Other chips stay as they are.
    pub fn put_in(&self, save: &mut [u8]) {
        self.chips.iter().for_each(|(&offset, chip)| save[offset..][..chip.len()].copy_from_slice(chip));
    }
}

/// Whether a game has saved nothing, so that an import can cost nothing.
pub fn is_blank(save: &[u8]) -> bool {
    let (eeproms, flash) = save.split_at(save.len().checked_sub(MEMORY_TRACK).unwrap_or(save.len()));
    eeproms.iter().all(|&byte| byte == ERASED) && flash.iter().all(|&byte| byte == 0)
}

/// A save without the end that only a larger EEPROM would have. For most games that is Virtual Jaguar's file.
pub fn used_part(save: &[u8]) -> &[u8] {
    let mut sizes = EEPROM_SIZES.into_iter().filter(|_| save.len() == Eeprom::SIZE);
    sizes.find(|&size| is_blank(&save[size..])).map_or(save, |size| &save[..size])
}

pub fn is_named_as_one(file: &Path) -> bool {
    Name::of(&name_of(file)).has_one_of(EXTENSIONS)
}

/// `room` is the size of the game's own save, and `order` is the user's word, if they have given it.
pub fn import(path: &Path, room: usize, order: Option<ByteOrder>) -> Result<Imported, ImportError> {
    let read = || {
        // Asked before opening, which on a pipe would wait for a writer.
        let size = fs::metadata(path).map_err(Fault::Unreadable)?.len();
        if !(1..=CD_SAVE as u64).contains(&size) {
            return Err(wrong_size(room, size));
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(size).read_to_end(&mut bytes))
            .map_err(Fault::Unreadable)?;
        convert(&name_of(path), &bytes, room, order)
    };
    read().map_err(|fault| ImportError { path: path.to_owned(), fault })
}

/// [`import`], for a file that has been read.
pub fn convert(name: &str, file: &[u8], room: usize, order: Option<ByteOrder>) -> Result<Imported, Fault> {
    let parts = Name::of(name);
    let told = order.or(parts.order).or_else(|| by_format(&parts, file));
    let chips = chips_in(&parts, file, room).ok_or(wrong_size(room, file.len() as u64))?;
    let ordered = chips.into_iter().map(|(offset, chip)| {
        let mut bytes = match told.or_else(|| by_contents(chip))? {
            ByteOrder::Big => chip.to_vec(),
            ByteOrder::Little => swapped(chip),
        };
        if room != CD_SAVE {
            bytes.resize(room, ERASED);
        }
        Some((offset, bytes))
    });
    let chips = ordered.collect::<Option<_>>().ok_or_else(|| {
        let [big, little] = ByteOrder::NAMES.map(|order| parts.with_order(order));
        Fault::UnknownOrder(big, little)
    })?;
    Ok(Imported { name: name.to_owned(), chips })
}

fn wrong_size(room: usize, size: u64) -> Fault {
    if room == CD_SAVE { Fault::NotADiscs(size) } else { Fault::NotACartridges(size) }
}

/// Virtual Jaguar's files have the order of a CD game's save: a cartridge's EEPROM, the unit's, the Memory Track.
fn chips_in<'a>(name: &Name, file: &'a [u8], room: usize) -> Option<Vec<(usize, &'a [u8])>> {
    const BOTH: usize = 2 * SMALLEST;
    let at = |offset: usize, size: usize| (offset, &file[offset..][..size]);
    let is_units = name.has_one_of(&["jce"]) || name.stem.eq_ignore_ascii_case("cdrom");
    Some(match (room == CD_SAVE, file.len()) {
        (false, BOTH) => vec![at(0, SMALLEST)],
        (false, size) if EEPROM_SIZES.contains(&size) => vec![at(0, size)],
        // MiSTer fills a block of its card.
        (true, SMALLEST | 512) if is_units => vec![(SMALLEST, &file[..SMALLEST])],
        (true, SMALLEST) => vec![at(0, SMALLEST)],
        (true, BOTH) => vec![at(0, SMALLEST), at(SMALLEST, SMALLEST)],
        (true, MEMORY_TRACK) => vec![(BOTH, file)],
        (true, CD_SAVE) => vec![at(0, SMALLEST), at(SMALLEST, SMALLEST), at(BOTH, MEMORY_TRACK)],
        _ => return None,
    })
}

/// Those whose source we have read: Virtual Jaguar, its Rx branch, and MiSTer's Verilog. BigPEmu and the GameDrive
/// do not publish theirs.
fn by_format(name: &Name, file: &[u8]) -> Option<ByteOrder> {
    match &name.extension.to_ascii_lowercase()[..] {
        "srm" | "eeprom" => Some(ByteOrder::Big),
        "jce" => Some(ByteOrder::Little),
        // Some libretro frontends call our own saves this too. MiSTer's unused words are zeros, and ours are erased.
        "sav" if file.len() == Eeprom::SIZE && file.ends_with(&[0; SMALLEST]) => Some(ByteOrder::Little),
        _ => None,
    }
}

/// A chip's checksum tells the order, unless it happens to fit both.
fn by_contents(chip: &[u8]) -> Option<ByteOrder> {
    let little = swapped(chip);
    match (has_checksum(chip), has_checksum(&little)) {
        _ if chip == little => Some(ByteOrder::Big),
        (true, false) => Some(ByteOrder::Big),
        (false, true) => Some(ByteOrder::Little),
        _ => None,
    }
}

/// Atari's driver ends the smallest EEPROM with the complement of the sum of its other words. A Memory Track starts
/// with the sum of the other bytes of its first block.
fn has_checksum(chip: &[u8]) -> bool {
    let mut words = chip[..SMALLEST].as_chunks().0.iter().map(|&word| u16::from_be_bytes(word));
    if chip.len() == MEMORY_TRACK {
        words.next() == Some(chip[2..512].iter().fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into())))
    } else {
        words.fold(0, u16::wrapping_add) == u16::MAX
    }
}
