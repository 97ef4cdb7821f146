//! DiscJuggler's images: the tracks one after another, each with its pause, and then a table.
//!
//! The format was never published. What is skipped here has no known meaning, or none for a Jaguar disc.

use std::io::{Read, Seek, SeekFrom};

use super::layout::{FIRST_PAUSE, Part, WITH_SUBCODE};
use super::{DiscError, MAX_TRACKS, read_at};
use crate::cd::SECTOR_SIZE;

const V2: u32 = 0x8000_0004;
const V3: u32 = 0x8000_0005;
const V3_5: u32 = 0x8000_0006;
/// The last eight bytes are one of these, and the table's place.
pub const VERSIONS: [u32; 3] = [V2, V3, V3_5];

/// It is in each track's entry twice.
const TRACK_MARK: [u8; 10] = [0, 0, 1, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF];
/// Far more than 99 tracks need.
const MAX_TABLE_SIZE: u64 = 1 << 20;

struct Table<'a>(&'a [u8]);

impl Table<'_> {
    fn take(&mut self, size: usize) -> Result<&[u8], DiscError> {
        self.0.split_off(..size).ok_or_else(|| damaged("its table of tracks ends too soon"))
    }

    /// A little-endian number of `size` bytes, after `skipped` others.
    fn number(&mut self, skipped: usize, size: usize) -> Result<u32, DiscError> {
        Ok(self.take(skipped + size)?[skipped..]
            .iter()
            .rfold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    fn track(&mut self, version: u32, number: usize) -> Result<Part, DiscError> {
        if self.number(0, 4)? != 0 {
            self.take(8)?;
        }
        if self.take(2 * TRACK_MARK.len())? != [TRACK_MARK; 2].as_flattened() {
            return Err(damaged(format!("track {number} is not in its table")));
        }
        let name_size = self.number(4, 1)? as usize;
        if self.number(name_size + 19, 4)? == 1 << 31 {
            self.take(8)?;
        }
        let (pause, length) = (self.number(2, 4)?, self.number(0, 4)?);
        let (mode, stored) = (self.number(6, 4)?, self.number(16, 4)?);
        let stride = match self.number(16, 4)? {
            0 => return Err(DiscError::Cooked(number, "2,048 bytes".into())),
            1 => return Err(DiscError::Cooked(number, "2,336 bytes".into())),
            2 => SECTOR_SIZE as u32,
            3 => SECTOR_SIZE as u32 + 16,
            4 => WITH_SUBCODE,
            _ => return Err(damaged(format!("track {number} has no known size of sector"))),
        };
        self.take(29)?;
        if version != V2 && self.number(5, 4)? == u32::MAX {
            self.take(78)?;
        }
        let stored = if stored == 0 { pause.saturating_add(length) } else { stored };
        let length =
            stored.checked_sub(pause).ok_or_else(|| damaged(format!("track {number} is all pause")))?;
        Ok(Part { is_data: mode != 0, pause, length, stride, ..Part::default() })
    }
}

pub fn read(file: &mut (impl Read + Seek)) -> Result<Vec<Part>, DiscError> {
    let (size, mut trailer) = (file.seek(SeekFrom::End(0))?, [0; 8]);
    read_at(file, size.saturating_sub(8), &mut trailer)?;
    let mut trailer = Table(&trailer);
    let (version, place) = (trailer.number(0, 4)?, u64::from(trailer.number(0, 4)?));
    let start = if version == V3_5 { size.checked_sub(place) } else { Some(place) };
    let start =
        start.filter(|&start| start < size).ok_or_else(|| damaged("its table is not where it should be"))?;
    let mut bytes = vec![0; (size - start).min(MAX_TABLE_SIZE) as usize];
    read_at(file, start, &mut bytes)?;

    let (mut table, mut parts, mut offset) = (Table(&bytes), Vec::new(), 0);
    for _ in 0..table.number(0, 2)? {
        for index in 0..table.number(0, 2)? {
            if parts.len() == MAX_TRACKS {
                return Err(DiscError::TooManyTracks);
            }
            let part = table.track(version, parts.len() + 1)?;
            parts.push(Part { starts_session: index == 0, offset, ..part });
            offset += (u64::from(part.pause) + u64::from(part.length)) * u64::from(part.stride);
        }
        // The last session's may run into the trailer.
        _ = table.take(if version == V2 { 12 } else { 13 });
    }
    if offset > start {
        let fault = format!("its tracks need {offset} bytes, and it has {start}");
        return Err(DiscError::Truncated("the CDI image".into(), fault));
    }
    // Unlike the other formats, this one stores the two seconds before the first track.
    if let Some(first) = parts.first_mut() {
        let lead = first.pause.min(FIRST_PAUSE);
        (first.pause, first.offset) = (first.pause - lead, (lead * first.stride).into());
    }
    Ok(parts)
}

fn damaged(fault: impl Into<String>) -> DiscError {
    DiscError::Damaged("CDI image", fault.into())
}
