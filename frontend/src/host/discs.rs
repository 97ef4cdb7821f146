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
        self.with_unit(|jaguar| match jaguar.lid_is_open() {
            true => _ = jaguar.close_lid(jaguar.disc().cloned()),
            false => jaguar.open_lid(),
        })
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
        let inserted = disc.clone();
        let restarted = self.with_unit(|jaguar| {
            if jaguar.disc() != inserted.as_ref() {
                jaguar.open_lid();
            }
            jaguar.close_lid(inserted)
        })?;
        let playing = self.playing()?;
        let (Some(disc), Some(Discs { all, own })) = (disc, &playing.discs) else { return Ok(()) };
        playing.title.clone_from(&disc.name);
        if *own == 0 || restarted && !all[..*own].contains(&disc) {
            let (others, bios) = (all.clone(), playing.bios);
            self.play(Game { bios, ..Game::of_disc(disc) })?;
            self.shelve(others)?;
        }
        Ok(())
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
