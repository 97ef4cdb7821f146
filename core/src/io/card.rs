//! A folder of the user's as the GameDrive's memory card.
//!
//! No part of a program's path is ever opened as it is. Each is looked up in its folder's listing, as FAT would,
//! whatever the letter case; and a listing holds only plain files and folders. So neither `..` nor a link leads out.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cart::gamedrive::{Card, Entry};

/// What the card's folder is called, in a host's system folder.
pub const FOLDER_NAME: &str = "gamedrive";
const SEPARATORS: [char; 2] = ['/', '\\'];

pub struct CardFolder {
    root: PathBuf,
    /// The file that was last read or written, which is usually the next: its path, and whether it is for writing.
    open: Option<(String, bool, File)>,
    /// Likewise the folder that is being listed.
    listed: Option<(String, Vec<Listed>)>,
}

#[derive(Clone, Default)]
struct Listed {
    path: PathBuf,
    name: String,
    short_name: String,
}

impl Listed {
    fn entry(&self) -> io::Result<Entry> {
        let metadata = fs::symlink_metadata(&self.path)?;
        let is_folder = metadata.is_dir();
        let size = if is_folder { 0 } else { metadata.len().try_into().unwrap_or(u32::MAX - 1) };
        Ok(Entry { name: self.name.clone(), short_name: self.short_name.clone(), size, is_folder })
    }
}

impl CardFolder {
    pub fn new(folder: &Path) -> io::Result<Self> {
        // On Windows this also gives the form of path in which CON and NUL are not devices.
        let root = fs::canonicalize(folder)?;
        if !root.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self { root, open: None, listed: None })
    }

    fn find(&self, path: &str) -> io::Result<Listed> {
        let mut parts = path.split(SEPARATORS).filter(|part| !matches!(*part, "" | "."));
        parts.try_fold(Listed { path: self.root.clone(), ..Listed::default() }, |folder, part| {
            let mut listing = list(&folder.path)?;
            let exact = listing.iter().position(|item| item.name == part);
            let alike = |item: &Listed| {
                [&item.name, &item.short_name].iter().any(|name| name.eq_ignore_ascii_case(part))
            };
            Ok(listing
                .swap_remove(exact.or_else(|| listing.iter().position(alike)).ok_or(ErrorKind::NotFound)?))
        })
    }

    fn file_at(&mut self, path: &str, offset: u32, writing: bool) -> io::Result<&mut File> {
        let file = match self.open.take() {
            Some((open, for_writing, file)) if open == path && for_writing == writing => file,
            _ => OpenOptions::new().read(!writing).write(writing).open(self.find(path)?.path)?,
        };
        let (.., file) = self.open.insert((path.to_owned(), writing, file));
        file.seek(SeekFrom::Start(offset.into()))?;
        Ok(file)
    }
}

impl Card for CardFolder {
    fn info(&mut self, path: &str) -> io::Result<Entry> {
        // A program asks this as it opens a file, which the user may have replaced since it last did.
        self.open = None;
        self.find(path)?.entry()
    }

    fn entry(&mut self, folder: &str, index: usize) -> io::Result<Option<Entry>> {
        let listing = match self.listed.take() {
            Some((listed, listing)) if listed == folder && index > 0 => listing,
            _ => list(&self.find(folder)?.path)?,
        };
        self.listed.insert((folder.to_owned(), listing)).1.get(index).map(Listed::entry).transpose()
    }

    fn create(&mut self, path: &str) -> io::Result<()> {
        if let Ok(existing) = self.find(path) {
            return OpenOptions::new().write(true).truncate(true).open(existing.path).map(drop);
        }
        let (folder, name) = path.rsplit_once(SEPARATORS).unwrap_or(("", path));
        let is_forbidden = |character: char| character.is_control() || "\"*:<>?|".contains(character);
        if name.is_empty() || name.ends_with(['.', ' ']) || name.contains(is_forbidden) {
            return Err(ErrorKind::InvalidInput.into());
        }
        // This fails on a link of that name, and does not follow it.
        File::create_new(self.find(folder)?.path.join(name)).map(drop)
    }

    fn read(&mut self, path: &str, offset: u32, mut into: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file_at(path, offset, false)?.take(into.len() as u64);
        Ok(io::copy(&mut file, &mut into)? as usize)
    }

