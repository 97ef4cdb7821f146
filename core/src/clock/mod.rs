//! The one clock: system ticks since power-on.

mod beat;
mod gear;
mod timer;

pub use beat::Beat;
pub use gear::{Gear, Speed, Speeds};
pub use timer::{Timer, next_beat};

/// A time or a duration in system clock cycles. The 68000's cycle is two of them.
pub type Tick = u64;

/// The time of an event that is not coming.
pub const NEVER: Tick = Tick::MAX;

/// The television standard that the console was built for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Region {
    #[default]
    Ntsc,
    Pal,
}

crate::state::variants!(Region { Ntsc, Pal });

impl Region {
    pub const fn ticks_per_second(self) -> Tick {
        match self {
            Self::Ntsc => 26_590_906,
            Self::Pal => 26_593_900,
        }
    }

    /// The length of a half line, with the video timing that the boot ROM sets.
    pub const fn ticks_per_half_line(self) -> Tick {
        match self {
            Self::Ntsc => 845,
            Self::Pal => 851,
        }
    }

    pub const fn half_lines_per_frame(self) -> Tick {
        match self {
            Self::Ntsc => 524,
            Self::Pal => 624,
        }
    }

    pub const fn ticks_per_frame(self) -> Tick {
        self.ticks_per_half_line() * self.half_lines_per_frame()
    }

    /// The stereo pairs in a frame of the usual length.
    pub const fn samples_per_frame(self) -> usize {
        match self {
            Self::Ntsc => 800,
            Self::Pal => 960,
        }
    }

    pub fn frames_per_second(self) -> f64 {
        self.ticks_per_second() as f64 / self.ticks_per_frame() as f64
    }

    pub fn samples_per_second(self) -> f64 {
        self.frames_per_second() * self.samples_per_frame() as f64
    }
}
