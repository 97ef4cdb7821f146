//! The GPU program at the start of a cartridge, which the boot ROM decrypts and runs.
//!
//! One byte counts the pieces down from 256. Each piece is an RSA message of 65 bytes, least significant first,
//! whose last byte is a mark. The other 64 are the differences between one byte of the program and the next.

use num_bigint::BigUint;

use crate::bus::map::{GPU_RAM, GPU_RAM_SIZE};

/// Where the program goes, and starts.
pub const ADDRESS: u32 = GPU_RAM + 0x5AC;

/// Atari's public key, from its own encryption tool.
const MODULUS: &[u8] =
    b"2fc50f79b7961b10a2ea46aba1f01dafc5c794c008b981805e5b93f5030241fe75b71ce8e72279a3d5be3045\
                         f9ea35d98a0a1540b4b4e84ea6dd17ee4233100df9";
const EXPONENT: u32 = 3;

pub const BYTES_PER_PIECE: usize = 64;
const PIECE: usize = BYTES_PER_PIECE + 1;
const MARK: u8 = 0x15;
const MOST_PIECES: usize = (GPU_RAM + GPU_RAM_SIZE - ADDRESS) as usize / BYTES_PER_PIECE;

/// The program, or nothing if a console would refuse the cartridge.
pub fn decrypt(rom: &[u8]) -> Option<Vec<u8>> {
    let (count, rest) = rom.split_first()?;
    let count = Some(usize::from(count.wrapping_neg())).filter(|count| (1..=MOST_PIECES).contains(count))?;
    let modulus = BigUint::parse_bytes(MODULUS, 16).expect("the constant is hexadecimal");
    let (mut program, mut byte) = (Vec::new(), 0_u8);
    for piece in rest.as_chunks::<PIECE>().0.get(..count)? {
        let message = BigUint::from_bytes_le(piece).pow(EXPONENT) % &modulus;
        let [differences @ .., MARK] = <[u8; PIECE]>::try_from(message.to_bytes_le()).ok()? else {
            return None;
        };
        for difference in differences {
            byte = byte.wrapping_add(difference);
            program.push(byte);
        }
    }
    Some(program)
}

/// Whether the program is the one that Atari gave every game, which only compares the cartridge's MD5 with its
/// own. It is known by the first of that algorithm's initial values, with its words in a MOVEI's order.
pub fn is_signature_check(program: &[u8]) -> bool {
    const MD5_A: [u8; 4] = 0x6745_2301_u32.rotate_left(16).to_be_bytes();
    program.windows(MD5_A.len()).any(|bytes| bytes == MD5_A)
}
