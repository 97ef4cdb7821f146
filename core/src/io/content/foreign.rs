//! Names the files that people try by mistake, so that the message can say what to do.

use super::{ContentError, archive, patch};
use crate::io::boot_rom;

const DISC: &str = "part of a disc image; open its CUE, CDI or CHD file from a folder, not an archive";

/// An offset, the bytes there, and what they mean.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, archive::ZIP, "a zip archive inside another archive; unpack the outer one"),
    (0, archive::SEVEN_ZIP, "a 7z archive inside another archive; unpack the outer one"),
    (0, b"Rar!\x1A\x07", "a RAR archive; unpack it first"),
    (0, b"\x1F\x8B\x08", "a gzip archive; unpack it first"),
    (257, b"ustar", "a tar archive; unpack it first"),
    (0, b"\x89PNG", "a PNG picture"),
    (0, b"\xFF\xD8\xFF", "a JPEG picture"),
    (0, b"GIF8", "a GIF picture"),
    (0, b"%PDF", "a PDF document"),
    (0, patch::IPS, "an IPS patch; put it beside the game, under the game's name, and open the game"),
    (0, patch::BPS, "a BPS patch; put it beside the game, under the game's name, and open the game"),
    (0, b"ONCASAVE", "a save state"),
    (
        0,
        boot_rom::FIRST_BYTES,
        "the console's boot ROM; to boot from it, put it in the system folder and set the Boot ROM option",
    ),
    (0, b"MComprHD", DISC),
    (0, b"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0", DISC),
    (0x8001, b"CD001", "an ISO disc image, a format that cannot hold a Jaguar disc"),
];

/// The CD unit's BIOS is a cartridge to the console, so only its checksum tells it from a game.
pub fn by_checksum(bytes: &[u8]) -> Option<ContentError> {
    const CD_BIOS_SIZE: usize = 256 << 10;
    match (bytes.len() == CD_BIOS_SIZE).then(|| crc32fast::hash(bytes))? {
        0x6870_68D5 => Some(ContentError::Foreign("the Jaguar CD's BIOS; it belongs in the system folder")),
        0x55A0_669C => {
            Some(ContentError::Foreign("the developers' CD BIOS; it belongs in the system folder"))
        }
        _ => None,
    }
}

/// A file that says what it is.
pub fn by_signature(bytes: &[u8]) -> Option<ContentError> {
    let has = |offset, signature| bytes.get(offset..).is_some_and(|rest: &[u8]| rest.starts_with(signature));
    let &(.., what) = SIGNATURES.iter().find(|&&(offset, signature, _)| has(offset, signature))?;
    Some(ContentError::Foreign(what))
}

/// The best that can be said of a file that nothing else recognised.
pub fn by_looks(bytes: &[u8]) -> ContentError {
    /// A DiscJuggler image ends with one of these and an offset, both little-endian.
    const CDI_VERSIONS: std::ops::RangeInclusive<u32> = 0x8000_0004..=0x8000_0006;

    let contains = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
    let is_text = bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    let version = bytes.len().checked_sub(8).and_then(|offset| super::long_at(bytes, offset));
    if version.is_some_and(|version| CDI_VERSIONS.contains(&version.swap_bytes()))
        || is_text && contains(b"TRACK 01")
        // The mark of a Jaguar disc's tracks, and the same with its bytes swapped.
        || contains(b"ATRIATRIATRI")
        || contains(b"TAIRTAIRTAIR")
    {
        ContentError::Foreign(DISC)
    } else if bytes.iter().all(|&byte| byte == bytes[0]) {
        ContentError::Foreign("one byte repeated, as in a blank or failed dump")
    } else if is_text {
        ContentError::Foreign("a text file")
    } else {
        ContentError::Unrecognised
    }
}
