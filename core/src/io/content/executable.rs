//! Programs whose header says where they go: COFF, ABS and JagServer here, and ELF and GEMDOS beside.

use super::layout::lay_out;
use super::{ContentError, Verdict, elf, gemdos, word_at};
use crate::Content;

const COFF_MAGIC: u16 = 0x0150;
const ABS_MAGIC: u16 = 0x601B;

/// Where ABS and GEMDOS headers have the sizes of their parts.
pub const TEXT_SIZE: usize = 0x02;
pub const DATA_SIZE: usize = 0x06;

/// Linkers make three or so.
pub const MAX_SECTIONS: usize = 32;

pub fn recognise(bytes: &[u8]) -> Verdict {
    let file = |format| File { bytes, format };
    match word_at(bytes, 0)? {
        COFF_MAGIC => Some(coff(file("COFF file"))),
        ABS_MAGIC => Some(abs(file("ABS file"))),
        gemdos::MAGIC if bytes.get(gemdos::BODY..)?.starts_with(b"JAGR") => {
            Some(jag_server(file("JagServer file")))
        }
        gemdos::MAGIC => gemdos::recognise(bytes),
        _ if bytes.starts_with(elf::MAGIC) => Some(elf::load(file("ELF file"))),
        _ => None,
    }
}

/// A file of a known format, in which anything that is missing was cut off.
#[derive(Clone, Copy)]
pub struct File<'a> {
    bytes: &'a [u8],
    format: &'static str,
}

impl<'a> File<'a> {
    pub fn part(self, offset: usize, size: u32) -> Result<&'a [u8], ContentError> {
        let needed = (offset as u64).saturating_add(size.into());
        let part = self.bytes.get(offset..).and_then(|rest| rest.get(..size as usize));
        part.ok_or(ContentError::Truncated { format: self.format, needed, size: self.bytes.len() })
    }

    fn number(self, offset: usize, size: u32) -> Result<u32, ContentError> {
        Ok(self.part(offset, size)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    pub fn word(self, offset: usize) -> Result<usize, ContentError> {
        Ok(self.number(offset, 2)? as usize)
    }

    pub fn long(self, offset: usize) -> Result<u32, ContentError> {
        self.number(offset, 4)
    }

    pub fn damaged(self, fault: &'static str) -> ContentError {
        ContentError::Damaged { format: self.format, fault }
    }
}

fn coff(file: File) -> Result<Content, ContentError> {
    const SECTION_COUNT: usize = 0x02;
    const RUN_HEADER_SIZE: usize = 0x10;
    const RUN_HEADER: usize = 0x14;
    const ENTRY: usize = 0x24;
    // A row of the section table, and its fields.
    const ROW: usize = 40;
    const ADDRESS: usize = 8;
    const SIZE: usize = 16;
    const OFFSET: usize = 20;
    const FLAGS: usize = 36;
    /// Dummy, unloaded, BSS and comment sections.
    const NOT_LOADED: u32 = 0x01 | 0x02 | 0x80 | 0x200;

    let (count, table) = (file.word(SECTION_COUNT)?, RUN_HEADER + file.word(RUN_HEADER_SIZE)?);
    if table < ENTRY + 4 {
        return Err(file.damaged("it has no entry point, so it may not have been linked"));
    }
    if count > MAX_SECTIONS {
        return Err(file.damaged("it has too many sections"));
    }
    let mut parts = Vec::new();
    for row in (table..).step_by(ROW).take(count) {
        let (offset, size) = (file.long(row + OFFSET)?, file.long(row + SIZE)?);
        if file.long(row + FLAGS)? & NOT_LOADED == 0 && offset != 0 && size != 0 {
            parts.push((file.long(row + ADDRESS)?, file.part(offset as usize, size)?));
        }
    }
    lay_out(&parts, file.long(ENTRY)?)
}

fn abs(file: File) -> Result<Content, ContentError> {
    const TEXT_ADDRESS: usize = 0x16;
    const DATA_ADDRESS: usize = 0x1C;
    const BODY: usize = 0x24;

    let text = file.part(BODY, file.long(TEXT_SIZE)?)?;
    let data = file.part(BODY + text.len(), file.long(DATA_SIZE)?)?;
    let entry = file.long(TEXT_ADDRESS)?;
    // Converters that do not track the data's address leave it zero.
    let data_address = match file.long(DATA_ADDRESS)? {
        0 => entry.wrapping_add(text.len() as u32),
        address => address,
    };
    lay_out(&[(entry, text), (data_address, data)], entry)
}

fn jag_server(file: File) -> Result<Content, ContentError> {
    const COMMAND: usize = 0x20;
    const ADDRESS: usize = 0x22;
    const SIZE: usize = 0x26;
    const REST: usize = 0x2A;
    const LOAD_AND_RUN: usize = 2;
    const LOAD_AND_RUN_AT: usize = 3;

    let address = file.long(ADDRESS)?;
    let (entry, body) = match file.word(COMMAND)? {
        LOAD_AND_RUN => (address, REST),
        LOAD_AND_RUN_AT => (file.long(REST)?, REST + 4),
        _ => return Err(file.damaged("it has no command to run a program")),
    };
    lay_out(&[(address, file.part(body, file.long(SIZE)?)?)], entry)
}
