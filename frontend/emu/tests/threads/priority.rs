//! Real-time scheduling on Linux. Whether it is granted depends on who runs the tests, and both are checked.

use std::thread;

use onca_emu::pacing::Speed;
use onca_emu::{Driver, Emulator, Event, clock};

use crate::common::{echo, paused, serial, wait_until};

/// The calling thread's.
fn policy() -> i32 {
    let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
    status.rsplit_once(") ").unwrap().1.split(' ').nth(38).unwrap().parse().unwrap()
}

fn is_real_time(emulator: &mut Emulator) -> bool {
    emulator.call(|_| policy() == libc::SCHED_RR).unwrap()
}

#[test]
fn it_is_logged_is_never_inherited_and_is_given_up_by_a_thread_that_does_not_rest() {
    let mut emulator = paused(Driver::Threaded, echo());
    emulator.send(|runner| runner.ask_for_real_time(Some(|_| false)));
    let mut line = None;
    wait_until("the answer is logged", || {
        line = emulator.events().next();
        line.is_some()
    });
    let granted = matches!(&line, Some(Event::Log(_, line)) if line.contains("SCHED_RR"));
    assert_eq!(is_real_time(&mut emulator), granted, "{line:?}");
    assert_eq!(emulator.call(|_| thread::spawn(policy).join().unwrap()).unwrap(), libc::SCHED_OTHER);

    // Stuck in one command, where only the kernel's signal can reach it.
    let stuck = emulator.request(|_| {
        let start = clock::thread_time();
        while policy() == libc::SCHED_RR && clock::thread_time() < start + 0.5 {}
        policy()
    });
    assert_eq!(stuck.recv(), Ok(libc::SCHED_OTHER));
    wait_until("it is taken up again", || is_real_time(&mut emulator) == granted);

    emulator.send(|runner| runner.set_speed(Speed::Unthrottled));
    emulator.send(|runner| runner.set_paused(false));
    wait_until("it is given up", || serial(&mut emulator) > 0 && !is_real_time(&mut emulator));
}
