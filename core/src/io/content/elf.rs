//! Programs as the GNU and LLVM linkers leave them.

use super::ContentError;
use super::executable::{File, MAX_SECTIONS};
use super::layout::lay_out;
use crate::Content;

pub const MAGIC: &[u8] = b"\x7FELF";

// The file's header.
const CLASS_AND_ORDER: usize = 0x04;
const TYPE: usize = 0x10;
const MACHINE: usize = 0x12;
const ENTRY: usize = 0x18;
const SEGMENTS: Table = Table { offset: 0x1C, row_size: 0x2A, rows: 0x2C };
const SECTIONS: Table = Table { offset: 0x20, row_size: 0x2E, rows: 0x30 };

const BIG_ENDIAN_32: usize = 0x0102;
const EXECUTABLE: usize = 2;
const M68K: usize = 4;

/// Where the header describes a table.
struct Table {
    offset: usize,
    row_size: usize,
    rows: usize,
}

impl Table {
    /// The offset of each row.
    fn rows(&self, file: File) -> Result<impl ExactSizeIterator<Item = usize> + use<>, ContentError> {
        let (start, size, rows) =
            (file.long(self.offset)? as usize, file.word(self.row_size)?, file.word(self.rows)?);
        file.part(start, (size * rows) as u32)?;
        Ok((0..rows).map(move |row| start + row * size))
    }
}

pub fn load(file: File) -> Result<Content, ContentError> {
    // A segment's fields. It goes to its physical address: data that start-up code copies to RAM is in ROM.
    const OFFSET: usize = 4;
    const PHYSICAL_ADDRESS: usize = 12;
    const SIZE_IN_FILE: usize = 16;
    const LOAD: u32 = 1;

    if file.word(CLASS_AND_ORDER)? != BIG_ENDIAN_32 || file.word(MACHINE)? != M68K {
        return Err(ContentError::Foreign("an ELF file for another processor than the 68000"));
    }
    if file.word(TYPE)? != EXECUTABLE {
        return Err(ContentError::Foreign("an ELF object file or library; link it for a fixed address"));
    }
    let segments = SEGMENTS.rows(file)?;
    if segments.len() > MAX_SECTIONS {
        return Err(file.damaged("it has too many segments"));
    }
    let starts = section_starts(file)?;
    let mut parts = Vec::new();
    for row in segments {
        if file.long(row)? == LOAD {
            let offset = file.long(row + OFFSET)?;
            let bytes = file.part(offset as usize, file.long(row + SIZE_IN_FILE)?)?;
            // A linker pads a segment back to a page's start, with the file's own header if need be. That must not
            // land on the exception vectors or the cartridge's header.
            let first = starts.iter().filter_map(|start| start.checked_sub(offset)).min();
            let padding = if starts.is_empty() { 0 } else { first.unwrap_or(u32::MAX) };
            let address = file.long(row + PHYSICAL_ADDRESS)?.wrapping_add(padding);
            parts.push((address, bytes.get(padding as usize..).unwrap_or_default()));
        }
    }
    lay_out(&parts, file.long(ENTRY)?)
}

/// The offsets in the file of the sections that are loaded. A stripped file lists none.
fn section_starts(file: File) -> Result<Vec<u32>, ContentError> {
    const TYPE: usize = 4;
    const FLAGS: usize = 8;
    const OFFSET: usize = 16;
    const NO_BITS: u32 = 8;
    const ALLOCATED: u32 = 2;

    let mut starts = Vec::new();
    for row in SECTIONS.rows(file)? {
        if file.long(row + FLAGS)? & ALLOCATED != 0 && file.long(row + TYPE)? != NO_BITS {
            starts.push(file.long(row + OFFSET)?);
        }
    }
    Ok(starts)
}
