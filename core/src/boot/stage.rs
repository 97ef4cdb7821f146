//! What the 68000 does while the GPU runs a boot block.
//!
//! Atari's ROM either waits in a loop in RAM, or animates its logo. Boot blocks have no room to set the video up,
//! so they draw on the logo's display, and steer the 68000 by writing over its code. The words here are our own,
//! and show no logo. They share with Atari's only the addresses at which such programs write:
//!
//! | Address | What boot blocks expect there |
//! | --- | --- |
//! | $41C | An instruction of the waiting loop |
//! | $4800 | Model M's routine that restores the object list at each interrupt |
//! | $5064 to $5079 | A change here stops the two screen buffers from changing places |
//! | $5098 to $50B3 | Instructions that run once a frame |
//! | $36FE0, $37000 | The object list: model M's branches around it, then its bitmaps |
//! | $37110 | Four descriptions of bitmaps, from which the list is rebuilt each frame |
//! | $37208, $3720C | The screen buffer that is shown, and the one that is next |
//! | $3721C | The count of frames |

use super::{gpu, registers, rom, write_long};
use crate::Region;
use crate::bus::map::TOM;

/// 68000 code in main RAM.
struct Code {
    address: u32,
    words: &'static [u16],
}

impl Code {
    fn install(&self, write: &mut impl FnMut(u32, u16)) {
        write_words(write, self.address, self.words);
    }
}

/// The address of our ROM's interrupt handler, as an operand.
const HANDLER: [u16; 2] = [(rom::ON_INTERRUPT >> 16) as u16, rom::ON_INTERRUPT as u16];

/// Starts the game once the GPU has stopped and left its approval.
#[rustfmt::skip]
const WAIT: Code = Code { address: 0x041C, words: &[
    0x4E71,                                 // wait:     nop
    0x4E71,                                 //           nop
    0x610A,                                 //           bsr.s   approved
    0x66F8,                                 //           bne.s   wait
    0x2079, 0x0080, 0x0404,                 // launch:   movea.l $800404,a0
    0x4ED0,                                 //           jmp     (a0)
    0x7001,                                 // approved: moveq   #1,d0
    0xC0B9, 0x00F0, 0x2114,                 //           and.l   $F02114,d0
    0x660A,                                 //           bne.s   answer
    0x0CB9, 0x03D0, 0xDEAD, 0x00F0, 0x3000, //           cmpi.l  #$03D0DEAD,$F03000
    0x4E75,                                 // answer:   rts
] };

/// The logo needs nothing between the vectors and its stack, and blocks keep tables there. So it has a copy, whose
/// `launch` is at $5308 and `approved` at $5310.
const LOGOS_WAIT: Code = Code { address: 0x5300, ..WAIT };

/// Copies the list that was built at $37088 over the one that the object processor has used up.
#[rustfmt::skip]
const REFRESH: Code = Code { address: 0x4800, words: &[
    0x43F9, 0x0003, 0x7000,                 //           lea     $37000,a1
    0x41E9, 0x0088,                         //           lea     $88(a1),a0
    0x7021,                                 //           moveq   #33,d0
    0x22D8,                                 // copy:     move.l  (a0)+,(a1)+
    0x51C8, 0xFFFC,                         //           dbra    d0,copy
    0x4E75,                                 //           rts
] };

