//! Splits a line into its fields: `label: operation.size operands`, or `name equ value`.

use crate::cursor::Cursor;

pub struct Statement<'a> {
    pub label: Option<&'a str>,
    /// The symbol that an equate defines.
    pub equated: Option<&'a str>,
    /// As it was written, since the case of a macro's name matters. Empty when there is none.
    pub operation: &'a str,
    /// The operation in lower case and without its period, to compare with mnemonics and directives.
    pub keyword: String,
    pub size: Option<char>,
    pub operands: Cursor<'a>,
}

impl<'a> Statement<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut line = Cursor::new(text);
        let mut label = line.attempt(|ahead| ahead.name().filter(|_| ahead.eat("::") || ahead.eat(":")));
        let (equated, operation) = if let Some(operation) = label.and_then(|_| line.attempt(equate)) {
            (label.take(), operation)
        } else if let Some((name, operation)) = line.attempt(|ahead| ahead.name().zip(equate(ahead))) {
            (Some(name), operation)
        } else {
            (None, line.name().unwrap_or_default())
        };
        let keyword = operation.trim_start_matches('.').to_ascii_lowercase();
        Self { label, equated, operation, keyword, size: line.suffix(), operands: line }
    }
}

/// The word in the middle of an equate.
fn equate(line: &mut Cursor) -> Option<&'static str> {
    if line.eat("==") || line.eat("=") {
        return Some("equ");
    }
    let word = line.name()?.trim_start_matches('.');
    // With nothing after it, the word is an operand, as in `bra .set`.
    let known =
        ["equ", "set", "equr", "reg", "ccdef"].into_iter().find(|known| word.eq_ignore_ascii_case(known));
    known.filter(|_| !line.rest().is_empty() && !line.rest().starts_with(','))
}
