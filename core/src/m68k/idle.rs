//! Skipping whole laps of loops that only wait or count down.
//!
//! A lap runs from one taken backward branch to the next. If it leaves the processor as it found it, and the
//! bus vouches that its accesses would go the same way again, each further lap only adds the same time.

use super::{M68k, Mode, Operand, Operation, decode};
use crate::bus::CpuBus;
use crate::clock::Tick;

#[derive(Clone)]
pub enum LoopWatch {
    Off,
    /// No lap has ended in this run. One that began in an earlier run cannot be timed.
    NewRun,
    /// The last lap did something.
    Busy,
    /// A lap is under way. `missed` tells that the last one was not idle.
    Timing {
        before: Snapshot,
        began: Tick,
        missed: bool,
    },
}

/// All that decides what the processor does next.
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    registers: [u32; 16],
    other_stack: u32,
    pc: u32,
    queue: [u16; 2],
    sr: u16,
}

impl Snapshot {
    /// As it was a lap earlier, if only the counter has changed. A lap in which it wraps is not recognised.
    fn counted_back(&self, countdown: &Countdown) -> Self {
        let mut earlier = self.clone();
        earlier.registers[countdown.register] = self.registers[countdown.register].wrapping_add(1);
        earlier
    }
}

/// The register that a delay loop takes one from in each lap.
struct Countdown {
    register: usize,
    /// How many more laps would change nothing else.
    laps_left: u32,
}

impl M68k {
    /// Called after a jump by the instruction at `origin`.
    #[inline(always)]
    pub(super) fn watch_for_loop(&mut self, bus: &mut impl CpuBus, origin: u32) {
        if self.pc() > origin || matches!(self.watch, LoopWatch::Off) {
            return;
        }
        let steady_until = bus.lap();
        if steady_until == 0 && !matches!(self.watch, LoopWatch::NewRun) {
            self.watch = LoopWatch::Busy;
        } else {
            self.end_lap(origin, steady_until.min(bus.deadline()));
        }
    }

    fn snapshot(&self) -> Snapshot {
        let Self { registers, other_stack, pc, .. } = *self;
        Snapshot { registers, other_stack, pc, queue: self.prefetch_queue(), sr: self.sr() }
    }

    /// A waiting loop may take one lap to pick up a new value. After two misses the loop is taken to be
    /// working (a search, or a checksum), and is spared the comparisons for the rest of the run.
    fn end_lap(&mut self, origin: u32, limit: Tick) {
        let mut now = self.snapshot();
        let mut missed = false;
        if let LoopWatch::Timing { ref before, began, missed: missed_before } = self.watch {
            let length = self.clock - began;
            let laps_that_fit = || limit.saturating_sub(self.clock) / length;
            if now == *before {
                self.clock += laps_that_fit() * length;
            } else if let Some(countdown) = self.countdown(origin)
                && now.counted_back(&countdown) == *before
            {
                let laps = laps_that_fit().min(countdown.laps_left.into());
                self.clock += laps * length;
                self.registers[countdown.register] -= laps as u32;
                now.registers = self.registers;
            } else if missed_before {
                self.watch = LoopWatch::Off;
                return;
            } else {
                missed = true;
            }
        }
        self.watch = LoopWatch::Timing { before: now, began: self.clock, missed };
    }

    /// Recognises the two delay loops that fit in the prefetch queue, so that nothing else can read their
    /// counter: `dbra Dn,*`, and `subq #1,Dn` with a `bne.s` back to it.
    fn countdown(&self, origin: u32) -> Option<Countdown> {
        const BACK_TO_DBRA: u16 = -2_i16 as u16;
        const BNE_TO_SUBQ: u16 = 0x66FC;
        const ONE: Operand = Operand { mode: Mode::Quick, field: 1 };

        let operation = match (origin.wrapping_sub(self.pc()), self.lookahead) {
            (0, BACK_TO_DBRA) => Operation::Dbcc,
            (2, BNE_TO_SUBQ) => Operation::Sub,
            _ => return None,
        };
        let first = decode(self.opcode);
        let (counter, size) = (first.destination, first.size);
        if first.operation != operation || counter.mode != Mode::Register {
            return None;
        }
        let count = self.register(counter) & size.mask();
        let laps_left = match operation {
            Operation::Dbcc => count,
            // From one positive count to the next, SUBQ leaves every flag clear.
            _ if first.source == ONE && self.flags.bits() == 0 => count.saturating_sub(1),
            _ => return None,
        };
        Some(Countdown { register: counter.register(), laps_left })
    }
}
