//! The user's word on where a program goes, which outranks whatever its bytes suggest.

use super::layout::{check_entry, lay_out};
use super::{ContentError, gemdos, program};
use crate::Content;
use crate::bus::map::{ADDRESS_MASK, CART};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// Where the file's first byte goes. Of a GEMDOS program only the body is loaded, and relocated.
    pub load: Option<u32>,
    /// Where the 68000 starts, if not at the load address or the header's entry.
    pub run: Option<u32>,
}

/// Hexadecimal, with or without `$` or `0x`.
pub fn parse_address(text: &str) -> Result<u32, String> {
    let digits = text.trim();
    let digits = ["$", "0x", "0X"].iter().find_map(|prefix| digits.strip_prefix(prefix)).unwrap_or(digits);
    let address = u32::from_str_radix(digits, 16).ok().filter(|&address| address <= ADDRESS_MASK);
    address
        .ok_or_else(|| format!("{text:?} is not an address: give up to six hexadecimal digits, such as 4000"))
}

impl Placement {
    /// With no address given, those in a name such as `intro@0x4000.bin` or `intro@0x4000,0x4100.bin`. That is the
    /// one way to give them in a host that has no command line.
    pub(super) fn or_named(self, name: &str) -> Self {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let tag = stem.rsplit_once("@0x").map_or("", |(_, tag)| tag);
        let mut addresses = tag.split(',').map(|text| parse_address(text).ok());
        let named =
            addresses.next().flatten().map(|load| Self { load: Some(load), run: addresses.next().flatten() });
        named
            .filter(|_| self.load.is_none())
            .map_or(self, |named| Self { run: self.run.or(named.run), ..named })
    }

    pub(super) fn apply(self, bytes: &[u8]) -> Result<Content, ContentError> {
        if let Some(load) = self.load {
            let relocated = gemdos::Program::of(bytes).map(|program| program.at(load)).transpose()?;
            return lay_out(&[(load, relocated.as_deref().unwrap_or(bytes))], self.run.unwrap_or(load));
        }
        let mut content = program(bytes)?;
        if let Some(run) = self.run {
            let in_ram = content.sections.iter().map(|section| (section.address, &section.bytes[..]));
            check_entry(in_ram.chain([(CART, &content.rom[..])]), run)?;
            content.entry = run;
        }
        Ok(content)
    }
}
