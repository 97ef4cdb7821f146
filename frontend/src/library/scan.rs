//! The thread that looks through the player's folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};
use onca_core::io::content;
use walkdir::WalkDir;

use super::{Cache, Found, titles};
use crate::game::Game;
use crate::notice::Notices;
use crate::settings::config::Sources;
use crate::store::{self, has_extension, images, json};

/// A long scan shows and saves what it has this often.
const CHECKPOINT: Duration = Duration::from_secs(2);

pub enum Report {
    /// `None` at the end.
    Progress(Option<(usize, usize)>),
    Files(Vec<Found>),
}

struct Scan {
    cache: PathBuf,
    database: HashMap<u32, String>,
    /// Image files, by [`titles::likeness`] of their names. No title is ever made into a path.
    covers: HashMap<String, PathBuf>,
    reports: Sender<Report>,
    notices: Notices,
}

/// It stops early if the receiver is dropped.
pub fn start(cache: PathBuf, sources: Sources, known: Vec<Found>, notices: Notices) -> Receiver<Report> {
    let (reports, receiver) = mpsc::channel();
    let mut scan =
        Scan { cache, database: HashMap::new(), covers: HashMap::new(), reports, notices: notices.clone() };
    let started = thread::Builder::new().name("library".into()).spawn(move || scan.run(&sources, known));
    started.context("cannot start a thread").map_err(|error| notices.error(error)).ok();
    receiver
}

impl Scan {
    fn run(&mut self, sources: &Sources, known: Vec<Found>) -> Option<()> {
        let retroarch = titles::retroarch_folders();
        let database = sources.database.clone().or_else(|| titles::find_database(&retroarch));
        match database.as_deref().map(titles::read_database).transpose() {
            Ok(database) => self.database = database.unwrap_or_default(),
            Err(error) => self.notices.error(error),
        }
        let mut paths: Vec<_> = sources.folders.iter().flat_map(|folder| self.list(folder)).collect();
        let boxes =
            retroarch.iter().map(|folder| folder.join(titles::BOX_ART)).filter(|folder| folder.is_dir());
        let chosen = sources.covers.iter().flat_map(|folder| self.list(folder));
        // Of two with one name, the later is used.
        let pictures = boxes.flat_map(|folder| self.list(&folder)).chain(paths.iter().cloned()).chain(chosen);
        let pictures = pictures.filter(|path| has_extension(path, images::EXTENSIONS));
        self.covers = pictures.map(|path| (titles::likeness(&titles::stem(&path)), path)).collect();

        let parts: HashSet<_> = paths.iter().flat_map(|path| parts_of(path)).collect();
        paths.retain(|path| has_extension(path, content::EXTENSIONS) && !parts.contains(path));
        let present: HashSet<_> = paths.iter().collect();
        let still_there = known.iter().filter(|file| present.contains(&file.path));
        let mut files: BTreeMap<_, _> = still_there.map(|file| (file.path.clone(), file.clone())).collect();
        let mut shown = Instant::now();
        for (done, path) in paths.iter().enumerate() {
            self.reports.send(Report::Progress(Some((done, paths.len())))).ok()?;
            let file = self.look_at(path, files.remove(path));
            files.extend(file.map(|file| (path.clone(), file)));
            if shown.elapsed() > CHECKPOINT {
                self.publish(files.values().cloned().collect());
                shown = Instant::now();
            }
        }
        if !files.values().eq(&known) {
            self.publish(files.into_values().collect());
        }
        self.reports.send(Report::Progress(None)).ok()
    }

    /// Every file in a folder and below it that is not hidden, and whose name JSON can hold.
    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        if let Err(error) =
            fs::read_dir(folder).with_context(|| format!("cannot look in {}", folder.display()))
        {
            self.notices.error(error);
        }
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let visible = entries.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        let files =
            visible.flatten().filter(|entry| entry.file_type().is_file() && entry.path().to_str().is_some());
        files.map(walkdir::DirEntry::into_path).collect()
    }

    fn look_at(&self, path: &Path, known: Option<Found>) -> Option<Found> {
        let metadata = fs::metadata(path).ok()?;
        let time =
            jiff::Timestamp::try_from(metadata.modified().ok()?).map_or(0, |time| time.as_millisecond());
        let stamp = (metadata.len(), time);
        let mut file = known.filter(|known| known.stamp == stamp).unwrap_or_else(|| identify(path, stamp));
        let stem = titles::stem(path);
        file.name =
            file.sums.iter().flatten().find_map(|sum| self.database.get(sum)).unwrap_or(&stem).clone();
        let names = [&stem, &file.name, &titles::tidy(&file.name).0];
        file.cover = names.into_iter().find_map(|name| self.covers.get(&titles::likeness(name))).cloned();
        Some(file)
    }

    fn publish(&self, files: Vec<Found>) {
        let cache = Cache { files };
        json::write(&self.cache, &cache).unwrap_or_else(|error| log::warn!("{error:#}"));
        self.reports.send(Report::Files(cache.files)).ok();
    }
}

fn identify(path: &Path, stamp: (u64, i64)) -> Found {
    let game = Game::open(Some(path)).inspect_err(|error| log::debug!("{error:#}")).ok();
    let sums = game.as_ref().filter(|game| game.content.discs.is_none()).map(|game| {
        let rom = Some(&game.content.rom).filter(|rom| !rom.is_empty());
        [fs::read(path).ok().as_ref(), rom].map(|bytes| bytes.map(|bytes| crc32fast::hash(bytes)))
    });
    let key = game.as_ref().map(Game::key);
    Found { path: path.to_owned(), stamp, key, sums: sums.unwrap_or_default(), ..Found::default() }
}

/// The files that a cue sheet or a list of discs names, which are not games by themselves.
fn parts_of(path: &Path) -> Vec<PathBuf> {
    let is_list = has_extension(path, &["m3u"]);
    let text: Result<_> =
        if is_list || has_extension(path, &["cue"]) { store::read_text(path) } else { Ok(None) };
    let text = text.ok().flatten().unwrap_or_default();
    let names =
        text.lines().filter_map(|line| if is_list { Some(line.trim()) } else { line.split('"').nth(1) });
    names.filter_map(|name| Some(path.parent()?.join(name))).collect()
}
