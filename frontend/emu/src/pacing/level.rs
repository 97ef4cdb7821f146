//! Watches the level of queued sound. The device takes it in chunks, so one reading says little.

use super::MS;

/// The time over which the level is smoothed.
const SMOOTHING: f64 = 0.5;
/// The most that the level changes a rate by.
const MAX_TRIM: f64 = 0.005;
/// A level this low at the start of a frame is an underrun.
const EMPTY: f64 = 0.5 * MS;
/// A level this high is thrown away.
const OVERFLOW: f64 = 1.0;
/// A backlog that has not gone by itself in this time is thrown away too, or the sound would stay late.
const BACKLOG_PATIENCE: f64 = 2.0;

/// What to do with the queued sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Queue {
    Keep,
    Discard,
}

pub struct Level {
    target: f64,
    pub raw: f64,
    pub smoothed: f64,
    pub refilling: bool,
    /// Whether the queue has held any sound yet. Until then it is empty by design, not through an underrun.
    primed: bool,
    backlog_since: Option<f64>,
}

impl Level {
    pub fn new(target: f64, raw: f64) -> Self {
        Self { target, raw, smoothed: raw, refilling: raw < target, primed: false, backlog_since: None }
    }

    /// `shift` is how far the frame was moved off the grid on purpose, which says nothing about the clocks.
    pub fn observe(&mut self, now: f64, elapsed: f64, raw: f64, shift: f64) -> Queue {
        self.raw = raw;
        self.primed |= raw > EMPTY;
        self.smoothed += (raw + shift - self.smoothed) * (elapsed / SMOOTHING).min(1.0);
        if raw < self.target / 4.0 {
            self.refilling = true;
        } else if self.refilling && raw >= self.target {
            (self.refilling, self.smoothed) = (false, raw);
        }

        if raw > 3.0 * self.target {
            self.backlog_since.get_or_insert(now);
        } else if raw < 2.0 * self.target {
            self.backlog_since = None;
        }
        let stuck = self.backlog_since.is_some_and(|since| now - since > BACKLOG_PATIENCE);
        if raw > OVERFLOW || stuck { Queue::Discard } else { Queue::Keep }
    }

    pub fn is_underrun(&self) -> bool {
        self.primed && self.raw <= EMPTY
    }

    /// The factor that leads from `level` to the target: above 1 when there is too much sound.
    pub fn trim(&self, level: f64) -> f64 {
        // A level far above the target means that the device has stopped, and says nothing about its clock.
        if self.backlog_since.is_some() {
            return 1.0;
        }
        1.0 + MAX_TRIM * ((level - self.target) / self.target).clamp(-1.0, 1.0)
    }
}
