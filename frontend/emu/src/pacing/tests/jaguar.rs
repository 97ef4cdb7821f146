//! Mode A: the console's own rate, by the sound device's clock.

use super::*;

fn usual() -> Setup {
    // The model's lateness is the machine's unevenness, not the pacer's.
    Setup { lateness: 0.02 * MS, ..at_60(Pacing::Jaguar, 5.0) }
}

/// With no vblanks to suit, frames keep to the grid alone.
fn blind() -> Setup {
    Setup { choices: Choices { vsync: false, ..usual().choices }, ..usual() }
}

/// The period that a pacer chooses once it has seen these levels, a second apart.
fn period_after(levels: &[f64]) -> f64 {
    let (mut pacer, mut period) = (Pacer::new(TARGET), 0.0);
    for &level in levels {
        let now = pacer.due().max(0.0);
        assert_eq!(pacer.begin_frame(now, Some(level)), Queue::Keep);
        pacer.end_frame(now, 1.0);
        period = pacer.due() - now;
    }
    period
}

#[test]
fn frames_start_evenly_at_the_devices_rate_for_any_target() {
    for target in TARGETS {
        let mut model = Model::settled(Setup { target, ..blind() });
        model.run(180.0);
        let report = model.run(60.0);
        assert_within_ppm(report.period(), ntsc(), 100.0);
        assert!(report.gaps().all(|gap| (gap - ntsc()).abs() < 0.05 * MS), "uneven at {target}");
        assert_eq!(report.losses(), (0, 0));
        assert!((model.pacer.level.unwrap().smoothed - target).abs() < MS);
    }
}

#[test]
fn a_60_hz_display_repeats_no_frame_and_skips_a_few_a_minute() {
    for target in TARGETS {
        for just_in_time in [true, false] {
            let setup = Setup { target, aids: Aids { just_in_time, steer: true }, ..usual() };
            let report = Model::settled(setup).run(300.0);
            let (repeats, skips) = report.repeats_and_skips();
            assert!(repeats == 0 && (2 * 5..=5 * 5).contains(&skips), "{repeats}, {skips}: {setup:?}");
            assert_within_ppm(report.period(), ntsc(), 100.0);
            assert_eq!(report.losses(), (0, 0));
            // A skip moves the frames on either side of it, and no other.
            let uneven = report.gaps().filter(|gap| (gap - ntsc()).abs() > 0.05 * MS).count() as u64;
            assert!(uneven <= 2 * skips + 2, "{uneven} uneven starts: {setup:?}");
        }
    }
}

#[test]
fn steering_takes_out_the_pairs_of_repeats_and_skips_that_an_unsteady_cost_causes() {
    let repeats = |steer| {
        let setup = Setup { aids: Aids { just_in_time: false, steer }, lateness: 0.5 * MS, ..usual() };
        Model::settled(setup).run(300.0).cadence.repeats
    };
    let [steered, unsteered] = [true, false].map(repeats);
    assert!(steered * 5 < unsteered, "{steered}, {unsteered}");
}

#[test]
fn the_smallest_target_holds_when_the_device_takes_more_than_that_at_a_time() {
    let report = Model::settled(Setup { target: 0.020, pull: 1024.0 / 48_000.0, ..usual() }).run(300.0);
    assert_within_ppm(report.period(), ntsc(), 100.0);
    assert_eq!(report.losses(), (0, 0));
}

#[test]
fn a_fast_or_slow_device_is_followed() {
    for ppm in [-300.0, 300.0] {
        for setup in [usual(), blind()] {
            let report = Model::settled(Setup { device_ppm: Some(ppm), ..setup }).run(900.0);
            assert_within_ppm(report.period(), ntsc() / (1.0 + ppm / 1e6), 30.0);
            assert_eq!(report.losses(), (0, 0));
        }
    }
}

#[test]
fn the_first_minute_is_counted_at_the_true_rate() {
    let Counters { frames, seconds, dropped, underruns } = Model::settled(usual()).pacer.counters();
    assert!(seconds > 59.0);
    assert_within_ppm(seconds / frames as f64, ntsc(), 200.0);
    assert_eq!((dropped, underruns), (0, 0));
}

#[test]
fn frames_of_any_length_play_at_true_speed() {
    for length in [0.002, 1.0 / 50.08, 0.040] {
        let report = Model::settled(Setup { length, cost: length / 4.0, ..usual() }).run(300.0);
        assert_within_ppm(report.period(), length, 100.0);
        assert_eq!(report.losses(), (0, 0));
    }
}

#[test]
fn the_trim_is_proportional_up_to_half_a_percent() {
    assert_within_ppm(period_after(&[TARGET, TARGET / 2.0]), 0.9975, 0.01);
    assert_within_ppm(period_after(&[TARGET, TARGET * 2.5]), 1.005, 0.01);
}

