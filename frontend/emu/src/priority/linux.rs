//! The lowest round-robin priority, which is above every ordinary thread and below any sound server.

use std::io;

use libc::{RLIMIT_RTTIME, SCHED_OTHER, SCHED_RESET_ON_FORK, SCHED_RR, SIGXCPU, c_int, pid_t};
use signal_hook::SigId;

use super::Broker;

/// A thread that runs for this long without a rest is sent SIGXCPU. At the hard limit the process is killed.
const SOFT_LIMIT_US: libc::rlim_t = 100_000;

/// The calling thread has real-time scheduling until this is dropped.
pub struct Claim {
    pub name: &'static str,
    thread: pid_t,
    handler: SigId,
}

impl Claim {
    pub fn make(_period: f64, broker: Option<Broker>) -> io::Result<Self> {
        // SAFETY: it takes nothing and cannot fail.
        let thread = unsafe { libc::gettid() };
        // A thread that is stuck in one frame or command cannot step down by itself.
        // SAFETY: the handler makes one system call, and neither locks nor allocates.
        let handler = unsafe { signal_hook::low_level::register(SIGXCPU, move || step_down(thread)) }?;
        let mut claim = Self { name: "real-time scheduling (SCHED_RR)", thread, handler };
        if let Err(error) = schedule(thread, SCHED_RR, 1) {
            if !broker.is_some_and(|ask| ask(thread.into())) {
                return Err(error);
            }
            claim.name = "real-time scheduling (SCHED_RR, from rtkit)";
        }
        limit_spells()?;
        Ok(claim)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        step_down(self.thread);
        signal_hook::low_level::unregister(self.handler);
    }
}

fn step_down(thread: pid_t) {
    schedule(thread, SCHED_OTHER, 0).ok();
}

/// Threads that this one starts, such as the recompiler's, get ordinary scheduling.
fn schedule(thread: pid_t, policy: c_int, sched_priority: c_int) -> io::Result<()> {
    // SAFETY: the kernel's `sched_param` is one integer, which outlives the call.
    let result = unsafe {
        libc::syscall(libc::SYS_sched_setscheduler, thread, policy | SCHED_RESET_ON_FORK, &sched_priority)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// The kernel raises the soft limit each time that it is reached, so it is set with every claim.
fn limit_spells() -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls are given a structure that outlives them.
    let done = unsafe {
        libc::getrlimit(RLIMIT_RTTIME, &mut limit) == 0 && {
            limit.rlim_cur = SOFT_LIMIT_US.min(limit.rlim_max / 2);
            libc::setrlimit(RLIMIT_RTTIME, &limit) == 0
        }
    };
    if done { Ok(()) } else { Err(io::Error::last_os_error()) }
}
