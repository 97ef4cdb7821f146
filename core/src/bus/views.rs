//! What the 68000, the blitter and the object processor see of the rest of the machine.

use super::{MemoryTiming, Ram, map};
use crate::clock::Tick;

/// The 68000's pins. Each access adds its whole bus cycle to `now`: 8 ticks, and any wait states. Addresses
/// have 24 bits, and are even for words.
pub trait CpuBus {
    /// Whether a debugger is looking on, for which small code matters more than fast code.
    const WATCHED: bool = false;

    fn fetch(&mut self, now: &mut Tick, address: u32) -> u16;
    fn read_word(&mut self, now: &mut Tick, address: u32) -> u16;
    fn read_byte(&mut self, now: &mut Tick, address: u32) -> u8;
    fn write_word(&mut self, now: &mut Tick, address: u32, value: u16);
    fn write_byte(&mut self, now: &mut Tick, address: u32, value: u8);

    /// The level on the interrupt pins. When it rises during a run, the deadline ends that run.
    fn interrupt_level(&self) -> u8;
    /// The acknowledge cycle. Returns the vector number.
    fn acknowledge_interrupt(&mut self, now: &mut Tick, level: u8) -> u8;
    /// The 68000 is about to read this exception vector.
    #[inline(always)]
    fn note_exception(&mut self, _vector: u8, _pc: u32) {}

    /// No instruction starts at or after this time. Any access may bring it forward.
    fn deadline(&self) -> Tick;

    /// Ends one lap of a possible idle loop and starts the next. Returns the time before which the accesses
    /// of that lap would give the same values at the same cost and change nothing; zero if they would not.
    fn lap(&mut self) -> Tick;
}

/// Memory as the blitter and the object processor see it. They keep their own time, from [`Self::timing`].
/// Addresses have 24 bits; a phrase's is a multiple of 8, and its first byte is the most significant.
pub trait DmaBus {
    /// Whether a debugger is looking on. The master must then take its plain path, and [`Self::note`] each transfer.
    const WATCHED: bool = false;

    #[inline(always)]
    fn note(&mut self, _address: u32, _bytes: u32, _written: Option<u64>) {}

    fn timing(&self) -> &MemoryTiming;
    fn ram(&mut self) -> &mut Ram;
    /// Main RAM, and the bytes from `address` to the end of the ROM or local RAM that holds it. Those are
    /// empty for any other address, main RAM's included.
    fn ram_and_source(&mut self, address: u32) -> (&mut Ram, &[u8]);
    /// Any address. `lanes` has bit 7 for the phrase's first byte; devices outside those bytes are not read.
    fn read_phrase(&mut self, now: Tick, address: u32, lanes: u8) -> u64;
    fn write_phrase(&mut self, now: Tick, address: u32, value: u64, lanes: u8);

    /// The bytes from an address to the end of the RAM or ROM that holds it.
    #[inline(always)]
    fn plain_memory(&mut self, address: u32) -> &[u8] {
        if address < map::RAM_END {
            &self.ram()[(address & map::RAM_MASK) as usize..]
        } else {
            self.ram_and_source(address).1
        }
    }

    /// Writes words one after another, within the colour table or one line buffer.
    fn write_video_memory(&mut self, address: u32, words: &[[u8; 2]]) {
        for (address, &word) in (address..).step_by(2).zip(words) {
            let value = u64::from(u16::from_be_bytes(word)) << (48 - 8 * (address % 8));
            self.write_phrase(0, address & !7, value, 0xC0 >> (address % 8));
        }
    }
}
