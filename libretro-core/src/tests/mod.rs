//! The core through its C ABI, held to a `Jaguar` that is driven directly.
//!
//! These tests are inside the crate because cargo cannot link a test to a `cdylib`.

mod controls;
mod devices;
mod discs;
mod gdb;
mod host;
mod loading;
mod playing;

use std::ops::Range;

use onca_core::io::content;
use onca_core::{Jaguar, Options};
use onca_test_roms::Program;

/// Where `pad_scanner.s` leaves what it has read.
const SCAN: Range<usize> = 0x8000..0x8020;

fn cartridge(source: &'static str) -> Vec<u8> {
    Program { name: "test", path: "test.s", source }.build().unwrap().image
}

fn pad_scanner() -> Vec<u8> {
    cartridge(include_str!("pad_scanner.s"))
}

fn console(image: &[u8]) -> Jaguar {
    Jaguar::new(content::recognise(image).unwrap(), Options::default())
}
