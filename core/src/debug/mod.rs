//! Hooks into a running frame. They are a type parameter, so they cost nothing unused.

/// A part of the machine that takes host time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    M68k,
    Gpu,
    Dsp,
    Blitter,
    /// The object processor, and the line's conversion to RGB.
    Video,
    Sound,
}

impl Chip {
    pub const ALL: [Self; 6] = [Self::M68k, Self::Gpu, Self::Dsp, Self::Blitter, Self::Video, Self::Sound];

    pub fn name(self) -> &'static str {
        match self {
            Self::M68k => "68000",
            Self::Gpu => "GPU",
            Self::Dsp => "DSP",
            Self::Blitter => "blitter",
            Self::Video => "video",
            Self::Sound => "sound",
        }
    }
}

/// What [`crate::Jaguar::run_frame_with`] reports.
pub trait Hooks {
    /// A chip starts to run. Calls nest, when one chip must catch up with another.
    fn enter(&mut self, _chip: Chip) {}
    /// The chip last entered has stopped.
    fn leave(&mut self) {}
}

impl Hooks for () {}
