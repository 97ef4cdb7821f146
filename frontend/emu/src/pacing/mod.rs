//! Decides when each frame starts and when the window draws. It reads no clock and touches no device: it is
//! given times and sound levels, all in seconds, so the app and the [`model`] run the very same code.
//!
//! The emulation thread has a [`Pacer`], and the window's thread a [`Presenter`]. After each swap the presenter
//! describes the display in a [`Beat`]; after each frame the pacer says which vblank the next one is meant for.
//! `docs/pacing.md` describes the modes as a player meets them.

mod beat;
mod cadence;
mod grid;
mod lead;
mod level;
mod margin;
mod matching;
pub mod model;
mod pacer;
mod presenter;
#[cfg(test)]
mod tests;
mod ticks;
mod vblanks;

use serde::{Deserialize, Serialize};

use crate::clock::MS;
pub use beat::{Beat, Match};
pub use cadence::Cadence;
pub use level::Queue;
pub use matching::Fallback;
pub use pacer::{Aids, Counters, Pacer};
pub use presenter::{Choices, Outlook, Presenter, Swap};

/// The level of queued sound to keep, unless the player chooses another.
pub const DEFAULT_TARGET_MS: u32 = 64;

/// Whose clock the game keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pacing {
    /// Mode A: the console's own rate, by the sound device's clock.
    #[default]
    Jaguar,
    /// Mode B: one frame to so many vblanks, when the rates are close enough.
    Display,
    /// Mode A, with each frame presented as soon as it is done.
    Variable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Speed {
    #[default]
    Normal,
    /// A multiple of the true speed, by the wall clock.
    Times(f64),
    Unthrottled,
}

impl Speed {
    pub fn is_fast(self) -> bool {
        match self {
            Self::Normal => false,
            Self::Times(multiple) => multiple > 1.0,
            Self::Unthrottled => true,
        }
    }
}
