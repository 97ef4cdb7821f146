//! The console, and all that a command can do to it. [`step`] runs its frames.

mod debug;
mod movies;
mod step;
mod textures;

use std::sync::Arc;

use anyhow::{Context, Result};
use onca_core::cd::Disc;
use onca_core::cheats::Cheat;
use onca_core::io::textures::Folders;
use onca_core::{BootRom, Buttons, Content, Jaguar, Options, Region};
use triple_buffer::Output;

use crate::ahead::RunAhead;
use crate::clock::{self, MS};
use crate::history::History;
use crate::input::{PadReader, Players};
use crate::movie::{Playback, Recorder};
use crate::pacing::{Aids, Beat, DEFAULT_TARGET_MS, Pacer, Speed};
use crate::priority::{Broker, RealTime};
use crate::sound::SoundWriter;
use crate::still::{Still, Trim};
use crate::{Event, Snapshot, Stop, news};
use debug::Debugging;
pub use debug::{Note, Plan};

const NO_GAME: &str = "no game is running";

/// Is shown the console after each real frame.
pub type Tap = Box<dyn FnMut(&Jaguar) + Send>;

pub struct Runner {
    jaguar: Option<Jaguar>,
    options: Options,
    cheats: Arc<[Cheat]>,
    recorder: Recorder,
    playback: Option<Playback>,
    tap: Option<Tap>,
    textures: Option<Folders>,
    /// Whether the console's picture is that of its present state.
    has_picture: bool,
    volume: f32,
    epoch: u64,
    serial: u64,
    paused: bool,
    muted: bool,
    rewinding: bool,
    halt: Option<Stop>,
    halts: u64,
    debugging: Debugging,
    /// The frame in progress, or else the last.
    current: Current,
    ahead: RunAhead,
    history: History,
    pacer: Pacer,
    real_time: Option<RealTime>,
    sound: Option<SoundWriter>,
    pads: PadReader,
    beats: Output<Option<Beat>>,
    news: news::Writer,
    bell: Box<dyn Fn() + Send>,
}

#[derive(Default)]
struct Current {
    controls: Players,
    polled: f64,
    backwards: bool,
    length: f64,
}

impl Runner {
    pub(crate) fn new(news: news::Writer, pads: PadReader, beats: Output<Option<Beat>>) -> Self {
        Self {
            jaguar: None,
            options: Options::default(),
            cheats: Arc::default(),
            recorder: Recorder::default(),
            playback: None,
            tap: None,
            textures: None,
            has_picture: false,
            volume: 1.0,
            epoch: 0,
            serial: 0,
            paused: false,
            muted: false,
            rewinding: false,
            halt: None,
            halts: 0,
            debugging: Debugging::default(),
            current: Current { length: 1.0 / Region::default().frames_per_second(), ..Current::default() },
            ahead: RunAhead::default(),
            history: History::default(),
            pacer: Pacer::new(f64::from(DEFAULT_TARGET_MS) * MS),
            real_time: None,
            sound: None,
            pads,
            beats,
            news,
            bell: Box::new(|| ()),
        }
    }

    /// The console as the last real frame left it: never one that was run ahead.
    pub fn jaguar(&mut self) -> Result<&mut Jaguar> {
        self.history.unmark();
        self.debugging.revision += 1;
        let jaguar = self.jaguar.as_mut().context(NO_GAME)?;
        self.recorder.lend(jaguar);
        Ok(jaguar)
    }

    /// The same, only to look at, which costs nothing.
    pub fn peek(&self) -> Result<&Jaguar> {
        self.jaguar.as_ref().context(NO_GAME)
    }

    /// The picture, unless none has been drawn since the game or a state was loaded.
    pub fn still(&self, trim: Trim) -> Option<Still> {
        self.jaguar.as_ref().filter(|_| self.has_picture).map(|jaguar| Still::of(jaguar.picture(), trim))
    }

    /// Switches a console on. It runs no frame until the command is over.
    pub fn load(&mut self, content: Content, options: Options, boot_rom: BootRom) -> &mut Jaguar {
        self.unload();
        self.options = options;
        let jaguar = self.start_debugging(Jaguar::with_boot_rom(content, options, boot_rom), options.gdb);
        self.jaguar.insert(jaguar)
    }

    /// Switches the console off, and returns its EEPROM as the last frame left it.
    pub fn unload(&mut self) -> Option<Vec<u8>> {
        self.epoch += 1;
        self.halt = None;
        (self.cheats, self.playback, self.tap, self.textures, self.has_picture) = Default::default();
        self.recorder.restart(false);
        self.stop_debugging();
        self.history.clear();
        self.pads.forget();
        self.cut_sound();
        self.jaguar.take().map(|jaguar| jaguar.save_ram().to_vec())
    }

    pub fn save_state(&mut self) -> Result<Vec<u8>> {
        let jaguar = self.peek()?;
        let mut state = vec![0; jaguar.state_size()];
        jaguar.save_state(&mut state)?;
        Ok(state)
    }

    pub fn load_state(&mut self, state: &[u8]) -> Result<()> {
        self.jaguar()?.load_state(state)?;
        if self.peek()?.speeds() != self.options.overclock.speeds() {
            self.tell(Event::Message(onca_core::options::STATES_OWN_SPEEDS.into()));
        }
        self.has_picture = false;
        self.stop_movie();
        self.cut_sound();
        Ok(())
    }

