//! What several tests need.

use std::process::Command;
use std::time::{Duration, Instant};

use onca::game::Game;
use onca_test_roms::Program;

/// Generous, because a test waits this long only when it is about to fail.
const DEADLINE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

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
