//! Mode B: a frame belongs to every so-many-th vblank, and the sound is resampled to fit.

use super::lead::Lead;
use super::level::Level;
use super::{Beat, MS, Match};

/// Covers rounding, when a frame starts on the very vblank.
const SLOP: f64 = 0.1 * MS;

pub struct Ticks {
    /// The last beat that was matched. Frames keep to its grid if no other comes.
    pub beat: Beat,
    matched: Match,
    /// The speed at which sound is played.
    pub ratio: f64,
    /// The vblank that the next frame belongs to. It is shown one span later.
    slot: f64,
    /// The slot in which the last frame started, and how many did.
    busy: (f64, u32),
    /// Slots open this long before their vblanks, while frames have lately been too slow to fit in one.
    early: f64,
}

impl Ticks {
    /// The first frame is the last that can start by `start`.
    pub fn new(beat: Beat, matched: Match, lead: &Lead, start: f64) -> Self {
        let busy = (f64::NEG_INFINITY, 0);
        let mut ticks = Self { beat, matched, ratio: matched.ratio, slot: 0.0, busy, early: 0.0 };
        ticks.slot = beat.nearest(start + lead.time.min(ticks.span()) - beat.period / 2.0) - ticks.span();
        ticks
    }

    pub fn follow(&mut self, beat: Beat, matched: Match) {
        // A new base restarts the trim, so the measured period's last digits must not count as one.
        if (matched.ratio / self.matched.ratio - 1.0).abs() > 0.000_2 || matched.every != self.matched.every {
            (self.matched, self.ratio) = (matched, matched.ratio);
        }
        (self.beat, self.slot) = (beat, beat.nearest(self.slot));
    }

    pub fn make_room(&mut self, lead: &Lead) {
        self.early = lead.excess(self.span());
    }

    /// The vblank that the next frame is meant for.
    pub fn aim(&self) -> f64 {
        self.slot + self.span()
    }

    pub fn due(&self, lead: &Lead, just_in_time: bool, refilling: bool) -> f64 {
        let (busy_slot, count) = (self.busy.0 - self.early, self.busy.1);
        if refilling && count == 1 {
            return busy_slot;
        }
        let aim = if just_in_time && !refilling { self.aim() } else { self.slot };
        let start = lead.start(&self.beat, aim, self.slot - self.early);
        // No slot runs three frames.
        if count >= 2 { start.max(busy_slot + self.span()) } else { start }
    }

    /// A frame starts. Returns how many frames are given up.
    pub fn begin(&mut self, now: f64) -> u64 {
        let span = self.span();
        let debt = (now + self.early + SLOP - self.slot) / span;
        let current = self.slot + debt.floor() * span;
        let count = if current - self.busy.0 < span / 2.0 { self.busy.1 + 1 } else { 1 };
        self.busy = (current, count);
        let dropped = if debt > 2.0 { debt.floor() - 1.0 } else { 0.0 };
        // One that starts before its slot is an extra, for the sound queue.
        if debt >= 0.0 {
            self.slot += (dropped + 1.0) * span;
        }
        dropped as u64
    }

    pub fn trim(&mut self, level: &Level) {
        self.ratio += 0.05 * (self.matched.ratio * level.trim(level.raw) - self.ratio);
    }

    fn span(&self) -> f64 {
        f64::from(self.matched.every) * self.beat.period
    }
}
