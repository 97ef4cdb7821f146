//! Runs the desktop app as a player would, on a Linux desktop of its own. It is for tests and benchmarks, so
//! whatever goes wrong is a panic.

mod desktop;
pub mod music;

use std::time::{Duration, Instant};

pub use desktop::{App, Desktop, Process};

/// Generous, because a test waits this long only when it is about to fail.
const DEADLINE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The number after the first `name=` in what the app has printed.
#[track_caller]
pub fn figure(log: &str, name: &str) -> f64 {
    let text = log.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    text.unwrap_or_else(|| panic!("no {name} in {log}")).parse().unwrap()
}
