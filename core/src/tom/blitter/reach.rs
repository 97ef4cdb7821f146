//! Which parts of main RAM a blit may touch, so that other masters seldom have to catch it up.

use std::cell::OnceCell;

use super::mode::{BYTES, PHRASE, SRCEN, SRCENX};
use super::window::{LAST_ROW, Point, Window};
use super::{Blitter, Phase};
use crate::bus::map::{ADDRESS_MASK, RAM_END, RAM_MASK};

/// Addresses in main RAM, which may wrap round its end.
#[derive(Clone, Copy)]
struct Reach {
    first: u32,
    bytes: u32,
}

/// Where a blit stood when it began, or when a register was last written during it. Its reach is worked out from
/// this, and only if someone asks: most blits are over before anyone does.
#[derive(Clone, Default)]
pub struct Outset {
    target: Point,
    source: Point,
    /// The changes of row to come, and the most pixels in a row.
    rows: u16,
    pixels: u16,
    reach: OnceCell<[Reach; 2]>,
}

crate::state::fields!(Outset { target, source, rows, pixels } then |outset| {
    outset.reach.take();
    true
});

impl Reach {
    const NOTHING: Self = Self { first: 0, bytes: 0 };
    const EVERYTHING: Self = Self { first: 0, bytes: u32::MAX };

    #[inline(always)]
    fn holds(self, address: u32) -> bool {
        address.wrapping_sub(self.first) & RAM_MASK < self.bytes
    }
}

/// The least and the greatest value of a 16.16 coordinate, after up to `count` additions of each `delta`.
/// It can be anything up to `last` if it may wrap round or is masked.
fn extent(start: u32, moves: [(u32, u32); 2], mask: u32, last: u32) -> (u32, u32) {
    let (mut least, mut greatest) = (i64::from(start), i64::from(start));
    for (delta, count) in moves {
        // Any distance beyond 2^32 wraps round, so it is cut short to keep the sums in range.
        let distance = (i64::from(delta as i32) * i64::from(count)).clamp(-1 << 33, 1 << 33);
        least += distance.min(0);
        greatest += distance.max(0);
    }
    let exact = mask == !0 && least >= 0 && greatest <= i64::from(last);
    if exact { (least as u32, greatest as u32) } else { (0, last & mask) }
}

impl Window {
    /// The corners of a rectangle that the pointer stays in for `steps` steps, with `rows` changes of row.
    #[inline(never)]
    fn corners(&self, start: Point, steps: u32, rows: u32) -> (Point, Point) {
        let (across, down, mask) = (self.each_step.by, self.each_row.by, self.each_row.keep);
        let x = if self.by_phrases() && rows > 0 {
            // Rounding to phrases makes each row start a little to the left of where the sum says.
            (0, mask.x())
        } else {
            extent(start.x(), [(across.x(), steps), (down.x(), rows)], mask.x(), u32::MAX)
        };
        let y = extent(start.y(), [(across.y(), steps), (down.y(), rows)], mask.y(), LAST_ROW << 16 | 0xFFFF);
        (Point::new(x.0, y.0), Point::new(x.1, y.1))
    }

    #[inline(always)]
    fn reach(&self, start: Point, steps: u32, rows: u32) -> Reach {
        let layout = &self.layout;
        // Most blits are one row of a polygon, for which there is a quick way.
        let end = u64::from(start.column()) + u64::from(steps) * u64::from(self.each_step.by.column());
        let (from, to) = if rows == 0 && self.scans && end <= 0xFFFF {
            (start, start.at_column(end as u32))
        } else {
            self.corners(start, steps, rows)
        };
        let first = layout.base + (layout.offset(from) & !7);
        let last = layout.base + (layout.offset(to) | 7) + layout.z_offset;
        if first >= RAM_END && last <= ADDRESS_MASK {
            Reach::NOTHING
        } else {
            Reach { first, bytes: last - first + 1 }
        }
    }
}

impl Blitter {
    /// Whether the blit under way may read or write this address of main RAM. It errs towards yes.
    #[inline(always)]
    pub fn touches(&self, address: u32) -> bool {
        self.is_active()
            && self.outset.reach.get_or_init(|| self.find_reach()).iter().any(|reach| reach.holds(address))
    }

    /// The addresses that the blit may touch through the target and through the source.
    pub(super) fn reach(&self) -> [std::ops::Range<u64>; 2] {
        let reach = self.outset.reach.get_or_init(|| self.find_reach());
        reach.map(|Reach { first, bytes }| first.into()..u64::from(first) + u64::from(bytes))
    }

    #[inline(always)]
    pub(super) fn note_outset(&mut self) {
        self.outset = Outset {
            target: self.target.pointer,
            source: self.source.pointer,
            rows: self.rows_left.wrapping_sub((self.phase == Phase::BeforeRow).into()),
            pixels: self.width.max(self.pixels_left),
            reach: OnceCell::new(),
        };
    }

    /// What the blit may touch through the target and through the source.
    #[inline(never)]
    fn find_reach(&self) -> [Reach; 2] {
        let (mode, outset) = (self.mode, &self.outset);
        let (rows, pixels) = (u32::from(outset.rows), u32::from(outset.pixels));
        let steps_in_row = match mode.depth() {
            _ if !mode.has(PHRASE) => pixels,
            depth @ BYTES.. if self.target.scans => (pixels >> (6 - depth)) + 1,
            _ => return [Reach::EVERYTHING; 2],
        };
        // One more is for SRCENX, or for a width of zero.
        let steps = (steps_in_row + 1).saturating_mul(rows + 1);
        let source = if mode.has(SRCEN | SRCENX) {
            self.source.reach(outset.source, steps, rows)
        } else {
            Reach::NOTHING
        };
        [self.target.reach(outset.target, steps, rows), source]
    }
}
