//! A game that is ready to play, and the key under which its files are kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use onca_core::Content;
use onca_core::cd::Disc;
use onca_core::io::boot_rom::Bios;
use onca_core::io::content::{self, Opened, Placement};

#[derive(Default)]
pub struct Game {
    /// For people to read. It never becomes part of a path.
    pub title: String,
    pub content: Content,
    pub path: Option<PathBuf>,
    /// Other programs' saves are looked for beside this and by its name, or else beside `path`.
    pub namesake: Option<PathBuf>,
    /// The name of the patch that was applied to it.
    pub patch: Option<String>,
    /// The BIOS that the player has asked to start, which outranks the settings.
    pub bios: Option<Bios>,
}

impl Game {
    /// The game in a file, or with no file the built-in demo.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        Self::open_placed(path, Placement::default())
    }

    /// [`Self::open`], with the addresses that the player gave.
    pub fn open_placed(path: Option<&Path>, placement: Placement) -> Result<Self> {
        let Some(path) = path else {
            let content = content::recognise(&onca_test_roms::demo())?;
            return Ok(Self { title: "Demo".to_owned(), content, ..Self::default() });
        };
        let Opened { content, patch } = content::open_placed(path, placement)
            .with_context(|| format!("cannot open {}", path.display()))?;
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (path, namesake) = (Some(content::file_of(path).to_owned()), Some(content::namesake(path)));
        Ok(Self { title, content, path, namesake, patch, bios: None })
    }

    pub fn of_disc(disc: Disc) -> Self {
        let (title, path) = (disc.name.clone(), Some(disc.path.clone()));
        Self { title, path, content: Content::of_discs(vec![disc]), ..Self::default() }
    }

    /// No game at all. Our own boot has nothing to show for an empty slot, so the demo stands in for it.
    pub fn of_bios(bios: Bios, has_image: bool) -> Result<Self> {
        let (title, content) = match bios {
            Bios::Cd => ("Jaguar CD", Content::empty_drive()),
            Bios::Cart if has_image => ("Jaguar", Content::default()),
            Bios::Cart => return Self::open(None),
        };
        Ok(Self { title: title.to_owned(), content, bios: Some(bios), ..Self::default() })
    }

    /// The SHA-1 of what is played, in hex. Saves follow a file that is moved or renamed, and two games with
    /// one name do not share them. A set of discs goes by its first, in whatever format.
    pub fn key(&self) -> String {
        let mut hash = sha1_smol::Sha1::from(&self.content.rom);
        for section in &self.content.sections {
            for word in [self.content.entry, section.address, section.bytes.len() as u32] {
                hash.update(&word.to_be_bytes());
            }
            hash.update(&section.bytes);
        }
        if let Some(discs) = &self.content.discs {
            hash.update(&discs.first().map_or(0, Disc::identity).to_be_bytes());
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
            ..Game::default()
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
