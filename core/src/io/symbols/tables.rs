//! The symbol tables that rln and aln write: BSD's, with stabs, in a COFF file, and Digital Research's in an ABS.

use std::ffi::CStr;
use std::path::Path;

use super::{add_absolute, add_placed};
use crate::debug::{Processor, SourceLine, Symbols};

/// A line's code runs up to the next line's, unless that is further than this.
const LONGEST_LINE: u32 = 0x400;

fn long(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_be_bytes)
}

/// Its rows are a name's offset, a type, a spare byte, a line and a value. The names follow them.
pub fn coff(symbols: &mut Symbols, bytes: &[u8]) -> Option<()> {
    const EXTERNAL: u8 = 0x01;
    const ABSOLUTE: u8 = 0x02;
    const SECTIONS: [u8; 3] = [0x04, 0x06, 0x08];
    const LINE: u8 = 0x44;
    /// A line under `.org`, such as the GPU's.
    const ABSOLUTE_LINE: u8 = 0x4C;
    const FILES: [u8; 2] = [0x64, 0x84];

    let (start, count) = (long(bytes, 8)? as usize, long(bytes, 12)? as usize);
    // Tools that strip a file leave its header as it was.
    if count == 0 || start == bytes.len() {
        return Some(());
    }
    let (rows, names) = bytes.get(start..)?.split_at_checked(count.checked_mul(12)?)?;
    let (mut file, mut lines) = (None, Vec::new());
    for row in rows.as_chunks::<12>().0 {
        let name = CStr::from_bytes_until_nul(names.get(long(row, 0)? as usize..)?).ok()?.to_string_lossy();
        let (kind, number, value) = (row[4], long(row, 4)? & 0xFFFF, long(row, 8)?);
        match kind {
            _ if FILES.contains(&kind) && !name.ends_with('/') => {
                // Atari's assembler counts lines from 0, and rmac follows it. C compilers count from 1.
                let is_c = [".c", ".h"].iter().any(|ending| name.ends_with(ending));
                file = Some((symbols.add_file(Path::new(&*name)), u32::from(!is_c)));
            }
            LINE | ABSOLUTE_LINE => {
                lines.extend(file.map(|(file, bias)| (value, SourceLine { file, number: number + bias })));
            }
            _ if kind & !EXTERNAL == ABSOLUTE => add_absolute(symbols, &name, value),
            _ if SECTIONS.contains(&(kind & !EXTERNAL)) && !name.ends_with(".o") => {
                add_placed(symbols, &name, value)
            }
            _ => {}
        }
    }
    for (at, &(start, line)) in lines.iter().enumerate() {
        let next =
            lines.get(at + 1).map(|next| next.0).filter(|next| next.wrapping_sub(start) <= LONGEST_LINE);
        let shortest = if Processor::at(start) == Processor::Cpu { 2 } else { 6 };
        symbols.add_line(start..next.unwrap_or(start.saturating_add(shortest)), line, None);
    }
    Some(())
}

/// Its rows are a name of up to eight letters, a type and a value.
pub fn abs(symbols: &mut Symbols, bytes: &[u8]) -> Option<()> {
    const BODY: usize = 0x24;
    const IN_SECTION: u8 = 0x07;
    /// In the type's second byte: the next row holds more of the name.
    const LONG_NAME: u8 = 0x48;

    let [text, data, size] =
        [long(bytes, 0x02)?, long(bytes, 0x06)?, long(bytes, 0x0E)?].map(|size| size as usize);
    let table = bytes.get(BODY + text + data..).unwrap_or_default();
    let mut rows = if table.is_empty() { table } else { table.get(..size)? }.as_chunks::<14>().0.iter();
    while let Some(row) = rows.next() {
        let more = if row[9] == LONG_NAME { &rows.next()?[..] } else { &[] };
        let name = [&row[..8], more, &[0]].concat();
        let name = CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy();
        let add = if row[8] & IN_SECTION != 0 { add_placed } else { add_absolute };
        add(symbols, &name, long(row, 10)?);
    }
    Some(())
}
