//! Places an image's tracks on a disc, and finds each frame's bytes.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::{DiscError, MAX_DISC_SIZE, MAX_TRACKS, read_at};
use crate::cd::{FRAMES_PER_SECOND, SECTOR_SIZE, Sector, Track};

/// Before a session's first track.
pub const FIRST_PAUSE: u32 = 2 * FRAMES_PER_SECOND;
/// From one session's end to the next one's first track (the Orange Book): a lead-out, a lead-in and that pause.
/// No format stores them. The first lead-out lasts 90 seconds, and the others 30.
const SESSION_GAPS: [u32; 2] = [152 * FRAMES_PER_SECOND, 92 * FRAMES_PER_SECOND];
/// A sector with its subcode after it.
pub const WITH_SUBCODE: u32 = SECTOR_SIZE as u32 + 96;

/// The bytes of an image's files.
pub trait Store: Send {
    fn read(&mut self, file: usize, offset: u64, out: &mut [u8]) -> io::Result<()>;
}

/// Plain files, of which one is open at a time.
pub struct Files {
    paths: Vec<PathBuf>,
    open: Option<(usize, File)>,
}

impl Files {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths, open: None }
    }
}

impl Store for Files {
    fn read(&mut self, file: usize, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let open = match self.open.take() {
            Some(open) if open.0 == file => open,
            _ => (file, File::open(&self.paths[file])?),
        };
        read_at(&mut self.open.insert(open).1, offset, out)
    }
}

/// A track as its image has it. The lengths are in sectors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    pub starts_session: bool,
    pub is_data: bool,
    /// The pause before it: the part that is not stored, then the part that is.
    pub silence: u32,
    pub pause: u32,
    pub length: u32,
    pub silence_after: u32,
    /// Where the stored sectors start, and how far apart they are.
    pub file: usize,
    pub offset: u64,
    pub stride: u32,
    pub is_big_endian: bool,
}

pub struct Image {
    pub store: Box<dyn Store>,
    pub parts: Vec<Part>,
    pub tracks: Vec<Track>,
}

impl Image {
    pub fn new(store: Box<dyn Store>, parts: Vec<Part>) -> Result<Self, DiscError> {
        let tracks = place(&parts)?;
        Ok(Self { store, parts, tracks })
    }

    pub fn read(&mut self, frame: u32, out: &mut Sector) -> io::Result<()> {
        let stored = self.parts.iter().zip(&self.tracks).find_map(|(part, track)| {
            let sector = frame.checked_sub(track.start - part.pause)?;
            (sector < part.pause + part.length).then_some((part, sector))
        });
        out.fill(0);
        let Some((part, sector)) = stored else { return Ok(()) };
        let offset = part.offset + u64::from(sector) * u64::from(part.stride);
        self.store.read(part.file, offset, out).inspect_err(|_| out.fill(0))?;
        if part.is_big_endian {
            out.as_chunks_mut::<2>().0.iter_mut().for_each(|sample| sample.reverse());
        }
        Ok(())
    }
}

fn place(parts: &[Part]) -> Result<Vec<Track>, DiscError> {
    match parts.len() {
        0 => return Err(DiscError::Empty("track")),
        1..=MAX_TRACKS => {}
        _ => return Err(DiscError::TooManyTracks),
    }
    let lengths = parts.iter().flat_map(|part| [part.silence, part.pause, part.length, part.silence_after]);
    if lengths.map(u64::from).sum::<u64>() > MAX_DISC_SIZE / SECTOR_SIZE as u64 {
        return Err(DiscError::TooLarge);
    }
    let mut tracks: Vec<Track> = Vec::new();
    for (number, part) in (1..).zip(parts) {
        if part.length == 0 {
            return Err(DiscError::Truncated(format!("track {number}"), "it has no sectors".into()));
        }
        let gap = part.silence + part.pause;
        let (session, pause, start) = match tracks.last() {
            None => (0, 0, FIRST_PAUSE + gap),
            Some(last) if part.starts_session => {
                let start = last.end + gap.max(SESSION_GAPS[usize::from(last.session > 0)]);
                (last.session + 1, start - FIRST_PAUSE, start)
            }
            Some(last) => (last.session, last.end, last.end + gap),
        };
        let end = start + part.length + part.silence_after;
        tracks.push(Track { session, is_data: part.is_data, pause, start, end });
    }
    Ok(tracks)
}
