//! The BIOS that our GameDrive gives a program, and the registers that it uses.
//!
//! Every call is the same routine: it hands over the 68000's four scratch registers, and then makes whatever copies
//! the GameDrive orders until there are none. So data takes its time, and goes wherever the 68000 can write.

use std::sync::LazyLock;

use super::PORT;

/// In BCD.
pub const VERSION: u16 = 0x0100;
const CALLS: u16 = 26;

/// D0, D1, A0 and A1. They are written with a call's arguments, and read for an order: the result; a count of
/// bytes and below it one of words, which are copied first; their source; their target.
pub const REGISTERS: u32 = PORT.start + 0x10;
/// Not zero until the order is ready.
pub const BUSY: u32 = PORT.start + 0x20;
/// Takes the offset in the BIOS that follows the call's entry.
pub const CALL: u32 = PORT.start + 0x22;
/// Written when an order has been carried out.
pub const NEXT: u32 = PORT.start + 0x24;
/// Read as memory. Any write adds one byte to it.
pub const BUFFER: u32 = PORT.start + 0x800;
pub const BUFFER_SIZE: usize = (PORT.end - BUFFER) as usize;

const HIGH: u16 = (PORT.start >> 16) as u16;
const BSR: u16 = 0x6100;
const ENTRY_SIZE: u16 = 4;

#[rustfmt::skip]
const ROUTINE: [u16; 35] = [
    0x48F9, 0x0303, HIGH, REGISTERS as u16, //         movem.l d0-d1/a0-a1,REGISTERS
    0x201F,                                 //         move.l  (sp)+,d0
    0x41FA, 0xFF88,                         //         lea     bios(pc),a0
    0x9088,                                 //         sub.l   a0,d0
    0x33C0, HIGH, CALL as u16,              //         move.w  d0,CALL
    0x4A79, HIGH, BUSY as u16,              // wait:   tst.w   BUSY
    0x66F8,                                 //         bne.s   wait
    0x4CF9, 0x0303, HIGH, REGISTERS as u16, //         movem.l REGISTERS,d0-d1/a0-a1
    0x4A81,                                 //         tst.l   d1
    0x671A,                                 //         beq.s   done
    0x6002,                                 //         bra.s   words
    0x32D8,                                 // word:   move.w  (a0)+,(a1)+
    0x51C9, 0xFFFC,                         // words:  dbra    d1,word
    0x4841,                                 //         swap    d1
    0x6002,                                 //         bra.s   bytes
    0x12D8,                                 // byte:   move.b  (a0)+,(a1)+
    0x51C9, 0xFFFC,                         // bytes:  dbra    d1,byte
    0x33C0, HIGH, NEXT as u16,              //         move.w  d0,NEXT
    0x60D2,                                 //         bra.s   wait
    0x4E75,                                 // done:   rts
];

/// The number of the call whose entry is followed by this offset.
pub fn call_number(offset: u16) -> u8 {
    (offset / ENTRY_SIZE).wrapping_sub(1) as u8
}

/// The BIOS's size, and then the BIOS: its version, the number of calls, an entry for each, and the routine.
pub fn download() -> &'static [u8] {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let entries = (0..CALLS).rev().flat_map(|following| [BSR, 2 + following * ENTRY_SIZE]);
        let words: Vec<_> = [VERSION, CALLS].into_iter().chain(entries).chain(ROUTINE).collect();
        [2 * words.len() as u16].iter().chain(&words).flat_map(|word| word.to_be_bytes()).collect()
    });
    &BYTES
}
