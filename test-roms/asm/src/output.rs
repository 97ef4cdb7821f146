//! The bytes made so far, the location counter, and the fields that wait for a later symbol.

use std::ops::RangeInclusive;

use crate::expr::Expr;
use crate::source::Place;
use crate::symbols::Symbols;
use crate::{Assembly, Fallible};

/// The cartridge slot holds 6 MiB.
const MAX_BYTES: usize = 6 << 20;

/// How a value is checked and laid into the output.
#[derive(Clone, Copy)]
pub struct Field {
    /// The size of the big-endian unit that holds the field.
    pub bytes: usize,
    /// Gives the field's bits within that unit.
    pub encode: fn(i32) -> Fallible<u32>,
}

impl Field {
    pub const BYTE: Self = Self { bytes: 1, encode: |value| bits(value, -0x80..=0xFF, 8) };
    pub const WORD: Self = Self { bytes: 2, encode: |value| bits(value, -0x8000..=0xFFFF, 16) };
    pub const LONG: Self = Self { bytes: 4, encode: |value| Ok(value.cast_unsigned()) };
    /// A long with its low word first, as MOVEI takes it.
    pub const SWAPPED_LONG: Self =
        Self { bytes: 4, encode: |value| Ok(value.cast_unsigned().rotate_left(16)) };

    pub const fn in_word(encode: fn(i32) -> Fallible<u32>) -> Self {
        Self { bytes: 2, encode }
    }
}

/// The low `width` bits of a value that must be in `range`.
pub fn bits(value: i32, range: RangeInclusive<i32>, width: u32) -> Fallible<u32> {
    if range.contains(&value) {
        Ok(value.cast_unsigned() & ((1 << width) - 1))
    } else {
        Err(format!("{value} is outside the range {} to {}", range.start(), range.end()))
    }
}

/// Checks a branch's distance, which is in bytes.
pub fn reach(distance: i32, range: RangeInclusive<i32>) -> Fallible<i32> {
    if distance % 2 != 0 {
        Err("the target is at an odd address".into())
    } else if range.contains(&distance) {
        Ok(distance)
    } else {
        Err(format!(
            "the target is {distance} bytes away, and the reach is {} to {}",
            range.start(),
            range.end()
        ))
    }
}

struct Patch {
    offset: usize,
    field: Field,
    value: Expr,
    place: Place,
}

pub struct Output {
    /// The statement being assembled.
    pub place: Place,
    /// Where that statement starts: the value of `*`.
    pub statement_address: u32,
    origin: u32,
    /// The address that the next byte will have when it runs.
    address: u32,
    /// In an `.abs` section, which lays out memory and holds no bytes.
    absolute: bool,
    bytes: Vec<u8>,
    patches: Vec<Patch>,
    statements: Vec<(usize, Place)>,
}

impl Output {
    pub fn new(origin: u32, place: Place) -> Self {
        let (bytes, patches, statements) = Default::default();
        Self {
            place,
            statement_address: origin,
            origin,
            address: origin,
            absolute: false,
            bytes,
            patches,
            statements,
        }
    }

    pub fn address(&self) -> u32 {
        self.address
    }

    pub fn start_statement(&mut self, place: &Place) {
        self.place = place.clone();
        self.statement_address = self.address;
        self.statements.pop_if(|(offset, _)| *offset == self.bytes.len());
        self.statements.push((self.bytes.len(), place.clone()));
    }

    /// What follows is stored next in the output, but will be copied to `address` to run.
    pub fn relocate(&mut self, address: u32) {
        (self.address, self.absolute) = (address, false);
    }

    /// What follows runs where it is stored.
    pub fn end_relocation(&mut self) {
        self.relocate(self.origin.wrapping_add(self.bytes.len() as u32));
    }

    pub fn start_absolute(&mut self, address: u32) {
        (self.address, self.absolute) = (address, true);
    }

    /// Moves on by `count` bytes, which are zeros if the section holds any.
    pub fn skip(&mut self, count: usize) -> Fallible {
        if !self.absolute {
            if count > MAX_BYTES - self.bytes.len() {
                return Err(format!("the program is larger than {} MiB", MAX_BYTES >> 20));
            }
            self.bytes.resize(self.bytes.len() + count, 0);
        }
        self.address = self.address.wrapping_add(count as u32);
        Ok(())
    }

    pub fn align(&mut self, boundary: u32) -> Fallible {
        self.skip((self.address.wrapping_neg() % boundary) as usize)
    }

    pub fn word(&mut self, word: u16) -> Fallible {
        self.put(Field::WORD, Expr::Number(word.into()))
    }

    /// Adds a unit that holds nothing but `field`.
    pub fn put(&mut self, field: Field, value: Expr) -> Fallible {
        if self.absolute {
            return Err("an `.abs` section cannot hold code or data".into());
        }
        self.skip(field.bytes)?;
        self.merge(field, value)
    }

    /// Fills in a field of the unit that was added last.
    pub fn merge(&mut self, field: Field, value: Expr) -> Fallible {
        let offset = self.bytes.len() - field.bytes;
        if let Expr::Number(value) = value {
            return self.lay(offset, field, value);
        }
        self.patches.push(Patch { offset, field, value, place: self.place.clone() });
        Ok(())
    }

    /// Fills in every field that waited for a symbol.
    pub fn patch(&mut self, symbols: &Symbols) -> Fallible {
        for Patch { offset, field, value, place } in std::mem::take(&mut self.patches) {
            self.place = place;
            self.lay(offset, field, value.evaluate(symbols)?)?;
        }
        Ok(())
    }

    pub fn finish(self, symbols: Symbols) -> Assembly {
        Assembly { bytes: self.bytes, symbols, statements: self.statements }
    }

    fn lay(&mut self, offset: usize, field: Field, value: i32) -> Fallible {
        let unit = (field.encode)(value)?.to_be_bytes();
        for (byte, bits) in self.bytes[offset..].iter_mut().zip(&unit[unit.len() - field.bytes..]) {
            *byte |= bits;
        }
        Ok(())
    }
}
