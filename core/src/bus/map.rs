//! Where things are in the 24-bit address space.

pub const ADDRESS_MASK: u32 = 0xFF_FFFF;

pub const RAM_SIZE: usize = 2 << 20;
/// Main RAM repeats up to here: the board wires ten row lines of the first DRAM bank, and no second bank.
pub const RAM_END: u32 = 0x40_0000;
pub const RAM_MASK: u32 = RAM_SIZE as u32 - 1;

pub const CART: u32 = 0x80_0000;
/// With a CD unit, the last page of the cartridge's window.
pub const BUTCH: u32 = 0xDF_FF00;
pub const CART_END: u32 = 0xE0_0000;
pub const BOOT_ROM: u32 = 0xE0_0000;

pub const TOM: u32 = 0xF0_0000;
/// Tom's internal space appears again this far on, 32 bits wide for writing.
pub const TOM_WIDE: u32 = 0x8000;
/// From here up to the GPU, Tom holds the colour table and the line buffers, which schedule nothing.
pub const VIDEO_MEMORY: u32 = 0xF0_0400;
pub const VIDEO_MEMORY_END: u32 = 0xF0_2000;
pub const GPU_REGISTERS: u32 = 0xF0_2100;
pub const BLITTER: u32 = 0xF0_2200;
pub const GPU_RAM: u32 = 0xF0_3000;
pub const GPU_RAM_SIZE: u32 = 0x1000;

pub const JERRY: u32 = 0xF1_0000;
pub const DSP_REGISTERS: u32 = 0xF1_A100;
pub const DSP_RAM: u32 = 0xF1_B000;
pub const DSP_RAM_SIZE: u32 = 0x2000;
pub const WAVE_TABLE: u32 = 0xF1_D000;
pub const JERRY_END: u32 = 0xF2_0000;

#[inline(always)]
pub fn is_video_memory(address: u32) -> bool {
    (VIDEO_MEMORY..VIDEO_MEMORY_END).contains(&(address & !TOM_WIDE))
}
