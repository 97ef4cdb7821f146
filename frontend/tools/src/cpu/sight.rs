//! All that the processors' window shows, as it is at one moment.

use std::sync::Arc;

use onca_core::debug::{Breakpoint, Disassembled, Owner, Processor, Register, SourceLine, Symbols, Trigger};
use onca_emu::Runner;

/// The instructions that are shown before the program counter's.
const LEAD_IN: usize = 4;
const MOST_ROWS: usize = 512;
/// How far one turn of the wheel can go up.
const ROWS_ABOVE: usize = 12;

#[derive(Clone, PartialEq)]
pub struct Question {
    /// With none, the one that the halt names.
    pub processor: Option<Processor>,
    /// Where the listing starts. With none, it follows the program counter.
    pub top: Option<u32>,
    pub rows: usize,
    /// Which call's variables.
    pub depth: usize,
}

pub struct Sight {
    pub processor: Processor,
    pub halt: Option<u64>,
    pub running: [bool; 3],
    pub pc: u32,
    pub half_line: u16,
    pub registers: Vec<(String, Register, u32)>,
    /// The addresses of the instructions before the listing.
    pub above: Vec<u32>,
    pub listing: Vec<(Disassembled, Option<SourceLine>)>,
    pub line: Option<SourceLine>,
    pub symbols: Arc<Symbols>,
    /// The user's, each with its line.
    pub breakpoints: Vec<(Breakpoint, Option<SourceLine>)>,
    pub calls: Vec<String>,
    pub locals: Vec<(String, String)>,
    pub globals: Vec<(String, String)>,
}

pub fn fill(runner: &mut Runner, Question { processor, top, rows, depth }: Question) -> Option<Sight> {
    let halt = runner.halt().map(|halt| halt.serial);
    let jaguar = runner.view()?;
    let (symbols, breakpoints) =
        (jaguar.debugger().symbols().clone(), jaguar.debugger().breakpoints().list().to_vec());
    let processor = processor.or(jaguar.stop().map(|stop| stop.processor)).unwrap_or(Processor::Cpu);
    let machine = jaguar.inspect();
    let pc = machine.pc(processor);
    let top = top.unwrap_or_else(|| machine.lead_in(processor, pc, LEAD_IN));
    let above =
        machine.listing(processor, machine.lead_in(processor, top, ROWS_ABOVE)).map(|row| row.address);
    let calls = if processor == Processor::Cpu && halt.is_some() { machine.call_stack() } else { Vec::new() };
    let with_line = |breakpoint: Breakpoint| match breakpoint.trigger {
        Trigger::Code(_, address) => (breakpoint, machine.line_at(address)),
        _ => (breakpoint, None),
    };
    let with_value = |(name, register)| (name, register, machine.register(processor, register));
    let listing = machine.listing(processor, top).take(rows.min(MOST_ROWS));
    Some(Sight {
        processor,
        halt,
        running: Processor::ALL.map(|each| machine.is_running(each)),
        pc,
        half_line: machine.half_line(),
        registers: processor.registers().into_iter().map(with_value).collect(),
        above: above.take(ROWS_ABOVE).take_while(|&address| address < top).collect(),
        listing: listing
            .map(|row| (machine.line_at(row.address), row))
            .map(|(line, row)| (row, line))
            .collect(),
        line: machine.line_at(calls.get(depth).map_or(pc, |call| call.pc)),
        symbols,
        breakpoints: breakpoints
            .into_iter()
            .filter(|each| each.owner == Owner::User)
            .map(with_line)
            .collect(),
        locals: calls.get(depth).map(|call| machine.variables(call)).unwrap_or_default(),
        globals: if calls.is_empty() { Vec::new() } else { machine.globals() },
        calls: calls.iter().map(|call| machine.describe_code(call.pc)).collect(),
    })
}
