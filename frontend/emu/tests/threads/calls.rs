//! Commands and calls: their order, halts, quitting, and a thread that hangs or dies.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use onca_emu::{Driver, Emulator, Event, Halted, Patience, Runner, Wedged};

use crate::common::{DRIVERS, echo, paused, plan_halt, serial, wait_until};

/// Records which commands have run, in order.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u32>>>);

impl Log {
    fn note(&self, entry: u32) -> impl FnOnce(&mut Runner) + use<> {
        let log = self.clone();
        move |_| log.0.lock().unwrap().push(entry)
    }

    fn entries(&self) -> Vec<u32> {
        self.0.lock().unwrap().clone()
    }
}

fn run_into_a_halt(runner: &mut Runner) {
    plan_halt(runner);
    runner.run_frame();
}

/// Returns the halt's serial.
fn halt(emulator: &mut Emulator) -> u64 {
    emulator.call(run_into_a_halt).unwrap();
    emulator.snapshot().halt.unwrap().serial
}

fn resume(emulator: &mut Emulator, halt: u64) {
    emulator.debug_call(move |runner| runner.resume(halt)).unwrap();
}

#[test]
fn commands_run_once_each_in_order_and_a_call_sees_them_all() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused(driver, echo()), Log::default());
        emulator.send(|runner| runner.set_paused(false));
        (0..1000).for_each(|entry| emulator.send(log.note(entry)));
        emulator.call(log.note(1000)).unwrap();
        assert!(log.entries().into_iter().eq(0..=1000));
    }
}

#[test]
fn a_failed_command_becomes_an_event_in_its_turn_and_the_thread_carries_on() {
    for driver in DRIVERS {
        let mut emulator = paused(driver, echo());
        emulator.send(|runner| runner.tell(Event::Message("first".into())));
        emulator.attempt(|runner| runner.load_state(b"nonsense"));
        emulator.advance(1).unwrap();
        let events: Vec<_> = emulator.events().collect();
        assert!(matches!(events[..], [Event::Message(_), Event::Failed(_)]), "{events:?}");
    }
}

#[test]
fn a_halt_holds_frame_commands_and_serves_debug_ones() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused(driver, echo()), Log::default());
        let halt = halt(&mut emulator);
        emulator.send(log.note(3));
        emulator.debug_send(log.note(1));
        emulator.debug_call(log.note(2)).unwrap();
        assert!(emulator.frame().is_none());
        resume(&mut emulator, halt);
        emulator.call(log.note(4)).unwrap();
        assert_eq!((log.entries(), serial(&mut emulator)), (vec![1, 2, 3, 4], 1));
    }
}

#[test]
fn a_call_that_is_queued_behind_a_halt_gives_up_and_never_runs() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused(driver, echo()), Log::default());
        emulator.send(run_into_a_halt);
        assert!(emulator.call(log.note(1)).unwrap_err().is::<Halted>());
        emulator.releasing_call(log.note(2)).unwrap();
        assert_eq!((log.entries(), emulator.snapshot().halt), (vec![2], None));
    }
}

#[test]
fn a_late_answer_to_one_halt_does_not_end_the_next() {
    let mut emulator = paused(Driver::Threaded, echo());
    let first = halt(&mut emulator);
    resume(&mut emulator, first);
    let second = halt(&mut emulator);
    resume(&mut emulator, first);
    assert_eq!(emulator.snapshot().halt.map(|halt| halt.serial), Some(second));
}

#[test]
fn an_advance_runs_its_frames_exactly_across_a_halt_and_needs_a_game() {
    for driver in DRIVERS {
        assert_eq!(Emulator::start(driver).advance(1).unwrap_err().to_string(), "no game is running");
        let mut emulator = paused(driver, echo());
        emulator.send(plan_halt);
        assert!(emulator.advance(5).unwrap_err().is::<Halted>());
        let halt = emulator.snapshot().halt.unwrap().serial;
        resume(&mut emulator, halt);
        emulator.advance(0).unwrap();
        assert_eq!(serial(&mut emulator), 5);
    }
}

#[test]
fn quitting_goes_through_every_halt_and_runs_what_is_queued() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused(driver, echo()), Log::default());
        halt(&mut emulator);
        emulator.send(log.note(1));
        emulator.send(run_into_a_halt);
        emulator.send(log.note(2));
        emulator.stop().unwrap();
        assert_eq!(log.entries(), [1, 2]);
    }
}

#[test]
fn a_slow_call_is_attended_until_it_completes() {
    let (mut emulator, (finish, finished)) = (paused(Driver::Threaded, echo()), mpsc::channel());
    let waited = Rc::new(Cell::new(Duration::ZERO));
    let seen = waited.clone();
    emulator.attend_with(move |waited| {
        seen.set(waited);
        if waited > Duration::from_millis(300) {
            finish.send(7).ok();
        }
        Patience::Playing
    });
    assert_eq!(emulator.call(move |_| finished.recv()).unwrap(), Ok(7));
    assert!(waited.get() > Duration::from_millis(300));
}

#[test]
fn a_quit_abandons_a_thread_that_hangs_and_nothing_more_runs_on_it() {
    let (mut emulator, log) = (paused(Driver::Threaded, echo()), Log::default());
    let (release, hang) = mpsc::channel::<()>();
    emulator.send(move |_| _ = hang.recv());
    let queued = emulator.request(log.note(1));
    assert!(emulator.stop().unwrap_err().is::<Wedged>());
    drop(release);
    assert!(queued.recv().is_err());
    assert!(emulator.call(log.note(2)).unwrap_err().is::<Wedged>());
    assert_eq!((emulator.pump(), log.entries()), (Err(Wedged), vec![]));
}

#[test]
fn a_thread_that_dies_is_noticed() {
    let mut emulator = paused(Driver::Threaded, echo());
    emulator.send(|_| panic!("a fault in the core"));
    wait_until("the death is noticed", || emulator.pump() == Err(Wedged));
    assert!(emulator.call(|_| ()).unwrap_err().is::<Wedged>());
}
