//! The 68000's operands: how they are written, and the mode bits and extension words that they become.

use crate::cursor::Cursor;
use crate::expr::Expr;
use crate::output::{Field, Output, bits};
use crate::symbols::numbered;
use crate::{Assembler, Fallible};

/// Sets of addressing modes, as Motorola's manual names them.
pub mod modes {
    pub const DATA_REGISTER: u16 = 1 << 0;
    pub const ADDRESS_REGISTER: u16 = 1 << 1;
    pub const INDIRECT: u16 = 1 << 2;
    pub const POSTINCREMENT: u16 = 1 << 3;
    pub const PREDECREMENT: u16 = 1 << 4;
    pub const PC_RELATIVE: u16 = 1 << 5;
    pub const IMMEDIATE: u16 = 1 << 6;

    pub const CONTROL: u16 = INDIRECT | PC_RELATIVE;
    pub const MEMORY_ALTERABLE: u16 = INDIRECT | POSTINCREMENT | PREDECREMENT;
    pub const DATA_ALTERABLE: u16 = MEMORY_ALTERABLE | DATA_REGISTER;
    pub const ALTERABLE: u16 = DATA_ALTERABLE | ADDRESS_REGISTER;
    pub const DATA: u16 = DATA_ALTERABLE | PC_RELATIVE | IMMEDIATE;
    pub const ALL: u16 = DATA | ADDRESS_REGISTER;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Long,
}

#[derive(Clone, Copy)]
pub enum Base {
    Register(u16),
    Pc,
}

#[derive(Clone)]
pub enum Operand {
    Data(u16),
    Address(u16),
    Indirect(u16),
    Postincrement(u16),
    Predecrement(u16),
    Displaced(Base, Expr),
    /// With the index register's half of the extension word.
    Indexed(Base, Expr, u16),
    AbsoluteWord(Expr),
    AbsoluteLong(Expr),
    Immediate(Expr),
    /// More than one register, for MOVEM: D0 is bit 0 and A7 bit 15.
    List(u16),
    Sr,
    Ccr,
    Usp,
}

use Operand::*;

pub const DISPLACEMENT: Field = Field::in_word(|value| bits(value, -0x8000..=0x7FFF, 16));
const INDEX_DISPLACEMENT: Field = Field::in_word(|value| bits(value, -0x80..=0x7F, 8));
const BYTE_IN_WORD: Field = Field::in_word(Field::BYTE.encode);

impl Operand {
    /// The mode and register bits, if the operand is one of the `allowed` modes.
    pub fn mode_bits(&self, allowed: u16) -> Option<u16> {
        let (class, mode, register) = match *self {
            Data(n) => (modes::DATA_REGISTER, 0, n),
            Address(n) => (modes::ADDRESS_REGISTER, 1, n),
            Indirect(n) => (modes::INDIRECT, 2, n),
            Postincrement(n) => (modes::POSTINCREMENT, 3, n),
            Predecrement(n) => (modes::PREDECREMENT, 4, n),
            Displaced(Base::Register(n), _) => (modes::INDIRECT, 5, n),
            Indexed(Base::Register(n), ..) => (modes::INDIRECT, 6, n),
            AbsoluteWord(_) => (modes::INDIRECT, 7, 0),
            AbsoluteLong(_) => (modes::INDIRECT, 7, 1),
            Displaced(Base::Pc, _) => (modes::PC_RELATIVE, 7, 2),
            Indexed(Base::Pc, ..) => (modes::PC_RELATIVE, 7, 3),
            Immediate(_) => (modes::IMMEDIATE, 7, 4),
            List(_) | Sr | Ccr | Usp => return None,
        };
        (allowed & class != 0).then_some(mode << 3 | register)
    }

    /// Writes the words that follow the opcode for this operand.
    pub fn extend(&self, size: Size, output: &mut Output) -> Fallible {
        let here = output.address();
        let from = |base: &Base, value: &Expr| match base {
            Base::Pc => value.clone().relative_to(here),
            Base::Register(_) => value.clone(),
        };
        match self {
            Displaced(base, value) => output.put(DISPLACEMENT, from(base, value)),
            Indexed(base, value, index) => {
                output.word(*index)?;
                output.merge(INDEX_DISPLACEMENT, from(base, value))
            }
            AbsoluteWord(address) => output.put(DISPLACEMENT, address.clone()),
            AbsoluteLong(address) => output.put(Field::LONG, address.clone()),
            Immediate(value) => {
                output.put([BYTE_IN_WORD, Field::WORD, Field::LONG][size as usize], value.clone())
            }
            _ => Ok(()),
        }
    }
}

