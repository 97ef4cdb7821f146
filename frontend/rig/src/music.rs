//! Judges a recording by finding pieces of it in the sound that the core makes for the demo.

use onca_core::io::content::recognise;
use onca_core::{Jaguar, Options};

const RATE: usize = 48_000;
/// Both sides are averaged down by this much, which keeps the search short.
const THINNING: usize = 8;
/// 40 ms: long enough to be particular to the tune, and too short for the two clocks to drift apart in.
const PIECE: usize = RATE / 25 / THINNING;
/// The correlation from which a piece counts as found.
const LIKENESS: f32 = 0.9;

pub const PIECES: usize = 6;

/// From the first sound to the last.
pub fn without_silent_ends(recording: &[f32]) -> &[f32] {
    let sounds = |sample: &f32| *sample != 0.0;
    let start = recording.iter().position(sounds).expect("the recording is silent");
    &recording[start..=recording.iter().rposition(sounds).unwrap()]
}

pub fn longest_silence_ms(recording: &[f32]) -> usize {
    recording.split(|&sample| sample != 0.0).map(<[f32]>::len).max().unwrap_or(0) * 1000 / RATE
}

/// How many of [`PIECES`] pieces, spread over the recording, are in the demo's tune.
pub fn pieces_found(recording: &[f32]) -> usize {
    // A recording starts with the tune, and gaps in it only put it behind.
    let tune = thinned(&demo_sound(recording.len() + RATE));
    // A machine too busy to keep up leaves gaps, which are not what is being judged here.
    let recording = thinned(recording);
    let whole: Vec<_> =
        recording.as_chunks::<PIECE>().0.iter().filter(|piece| !piece.contains(&0.0)).collect();
    let pieces = (0..PIECES).filter_map(|index| whole.get((2 * index + 1) * whole.len() / (2 * PIECES)));
    pieces.filter(|piece| tune.windows(PIECE).any(|part| correlation(&piece[..], part) > LIKENESS)).count()
}

fn demo_sound(length: usize) -> Vec<f32> {
    let demo = recognise(&onca_test_roms::demo()).unwrap();
    let (mut jaguar, mut sound) = (Jaguar::new(demo, Options::default()), Vec::new());
    while sound.len() < length {
        jaguar.run_frame();
        sound.extend(jaguar.audio().iter().map(|&[left, right]| f32::from(left) + f32::from(right)));
    }
    sound
}

fn thinned(sound: &[f32]) -> Vec<f32> {
    sound.as_chunks::<THINNING>().0.iter().map(|run| run.iter().sum()).collect()
}

fn correlation(first: &[f32], second: &[f32]) -> f32 {
    let (mut both, mut first_power, mut second_power) = (0.0, 0.0, 0.0);
    for (a, b) in first.iter().zip(second) {
        both += a * b;
        first_power += a * a;
        second_power += b * b;
    }
    both / (first_power * second_power).sqrt()
}

#[test]
fn the_tune_is_found_and_the_same_tune_off_pitch_is_not() {
    let tune = demo_sound(2 * RATE);
    let at_speed = |speed: f32| -> Vec<_> {
        (RATE / 2..RATE * 3 / 2).map(|at| tune[(at as f32 * speed) as usize]).collect()
    };
    assert_eq!(pieces_found(&at_speed(1.001)), PIECES);
    assert!(pieces_found(&at_speed(1.09)) < PIECES / 2);
}
