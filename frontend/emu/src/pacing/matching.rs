//! Decides whether the game can keep the display's time, and when to tell the player that it cannot.

use super::Match;

/// The most that the game's speed is changed by.
const TOLERANCE: f64 = 0.003;
const SWAPS_TO_ENTER: u32 = 120;
/// How long a reason must last to be worth a notice.
const NOTICE_AFTER: f64 = 2.0;

/// Why the game keeps its own time when it was asked to keep the display's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fallback {
    #[error("measuring the display")]
    Settling,
    #[error("not at normal speed")]
    Speed,
    #[error("the window is hidden")]
    Hidden,
    #[error("vsync is off")]
    VsyncOff,
    #[error("the late latch is off")]
    LatchOff,
    #[error("the display gives no refresh rate")]
    UnknownRate,
    #[error("the display's rate does not fit the game's")]
    Rate,
    #[error("the display is asleep or ignores vsync")]
    NoVsync,
    #[error("the display's timing is unsteady")]
    Unsteady,
}

/// How a display of this period can show frames of this length evenly.
pub fn fit(period: f64, length: f64) -> Result<Match, Fallback> {
    let every = (length / period).round();
    let ratio = length / (every * period);
    ((ratio - 1.0).abs() <= TOLERANCE).then_some(Match { every: every as u32, ratio }).ok_or(Fallback::Rate)
}

pub struct Matching {
    pub state: Result<Match, Fallback>,
    good_swaps: u32,
    /// When the state last changed.
    since: f64,
    announced: Option<Fallback>,
}

impl Matching {
    pub fn new() -> Self {
        Self { state: Err(Fallback::Settling), good_swaps: 0, since: 0.0, announced: None }
    }

    /// `verdict` is how things stand at this swap.
    pub fn judge(&mut self, now: f64, verdict: Result<Match, Fallback>) {
        self.good_swaps = if verdict.is_ok() { self.good_swaps.saturating_add(1) } else { 0 };
        let state = verdict
            .and_then(|it| (self.good_swaps >= SWAPS_TO_ENTER).then_some(it).ok_or(Fallback::Settling));
        if state.err() != self.state.err() {
            self.since = now;
        }
        self.state = state;
        self.announced.take_if(|_| state.is_ok());
    }

    pub fn take_notice(&mut self, now: f64) -> Option<Fallback> {
        let reason = self.state.err().filter(|_| now - self.since >= NOTICE_AFTER)?;
        let expected = matches!(reason, Fallback::Settling | Fallback::Speed | Fallback::Hidden);
        (!expected && self.announced.replace(reason) != Some(reason)).then_some(reason)
    }
}
