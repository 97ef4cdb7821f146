//! What the `chd` crate takes on trust, and would panic, recurse for ever or allocate gigabytes over.

use std::fs::File;

use chd::map::{CompressionTypeV5, Map, MapEntry};

use super::damaged;
use crate::io::disc::layout::WITH_SUBCODE;
use crate::io::disc::{DiscError, MAX_DISC_SIZE, read_at};

const VERSION: u64 = 5;
const NO_CODEC: &[u8; 4] = &[0; 4];
const FLAC: &[u8; 4] = b"cdfl";
const CD_CODECS: [&[u8; 4]; 5] = [NO_CODEC, FLAC, b"cdlz", b"cdzl", b"cdzs"];
/// chdman's hunks have 8 sectors unless it is told otherwise, and at most a megabyte.
const MAX_HUNK_SIZE: u64 = 1 << 20;
/// More than a disc needs with a hunk for each sector.
const MAX_MAP_SIZE: u64 = 8 << 20;

/// The codecs that a hunk chooses from.
pub struct Codecs([[u8; 4]; 4]);

/// Checks the header and the start of the map, before the library reads either.
pub fn header(file: &mut File) -> Result<Codecs, DiscError> {
    let mut header = [0; 64];
    read_at(file, 0, &mut header).map_err(|_| truncated())?;
    let field = |at: usize, size: usize| number(&header[at..][..size]);
    let (size, map, hunk_size) = (field(32, 8), field(40, 8), field(56, 4));
    let codecs = Codecs(std::array::from_fn(|slot| header.as_chunks().0[4 + slot]));
    if field(12, 4) != VERSION {
        return Err(DiscError::ChdVersion(field(12, 4)));
    }
    let holds_sectors =
        (1..=MAX_HUNK_SIZE).contains(&hunk_size) && hunk_size.is_multiple_of(WITH_SUBCODE.into());
    if !holds_sectors
        || field(60, 4) != WITH_SUBCODE.into()
        || !codecs.0.iter().all(|codec| CD_CODECS.contains(&codec))
    {
        return Err(damaged("it is not of a CD, with a CD's codecs"));
    }
    if size > MAX_DISC_SIZE {
        return Err(DiscError::TooLarge);
    }
    if &codecs.0[0] != NO_CODEC {
        packed_map(file, map)?;
    }
    Ok(codecs)
}

/// It starts with its size and the widths of its fields, and then the lengths of a Huffman code's 16 words.
fn packed_map(file: &mut File, offset: u64) -> Result<(), DiscError> {
    const LONGEST_WORD: u8 = 8;
    const REPEAT: u8 = 1;
    let (mut start, mut tree) = ([0; 16], [0; 24]);
    read_at(file, offset, &mut start).map_err(|_| truncated())?;
    let size = number(&start[..4]);
    read_at(file, offset + 16, &mut tree[..size.min(24) as usize]).map_err(|_| truncated())?;

    let mut nibbles = tree.into_iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
    let (mut next, mut words, mut share) = (|| nibbles.next().unwrap_or(0), 0, 0);
    while words < 16 {
        let (length, count) = match next() {
            REPEAT => match next() {
                REPEAT => (REPEAT, 1),
                length => (length, u32::from(next()) + 3),
            },
            length => (length, 1),
        };
        words += count;
        share += if length == 0 { 0 } else { count << LONGEST_WORD.saturating_sub(length) };
    }
    let is_sound = words == 16 && share <= 1 << LONGEST_WORD && start[12..15].iter().all(|&bits| bits <= 32);
    if is_sound && size <= MAX_MAP_SIZE { Ok(()) } else { Err(damaged("its map makes no sense")) }
}

/// Every hunk must be within the file, or else be a copy of an earlier one that is.
pub fn map(map: &Map, file_size: u64) -> Result<(), DiscError> {
    for (number, entry) in map.iter().enumerate() {
        let (offset, size) = match (copied(&entry), entry) {
            (Some(first), _)
                if first < number && map.get_entry(first).as_ref().and_then(copied).is_none() =>
            {
                continue;
            }
            (None, MapEntry::V5Compressed(entry)) => (entry.block_offset(), entry.block_size()),
            // Silence is not stored.
            (_, MapEntry::V5Uncompressed(entry)) if entry.block_offset() == 0 => continue,
            (_, MapEntry::V5Uncompressed(entry)) => (entry.block_offset(), entry.block_size()),
            _ => return Err(damaged("its map makes no sense")),
        };
        if offset.saturating_add(size.into()) > file_size {
            return Err(truncated());
        }
    }
    Ok(())
}

/// The hunk that this one is the same as.
pub fn copied(entry: &MapEntry) -> Option<usize> {
    let MapEntry::V5Compressed(entry) = entry else { return None };
    matches!(entry.hunk_type(), Ok(CompressionTypeV5::CompressionSelf)).then(|| entry.block_offset() as usize)
}

impl Codecs {
    /// Under every codec but FLAC, a hunk starts with a bit for each sector and then the size of its first part.
    pub fn can_unpack(&self, entry: &MapEntry, packed: &[u8], hunk_size: usize) -> bool {
        let MapEntry::V5Compressed(entry) = entry else { return true };
        let codec = entry.hunk_type().ok().and_then(|slot| self.0.get(slot as usize));
        if codec.is_none_or(|codec| codec == FLAC) {
            return true;
        }
        let (flags, width) =
            ((hunk_size / WITH_SUBCODE as usize).div_ceil(8), if hunk_size < 1 << 16 { 2 } else { 3 });
        let parts = packed.get(flags..).and_then(|rest| rest.split_at_checked(width));
        codec != Some(NO_CODEC) && parts.is_some_and(|(size, rest)| number(size) <= rest.len() as u64)
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn truncated() -> DiscError {
    DiscError::Truncated("the CHD image".into(), "its end is missing".into())
}
