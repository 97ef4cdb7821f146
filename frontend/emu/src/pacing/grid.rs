//! Mode A: frames belong to an even wall-clock grid, whose period the sound level trims.
//!
//! When the display's vblanks are known, each frame starts just in time for the one nearest its grid point, and
//! the sound queue takes up the difference. A queue too short for that leaves the frames on the grid, which is
//! then steered past the moments at which the window takes a frame.

use super::lead::Lead;
use super::{Beat, MS};

/// Lateness is judged in periods no shorter than this. A program can make its frames as short as the host's
/// ordinary wake-up jitter.
const SHORTEST_JUDGED_PERIOD: f64 = 1.0 / 60.0;
/// How many vblanks a frame may start from its grid point. What is over a half keeps jitter from undoing a skip.
pub const REACH: f64 = 0.75;
const FRAMES_BETWEEN_STEPS: u32 = 30;
/// Allows for the jitter of the window's wake-up.
const GUARD: f64 = 0.2 * MS;

pub struct Grid {
    /// Where the frame in progress belongs; once it has ended, the next one.
    pub point: f64,
    pub period: f64,
    /// The vblank that this frame is meant for.
    pub aim: Option<f64>,
    last_aim: Option<f64>,
    /// No frame starts early before this time, so that a stall does not end in a burst.
    calm_until: f64,
    since_step: u32,
}

impl Grid {
    pub fn new(point: f64, period: f64) -> Self {
        let calm_until = f64::NEG_INFINITY;
        Self { point, period, aim: None, last_aim: None, calm_until, since_step: FRAMES_BETWEEN_STEPS }
    }

    /// When a frame may start while the sound queue is being refilled.
    pub fn hurried(&self, last_start: f64) -> f64 {
        self.point.min((last_start + self.period / 2.0).max(self.calm_until))
    }

    /// A frame starts, and was meant to `shift` after its point. Returns how many frames are given up.
    pub fn begin(&mut self, now: f64, shift: f64) -> u64 {
        let late = now - self.point - shift;
        if late > 2.0 * self.period.max(SHORTEST_JUDGED_PERIOD) {
            *self = Self { calm_until: now + 3.0 * self.period, ..Self::new(now, self.period) };
            return (late / self.period).round() as u64;
        }
        // Otherwise the next wait would sleep off what an early start has gained.
        self.point += late.min(0.0);
        0
    }

    pub fn advance(&mut self, period: f64) {
        self.period = period;
        self.point += period;
        self.since_step = self.since_step.saturating_add(1);
        self.last_aim = self.aim.take().or(self.last_aim);
    }

    /// Chooses the next frame's vblank.
    pub fn take_aim(&mut self, beat: &Beat, lead: &Lead) {
        let ideal = self.point + lead.time;
        let in_step = self.last_aim.zip(beat.stride(self.period)).map(|(last, stride)| last + stride);
        let aim =
            beat.nearest(in_step.filter(|aim| (aim - ideal).abs() < REACH * beat.period).unwrap_or(ideal));
        // A frame whose vblank is taken will not be seen, so it stays on the grid.
        let taken = self.last_aim.is_some_and(|last| aim < last + beat.period / 2.0);
        self.aim = (!taken && self.point > self.calm_until).then_some(aim);
    }

    /// If the next frame could end either side of the moment when the window takes one, frames would be repeated
    /// and skipped by turns for as long as the drift took to pass it. So this passes it in one step.
    pub fn steer(&mut self, beat: &Beat, lead: &Lead, widest: f64) {
        let Some(stride) = beat.stride(self.period) else { return };
        let first = self.point + lead.costs.fastest() - GUARD;
        let last = (self.point + lead.costs.slowest() + GUARD).min(first + widest.min(beat.period / 2.0));
        let take = beat.nearest(first + beat.budget) - beat.budget;
        if (first..last).contains(&take) && self.since_step >= FRAMES_BETWEEN_STEPS {
            self.point += take - if self.period < stride { last } else { first };
            self.since_step = 0;
        }
    }
}
