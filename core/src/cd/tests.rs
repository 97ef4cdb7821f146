//! The drive, through Butch's registers. The `cd` test disc covers what the BIOS does with it.

use std::path::Path;

use super::transport::MILLISECOND;
use super::*;
use crate::clock::NEVER;

const INTERRUPTS: u32 = 0x02;
const DSA_DATA: u32 = 0x0A;
const I2S_CONTROL: u32 = 0x12;
const FIFO: u32 = 0x24;
const BAD_DATA: u16 = 1 << 14;
const UNREADABLE: u32 = 400;

/// Every sample is its frame's number.
struct Numbered;

impl Sectors for Numbered {
    fn read(&self, frame: u32, out: &mut Sector) -> bool {
        out.as_chunks_mut().0.fill((frame as u16).to_le_bytes());
        frame != UNREADABLE
    }
}

fn disc() -> Disc {
    let track = |session, pause, start, end| Track { session, is_data: false, pause, start, end };
    let tracks = [track(0, 0, 150, 1000), track(0, 1000, 1150, 2000), track(1, 13_250, 13_400, 300_000)];
    Disc::new(Path::new("disc"), &tracks, None, Arc::new(Numbered))
}

struct Unit {
    butch: Butch,
    now: Tick,
}

impl Unit {
    fn new(discs: Vec<Disc>) -> Self {
        Self { butch: CdUnit::new(discs, Region::Ntsc).butch, now: 0 }
    }

    /// Sends the words, and waits for every reply.
    fn ask(&mut self, words: &[u16]) -> Vec<u16> {
        words.iter().for_each(|&word| self.butch.write(DSA_DATA, word, self.now));
        let reply = || {
            self.now = Some(self.butch.drive.reply_time()).filter(|&time| time != NEVER)?;
            Some(self.butch.read(DSA_DATA, self.now))
        };
        std::iter::from_fn(reply).collect()
    }

    fn go_to(&mut self, frame: u32) -> Tick {
        let (start, [minutes, seconds, frames]) = (self.now, time_code(frame).map(u16::from));
        assert_eq!(self.ask(&[0x1000 | minutes, 0x1100 | seconds, 0x1200 | frames]), [0x0100]);
        self.now - start
    }

    /// A sample from the FIFO, a little later.
    fn sample(&mut self) -> u16 {
        self.butch.write(I2S_CONTROL, 0x5, self.now);
        self.now += 3 * MILLISECOND;
        self.butch.read(FIFO, self.now)
    }
}

#[test]
fn the_drive_lists_each_sessions_tracks() {
    let mut unit = Unit::new(vec![disc()]);
    assert_eq!(unit.ask(&[0x5400]), [0x5402]);
    assert_eq!(unit.ask(&[0x0300]), [0x2001, 0x2102, 0x2200, 0x231A, 0x2432]);
    assert_eq!(unit.ask(&[0x1401]), [0x6003, 0x6101, 0x6202, 0x633A, 0x6432]);
    assert_eq!(unit.ask(&[0x0302, 0xEE00]), [0x0429, 0x0428]);
    assert_eq!(Unit::new(Vec::new()).ask(&[0x0200, 0x5000]), [0x0402, 0x0301]);
}

#[test]
fn a_seek_takes_longer_the_further_it_goes() {
    let mut unit = Unit::new(vec![disc()]);
    let [spinning_up, near, far] = [150, 200, 299_000].map(|frame| unit.go_to(frame) / MILLISECOND);
    assert!(spinning_up > 300 && (30..50).contains(&near) && (290..330).contains(&far), "{near} {far}");
}

#[test]
fn a_pause_holds_its_place_and_sends_silence() {
    let mut unit = Unit::new(vec![disc()]);
    unit.go_to(200);
    assert_eq!(unit.sample(), 200);
    unit.ask(&[0x0400]);
    unit.now += 1000 * MILLISECOND;
    assert_eq!(unit.sample(), 0);
    assert_eq!(unit.ask(&[0x0D00]), [0x1400, 0x1502, 0x1632]);
    unit.ask(&[0x0500]);
    assert_eq!(std::iter::repeat_with(|| unit.sample()).take(10).find(|&sample| sample != 0), Some(200));
}

#[test]
fn the_volume_scales_sound_but_not_data() {
    let mut unit = Unit::new(vec![disc()]);
    for (mode, sample) in [(0x1501, 1200 / 3), (0x1509, 1200)] {
        unit.ask(&[0x5155, mode]);
        unit.go_to(1200);
        assert_eq!(unit.sample(), sample);
    }
}

#[test]
fn an_unreadable_sector_is_flagged() {
    let mut unit = Unit::new(vec![disc()]);
    for (frame, flag) in [(UNREADABLE - 2, 0), (UNREADABLE, BAD_DATA)] {
        unit.go_to(frame);
        unit.sample();
        assert_eq!(unit.butch.read(INTERRUPTS, unit.now) & BAD_DATA, flag);
    }
}

#[test]
fn subcode_counts_down_in_a_pause_and_marks_the_lead_out() {
    let q = |frame| subcode::q(&disc(), frame).unwrap();
    assert_eq!(q(1140)[..10], [0x01, 0x02, 0x00, 0x00, 0x00, 0x10, 0x00, 0x00, 0x15, 0x15]);
    assert_eq!(q(2001)[..6], [0x01, 0xAA, 0x01, 0x00, 0x00, 0x01]);
    // The first frame of any audio CD.
    assert_eq!(q(150), [0x01, 0x01, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x02, 0x00, 0x5A, 0x28]);
}

#[test]
fn no_use_of_the_registers_panics_and_no_flag_changes_unannounced() {
    let mut random = fastrand::Rng::with_seed(1995);
    let Unit { mut butch, mut now } = Unit::new(vec![disc()]);
    for _ in 0..200_000 {
        let offset = if random.bool() { DSA_DATA } else { 2 * random.u32(..0x18) };
        let value = u16::from_be_bytes([(); 2].map(|()| random.u8(..) >> random.u8(..4)));
        if random.bool() {
            butch.write(offset, value, now)
        } else {
            _ = butch.read(offset, now)
        }
        butch.serial_data(now);
        let (flags, steady) = (butch.read(INTERRUPTS, now), butch.steady_until(INTERRUPTS, now));
        now += random.u64(..1 << 22) >> random.u8(..22);
        assert!(now >= steady || butch.read(INTERRUPTS, now) == flags);
    }
}
