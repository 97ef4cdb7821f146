//! Covers, thumbnails and overlays, as textures. They are read on other threads, and only once they are in view.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use egui::{ColorImage, TextureHandle, TextureOptions};

use crate::library::{Entry, portrait};
use crate::notice::Notices;
use crate::store::{Folder, images, thumbnail_of};

/// The longest side of a texture, in pixels.
const LARGEST: u32 = 640;
/// Beyond this many, those that have been out of view the longest are dropped.
const KEPT: usize = 200;
const LOOK_AGAIN: Duration = Duration::from_millis(20);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    /// With its time, so that a new thumbnail is read again.
    File(PathBuf, Option<SystemTime>),
    /// A game's key, and when it was last played and for how long in all: its cover, or else its own picture.
    Game(String, Option<PathBuf>, Option<i64>, u64),
    /// The game with this key is run, to take one.
    Portrait(String),
}

enum State {
    Loading(JoinHandle<Option<ColorImage>>),
    Done(Option<TextureHandle>),
}

pub struct Images {
    context: egui::Context,
    notices: Notices,
    /// With the pass in which each was last wanted.
    known: HashMap<Source, (State, u64)>,
}

impl Images {
    pub fn new(context: egui::Context, notices: Notices) -> Self {
        Self { context, notices, known: HashMap::new() }
    }

    /// Call this before each pass.
    pub fn tend(&mut self) {
        for (state, _) in self.known.values_mut() {
            if matches!(state, State::Loading(thread) if thread.is_finished())
                && let State::Loading(thread) = std::mem::replace(state, State::Done(None))
            {
                let texture = |image| self.context.load_texture("image", image, TextureOptions::LINEAR);
                *state = State::Done(thread.join().ok().flatten().map(texture));
            }
        }
        let last_pass = self.context.cumulative_pass_nr().saturating_sub(1);
        let oldest = self.known.values().map(|&(_, wanted)| wanted).min().filter(|_| self.known.len() > KEPT);
        if let Some(oldest) = oldest.filter(|&oldest| oldest < last_pass) {
            self.known.retain(|_, (state, wanted)| *wanted > oldest || matches!(state, State::Loading(_)));
        }
    }

    /// The GPU has lost the textures.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn file(&mut self, path: &Path, time: Option<SystemTime>) -> Option<TextureHandle> {
        let file = path.to_owned();
        self.get(Source::File(file.clone(), time), move |notices| first_of([file], notices)).flatten()
    }

    pub fn game(&mut self, game: &Entry, folder: &Folder) -> Option<TextureHandle> {
        let (key, cover, folder) = (game.key.clone(), game.cover.clone(), folder.clone());
        let (source, cache) = (
            Source::Game(key.clone(), cover.clone(), game.played.last, game.played.seconds),
            folder.portrait(&key),
        );
        let files = move |notices: &Notices| {
            first_of(
                cover.into_iter().chain([thumbnail_of(&folder.last_left(&key)), folder.portrait(&key)]),
                notices,
            )
        };
        self.get(source, files)?.or_else(|| {
            let path = game.path.clone();
            let take = move |_: &Notices| {
                let still = portrait::take(&path).inspect_err(|error| log::warn!("{error:#}")).ok()?;
                images::write(&cache, &still).unwrap_or_else(|error| log::warn!("{error:#}"));
                Some(ColorImage::from_rgba_unmultiplied(
                    [still.width, still.height],
                    still.pixels.as_flattened(),
                ))
            };
            self.get(Source::Portrait(game.key.clone()), take).flatten()
        })
    }

    /// `None` until it is known whether there is one.
    fn get(
        &mut self,
        source: Source,
        load: impl FnOnce(&Notices) -> Option<ColorImage> + Send + 'static,
    ) -> Option<Option<TextureHandle>> {
        let pass = self.context.cumulative_pass_nr();
        match self.known.get_mut(&source) {
            Some((State::Done(texture), wanted)) => {
                *wanted = pass;
                return Some(texture.clone());
            }
            Some(_) => {}
            None => {
                // Taking a portrait keeps a core busy for a while, and must not hold up the files.
                let is_slow = |source: &Source| matches!(source, Source::Portrait(_));
                let is_rival = |(other, (state, _)): &(&Source, &(State, u64))| {
                    is_slow(other) == is_slow(&source) && matches!(state, State::Loading(_))
                };
                if self.known.iter().filter(is_rival).count() < if is_slow(&source) { 1 } else { 4 } {
                    let notices = self.notices.clone();
                    let thread = thread::Builder::new().name("image".into()).spawn(move || load(&notices));
                    self.known.insert(source, (thread.map_or(State::Done(None), State::Loading), pass));
                }
            }
        }
        self.context.request_repaint_after(LOOK_AGAIN);
        None
    }
}

pub fn read(path: &Path) -> Result<Option<ColorImage>> {
    let image = images::read(path, LARGEST)?;
    Ok(image.map(|image| {
        ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image)
    }))
}

/// One that is there and cannot be shown gets a message.
fn first_of(paths: impl IntoIterator<Item = PathBuf>, notices: &Notices) -> Option<ColorImage> {
    paths.into_iter().find_map(|path| read(&path).map_err(|error| notices.error(error)).ok()?)
}
