//! An address generator, A1 or A2: a window of pixels in memory, and a pointer that moves through it.

use super::mode::{LONGS, Mode, UPDA1, UPDA1F, UPDA2};
use crate::bus::map::ADDRESS_MASK;

/// One pixel, in a coordinate.
const ONE: u32 = 1 << 16;
const WHOLE: u32 = 0xFFFF_0000;
/// The address generator uses twelve bits of Y.
pub const LAST_ROW: u32 = 0xFFF;

// The flags register.
const XADD_SHIFT: u32 = 16;
const XADD_PHRASE: u32 = 0;
const XADD_PIXEL: u32 = 1;
const XADD_ZERO: u32 = 2;
const XADD_INCREMENT: u32 = 3;
const MASKED: u32 = 1 << 15;
const YADD: u32 = 1 << 18;
const XSIGN: u32 = 1 << 19;
const YSIGN: u32 = 1 << 20;

/// A position or a movement: Y above X, each in 16.16 fixed point. Only A1's have fractions. It is one word
/// because a host stalls when it loads as one what it has just stored as two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point(u64);

crate::state::fields!(Point { 0 });

impl Point {
    pub const ALL: Self = Self(!0);
    const FRACTIONS: Self = Self::new(!WHOLE, !WHOLE);

    #[inline(always)]
    pub const fn new(x: u32, y: u32) -> Self {
        Self((y as u64) << 32 | x as u64)
    }

    /// From a register of whole parts, with Y in its high word.
    #[inline(always)]
    fn of_whole(register: u32) -> Self {
        Self::new(register << 16, register & WHOLE)
    }

    #[inline(always)]
    pub fn x(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn y(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn column(self) -> u32 {
        self.x() >> 16
    }

    #[inline(always)]
    fn row(self) -> u32 {
        self.y() >> 16
    }

    #[inline(always)]
    pub fn at_column(self, column: u32) -> Self {
        Self::new(column << 16 | self.x() & !WHOLE, self.y())
    }

    pub fn whole(self) -> u32 {
        self.row() << 16 | self.column()
    }

    pub fn fraction(self) -> u32 {
        self.y() << 16 | self.x() & !WHOLE
    }

    pub fn set_whole(&mut self, register: u32) {
        self.0 = self.0 & Self::FRACTIONS.0 | Self::of_whole(register).0;
    }

    pub fn set_fraction(&mut self, register: u32) {
        self.0 = self.0 & !Self::FRACTIONS.0 | Self::of_whole(register).0 >> 16;
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let y = Self::new(0, self.y()).0.wrapping_add(Self::new(0, other.y()).0);
        Self(y | u64::from(self.x().wrapping_add(other.x())))
    }

    #[inline(always)]
    pub fn plus_many(self, other: Self, count: u32) -> Self {
        let along = |from: u32, by: u32| from.wrapping_add(by.wrapping_mul(count));
        Self::new(along(self.x(), other.x()), along(self.y(), other.y()))
    }

    #[inline(always)]
    pub fn and(self, mask: Self) -> Self {
        Self(self.0 & mask.0)
    }
}

/// A1_CLIP: the size of the window, in two 15-bit numbers.
#[derive(Clone, Copy, Default)]
pub struct Clip(pub u32);

crate::state::fields!(Clip { 0 });

impl Clip {
    #[inline(always)]
    pub fn width(self) -> u32 {
        self.0 & 0x7FFF
    }

    /// A negative coordinate is outside too, being a large one here.
    #[inline(always)]
    pub fn excludes(self, point: Point) -> bool {
        point.column() >= self.width() || point.row() >= self.0 >> 16 & 0x7FFF
    }
}

/// How a window's pixels lie in memory.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub base: u32,
    /// Four times the width in pixels, as the smallest widths have quarters.
    quarters_across: u32,
    depth: u32,
    /// The bytes left free after each phrase.
    pub gap: u32,
    /// The bytes from a phrase of pixels to its Z values.
    pub z_offset: u32,
}

impl Layout {
    #[inline(always)]
    fn new(base: u32, flags: u32) -> Self {
        let (mantissa, exponent, depth) = (4 | flags >> 9 & 3, flags >> 11 & 15, flags >> 3 & 7);
        Self {
            base: base & ADDRESS_MASK & !7,
            quarters_across: if exponent < 12 { mantissa << exponent } else { 0 },
            // Depths 6 and 7 are addressed as 4 and 5. That the data path takes them so too is a guess.
            depth: if depth > LONGS { depth - 2 } else { depth },
            gap: [0, 8, 24, 16][flags as usize & 3],
            // The manual gives this field three bits, but only two are wired.
            z_offset: (flags >> 6 & 3) * 8,
        }
    }

    /// The same layout, for a caller that has its depth as a constant.
    #[inline(always)]
    pub fn of_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// The same, if it has no gaps either.
    #[inline(always)]
    pub fn packed(self, depth: u32) -> Self {
        Self { depth, gap: 0, ..self }
    }

