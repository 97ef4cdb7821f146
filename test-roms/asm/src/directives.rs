//! The statements that take one line: equates, data, alignment and the choice of processor.

use crate::table::Unit;

use crate::cursor::Cursor;
use crate::expr::Expr;
use crate::output::Field;
use crate::statement::Statement;
use crate::symbols::Symbol;
use crate::{Assembler, Fallible, m68k};

impl Assembler<'_> {
    pub(crate) fn operation(&mut self, statement: Statement) -> Fallible {
        let Statement { equated, keyword, size, operands: mut line, .. } = statement;
        match (equated, keyword.as_str()) {
            (Some(name), kind) => self.equate(name, kind, &mut line)?,
            (_, "") => {}
            (_, "even") => self.output.align(2)?,
            (_, "long") => self.output.align(4)?,
            (_, "phrase") => self.output.align(8)?,
            (_, "dphrase") => self.output.align(16)?,
            (_, "qphrase") => self.output.align(32)?,
            (_, "dc") => self.data(size, &mut line)?,
            (_, "dcb") => {
                let (field, count) = (self.aligned_unit(size)?, self.count(&mut line)?);
                line.expect(",")?;
                let value = self.constant(&mut line)?;
                (0..count).try_for_each(|_| self.output.put(field, Expr::Number(value)))?;
            }
            (_, "ds") => {
                let (field, count) = (self.aligned_unit(size)?, self.count(&mut line)?);
                self.output.skip(count.saturating_mul(field.bytes))?;
            }
            (_, "org") => self.output.relocate(self.constant(&mut line)?.cast_unsigned()),
            (_, "abs") if self.risc.is_none() || statement.operation.starts_with('.') => {
                let address = if line.rest().is_empty() { 0 } else { self.constant(&mut line)? };
                self.output.start_absolute(address.cast_unsigned());
            }
            (_, "68000" | "text") => {
                self.output.end_relocation();
                (self.risc, self.in_delay_slot) = (None, false);
            }
            (_, "gpu") => self.risc = Some(Unit::Gpu),
            (_, "dsp") => self.risc = Some(Unit::Dsp),
            (_, "equrundef") => list(&mut line, |line| self.symbols.forget_register(line.expect_name()?))?,
            (_, "assert") => list(&mut line, |line| match (line.rest(), self.constant(line)?) {
                (text, 0) => Err(format!("the assertion `{text}` is false")),
                _ => Ok(()),
            })?,
            (_, mnemonic) if !self.output.address().is_multiple_of(2) => {
                return Err(format!("`{mnemonic}` is at an odd address; put `.even` before it"));
            }
            (_, mnemonic) => match (self.risc, size) {
                (None, _) => self.m68k_instruction(mnemonic, size, &mut line)?,
                (Some(unit), None) => self.risc_instruction(unit, mnemonic, &mut line)?,
                (Some(_), Some(_)) => return Err("a RISC instruction takes no size".into()),
            },
        }
        line.expect_end()
    }

    fn equate(&mut self, name: &str, kind: &str, line: &mut Cursor) -> Fallible {
        let symbol = match kind {
            "set" => Symbol::Variable(self.constant(line)?),
            "equr" => Symbol::Register(self.expect_risc_register(line)?),
            "reg" => Symbol::Constant(m68k::register_list(line)?.into()),
            _ => Symbol::Constant(self.constant(line)?),
        };
        self.symbols.define(name, symbol)
    }

    fn data(&mut self, size: Option<char>, line: &mut Cursor) -> Fallible {
        let field = self.aligned_unit(size)?;
        list(line, |line| {
            // A string that is not part of a sum is a run of bytes.
            let string = line.attempt(|ahead| {
                let string = ahead.string().ok()??;
                (field.bytes == 1 && (ahead.rest().is_empty() || ahead.rest().starts_with(',')))
                    .then_some(string)
            });
            match string {
                Some(bytes) => {
                    bytes.iter().try_for_each(|&byte| self.output.put(field, Expr::Number(byte.into())))
                }
                None => self.output.put(field, self.expression(line)?),
            }
        })
    }

    /// The unit of a data directive. Any but a byte starts at an even address.
    fn aligned_unit(&mut self, size: Option<char>) -> Fallible<Field> {
        let field = match size {
            Some('b' | 's') => return Ok(Field::BYTE),
            Some('w') | None => Field::WORD,
            Some('l') => Field::LONG,
            Some('i') => Field::SWAPPED_LONG,
            Some(other) => return Err(format!("`.{other}` is not a size")),
        };
        self.output.align(2).map(|()| field)
    }
}

/// Takes one or more items with commas between them.
pub fn list(line: &mut Cursor, mut item: impl FnMut(&mut Cursor) -> Fallible) -> Fallible {
    item(line)?;
    while line.eat(",") {
        item(line)?;
    }
    Ok(())
}
