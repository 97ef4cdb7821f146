//! What the window's thread tells the emulation thread about the display.

use super::MS;

/// A beat this old says nothing: the window's thread is blocked.
const STALE: f64 = 250.0 * MS;
/// How long a frame waits for a vblank to be announced before it starts anyway.
const OVERDUE: f64 = 2.0 * MS;

/// One consistent record of a display whose vblanks are being tracked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    /// Counts vblanks, so a missed one adds two.
    pub tick: u64,
    /// The time of that vblank.
    pub vblank: f64,
    pub period: f64,
    /// The window takes a frame this long before a vblank.
    pub budget: f64,
    /// It may wait for a late one until this long before.
    pub build: f64,
    /// Set when the game is to keep the display's time.
    pub matched: Option<Match>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Vblanks to a frame.
    pub every: u32,
    /// The speed that this gives the game, and so its sound.
    pub ratio: f64,
}

impl Beat {
    pub(super) fn is_fresh(&self, now: f64) -> bool {
        now - self.vblank < STALE
    }

    pub(super) fn nearest(&self, time: f64) -> f64 {
        self.vblank + ((time - self.vblank) / self.period).round() * self.period
    }

    /// If frames of this length keep step with the vblanks for seconds on end: the whole vblanks that one lasts,
    /// as a time.
    pub(super) fn stride(&self, length: f64) -> Option<f64> {
        let stride = (length / self.period).round() * self.period;
        ((length - stride).abs() < 0.2 * MS).then_some(stride)
    }

    /// The least time between the vblanks that show two frames of this length.
    pub(super) fn closest_aims(&self, length: f64) -> f64 {
        self.stride(length).unwrap_or((length / self.period).floor() * self.period)
    }

    /// When to start a frame that would like to at `wanted`, and can spare `leeway`. From its build until the
    /// vblank the window passes on no input, so a start close to a vblank waits to hear of it.
    pub(super) fn start(&self, wanted: f64, leeway: f64) -> f64 {
        let vblank = self.nearest(wanted);
        if !(-leeway..OVERDUE).contains(&(wanted - vblank)) {
            wanted
        } else if self.vblank > vblank - self.period / 2.0 {
            wanted.max(vblank)
        } else {
            vblank + OVERDUE
        }
    }
}
