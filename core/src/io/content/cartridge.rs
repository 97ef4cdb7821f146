//! Cartridge images that have a header, however they were dumped.

use super::{ContentError, Verdict, long_at};
use crate::Content;
use crate::bus::map::CART;
use crate::cart::header::{self, CONFIGURATION, ENTRY, USUAL_ENTRY};
use crate::cart::{MAX_ROM_SIZE, WINDOW, boot_block};

/// What some copiers put in front of a dump.
const COPIER_HEADER: usize = 512;
/// A cartridge's first byte is minus the number of encrypted blocks that follow. Atari's tool makes ten.
const TEN_BOOT_BLOCKS: u8 = 0xF6;

/// How much a header must prove. A zero configuration is legal, but many a program holds a zero and then a
/// cartridge address by chance.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Strong,
    Weak,
}

/// A cartridge whose header is whole: plain, behind a copier's header, or with its bytes swapped in pairs.
pub fn with_header(file: &[u8], evidence: Evidence) -> Verdict {
    let copied = file.get(COPIER_HEADER..).filter(|image| image.len().is_multiple_of(1024));
    [Some(file), copied].into_iter().flatten().find_map(|image| {
        if let Some(entry) = entry(image, evidence) {
            return Some(cartridge(image.to_vec(), entry));
        }
        let entry = entry(&swapped(image.get(..ENTRY + 4)?), evidence)?;
        Some(cartridge(swapped(image), entry))
    })
}

/// A cartridge with a boot block that decrypts. Its entry may be in main RAM, where the block puts the program.
pub fn with_boot_block(file: &[u8]) -> Verdict {
    boot_block::decrypt(file).and_then(|_| with_bad_entry(file))
}

/// A cartridge whose entry was erased or overwritten, as in some prototypes.
pub fn with_bad_entry(file: &[u8]) -> Verdict {
    let configuration = long_at(file, CONFIGURATION)?;
    (configuration != 0 && is_configuration(configuration)).then(|| cartridge(file.to_vec(), USUAL_ENTRY))
}

/// The error for a file that starts as nearly every cartridge does, and ends before the header.
pub fn cut_before_header(file: &[u8]) -> Option<ContentError> {
    (file[0] == TEN_BOOT_BLOCKS && file.len() < ENTRY + 4).then(|| truncated(file, USUAL_ENTRY))
}

fn entry(image: &[u8], evidence: Evidence) -> Option<u32> {
    let (configuration, entry) = (long_at(image, CONFIGURATION)?, long_at(image, ENTRY)?);
    let plausible = is_configuration(configuration) && WINDOW.contains(&entry) && entry.is_multiple_of(2);
    let enough = configuration != 0 || evidence == Evidence::Weak;
    (plausible && enough || entry == USUAL_ENTRY).then_some(entry)
}

/// The byte is there four times, so that it reads the same whatever the cartridge's width.
fn is_configuration(long: u32) -> bool {
    long.to_be_bytes() == [long as u8 & header::WIDTH_AND_SPEED; 4]
}

fn swapped(image: &[u8]) -> Vec<u8> {
    image.chunks(2).flat_map(|pair| pair.iter().rev()).copied().collect()
}

fn cartridge(rom: Vec<u8>, entry: u32) -> Result<Content, ContentError> {
    if rom.len() > MAX_ROM_SIZE {
        return Err(ContentError::TooLarge(rom.len() as u64));
    }
    // An intro may live wholly in a short boot block, and stop where a program would begin.
    let all_boot_block = rom[0] > TEN_BOOT_BLOCKS && rom.len() == header::SIZE;
    if rom.len() <= (entry - CART) as usize && !all_boot_block {
        return Err(truncated(&rom, entry));
    }
    Ok(Content { rom, sections: Vec::new(), entry })
}

fn truncated(rom: &[u8], entry: u32) -> ContentError {
    ContentError::Truncated { format: "cartridge", needed: u64::from(entry - CART) + 2, size: rom.len() }
}
