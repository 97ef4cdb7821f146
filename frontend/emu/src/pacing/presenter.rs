//! The window's side: the late latch. With the vblanks known, the window listens for input until just before
//! one, and only then takes the newest frame and draws.

use super::margin::{Margin, Recent};
use super::matching::{self, Fallback, Matching};
use super::vblanks::{BLOCKED, FREE_SWAPS_TO_UNLOCK, Vblanks};
use super::{Beat, MS, Match, Pacing};

pub const LEAST_PAD: f64 = MS;
/// The rest between swaps that do not block.
const NAP: f64 = 4.0 * MS;
/// Only drawing faster than the display shows whether swaps block. If they do not, that is tried again after
/// this many, and meanwhile only new frames are drawn.
const PROBE_EVERY: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choices {
    pub pacing: Pacing,
    pub vsync: bool,
    pub latch: bool,
}

/// What there is to draw.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// Whether frames are coming.
    pub running: bool,
    pub normal_speed: bool,
    /// A frame's length on the console.
    pub length: f64,
    /// [`super::Pacer::aim`].
    pub aim: Option<f64>,
    /// [`super::Pacer::meant_for`].
    pub meant_for: Option<f64>,
    /// Whether there is a frame that has not been shown.
    pub fresh: bool,
    /// When the menus want to be drawn, whatever the game does.
    pub redraw_at: f64,
}

/// The times of one drawing.
#[derive(Clone, Copy, Debug)]
pub struct Swap {
    pub woke: f64,
    pub started: f64,
    pub returned: f64,
}

impl Swap {
    /// Whether it waited for the display.
    pub fn blocked(&self) -> bool {
        self.returned - self.started >= BLOCKED
    }
}

pub struct Presenter {
    choices: Choices,
    /// `None` if the display's period is unknown.
    vblanks: Option<Vblanks>,
    builds: Recent<60>,
    pad: Margin,
    matching: Matching,
    /// The vblank that is being waited for.
    target: Option<f64>,
    last_swap: f64,
    misses: u64,
}

impl Presenter {
    pub fn new(choices: Choices) -> Self {
        let (builds, pad, matching) = (Recent::new(), Margin::new(LEAST_PAD, 4.0 * MS), Matching::new());
        Self { choices, vblanks: None, builds, pad, matching, target: None, last_swap: 0.0, misses: 0 }
    }

    pub fn choose(&mut self, choices: Choices) {
        if choices != self.choices {
            let vblanks = self.vblanks.take().map(|vblanks| Vblanks::new(vblanks.nominal));
            *self = Self { vblanks, misses: self.misses, ..Self::new(choices) };
        }
    }

    /// Gives the period of the display's mode. Tracking starts again if it has changed, or the display has.
    pub fn set_display(&mut self, now: f64, nominal: Option<f64>, is_another: bool) {
        if is_another || nominal != self.vblanks.as_ref().map(|vblanks| vblanks.nominal) {
            (self.vblanks, self.target) = (nominal.map(Vblanks::new), None);
            self.matching.judge(now, Err(Fallback::Settling));
        }
    }

    /// Starts the wait for the next drawing.
    pub fn plan(&mut self, now: f64, outlook: &Outlook) {
        let waits = |vblanks: &&Vblanks| outlook.running && self.budget() + MS < vblanks.period();
        self.target = self.locked().filter(waits).map(|vblanks| vblanks.next(now + self.budget()));
    }

    /// When to stop listening and draw. Ask again whenever the outlook changes.
    pub fn wake_at(&self, outlook: &Outlook) -> f64 {
        let rested = self.last_swap + NAP;
        let tracked = self.tracked().filter(|_| outlook.running);
        match (self.target, tracked) {
            (Some(target), Some(vblanks)) => {
                if outlook.aim.is_some_and(|aim| (aim - target).abs() < vblanks.period() / 2.0) {
                    // The last chance: a frame that is on its way may have the pad.
                    target - self.builds.slowest()
                } else if outlook.fresh
                    && outlook.aim.is_some()
                    && self.matched().is_some()
                    && self.takes(outlook)
                {
                    self.last_swap
                } else {
                    target - self.budget()
                }
            }
            (_, Some(Vblanks { free_swaps: 0, .. })) => self.last_swap,
            (_, Some(vblanks)) if vblanks.free_swaps % PROBE_EVERY < FREE_SWAPS_TO_UNLOCK => rested,
            _ if outlook.fresh && outlook.normal_speed => self.last_swap,
            _ if outlook.fresh => rested,
            // The next frame will bring the menus with it, and a drawing in between could delay it.
            _ if outlook.running => outlook.redraw_at.max(self.last_swap + 2.0 * outlook.length),
            _ => outlook.redraw_at.max(rested),
        }
    }

