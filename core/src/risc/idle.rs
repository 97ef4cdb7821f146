//! Skips whole laps of a loop that comes back to the same state, and reads nothing that can change.

use std::num::NonZeroU32;

use super::blocks::{Block, Blocks, Id};
use super::pipeline::INDEXING;
use super::{Core, Host, Risc};
use crate::clock::Tick;

/// A lap may pass the heads of this many other loops.
const MOST_HEADS: u8 = 6;
/// A lap that is not over after this long, when the run ends, is not taken for an idle one.
const LONGEST_LAP: Tick = 200;
/// A loop that was not idle is left alone for up to this many laps.
const MOST_PATIENCE: u8 = 63;
/// From this much patience on, compiled code runs the loop without asking.
const TRUSTED: u8 = 7;

/// Whether to look for an idle loop at the start of a block.
#[derive(Clone, Copy, Default)]
pub struct Watch {
    /// A jump has come back to here.
    pub is_head: bool,
    /// The laps to let pass before looking, and how many that was last time.
    wait: u8,
    patience: u8,
    in_lap: bool,
}

impl Watch {
    /// Whether every lap must come by the interpreter.
    pub fn is_close(self) -> bool {
        self.is_head && (self.patience < TRUSTED || self.in_lap)
    }
}

/// A lap that is being timed, from a loop's head until it is there again.
pub struct Lap {
    head: Option<Id>,
    began: Tick,
    heads_passed: u8,
    core: Core,
}

impl Lap {
    pub fn new() -> Self {
        Self { head: None, began: 0, heads_passed: 0, core: Core::new() }
    }

    /// Called at the head of a loop. Returns the time after any laps that were skipped.
    #[inline(always)]
    pub fn pass<H: Host>(&mut self, host: &mut H, blocks: &mut Blocks, id: Id, now: Tick) -> Tick {
        let wait = &mut blocks[id].watch.wait;
        if host.risc().idle_period.is_some() {
            now
        } else if self.head.is_none() && *wait > 0 {
            *wait -= 1;
            now
        } else {
            self.look(host, blocks, id, now)
        }
    }

    #[inline(never)]
    fn look<H: Host>(&mut self, host: &mut H, blocks: &mut Blocks, id: Id, now: Tick) -> Tick {
        if let Some(head) = self.head {
            self.heads_passed += 1;
            let may_idle = host.risc().core.stores == self.core.stores && self.heads_passed <= MOST_HEADS;
            if may_idle && head != id {
                return now;
            }
            let skipped = may_idle.then(|| self.skip(host, now)).flatten();
            self.end(&mut blocks[head], Some(skipped.is_some()));
            if let Some(later) = skipped {
                return later;
            }
        }
        let block = &mut blocks[id];
        if block.watch.wait == 0 {
            block.watch.in_lap = true;
            block.set_gate();
            host.start_lap();
            let risc = host.risc();
            (self.head, self.began, self.heads_passed, risc.reached_out) = (Some(id), now, 0, false);
            self.core.clone_from(&risc.core);
        }
        now
    }

    /// The interpreter has stopped, and others may run before it goes on.
    #[inline(always)]
    pub fn abandon(&mut self, blocks: &mut Blocks, risc: &Risc) {
        if let Some(head) = self.head {
            let is_working = risc.core.stores != self.core.stores || risc.clock > self.began + LONGEST_LAP;
            self.end(&mut blocks[head], is_working.then_some(false));
        }
    }

    fn end(&mut self, head: &mut Block, was_idle: Option<bool>) {
        let watch = &mut head.watch;
        (watch.wait, watch.patience) = match was_idle {
            Some(true) => (0, 0),
            Some(false) => (watch.patience, (2 * watch.patience + 1).min(MOST_PATIENCE)),
            None => (watch.wait, watch.patience),
        };
        (self.head, watch.in_lap) = (None, false);
        head.set_gate();
    }

    /// The lap is over. `None` if it was not idle.
    fn skip<H: Host>(&mut self, host: &mut H, now: Tick) -> Option<Tick> {
        let risc = host.risc();
        let core = &risc.core;
        let period = now - self.began;
        if !risc.reached_out && self.core == *core && core.late.times().iter().all(|&time| time < self.began)
        {
            risc.idle_period = NonZeroU32::new(period as u32);
            return Some(now + risc.idle_ticks(now));
        }
        // Each time that the processor holds has moved on with the lap, or was already past when it began.
        let (before, after) = (self.core.late.times(), core.late.times());
        let in_step = |(before, after): (Tick, Tick)| {
            after == before + period || after == before && before < self.began
        };
        // The bus is granted on the 68000's clock, so after a lap of odd length the next may differ.
        let same_phase = period.is_multiple_of(2) || core.late.bus_left == self.core.late.bus_left;
        self.core.late.set_times(after);
        if !same_phase || self.core != *core || !before.into_iter().zip(after).all(in_step) {
            return None;
        }
        let deadline = risc.deadline;
        // An indexed load in the delay slot can read a little after the lap's end.
        let laps = host.skip_laps(|steady| {
            steady.saturating_sub(INDEXING.into()).min(deadline).saturating_sub(now) / period
        });
        host.risc().core.late.set_times(std::array::from_fn(|i| after[i] + laps * (after[i] - before[i])));
        (laps > 0 || now + period > deadline).then_some(now + laps * period)
    }
}

impl Risc {
    /// The whole laps that fit before the deadline, if it is known to be idling.
    #[inline]
    fn idle_ticks(&self, now: Tick) -> Tick {
        let left = self.deadline.saturating_sub(now) as u32;
        self.idle_period.map_or(0, |period| left - left % period).into()
    }

    /// A loop that reads only its own RAM stays idle from one run to the next, wherever in a lap that ended.
    #[inline]
    pub(super) fn skip_known_laps(&mut self) {
        let ticks = self.idle_ticks(self.clock);
        self.clock += ticks;
        if let Some(branch) = &mut self.branch {
            branch.refilled += ticks;
        }
    }
}
