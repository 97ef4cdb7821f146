//! The blits that programs use most. The loops and the data path are compiled once for each, with its switches
//! constant, so that only the work that it needs is left.

use super::Blitter;
use super::mode::*;
use crate::bus::DmaBus;
use crate::clock::Tick;

/// A family of modes: some switches are on, some may be either way, and the rest are off.
#[derive(Clone, Copy)]
pub struct Shape {
    pub on: u64,
    pub either: u64,
}

/// Rows of no more pixels than this are quicker step by step.
const NARROW: u16 = 2;

/// Switches that cost little or nothing within a row.
const CHEAP: u64 = SRCENX | NOGO | UPDA1F | UPDA1 | UPDA2 | DSTA2 | BUSHI | SPARE;
/// Switches that mean nothing to a blit that reads no source, that compares nothing, or that adds nothing.
const NO_SOURCE: u64 = SOURCE_PHRASE | SRCSHADE;
const NO_COMPARATOR: u64 = CMPDST | BKGWREN;
const NO_ADDER: u64 = TOPBEN | TOPNEN;
const COPYING: u64 = SRCEN | LFU_REPLACE;
const Z_BUFFER: u64 = DSTEN | DSTENZ | DSTWRZ | GOURZ;

pub const FILL: Shape = shape(0, PATDSEL | LFU | GOURZ | CLIP_A1 | NO_SOURCE | NO_COMPARATOR | NO_ADDER);
const PATTERN: Shape = shape(PATDSEL, LFU | GOURZ | NO_SOURCE | NO_COMPARATOR | NO_ADDER);
const GOURAUD: Shape =
    shape(GOURD | PATDSEL, LFU | GOURZ | CLIP_A1 | TOPBEN | TOPNEN | NO_SOURCE | NO_COMPARATOR);
pub const CRY_GOURAUD: Shape = shape(GOURD | PATDSEL, LFU | GOURZ | NO_SOURCE | NO_COMPARATOR);
pub const GOURAUD_Z: Shape =
    shape(PATDSEL | Z_BUFFER, GOURD | TOPBEN | TOPNEN | ZMODE | LFU | CLIP_A1 | BKGWREN | NO_SOURCE);
/// Textures too: how the source's pointer moves is only a matter of numbers.
pub const COPY: Shape = shape(COPYING, GOURZ | NO_COMPARATOR | NO_ADDER);
const TRANSPARENT: Shape = shape(COPYING | DCOMPEN, CLIP_A1 | NO_ADDER);
const CLIPPED: Shape = shape(COPYING | CLIP_A1, NO_COMPARATOR | NO_ADDER);
pub const SHADED: Shape = shape(COPYING | SRCSHADE | GOURZ, DCOMPEN | CLIP_A1);
const TEXTURE_Z: Shape = shape(COPYING | Z_BUFFER | BKGWREN, ZMODE | DCOMPEN | CLIP_A1);
const EXPAND: Shape = shape(BCOMPEN | PATDSEL, SRCEN | DSTEN | LFU | BKGWREN | CLIP_A1 | NO_ADDER);
/// Logic, fades and blends: whatever reads the target.
const MODIFY: Shape = shape(DSTEN, PATDSEL | ADDDSEL | LFU | TOPBEN | TOPNEN | CLIP_A1 | NO_COMPARATOR);
const LOGIC: Shape =
    shape(0, SRCEN | DSTEN | PATDSEL | LFU | CLIP_A1 | SOURCE_PHRASE | NO_COMPARATOR | NO_ADDER);
const Z_FILL: Shape =
    shape(PATDSEL | DSTWRZ, DSTEN | DSTENZ | ZMODE | LFU | CLIP_A1 | NO_SOURCE | NO_COMPARATOR | NO_ADDER);
const ANYTHING: Shape = shape(0, !0);

const fn shape(on: u64, either: u64) -> Shape {
    Shape { on, either: either | CHEAP }
}

impl Shape {
    const fn with(self, on: u64) -> Self {
        Self { on: self.on | on, either: self.either & !on }
    }

    const fn or(self, either: u64) -> Self {
        Self { either: self.either | either, ..self }
    }

    const fn without(self, off: u64) -> Self {
        Self { either: self.either & !off, ..self }
    }

    /// In phrase mode the depth matters only at a row's ends.
    pub const fn phrases(self) -> Self {
        self.or(DEPTH).with(if self.on & SRCEN != 0 { PHRASE | SOURCE_PHRASE } else { PHRASE })
    }

