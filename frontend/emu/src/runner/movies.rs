//! The runner's commands for cheats and movies.

use std::sync::Arc;

use anyhow::{Context, Result};
use onca_core::Options;
use onca_core::cheats::Cheat;

use super::{NO_GAME, Runner};
use crate::Event;
use crate::movie::{Movie, Playback, Reel};

impl Runner {
    /// The engine and the devices change at once, and the region at the next reset. A movie keeps its own devices
    /// and speeds.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
        let ports = self.playback.as_ref().map_or(options.ports, |playback| playback.take().options.ports);
        let is_playing = self.playback.is_some();
        if let Ok(jaguar) = self.jaguar() {
            let overclock = if is_playing { jaguar.options() } else { options }.overclock;
            jaguar.set_options(Options { ports, overclock, ..options });
        }
    }

    /// Replaces the whole list. It is written to RAM before every frame, until the game is unloaded.
    pub fn set_cheats(&mut self, cheats: Vec<Cheat>) {
        self.cheats = cheats.into();
    }

    /// Has the last half minute or more always at hand for [`Self::movie`].
    pub fn keep_recent_input(&mut self) {
        self.recorder.keeps_recent = true;
    }

    pub fn record_movie(&mut self) -> Result<()> {
        self.peek()?;
        self.recorder.restart(true);
        Ok(())
    }

    /// The movie that is being recorded, or else the recent past.
    pub fn movie(&mut self) -> Result<Movie> {
        let ((options, cheats), jaguar) = (self.in_force(), self.jaguar.as_ref().context(NO_GAME)?);
        Ok(self.recorder.movie(jaguar, options, &cheats))
    }

    /// Ends the recording, if there is one.
    pub fn finish_movie(&mut self) -> Option<Movie> {
        let movie = self.recorder.keeps_all().then(|| self.movie().ok())??;
        self.recorder.restart(false);
        Some(movie)
    }

    /// The movie has the controls until it ends. One that is refused changes nothing.
    pub fn play_movie(&mut self, movie: Movie) -> Result<()> {
        self.playback = Some(Playback::start(movie, self.jaguar()?)?);
        self.cut_sound();
        Ok(())
    }

    /// Gives the controls back to the player.
    pub fn stop_movie(&mut self) {
        if self.playback.take().is_some() {
            self.set_options(self.options);
        }
    }

    pub fn reel(&self) -> Reel {
        match (&self.playback, self.recorder.keeps_all()) {
            (Some(_), _) => Reel::Playing,
            (None, true) => Reel::Recording,
            (None, false) => Reel::Idle,
        }
    }

    /// A movie's own options and cheats, or else the player's.
    pub(super) fn in_force(&self) -> (Options, Arc<[Cheat]>) {
        let take = self.playback.as_ref().map(Playback::take);
        take.map_or_else(|| (self.options, self.cheats.clone()), |take| (take.options, take.cheats.clone()))
    }

    pub(super) fn wind_movie_on(&mut self) {
        let (Some(playback), Some(jaguar)) = (&mut self.playback, &mut self.jaguar) else { return };
        if playback.take().input.is_empty() {
            self.recorder.cut();
        }
        match playback.wind_on(jaguar) {
            Ok(false) => return,
            Ok(true) => self.tell(Event::Message("The movie has ended".into())),
            Err(error) => self.tell(Event::Failed(error)),
        }
        self.stop_movie();
    }
}
