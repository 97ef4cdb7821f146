//! What the machine halts for, and how the user writes that.

use std::ops::Range;

use super::expression::Expression;
use super::{Access, Chip, DebugError, Inspector, Processor, canonical};
use crate::bus::map::ADDRESS_MASK;

/// Watched memory is looked up in lines of this many bytes.
const LINE: u32 = 64;
/// Code is looked up by this many of the low bits of its address.
const CODE_BITS: u32 = 16;

/// Who set a breakpoint. Each removes only its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    User,
    Gdb,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    Code(Processor, u32),
    Memory {
        range: Range<u32>,
        reads: bool,
        writes: bool,
        by: Option<Chip>,
    },
    /// Of the 68000: this vector, or any but an interrupt's.
    Exception(Option<u8>),
    Interrupt(Processor),
    Blit,
    HalfLine(u16),
    /// A report of [`super::Debugger::set_strict`].
    Fault,
}

#[derive(Clone, Debug)]
pub struct Breakpoint {
    pub id: u32,
    pub owner: Owner,
    pub enabled: bool,
    /// As it was typed. It is read again for a new build of the program, and so follows its labels.
    pub text: String,
    pub trigger: Trigger,
    condition: Option<Expression>,
}

/// Takes the first word of `text`, if `meaning` knows it.
pub(super) fn take_word<T>(text: &mut &str, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    meaning(word).inspect(|_| *text = rest.trim())
}

/// Takes what follows a word such as `if`.
pub(super) fn take_clause<'a>(text: &mut &'a str, word: &str) -> Option<&'a str> {
    let is_alone = |at: usize| {
        let (before, after) = (text[..at].chars().next_back(), text[at + word.len()..].chars().next());
        [before, after].into_iter().flatten().all(char::is_whitespace)
    };
    let at = text.match_indices(word).map(|(at, _)| at).find(|&at| is_alone(at))?;
    let clause = text[at + word.len()..].trim();
    *text = text[..at].trim();
    Some(clause)
}

/// `ADDRESS`, `ADDRESS,LENGTH` or `FROM to END`.
pub(super) fn range(
    mut text: &str,
    machine: &Inspector,
    processor: Processor,
) -> Result<Range<u32>, DebugError> {
    let end = take_clause(&mut text, "to");
    let (start, length) = text.split_once(',').unwrap_or((text, "1"));
    let start = machine.locate(start, processor)?;
    let length = match end {
        Some(end) => i64::from(machine.locate(end, processor)?) - i64::from(start),
        None => machine.evaluate(length, processor)?,
    };
    span(start, length)
}

pub(crate) fn span(start: u32, length: i64) -> Result<Range<u32>, DebugError> {
    let start = canonical(start);
    let fits = (1..=i64::from(ADDRESS_MASK + 1 - start)).contains(&length);
    if fits { Ok(start..start + length as u32) } else { Err(DebugError::BadRange) }
}

fn master(word: &str) -> Result<Chip, DebugError> {
    match (Processor::named(word), &*word.to_lowercase()) {
        (Some(processor), _) => Ok(processor.chip()),
        (_, "blitter") => Ok(Chip::Blitter),
        (_, "op" | "objects") => Ok(Chip::Video),
        _ => Err(DebugError::Syntax(format!("{word:?} is not one of cpu, gpu, dsp, blitter and op"))),
    }
}

impl Trigger {
    /// Also gives the processor whose registers a condition means.
    fn parse(mut text: &str, machine: &Inspector) -> Result<(Self, Processor), DebugError> {
        const KINDS: [&str; 8] =
            ["read", "write", "access", "exception", "interrupt", "blit", "line", "fault"];
        let named = take_word(&mut text, Processor::named);
        // After a processor's name, such a word is a label.
        let kind =
            take_word(&mut text, |word| KINDS.into_iter().find(|kind| *kind == word && named.is_none()));
        let mut processor = named.unwrap_or(Processor::Cpu);
        let below = |limit: i64, what: &str| match machine.evaluate(text, Processor::Cpu)? {
            number if (0..limit).contains(&number) => Ok(number),
            _ => Err(DebugError::Syntax(format!("{what} is from 0 to {}", limit - 1))),
        };
        let trigger = match kind {
            None => {
                let address = canonical(machine.locate(text, processor)?);
                if address & 1 != 0 {
                    return Err(DebugError::OddPc);
                }
                processor = named.unwrap_or(Processor::at(address));
                Self::Code(processor, address)
            }
            Some(kind @ ("read" | "write" | "access")) => {
                let by = take_clause(&mut text, "by").map(master).transpose()?;
                processor =
                    Processor::ALL.into_iter().find(|each| Some(each.chip()) == by).unwrap_or(processor);
                let range = range(text, machine, processor)?;
                Self::Memory { range, reads: kind != "write", writes: kind != "read", by }
            }
            Some("exception") if text.is_empty() => Self::Exception(None),
            Some("exception") => Self::Exception(Some(below(256, "a vector")? as u8)),
            Some("line") => Self::HalfLine(below(2048, "a value of VC")? as u16),
            Some(kind) => {
                processor = take_word(&mut text, Processor::named).unwrap_or(processor);
                match kind {
                    _ if !text.is_empty() => {
                        return Err(DebugError::Syntax(format!("{text:?} cannot follow {kind}")));
                    }
                    "interrupt" => Self::Interrupt(processor),
                    "blit" => Self::Blit,
                    _ => Self::Fault,
                }
            }
        };
        Ok((trigger, processor))
    }

