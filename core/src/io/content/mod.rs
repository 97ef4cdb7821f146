//! Recognises a file by its bytes. Extensions say nothing: `.jag` is a cartridge or a program, `.bin` anything.

mod archive;
mod cartridge;
mod elf;
mod executable;
mod foreign;
mod gemdos;
mod layout;
pub mod patch;
mod placement;
mod raw;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

pub use placement::{Placement, parse_address};

use super::disc::{self, DiscError};
use crate::Content;
use crate::cart::MAX_ROM_SIZE;
use patch::PatchError;

/// What Jaguar files are usually called, for file dialogs.
pub const EXTENSIONS: &[&str] =
    &["j64", "jag", "rom", "abs", "cof", "bin", "prg", "elf", "zip", "7z", "cue", "cdi", "chd", "m3u"];

/// Room for the largest cartridge, behind a copier's header.
pub const MAX_FILE_SIZE: u64 = (MAX_ROM_SIZE + cartridge::COPIER_HEADER) as u64;
/// For what holds more than a program: an ELF file with its debugging data, or an archive, packed or unpacked.
pub const MAX_BUNDLE_SIZE: u64 = 64 << 20;

/// Why a file cannot be played. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum ContentError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Disc(#[from] DiscError),
    #[error("there is no such file")]
    Missing,
    #[error("this is a directory, not a file")]
    Directory,
    #[error("this is a device, a pipe or a socket, not a regular file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[error("the file is too large: {0} bytes, where a Jaguar cartridge holds at most 16 MB")]
    TooLarge(u64),
    #[error(
        "the {0} is too large: {1} bytes, where the limit is 64 MB. A disc image has to be unpacked first"
    )]
    BundleTooLarge(&'static str, u64),
    #[error("the {format} is truncated: it needs at least {needed} bytes and has {size}")]
    Truncated { format: &'static str, needed: u64, size: usize },
    #[error("the {format} is damaged: {fault}")]
    Damaged { format: &'static str, fault: &'static str },
    #[error("the program puts {size} bytes at ${address:06X}, which is outside main RAM and the cartridge")]
    OutsideMemory { address: u32, size: usize },
    #[error("the program starts at ${0:06X}, where it has no code")]
    BadEntry(u32),
    #[error("not a Jaguar cartridge or program: this is {0}")]
    Foreign(&'static str),
    #[error(
        "not a Jaguar cartridge or program: it has no header, and no 68000 code was recognised. A raw program \
         can have its load address in its name, as in intro@0x4000.bin"
    )]
    Unrecognised,
    #[error("the archive {0}")]
    Archive(String),
    #[error("{0} in the archive: {1}")]
    InArchive(String, Box<Self>),
    #[error("the patch {0} {1}")]
    Patch(String, PatchError),
}

/// A game, and how its file was changed on the way.
#[derive(Debug)]
pub struct Opened {
    pub content: Content,
    /// The name of the patch that was applied. The user may have forgotten that it is there.
    pub patch: Option<String>,
}

/// A file that has been read, from a folder or from an archive.
struct Named {
    name: String,
    bytes: Vec<u8>,
}

/// Reads and recognises a file, with the patch that is beside it.
pub fn open(path: &Path) -> Result<Content, ContentError> {
    Ok(open_placed(path, Placement::default())?.content)
}

/// [`open`], with the addresses that the user gave. `games.zip#one.j64` names a file in an archive.
pub fn open_placed(path: &Path, placement: Placement) -> Result<Opened, ContentError> {
    if let Some(discs) = open_discs(path) {
        return discs;
    }
    let (archive, member) = archive::split_path(path);
    let file = read(archive)?;
    let patch = patch::beside(&namesake(path))?;
    let placement = placement.or_named(&file.name);
    match archive::unpack(&file.bytes) {
        Some(files) => archive::play(files?, member, &file.name, patch, placement),
        None => play(&file.bytes, patch.as_ref(), placement),
    }
}

