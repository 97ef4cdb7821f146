//! What a player takes away from a game: screenshots, movies, videos, and reports of a problem.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use onca_emu::Runner;
use onca_emu::movie::Reel;
use serde_json::json;

use super::Host;
use crate::settings::Scope;
use crate::store::{images, json, movie};
use crate::{journal, recording};

impl Host {
    /// With no path, it goes in the data folder.
    pub fn screenshot(&mut self, path: Option<PathBuf>) -> Result<()> {
        let (path, png) = (path.unwrap_or_else(|| self.folder.dated("screenshots", "png")), self.png()?);
        crate::store::write(&path, &png)?;
        self.notices.info(format!("Saved {}", path.display()));
        Ok(())
    }

    /// Starts to record a movie, or ends the one that is being recorded or played.
    pub fn toggle_movie(&mut self) -> Result<()> {
        match self.emulator.call(|runner| runner.reel())? {
            Reel::Idle => self.emulator.call(Runner::record_movie)?,
            Reel::Recording => self.finish_movie(),
            Reel::Playing => self.emulator.call(Runner::stop_movie),
        }
    }

    /// Returns its length in frames. A movie that is refused changes nothing.
    pub fn play_movie(&mut self, path: &Path) -> Result<u64> {
        let refused = || format!("cannot play {}", path.display());
        let movie = movie::read(path, self.key()?).with_context(refused)?;
        let frames = movie.frames();
        self.save_now()?;
        self.emulator.call(|runner| runner.play_movie(movie))?.with_context(refused)?;
        self.playing()?.save.is_borrowed = true;
        if self.keeps_saves {
            self.notices
                .info("The movie has its own save, so this game saves nothing until it is opened again");
        }
        Ok(frames)
    }

    pub fn is_recording_video(&self) -> bool {
        self.playing
            .as_ref()
            .and_then(|playing| playing.video.as_ref())
            .is_some_and(|video| !video.has_ended())
    }

    /// With no path, it goes in the data folder. `waits` has the console wait for the encoder when that is behind.
    pub fn record_video(&mut self, path: Option<PathBuf>, waits: bool) -> Result<()> {
        self.key()?;
        let path = path.unwrap_or_else(|| self.folder.dated("videos", "mp4"));
        let (video, tap) =
            recording::start(path, self.emulator.snapshot().region, waits, self.notices.clone())?;
        self.emulator.send(|runner| runner.set_tap(Some(tap)));
        self.playing()?.video = Some(video);
        Ok(())
    }

    /// The encoder finishes by itself, and is waited for before the exit.
    pub fn finish_video(&mut self) {
        self.emulator.send(|runner| runner.set_tap(None));
        self.encoders.extend(self.playing.as_mut().and_then(|playing| playing.video.take()));
    }

    /// Saves all that is needed to see what the player has just seen. Nothing is sent anywhere.
    pub fn report_problem(&mut self) -> Result<()> {
        let (key, title, path) =
            (self.key()?.to_owned(), self.title().to_owned(), self.folder.dated("reports", "zip"));
        let (movie, state) =
            self.emulator.call(|runner| anyhow::Ok((runner.movie()?, runner.save_state()?)))??;
        let sections = ["options", "emulation", "video", "audio", "picture"];
        let facts = json!({
            "onca": env!("CARGO_PKG_VERSION"),
            "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            "game": { "title": title, "sha1": key },
            "settings": serde_json::Map::from_iter(sections.map(|name| (name.into(), self.settings.get(Scope::Game, name).clone()))),
        });
        let mut extras = vec![
            ("report.json", json::text(&facts)?.into()),
            ("log.txt", journal::recent().into()),
            ("now.state", state),
        ];
        extras.extend(self.png().ok().map(|png| ("screenshot.png", png)));
        self.disk.run(move |notices| {
            movie::write(&path, &key, &title, &movie, &extras).context("the report was not saved")?;
            notices.info(format!("Saved {}. Nothing was sent: attach it to your message.", path.display()));
            Ok(())
        });
        Ok(())
    }

    /// Writes the movie that is being recorded, if there is one.
    pub(super) fn finish_movie(&mut self) -> Result<()> {
        let Some(movie) = self.emulator.releasing_call(Runner::finish_movie)? else { return Ok(()) };
        let (key, title) = (self.key()?.to_owned(), self.title().to_owned());
        let path = self.folder.dated("movies", movie::EXTENSION);
        self.disk.run(move |notices| {
            movie::write(&path, &key, &title, &movie, &[]).context("the movie was not saved")?;
            notices.info(format!("Saved {}", path.display()));
            Ok(())
        });
        Ok(())
    }

    /// The frame that was published last.
    fn png(&mut self) -> Result<Vec<u8>> {
        let frame = self.emulator.frame().context("there is no picture yet")?;
        images::png(&onca_emu::still::Still::of(frame.picture(), self.settings.config.picture.trim()))
    }
}
