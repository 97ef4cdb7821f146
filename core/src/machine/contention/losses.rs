//! What the 68000 loses to the masters above it.
//!
//! Bookings and blits are long, and simply put its clock on. A RISC's spells on the bus are short and many, and
//! what each costs depends on what the 68000 is doing: its DRAM row is closed, but a multiplication goes on
//! meanwhile. So the spells since its last turn are spread evenly over the next, between its bus cycles. That keeps
//! it from skipping idle loops, so a 68000 that seems to be waiting pays for them in one sum instead.

use super::LONGEST_WAIT;
use crate::clock::Tick;
use crate::state::fields;

/// The 68000 gets one bus cycle between two spells, so a turn may end with some left. Up to a slice's worth are
/// spread over the next, and the rest paid for in one sum.
const MOST_CARRIED: Tick = 32;
/// The 68000 starts no cycle for this long before a spell, as it has granted the bus. That costs nothing only if
/// it is just ending one.
const GRANT_LEAD: Tick = 2;
/// What the closed row adds to a spell, less what is done meanwhile, in the traces of mixed code in main RAM.
const USUAL_EXTRA: Tick = 2;
/// A lap of multiplications and divisions can outlast a few slices, and may change only its counter. So a 68000
/// is taken to be waiting only after this many turns in which its registers have shown nothing new.
const QUIET_TURNS: u8 = 4;

/// How often the RISCs took the bus from the 68000, and for how long in all.
#[derive(Clone, Copy, Default)]
pub struct Spells {
    pub count: Tick,
    pub ticks: Tick,
}

fields!(Spells { count, ticks });

impl Spells {
    #[inline(always)]
    pub fn add(&mut self, spells: Self, times: u64) {
        self.count += spells.count * times;
        self.ticks += spells.ticks * times;
    }

    #[inline]
    pub fn since(self, earlier: Self) -> Self {
        Self { count: self.count - earlier.count, ticks: self.ticks - earlier.ticks }
    }
}

/// The spells that are spread over the turn now running.
#[derive(Default)]
struct Spread {
    left: Tick,
    length: Tick,
    spacing: Tick,
    next: Tick,
    /// When the 68000's last bus cycle ended, or the spell after it.
    bus_free: Tick,
}

#[derive(Default)]
pub struct Losses {
    /// The ticks that it has lost, and not yet been charged.
    debt: Tick,
    pub spells: Spells,
    /// It is in a multiplication or a division until then.
    pub off_bus_until: Tick,
    /// The turns left until it seems to be waiting.
    working_for: u8,
    /// The last two different sums of its registers. A loop that waits seldom shows more.
    sums: [u32; 2],
    /// Empty between turns, and so not part of a state.
    spread: Spread,
}

fields!(Losses { debt, spells, off_bus_until, working_for, sums } then |losses| {
    losses.debt <= LONGEST_WAIT && losses.spells.count.max(losses.spells.ticks) <= u32::MAX.into()
});

impl Losses {
    #[inline]
    pub fn charge(&mut self, ticks: Tick) {
        self.debt = (self.debt + ticks).min(LONGEST_WAIT);
    }

    /// A booking from `now` costs nothing while the 68000 does not want the bus.
    #[inline]
    pub fn charge_booking(&mut self, now: Tick, ticks: Tick) {
        let hidden = std::mem::take(&mut self.off_bus_until).saturating_sub(now);
        self.charge(ticks.saturating_sub(hidden & !1));
    }

    /// A stopped 68000 has lost nothing.
    #[inline]
    pub fn forgive(&mut self) {
        (self.debt, self.spells) = (0, Spells::default());
    }

    /// Starts a turn in a slice that ends at `end`. Returns the 68000's new clock.
    #[inline]
    pub fn begin_turn(&mut self, clock: Tick, end: Tick) -> Tick {
        let (clock, [count, ticks]) =
            (clock + self.debt, [self.spells.count, self.spells.ticks].map(|sum| sum.min(LONGEST_WAIT)));
        self.forgive();
        if count == 0 || self.working_for == 0 {
            return clock + ticks + count * USUAL_EXTRA;
        }
        let (clock, spacing) = (clock + ticks % count, end.saturating_sub(clock) / count);
        let next = clock.saturating_sub(GRANT_LEAD);
        self.spread = Spread { left: count, length: ticks / count, spacing, next, bus_free: clock };
        clock
    }

