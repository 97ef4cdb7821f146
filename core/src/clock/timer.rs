//! Things that happen at a steady rate, worked out from the clock and never ticked.

use super::{NEVER, Tick};

/// The first of the times `first`, `first + period`, `first + 2 * period`... that is later than `after`.
#[inline]
pub fn next_beat(first: Tick, period: Tick, after: Tick) -> Tick {
    match after.checked_sub(first) {
        Some(elapsed) => after.saturating_add(period - elapsed % period),
        None => first,
    }
}

/// A prescaler and a divider: two down counters, each reloaded when it is written and when it has passed zero.
/// Tom has one pair (MISC.NET) and Jerry two (JMISC.NET), all alike.
///
/// A prescaler of zero stops the timer and holds both counters at zero. So a timer that is started expires at
/// once, and from then on every `(prescaler + 1) * (divider + 1)` ticks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timer {
    prescaler: u16,
    divider: u16,
    /// The expiry that came of starting it.
    started: Tick,
    /// The first time that the counters run out since they were last written.
    due: Tick,
}

crate::state::fields!(Timer { prescaler, divider, started, due });

impl Timer {
    pub fn prescaler(&self) -> u16 {
        self.prescaler
    }

    pub fn divider(&self) -> u16 {
        self.divider
    }

    pub fn set_prescaler(&mut self, value: u16, now: Tick) {
        let mut divider_count = self.divider_count(now);
        if self.prescaler == 0 {
            (self.started, divider_count) = (now + 1, self.divider);
        }
        self.prescaler = value;
        self.load(value, divider_count, now);
    }

    pub fn set_divider(&mut self, value: u16, now: Tick) {
        let prescaler_count = self.prescaler_count(now);
        self.divider = value;
        self.load(prescaler_count, value, now);
    }

    pub fn prescaler_count(&self, now: Tick) -> u16 {
        (self.count(now) % self.step()) as u16
    }

    pub fn divider_count(&self, now: Tick) -> u16 {
        (self.count(now) / self.step()) as u16
    }

    /// The first expiry later than `after`, or [`NEVER`] if the timer is stopped.
    #[inline]
    pub fn next_expiry(&self, after: Tick) -> Tick {
        if self.prescaler == 0 {
            NEVER
        } else if after < self.started {
            self.started
        } else {
            next_beat(self.due, self.period(), after)
        }
    }

    fn load(&mut self, prescaler_count: u16, divider_count: u16, now: Tick) {
        self.due = now + Tick::from(divider_count) * self.step() + Tick::from(prescaler_count) + 1;
    }

    /// Both counters as one number. A processor that is behind the last write sees no more than was written.
    fn count(&self, now: Tick) -> Tick {
        if self.prescaler == 0 {
            return 0;
        }
        (next_beat(self.due, self.period(), now) - now).clamp(1, self.period()) - 1
    }

    fn step(&self) -> Tick {
        Tick::from(self.prescaler) + 1
    }

    fn period(&self) -> Tick {
        self.step() * (Tick::from(self.divider) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn running(prescaler: u16, divider: u16, now: Tick) -> Timer {
        let mut timer = Timer::default();
        timer.set_prescaler(prescaler, now);
        timer.set_divider(divider, now);
        timer
    }

    #[test]
    fn it_expires_when_started_and_then_once_a_period() {
        let timer = running(9, 4, 1000);
        let expiries = [0, 1000, 1001, 1049, 1050, 6049].map(|after| timer.next_expiry(after));
        assert_eq!(expiries, [1001, 1001, 1050, 1050, 1100, 6050]);
        assert_eq!(running(0xFFFF, 0xFFFF, 0).next_expiry(1), 1 << 32);
    }

    #[test]
    fn a_prescaler_of_zero_stops_it() {
        let mut timer = running(9, 4, 0);
        timer.set_prescaler(0, 12);
        assert_eq!(timer.next_expiry(12), NEVER);
        assert_eq!((timer.prescaler_count(20), timer.divider_count(20), timer.divider()), (0, 0, 4));
    }

    #[test]
    fn a_reader_that_is_behind_sees_what_was_written() {
        let timer = running(9, 4, 1000);
        assert_eq!((timer.prescaler_count(500), timer.divider_count(500)), (9, 4));
    }

    #[test]
    fn it_agrees_with_counters_that_are_ticked() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut timer = running(3, 2, 0);
        let (mut prescaler, mut divider) = (2, 2);
        for now in 1..20_000 {
            match random.u8(..60) {
                0 => {
                    prescaler = random.u16(1..6);
                    timer.set_prescaler(prescaler, now);
                }
                1 => {
                    divider = random.u16(..6);
                    timer.set_divider(divider, now);
                }
                _ => {}
            }
            assert_eq!((timer.prescaler_count(now), timer.divider_count(now)), (prescaler, divider));
            assert_eq!(timer.next_expiry(now) == now + 1, (prescaler, divider) == (0, 0));
            if prescaler == 0 {
                divider = divider.checked_sub(1).unwrap_or(timer.divider());
            }
            prescaler = prescaler.checked_sub(1).unwrap_or(timer.prescaler());
        }
    }
}
