//! Save states replay exactly, and one that is refused changes nothing.

use onca_core::{Jaguar, Options, Region, StateError};

use crate::{both_engines, frame, programs, state};

const HEADER_SIZE: usize = 28;
const CHECKSUM: std::ops::Range<usize> = 20..HEADER_SIZE;

fn running(seed: u64) -> Jaguar {
    let mut jaguar = Jaguar::new(programs::cooperating(seed), Options::default());
    jaguar.run_frame();
    jaguar
}

#[test]
fn a_state_replays_in_the_same_console_and_in_a_new_one() {
    for seed in 0..12 {
        let mut jaguar = running(seed);
        let (saved, expected) = (state(&jaguar), frame(&mut jaguar));
        let [fresh, reference] = both_engines(&programs::cooperating(seed));
        for mut jaguar in [jaguar, fresh, reference] {
            jaguar.load_state(&saved).unwrap();
            assert!(frame(&mut jaguar) == expected, "seed {seed}");
        }
    }
}

#[test]
fn a_state_taken_in_the_middle_of_a_frame_replays() {
    for seed in 0..12 {
        let (mut jaguar, mut other) = (running(seed), running(seed));
        jaguar.halt_at(jaguar.now() + 1000 + 30_000 * seed);
        jaguar.run_frame();
        other.load_state(&state(&jaguar)).unwrap();
        assert!(frame(&mut jaguar).0 == frame(&mut other).0, "seed {seed}");
    }
}

#[test]
fn a_state_brings_its_region_and_has_one_size() {
    let mut pal =
        Jaguar::new(programs::cooperating(3), Options { region: Region::Pal, ..Options::default() });
    let mut jaguar = running(3);
    let places = (jaguar.ram().as_ptr(), jaguar.save_ram().as_ptr());
    pal.run_frame();
    assert_eq!(jaguar.state_size(), pal.state_size());
    jaguar.load_state(&state(&pal)).unwrap();
    assert_eq!(jaguar.region(), Region::Pal);
    assert!(frame(&mut jaguar) == frame(&mut pal));
    assert_eq!((jaguar.ram().as_ptr(), jaguar.save_ram().as_ptr()), places);
}

#[test]
fn a_reset_starts_again_and_keeps_the_saved_games() {
    let mut jaguar = running(4);
    let mut fresh = Jaguar::new(programs::cooperating(4), Options::default());
    jaguar.save_ram_mut()[7] = 42;
    fresh.save_ram_mut()[7] = 42;
    jaguar.reset();
    assert!(frame(&mut jaguar) == frame(&mut fresh));
}

#[test]
fn a_bad_state_is_refused_by_its_cause_and_changes_nothing() {
    let mut jaguar = running(5);
    let good = state(&jaguar);
    let changed = |at: usize, value: u8| [&good[..at], &[good[at] ^ value], &good[at + 1..]].concat();
    jaguar.run_frame();
    let before = state(&jaguar);
    for (bad, cause) in [
        (Vec::new(), StateError::Foreign),
        (b"RZIP and more".repeat(99), StateError::Foreign),
        (good[..12].to_vec(), StateError::Truncated),
        (good[..good.len() - 1].to_vec(), StateError::Truncated),
        (changed(9, 1), StateError::Newer(257)),
        (state(&running(6)), StateError::OtherGame),
        (changed(100, 1), StateError::Damaged),
        (changed(good.len() - 1, 0x80), StateError::Damaged),
    ] {
        assert_eq!(jaguar.load_state(&bad), Err(cause));
        assert!(state(&jaguar) == before);
    }
    assert_eq!(jaguar.save_state(&mut [0; 99]), Err(StateError::NoRoom(good.len())));
}

#[test]
fn a_forged_state_is_refused_or_runs() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut jaguar = running(7);
    let good = state(&jaguar);
    jaguar.run_frame();
    // The bytes that a frame changes, or that are not zero, are where the clocks and counters are.
    let later = state(&jaguar);
    let chips = HEADER_SIZE..good.len() - jaguar.ram().len();
    let live: Vec<usize> = chips.filter(|&at| good[at] != later[at]).collect();
    let (mut refused, [mut forged, mut before, mut after]) = (0, [0, 1, 2].map(|_| good.clone()));
    for _ in 0..200 {
        forged.copy_from_slice(&good);
        for _ in 0..3 {
            forged[live[random.usize(..live.len())] + random.usize(..8)] =
                [0, 0xFF, random.u8(..)][random.usize(..3)];
        }
        let checksum = twox_hash::XxHash3_64::oneshot(&forged[HEADER_SIZE..good.len() - jaguar.ram().len()]);
        forged[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
        jaguar.save_state(&mut before).unwrap();
        if jaguar.load_state(&forged).is_err() {
            refused += 1;
            jaguar.save_state(&mut after).unwrap();
            assert!(after == before);
        }
        let start = jaguar.now();
        jaguar.run_frame();
        assert!(jaguar.now() - start < 3 * Region::Pal.ticks_per_frame());
    }
    assert!((1..200).contains(&refused));
}
