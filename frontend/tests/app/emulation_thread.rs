//! The emulator's handle, through both drivers.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use onca::emu::{Driver, Emulator, Runner, Wedged, sound};
use onca::pacing::Speed;
use onca_core::{Buttons, Options};

use crate::common::{demo, wait_until};

const DRIVERS: [Driver; 2] = [Driver::Inline, Driver::Threaded];

fn load_demo(emulator: &mut Emulator) {
    let content = demo().content;
    emulator.call(|runner| _ = runner.load(content, Options::default(), Default::default())).unwrap();
}

fn paused_demo(driver: Driver) -> Emulator {
    let mut emulator = Emulator::start(driver, None);
    emulator.send(|runner| runner.set_paused(true));
    load_demo(&mut emulator);
    emulator
}

fn serial(emulator: &mut Emulator) -> u64 {
    emulator.pump().unwrap();
    emulator.frame().map_or(0, |frame| frame.serial)
}

fn halt_in_next_frame(emulator: &mut Emulator) {
    let halt = |runner: &mut Runner| {
        let jaguar = runner.jaguar().unwrap();
        jaguar.halt_at(jaguar.now() + 10_000);
        runner.run_frame();
    };
    emulator.call(halt).unwrap();
    assert!(emulator.status().halted);
}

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

#[test]
fn both_drivers_draw_the_same_frames_for_the_same_taps() {
    let pictures = |driver, tap: Buttons| -> Vec<Vec<u32>> {
        let mut emulator = paused_demo(driver);
        let frame = |index: u64| {
            // Down and up again before the frame starts.
            emulator.pads.set([if index % 40 == 39 { tap } else { Buttons::empty() }, Buttons::empty()]);
            emulator.pads.set(Default::default());
            let sequence = emulator.pads.publish();
            emulator.call(Runner::run_frame).unwrap();
            let frame = emulator.frame().unwrap();
            assert_eq!((frame.serial, frame.input), (index + 1, sequence));
            frame.pixels.clone()
        };
        (0..300)
            .map(frame)
            .enumerate()
            .filter(|(index, _)| index % 10 == 9)
            .map(|(_, pixels)| pixels)
            .collect()
    };
    let [inline, threaded] = DRIVERS.map(|driver| pictures(driver, Buttons::A | Buttons::LEFT));
    assert!(inline == threaded);
    assert!(inline != pictures(Driver::Inline, Buttons::empty()), "the taps changed nothing");
}

#[test]
fn commands_run_once_each_in_order_and_a_call_sees_them_all() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused_demo(driver), Log::default());
        emulator.send(|runner| runner.set_paused(false));
        (0..1000).for_each(|entry| emulator.send(log.note(entry)));
        emulator.call(log.note(1000)).unwrap();
        assert!(log.entries().into_iter().eq(0..=1000));
    }
}

#[test]
fn a_halt_holds_frame_commands_and_serves_debug_ones() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused_demo(driver), Log::default());
        halt_in_next_frame(&mut emulator);
        emulator.send(log.note(3));
        emulator.debug_call(log.note(1)).unwrap();
        emulator.debug_call(log.note(2)).unwrap();
        assert!(emulator.frame().is_none());
        emulator.debug_call(Runner::resume).unwrap();
        emulator.call(log.note(4)).unwrap();
        assert_eq!((log.entries(), serial(&mut emulator)), (vec![1, 2, 3, 4], 1));
    }
}

#[test]
fn stopping_during_a_halt_still_runs_what_is_queued() {
    for driver in DRIVERS {
        let (mut emulator, log) = (paused_demo(driver), Log::default());
        halt_in_next_frame(&mut emulator);
        emulator.send(log.note(1));
        drop(emulator);
        assert_eq!(log.entries(), [1]);
    }
}

#[test]
fn no_frame_outlives_its_game_and_serials_keep_rising() {
    for driver in DRIVERS {
        let mut emulator = paused_demo(driver);
        emulator.call(Runner::run_frame).unwrap();
        assert_eq!(serial(&mut emulator), 1);
        load_demo(&mut emulator);
        assert!(emulator.frame().is_none());
        emulator.call(Runner::run_frame).unwrap();
        assert_eq!(serial(&mut emulator), 2);
        emulator.call(Runner::unload).unwrap();
        assert!(emulator.frame().is_none());
    }
}

#[test]
fn frames_run_by_themselves_until_a_pause() {
    for driver in DRIVERS {
        let mut emulator = paused_demo(driver);
        emulator.send(|runner| runner.set_paused(false));
        wait_until("frames run", || serial(&mut emulator) >= 5);
        emulator.call(|runner| runner.set_paused(true)).unwrap();
        let last = serial(&mut emulator);
        std::thread::sleep(Duration::from_millis(300));
        assert_eq!(serial(&mut emulator), last);
    }
}

#[test]
fn sound_is_dropped_when_muted_or_in_fast_forward_and_flushed_by_a_state() {
    let mut emulator = paused_demo(Driver::Inline);
    let (writer, mut reader) = sound::channel(48_000).unwrap();
    emulator.send(|runner| runner.set_sound(writer));
    let mut is_heard = |before: fn(&mut Runner), after: fn(&mut Runner)| {
        emulator.send(before);
        (0..60).for_each(|_| emulator.send(Runner::run_frame));
        emulator.send(after);
        reader.pairs().take(96_000).filter(|pair| pair[0] != 0.0).count() > 0
    };
    let reload =
        |runner: &mut Runner| runner.save_state().and_then(|state| runner.load_state(&state)).unwrap();
    assert!(is_heard(|_| {}, |_| {}));
    assert!(!is_heard(|runner| runner.set_muted(true), |runner| runner.set_muted(false)));
    assert!(!is_heard(
        |runner| runner.set_speed(Speed::Times(4.0)),
        |runner| runner.set_speed(Speed::Normal)
    ));
    assert!(!is_heard(|_| {}, reload));
    assert!(is_heard(|_| {}, |_| {}));
}

#[test]
fn a_thread_that_hangs_is_abandoned() {
    let (mut emulator, log) = (paused_demo(Driver::Threaded), Log::default());
    let (release, hang) = std::sync::mpsc::channel::<()>();
    assert_eq!(emulator.call(move |_| hang.recv().ok()), Err(Wedged));
    drop(release);
    assert_eq!((emulator.call(log.note(1)), emulator.pump()), (Err(Wedged), Err(Wedged)));
    drop(emulator);
    assert!(log.entries().is_empty());
}

#[test]
fn a_thread_that_dies_is_noticed() {
    let mut emulator = paused_demo(Driver::Threaded);
    emulator.send(|_| panic!("a fault in the core"));
    wait_until("the death is noticed", || emulator.pump() == Err(Wedged));
}
