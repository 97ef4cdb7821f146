//! Run-ahead, rewind and stepping.

use onca_core::Buttons;
use onca_emu::{Driver, Emulator, Event, Halted, Runner, sound};

use crate::common::{DRIVERS, demo, echo, next_picture, paused, picture, plan_halt, state, wait_until};

const BUDGET: usize = 32 << 20;

fn hold(emulator: &mut Emulator, buttons: Buttons) {
    emulator.pads.set(0, buttons.into());
    emulator.pads.publish();
}

/// Plays these frames of a script in which the buttons keep changing.
fn play(emulator: &mut Emulator, frames: std::ops::Range<usize>) -> Vec<u64> {
    let script = [Buttons::LEFT, Buttons::A, Buttons::empty(), Buttons::UP | Buttons::B, Buttons::C];
    let frame = |index: usize| {
        hold(emulator, script[index / 3 % script.len()]);
        next_picture(emulator)
    };
    frames.map(frame).collect()
}

fn has_saved(emulator: &mut Emulator) -> bool {
    emulator.call(|runner| runner.jaguar().unwrap().save_ram().starts_with(&[0xCA, 0x75])).unwrap()
}

#[test]
fn run_ahead_shows_a_press_that_many_frames_sooner_and_saves_no_sooner() {
    for driver in DRIVERS {
        let frames_until_shown_and_saved = |ahead| {
            let mut emulator = paused(driver, echo());
            emulator.send(move |runner| runner.set_run_ahead(ahead));
            emulator.advance(10).unwrap();
            let before = next_picture(&mut emulator);
            hold(&mut emulator, Buttons::A);
            let after: Vec<_> =
                (0..10).map(|_| (next_picture(&mut emulator), has_saved(&mut emulator))).collect();
            (
                after.iter().position(|&(picture, _)| picture != before),
                after.iter().position(|&(_, saved)| saved),
            )
        };
        let (Some(lag), saved @ Some(_)) = frames_until_shown_and_saved(0) else {
            panic!("the press did nothing")
        };
        for ahead in 1..=4 {
            assert_eq!(frames_until_shown_and_saved(ahead), (Some(lag - ahead as usize), saved));
        }
    }
}

#[test]
fn run_ahead_changes_neither_the_sound_nor_the_game() {
    let outcome = |ahead| {
        let (mut emulator, (writer, mut reader)) =
            (paused(Driver::Threaded, demo()), sound::channel(48_000).unwrap());
        emulator.send(move |runner| {
            runner.set_sound(writer);
            runner.set_run_ahead(ahead);
        });
        play(&mut emulator, 0..45);
        (reader.pairs().take(48_000).collect::<Vec<_>>(), state(&mut emulator))
    };
    let plain = outcome(0);
    assert!(plain.0.iter().any(|pair| pair[0].abs() > 0.01));
    assert!(outcome(1) == plain && outcome(4) == plain);
}

#[test]
fn a_halt_comes_in_its_real_frame_and_not_in_one_that_is_run_ahead() {
    let mut emulator = paused(Driver::Inline, echo());
    emulator.advance(1).unwrap();
    emulator.send(|runner| {
        runner.set_run_ahead(4);
        let jaguar = runner.jaguar().unwrap();
        jaguar.halt_at(jaguar.now() + jaguar.region().ticks_per_frame() * 5 / 2);
    });
    emulator.advance(2).unwrap();
    assert!(emulator.advance(1).unwrap_err().is::<Halted>());
}

#[test]
fn rewinding_shows_the_same_frames_backwards_and_replaying_gives_them_again() {
    for (driver, ahead) in DRIVERS.into_iter().zip([0, 1]) {
        let mut emulator = paused(driver, demo());
        emulator.send(move |runner| {
            runner.set_rewind_budget(BUDGET);
            runner.set_run_ahead(ahead);
        });
        let (forwards, end) = (play(&mut emulator, 0..60), state(&mut emulator));
        hold(&mut emulator, Buttons::DOWN);
        let mut step_back = || {
            // In one command, because a console that is rewinding runs by itself.
            emulator.send(|runner| {
                runner.set_rewinding(true);
                runner.run_frame();
                runner.set_rewinding(false);
            });
            picture(&mut emulator)
        };
        assert!((0..25).map(|_| step_back()).eq(forwards[34..59].iter().copied().rev()));
        assert_eq!(play(&mut emulator, 35..60), forwards[35..]);
        assert!(state(&mut emulator) == end);
    }
}

#[test]
fn rewinding_runs_in_a_pause_passes_a_halt_and_a_reset_and_stops_at_the_first_frame() {
    let mut emulator = paused(Driver::Threaded, echo());
    emulator.send(|runner| runner.set_rewind_budget(BUDGET));
    play(&mut emulator, 0..1);
    let first = state(&mut emulator);
    play(&mut emulator, 1..10);
    emulator.send(plan_halt);
    emulator.advance(1).unwrap_err();
    emulator.releasing_call(|runner| runner.jaguar().unwrap().reset()).unwrap();
    play(&mut emulator, 0..5);

    emulator.send(|runner| runner.set_rewinding(true));
    wait_until("the history ends", || emulator.events().any(|event| matches!(event, Event::Message(_))));
    assert!(state(&mut emulator) == first && !emulator.snapshot().running);
}

#[test]
fn a_redraw_shows_the_next_frame_and_leaves_the_console_where_it_was() {
    let mut emulator = paused(Driver::Threaded, demo());
    emulator.advance(20).unwrap();
    let before = state(&mut emulator);
    emulator.attempt(Runner::redraw);
    let shown = picture(&mut emulator);
    assert!(state(&mut emulator) == before);
    assert_eq!(next_picture(&mut emulator), shown);
}
