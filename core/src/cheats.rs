//! Cheat codes: values that a host writes into main RAM before each frame.
//!
//! A code is an address of 6 or 8 hex digits, then a value of 2, 4 or 8 (a byte, a word or a long), with a
//! space, colon, hyphen or dot between them. `+` joins several codes into one cheat.

use std::fmt;
use std::str::FromStr;

use crate::bus::map::RAM_SIZE;

const SEPARATORS: [char; 3] = [':', '-', '.'];

/// The writes of one cheat, in the order that they were given.
///
/// ```
/// let cheat: onca_core::cheats::Cheat = "000002:1234 + 000005 56".parse()?;
/// let mut ram = [0; 6];
/// cheat.apply(&mut ram);
/// assert_eq!(ram, [0, 0, 0x12, 0x34, 0, 0x56]);
/// # Ok::<(), onca_core::cheats::CheatError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cheat(Vec<Write>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Write {
    address: usize,
    value: u32,
    bytes: usize,
}

/// Why a cheat was refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheatError {
    #[error("{0:?} is not an address and a value, such as 00A3F0:0063")]
    Form(String),
    #[error("the address {0:?} is not 6 or 8 hex digits")]
    Address(String),
    #[error("the value {0:?} is not 2, 4 or 8 hex digits")]
    Value(String),
    #[error("a write to ${0:06X} is outside main RAM ($000000 to ${last:06X})", last = RAM_SIZE - 1)]
    OutsideRam(u32),
}

impl Cheat {
    /// Makes the writes. `ram` is [`crate::Jaguar::ram_mut`], which holds every address that parses.
    pub fn apply(&self, ram: &mut [u8]) {
        for &Write { address, value, bytes } in &self.0 {
            ram[address..address + bytes].copy_from_slice(&value.to_be_bytes()[4 - bytes..]);
        }
    }
}

impl FromStr for Cheat {
    type Err = CheatError;

    /// One bad code refuses the whole cheat: half of one can leave a game in a state that it never expects.
    fn from_str(text: &str) -> Result<Self, CheatError> {
        text.split('+').map(|code| Write::parse(code.trim())).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Cheat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let code = |&Write { address, value, bytes }| format!("{address:06X}:{value:00$X}", 2 * bytes);
        out.write_str(&self.0.iter().map(code).collect::<Vec<_>>().join("+"))
    }
}

impl Write {
    fn parse(code: &str) -> Result<Self, CheatError> {
        let mut parts = code.split(SEPARATORS).flat_map(str::split_whitespace);
        let (Some(address), Some(digits), None) = (parts.next(), parts.next(), parts.next()) else {
            return Err(CheatError::Form(code.to_owned()));
        };
        let address = hex(address, &[6, 8]).ok_or_else(|| CheatError::Address(address.to_owned()))?;
        let value = hex(digits, &[2, 4, 8]).ok_or_else(|| CheatError::Value(digits.to_owned()))?;
        let bytes = digits.len() / 2;
        if address as usize > RAM_SIZE - bytes {
            return Err(CheatError::OutsideRam(address));
        }
        Ok(Self { address: address as usize, value, bytes })
    }
}

fn hex(digits: &str, lengths: &[usize]) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| lengths.contains(&digits.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ram_after(text: &str) -> Vec<u8> {
        let mut ram = vec![0xEE; RAM_SIZE];
        text.parse::<Cheat>().unwrap().apply(&mut ram);
        ram
    }

    fn refusal(text: &str) -> String {
        text.parse::<Cheat>().unwrap_err().to_string()
    }

    #[test]
    fn the_digits_of_a_value_give_its_width() {
        assert_eq!(ram_after("000001:07")[..6], [0xEE, 7, 0xEE, 0xEE, 0xEE, 0xEE]);
        assert_eq!(ram_after("000001:0007")[..6], [0xEE, 0, 7, 0xEE, 0xEE, 0xEE]);
        assert_eq!(ram_after("000001:01020304")[..6], [0xEE, 1, 2, 3, 4, 0xEE]);
    }

    #[test]
    fn every_spelling_of_a_code_is_the_same_cheat() {
        let expected = Cheat(vec![Write { address: 0x3D00, value: 0xBEEF, bytes: 2 }]);
        for text in ["003D00 BEEF", "00003D00:beef", "003d00-BEEF", "003D00.BEEF", " 003D00 : BEEF\n"] {
            assert_eq!(text.parse().as_ref(), Ok(&expected), "{text}");
        }
    }

    #[test]
    fn joined_codes_are_written_in_order() {
        assert_eq!(ram_after("000000 1122+000001 33")[..3], [0x11, 0x33, 0xEE]);
        assert_eq!("000000 0022+00001f 03".parse::<Cheat>().unwrap().to_string(), "000000:0022+00001F:03");
    }

    #[test]
    fn a_write_must_end_inside_main_ram() {
        assert_eq!(ram_after("1FFFFE 1234")[RAM_SIZE - 2..], [0x12, 0x34]);
        assert_eq!(refusal("1FFFFF 1234"), "a write to $1FFFFF is outside main RAM ($000000 to $1FFFFF)");
        assert_eq!("F03000 00".parse::<Cheat>(), Err(CheatError::OutsideRam(0xF0_3000)));
        assert_eq!("FFFFFFFF FFFFFFFF".parse::<Cheat>(), Err(CheatError::OutsideRam(u32::MAX)));
    }

    #[test]
    fn a_refusal_names_the_part_that_is_wrong() {
        assert_eq!(refusal("003D00 01+3D00 01"), "the address \"3D00\" is not 6 or 8 hex digits");
        assert_eq!(refusal("00éD0 01"), "the address \"00éD0\" is not 6 or 8 hex digits");
        assert_eq!(refusal("003D00 123"), "the value \"123\" is not 2, 4 or 8 hex digits");
        assert_eq!(refusal("003D00 XY"), "the value \"XY\" is not 2, 4 or 8 hex digits");
        for text in ["", "003D0001", "003D00 01 02"] {
            assert_eq!(text.parse::<Cheat>(), Err(CheatError::Form(text.to_owned())));
        }
    }
}
