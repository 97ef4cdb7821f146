//! Joins the emulator to a game's files and the settings. The window and headless runs both play through it.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use onca_core::io::boot_rom;
use onca_core::{BootRom, Jaguar};
use onca_emu::clock::MS;
use onca_emu::{Emulator, Event, Runner, Wedged};

use crate::game::Game;
use crate::notice::Notices;
use crate::settings::Settings;
use crate::store::{self, Config, Disk, Folder, SaveFile, Setting};

const AUTOSAVE_PERIOD: Duration = Duration::from_secs(5);

pub struct Host {
    pub emulator: Emulator,
    /// Whether games' saves are read and written.
    pub keeps_saves: bool,
    settings: Settings,
    folder: Folder,
    disk: Disk,
    notices: Notices,
    playing: Option<Playing>,
}

struct Playing {
    title: String,
    key: String,
    /// Shared with the disk thread's jobs.
    save: Option<Arc<Mutex<SaveFile>>>,
    next_autosave: Instant,
    /// The copy of the EEPROM that has been asked for. There is never more than one.
    autosave: Option<Receiver<Result<Vec<u8>>>>,
}

impl Host {
    pub fn new(emulator: Emulator, folder: Folder, settings: Settings, notices: Notices) -> Result<Self> {
        let disk = Disk::start(notices.clone())?;
        let mut host = Self { emulator, keeps_saves: true, settings, folder, disk, notices, playing: None };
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

        let path = self.folder.save(&key);
        let saved = if self.keeps_saves { store::read(&path) } else { Ok(None) };
        let (options, shown_path) = (self.settings.options(), path.display().to_string());
        let boot_rom = self.boot_rom();
        let (restored, eeprom) = self.emulator.call(move |runner| {
            let eeprom = runner.load(game.content, options, boot_rom).save_ram_mut();
            let restored = saved.and_then(|saved| {
                restore(eeprom, &saved.unwrap_or_default())
                    .with_context(|| format!("cannot use {shown_path}"))
            });
            (restored, eeprom.to_vec())
        })?;

        let save = SaveFile::new(path, eeprom, restored.is_err());
        if let Err(error) = restored {
            self.notices.error(error.context("playing without saving"));
        }
        self.playing = Some(Playing {
            title: game.title,
            key,
            save: self.keeps_saves.then(|| Arc::new(Mutex::new(save))),
            next_autosave: Instant::now() + AUTOSAVE_PERIOD,
            autosave: None,
        });
        Ok(())
    }

    /// Switches the console off and on. The user may have put a boot ROM in its folder since the game was opened.
    pub fn reset(&mut self) -> Result<()> {
        self.send_boot_rom();
        self.emulator.releasing_call(|runner| runner.jaguar().map(Jaguar::reset))?
    }

    /// Stops the game, and returns once its save and everything else is on the disk.
    pub fn close(&mut self) -> Result<()> {
        let Some(playing) = self.playing.take() else { return Ok(()) };
        let eeprom = self.emulator.releasing_call(Runner::unload);
        self.disk.wait();
        playing.save.zip(eeprom?).map_or(Ok(()), |(save, eeprom)| store_save(&save, eeprom))
    }

    /// Closes the game and ends the emulation thread, or gives it up if it does not answer soon.
    pub fn shut_down(&mut self) -> Result<()> {
        self.emulator.hurry();
        let closed = self.close();
        self.pass_on_events();
        self.emulator.stop().and(closed)
    }

    /// Passes on the emulation thread's messages, and has the EEPROM written every few seconds if it has changed.
    /// Call it often; it never waits.
    pub fn tend(&mut self, now: Instant) {
        self.pass_on_events();
        let Some(playing) = &mut self.playing else { return };
        if playing.autosave.is_none() && now >= playing.next_autosave {
            playing.next_autosave = now + AUTOSAVE_PERIOD;
            playing.autosave = Some(self.emulator.request(copy_eeprom));
        }
        if let Some(eeprom) = playing.autosave.as_ref().and_then(|reply| reply.try_recv().ok()) {
            playing.queue_save(&self.disk, eeprom);
        }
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
        let playing = self.playing.as_mut().context("no game is running")?;
        playing.queue_save(&self.disk, self.emulator.call(copy_eeprom)?);
        // The state may have been saved a moment ago, and still be on its way.
        self.disk.wait();
        let path = self.folder.state(&playing.key, slot);
        let state = store::read(&path)?.with_context(|| format!("slot {slot} is empty"))?;
        let loaded = self.emulator.call(move |runner| runner.load_state(&state))?;
        loaded.with_context(|| format!("cannot load slot {slot}"))?;
        self.notices.info(format!("Loaded slot {slot}"));
        Ok(())
    }

    /// Changes a setting from the next frame on, and saves it.
    pub fn change(&mut self, setting: Setting) {
        let model = self.settings.options().boot_rom;
        self.settings.config.apply(setting);
        self.send_settings();
        if self.settings.options().boot_rom != model {
            self.send_boot_rom();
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

    /// The boot ROM that the user chose, or else a notice and the built-in one.
    fn boot_rom(&self) -> BootRom {
        let found = boot_rom::find(Some(&self.folder.system()), self.settings.options());
        found.errors.into_iter().for_each(|error| self.notices.error(error.into()));
        found.boot_rom
    }

    fn send_boot_rom(&mut self) {
        let boot_rom = self.boot_rom();
        self.emulator.send(move |runner| {
            if let Ok(jaguar) = runner.jaguar() {
                jaguar.set_boot_rom(boot_rom);
            }
        });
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

impl Playing {
    fn queue_save(&mut self, disk: &Disk, eeprom: Result<Vec<u8>>) {
        // A copy that is still awaited is older than this one, and must not be written after it.
        self.autosave = None;
        if let Some(save) = self.save.clone() {
            disk.run(move |_| store_save(&save, eeprom?));
        }
    }
}

fn copy_eeprom(runner: &mut Runner) -> Result<Vec<u8>> {
    Ok(runner.jaguar()?.save_ram().to_vec())
}

fn store_save(save: &Mutex<SaveFile>, eeprom: Vec<u8>) -> Result<()> {
    save.lock().map_err(|_| anyhow!("an earlier save failed part of the way"))?.store(eeprom)
}

/// A shorter file, such as the 128 bytes that most cartridges use, goes at the start.
fn restore(eeprom: &mut [u8], saved: &[u8]) -> Result<()> {
    let room = eeprom.len();
    let start = eeprom.get_mut(..saved.len());
    start.with_context(|| format!("it is larger than a cartridge's {room} bytes"))?.copy_from_slice(saved);
    Ok(())
}
