//! The emulation thread from outside, through both drivers. `cargo xtask tsan` runs these too.

mod calls;
mod common;
mod debugging;
mod frames;
mod movies;
#[cfg(target_os = "linux")]
mod priority;
mod time_travel;
