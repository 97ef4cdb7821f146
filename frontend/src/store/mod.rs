//! The files that the app keeps: where they are, and how they are read and replaced.

mod disk;
pub mod images;
pub mod json;
pub mod movie;
mod played;
mod save;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use disk::Disk;
pub use played::Played;
pub use save::Unwritten;

/// Far more than any of our files holds. A larger one is read this far, and then refused as damaged.
const READ_LIMIT: u64 = 64 << 20;

/// Beside the program, a file of this name keeps all the others there too.
const PORTABLE: &str = "portable.txt";
/// Any further instances share the last one's number.
const INSTANCES: u8 = 8;

/// The data folder. Nothing is created until something is written.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    /// Which of the windows that are open on this folder is ours.
    instance: u8,
}

/// Where a state is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// From 1 to [`Slot::COUNT`].
    Number(u8),
    /// The moment at which the game was left.
    Auto,
}

impl Slot {
    pub const COUNT: u8 = 9;
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "slot {number}"),
            Self::Auto => write!(out, "the automatic slot"),
        }
    }
}

impl Folder {
    /// The folder that the user chose, or else the program's own if it is portable, or else the platform's.
    pub fn new(chosen: Option<&Path>) -> Result<Self> {
        let portable = || {
            Some(std::env::current_exe().ok()?.parent()?.to_owned()).filter(|own| own.join(PORTABLE).exists())
        };
        let root =
            chosen.map(Path::to_owned).or_else(portable).or_else(|| Some(dirs::data_dir()?.join("onca")));
        let root = root.context("this system has no folder for a user's data; name one with --data-dir")?;
        Ok(Self { root, instance: 1 })
    }

    /// Takes the lowest number that no other window has. It is ours while the file is open.
    pub fn claim_instance(&mut self) -> Option<File> {
        let folder = self.root.join("instances");
        fs::create_dir_all(&folder).ok()?;
        (1..=INSTANCES).find_map(|number| {
            self.instance = number;
            File::create(folder.join(format!("{number}.lock"))).ok().filter(|file| file.try_lock().is_ok())
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn config(&self) -> PathBuf {
        self.root.join("config.json")
    }

    pub fn library(&self) -> PathBuf {
        self.root.join("cache/library.json")
    }

    pub fn portrait(&self, key: &str) -> PathBuf {
        self.root.join("cache").join(format!("{key}.png"))
    }

    pub fn records(&self) -> PathBuf {
        self.root.join("played")
    }

    pub fn record(&self, key: &str) -> PathBuf {
        self.records().join(format!("{key}.json"))
    }

    pub fn cheats(&self, key: &str) -> PathBuf {
        self.root.join("cheats").join(format!("{key}.json"))
    }

    /// A new file's name, from the time of day.
    pub fn dated(&self, folder: &str, extension: &str) -> PathBuf {
        let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S-%3f").to_string();
        self.root.join(folder).join(format!("onca-{time}.{extension}"))
    }

    /// Where the user puts BIOS images and the GameDrive's card.
    pub fn system(&self) -> PathBuf {
        self.root.join("system")
    }

    /// `key` is a [`crate::game::Game::key`].
    pub fn save(&self, key: &str) -> PathBuf {
        self.root.join("saves").join(format!("{key}.srm"))
    }

    /// Where a save goes when an import replaces it.
    pub fn unused_backup(&self, key: &str) -> PathBuf {
        let mut paths = (1_u32..).map(|number| self.save(&format!("{key}.old-{number}")));
        paths.find(|path| !path.exists()).expect("a folder holds fewer files than that")
    }

    /// Each instance has an automatic slot of its own.
    pub fn state(&self, key: &str, slot: Slot) -> PathBuf {
        self.root.join("states").join(match slot {
            Slot::Number(number) => format!("{key}.{number}.state"),
            Slot::Auto => format!("{key}.auto-{}.state", self.instance),
        })
    }

    /// The newest of every instance's automatic states.
    pub fn last_left(&self, key: &str) -> PathBuf {
        let paths = (1..=INSTANCES).map(|instance| Self { instance, ..self.clone() }.state(key, Slot::Auto));
        paths
            .max_by_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok())
            .expect("there are several")
    }
}

pub fn thumbnail_of(state: &Path) -> PathBuf {
    state.with_extension("png")
}

/// In upper or lower case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// [`read`], for text. Windows editors add a byte order mark, or save as UTF-16.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = read(path)? else { return Ok(None) };
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{} is not UTF-8 text", path.display());
    Ok(Some(text.into_owned()))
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
