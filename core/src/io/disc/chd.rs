//! MAME's compressed images: every sector with room for its subcode, big-endian, in hunks.

use std::fs::File;
use std::io;

use chd::Chd;
use chd::header::Header;
use chd::metadata::MetadataTag;

use super::layout::{Part, Store, WITH_SUBCODE};
use super::{DiscError, MAX_DISC_SIZE, MAX_TRACKS, read_at};

pub const MAGIC: &[u8] = b"MComprHD";

const TRACK_TAGS: [&[u8; 4]; 2] = [b"CHT2", b"CHTR"];
/// It comes before its session's first track. Only recent versions of chdman write it.
const SESSION_TAG: &[u8; 4] = b"CHSE";
/// Each track is padded to a multiple of this many sectors.
const PADDING: u64 = 4;
/// chdman's hunks have 8 sectors unless it is told otherwise, and at most a megabyte.
const HUNK_SIZES: std::ops::RangeInclusive<u32> = WITH_SUBCODE..=1 << 20;
/// More than a disc needs with a hunk for each sector.
const MAX_MAP_SIZE: u32 = 8 << 20;
const MAX_TAGS: usize = 4 * MAX_TRACKS;

pub struct Hunks {
    chd: Chd<File>,
    /// The hunk that `unpacked` holds.
    number: Option<u32>,
    unpacked: Vec<u8>,
    packed: Vec<u8>,
}

impl Store for Hunks {
    fn read(&mut self, _file: usize, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let size = self.unpacked.len() as u64;
        let number = (offset / size) as u32;
        if self.number.take() != Some(number) {
            let hunk = self
                .chd
                .hunk(number)
                .and_then(|mut hunk| hunk.read_hunk_in(&mut self.packed, &mut self.unpacked));
            hunk.map_err(|error| io::Error::other(damaged(error)))?;
        }
        self.number = Some(number);
        out.copy_from_slice(&self.unpacked[(offset % size) as usize..][..out.len()]);
        Ok(())
    }
}

pub fn read(mut file: File) -> Result<(Hunks, Vec<Part>), DiscError> {
    let header = Header::try_read_header(&mut file).map_err(damaged)?;
    if !HUNK_SIZES.contains(&header.hunk_size()) || !header.hunk_size().is_multiple_of(WITH_SUBCODE) {
        return Err(DiscError::Damaged("CHD image", "it is not of a CD".into()));
    }
    let size = header.logical_bytes();
    if size.max(u64::from(header.hunk_count()) * u64::from(header.hunk_size())) > MAX_DISC_SIZE {
        return Err(DiscError::TooLarge);
    }
    if header.has_parent() {
        return Err(DiscError::Damaged("CHD image", "it holds only its differences from another".into()));
    }
    check_map(&mut file, &header)?;
    let mut chd = Chd::open(file, None).map_err(damaged)?;

    let tags: Vec<_> = chd.metadata_refs().take(MAX_TAGS).collect::<Result<_, _>>().map_err(damaged)?;
    let (mut parts, mut offset, mut starts_session) = (Vec::new(), 0, false);
    for tag in tags {
        let name = &tag.metatag().to_be_bytes();
        starts_session |= name == SESSION_TAG;
        if TRACK_TAGS.contains(&name) {
            let text = tag.read(chd.inner()).map_err(damaged)?.value;
            let part = track(&String::from_utf8_lossy(&text), parts.len() + 1)?;
            parts.push(Part { offset, starts_session: std::mem::take(&mut starts_session), ..part });
            let sectors = u64::from(part.pause + part.length);
            if offset + sectors * u64::from(WITH_SUBCODE) > size {
                return Err(DiscError::Damaged(
                    "CHD image",
                    format!("track {} runs past its end", parts.len()),
                ));
            }
            offset += sectors.next_multiple_of(PADDING) * u64::from(WITH_SUBCODE);
        }
    }
    let unpacked = chd.get_hunksized_buffer();
    Ok((Hunks { chd, number: None, unpacked, packed: Vec::new() }, parts))
}

/// The library would take a packed map's word for its size, and allocate that much.
fn check_map(file: &mut File, header: &Header) -> Result<(), DiscError> {
    let (Header::V5Header(v5), true) = (header, header.is_compressed()) else { return Ok(()) };
    let mut size = [0; 4];
    match read_at(file, v5.map_offset, &mut size) {
        Ok(()) if u32::from_be_bytes(size) <= MAX_MAP_SIZE => Ok(()),
        _ => Err(DiscError::Truncated("the CHD image".into(), "the map at its end is missing".into())),
    }
}

/// From text such as `TRACK:2 TYPE:AUDIO SUBTYPE:NONE FRAMES:900 PREGAP:150 PGTYPE:VAUDIO`.
fn track(text: &str, number: usize) -> Result<Part, DiscError> {
    let field =
        |name: &str| text.split([' ', '\0']).find_map(|field| field.strip_prefix(name)?.strip_prefix(':'));
    let unreadable =
        || DiscError::Damaged("CHD image", format!("the description of track {number} makes no sense"));
    let count = |name| field(name).map_or(Ok(0), str::parse::<u32>).map_err(|_| unreadable());
    let is_data = match field("TYPE").ok_or_else(unreadable)? {
        "AUDIO" => false,
        "MODE1_RAW" | "MODE2_RAW" => true,
        other => return Err(DiscError::Cooked(number, format!("type {other:?}"))),
    };
    // A V says that the pause is stored, and so is counted among the track's frames.
    let is_stored = field("PGTYPE").is_some_and(|kind| kind.starts_with('V'));
    let (silence, pause) = if is_stored { (0, count("PREGAP")?) } else { (count("PREGAP")?, 0) };
    let length = count("FRAMES")?.checked_sub(pause).ok_or_else(unreadable)?;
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

fn damaged(error: chd::Error) -> DiscError {
    DiscError::Damaged("CHD image", format!("it may be truncated ({error})"))
}