    pub(super) fn watches(&self, access: Access) -> bool {
        let Self::Memory { range, reads, writes, by } = self else { return false };
        let overlaps = access.address < range.end && range.start < access.address + access.bytes;
        overlaps
            && by.is_none_or(|by| by == access.by)
            && if access.written.is_some() { *writes } else { *reads }
    }
}

/// The list, and tables that rule nearly every instruction and access out at once.
#[derive(Default)]
pub struct Breakpoints {
    list: Vec<Breakpoint>,
    last_id: u32,
    /// A bit for each [`Processor`] that has a breakpoint at such an address.
    code: Vec<u8>,
    watched: Vec<bool>,
}

impl Breakpoints {
    pub fn list(&self) -> &[Breakpoint] {
        &self.list
    }

    pub(super) fn parse(text: &str, machine: &Inspector) -> Result<Breakpoint, DebugError> {
        let mut place = text.trim();
        let condition = take_clause(&mut place, "if");
        let (trigger, processor) = Trigger::parse(place, machine)?;
        let condition =
            condition.map(|text| Expression::parse(text, processor, machine.symbols)).transpose()?;
        Ok(Breakpoint {
            id: 0,
            owner: Owner::User,
            enabled: true,
            text: text.trim().into(),
            trigger,
            condition,
        })
    }

    pub(super) fn insert(&mut self, breakpoint: Breakpoint) -> u32 {
        self.last_id += 1;
        self.list.push(Breakpoint { id: self.last_id, ..breakpoint });
        self.index();
        self.last_id
    }

    pub fn add(&mut self, owner: Owner, trigger: Trigger) -> u32 {
        let text = match &trigger {
            Trigger::Code(processor, address) => format!("{} ${address:06X}", processor.keyword()),
            Trigger::Memory { range, .. } => format!("watch ${:06X},{}", range.start, range.len()),
            other => format!("{other:?}"),
        };
        self.insert(Breakpoint { id: 0, owner, enabled: true, text, trigger, condition: None })
    }

    /// Returns whether there was any.
    pub fn remove(&mut self, which: impl Fn(&Breakpoint) -> bool) -> bool {
        let before = self.list.len();
        self.list.retain(|breakpoint| !which(breakpoint));
        self.index();
        self.list.len() != before
    }

    pub fn set_enabled(&mut self, id: u32, enabled: bool) -> Result<(), DebugError> {
        self.list.iter_mut().find(|each| each.id == id).ok_or(DebugError::NoBreakpoint(id))?.enabled =
            enabled;
        self.index();
        Ok(())
    }

    fn index(&mut self) {
        self.code.clear();
        self.watched.clear();
        for breakpoint in self.list.iter().filter(|breakpoint| breakpoint.enabled) {
            match &breakpoint.trigger {
                Trigger::Code(processor, address) => {
                    self.code.resize(1 << CODE_BITS, 0);
                    self.code[*address as usize % (1 << CODE_BITS)] |= processor.bit();
                }
                Trigger::Memory { range, .. } => {
                    // An access can start a phrase before, and the 68000's other half of a long can come after.
                    let lines =
                        (range.start.saturating_sub(8) / LINE) as usize..=((range.end + 2) / LINE) as usize;
                    self.watched.resize(self.watched.len().max(lines.end() + 1), false);
                    self.watched[lines].fill(true);
                }
                _ => {}
            }
        }
    }

    pub(super) fn any(&self) -> bool {
        self.list.iter().any(|breakpoint| breakpoint.enabled)
    }

    #[inline(always)]
    pub(super) fn may_be_at(&self, processor: Processor, address: u32) -> bool {
        self.code.get(address as usize % (1 << CODE_BITS)).is_some_and(|bits| bits & processor.bit() != 0)
    }

    /// `address` is canonical.
    #[inline(always)]
    pub(super) fn may_watch(&self, address: u32) -> bool {
        self.watched.get((address / LINE) as usize) == Some(&true)
    }

    /// The first that fits, and whose condition holds. One that cannot be worked out is taken to hold.
    pub(super) fn find(
        &self,
        machine: &Inspector,
        access: Option<Access>,
        fits: impl Fn(&Trigger) -> bool,
    ) -> Option<&Breakpoint> {
        let holds = |condition: &Expression| condition.value(machine, access) != Ok(0);
        self.list
            .iter()
            .find(|each| each.enabled && fits(&each.trigger) && each.condition.as_ref().is_none_or(holds))
    }
}
