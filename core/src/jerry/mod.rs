//! Jerry, apart from the DSP: timers, interrupts for the 68000, serial and controller ports, sound and the wave table.
//!
//! Nothing here is ticked. Each part keeps the time at which it was last set, and answers from the clock.
//! Processors run in slices, so a caller's `now` may be a little earlier than the one before.

mod dac;
mod i2s;
mod interrupts;
mod ports;
mod resampler;
mod sine;
#[cfg(test)]
mod tests;
mod uart;
mod wave_table;

pub use resampler::Sound;

use crate::cart::Eeprom;
use crate::clock::{Beat, NEVER, Region, Tick, Timer};
use crate::state::Field;
use dac::Dac;
use i2s::I2s;
use interrupts::{Cause, Interrupts};
use ports::Ports;
use uart::Uart;

// Offsets from $F10000 (JIODEC.NET). The timers are read at other addresses than they are written at.
const JPIT1: u32 = 0x00;
const JPIT2: u32 = 0x02;
const JPIT3: u32 = 0x04;
const JPIT4: u32 = 0x06;
const J_INT: u32 = 0x20;
const ASIDATA: u32 = 0x30;
const ASICTRL: u32 = 0x32;
const ASISTAT: u32 = 0x32;
const ASICLK: u32 = 0x34;
const JPIT1_COUNT: u32 = 0x36;
const JPIT2_COUNT: u32 = 0x38;
const JPIT3_COUNT: u32 = 0x3A;
const JPIT4_COUNT: u32 = 0x3C;
const JOYSTICK: u32 = 0x4000;
const JOYBUTS: u32 = 0x4002;
/// Any access clocks the EEPROM, and a write gives it bit 0.
const GPIO0: u32 = 0x4800;
/// Any access pulses the EEPROM's chip select.
const GPIO1: u32 = 0x5000;
/// Up to here are the other strobes for devices outside Jerry. The console has none, and its bus is pulled up.
const GPIO_END: u32 = 0x8000;
// The I2S registers are the low words of longs in the DSP's space.
const LTXD: u32 = 0xA14A;
const RTXD: u32 = 0xA14E;
const LRXD: u32 = LTXD;
const RRXD: u32 = RTXD;
const SCLK: u32 = 0xA152;
const SSTAT: u32 = 0xA152;
const SMODE: u32 = 0xA156;
const WAVE_TABLE: u32 = crate::bus::map::WAVE_TABLE - crate::bus::map::JERRY;
const WAVE_TABLE_END: u32 = WAVE_TABLE + wave_table::SIZE;

/// JOYSTICK's bit that lets sound out.
const AUDIO_ENABLE: u16 = 1 << 8;

/// What can interrupt the DSP from inside Jerry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    I2s,
    Timer1,
    Timer2,
}

#[derive(Clone)]
pub struct Jerry {
    region: Region,
    timers: [Timer; 2],
    interrupts: Interrupts,
    uart: Uart,
    pub ports: Ports,
    i2s: I2s,
    dac: Dac,
    pub eeprom: Eeprom,
    /// When the line from the cartridge port next rises. It is saved with the CD unit.
    request: Tick,
}

crate::state::fields!(Jerry { region, timers, interrupts, uart, ports, i2s, dac, eeprom });

impl Jerry {
    pub fn new(region: Region) -> Self {
        Self {
            region,
            timers: Default::default(),
            interrupts: Interrupts::default(),
            uart: Uart::default(),
            ports: Ports::default(),
            i2s: I2s::default(),
            dac: Dac::new(region),
            eeprom: Eeprom::default(),
            request: NEVER,
        }
    }

