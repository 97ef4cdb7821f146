//! Mailboxes: processors that run in long slices must still see each other's writes in the right order.
//!
//! Each 256-byte line of main RAM records who uses it. When a line changes hands, its other users are first
//! caught up to the time of the access; one that is already ahead cannot be, so slices get short for a while.
//! Local RAM and the RISCs' registers do the same, in [`super::devices`].

use super::board::Port;
use super::contention::Spells;
use super::schedule::Run;
use crate::bus::map::{RAM_MASK, RAM_SIZE};
use crate::clock::Tick;
use crate::debug::Hooks;
use crate::risc::Unit;
use crate::state::{Field, Reader, StateError, Writer};
use crate::tom::detail;

const LINE: usize = 256;
/// Beside a line's users: the only one has written to it.
const WRITTEN: u8 = 0x80;
/// Also beside them: its pixels may have [`detail`], which a write takes away. This is no part of a state, and
/// changes nothing else.
const DETAILED: u8 = 0x40;
const _: () = assert!(LINE == detail::PAGE);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Processor {
    Gpu,
    Dsp,
    Cpu,
}

impl Processor {
    pub const ALL: [Self; 3] = [Self::Gpu, Self::Dsp, Self::Cpu];

    pub const fn of(unit: Unit) -> Self {
        Self::ALL[unit as usize]
    }

    pub const fn unit(self) -> Option<Unit> {
        match self {
            Self::Gpu => Some(Unit::Gpu),
            Self::Dsp => Some(Unit::Dsp),
            Self::Cpu => None,
        }
    }

    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

pub struct Sharing {
    users: [u8; RAM_SIZE / LINE],
    /// By [`Unit`]: who has read its registers since it last wrote to CTRL.
    pub register_watchers: [u8; 2],
}

impl Sharing {
    pub fn new() -> Self {
        Self { users: [0; RAM_SIZE / LINE], register_watchers: [0; 2] }
    }

    /// Whether `who` may use the line with nobody else the wiser.
    #[inline(always)]
    pub fn is_free_for(&self, who: Processor, address: u32, write: bool) -> bool {
        let users = self.users[(address & RAM_MASK) as usize / LINE];
        if write { users == who.bit() | WRITTEN } else { users & who.bit() != 0 }
    }

    pub fn mark_detail(&mut self, line: usize) {
        self.users[line] |= DETAILED;
    }

    #[inline(always)]
    fn users(&mut self, address: u32) -> &mut u8 {
        &mut self.users[(address & RAM_MASK) as usize / LINE]
    }
}

impl Field for Sharing {
    fn save(&self, out: &mut Writer) {
        out.put(&self.users.map(|users| users & !DETAILED));
        out.put(&self.register_watchers);
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        let saved: &[u8; RAM_SIZE / LINE] = from.take()?;
        self.users
            .iter_mut()
            .zip(saved)
            .for_each(|(users, saved)| *users = *users & DETAILED | saved & !DETAILED);
        self.register_watchers = *from.take()?;
        Ok(())
    }
}

/// What a processor's accesses have come to since the start of a possible idle loop.
#[derive(Clone, Copy, Default)]
pub struct Lap {
    /// They would give the same values, at the same cost, before this time. Zero once one changes anything.
    pub steady_until: Tick,
    /// What had been taken from the 68000 at the start.
    pub spells: Spells,
    /// What they may change and change back, as it was at the start.
    pub open_row: u32,
    pub ports: [Port; 2],
}

impl<H: Hooks> Run<'_, H> {
    /// Called before `who` reads main RAM.
    #[inline(always)]
    pub fn before_ram_read(&mut self, who: Processor, now: Tick, address: u32) {
        if !self.system.sharing.is_free_for(who, address, false) {
            self.join_line(who, now, address);
        }
    }

    /// Called before `who` writes to main RAM.
    #[inline(always)]
    pub fn before_ram_write(&mut self, who: Processor, now: Tick, address: u32, bytes: u32) {
        if !self.system.sharing.is_free_for(who, address, true) {
            self.take_line(who, now, address, bytes);
        }
    }

    #[cold]
    fn join_line(&mut self, who: Processor, now: Tick, address: u32) {
        let users = *self.system.sharing.users(address);
        if users & WRITTEN != 0 {
            self.catch_up_all(who, users, now);
        }
        let users = self.system.sharing.users(address);
        *users = *users & !WRITTEN | who.bit();
        self.system.unsettle(who);
    }

    #[cold]
    fn take_line(&mut self, who: Processor, now: Tick, address: u32, bytes: u32) {
        let users = *self.system.sharing.users(address) & !DETAILED;
        if users != who.bit() | WRITTEN {
            self.announce(who, users, now);
            self.system.unsettle(who);
        }
        let has_detail = self.system.detail.as_mut().is_some_and(|detail| {
            detail.cells.remove(address, bytes);
            detail.cells.size_log2_near(address).is_some()
        });
        *self.system.sharing.users(address) = who.bit() | WRITTEN | if has_detail { DETAILED } else { 0 };
    }

    /// `who` is about to change something that `others`, a bit each, may be waiting for.
    pub fn announce(&mut self, who: Processor, others: u8, now: Tick) {
        let others = others & !(who.bit() | WRITTEN);
        if others != 0 {
            self.catch_up_all(who, others, now);
            if self.system.any_awake(others) {
                self.system.handshake(now);
            }
        }
    }

    pub fn catch_up_all(&mut self, who: Processor, others: u8, now: Tick) {
        for other in Processor::ALL {
            if other != who && others & other.bit() != 0 && self.catch_up(other, now) {
                self.system.unsettle(who);
            }
        }
    }
}

impl super::schedule::System {
    /// The lap that `who` is running is not an idle one.
    #[inline(always)]
    pub fn unsettle(&mut self, who: Processor) {
        self.laps[who as usize].steady_until = 0;
    }

    #[inline]
    pub fn limit_lap(&mut self, who: Processor, time: Tick) {
        let lap = &mut self.laps[who as usize];
        lap.steady_until = lap.steady_until.min(time);
    }

    /// Ends a lap and starts the next, as [`crate::bus::CpuBus::lap`].
    #[inline]
    pub fn next_lap(&mut self, who: Processor) -> Lap {
        let (open_row, ports) = (self.contention.open_rows[who as usize], self.board.ports);
        let next =
            Lap { steady_until: crate::clock::NEVER, spells: self.contention.spells(), open_row, ports };
        let mut lap = std::mem::replace(&mut self.laps[who as usize], next);
        if lap.open_row != open_row || lap.ports != ports {
            lap.steady_until = 0;
        }
        lap
    }
}
