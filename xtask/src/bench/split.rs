//! Finds each chip's share of a frame by sampling.
//!
//! The machine changes chip thousands of times a frame, and reading a clock each time would cost as much as
//! some chips do. So the hooks only note who is working, and another thread looks now and then.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use onca_core::Jaguar;
use onca_core::debug::{Chip, Hooks};

const INTERVAL: Duration = Duration::from_micros(50);
const DIGIT_BITS: u32 = 4;

/// The chips that are at work, one hex digit each with the innermost last. Zero is the machine around them.
#[derive(Default)]
struct Stack(AtomicU64);

impl Stack {
    fn innermost(&self) -> usize {
        (self.0.load(Relaxed) % (1 << DIGIT_BITS)) as usize
    }
}

fn digit(chip: Chip) -> usize {
    chip as usize + 1
}

/// Only one thread writes, so a plain load and store do where a locked instruction would distort the result.
impl Hooks for &Stack {
    fn enter(&mut self, chip: Chip) {
        self.0.store(self.0.load(Relaxed) << DIGIT_BITS | digit(chip) as u64, Relaxed);
    }

    fn leave(&mut self) {
        self.0.store(self.0.load(Relaxed) >> DIGIT_BITS, Relaxed);
    }
}

/// Runs the frames, and gives each chip's name with its part of the time, and then the rest.
pub fn shares(jaguar: &mut Jaguar, frames: usize) -> Vec<(&'static str, f64)> {
    let stack = Stack::default();
    let mut samples = [0_u32; 1 << DIGIT_BITS];
    thread::scope(|scope| {
        let machine = scope.spawn(|| (0..frames).for_each(|_| _ = jaguar.run_frame_with(&mut &stack)));
        loop {
            thread::sleep(INTERVAL);
            samples[stack.innermost()] += 1;
            if machine.is_finished() {
                break;
            }
        }
    });
    let total = f64::from(samples.iter().sum::<u32>());
    let rows = Chip::ALL.iter().map(|&chip| (chip.name(), digit(chip))).chain([("the rest", 0)]);
    rows.map(|(name, digit)| (name, f64::from(samples[digit]) / total)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_goes_to_the_innermost_chip() {
        let mut stack = &Stack::default();
        stack.enter(Chip::M68k);
        stack.enter(Chip::Blitter);
        assert_eq!(stack.innermost(), digit(Chip::Blitter));
        stack.leave();
        assert_eq!(stack.innermost(), digit(Chip::M68k));
        stack.leave();
        assert_eq!(stack.innermost(), 0);
    }
}
