//! IPS and BPS patches. They are applied in memory, and the game's file stays as it is.

use std::fs;
use std::path::Path;

use super::{ContentError, MAX_FILE_SIZE, Named, cartridge, read};
use crate::io::folder_of;

pub(super) const IPS: &[u8] = b"PATCH";
pub(super) const BPS: &[u8] = b"BPS1";

/// Each message follows the patch's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("has a rival in {0}; keep only one beside the game")]
    Rival(String),
    #[error("is neither IPS nor BPS")]
    Foreign,
    #[error("is cut short")]
    Truncated,
    #[error("is damaged")]
    Damaged,
    #[error("is for another ROM: one with CRC32 {wanted:08x}, where this has {found:08x}")]
    OtherRom { wanted: u32, found: u32 },
    #[error("makes a file that is larger than a cartridge's 16 MB")]
    TooLarge,
}

/// Whether `name` is `Game.ips` or `Game.j64.ips` to a `game` that is `Game.j64`, or the same for BPS.
pub(super) fn is_for(name: &str, game: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    ["ips", "bps"].iter().any(|known| known.eq_ignore_ascii_case(extension))
        && [game, game.rsplit_once('.').map_or(game, |(stem, _)| stem)]
            .iter()
            .any(|game| game.eq_ignore_ascii_case(stem))
        && name != game
}

/// The order in which two patches were meant to go cannot be known.
pub(super) fn only<T>(mut found: Vec<(String, T)>) -> Result<Option<(String, T)>, ContentError> {
    found.sort_by(|a, b| a.0.cmp(&b.0));
    match &found[..] {
        [(first, _), (second, _), ..] => {
            Err(ContentError::Patch(first.clone(), PatchError::Rival(second.clone())))
        }
        _ => Ok(found.pop()),
    }
}

pub(super) fn beside(game: &Path) -> Result<Option<Named>, ContentError> {
    let game_name = game.file_name().unwrap_or_default().to_string_lossy();
    let entries = fs::read_dir(folder_of(game)).into_iter().flatten().flatten();
    let named = entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry));
    let found = only(named.filter(|(name, _)| is_for(name, &game_name)).collect())?;
    let read = found.map(|(name, entry)| {
        read(&entry.path())
            .map_err(|error| ContentError::Patch(name, PatchError::Unreadable(error.to_string())))
    });
    read.transpose()
}

