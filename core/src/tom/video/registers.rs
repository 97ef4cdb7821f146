//! The video registers: their offsets from Tom's base address, and the fields of VMODE.

use std::ops::Range;

use crate::tom::colour::{self, Encoding};

pub const HC: u32 = 0x04;
pub const VC: u32 = 0x06;
pub const LPH: u32 = 0x08;
pub const LPV: u32 = 0x0A;
pub const OB0: u32 = 0x10;
pub const OB3: u32 = 0x16;
/// The lower word of the list's address comes first.
pub const OLP: u32 = 0x20;
pub const OBF: u32 = 0x26;
pub const VMODE: u32 = 0x28;
pub const BORD1: u32 = 0x2A;
pub const BORD2: u32 = 0x2C;
pub const HP: u32 = 0x2E;
pub const HBB: u32 = 0x30;
pub const HBE: u32 = 0x32;
pub const HDB1: u32 = 0x38;
pub const HDB2: u32 = 0x3A;
pub const HDE: u32 = 0x3C;
pub const VP: u32 = 0x3E;
pub const VBB: u32 = 0x40;
pub const VBE: u32 = 0x42;
pub const VDB: u32 = 0x46;
pub const VDE: u32 = 0x48;
pub const VI: u32 = 0x4E;
pub const BG: u32 = 0x58;

/// The counters, and the registers that they are compared with, have eleven bits.
pub const COUNT_MASK: u16 = 0x7FF;
/// In a horizontal count: the second half of the line.
pub const SECOND_HALF: u16 = 1 << 10;
/// In VC: every other field.
pub const ODD_FIELD: u16 = 1 << 11;

/// No television follows a half line as short as this. Shorter ones are stretched to it, which bounds the
/// number of lines in a frame's time.
const SHORTEST_HALF_LINE: u16 = 128;

/// What was last written to each register from OLP to BG.
#[derive(Clone)]
pub struct Registers {
    written: [u16; (BG - OLP) as usize / 2 + 1],
    /// Worked out from HP to HDE when they are written, since every line needs it.
    line: LineTiming,
}

#[derive(Clone, Default)]
struct LineTiming {
    half_line: u16,
    display_starts: Option<[u16; 2]>,
    display_end: Option<u16>,
    blanks: [Range<i32>; 2],
}

crate::state::fields!(Registers { written } then |registers| {
    registers.time_line();
    true
});

impl Default for Registers {
    fn default() -> Self {
        let mut registers = Self { written: [0; _], line: LineTiming::default() };
        registers.time_line();
        registers
    }
}

impl Registers {
    pub fn get(&self, offset: u32) -> u16 {
        self.written[(offset - OLP) as usize / 2]
    }

    pub fn set(&mut self, offset: u32, value: u16) {
        self.written[(offset - OLP) as usize / 2] = value;
        if (HP..=HDE).contains(&offset) {
            self.time_line();
        }
    }

    fn time_line(&mut self) {
        const BEYOND: i32 = 2 * SECOND_HALF as i32;
        let half_line = (self.get(HP) % SECOND_HALF + 1).max(SHORTEST_HALF_LINE);
        // How many ticks into a line the horizontal count matches a register, if it ever does.
        let place = |offset| {
            let value = self.get(offset);
            let count = value % SECOND_HALF;
            (count < half_line).then_some(if value & SECOND_HALF == 0 { count } else { half_line + count })
        };
        let (first, second) = (place(HDB1), place(HDB2));
        self.line = LineTiming {
            half_line,
            display_starts: first.or(second).zip(second.or(first)).map(Into::into),
            display_end: place(HDE),
            blanks: match [HBB, HBE].map(|offset| place(offset).map(i32::from)) {
                [None, _] => [0..0, 0..0],
                [Some(_), None] => [0..BEYOND, 0..0],
                [Some(begin), Some(end)] if begin < end => [begin..end, 0..0],
                [Some(begin), Some(end)] => [0..end, begin..BEYOND],
            },
        };
    }

    pub fn mode(&self) -> Mode {
        Mode(self.get(VMODE))
    }

    pub fn olp(&self) -> u32 {
        u32::from(self.get(OLP + 2) & 0xFF) << 16 | u32::from(self.get(OLP))
    }

    pub fn border(&self) -> u32 {
        colour::rgb24([self.get(BORD1), self.get(BORD2)])
    }

    /// In ticks.
    pub fn half_line(&self) -> u16 {
        self.line.half_line
    }

    /// The half line that a vertical register names.
    pub fn vertical(&self, offset: u32) -> u16 {
        self.get(offset) & COUNT_MASK
    }

    /// How many ticks into a line HDE matches, if it ever does.
    pub fn display_end(&self) -> Option<u16> {
        self.line.display_end
    }

    /// The parts of a line that are blanked: from HBB round to HBE.
    pub fn blanks(&self) -> [Range<i32>; 2] {
        self.line.blanks.clone()
    }

    /// Where in a line the line buffers change places and the object processor starts: twice the same
    /// place, if that happens once.
    pub fn display_starts(&self) -> Option<[u16; 2]> {
        self.line.display_starts
    }

    /// The ticks from one place in a line until the beam is at another: none if they are the same.
    pub fn distance(&self, from: u16, to: u16) -> u16 {
        if to >= from { to - from } else { to + 2 * self.half_line() - from }
    }
}

/// VMODE.
#[derive(Clone, Copy, Default)]
pub struct Mode(pub u16);

crate::state::fields!(Mode { 0 });

impl Mode {
    const VIDEN: u16 = 1 << 0;
    const BGEN: u16 = 1 << 7;
    const VARMOD: u16 = 1 << 8;

    pub fn is_enabled(self) -> bool {
        self.0 & Self::VIDEN != 0
    }

    pub fn encoding(self) -> Encoding {
        match self.0 >> 1 & 3 {
            0 if self.0 & Self::VARMOD != 0 => Encoding::Mixed,
            0 => Encoding::Cry,
            1 => Encoding::Rgb24,
            2 => Encoding::Direct,
            _ => Encoding::Rgb16,
        }
    }

    /// In ticks.
    pub fn pixel_width(self) -> u16 {
        (self.0 >> 9 & 7) + 1
    }

    /// How often the pixel generator reads a long from the line buffer.
    pub fn ticks_per_long(self) -> u16 {
        self.pixel_width() << u8::from(self.encoding().words_per_pixel() == 1)
    }

    /// Whether each long is replaced by BG once it is read. The manual allows that in the 16-bit modes
    /// only, but all it takes (VID.NET) is a spare tick between two reads.
    pub fn clears(self) -> bool {
        self.0 & Self::BGEN != 0 && self.ticks_per_long() > 1
    }

    /// The ticks that a pixel takes from the line buffer to the pins (PIX.NET).
    pub fn latency(self) -> u16 {
        if self.encoding().words_per_pixel() == 1 { self.pixel_width() + 2 } else { 1 }
    }
}
