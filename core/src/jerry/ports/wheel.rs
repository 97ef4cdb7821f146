//! The slotted wheel in a mouse or a rotary controller, whose two sensors count in Gray code.
//!
//! A program that misses a step cannot tell which way the wheel went, and a host's mouse is far finer than these
//! were. So motion waits in a queue, and the wheel takes one step at most between two reads.

use crate::clock::{NEVER, Tick};

/// A little under the period of the usual driver's timer, which is 1/1200 s. So the game's own scan of the pads,
/// between two of the driver's reads, does not take a step from it.
const TICKS_PER_STEP: Tick = 21_000;
/// In steps. Motion beyond it is dropped, so that the pointer stops when the hand does.
const LONGEST_QUEUE: i32 = 64;
/// The queue counts in fractions of a step.
pub const STEP: i32 = 4;

#[derive(Clone, Default)]
pub struct Wheel {
    position: u8,
    queued: i16,
    ready: Tick,
}

crate::state::fields!(Wheel { position, queued, ready });

impl Wheel {
    pub fn push(&mut self, fractions: i32) {
        let limit = LONGEST_QUEUE * STEP;
        self.queued = fractions.saturating_add(self.queued.into()).clamp(-limit, limit) as i16;
    }

    pub fn next_step(&self) -> Tick {
        if i32::from(self.queued).abs() >= STEP { self.ready } else { NEVER }
    }

    pub fn turn(&mut self, now: Tick) {
        if now >= self.next_step() {
            let way = self.queued.signum();
            self.position = self.position.wrapping_add_signed(way as i8);
            self.queued -= way * STEP as i16;
            self.ready = now + TICKS_PER_STEP;
        }
    }

    /// Which of the two sensors' lines are low. Going forwards, `leading` changes first.
    pub fn lines_low(&self, leading: u8, trailing: u8) -> u8 {
        [0, leading, leading | trailing, trailing][usize::from(self.position % 4)]
    }
}
