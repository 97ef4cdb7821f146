//! Jerry through its registers, as a program sees it.

mod interrupts;
mod ports;
mod sound;

use super::*;
use crate::state::{Field, Reader, Writer};

/// SMODE as nearly every program sets it: master, strobing, and interrupting at the falling edge.
const USUAL_MODE: u16 = 0x15;

struct Bench {
    jerry: Jerry,
    sound: Sound,
}

impl Bench {
    fn new(region: Region) -> Self {
        Self { jerry: Jerry::new(region), sound: Sound::new(region) }
    }

    fn write(&mut self, now: Tick, writes: &[(u32, u16)]) {
        for &(offset, value) in writes {
            self.jerry.write(offset, value, now, &mut self.sound);
        }
    }

    fn end_frame(&mut self, now: Tick) -> &[[i16; 2]] {
        self.jerry.end_frame(now, &mut self.sound);
        self.sound.samples()
    }

    fn state(&self) -> Vec<u8> {
        let mut state = vec![0; 4096];
        let mut writer = Writer::new(&mut state);
        self.jerry.save(&mut writer);
        let size = writer.written();
        state[..size].to_vec()
    }

    /// Some frames of accesses to any register, by processors whose clocks differ. Returns all that came out.
    fn run_at_random(&mut self, seed: u64, start: Tick) -> Vec<u16> {
        let mut random = fastrand::Rng::with_seed(seed);
        let named = [J_INT, JOYSTICK, JOYBUTS, GPIO0, GPIO0, GPIO1, LTXD, RTXD, SCLK, SMODE];
        let mut seen = Vec::new();
        for step in 1..=3000 {
            let now = start + 200 * step + random.u64(..845);
            let offsets = [named[random.usize(..named.len())], random.u32(..0x40), random.u32(..0x1_0000)];
            let offset = offsets[random.usize(..3)] & !1;
            self.write(now, &[(offset, random.u16(..) >> random.u32(..16))]);

            let (until, value) = (self.jerry.steady_until(offset, now), self.jerry.read(offset, now));
            if until > now {
                assert_eq!(self.jerry.read(offset, until.min(now + 100_000) - 1), value, "at {offset:X}");
            }
            for source in [Source::I2s, Source::Timer1, Source::Timer2] {
                assert!(self.jerry.next_pulse(source, now) > now);
            }
            let events = (0..7).take_while(|_| {
                self.jerry.next_cpu_event() <= now && {
                    seen.push(self.jerry.run_cpu_event().into());
                    true
                }
            });
            assert!(events.count() < 7, "events without end");
            seen.push(value);
            if step % 1000 == 0 {
                seen.extend(self.end_frame(now).as_flattened().iter().map(|&sample| sample as u16));
            }
        }
        seen
    }
}

#[test]
fn a_state_carries_on_exactly() {
    for seed in 0..10 {
        let (mut first, mut second) = (Bench::new(Region::Pal), Bench::new(Region::Ntsc));
        first.run_at_random(seed, 0);
        second.jerry.load(&mut Reader(&first.state())).unwrap();
        assert!(first.run_at_random(!seed, 600_000) == second.run_at_random(!seed, 600_000));
        assert_eq!(first.state(), second.state());
    }
}

#[test]
fn a_damaged_state_is_refused_or_harmless() {
    let mut random = fastrand::Rng::with_seed(1);
    let good = Bench::new(Region::Ntsc).state();
    let mut accepted = 0;
    for seed in 0..150 {
        let (mut bench, mut state) = (Bench::new(Region::Ntsc), good.clone());
        // The registers and times are at the start, and just before and after the EEPROM's contents.
        for place in [random.usize(..200), state.len() - 2048 - random.usize(12..50), state.len() - 9] {
            let byte = [0xFF, random.u8(..)][random.usize(..2)];
            state[place..place + random.usize(..=9)].fill(byte);
        }
        if bench.jerry.load(&mut Reader(&state)).is_ok() {
            assert!(bench.run_at_random(seed, 1 << 40).len() < 60_000);
            accepted += 1;
        }
    }
    assert!(accepted > 50);
}
