//! Overclocking. The processors, the blitter and the bus count ticks as ever, but more of those pass in a second.
//! Video, timers, sound and the CD drive keep real time, and a [`Gear`] turns one kind of time into the other.

use super::{NEVER, Tick};

/// How fast something runs, beside the console's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Speed {
    #[default]
    Stock,
    HalfAgain,
    Double,
    Triple,
    Quadruple,
}

crate::state::variants!(Speed { Stock, HalfAgain, Double, Triple, Quadruple });

impl Speed {
    #[inline]
    pub fn halves(self) -> Tick {
        [2, 3, 4, 6, 8][self as usize]
    }
}

/// The speeds that a console runs at. They change what it does, so a state holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Speeds {
    pub m68000: Speed,
    pub riscs: Speed,
    pub blitter: Speed,
    pub cd: Speed,
}

crate::state::fields!(Speeds { m68000, riscs, blitter, cd });

#[derive(Clone, Copy, Default)]
pub struct Gear {
    speeds: Speeds,
    /// That of the fastest chip, and so of the machine's ticks. A slower chip sits out its share of them.
    top: Speed,
    /// The moment of the last change, in the machine's ticks and in real ones.
    changed: Tick,
    really_changed: Tick,
}

crate::state::fields!(Gear { speeds, changed, really_changed } then |gear| {
    gear.find_top();
    gear.really_changed <= gear.changed && gear.changed < NEVER / 8
});

impl Gear {
    pub fn speeds(&self) -> Speeds {
        self.speeds
    }

    pub fn shift(&mut self, speeds: Speeds, now: Tick) {
        if speeds != self.speeds {
            *self = Self { speeds, top: self.top, changed: now, really_changed: self.real(now) };
            self.find_top();
        }
    }

    fn find_top(&mut self) {
        self.top = self.speeds.m68000.max(self.speeds.riscs).max(self.speeds.blitter);
    }

    /// Whether this could be the gear at `now`.
    pub fn is_plausible(&self, now: Tick) -> bool {
        self.changed <= now
    }

    #[inline(always)]
    pub fn is_overclocked(&self) -> bool {
        self.top != Speed::Stock
    }

    /// The real time at one of the machine's.
    #[inline(always)]
    pub fn real(&self, time: Tick) -> Tick {
        if self.is_overclocked() {
            self.slowed(time)
        } else {
            time.saturating_sub(self.changed - self.really_changed)
        }
    }

    /// The machine's first tick at a real time.
    #[inline(always)]
    pub fn machine(&self, real: Tick) -> Tick {
        if self.is_overclocked() {
            self.hastened(real)
        } else {
            real.saturating_add(self.changed - self.really_changed)
        }
    }

    #[cold]
    fn slowed(&self, time: Tick) -> Tick {
        self.really_changed + time.saturating_sub(self.changed).saturating_mul(2) / self.top.halves()
    }

    #[cold]
    fn hastened(&self, real: Tick) -> Tick {
        let halves = real.saturating_sub(self.really_changed).checked_mul(self.top.halves());
        halves.map_or(NEVER, |halves| self.changed + halves.div_ceil(2))
    }

    /// How many of the ticks from `start` to `end` a chip at this speed sits out.
    pub fn rest(&self, speed: Speed, start: Tick, end: Tick) -> Tick {
        let (top, idle) = (self.top.halves(), self.top.halves() - speed.halves());
        let until = |time: Tick| time / top * idle + time % top * idle / top;
        until(end) - until(start)
    }

    /// How much longer work of this many ticks takes a chip at this speed.
    pub fn lag(&self, speed: Speed, ticks: Tick) -> Tick {
        ticks * (self.top.halves() - speed.halves()) / speed.halves()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_time_goes_on_from_where_it_was_and_every_real_tick_is_met() {
        let (mut gear, mut now) = (Gear::default(), 1001);
        for riscs in [Speed::HalfAgain, Speed::Quadruple, Speed::Stock, Speed::Triple] {
            let before = gear.real(now);
            gear.shift(Speeds { riscs, ..Speeds::default() }, now);
            assert_eq!([gear.real(now), gear.real(now + 12 * riscs.halves())], [before, before + 24]);
            for real in before + 1..before + 20 {
                assert_eq!([0, 1].map(|less| gear.real(gear.machine(real) - less)), [real, real - 1]);
            }
            assert_eq!(gear.machine(NEVER), NEVER);
            now += 777;
        }
    }
}
