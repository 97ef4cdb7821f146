//! Two ways to allow for work whose cost varies, which the frame and the window's build share.

use super::MS;

/// The last `N` costs.
pub struct Recent<const N: usize> {
    costs: [f64; N],
    count: usize,
}

impl<const N: usize> Recent<N> {
    pub fn new() -> Self {
        Self { costs: [0.0; N], count: 0 }
    }

    pub fn add(&mut self, cost: f64) {
        self.costs[self.count % N] = cost;
        self.count += 1;
    }

    pub fn slowest(&self) -> f64 {
        self.known().reduce(f64::max).unwrap_or(0.0)
    }

    pub fn fastest(&self) -> f64 {
        self.known().reduce(f64::min).unwrap_or(0.0)
    }

    fn known(&self) -> impl Iterator<Item = f64> {
        self.costs.iter().copied().take(self.count)
    }
}

/// Time in hand, which grows quickly after a miss and is given back slowly.
pub struct Margin {
    pub value: f64,
    least: f64,
    most: f64,
    on_time: u32,
}

impl Margin {
    pub fn new(least: f64, most: f64) -> Self {
        Self { value: least, least, most, on_time: 0 }
    }

    pub fn note(&mut self, missed: bool) {
        self.on_time = if missed { 0 } else { self.on_time + 1 };
        if missed {
            self.value = (self.value + 0.5 * MS).min(self.most);
        } else if self.on_time == 120 {
            (self.value, self.on_time) = ((self.value - 0.1 * MS).max(self.least), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_backs_off_by_half_a_millisecond_and_returns_by_tenths_within_its_limits() {
        let mut margin = Margin::new(MS, 4.0 * MS);
        let mut tenths_after = |missed, times| {
            (0..times).for_each(|_| margin.note(missed));
            (margin.value / MS * 10.0).round()
        };
        assert_eq!(
            [tenths_after(true, 1), tenths_after(false, 119), tenths_after(false, 1)],
            [15.0, 15.0, 14.0]
        );
        assert_eq!([tenths_after(true, 20), tenths_after(false, 10_000)], [40.0, 10.0]);
    }
}