    pub const fn phrases_of(self, bits_log2: u32) -> Self {
        let Self { on, either } = self.phrases();
        Self { on: on | depth(bits_log2), either: either & !DEPTH }
    }

    pub const fn pixels(self, bits_log2: u32) -> Self {
        Self { on: self.on | depth(bits_log2), either: self.either & !(PHRASE | DEPTH) }
    }

    /// The nearest mode of this family.
    #[inline(always)]
    pub fn impose(self, mode: Mode) -> Mode {
        Mode(mode.0 & self.either | self.on)
    }
}

/// Lists the shapes, and makes the function that draws with the chosen one.
macro_rules! shapes {
    ($($index:literal => $shape:expr,)*) => {
        /// The first that fits is used.
        pub const SHAPES: &[Shape] = &[$($shape),*];

        impl Blitter {
            #[inline]
            pub(super) fn draw_tuned(&mut self, bus: &mut impl DmaBus, until: Tick) {
                match self.shape.index {
                    $(Some($index) => self.draw_shape::<$index>(bus, until),)*
                    _ => self.draw_plainly(bus, until),
                }
            }
        }
    };
}

shapes! {
    0 => PATTERN.phrases_of(BYTES),
    1 => PATTERN.phrases_of(WORDS),
    2 => FILL.phrases(),
    3 => CRY_GOURAUD.phrases_of(WORDS),
    4 => GOURAUD.phrases(),
    5 => GOURAUD_Z.phrases(),
    6 => COPY.phrases(),
    7 => TRANSPARENT.with(DSTEN).phrases(),
    8 => MODIFY.phrases().or(SOURCE_PHRASE),
    9 => MODIFY.with(SRCEN).phrases(),
    10 => FILL.pixels(BYTES),
    11 => FILL.pixels(WORDS),
    12 => FILL.pixels(LONGS),
    13 => COPY.pixels(BYTES),
    14 => COPY.pixels(WORDS),
    15 => COPY.pixels(LONGS),
    16 => TRANSPARENT.pixels(BYTES),
    17 => TRANSPARENT.pixels(WORDS),
    18 => EXPAND.pixels(BYTES),
    19 => EXPAND.pixels(WORDS),
    20 => CLIPPED.pixels(WORDS),
    21 => SHADED.without(DCOMPEN | CLIP_A1).pixels(WORDS),
    22 => SHADED.pixels(WORDS),
    23 => CRY_GOURAUD.pixels(WORDS),
    24 => GOURAUD.pixels(WORDS),
    25 => GOURAUD_Z.pixels(WORDS),
    26 => TEXTURE_Z.pixels(WORDS),
    27 => Z_FILL.pixels(WORDS),
    28 => LOGIC.pixels(BYTES),
    29 => LOGIC.pixels(WORDS),
    30 => ANYTHING.pixels(BYTES),
    31 => ANYTHING.pixels(WORDS),
    32 => ANYTHING,
}

/// The shape for a mode. It is looked for only when the mode changes, as a polygon's rows all have the same.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    mode: Mode,
    /// Its place in `SHAPES`. Until one has been chosen, the plain path draws.
    index: Option<u8>,
}

impl Choice {
    #[inline]
    pub fn choose(&mut self, mode: Mode) {
        if self.mode != mode {
            let index = SHAPES.iter().position(|shape| shape.impose(mode) == mode);
            *self = Self { mode, index: index.map(|index| index as u8) };
        }
    }
}

impl Blitter {
    #[inline(always)]
    fn draw_shape<const INDEX: usize>(&mut self, bus: &mut impl DmaBus, until: Tick) {
        let is_wide = u32::from(self.width) >= self.wide_from;
        if self.straight && (self.mode.has(PHRASE) || self.width > NARROW) || is_wide {
            self.draw_fixed::<INDEX, true>(bus, until);
        } else if const { SHAPES[INDEX].on & DEPTH != 0 } {
            // Lines, columns and dots.
            self.draw_fixed::<INDEX, false>(bus, until);
        } else {
            self.draw_plainly(bus, until);
        }
    }

    #[inline(never)]
    fn draw_fixed<const INDEX: usize, const STRAIGHT: bool>(&mut self, bus: &mut impl DmaBus, until: Tick) {
        self.draw::<STRAIGHT>(bus, const { SHAPES[INDEX] }.impose(self.mode), until, &mut ());
    }
}
