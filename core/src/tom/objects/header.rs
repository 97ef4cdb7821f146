//! The fields of an object, and what is written back to them after each line.

use crate::bus::map;

/// 1.0 in the scale factors and their remainders, which have five bits of fraction.
pub const ONE: u32 = 32;

/// A run of bits in a phrase.
#[derive(Clone, Copy)]
pub struct Bits {
    lowest: u32,
    count: u32,
}

impl Bits {
    const fn new(lowest: u32, count: u32) -> Self {
        Self { lowest, count }
    }

    const fn mask(self) -> u64 {
        ((1 << self.count) - 1) << self.lowest
    }

    pub const fn of(self, phrase: u64) -> u32 {
        ((phrase & self.mask()) >> self.lowest) as u32
    }

    pub const fn is_set(self, phrase: u64) -> bool {
        phrase & self.mask() != 0
    }

    /// The phrase with as much of `value` in this field as fits.
    pub const fn put(self, phrase: u64, value: u32) -> u64 {
        phrase & !self.mask() | (value as u64) << self.lowest & self.mask()
    }
}

// The first phrase. LINK and DATA count phrases.
pub const TYPE: Bits = Bits::new(0, 3);
pub const YPOS: Bits = Bits::new(3, 11);
pub const HEIGHT: Bits = Bits::new(14, 10);
pub const LINK: Bits = Bits::new(24, 19);
pub const DATA: Bits = Bits::new(43, 21);
pub const CONDITION: Bits = Bits::new(14, 3);
/// The manual has every stop object interrupt; the netlist (OB.NET) asks for this bit.
pub const STOP_INTERRUPTS: Bits = Bits::new(3, 1);

// The second phrase of a bitmap.
pub const XPOS: Bits = Bits::new(0, 12);
pub const DEPTH: Bits = Bits::new(12, 3);
pub const PITCH: Bits = Bits::new(15, 3);
pub const DWIDTH: Bits = Bits::new(18, 10);
pub const IWIDTH: Bits = Bits::new(28, 10);
pub const INDEX: Bits = Bits::new(38, 7);
pub const REFLECT: Bits = Bits::new(45, 1);
pub const RMW: Bits = Bits::new(46, 1);
pub const TRANS: Bits = Bits::new(47, 1);
pub const RELEASE: Bits = Bits::new(48, 1);
pub const FIRSTPIX: Bits = Bits::new(49, 6);

// The third phrase of a scaled bitmap.
pub const HSCALE: Bits = Bits::new(0, 8);
pub const VSCALE: Bits = Bits::new(8, 8);
pub const REMAINDER: Bits = Bits::new(16, 8);

// Values of TYPE.
pub const BITMAP: u32 = 0;
pub const SCALED_BITMAP: u32 = 1;
pub const GPU_OBJECT: u32 = 2;
pub const BRANCH: u32 = 3;
pub const STOP: u32 = 4;

// Values of CONDITION.
pub const ON_YPOS: u32 = 0;
pub const BEFORE_YPOS: u32 = 1;
pub const AFTER_YPOS: u32 = 2;
pub const FLAG_SET: u32 = 3;
pub const SECOND_HALF: u32 = 4;
/// As a branch's YPOS, matches every line.
pub const ANY_LINE: u32 = 0x7FF;

/// The phrases of a bitmap object.
#[derive(Clone, Copy)]
pub struct Header {
    pub first: u64,
    pub second: u64,
    pub scale: Option<u64>,
}

impl Header {
    /// Whether the object shows on the line whose vertical count is `vc`. A scaled one that has run out of
    /// height goes on while it has a whole line of remainder.
    #[inline(always)]
    pub fn is_due(&self, vc: u32) -> bool {
        let lines_left =
            HEIGHT.is_set(self.first) || self.scale.is_some_and(|scale| REMAINDER.of(scale) >= ONE);
        vc >= YPOS.of(self.first) && lines_left
    }

    /// Moves on to the next line of the display. Returns how many lines of data that passed.
    ///
    /// The manual has HEIGHT fall by two in an interlaced display; the netlist (WBK.NET) knows no such thing.
    #[inline(always)]
    pub fn step(&mut self) -> u32 {
        let height = HEIGHT.of(self.first);
        let mut lines = 1;
        if let Some(scale) = &mut self.scale {
            // The remainder has a ninth bit while it is worked on, which is read as its sign even when it
            // is a carry. It is not written back.
            const NINE_BITS: u32 = 0x1FF;
            let mut remainder = REMAINDER.of(*scale).wrapping_sub(ONE) & NINE_BITS;
            lines = 0;
            while lines < height && !(ONE..=0xFF).contains(&remainder) {
                remainder = (remainder + VSCALE.of(*scale)) & NINE_BITS;
                lines += 1;
            }
            *scale = REMAINDER.put(*scale & (HSCALE.mask() | VSCALE.mask()), remainder);
        }
        let data = DATA.of(self.first) + lines * DWIDTH.of(self.second);
        self.first = DATA.put(HEIGHT.put(self.first, height - lines), data);
        lines
    }
}

/// The address of the phrase with this number.
pub fn phrase_address(number: u32) -> u32 {
    number << 3 & map::ADDRESS_MASK
}
