//! Results that take long, or an unknown time: a quotient, and up to two loads from beyond the gateway.
//!
//! A result goes into its register only when an instruction next touches that register. One that reads it
//! waits; one that only writes it does not, and may be overwritten (Tom bug 13).

use super::Served;
use super::decode::OTHER_BANK;
use crate::clock::Tick;
use crate::state::fields;

/// From a DIV until its quotient can be read.
const DIVIDE_LATENCY: Tick = 17;
const QUOTIENT: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
struct Late {
    pending: bool,
    register: u8,
    value: u32,
    ready: Tick,
}

fields!(Late { pending, register, value, ready });

#[derive(Clone, Default, PartialEq)]
pub struct LateResults {
    /// A bit for each register that has a result pending, as [`super::decode::Instruction::touches`].
    pub registers: u64,
    /// Two loads, then the quotient.
    results: [Late; 3],
    /// Nobody knows in time where a load or store will go, so local ones wait for the gateway too.
    pub next_load: Tick,
    /// A store also waits for the data of every load.
    pub next_store: Tick,
    /// As [`Served::bus_left`], of the latest transfer.
    pub bus_left: Tick,
    /// When the long of code that was last asked for through the gateway can run.
    pub code_ready: Tick,
}

fields!(LateResults { registers, results, next_load, next_store, bus_left, code_ready });

impl LateResults {
    /// Waits for the results that `awaits` names, and delivers all that have come. Returns the new time.
    #[inline]
    pub fn settle(&mut self, registers: &mut [u32; 64], awaits: [u8; 2], mut now: Tick) -> Tick {
        for result in &self.results {
            if result.pending && awaits.contains(&result.register) {
                now = now.max(result.ready);
            }
        }
        self.registers = 0;
        for result in self.results.iter_mut().filter(|result| result.pending) {
            // No instruction writes, and no indexed store reads, sooner than a tick after it runs.
            if result.ready <= now + 1 {
                registers[usize::from(result.register & 63)] = result.value;
                result.pending = false;
            } else {
                self.registers |= 1 << (result.register & 63);
            }
        }
        now
    }

    #[inline(always)]
    pub fn load(&mut self, registers: &mut [u32; 64], register: u8, value: u32, served: Served) {
        let [first, second, _] = &mut self.results;
        // `next_load` has seen to it that the older of two pending loads is done.
        let use_second = first.pending && (!second.pending || second.ready < first.ready);
        let (slot, other) = if use_second { (second, first) } else { (first, second) };
        if slot.pending {
            registers[usize::from(slot.register & 63)] = slot.value;
        }
        other.pending &= other.register != register;
        *slot = Late { pending: true, register, value, ready: served.data_ready };
        self.registers |= 1 << (register & 63);
        // Jerry acknowledges a read a tick later if another request is waiting behind it (JMEM.NET).
        other.ready += Tick::from(other.ready == served.gateway_free + 1);
        // These two waits end as the data is written back, a tick before it can be read (SBOARD.NET).
        let older_lands = if other.pending { other.ready.saturating_sub(1) } else { 0 };
        (self.next_load, self.next_store) = (older_lands.max(served.gateway_free), served.data_ready - 1);
        self.bus_left = served.bus_left;
    }

    /// The ticks in which the last two loads write their registers.
    #[inline]
    pub fn landings(&self) -> [Tick; 2] {
        let [first, second, _] = &self.results;
        [first.ready.wrapping_sub(1), second.ready.wrapping_sub(1)]
    }

    #[inline]
    pub fn occupy_gateway(&mut self, served: Served) {
        self.next_load = self.next_load.max(served.gateway_free);
        self.next_store = self.next_store.max(served.gateway_free);
        self.bus_left = served.bus_left;
    }

    /// When a DIV that is ready at `now` starts, and whether that is the very tick in which the last quotient
    /// lands. Only one that reads that quotient can start then: any other clashes with it for a port.
    #[inline]
    pub fn divider_start(&self, now: Tick, awaits: [u8; 2]) -> (Tick, bool) {
        let last = &self.results[QUOTIENT];
        match now > last.ready || last.ready == 0 {
            true => (now, false),
            false if awaits.contains(&last.register) => (last.ready, true),
            false => (last.ready + 1, false),
        }
    }

    #[inline]
    pub fn divide(&mut self, registers: &mut [u32; 64], register: u8, value: u32, now: Tick) {
        let slot = &mut self.results[QUOTIENT];
        if slot.pending {
            registers[usize::from(slot.register & 63)] = slot.value;
        }
        *slot = Late { pending: true, register, value, ready: now + DIVIDE_LATENCY };
        self.registers |= 1 << (register & 63);
    }

    /// The value that is on its way to a register.
    pub fn value_for(&self, register: u8) -> Option<u32> {
        self.results
            .iter()
            .rfind(|result| result.pending && result.register == register)
            .map(|result| result.value)
    }

    pub fn overwrite(&mut self, register: u8, value: u32) {
        self.results
            .iter_mut()
            .filter(|result| result.register == register)
            .for_each(|result| result.value = value);
    }

    /// The register that awaits one, and when it comes.
    #[inline]
    pub fn quotient(&self) -> Option<(u8, Tick)> {
        let Late { pending, register, ready, .. } = self.results[QUOTIENT];
        pending.then_some((register, ready))
    }

    pub fn swap_banks(&mut self) {
        self.results.iter_mut().for_each(|result| result.register ^= OTHER_BANK);
        self.registers = self.registers.rotate_left(OTHER_BANK.into());
    }

    pub fn times(&self) -> [Tick; 7] {
        let [a, b, c] = &self.results;
        [a.ready, b.ready, c.ready, self.next_load, self.next_store, self.bus_left, self.code_ready]
    }

    pub fn set_times(&mut self, times: [Tick; 7]) {
        let [a, b, c] = &mut self.results;
        [a.ready, b.ready, c.ready, self.next_load, self.next_store, self.bus_left, self.code_ready] = times;
    }
}
