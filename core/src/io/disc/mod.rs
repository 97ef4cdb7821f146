//! Opens disc images: CUE sheets, DiscJuggler's CDI, MAME's CHD, and m3u lists of those.
//!
//! Each format only says where its tracks' bytes are. [`layout`] places them on a disc, so that one disc is the
//! same in every format, and [`ahead`] reads them as the drive needs them.

mod ahead;
mod cdi;
mod chd;
mod cue;
mod folder;
mod header;
mod layout;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::cd::{Disc, SECTOR_SIZE};
use folder::Folder;

pub const MAX_DISC_SIZE: u64 = 1 << 30;
pub const MAX_TRACKS: usize = 99;
/// In an m3u list.
pub const MAX_DISCS: usize = 16;
/// Of a CUE sheet or an m3u list.
const MAX_TEXT_SIZE: u64 = 1 << 20;
/// A larger file is only read as text if its name says so.
const USUAL_TEXT_SIZE: u64 = 64 << 10;

/// What disc images are called. A frontend has to give their paths, not their bytes.
pub const EXTENSIONS: &[&str] = &["cue", "cdi", "chd", "m3u"];

/// Why a disc cannot be played. The messages leave the image's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum DiscError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a CUE sheet, a CDI image or a CHD image")]
    NotADisc,
    #[error("this is an ISO image, a format that cannot hold a Jaguar disc. Use a CUE, CDI or CHD image")]
    Iso,
    #[error("this looks like the BIN file of a disc image. Open its CUE sheet instead")]
    BareTrack,
    #[error(
        "this is a CHD image of version {0}, and only version 5 can be played. `chdman copy` converts it"
    )]
    ChdVersion(u64),
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("the file {0} that it names is missing")]
    MissingFile(String),
    #[error("it names {0}, which is outside its own folder")]
    Outside(String),
    #[error("{0} is truncated: {1}")]
    Truncated(String, String),
    #[error("the {0} is damaged: {1}")]
    Damaged(&'static str, String),
    #[error("track {0} has sectors of {1}, which cannot hold a Jaguar disc's 2,352 bytes")]
    Cooked(usize, String),
    #[error("the disc is too large: the limit is 1 GB")]
    TooLarge,
    #[error("the disc has too many tracks: the limit is {MAX_TRACKS}")]
    TooManyTracks,
    #[error("the list has too many discs: the limit is {MAX_DISCS}")]
    TooManyDiscs,
    #[error("it is too large for a CUE sheet or an m3u list: the limit is 1 MB")]
    TextTooLarge,
    #[error("it lists no {0}")]
    Empty(&'static str),
    #[error("this rip is damaged: {0}")]
    BadRip(String),
    #[error("{0}: {1}")]
    InList(String, Box<Self>),
}

enum Format {
    Cue(String),
    Cdi,
    Chd,
    List(String),
}

/// The discs in an image or a list, or nothing if the file is neither.
pub fn open_all(path: &Path) -> Option<Result<Vec<Disc>, DiscError>> {
    Some(format(path).transpose()?.and_then(|format| match format {
        Format::List(text) => list(path, &text),
        format => Ok(vec![image(path, format)?]),
    }))
}

/// [`open_all`], for a file that has to hold discs.
pub fn open_list(path: &Path) -> Result<Vec<Disc>, DiscError> {
    fs::metadata(path)?;
    open_all(path).ok_or(DiscError::NotADisc)?
}

/// One disc, for a host that is asked to put another in the drive.
pub fn open(path: &Path) -> Result<Disc, DiscError> {
    fs::metadata(path)?;
    image(path, format(path)?.ok_or(DiscError::NotADisc)?)
}

/// Goes by the bytes first. The extension only picks the message for an image too damaged to recognise, and tells
/// a list from any other text.
fn format(path: &Path) -> Result<Option<Format>, DiscError> {
    const ISO_MARK: (u64, &[u8]) = (0x8001, b"CD001");
    let Some(size) = fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len()) else {
        return Ok(None);
    };
    let mut file = File::open(path)?;
    let mut has = |(offset, mark): (u64, &[u8])| {
        let mut found = vec![0; mark.len()];
        read_at(&mut file, offset, &mut found).is_ok() && found == mark
    };
    if has((0, chd::MAGIC)) {
        return Ok(Some(Format::Chd));
    }
    if cdi::VERSIONS.iter().any(|version| has((size.saturating_sub(8), &version.to_le_bytes()))) {
        return Ok(Some(Format::Cdi));
    }
    if has(ISO_MARK) {
        return Err(DiscError::Iso);
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let extension = extension.to_str().unwrap_or_default();
    let is_named_text = matches!(extension, "cue" | "m3u" | "m3u8");
    if is_named_text && size > MAX_TEXT_SIZE {
        return Err(DiscError::TextTooLarge);
    }
    let bytes = if is_named_text || size <= USUAL_TEXT_SIZE { fs::read(path)? } else { Vec::new() };
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let is_sheet = extension == "cue" || cue::is_one(&text);
    // Parts of it end up in messages, which go to a terminal.
    let text = text.replace(|letter: char| letter.is_control() && !matches!(letter, '\r' | '\n'), " ");
    match extension {
        _ if is_sheet => Ok(Some(Format::Cue(text))),
        _ if is_named_text => Ok(Some(Format::List(text))),
        "cdi" => Err(DiscError::Truncated("the CDI image".into(), "the table at its end is missing".into())),
        "chd" => Err(DiscError::Damaged("CHD image", "it has no header".into())),
        _ if size > super::content::MAX_FILE_SIZE && size.is_multiple_of(SECTOR_SIZE as u64) => {
            Err(DiscError::BareTrack)
        }
        _ => Ok(None),
    }
}

fn image(path: &Path, format: Format) -> Result<Disc, DiscError> {
    let (store, parts): (Box<dyn layout::Store>, _) = match format {
        Format::Cue(text) => {
            cue::read(&text, &Folder::of(path)?).map(|(files, parts)| (Box::new(files) as _, parts))?
        }
        Format::Cdi => {
            (Box::new(layout::Files::new(vec![path.to_owned()])), cdi::read(&mut File::open(path)?)?)
        }
        Format::Chd => chd::read(File::open(path)?).map(|(hunks, parts)| (Box::new(hunks) as _, parts))?,
        Format::List(_) => return Err(DiscError::NotADisc),
    };
    header::disc(path, store, parts)
}

/// A disc's label follows `#EXTINF:length,` or `#LABEL:` on the line before it, or a bar on its own line.
fn list(path: &Path, text: &str) -> Result<Vec<Disc>, DiscError> {
    let (folder, mut label, mut entries) = (Folder::of(path)?, None, Vec::new());
    for line in lines(text).map(|(_, line)| line) {
        if let Some(comment) = line.strip_prefix('#') {
            let extended = comment.strip_prefix("EXTINF:").and_then(|rest| Some(rest.split_once(',')?.1));
            label = comment.strip_prefix("LABEL:").or(extended).or(label);
        } else {
            let (file, after_bar) =
                line.split_once('|').map_or((line, None), |(file, rest)| (file, Some(rest)));
            entries.push((file.trim().trim_matches('"'), after_bar.or(label.take())));
        }
    }
    let open_entry = |(file, label): (&str, Option<&str>)| {
        let mut disc =
            open(&folder.find(file)?).map_err(|error| DiscError::InList(file.into(), error.into()))?;
        if let Some(label) = label.map(str::trim).filter(|label| !label.is_empty()) {
            disc.name = label.into();
        }
        Ok(disc)
    };
    match entries.len() {
        0 => Err(DiscError::Empty("disc")),
        1..=MAX_DISCS => entries.into_iter().map(open_entry).collect(),
        _ => Err(DiscError::TooManyDiscs),
    }
}

/// The lines that hold anything, trimmed, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    numbered.map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

fn read_at(file: &mut (impl Read + Seek), offset: u64, out: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(out)
}