/// Shows the next screen buffer, and starts the GPU when [`LAPS_TO_GO`] runs out. Then come the NOPs.
#[rustfmt::skip]
const LAP: Code = Code { address: 0x5000, words: &[
    0x46FC, 0x2000,                         //           move.w  #$2000,sr
    0x2E39, 0x0003, 0x721C,                 // lap:      move.l  $3721C,d7
    0x41F9, 0x0003, 0x7208,                 //           lea     $37208,a0
    0x2018,                                 //           move.l  (a0)+,d0
    0x2150, 0xFFFC,                         //           move.l  (a0),-4(a0)
    0x23D0, 0x0003, 0x7136,                 //           move.l  (a0),$37136
    0x43F8, 0x5064,                         //           lea     $5064.w,a1
    0x720A,                                 //           moveq   #10,d1
    0x0C59, 0x4E71,                         // guard:    cmpi.w  #$4E71,(a1)+
    0x56C9, 0xFFFA,                         //           dbne    d1,guard
    0x6602,                                 //           bne.s   keep
    0x2080,                                 //           move.l  d0,(a0)
    0x4EB8, 0x5100,                         // keep:     jsr     $5100.w
    0x53B8, 0x5060,                         //           subq.l  #1,$5060.w
    0x660A,                                 //           bne.s   started
    0x23FC, 0x0000, 0x0001, 0x00F0, 0x2114, //           move.l  #1,$F02114
    0x4EF8, 0x5098,                         // started:  jmp     $5098.w
] };

/// Waits for the next frame, off the bus if the block has taken the interrupt's vector, which is how loaders park the
/// 68000. If the block has approved the game, leaves it an empty list and no interrupt.
#[rustfmt::skip]
const END_OF_LAP: Code = Code { address: 0x50B4, words: &[
    0xBEB9, 0x0003, 0x721C,                 // frame:    cmp.l   $3721C,d7
    0x6610,                                 //           bne.s   counted
    0x0CB8, 0x0000, 0x5200, 0x0100,         //           cmpi.l  #$5200,$100.w
    0x67EE,                                 //           beq.s   frame
    0x4E72, 0x2000,                         //           stop    #$2000
    0x60E8,                                 //           bra.s   frame
    0x4EB8, 0x5310,                         // counted:  jsr     $5310.w
    0x661E,                                 //           bne.s   again
    0x23FC, 0x1000, 0x0000, 0x00F0, 0x0020, //           move.l  #$10000000,$F00020
    0x33FC, 0x1F00, 0x00F0, 0x00E0,         //           move.w  #$1F00,$F000E0
    0x21FC, HANDLER[0], HANDLER[1], 0x0100, //           move.l  #HANDLER,$100.w
    0x4EF8, 0x5308,                         //           jmp     $5308.w
    0x4EF8, 0x5004,                         // again:    jmp     $5004.w
] };

