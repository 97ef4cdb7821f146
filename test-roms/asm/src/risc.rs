//! The GPU's and the DSP's instructions, encoded from the core's instruction table.

use crate::table::{Address, CONDITIONS, DEFINITIONS, Definition, Form, Quick, Unit};

use crate::cursor::Cursor;
use crate::expr::Expr;
use crate::output::{Field, bits, reach};
use crate::symbols::{Symbol, numbered};
use crate::{Assembler, Fallible, directives};

enum Operand {
    Register(u16),
    Pc,
    Immediate(Expr),
    /// The table's name for the mode, and what goes in the source field.
    Memory(Address, Source),
    Condition(u8),
    Target(Expr),
}

/// What an instruction holds besides its destination field.
#[derive(Clone)]
enum Source {
    Bits(u16),
    Number(Field, Expr),
    /// MOVEI's two further words.
    Long(Expr),
}

const JUMP_DISTANCE: Field =
    Field::in_word(|distance| in_source(Quick::Signed, reach(distance, -32..=30)? / 2));

impl Assembler<'_> {
    pub(crate) fn risc_instruction(&mut self, unit: Unit, mnemonic: &str, line: &mut Cursor) -> Fallible {
        let named = || DEFINITIONS.iter().filter(|definition| definition.mnemonic == mnemonic);
        if !named().any(|definition| definition.is_on(unit)) {
            return Err(match (named().next(), unit) {
                (None, _) => format!("`{mnemonic}` is not a RISC instruction, a directive or a macro"),
                (_, Unit::Gpu) => format!("only the DSP has `{mnemonic}`"),
                (_, Unit::Dsp) => format!("only the GPU has `{mnemonic}`"),
            });
        }
        let mut operands = Vec::new();
        if !line.rest().is_empty() {
            directives::list(line, |line| self.risc_operand(line).map(|operand| operands.push(operand)))?;
        }
        let next = self.output.address().wrapping_add(2);
        let (definition, (source, destination)) = named()
            .find_map(|definition| Some((definition, fields(definition.form, &operands, next)?)))
            .ok_or_else(|| format!("`{mnemonic}` cannot take these operands"))?;
        self.check_delay_slot(definition)?;
        let word = definition.encode(0, destination as u8);
        match source {
            Source::Bits(bits) => self.output.word(definition.encode(bits as u8, destination as u8)),
            Source::Number(field, value) => {
                self.output.word(word).and_then(|()| self.output.merge(field, value))
            }
            Source::Long(value) => {
                self.output.word(word).and_then(|()| self.output.put(Field::SWAPPED_LONG, value))
            }
        }
    }

    /// Refuses what the manual lists under "Illegal Instruction Combinations" as unable to follow a jump.
    fn check_delay_slot(&mut self, definition: &Definition) -> Fallible {
        let jumps = matches!(definition.form, Form::Jump | Form::Relative);
        let unfit = jumps || matches!(definition.form, Form::Immediate | Form::ProgramCounter);
        if std::mem::replace(&mut self.in_delay_slot, jumps) && unfit {
            return Err(format!("this `{}` cannot come directly after a jump", definition.mnemonic));
        }
        Ok(())
    }

    fn risc_operand(&self, line: &mut Cursor) -> Fallible<Operand> {
        if let Some(number) = self.risc_register(line) {
            return Ok(Operand::Register(number));
        }
        if line.eat("#") {
            return self.expression(line).map(Operand::Immediate);
        }
        if line.eat_keyword("pc") {
            return Ok(Operand::Pc);
        }
        if let Some(base) = line.attempt(|ahead| ahead.eat("(").then(|| self.risc_register(ahead))?) {
            let (address, source) = match (line.eat("+"), self.risc_register(line)) {
                (false, None) => (Address::Register, Source::Bits(base)),
                (false, Some(_)) => return Err("expected `+` between the registers".into()),
                (true, _) if !matches!(base, 14 | 15) => return Err("only r14 and r15 can be indexed".into()),
                (true, Some(index)) => (Address::Indexed(base as u8), Source::Bits(index)),
                (true, None) => (Address::Offset(base as u8), quick(Quick::Count, &self.expression(line)?)),
            };
            return line.expect(")").map(|()| Operand::Memory(address, source));
        }
        // Only a condition is an expression with a comma after it.
        let named = line.attempt(|ahead| {
            let name = ahead.name().filter(|_| ahead.rest().starts_with(','))?;
            CONDITIONS.iter().find(|(known, _)| name.eq_ignore_ascii_case(known))
        });
        if let Some(&(_, code)) = named {
            return Ok(Operand::Condition(code));
        }
        let value = self.expression(line)?;
        if line.rest().starts_with(',') {
            return Ok(Operand::Condition(bits(value.evaluate(&self.symbols)?, 0..=31, 5)? as u8));
        }
        Ok(Operand::Target(value))
    }

    fn risc_register(&self, line: &mut Cursor) -> Option<u16> {
        line.attempt(|ahead| {
            let name = ahead.name()?;
            match self.symbols.get(name) {
                Some(Symbol::Register(number)) => Some(number),
                _ => numbered(name, 'r', 32),
            }
        })
    }

    pub(crate) fn expect_risc_register(&self, line: &mut Cursor) -> Fallible<u16> {
        self.risc_register(line).ok_or_else(|| line.expected("a register from r0 to r31"))
    }
}

/// The source and destination fields, if the operands have this form. `next` is the address after the opcode.
fn fields(form: Form, operands: &[Operand], next: u32) -> Option<(Source, u16)> {
    use Operand::*;
    let (condition, rest) = match operands {
        [Condition(code), rest @ ..] => (u16::from(*code), rest),
        _ => (0, operands),
    };
    Some(match (form, operands, rest) {
        (Form::Bare, [], _) => (Source::Bits(0), 0),
        (Form::Registers, [Register(source), Register(n)], _) => (Source::Bits(*source), *n),
        (Form::Single(source), [Register(n)], _) => (Source::Bits(source.into()), *n),
        (Form::Quick(kind), [Immediate(value), Register(n)], _) => (quick(kind, value), *n),
        (Form::Immediate, [Immediate(value), Register(n)], _) => (Source::Long(value.clone()), *n),
        (Form::ProgramCounter, [Pc, Register(n)], _) => (Source::Bits(0), *n),
        (Form::Load(wanted), [Memory(address, source), Register(n)], _)
        | (Form::Store(wanted), [Register(n), Memory(address, source)], _)
            if wanted == *address =>
        {
            (source.clone(), *n)
        }
        (Form::Jump, _, [Memory(Address::Register, source)]) => (source.clone(), condition),
        (Form::Relative, _, [Target(target)]) => {
            (Source::Number(JUMP_DISTANCE, target.clone().relative_to(next)), condition)
        }
        _ => return None,
    })
}

fn quick(kind: Quick, value: &Expr) -> Source {
    let encode: fn(i32) -> Fallible<u32> = match kind {
        Quick::Unsigned => |value| in_source(Quick::Unsigned, value),
        Quick::Count => |value| in_source(Quick::Count, value),
        Quick::Negated => |value| in_source(Quick::Negated, value),
        Quick::Signed => |value| in_source(Quick::Signed, value),
    };
    Source::Number(Field::in_word(encode), value.clone())
}

fn in_source(kind: Quick, value: i32) -> Fallible<u32> {
    kind.field(value.into()).map(|field| u32::from(field) << 5).ok_or_else(|| {
        let lowest = (0..32).map(|field| kind.value(field)).fold(i8::MAX, i8::min);
        format!("{value} is outside the range {lowest} to {}", lowest + 31)
    })
}