/// [`open`], for a host whose frontend may have read the file already. If it has unpacked or patched it as well,
/// its `bytes` are played as they are.
pub fn open_loaded(path: &Path, bytes: Option<&[u8]>) -> Result<Opened, ContentError> {
    if let Some(discs) = open_discs(path) {
        return discs;
    }
    let Some(bytes) = bytes.filter(|&bytes| !read(path).is_ok_and(|file| file.bytes == bytes)) else {
        return open_placed(path, Placement::default());
    };
    let placement = Placement::default().or_named(&path.file_name().unwrap_or_default().to_string_lossy());
    let content = if placement.load.is_some() { placement.apply(bytes) } else { recognise(bytes) }?;
    Ok(Opened { content, patch: None })
}

/// The file that a path leads to: for `games.zip#one.j64`, the archive.
pub fn file_of(path: &Path) -> &Path {
    archive::split_path(path).0
}

/// The file whose name a game's patch and saves share: for `games.zip#one.j64`, `one.j64` beside the archive.
pub fn namesake(path: &Path) -> PathBuf {
    let (file, member) = archive::split_path(path);
    member
        .and_then(|member| Path::new(member).file_name())
        .map_or(file.into(), |name| file.with_file_name(name))
}

fn open_discs(path: &Path) -> Option<Result<Opened, ContentError>> {
    let opened = |discs| Opened { content: Content::of_discs(discs), patch: None };
    disc::open_all(path).map(|discs| Ok(opened(discs?)))
}

/// Recognises a file's bytes.
pub fn recognise(bytes: &[u8]) -> Result<Content, ContentError> {
    check_size(bytes, bytes.len() as u64)?;
    match archive::unpack(bytes) {
        Some(files) => Ok(archive::play(files?, None, "", None, Placement::default())?.content),
        None => program(bytes),
    }
}

fn read(path: &Path) -> Result<Named, ContentError> {
    // Asked before opening, which on a pipe would wait for a writer.
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => ContentError::Missing,
        _ => error.into(),
    })?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { ContentError::Directory } else { ContentError::NotAFile });
    }
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(8).read_to_end(&mut bytes)?;
    check_size(&bytes, metadata.len())?;
    file.rewind()?;
    bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(Named { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes })
}

fn play(bytes: &[u8], patch: Option<&Named>, placement: Placement) -> Result<Opened, ContentError> {
    let patched = patch.map(|Named { name, bytes: patch }| {
        patch::apply(patch, bytes).map_err(|error| ContentError::Patch(name.clone(), error))
    });
    let content = placement.apply(patched.transpose()?.as_deref().unwrap_or(bytes))?;
    Ok(Opened { content, patch: patch.map(|patch| patch.name.clone()) })
}

/// Tries the surest evidence first.
fn program(bytes: &[u8]) -> Result<Content, ContentError> {
    check_size(bytes, bytes.len() as u64)?;
    let executable = executable::recognise(bytes);
    if let Some(Ok(content)) = executable {
        return Ok(content);
    }
    (foreign::by_checksum(bytes).map(Err))
        .or_else(|| cartridge::certain(bytes))
        .or(executable)
        .or_else(|| foreign::by_signature(bytes).map(Err))
        .or_else(|| raw::recognise(bytes))
        .or_else(|| cartridge::likely(bytes))
        .unwrap_or_else(|| {
            Err(cartridge::cut_before_header(bytes).unwrap_or_else(|| foreign::by_looks(bytes)))
        })
}

/// What one format makes of a file: nothing, unless the file is in that format.
type Verdict = Option<Result<Content, ContentError>>;

/// The limit depends on how the file starts.
fn check_size(start: &[u8], size: u64) -> Result<(), ContentError> {
    match size {
        0 => Err(ContentError::Empty),
        1..=MAX_FILE_SIZE => Ok(()),
        _ if !archive::is_one(start) && !start.starts_with(elf::MAGIC) => Err(ContentError::TooLarge(size)),
        _ if size <= MAX_BUNDLE_SIZE => Ok(()),
        _ => Err(ContentError::BundleTooLarge("file", size)),
    }
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u16> {
    bytes.get(offset..)?.first_chunk().copied().map(u16::from_be_bytes)
}

fn long_at(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_be_bytes)
}
