//! MAME's compressed images: every sector with room for its subcode, big-endian, in hunks.

mod vetting;

use std::fs::File;
use std::io;

use chd::Chd;
use chd::metadata::MetadataTag;

use super::layout::{Part, Store, WITH_SUBCODE};
use super::{DiscError, MAX_TRACKS};
use vetting::Codecs;

pub const MAGIC: &[u8] = b"MComprHD";

const TRACK_TAGS: [&[u8; 4]; 2] = [b"CHT2", b"CHTR"];
/// It comes before its session's first track. Only recent versions of chdman write it.
const SESSION_TAG: &[u8; 4] = b"CHSE";
/// Each track is padded to a multiple of this many sectors.
const PADDING: u64 = 4;
const MAX_TAGS: usize = 4 * MAX_TRACKS;

pub struct Hunks {
    chd: Chd<File>,
    codecs: Codecs,
    /// The hunk that `unpacked` holds.
    number: Option<u32>,
    unpacked: Vec<u8>,
    packed: Vec<u8>,
}

impl Hunks {
    fn unpack(&mut self, number: u32) -> Result<(), chd::Error> {
        let first = self.chd.map().get_entry(number as usize).as_ref().and_then(vetting::copied);
        let number = first.map_or(number, |first| first as u32);
        self.chd.hunk(number)?.read_raw_in(&mut self.packed)?;
        let (entry, size) = (self.chd.map().get_entry(number as usize), self.unpacked.len());
        let is_whole = entry.is_some_and(|entry| self.codecs.can_unpack(&entry, &self.packed, size))
            && self.chd.hunk(number)?.read_hunk_in(&mut self.packed, &mut self.unpacked)? == size;
        is_whole.then_some(()).ok_or(chd::Error::DecompressionError)
    }
}

impl Store for Hunks {
    fn read(&mut self, _file: usize, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let size = self.unpacked.len() as u64;
        let number = (offset / size) as u32;
        if self.number.take() != Some(number) {
            self.unpack(number).map_err(|error| io::Error::other(damaged(error)))?;
        }
        self.number = Some(number);
        out.copy_from_slice(&self.unpacked[(offset % size) as usize..][..out.len()]);
        Ok(())
    }
}

pub fn read(mut file: File) -> Result<(Hunks, Vec<Part>), DiscError> {
    let (codecs, file_size) = (vetting::header(&mut file)?, file.metadata()?.len());
    let mut chd = Chd::open(file, None).map_err(unreadable)?;
    if chd.header().has_parent() {
        return Err(damaged("it holds only its differences from another"));
    }
    vetting::map(chd.map(), file_size)?;

    let size = chd.header().logical_bytes();
    let tags: Vec<_> = chd.metadata_refs().take(MAX_TAGS).collect::<Result<_, _>>().map_err(unreadable)?;
    let (mut parts, mut offset, mut starts_session) = (Vec::new(), 0, false);
    for tag in tags {
        let name = &tag.metatag().to_be_bytes();
        starts_session |= name == SESSION_TAG;
        if TRACK_TAGS.contains(&name) {
            let text = tag.read(chd.inner()).map_err(unreadable)?.value;
            let part = track(&String::from_utf8_lossy(&text), parts.len() + 1)?;
            parts.push(Part { offset, starts_session: std::mem::take(&mut starts_session), ..part });
            let sectors = u64::from(part.pause + part.length);
            if offset + sectors * u64::from(WITH_SUBCODE) > size {
                return Err(damaged(format!("track {} runs past its end", parts.len())));
            }
            offset += sectors.next_multiple_of(PADDING) * u64::from(WITH_SUBCODE);
        }
    }
    let unpacked = chd.get_hunksized_buffer();
    Ok((Hunks { chd, codecs, number: None, unpacked, packed: Vec::new() }, parts))
}

/// From text such as `TRACK:2 TYPE:AUDIO SUBTYPE:NONE FRAMES:900 PREGAP:150 PGTYPE:VAUDIO`.
fn track(text: &str, number: usize) -> Result<Part, DiscError> {
    let field =
        |name: &str| text.split([' ', '\0']).find_map(|field| field.strip_prefix(name)?.strip_prefix(':'));
    let senseless = || damaged(format!("the description of track {number} makes no sense"));
    let count = |name| field(name).map_or(Ok(0), str::parse::<u32>).map_err(|_| senseless());
    let is_data = match field("TYPE").ok_or_else(senseless)? {
        "AUDIO" => false,
        "MODE1_RAW" | "MODE2_RAW" => true,
        other => return Err(DiscError::Cooked(number, format!("type {other:?}"))),
    };
    // A V says that the pause is stored, and so is counted among the track's frames.
    let is_stored = field("PGTYPE").is_some_and(|kind| kind.starts_with('V'));
    let (silence, pause) = if is_stored { (0, count("PREGAP")?) } else { (count("PREGAP")?, 0) };
    let length = count("FRAMES")?.checked_sub(pause).ok_or_else(senseless)?;
    let (silence_after, stride) = (count("POSTGAP")?, WITH_SUBCODE);
    Ok(Part {
        is_data,
        silence,
        pause,
        length,
        silence_after,
        stride,
        is_big_endian: !is_data,
        ..Part::default()
    })
}

fn damaged(fault: impl ToString) -> DiscError {
    DiscError::Damaged("CHD image", fault.to_string())
}

fn unreadable(error: chd::Error) -> DiscError {
    damaged(format!("it may be truncated ({error})"))
}
