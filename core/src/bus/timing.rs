//! The memory controller: how long a transfer holds the bus. The figures are those of the state machine in
//! Tom's netlist (MEM.NET), and agree with the manual's tables for MEMCON1 and MEMCON2.

use super::map;
use crate::clock::Tick;

/// MEMCON1 and MEMCON2, and the cycle times that they choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryTiming {
    memcon1: u16,
    memcon2: u16,
    /// What opening another DRAM row adds to a transfer: precharge, then RAS to CAS.
    pub row_miss: Tick,
    /// One refresh cycle, with its precharge.
    pub refresh: Tick,
    /// How often a refresh cycle falls due; zero when refresh is off.
    pub refresh_period: Tick,
    /// One cycle of ROM, which moves `1 << rom_width_log2` bytes.
    pub rom_cycle: Tick,
    pub rom_width_log2: u32,
    /// One 16-bit cycle to Jerry or another external device.
    pub io_cycle: Tick,
}

crate::state::fields!(MemoryTiming { memcon1, memcon2 } then |timing| {
    *timing = MemoryTiming::new(timing.memcon1, timing.memcon2);
    true
});

impl MemoryTiming {
    /// A transfer of up to a phrase in the open DRAM row.
    pub const PAGE_CYCLE: Tick = 2;
    /// A DRAM row holds 256 phrases.
    pub const ROW_BYTES: u32 = 2048;
    /// Stands for the open row when none is open.
    pub const NO_ROW: u32 = u32::MAX;

    pub fn new(memcon1: u16, memcon2: u16) -> Self {
        const FASTROM: u16 = 1 << 7;
        let two_bits = |from: u32| usize::from(memcon1 >> from & 3);
        let (rom_width, rom_speed, dram_speed, io_speed) =
            (two_bits(1), two_bits(3), two_bits(5), two_bits(11));
        let refresh_rate = Tick::from(memcon2 >> 8 & 15);
        let precharge = [4, 4, 3, 2][dram_speed];
        Self {
            memcon1,
            memcon2,
            row_miss: precharge + [3, 3, 2, 1][dram_speed],
            refresh: precharge + [5, 4, 4, 3][dram_speed],
            refresh_period: if refresh_rate == 0 { 0 } else { 64 * (refresh_rate + 1) },
            rom_cycle: if memcon1 & FASTROM != 0 { 2 } else { [10, 8, 6, 5][rom_speed] },
            rom_width_log2: rom_width as u32,
            io_cycle: [18, 10, 4, 6][io_speed],
        }
    }

    pub fn memcon1(&self) -> u16 {
        self.memcon1
    }

    pub fn memcon2(&self) -> u16 {
        self.memcon2
    }

    /// The DRAM row that holds an address in main RAM.
    #[inline]
    pub fn row(address: u32) -> u32 {
        address / Self::ROW_BYTES
    }

    /// The ticks that a transfer of 1 to 8 bytes holds the bus, for a master whose open row is `open_row`.
    #[inline]
    pub fn transfer(&self, open_row: &mut u32, address: u32, bytes: u32, write: bool) -> Tick {
        let cycles = |width_log2: u32| Tick::from((bytes >> width_log2).max(1));
        match address {
            ..map::CART => {
                let row = Self::row(address);
                let missed = std::mem::replace(open_row, row) != row;
                Self::PAGE_CYCLE + if missed { self.row_miss } else { 0 }
            }
            // Tom's own memory reads 16 bits in two ticks, and writes in one: 32 bits in the upper half.
            map::TOM..map::JERRY if write => cycles(if address & 0x8000 != 0 { 2 } else { 1 }),
            map::TOM..map::JERRY => 2 * cycles(1),
            map::JERRY..map::JERRY_END => self.io_cycle * cycles(1),
            _ => self.rom_cycle * cycles(self.rom_width_log2),
        }
    }
}
