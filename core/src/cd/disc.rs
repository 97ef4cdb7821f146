//! A disc as the drive sees it. [`crate::io::disc`] makes one from an image.
//!
//! A place on it is a frame: the number of sectors since 00:00:00, two seconds before the first track.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use twox_hash::XxHash3_64;

use crate::content::Section;

pub const SECTOR_SIZE: usize = 2352;
pub const FRAMES_PER_SECOND: u32 = 75;

/// Stereo pairs of little-endian samples, left first, as in a BIN file.
pub type Sector = [u8; SECTOR_SIZE];

/// Where a disc's sectors come from. What they hold never depends on when they are asked for.
pub trait Sectors: Send + Sync {
    /// Returns false for a sector that cannot be read. That one, and any between tracks, is silence.
    fn read(&self, frame: u32, out: &mut Sector) -> bool;
    /// The drive is on its way to `frame`.
    fn expect(&self, _frame: u32) {}
    /// Why a sector could not be read, once for each disc.
    fn take_fault(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Track {
    /// From 0, as the CD BIOS counts. A game is in session 1.
    pub session: u8,
    /// A CD-ROM track. A Jaguar's data is in audio tracks.
    pub is_data: bool,
    /// The frames at which its pause starts, at which it starts, and just after its last.
    pub pause: u32,
    pub start: u32,
    pub end: u32,
}

/// What follows the header of a game's first track.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootProgram {
    pub section: Section,
    /// The frame in which the next byte is.
    pub end: u32,
}

/// A handle that is cheap to clone. Two are equal if they hold the same disc, in whatever format.
#[derive(Clone)]
pub struct Disc {
    /// For people to read.
    pub name: String,
    /// Where the host got it from.
    pub path: PathBuf,
    tracks: Arc<[Track]>,
    boot: Option<Arc<BootProgram>>,
    pub(super) sectors: Arc<dyn Sectors>,
    identity: u64,
}

impl Disc {
    /// There are 1 to 99 tracks, in order, and no session is left out.
    pub(crate) fn new(
        path: &Path,
        tracks: &[Track],
        boot: Option<BootProgram>,
        sectors: Arc<dyn Sectors>,
    ) -> Self {
        let places = tracks.iter().flat_map(|track| [track.session.into(), track.start, track.end]);
        let table = XxHash3_64::oneshot(&places.flat_map(u32::to_be_bytes).collect::<Vec<_>>());
        let identity =
            boot.as_ref().map_or(table, |boot| XxHash3_64::oneshot_with_seed(table, &boot.section.bytes));
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, path: path.into(), tracks: tracks.into(), boot: boot.map(Arc::new), sectors, identity }
    }

    /// Track 1 comes first.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// An audio CD has none.
    pub fn boot_program(&self) -> Option<&BootProgram> {
        self.boot.as_deref()
    }

    /// A hash of the table of contents and the boot program. Saves are kept under it, so it must never change.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Reads a sector as the drive would, and tells whether it could.
    pub fn read(&self, frame: u32, out: &mut Sector) -> bool {
        self.sectors.read(frame, out)
    }

    /// Why the game has been given a sector of silence, if it has. A host asks after each frame, and tells the user.
    pub fn take_fault(&self) -> Option<String> {
        self.sectors.take_fault()
    }

    pub fn sessions(&self) -> u8 {
        self.tracks.last().map_or(0, |track| track.session + 1)
    }

    /// Where the last session's lead-out starts.
    pub fn end(&self) -> u32 {
        self.tracks.last().map_or(0, |track| track.end)
    }

    /// The tracks, each with its number.
    pub(crate) fn numbered(&self) -> impl DoubleEndedIterator<Item = (u8, Track)> {
        self.tracks.iter().enumerate().map(|(index, &track)| (index as u8 + 1, track))
    }

    pub(crate) fn track(&self, number: u8) -> Option<Track> {
        self.tracks.get(usize::from(number).checked_sub(1)?).copied()
    }

    /// The track that a frame is in, or whose lead-out it is in.
    pub(super) fn track_at(&self, frame: u32) -> Option<(u8, Track)> {
        self.numbered().rfind(|(_, track)| track.pause <= frame)
    }
}

impl PartialEq for Disc {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Disc {}

impl fmt::Debug for Disc {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Disc")
            .field("name", &self.name)
            .field("tracks", &self.tracks)
            .finish_non_exhaustive()
    }
}

/// Minutes, seconds and frames.
pub fn time_code(frame: u32) -> [u8; 3] {
    let seconds = frame / FRAMES_PER_SECOND;
    [seconds / 60, seconds % 60, frame % FRAMES_PER_SECOND].map(|part| part as u8)
}

pub fn frame_of(time_code: [u8; 3]) -> Option<u32> {
    let [minutes, seconds, frames] = time_code.map(u32::from);
    (seconds < 60 && frames < FRAMES_PER_SECOND)
        .then_some((minutes * 60 + seconds) * FRAMES_PER_SECOND + frames)
}
