//! Instructions as text, in the syntax of rmac.

mod m68k;
mod risc;

use super::{Inspector, Processor};

/// The most bytes that an instruction has.
const LONGEST: u32 = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembled {
    pub address: u32,
    pub words: Vec<u16>,
    pub text: String,
}

impl Disassembled {
    pub fn next(&self) -> u32 {
        self.address.wrapping_add(2 * self.words.len() as u32)
    }
}

/// Reads an instruction's words, and names the addresses in it.
struct Code<'a> {
    machine: &'a Inspector<'a>,
    address: u32,
    words: Vec<u16>,
}

impl Code<'_> {
    /// The address of the next word.
    fn here(&self) -> u32 {
        self.address.wrapping_add(2 * self.words.len() as u32)
    }

    fn word(&mut self) -> u16 {
        let word = self.machine.word(self.here()).unwrap_or(u16::MAX);
        self.words.push(word);
        word
    }

    fn name(&self, address: u32) -> String {
        self.machine.symbols.exactly(address).map_or_else(|| hex(address), str::to_owned)
    }

    /// For a number that may not be an address at all. Small ones are counts and masks far more often.
    fn constant(&self, value: u32) -> String {
        const FIRST_LIKELY_ADDRESS: u32 = 0x1000;
        if value < FIRST_LIKELY_ADDRESS { hex(value) } else { self.name(value) }
    }
}

fn hex(value: u32) -> String {
    if value < 10 { value.to_string() } else { format!("${value:X}") }
}

fn line(mnemonic: &str, operands: &[String]) -> String {
    format!("{mnemonic:<7} {}", operands.join(",")).trim_end().to_owned()
}

impl Inspector<'_> {
    pub fn disassemble(&self, processor: Processor, address: u32) -> Disassembled {
        let mut code = Code { machine: self, address: address & !1, words: Vec::new() };
        let text = match processor.unit() {
            Some(unit) => risc::instruction(unit, &mut code),
            None => m68k::instruction(&mut code),
        };
        Disassembled { address: code.address, words: code.words, text }
    }

    /// The instructions from `address` on.
    pub fn listing(&self, processor: Processor, address: u32) -> impl Iterator<Item = Disassembled> {
        let first = self.disassemble(processor, address);
        std::iter::successors(Some(first), move |last| Some(self.disassemble(processor, last.next())))
    }

    /// Where to start a listing that has `count` instructions before `address`. Code cannot be read backwards, but
    /// a reading that starts well before falls into step with it.
    pub fn lead_in(&self, processor: Processor, address: u32, count: usize) -> u32 {
        let earliest = address.saturating_sub(LONGEST * (count as u32 + 4)) & !1;
        let reading = |start| {
            let starts = self.listing(processor, start).map(|row| row.address);
            let starts: Vec<_> = starts.take_while(|at| (start..=address).contains(at)).collect();
            (starts.last() == Some(&address)).then(|| starts[starts.len().saturating_sub(count + 1)])
        };
        (earliest..address).step_by(2).find_map(reading).unwrap_or(address)
    }
}
