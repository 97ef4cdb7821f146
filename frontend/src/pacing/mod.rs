//! Decides when each frame starts. It reads no clock and touches no device: it is given times and sound
//! levels, all in seconds, so the tests drive the very same code from a fake clock.
//!
//! Frames start on an even wall-clock grid at the Jaguar's own rate. The sound device has a clock of its own,
//! and takes its samples in chunks, so the level of queued sound is too jumpy to start frames by. Instead a
//! smoothed level stretches or shrinks the grid by up to half a percent, until the two clocks agree.

#[cfg(test)]
mod tests;

/// The level of queued sound to keep, unless the player chooses another.
pub const DEFAULT_TARGET_MS: u32 = 64;

/// The time over which the sound level is smoothed.
const SMOOTHING: f64 = 0.5;
/// The most that the level changes the period by.
const MAX_TRIM: f64 = 0.005;
/// A level this low at the start of a frame is an underrun.
const EMPTY: f64 = 0.0005;
/// A level this high is thrown away.
const OVERFLOW: f64 = 1.0;
/// A backlog that has not gone by itself in this time is thrown away too, or the sound would stay late.
const BACKLOG_PATIENCE: f64 = 2.0;
/// Lateness is judged in periods no shorter than this. A program can make its frames as short as the host's
/// ordinary wake-up jitter.
const SHORTEST_JUDGED_PERIOD: f64 = 1.0 / 60.0;
/// The rate is not measured for this long after a restart, because filling the queue runs frames early.
const SETTLING: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Speed {
    #[default]
    Normal,
    /// A multiple of the true speed, by the wall clock.
    Times(f64),
    Unthrottled,
}

/// How play at normal speed has gone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters {
    /// The frames that were timed, and the wall-clock time that they took.
    pub frames: u64,
    pub seconds: f64,
    /// Frames that were owed after a stall, and given up.
    pub dropped: u64,
    pub underruns: u64,
}

/// What to do with the queued sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Queue {
    Keep,
    Discard,
}

pub struct Pacer {
    /// The level to keep the sound queue at.
    pub target: f64,
    speed: Speed,
    /// `None` until the first frame after a restart.
    grid: Option<Grid>,
    /// `None` while there is no sound to follow.
    level: Option<Level>,
    counters: Counters,
}

struct Grid {
    /// Where the frame in progress belongs; once it has ended, the next one.
    point: f64,
    period: f64,
    last_start: f64,
    /// No frame starts early before this time, so that a stall does not end in a burst.
    calm_until: f64,
    timed_from: f64,
}

struct Level {
    smoothed: f64,
    refilling: bool,
    /// Whether the queue has held any sound yet. Until then it is empty by design, not through an underrun.
    primed: bool,
    backlog_since: Option<f64>,
}

impl Pacer {
    pub fn new(target: f64) -> Self {
        Self { target, speed: Speed::Normal, grid: None, level: None, counters: Counters::default() }
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Speed) {
        if speed != self.speed {
            self.speed = speed;
            self.restart();
        }
    }

    /// Forgets the grid, after a pause or a load: the next frame is due at once, and nothing is owed.
    pub fn restart(&mut self) {
        (self.grid, self.level) = (None, None);
    }

    /// Whether the console is short of processor time: its sound is running low, or its next frame is overdue.
    pub fn is_behind(&self, now: f64) -> bool {
        let refilling = self.level.as_ref().is_some_and(|level| level.refilling);
        self.speed == Speed::Normal && self.grid.as_ref().is_some_and(|grid| refilling || now > grid.point)
    }

    /// When the next frame should start.
    pub fn due(&self) -> f64 {
        match (&self.grid, &self.level) {
            (None, _) => f64::NEG_INFINITY,
            (Some(grid), Some(Level { refilling: true, .. })) => {
                grid.point.min((grid.last_start + grid.period / 2.0).max(grid.calm_until))
            }
            (Some(grid), _) => grid.point,
        }
    }

    /// A frame starts. `level` is the queued sound, or `None` if no device is taking any.
    pub fn begin_frame(&mut self, now: f64, level: Option<f64>) -> Queue {
        let elapsed = self.place_on_grid(now);
        match level.filter(|_| self.speed == Speed::Normal) {
            Some(raw) => self.observe(now, elapsed, raw),
            None => {
                self.level = None;
                Queue::Keep
            }
        }
    }

    /// The frame has been run, and lasted `length` on the console.
    pub fn end_frame(&mut self, length: f64) {
        let Some(grid) = &mut self.grid else { return };
        grid.period = match (self.speed, &self.level) {
            (Speed::Unthrottled, _) => 0.0,
            (Speed::Times(multiple), _) => length / multiple,
            (Speed::Normal, Some(Level { smoothed, backlog_since: None, .. })) => {
                length * (1.0 + MAX_TRIM * ((smoothed - self.target) / self.target).clamp(-1.0, 1.0))
            }
            (Speed::Normal, _) => length,
        };
        grid.point += grid.period;
    }

    /// Returns the time since the last start.
    fn place_on_grid(&mut self, now: f64) -> f64 {
        let grid = self.grid.get_or_insert(Grid {
            point: now,
            period: 0.0,
            last_start: now,
            calm_until: now,
            timed_from: now + SETTLING,
        });
        let counts = self.speed == Speed::Normal;
        let late = now - grid.point;
        if late < 0.0 {
            // Otherwise the next wait would sleep off what an early start has gained.
            grid.point = now;
        } else if late > 2.0 * grid.period.max(SHORTEST_JUDGED_PERIOD) {
            if counts {
                self.counters.dropped += (late / grid.period).round() as u64;
            }
            grid.point = now;
            grid.calm_until = now + 3.0 * grid.period;
        }
        let elapsed = now - grid.last_start;
        if counts && grid.last_start >= grid.timed_from {
            self.counters.frames += 1;
            self.counters.seconds += elapsed;
        }
        grid.last_start = now;
        elapsed
    }

    fn observe(&mut self, now: f64, elapsed: f64, raw: f64) -> Queue {
        let target = self.target;
        let level = self.level.get_or_insert(Level {
            smoothed: raw,
            refilling: raw < target,
            primed: false,
            backlog_since: None,
        });
        if raw > EMPTY {
            level.primed = true;
        } else if level.primed {
            self.counters.underruns += 1;
        }

        level.smoothed += (raw - level.smoothed) * (elapsed / SMOOTHING).min(1.0);
        if raw < target / 4.0 {
            level.refilling = true;
        } else if level.refilling && raw >= target {
            level.refilling = false;
            level.smoothed = raw;
        }

        // A level far above the target means that the device has stopped, and says nothing about its clock.
        if raw > 3.0 * target {
            level.backlog_since.get_or_insert(now);
        } else if raw < 2.0 * target {
            level.backlog_since = None;
        }
        if raw > OVERFLOW || level.backlog_since.is_some_and(|since| now - since > BACKLOG_PATIENCE) {
            self.level = None;
            return Queue::Discard;
        }
        Queue::Keep
    }
}
