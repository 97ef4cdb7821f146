//! The asynchronous serial port, with nothing plugged in: bytes leave at the baud rate, and none arrive.

use crate::clock::{NEVER, Tick, Timer};

/// ASICTRL's bits that ASISTAT gives back: parity, polarities, interrupt enables and break.
const CONTROL_BITS: u16 = 0x403F;
const TINTEN: u16 = 1 << 4;
const TRANSMIT_BUFFER_EMPTY: u16 = 1 << 8;
/// The input pin, which idles high.
const SERIN: u16 = 1 << 13;

const CLOCKS_PER_BIT: Tick = 16;
/// Start, eight of data, parity and stop. The parity bit is sent even when parity is off.
const BITS_PER_BYTE: Tick = 11;

#[derive(Clone, Default)]
pub struct Uart {
    /// ASICLK is a timer's prescaler, and reading it gives the count (UART2.NET).
    pub clock: Timer,
    control: u16,
    /// When the last byte written moves from the buffer to the shift register.
    buffer_empty: Tick,
    /// When its stop bit ends.
    line_idle: Tick,
    /// When TINTEN was last turned on.
    interrupt_enabled: Tick,
}

crate::state::fields!(Uart { clock, control, buffer_empty, line_idle, interrupt_enabled });

impl Uart {
    pub fn status(&self, now: Tick) -> u16 {
        self.control | SERIN | if now >= self.buffer_empty { TRANSMIT_BUFFER_EMPTY } else { 0 }
    }

    pub fn steady_until(&self, now: Tick) -> Tick {
        if now < self.buffer_empty { self.buffer_empty } else { NEVER }
    }

    pub fn set_control(&mut self, value: u16, now: Tick) {
        if value & !self.control & TINTEN != 0 {
            self.interrupt_enabled = now + 1;
        }
        self.control = value & CONTROL_BITS;
    }

    /// A byte written while the buffer is full takes the place of the one there.
    pub fn transmit(&mut self, now: Tick) {
        if now >= self.buffer_empty {
            let bit = CLOCKS_PER_BIT * (Tick::from(self.clock.prescaler()) + 1);
            self.buffer_empty = self.line_idle.max((now + 1).next_multiple_of(bit));
            self.line_idle = self.buffer_empty.saturating_add(BITS_PER_BYTE * bit);
        }
    }

    /// The interrupt is the rising edge of "enabled and empty", so enabling it with an empty buffer fires it.
    pub fn next_interrupt(&self, after: Tick) -> Tick {
        let edge = self.buffer_empty.max(self.interrupt_enabled);
        if self.control & TINTEN != 0 && edge > after { edge } else { NEVER }
    }
}