    /// Takes the spells that fell after the turn's last bus cycle, in an instruction that ended at `clock`.
    /// Returns whether there were any.
    #[inline]
    pub fn take_last_spells(&mut self, clock: Tick) -> bool {
        self.take_due_spells(clock).inspect(|back| self.charge(back - clock)).is_some()
    }

    #[inline]
    pub fn end_turn(&mut self, registers: &[u32; 16], has_stored: bool) {
        let (left, length) = (std::mem::take(&mut self.spread.left), self.spread.length);
        let carried = left.min(MOST_CARRIED);
        self.spells.add(Spells { count: 1, ticks: length }, carried);
        self.charge((left - carried) * (length + USUAL_EXTRA));
        let sum = registers.iter().fold(0, |sum: u32, &register| sum.wrapping_add(register));
        self.working_for = match self.sums.contains(&sum) {
            true => self.working_for.saturating_sub(1).max(has_stored.into()),
            false => QUIET_TURNS,
        };
        if sum != self.sums[0] {
            self.sums = [sum, self.sums[0]];
        }
    }

    #[inline(always)]
    pub fn are_spread(&self) -> bool {
        self.spread.left != 0
    }

    /// The 68000 wants the bus at `now`. Returns when it gets it, if a RISC has had it since its last cycle.
    #[inline]
    pub fn take_due_spells(&mut self, now: Tick) -> Option<Tick> {
        let (before, spread) = (self.spread.left, &mut self.spread);
        while spread.left != 0 && spread.next <= now && spread.bus_free <= now {
            spread.bus_free = spread.bus_free.max(spread.next + GRANT_LEAD) + spread.length;
            (spread.left, spread.next) = (spread.left - 1, spread.next + spread.spacing);
        }
        (spread.left != before).then_some(spread.bus_free.max(now))
    }

    #[inline]
    pub fn cycle_ends(&mut self, time: Tick) {
        self.spread.bus_free = time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bus cycles of 10 ticks, with `gap` ticks between, that fit in 1,000 ticks beside `count` spells of 12.
    fn cycles(count: Tick, gap: Tick, working: bool) -> u32 {
        let mut losses = Losses::default();
        losses.end_turn(&[working.into(); 16], false);
        losses.spells.add(Spells { count: 1, ticks: 12 }, count);
        let (mut now, mut cycles) = (losses.begin_turn(0, 1000), 0);
        while now < 1000 {
            now = losses.take_due_spells(now).unwrap_or(now) + 10;
            losses.cycle_ends(now);
            (now, cycles) = (now + gap, cycles + 1);
        }
        cycles
    }

    #[test]
    fn spells_cost_their_whole_length_between_bus_cycles_that_follow_at_once() {
        assert_eq!([cycles(0, 0, true), cycles(20, 0, true)], [100, 75]);
    }

    #[test]
    fn spells_hide_in_a_long_instruction() {
        assert_eq!([cycles(0, 130, true), cycles(40, 130, true)], [8, 7]);
    }

    #[test]
    fn the_start_of_one_booking_hides_in_a_long_instruction() {
        let mut losses = Losses { off_bus_until: 1060, ..Losses::default() };
        losses.charge_booking(1000, 100);
        losses.charge_booking(1000, 30);
        assert_eq!(losses.begin_turn(1060, 2000), 1130);
    }

    #[test]
    fn spells_in_a_turns_last_instruction_are_not_carried_to_the_next() {
        let mut losses = Losses::default();
        losses.end_turn(&[1; 16], false);
        losses.spells.add(Spells { count: 1, ticks: 12 }, 4);
        losses.begin_turn(0, 100);
        assert!(losses.take_last_spells(140));
        losses.end_turn(&[2; 16], false);
        assert_eq!((losses.begin_turn(140, 1000), losses.are_spread()), (140, false));
    }

    #[test]
    fn a_68000_is_not_waiting_until_its_registers_have_been_quiet_for_some_turns() {
        let mut losses = Losses::default();
        let spread: [_; 6] = std::array::from_fn(|_| {
            losses.end_turn(&[1; 16], false);
            losses.spells.add(Spells { count: 1, ticks: 12 }, 1);
            losses.begin_turn(0, 1000);
            losses.take_last_spells(1000)
        });
        assert_eq!(spread, [true, true, true, true, false, false]);
    }

    #[test]
    fn one_cycle_gets_in_between_two_spells() {
        assert_eq!(cycles(200, 0, true), 1000_u32.div_ceil(12 + 10));
    }

    #[test]
    fn a_68000_that_only_waits_pays_in_one_sum() {
        assert_eq!(cycles(40, 130, false), 4);
    }
}
