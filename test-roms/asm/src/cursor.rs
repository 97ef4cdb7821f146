//! Reads names, strings and punctuation from one line. To look ahead, copy the cursor.

use crate::Fallible;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// What is left of the line.
    pub fn rest(&self) -> &'a str {
        self.rest.trim_ascii_start()
    }

    /// What is left of the line, with any space in front of it.
    pub fn untrimmed(&self) -> &'a str {
        self.rest
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Fallible {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expect_end(&self) -> Fallible {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// The message for finding something other than `what` here.
    pub fn expected(&self, what: &str) -> String {
        match self.rest() {
            "" => format!("expected {what} before the end of the line"),
            rest => format!("expected {what} at `{rest}`"),
        }
    }

    /// Runs `parse`, and moves on only if it finds something.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        parse(&mut ahead).inspect(|_| *self = ahead)
    }

    /// The run of ASCII characters that starts exactly here.
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().take_while(|&byte| byte.is_ascii() && wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// A symbol, mnemonic or register. A period can only start one.
    pub fn name(&mut self) -> Option<&'a str> {
        let start = self.rest();
        let mut tail =
            Cursor::new(start.strip_prefix(|c: char| c.is_ascii_alphabetic() || "_?.".contains(c))?);
        let length = 1 + tail.take_while(|byte| byte.is_ascii_alphanumeric() || b"_?$".contains(&byte)).len();
        *self = tail;
        Some(&start[..length])
    }

    pub fn expect_name(&mut self) -> Fallible<&'a str> {
        self.name().ok_or_else(|| self.expected("a name"))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.attempt(|ahead| ahead.name().filter(|name| name.eq_ignore_ascii_case(keyword))).is_some()
    }

    /// The letter, in lower case, of a suffix such as `.w` that follows with no space.
    pub fn suffix(&mut self) -> Option<char> {
        let adjacent = self.rest.starts_with('.');
        self.attempt(|ahead| match ahead.name()?.as_bytes() {
            [_, letter] if adjacent => Some(char::from(letter.to_ascii_lowercase())),
            _ => None,
        })
    }

    /// A quoted string, if one starts here.
    pub fn string(&mut self) -> Fallible<Option<Vec<u8>>> {
        let text = self.rest();
        let mut bytes = text.bytes().enumerate();
        let Some((_, quote @ (b'"' | b'\''))) = bytes.next() else { return Ok(None) };
        let mut string = Vec::new();
        while let Some((at, byte)) = bytes.next() {
            if byte == quote {
                self.rest = &text[at + 1..];
                return Ok(Some(string));
            }
            string.push(if byte == b'\\' { escape(bytes.next().map(|(_, byte)| byte))? } else { byte });
        }
        Err(format!("the string {text} has no closing quote"))
    }

    pub fn expect_text(&mut self) -> Fallible<String> {
        let string = self.string()?.ok_or_else(|| self.expected("a quoted string"))?;
        Ok(String::from_utf8_lossy(&string).into_owned())
    }
}

fn escape(letter: Option<u8>) -> Fallible<u8> {
    Ok(match letter {
        Some(b'n') => b'\n',
        Some(b'r') => b'\r',
        Some(b't') => b'\t',
        Some(b'b') => 0x08,
        Some(b'f') => 0x0C,
        Some(b'e') => 0x1B,
        Some(itself @ (b'\\' | b'"' | b'\'')) => itself,
        _ => return Err("a backslash in a string must come before one of n r t b f e \\ \" '".into()),
    })
}
