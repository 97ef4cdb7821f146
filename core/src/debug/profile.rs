//! Where emulated time goes: for each instruction, and along one frame.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::logs::Begun;
use super::{Chip, Inspector, Processor, Symbols};
use crate::clock::{Region, Tick};
use crate::risc::Instruction;
pub use crate::risc::Wait;

/// Spans that are closer than this are drawn as one.
const GAP: Tick = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub runs: u64,
    /// All of its time, the waits included.
    pub ticks: Tick,
    /// By [`Wait`].
    pub waits: [Tick; Wait::ALL.len()],
}

impl Cost {
    fn add(&mut self, other: &Self) {
        self.runs += other.runs;
        self.ticks += other.ticks;
        self.waits.iter_mut().zip(other.waits).for_each(|(sum, ticks)| *sum += ticks);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Track {
    /// What a processor ran.
    Code(Chip),
    /// When a master had the bus. The 68000 has what the others leave.
    Bus(Chip),
}

impl std::fmt::Display for Track {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Code(chip) => write!(out, "{}", chip.name()),
            Self::Bus(chip) => write!(out, "bus: {}", chip.master_name()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub time: Range<Tick>,
    /// The routine that ran, or the instruction that started the blit.
    pub code: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub region: Region,
    pub frames: u32,
    pub ticks: Tick,
    /// By [`Processor`], and then by address.
    pub costs: [HashMap<u32, Cost>; 3],
    /// The first frame's time, and what was done in it.
    pub frame: Range<Tick>,
    pub timeline: BTreeMap<Track, Vec<Span>>,
}

/// Code with no label is taken in pages.
fn routine(symbols: &Symbols, address: u32) -> u32 {
    symbols.routine(address).filter(|(name, _)| !name.ends_with("_RAM")).map_or(address & !0xFF, |(_, at)| at)
}

impl Profile {
    /// The dearest first: instructions, or with `symbols` whole routines.
    pub fn ranking(&self, processor: Processor, symbols: Option<&Symbols>) -> Vec<(u32, Cost)> {
        let mut sums = BTreeMap::<u32, Cost>::new();
        for (&address, cost) in &self.costs[processor as usize] {
            sums.entry(symbols.map_or(address, |symbols| routine(symbols, address))).or_default().add(cost);
        }
        let mut rows: Vec<_> = sums.into_iter().collect();
        rows.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.ticks));
        rows
    }

    /// [`Self::ranking`] as lines of text, under a heading.
    pub fn table(
        &self,
        machine: &Inspector,
        processor: Processor,
        by_instruction: bool,
        rows: usize,
    ) -> Vec<String> {
        let waits = Wait::ALL.map(|wait| format!("{:>9}", format!("{wait:?}").to_lowercase())).concat();
        let heading =
            format!("{:>6} {:>9} {:>12}{waits}  {}", "time", "ticks", "instructions", processor.name());
        let ranking = self.ranking(processor, (!by_instruction).then_some(machine.symbols));
        let row = |(address, Cost { runs, ticks, waits }): (u32, Cost)| {
            let (share, waits) =
                (100.0 * ticks as f64 / self.ticks as f64, waits.map(|ticks| format!("{ticks:>9}")));
            let text = by_instruction.then(|| format!("  {}", machine.disassemble(processor, address).text));
            let place = machine.describe_code(address) + &text.unwrap_or_default();
            format!("{share:>5.1}% {ticks:>9} {runs:>12}{}  {place}", waits.concat())
        };
        [heading].into_iter().chain(ranking.into_iter().take(rows).map(row)).collect()
    }
}

pub(super) struct Profiler {
    profile: Profile,
    wanted: u32,
    began: Option<Tick>,
    /// When the 68000's last instruction ended, unless it was a STOP.
    cpu_left: Option<Tick>,
    blit: Option<u32>,
}

impl Profiler {
    pub fn new(frames: u32) -> Self {
        Self { profile: Profile::default(), wanted: frames.max(1), began: None, cpu_left: None, blit: None }
    }

    pub fn begin_frame(&mut self, machine: &Inspector) {
        (self.began, self.profile.region) = (Some(machine.now), machine.system.board.region);
    }

    /// Returns whether that was the last.
    pub fn end_frame(&mut self, now: Tick) -> bool {
        let (profile, Some(began)) = (&mut self.profile, self.began) else { return false };
        if profile.frames == 0 {
            profile.frame = began..now;
        }
        profile.ticks += now.saturating_sub(began);
        profile.frames += 1;
        profile.frames == self.wanted
    }

    pub fn finish(self) -> Profile {
        self.profile
    }

    #[inline(never)]
    pub fn instruction(
        &mut self,
        machine: &Inspector,
        processor: Processor,
        begun: &Begun,
        risc: Option<&Instruction>,
    ) {
        if self.began.is_none() {
            return;
        }
        let (mut start, mut waits) = (begun.time, [0; _]);
        if let Some((unit, instruction)) = processor.unit().zip(risc) {
            let risc = machine.risc(unit);
            waits = begun.poise.waits(risc, instruction);
            if let Some(transfer) = begun.poise.transfer(risc) {
                self.held_bus(processor.chip(), transfer);
            }
        } else {
            // What other masters took from the 68000 comes out between its instructions.
            let running = machine.is_running(processor).then_some(machine.now);
            start = std::mem::replace(&mut self.cpu_left, running).unwrap_or(start).min(start);
            waits[Wait::Bus as usize] = begun.time - start;
        }
        let cost = Cost { runs: 1, ticks: machine.now.saturating_sub(start), waits };
        self.profile.costs[processor as usize].entry(begun.pc).or_default().add(&cost);
        if self.profile.frames == 0 {
            let code = Some(routine(machine.symbols, begun.pc));
            self.extend(Track::Code(processor.chip()), Span { time: start..machine.now, code });
        }
    }

    pub fn blit_started(&mut self, pc: u32) {
        self.blit = Some(pc);
    }

    pub fn held_bus(&mut self, master: Chip, time: Range<Tick>) {
        self.extend(Track::Bus(master), Span { time, code: self.blit.filter(|_| master == Chip::Blitter) });
    }

    fn extend(&mut self, track: Track, mut span: Span) {
        if self.began.is_none() || self.profile.frames > 0 {
            return;
        }
        let spans = self.profile.timeline.entry(track).or_default();
        span.time.start = span.time.start.max(spans.last().map_or(0, |last| last.time.end));
        match spans.last_mut() {
            _ if span.time.is_empty() => {}
            Some(last) if last.code == span.code && span.time.start <= last.time.end + GAP => {
                last.time.end = span.time.end
            }
            _ => spans.push(span),
        }
    }
}
