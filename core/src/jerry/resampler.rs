//! Turns the DAC's staircase, at whatever rate the program chose, into samples at the host's rate.
//!
//! Each step of the staircase is spread over the samples around it by a windowed sinc, and a sample is the sum
//! of all the changes before it. That is the staircase with nothing left above half the host's rate. It needs no
//! regular input, a level that does not change costs nothing, and in integers the sum never drifts.

use fearless_simd::{i16x16, i32x8, prelude::*};

use super::sine::sine;
use crate::clock::{Region, Tick};
use crate::vectors::with_vectors;

/// The samples that one step touches. The sound is late by half of them.
const TAPS: usize = 16;
/// A step's time is kept to this many bits of a sample.
const PHASE_BITS: u32 = 8;
const PHASES: usize = 1 << PHASE_BITS;
/// The fractional bits of a tap.
const UNITY_BITS: u32 = 14;
/// Where the filter is 6 dB down, as a part of the sample rate: about 21 kHz.
const CUTOFF: f64 = 0.44;

/// The samples that are still open to change. When they run out, half are closed, so the newest step is always
/// a millisecond ahead of the closed ones and the DSP may run that far past the end of a frame.
const WINDOW: usize = 128;
/// Twice the longest frame that the video counters allow. Only a damaged state can ask for more.
const MAX_FRAME: usize = 8192;

/// For each phase, the share of a step that each sample takes. Every row adds up to exactly one.
static KERNEL: [[i16; TAPS]; PHASES] = {
    let mut kernel = [[0; _]; _];
    let mut phase = 0;
    while phase < PHASES {
        let (mut tap, mut rest) = (0, 1 << UNITY_BITS);
        while tap < TAPS {
            let distance = (tap + 1) as f64 - (TAPS / 2) as f64 - (phase as f64 + 0.5) / PHASES as f64;
            kernel[phase][tap] = (impulse(distance) * (1 << UNITY_BITS) as f64).round() as i16;
            rest -= kernel[phase][tap];
            tap += 1;
        }
        kernel[phase][TAPS / 2] += rest;
        phase += 1;
    }
    kernel
};

/// A sinc under a Blackman window, `distance` samples from its middle, which is never zero.
const fn impulse(distance: f64) -> f64 {
    let turns = distance / TAPS as f64;
    let window = 0.42 + 0.5 * sine(turns + 0.25) + 0.08 * sine(2.0 * turns + 0.25);
    window * sine(CUTOFF * distance) / (std::f64::consts::PI * distance)
}

/// The sound of the last frame, and of the one being made. It is no part of a state.
pub struct Sound {
    finished: Vec<[i16; 2]>,
    unfinished: Vec<[i16; 2]>,
}

impl Sound {
    /// Starts with a frame of silence.
    pub fn new(region: Region) -> Self {
        let mut finished = Vec::with_capacity(MAX_FRAME);
        finished.resize(region.samples_per_frame(), [0; 2]);
        Self { finished, unfinished: Vec::with_capacity(MAX_FRAME) }
    }

    /// The last finished frame, left then right, at [`Region::samples_per_second`].
    pub fn samples(&self) -> &[[i16; 2]] {
        &self.finished
    }
}

#[derive(Clone)]
pub struct Resampler {
    /// Samples a tick, with 64 fractional bits. It is rounded up, so that a frame's last sample is not lost.
    rate: u64,
    /// The top of the staircase.
    level: [i16; 2],
    /// For each channel, how much each open sample differs from the one before.
    changes: [[i32; WINDOW]; 2],
    /// The last closed sample, with its fraction.
    sums: [i32; 2],
    /// The samples closed since power-on, and in this frame.
    closed: u64,
    closed_in_frame: u16,
}

crate::state::fields!(Resampler { rate, level, changes, sums, closed, closed_in_frame } then |resampler| {
    [Region::Ntsc, Region::Pal].map(rate).contains(&resampler.rate)
});

fn rate(region: Region) -> u64 {
    ((region.samples_per_frame() as u128) << 64).div_ceil(region.ticks_per_frame().into()) as u64
}

impl Resampler {
    pub fn new(region: Region) -> Self {
        let changes = [[0; _]; _];
        Self { rate: rate(region), level: [0; 2], changes, sums: [0; 2], closed: 0, closed_in_frame: 0 }
    }

    /// The DAC's outputs move to `level` at `time`.
    pub fn step_to(&mut self, level: [i16; 2], time: Tick, sound: &mut Sound) {
        if level == self.level {
            return;
        }
        let (sample, phase) = self.position(time);
        if sample.saturating_sub(self.closed) > (WINDOW - TAPS) as u64 {
            self.close_before(sample - (WINDOW / 2 - TAPS) as u64, sound);
        }
        let first = sample.saturating_sub(self.closed) as usize;
        with_vectors!(simd => {
            let (early, late) = i16x16::load_array(simd, KERNEL[phase]).widen();
            for ((changes, new), old) in self.changes.iter_mut().zip(level).zip(self.level) {
                let rise = i32::from(new) - i32::from(old);
                let halves = changes[first..first + TAPS].as_chunks_mut().0;
                for (changes, shares) in halves.iter_mut().zip([early, late]) {
                    (i32x8::load_array(simd, *changes) + shares * rise).store_array(changes);
                }
            }
        });
        self.level = level;
    }

    pub fn end_frame(&mut self, now: Tick, sound: &mut Sound) {
        self.close_before(self.position(now).0, sound);
        self.closed_in_frame = 0;
        std::mem::swap(&mut sound.finished, &mut sound.unfinished);
        sound.unfinished.clear();
    }

    /// The sample in which `time` falls, and how far into it.
    fn position(&self, time: Tick) -> (u64, usize) {
        let position = ((u128::from(time) * u128::from(self.rate)) >> (64 - PHASE_BITS)) as u64;
        (position >> PHASE_BITS, position as usize % PHASES)
    }

    #[inline(never)]
    fn close_before(&mut self, end: u64, sound: &mut Sound) {
        // The lengths differ only after a state was loaded in the middle of a frame.
        let done = usize::from(self.closed_in_frame).min(MAX_FRAME);
        sound.unfinished.resize(done, [0; 2]);

        let count = end.saturating_sub(self.closed).min((MAX_FRAME - done) as u64) as usize;
        let open = count.min(WINDOW);
        // The sums take the changes' places, so that clipping them is a loop of its own, which vectorises.
        let ([left, right], mut sums) = (&mut self.changes, self.sums);
        for (left, right) in left[..open].iter_mut().zip(&mut right[..open]) {
            sums = [sums[0].wrapping_add(*left), sums[1].wrapping_add(*right)];
            [*left, *right] = sums;
        }
        self.sums = sums;
        sound.unfinished.resize(done + count, sums.map(clip));
        with_vectors!(_ => {
            for ((sample, &left), &right) in sound.unfinished[done..].iter_mut().zip(&left[..open]).zip(&*right) {
                *sample = [clip(left), clip(right)];
            }
        });
        for changes in &mut self.changes {
            changes.copy_within(open.., 0);
            changes[WINDOW - open..].fill(0);
        }
        self.closed = self.closed.max(end);
        self.closed_in_frame = (done + count) as u16;
    }
}

/// A band-limited step overshoots.
#[inline(always)]
fn clip(sum: i32) -> i16 {
    (sum >> UNITY_BITS).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
