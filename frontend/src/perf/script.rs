//! What a measured run does by itself, and at which turn of the window's loop.

use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use onca_emu::clock::{self, MS};
use sdl3::EventSubsystem;
use sdl3::event::Event;
use sdl3::keyboard::{Keycode, Mod, Scancode};

use crate::cli::{Fault, Perf};

const TURNS_BETWEEN_PRESSES: u64 = 30;
/// Presses fall at this many evenly spaced points of a frame, in turn.
const DELAYS: u64 = 37;
const SHORTEST_DELAY: f64 = 0.5 * MS;
const LONGEST_DELAY: f64 = 16.7 * MS;
const PAUSE_AT: u64 = 30;
const HALT_AT: u64 = 120;
const REOPEN_AT: u64 = 240;
const CONTINUE_AT: u64 = 420;
/// By when the game keeps the display's time, if it is going to.
const FAULT_AT: u64 = 200;

pub enum Cue {
    Pause,
    ToggleHalt,
    ReopenTools,
    Fault(Fault),
    End,
}

pub struct Script {
    turn: u64,
    end: Option<u64>,
    pause: bool,
    halt: bool,
    fault: Option<Fault>,
    /// A thread that presses a key at each time that it is sent.
    presser: Option<(Sender<f64>, JoinHandle<()>)>,
    /// The queue must exist for as long as any thread pushes to it.
    _events: EventSubsystem,
}

impl Script {
    pub fn new(perf: &Perf, events: &EventSubsystem) -> Result<Self> {
        let presser = perf.perf_input.then(|| start_presser(events)).transpose()?;
        let (end, pause, fault) = (perf.perf_frames, perf.perf_pause, perf.perf_fault);
        Ok(Self { turn: 0, end, pause, halt: perf.perf_halt, fault, presser, _events: events.clone() })
    }

    pub fn has_an_end(&self) -> bool {
        self.end.is_some()
    }

    /// A turn of the loop is over.
    pub fn next(&mut self) -> Option<Cue> {
        self.turn += 1;
        if let Some((times, _)) =
            self.presser.as_ref().filter(|_| self.turn.is_multiple_of(TURNS_BETWEEN_PRESSES))
        {
            let step = (self.turn / TURNS_BETWEEN_PRESSES % DELAYS) as f64 / (DELAYS - 1) as f64;
            times.send(clock::now() + SHORTEST_DELAY + step * (LONGEST_DELAY - SHORTEST_DELAY)).ok();
        }
        match self.turn {
            turn if Some(turn) == self.end => Some(Cue::End),
            PAUSE_AT if self.pause => Some(Cue::Pause),
            HALT_AT | CONTINUE_AT if self.halt => Some(Cue::ToggleHalt),
            REOPEN_AT if self.halt => Some(Cue::ReopenTools),
            FAULT_AT => self.fault.map(Cue::Fault),
            _ => None,
        }
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        if let Some((times, thread)) = self.presser.take() {
            drop(times);
            thread.join().ok();
        }
    }
}

fn start_presser(events: &EventSubsystem) -> Result<(Sender<f64>, JoinHandle<()>)> {
    let ((sender, times), queue) = (mpsc::channel(), events.event_sender());
    let press = move || {
        for time in times {
            clock::sleep_until(time);
            // Nothing is bound to F24. SDL gives the event its time.
            let (keycode, scancode, keymod) = (Some(Keycode::F24), Some(Scancode::F24), Mod::NOMOD);
            let (timestamp, window_id, repeat, which, raw) = Default::default();
            let event =
                Event::KeyDown { timestamp, window_id, keycode, scancode, keymod, repeat, which, raw };
            queue.push_event(event).ok();
        }
    };
    Ok((sender, thread::Builder::new().name("presser".into()).spawn(press).context("cannot start a thread")?))
}
