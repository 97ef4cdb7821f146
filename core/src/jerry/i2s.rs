//! The synchronous serial port's timing (I2S.NET): the word strobe, and the interrupts that it gives.
//!
//! Writing SCLK restarts the bit counter. The strobe rises 16 bits later, and changes every 16 bits after that.
//! Jerry sees each edge half a bit late, and takes the next word to send half a bit later still. When Jerry is not
//! the master, only a CD drive can supply the clock.

use crate::clock::{Beat, NEVER, Tick, next_beat};

// SMODE
const INTERNAL: u8 = 1 << 0;
const MODE32: u8 = 1 << 1;
const WSEN: u8 = 1 << 2;
const RISING: u8 = 1 << 3;
const FALLING: u8 = 1 << 4;
const EVERYWORD: u8 = 1 << 5;

// SSTAT
const WS: u16 = 1 << 0;
const LEFT: u16 = 1 << 1;

#[derive(Clone, Default)]
pub struct I2s {
    pub ltxd: i16,
    pub rtxd: i16,
    sclk: u8,
    mode: u8,
    /// When SCLK was written.
    restarted: Tick,
    /// The words that come from outside. The strobe falls at each even one. It is saved with the CD unit.
    pub outside: Option<Beat>,
}

crate::state::fields!(I2s { ltxd, rtxd, sclk, mode, restarted });

impl I2s {
    pub fn set_clock(&mut self, value: u16, now: Tick) {
        (self.sclk, self.restarted) = (value as u8, now);
    }

    pub fn set_mode(&mut self, value: u16) {
        self.mode = value as u8;
    }

    /// The outside clock, if the port follows it.
    #[inline]
    pub fn master(&self) -> Option<Beat> {
        self.outside.filter(|_| !self.has(INTERNAL))
    }

    pub fn is_strobing(&self) -> bool {
        self.has(INTERNAL | WSEN)
    }

    pub fn word_ticks(&self) -> Tick {
        32 * self.half_bit()
    }

    /// When the first word is taken, after the strobe's first rise.
    pub fn first_word(&self) -> Tick {
        self.first_rise(2 * self.half_bit())
    }

    /// The word that is sent while the strobe is at this level.
    pub fn word(&self, strobe_high: bool) -> i16 {
        if strobe_high == self.has(MODE32) { self.ltxd } else { self.rtxd }
    }

    #[inline]
    pub fn next_interrupt(&self, after: Tick) -> Tick {
        if let Some(words) = self.master() {
            return match [RISING, FALLING].map(|edge| self.mode & (edge | EVERYWORD) != 0) {
                [true, true] => words.next(after, 1, 0),
                [false, false] => NEVER,
                [rising, _] => words.next(after, 2, rising.into()),
            };
        }
        // In 32-bit mode words follow each other with no strobe.
        let every_word = self.has(INTERNAL | EVERYWORD) && self.mode & (WSEN | MODE32) != 0;
        let on = |edge| every_word || self.has(INTERNAL | WSEN | edge);
        let (word, late) = (self.word_ticks(), self.half_bit() + 1);
        match (on(RISING), on(FALLING)) {
            (true, true) => next_beat(self.first_rise(late), word, after),
            (true, false) => next_beat(self.first_rise(late), 2 * word, after),
            (false, true) => next_beat(self.first_rise(word + late), 2 * word, after),
            (false, false) => NEVER,
        }
    }

    /// SSTAT. LEFT really follows the strobe half a bit late.
    pub fn status(&self, now: Tick) -> u16 {
        if let Some(words) = self.master() {
            return if words.count(now) % 2 == 1 { WS | LEFT } else { 0 };
        }
        let odd_word = now.saturating_sub(self.restarted) / self.word_ticks() % 2 == 1;
        let high = if self.is_strobing() { WS | LEFT } else { LEFT };
        if odd_word && self.has(INTERNAL) { high } else { 0 }
    }

    pub fn steady_until(&self, now: Tick) -> Tick {
        match self.has(INTERNAL) {
            true => next_beat(self.first_rise(0), self.word_ticks(), now),
            false => self.outside.map_or(NEVER, |words| words.next(now, 1, 0)),
        }
    }

    fn has(&self, bits: u8) -> bool {
        self.mode & bits == bits
    }

    fn half_bit(&self) -> Tick {
        Tick::from(self.sclk) + 1
    }

    fn first_rise(&self, delay: Tick) -> Tick {
        self.restarted.saturating_add(self.word_ticks() + delay)
    }
}
