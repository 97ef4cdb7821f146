//! One change to a cartridge, as IPS and as BPS.

use crate::programs::cartridge;

pub fn original() -> Vec<u8> {
    cartridge(0x80_2000, 0x4000)
}

/// What both patches make of it.
pub fn patched() -> Vec<u8> {
    let mut rom = original();
    rom[0x3000..0x3003].copy_from_slice(b"new");
    rom.extend([7; 0x200]);
    rom.extend_from_within(0x100..0x200);
    rom.extend_from_within(0x80..0x180);
    rom
}

pub fn ips() -> Vec<u8> {
    let records: [&[u8]; 3] = [b"\0\x30\0\0\x03new", b"\0\x40\0\0\0\x02\0\x07", b"\0\x42\0\x02\0"];
    [b"PATCH", &records.concat()[..], &patched()[0x4200..], b"EOF"].concat()
}

/// The format's description counts down where the reader counts up.
pub fn numbers(values: &[usize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for mut value in values.iter().copied() {
        while value >= 0x80 {
            bytes.push(value as u8 & 0x7F);
            value = (value >> 7) - 1;
        }
        bytes.push(value as u8 | 0x80);
    }
    bytes
}

/// All four actions, and a step each way.
pub fn bps_body() -> Vec<u8> {
    let action = |kind: usize, length: usize| (length - 1) << 2 | kind;
    [
        &numbers(&[0x4000, 0x4400, 4])[..],
        b"note",
        &numbers(&[action(0, 0x3000), action(1, 3)]),
        b"new",
        &numbers(&[action(0, 0xFFD), action(1, 1)]),
        &[7],
        &numbers(&[
            action(3, 0x1FF),
            0x4000 << 1,
            action(2, 0x100),
            0x100 << 1,
            action(2, 0x100),
            0x180 << 1 | 1,
        ]),
    ]
    .concat()
}

pub fn bps(body: &[u8]) -> Vec<u8> {
    let checksum = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes();
    let patch = [b"BPS1", body, &checksum(&original()), &checksum(&patched())].concat();
    [&patch[..], &checksum(&patch)].concat()
}
