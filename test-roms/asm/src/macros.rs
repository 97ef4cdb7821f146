//! Macros: arguments are pasted into the body as text.

use crate::Fallible;
use crate::cursor::Cursor;
use crate::flow::Budget;
use crate::source::{self, Line, Place};
use crate::statement::Statement;

pub struct Macro {
    parameters: Vec<String>,
    body: Vec<Line>,
}

/// What one call gives the body's backslashes.
struct Call<'a> {
    parameters: &'a [String],
    arguments: Vec<&'a str>,
    size: Option<char>,
    number: usize,
}

impl Macro {
    pub fn new(line: &mut Cursor, body: &[Line]) -> Fallible<Self> {
        let mut parameters = Vec::new();
        while !line.rest().is_empty() {
            parameters.push(line.expect_name()?.to_owned());
            line.eat(",");
        }
        Ok(Self { parameters, body: body.to_vec() })
    }

    /// The body's lines for one call. `number` is different for each.
    pub fn expand(
        &self,
        call: &Statement,
        place: &Place,
        number: usize,
        budget: &mut Budget,
    ) -> Fallible<Vec<Line>> {
        let arguments = split_arguments(call.operands.rest());
        let call = Call { parameters: &self.parameters, arguments, size: call.size, number };
        let expand = |line: &Line| {
            let place = Place { site: place.site.clone(), in_macro: Some(line.place.site.clone()) };
            Ok(Line { text: call.substitute(&line.text, budget)?, place })
        };
        self.body.iter().map(expand).collect()
    }
}

impl Call<'_> {
    fn substitute(&self, mut body: &str, budget: &mut Budget) -> Fallible<String> {
        let mut text = String::new();
        while let Some((before, after)) = body.split_once('\\') {
            let mut line = Cursor::new(after);
            let pasted = self.escape(&mut line)?;
            budget.spend(pasted.len())?;
            text.extend([before, &pasted]);
            body = line.untrimmed();
        }
        Ok(text + body)
    }

    /// What the characters after a backslash stand for.
    fn escape(&self, line: &mut Cursor) -> Fallible<String> {
        Ok(if line.eat("\\") {
            "\\".to_owned()
        } else if line.eat("~") {
            format!("M{}", self.number)
        } else if line.eat("#") {
            self.arguments.len().to_string()
        } else if line.eat("!") {
            self.size.map(|letter| format!(".{letter}")).unwrap_or_default()
        } else if line.eat("?") {
            u8::from(!self.argument(line)?.is_empty()).to_string()
        } else {
            self.argument(line)?.to_owned()
        })
    }

    /// The argument that `1`, `name` or `{name}` refers to. One that the call left out is empty.
    fn argument(&self, line: &mut Cursor) -> Fallible<&str> {
        let digits = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0"];
        let braced = line.eat("{");
        let index = match digits.iter().position(|digit| line.eat(digit)) {
            Some(index) => index,
            None => {
                let name = line.expect_name()?;
                let index = self.parameters.iter().position(|parameter| parameter == name);
                index.ok_or_else(|| format!("the macro has no parameter `{name}`"))?
            }
        };
        if braced {
            line.expect("}")?;
        }
        Ok(self.arguments.get(index).copied().unwrap_or_default())
    }
}

/// Splits at the commas outside quotes and brackets.
fn split_arguments(text: &str) -> Vec<&str> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in source::unquoted(text) {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            ',' if depth == 0 => {
                arguments.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    arguments.extend((!text.is_empty()).then(|| text[start..].trim()));
    arguments
}
