//! The 68000's call stack and a compiled program's variables.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::bus::map::{ADDRESS_MASK, RAM_END};
use crate::debug::{Inspector, Processor};
use crate::m68k::{Operation, SP, decode};

const MOST_CALLS: usize = 32;
/// How far up the stack to look for a return address, where the compiler has not said where it is.
const STACK_SEARCH: u32 = 512;
/// An array shows this many elements, and a structure is opened this deep.
const MOST_ELEMENTS: u32 = 16;
const MOST_DEPTH: u32 = 3;
const LONGEST_STRING: u32 = 64;

/// What a compiler says of a program.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// By first address.
    pub unwinding: BTreeMap<u32, Unwinding>,
    pub variables: Vec<Variable>,
    /// By any key that the reader likes.
    pub types: BTreeMap<u64, Type>,
}

/// How to find the caller's registers. Its stack pointer is the frame's base, just over the return address.
#[derive(Clone, Debug)]
pub struct Unwinding {
    pub end: u32,
    /// A register, and what to add to it.
    pub base: (u8, i32),
    /// The registers that were saved, and how far from the base.
    pub saved: Vec<(u8, i32)>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub kind: u64,
    /// The code in which its name is known. A global has none.
    pub scope: Vec<Range<u32>>,
    /// Where it is, while the program counter is in each range.
    pub homes: Vec<(Range<u32>, Home)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Home {
    Fixed(u32),
    Register(u8),
    /// From a register, or with none from the frame's base.
    Relative(Option<u8>, i32),
}

#[derive(Clone, Debug)]
pub enum Type {
    Integer { bytes: u32, signed: bool },
    Float { bytes: u32 },
    Pointer(Option<u64>),
    Enumeration { bytes: u32, names: Vec<(String, i64)> },
    Array { element: u64, count: u32 },
    Structure { bytes: u32, members: Vec<Member> },
    Alias(u64),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub kind: u64,
    /// In bits from the structure's start, and for a bit field its width.
    pub offset: u32,
    pub width: Option<u32>,
}

/// A routine that has been entered and not left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// For all but the innermost, an address inside the instruction that made the next call.
    pub pc: u32,
    registers: [u32; 16],
}

impl Compiled {
    fn unwinding(&self, pc: u32) -> Option<&Unwinding> {
        self.unwinding.range(..=pc).next_back().map(|(_, row)| row).filter(|row| pc < row.end)
    }

    fn resolve(&self, kind: u64) -> Option<&Type> {
        let aliased = |kind: &&Type| if let Type::Alias(next) = kind { self.types.get(next) } else { None };
        std::iter::successors(self.types.get(&kind), aliased).take(MOST_CALLS).last()
    }

    fn size(&self, kind: u64, depth: u32) -> Option<u32> {
        match self.resolve(kind)? {
            Type::Integer { bytes, .. } | Type::Float { bytes } => Some(*bytes),
            Type::Enumeration { bytes, .. } | Type::Structure { bytes, .. } => Some(*bytes),
            Type::Pointer(_) => Some(4),
            Type::Array { element, count } => self.size(*element, depth.checked_sub(1)?)?.checked_mul(*count),
            Type::Alias(_) => None,
        }
    }
}

/// Where a value's bytes are.
#[derive(Clone, Copy)]
enum Bytes {
    At(u32),
    In(u32),
}

impl Call {
    fn from(&self, (register, offset): (u8, i32)) -> u32 {
        self.registers[usize::from(register) % 16].wrapping_add_signed(offset)
    }
}

