//! The symbol table. A name that starts with a period is confined to the stretch between two other labels.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::Fallible;

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    Constant(i32),
    /// Made by `set`, which can change it.
    Variable(i32),
    /// A RISC register, named by `equr`.
    Register(u16),
}

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    table: HashMap<String, Symbol>,
    /// Counts the unconfined labels so far.
    scope: usize,
}

impl Symbols {
    /// What a name stands under in the table: a confined one has its scope in front.
    pub fn key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if name.starts_with('.') { format!("{}{name}", self.scope).into() } else { name.into() }
    }

    /// The name that a key was made from.
    pub fn name(key: &str) -> &str {
        key.trim_start_matches(|c: char| c.is_ascii_digit())
    }

    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.table.get(&*self.key(name)).copied()
    }

    /// The number that a name or a key stands for.
    pub fn value(&self, name: &str) -> Option<i32> {
        match self.get(name)? {
            Symbol::Constant(value) | Symbol::Variable(value) => Some(value),
            Symbol::Register(_) => None,
        }
    }

    pub fn define(&mut self, name: &str, symbol: Symbol) -> Fallible {
        if is_register(name) {
            return Err(format!("`{name}` is a register, and cannot be a symbol"));
        }
        match (self.table.insert(self.key(name).into_owned(), symbol), symbol) {
            (None, _) | (Some(Symbol::Variable(_)), Symbol::Variable(_)) => Ok(()),
            _ => Err(format!("`{name}` is already defined")),
        }
    }

    pub fn define_label(&mut self, name: &str, address: u32) -> Fallible {
        self.scope += usize::from(!name.starts_with('.'));
        self.define(name, Symbol::Constant(address.cast_signed()))
    }

    pub fn forget_register(&mut self, name: &str) -> Fallible {
        match self.table.remove(&*self.key(name)) {
            Some(Symbol::Register(_)) => Ok(()),
            _ => Err(format!("`{name}` does not name a register")),
        }
    }
}

/// The number in a register's name, such as 3 for `d3`, if it has that letter and is below `count`.
pub fn numbered(name: &str, letter: char, count: u16) -> Option<u16> {
    let digits = name.strip_prefix([letter, letter.to_ascii_uppercase()])?;
    digits.parse().ok().filter(|&number| number < count)
}

pub fn is_register(name: &str) -> bool {
    [('d', 8), ('a', 8), ('r', 32)].iter().any(|&(letter, count)| numbered(name, letter, count).is_some())
        || ["sp", "pc", "sr", "ccr", "usp"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword))
}
