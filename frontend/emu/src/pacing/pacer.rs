//! The emulation thread's side: chooses between the two modes, and keeps what they share.

use super::grid::{Grid, REACH};
use super::lead::Lead;
use super::level::{Level, Queue};
use super::ticks::Ticks;
use super::{Beat, Speed};

/// The rate is not measured for this long after a restart, because filling the queue runs frames early.
const SETTLING: f64 = 0.5;

/// The uses that are made of the display's timing. They can be turned off, to measure what each is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aids {
    /// Without it, mode A ignores the display altogether.
    pub steer: bool,
    pub just_in_time: bool,
}

impl Default for Aids {
    fn default() -> Self {
        Self { steer: true, just_in_time: true }
    }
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

pub struct Pacer {
    pub aids: Aids,
    /// The level to keep the sound queue at.
    target: f64,
    speed: Speed,
    beat: Option<Beat>,
    mode: Mode,
    /// `None` while there is no sound to follow.
    pub(super) level: Option<Level>,
    lead: Lead,
    last: Last,
    timed_from: f64,
    counters: Counters,
}

enum Mode {
    /// Until the first frame after a restart.
    Stopped,
    Grid(Grid),
    Ticks(Ticks),
}

/// The times of the last frame.
#[derive(Default)]
struct Last {
    /// When it should have started, if that is known.
    ready: Option<f64>,
    start: f64,
    /// Its start, had it not been moved to suit a vblank.
    unshifted: f64,
    end: f64,
    aim: Option<f64>,
}

impl Pacer {
    pub fn new(target: f64) -> Self {
        Self {
            aids: Aids::default(),
            target,
            speed: Speed::Normal,
            beat: None,
            mode: Mode::Stopped,
            level: None,
            lead: Lead::new(),
            last: Last::default(),
            timed_from: 0.0,
            counters: Counters::default(),
        }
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

    pub fn target(&self) -> f64 {
        self.target
    }

    pub fn set_target(&mut self, target: f64) {
        self.target = target;
        self.restart();
    }

    /// Takes the newest word from the window. The mode changes only when a frame ends.
    pub fn hear(&mut self, beat: Option<Beat>) {
        self.beat = beat;
        if let (Mode::Ticks(ticks), Some(beat @ Beat { matched: Some(matched), .. })) = (&mut self.mode, beat)
        {
            ticks.follow(beat, matched);
        }
    }

    /// Forgets the grid, after a pause or a load: the next frame is due at once, and nothing is owed.
    pub fn restart(&mut self) {
        (self.mode, self.level) = (Mode::Stopped, None);
    }

    /// In mode B, the number of the last vblank that was heard of.
    pub fn tick(&self) -> Option<u64> {
        if let Mode::Ticks(ticks) = &self.mode { Some(ticks.beat.tick) } else { None }
    }

    /// The speed at which to play this frame's sound.
    pub fn ratio(&self) -> f64 {
        if let Mode::Ticks(ticks) = &self.mode { ticks.ratio } else { 1.0 }
    }

    /// Whether the console is short of processor time: its sound is running low, or its next frame is overdue.
    pub fn is_behind(&self, now: f64) -> bool {
        let running = self.speed == Speed::Normal && !matches!(self.mode, Mode::Stopped);
        running && (self.is_refilling() || now > self.due())
    }

    pub fn is_settled(&self) -> bool {
        !matches!(self.mode, Mode::Stopped) && self.last.start >= self.timed_from
    }

    /// The vblank that the next frame is meant for, if it has one and can be ready for it.
    pub fn aim(&self) -> Option<f64> {
        let aim = match &self.mode {
            Mode::Stopped => None,
            Mode::Grid(grid) => grid.aim,
            Mode::Ticks(ticks) => Some(ticks.aim()),
        };
        let build = self.beat?.build;
        aim.filter(|aim| self.last.end + self.lead.costs.fastest() < aim - build)
    }

    /// The vblank that the last frame was meant for. Shown any sooner, it would cut the one before it short.
    pub fn meant_for(&self) -> Option<f64> {
        self.last.aim.filter(|_| !matches!(self.mode, Mode::Stopped))
    }

    /// When the next frame should start. Ask again after [`Self::hear`].
    pub fn due(&self) -> f64 {
        match &self.mode {
            Mode::Stopped => f64::NEG_INFINITY,
            Mode::Grid(grid) if self.is_refilling() => grid.hurried(self.last.start),
            Mode::Grid(grid) => grid.point + self.shift(),
            Mode::Ticks(ticks) => ticks.due(&self.lead, self.aids.just_in_time, self.is_refilling()),
        }
    }

    /// When the frame in progress could have started, if it had a time.
    pub fn ready(&self) -> Option<f64> {
        self.last.ready
    }

    /// A frame starts. `level` is the queued sound, or `None` if no device is taking any.
    pub fn begin_frame(&mut self, now: f64, level: Option<f64>) -> Queue {
        let (due, shift) = (self.due(), self.shift());
        let aim = self.aim().filter(|_| self.aids.just_in_time && !self.is_refilling());
        let dropped = match &mut self.mode {
            Mode::Grid(grid) => grid.begin(now, shift),
            Mode::Ticks(ticks) => ticks.begin(now),
            Mode::Stopped => {
                (self.mode, self.timed_from) = (Mode::Grid(Grid::new(now, 0.0)), now + SETTLING);
                self.last = Last { start: now, unshifted: now, ..Last::default() };
                0
            }
        };
        let (elapsed, normal) = (now - self.last.start, self.speed == Speed::Normal);
        if normal {
            self.counters.dropped += dropped;
            if self.last.start >= self.timed_from {
                self.counters.frames += 1;
                self.counters.seconds += now - shift - self.last.unshifted;
            }
        }
        // Neither a stall nor a cold first frame says what the next will cost.
        let ready = (dropped == 0 && due.is_finite()).then_some(due.max(self.last.end));
        self.last = Last { ready, start: now, unshifted: now - shift, end: now, aim };

        let Some(raw) = level.filter(|_| normal) else {
            self.level = None;
            return Queue::Keep;
        };
        let level = self.level.get_or_insert(Level::new(self.target, raw));
        let queue = level.observe(now, elapsed, raw, shift);
        self.counters.underruns += u64::from(level.is_underrun());
        if let Mode::Ticks(ticks) = &mut self.mode {
            level.refilling |= dropped > 0 && raw < self.target;
            ticks.trim(level);
        }
        self.level.take_if(|_| queue == Queue::Discard);
        queue
    }

    /// The frame has been published, and lasted `length` on the console.
    pub fn end_frame(&mut self, now: f64, length: f64) {
        self.last.end = now;
        if let Some(ready) = self.last.ready.take() {
            self.lead.note(now - ready);
        }
        let beat = self.beat.filter(|beat| beat.is_fresh(now) && self.speed == Speed::Normal);
        if let Some(beat) = &beat {
            self.lead.update(beat, length, self.target / 400.0);
        }
        self.advance_grid(length, beat);

        match (&self.mode, beat.and_then(|beat| Some((beat, beat.matched?)))) {
            (Mode::Grid(_), Some((beat, matched))) => {
                let start = self.due() + (beat.period / 2.0).min(self.target / 8.0);
                self.mode = Mode::Ticks(Ticks::new(beat, matched, &self.lead, start));
            }
            (Mode::Ticks(_), None) => self.mode = Mode::Grid(Grid::new(self.due().max(now), length)),
            _ => {}
        }
        if let (Mode::Ticks(ticks), true) = (&mut self.mode, self.aids.just_in_time) {
            ticks.make_room(&self.lead);
        }
    }

    fn advance_grid(&mut self, length: f64, beat: Option<Beat>) {
        let refilling = self.is_refilling();
        let Mode::Grid(grid) = &mut self.mode else { return };
        grid.advance(match (self.speed, &self.level) {
            (Speed::Unthrottled, _) => 0.0,
            (Speed::Times(multiple), _) => length / multiple,
            (Speed::Normal, Some(level)) => length * level.trim(level.smoothed),
            (Speed::Normal, None) => length,
        });
        let Some(beat) = beat.filter(|_| self.aids.steer && !refilling) else { return };
        let sound_can_wait = self.level.is_none() || REACH * beat.period < self.target / 3.0;
        let closest_aims = beat.closest_aims(grid.period);
        if self.aids.just_in_time
            && sound_can_wait
            && self.lead.costs.fastest() < closest_aims.max(beat.period)
        {
            grid.take_aim(&beat, &self.lead);
        } else {
            // The trim pays a step back, and a wider one would turn the drift round.
            grid.steer(&beat, &self.lead, self.target / 8.0);
        }
    }

    /// How far the next frame is moved from its grid point.
    fn shift(&self) -> f64 {
        match (&self.mode, &self.beat) {
            (Mode::Grid(Grid { aim: Some(aim), point, .. }), Some(beat)) => {
                self.lead.start(beat, *aim, f64::NEG_INFINITY) - point
            }
            _ => 0.0,
        }
    }

    fn is_refilling(&self) -> bool {
        self.level.as_ref().is_some_and(|level| level.refilling)
    }
}