impl Inspector<'_> {
    /// The 68000's, innermost first. Where there is no DWARF, it is whatever on the stack follows a call, which
    /// may be left over from an earlier one.
    pub fn call_stack(&self) -> Vec<Call> {
        let first = Call { pc: self.pc(Processor::Cpu), registers: self.cpu.registers };
        std::iter::successors(Some(first), |call| self.caller(call)).take(MOST_CALLS).collect()
    }

    fn caller(&self, call: &Call) -> Option<Call> {
        let (mut registers, stack) = (call.registers, call.registers[SP]);
        let mut slots = stack..stack.saturating_add(STACK_SEARCH);
        if let Some(row) = self.symbols.compiled.unwinding(call.pc) {
            let base = call.from(row.base);
            for &(register, offset) in &row.saved {
                registers[usize::from(register) % 16] = self.long(base.wrapping_add_signed(offset))?;
            }
            slots = base.checked_sub(4)?..base - 3;
        }
        let in_ram = slots.step_by(2).take_while(|&slot| slot & ADDRESS_MASK < RAM_END);
        let (slot, pc) =
            in_ram.into_iter().find_map(|slot| Some((slot, self.call_before(self.long(slot)?)?)))?;
        registers[SP] = slot.checked_add(4)?;
        Some(Call { pc, registers })
    }

    /// The JSR or BSR that would return to an address.
    fn call_before(&self, back: u32) -> Option<u32> {
        let starts = [2, 4, 6].into_iter().filter_map(|length| back.checked_sub(length));
        starts.filter(|_| back & !ADDRESS_MASK == 0).find(|&start| {
            let is_call = |word| matches!(decode(word).operation, Operation::Jsr | Operation::Bsr);
            self.word(start).is_some_and(is_call) && self.disassemble(Processor::Cpu, start).next() == back
        })
    }

    /// The names and values of the arguments and local variables that are in scope.
    pub fn variables(&self, call: &Call) -> Vec<(String, String)> {
        self.variables_where(call, |variable| variable.scope.iter().any(|scope| scope.contains(&call.pc)))
    }

    pub fn globals(&self) -> Vec<(String, String)> {
        self.variables_where(&Call { pc: 0, registers: [0; 16] }, |variable| variable.scope.is_empty())
    }

    fn variables_where(&self, call: &Call, is_shown: impl Fn(&Variable) -> bool) -> Vec<(String, String)> {
        let compiled = &self.symbols.compiled;
        let value = |variable: &Variable| {
            let bytes = match variable.homes.iter().find(|(code, _)| code.contains(&call.pc))?.1 {
                Home::Fixed(address) => Bytes::At(address),
                Home::Register(register) => Bytes::In(call.from((register, 0))),
                Home::Relative(Some(register), offset) => Bytes::At(call.from((register, offset))),
                Home::Relative(None, offset) => {
                    Bytes::At(call.from(compiled.unwinding(call.pc)?.base).wrapping_add_signed(offset))
                }
            };
            self.format(variable.kind, bytes, MOST_DEPTH)
        };
        let shown = compiled.variables.iter().filter(|variable| is_shown(variable));
        shown
            .map(|each| (each.name.clone(), value(each).unwrap_or_else(|| "(optimised out)".into())))
            .collect()
    }

    fn format(&self, kind: u64, place: Bytes, depth: u32) -> Option<String> {
        let compiled = &self.symbols.compiled;
        let number = |bytes: u32, signed: bool| {
            let spare = 64 - 8 * Some(bytes).filter(|bytes| (1..=8).contains(bytes))?;
            let bits = match place {
                Bytes::At(address) => self.number(address, bytes)?,
                Bytes::In(value) => value.into(),
            } << spare;
            Some(if signed { i128::from(bits as i64 >> spare) } else { i128::from(bits >> spare) })
        };
        let is_letter =
            |kind| matches!(compiled.resolve(kind), Some(Type::Integer { bytes: 1, signed: true }));
        Some(match (compiled.resolve(kind)?, place) {
            (&Type::Integer { bytes, signed }, _) => number(bytes, signed)?.to_string(),
            (Type::Float { bytes: 4 }, _) => f32::from_bits(number(4, false)? as u32).to_string(),
            (Type::Float { bytes: 8 }, Bytes::At(_)) => f64::from_bits(number(8, false)? as u64).to_string(),
            (Type::Pointer(target), _) => {
                let address = number(4, false)? as u32;
                let text = target
                    .filter(|&kind| is_letter(kind) && address != 0)
                    .map(|_| self.string(address, LONGEST_STRING));
                [self.symbols.describe(address)].into_iter().chain(text).collect::<Vec<_>>().join(" ")
            }
            (Type::Enumeration { bytes, names }, _) => {
                let value = number(*bytes, true)?;
                names
                    .iter()
                    .find(|each| i128::from(each.1) == value)
                    .map_or(value.to_string(), |each| each.0.clone())
            }
            (Type::Array { .. } | Type::Structure { .. }, _) if depth == 0 => "{...}".into(),
            (&Type::Array { element, count }, Bytes::At(address)) if is_letter(element) => {
                self.string(address, count.min(LONGEST_STRING))
            }
            (&Type::Array { element, count }, Bytes::At(address)) => {
                let size = compiled.size(element, MOST_CALLS as u32)?;
                let at = |index: u32| Bytes::At(address.wrapping_add(index.wrapping_mul(size)));
                let shown =
                    (0..count.min(MOST_ELEMENTS)).map(|index| self.format(element, at(index), depth - 1));
                let more = (count > MOST_ELEMENTS).then(|| Some("...".into()));
                format!("[{}]", shown.chain(more).collect::<Option<Vec<_>>>()?.join(", "))
            }
            (Type::Structure { members, .. }, Bytes::At(address)) => {
                let shown = members.iter().take(4 * MOST_ELEMENTS as usize).map(|member| {
                    let value = self.format_member(member, address, depth - 1);
                    format!("{}: {}", member.name, value.as_deref().unwrap_or("?"))
                });
                format!("{{{}}}", shown.collect::<Vec<_>>().join(", "))
            }
            _ => return None,
        })
    }

    fn format_member(&self, member: &Member, structure: u32, depth: u32) -> Option<String> {
        let address = structure.wrapping_add(member.offset / 8);
        let Some(width) = member.width else { return self.format(member.kind, Bytes::At(address), depth) };
        let (bits, spare) =
            (self.number(address, 8)? << (member.offset % 8), 64_u32.checked_sub(width.max(1))?);
        let is_signed =
            matches!(self.symbols.compiled.resolve(member.kind), Some(Type::Integer { signed: true, .. }));
        let value = if is_signed { (bits as i64 >> spare) as u32 } else { (bits >> spare) as u32 };
        self.format(member.kind, Bytes::In(value), depth)
    }

    fn string(&self, address: u32, most: u32) -> String {
        let bytes: Vec<_> =
            self.bytes(address, most).map_while(|byte| byte.filter(|&byte| byte != 0)).collect();
        format!("\"{}\"", bytes.escape_ascii())
    }
}
