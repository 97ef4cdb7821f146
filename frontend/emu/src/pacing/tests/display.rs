//! Mode B: the display's rate.

use super::*;

const PERIOD: f64 = 1.0 / 60.0;

fn usual() -> Setup {
    at_60(Pacing::Display, 5.0)
}

fn is_all_matched(report: &Report) -> bool {
    report.matched_frames == report.starts.len()
}

#[test]
fn only_rates_within_three_parts_in_a_thousand_are_matched() {
    let every = |hertz: f64| {
        [ntsc(), 1.0 / 50.08013].map(|length| matching::fit(1.0 / hertz, length).map_or(0, |it| it.every))
    };
    let panels = [60.0, 59.94, 120.0, 119.88, 50.0, 100.0, 75.0, 144.0, 24.0];
    assert_eq!(panels.map(every), [[1, 0], [1, 0], [2, 0], [2, 0], [0, 1], [0, 2], [0, 0], [0, 0], [0, 0]]);
}

#[test]
fn steady_play_has_one_frame_to_each_tick_and_never_flaps_or_refills() {
    for (hertz, every) in [(60.0, 1.0), (59.94, 1.0), (120.0, 2.0)] {
        for (target, ppm) in TARGETS.into_iter().zip([300.0, -300.0, 0.0]) {
            for cost in [0.5, 5.0, 14.0] {
                let setup =
                    Setup { target, device_ppm: Some(ppm), ..Setup::new(Pacing::Display, hertz, cost) };
                let report = Model::settled(setup).run(120.0);
                assert!(is_all_matched(&report) && report.notices.is_empty(), "{setup:?}");
                assert_eq!((report.repeats_and_skips(), report.losses()), ((0, 0), (0, 0)), "{setup:?}");
                assert_within_ppm(report.period(), every / hertz, 30.0);
            }
        }
    }
}

#[test]
fn heavy_frames_have_a_single_threads_latency_and_cost_no_more_work_than_the_other_mode() {
    let [display, jaguar] =
        [Pacing::Display, Pacing::Jaguar].map(|it| Model::settled(at_60(it, 14.0)).run(120.0));
    // A loop that polls at one vblank and presents at the next takes one and a half periods.
    assert!(display.to_present.mean_ms() < 1.5 * PERIOD / MS + 2.0);
    assert!((display.work / jaguar.work - 1.0).abs() < 0.05);
}

#[test]
fn it_is_entered_after_120_good_swaps() {
    let mut model = Model::new(usual());
    assert_eq!(model.run(145.0 * PERIOD).matched_frames, 0);
    assert_eq!(model.presenter.fallback(), Some(Fallback::Settling));
    let entering = model.run(15.0 * PERIOD);
    assert_eq!((entering.repeats_and_skips(), entering.losses()), ((0, 0), (0, 0)));
    assert!(is_all_matched(&model.run(5.0)));
}

#[test]
fn only_one_controller_follows_the_sound_at_a_time() {
    let mut model = Model::settled(Setup { device_ppm: Some(300.0), ..usual() });
    assert_within_ppm(model.run(60.0).period(), PERIOD, 10.0);
    assert_within_ppm(model.pacer.ratio(), ntsc() / PERIOD / 1.000_3, 100.0);

    model.presenter.choose(at_60(Pacing::Jaguar, 5.0).choices);
    assert_eq!(model.run(1.0).losses(), (0, 0));
    assert_eq!((model.pacer.ratio(), model.pacer.tick()), (1.0, None));
}

#[test]
fn a_reason_to_fall_back_is_announced_once_and_the_game_keeps_its_own_rate() {
    let choices = usual().choices;
    for (setup, reason) in [
        (Setup::new(Pacing::Display, 144.0, 5.0), Fallback::Rate),
        (Setup { choices: Choices { vsync: false, ..choices }, ..usual() }, Fallback::VsyncOff),
        (Setup { choices: Choices { latch: false, ..choices }, ..usual() }, Fallback::LatchOff),
        (Setup { lateness: 6.0 * MS, ..usual() }, Fallback::Unsteady),
    ] {
        let mut model = Model::new(setup);
        assert!(model.run(1.9).notices.is_empty());
        let report = model.run(120.0);
        assert_eq!((&report.notices[..], report.matched_frames, report.losses()), (&[reason][..], 0, (0, 0)));
        assert_within_ppm(report.period(), ntsc(), 300.0);
    }
}

#[test]
fn a_blocked_window_disturbs_neither_the_game_nor_its_sound() {
    for pacing in [Pacing::Display, Pacing::Jaguar] {
        for (target, block) in [(0.020, 2.0), (TARGET, 0.1), (TARGET, 2.0), (TARGET, 30.0)] {
            let mut model = Model::settled(Setup { target, ..at_60(pacing, 5.0) });
            model.block_window(block);
            let report = model.run(block + 5.0);
            assert_eq!(report.losses(), (0, 0), "{pacing:?}, {target}, {block}");
            assert_within_ppm(report.period(), PERIOD, 4000.0);
            assert!(report.most_starts_in(2.5 * PERIOD) <= 4, "a burst: {pacing:?}, {target}, {block}");
            assert_eq!(is_all_matched(&model.run(1.0)), pacing == Pacing::Display);
        }
    }
}

#[test]
fn a_stall_is_dropped_and_the_sound_refilled_with_no_tick_running_three_frames() {
    let mut model = Model::settled(at_60(Pacing::Display, 1.0));
    model.stall_core(0.2);
    let report = model.run(0.7);
    assert!((9..=12).contains(&report.dropped) && is_all_matched(&report), "{}", report.dropped);
    assert!(model.queued > 0.7 * TARGET, "{}", model.queued);
    let ticks: Vec<_> = report.starts.iter().map(|start| (start / PERIOD).floor()).collect();
    assert!(ticks.chunk_by(f64::eq).all(|frames| frames.len() <= 2));
    assert_eq!(model.run(30.0).repeats_and_skips(), (0, 0));
}

#[test]
fn frames_start_sooner_after_a_miss_and_later_again_once_it_is_past() {
    let mut model = Model::settled(at_60(Pacing::Display, 1.0));
    let before = model.run(1.0).to_present.mean_ms();
    model.slow_next_frame(5.0 * MS);
    assert_eq!(model.run(0.2).cadence.repeats, 1);
    model.slow_next_frame(5.0 * MS);
    let wary = model.run(1.0);
    assert!(wary.cadence.repeats == 0 && wary.to_present.mean_ms() > before + 4.0);
    model.run(30.0);
    assert!((model.run(1.0).to_present.mean_ms() - before).abs() < 0.2);
}
