//! A halt, and its cause.

use super::{Access, Chip, Inspector, Owner, Processor};
use crate::clock::Tick;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// Tells this halt from every other of its console.
    pub serial: u64,
    /// The one to look at. If the blitter or the object processor caused the halt, it is the 68000.
    pub processor: Processor,
    pub time: Tick,
    pub reason: Reason,
    /// Who set the breakpoint, or asked for the step or the halt.
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Request,
    Entry,
    Step,
    /// Going back has reached the oldest frame that is kept.
    NoHistory,
    /// With the breakpoint's number.
    Breakpoint(u32, Event),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Reached,
    /// With the address of the instruction that made it, if a processor did.
    Accessed(Access, Option<u32>),
    /// With the vector, and the address of the last instruction.
    Exception(u8, u32),
    Interrupt(u8),
    Blit,
    HalfLine(u16),
    Fault(String),
}

impl Chip {
    pub fn master_name(self) -> &'static str {
        if self == Self::Video { "object processor" } else { self.name() }
    }
}

pub fn exception_name(vector: u8) -> String {
    const NAMES: [&str; 9] = [
        "address error",
        "illegal instruction",
        "division by zero",
        "CHK exception",
        "TRAPV exception",
        "privilege violation",
        "trace exception",
        "line A instruction",
        "line F instruction",
    ];
    match vector {
        3..12 => NAMES[usize::from(vector) - 3].into(),
        32..48 => format!("TRAP #{}", vector - 32),
        _ => format!("exception {vector}"),
    }
}

impl Stop {
    /// One line: who, where and why.
    pub fn describe(&self, machine: &Inspector) -> String {
        let why = match &self.reason {
            Reason::Request if self.owner == Owner::Gdb => "halted by gdb".into(),
            Reason::Request => "halted".into(),
            Reason::Entry => "the program's entry".into(),
            Reason::Step if self.owner == Owner::Gdb => "gdb's step".into(),
            Reason::Step => "step".into(),
            Reason::NoHistory => "as far back as it goes".into(),
            Reason::Breakpoint(id, event) => {
                let which = if self.owner == Owner::Gdb {
                    "gdb's breakpoint".into()
                } else {
                    format!("breakpoint {id}")
                };
                event.describe(machine).map_or_else(|| which.clone(), |what| format!("{which}, {what}"))
            }
        };
        format!("{} at {}: {why}", self.processor.name(), machine.describe_code(machine.pc(self.processor)))
    }
}

impl Event {
    fn describe(&self, machine: &Inspector) -> Option<String> {
        Some(match self {
            Self::Reached => return None,
            Self::Accessed(Access { by, address, bytes, written }, from) => {
                let what = match written {
                    Some(value) => format!("wrote ${value:0digits$X} to", digits = 2 * *bytes as usize),
                    None => "read".into(),
                };
                let from = from.map(|pc| format!(" at {}", machine.describe_code(pc))).unwrap_or_default();
                format!("the {} {what} {}{from}", by.master_name(), machine.symbols.describe(*address))
            }
            Self::Exception(vector, from) => {
                format!("{} at {}", exception_name(*vector), machine.describe_code(*from))
            }
            Self::Interrupt(number) => format!("interrupt {number}"),
            Self::Blit => "a blit has started".into(),
            Self::HalfLine(line) => format!("VC has reached {line}"),
            Self::Fault(what) => what.clone(),
        })
    }
}
