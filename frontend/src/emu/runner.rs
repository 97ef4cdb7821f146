//! The console and the frame step: take input, run the core, queue its sound, publish its picture.

use std::thread::Thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use onca_core::{BootRom, Content, Jaguar, Options, Outcome};
use triple_buffer::Input;

use super::pads::PadReader;
use super::sound::SoundWriter;
use crate::pacing::{Counters, Pacer, Queue, Speed};

/// A finished picture.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// `width * height` pixels, row after row, each `0x00RRGGBB`.
    pub pixels: Vec<u32>,
    pub width: usize,
    pub height: usize,
    pub aspect: f32,
    /// Counts frames, and keeps rising from one game to the next.
    pub serial: u64,
    /// The [`Status::epoch`] that it was drawn in.
    pub epoch: u64,
    /// The number of the input snapshot that it polled.
    pub input: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Status {
    /// Rises with every load and unload.
    pub epoch: u64,
    pub halted: bool,
    /// The console is running, and is short of processor time.
    pub behind: bool,
    pub counters: Counters,
}

pub struct Runner {
    jaguar: Option<Jaguar>,
    epoch: u64,
    serial: u64,
    paused: bool,
    /// The core has stopped in the middle of a frame.
    halted: bool,
    stopped: bool,
    muted: bool,
    pacer: Pacer,
    /// Time zero for the pacer.
    origin: Instant,
    sound: Option<SoundWriter>,
    pads: PadReader,
    frames: Input<Frame>,
    status: Input<Status>,
    listener: Option<Thread>,
}

impl Runner {
    pub(super) fn new(
        frames: Input<Frame>,
        status: Input<Status>,
        pads: PadReader,
        listener: Option<Thread>,
    ) -> Self {
        Self {
            jaguar: None,
            epoch: 0,
            serial: 0,
            paused: false,
            halted: false,
            stopped: false,
            muted: false,
            pacer: Pacer::new(f64::from(crate::pacing::DEFAULT_TARGET_MS) / 1000.0),
            origin: Instant::now(),
            sound: None,
            pads,
            frames,
            status,
            listener,
        }
    }

    pub fn jaguar(&mut self) -> Result<&mut Jaguar> {
        self.jaguar.as_mut().context("no game is running")
    }

    /// Switches a console on. It runs no frame until the command is over.
    pub fn load(&mut self, content: Content, options: Options, boot_rom: BootRom) -> &mut Jaguar {
        self.unload();
        self.jaguar.insert(Jaguar::with_boot_rom(content, options, boot_rom))
    }

    /// Switches the console off, and returns its EEPROM as the last frame left it.
    pub fn unload(&mut self) -> Option<Vec<u8>> {
        self.epoch += 1;
        self.cut_sound();
        self.jaguar.take().map(|jaguar| jaguar.save_ram().to_vec())
    }

    pub fn save_state(&mut self) -> Result<Vec<u8>> {
        let jaguar = self.jaguar()?;
        let mut state = vec![0; jaguar.state_size()];
        jaguar.save_state(&mut state)?;
        Ok(state)
    }

    pub fn load_state(&mut self, state: &[u8]) -> Result<()> {
        self.jaguar()?.load_state(state)?;
        self.cut_sound();
        Ok(())
    }

    pub fn set_paused(&mut self, paused: bool) {
        if self.paused && !paused {
            self.pacer.restart();
            // What was tapped during the pause was not meant for the game.
            self.pads.poll();
        }
        self.paused = paused;
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.pacer.set_speed(speed);
    }

    /// Gives the sound somewhere to go. Without this, or once its reader is dropped, play is silent.
    pub fn set_sound(&mut self, sound: SoundWriter) {
        self.sound = Some(sound);
        self.pacer.restart();
    }

    pub fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
    }

    /// Sets how much sound is kept queued.
    pub fn set_sound_target(&mut self, target: Duration) {
        if self.pacer.target != target.as_secs_f64() {
            self.pacer.target = target.as_secs_f64();
            self.cut_sound();
        }
    }

    /// Runs one frame now, even if paused.
    pub fn run_frame(&mut self) {
        let Some(jaguar) = &mut self.jaguar else { return };
        if !self.halted {
            for (port, buttons) in self.pads.poll().into_iter().enumerate() {
                jaguar.set_pad(port, buttons);
            }
        }
        self.halted = jaguar.run_frame() != Outcome::Done;
        if self.halted {
            return;
        }

        let (audio, rate) = (jaguar.audio(), jaguar.region().samples_per_second());
        if let Some(sound) = &mut self.sound
            && !self.muted
            && self.pacer.speed() == Speed::Normal
        {
            sound.push(audio, rate);
        }
        self.pacer.end_frame(audio.len().max(1) as f64 / rate);

        self.serial += 1;
        let (picture, frame) = (jaguar.picture(), self.frames.input_buffer_mut());
        picture.pixels.clone_into(&mut frame.pixels);
        (frame.width, frame.height, frame.aspect) = (picture.width, picture.height, picture.aspect);
        (frame.serial, frame.epoch, frame.input) = (self.serial, self.epoch, self.pads.sequence());
        self.frames.publish();
        if let Some(listener) = &self.listener {
            listener.unpark();
        }
    }

    /// Runs one frame in silence, to give a paused console a picture.
    pub fn redraw(&mut self) {
        let muted = std::mem::replace(&mut self.muted, true);
        self.run_frame();
        self.muted = muted;
    }

    /// Leaves a halt, and finishes the frame that it stopped in.
    pub fn resume(&mut self) {
        if self.halted {
            self.cut_sound();
            self.run_frame();
        }
    }

    /// Returns the time until the next frame is due, or `None` if none is coming.
    pub(super) fn run_if_due(&mut self) -> Option<Duration> {
        if !self.is_running() {
            return None;
        }
        let now = self.now();
        if now >= self.pacer.due() {
            let level = self.sound.as_ref().filter(|_| !self.muted).and_then(SoundWriter::level);
            if self.pacer.begin_frame(now, level) == Queue::Discard {
                self.flush_sound();
            }
            self.run_frame();
            self.publish_status();
        }
        Some(Duration::from_secs_f64((self.pacer.due() - self.now()).max(0.0)))
    }

    pub(super) fn publish_status(&mut self) {
        let behind = self.is_running() && self.pacer.is_behind(self.now());
        let counters = self.pacer.counters();
        self.status.write(Status { epoch: self.epoch, halted: self.halted, behind, counters });
    }

    pub(super) fn is_halted(&self) -> bool {
        self.halted
    }

    pub(super) fn stop(&mut self) {
        self.stopped = true;
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped
    }

    fn is_running(&self) -> bool {
        self.jaguar.is_some() && !self.paused && !self.halted
    }

    fn now(&self) -> f64 {
        self.origin.elapsed().as_secs_f64()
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
