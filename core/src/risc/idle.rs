//! Skips whole laps of a loop that comes back to the same state, and reads nothing that can change.

use super::pipeline::INDEXING;
use super::{Core, Host};
use crate::clock::Tick;

/// A lap may hold this many other backward jumps.
const MOST_JUMPS: u8 = 6;

/// Where a lap began.
pub struct Lap {
    pub pc: u32,
    time: Tick,
    jumps: u8,
    core: Core,
}

pub enum Verdict {
    /// The lap is not over.
    Open,
    Busy,
    /// The time after the laps that were skipped.
    Idle(Tick),
}

impl Lap {
    /// The pipeline must be empty, as it is at a jump's target.
    pub fn begin<H: Host>(host: &mut H, pc: u32, now: Tick) -> Self {
        host.start_lap();
        Self { pc, time: now, jumps: 0, core: host.risc().core.clone() }
    }

    /// Called at the target of each backward jump.
    pub fn pass<H: Host>(&mut self, host: &mut H, pc: u32, now: Tick) -> Verdict {
        let core = &host.risc().core;
        self.jumps += 1;
        if core.stores != self.core.stores || self.jumps > MOST_JUMPS {
            return Verdict::Busy;
        }
        if pc != self.pc {
            return Verdict::Open;
        }
        // Each time that the processor holds has moved on with the lap, or was already past when it began.
        let period = now - self.time;
        let (before, after) = (self.core.late.times(), core.late.times());
        let in_step =
            |(before, after): (Tick, Tick)| after == before + period || after == before && before < self.time;
        // The bus is granted on the 68000's clock, so after a lap of odd length the next may differ.
        let same_phase = period.is_multiple_of(2) || core.late.bus_left == self.core.late.bus_left;
        self.core.late.set_times(after);
        if !same_phase || self.core != *core || !before.into_iter().zip(after).all(in_step) {
            return Verdict::Busy;
        }
        let deadline = host.risc().deadline;
        // An indexed load in the delay slot can read a little after the lap's end.
        let laps = host.skip_laps(|steady| {
            steady.saturating_sub(INDEXING.into()).min(deadline).saturating_sub(now) / period
        });
        host.risc().core.late.set_times(std::array::from_fn(|i| after[i] + laps * (after[i] - before[i])));
        if laps == 0 && now + period <= deadline { Verdict::Busy } else { Verdict::Idle(now + laps * period) }
    }
}
