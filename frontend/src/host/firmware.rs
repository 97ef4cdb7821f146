//! What the console boots from, and the GameDrive's card: the things in the system folder.

use std::path::Path;

use anyhow::{Context, Result};
use onca_core::BootRom;
use onca_core::io::boot_rom::{self, Bios, Source};
use onca_core::io::card::{self, CardFolder};

use super::Host;
use crate::game::Game;

impl Host {
    /// Starts a BIOS with no game: the user's image if there is one, whatever the settings say, and else our own.
    pub fn boot_bios(&mut self, bios: Bios) -> Result<()> {
        let found = boot_rom::find_any(Some(&self.folder.system()), self.settings.options(), bios);
        let has_image = found.sources[bios as usize].is_some();
        self.play(Game::of_bios(bios, has_image)?)?;
        self.notices.info(self.describe(bios));
        Ok(())
    }

    /// What the next reset starts from.
    pub fn describe(&self, bios: Bios) -> String {
        let source = self.staged[bios as usize].as_ref();
        format!("{}: {}", bios.label(), source.map_or("Onca's own".into(), Source::to_string))
    }

    /// The value of its option that stands for the BIOS from which the console has started.
    pub fn running_bios(&mut self, bios: Bios) -> Result<&'static str> {
        let images = self.emulator.call(|runner| runner.jaguar().map(|jaguar| jaguar.runs_images()))??;
        let source = self.staged[bios as usize].as_ref().filter(|_| images[bios as usize]);
        Ok(source.map_or(boot_rom::BUILTIN, |source| source.value))
    }

    /// Makes this folder the GameDrive's card, from the next game on.
    pub fn choose_card(&mut self, folder: &Path) -> Result<()> {
        CardFolder::new(folder).with_context(|| format!("cannot use {} as a card", folder.display()))?;
        self.card = Some(folder.to_owned());
        Ok(())
    }

    /// The one in the system folder holds saves, so a run that keeps none leaves it alone.
    pub(super) fn card(&self) -> Option<CardFolder> {
        let usual = || self.keeps_saves.then(|| self.folder.system().join(card::FOLDER_NAME));
        CardFolder::new(&self.card.clone().or_else(usual)?).ok()
    }

    /// The images that the user chose, or else a notice and the built-in boot.
    pub(super) fn stage(&mut self, asked_for: Option<Bios>) -> BootRom {
        let (folder, options) = (self.folder.system(), self.settings.options());
        let found = match asked_for {
            Some(bios) => boot_rom::find_any(Some(&folder), options, bios),
            None => boot_rom::find(Some(&folder), options),
        };
        found.errors.into_iter().for_each(|error| self.notices.error(error.into()));
        self.staged = found.sources;
        found.boot_rom
    }

    /// The user may have put an image in its folder since the game was opened.
    pub(super) fn restage(&mut self) {
        let boot_rom = self.stage(self.playing.as_ref().and_then(|playing| playing.bios));
        self.emulator.send(|runner| _ = runner.jaguar().map(|jaguar| jaguar.set_boot_rom(boot_rom)));
    }
}
