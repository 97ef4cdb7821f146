//! Real-time scheduling, so that a frame starts on time whatever else the computer is doing. A refusal is never
//! an error: the thread goes on as an ordinary one.

#![allow(unsafe_code, reason = "scheduling is asked for through each system's C interface")]

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use crate::clock::{self, MS};
pub(crate) use system::Claim;

/// Asks a service, such as rtkit, to give the Linux thread with this id real-time scheduling.
pub type Broker = fn(i64) -> bool;

/// A thread that works for this long without a rest would starve others, the window's and the sound's among them.
const LONGEST_SPELL: f64 = 50.0 * MS;
/// A shorter wait may not have left the processor at all.
const SHORTEST_REST: f64 = 0.1 * MS;
/// How long after such a spell it asks again.
const PROBATION: f64 = 2.0;

/// Tells macOS that this thread serves the user, however the app was launched. Other systems assume it.
pub fn mark_interactive() {
    #[cfg(target_os = "macos")]
    system::mark_interactive();
}

/// Holds a [`Claim`] for as long as the thread rests between its frames.
pub(crate) struct RealTime {
    broker: Option<Broker>,
    /// With the period that it was made for.
    claim: Option<(Claim, f64)>,
    ask_at: f64,
    /// The thread's processor time at its last rest.
    rested: f64,
    reported: bool,
}

impl RealTime {
    pub fn new(broker: Option<Broker>) -> Self {
        Self { broker, claim: None, ask_at: 0.0, rested: 0.0, reported: false }
    }

    /// Call this after every wait. The first time that it asks, it returns a line for the log.
    pub fn tend(&mut self, slept: f64, period: f64) -> Option<String> {
        let (now, used) = (clock::now(), clock::thread_time());
        if used - self.rested > LONGEST_SPELL {
            (self.claim, self.ask_at) = (None, self.ask_at.max(now + PROBATION));
        }
        if slept >= SHORTEST_REST {
            self.rested = used;
        }
        self.claim.take_if(|(_, claimed)| *claimed != period);
        if self.claim.is_some() || now < self.ask_at {
            return None;
        }

        let answer = Claim::make(period, self.broker);
        let line = (!std::mem::replace(&mut self.reported, true)).then(|| match &answer {
            Ok(claim) => format!("the emulation thread has {}", claim.name),
            Err(error) => format!("the emulation thread has ordinary scheduling: {error}"),
        });
        match answer {
            Ok(claim) => self.claim = Some((claim, period)),
            Err(_) => self.ask_at = f64::INFINITY,
        }
        line
    }
}
