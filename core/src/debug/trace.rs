//! A line of text for each instruction that runs.

use std::fmt::Write;
use std::ops::Range;

use super::breakpoints::{range, take_clause, take_word};
use super::expression::Expression;
use super::{DebugError, Inspector, Processor, Register, canonical};

/// For a host that does not collect them. A frame has less.
const MOST_BYTES: usize = 128 << 20;

pub struct Trace {
    only: Option<Processor>,
    code: Option<Range<u32>>,
    /// By [`Processor`], whose registers it means.
    conditions: Vec<Expression>,
    names: [Vec<(String, Register)>; 3],
    /// The start of each one's line, and its registers before the instruction.
    begun: [Option<(String, Vec<u32>)>; 3],
    pub lines: String,
}

impl Trace {
    pub fn parse(mut text: &str, machine: &Inspector) -> Result<Self, DebugError> {
        let condition = take_clause(&mut text, "if");
        let only = take_word(&mut text, Processor::named);
        let is_everywhere = ["", "all"].contains(&text.trim());
        let code =
            (!is_everywhere).then(|| range(text, machine, only.unwrap_or(Processor::Cpu))).transpose()?;
        let parse =
            |text| Processor::ALL.map(|each| Expression::parse(text, only.unwrap_or(each), machine.symbols));
        let conditions = condition.into_iter().flat_map(parse).collect::<Result<_, _>>()?;
        let names = Processor::ALL.map(|processor| {
            let is_shown = |register| matches!(register, Register::General(_) | Register::Status);
            processor.registers().into_iter().filter(|&(_, register)| is_shown(register)).collect()
        });
        Ok(Self { only, code, conditions, names, begun: Default::default(), lines: String::new() })
    }

    fn values(&self, machine: &Inspector, processor: Processor) -> Vec<u32> {
        self.names[processor as usize]
            .iter()
            .map(|&(_, register)| machine.register(processor, register))
            .collect()
    }

    #[inline(never)]
    pub fn ready(&mut self, machine: &Inspector, processor: Processor) {
        let pc = machine.pc(processor);
        let passes = self.only.is_none_or(|only| only == processor)
            && self.code.as_ref().is_none_or(|code| code.contains(&canonical(pc)))
            && self
                .conditions
                .get(processor as usize)
                .is_none_or(|condition| condition.value(machine, None) != Ok(0))
            && self.lines.len() < MOST_BYTES;
        self.begun[processor as usize] = passes.then(|| {
            let (name, text) =
                (machine.symbols.name(pc).unwrap_or_default(), machine.disassemble(processor, pc).text);
            let start = format!("{:>11} {:<5} {pc:06X} {name:<20} {text:<32}", machine.now, processor.name());
            (start, self.values(machine, processor))
        });
    }

    /// The line ends with the registers that changed.
    #[inline(never)]
    pub fn done(&mut self, machine: &Inspector, processor: Processor) {
        let Some((mut line, before)) = self.begun[processor as usize].take() else { return };
        let values = before.into_iter().zip(self.values(machine, processor));
        for ((name, _), (_, now)) in
            self.names[processor as usize].iter().zip(values).filter(|(_, (old, new))| old != new)
        {
            write!(line, " {name}={now:X}").ok();
        }
        self.lines.extend([line.trim_end(), "\n"]);
    }
}
