//! The blitter: two address generators, a 64-bit data path and the two loops that drive them.
//!
//! The behaviour is that of Tom's netlist, with big-endian pixels as on every console. "Tom bug N" cites the
//! list at the end of revision 8 of Atari's manual.
//!
//! Starting a blit draws nothing. The machine calls [`Blitter::run`] to bring it up to a time, and a blit can
//! be left and resumed between any two steps. A step is one pixel, or one phrase in phrase mode.
//!
//! | File | Job |
//! | --- | --- |
//! | `registers` | Reads and writes from the bus |
//! | `mode` | B_CMD's bits, and what follows from them |
//! | `window` | From a pointer to an address, and on to the next pointer |
//! | `loops` | Rows and steps: counters, edge masks, clipping |
//! | `data`, `lanes` | What one step reads, computes and writes |
//! | `memory` | Bus cycles and their time |
//! | `reach` | Which memory a blit may still touch |
//! | `tuned`, `straight` | The same loops and data path, compiled for the common blits |
//! | `wide`, `span` | The same data path on vectors, for the middle of a long row |
//! | `fine`, `plan`, `tiles` | The same data path for each finer dot; where those lie; texture packs |

mod data;
mod fine;
mod lanes;
mod loops;
mod memory;
pub mod mode;
mod plan;
mod reach;
pub mod registers;
mod span;
mod straight;
#[cfg(test)]
mod tests;
mod tiles;
mod tuned;
mod wide;
mod window;

pub use plan::Tracer;
pub use tiles::Tiles;

use crate::bus::{DmaBus, MemoryTiming};
use crate::clock::Tick;
use data::Data;
use mode::{BUSHI, DSTA2, Mode, SRCEN};
use reach::Outset;
use window::{Clip, Point, Window};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    BeforeRow,
    InRow,
}

crate::state::variants!(Phase { Idle, BeforeRow, InRow });

#[derive(Clone, Default)]
pub struct Blitter {
    /// The time up to which it has drawn. After a blit, the time at which that ended.
    pub clock: Tick,
    open_row: u32,

    /// A1 and A2 are kept by role, and change places when DSTA2 changes.
    source: Window,
    target: Window,
    a1_increment: Point,
    a1_clip: Clip,
    a2_mask: u32,
    command: u32,
    data: Data,

    /// B_COUNT's low word, from which `pixels_left` is loaded for each row.
    width: u16,
    pixels_left: u16,
    /// The rows not yet begun. Nothing reloads it, so B_COUNT must be written for each blit.
    rows_left: u16,
    phase: Phase,
    /// A1 was outside the clip window at the last source read.
    source_outside: bool,
    stop_enabled: bool,
    /// Frozen by a collision.
    stopped: bool,
    outset: Outset,

    /// The derived fields, here and in the windows, agree with the registers.
    prepared: bool,
    mode: Mode,
    shape: tuned::Choice,
    row_gap: Tick,
    straight: bool,
    wide_from: u32,
    scratch: Box<wide::Scratch>,
}

crate::state::fields!(Blitter {
    clock, open_row, source, target, a1_increment, a1_clip, a2_mask, command, data,
    width, pixels_left, rows_left, phase, source_outside, stop_enabled, stopped, outset,
} then |blitter| {
    blitter.prepare();
    blitter.clock < Tick::MAX / 2
});

impl Blitter {
    /// Whether it has work to do. It has none while it is stopped by a collision.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.phase != Phase::Idle && !self.stopped
    }

    /// Whether a write at this offset will do no more than set a register, and so can go to [`Self::set`].
    #[inline(always)]
    pub fn only_sets(&self, offset: u32) -> bool {
        self.phase == Phase::Idle && offset != registers::B_CMD
    }

    /// Whether a collision has frozen it. That raises no interrupt, as the blit has not ended.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Whether it outranks the processors. On the chip it outranks the object processor too (Tom bug 24).
    #[inline]
    pub fn high_priority(&self) -> bool {
        self.mode.has(BUSHI)
    }

    /// Whether it reads a source as well as writing.
    #[inline]
    pub fn has_source(&self) -> bool {
        Mode::of_command(self.command).has(SRCEN)
    }

    pub fn source_base(&self) -> u32 {
        self.source.base
    }

    pub fn target_base(&self) -> u32 {
        self.target.base
    }

    /// Another master has used DRAM.
    #[inline]
    pub fn close_row(&mut self) {
        self.open_row = MemoryTiming::NO_ROW;
    }

    /// Works while `clock` is before `until`, and returns the ticks for which it held the bus. It goes on to the
    /// end of a row if that is near. `tuned` changes neither a pixel nor a tick.
    #[inline]
    pub fn run<B: DmaBus>(&mut self, bus: &mut B, until: Tick, tuned: bool) -> Tick {
        let start = self.clock;
        if self.is_active() && start < until {
            if !B::WATCHED && tuned { self.draw_tuned(bus, until) } else { self.draw_plainly(bus, until) }
        }
        self.clock - start
    }

    #[inline(never)]
    fn draw_plainly(&mut self, bus: &mut impl DmaBus, until: Tick) {
        self.draw::<false>(bus, self.mode, until, &mut ());
    }

    fn a1_is_source(&self) -> bool {
        Mode::of_command(self.command).has(DSTA2)
    }

    /// A1 and A2.
    fn windows(&mut self) -> (&mut Window, &mut Window) {
        if self.a1_is_source() {
            (&mut self.source, &mut self.target)
        } else {
            (&mut self.target, &mut self.source)
        }
    }

    /// Makes a blit that is under way go by what the registers now hold.
    #[inline(always)]
    fn follow_registers(&mut self) {
        if !self.prepared {
            self.prepare();
        }
        self.source.mask_pointer();
        self.target.mask_pointer();
        self.note_outset();
    }

    /// Works out all that stays the same through a blit, and often through all the rows of a polygon.
    #[inline(never)]
    fn prepare(&mut self) {
        let (command, increment, mask) = (Mode::of_command(self.command), self.a1_increment, self.a2_mask);
        let (a1, a2) = self.windows();
        a1.prepare_a1(command, increment);
        a2.prepare_a2(command, a1, mask);
        self.mode = command.between(&self.source, &self.target, self.stop_enabled);
        self.shape.choose(self.mode);
        self.row_gap = self.mode.row_gap();
        self.straight = self.may_run_straight();
        self.wide_from = self.wide_from();
        self.prepared = true;
    }
}
