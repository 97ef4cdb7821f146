//! Tom's interrupt controller, which drives the 68000's one interrupt line (MISC.NET).

/// In the order of INT1's bits.
#[derive(Clone, Copy)]
pub enum Source {
    Video,
    Gpu,
    Object,
    Timer,
    Jerry,
}

const SOURCES: u8 = 0x1F;

#[derive(Default)]
pub struct Interrupts {
    enables: u8,
    latches: u8,
    handling: bool,
}

crate::state::fields!(Interrupts { enables, latches, handling });

impl Interrupts {
    /// The level that the line is wired to.
    const LEVEL: u8 = 2;
    /// Tom answers every acknowledge cycle with this (Tom bug 7).
    pub const VECTOR: u8 = 0x40;

    /// A pulse from a source. It is lost unless that source is enabled.
    pub fn raise(&mut self, source: Source) {
        self.latches |= self.enables & 1 << source as u8;
        self.handling |= self.latches != 0;
    }

    /// Whether a pulse from `source` would change anything.
    pub fn listens_to(&self, source: Source) -> bool {
        (self.enables & !self.latches) >> source as u8 & 1 != 0
    }

    #[inline]
    pub fn level(&self) -> u8 {
        if self.latches != 0 { Self::LEVEL } else { 0 }
    }

    /// From a request until INT2 is written, the 68000 outranks the GPU and the blitter on the bus, even if it
    /// has the interrupt masked.
    #[inline]
    pub fn cpu_has_priority(&self) -> bool {
        self.handling
    }

    pub fn read_int1(&self) -> u16 {
        self.latches.into()
    }

    pub fn write_int1(&mut self, value: u16) {
        let [clears, enables] = value.to_be_bytes();
        self.enables = enables & SOURCES;
        self.latches &= !clears;
    }

    pub fn write_int2(&mut self) {
        self.handling = self.latches != 0;
    }
}