/// Patches are made for a clean dump, so a copier's header and swapped bytes are undone first.
pub fn apply(patch: &[u8], file: &[u8]) -> Result<Vec<u8>, PatchError> {
    if let Some(records) = patch.strip_prefix(IPS) {
        ips(Cursor(records), cartridge::cleaned(file).into_owned())
    } else if patch.starts_with(BPS) {
        bps(patch, file)
    } else {
        Err(PatchError::Foreign)
    }
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, size: usize) -> Result<&'a [u8], PatchError> {
        self.0.split_off(..size).ok_or(PatchError::Truncated)
    }

    fn big_endian(&mut self, size: usize) -> Result<usize, PatchError> {
        Ok(self.take(size)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// BPS's numbers: seven bits a byte, lowest first, and each byte after the first counts one more.
    fn number(&mut self) -> Result<usize, PatchError> {
        let mut number = 0_u64;
        for shift in (0..35).step_by(7) {
            let byte = self.take(1)?[0];
            number += (u64::from(byte & 0x7F) + u64::from(shift != 0)) << shift;
            if byte & 0x80 != 0 {
                return number.try_into().map_err(|_| PatchError::TooLarge);
            }
        }
        Err(PatchError::Damaged)
    }

    /// Moves `place` by a number whose lowest bit is its sign.
    fn step(&mut self, place: usize) -> Result<usize, PatchError> {
        let number = self.number()?;
        let moved =
            if number & 1 == 0 { place.checked_add(number >> 1) } else { place.checked_sub(number >> 1) };
        moved.ok_or(PatchError::Damaged)
    }
}

fn ips(mut patch: Cursor, mut image: Vec<u8>) -> Result<Vec<u8>, PatchError> {
    const END: usize = u32::from_be_bytes(*b"\0EOF") as usize;

    // Eight bytes of patch can fill 64 KB. No real one writes the whole image many times over.
    let mut budget = 4 * MAX_FILE_SIZE as usize;
    while let offset = patch.big_endian(3)?
        && offset != END
    {
        let (size, filler) = match patch.big_endian(2)? {
            0 => (patch.big_endian(2)?, Some(patch.take(1)?[0])),
            size => (size, None),
        };
        budget = budget.checked_sub(size).ok_or(PatchError::Damaged)?;
        image.resize(image.len().max(checked(offset + size)?), 0);
        match filler {
            Some(byte) => image[offset..][..size].fill(byte),
            None => image[offset..][..size].copy_from_slice(patch.take(size)?),
        }
    }
    // Some tools add the size to cut the image to.
    if patch.0.len() == 3 {
        image.truncate(patch.big_endian(3)?);
    }
    Ok(image)
}

fn bps(patch: &[u8], file: &[u8]) -> Result<Vec<u8>, PatchError> {
    let (body, footer) = patch[BPS.len()..].split_last_chunk::<12>().ok_or(PatchError::Truncated)?;
    let [wanted, result, own] = [0, 1, 2].map(|place| u32::from_le_bytes(footer.as_chunks().0[place]));
    if crc32fast::hash(&patch[..patch.len() - 4]) != own {
        return Err(PatchError::Damaged);
    }
    let mut actions = Cursor(body);
    let (source_size, size, notes) = (actions.number()?, checked(actions.number()?)?, actions.number()?);
    actions.take(notes)?;

    let cleaned = cartridge::cleaned(file);
    let found = crc32fast::hash(&cleaned);
    if found == result {
        return Ok(cleaned.into_owned());
    }
    // An overdump starts with the true dump.
    let sources = [file, &cleaned[..cleaned.len().min(source_size)]];
    let source = sources.iter().find(|source| crc32fast::hash(source) == wanted);
    let target = bps_actions(actions, source.ok_or(PatchError::OtherRom { wanted, found })?, size)?;
    if crc32fast::hash(&target) == result { Ok(target) } else { Err(PatchError::Damaged) }
}

fn bps_actions(mut actions: Cursor, source: &[u8], size: usize) -> Result<Vec<u8>, PatchError> {
    const SOURCE_READ: usize = 0;
    const TARGET_READ: usize = 1;
    const SOURCE_COPY: usize = 2;

    let (mut target, mut in_source, mut in_target) = (Vec::with_capacity(size), 0, 0);
    while !actions.0.is_empty() {
        let action = actions.number()?;
        let length = Some((action >> 2) + 1).filter(|&length| length <= size - target.len());
        let length = length.ok_or(PatchError::Damaged)?;
        let from_source =
            |start| source.get(start..).and_then(|rest: &[u8]| rest.get(..length)).ok_or(PatchError::Damaged);
        match action & 3 {
            SOURCE_READ => target.extend(from_source(target.len())?),
            TARGET_READ => target.extend(actions.take(length)?),
            SOURCE_COPY => {
                in_source = actions.step(in_source)?;
                target.extend(from_source(in_source)?);
                in_source += length;
            }
            _ => {
                in_target = Some(actions.step(in_target)?)
                    .filter(|&at| at < target.len())
                    .ok_or(PatchError::Damaged)?;
                // Byte by byte, because a copy may run into its own output.
                (in_target..in_target + length).for_each(|at| target.push(target[at]));
                in_target += length;
            }
        }
    }
    Ok(target)
}

fn checked(size: usize) -> Result<usize, PatchError> {
    if size as u64 <= MAX_FILE_SIZE { Ok(size) } else { Err(PatchError::TooLarge) }
}
