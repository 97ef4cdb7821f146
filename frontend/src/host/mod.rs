//! Joins the emulator to a game's files and the settings. The window and headless runs both play through it.

mod captures;
mod cheats;
mod debugging;
mod discs;
mod firmware;
mod saves;
mod states;
mod textures;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use onca_core::Jaguar;
use onca_core::io::boot_rom::{Bios, Source};
use onca_core::io::saves::ImportError;
use onca_core::io::textures::Places;
use onca_emu::clock::MS;
use onca_emu::{Emulator, Event, Runner, Wedged};

use crate::game::Game;
use crate::notice::Notices;
use crate::recording::Video;
use crate::settings::{self, Change, Config, Edit, Settings};
use crate::store::{Disk, Folder, Played, Unwritten};
use cheats::Cheats;
use debugging::Bench;
use discs::Discs;
use saves::{AUTOSAVE_PERIOD, Save};
pub use states::Saved;
use states::Undo;

/// A longer gap between two calls to [`Host::tend`] is a computer that slept, and not time played.
const LONGEST_GAP: Duration = Duration::from_secs(5);
const NO_PANIC: &str = "nothing that can panic is done under this lock";

pub struct Host {
    pub emulator: Emulator,
    /// Whether games' saves are read and written.
    pub keeps_saves: bool,
    /// Whether the time that games are played, and the moment at which they are left, are kept.
    pub remembers: bool,
    /// How many failures the emulation thread has told of.
    pub failures: u64,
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
    /// Changes on their way to `config.json`. A slider makes many, and one write takes all that are waiting.
    unsaved: Arc<Mutex<Vec<Edit>>>,
    /// Videos that have been stopped, and may not be on the disk yet.
    encoders: Vec<Video>,
    tended: Instant,
    bench: Bench,
}

struct Playing {
    title: String,
    key: String,
    save: Save,
    discs: Option<Discs>,
    bios: Option<Bios>,
    cheats: Cheats,
    textures: Places,
    undo: Option<Undo>,
    video: Option<Video>,
    /// Whether it has a file of [`Played`], and an automatic state.
    is_remembered: bool,
    time: Duration,
    /// The serial of the last frame before its own.
    first_serial: u64,
}

