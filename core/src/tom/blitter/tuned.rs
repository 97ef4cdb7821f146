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

const FILL: Shape = shape(0, PATDSEL | LFU | GOURZ | CLIP_A1 | NO_SOURCE | NO_COMPARATOR | NO_ADDER);
const GOURAUD: Shape =
    shape(GOURD | PATDSEL, LFU | GOURZ | CLIP_A1 | TOPBEN | TOPNEN | NO_SOURCE | NO_COMPARATOR);
const GOURAUD_Z: Shape = shape(PATDSEL | Z_BUFFER, GOURD | ZMODE | LFU | CLIP_A1 | BKGWREN | NO_SOURCE);
/// Textures too: how the source's pointer moves is only a matter of numbers.
const COPY: Shape = shape(COPYING, GOURZ | NO_COMPARATOR | NO_ADDER);
const TRANSPARENT: Shape = shape(COPYING | DCOMPEN, CLIP_A1 | NO_ADDER);
const CLIPPED: Shape = shape(COPYING | CLIP_A1, NO_COMPARATOR | NO_ADDER);
const SHADED: Shape = shape(COPYING | SRCSHADE | GOURZ, DCOMPEN | CLIP_A1);
const TEXTURE_Z: Shape = shape(COPYING | Z_BUFFER | BKGWREN, ZMODE | DCOMPEN | CLIP_A1);
const EXPAND: Shape = shape(BCOMPEN | PATDSEL, SRCEN | DSTEN | LFU | BKGWREN | CLIP_A1 | NO_ADDER);
/// Logic, fades and blends: whatever reads the target.
const MODIFY: Shape = shape(DSTEN, PATDSEL | ADDDSEL | LFU | TOPBEN | TOPNEN | CLIP_A1 | NO_COMPARATOR);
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

    /// In phrase mode the depth matters only at a row's ends.
    const fn phrases(self) -> Self {
        self.or(DEPTH).with(if self.on & SRCEN != 0 { PHRASE | SOURCE_PHRASE } else { PHRASE })
    }

    const fn pixels(self, bits_log2: u32) -> Self {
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
    0 => FILL.phrases(),
    1 => GOURAUD.phrases(),
    2 => GOURAUD_Z.phrases(),
    3 => COPY.phrases(),
    4 => TRANSPARENT.with(DSTEN).phrases(),
    5 => MODIFY.phrases().or(SOURCE_PHRASE),
    6 => MODIFY.with(SRCEN).phrases(),
    7 => FILL.pixels(BYTES),
    8 => FILL.pixels(WORDS),
    9 => FILL.pixels(LONGS),
    10 => COPY.pixels(BYTES),
    11 => COPY.pixels(WORDS),
    12 => COPY.pixels(LONGS),
    13 => TRANSPARENT.pixels(BYTES),
    14 => TRANSPARENT.pixels(WORDS),
    15 => EXPAND.pixels(BYTES),
    16 => EXPAND.pixels(WORDS),
    17 => CLIPPED.pixels(WORDS),
    18 => SHADED.pixels(WORDS),
    19 => GOURAUD.pixels(WORDS),
    20 => GOURAUD_Z.pixels(WORDS),
    21 => TEXTURE_Z.pixels(WORDS),
    22 => ANYTHING.pixels(BYTES),
    23 => ANYTHING.pixels(WORDS),
    24 => ANYTHING,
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
        self.draw::<STRAIGHT>(bus, const { SHAPES[INDEX] }.impose(self.mode), until);
    }
}
