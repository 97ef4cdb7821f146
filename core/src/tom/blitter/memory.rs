//! The blitter's bus cycles, and the time that they take.

use super::lanes::select;
use crate::bus::map::{RAM_END, RAM_MASK};
use crate::bus::{DmaBus, MemoryTiming};
use crate::clock::Tick;

/// An address takes two ticks to generate, even for a quicker write or for one that is left out.
pub const SHORTEST_CYCLE: Tick = 2;

/// Memory as the data path sees it. A transfer has 1, 2, 4 or 8 bytes, at the low end of a value, and its
/// address is rounded down to that size. On the chip the rest of a short read is stale bus data; here it is zero.
pub trait Memory {
    fn read_source(&mut self, address: u32, size: u32) -> u64;
    fn read_target(&mut self, address: u32, size: u32) -> u64;
    /// Writes those bytes over which `written` has ones.
    fn write(&mut self, address: u32, size: u32, value: u64, written: u64);
    fn wait(&mut self, ticks: Tick);
}

/// The value of the first `size` bytes.
#[inline(always)]
pub fn load(bytes: &[u8], size: u32) -> u64 {
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        bytes.first_chunk().map_or([0; N], |chunk| *chunk)
    }
    match size {
        1 => u8::from_be_bytes(first(bytes)).into(),
        2 => u16::from_be_bytes(first(bytes)).into(),
        4 => u32::from_be_bytes(first(bytes)).into(),
        _ => u64::from_be_bytes(first(bytes)),
    }
}

#[inline(always)]
pub fn store(bytes: &mut [u8], size: u32, value: u64, written: u64) {
    fn put<const N: usize>(bytes: &mut [u8], value: [u8; N]) {
        if let Some(chunk) = bytes.first_chunk_mut() {
            *chunk = value;
        }
    }
    let value = select(written, value, load(bytes, size));
    match size {
        1 => put(bytes, (value as u8).to_be_bytes()),
        2 => put(bytes, (value as u16).to_be_bytes()),
        4 => put(bytes, (value as u32).to_be_bytes()),
        _ => put(bytes, value.to_be_bytes()),
    }
}

/// The blitter's time and its open DRAM row.
#[derive(Clone, Copy)]
pub struct Timer {
    pub clock: Tick,
    pub open_row: u32,
    /// When the last cycle began. The loops go on from there, without waiting for a write to end.
    pub last_cycle: Tick,
}

impl Timer {
    #[inline(always)]
    pub fn pass(&mut self, ticks: Tick) {
        self.last_cycle = self.clock;
        self.clock += ticks;
    }

    #[inline(always)]
    pub fn cycle(&mut self, timing: &MemoryTiming, address: u32, size: u32, write: bool) {
        let ticks = timing.transfer(&mut self.open_row, address, size, write);
        self.pass(if address < RAM_END { ticks } else { ticks.max(SHORTEST_CYCLE) });
    }

    /// Charges a transfer in main RAM, and returns where in it that transfer starts.
    #[inline(always)]
    pub fn ram_cycle(&mut self, timing: &MemoryTiming, address: u32, size: u32) -> usize {
        self.cycle(timing, address % RAM_END, size, false);
        (address & RAM_MASK & !(size - 1)) as usize
    }
}

/// Any address, through the bus.
pub struct AnyMemory<'a, B> {
    pub bus: &'a mut B,
    pub timer: Timer,
}

impl<B: DmaBus> AnyMemory<'_, B> {
    #[inline(always)]
    fn ram(&mut self, address: u32, size: u32) -> &mut [u8] {
        let at = self.timer.ram_cycle(self.bus.timing(), address, size);
        &mut self.bus.ram()[at..]
    }
}

impl<B: DmaBus> Memory for AnyMemory<'_, B> {
    #[inline(always)]
    fn read_source(&mut self, address: u32, size: u32) -> u64 {
        self.bus.note(address & !(size - 1), size, None);
        if address < RAM_END {
            return load(self.ram(address, size), size);
        }
        self.timer.cycle(self.bus.timing(), address, size, false);
        read_device(self.bus, self.timer.last_cycle, address & !(size - 1), size)
    }

    #[inline(always)]
    fn read_target(&mut self, address: u32, size: u32) -> u64 {
        self.read_source(address, size)
    }

    #[inline(always)]
    fn write(&mut self, address: u32, size: u32, value: u64, written: u64) {
        if B::WATCHED
            && let bytes @ 1.. = written & u64::MAX >> (64 - 8 * size)
        {
            // From the first byte that is written to the last.
            let (after, reach) = (bytes.trailing_zeros() / 8, bytes.ilog2() / 8 + 1);
            let first = (address & !(size - 1)) + size - reach;
            self.bus.note(first, reach - after, Some((value & bytes) >> (8 * after)));
        }
        if address < RAM_END {
            return store(self.ram(address, size), size, value, written);
        }
        let bytes = write_device(self.bus, self.timer.clock, address & !(size - 1), size, value, written);
        self.timer.cycle(self.bus.timing(), address, bytes, true);
    }

    #[inline(always)]
    fn wait(&mut self, ticks: Tick) {
        self.timer.pass(ticks);
    }
}

/// The lanes of a transfer in its phrase, and the bytes of the phrase that come after it.
fn lanes(address: u32, size: u32) -> (u8, u32) {
    let after = 8 - size - address % 8;
    (0xFF >> (8 - size) << after, after)
}

#[inline(never)]
fn read_device(bus: &mut impl DmaBus, now: Tick, address: u32, size: u32) -> u64 {
    let (lanes, after) = lanes(address, size);
    bus.read_phrase(now, address & !7, lanes) >> (8 * after) & u64::MAX >> (64 - 8 * size)
}

/// Returns how many bytes it wrote.
#[inline(never)]
fn write_device(bus: &mut impl DmaBus, now: Tick, address: u32, size: u32, value: u64, written: u64) -> u32 {
    let (lanes, after) = lanes(address, size);
    // The multiplication gathers the low bits of the eight bytes in the top one.
    let bit_for_byte = (written & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let lanes = lanes & (bit_for_byte << after) as u8;
    bus.write_phrase(now, address & !7, value << (8 * after), lanes);
    lanes.count_ones()
}
