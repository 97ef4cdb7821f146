//! J_INT: six latches that share one line to Tom, and through Tom interrupt the 68000.
//!
//! A latch is set only while its cause is enabled (JMISC.NET). Tom takes the line's rising edge, so a second
//! cause is not heard until every latch has been cleared.

use crate::clock::{NEVER, Tick};

/// In the order of their bits.
#[derive(Clone, Copy)]
pub enum Cause {
    External,
    Dsp,
    Timer1,
    Timer2,
    Uart,
    I2s,
}

impl Cause {
    const ALL: [Self; 6] = [Self::External, Self::Dsp, Self::Timer1, Self::Timer2, Self::Uart, Self::I2s];

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Clone, Copy)]
pub struct Interrupts {
    enabled: u8,
    pending: u8,
    /// When each cause next sets its latch.
    due: [Tick; Cause::ALL.len()],
    /// The latest time seen, so that a write by a processor that is behind cannot bring a pulse back.
    horizon: Tick,
}

crate::state::fields!(Interrupts { enabled, pending, due, horizon });

impl Default for Interrupts {
    fn default() -> Self {
        Self { enabled: 0, pending: 0, due: [NEVER; _], horizon: 0 }
    }
}

impl Interrupts {
    /// The latches, with any whose event is due and has not been run yet.
    pub fn read(&self, now: Tick) -> u16 {
        let due = Cause::ALL.into_iter().filter(|&cause| self.due[cause as usize] <= now);
        due.fold(self.pending, |latches, cause| latches | cause.bit()).into()
    }

    pub fn steady_until(&self, now: Tick) -> Tick {
        self.due.into_iter().filter(|&due| due > now).min().unwrap_or(NEVER)
    }

    /// The low byte enables causes, and the high byte clears their latches.
    pub fn write(&mut self, value: u16) {
        let [clear, enable] = value.to_be_bytes();
        self.enabled = enable;
        self.pending &= !clear;
    }

    /// Asks `next_pulse` when each cause that could set its latch will do so. What is already due stays due.
    pub fn schedule(&mut self, now: Tick, next_pulse: impl Fn(Cause, Tick) -> Tick) {
        self.horizon = self.horizon.max(now);
        for (cause, due) in Cause::ALL.into_iter().zip(&mut self.due) {
            if self.enabled & !self.pending & cause.bit() == 0 {
                *due = NEVER;
            } else if *due > self.horizon {
                *due = next_pulse(cause, self.horizon);
            }
        }
    }

    #[inline]
    pub fn next_event(&self) -> Tick {
        self.due.into_iter().min().unwrap_or(NEVER)
    }

    pub fn is_next(&self, cause: Cause) -> bool {
        self.due[cause as usize] == self.next_event()
    }

    /// Tells whether the line rises.
    pub fn run_event(&mut self) -> bool {
        let time = self.next_event();
        let mut rises = false;
        for cause in Cause::ALL {
            if time != NEVER && self.due[cause as usize] == time {
                (self.due[cause as usize], self.horizon) = (NEVER, self.horizon.max(time));
                rises |= self.raise(cause);
            }
        }
        rises
    }

    /// Tells whether the line rises.
    pub fn raise(&mut self, cause: Cause) -> bool {
        let was_low = self.pending == 0;
        self.pending |= self.enabled & cause.bit();
        was_low && self.pending != 0
    }
}
