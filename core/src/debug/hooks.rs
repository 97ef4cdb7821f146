//! Hooks into a running frame. They are a type parameter, so they cost nothing unused.

use crate::bus::{DmaBus, MemoryTiming, Ram};
use crate::clock::Tick;
use crate::m68k::M68k;
use crate::machine::System;
use crate::risc::{Unit, Watched};
use crate::tom::video::Signals;

/// A part of the machine that takes host time. All but the last can be the bus's master.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// A read or a write of data. Fetches of code are not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub by: Chip,
    pub address: u32,
    pub bytes: u32,
    /// What a write carries.
    pub written: Option<u64>,
}

/// The machine, which only this crate can open.
pub struct Lent<'a>(pub(crate) &'a mut System);

/// Something that the debugger is shown.
pub enum Sight<'a> {
    /// Before an instruction, and after it. The 68000 is not in the machine while it runs.
    CpuReady(&'a mut M68k),
    CpuDone(&'a mut M68k),
    CpuException(u8),
    CpuAccess(Access),
    Risc(Unit, Watched<'a>),
    /// Before a register's long is written. The blitter has been drawn as far as the machine draws it for that.
    BlitterWrite {
        now: Tick,
        offset: u32,
    },
    BlitStarted(Tick),
    /// The blitter has held the bus this long, up to its clock.
    Blitted(Tick),
    Video(Signals),
}

/// What [`crate::Jaguar::run_frame_with`] reports.
pub trait Hooks {
    /// Whether the machine takes its plain paths, on which it shows every instruction and access to the last two
    /// methods. That compiles the processors again, so only the debugger asks for it.
    #[doc(hidden)]
    const WATCHES: bool = false;

    /// A chip starts to run. Calls nest, when one chip must catch up with another.
    fn enter(&mut self, _chip: Chip) {}
    /// The chip last entered has stopped.
    fn leave(&mut self) {}

    #[doc(hidden)]
    #[inline(always)]
    fn see(&mut self, _machine: Lent, _sight: Sight) {}
    /// By the blitter or the object processor, which have the machine on loan.
    #[doc(hidden)]
    #[inline(always)]
    fn see_transfer(&mut self, _access: Access) {}
}

impl Hooks for () {}

/// A bus that tells the hooks of its master's transfers.
pub(crate) struct Tapped<'a, B, H> {
    pub bus: &'a mut B,
    pub hooks: &'a mut H,
    pub master: Chip,
}

impl<B: DmaBus, H: Hooks> DmaBus for Tapped<'_, B, H> {
    const WATCHED: bool = true;

    #[inline(always)]
    fn note(&mut self, address: u32, bytes: u32, written: Option<u64>) {
        self.hooks.see_transfer(Access { by: self.master, address, bytes, written });
    }

    fn timing(&self) -> &MemoryTiming {
        self.bus.timing()
    }

    fn ram(&mut self) -> &mut Ram {
        self.bus.ram()
    }

    fn ram_and_source(&mut self, address: u32) -> (&mut Ram, &[u8]) {
        self.bus.ram_and_source(address)
    }

    fn read_phrase(&mut self, now: Tick, address: u32, lanes: u8) -> u64 {
        self.bus.read_phrase(now, address, lanes)
    }

    fn write_phrase(&mut self, now: Tick, address: u32, value: u64, lanes: u8) {
        self.bus.write_phrase(now, address, value, lanes);
    }
}
