//! The one clock that every thread tells the time by, in seconds.

use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

/// A millisecond.
pub const MS: f64 = 0.001;
/// No wait lasts longer without a look round. Whatever needs a thread wakes it, so this is only a backstop.
const LONGEST_WAIT: f64 = 250.0 * MS;
/// A parked thread's timer is this coarse on Windows. Its sleeps are exact, but nothing can cut them short.
const PARKING_ERROR: f64 = if cfg!(windows) { 2.0 * MS } else { 0.0 };

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

pub fn now() -> f64 {
    ORIGIN.elapsed().as_secs_f64()
}

/// The processor time that this thread has used.
pub fn thread_time() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}

/// The processor time that all threads have used.
pub fn process_time() -> f64 {
    cpu_time::ProcessTime::now().as_duration().as_secs_f64()
}

pub fn sleep_until(time: f64) {
    thread::sleep(Duration::from_secs_f64((time - now()).max(0.0)));
}

/// Returns by `time`, or once the thread is unparked, or sooner: call it in a loop.
pub(crate) fn park_until(time: f64) {
    let left = (time - now()).min(LONGEST_WAIT);
    if left > PARKING_ERROR {
        thread::park_timeout(Duration::from_secs_f64(left - PARKING_ERROR));
    } else if left > 0.0 {
        thread::sleep(Duration::from_secs_f64(left.min(0.25 * MS)));
    }
}
