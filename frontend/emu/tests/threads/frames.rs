//! What crosses between the threads in play: input, pictures and sound.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use onca_core::{Buttons, Controls};
use onca_emu::pacing::{Beat, Match, Speed};
use onca_emu::{Alarm, Driver, Emulator, Runner, clock, input, sound};

use crate::common::{DRIVERS, demo, echo, load, next_picture, paused, serial, state, wait_until};

/// A beat that asks for the display's time, as if a vblank had just passed.
fn beat() -> Option<Beat> {
    let (tick, matched) = ((clock::now() * 60.0) as u64, Some(Match { every: 1, ratio: 0.9991 }));
    Some(Beat { tick, vblank: tick as f64 / 60.0, period: 1.0 / 60.0, budget: 0.003, build: 0.002, matched })
}

#[test]
fn both_drivers_draw_the_same_frames_for_the_same_taps() {
    let play = |driver, tap: Buttons| {
        let mut emulator = paused(driver, demo());
        let frame = |index: u64| {
            // Down and up again before the frame starts.
            emulator.pads.set(0, if index % 40 == 39 { tap } else { Buttons::empty() }.into());
            emulator.pads.set(0, Controls::default());
            let sequence = emulator.pads.publish();
            let picture = next_picture(&mut emulator);
            assert_eq!(
                emulator.frame().map(|frame| (frame.serial, frame.input)),
                Some((index + 1, sequence))
            );
            picture
        };
        ((0..300).map(frame).collect::<Vec<_>>(), state(&mut emulator))
    };
    let [inline, threaded] = DRIVERS.map(|driver| play(driver, Buttons::A | Buttons::LEFT));
    assert!(inline == threaded);
    assert!(inline.0 != play(Driver::Inline, Buttons::empty()).0, "the taps changed nothing");
}

#[test]
fn nothing_of_a_game_outlives_it_and_serials_keep_rising() {
    for driver in DRIVERS {
        let mut emulator = paused(driver, echo());
        emulator.send(|runner| runner.set_rewind_budget(16 << 20));
        let untouched: Vec<_> = (0..8).map(|_| next_picture(&mut emulator)).collect();
        emulator.call(|runner| runner.press(0, Buttons::UP, 100)).unwrap();
        assert_eq!((serial(&mut emulator), emulator.snapshot().history), (8, 7));

        load(&mut emulator, echo());
        assert!(emulator.frame().is_none() && emulator.snapshot().history == 0);
        assert!((0..8).map(|_| next_picture(&mut emulator)).eq(untouched));
        assert_eq!(serial(&mut emulator), 16);
        emulator.call(Runner::unload).unwrap();
        assert!(emulator.frame().is_none());
    }
}

#[test]
fn frames_run_by_themselves_until_a_pause() {
    for driver in DRIVERS {
        let mut emulator = paused(driver, echo());
        emulator.send(|runner| runner.set_paused(false));
        wait_until("frames run", || serial(&mut emulator) >= 5);
        emulator.call(|runner| runner.set_paused(true)).unwrap();
        let last = serial(&mut emulator);
        assert!(emulator.timings().map(|timing| timing.serial).eq(1..=last));
        thread::sleep(Duration::from_millis(300));
        assert_eq!((serial(&mut emulator), emulator.snapshot().running), (last, false));
    }
}

#[test]
fn no_frame_tears_with_every_thread_busy() {
    let (mut emulator, done) = (paused(Driver::Threaded, echo()), AtomicBool::new(false));
    let ((writer, mut reader), (push, pushed)) = (sound::channel(44_100).unwrap(), mpsc::channel());
    let alarm = Alarm::start(move || _ = push.send(())).unwrap();
    let bell = alarm.bell();
    emulator.send(|runner| {
        runner.set_bell(bell);
        runner.set_sound(writer);
        runner.set_paused(false);
    });
    wait_until("the program has started", || serial(&mut emulator) > 5);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                reader.pairs().take(441).for_each(drop);
                thread::sleep(Duration::from_millis(10));
            }
        });
        let (mut random, mut colours, mut torn) = (fastrand::Rng::with_seed(1), Vec::new(), false);
        for turn in 0..400 {
            let speed = if turn % 100 < 20 { Speed::Normal } else { Speed::Unthrottled };
            emulator.send(move |runner| runner.set_speed(speed));
            emulator.pads.set(0, random.choice([Buttons::UP, Buttons::LEFT, Buttons::DOWN]).unwrap().into());
            emulator.pads.publish();
            emulator.beat(beat());
            let last = serial(&mut emulator);
            while serial(&mut emulator) == last {
                pushed.recv().unwrap();
                alarm.clear();
            }
            let frame = emulator.frame().unwrap();
            let column = || frame.pixels[frame.width / 2..].iter().step_by(frame.width).skip(10).take(200);
            torn |= column().min() != column().max();
            colours.extend(column().next().filter(|colour| !colours.contains(*colour)).copied());
        }
        done.store(true, Ordering::Relaxed);
        assert!(!torn && colours.len() >= 3, "{colours:x?}");
    });
}