    /// Holds buttons for this many emulated frames, at any speed.
    pub fn press(&mut self, player: usize, buttons: Buttons, frames: u32) {
        self.pads.press(player, buttons, frames);
    }

    pub fn set_paused(&mut self, paused: bool) {
        if self.paused && !paused {
            // What was tapped during the pause was not meant for the game.
            self.pads.catch_up();
        }
        self.paused = paused;
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.pacer.set_speed(speed);
    }

    pub fn set_aids(&mut self, aids: Aids) {
        self.pacer.aids = aids;
    }

    /// Shows each frame as it will be this many frames later if the controls stay as they are.
    pub fn set_run_ahead(&mut self, frames: u32) {
        self.ahead.frames = frames;
    }

    /// Sets the memory that rewinding may use, in bytes. With none, no history is kept.
    pub fn set_rewind_budget(&mut self, budget: usize) {
        self.history.set_budget(budget);
    }

    /// While this is on, each frame is the one before the last, even in a pause.
    pub fn set_rewinding(&mut self, rewinding: bool) {
        self.rewinding = rewinding;
    }

    /// Gives the sound somewhere to go. Without this, or once its reader is dropped, play is silent.
    pub fn set_sound(&mut self, sound: SoundWriter) {
        self.sound = Some(sound);
        self.pacer.restart();
    }

    /// From 0 to 1, as a factor on each sample.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = volume;
    }

    /// It lasts until it is replaced, or the game is unloaded.
    pub fn set_tap(&mut self, tap: Option<Tap>) {
        self.tap = tap;
    }

    pub fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
    }

    /// Sets how many seconds of sound are kept queued.
    pub fn set_sound_target(&mut self, target: f64) {
        if self.pacer.target() != target {
            self.pacer.set_target(target);
            self.flush_sound();
        }
    }

    /// `bell` is rung after each frame and each batch of commands. It must not wait for anything.
    pub fn set_bell(&mut self, bell: impl Fn() + Send + 'static) {
        self.bell = Box::new(bell);
    }

    /// Has the thread ask for real-time scheduling. The inline driver never does.
    pub fn ask_for_real_time(&mut self, broker: Option<Broker>) {
        self.real_time = Some(RealTime::new(broker));
    }

    pub fn tell(&self, event: Event) {
        self.news.events.send(event).ok();
    }

    pub fn halt(&self) -> Option<Stop> {
        self.halt
    }

    /// Leaves the halt with this serial, if it is still the present one, and finishes its frame. No breakpoint
    /// stops that.
    pub fn resume(&mut self, serial: u64) {
        if self.halt.is_some_and(|halt| halt.serial == serial) {
            if let Some(jaguar) = self.jaguar.as_mut().filter(|jaguar| jaguar.is_debugged()) {
                jaguar.debugger().release();
            }
            self.cut_sound();
            self.run_frame();
        }
    }

    /// Finishes a halted frame, through any further halts in it.
    pub(crate) fn release(&mut self) {
        while let Some(halt) = self.halt {
            self.resume(halt.serial);
        }
    }

    /// `slept` is how long the thread has just rested for.
    pub(crate) fn tend_priority(&mut self, slept: f64) {
        let period = 1.0 / self.region().frames_per_second();
        if let Some(line) = self.real_time.as_mut().and_then(|real_time| real_time.tend(slept, period)) {
            self.tell(Event::Log(log::Level::Info, line));
        }
    }

    pub(crate) fn announce(&mut self) {
        self.publish_snapshot();
        (self.bell)();
    }

    pub(crate) fn publish_snapshot(&mut self) {
        let running = self.is_running();
        self.news.snapshots.write(Snapshot {
            epoch: self.epoch,
            serial: self.serial,
            running,
            halt: self.halt,
            has_game: self.jaguar.is_some(),
            revision: self.debugging.revision,
            region: self.region(),
            length: self.current.length,
            speed: self.pacer.speed(),
            meant_for: self.pacer.meant_for(),
            aim: self.pacer.aim(),
            behind: running && self.pacer.is_behind(clock::now()),
            settled: self.pacer.is_settled(),
            counters: self.pacer.counters(),
            disc: self.jaguar.as_ref().and_then(Jaguar::disc).map(Disc::identity),
            lid_open: self.jaguar.as_ref().is_some_and(Jaguar::lid_is_open),
            history: self.history.len(),
            reel: self.reel(),
        });
    }

    fn is_running(&self) -> bool {
        let wanted = if self.rewinding { self.history.len() > 0 } else { !self.paused };
        self.jaguar.as_ref().is_some_and(|jaguar| wanted || jaguar.is_stepping()) && self.halt.is_none()
    }

    fn region(&self) -> Region {
        self.jaguar.as_ref().map(Jaguar::region).unwrap_or_default()
    }

    /// The console's time has jumped, so the queued sound and the grid no longer belong to it.
    fn cut_sound(&mut self) {
        self.flush_sound();
        self.pacer.restart();
    }

    fn flush_sound(&mut self) {
        if let Some(sound) = &mut self.sound {
            sound.flush();
        }
    }
}
