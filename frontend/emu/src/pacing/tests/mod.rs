//! The pacer and the presenter together, in the model.

mod display;
mod jaguar;
mod latch;

use super::model::{Model, Report, Setup};
use super::*;

const TARGET: f64 = 0.064;
const TARGETS: [f64; 3] = [0.020, TARGET, 0.200];

fn ntsc() -> f64 {
    1.0 / onca_core::Region::Ntsc.frames_per_second()
}

fn at_60(pacing: Pacing, cost_ms: f64) -> Setup {
    Setup::new(pacing, 60.0, cost_ms)
}

#[track_caller]
fn assert_within_ppm(value: f64, expected: f64, ppm: f64) {
    let error = (value / expected - 1.0) * 1e6;
    assert!(error.abs() <= ppm, "{value} is {error:.1} ppm from {expected}");
}

impl Report {
    fn gaps(&self) -> impl Iterator<Item = f64> {
        self.starts.windows(2).map(|pair| pair[1] - pair[0])
    }

    fn period(&self) -> f64 {
        self.gaps().sum::<f64>() / self.gaps().count() as f64
    }

    /// Frames dropped, and underruns.
    fn losses(&self) -> (u64, u64) {
        (self.dropped, self.underruns)
    }

    fn repeats_and_skips(&self) -> (u64, u64) {
        (self.cadence.repeats, self.cadence.skips)
    }

    /// The most frames that started in any time of this length.
    fn most_starts_in(&self, time: f64) -> usize {
        let from = |index: usize| self.starts[index..].partition_point(|&at| at < self.starts[index] + time);
        (0..self.starts.len()).map(from).max().unwrap_or(0)
    }
}

#[test]
fn latency_is_half_of_the_baseline_for_light_frames_and_no_worse_for_heavy_ones() {
    // A 14 ms frame and its build fill the period. So it starts at the vblank, as in the baseline, and an event
    // waits half a period for that and one more to be shown.
    for (pacing, limits) in
        [(Pacing::Display, [14.0, 24.7, 1500.0 / 60.0]), (Pacing::Jaguar, [22.0, 25.3, 34.2])]
    {
        for (cost, limit) in [1.0, 5.0, 14.0].into_iter().zip(limits) {
            let report = Model::settled(at_60(pacing, cost)).run(300.0);
            let (latency, (repeats, skips)) = (report.to_present.mean_ms(), report.repeats_and_skips());
            assert!(latency < limit, "{pacing:?}, {cost} ms: {latency}");
            assert!(repeats == 0 && skips <= 5 * 5, "{pacing:?}, {cost} ms: {repeats}, {skips}");
            assert_eq!(report.losses(), (0, 0));
        }
    }
}

#[test]
fn spikes_in_the_cost_seldom_show_on_any_display() {
    for pacing in [Pacing::Jaguar, Pacing::Display] {
        for hertz in [60.0, 120.0, 144.0] {
            for cost in [0.5, 5.0, 14.0] {
                // 72 a minute.
                let report =
                    Model::settled(Setup { spikes: 0.02, ..Setup::new(pacing, hertz, cost) }).run(300.0);
                assert!(report.cadence.repeats < 15 * 5, "{pacing:?}, {hertz}, {cost}: {:?}", report.cadence);
            }
        }
    }
}

#[test]
fn variable_refresh_shows_every_frame_as_soon_as_it_is_built() {
    let report = Model::settled(Setup::new(Pacing::Variable, 144.0, 5.0)).run(120.0);
    assert_within_ppm(report.period(), ntsc(), 100.0);
    assert!(report.swaps.abs_diff(report.starts.len() as u64) <= 1);
    assert_eq!((report.repeats_and_skips(), report.losses()), ((0, 0), (0, 0)));
    assert!(report.to_present.mean_ms() < report.to_poll.mean_ms() + 5.0 + 2.2);
}

#[test]
fn no_mixture_of_display_clock_cost_and_stalls_breaks_the_sound_or_the_speed() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let pacing = [Pacing::Jaguar, Pacing::Display, Pacing::Variable][random.usize(..3)];
        let hertz = [50.0, 59.94, 60.0, 75.0, 100.0, 119.88, 120.0, 144.0, 240.0][random.usize(..9)];
        let setup = Setup {
            length: [ntsc(), 1.0 / 50.08][random.usize(..2)],
            device_ppm: Some(600.0 * random.f64() - 300.0),
            spikes: 0.05 * random.f64(),
            stall_a_minute: 2.0 * random.f64(),
            build: (4.0 * MS * random.f64() + 0.3 * MS, 0.3 * MS),
            ..Setup::new(pacing, hertz, 0.5 + 13.5 * random.f64())
        };
        let report = Model::settled(setup).run(70.0);
        assert_eq!(report.losses(), (0, 0), "{setup:?}");
        assert!((report.period() / setup.length - 1.0).abs() < 0.003, "{setup:?}");
    }
}
