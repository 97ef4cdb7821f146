//! The board's DAC, a TDA1545A, which takes a word at each edge of the strobe and plays them in pairs.
//!
//! Its left channel is the word sent while the strobe is high, the opposite of I2S. So RTXD is heard on the
//! left and LTXD on the right, which is why Atari's include file has L_DAC and R_DAC "swapped on purpose".

use super::i2s::I2s;
use super::resampler::{Resampler, Sound};
use crate::clock::{Region, Tick};

#[derive(Clone)]
pub struct Dac {
    /// Muting holds the DAC's strobe low, so its outputs stay as they are.
    pub muted: bool,
    /// When the next word is taken, and whether that is a left one.
    next_word: Tick,
    left_is_next: bool,
    /// The word that waits for its partner.
    left: i16,
    output: Resampler,
}

crate::state::fields!(Dac { muted, next_word, left_is_next, left, output });

impl Dac {
    pub fn new(region: Region) -> Self {
        let next_word = I2s::default().first_word();
        Self { muted: true, next_word, left_is_next: true, left: 0, output: Resampler::new(region) }
    }

    /// Follows a write to SCLK.
    pub fn restart(&mut self, i2s: &I2s) {
        (self.next_word, self.left_is_next) = (i2s.first_word(), true);
    }

    /// Follows a change of the port's master, or of an outside master's rate.
    pub fn resume(&mut self, i2s: &I2s, now: Tick) {
        self.restart(i2s);
        match i2s.master() {
            Some(words) => self.next_word = words.next(now, 2, 0),
            None => self.pass_until(now, i2s),
        }
    }

    /// Takes the words up to `now`. It is called before anything changes what is sent, or when.
    #[inline]
    pub fn catch_up(&mut self, i2s: &I2s, now: Tick, sound: &mut Sound) {
        if self.next_word <= now {
            self.take_words(i2s, now, sound);
        }
    }

    #[inline(never)]
    fn take_words(&mut self, i2s: &I2s, now: Tick, sound: &mut Sound) {
        /// After this many a whole pair has been played, and the rest repeat it.
        const WORDS_TO_SETTLE: usize = 3;

        // Under an outside clock both words are taken as the strobe falls.
        if let Some(words) = i2s.master() {
            if !self.muted {
                self.output.step_to([true, false].map(|high| i2s.word(high)), self.next_word, sound);
            }
            self.next_word = words.next(now, 2, 0);
            return;
        }
        if i2s.is_strobing() && !self.muted {
            for _ in 0..WORDS_TO_SETTLE {
                if self.next_word > now {
                    return;
                }
                let word = i2s.word(self.left_is_next);
                if self.left_is_next {
                    self.left = word;
                } else {
                    self.output.step_to([self.left, word], self.next_word, sound);
                }
                self.pass(1, i2s);
            }
        }
        self.pass_until(now, i2s);
    }

    fn pass_until(&mut self, now: Tick, i2s: &I2s) {
        if let Some(late) = now.checked_sub(self.next_word) {
            self.pass(late / i2s.word_ticks() + 1, i2s);
        }
    }

    pub fn end_frame(&mut self, i2s: &I2s, now: Tick, sound: &mut Sound) {
        self.catch_up(i2s, now, sound);
        self.output.end_frame(now, sound);
    }

    fn pass(&mut self, words: u64, i2s: &I2s) {
        self.next_word = self.next_word.saturating_add(words.saturating_mul(i2s.word_ticks()));
        self.left_is_next ^= words % 2 == 1;
    }
}
