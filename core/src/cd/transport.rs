//! Where the drive's head is, as arithmetic on the clock.
//!
//! The decoder's clock never stops. It counts stereo pairs, and a sector starts at every 588th, so a seek ends
//! by waiting for the next such slot.

use super::disc::{FRAMES_PER_SECOND, SECTOR_SIZE};
use crate::clock::{Beat, NEVER, Region, Tick};

pub const PAIRS_PER_SECTOR: u64 = SECTOR_SIZE as u64 / 4;

/// About a millisecond, in either region.
pub const MILLISECOND: Tick = Region::Ntsc.ticks_per_second() / 1000;

// Nobody has published a console's seek times. These are guesses that span the range in MiSTer's model: 30 ms for
// a step, and 315 ms across the disc. A sled accelerates, so the time grows with the root of the distance.
const SHORTEST_SEEK: Tick = 30 * MILLISECOND;
const SEEK_PER_ROOT_FRAME: Tick = MILLISECOND / 2;
const SPIN_UP: Tick = 300 * MILLISECOND;
/// From the drive's report that it has found a place to that place's first sample. A guess, long enough for a
/// program that answers the report to miss nothing.
const SETTLING: Tick = 2 * MILLISECOND;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Motion {
    #[default]
    Stopped,
    Holding,
    Playing,
}

crate::state::variants!(Motion { Stopped, Holding, Playing });

#[derive(Default)]
pub struct Transport {
    region: Region,
    double_speed: bool,
    /// How many times faster than a real drive the user wants it, if at all, and whether only data would be hurried.
    pub haste: u8,
    may_hurry: bool,
    /// How many times faster it is turning, less one. This rises only at a seek.
    boost: u8,
    motion: Motion,
    /// The frame that the head reaches in slot `since`.
    origin: u32,
    since: u64,
    /// Where playing ends, if the program has set that.
    pub limit: Option<u32>,
}

crate::state::fields!(Transport { double_speed, may_hurry, boost, motion, origin, since, limit } then |transport| {
    transport.since < 1 << 48 && transport.boost < 4
});

impl Transport {
    pub fn new(region: Region) -> Self {
        Self { region, ..Self::default() }
    }

    /// The clock of stereo pairs.
    pub fn beat(&self) -> Beat {
        let per_second = (PAIRS_PER_SECTOR as u32 * FRAMES_PER_SECOND) << u8::from(self.double_speed);
        Beat { per_second: per_second * (1 + u32::from(self.boost)), region: self.region }
    }

    /// The first pair after the last seek.
    pub fn first_pair(&self) -> u64 {
        self.since * PAIRS_PER_SECTOR
    }

    pub fn is_spinning(&self) -> bool {
        self.motion != Motion::Stopped
    }

    /// The frame whose samples are sent in the slot that holds a pair.
    pub fn playing(&self, pair: u64) -> Option<u32> {
        let played =
            (pair / PAIRS_PER_SECTOR).checked_sub(self.since).filter(|_| self.motion == Motion::Playing)?;
        let frame = self.origin.saturating_add(played.try_into().unwrap_or(u32::MAX));
        self.limit.is_none_or(|limit| frame < limit).then_some(frame)
    }

    pub fn position(&self, now: Tick) -> u32 {
        let pair = self.beat().count(now);
        let at_limit = self.limit.filter(|_| self.motion == Motion::Playing && pair >= self.first_pair());
        self.playing(pair).or(at_limit).unwrap_or(self.origin)
    }

    /// When the head comes to [`Self::limit`].
    pub fn end_time(&self) -> Tick {
        match self.limit.filter(|_| self.motion == Motion::Playing) {
            Some(limit) => self.slot_time(self.since + u64::from(limit.saturating_sub(self.origin))),
            None => NEVER,
        }
    }

    /// Sends the head to a frame, and returns when the drive has found it.
    pub fn seek(&mut self, now: Tick, frame: u32, then_play: bool) -> Tick {
        let distance = Tick::from(frame.abs_diff(self.position(now)));
        let spin_up = if self.is_spinning() { 0 } else { SPIN_UP };
        let (ticks, haste) =
            (spin_up + SHORTEST_SEEK + distance.isqrt() * SEEK_PER_ROOT_FRAME, self.haste.max(1));
        self.boost = if self.may_hurry { haste - 1 } else { 0 };
        self.since = self.slot_after(now + ticks / Tick::from(haste));
        self.motion = if then_play { Motion::Playing } else { Motion::Holding };
        (self.origin, self.limit) = (frame, None);
        self.slot_time(self.since) - SETTLING
    }

    /// A drive that pauses goes back to the start of its sector.
    pub fn hold(&mut self, now: Tick) {
        if self.motion == Motion::Playing {
            self.hold_at(self.position(now));
        }
    }

    pub fn hold_at(&mut self, frame: u32) {
        (self.motion, self.origin) = (Motion::Holding, frame);
    }

    /// Plays on from `time`, or from the end of a seek.
    pub fn resume(&mut self, time: Tick) {
        if self.motion == Motion::Holding {
            (self.motion, self.since) = (Motion::Playing, self.since.max(self.slot_after(time + SETTLING)));
        }
    }

    pub fn stop(&mut self) {
        *self = Self { double_speed: self.double_speed, ..Self::new(self.region) };
    }

    pub fn set_speed(&mut self, now: Tick, double: bool) {
        self.set_rate(now, double, self.boost);
    }

    /// Sound must keep its pitch, so the disc turns faster only while it gives data to Butch's FIFO alone.
    pub fn allow_hurry(&mut self, now: Tick, allowed: bool) {
        self.may_hurry = allowed;
        self.set_rate(now, self.double_speed, if allowed { self.boost } else { 0 });
    }

    pub fn is_hurrying(&self) -> bool {
        self.boost != 0
    }

    fn set_rate(&mut self, now: Tick, double: bool, boost: u8) {
        if (double, boost) != (self.double_speed, self.boost) {
            let ready = self.slot_time(self.since).max(now);
            (self.origin, self.double_speed, self.boost) = (self.position(now), double, boost);
            self.since = self.slot_after(ready);
        }
    }

    fn slot_after(&self, time: Tick) -> u64 {
        self.beat().count(time) / PAIRS_PER_SECTOR + 1
    }

    fn slot_time(&self, slot: u64) -> Tick {
        self.beat().time_of(slot * PAIRS_PER_SECTOR)
    }
}