    fn write(&mut self, path: &str, offset: u32, bytes: &[u8]) -> io::Result<()> {
        self.file_at(path, offset, true)?.write_all(bytes)
    }
}

/// A folder's plain files and folders, by name.
fn list(folder: &Path) -> io::Result<Vec<Listed>> {
    let entries = fs::read_dir(folder).map_err(|error| match error.kind() {
        ErrorKind::NotADirectory => ErrorKind::NotFound.into(),
        _ => error,
    });
    let plain = entries?
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()));
    let mut names: Vec<_> = plain.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let mut taken = HashMap::new();
    let listed =
        |name: String| Listed { path: folder.join(&name), short_name: short_name(&name, &mut taken), name };
    Ok(names.into_iter().map(listed).collect())
}

/// `LONGNA~1.TXT` for `Long name.txt`. `taken` counts the names that have been cut to each start and extension.
fn short_name(name: &str, taken: &mut HashMap<String, u32>) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let cut = |text: &str, length| -> String {
        let allowed =
            |character: &char| character.is_ascii_alphanumeric() || "!#$%&'()-@^_`{}~".contains(*character);
        text.chars().filter(allowed).take(length).map(|character| character.to_ascii_uppercase()).collect()
    };
    let ending = if extension.is_empty() { String::new() } else { format!(".{}", cut(extension, 3)) };
    let whole = cut(stem, 8) + &ending;
    if whole.eq_ignore_ascii_case(name) && !stem.is_empty() {
        return whole;
    }
    let count = taken.entry(cut(stem, 6) + &ending).or_default();
    *count += 1;
    let tail = format!("~{count}");
    cut(stem, 8_usize.saturating_sub(tail.len())) + &tail + &ending
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A card in a folder, and a secret beside it.
    fn card() -> (tempfile::TempDir, CardFolder) {
        let outer = tempfile::tempdir().unwrap();
        fs::create_dir_all(outer.path().join("card/Data")).unwrap();
        for name in ["secret", "card/Data/Long name 1.text", "card/Data/Long name 2.text", "card/Data/a.bin"]
        {
            fs::write(outer.path().join(name), name).unwrap();
        }
        #[cfg(unix)]
        for (link, target) in [("link", "../secret"), ("up", ".."), ("dangling", "../new")] {
            std::os::unix::fs::symlink(target, outer.path().join("card").join(link)).unwrap();
        }
        let card = CardFolder::new(&outer.path().join("card")).unwrap();
        (outer, card)
    }

    #[test]
    fn a_file_is_found_by_either_name_in_any_case() {
        let (_outer, mut card) = card();
        let short_names: Vec<_> =
            (0..).map_while(|n| card.entry("/data", n).unwrap()).map(|e| e.short_name).collect();
        assert_eq!(short_names, ["LONGNA~1.TEX", "LONGNA~2.TEX", "A.BIN"]);
        for path in ["/Data/Long name 2.text", "DATA\\LONG NAME 2.TEXT", "./data//longna~2.tex"] {
            let mut bytes = [0; 9];
            assert_eq!((card.read(path, 20, &mut bytes).unwrap(), &bytes), (6, b"2.text\0\0\0"));
        }
    }

    #[test]
    fn no_path_leads_out_of_the_folder() {
        let (outer, mut card) = card();
        let absolute = outer.path().join("secret").to_str().unwrap().to_owned();
        let pieces =
            ["..", "/", "\\", "Data", "secret", "link", "up", "dangling", "new", ".", "C:", &absolute];
        let mut random = fastrand::Rng::with_seed(1);
        let made_up = (0..2000)
            .map(|_| (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect());
        let chosen = ["../secret", "Data/../../secret", "link", "up/secret", "dangling", "up/new", &absolute];
        for path in chosen.map(String::from).into_iter().chain(made_up) {
            let mut bytes = [0; 6];
            assert!(card.read(&path, 0, &mut bytes).is_err() || bytes != *b"secret", "{path}");
            _ = (card.create(&path), card.write(&path, 0, b"spoilt"));
        }
        assert_eq!(fs::read(&absolute).unwrap(), b"secret");
        assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 2);
    }
}
