//! Joins the emulator to a game's files and the settings. The window and headless runs both play through it.

mod discs;
mod firmware;
mod saves;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use onca_core::Jaguar;
use onca_core::io::boot_rom::{Bios, Source};
use onca_core::io::saves::ImportError;
use onca_emu::clock::MS;
use onca_emu::{Emulator, Event, Runner, Wedged};

use crate::game::Game;
use crate::notice::Notices;
use crate::settings::Settings;
use crate::store::{self, Config, Disk, Folder, Setting, Unwritten};
use discs::Discs;
use saves::{AUTOSAVE_PERIOD, Save};

pub struct Host {
    pub emulator: Emulator,
    /// Whether games' saves are read and written.
    pub keeps_saves: bool,
    /// A save that has not been imported, because the player must first say which way round its bytes are.
    pub question: Option<ImportError>,
    settings: Settings,
    folder: Folder,
    disk: Disk,
    notices: Notices,
    playing: Option<Playing>,
    unwritten: Unwritten,
    next_autosave: Instant,
    /// For each [`Bios`], the user's file that the next reset starts from.
    staged: [Option<Source>; 2],
    /// The GameDrive's folder, if it is not the usual one.
    card: Option<PathBuf>,
}

struct Playing {
    title: String,
    key: String,
    save: Save,
    discs: Option<Discs>,
    bios: Option<Bios>,
}

impl Host {
    pub fn new(emulator: Emulator, folder: Folder, settings: Settings, notices: Notices) -> Result<Self> {
        let disk = Disk::start(notices.clone())?;
        let mut host = Self {
            emulator,
            keeps_saves: true,
            settings,
            folder,
            disk,
            notices,
            playing: None,
            question: None,
            unwritten: Unwritten::default(),
            next_autosave: Instant::now(),
            staged: [None, None],
            card: None,
        };
        host.send_settings();
        Ok(host)
    }

    pub fn title(&self) -> &str {
        self.playing.as_ref().map_or("", |playing| &playing.title)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Saves and closes the game that is running, and starts this one with its own save.
    pub fn play(&mut self, game: Game) -> Result<()> {
        let key = game.key();
        // First, because the new game may be the old one, whose save must be on the disk before it is read.
        if let Err(error) = self.close() {
            self.report(error)?;
        }

        let (earlier, discs, card) = (self.earlier_save(&game, &key), Discs::of(&game), self.card());
        let (options, boot_rom) = (self.settings.options(), self.stage(game.bios));
        let (save, restored) = self.emulator.call(move |runner| {
            let jaguar = runner.load(game.content, options, boot_rom);
            card.into_iter().for_each(|card| jaguar.insert_card(Box::new(card)));
            earlier.put_in(jaguar.save_ram_mut())
        })?;
        self.playing = Some(Playing { title: game.title, key, save, discs, bios: game.bios });
        self.next_autosave = Instant::now() + AUTOSAVE_PERIOD;

        game.patch.iter().for_each(|patch| self.notices.info(format!("Patched with {patch}")));
        match restored {
            Ok(imported) => imported.into_iter().for_each(|notice| self.notices.info(notice)),
            Err(error) => self.notices.error(error),
        }
        Ok(())
    }

    /// Switches the console off and on.
    pub fn reset(&mut self) -> Result<()> {
        self.restage();
        self.emulator.releasing_call(|runner| runner.jaguar().map(Jaguar::reset))?
    }

    /// Stops the game, and returns once its save and everything else is on the disk.
    pub fn close(&mut self) -> Result<()> {
        let Some(playing) = self.playing.take() else { return Ok(()) };
        let save = self.emulator.releasing_call(Runner::unload)?;
        save.map_or(Ok(()), |save| self.finish_save(playing.save, save))
    }

    /// Closes the game and ends the emulation thread, or gives it up if it does not answer soon.
    pub fn shut_down(&mut self) -> Result<()> {
        self.emulator.hurry();
        let closed = self.close();
        self.pass_on_events();
        self.disk.wait();
        // Its message says where the save has gone, so it must get out even if the thread has hung.
        let rescued = self.unwritten.rescue();
        match self.emulator.stop() {
            Ok(()) => rescued.and(closed),
            wedged => {
                rescued.unwrap_or_else(|error| self.notices.error(error));
                wedged
            }
        }
    }

    /// Passes on the emulation thread's messages, and has the save written every few seconds if it has changed.
    /// Call it often; it never waits.
    pub fn tend(&mut self, now: Instant) {
        self.pass_on_events();
        self.tend_save(now);
    }

    /// The notice that the state is saved comes once it is on the disk.
    pub fn save_state(&mut self, slot: u8) -> Result<()> {
        let path = self.folder.state(&self.playing.as_ref().context("no game is running")?.key, slot);
        let state = self.emulator.call(Runner::save_state)??;
        self.disk.run(move |notices| {
            store::write(&path, &state).context("the state was not saved")?;
            notices.info(format!("Saved to slot {slot}"));
            Ok(())
        });
        Ok(())
    }

    /// A state that is refused changes nothing.
    pub fn load_state(&mut self, slot: u8) -> Result<()> {
        self.save_now()?;
        let key = self.playing()?.key.clone();
        // The state may have been saved a moment ago, and still be on its way.
        self.disk.wait();
        let path = self.folder.state(&key, slot);
        let state = store::read(&path)?.with_context(|| format!("slot {slot} is empty"))?;
        let loaded = self.emulator.call(move |runner| runner.load_state(&state))?;
        loaded.with_context(|| format!("cannot load slot {slot}"))?;
        self.notices.info(format!("Loaded slot {slot}"));
        Ok(())
    }

    /// Changes a setting from the next frame on, and saves it.
    pub fn change(&mut self, setting: Setting) {
        let before = self.settings.options();
        self.settings.config.apply(setting);
        self.send_settings();
        let after = self.settings.options();
        if (before.boot_rom, before.cd_bios) != (after.boot_rom, after.cd_bios) {
            self.restage();
        }
        let path = self.folder.config();
        self.disk.run(move |_| Config::update(&path, setting).context("the setting was not saved"));
    }

    /// Tells the player of an error, unless it is the one that ends play.
    pub fn report(&self, error: anyhow::Error) -> Result<(), Wedged> {
        if error.is::<Wedged>() {
            return Err(Wedged);
        }
        self.notices.error(error);
        Ok(())
    }

    fn pass_on_events(&self) {
        for event in self.emulator.events() {
            match event {
                Event::Log(level, line) => log::log!(level, "{line}"),
                Event::Message(text) => self.notices.info(text),
                Event::Failed(error) => self.notices.error(error),
            }
        }
    }

    fn playing(&mut self) -> Result<&mut Playing> {
        self.playing.as_mut().context("no game is running")
    }

    fn send_settings(&mut self) {
        let (options, Config { audio, emulation, .. }) =
            (self.settings.options(), self.settings.config.clone());
        self.emulator.send(move |runner| {
            runner.set_muted(audio.mute);
            runner.set_sound_target(f64::from(audio.target_ms) * MS);
            runner.set_run_ahead(emulation.run_ahead);
            runner.set_rewind_budget((emulation.rewind_mib as usize) << 20);
            if let Ok(jaguar) = runner.jaguar() {
                jaguar.set_options(options);
            }
        });
    }
}

impl Drop for Host {
    /// Whatever ends the run, an error or a panic included, the game is saved.
    fn drop(&mut self) {
        if let Err(error) = self.shut_down() {
            self.report(error).ok();
        }
    }
}
