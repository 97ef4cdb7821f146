//! Recognises a file by its bytes. Extensions say nothing: `.jag` is a cartridge or a program, `.bin` anything.

mod cartridge;
mod executable;
mod foreign;
mod layout;
mod raw;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::Content;
use cartridge::Evidence;

/// What Jaguar files are usually called, for file dialogs.
pub const EXTENSIONS: &[&str] = &["j64", "jag", "rom", "abs", "cof", "bin", "prg"];

/// Room for the largest cartridge, or for a program that fills one and carries its symbols too.
pub const MAX_FILE_SIZE: u64 = 16 << 20;

/// Why a file cannot be played. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum ContentError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("there is no such file")]
    Missing,
    #[error("this is a directory, not a file")]
    Directory,
    #[error("this is a device, a pipe or a socket, not a regular file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[error("the file is too large: {0} bytes, where a Jaguar cartridge holds at most 6 MB")]
    TooLarge(u64),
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
    #[error("not a Jaguar cartridge or program: it has no header, and no 68000 code was recognised")]
    Unrecognised,
}

/// Reads and recognises a file.
pub fn open(path: &Path) -> Result<Content, ContentError> {
    // Asked before opening, which on a pipe would wait for a writer.
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => ContentError::Missing,
        _ => error.into(),
    })?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { ContentError::Directory } else { ContentError::NotAFile });
    }
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    recognise(&bytes)
}

/// Recognises a file's bytes, trying the surest evidence first.
pub fn recognise(bytes: &[u8]) -> Result<Content, ContentError> {
    check_size(bytes.len() as u64)?;
    let executable = executable::recognise(bytes);
    if let Some(Ok(content)) = executable {
        return Ok(content);
    }
    cartridge::with_header(bytes, Evidence::Strong)
        .or_else(|| cartridge::with_boot_block(bytes))
        .or(executable)
        .or_else(|| foreign::by_signature(bytes).map(Err))
        .or_else(|| raw::recognise(bytes))
        .or_else(|| cartridge::with_header(bytes, Evidence::Weak))
        .or_else(|| cartridge::with_bad_entry(bytes))
        .unwrap_or_else(|| {
            Err(cartridge::cut_before_header(bytes).unwrap_or_else(|| foreign::by_looks(bytes)))
        })
}

/// What one format makes of a file: nothing, unless the file is in that format.
type Verdict = Option<Result<Content, ContentError>>;

fn check_size(size: u64) -> Result<(), ContentError> {
    match size {
        0 => Err(ContentError::Empty),
        1..=MAX_FILE_SIZE => Ok(()),
        _ => Err(ContentError::TooLarge(size)),
    }
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u16> {
    bytes.get(offset..)?.first_chunk().copied().map(u16::from_be_bytes)
}

fn long_at(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_be_bytes)
}
