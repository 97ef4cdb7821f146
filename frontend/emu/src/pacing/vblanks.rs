//! Finds the display's vblanks from the times at which swaps return.

use super::{MS, Swap};

/// A swap that took this long waited for a vblank.
pub const BLOCKED: f64 = 0.25 * MS;
/// A mark further than this from the grid is an outlier.
const TRACKED: f64 = 1.5 * MS;
const MOST_JITTER: f64 = MS;
const MARKS_TO_LOCK: u32 = 30;
const OUTLIERS_TO_RESTART: u32 = 4;
pub const FREE_SWAPS_TO_UNLOCK: u32 = 32;
/// After this long with no mark, as in a pause, the vblanks that have passed can no longer be counted.
const LONGEST_GAP: f64 = 5.0;
/// The period is measured over at least the first of these times, and at most twice the second.
const SHORTEST_BASE: f64 = 2.0;
const HALF_BASE: f64 = 10.0;

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub tick: u64,
    pub time: f64,
}

pub struct Vblanks {
    pub nominal: f64,
    pub measured: Option<f64>,
    pub locked: bool,
    /// Swaps in a row that did not block.
    pub free_swaps: u32,
    /// The newest vblank.
    pub last: Point,
    /// Where the measurement of the period starts, and where it will next. `None` before the first mark.
    bases: Option<[Point; 2]>,
    jitter: f64,
    tracked: u32,
    outliers: u32,
}

impl Vblanks {
    pub fn new(nominal: f64) -> Self {
        let (measured, last, bases) = (None, Point::default(), None);
        Self {
            nominal,
            measured,
            locked: false,
            free_swaps: 0,
            last,
            bases,
            jitter: 0.0,
            tracked: 0,
            outliers: 0,
        }
    }

    pub fn period(&self) -> f64 {
        self.measured.unwrap_or(self.nominal)
    }

    /// The first vblank at or after `time`.
    pub fn next(&self, time: f64) -> f64 {
        self.last.time + ((time - self.last.time) / self.period()).ceil() * self.period()
    }

    /// `gap` is the time since the swap before this one returned.
    pub fn swapped(&mut self, swap: Swap, gap: f64) {
        let returned = swap.returned;
        let count = ((returned - self.last.time) / self.period()).round();
        let error = returned - (self.last.time + count * self.period());
        // A swap that only just catches its vblank has no time left to block for.
        let caught = self.locked && count > 0.0 && error.abs() < BLOCKED;
        // And one that is merely slow, as in software, gives itself away by outrunning the display.
        let outran = !self.locked && gap < 0.75 * self.period();
        if outran || !(swap.blocked() || caught) {
            self.free_swaps = self.free_swaps.wrapping_add(1);
            if self.free_swaps >= FREE_SWAPS_TO_UNLOCK {
                self.unlock();
            }
            return;
        }
        self.free_swaps = 0;
        let tick = self.last.tick + count as u64;
        if self.bases.is_none() || returned - self.last.time > LONGEST_GAP {
            return self.restart(Point { tick, time: returned });
        }

        self.jitter = (7.0 * self.jitter + error.abs()) / 8.0;
        self.last = Point { tick, time: returned - error };
        if error.abs() < TRACKED {
            self.last.time += error / 4.0;
            (self.tracked, self.outliers) = (self.tracked.saturating_add(1), 0);
            self.measure();
        } else {
            (self.tracked, self.outliers) = (0, self.outliers + 1);
        }
        if self.outliers >= OUTLIERS_TO_RESTART {
            self.restart(Point { tick, time: returned });
        } else if self.jitter >= MOST_JITTER {
            self.unlock();
        } else if self.tracked >= MARKS_TO_LOCK {
            self.locked = true;
        }
    }

    fn unlock(&mut self) {
        (self.locked, self.tracked) = (false, 0);
    }

    fn restart(&mut self, at: Point) {
        *self = Self { last: at, bases: Some([at; 2]), ..Self::new(self.nominal) };
    }

    fn measure(&mut self) {
        let Some([base, next]) = &mut self.bases else { return };
        if self.last.time - next.time > HALF_BASE {
            (*base, *next) = (*next, self.last);
        }
        if self.last.time - base.time >= SHORTEST_BASE {
            self.measured = Some((self.last.time - base.time) / (self.last.tick - base.tick) as f64);
        }
    }
}
