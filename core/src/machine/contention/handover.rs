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
            // The bus is pipelined, so it is the rest of one transfer and all of the next, if that follows at once.
            // The traces give 2.5 during a fill, and 5 during a copy.
            Self::Blitter { usual, .. } => usual,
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
            Self::Blitter { first, usual } => {
                let second_ends = left + 1 + first + MemoryTiming::PAGE_CYCLE;
                let beyond = (asked + usual).saturating_sub(second_ends);
                Some(second_ends + beyond.next_multiple_of(MemoryTiming::PAGE_CYCLE))
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The waits of requests that come 0, 1, 2... ticks after a transfer ends on an odd tick.
    fn waits<const N: usize>(holder: Holder) -> [Option<Tick>; N] {
        std::array::from_fn(|gap| {
            let asked = 101 + gap as Tick;
            holder.grant(asked, 101).map(|grant| grant - asked)
        })
    }

    #[test]
    fn the_bus_is_kept_for_a_tick_and_then_asked_for_on_the_68000s_clock() {
        assert_eq!(waits(Holder::StoppedCpu), [None, None, Some(7), Some(8), Some(7)]);
    }

    #[test]
    fn a_running_68000_gets_one_cycle_in() {
        let waits: [_; 20] = waits(Holder::Cpu { first: 14, usual: 10 });
        assert_eq!([3, 6, 14, 18, 19].map(|gap| waits[gap]), [18, 15, 7, 13, 12].map(Some));
    }

    #[test]
    fn a_fill_opens_its_row_again_and_then_yields_every_other_tick() {
        let waits: [_; 10] = waits(Holder::blitter(&MemoryTiming::new(0x1865, 0x35CC), false));
        assert_eq!(waits[0], None);
        assert_eq!(waits[1..], [5, 6, 5, 4, 3, 2, 3, 2, 3].map(Some));
    }
}