    /// The bits before a pixel, leaving the gaps out.
    #[inline(always)]
    pub fn bits_before(&self, point: Point) -> u32 {
        let quarters_above = (point.row() & LAST_ROW) * self.quarters_across;
        (quarters_above / 4 + point.column()) << self.depth
    }

    /// The bytes from the base to a pixel.
    #[inline(always)]
    pub fn offset(&self, point: Point) -> u32 {
        let bytes = self.bits_before(point) >> 3;
        bytes + (bytes >> 3) * self.gap
    }

    #[inline(always)]
    pub fn address(&self, point: Point) -> u32 {
        (self.base + self.offset(point)) & ADDRESS_MASK
    }

    #[inline(always)]
    pub fn z_address(&self, pixel_address: u32) -> u32 {
        (pixel_address + self.z_offset) & ADDRESS_MASK
    }
}

/// An addition to a pointer, and the bits that are kept of the sum.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    pub by: Point,
    pub keep: Point,
}

impl Movement {
    #[inline(always)]
    pub fn after(self, point: Point) -> Point {
        point.plus(self.by).and(self.keep)
    }

    /// After one or more, if A2's mask is not in use.
    #[inline(always)]
    pub fn after_many(self, point: Point, count: u32) -> Point {
        point.plus_many(self.by, count).and(self.keep)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Window {
    pub base: u32,
    pub flags: u32,
    pub pointer: Point,
    pub step: Point,

    // Derived when a blit starts.
    pub layout: Layout,
    pub each_step: Movement,
    pub each_row: Movement,
    /// Each step moves on to the very next pixel or phrase of the row.
    pub scans: bool,
}

crate::state::fields!(Window { base, flags, pointer, step });

impl Window {
    fn x_mode(&self) -> u32 {
        self.flags >> XADD_SHIFT & 3
    }

    pub fn by_phrases(&self) -> bool {
        self.x_mode() == XADD_PHRASE
    }

    pub fn depth(&self) -> u32 {
        self.layout.depth
    }

    /// The bits of A2's pointer that A2_MASK lets through.
    pub fn mask(&self, a2_mask: u32) -> Point {
        if self.flags & MASKED != 0 { Point::of_whole(a2_mask) } else { Point::ALL }
    }

    #[inline(always)]
    pub fn prepare_a1(&mut self, command: Mode, increment: Point) {
        // UPDA1F goes on to add the whole part, with or without UPDA1.
        let row_step = if command.has(UPDA1F) { self.step } else { self.whole_step(command.has(UPDA1)) };
        self.prepare(self.flags, increment, row_step, Point::ALL);
    }

    /// A2 has no increment. Asked to add one, its adder gets A1_STEP.
    #[inline(always)]
    pub fn prepare_a2(&mut self, command: Mode, a1: &Self, a2_mask: u32) {
        self.prepare(a1.flags, a1.whole_step(true), self.whole_step(command.has(UPDA2)), self.mask(a2_mask));
    }

    /// Follows a change to A1's increment. Returns false if the window must be prepared again instead.
    #[inline(always)]
    pub fn set_increment(&mut self, increment: Point) -> bool {
        let is_used = self.x_mode() == XADD_INCREMENT;
        if is_used {
            self.each_step.by = increment;
        }
        !is_used || self.scans == (increment == Point::new(ONE, 0))
    }

    /// A2's mask applies to the pointer that is kept, and so to the one that a blit starts from.
    #[inline(always)]
    pub fn mask_pointer(&mut self) {
        self.pointer = self.pointer.and(self.each_row.keep);
    }

    fn whole_step(&self, wanted: bool) -> Point {
        Point::of_whole(if wanted { self.step.whole() } else { 0 })
    }

    #[inline(always)]
    fn prepare(&mut self, a1_flags: u32, increment: Point, row_step: Point, mask: Point) {
        self.layout = Layout::new(self.base, self.flags);
        self.each_row = Movement { by: row_step, keep: mask };

        // A1's bit decides for both whether Y moves, but each needs its own to go up (Tom bug 11).
        let down = if a1_flags & YADD != 0 { ONE } else { 0 };
        let y = if self.flags & (YADD | YSIGN) == YADD | YSIGN { down.wrapping_neg() } else { down };
        let unit = if self.by_phrases() { ONE << 6 >> self.depth() } else { ONE };
        let by = match self.x_mode() {
            XADD_PIXEL if self.flags & XSIGN != 0 => Point::new(ONE.wrapping_neg(), y),
            XADD_PHRASE | XADD_PIXEL => Point::new(unit, y),
            XADD_ZERO => Point::new(0, y),
            // The chip subtracts Y's increment, wrongly by one, if YADD and YSIGN are set too. That is left out.
            _ => increment,
        };
        // Moving by a phrase also rounds down to a phrase's start.
        self.each_step = Movement { by, keep: mask.and(Point::new(!(unit - ONE), !0)) };
        self.scans = by == Point::new(unit, 0) && mask == Point::ALL;
    }
}