    /// Whether this drawing takes the newest frame. One that is done early waits for its own vblank.
    pub fn takes(&self, outlook: &Outlook) -> bool {
        let meant_for = if outlook.fresh { outlook.meant_for } else { outlook.aim };
        let wait = meant_for.zip(self.target).filter(|_| outlook.running).map(|(its, this)| its - this);
        wait.zip(self.period()).is_none_or(|(wait, period)| wait < period / 2.0)
    }

    pub fn swapped(&mut self, swap: Swap, outlook: &Outlook) {
        let gap = swap.returned - std::mem::replace(&mut self.last_swap, swap.returned);
        self.builds.add(swap.started - swap.woke);
        if let Some(vblanks) = &mut self.vblanks {
            if let Some(target) = self.target.take().filter(|_| outlook.running) {
                let missed = swap.returned > target + vblanks.period() / 2.0;
                self.pad.note(missed);
                self.misses += u64::from(missed);
            }
            // A paused window draws too seldom for its swaps to block.
            if outlook.running {
                vblanks.swapped(swap, gap);
            }
        }
        if outlook.running {
            self.matching.judge(swap.returned, self.verdict(outlook));
        }
    }

    /// The window could not be drawn in.
    pub fn hidden(&mut self, now: f64) {
        (self.last_swap, self.target) = (now, None);
        self.vblanks = self.vblanks.take().map(|vblanks| Vblanks::new(vblanks.nominal));
        self.matching.judge(now, Err(Fallback::Hidden));
    }

    /// What to tell the emulation thread. `None` while the latch is not locked.
    pub fn beat(&self) -> Option<Beat> {
        let vblanks = self.locked()?;
        let period = vblanks.period();
        // A window that has no time to wait takes its frame as soon as the last swap returns.
        let (budget, build) = if self.budget() + MS < period {
            (self.budget(), self.builds.slowest())
        } else {
            (period, period)
        };
        let (tick, vblank) = (vblanks.last.tick, vblanks.last.time);
        Some(Beat { tick, vblank, period, budget, build, matched: self.matched() })
    }

    pub fn is_locked(&self) -> bool {
        self.locked().is_some()
    }

    /// The display's period, as well as it is known.
    pub fn period(&self) -> Option<f64> {
        self.vblanks.as_ref().map(Vblanks::period)
    }

    /// Why the game does not keep the display's time, if it was asked to.
    pub fn fallback(&self) -> Option<Fallback> {
        self.matching.state.err().filter(|_| self.choices.pacing == Pacing::Display)
    }

    /// A fallback that has lasted, once.
    pub fn take_notice(&mut self) -> Option<Fallback> {
        self.fallback().and_then(|_| self.matching.take_notice(self.last_swap))
    }

    /// Swaps that came too late for the vblank that they waited for.
    pub fn misses(&self) -> u64 {
        self.misses
    }

    fn verdict(&self, outlook: &Outlook) -> Result<Match, Fallback> {
        let unless = |fault: bool, reason| if fault { Err(reason) } else { Ok(()) };
        unless(!outlook.normal_speed, Fallback::Speed)?;
        unless(!self.choices.vsync, Fallback::VsyncOff)?;
        unless(!self.choices.latch, Fallback::LatchOff)?;
        let vblanks = self.vblanks.as_ref().ok_or(Fallback::UnknownRate)?;
        let matched = matching::fit(vblanks.period(), outlook.length)?;
        unless(vblanks.free_swaps > 0, Fallback::NoVsync)?;
        unless(!vblanks.locked, Fallback::Unsteady)?;
        Ok(matched)
    }

    fn matched(&self) -> Option<Match> {
        self.matching.state.ok().filter(|_| self.choices.pacing == Pacing::Display)
    }

    fn budget(&self) -> f64 {
        self.builds.slowest() + self.pad.value
    }

    /// The vblanks, if every one is to be drawn for.
    fn tracked(&self) -> Option<&Vblanks> {
        self.vblanks.as_ref().filter(|_| self.choices.vsync && self.choices.pacing != Pacing::Variable)
    }

    fn locked(&self) -> Option<&Vblanks> {
        self.tracked().filter(|vblanks| vblanks.locked && self.choices.latch)
    }
}
