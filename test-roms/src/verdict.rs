//! Reads the verdict that `programs/lib/start.s` keeps in RAM.

use std::fmt;
use std::ops::RangeInclusive;

use onca_asm::{Assembly, Location};

use crate::cartridge::{Cartridge, ENTRY};

const DONE: u32 = u32::from_be_bytes(*b"DONE");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The program came to its end.
    pub done: bool,
    pub checks: u32,
    pub failed: u32,
    /// The first few of those that failed.
    pub failures: Vec<Failure>,
    pub last_check: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub location: Option<Location>,
    pub expected: RangeInclusive<u32>,
    pub got: u32,
}

impl Verdict {
    pub fn read(cartridge: &Cartridge, ram: &[u8]) -> Self {
        Self::of(&cartridge.assembly, ENTRY, ram)
    }

    pub(crate) fn of(assembly: &Assembly, origin: u32, ram: &[u8]) -> Self {
        let symbol = |name| assembly.symbol(name).expect("every program includes lib/start.s");
        let (longs, _) = ram.as_chunks();
        let long = |address: u32| u32::from_be_bytes(longs[address as usize / 4]);
        // A check leaves the address that it returns to, which may be the next line's.
        let location = |address| assembly.location(long(address).checked_sub(origin + 1)? as usize);
        let failure = |index| {
            let field = |name| {
                symbol("verdict_failures") + index * symbol("FAILURE_BYTES") + symbol(name)
                    - symbol("check_site")
            };
            Failure {
                location: location(field("check_site")),
                expected: long(field("check_lowest"))..=long(field("check_highest")),
                got: long(field("check_got")),
            }
        };
        let failed = long(symbol("verdict_failed"));
        Self {
            done: long(symbol("verdict_done")) == DONE,
            checks: long(symbol("verdict_checks")),
            failed,
            failures: (0..failed.min(symbol("FAILURES_KEPT"))).map(failure).collect(),
            last_check: location(symbol("check_site")),
        }
    }

    pub fn passed(&self) -> bool {
        self.done && self.checks > 0 && self.failed == 0
    }

    /// What went wrong, a line for each thing.
    pub fn complaints(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.failures.iter().map(Failure::to_string).collect();
        if self.failed as usize > lines.len() {
            lines.push(format!("{} more checks failed", self.failed as usize - lines.len()));
        }
        match &self.last_check {
            None => lines.push("it made no check".to_owned()),
            Some(location) if !self.done => {
                lines.push(format!("it did not finish; its last check was {location}"))
            }
            Some(_) => {}
        }
        lines
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        match (self.expected.start(), self.expected.end(), self.got) {
            (low, high, got) if low == high => write!(f, "expected ${low:X}, got ${got:X}"),
            (low, high, got) => write!(f, "expected {low} to {high}, got {got}"),
        }
    }
}