impl Assembler<'_> {
    pub(super) fn m68k_operand(&self, line: &mut Cursor) -> Fallible<Operand> {
        if line.eat("#") {
            return self.expression(line).map(Immediate);
        }
        if let Some(operand) = line.attempt(without_expression) {
            return Ok(operand);
        }
        if register(&mut line.clone()).is_some() {
            return register_list(line).map(List);
        }
        // `(a0,d0)` and Motorola's later `(4,a0)` open with a bracket that is not an expression's.
        let mut inside = *line;
        if inside.eat("(") {
            let displacement = match base(&mut inside.clone()) {
                Some(_) => Some(Expr::Number(0)),
                None => self.expression(&mut inside).ok().filter(|_| inside.eat(",")),
            };
            if let Some(displacement) = displacement {
                *line = inside;
                return based(line, displacement);
            }
        }
        let value = self.expression(line)?;
        if line.eat("(") {
            return based(line, value);
        }
        Ok(if is_long(line)?.unwrap_or(true) { AbsoluteLong(value) } else { AbsoluteWord(value) })
    }
}

/// The operands that hold nothing but one register.
fn without_expression(line: &mut Cursor) -> Option<Operand> {
    if let Some(number) = register(line) {
        let single = if number < 8 { Data(number) } else { Address(number - 8) };
        return (!line.rest().starts_with(['-', '/'])).then_some(single);
    }
    let special =
        [("sr", Sr), ("ccr", Ccr), ("usp", Usp)].into_iter().find(|(name, _)| line.eat_keyword(name));
    if let Some((_, operand)) = special {
        return Some(operand);
    }
    let decrement = line.eat("-");
    line.eat("(").then_some(())?;
    let number = register(line)?.checked_sub(8).filter(|_| line.eat(")"))?;
    Some(match decrement {
        true => Predecrement(number),
        false if line.eat("+") => Postincrement(number),
        false => Indirect(number),
    })
}

/// What follows the bracket in `4(a0)` or `4(pc,d0.l)`.
fn based(line: &mut Cursor, displacement: Expr) -> Fallible<Operand> {
    let base = base(line).ok_or_else(|| line.expected("an address register or `pc`"))?;
    let operand = if line.eat(",") {
        let index = expect_register(line)?;
        Indexed(base, displacement, index << 12 | u16::from(is_long(line)?.unwrap_or(false)) << 11)
    } else {
        Displaced(base, displacement)
    };
    line.expect(")").map(|()| operand)
}

fn base(line: &mut Cursor) -> Option<Base> {
    if line.eat_keyword("pc") {
        return Some(Base::Pc);
    }
    line.attempt(|ahead| register(ahead)?.checked_sub(8)).map(Base::Register)
}

/// The suffix of an index register or an absolute address.
fn is_long(line: &mut Cursor) -> Fallible<Option<bool>> {
    match line.suffix() {
        Some(letter @ ('w' | 'l')) => Ok(Some(letter == 'l')),
        Some(other) => Err(format!("expected `.w` or `.l`, not `.{other}`")),
        None => Ok(None),
    }
}

/// D0 to D7 as 0 to 7, and A0 to A7 as 8 to 15.
fn register(line: &mut Cursor) -> Option<u16> {
    line.attempt(|ahead| {
        let name = ahead.name()?;
        let address = if name.eq_ignore_ascii_case("sp") { Some(7) } else { numbered(name, 'a', 8) };
        address.map(|number| number + 8).or(numbered(name, 'd', 8))
    })
}

fn expect_register(line: &mut Cursor) -> Fallible<u16> {
    register(line).ok_or_else(|| line.expected("a register"))
}

/// A list such as `d0-d3/a6`.
pub fn register_list(line: &mut Cursor) -> Fallible<u16> {
    let mut mask = 0;
    loop {
        let first = expect_register(line)?;
        let last = if line.eat("-") { expect_register(line)? } else { first };
        if last < first {
            return Err("a range of registers must run upwards".into());
        }
        mask = (first..=last).fold(mask, |mask, number| mask | 1 << number);
        if !line.eat("/") {
            return Ok(mask);
        }
    }
}
