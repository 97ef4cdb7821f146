//! Onca's demo and test programs, as source. Each judges itself; `docs/test-roms.md` says how.

mod cartridge;
mod devices;
mod discs;
mod master;
mod programs;
mod verdict;

pub use cartridge::Cartridge;
pub use devices::Ports;
pub use discs::{TONE_AMPLITUDE, TONES, TestDisc, audio_disc, small_disc};
pub use master::{Format, Master, MasterTrack};
pub use programs::{
    CD, CD_STREAM, CD_SWITCH, DEMO, DETAIL, DEVICES, DISC_PROGRAMS, GAMEDRIVE, PROGRAMS, Program, SATURATED,
};
pub use verdict::{Failure, Verdict};

/// The built-in demo, as a cartridge image.
pub fn demo() -> Vec<u8> {
    DEMO.build().expect("the demo's source is part of this crate, and its tests assemble it").image
}
