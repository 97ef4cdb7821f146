//! A game that is ready to play, and the key under which its files are kept.

use std::path::Path;

use anyhow::{Context, Result};
use onca_core::{Content, io::content};

pub struct Game {
    /// For people to read. It never becomes part of a path.
    pub title: String,
    pub content: Content,
}

impl Game {
    /// The game in a file, or with no file the built-in demo.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self {
                title: "Demo".to_owned(),
                content: content::recognise(&onca_test_roms::demo())?,
            });
        };
        let content = content::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { title: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), content })
    }

    /// The SHA-1 of what is played, in hex. Saves follow a file that is moved or renamed, and two games with
    /// one name do not share them.
    pub fn key(&self) -> String {
        let mut hash = sha1_smol::Sha1::from(&self.content.rom);
        for section in &self.content.sections {
            for word in [self.content.entry, section.address, section.bytes.len() as u32] {
                hash.update(&word.to_be_bytes());
            }
            hash.update(&section.bytes);
        }
        hash.digest().to_string()
    }
}

#[cfg(test)]
mod tests {
    use onca_core::content::Section;

    use super::*;

    fn key(rom: &[u8], sections: &[(u32, &[u8])]) -> String {
        let sections =
            sections.iter().map(|&(address, bytes)| Section { address, bytes: bytes.into() }).collect();
        Game {
            title: "Same".into(),
            content: Content { rom: rom.into(), sections, entry: 0x4000, discs: None },
        }
        .key()
    }

    /// A change here would orphan every player's saves.
    #[test]
    fn a_cartridges_key_is_the_sha1_of_its_rom() {
        assert_eq!(key(b"abc", &[]), "a9993e364706816aba3e25717850c26c9cd0d89d");
    }

    #[test]
    fn programs_that_differ_in_bytes_or_address_have_different_keys() {
        let program = key(b"", &[(0x4000, b"abc")]);
        assert_ne!(program, key(b"", &[(0x4000, b"abd")]));
        assert_ne!(program, key(b"", &[(0x5000, b"abc")]));
        assert_ne!(program, key(b"abc", &[]));
    }
}
