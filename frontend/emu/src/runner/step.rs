//! The frame step: take input, run the core, queue its sound, publish its picture. What can wait, such as coming
//! back from a run ahead and keeping the history, is done once the picture is on its way.

use anyhow::{Context, Result, anyhow};
use onca_core::{DriveNote, Jaguar, Outcome};

use super::{NO_GAME, Runner};
use crate::movie::Playback;
use crate::pacing::{Queue, Speed};
use crate::sound::SoundWriter;
use crate::{Event, Timing, clock};

impl Runner {
    /// Runs one frame now, even if paused.
    pub fn run_frame(&mut self) {
        if self.draw() {
            self.tidy();
        }
    }

    /// The same in silence, for a player who steps through a pause.
    pub fn step(&mut self) {
        let muted = std::mem::replace(&mut self.muted, true);
        self.run_frame();
        self.muted = muted;
    }

    /// Gives a paused console a picture, as after a state is loaded, and leaves it as it was.
    pub fn redraw(&mut self) -> Result<()> {
        let ((_, cheats), jaguar) = (self.in_force(), self.jaguar.as_mut().context(NO_GAME)?);
        if jaguar.is_debugged() {
            return Ok(());
        }
        self.ahead.leave(jaguar, self.ahead.frames + 1, &cheats);
        self.publish_picture();
        self.come_back()
    }

    /// Runs a frame if one is due, and returns when to ask again.
    pub(crate) fn run_if_due(&mut self) -> f64 {
        if !self.is_running() {
            // A pause or a halt owes nothing.
            self.pacer.restart();
            return f64::INFINITY;
        }
        self.pacer.hear(*self.beats.read());
        let (start, due) = (clock::now(), self.pacer.due());
        if start < due {
            return due;
        }

        let (work, before) = (clock::thread_time(), self.pacer.counters());
        let level = self.sound.as_ref().filter(|_| !self.muted).and_then(SoundWriter::level);
        if self.pacer.begin_frame(start, level) == Queue::Discard {
            self.flush_sound();
        }
        if !self.draw() {
            self.announce();
            return start;
        }
        let end = clock::now();
        let timing = Timing {
            serial: self.serial,
            due: self.pacer.ready().unwrap_or(start),
            start,
            end,
            work: clock::thread_time() - work,
            input: self.pads.sequence(),
            level,
            tick: self.pacer.tick(),
            dropped: self.pacer.counters().dropped - before.dropped,
        };
        self.news.timings.push(timing).ok();
        self.pacer.end_frame(end, self.current.length);
        self.announce();
        self.tidy();
        start
    }

    /// Runs the console until its picture is published. Returns whether it got that far.
    fn draw(&mut self) -> bool {
        if self.halt.take().is_none() {
            self.take_input();
        }
        let (_, cheats) = self.in_force();
        let Some(jaguar) = &mut self.jaguar else { return false };
        if let Outcome::Halted(why) = jaguar.run_frame() {
            self.enter_halt(why);
            return false;
        }

        let (audio, rate, speed) = (jaguar.audio(), jaguar.region().samples_per_second(), self.pacer.speed());
        self.current.length = audio.len().max(1) as f64 / rate;
        let is_heard = !self.muted && !jaguar.is_stepping();
        if let Some(sound) = self.sound.as_mut().filter(|_| is_heard && speed == Speed::Normal) {
            let turned_down = |pair: &[i16; 2]| pair.map(|sample| (f32::from(sample) * self.volume) as i16);
            let (pairs, rate) = (audio.iter().map(turned_down), rate * self.pacer.ratio());
            if self.current.backwards { sound.push(pairs.rev(), rate) } else { sound.push(pairs, rate) }
        }
        if let Some(tap) = &mut self.tap {
            tap(jaguar);
        }
        self.watch_frame();
        if let Some(jaguar) = self.jaguar.as_mut().filter(|jaguar| !speed.is_fast() && !jaguar.is_debugged())
        {
            self.ahead.leave(jaguar, self.ahead.frames, &cheats);
        }
        self.publish_picture();
        true
    }

    fn take_input(&mut self) {
        if self.rewinding {
            self.stop_movie();
        }
        let (options, cheats) = self.in_force();
        let Some(jaguar) = &mut self.jaguar else { return };
        let replayed = if self.rewinding { self.history.step_back(jaguar) } else { None };
        if replayed.is_none() {
            self.history.mark(jaguar);
        }
        jaguar.rehearse(replayed.is_some() || self.playback.is_some());
        let live = self.pads.poll();
        self.current.controls = replayed.or(self.playback.as_mut().and_then(Playback::poll)).unwrap_or(live);
        match replayed {
            Some(_) => self.recorder.cut(),
            None => self.recorder.record(jaguar, options, &cheats, self.current.controls),
        }
        cheats.iter().for_each(|cheat| cheat.apply(jaguar.ram_mut()));
        (self.current.polled, self.current.backwards) = (clock::now(), replayed.is_some());
        for (player, controls) in self.current.controls.iter().enumerate() {
            jaguar.set_controls(player, controls);
        }
    }

    fn publish_picture(&mut self) {
        let Some(jaguar) = &self.jaguar else { return };
        (self.serial, self.has_picture) = (self.serial + 1, true);
        let (picture, frame) = (jaguar.picture(), self.news.frames.input_buffer_mut());
        picture.pixels.clone_into(&mut frame.pixels);
        (frame.width, frame.height, frame.aspect) = (picture.width, picture.height, picture.aspect);
        (frame.scale, frame.serial, frame.epoch) = (picture.scale, self.serial, self.epoch);
        (frame.input, frame.polled) = (self.pads.sequence(), self.current.polled);
        self.news.frames.publish();
    }

    fn tidy(&mut self) {
        if let Err(error) = self.come_back() {
            self.ahead.frames = 0;
            self.tell(Event::Failed(error.context("run-ahead is off")));
        }
        self.pass_on_notes();
        self.serve_textures();
        self.wind_movie_on();
        let Some(jaguar) = &self.jaguar else { return };
        if !self.current.backwards {
            self.history.record(self.current.controls);
            self.history.mark(jaguar);
        } else if self.history.len() == 0 {
            self.tell(Event::Message("That is as far back as it goes".into()));
        }
    }

    /// What the GameDrive and the disc have to say.
    fn pass_on_notes(&mut self) {
        for note in self.jaguar.as_mut().map(Jaguar::take_notes).unwrap_or_default() {
            self.tell(match note {
                DriveNote::Debug(text) => Event::Log(log::Level::Info, text),
                DriveNote::Fault(fault) => Event::Failed(anyhow!(fault)),
            });
        }
    }

    fn come_back(&mut self) -> Result<()> {
        self.jaguar.as_mut().map_or(Ok(()), |jaguar| Ok(self.ahead.come_back(jaguar)?))
    }
}
