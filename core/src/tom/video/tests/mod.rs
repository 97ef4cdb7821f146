//! The video chip as a program sees it: through its registers, its lists and the picture.

mod lists;
mod picture;
mod random;
mod timing;

use super::registers::*;
use super::{Screen, Signals, Video};
use crate::bus::{DmaBus, MemoryTiming, Ram, map};
use crate::clock::{Region, Tick};
use crate::tom::objects::Buffers;

/// VMODE: on, CRY, cleared to BG, four ticks a pixel.
const CRY_MODE: u16 = 0x6C1;
const LIST: u32 = 0x1000;
const PIXELS: u32 = 0x1_0000;
const STOP: u64 = 4;
/// The first half line on which the object processor runs.
const TOP: u16 = 26;

struct Memory {
    timing: MemoryTiming,
    ram: Box<Ram>,
    rom: Vec<u8>,
}

impl DmaBus for Memory {
    fn timing(&self) -> &MemoryTiming {
        &self.timing
    }

    fn ram(&mut self) -> &mut Ram {
        &mut self.ram
    }

    fn ram_and_source(&mut self, address: u32) -> (&mut Ram, &[u8]) {
        let rom = self.rom.get(address.wrapping_sub(map::CART) as usize..);
        (&mut self.ram, rom.unwrap_or_default())
    }

    fn read_phrase(&mut self, _: Tick, address: u32, _: u8) -> u64 {
        self.ram_and_source(address)
            .1
            .first_chunk()
            .map_or(address.into(), |bytes| u64::from_be_bytes(*bytes))
    }

    fn write_phrase(&mut self, _: Tick, _: u32, _: u64, _: u8) {}
}

struct Rig {
    video: Video,
    screen: Screen,
    memory: Memory,
    now: Tick,
    tuned: bool,
}

impl Rig {
    /// The usual timing, with an empty list.
    fn new(region: Region) -> Self {
        let ram = vec![0; map::RAM_SIZE].try_into().unwrap();
        let memory = Memory { timing: MemoryTiming::new(0x1865, 0x35CC), ram, rom: Vec::new() };
        let mut rig =
            Self { video: Video::new(region), screen: Screen::new(region), memory, now: 0, tuned: true };
        let values = match region {
            Region::Ntsc => [844, 1713, 125, 123, 123, 1727, 523, 500, 24],
            Region::Pal => [850, 1711, 158, 157, 157, 1713, 623, 600, 34],
        };
        for (offset, value) in [HP, HBB, HBE, HDB1, HDB2, HDE, VP, VBB, VBE].into_iter().zip(values) {
            rig.write(offset, value);
        }
        rig.set(&[(VDB, TOP - 1), (VDE, 0xFFFF), (VI, 0xFFFF), (OLP, LIST as u16), (VMODE, CRY_MODE)]);
        rig.put(LIST, &[STOP]);
        rig
    }

    fn with_list(phrases: &[u64]) -> Self {
        let mut rig = Self::new(Region::Ntsc);
        rig.put(LIST, phrases);
        rig
    }

    fn write(&mut self, offset: u32, value: u16) {
        self.video.write(offset, value, self.now);
    }

    fn set(&mut self, writes: &[(u32, u16)]) {
        writes.iter().for_each(|&(offset, value)| self.write(offset, value));
    }

    fn read(&self, offset: u32) -> u16 {
        self.video.read(offset, self.now)
    }

    fn put(&mut self, address: u32, phrases: &[u64]) {
        for (to, phrase) in self.memory.ram[address as usize..].as_chunks_mut().0.iter_mut().zip(phrases) {
            *to = phrase.to_be_bytes();
        }
    }

    fn phrase(&self, address: u32) -> u64 {
        u64::from_be_bytes(self.memory.ram.as_chunks().0[address as usize / 8])
    }

    fn step(&mut self) -> Signals {
        self.now = self.video.next_event();
        self.video.run_event(&mut self.memory, &mut self.screen, self.tuned, None)
    }

    fn until(&mut self, wanted: impl Fn(Signals) -> bool) -> Signals {
        (0..20_000).map(|_| self.step()).find(|&signals| wanted(signals)).expect("the signal never came")
    }

    fn frame(&mut self) {
        self.until(|signals| signals.frame_done);
    }

    /// Runs the next list, and returns the first words of the line that it drew.
    fn line<const N: usize>(&mut self) -> [u16; N] {
        self.until(|signals| signals.list_ended);
        self.words(0)
    }

    fn words<const N: usize>(&self, first: u32) -> [u16; N] {
        std::array::from_fn(|word| self.read(Buffers::LINE_DRAWN + 2 * (first + word as u32)))
    }
}

/// The first phrase of a bitmap at the head of the list, which links to the object four phrases on.
fn first_phrase(scaled: bool, height: u64, data: u32) -> u64 {
    u64::from(scaled)
        | u64::from(TOP) << 3
        | height << 14
        | u64::from(LIST + 32) << 21
        | u64::from(data) << 40
}

/// The second phrase of a bitmap whose lines follow each other in memory.
fn second_phrase(x: i32, depth: u64, phrases: u64) -> u64 {
    x as u64 & 0xFFF | depth << 12 | 1 << 15 | phrases << 18 | phrases << 28
}

/// A list of one bitmap, with its pixels.
fn bitmap(second: u64, scale: Option<u64>, pixels: &[u64]) -> Rig {
    let mut rig =
        Rig::with_list(&[first_phrase(scale.is_some(), 300, PIXELS), second, scale.unwrap_or(0), 0, STOP]);
    rig.put(PIXELS, pixels);
    rig
}
