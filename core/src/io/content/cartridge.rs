//! Cartridge images that have a header, however they were dumped.

use std::borrow::Cow;

use super::{ContentError, Verdict, long_at, raw};
use crate::Content;
use crate::bus::map::CART;
use crate::cart::header::{self, CONFIGURATION, ENTRY, USUAL_ENTRY};
use crate::cart::{MAX_ROM_SIZE, WINDOW, boot_block};
use crate::io::swapped;

/// What some copiers put in front of a dump.
pub const COPIER_HEADER: usize = 512;
/// A cartridge's first byte is minus the number of encrypted blocks that follow. Atari's tool makes ten.
const TEN_BOOT_BLOCKS: u8 = 0xF6;

/// Gives the entry, if a header is a cartridge's.
type Test = fn(&[u8]) -> Option<u32>;

const CERTAIN: [Test; 2] = [
    // A zero configuration is legal, but many a program holds a zero and then a cartridge address by chance.
    |header| entry(header).filter(|&entry| header[CONFIGURATION] != 0 || entry == USUAL_ENTRY),
    // The entry may be in main RAM, where the boot block puts the program.
    |header| boot_block::decrypt(header).and_then(|_| bad_entry(header)),
];

const LIKELY: [Test; 3] = [
    entry,
    // The configuration reads the same with its bytes swapped, so only the first byte tells.
    |header| bad_entry(header).filter(|_| header[0] == TEN_BOOT_BLOCKS),
    bad_entry,
];

/// A cartridge whose header leaves no doubt.
pub fn certain(file: &[u8]) -> Verdict {
    find(file, &CERTAIN).map(cartridge)
}

/// A cartridge with less to show, for when the file is nothing else.
pub fn likely(file: &[u8]) -> Verdict {
    let headerless = || raw::is_headerless_cartridge(file).then(|| raw::recognise(&swapped(file)))?;
    find(file, &LIKELY).map(cartridge).or_else(headerless)
}

/// A cartridge as its chips hold it, or any other file as it is.
pub fn cleaned(file: &[u8]) -> Cow<'_, [u8]> {
    find(file, &CERTAIN).map_or(file.into(), |(image, _)| image)
}

/// The error for a file that starts as nearly every cartridge does, and ends before the header.
pub fn cut_before_header(file: &[u8]) -> Option<ContentError> {
    (file[0] == TEN_BOOT_BLOCKS && file.len() < ENTRY + 4).then(|| truncated(file, USUAL_ENTRY))
}

/// The image and its entry. It may be plain, behind a copier's header, or have its bytes swapped in pairs.
fn find<'a>(file: &'a [u8], tests: &[Test]) -> Option<(Cow<'a, [u8]>, u32)> {
    let copied = file.get(COPIER_HEADER..).filter(|image| image.len().is_multiple_of(1024));
    tests.iter().find_map(|test| {
        [Some(file), copied].into_iter().flatten().find_map(|image| {
            let header = &image[..image.len().min(header::SIZE)];
            let plain = test(header).map(|entry| (image.into(), entry));
            plain.or_else(|| test(&swapped(header)).map(|entry| (swapped(image).into(), entry)))
        })
    })
}

fn entry(header: &[u8]) -> Option<u32> {
    let (configuration, entry) = (long_at(header, CONFIGURATION)?, long_at(header, ENTRY)?);
    let plausible = is_configuration(configuration) && WINDOW.contains(&entry) && entry.is_multiple_of(2);
    (plausible || entry == USUAL_ENTRY).then_some(entry)
}

/// For a header whose entry was erased or overwritten, as in some prototypes.
fn bad_entry(header: &[u8]) -> Option<u32> {
    let configuration = long_at(header, CONFIGURATION)?;
    (configuration != 0 && is_configuration(configuration)).then_some(USUAL_ENTRY)
}

/// The byte is there four times, so that it reads the same whatever the cartridge's width.
fn is_configuration(long: u32) -> bool {
    long.to_be_bytes() == [long as u8 & header::WIDTH_AND_SPEED; 4]
}

fn cartridge((image, entry): (Cow<[u8]>, u32)) -> Result<Content, ContentError> {
    if image.len() > MAX_ROM_SIZE {
        return Err(ContentError::TooLarge(image.len() as u64));
    }
    // An intro may live wholly in a short boot block, and stop where a program would begin.
    let all_boot_block = image[0] > TEN_BOOT_BLOCKS && image.len() == header::SIZE;
    if image.len() <= (entry - CART) as usize && !all_boot_block {
        return Err(truncated(&image, entry));
    }
    Ok(Content { rom: first_copy(&image).to_vec(), entry, ..Content::default() })
}

/// A dump of more addresses than the chips have holds them over again. Cut down, it shares the true dump's saves.
fn first_copy(image: &[u8]) -> &[u8] {
    let sizes = (header::SIZE.ilog2()..image.len().ilog2() + 1).map(|log2| 1 << log2);
    let mut possible = sizes.filter(|size| 2 * size <= image.len() || image.len() == WINDOW.len());
    possible.find(|&size| image.starts_with(&image[size..])).map_or(image, |size| &image[..size])
}

fn truncated(rom: &[u8], entry: u32) -> ContentError {
    ContentError::Truncated { format: "cartridge", needed: u64::from(entry - CART) + 2, size: rom.len() }
}
