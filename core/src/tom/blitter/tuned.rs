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

/// Switches that cost little or nothing within a row.
const CHEAP: u64 =
    SRCENX | CLIP_A1 | NOGO | UPDA1F | UPDA1 | UPDA2 | DSTA2 | TOPBEN | TOPNEN | BUSHI | 1 << 31;
const ANY_DATA: u64 = PATDSEL | ADDDSEL | LFU;
/// Switches that mean nothing to a blit that reads no source, or to one that compares nothing.
const NO_SOURCE: u64 = SOURCE_PHRASE | SRCSHADE;
const NO_COMPARATOR: u64 = CMPDST | BKGWREN;

const FILL: Shape = shape(0, PATDSEL | LFU | NO_SOURCE | NO_COMPARATOR | GOURZ);
const GOURAUD: Shape = shape(GOURD | PATDSEL, LFU | NO_SOURCE | NO_COMPARATOR | GOURZ);
const Z_BUFFERED: Shape =
    shape(PATDSEL | GOURZ | DSTWRZ, GOURD | DSTEN | DSTENZ | ZMODE | LFU | NO_SOURCE | NO_COMPARATOR);
/// Textures too: how the source's pointer moves is only a matter of numbers.
const COPY: Shape = shape(SRCEN | LFU_REPLACE, NO_COMPARATOR | GOURZ).with(0, CLIP_A1);
const SPRITE: Shape = shape(SRCEN | LFU_REPLACE, DCOMPEN | DSTEN | BKGWREN);
const SHADED: Shape = shape(SRCEN | LFU_REPLACE | SRCSHADE | GOURZ, DCOMPEN);
const BLEND: Shape = shape(SRCEN | DSTEN, ANY_DATA | NO_COMPARATOR);
const EXPAND: Shape = shape(BCOMPEN | PATDSEL, SRCEN | DSTEN | LFU | BKGWREN);
const ANYTHING: Shape = shape(0, !0);

const fn shape(on: u64, either: u64) -> Shape {
    Shape { on, either: either | CHEAP }
}

impl Shape {
    const fn with(self, on: u64, fixed: u64) -> Self {
        Self { on: self.on | on, either: self.either & !fixed }
    }

    /// In phrase mode the depth matters only at the edges.
    const fn phrases(self) -> Self {
        let source = if self.on & SRCEN != 0 { SOURCE_PHRASE } else { 0 };
        Self { either: self.either | DEPTH, ..self }.with(PHRASE | source, PHRASE)
    }

    const fn pixels(self, bits_log2: u32) -> Self {
        self.with(depth(bits_log2), PHRASE | DEPTH)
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
    2 => Z_BUFFERED.phrases(),
    3 => COPY.phrases(),
    4 => SPRITE.phrases(),
    5 => BLEND.phrases(),
    6 => FILL.pixels(BYTES),
    7 => FILL.pixels(WORDS),
    8 => FILL.pixels(LONGS),
    9 => COPY.pixels(BYTES),
    10 => COPY.pixels(WORDS),
    11 => COPY.pixels(LONGS),
    12 => SPRITE.pixels(BYTES),
    13 => SPRITE.pixels(WORDS),
    14 => EXPAND.pixels(BYTES),
    15 => EXPAND.pixels(WORDS),
    16 => GOURAUD.pixels(WORDS),
    17 => SHADED.pixels(WORDS),
    18 => ANYTHING.pixels(WORDS),
    19 => ANYTHING,
}

/// The shape for a mode. It is looked for only when the mode changes, as a polygon's rows all have the same.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    mode: Mode,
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
        if self.straight {
            self.draw_fixed::<INDEX, true>(bus, until);
        } else if const { SHAPES[INDEX].on & DEPTH != 0 } {
            // Lines and columns.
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
