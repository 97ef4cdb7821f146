//! How long a list takes, and for how much of that it holds the bus. The figures come from the two state
//! machines in the netlist: the one that fetches (OB.NET), and the one that writes pixels (OBDATA.NET).
//!
//! They overlap. A phrase is fetched while the one before is drawn, and an object is written back and the
//! next one's first phrase read while its last pixels are drawn.

use super::bitmap::{Bitmap, Extent};
use super::header::ONE;
use crate::bus::{MemoryTiming, map};
use crate::clock::Tick;

#[derive(Clone, Copy)]
pub struct Pace<'a> {
    timing: &'a MemoryTiming,
    open_row: u32,
    began: Tick,
    /// When the latest transfer ends.
    pub now: Tick,
    /// When the latest bitmap's last pixel has been written, and whether that bitmap has RELEASE.
    drawn: Tick,
    releasing: bool,
    /// The time so far in which other masters could use the bus.
    released: Tick,
}

impl<'a> Pace<'a> {
    pub fn new(timing: &'a MemoryTiming, now: Tick) -> Self {
        let open_row = MemoryTiming::NO_ROW;
        Self { timing, open_row, began: now, now, drawn: now, releasing: false, released: 0 }
    }

    pub fn bus_ticks(&self) -> Tick {
        self.now - self.began - self.released
    }

    #[inline(always)]
    pub fn transfer(&mut self, address: u32, write: bool) {
        self.now += self.timing.transfer(&mut self.open_row, address, 8, write);
    }

    /// A second phrase would replace settings that the last bitmap's pixels need, so it waits for them.
    #[inline(always)]
    pub fn await_pixels(&mut self) {
        if self.drawn > self.now {
            if self.releasing {
                self.released += self.drawn - self.now;
            }
            self.now = self.drawn;
        }
    }

    /// The fetches of one line of a bitmap. Meanwhile its header steps over `lines` of data, one a tick.
    #[inline(always)]
    pub fn bitmap(&mut self, bitmap: &Bitmap, extent: Extent, lines: u32) {
        let stepped = self.now + Tick::from(lines) + 3;
        // At the line buffer's end, a phrase has been fetched ahead in vain.
        let phrases =
            (bitmap.phrases_for(extent.pixels) + u32::from(extent.pixels > 0)).clamp(1, bitmap.phrases);
        let later = Tick::from(phrases - 1);
        // A tick writes a pair of pixels, or takes one scaled pixel or writes one. Adding takes two.
        let add = u32::from(bitmap.ink.add);
        let steps = if bitmap.scaled { extent.pixels.max(extent.words) } else { extent.words.div_ceil(2) };
        let writing = Tick::from(steps << add);
        let pixel_steps = if bitmap.scaled { bitmap.hscale.max(ONE) } else { ONE / 2 } << add;
        let writing_of =
            |phrases| phrases * Tick::from(bitmap.pixels_per_phrase() * pixel_steps) / Tick::from(ONE);

        let (first, last) = (bitmap.address(0), bitmap.address(phrases - 1));
        self.transfer(first, false);
        let fetch = self.timing.transfer(&mut self.open_row, first, 8, false);
        // Unless the pixel machine has fallen idle, a fetch is asked for only in the tick after the one
        // before arrives. So 16-bit phrases come every three ticks, not two (Tom bug 1).
        let fetching = fetch + Tick::from(writing_of(1) >= fetch);
        let period = writing_of(1).max(fetching);
        let mut row_changes = 0;
        if first < map::CART {
            let rows = Tick::from(MemoryTiming::row(last).saturating_sub(MemoryTiming::row(first)));
            row_changes = rows * (fetch + self.timing.row_miss).saturating_sub(period);
            self.open_row = MemoryTiming::row(last);
        }

        self.drawn = self.now + 2 + row_changes + writing.max(later * fetching + writing_of(1).min(writing));
        self.releasing = bitmap.release;
        // The second phrase is fetched at once, and each later one when there is room for it.
        if let Some(waits) = later.checked_sub(1) {
            let waiting = writing_of(waits).max(waits * fetching) + Tick::from(waits > 0);
            let busy = (fetch + row_changes + waiting).min(self.drawn - self.now);
            self.now += busy;
            if bitmap.release {
                // A guess at what the gaps are worth: whoever takes one makes the next fetch miss its row.
                self.released += busy.saturating_sub(later * (fetch + self.timing.row_miss));
            }
        }
        // With data left over, it is the line buffer's end that lets the header be written back.
        if phrases < bitmap.phrases && extent.pixels > 0 {
            self.await_pixels();
        }
        if bitmap.scaled {
            self.now = self.now.max(stepped);
        }
    }
}