    /// Reads the word at an even offset from $F10000.
    pub fn read(&mut self, offset: u32, now: Tick) -> u16 {
        match decode(offset) {
            J_INT => self.interrupts.read(now),
            ASISTAT => self.uart.status(now),
            ASICLK => self.uart.clock.prescaler_count(now),
            JPIT1_COUNT => self.timers[0].prescaler_count(now),
            JPIT2_COUNT => self.timers[0].divider_count(now),
            JPIT3_COUNT => self.timers[1].prescaler_count(now),
            JPIT4_COUNT => self.timers[1].divider_count(now),
            JOYSTICK => self.ports.joystick(now) & !1 | u16::from(self.eeprom.data_out()),
            JOYBUTS => self.ports.joybuts(self.region),
            strobe @ JOYSTICK..GPIO_END => {
                self.strobe(strobe, None);
                u16::MAX
            }
            SSTAT => self.i2s.status(now),
            WAVE_TABLE..WAVE_TABLE_END => wave_table::word(offset - WAVE_TABLE),
            // Among the rest are ASIDATA, which never receives anything, and LRXD and RRXD with no CD unit.
            _ => 0,
        }
    }

    /// Until when a read at `offset` gives what it gives `now`, with no side effect, if nobody writes.
    pub fn steady_until(&self, offset: u32, now: Tick) -> Tick {
        match decode(offset) {
            J_INT => self.interrupts.steady_until(now),
            ASISTAT => self.uart.steady_until(now),
            ASICLK..=JPIT4_COUNT | GPIO0 | GPIO1 => now,
            JOYSTICK => self.ports.next_turn().max(now),
            LRXD | RRXD if self.i2s.outside.is_some() => now,
            SSTAT => self.i2s.steady_until(now),
            _ => NEVER,
        }
    }

    /// Writes the word at an even offset from $F10000.
    #[inline]
    pub fn write(&mut self, offset: u32, value: u16, now: Tick, sound: &mut Sound) {
        // The DSP writes these two longs for every sample.
        if Self::is_sample(offset) {
            if offset & 2 != 0 {
                self.dac.catch_up(&self.i2s, now, sound);
                *if offset == LTXD { &mut self.i2s.ltxd } else { &mut self.i2s.rtxd } = value as i16;
            }
        } else {
            self.write_control(offset, value, now, sound);
        }
    }

    /// Whether `offset` is in LTXD or RTXD, which are written all the time and schedule nothing.
    #[inline]
    pub fn is_sample(offset: u32) -> bool {
        (LTXD - 2..=RTXD).contains(&offset)
    }

    #[inline(never)]
    fn write_control(&mut self, offset: u32, value: u16, now: Tick, sound: &mut Sound) {
        let register = decode(offset);
        let muted = value & AUDIO_ENABLE == 0;
        // Reading the pads must not move the DAC on: the DSP may be behind, with a sample still to write.
        if matches!(register, SCLK | SMODE) || register == JOYSTICK && muted != self.dac.muted {
            self.dac.catch_up(&self.i2s, now, sound);
        }
        match register {
            JPIT1 => self.timers[0].set_prescaler(value, now),
            JPIT2 => self.timers[0].set_divider(value, now),
            JPIT3 => self.timers[1].set_prescaler(value, now),
            JPIT4 => self.timers[1].set_divider(value, now),
            J_INT => self.interrupts.write(value),
            ASIDATA => self.uart.transmit(now),
            ASICTRL => self.uart.set_control(value, now),
            ASICLK => self.uart.clock.set_prescaler(value, now),
            JOYSTICK => {
                self.ports.select(value);
                self.dac.muted = muted;
            }
            GPIO0 | GPIO1 => self.strobe(register, Some(value & 1 != 0)),
            SCLK => {
                self.i2s.set_clock(value, now);
                self.dac.restart(&self.i2s);
            }
            SMODE => self.i2s.set_mode(value),
            _ => {}
        }
        if Self::moves_interrupts(offset) {
            if matches!(register, SCLK | SMODE) && self.i2s.outside.is_some() {
                self.dac.resume(&self.i2s, now);
            }
            self.schedule_cpu_interrupts(now);
        }
    }

    /// For LRXD and RRXD, the shift of that register's word in a long from the CD drive. Atari's BIOS joins
    /// them so.
    #[inline]
    pub fn received_half(offset: u32) -> Option<u32> {
        match offset {
            LRXD => Some(0),
            RRXD => Some(16),
            _ => None,
        }
    }

