//! The CD unit's lid, and the discs that the player has at hand.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use onca_core::Jaguar;
use onca_core::cd::Disc;
use onca_core::io::disc;

use super::Host;
use crate::game::Game;

pub struct Discs {
    all: Vec<Disc>,
    /// How many of them, from the first, are the game's and so share its save.
    own: usize,
}

impl Discs {
    pub fn of(game: &Game) -> Option<Self> {
        game.content.discs.clone().map(|all| Self { own: all.len(), all })
    }
}

impl Host {
    /// The game's discs and those that have been added, if there is a CD unit.
    pub fn discs(&self) -> Option<&[Disc]> {
        Some(&self.playing.as_ref()?.discs.as_ref()?.all)
    }

    /// Opens the lid, or closes it on the disc that was there.
    pub fn toggle_lid(&mut self) -> Result<()> {
        match self.with_unit(|jaguar| (jaguar.lid_is_open(), jaguar.disc().cloned()))? {
            (true, disc) => self.insert_disc(disc),
            (false, _) => self.with_unit(Jaguar::open_lid),
        }
    }

    /// Adds the discs in an image or a list to those at hand, and puts the first in the drive.
    pub fn add_discs(&mut self, path: &Path) -> Result<()> {
        let discs = disc::open_list(path).with_context(|| format!("cannot open {}", path.display()))?;
        let first = discs.first().cloned();
        self.shelve(discs)?;
        self.insert_disc(first)
    }

    /// Changes the disc and closes the lid. If that starts another game, the game gets its own saves and states.
    pub fn insert_disc(&mut self, disc: Option<Disc>) -> Result<()> {
        self.restage();
        let (inserted, foreign) = (disc.clone(), disc.clone().filter(|disc| self.is_foreign(disc)));
        if foreign.is_some() {
            self.autosave().or_else(|error| self.report(error))?;
        }
        let restarted = self.with_unit(|jaguar| {
            if jaguar.disc() != inserted.as_ref() {
                jaguar.open_lid();
            }
            jaguar.close_lid(inserted)
        })?;
        let serial = self.emulator.snapshot().serial;
        let playing = self.playing()?;
        if let Some(disc) = disc {
            playing.title = disc.name.clone();
        }
        let had_no_game = playing.discs.as_ref().is_some_and(|discs| discs.own == 0);
        let Some(disc) = foreign.filter(|_| restarted || had_no_game) else { return Ok(()) };
        // The console no longer holds the moment at which the old game was left.
        playing.first_serial = serial;
        self.play_disc(disc)
    }

    fn is_foreign(&self, disc: &Disc) -> bool {
        let discs = self.playing.as_ref().and_then(|playing| playing.discs.as_ref());
        discs.is_some_and(|Discs { all, own }| !all[..*own].contains(disc))
    }

    /// The disc in the drive, if a restart would boot another game from it.
    pub(super) fn foreign_disc(&mut self) -> Result<Option<Disc>> {
        if self.discs().is_none() {
            return Ok(None);
        }
        Ok(self.with_unit(|jaguar| jaguar.disc().cloned())?.filter(|disc| self.is_foreign(disc)))
    }

    /// Starts it as a game of its own, and keeps the other discs at hand.
    pub(super) fn play_disc(&mut self, disc: Disc) -> Result<()> {
        let (others, bios) = (self.discs().unwrap_or_default().to_vec(), self.playing()?.bios);
        self.play(Game { bios, ..Game::of_disc(disc) })?;
        self.shelve(others)
    }

    fn shelve(&mut self, discs: Vec<Disc>) -> Result<()> {
        let known = discs.clone();
        self.with_unit(|jaguar| known.into_iter().for_each(|disc| jaguar.add_disc(disc)))?;
        if let Some(Discs { all, .. }) = &mut self.playing()?.discs {
            for disc in discs {
                if !all.contains(&disc) {
                    all.push(disc);
                }
            }
        }
        Ok(())
    }

    fn with_unit<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Jaguar) -> T + Send + 'static,
    ) -> Result<T> {
        ensure!(self.discs().is_some(), "a cartridge or a program is running, so there is no CD unit");
        self.emulator.releasing_call(|runner| runner.jaguar().map(work))?
    }
}
