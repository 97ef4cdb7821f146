//! Expressions: C's operators over an assembler's numbers, registers, symbols and memory.

use super::{Access, DebugError, Inspector, Processor, Register, Symbols};

/// This bounds the depth of the tree, too.
const LONGEST: usize = 400;

type Unary = fn(i64) -> i64;

#[derive(Clone, Debug)]
pub enum Expression {
    Number(i64),
    Register(Processor, Register),
    Variable(Variable),
    /// The bytes to read, and where.
    Memory(u32, Box<Self>),
    Unary(Unary, Box<Self>),
    Binary(&'static Operator, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug)]
pub enum Variable {
    Address,
    Value,
    HalfLine,
    Tick,
}

#[derive(Debug)]
pub struct Operator {
    sign: &'static str,
    precedence: u8,
    apply: fn(i64, i64) -> Option<i64>,
}

/// Each comes before any that its sign starts with.
#[rustfmt::skip]
const OPERATORS: &[Operator] = {
    const fn operator(sign: &'static str, precedence: u8, apply: fn(i64, i64) -> Option<i64>) -> Operator {
        Operator { sign, precedence, apply }
    }
    &[
        operator("||", 1, |a, b| Some((a != 0 || b != 0).into())),
        operator("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
        // Unlike C's, comparisons come after the operators on bits, so that `d0 & 1 == 0` means what it seems to.
        operator("==", 3, |a, b| Some((a as u32 == b as u32).into())),
        operator("!=", 3, |a, b| Some((a as u32 != b as u32).into())),
        operator("<<", 7, |a, b| Some(a.unbounded_shl(b as u32))),
        operator(">>", 7, |a, b| Some(a.unbounded_shr(b as u32))),
        operator("<=", 3, |a, b| Some((a <= b).into())),
        operator(">=", 3, |a, b| Some((a >= b).into())),
        operator("<", 3, |a, b| Some((a < b).into())),
        operator(">", 3, |a, b| Some((a > b).into())),
        operator("|", 4, |a, b| Some(a | b)),
        operator("^", 5, |a, b| Some(a ^ b)),
        operator("&", 6, |a, b| Some(a & b)),
        operator("+", 8, |a, b| Some(a.wrapping_add(b))),
        operator("-", 8, |a, b| Some(a.wrapping_sub(b))),
        operator("*", 9, |a, b| Some(a.wrapping_mul(b))),
        operator("/", 9, i64::checked_div),
        operator("%", 9, i64::checked_rem),
    ]
};

impl Expression {
    /// Registers with no processor before them are `processor`'s.
    pub fn parse(text: &str, processor: Processor, symbols: &Symbols) -> Result<Self, DebugError> {
        if text.len() > LONGEST {
            return Err(DebugError::Syntax(format!("an expression can have {LONGEST} characters")));
        }
        let mut parser = Parser { rest: text, processor, symbols };
        let expression = parser.binary(0)?;
        if parser.rest.trim().is_empty() { Ok(expression) } else { Err(parser.expected("an operator")) }
    }

    /// `access` is what set a watchpoint off.
    pub fn value(&self, machine: &Inspector, access: Option<Access>) -> Result<i64, DebugError> {
        let of = |inner: &Self| inner.value(machine, access);
        let read = |address: u32, bytes| machine.number(address, bytes).ok_or(DebugError::Nothing(address));
        Ok(match self {
            Self::Number(number) => *number,
            Self::Register(processor, register) => machine.register(*processor, *register).into(),
            Self::Variable(Variable::HalfLine) => machine.half_line().into(),
            Self::Variable(Variable::Tick) => machine.now as i64,
            Self::Variable(Variable::Address) => access.ok_or(DebugError::NoAccess)?.address.into(),
            Self::Variable(Variable::Value) => {
                let Access { address, bytes, written, .. } = access.ok_or(DebugError::NoAccess)?;
                written.map_or_else(|| read(address, bytes), Ok)? as i64
            }
            Self::Memory(bytes, address) => read(of(address)? as u32, *bytes)? as i64,
            Self::Unary(apply, operand) => apply(of(operand)?),
            Self::Binary(operator, operands) => match (operator.sign, of(&operands[0])?) {
                ("&&", 0) => 0,
                ("||", left) if left != 0 => 1,
                (_, left) => (operator.apply)(left, of(&operands[1])?).ok_or(DebugError::DivisionByZero)?,
            },
        })
    }
}

impl Inspector<'_> {
    pub fn evaluate(&self, text: &str, processor: Processor) -> Result<i64, DebugError> {
        Expression::parse(text, processor, self.symbols)?.value(self, None)
    }

    /// An expression, or `FILE:LINE`.
    pub fn locate(&self, text: &str, processor: Processor) -> Result<u32, DebugError> {
        match text.trim().rsplit_once(':').map(|(file, line)| (file, line.parse())) {
            Some((file, Ok(line))) => {
                self.symbols.address_of_line(file, line).ok_or_else(|| DebugError::NoLine(text.trim().into()))
            }
            _ => Ok(self.evaluate(text, processor)? as u32),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    processor: Processor,
    symbols: &'a Symbols,
}

type Parsed = Result<Expression, DebugError>;

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> DebugError {
        DebugError::Syntax(match self.rest.trim() {
            "" => format!("{what} is missing at the end"),
            rest if rest.starts_with('=') => "write == to compare".into(),
            rest => format!("expected {what} at {rest:?}"),
        })
    }

    fn take(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let is_end = |letter: char| !(letter.is_alphanumeric() || "_.".contains(letter));
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        word
    }

    fn binary(&mut self, above: u8) -> Parsed {
        let mut left = self.unary()?;
        while let Some(operator) = OPERATORS.iter().find(|each| self.rest.trim_start().starts_with(each.sign))
            && operator.precedence > above
        {
            self.take(operator.sign);
            left = Expression::Binary(operator, Box::new([left, self.binary(operator.precedence)?]));
        }
        Ok(left)
    }

    fn enclosed(&mut self, closing: &str) -> Parsed {
        let inner = self.binary(0)?;
        if self.take(closing) { Ok(inner) } else { Err(self.expected(closing)) }
    }

    fn unary(&mut self) -> Parsed {
        const UNARY: [(&str, Unary); 6] = [
            ("-", i64::wrapping_neg),
            ("~", |value| (!value as u32).into()),
            ("!", |value| (value == 0).into()),
            ("@byte", |value| (value as i8).into()),
            ("@word", |value| (value as i16).into()),
            ("@long", |value| (value as i32).into()),
        ];
        if let Some((_, apply)) = UNARY.into_iter().find(|(sign, _)| self.take(sign)) {
            return Ok(Expression::Unary(apply, Box::new(self.unary()?)));
        }
        if self.take("(") {
            return self.enclosed(")");
        }
        if self.take("[") {
            let address = Box::new(self.enclosed("]")?);
            let size = [(".b", 1), (".w", 2), (".l", 4)].into_iter().find(|(suffix, _)| self.take(suffix));
            return Ok(Expression::Memory(size.map_or(4, |(_, bytes)| bytes), address));
        }
        if self.take("@") {
            return self.variable();
        }
        let radix =
            [("$", 16), ("0x", 16), ("0X", 16), ("%", 2)].into_iter().find(|(sign, _)| self.take(sign));
        self.rest = self.rest.trim_start();
        match (self.word(), radix) {
            ("", _) => Err(self.expected("a value")),
            (word, Some((_, radix))) => number(word, radix),
            (word, None) if word.starts_with(|letter: char| letter.is_ascii_digit()) => number(word, 10),
            (word, None) => self.name(word),
        }
    }

    fn variable(&mut self) -> Parsed {
        Ok(Expression::Variable(match self.word() {
            "address" => Variable::Address,
            "value" => Variable::Value,
            "vc" => Variable::HalfLine,
            "tick" => Variable::Tick,
            other => {
                let known = "@address, @value, @vc, @tick, @byte, @word and @long";
                return Err(DebugError::Syntax(format!("there is no @{other}; there are {known}")));
            }
        }))
    }

    fn name(&self, word: &str) -> Parsed {
        let qualified = word.split_once('.').and_then(|(first, rest)| Some((Processor::named(first)?, rest)));
        let (processor, name) = qualified.unwrap_or((self.processor, word));
        if let Some(register) = processor.register(name) {
            return Ok(Expression::Register(processor, register));
        }
        let value = self.symbols.value(word).ok_or_else(|| match u32::from_str_radix(word, 16) {
            Ok(_) if word.len() > 2 => needs_dollar(word),
            _ => DebugError::Unknown(word.into()),
        });
        Ok(Expression::Number(value?.into()))
    }
}

fn needs_dollar(word: &str) -> DebugError {
    DebugError::Syntax(format!("write ${word} for a number in hex"))
}

fn number(digits: &str, radix: u32) -> Parsed {
    match u64::from_str_radix(digits, radix) {
        Ok(number) => Ok(Expression::Number(number as i64)),
        Err(_) if radix == 10 && u32::from_str_radix(digits, 16).is_ok() => Err(needs_dollar(digits)),
        Err(_) => {
            Err(DebugError::Syntax(format!("{digits} is not a number in base {radix} of up to 64 bits")))
        }
    }
}
