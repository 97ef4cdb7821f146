//! Runs the SingleStepTests single-instruction vectors on the 68000, from a folder of `<NAME>.json.gz` files.
//!
//! A case passes if the registers, the prefetch queue, memory and the cycle count are right, and every bus
//! cycle has the right direction, address, size, data and starting time.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use onca_core::Tick;
use onca_core::bus::CpuBus;
use onca_core::m68k::M68k;
use serde_json::Value;

const TICKS_PER_CYCLE: Tick = 2;
const FAILURES_SHOWN_PER_FILE: usize = 3;
const REGISTERS: [&str; 15] =
    ["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6"];

pub fn run(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.to_string_lossy().ends_with(".json.gz"));
    files.sort();
    ensure!(!files.is_empty(), "{} has no .json.gz files", folder.display());

    let (mut total, mut failed) = (0, 0);
    for file in &files {
        let cases = read_cases(file).with_context(|| format!("cannot read {}", file.display()))?;
        let failures: Vec<_> = cases
            .iter()
            .map(|case| (&case.name, case.differences()))
            .filter(|(_, wrong)| !wrong.is_empty())
            .collect();
        if !failures.is_empty() {
            println!("{}: {} of {} cases fail", file.display(), failures.len(), cases.len());
        }
        for (name, differences) in failures.iter().take(FAILURES_SHOWN_PER_FILE) {
            println!("  {name}\n    {}", differences.join("\n    "));
        }
        total += cases.len();
        failed += failures.len();
    }
    println!(
        "{} of {total} cases in {} files pass in registers, memory, cycle count and bus order",
        total - failed,
        files.len()
    );
    ensure!(failed == 0, "{failed} cases fail");
    Ok(())
}

fn read_cases(file: &Path) -> Result<Vec<Case>> {
    let mut json = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(file)?).read_to_end(&mut json)?;
    list(&serde_json::from_slice(&json)?)?.iter().map(Case::parse).collect()
}

fn list(value: &Value) -> Result<&Vec<Value>> {
    value.as_array().with_context(|| format!("expected a list, found {value}"))
}

fn number<T: TryFrom<u64>>(value: &Value) -> Result<T> {
    let number = value.as_u64().and_then(|number| number.try_into().ok());
    number.with_context(|| format!("expected a number in range, found {value}"))
}

struct State {
    registers: Vec<u32>,
    stacks: [u32; 2],
    sr: u16,
    /// The address of the first word in the queue.
    pc: u32,
    queue: [u16; 2],
    memory: BTreeMap<u32, u8>,
}

impl State {
    fn parse(state: &Value) -> Result<Self> {
        let byte = |pair: &Value| Ok((number(&pair[0])?, number(&pair[1])?));
        Ok(Self {
            registers: REGISTERS.iter().map(|name| number(&state[name])).collect::<Result<_>>()?,
            stacks: [number(&state["usp"])?, number(&state["ssp"])?],
            sr: number(&state["sr"])?,
            pc: number::<u32>(&state["pc"])?.wrapping_sub(4),
            queue: [number(&state["prefetch"][0])?, number(&state["prefetch"][1])?],
            memory: list(&state["ram"])?.iter().map(byte).collect::<Result<_>>()?,
        })
    }
}

#[derive(Debug, PartialEq)]
enum Transfer {
    ReadByte(u8),
    ReadWord(u16),
    WriteByte(u8),
    WriteWord(u16),
}

#[derive(Debug, PartialEq)]
struct BusCycle {
    starts: Tick,
    address: u32,
    transfer: Transfer,
}

/// Idle cycles, and accesses that raise an address error, show as gaps in time.
fn parse_bus_cycles(transactions: &Value) -> Result<Vec<BusCycle>> {
    let (mut cycles, mut starts) = (Vec::new(), 0);
    for transaction in list(transactions)? {
        if let Some(kind @ ("r" | "w")) = transaction[0].as_str() {
            let data: u16 = number(&transaction[5])?;
            let odd = transaction[6] == 0;
            let byte = data.to_be_bytes()[usize::from(odd)];
            let transfer = match (kind, transaction[4] == ".b") {
                ("r", true) => Transfer::ReadByte(byte),
                ("r", false) => Transfer::ReadWord(data),
                (_, true) => Transfer::WriteByte(byte),
                (_, false) => Transfer::WriteWord(data),
            };
            cycles.push(BusCycle {
                starts,
                address: number::<u32>(&transaction[3])? | u32::from(odd),
                transfer,
            });
        }
        starts += Tick::from(number::<u16>(&transaction[1])?);
    }
    Ok(cycles)
}

