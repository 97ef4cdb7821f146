//! From the transmit registers to the host's samples.

use std::f64::consts::TAU;

use super::*;

const FRAME: Tick = Region::Ntsc.ticks_per_frame();

fn playing(region: Region, sclk: u16) -> Bench {
    let mut bench = Bench::new(region);
    bench.write(0, &[(JOYSTICK, AUDIO_ENABLE), (SCLK, sclk), (SMODE, USUAL_MODE)]);
    bench
}

/// The left channel while an interrupt handler plays a tone of half scale, running a little past each frame.
fn record_tone(sclk: u16, hertz: f64) -> Vec<f64> {
    let (mut bench, mut now, mut left) = (playing(Region::Ntsc, sclk), 0, Vec::new());
    for end in (1..=7).map(|frame| frame * FRAME) {
        while now < end + 800 {
            now = bench.jerry.next_pulse(Source::I2s, now);
            let level = 16384.0 * (TAU * hertz * now as f64 / Region::Ntsc.ticks_per_second() as f64).sin();
            bench.write(now + 30, &[(RTXD, level as i16 as u16)]);
        }
        assert_eq!(bench.end_frame(end).len(), 800);
        left.extend(bench.sound.samples().iter().map(|&[left, _]| f64::from(left)));
    }
    left.split_off(800)
}

/// The amplitude of a tone in `samples`, and the largest of what is left without it.
fn measure(samples: &[f64], hertz: f64) -> (f64, f64) {
    let angle = |index: usize| TAU * hertz * index as f64 / Region::Ntsc.samples_per_second();
    let part = |wave: fn(f64) -> f64| {
        let products = samples.iter().enumerate().map(|(index, sample)| sample * wave(angle(index)));
        2.0 * products.sum::<f64>() / samples.len() as f64
    };
    let (sine, cosine) = (part(f64::sin), part(f64::cos));
    let errors =
        (0..).zip(samples).map(|(at, sample)| sample - sine * angle(at).sin() - cosine * angle(at).cos());
    (sine.hypot(cosine), errors.map(f64::abs).fold(0.0, f64::max))
}

#[test]
fn every_usual_frame_has_the_same_number_of_samples() {
    for region in [Region::Ntsc, Region::Pal] {
        for start in [0, 12_345, 1 << 40] {
            let mut bench = playing(region, 19);
            bench.end_frame(start);
            for frame in 1..200 {
                let samples = bench.end_frame(start + frame * region.ticks_per_frame());
                assert_eq!(samples, vec![[0; 2]; region.samples_per_frame()]);
            }
        }
    }
    assert_eq!(playing(Region::Ntsc, 19).end_frame(FRAME / 2).len(), 400);
}

#[test]
fn rtxd_is_heard_on_the_left_and_a_level_is_exact() {
    let mut bench = playing(Region::Ntsc, 19);
    bench.write(0, &[(LTXD, 0x7FFF), (RTXD, 0x8000)]);
    assert_eq!(bench.end_frame(FRAME)[30..], [[-32768, 32767]; 770]);
    bench.write(FRAME, &[(LTXD, 1234), (RTXD, 0)]);
    assert_eq!(bench.end_frame(2 * FRAME)[30..], [[0, 1234]; 770]);
}

#[test]
fn a_word_that_is_replaced_before_its_strobe_is_lost() {
    let mut bench = playing(Region::Ntsc, 19);
    // RTXD is taken at 680, and every 1,280 ticks after that.
    bench.write(680, &[(RTXD, 20_000)]);
    bench.write(1959, &[(RTXD, 0)]);
    assert_eq!(bench.end_frame(FRAME), [[0; 2]; 800]);
}

#[test]
fn nothing_is_heard_while_muted_or_without_a_strobe() {
    for silencer in [(JOYSTICK, 0x80FE), (SMODE, 0x11), (SMODE, 0x14)] {
        let mut bench = playing(Region::Ntsc, 19);
        bench.write(0, &[silencer, (LTXD, 9000), (RTXD, 9000)]);
        assert_eq!(bench.end_frame(FRAME), [[0; 2]; 800]);
    }
}

#[test]
fn a_tone_keeps_its_pitch_and_loudness_across_frames_with_no_click() {
    let hertz = 17.0 * Region::Ntsc.frames_per_second();
    for sclk in [2, 8] {
        let (amplitude, rest) = measure(&record_tone(sclk, hertz), hertz);
        assert!((amplitude - 16384.0).abs() < 50.0 && rest < 20.0, "{amplitude} and {rest} at SCLK {sclk}");
    }
}

#[test]
fn a_tone_above_hearing_does_not_fold_back() {
    let loudest = record_tone(2, 33_000.0).into_iter().map(f64::abs).fold(0.0, f64::max);
    assert!(loudest < 150.0, "{loudest}");
}
