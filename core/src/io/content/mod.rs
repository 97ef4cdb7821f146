//! Recognises a file by its bytes.

use crate::Content;

/// Why a file cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum ContentError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Reads and recognises a file.
pub fn open(path: &std::path::Path) -> Result<Content, ContentError> {
    recognise(&std::fs::read(path)?)
}

/// Recognises a file's bytes.
pub fn recognise(bytes: &[u8]) -> Result<Content, ContentError> {
    Ok(Content { rom: bytes.to_vec(), sections: Vec::new(), entry: 0x80_2000 })
}