struct Case {
    name: String,
    before: State,
    after: State,
    length: Tick,
    bus_cycles: Vec<BusCycle>,
}

impl Case {
    fn parse(case: &Value) -> Result<Self> {
        Ok(Self {
            name: case["name"].as_str().context("a case has no name")?.to_owned(),
            before: State::parse(&case["initial"])?,
            after: State::parse(&case["final"])?,
            length: number(&case["length"])?,
            bus_cycles: parse_bus_cycles(&case["transactions"])?,
        })
    }

    fn execute(&self) -> (M68k, Recorder) {
        let mut bus = Recorder { memory: self.before.memory.clone(), cycles: Vec::new() };
        let mut cpu = M68k::new(self.before.pc, 0);
        // The first run only fills the prefetch queue.
        cpu.run(&mut bus, false);
        bus.cycles.clear();
        cpu.clock = 0;
        cpu.registers[..REGISTERS.len()].copy_from_slice(&self.before.registers);
        cpu.set_sr(self.before.sr);
        cpu.set_stacks(self.before.stacks);
        cpu.run(&mut bus, false);
        (cpu, bus)
    }

    fn differences(&self) -> Vec<String> {
        let (cpu, bus) = self.execute();
        let after = &self.after;
        let registers = REGISTERS.iter().zip(cpu.registers).zip(&after.registers);
        let bytes = after.memory.iter().map(|(&address, &byte)| (address, bus.byte(address), byte));
        let mut steps = 0..bus.cycles.len().max(self.bus_cycles.len());
        [
            differs("usp and ssp", cpu.stacks(), after.stacks),
            differs("sr", cpu.sr(), after.sr),
            differs("pc", cpu.pc(), after.pc),
            differs("prefetch queue", cpu.prefetch_queue(), after.queue),
            differs("cycles", cpu.clock / TICKS_PER_CYCLE, self.length),
            steps.find_map(|step| differs("bus cycle", bus.cycles.get(step), self.bus_cycles.get(step))),
        ]
        .into_iter()
        .chain(registers.map(|((name, ours), &expected)| differs(name, ours, expected)))
        .chain(bytes.map(|(address, ours, expected)| differs("byte", (address, ours), (address, expected))))
        .flatten()
        .collect()
    }
}

fn differs<T: PartialEq + Debug>(what: &str, ours: T, expected: T) -> Option<String> {
    (ours != expected).then(|| format!("{what} (hex): {ours:X?}, expected {expected:X?}"))
}

/// Memory with no wait states, which notes each bus cycle and lets one instruction start.
struct Recorder {
    memory: BTreeMap<u32, u8>,
    cycles: Vec<BusCycle>,
}

impl Recorder {
    fn byte(&self, address: u32) -> u8 {
        self.memory.get(&address).copied().unwrap_or(0)
    }

    fn note(&mut self, now: &mut Tick, address: u32, transfer: Transfer) {
        self.cycles.push(BusCycle { starts: *now / TICKS_PER_CYCLE, address, transfer });
        *now += 4 * TICKS_PER_CYCLE;
    }
}

impl CpuBus for Recorder {
    fn fetch(&mut self, now: &mut Tick, address: u32) -> u16 {
        self.read_word(now, address)
    }

    fn read_word(&mut self, now: &mut Tick, address: u32) -> u16 {
        let word = u16::from_be_bytes([self.byte(address), self.byte(address + 1)]);
        self.note(now, address, Transfer::ReadWord(word));
        word
    }

    fn read_byte(&mut self, now: &mut Tick, address: u32) -> u8 {
        let byte = self.byte(address);
        self.note(now, address, Transfer::ReadByte(byte));
        byte
    }

    fn write_word(&mut self, now: &mut Tick, address: u32, value: u16) {
        self.memory.extend((address..).zip(value.to_be_bytes()));
        self.note(now, address, Transfer::WriteWord(value));
    }

    fn write_byte(&mut self, now: &mut Tick, address: u32, value: u8) {
        self.memory.insert(address, value);
        self.note(now, address, Transfer::WriteByte(value));
    }

    fn interrupt_level(&self) -> u8 {
        0
    }

    fn acknowledge_interrupt(&mut self, _: &mut Tick, _: u8) -> u8 {
        unreachable!("the vectors raise no interrupts")
    }

    fn deadline(&self) -> Tick {
        1
    }

    fn lap(&mut self) -> Tick {
        0
    }
}
