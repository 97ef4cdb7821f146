//! Programs in the Atari ST's format, whose header gives no address.

use super::executable::{DATA_SIZE, TEXT_SIZE};
use super::layout::lay_out;
use super::{ContentError, Verdict, long_at, raw, word_at};
use crate::bus::map::RAM_SIZE;

pub const MAGIC: u16 = 0x601A;
const SYMBOLS_SIZE: usize = 0x0E;
/// Not zero if the program has no table of fix-ups.
const ABSOLUTE: usize = 0x1A;
pub const BODY: usize = 0x1C;

pub fn recognise(bytes: &[u8]) -> Verdict {
    let program = Program::of(bytes);
    // The first instruction of one that is relocated can look like an address.
    let is_relocated = program.as_ref().is_some_and(|program| program.fixups.is_some());
    with_address(bytes).filter(|_| !is_relocated).or_else(|| {
        let program = program?;
        if program.fixups.is_none() {
            return raw::recognise(program.body);
        }
        if !raw::names_registers(program.body) {
            return Some(Err(ContentError::Foreign("a GEMDOS program for the Atari ST")));
        }
        Some(
            program
                .at(raw::USUAL_BASE)
                .and_then(|body| lay_out(&[(raw::USUAL_BASE, &body)], raw::USUAL_BASE)),
        )
    })
}

/// Some uploaders put a little-endian load address in front of the code.
fn with_address(bytes: &[u8]) -> Verdict {
    let address = long_at(bytes, BODY)?.swap_bytes();
    let plausible = (1..RAM_SIZE as u32).contains(&address) && address.is_multiple_of(0x100);
    plausible.then(|| lay_out(&[(address, &bytes[BODY + 4..])], address))
}

pub struct Program<'a> {
    /// Text and data.
    body: &'a [u8],
    /// The offset of the first long that holds an address, and a byte for each step to the next.
    fixups: Option<(u32, &'a [u8])>,
}

impl<'a> Program<'a> {
    pub fn of(bytes: &'a [u8]) -> Option<Self> {
        word_at(bytes, 0).filter(|&magic| magic == MAGIC)?;
        let size = |field| long_at(bytes, field).map(|size| size as usize);
        let (body, rest) =
            bytes.get(BODY..)?.split_at_checked(size(TEXT_SIZE)?.checked_add(size(DATA_SIZE)?)?)?;
        let table = rest.get(size(SYMBOLS_SIZE)?..).unwrap_or_default();
        let first = long_at(table, 0).filter(|&first| first != 0 && word_at(bytes, ABSOLUTE) == Some(0));
        Some(Self { body, fixups: first.map(|first| (first, &table[4..])) })
    }

    /// The text and data, made to run at `base`.
    pub fn at(&self, base: u32) -> Result<Vec<u8>, ContentError> {
        const END: u8 = 0;
        const ONLY_ADVANCE: u8 = 1;
        const ADVANCE: usize = 254;

        let damaged = |fault| ContentError::Damaged { format: "GEMDOS program", fault };
        let mut body = self.body.to_vec();
        let Some((first, steps)) = self.fixups else { return Ok(body) };
        let mut fix = |offset: usize| {
            let long = body.get_mut(offset..).and_then(<[u8]>::first_chunk_mut);
            let long = long.ok_or(damaged("a fix-up is outside the program"))?;
            *long = u32::from_be_bytes(*long).wrapping_add(base).to_be_bytes();
            Ok::<_, ContentError>(offset)
        };
        let mut offset = fix(first as usize)?;
        for &step in steps {
            offset = match step {
                END => return Ok(body),
                ONLY_ADVANCE => offset.saturating_add(ADVANCE),
                step => fix(offset.saturating_add(step.into()))?,
            };
        }
        Err(damaged("its table of fix-ups is cut short"))
    }
}
