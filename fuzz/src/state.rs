//! States that were made by hand: good ones, with some of the chips' bytes changed and the checksums put right.
//!
//! An input is a byte that chooses the console, and then edits: a place in two bytes, and a value.

use std::cell::RefCell;
use std::ops::Range;

use onca_core::io::content;
use onca_core::{Content, Jaguar, Options, Region, Tick};
use onca_test_roms::{DISC_PROGRAMS, Format, PROGRAMS};
use twox_hash::XxHash3_64;

use crate::Target;
use crate::discs::RIPS;

const HEADER_SIZE: usize = 28;
const CHECKSUM_SIZE: usize = 8;
const DRIVE_MEMORY: usize = 16 << 20;
/// What a CD game's save has before its files' contents.
const FLASH_TABLES: usize = 256 + 4096;
/// Some twenty lines. One input in sixteen runs two whole frames instead.
const SHORT_RUN: Tick = 32_000;

/// Each test program, and how long it runs before its state is taken.
const MOMENTS: [(&str, Tick); 4] =
    [("saturated", 13_500_000), ("devices", 1_000_000), ("gamedrive", 20_000), ("cd_stream", 8_000_000)];

pub const STATE: Target = Target {
    seeds: || [0, 1, 2, 3, 0xF0].map(|console| vec![console, 0xFF, 0x80, 0x00]).into(),
    check: |input| {
        thread_local!(static FORGERS: RefCell<[Forger; MOMENTS.len()]> = MOMENTS.map(Forger::new).into());
        let Some((&choice, edits)) = input.split_first() else { return false };
        let run = if choice < 0xF0 { SHORT_RUN } else { 2 * Region::Ntsc.ticks_per_frame() };
        FORGERS
            .with_borrow_mut(|all| all[usize::from(choice) % MOMENTS.len()].try_out(edits.as_chunks().0, run))
    },
};

struct Forger {
    jaguar: Jaguar,
    state: Vec<u8>,
    /// The parts of the state that each follow a checksum of their own.
    sealed: Vec<Range<usize>>,
    /// Where an edit can go: anywhere but the large memories, and again wherever time alone changes a byte.
    places: Vec<usize>,
}

impl Forger {
    fn new((name, time): (&str, Tick)) -> Self {
        let content = content_of(name);
        let mut jaguar = Jaguar::new(content.clone(), Options::default());
        let [state, later] = [time, SHORT_RUN].map(|ticks| {
            run_for(&mut jaguar, ticks);
            let mut state = vec![0; jaguar.state_size()];
            jaguar.save_state(&mut state).unwrap();
            state
        });

        let mut plain = Options::default();
        plain.set("onca_gamedrive", "disabled").unwrap();
        let ram_end = Jaguar::new(content, plain).state_size();
        let console = HEADER_SIZE..ram_end - jaguar.ram().len();
        let drive = Some(ram_end + CHECKSUM_SIZE..state.len().saturating_sub(DRIVE_MEMORY));
        let drive = drive.filter(|registers| !registers.is_empty());
        let fields = drive.clone().unwrap_or(console.clone());
        let live = fields.clone().filter(|&at| state[at - 7..=at] != later[at - 7..=at]);
        let save = jaguar.save_ram();
        let flash =
            state.windows(save.len()).position(|bytes| bytes == save).filter(|_| jaguar.has_cd_unit());
        let flash = flash.map_or(0..0, |start| start + FLASH_TABLES..start + save.len());
        let places = fields.clone().chain(live).filter(|at| !flash.contains(at)).collect();
        Self { jaguar, state, sealed: drive.into_iter().chain([console]).collect(), places }
    }

    fn try_out(&mut self, edits: &[[u8; 3]], run: Tick) -> bool {
        let mut undo = Vec::new();
        for &[low, high, value] in edits {
            let at = self.places[usize::from(u16::from_le_bytes([low, high])) * self.places.len() / 0x1_0000];
            undo.push((at, std::mem::replace(&mut self.state[at], value)));
        }
        for part in &self.sealed {
            let sum = XxHash3_64::oneshot(&self.state[part.clone()]).to_le_bytes();
            self.state[part.start - CHECKSUM_SIZE..part.start].copy_from_slice(&sum);
        }
        let before = self.jaguar.now();
        let loaded = self.jaguar.load_state(&self.state).is_ok();
        undo.into_iter().rev().for_each(|(at, value)| self.state[at] = value);
        if loaded {
            run_for(&mut self.jaguar, run);
        } else {
            assert_eq!(self.jaguar.now(), before);
        }
        loaded
    }
}

fn content_of(name: &str) -> Content {
    if let Some(program) = PROGRAMS.iter().find(|program| program.name == name) {
        return program.build().unwrap().content();
    }
    let disc = DISC_PROGRAMS.iter().find(|program| program.name == name).unwrap().master().unwrap();
    content::open(&RIPS.with(|rips| disc.master.write(rips.folder.path(), Format::Cue)).unwrap()).unwrap()
}

fn run_for(jaguar: &mut Jaguar, ticks: Tick) {
    let end = jaguar.now() + ticks;
    jaguar.halt_at(end);
    // A program can reset the console, which takes its clock back and forgets the halt.
    for _ in 0..ticks.div_ceil(Region::Ntsc.ticks_per_frame()) + 1 {
        if jaguar.now() < end {
            jaguar.run_frame();
        }
    }
}
