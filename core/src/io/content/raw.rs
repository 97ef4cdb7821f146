//! Files with no header. Such a file is a program if it starts like 68000 code and names the Jaguar's
//! registers, and it belongs where its absolute addresses make the most sense.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::layout::{fits, lay_out};
use super::{ContentError, Verdict, long_at, word_at};
use crate::bus::map::{CART, CART_END, DSP_REGISTERS, JERRY, RAM_SIZE, TOM, WAVE_TABLE};
use crate::cart::header::{self, USUAL_ENTRY};

/// The first address that the boot ROM leaves to a program.
pub const USUAL_BASE: u32 = 0x4000;
/// Where programs are usually linked, likeliest first. At `CART` it is a whole cartridge with a blank header.
const USUAL_BASES: [u32; 8] = [USUAL_BASE, USUAL_ENTRY, CART, 0x5000, 0xC000, 0x1_0000, 0x2_0000, 0x10_0000];
/// Any other multiple of this is believed only if several calls agree on it.
const BASE_STEP: usize = 0x400;
const CALLS_FOR_UNUSUAL_BASE: usize = 3;
/// Cartridge images are padded to a multiple of this.
const SMALLEST_CHIP: usize = 128 << 10;
/// More addresses than this add nothing but time.
const MAX_ADDRESSES: usize = 1024;

const RTE: u16 = 0x4E73;
const RTS: u16 = 0x4E75;

pub fn recognise(bytes: &[u8]) -> Verdict {
    let opens_at = |base| word_at(bytes, (entry(base) - base) as usize).is_some_and(is_opening_instruction);
    if !USUAL_BASES.into_iter().any(opens_at) {
        return None;
    }
    let references = References::of(bytes);
    // Random bytes seem to name a register about once in 100 MB, so one is too few unless the file is small.
    let unpadded = bytes.iter().rposition(|byte| Some(byte) != bytes.last()).unwrap_or(0);
    if references.registers < if unpadded < 0x1_0000 { 1 } else { 2 } {
        return None;
    }
    // A cartridge's addresses would mislead, as many copy themselves to RAM.
    if is_headerless_cartridge(bytes) && opens_at(USUAL_ENTRY) {
        return Some(lay_out(&[(USUAL_ENTRY, bytes)], USUAL_ENTRY));
    }
    let unusual = (BASE_STEP as u32..RAM_SIZE as u32)
        .step_by(BASE_STEP)
        .filter(|&base| references.routines_found(bytes, base) >= CALLS_FOR_UNUSUAL_BASE);
    let best = (USUAL_BASES.into_iter().chain(unusual))
        .filter(|&base| opens_at(base) && fits(base, bytes.len()))
        .min_by_key(|&base| Reverse(references.score(bytes, base)));
    Some(match best {
        Some(base) => lay_out(&[(base, bytes)], entry(base)),
        None => Err(ContentError::OutsideMemory { address: USUAL_ENTRY, size: bytes.len() }),
    })
}

/// Whether the size is that of a cartridge with its header cut off.
pub fn is_headerless_cartridge(bytes: &[u8]) -> bool {
    (bytes.len() + header::SIZE).is_multiple_of(SMALLEST_CHIP)
}

/// Whether the code names one of Tom's or Jerry's registers, as a program for another 68000 machine would not.
pub fn names_registers(bytes: &[u8]) -> bool {
    References::of(bytes).registers > 0
}

fn entry(base: u32) -> u32 {
    if base == CART { USUAL_ENTRY } else { base }
}

