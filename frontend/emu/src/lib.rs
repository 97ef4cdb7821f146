//! The desktop app's emulation thread, its channels and its pacing. Nothing here knows SDL, wgpu or cpal.
//!
//! A [`Runner`] owns the console and is moved to the thread, so no other thread can touch it. The rest of the
//! app holds an [`Emulator`], and acts on the runner by sending it closures. Code that is already on the thread
//! has the runner itself, and calls it directly. `docs/architecture.md` has the map of the threads.

mod ahead;
mod alarm;
pub mod clock;
mod emulator;
mod history;
pub mod input;
mod lanes;
pub mod movie;
mod news;
pub mod pacing;
pub mod priority;
mod runner;
pub mod sound;
pub mod still;

pub use alarm::Alarm;
pub use emulator::{Driver, Emulator, Halted, Patience, Wedged};
pub use news::{Event, Frame, Snapshot, Stop, Timing};
pub use runner::{Note, Plan, Runner, Tap};
