//! The late latch.

use super::*;

const PERIOD: f64 = 1.0 / 60.0;
const OUTLOOK: Outlook = Outlook {
    running: true,
    normal_speed: true,
    length: PERIOD,
    aim: None,
    meant_for: None,
    fresh: true,
    redraw_at: f64::INFINITY,
};

fn presenter(nominal: Option<f64>) -> Presenter {
    let mut presenter = Presenter::new(at_60(Pacing::Jaguar, 1.0).choices);
    presenter.set_display(0.0, nominal, false);
    presenter
}

/// A 2 ms build, and a swap that blocks for this long.
fn swap(presenter: &mut Presenter, returned: f64, blocked: f64) {
    let started = returned - blocked;
    presenter.swapped(Swap { woke: started - 2.0 * MS, started, returned }, &OUTLOOK);
}

fn clean_swaps(presenter: &mut Presenter, vblanks: std::ops::Range<u32>) {
    vblanks.for_each(|vblank| swap(presenter, f64::from(vblank) * PERIOD, MS));
}

#[test]
fn it_locks_after_more_than_ten_clean_swaps_and_by_forty() {
    let mut presenter = presenter(Some(PERIOD));
    clean_swaps(&mut presenter, 1..11);
    assert!(!presenter.is_locked() && presenter.wake_at(&OUTLOOK) <= 10.0 * PERIOD);
    clean_swaps(&mut presenter, 11..41);
    assert!(presenter.is_locked());
}

#[test]
fn it_never_locks_to_noise_or_to_a_display_with_no_rate() {
    let (mut noisy, mut random) = (presenter(Some(PERIOD)), fastrand::Rng::with_seed(1));
    for vblank in 1..200_000 {
        swap(&mut noisy, f64::from(vblank) * PERIOD + 6.0 * MS * random.f64(), MS);
        assert!(!noisy.is_locked(), "at swap {vblank}");
    }
    let mut unknown = presenter(None);
    clean_swaps(&mut unknown, 1..100);
    assert!(!unknown.is_locked());
}

#[test]
fn it_unlocks_when_swaps_jump_or_stop_blocking_or_the_display_changes() {
    let upsets: [fn(&mut Presenter); 4] = [
        |presenter| (50..54).for_each(|vblank| swap(presenter, (f64::from(vblank) + 0.1) * PERIOD, MS)),
        |presenter| (1..=32).for_each(|nap| swap(presenter, 49.0 * PERIOD + f64::from(nap) * 0.1 * MS, 0.0)),
        |presenter| presenter.set_display(1.0, Some(PERIOD), true),
        |presenter| presenter.hidden(1.0),
    ];
    for upset in upsets {
        let mut presenter = presenter(Some(PERIOD));
        clean_swaps(&mut presenter, 1..50);
        upset(&mut presenter);
        assert!(!presenter.is_locked());
        clean_swaps(&mut presenter, 60..105);
        assert!(presenter.is_locked());
    }
}

#[test]
fn a_panel_that_is_slower_than_it_claims_is_measured_and_woken_for_in_time() {
    let mut presenter = presenter(Some(PERIOD));
    let vblank = |count: u32| f64::from(count) / 59.94;
    for count in 1..1500 {
        swap(&mut presenter, vblank(count), MS);
        presenter.plan(vblank(count), &OUTLOOK);
        let error = presenter.wake_at(&OUTLOOK) - (vblank(count + 1) - 3.0 * MS);
        assert!(count < 40 || error.abs() < 0.4 * MS, "{error} at swap {count}");
    }
    assert_within_ppm(presenter.period().unwrap(), 16.683 * MS, 50.0);
}

#[test]
fn swaps_that_do_not_wait_for_the_display_are_four_milliseconds_apart() {
    for took in [0.0, 3.0 * MS] {
        let mut presenter = presenter(Some(PERIOD));
        swap(&mut presenter, 1.0, took);
        swap(&mut presenter, 1.005, took);
        assert_eq!(presenter.wake_at(&OUTLOOK), 1.005 + 4.0 * MS);
    }
}

#[test]
fn at_most_one_swap_in_a_hundred_misses_with_unsteady_builds_and_wakes() {
    for pacing in [Pacing::Jaguar, Pacing::Display] {
        let setup = Setup { build: (3.0 * MS, 2.0 * MS), lateness: MS, ..Setup::new(pacing, 59.94, 5.0) };
        let mut model = Model::settled(setup);
        let report = model.run(120.0);
        assert!(model.presenter.is_locked() && report.misses * 100 <= report.swaps, "{}", report.misses);
    }
}

#[test]
fn it_takes_a_frame_off_the_latency() {
    let latency = |latch| {
        let setup = at_60(Pacing::Jaguar, 5.0);
        let choices = Choices { latch, ..setup.choices };
        Model::settled(Setup { choices, ..setup }).run(60.0).to_present.mean_ms()
    };
    assert!(latency(true) + 16.7 < latency(false));
}
