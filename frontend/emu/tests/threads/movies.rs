//! Movies and cheats.

use onca_core::options::Engine;
use onca_core::{Buttons, Device, Jaguar, Options};
use onca_emu::movie::{Movie, Reel};
use onca_emu::{Driver, Emulator, Event, Runner};

use crate::common::{demo, echo, next_picture, paused, state};

/// Plays with seeded presses, and does something else to the console at each fifth of the way.
fn record(emulator: &mut Emulator, frames: u64) -> Movie {
    let mut random = fastrand::Rng::with_seed(8);
    emulator.advance(3).unwrap();
    let early = state(emulator);
    emulator.attempt(Runner::record_movie);
    for frame in 1..=frames {
        if random.u8(..8) == 0 {
            emulator.pads.set(0, Buttons::from_bits_truncate(random.u32(..)).into());
            emulator.pads.publish();
        }
        emulator.advance(1).unwrap();
        let early = early.clone();
        match frame.is_multiple_of(frames / 5).then(|| frame / (frames / 5)) {
            Some(1) => emulator.attempt(move |runner| runner.load_state(&early)),
            Some(2) => emulator.send(|runner| runner.set_cheats(vec!["1F0000:CA75".parse().unwrap()])),
            Some(3) => emulator.attempt(|runner| runner.jaguar().map(Jaguar::reset)),
            Some(4) => emulator.attempt(|runner| runner.jaguar().map(drop)),
            _ => {}
        }
    }
    emulator.call(Runner::finish_movie).unwrap().unwrap()
}

/// Returns whether it ended as it should.
fn replay(emulator: &mut Emulator, movie: Movie) -> bool {
    let frames = movie.frames();
    emulator.call(|runner| runner.play_movie(movie)).unwrap().unwrap();
    emulator.advance(frames - 1).unwrap();
    assert_eq!(emulator.snapshot().reel, Reel::Playing);
    emulator.advance(1).unwrap();
    assert_eq!(emulator.snapshot().reel, Reel::Idle);
    matches!(emulator.events().last(), Some(Event::Message(_)))
}

#[test]
fn a_movie_replays_through_states_cheats_and_resets_whatever_the_players_own_settings() {
    let mut recorded = paused(Driver::Inline, demo());
    let movie = record(&mut recorded, 100);
    assert_eq!((movie.frames(), movie.takes.len()), (100, 4), "a look at the console must not cut the take");

    let mut emulator = paused(Driver::Threaded, demo());
    let options = Options { engine: Engine::Reference, ports: [Device::Rotary; 2], ..Options::default() };
    emulator.send(move |runner| {
        runner.set_options(options);
        runner.set_cheats(vec!["1F0002:01".parse().unwrap()]);
        runner.set_run_ahead(1);
    });
    emulator.pads.set(0, Buttons::A.into());
    emulator.pads.publish();
    assert!(replay(&mut emulator, movie.clone()));

    let mut wrong = movie;
    wrong.takes[3].input.iter_mut().for_each(|(_, players)| players[0].buttons ^= Buttons::LEFT);
    assert!(!replay(&mut emulator, wrong));
}

#[test]
fn a_movie_with_a_bad_take_changes_nothing() {
    let mut emulator = paused(Driver::Inline, echo());
    let mut movie = record(&mut emulator, 10);
    movie.takes[1].state[100] ^= 1;
    let before = state(&mut emulator);
    let refusal = emulator.call(|runner| runner.play_movie(movie)).unwrap().unwrap_err();
    assert!(refusal.to_string().contains("damaged") && state(&mut emulator) == before, "{refusal}");
}

#[test]
fn the_recent_past_replays_after_a_rewind_and_its_oldest_frames_are_forgotten() {
    let mut emulator = paused(Driver::Inline, echo());
    emulator.send(Runner::keep_recent_input);
    emulator.advance(3700).unwrap();
    assert_eq!(emulator.call(Runner::movie).unwrap().unwrap().frames(), 1900);
    emulator.send(|runner| runner.set_rewind_budget(16 << 20));
    for rewinding in [false, true, false] {
        emulator.send(move |runner| runner.set_rewinding(rewinding));
        emulator.advance(if rewinding { 2 } else { 5 }).unwrap();
    }
    let movie = emulator.call(Runner::movie).unwrap().unwrap();
    assert_eq!(movie.frames(), 110);
    assert!(replay(&mut paused(Driver::Inline, echo()), movie));
}

#[test]
fn a_cheat_is_written_before_each_frame_and_goes_with_its_game() {
    let mut emulator = paused(Driver::Inline, echo());
    let word = |emulator: &mut Emulator| {
        emulator.attempt(|runner| runner.jaguar().map(|jaguar| jaguar.ram_mut()[0x1F_0000] = 0));
        next_picture(emulator);
        emulator.call(|runner| runner.peek().unwrap().ram()[0x1F_0000]).unwrap()
    };
    emulator.send(|runner| runner.set_cheats(vec!["1F0000:63".parse().unwrap()]));
    assert_eq!([word(&mut emulator), word(&mut emulator)], [0x63; 2]);
    crate::common::load(&mut emulator, echo());
    assert_eq!(word(&mut emulator), 0);
}
