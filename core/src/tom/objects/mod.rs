//! The object processor, which builds each line of the picture in a line buffer from a list in memory.
//!
//! This file knows when it runs; `list` walks the objects, `bitmap`, `spans` and `brush` draw them, `fine`
//! adds their detail, and `pace` counts the time. A list is run in one go, up to the first object that someone else
//! must answer or the end of its line.

mod bitmap;
mod brush;
mod buffers;
mod fine;
pub mod header;
mod list;
mod pace;
mod spans;

pub use buffers::{Buffers, Clut, LINE_WORDS, Line};
pub use fine::FineObjects;

use super::detail::Detail;
use super::video::Signals;
use crate::bus::DmaBus;
use crate::clock::{NEVER, Tick};
use list::{End, Walk};
use spans::Spans;

/// From a write to OBF until the list goes on: leaving the waiting state takes a tick.
const RESUME: Tick = 1;

/// What the object processor sees of the video registers and the time base.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub olp: u32,
    /// Whether the beam is in the second half of its line, when that half ends, and how long each lasts.
    pub second_half: bool,
    pub half_ends: Tick,
    pub half_line: Tick,
    /// When the line buffers next change places. No object is begun after that.
    pub line_ends: Tick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    Running,
    /// On the way to a GPU object, or a stop object that interrupts, with all before it drawn.
    ReachingGpu,
    ReachingStop,
    /// At a GPU object, until OBF is written.
    Suspended,
}

crate::state::variants!(Phase { Idle, Running, ReachingGpu, ReachingStop, Suspended });

#[derive(Clone, Default)]
pub struct ObjectProcessor {
    phase: Phase,
    /// How far in time it has got.
    time: Tick,
    /// A line has begun whose list has not. A list that outlasts its line goes on into the other line
    /// buffer, and the next starts as soon as it stops.
    start_pending: bool,
    /// The vertical count at the latest start.
    vc: u16,
    /// The number of the next object's phrase, within the 4 MB that hold OLP.
    next: u32,
    /// The first phrase of the latest object: OB0 to OB3.
    object: u64,
    flag: bool,
    spans: Spans,
}

crate::state::fields!(ObjectProcessor { phase, time, start_pending, vc, next, object, flag } then |processor| {
    processor.time < NEVER / 2
});

impl ObjectProcessor {
    /// OB0 to OB3. The first is the least significant word, whatever the byte order.
    pub fn object_word(&self, number: u32) -> u16 {
        (self.object >> (16 * number)) as u16
    }

    pub fn start(&mut self, now: Tick, vc: u16) {
        (self.start_pending, self.vc) = (true, vc);
        if self.phase == Phase::Idle {
            self.time = self.time.max(now);
        }
    }

    /// Just after a run: its line ended before its list did.
    pub fn is_late(&self) -> bool {
        self.phase == Phase::Running
    }

    /// A write to OBF.
    pub fn set_flag(&mut self, now: Tick, flag: bool) {
        self.flag = flag;
        if self.phase == Phase::Suspended {
            (self.phase, self.time) = (Phase::Running, self.time.max(now + RESUME));
        }
    }

    /// When [`Self::run`] has something to do.
    pub fn due(&self) -> Tick {
        match self.phase {
            Phase::Idle if !self.start_pending => NEVER,
            Phase::Suspended => NEVER,
            _ => self.time,
        }
    }

    #[inline(never)]
    pub fn run(
        &mut self,
        bus: &mut impl DmaBus,
        buffers: &mut Buffers,
        around: Surroundings,
        tuned: bool,
        detail: Option<&mut Detail>,
    ) -> Signals {
        let mut signals = Signals::default();
        match self.phase {
            Phase::ReachingGpu => (self.phase, signals.gpu_interrupt) = (Phase::Suspended, true),
            Phase::ReachingStop => (self.phase, signals.object_interrupt) = (Phase::Idle, true),
            Phase::Suspended => {}
            Phase::Idle | Phase::Running => {
                if self.phase == Phase::Idle {
                    (self.next, self.start_pending) = (around.olp >> 3, false);
                }
                let began = self.time;
                let timing = *bus.timing();
                let (end, pace) = Walk::new(self, bus, buffers, &timing, around, tuned, detail).run();
                (self.time, signals.bus_ticks) = (pace.now, pace.bus_ticks());
                signals.list_ended = matches!(end, End::Stop { .. });
                self.phase = match end {
                    End::OutOfTime => Phase::Running,
                    // This one must never be early. Handlers write OBF a few ticks before they clear their
                    // latch, and would lose the interrupt of a GPU object that follows closely.
                    End::GpuObject => Phase::ReachingGpu,
                    End::Stop { interrupt: true } if began + signals.bus_ticks < self.time => {
                        Phase::ReachingStop
                    }
                    // The 68000 cannot answer until it has the bus again, so its interrupt needs no event.
                    End::Stop { interrupt } => {
                        signals.object_interrupt = interrupt;
                        Phase::Idle
                    }
                    End::Unknown => Phase::Idle,
                };
            }
        }
        signals
    }
}
