//! Finds the files that a CUE sheet or a list names, and none outside its folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::DiscError;

pub struct Folder {
    path: PathBuf,
    /// The folder with its links followed, and the one that the sheet is really in, if that is a link itself.
    trees: [PathBuf; 2],
}

impl Folder {
    pub fn of(sheet: &Path) -> Result<Self, DiscError> {
        let parent = |path: &Path| path.parent().unwrap_or(path).to_owned();
        let path = parent(&std::path::absolute(sheet)?);
        Ok(Self { trees: [path.canonicalize()?, parent(&sheet.canonicalize()?)], path })
    }

    /// A name may have been written on any system: in any letter case, and with either kind of slash. A whole path
    /// is usually from the machine that made the rip, so it stands for the file of that name here.
    pub fn find(&self, name: &str) -> Result<PathBuf, DiscError> {
        let inside = Path::new(name).strip_prefix(&self.path).ok().and_then(Path::to_str).unwrap_or(name);
        let mut steps: Vec<_> = inside.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect();
        if steps.contains(&"..") {
            return Err(DiscError::Outside(name.into()));
        }
        if inside.starts_with(['/', '\\']) || inside.get(1..2) == Some(":") {
            steps.drain(..steps.len().saturating_sub(1));
        }
        let found = steps.into_iter().try_fold(self.path.clone(), |folder, step| entry(&folder, step));
        let found = found.filter(|path| path.is_file()).ok_or_else(|| DiscError::MissingFile(name.into()))?;
        let real = found.canonicalize()?;
        if self.trees.iter().any(|tree| real.starts_with(tree)) {
            Ok(found)
        } else {
            Err(DiscError::Outside(name.into()))
        }
    }
}

/// The entry of that very name, or else the first that is like it. A letter that the sheet did not have in UTF-8
/// is like any other beyond ASCII.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_lowercase();
    let is_like = |found: String| {
        let same = |(wanted, found): (char, char)| {
            wanted == found || wanted == char::REPLACEMENT_CHARACTER && !found.is_ascii()
        };
        wanted.chars().count() == found.chars().count() && wanted.chars().zip(found.chars()).all(same)
    };
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries
        .filter(|entry| is_like(entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.path())
        .min()
}
