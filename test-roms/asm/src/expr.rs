//! Expressions: 32 bits wide, and evaluated strictly from left to right, so that `1+2*3` is 9.

use crate::cursor::Cursor;
use crate::symbols::{self, Symbol, Symbols};
use crate::{Assembler, Fallible};

/// Gives `None` for a division by zero.
type Operator = fn(i32, i32) -> Option<i32>;

const SUBTRACT: Operator = |a, b| Some(a.wrapping_sub(b));
const EQUAL: Operator = |a, b| Some((a == b).into());
const UNEQUAL: Operator = |a, b| Some((a != b).into());
const EXCLUSIVE_OR: Operator = |a, b| Some(a ^ b);

/// Each token comes before any that it starts with.
const OPERATORS: [(&str, Operator); 18] = [
    ("+", |a, b| Some(a.wrapping_add(b))),
    ("-", SUBTRACT),
    ("*", |a, b| Some(a.wrapping_mul(b))),
    ("/", |a, b| (b != 0).then(|| a.wrapping_div(b))),
    ("%", |a, b| (b != 0).then(|| a.wrapping_rem(b))),
    ("&", |a, b| Some(a & b)),
    ("|", |a, b| Some(a | b)),
    ("^", EXCLUSIVE_OR),
    ("<<", |a, b| Some(a.unbounded_shl(b.cast_unsigned()))),
    // rmac's manual shows zeros shifted into a negative number.
    (">>", |a, b| Some(a.cast_unsigned().unbounded_shr(b.cast_unsigned()).cast_signed())),
    ("<=", |a, b| Some((a <= b).into())),
    (">=", |a, b| Some((a >= b).into())),
    ("<>", UNEQUAL),
    ("!=", UNEQUAL),
    ("==", EQUAL),
    ("=", EQUAL),
    ("<", |a, b| Some((a < b).into())),
    (">", |a, b| Some((a > b).into())),
];

/// Each unary operator is a binary one with a constant on its left.
const PREFIXES: [(&str, i32, Operator); 3] = [("-", 0, SUBTRACT), ("~", -1, EXCLUSIVE_OR), ("!", 0, EQUAL)];

const MAX_NESTING: u32 = 32;

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i32),
    /// A symbol that is not defined yet, by its key.
    Forward(String),
    /// A first term, and what is done to it in turn.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

impl Expr {
    pub fn evaluate(&self, symbols: &Symbols) -> Fallible<i32> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Forward(key) => {
                symbols.value(key).ok_or_else(|| format!("`{}` is not defined", Symbols::name(key)))
            }
            Self::Chain(first, steps) => {
                steps.iter().try_fold(first.evaluate(symbols)?, |left, (operator, right)| {
                    operator(left, right.evaluate(symbols)?).ok_or_else(|| "division by zero".to_owned())
                })
            }
        }
    }

    /// The distance from `address` to this.
    pub fn relative_to(self, address: u32) -> Self {
        self.then(SUBTRACT, Self::Number(address.cast_signed()))
    }

    /// Folds what is known already. A division by zero is left for `evaluate` to report.
    fn then(self, operator: Operator, right: Self) -> Self {
        match (self, right) {
            (Self::Number(a), Self::Number(b)) if let Some(value) = operator(a, b) => Self::Number(value),
            (Self::Chain(first, mut steps), right) => {
                steps.push((operator, right));
                Self::Chain(first, steps)
            }
            (left, right) => Self::Chain(Box::new(left), vec![(operator, right)]),
        }
    }
}

impl Assembler<'_> {
    /// An expression that may refer to later symbols.
    pub(crate) fn expression(&self, line: &mut Cursor) -> Fallible<Expr> {
        self.chain(line, 0)
    }

    /// An expression whose value is needed now.
    pub(crate) fn constant(&self, line: &mut Cursor) -> Fallible<i32> {
        self.expression(line)?.evaluate(&self.symbols)
    }

    pub(crate) fn count(&self, line: &mut Cursor) -> Fallible<usize> {
        let count = self.constant(line)?;
        count.try_into().map_err(|_| format!("a count cannot be {count}"))
    }

    fn chain(&self, line: &mut Cursor, depth: u32) -> Fallible<Expr> {
        let mut left = self.term(line, depth)?;
        while !line.rest().is_empty()
            && !line.rest().starts_with(',')
            && let Some(&(_, operator)) = OPERATORS.iter().find(|(token, _)| line.eat(token))
        {
            left = left.then(operator, self.term(line, depth)?);
        }
        Ok(left)
    }

    fn term(&self, line: &mut Cursor, depth: u32) -> Fallible<Expr> {
        if depth > MAX_NESTING {
            return Err(format!("the expression is nested more than {MAX_NESTING} deep"));
        }
        if let Some(name) = line.name() {
            return self.symbol(name);
        }
        if let Some(value) = number(line)? {
            return Ok(Expr::Number(value));
        }
        if let Some(&(_, left, operator)) = PREFIXES.iter().find(|(token, ..)| line.eat(token)) {
            return Ok(Expr::Number(left).then(operator, self.term(line, depth + 1)?));
        }
        if let Some((_, close)) = [("(", ")"), ("[", "]")].iter().find(|(open, _)| line.eat(open)) {
            let inner = self.chain(line, depth + 1)?;
            return line.expect(close).map(|()| inner);
        }
        if line.eat("*") {
            return Ok(Expr::Number(self.output.statement_address.cast_signed()));
        }
        if line.eat("^^defined") {
            return Ok(Expr::Number(self.symbols.get(line.expect_name()?).is_some().into()));
        }
        Err(line.expected("an expression"))
    }

    fn symbol(&self, name: &str) -> Fallible<Expr> {
        match self.symbols.get(name) {
            Some(Symbol::Constant(value) | Symbol::Variable(value)) => Ok(Expr::Number(value)),
            None if !symbols::is_register(name) => Ok(Expr::Forward(self.symbols.key(name).into_owned())),
            _ => Err(format!("the register `{name}` cannot be used as a number")),
        }
    }
}

/// A number in any radix, or up to four characters in quotes.
fn number(line: &mut Cursor) -> Fallible<Option<i32>> {
    if let Some(string) = line.string()? {
        return match string.len() {
            1..=4 => Ok(Some(string.iter().fold(0, |value, &byte| value << 8 | i32::from(byte)))),
            length => Err(format!("a string used as a number has 1 to 4 characters, not {length}")),
        };
    }
    let (prefix, radix) = match line.rest().bytes().next() {
        Some(b'$') => ("$", 16),
        Some(b'@') => ("@", 8),
        Some(b'%') => ("%", 2),
        Some(b'0'..=b'9') => ("", 10),
        _ => return Ok(None),
    };
    line.eat(prefix);
    let digits = line.take_while(|byte| byte.is_ascii_alphanumeric());
    let value = u32::from_str_radix(digits, radix)
        .map_err(|_| format!("`{prefix}{digits}` is not a 32-bit number"))?;
    Ok(Some(value.cast_signed()))
}
