//! How long a RISC waits for the bus, by who has it meanwhile. The figures are read from traces of the netlist
//! Verilog, run with a cycle-exact 68000.
//!
//! Processors run in slices, so nobody knows which cycle the other master is in when a request comes. But that
//! master always starts afresh when the RISC lets go, so its first cycle is known. After that the wait is the mean.

use crate::bus::MemoryTiming;
use crate::clock::Tick;

/// From a request until the grant, when the 68000 is not in a bus cycle: it has to see BR, and Tom its BG. The
/// traces show 7 or 8, as the 68000 answers on its own clock.
const GRANT_FROM_IDLE_CPU: Tick = 7;
/// From the end of another master's last transfer until the 68000 begins a bus cycle.
pub const CPU_RESTART: Tick = 7;

/// Who has the bus when no RISC asks for it.
#[derive(Clone, Copy)]
pub enum Holder {
    StoppedCpu,
    /// The lengths of its first bus cycle, which finds its DRAM row closed, and of its usual one.
    Cpu {
        first: Tick,
        usual: Tick,
    },
    /// The same, of its transfers.
    Blitter {
        first: Tick,
        usual: Tick,
    },
}

/// The 68000's clock is half the system's.
#[inline(always)]
pub fn on_cpu_clock(ticks: Tick) -> Tick {
    (ticks + 1) & !1
}

impl Holder {
    /// A blit that reads a source is taken to change rows at every transfer, as nearly all do.
    #[inline(always)]
    pub fn blitter(timing: &MemoryTiming, has_source: bool) -> Self {
        let first = MemoryTiming::PAGE_CYCLE + timing.row_miss;
        Self::Blitter { first, usual: if has_source { first } else { MemoryTiming::PAGE_CYCLE } }
    }

    /// The mean wait of a request that comes at no special moment.
    #[inline(always)]
    pub fn mean_wait(self) -> Tick {
        match self {
            Self::StoppedCpu => GRANT_FROM_IDLE_CPU,
            // The traces give 12.5 for code in main RAM, whose usual cycle is 10.
            Self::Cpu { usual, .. } => GRANT_FROM_IDLE_CPU + usual / 2,
            // The bus is pipelined: the rest of one transfer, and the whole of the next. 2.5 during a fill.
            Self::Blitter { usual, .. } => usual + (usual - 1) / 2,
        }
    }

    /// When a request that reaches the arbiter at `asked` is granted, if the RISC's last transfer ended at
    /// `left`. `None` if the holder has not had the bus between the two.
    #[inline(always)]
    pub fn grant(self, asked: Tick, left: Tick) -> Option<Tick> {
        let later = on_cpu_clock(asked + self.mean_wait());
        match self {
            _ if asked <= left => None,
            Self::Blitter { first, .. } if asked == left + 1 => Some(asked + first),
            Self::Blitter { first, usual } => Some(later.max(left + 1 + first + usual)),
            // Tom keeps the bus from the 68000 for one tick after it is done with it (ARB.NET).
            _ if asked == left + 1 => None,
            Self::StoppedCpu => Some(later),
            // The 68000 always gets one cycle in, so loads that are waited for come every 26 ticks.
            Self::Cpu { first, .. } => {
                let after_one = on_cpu_clock(left + CPU_RESTART + first);
                Some(if asked + GRANT_FROM_IDLE_CPU <= after_one { after_one } else { later })
            }
        }
    }
}