/// Makes a scaled bitmap object of each description (see [`Bitmap::words`]) but those whose type is negative.
#[rustfmt::skip]
const BUILD: Code = Code { address: 0x5100, words: &[
    0x41F9, 0x0003, 0x7110,                 //           lea     $37110,a0
    0x43F9, 0x0003, 0x7088,                 //           lea     $37088,a1
    0x343C, 0x6E00,                         //           move.w  #$37000/8,d2
    0x7603,                                 //           moveq   #3,d3
    0x4A28, 0x0010,                         // object:   tst.b   16(a0)
    0x6B6C,                                 //           bmi.s   next
    0x2028, 0x0004,                         //           move.l  4(a0),d0
    0x0200, 0x00F8,                         //           andi.b  #$F8,d0
    0xE188,                                 //           lsl.l   #8,d0
    0x22C0,                                 //           move.l  d0,(a1)+
    0x3028, 0x0008,                         //           move.w  8(a0),d0
    0x5340,                                 //           subq.w  #1,d0
    0xC0FC, 0x0800,                         //           mulu.w  #$800,d0
    0x8068, 0x0002,                         //           or.w    2(a0),d0
    0xE788,                                 //           lsl.l   #3,d0
    0x5200,                                 //           addq.b  #1,d0
    0x22C0,                                 //           move.l  d0,(a1)+
    0x5842,                                 //           addq.w  #4,d2
    0x1342, 0xFFFC,                         //           move.b  d2,-4(a1)
    0x3002,                                 //           move.w  d2,d0
    0xE048,                                 //           lsr.w   #8,d0
    0x1340, 0xFFFB,                         //           move.b  d0,-5(a1)
    0x7000,                                 //           moveq   #0,d0
    0x1028, 0x000E,                         //           move.b  14(a0),d0
    0xEF48,                                 //           lsl.w   #7,d0
    0x8028, 0x0013,                         //           or.b    19(a0),d0
    0x720A,                                 //           moveq   #10,d1
    0xE3A8,                                 //           lsl.l   d1,d0
    0x8068, 0x000C,                         //           or.w    12(a0),d0
    0x2800,                                 //           move.l  d0,d4
    0xE88C,                                 //           lsr.l   #4,d4
    0x22C4,                                 //           move.l  d4,(a1)+
    0xE3A8,                                 //           lsl.l   d1,d0
    0x8068, 0x000A,                         //           or.w    10(a0),d0
    0xE788,                                 //           lsl.l   #3,d0
    0x8028, 0x0012,                         //           or.b    18(a0),d0
    0xE788,                                 //           lsl.l   #3,d0
    0x8028, 0x0011,                         //           or.b    17(a0),d0
    0xE3A8,                                 //           lsl.l   d1,d0
    0xE588,                                 //           lsl.l   #2,d0
    0x8050,                                 //           or.w    (a0),d0
    0x22C0,                                 //           move.l  d0,(a1)+
    0x4299,                                 //           clr.l   (a1)+
    0x22A8, 0x0016,                         //           move.l  22(a0),(a1)
    0x43E9, 0x000C,                         //           lea     12(a1),a1
    0x41E8, 0x0022,                         // next:     lea     34(a0),a0
    0x51CB, 0xFF88,                         //           dbra    d3,object
    0x4299,                                 //           clr.l   (a1)+
    0x22BC, 0x0000, 0x0004,                 //           move.l  #4,(a1)
    0x4E75,                                 //           rts
] };

/// Ends in the handler in our ROM, whose write to INT2 comes last, as in Atari's. That keeps the GPU off the bus, so
/// a loader that switches the interrupt off when it sees the count change has the last word.
#[rustfmt::skip]
const INTERRUPT: Code = Code { address: 0x5200, words: &[
    0x48E7, 0xC0C0,                         //           movem.l d0-d1/a0-a1,-(sp)
    0x4EB8, 0x4800,                         //           jsr     $4800.w
    0x52B9, 0x0003, 0x721C,                 //           addq.l  #1,$3721C
    0x4CDF, 0x0303,                         //           movem.l (sp)+,d0-d1/a0-a1
    0x4EF9, HANDLER[0], HANDLER[1],         //           jmp     HANDLER
] };

const LAPS_TO_GO: u32 = 0x5060;
/// From here to [`END_OF_LAP`] there are NOPs, for boot blocks to write over.
const NOPS: u32 = 0x5064;
const NOP: u16 = 0x4E71;
const INT1: u32 = TOM + 0xE0;
const VIDEO_INTERRUPT: u16 = 1;
const INTERRUPT_VECTOR: u32 = 0x100;
const LIST: u32 = 0x3_6FE0;
const DESCRIPTIONS: u32 = 0x3_7110;
const BUFFER_POINTERS: u32 = 0x3_7208;
const BUFFERS: [u32; 2] = [0x12_5800, 0x10_0000];

struct Bitmap {
    /// In pixels and half lines, on an NTSC screen.
    place: [u16; 2],
    data: u32,
    height: u16,
    phrases: u16,
    depth: u8,
    palette: u8,
    scale: u8,
}

/// The logo's layers, as they are before anything moves. Ours are blank. The second is the 320 x 240 screen.
const BITMAPS: [Bitmap; 4] = [
    Bitmap { place: [176, 264], data: 0x15_D000, height: 80, phrases: 14, depth: 2, palette: 8, scale: 0 },
    Bitmap { place: [0, 38], data: BUFFERS[1], height: 240, phrases: 80, depth: 4, palette: 0, scale: 32 },
    Bitmap { place: [160, 300], data: 0x14_B000, height: 128, phrases: 32, depth: 4, palette: 0, scale: 0 },
    Bitmap { place: [230, 376], data: 0x16_5C00, height: 28, phrases: 2, depth: 2, palette: 0, scale: 32 },
];

