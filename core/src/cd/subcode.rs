//! The Q subcode, worked out from the table of contents (the Red Book). Channels R to W, for CD+G, stay empty.

use super::disc::{Disc, Track, time_code};

pub const BYTES: usize = 12;

const LEAD_OUT: u8 = 0xAA;
/// The CCITT polynomial, from zero, inverted at the end.
static CHECK: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_GSM);

/// The control bits, and the mode that carries a position.
pub fn control(track: Track) -> u8 {
    const DATA: u8 = 0x40;
    const POSITION: u8 = 0x01;
    if track.is_data { DATA | POSITION } else { POSITION }
}

pub fn q(disc: &Disc, frame: u32) -> Option<[u8; BYTES]> {
    let decimal = |value: u8| value % 100 / 10 * 16 + value % 10;
    let (number, track) = disc.track_at(frame)?;
    let (number, index, relative) = match frame.checked_sub(track.end) {
        Some(past) => (LEAD_OUT, 1, past),
        // In a pause the time counts down.
        None => (decimal(number), u8::from(frame >= track.start), frame.abs_diff(track.start)),
    };
    let mut q = [0; BYTES];
    q[..3].copy_from_slice(&[control(track), number, index]);
    q[3..6].copy_from_slice(&time_code(relative).map(decimal));
    q[7..10].copy_from_slice(&time_code(frame).map(decimal));
    let check = CHECK.checksum(&q[..10]);
    q[10..].copy_from_slice(&check.to_be_bytes());
    Some(q)
}
