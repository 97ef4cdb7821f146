//! The difference that the gateway makes to the stalls that were planned.
//!
//! [`super::pipeline`] times every load as a local one that does not wait. But a load from beyond the gateway takes
//! its register port when the data comes, not two ticks later; and while a load or store waits for the gateway, the
//! result before it lands. It is only a tick or two, but that decides whether the next request finds the bus still
//! granted, which is worth seven.
//!
//! So the pipeline is run over the next instructions each way, and the difference is settled in advance.

use super::decode::Instruction;
use super::local_ram::LocalRam;
use super::pipeline::{CROWDED, Pipeline, duration};
use super::table::{Form, Op, Unit};
use crate::clock::Tick;

/// The instruction before a load or store, that one, and as many as run before most loads' data has come.
const WINDOW: usize = 16;
/// Less than a jump takes, so that no loop can make time stand still.
const MOST_SLACK: i8 = 3;

/// What becomes of the instructions after a load or store: if it runs at once, and if it waits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, packed(2))]
pub struct Outlook {
    /// Bit `n`: a result that lands `n` ticks after the load or store holds one of them up.
    busy_ports: [u32; 2],
    /// The ticks of their planned stalls that do not happen.
    slack: [i8; 2],
}

impl Outlook {
    /// It follows from words that may have changed since the instruction was decoded.
    pub const OPEN: Self = Self { busy_ports: [0; 2], slack: [i8::MIN; 2] };
    pub const NONE: Self = Self { busy_ports: [0; 2], slack: [0; 2] };
}

/// One half of an [`Outlook`].
#[derive(Clone, Copy)]
pub struct Prospect {
    busy_ports: u32,
    slack: i8,
}

impl Prospect {
    /// The time from which to count the instructions after a load or store that ran at `now`. `landings` are the
    /// ticks in which loads write their registers.
    #[inline(always)]
    pub fn settle(self, landings: [Tick; 2], now: Tick) -> Tick {
        let clashes = |tick: Tick| Tick::from(self.busy_ports >> tick.wrapping_sub(now).min(31) & 1);
        let now = if self.busy_ports == 0 { now } else { now + clashes(landings[0]) + clashes(landings[1]) };
        now.wrapping_add_signed(-i64::from(self.slack))
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The code that it follows from, and the bits of that which do not count. No load or store is a zero word, so
    /// the default fits nothing.
    code: [u64; 4],
    ignored: [u64; 4],
    outlook: Outlook,
    /// How many instructions after the load or store count.
    reach: u8,
}

/// Remembers two outlooks for each word, crowded and not, and checks the code each time. Not part of a state.
pub struct Slack(Box<[Entry]>);

impl Slack {
    pub fn new(unit: Unit) -> Self {
        Self(vec![Entry::default(); unit.ram_size() as usize].into())
    }

    /// It is asked before the load or store, which may lead to a change in the code.
    #[inline(always)]
    pub fn prospect(&mut self, unit: Unit, ram: &LocalRam, access: &Instruction, waited: bool) -> Prospect {
        let outlook = match access.outlook.slack[0] {
            i8::MIN => self.find(unit, ram, access).map_or(&Outlook::NONE, |entry| &entry.outlook),
            _ => &access.outlook,
        };
        Prospect {
            busy_ports: outlook.busy_ports[usize::from(waited)],
            slack: outlook.slack[usize::from(waited)],
        }
    }

    /// Gives the loads and stores of a block their outlooks, where those follow from the block's own words.
    pub fn foresee(&mut self, unit: Unit, ram: &LocalRam, code: &mut [Instruction]) {
        for index in 0..code.len() {
            let access = &code[index];
            let has_before = || index > 0 && code[index - 1].op != Op::Movei;
            if matches!(access.form(), Form::Load(_) | Form::Store(_))
                && access.outlook == Outlook::OPEN
                && (access.target & CROWDED == 0 || has_before())
                && let Some(entry) = self.find(unit, ram, access)
                && index + usize::from(entry.reach) < code.len()
            {
                code[index].outlook = entry.outlook;
            }
        }
    }

    /// `None` for code from elsewhere, in which the fetches hide every stall.
    #[inline(never)]
    fn find(&mut self, unit: Unit, ram: &LocalRam, access: &Instruction) -> Option<&Entry> {
        let offset = unit.ram_offset(access.address.wrapping_sub(2))?;
        let code = ram.bytes()[offset..].first_chunk()?;
        let crowded = access.target & CROWDED != 0;
        let entry = &mut self.0[offset + usize::from(crowded)];
        let differs = |part: usize| (quarters(code)[part] ^ entry.code[part]) & !entry.ignored[part];
        if differs(0) | differs(1) | differs(2) | differs(3) != 0 {
            entry.renew(unit, code, crowded);
        }
        Some(entry)
    }
}

impl Entry {
    #[cold]
    #[inline(never)]
    fn renew(&mut self, unit: Unit, code: &[u8; 2 * WINDOW], crowded: bool) {
        *self = Self::new(unit, code, crowded);
    }

