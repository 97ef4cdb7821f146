//! Our stand-in for the boot ROM: it leaves the machine as Atari's does when it jumps to a cartridge, with no
//! logo and no check of the signature. A development kit starts from the same state, and uploads a program. A
//! cartridge whose boot block is a program of its own has that run, as on a console.

pub mod cd;
mod gpu;
mod image;
mod registers;
mod rom;
mod stage;
#[cfg(test)]
mod tests;

pub use image::BootRom;

use crate::Region;
use crate::bus::map::{CART, DSP_REGISTERS, GPU_RAM, RAM_SIZE};
use crate::cart::{Rom, boot_block, header};
use crate::content::Section;

/// What the processors' registers start with. The 68000 is in supervisor mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub entry: u32,
    pub stack: u32,
    pub status: u16,
    /// The GPU's, then the DSP's.
    pub risc_registers: [[u32; 64]; 2],
}

impl Start {
    fn new(entry: u32, stack: u32) -> Self {
        Self { entry, stack, status: AFTER_RESET, risc_registers: [[0; 64]; 2] }
    }
}

/// Atari's boot ROM leaves its stack and its last object list here, in the 16 KB that programs leave alone.
const STACK: u32 = 0x4000;
const STOP_OBJECT: u32 = 0x1000;
/// For a program that is loaded over them, the object goes here and the stack under it.
const LAST_PHRASE: u32 = RAM_SIZE as u32 - 8;

/// The 68000's status register. The logo lowers the interrupt mask, and leaves it so.
const AFTER_RESET: u16 = 0x2700;
const AFTER_LOGO: u16 = 0x2000;

/// The DSP's register in which model K's jingle leaves the address of the sound output.
const JINGLES_POINTER: usize = 9;
const LTXD: u32 = DSP_REGISTERS + 0x48;

const STOP_OBJECT_TYPE: u32 = 4;
/// What the GPU leaves at the start of its RAM when a cartridge's signature is good. Some games look.
const SIGNATURE_GOOD: u32 = 0x03D0_DEAD;

/// Sets up a machine that has just been switched on, through 16-bit writes to its bus.
pub fn start(
    rom: &Rom,
    sections: &[Section],
    entry: u32,
    region: Region,
    write: &mut impl FnMut(u32, u16),
) -> Start {
    let low_ram_is_free = sections.iter().all(|section| section.address >= STACK);
    let (stack, stop_object) =
        if low_ram_is_free { (STACK, STOP_OBJECT) } else { (LAST_PHRASE, LAST_PHRASE) };
    let configuration = match rom.bytes_from(CART).get(header::CONFIGURATION) {
        Some(&byte) => byte,
        None => header::USUAL_CONFIGURATION,
    };
    registers::set_up(configuration, stop_object, region, write);

    leave_vectors(write);
    for (address, value) in [(stop_object, 0), (stop_object + 4, STOP_OBJECT_TYPE)] {
        write_long(write, address, value);
    }
    upload(sections, write);

    let Some(program) = boot_block::decrypt(rom.bytes_from(CART)) else {
        registers::start_video(write);
        return Start::new(entry, stack);
    };
    let skips_logo = header::skips_logo(rom);
    if skips_logo {
        registers::as_before_logo(region, write);
    } else {
        registers::start_video(write);
    }
    if boot_block::is_signature_check(&program) {
        let status = if skips_logo { AFTER_RESET } else { AFTER_LOGO };
        return Start { status, ..Start::new(entry, stack) };
    }
    let mut risc_registers = [gpu::load(&program, write), [0; 64]];
    if !skips_logo {
        risc_registers[1][JINGLES_POINTER] = LTXD;
    }
    let pieces = program.len() / boot_block::BYTES_PER_PIECE;
    let entry = if skips_logo { stage::waiting(write) } else { stage::with_display(pieces, region, write) };
    Start { risc_registers, ..Start::new(entry, stack) }
}

/// On a console the reset vectors' place holds power-on noise, which as an object is a stop half the time. A list
/// in cleared memory links there, and would otherwise keep the 68000 off the bus for ever.
fn leave_vectors(write: &mut impl FnMut(u32, u16)) {
    let vectors = [0, STOP_OBJECT_TYPE].into_iter().chain((2..=u8::MAX).map(rom::handler));
    for (address, value) in (0..).step_by(4).zip(vectors).chain([(GPU_RAM, SIGNATURE_GOOD)]) {
        write_long(write, address, value);
    }
}

fn write_long(write: &mut impl FnMut(u32, u16), address: u32, value: u32) {
    write(address, (value >> 16) as u16);
    write(address + 2, value as u16);
}

fn upload(sections: &[Section], write: &mut impl FnMut(u32, u16)) {
    let byte_in = |section: &Section, address: u32| {
        section.bytes.get(address.checked_sub(section.address)? as usize).copied()
    };
    // Two sections can meet in the middle of a word.
    let any_byte = |address| sections.iter().find_map(|section| byte_in(section, address));
    for section in sections {
        let byte = |address| byte_in(section, address).or_else(|| any_byte(address)).unwrap_or(0);
        let end = section.address.saturating_add(section.bytes.len() as u32);
        for address in (section.address & !1..end).step_by(2) {
            write(address, u16::from_be_bytes([byte(address), byte(address + 1)]));
        }
    }
}
