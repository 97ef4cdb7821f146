//! How long before its vblank a frame must start.

use super::margin::{Margin, Recent};
use super::presenter::LEAST_PAD;
use super::{Beat, MS};

const LEAST_MARGIN: f64 = 0.5 * MS;
/// The part of a lead that no miss has shown to be needed.
const LEEWAY: f64 = LEAST_MARGIN + LEAST_PAD;
/// A smaller gain is not worth an uneven start.
const LEAST_GAIN: f64 = 0.1 * MS;

pub struct Lead {
    /// From when each frame should have started until it was published.
    pub costs: Recent<120>,
    margin: Margin,
    pub time: f64,
}

impl Lead {
    pub fn new() -> Self {
        Self { costs: Recent::new(), margin: Margin::new(LEAST_MARGIN, 3.0 * MS), time: 0.0 }
    }

    pub fn note(&mut self, cost: f64) {
        let slowest = self.costs.slowest();
        self.margin.note(slowest > 0.0 && cost > slowest + self.margin.value);
        self.costs.add(cost);
    }

    /// The lead grows at once. It shrinks by at most `fall`, because a later start drains the sound queue.
    pub fn update(&mut self, beat: &Beat, length: f64, fall: f64) {
        // Any earlier, and a quick frame would replace the one before it unseen.
        let most = self.costs.fastest() + beat.closest_aims(length).max(beat.period) - 2.0 * MS;
        let wanted = beat.budget + (self.costs.slowest() + self.margin.value).min(most);
        if !(0.0..LEAST_GAIN).contains(&(self.time - wanted)) {
            self.time = wanted.max(self.time - fall).min(beat.budget + most);
        }
    }

    /// How much of the lead does not fit in `span`, if even the last chance would not make up for it.
    pub fn excess(&self, span: f64) -> f64 {
        if self.time - span > LEEWAY + LEAST_GAIN { self.time - span } else { 0.0 }
    }

    /// When to start the frame that is meant for the vblank at `aim`.
    pub fn start(&self, beat: &Beat, aim: f64, earliest: f64) -> f64 {
        beat.start((aim - self.time).max(earliest), LEEWAY)
    }
}
