//! The pacer against a fake clock and a fake sound device.

use onca_core::Region;

use super::*;

const TARGET: f64 = 0.064;

fn ntsc() -> f64 {
    1.0 / Region::Ntsc.frames_per_second()
}

struct World {
    pacer: Pacer,
    now: f64,
    /// A frame's length on the console, and what it costs the host.
    length: f64,
    cost: f64,
    /// The device's clock over the wall clock, if there is a device.
    device: Option<f64>,
    /// What the device takes at a time, by its own clock.
    pull: f64,
    next_pull: f64,
    queued: f64,
    starts: Vec<f64>,
}

impl World {
    fn new(target: f64, device: Option<f64>) -> Self {
        let pacer = Pacer::new(target);
        Self {
            pacer,
            now: 0.0,
            length: ntsc(),
            cost: 0.005,
            device,
            pull: 512.0 / 48_000.0,
            next_pull: 0.0,
            queued: 0.0,
            starts: vec![],
        }
    }

    /// A world that has played for long enough to be steady.
    fn settled(target: f64, device: f64) -> Self {
        let mut world = Self::new(target, Some(device));
        world.run(240.0);
        world
    }

    fn pass(&mut self, time: f64) {
        self.now += time;
        while let Some(clock) = self.device
            && self.next_pull <= self.now
        {
            self.queued = (self.queued - self.pull).max(0.0);
            self.next_pull += self.pull / clock;
        }
    }

    fn frame(&mut self) {
        self.pass((self.pacer.due() - self.now).max(0.0));
        self.starts.push(self.now);
        if self.pacer.begin_frame(self.now, self.device.map(|_| self.queued)) == Queue::Discard {
            self.queued = 0.0;
        }
        self.pass(self.cost);
        if self.pacer.speed() == Speed::Normal {
            self.queued += self.length;
        }
        self.pacer.end_frame(self.length);
    }

    /// Returns the mean period, and leaves this run's starts in `starts`.
    fn run(&mut self, seconds: f64) -> f64 {
        self.starts.clear();
        let end = self.now + seconds;
        while self.now < end {
            self.frame();
        }
        (self.starts[self.starts.len() - 1] - self.starts[0]) / (self.starts.len() - 1) as f64
    }

    fn gaps(&self) -> impl Iterator<Item = f64> {
        self.starts.windows(2).map(|pair| pair[1] - pair[0])
    }

    fn faults(&self) -> (u64, u64) {
        (self.pacer.counters().dropped, self.pacer.counters().underruns)
    }
}

#[track_caller]
fn assert_within_ppm(value: f64, expected: f64, ppm: f64) {
    let error = (value / expected - 1.0) * 1e6;
    assert!(error.abs() <= ppm, "{value} is {error:.1} ppm from {expected}");
}

/// The period that a pacer chooses once it has seen these levels, a second apart.
fn period_after(levels: &[f64]) -> f64 {
    let mut pacer = Pacer::new(TARGET);
    let mut period = 0.0;
    for (second, &level) in levels.iter().enumerate() {
        assert_eq!(pacer.begin_frame(second as f64, Some(level)), Queue::Keep);
        pacer.end_frame(1.0);
        period = pacer.grid.as_ref().unwrap().period;
    }
    period
}

#[test]
fn frames_start_evenly_at_the_devices_rate_for_any_target() {
    for target in [0.020, TARGET, 0.200] {
        let mut world = World::settled(target, 1.0);
        assert_within_ppm(world.run(60.0), ntsc(), 100.0);
        assert!(world.gaps().all(|gap| (gap - ntsc()).abs() < 0.000_05), "uneven at {target}");
        assert_eq!(world.faults(), (0, 0));
        assert!((world.pacer.level.unwrap().smoothed - target).abs() < 0.001);
    }
}

#[test]
fn the_smallest_target_holds_when_the_device_takes_more_than_that_at_a_time() {
    let mut world = World { pull: 1024.0 / 48_000.0, ..World::new(0.020, Some(1.0)) };
    world.run(60.0);
    assert_within_ppm(world.run(60.0), ntsc(), 100.0);
    assert_eq!(world.faults(), (0, 0));
}

#[test]
fn a_60_hz_display_repeats_no_frame_and_skips_a_few_a_minute() {
    let mut world = World::settled(TARGET, 1.0);
    world.run(300.0);
    let vblanks: Vec<_> =
        world.starts.iter().map(|start| ((start + world.cost) * 60.0).ceil() as u64).collect();
    let count = |step| vblanks.windows(2).filter(|pair| pair[1] - pair[0] == step).count();
    assert_eq!(count(2), 0, "repeats");
    assert!((2..=5).contains(&(count(0) / 5)), "{} skips in five minutes", count(0));
}

