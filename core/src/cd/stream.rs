//! The samples that the drive sends, as Butch and Jerry put them together.
//!
//! A long's upper half is the right sample of one pair, and its lower half the left sample of the next. That is
//! why a disc's markers sit two bytes off alignment in its sectors.

use super::disc::{SECTOR_SIZE, Sector};
use super::drive::Drive;
use super::transport::PAIRS_PER_SECTOR;

struct Cached {
    /// The disc's identity, and the frame.
    place: Option<(u64, u32)>,
    bytes: Sector,
    is_sound: bool,
    is_data: bool,
}

/// The last even and odd sectors. They are no part of a state.
pub struct Stream([Cached; 2]);

impl Default for Stream {
    fn default() -> Self {
        Self([(); 2].map(|()| Cached {
            place: None,
            bytes: [0; SECTOR_SIZE],
            is_sound: true,
            is_data: false,
        }))
    }
}

impl Stream {
    /// The long that starts in a pair of the drive's clock, or nothing if the disc cannot be read there.
    pub fn long(&mut self, drive: &Drive, pair: u64) -> Option<u32> {
        let (right, left) = (self.sample(drive, pair, 2)?, self.sample(drive, pair + 1, 0)?);
        Some(u32::from(right) << 16 | u32::from(left))
    }

    fn sample(&mut self, drive: &Drive, pair: u64, offset: usize) -> Option<u16> {
        let (Ok(disc), Some(frame)) = (drive.disc(), drive.transport.playing(pair)) else { return Some(0) };
        let (cached, place) = (&mut self.0[frame as usize % 2], Some((disc.identity(), frame)));
        if cached.place != place {
            cached.is_sound = disc.read(frame, &mut cached.bytes);
            cached.is_data = disc.track_at(frame).is_some_and(|(_, track)| track.is_data);
            cached.place = place;
        }
        let at = (pair % PAIRS_PER_SECTOR) as usize * 4 + offset;
        let sample = i16::from_le_bytes([cached.bytes[at], cached.bytes[at + 1]]);
        let volume = match (drive.data_mode, cached.is_data) {
            (true, _) => u8::MAX,
            (false, true) => 0,
            (false, false) => !drive.attenuation,
        };
        cached.is_sound.then_some((i32::from(sample) * i32::from(volume) / i32::from(u8::MAX)) as u16)
    }
}
