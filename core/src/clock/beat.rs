//! A clock from another crystal than the console's, whose period is no whole number of ticks.

use super::{NEVER, Region, Tick};

/// Beat 0 is at power-on, so beats at multiples of one rate stay in step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beat {
    pub per_second: u32,
    pub region: Region,
}

crate::state::fields!(Beat { per_second, region } then |beat| beat.per_second < 1 << 20);

impl Beat {
    /// The number of the last beat up to `now`.
    pub fn count(self, now: Tick) -> u64 {
        (u128::from(now) * u128::from(self.per_second) / u128::from(self.region.ticks_per_second())) as u64
    }

    pub fn time_of(self, beat: u64) -> Tick {
        let ticks = u128::from(beat) * u128::from(self.region.ticks_per_second());
        ticks.div_ceil(self.per_second.max(1).into()).try_into().unwrap_or(NEVER)
    }

    /// When the first beat later than `after` comes whose number leaves `rest` over a multiple of `every`.
    pub fn next(self, after: Tick, every: u64, rest: u64) -> Tick {
        self.time_of((self.count(after) + every - rest) / every * every + rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beats_keep_to_their_rate_for_ever() {
        let beat = Beat { per_second: 44_100, region: Region::Ntsc };
        assert_eq!(beat.time_of(44_100 * 86_400), 26_590_906 * 86_400);
        assert_eq!([602, 603].map(|now| beat.count(now)), [0, 1]);
        assert_eq!([0, 602, 603].map(|after| beat.next(after, 2, 1)), [603, 603, 1809]);
        assert_eq!([0, 1205, 1206].map(|after| beat.next(after, 2, 0)), [1206, 1206, 2412]);
    }
}