impl Host {
    pub fn new(emulator: Emulator, folder: Folder, settings: Settings, notices: Notices) -> Result<Self> {
        let disk = Disk::start(notices.clone())?;
        let mut host = Self {
            emulator,
            keeps_saves: true,
            remembers: false,
            failures: 0,
            unsaved: Arc::default(),
            encoders: Vec::new(),
            tended: Instant::now(),
            bench: Bench::default(),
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

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The running game's [`Game::key`].
    pub fn key(&self) -> Result<&str> {
        Ok(&self.playing.as_ref().context("no game is running")?.key)
    }

    pub fn has_game(&self) -> bool {
        self.playing.is_some()
    }

    /// Saves and closes the game that is running, and starts this one with its own save.
    pub fn play(&mut self, game: Game) -> Result<()> {
        let key = game.key();
        // First, because the new game may be the old one, whose save must be on the disk before it is read.
        if let Err(error) = self.close() {
            self.report(error)?;
        }

        self.settings.choose_game(Some(key.clone()));
        self.send_settings();
        self.plan_debugging(&game)?;
        let cheats = self.saved_cheats(&key);
        let (codes, textures) = (cheats.in_force(), Places::new(&self.folder.system(), &game.content));
        let places = textures.clone();
        let (earlier, discs, card) = (self.earlier_save(&game, &key), Discs::of(&game), self.card());
        let (options, boot_rom) = (self.settings.options(), self.stage(game.bios));
        let (save, restored) = self.emulator.call(move |runner| {
            let jaguar = runner.load(game.content, options, boot_rom);
            card.into_iter().for_each(|card| jaguar.insert_card(Box::new(card)));
            let restored = earlier.put_in(jaguar.save_ram_mut());
            runner.set_cheats(codes);
            runner.set_texture_places(places);
            restored
        })?;
        let is_remembered = self.remembers && game.path.is_some();
        if let Some(path) = game.path.filter(|_| is_remembered) {
            let (path, last) = (std::path::absolute(path).ok(), Some(jiff::Timestamp::now().as_second()));
            let path = path.filter(|path| path.to_str().is_some());
            self.update_record(&key, move |played| (played.path, played.last) = (path, last));
        }
        let (title, bios, first_serial) = (game.title, game.bios, self.emulator.snapshot().serial);
        let (undo, video, time) = (None, None, Duration::ZERO);
        self.playing = Some(Playing {
            title,
            textures,
            key,
            save,
            discs,
            bios,
            cheats,
            undo,
            video,
            is_remembered,
            time,
            first_serial,
        });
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
        if let Some(disc) = self.foreign_disc()? {
            return self.play_disc(disc);
        }
        self.restage();
        self.emulator.send(Runner::stop_movie);
        self.emulator.releasing_call(|runner| runner.jaguar().map(Jaguar::reset))?
    }

    /// Stops the game, and returns once its save and everything else is on the disk.
    pub fn close(&mut self) -> Result<()> {
        if self.playing.is_some() {
            self.autosave().or_else(|error| self.report(error))?;
            self.finish_movie()?;
            self.finish_video();
        }
        let Some(playing) = self.playing.take() else { return Ok(()) };
        if playing.is_remembered {
            self.update_record(&playing.key, move |played| played.seconds += playing.time.as_secs());
        }
        self.settings.choose_game(None);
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
            Ok(()) => {
                let failed = self.encoders.drain(..).map(Video::wait).filter(|written| !written).count();
                rescued.and(closed)?;
                ensure!(failed == 0, "a video was not recorded");
                Ok(())
            }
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
        let gap = now.saturating_duration_since(std::mem::replace(&mut self.tended, now)).min(LONGEST_GAP);
        if let Some(playing) = self.playing.as_mut().filter(|_| self.emulator.snapshot().running) {
            playing.time += gap;
        }
    }

    /// Changes a setting from the next frame on, and saves it.
    pub fn change(&mut self, change: Change) -> Result<()> {
        let before = self.settings.options();
        let edit = self.settings.apply(change)?;
        self.send_settings();
        let after = self.settings.options();
        if (before.boot_rom, before.cd_bios) != (after.boot_rom, after.cd_bios) {
            self.restage();
        }
        let (path, unsaved) = (self.folder.config(), self.unsaved.clone());
        unsaved.lock().expect(NO_PANIC).push(edit);
        self.disk.run(move |_| {
            let edits = std::mem::take(&mut *unsaved.lock().expect(NO_PANIC));
            if edits.is_empty() {
                Ok(())
            } else {
                settings::write(&path, edits).context("the setting was not saved")
            }
        });
        Ok(())
    }

    pub fn update_record(&self, key: &str, change: impl FnOnce(&mut Played) + Send + 'static) {
        let path = self.folder.record(key);
        self.disk.run(move |_| Played::update(&path, change));
    }

    /// Returns once all that has been saved so far is on the disk.
    pub fn wait_for_disk(&self) {
        self.disk.wait();
    }

    /// Tells the player of an error, unless it is the one that ends play.
    pub fn report(&self, error: anyhow::Error) -> Result<(), Wedged> {
        if error.is::<Wedged>() {
            return Err(Wedged);
        }
        self.notices.error(error);
        Ok(())
    }

    fn pass_on_events(&mut self) {
        for event in self.emulator.events() {
            match event {
                Event::Log(level, line) => log::log!(level, "{line}"),
                Event::Message(text) => self.notices.info(text),
                Event::Failed(error) => {
                    self.failures += 1;
                    self.notices.error(error);
                }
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
            // Loudness follows the square more nearly than it does the factor.
            runner.set_volume((audio.volume as f32 / 100.0).powi(2));
            runner.set_sound_target(f64::from(audio.target_ms) * MS);
            runner.set_run_ahead(emulation.run_ahead);
            runner.set_rewind_budget((emulation.rewind_mib as usize) << 20);
            runner.set_options(options);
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
