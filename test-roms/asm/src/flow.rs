//! Which lines are assembled, and how often: includes, conditions, repeats and macro calls.

use std::rc::Rc;

use crate::cursor::Cursor;
use crate::macros::Macro;
use crate::source::{self, Line};
use crate::statement::Statement;
use crate::{Assembler, Fallible};

const MAX_DEPTH: u32 = 48;
const MAX_CHARACTERS: usize = 8 << 20;

/// Stops a source that would expand without end.
#[derive(Default)]
pub struct Budget {
    depth: u32,
    characters: usize,
    /// Numbers the macro calls, for `\~`.
    calls: usize,
}

impl Budget {
    pub fn spend(&mut self, characters: usize) -> Fallible {
        self.characters += characters;
        if self.characters > MAX_CHARACTERS {
            return Err(format!("the source expands to more than {} MiB", MAX_CHARACTERS >> 20));
        }
        Ok(())
    }
}

/// Why a run of lines stopped before its last.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Macro,
    File,
}

/// The lines between a directive and the one that closes it.
struct Block<'a> {
    body: &'a [Line],
    /// What follows an `.else`.
    otherwise: &'a [Line],
}

impl Assembler<'_> {
    pub(crate) fn include(&mut self, name: &str) -> Fallible<Option<Exit>> {
        let text = (self.read)(name).ok_or_else(|| format!("cannot read the file \"{name}\""))?;
        self.budget.spend(text.len())?;
        Ok(self.run(&source::lines(name, &text))?.filter(|&exit| exit != Exit::File))
    }

    fn run(&mut self, mut lines: &[Line]) -> Fallible<Option<Exit>> {
        self.budget.spend(lines.iter().fold(1, |sum, line| sum + line.text.len() + 1))?;
        self.budget.depth += 1;
        if self.budget.depth > MAX_DEPTH {
            return Err(format!("includes, macros and blocks are nested more than {MAX_DEPTH} deep"));
        }
        let mut exit = None;
        while exit.is_none()
            && let Some(line) = lines.split_off_first()
        {
            if !line.text.is_empty() {
                exit = self.line(line, &mut lines)?;
            }
        }
        self.budget.depth -= 1;
        Ok(exit)
    }

    /// Assembles one line. If it opens a block, takes the block from `following`.
    fn line(&mut self, line: &Line, following: &mut &[Line]) -> Fallible<Option<Exit>> {
        self.output.start_statement(&line.place);
        let mut statement = Statement::parse(&line.text);
        if let Some(label) = statement.label {
            self.symbols.define_label(label, self.output.address())?;
        }
        let operands = &mut statement.operands;
        match statement.keyword.as_str() {
            "if" => {
                let holds = whole(operands, |line| self.constant(line))? != 0;
                let block = take_block(following, "if", "endif")?;
                self.run(if holds { block.body } else { block.otherwise })
            }
            "iif" => {
                let holds = self.constant(operands)? != 0;
                operands.expect(",")?;
                let rest = Line { text: operands.rest().to_owned(), place: line.place.clone() };
                if holds { self.run(&[rest]) } else { Ok(None) }
            }
            "rept" => {
                let count = whole(operands, |line| self.count(line))?;
                let body = take_block(following, "rept", "endr")?.body;
                (0..count).find_map(|_| self.run(body).transpose()).transpose()
            }
            "macro" => {
                let name = operands.expect_name()?;
                let definition = Macro::new(operands, take_block(following, "macro", "endm")?.body)?;
                match self.macros.insert(name.to_owned(), Rc::new(definition)) {
                    Some(_) => Err(format!("the macro `{name}` is already defined")),
                    None => Ok(None),
                }
            }
            "include" => self.include(&whole(operands, Cursor::expect_text)?),
            "exitm" if line.place.in_macro.is_some() => Ok(Some(Exit::Macro)),
            "end" => Ok(Some(Exit::File)),
            stray @ ("else" | "endif" | "endr" | "endm" | "exitm") => {
                Err(format!("`.{stray}` is outside the block that it belongs to"))
            }
            _ => match self.macros.get(statement.operation).cloned() {
                Some(definition) => {
                    self.budget.calls += 1;
                    let lines =
                        definition.expand(&statement, &line.place, self.budget.calls, &mut self.budget)?;
                    Ok(self.run(&lines)?.filter(|&exit| exit != Exit::Macro))
                }
                None => self.operation(statement).map(|()| None),
            },
        }
    }
}

/// Parses an operand that must be the last thing on its line.
fn whole<'a, T>(line: &mut Cursor<'a>, parse: impl FnOnce(&mut Cursor<'a>) -> Fallible<T>) -> Fallible<T> {
    let value = parse(line)?;
    line.expect_end().map(|()| value)
}

fn take_block<'a>(lines: &mut &'a [Line], open: &str, close: &str) -> Fallible<Block<'a>> {
    let all = *lines;
    let (mut depth, mut middle) = (0, None);
    for (at, line) in all.iter().enumerate() {
        match Statement::parse(&line.text).keyword.as_str() {
            keyword if keyword == open => depth += 1,
            keyword if keyword == close && depth > 0 => depth -= 1,
            keyword if keyword == close => {
                *lines = &all[at + 1..];
                return Ok(match middle {
                    Some(middle) => Block { body: &all[..middle], otherwise: &all[middle + 1..at] },
                    None => Block { body: &all[..at], otherwise: &[] },
                });
            }
            "else" if open == "if" && depth == 0 && middle.is_none() => middle = Some(at),
            _ => {}
        }
    }
    Err(format!("`.{open}` has no `.{close}`"))
}
