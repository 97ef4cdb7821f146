//! Measures play: the figures behind the performance overlay, and the runs and traces of `docs/pacing.md`.

mod script;
mod trace;

use std::collections::VecDeque;

use onca_emu::clock::{self, MS};
use onca_emu::pacing::model::LONGEST_LATENCY;
use onca_emu::pacing::{Cadence, Fallback, Pacing, Presenter, Speed, Swap};
use onca_emu::{Frame, Snapshot, Timing};
use sdl3::event::Event;

pub use script::{Cue, Script};
pub use trace::Trace;

/// How many values a plot has.
pub const PLOTTED: usize = 240;

/// How the game is being paced just now.
#[derive(Clone, Copy)]
pub struct Pace {
    pub mode: Pacing,
    /// Why that is not the mode that was chosen.
    pub fallback: Option<Fallback>,
    pub locked: bool,
    /// The display's period, and the swaps that have come too late for their vblank.
    pub period: Option<f64>,
    pub misses: u64,
}

/// One drawing of the window.
pub struct Drawing {
    /// When it should have started, when its menus were laid out, and when its commands had been given to the GPU.
    pub due: f64,
    pub laid_out: f64,
    pub built: f64,
    pub swap: Swap,
    pub shown: Option<Shown>,
}

/// Which frame a drawing had in it.
#[derive(Clone, Copy)]
pub struct Shown {
    serial: u64,
    input: u64,
    polled: f64,
}

/// What happened from one drawing to the next.
#[derive(Default)]
pub struct Iteration {
    frames: u64,
    underruns: u64,
    /// From the oldest press to the poll that read it, and to the swap that showed it.
    to_poll: Option<f64>,
    to_present: Option<f64>,
}

/// A press that is not on the screen yet.
struct Press {
    at: f64,
    /// The input snapshot that carried it, once there is one.
    input: u64,
    polled: bool,
}

/// The latest values of something, in milliseconds.
#[derive(Default)]
pub struct Series(pub VecDeque<f32>);

#[derive(Default)]
pub struct Meter {
    pub costs: Series,
    pub levels: Series,
    /// From each frame's poll to the swap that first showed it.
    pub ages: Series,
    /// From the last press to the swap that showed it.
    pub last_press: Option<f64>,
    pub cadence: Cadence,
    presses: VecDeque<Press>,
    iteration: Iteration,
    underruns: u64,
    serial: u64,
}

impl Pace {
    pub fn of(presenter: &Presenter, chosen: Pacing) -> Self {
        let (fallback, period) = (presenter.fallback(), presenter.period());
        let mode = if fallback.is_some() { Pacing::Jaguar } else { chosen };
        Self { mode, fallback, locked: presenter.is_locked(), period, misses: presenter.misses() }
    }
}

impl From<&Frame> for Shown {
    fn from(frame: &Frame) -> Self {
        Self { serial: frame.serial, input: frame.input, polled: frame.polled }
    }
}

impl Series {
    fn add(&mut self, seconds: f64) {
        if self.0.len() == PLOTTED {
            self.0.pop_front();
        }
        self.0.push_back((seconds / MS) as f32);
    }
}

impl Meter {
    pub fn pressed(&mut self, at: f64) {
        self.presses.retain(|press| at - press.at < LONGEST_LATENCY);
        self.presses.push_back(Press { at, input: u64::MAX, polled: false });
    }

    /// The presses so far are in the input snapshot with this number.
    pub fn published(&mut self, input: u64) {
        self.presses.iter_mut().for_each(|press| press.input = press.input.min(input));
    }

    pub fn frame_ran(&mut self, timing: &Timing) {
        self.costs.add(timing.end - timing.start);
        self.levels.add(timing.level.unwrap_or(0.0));
        self.iteration.frames += 1;
        for press in self.presses.iter_mut().filter(|press| !press.polled && press.input <= timing.input) {
            press.polled = true;
            self.iteration.to_poll = self.iteration.to_poll.or(press.latency(timing.start));
        }
    }

    pub fn drawn(&mut self, drawing: &Drawing, pace: &Pace, snapshot: &Snapshot) -> Iteration {
        let (now, counters) = (drawing.swap.returned, snapshot.counters);
        let mut iteration = std::mem::take(&mut self.iteration);
        iteration.underruns = counters.underruns - std::mem::replace(&mut self.underruns, counters.underruns);
        let Some(shown) = drawing.shown else { return iteration };
        while let Some(press) = self.presses.pop_front_if(|press| press.input <= shown.input) {
            iteration.to_present = iteration.to_present.or(press.latency(now));
        }
        self.last_press = iteration.to_present.or(self.last_press);

        if snapshot.running && std::mem::replace(&mut self.serial, shown.serial) != shown.serial {
            self.ages.add(now - shown.polled);
        }
        if snapshot.running && snapshot.speed == Speed::Normal && snapshot.settled {
            let period = pace.period.filter(|_| pace.mode != Pacing::Variable);
            self.cadence.shown(shown.serial, now, period, snapshot.length);
        } else {
            self.cadence.interrupt();
        }
        iteration
    }
}

impl Press {
    fn latency(&self, now: f64) -> Option<f64> {
        Some(now - self.at).filter(|&latency| latency <= LONGEST_LATENCY)
    }
}

/// When an event happened, by the app's clock.
#[allow(unsafe_code, reason = "the safe binding gives SDL's clock only in whole milliseconds")]
pub fn time_of(event: &Event) -> f64 {
    // SAFETY: it takes nothing, and may be called from any thread.
    let age = unsafe { sdl3::sys::timer::SDL_GetTicksNS() }.saturating_sub(event.get_timestamp());
    clock::now() - age as f64 / 1e9
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The latencies in milliseconds, once a frame has polled this snapshot and been shown 10 ms later.
    fn latencies(meter: &mut Meter, input: u64, start: f64) -> [Option<f64>; 2] {
        let (due, end, now) = (start, start, start + 10.0 * MS);
        let (level, tick) = (None, None);
        meter.frame_ran(&Timing { serial: 1, due, start, end, work: 0.0, input, level, tick, dropped: 0 });
        let swap = Swap { woke: now, started: now, returned: now };
        let drawing = Drawing {
            due,
            laid_out: now,
            built: now,
            swap,
            shown: Some(Shown { serial: 1, input, polled: start }),
        };
        let pace = Pace { mode: Pacing::Jaguar, fallback: None, locked: false, period: None, misses: 0 };
        let iteration = meter.drawn(&drawing, &pace, &Snapshot::default());
        [iteration.to_poll, iteration.to_present].map(|latency| Some((latency? / MS).round()))
    }

    #[test]
    fn latency_runs_from_the_oldest_press_that_a_frame_read_and_a_stall_is_no_sample() {
        let mut meter = Meter::default();
        for (input, at) in [(1, 0.001), (2, 0.004), (3, 0.009)] {
            meter.pressed(at);
            meter.published(input);
        }
        assert_eq!(latencies(&mut meter, 2, 0.008), [Some(7.0), Some(17.0)]);
        assert_eq!(latencies(&mut meter, 2, 0.024), [None, None]);
        assert_eq!(latencies(&mut meter, 3, 0.300), [None, None]);
    }
}