/// Whether a program might begin with this, when it knows nothing of what the registers hold.
fn is_opening_instruction(opcode: u16) -> bool {
    const MASKS_AND_OPCODES: [(u16, u16); 12] = [
        (0xFFFF, 0x007C), // ORI to SR
        (0xFFFF, 0x46FC), // MOVE to SR
        (0xC038, 0x0038), // MOVE, or arithmetic with a constant, on an absolute address or a constant
        (0xF1F8, 0x41F8), // LEA of an absolute or PC-relative address
        (0xFF00, 0x4200), // CLR
        (0xFF00, 0x4800), // PEA, MOVEM to memory
        (0xFF00, 0x4E00), // LINK, NOP, RESET, JSR, JMP
        (0xFE01, 0x6000), // BRA, BSR
        (0xF100, 0x7000), // MOVEQ
        (0xF1F8, 0x91C8), // SUBA.L of an address register, to clear it
        (0xF138, 0xB100), // EOR of a data register, likewise
        (0xF03F, 0x200F), // MOVE.L from SP
    ];
    MASKS_AND_OPCODES.iter().any(|&(mask, pattern)| opcode & mask == pattern)
}

/// The absolute addresses in whatever looks like an instruction.
#[derive(Default)]
struct References {
    /// The targets of jumps and calls.
    code: BTreeSet<u32>,
    data: BTreeSet<u32>,
    /// How many name one of Tom's or Jerry's registers or memories.
    registers: usize,
}

impl References {
    fn of(bytes: &[u8]) -> Self {
        let mut found = Self::default();
        for (offset, &pair) in (0..).step_by(2).zip(bytes.as_chunks().0) {
            let long = |after: usize| long_at(bytes, offset + after);
            match u16::from_be_bytes(pair) {
                // JSR and JMP, to a long and to a short address
                0x4EB9 | 0x4EF9 => found.note(long(2), true),
                0x4EB8 | 0x4EF8 => found.note(word_at(bytes, offset + 2).map(u32::from), true),
                // MOVE.W and MOVE.L of a constant to an address
                0x33FC => found.note(long(4), false),
                0x23FC => found.note(long(6), false),
                // PEA, CLR, and MOVE from a data register to an address
                0x4879 | 0x4279 | 0x42B9 | 0x23C0..=0x23C7 | 0x33C0..=0x33C7 => found.note(long(2), false),
                // LEA, MOVEA of a constant, and MOVE from an address, each to any register
                opcode if matches!(opcode & 0xF1FF, 0x41F9 | 0x207C | 0x2039 | 0x3039) => {
                    found.note(long(2), false);
                }
                _ => {}
            }
        }
        found
    }

    fn note(&mut self, address: Option<u32>, is_code: bool) {
        const TOM_END: u32 = TOM + 0x4000;
        const JOYSTICK_END: u32 = JERRY + 0x4004;
        let addresses = if is_code { &mut self.code } else { &mut self.data };
        match address {
            Some(TOM..TOM_END | JERRY..JOYSTICK_END | DSP_REGISTERS..WAVE_TABLE) => self.registers += 1,
            Some(address @ ..CART_END) if addresses.len() < MAX_ADDRESSES => _ = addresses.insert(address),
            _ => {}
        }
    }

    /// The calls that land just after a return, which is where most routines start.
    fn routines_found(&self, bytes: &[u8], base: u32) -> usize {
        let follows_return =
            |offset: usize| matches!(word_at(bytes, offset.wrapping_sub(2)), Some(RTS | RTE));
        inside(&self.code, bytes, base).filter(|&offset| follows_return(offset)).count()
    }

    fn score(&self, bytes: &[u8], base: u32) -> usize {
        let calls = 16 * self.routines_found(bytes, base) + 2 * inside(&self.code, bytes, base).count();
        // Data can be anywhere in RAM, screens above all, but only a program in the cartridge names that.
        if base >= CART { 16 * (calls + inside(&self.data, bytes, base).count()) } else { calls }
    }
}

/// The offsets in the file of those `addresses` that it covers when loaded at `base`.
fn inside(addresses: &BTreeSet<u32>, bytes: &[u8], base: u32) -> impl Iterator<Item = usize> {
    addresses.range(base..base + bytes.len() as u32).map(move |address| (address - base) as usize)
}