#[test]
fn a_fast_or_slow_device_is_followed() {
    for clock in [1.0 - 300e-6, 1.0 + 300e-6] {
        let mut world = World::settled(TARGET, clock);
        assert_within_ppm(world.run(120.0), ntsc() / clock, 30.0);
        assert_eq!(world.faults(), (0, 0));
    }
}

#[test]
fn the_first_minute_is_counted_at_the_true_rate() {
    let mut world = World::new(TARGET, Some(1.0));
    world.run(60.0);
    let Counters { frames, seconds, .. } = world.pacer.counters();
    assert!(seconds > 59.0);
    assert_within_ppm(seconds / frames as f64, ntsc(), 200.0);
    assert_eq!(world.faults(), (0, 0));
}

#[test]
fn frames_of_any_length_play_at_true_speed() {
    for length in [0.002, 1.0 / Region::Pal.frames_per_second(), 0.040] {
        let mut world = World { length, cost: length / 4.0, ..World::new(TARGET, Some(1.0)) };
        world.run(120.0);
        assert_within_ppm(world.run(60.0), length, 100.0);
        assert_eq!(world.faults(), (0, 0));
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
    for target in [0.020, TARGET, 0.200] {
        let mut world = World::settled(target, 1.0);
        world.queued = 0.0;
        world.run(0.5);
        assert!(world.gaps().all(|gap| gap > 0.49 * ntsc()));
        let after_refill = world.faults();
        assert!(after_refill.1 > 0, "the underrun was not counted");
        world.run(10.0);
        assert_eq!(world.faults(), after_refill);
        assert!(world.gaps().all(|gap| (gap / ntsc() - 1.0).abs() < 0.006), "the gain was slept off");
    }
}

#[test]
fn one_slow_frame_is_caught_up_on_the_same_grid() {
    let mut world = World::new(TARGET, None);
    for cost in [0.005, 0.030, 0.005, 0.005, 0.005] {
        world.cost = cost;
        world.frame();
    }
    assert_within_ppm(world.starts[4], 4.0 * ntsc(), 0.01);
    assert_eq!(world.faults(), (0, 0));
}

#[test]
fn a_slow_frame_or_a_low_queue_puts_the_console_behind_until_it_recovers() {
    for (cost, queued) in [(0.020, TARGET), (0.005, 0.0)] {
        let mut world = World::settled(TARGET, 1.0);
        assert!(!world.pacer.is_behind(world.now));
        (world.cost, world.queued) = (cost, queued);
        world.frame();
        assert!(world.pacer.is_behind(world.now));
        world.cost = 0.005;
        world.run(0.5);
        assert!(!world.pacer.is_behind(world.now));
    }
}

#[test]
fn a_long_stall_drops_what_is_owed_and_ends_without_a_burst() {
    let mut world = World::settled(TARGET, 1.0);
    world.pass(0.5);
    world.run(1.0);
    assert!((25..=30).contains(&world.faults().0), "{:?}", world.faults());
    assert!(world.starts[3] - world.starts[0] > 2.5 * ntsc());
    assert!(world.queued > TARGET / 2.0, "the queue was not refilled");
}

#[test]
fn a_pause_owes_nothing() {
    let mut world = World::settled(TARGET, 1.0);
    world.pass(30.0);
    world.pacer.restart();
    world.run(5.0);
    assert_eq!(world.faults(), (0, 0));
}

#[test]
fn with_no_device_the_period_is_the_consoles() {
    assert_within_ppm(World::new(TARGET, None).run(60.0), ntsc(), 0.01);
}

#[test]
fn more_than_a_second_of_sound_is_discarded() {
    assert_eq!(Pacer::new(TARGET).begin_frame(0.0, Some(0.999)), Queue::Keep);
    assert_eq!(Pacer::new(TARGET).begin_frame(0.0, Some(1.001)), Queue::Discard);
}

#[test]
fn sound_does_not_stay_late_after_the_device_stalls() {
    let mut world = World::settled(TARGET, 1.0);
    world.next_pull += 0.4;
    world.run(5.0);
    assert!(world.queued < 2.0 * TARGET, "{}", world.queued);
}

#[test]
fn fast_forward_follows_the_wall_clock_and_counts_no_fault() {
    let mut world = World { cost: 0.001, ..World::settled(TARGET, 1.0) };
    world.pacer.set_speed(Speed::Times(4.0));
    assert_within_ppm(world.run(5.0), ntsc() / 4.0, 0.1);
    world.pacer.set_speed(Speed::Unthrottled);
    assert_within_ppm(world.run(5.0), world.cost, 0.1);
    world.pacer.set_speed(Speed::Normal);
    world.run(5.0);
    assert_eq!(world.faults(), (0, 0));
}
