//! The test discs, and what is on them. `programs/tests/cd_disc.inc` says the same to the programs.

use std::f64::consts::TAU;

use onca_asm::Assembly;
use onca_core::Jaguar;

use crate::master::{Master, MasterTrack, PAUSE};
use crate::{Program, Verdict};

/// Above the programs' variables.
const LOAD_ADDRESS: u32 = 0x8000;
/// A program that has not finished by now has failed.
const FRAME_LIMIT: u32 = 900;
const SAMPLE_RATE: usize = 44_100;
/// The data track's longs count up in steps of this, from itself.
const STEP: u32 = 0x9E37_79B1;
const DATA_LONGS: u32 = 100_000;
/// After the boot program, longs count up from 1.
const COUNTED_LONGS: u32 = 20_000;

/// The pitches of the music tracks' left and right channels, in hertz.
pub const TONES: [[u32; 2]; 2] = [[441, 1470], [980, 294]];
pub const TONE_AMPLITUDE: i16 = 12_000;

/// A disc that boots a program.
pub struct TestDisc {
    pub master: Master,
    assembly: Assembly,
}

impl Program {
    pub fn master(&self) -> Result<TestDisc, onca_asm::Error> {
        let assembly = self.assemble(LOAD_ADDRESS)?;
        let mut boot = assembly.bytes.clone();
        boot.resize(boot.len().next_multiple_of(4), 0);
        boot.splice(..0, [LOAD_ADDRESS, boot.len() as u32].map(u32::to_be_bytes).concat());
        boot.extend((1..=COUNTED_LONGS).flat_map(u32::to_be_bytes));
        // All but one long of a marker, which a search has to pass over.
        let mut data = [b"DATA".repeat(15), b"FAKE".into(), b"DATA".repeat(16)].concat();
        data.extend((1..=DATA_LONGS).flat_map(|count| count.wrapping_mul(STEP).to_be_bytes()));

        let mut master = Master { name: self.name, ..audio_disc() };
        master.sessions.push(vec![MasterTrack::data(0, &boot), MasterTrack::data(1, &data)]);
        Ok(TestDisc { master, assembly })
    }
}

/// Two tracks, of four seconds and of one.
pub fn audio_disc() -> Master {
    let track = |pause, seconds, pitches: [u32; 2]| {
        let wave = |pitch, time| (TAU * f64::from(pitch) * time as f64 / SAMPLE_RATE as f64).sin();
        let pair = |time| pitches.map(|pitch| (wave(pitch, time) * f64::from(TONE_AMPLITUDE)).round() as i16);
        MasterTrack::audio(pause, (0..seconds * SAMPLE_RATE).map(pair))
    };
    Master { name: "audio", sessions: vec![vec![track(0, 4, TONES[0]), track(PAUSE, 1, TONES[1])]] }
}

/// Two short tracks of music, and two of data. The program is four bytes at $4000.
pub fn small_disc() -> Master {
    let music = |pause, level| MasterTrack::audio(pause, (0..5000).map(move |time| [time, level]));
    let boot = [&[0, 0, 0x40, 0, 0, 0, 0, 4], &b"BOOT"[..], &[7; 9000]].concat();
    let data =
        vec![MasterTrack::data(0, &boot), MasterTrack { pause: 3, ..MasterTrack::data(1, &[9; 5000]) }];
    Master { name: "Gäme 100%", sessions: vec![vec![music(0, 1), music(2, -2)], data] }
}

impl TestDisc {
    /// The value of one of the program's labels or equates.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.assembly.symbol(name)
    }

    pub fn verdict(&self, jaguar: &Jaguar) -> Verdict {
        Verdict::of(&self.assembly, LOAD_ADDRESS, jaguar.ram())
    }

    /// Runs a console that has this disc in it until the verdict is in, and says how many frames that took.
    pub fn run(&self, jaguar: &mut Jaguar) -> (Verdict, u32) {
        let frames = (1..=FRAME_LIMIT).find(|_| {
            jaguar.run_frame();
            self.verdict(jaguar).done
        });
        (self.verdict(jaguar), frames.unwrap_or(FRAME_LIMIT))
    }
}
