//! What several tests need.

use std::process::Command;

use onca::game::Game;
pub use onca_rig::wait_until;
use onca_test_roms::Program;

pub fn demo() -> Game {
    Game::open(None).unwrap()
}

pub fn onca() -> Command {
    Command::new(env!("CARGO_BIN_EXE_onca"))
}

/// What [`saving_cartridge`] puts at the start of the EEPROM.
pub const SAVED_WORD: [u8; 2] = [0xCA, 0x75];

/// A cartridge that saves one word as soon as it starts. `variant` makes it another game that does the same.
pub fn saving_cartridge(variant: u8) -> Vec<u8> {
    let program = Program { name: "saving", path: "saving.s", source: include_str!("saving.s") };
    let mut image = program.build().unwrap().image;
    *image.last_mut().unwrap() = variant;
    image
}
