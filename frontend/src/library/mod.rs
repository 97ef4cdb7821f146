//! The player's games: those in their folders, and those that they have opened from anywhere else.
//!
//! It opens at once from what the last scan found. A new scan runs on a thread of its own.

pub mod portrait;
mod scan;
pub mod titles;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::notice::Notices;
use crate::settings::config::Sources;
use crate::store::{Folder, Played, json};
use scan::Report;

/// A file that a scan has looked at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub path: PathBuf,
    /// Its size and its time. While those stay the same, it is not read again.
    pub stamp: (u64, i64),
    /// `None` if it is not a game.
    pub key: Option<String>,
    /// The CRC-32s of the file and of the ROM in it, by which databases know a game.
    pub sums: [Option<u32>; 2],
    /// From the database, or else from the file's name.
    pub name: String,
    pub cover: Option<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
struct Cache {
    files: Vec<Found>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    pub key: String,
    pub title: String,
    /// What its name has in brackets: its region, year and version.
    pub detail: String,
    pub cover: Option<PathBuf>,
    pub played: Played,
    /// Its title and detail in lower case, to sort and search by.
    words: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    All,
    Recent,
    Favourites,
}

#[derive(Default)]
pub struct Library {
    /// In the order of their titles.
    pub games: Vec<Entry>,
    /// While a scan runs: the files that it has looked at, and how many there are.
    pub progress: Option<(usize, usize)>,
    /// Rises whenever the games change.
    pub revision: u64,
    files: Vec<Found>,
    records: HashMap<String, Played>,
    scan: Option<Receiver<Report>>,
    scanned: Option<Sources>,
}

impl Library {
    /// A cache that cannot be read costs only a longer scan.
    pub fn open(folder: &Folder) -> Self {
        let start = Instant::now();
        let cache = json::read(&folder.library()).inspect_err(|error| log::warn!("{error:#}"));
        let Cache { files } = cache.ok().flatten().unwrap_or_default();
        let library = Self::of(files, Played::read_all(folder));
        log::info!("games={} library_ms={:.1}", library.games.len(), start.elapsed().as_secs_f64() * 1e3);
        library
    }

    pub fn of(files: Vec<Found>, records: HashMap<String, Played>) -> Self {
        let mut library = Self { files, records, ..Self::default() };
        library.arrange();
        library
    }

    /// Starts a scan, unless these very sources have had one.
    pub fn scan(&mut self, folder: &Folder, sources: &Sources, notices: &Notices) {
        if self.scanned.as_ref() != Some(sources) {
            self.scanned = Some(sources.clone());
            self.scan =
                Some(scan::start(folder.library(), sources.clone(), self.files.clone(), notices.clone()));
            self.progress = Some((0, 0));
        }
    }

    /// The next call to [`Self::scan`] starts one.
    pub fn doubt(&mut self) {
        self.scanned = None;
    }

    /// Takes what the scan has found. Returns whether there was any news.
    pub fn tend(&mut self) -> bool {
        let reports: Vec<_> = self.scan.iter().flat_map(Receiver::try_iter).collect();
        let has_news = !reports.is_empty();
        for report in reports {
            match report {
                Report::Progress(progress) => self.progress = progress,
                Report::Files(files) => {
                    self.files = files;
                    self.arrange();
                }
            }
        }
        has_news
    }

    pub fn reread_records(&mut self, folder: &Folder) {
        self.records = Played::read_all(folder);
        self.arrange();
    }

    /// The places in [`Self::games`] of those on a shelf that have every word of `search`.
    pub fn select(&self, shelf: Shelf, search: &str) -> Vec<usize> {
        let search = search.to_lowercase();
        let is_wanted = |game: &Entry| {
            let is_shelved = match shelf {
                Shelf::All => true,
                Shelf::Recent => game.played.last.is_some(),
                Shelf::Favourites => game.played.favourite,
            };
            is_shelved && search.split_whitespace().all(|word| game.words.contains(word))
        };
        let mut places: Vec<_> = (0..self.games.len()).filter(|&at| is_wanted(&self.games[at])).collect();
        if shelf == Shelf::Recent {
            places.sort_by_key(|&at| std::cmp::Reverse(self.games[at].played.last));
        }
        places
    }

    fn arrange(&mut self) {
        let entry = |path: &PathBuf, key: &String, name: &str, cover: Option<&PathBuf>| {
            let (title, detail) = titles::tidy(name);
            let (words, played) =
                (format!("{title}\t{detail}").to_lowercase(), self.records.get(key).cloned());
            let (path, key, cover) = (path.clone(), key.clone(), cover.cloned());
            Entry { path, key, title, detail, cover, played: played.unwrap_or_default(), words }
        };
        let found =
            |file: &Found| Some(entry(&file.path, file.key.as_ref()?, &file.name, file.cover.as_ref()));
        let mut games: Vec<_> = self.files.iter().filter_map(found).collect();
        let keys: HashSet<_> = self.files.iter().flat_map(|file| &file.key).collect();
        let mut others: Vec<_> = self.records.iter().filter(|(key, _)| !keys.contains(key)).collect();
        // A program that its author is working on has a new key at every build, and is listed once.
        others.sort_by_key(|(_, played)| std::cmp::Reverse(played.last));
        let mut listed: HashSet<_> = self.files.iter().map(|file| &file.path).collect();
        for (key, Played { path, .. }) in others {
            let path = path.as_ref().filter(|path| listed.insert(path) && path.exists());
            games.extend(path.map(|path| entry(path, key, &titles::stem(path), None)));
        }
        games.sort_by(|first, second| first.words.cmp(&second.words));
        (self.games, self.revision) = (games, self.revision + 1);
    }
}

#[cfg(test)]
mod tests;
