//! Which parts of main RAM the rest of a blit may touch, so that other masters seldom have to catch it up.

use super::mode::{BYTES, PHRASE, SRCEN, SRCENX};
use super::window::{LAST_ROW, Point, Window};
use super::{Blitter, Phase};
use crate::bus::map::{ADDRESS_MASK, RAM_END, RAM_MASK};

/// The least and the greatest value of a 16.16 coordinate, after up to `count` additions of each `delta`.
/// It can be anything up to `last` if it may wrap round or is masked.
fn extent(start: u32, moves: [(u32, u64); 2], mask: u32, last: u32) -> (u32, u32) {
    let (mut least, mut greatest) = (i64::from(start), i64::from(start));
    for (delta, count) in moves {
        let distance = i64::from(delta as i32) * count.min(1 << 30) as i64;
        least += distance.min(0);
        greatest += distance.max(0);
    }
    if mask == !0 && least >= 0 && greatest <= i64::from(last) {
        (least as u32, greatest as u32)
    } else {
        (0, last & mask)
    }
}

impl Window {
    /// Whether at most `steps` steps, with `rows` changes of row among them, may touch an address.
    fn may_touch(&self, address: u32, steps: u64, rows: u64) -> bool {
        let (across, down, mask) = (self.each_step.by, self.each_row.by, self.each_row.keep);
        let x = if self.by_phrases() && rows > 0 {
            // Rounding to phrases makes each row start a little to the left of where the sum says.
            (0, mask.x())
        } else {
            extent(self.pointer.x(), [(across.x(), steps), (down.x(), rows)], mask.x(), u32::MAX)
        };
        let y = extent(
            self.pointer.y(),
            [(across.y(), steps), (down.y(), rows)],
            mask.y(),
            LAST_ROW << 16 | 0xFFFF,
        );
        let layout = &self.layout;
        let first = layout.base + (layout.offset(Point::new(x.0, y.0)) & !7);
        let last = layout.base + (layout.offset(Point::new(x.1, y.1)) | 7) + layout.z_offset;
        let beyond_ram = first >= RAM_END && last <= ADDRESS_MASK;
        !beyond_ram && address.wrapping_sub(first) & RAM_MASK <= last - first
    }
}

impl Blitter {
    /// Whether the rest of the blit may read or write this address of main RAM. It errs towards yes.
    pub fn touches(&self, address: u32) -> bool {
        if !self.is_active() {
            return false;
        }
        let mode = self.mode;
        let rows = u64::from(self.rows_left.wrapping_sub((self.phase == Phase::BeforeRow).into()));
        let pixels = u64::from(self.width.max(self.pixels_left));
        let steps_in_row = match mode.depth() {
            _ if !mode.has(PHRASE) => pixels,
            depth @ BYTES.. if self.target.scans => (pixels >> (6 - depth)) + 1,
            _ => return true,
        };
        let steps = (steps_in_row + 1) * (rows + 1);
        self.target.may_touch(address, steps, rows)
            || mode.has(SRCEN | SRCENX) && self.source.may_touch(address, steps, rows)
    }
}
