//! The time base's counters. They are never ticked: a beam is a reading at one moment, and later readings
//! are worked out from it.

use super::registers::*;
use super::screen::Field;
use crate::clock::Tick;

#[derive(Clone, Copy, Default)]
pub struct Beam {
    pub time: Tick,
    /// Ticks into the half line.
    pub across: u16,
    pub second_half: bool,
    /// Half lines into the field.
    pub down: u16,
    odd_field: bool,
    /// VDB has matched since VDE did, and VBB since VBE. Only a match changes these, so with a VDE that is
    /// never reached, as Atari advises, the object processor runs on every line.
    pub active: bool,
    pub blanked: bool,
}

crate::state::fields!(Beam { time, across, second_half, down, odd_field, active, blanked } then |beam| {
    beam.down <= COUNT_MASK
});

impl Beam {
    /// The reading at `time`, if the registers stay as they are. An earlier time gives this reading.
    #[inline]
    pub fn at(mut self, time: Tick, registers: &Registers) -> Self {
        let mut ticks = time.saturating_sub(self.time);
        self.time += ticks;
        if registers.mode().is_enabled() {
            let half_line = Tick::from(registers.half_line());
            ticks += Tick::from(self.across);
            while ticks >= half_line {
                ticks -= half_line;
                self.next_half_line(registers);
            }
            self.across = ticks as u16;
        }
        self
    }

    fn next_half_line(&mut self, registers: &Registers) {
        self.second_half = !self.second_half;
        if self.down == registers.vertical(VP) {
            (self.down, self.odd_field) = (0, !self.odd_field);
        } else {
            self.down = (self.down + 1) & COUNT_MASK;
        }
        self.compare(registers);
    }

    fn compare(&mut self, registers: &Registers) {
        let matches = |offset| self.down == registers.vertical(offset);
        self.active = (self.active || matches(VDB)) && !matches(VDE);
        self.blanked = (self.blanked || matches(VBB)) && !matches(VBE);
    }

    /// Takes in a change to the counters or the registers.
    pub fn settle(&mut self, registers: &Registers) {
        // A count that is beyond the period ends its half line at once, where the chip's would first wrap.
        self.across = self.across.min(registers.half_line() - 1);
        if registers.mode().is_enabled() {
            self.compare(registers);
        } else {
            (self.active, self.blanked) = (false, false);
        }
    }

    pub fn hc(&self) -> u16 {
        self.across | if self.second_half { SECOND_HALF } else { 0 }
    }

    pub fn vc(&self) -> u16 {
        self.down | if self.odd_field { ODD_FIELD } else { 0 }
    }

    pub fn set_hc(&mut self, value: u16) {
        (self.across, self.second_half) = (value % SECOND_HALF, value & SECOND_HALF != 0);
    }

    pub fn set_vc(&mut self, value: u16) {
        (self.down, self.odd_field) = (value & COUNT_MASK, value & ODD_FIELD != 0);
    }

    /// Ticks into the whole line.
    pub fn place(&self, registers: &Registers) -> u16 {
        self.across + if self.second_half { registers.half_line() } else { 0 }
    }

    /// The half line on which the present line began: -1 if that was in the field before.
    pub fn line_began(&self) -> i32 {
        i32::from(self.down) - i32::from(self.second_half)
    }

    /// With an odd number of half lines in a field, every other field's lines start half a line lower.
    pub fn field(&self, registers: &Registers) -> Option<Field> {
        let interlaced = registers.mode().is_enabled() && registers.vertical(VP).is_multiple_of(2);
        interlaced.then_some(if self.line_began() & 1 == 0 { Field::Upper } else { Field::Lower })
    }

    pub fn half_line_ends(&self, registers: &Registers) -> Tick {
        self.time + Tick::from(registers.half_line() - self.across)
    }

    /// The first time, from this reading on, at which the beam is at a place in its line.
    pub fn reaches(&self, place: u16, registers: &Registers) -> Tick {
        self.time + Tick::from(registers.distance(self.place(registers), place))
    }

    /// The first time, from this reading on, at which half line `down` begins. It must be within VP.
    pub fn reaches_half_line(&self, down: u16, registers: &Registers) -> Tick {
        let last = if self.down > registers.vertical(VP) { COUNT_MASK } else { registers.vertical(VP) };
        let ahead = (down, 0) >= (self.down, self.across);
        let half_lines = if ahead { down - self.down } else { last + 1 - self.down + down };
        self.time + Tick::from(half_lines) * Tick::from(registers.half_line()) - Tick::from(self.across)
    }
}
