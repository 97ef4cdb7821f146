//! The time-constraint policy, or else the highest quality of service.

use std::io;

use libc::{
    KERN_SUCCESS, THREAD_STANDARD_POLICY, THREAD_TIME_CONSTRAINT_POLICY, THREAD_TIME_CONSTRAINT_POLICY_COUNT,
    qos_class_t, thread_time_constraint_policy,
};
use mach2::mach_time::{mach_timebase_info, mach_timebase_info_data_t};

use super::Broker;

/// The calling thread has real-time scheduling until it drops this.
pub struct Claim {
    pub name: &'static str,
}

impl Claim {
    pub fn make(period: f64, _broker: Option<Broker>) -> io::Result<Self> {
        let mut base = mach_timebase_info_data_t { numer: 1, denom: 1 };
        // SAFETY: the structure outlives the call.
        unsafe { mach_timebase_info(&mut base) };
        let share = |part: f64| (part * period * 1e9 * f64::from(base.denom) / f64::from(base.numer)) as u32;
        let policy = thread_time_constraint_policy {
            period: share(1.0),
            computation: share(0.3),
            constraint: share(0.6),
            preemptible: 1,
        };
        if set_policy(THREAD_TIME_CONSTRAINT_POLICY, policy, THREAD_TIME_CONSTRAINT_POLICY_COUNT) {
            return Ok(Self { name: "the time-constraint policy" });
        }
        match mark_interactive() {
            0 => Ok(Self { name: "user-interactive quality of service" }),
            code => Err(io::Error::from_raw_os_error(code)),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        set_policy(THREAD_STANDARD_POLICY, 0, 0);
    }
}

/// Returns an error number, or 0.
pub fn mark_interactive() -> i32 {
    // SAFETY: it takes plain values, and acts on the calling thread.
    unsafe { libc::pthread_set_qos_class_self_np(qos_class_t::QOS_CLASS_USER_INTERACTIVE, 0) }
}

fn set_policy<P>(flavour: i32, mut policy: P, words: u32) -> bool {
    assert!(words as usize * size_of::<i32>() <= size_of::<P>());
    // SAFETY: the port is the calling thread's, and the policy has the words that are read from it.
    unsafe {
        let thread = libc::pthread_mach_thread_np(libc::pthread_self());
        libc::thread_policy_set(thread, flavour as u32, (&raw mut policy).cast(), words) == KERN_SUCCESS
    }
}
