//! The files that the app keeps: where they are, and how they are read and replaced.

mod config;
mod disk;
mod save;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use config::{Config, Setting};
pub use disk::Disk;
pub use save::Unwritten;

/// Far more than any of our files holds. A larger one is read this far, and then refused as damaged.
const READ_LIMIT: u64 = 64 << 20;

/// The data folder. Nothing is created until something is written.
pub struct Folder(PathBuf);

impl Folder {
    /// The folder that the user chose, or else the platform's.
    pub fn new(chosen: Option<&Path>) -> Result<Self> {
        let folder = chosen.map(Path::to_owned).or_else(|| Some(dirs::data_dir()?.join("onca")));
        folder.map(Self).context("this system has no folder for a user's data; name one with --data-dir")
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.json")
    }

    /// Where the user puts BIOS images and the GameDrive's card.
    pub fn system(&self) -> PathBuf {
        self.0.join("system")
    }

    /// `key` is a [`crate::game::Game::key`].
    pub fn save(&self, key: &str) -> PathBuf {
        self.0.join("saves").join(format!("{key}.srm"))
    }

    /// Where a save goes when an import replaces it.
    pub fn unused_backup(&self, key: &str) -> PathBuf {
        let mut paths = (1_u32..).map(|number| self.save(&format!("{key}.old-{number}")));
        paths.find(|path| !path.exists()).expect("a folder holds fewer files than that")
    }

    pub fn state(&self, key: &str, slot: u8) -> PathBuf {
        self.0.join("states").join(format!("{key}.{slot}.state"))
    }
}

/// A file's bytes, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(READ_LIMIT).read_to_end(&mut bytes)) {
        Ok(_) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Replaces a file in one step, so that a crash or a full disk leaves either the old one or the new one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        // People link their settings and saves into other folders, and a rename would cut the link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
