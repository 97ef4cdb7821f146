//! What is remembered of each game that has been played or marked. Each has a file of its own, so that two instances
//! do not write over each other.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Folder, json};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Played {
    /// Where it was last opened from.
    pub path: Option<PathBuf>,
    /// When that was, in seconds since 1970.
    pub last: Option<i64>,
    pub seconds: u64,
    pub favourite: bool,
}

impl Played {
    /// By the games' keys. A file that cannot be read is named in the log.
    pub fn read_all(folder: &Folder) -> HashMap<String, Self> {
        let files = fs::read_dir(folder.records()).into_iter().flatten().flatten().map(|file| file.path());
        let read = |path: PathBuf| {
            let key = path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned();
            Some((key, json::read(&path).inspect_err(|error| log::warn!("{error:#}")).ok()??))
        };
        files.filter_map(read).collect()
    }

    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut played = json::read(path)?.unwrap_or_default();
        change(&mut played);
        json::write(path, &played)
    }
}