#[test]
fn the_trim_is_off_from_three_times_the_target_until_below_twice() {
    assert_eq!(period_after(&[TARGET * 3.1]), 1.0);
    assert_eq!(period_after(&[TARGET * 3.1, TARGET * 2.5]), 1.0);
    assert_within_ppm(period_after(&[TARGET * 3.1, TARGET * 1.5]), 1.0025, 0.01);
}

#[test]
fn an_empty_queue_is_refilled_within_half_a_second_and_not_in_a_burst() {
    for target in TARGETS {
        let mut model = Model::settled(Setup { target, ..usual() });
        model.drain_sound();
        let refill = model.run(0.5);
        assert!(refill.underruns > 0, "the underrun was not counted");
        assert!(refill.gaps().all(|gap| gap > 0.49 * ntsc()));
        let after = model.run(10.0);
        assert_eq!(after.losses(), (0, 0));
        assert!(after.period() / ntsc() < 1.005 && model.queued > target / 2.0, "the gain was slept off");
    }
}

#[test]
fn one_slow_frame_drops_nothing_and_is_caught_up_on_the_same_grid() {
    for setup in [usual(), blind()] {
        let mut model = Model::settled(setup);
        model.slow_next_frame(25.0 * MS);
        let report = model.run(5.0);
        assert!(report.gaps().any(|gap| gap >= 30.0 * MS));
        assert_within_ppm(report.period(), ntsc(), 1000.0);
        assert_eq!(report.losses(), (0, 0));
    }
}

#[test]
fn a_slow_frame_or_a_low_queue_puts_the_console_behind_until_it_recovers() {
    for (cost, queued) in [(0.020, TARGET), (0.005, 0.0)] {
        let mut pacer = Pacer::new(TARGET);
        let mut is_behind_after = |start: f64, cost: f64, queued| {
            _ = pacer.begin_frame(start, Some(queued));
            pacer.end_frame(start + cost, ntsc());
            pacer.is_behind(start + cost)
        };
        assert!(!is_behind_after(0.0, 0.005, TARGET));
        assert!(is_behind_after(ntsc(), cost, queued));
        assert!(!is_behind_after(ntsc() + 0.020, 0.005, TARGET));
    }
}

#[test]
fn a_long_stall_drops_what_is_owed_and_ends_without_a_burst() {
    let mut model = Model::settled(usual());
    model.stall_core(0.5);
    let report = model.run(1.5);
    assert!((25..=30).contains(&report.dropped), "{}", report.dropped);
    assert!(report.starts[3] - report.starts[0] > 2.5 * ntsc());
    assert!(model.queued > TARGET / 2.0, "the queue was not refilled");
}

#[test]
fn a_pause_owes_nothing() {
    let mut model = Model::settled(usual());
    model.stall_core(30.0);
    model.run(1.0);
    model.pacer.restart();
    assert_eq!(model.run(35.0).losses(), (0, 0));
}

#[test]
fn with_no_device_the_period_is_the_consoles() {
    assert_within_ppm(Model::settled(Setup { device_ppm: None, ..blind() }).run(60.0).period(), ntsc(), 1.0);
}

#[test]
fn more_than_a_second_of_sound_is_discarded() {
    assert_eq!(Pacer::new(TARGET).begin_frame(0.0, Some(0.999)), Queue::Keep);
    assert_eq!(Pacer::new(TARGET).begin_frame(0.0, Some(1.001)), Queue::Discard);
}

#[test]
fn a_device_that_stalls_neither_stops_the_game_nor_leaves_the_sound_late() {
    for pacing in [Pacing::Jaguar, Pacing::Display] {
        for stall in [0.4, 10.0] {
            let mut model = Model::settled(at_60(pacing, 5.0));
            model.stall_device(stall);
            let report = model.run(stall + 5.0);
            assert!(
                report.dropped == 0 && report.gaps().all(|gap| gap < 2.0 * ntsc()),
                "{pacing:?}, {stall}"
            );
            assert!(model.queued < 3.0 * TARGET, "{pacing:?}, {stall}: {}", model.queued);
        }
    }
}

#[test]
fn other_speeds_follow_the_wall_clock_and_count_no_fault() {
    let mut model = Model::settled(at_60(Pacing::Display, 1.0));
    let speeds =
        [(Speed::Times(4.0), ntsc() / 4.0), (Speed::Times(0.5), ntsc() * 2.0), (Speed::Unthrottled, MS)];
    for (speed, period) in speeds {
        model.pacer.set_speed(speed);
        model.run(0.1);
        let report = model.run(5.0);
        assert_within_ppm(report.period(), period, 30.0);
        assert!(report.notices.is_empty());
    }
    model.pacer.set_speed(Speed::Normal);
    assert_eq!(model.run(5.0).losses(), (0, 0));
}