impl Bitmap {
    /// X, Y, data (a long), height, data width and image width; then bytes: flags, first pixel, type, depth, pitch
    /// and palette index; at offset 22 the object's long of scales; and spare room.
    fn words(&self, region: Region) -> [u16; 17] {
        const TRANSPARENT: u8 = 4;
        const SCALED: u8 = 1;
        const PITCH: u8 = 1;
        const REMAINDER: u16 = 32;
        let Self { place: [x, y], data, height, phrases, depth, palette, scale } = *self;
        let [x, y] = if region == Region::Pal { [x + 3, y + 16] } else { [x, y] };
        let [flags, kind, layout, scales] =
            [[TRANSPARENT, 0], [SCALED, depth], [PITCH, palette], [scale; 2]].map(u16::from_be_bytes);
        let [high, low] = [(data >> 16) as u16, data as u16];
        [x, y, high, low, height, phrases, phrases, flags, kind, layout, 0, REMAINDER, scales, 0, 0, 0, 0]
    }
}

/// For a cartridge that asks for no logo. Returns where the 68000 starts.
pub fn waiting(write: &mut impl FnMut(u32, u16)) -> u32 {
    WAIT.install(write);
    gpu::go(write);
    WAIT.address
}

/// For any other. Returns where the 68000 starts.
pub fn with_display(pieces: usize, region: Region, write: &mut impl FnMut(u32, u16)) -> u32 {
    // Atari's ROM sets its display up while it decrypts, which takes as long as three pieces. A block of four
    // starts when it has counted one frame, and a block of eight when it has counted six.
    match pieces.checked_sub(3) {
        Some(more) => write_long(write, LAPS_TO_GO, 1 + more as u32 * 5 / 4),
        None => gpu::go(write),
    }
    [LOGOS_WAIT, REFRESH, LAP, END_OF_LAP, BUILD, INTERRUPT].iter().for_each(|code| code.install(write));
    (NOPS..END_OF_LAP.address).step_by(2).for_each(|address| write(address, NOP));
    write_long(write, INTERRUPT_VECTOR, INTERRUPT.address);

    let descriptions = BITMAPS.map(|bitmap| bitmap.words(region));
    write_words(write, DESCRIPTIONS, descriptions.as_flattened());
    write_long(write, BUFFER_POINTERS, BUFFERS[0]);
    write_long(write, BUFFER_POINTERS + 4, BUFFERS[1]);

    let [top, bottom] = if region == Region::Pal { [33, 528] } else { [23, 496] };
    let (stop, bitmaps) = (LIST + 16, LIST + 32);
    let phrases = [branch_above(top, stop), branch_above(bottom, bitmaps), super::STOP_OBJECT_TYPE.into()];
    for (address, phrase) in (LIST..).step_by(8).zip(phrases) {
        write_words(write, address, &[48, 32, 16, 0].map(|shift| (phrase >> shift) as u16));
    }
    registers::set_object_list(LIST, write);
    write(INT1, VIDEO_INTERRUPT);
    LAP.address
}

/// An object that branches while the beam is above a half line.
fn branch_above(half_line: u64, link: u32) -> u64 {
    const BRANCH: u64 = 3;
    const YPOS_GREATER: u64 = 1 << 14;
    u64::from(link / 8) << 24 | YPOS_GREATER | half_line << 3 | BRANCH
}

fn write_words(write: &mut impl FnMut(u32, u16), start: u32, words: &[u16]) {
    (start..).step_by(2).zip(words).for_each(|(address, &word)| write(address, word));
}