    fn new(unit: Unit, code: &[u8; 2 * WINDOW], crowded: bool) -> Self {
        let word = |index: usize| u16::from_be_bytes(code.as_chunks().0[index]);
        let window: [_; WINDOW] = std::array::from_fn(|index| Instruction::decode(unit, word(index), 0));
        let [before, access, ref following @ ..] = window;
        let loads = matches!(access.form(), Form::Load(_));
        let ends_the_view = |next: &Instruction| {
            matches!(next.form(), Form::Load(_) | Form::Store(_))
                || next.is_jump()
                || next.op == Op::Movei
                || loads && next.awaits.contains(&access.target)
        };
        let following = following.split_inclusive(ends_the_view).next().unwrap_or_default();

        let after = |instructions: &[Instruction]| {
            let mut pipeline = Pipeline::EMPTY;
            instructions.iter().for_each(|&(mut instruction)| pipeline.issue(&mut instruction));
            pipeline
        };
        let drained = after(&[access]);
        let planned = if crowded { after(&[before, access]) } else { drained };
        let (planned_stalls, _) = run(planned, access, following);
        let ways = [planned, drained]
            .map(|actual| run(if loads { actual.without_loaded() } else { actual }, access, following));
        let outlook = Outlook {
            busy_ports: ways.map(|(_, busy_ports)| busy_ports),
            slack: ways.map(|(stalls, _)| (planned_stalls - stalls).clamp(-MOST_SLACK, MOST_SLACK)),
        };
        let mut ignored = [0xFF; 2 * WINDOW];
        ignored[if crowded { 0 } else { 2 }..2 * (2 + following.len())].fill(0);
        Self { code: quarters(code), ignored: quarters(&ignored), outlook, reach: following.len() as u8 }
    }
}

#[inline(always)]
fn quarters(bytes: &[u8; 2 * WINDOW]) -> [u64; 4] {
    std::array::from_fn(|part| u64::from_ne_bytes(bytes.as_chunks().0[part]))
}

/// The stalls of the instructions that follow `access`, and [`Outlook::busy_ports`].
fn run(mut pipeline: Pipeline, access: Instruction, following: &[Instruction]) -> (i8, u32) {
    let (mut stalls, mut tick, mut busy_ports) = (0, duration(access.op), 0);
    for &(mut instruction) in following {
        let (mut disturbed, mut twin) = (pipeline, instruction);
        pipeline.issue(&mut instruction);
        disturbed.land_unplanned(instruction.stall);
        disturbed.issue(&mut twin);
        tick += instruction.stall;
        if twin.stall > instruction.stall && tick < 31 {
            busy_ports |= 1 << tick;
        }
        tick += duration(instruction.op);
        stalls += instruction.stall as i8;
    }
    (stalls, busy_ports)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOP: (Op, u8, u8) = (Op::Nop, 0, 0);
    const LOAD: (Op, u8, u8) = (Op::Load, 12, 8);
    const STEP: (Op, u8, u8) = (Op::Addqt, 4, 12);

    fn outlook(code: &[(Op, u8, u8)], crowded: bool) -> Outlook {
        let words: [_; WINDOW] = std::array::from_fn(|index| {
            let (op, source, target) = code.get(index).copied().unwrap_or(NOP);
            op.definition().encode(source, target).to_be_bytes()
        });
        Entry::new(Unit::Gpu, words.as_flattened().try_into().unwrap(), crowded).outlook
    }

    #[test]
    fn a_load_from_outside_takes_no_port_two_ticks_later() {
        assert_eq!(outlook(&[NOP, LOAD, STEP, (Op::Add, 6, 2), LOAD], false).slack[0], 2);
        assert_eq!(outlook(&[NOP, LOAD, STEP, (Op::Addq, 6, 2), LOAD], false).slack[0], 0);
    }

    #[test]
    fn the_result_before_a_store_lands_while_that_waits() {
        let code = [(Op::Addq, 1, 3), (Op::Store, 13, 17), (Op::Add, 16, 13)];
        assert_eq!(outlook(&code, true).slack, [0, 1]);
    }

    #[test]
    fn data_that_lands_beside_another_result_costs_a_tick() {
        let code = [NOP, LOAD, STEP, NOP, NOP, NOP, (Op::Add, 6, 2), (Op::Or, 8, 8), STEP, NOP, NOP];
        assert_eq!({ outlook(&code, false).busy_ports }[0], 1 << 3 | 1 << 5 | 1 << 6);
    }

    #[test]
    fn a_delay_slot_changes_nothing() {
        let mut pipeline = Pipeline::EMPTY;
        let [_, load] = [(Op::Jr, 4, 0), LOAD].map(|(op, source, target)| {
            let mut instruction = Instruction::decode(Unit::Gpu, op.definition().encode(source, target), 0);
            pipeline.issue(&mut instruction);
            instruction
        });
        assert_eq!(load.outlook, Outlook::NONE);
    }
}
