//! Holds each chip to its own speed, when the machine's ticks are those of a faster one.

use super::Jaguar;
use super::schedule::System;
use crate::clock::{Speeds, Tick};

impl System {
    /// Called as a slice ends.
    #[cold]
    pub fn rest_riscs(&mut self) {
        let (gear, start, end) = (self.board.gear, self.slice.start, self.slice.end);
        for risc in &mut self.board.riscs {
            risc.clock += gear.rest(gear.speeds().riscs, start, end);
        }
    }

    /// What this many ticks of the 68000's work take longer at its own speed. It gets only what the others leave of
    /// the bus, so a share of the whole slice could leave it nothing.
    #[cold]
    pub fn cpu_lag(&self, ticks: Tick) -> Tick {
        self.board.gear.lag(self.board.gear.speeds().m68000, ticks)
    }

    /// The blitter has just worked for `ticks`. Returns how long that takes at its own speed.
    #[cold]
    pub fn slow_blitter(&mut self, ticks: Tick) -> Tick {
        let lag = self.board.gear.lag(self.board.gear.speeds().blitter, ticks);
        self.blitter.clock += lag;
        ticks + lag
    }
}

impl Jaguar {
    /// The speeds that it is running at. They are the options', unless a state has brought its own.
    pub fn speeds(&self) -> Speeds {
        self.system.board.gear.speeds()
    }

    pub(super) fn follow_speed_options(&mut self) {
        let (speeds, now) = (self.options.overclock.speeds(), self.system.slice.start);
        if speeds != self.speeds() {
            self.system.board.gear.shift(speeds, now);
            self.system.reschedule(now);
        }
    }
}