#[test]
fn an_alarm_rings_at_its_time_and_once_until_it_is_cleared() {
    let (push, pushed) = mpsc::channel();
    let alarm = Alarm::start(move || _ = push.send(clock::now())).unwrap();
    let time = clock::now() + 0.02;
    alarm.set(time);
    assert!(pushed.recv().unwrap() >= time);
    (0..100).for_each(|_| alarm.bell()());
    assert!(pushed.recv_timeout(Duration::from_millis(50)).is_err());
    alarm.clear();
    alarm.bell()();
    pushed.recv().unwrap();
}

#[test]
fn motion_is_neither_lost_nor_doubled_however_the_threads_fall() {
    let (mut writer, mut reader) = input::channel();
    let mouse = thread::spawn(move || {
        for step in 1..=20_000 {
            writer.set(0, Controls { motion: [step, -1], ..Controls::default() });
            writer.publish();
        }
    });
    let (mut total, mut finished) = ([0, 0], false);
    while !std::mem::replace(&mut finished, mouse.is_finished()) {
        let motion = reader.poll()[0].motion;
        total = [total[0] + motion[0], total[1] + motion[1]];
    }
    mouse.join().unwrap();
    let rest = reader.poll()[0].motion;
    assert_eq!([total[0] + rest[0], total[1] + rest[1]], [20_000 * 20_001 / 2, -20_000]);
}

#[test]
fn sound_is_dropped_when_muted_or_in_fast_forward_and_flushed_by_a_state() {
    let mut emulator = paused(Driver::Inline, demo());
    let (writer, mut reader) = sound::channel(48_000).unwrap();
    emulator.send(|runner| runner.set_sound(writer));
    let mut is_heard = |before: fn(&mut Runner), after: fn(&mut Runner)| {
        emulator.send(before);
        emulator.advance(30).unwrap();
        emulator.send(after);
        reader.pairs().take(48_000).filter(|pair| pair[0] != 0.0).count() > 0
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
fn a_device_that_takes_no_sound_or_has_gone_does_not_stop_the_game() {
    for is_gone in [false, true] {
        let (mut emulator, (writer, reader)) =
            (paused(Driver::Threaded, echo()), sound::channel(96_000).unwrap());
        let _reader = (!is_gone).then_some(reader);
        emulator.send(|runner| runner.set_sound(writer));
        emulator.send(|runner| runner.set_paused(false));
        wait_until("more has run than the queue is allowed", || serial(&mut emulator) > 70);
    }
}

/// The inline driver runs the thread's own step, on a thread whose allocations can be counted.
#[test]
fn the_steady_frame_loop_allocates_nothing() {
    let mut emulator = paused(Driver::Inline, demo());
    let (writer, mut reader) = sound::channel(44_100).unwrap();
    emulator.send(|runner| {
        runner.set_sound(writer);
        runner.set_run_ahead(1);
        runner.keep_recent_input();
        runner.set_cheats(vec!["1F0000:01".parse().unwrap()]);
        runner.set_rewind_budget(10 << 20);
        runner.set_paused(false);
    });
    let mut play = |emulator: &mut Emulator, frames| {
        let end = serial(emulator) + frames;
        while serial(emulator) < end {
            emulator.pads.publish();
            emulator.beat(beat());
            reader.pairs().take(44).for_each(drop);
            thread::sleep(Duration::from_millis(1));
        }
    };
    play(&mut emulator, 40);
    assert_eq!(allocation_counter::measure(|| play(&mut emulator, 60)).count_total, 0);
    assert!((1..90).contains(&emulator.snapshot().history), "the history never had to make room");
    assert!(emulator.timings().any(|timing| timing.tick.is_some() && timing.level.is_some()));

    // The recompiler allocates while it hands hot code to its worker, and then no more.
    emulator.send(|runner| runner.set_options(Default::default()));
    assert!(allocation_counter::measure(|| play(&mut emulator, 60)).count_total > 0);
    wait_until("it has settled", || allocation_counter::measure(|| play(&mut emulator, 60)).count_total == 0);
}