    /// Sets the clock that comes in on the serial port.
    pub fn follow_clock(&mut self, words: Option<Beat>, now: Tick, sound: &mut Sound) {
        if words != self.i2s.outside {
            self.dac.catch_up(&self.i2s, now, sound);
            self.i2s.outside = words;
            self.dac.resume(&self.i2s, now);
            self.schedule_cpu_interrupts(now);
        }
    }

    /// The line from the cartridge port will rise at `time`, or has. The latch takes that once.
    ///
    /// The chip would lose an edge that comes while the latch is still set. Here it waits, so a handler that leaves
    /// Butch more to do is called again.
    pub fn request_interrupt(&mut self, time: Tick, now: Tick) {
        if std::mem::replace(&mut self.request, time) != time {
            self.schedule_cpu_interrupts(now);
        }
    }

    /// The part of a state that only a console with a CD unit has.
    pub fn expansion(&self) -> [&dyn Field; 2] {
        [&self.request, &self.i2s.outside]
    }

    pub fn expansion_mut(&mut self) -> [&mut dyn Field; 2] {
        [&mut self.request, &mut self.i2s.outside]
    }

    /// Whether a write at `offset` can change [`Self::next_pulse`] or [`Self::next_cpu_event`].
    #[inline]
    pub fn moves_interrupts(offset: u32) -> bool {
        matches!(offset, JPIT1..=ASICLK | SCLK | SMODE)
    }

    /// The first time later than `after` that `source` asks for an interrupt, or [`NEVER`].
    #[inline]
    pub fn next_pulse(&self, source: Source, after: Tick) -> Tick {
        match source {
            Source::I2s => self.i2s.next_interrupt(after),
            Source::Timer1 => self.timers[0].next_expiry(after),
            Source::Timer2 => self.timers[1].next_expiry(after),
        }
    }

    /// When [`Self::run_cpu_event`] is next needed, or [`NEVER`]. A source has no events while it is pending.
    #[inline]
    pub fn next_cpu_event(&self) -> Tick {
        self.interrupts.next_event()
    }

    /// Latches what fires at [`Self::next_cpu_event`], and tells whether the line to Tom rises.
    pub fn run_cpu_event(&mut self) -> bool {
        if self.interrupts.is_next(Cause::External) {
            self.request = NEVER;
        }
        self.interrupts.run_event()
    }

    /// Latches the DSP's CPUINT, and tells whether the line to Tom rises.
    pub fn dsp_interrupt(&mut self) -> bool {
        self.interrupts.raise(Cause::Dsp)
    }

    /// Finishes the sound of the frame that ends at `now`.
    pub fn end_frame(&mut self, now: Tick, sound: &mut Sound) {
        self.dac.end_frame(&self.i2s, now, sound);
    }

    fn strobe(&mut self, line: u32, data: Option<bool>) {
        match line {
            GPIO0 => self.eeprom.clock(data),
            GPIO1 => self.eeprom.deselect(),
            _ => {}
        }
    }

    fn schedule_cpu_interrupts(&mut self, now: Tick) {
        let mut interrupts = self.interrupts;
        interrupts.schedule(now, |cause, after| match cause {
            Cause::Timer1 => self.next_pulse(Source::Timer1, after),
            Cause::Timer2 => self.next_pulse(Source::Timer2, after),
            Cause::I2s => self.next_pulse(Source::I2s, after),
            Cause::Uart => self.uart.next_interrupt(after),
            Cause::External => self.request.max(after.saturating_add(1)),
            Cause::Dsp => NEVER,
        });
        self.interrupts = interrupts;
    }
}

/// The first address of whatever answers at `offset`: the strobes for outside devices ignore most address lines.
fn decode(offset: u32) -> u32 {
    match offset {
        JOYSTICK..GPIO0 => JOYSTICK | offset & 0xE,
        GPIO0..GPIO1 => GPIO0,
        GPIO1..0x6000 => GPIO1,
        _ => offset,
    }
}
