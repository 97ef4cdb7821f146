//! The whole machine, through its public API.

mod boot_block;
mod boot_rom;
mod engines;
mod programs;
mod risc;
mod states;

use onca_core::content::Section;
use onca_core::options::Engine;
use onca_core::risc::Eagerness;
use onca_core::{Content, Jaguar, Options, Outcome};

const ENTRY: u32 = 0x4000;

fn section(address: u32, words: &[u16]) -> Section {
    Section { address, bytes: words.iter().flat_map(|word| word.to_be_bytes()).collect() }
}

fn halves(long: u32) -> [u16; 2] {
    [(long >> 16) as u16, long as u16]
}

/// A console whose recompiler takes up code that has run only this often.
fn console(content: &Content, engine: Engine, runs: u32) -> Jaguar {
    let mut jaguar = Jaguar::new(content.clone(), Options { engine, ..Options::default() });
    jaguar.set_eagerness(Eagerness::after(runs));
    jaguar
}

/// The fastest and the plainest.
fn both_engines(content: &Content) -> [Jaguar; 2] {
    [Engine::Recompiler, Engine::Reference].map(|engine| console(content, engine, 2))
}

fn state(jaguar: &Jaguar) -> Vec<u8> {
    let mut state = vec![0; jaguar.state_size()];
    jaguar.save_state(&mut state).unwrap();
    state
}

/// Runs a frame, and returns all that can be seen of it.
fn frame(jaguar: &mut Jaguar) -> (Vec<u8>, Vec<u32>, Vec<[i16; 2]>) {
    assert_eq!(jaguar.run_frame(), Outcome::Done);
    (state(jaguar), jaguar.picture().pixels.to_vec(), jaguar.audio().to_vec())
}
