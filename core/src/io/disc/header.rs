//! Finds a game's boot header. That tells where its session starts in an image that does not say, which way round
//! the image's bytes are, and whether the rip is whole.

use std::path::Path;
use std::sync::Arc;

use super::DiscError;
use super::ahead::Ahead;
use super::layout::{Image, Part, Store};
use crate::bus::map::RAM_SIZE;
use crate::cd::{BootProgram, Disc, SECTOR_SIZE, Track};
use crate::content::Section;
use crate::io::swapped;

/// How every data track's header ends, but for a byte that counts them. Some rips have lost what comes before.
const MARK: &[u8] = b"HEADER ATRI";
const BOOT_TRACK: u8 = b' ';
/// Atari's manual allows a marker to be 6 frames before its place, or 25 after.
const EARLY: u32 = 6;
const LATE: u32 = 25;

struct Header {
    /// The count, and where the byte after it is, in bytes from the disc's start.
    count: u8,
    end: usize,
    is_reversed: bool,
}

pub fn disc(path: &Path, store: Box<dyn Store>, parts: Vec<Part>) -> Result<Disc, DiscError> {
    let mut image = Image::new(store, parts)?;
    if image.tracks.iter().all(|track| track.session == 0) {
        image = with_sessions(image)?;
    }
    // An enhanced audio CD has a second session too, but that is a CD-ROM's.
    let first = image.tracks.iter().position(|track| track.session == 1 && !track.is_data);
    let boot = first.map(|index| boot_program(&mut image, index)).transpose()?;
    let tracks = image.tracks.clone();
    Ok(Disc::new(path, &tracks, boot, Arc::new(Ahead::new(image))))
}

/// The second session starts with the boot track. Homebrew discs can have other data tracks before that.
fn with_sessions(mut image: Image) -> Result<Image, DiscError> {
    let mut first = None;
    for (index, track) in image.tracks.clone().into_iter().enumerate() {
        match find(&mut image, track)?.map(|header| header.count) {
            Some(BOOT_TRACK) => {
                first = Some(index);
                break;
            }
            Some(_) => first = first.or(Some(index)),
            None => {}
        }
    }
    match first {
        None => Ok(image),
        Some(0) => Err(DiscError::BadRip("the audio track that comes before the game is missing".into())),
        Some(index) => {
            image.parts[index].starts_session = true;
            Image::new(image.store, image.parts)
        }
    }
}

/// Atari's BIOS does not look at the header's count.
fn boot_program(image: &mut Image, index: usize) -> Result<BootProgram, DiscError> {
    let (track, number) = (image.tracks[index], index + 1);
    let lost = |place| DiscError::BadRip(format!("the game's boot header, which should {place}, is lost"));
    let header = find(image, track)?.ok_or_else(|| lost(format!("start track {number}")))?;
    image.parts.iter_mut().for_each(|part| part.is_big_endian ^= header.is_reversed);

    let longs = bytes(image, header.end, 8)?;
    let [address, size] = [0, 1].map(|long| u32::from_be_bytes(longs.as_chunks().0[long]) as usize);
    if size == 0 || address % 2 == 1 || address.saturating_add(size) > RAM_SIZE {
        if header.count != BOOT_TRACK {
            return Err(lost(format!("come before track {number}")));
        }
        let fault = format!("its boot program of {size} bytes at ${address:06X} does not fit main RAM");
        return Err(DiscError::BadRip(fault));
    }
    // The BIOS copies whole longs.
    let (start, size) = (header.end + longs.len(), size.next_multiple_of(4).min(RAM_SIZE - address));
    if start + size > (track.end + 1) as usize * SECTOR_SIZE {
        let fault = "it ends in the middle of the boot program".into();
        return Err(DiscError::Truncated(format!("track {number}"), fault));
    }
    let section = Section { address: address as u32, bytes: bytes(image, start, size)? };
    Ok(BootProgram { section, end: ((start + size) / SECTOR_SIZE) as u32 })
}

fn find(image: &mut Image, track: Track) -> Result<Option<Header>, DiscError> {
    let frames = track.start.saturating_sub(EARLY).max(track.pause)..track.end.min(track.start + LATE);
    let start = frames.start as usize * SECTOR_SIZE;
    let usual = bytes(image, start, frames.len() * SECTOR_SIZE)?;
    let search = |bytes: &[u8], is_reversed| {
        let word = bytes.windows(MARK.len() + 1).step_by(2).position(|window| window.starts_with(MARK))?;
        let end = 2 * word + MARK.len() + 1;
        Some(Header { count: bytes[end - 1], end: start + end, is_reversed })
    };
    Ok(search(&usual, false).or_else(|| search(&swapped(&usual), true)))
}

/// From an even place, in the Jaguar's order.
fn bytes(image: &mut Image, start: usize, size: usize) -> Result<Vec<u8>, DiscError> {
    let skipped = start % SECTOR_SIZE;
    let mut sectors = vec![[0; SECTOR_SIZE]; (skipped + size).div_ceil(SECTOR_SIZE)];
    for (frame, sector) in ((start / SECTOR_SIZE) as u32..).zip(&mut sectors) {
        image.read(frame, sector)?;
    }
    Ok(swapped(&sectors.as_flattened()[skipped..][..size]))
}
