//! Skipping idle loops, cutting runs, and saving and loading must change nothing.

use fastrand::Rng;

use super::*;
use crate::state::Reader;

const HALF_LINE: Tick = 845;
const EVENTS: u16 = EVENT_COUNT as u16;

/// Loops that can be skipped, at least for some values of the registers.
const IDLE_LOOPS: [&[u16]; 8] = [
    &[0xB078, EVENTS, 0x66FA],         // cmp.w EVENTS.w,d0; bne
    &[0x3238, EVENTS, 0xB041, 0x6AF8], // move.w EVENTS.w,d1; cmp.w d1,d0; bpl
    &[0x4A78, 0x6000, 0x67FA],         // tst.w $6000.w; beq
    &[0x60FE],                         // bra *
    &[NOP, 0x4EFA, 0xFFFC],            // nop; jmp (pc)
    &[0x51CA, 0xFFFE],                 // dbra d2,*
    &[0x5383, 0x66FC],                 // subq.l #1,d3; bne
    &[0x5344, 0x66FC],                 // subq.w #1,d4; bne
];

/// Loops that come close to those.
const OTHER_LOOPS: [&[u16]; 8] = [
    &[0x5305, 0x66FC],                         // subq.b #1,d5; bne
    &[0x5545, 0x66FC],                         // subq.w #2,d5; bne
    &[0x534A, 0x66FC],                         // subq.w #1,a2; bne
    &[0x57CA, 0xFFFE],                         // dbeq d2,*
    &[0x0C42, 9, 0x57CA, 0xFFFA],              // cmpi.w #9,d2; dbeq d2
    &[0x5278, 0x6002, 0x6AFA],                 // addq.w #1,$6002.w; bpl
    &[0xC141, 0xB078, EVENTS, 0x66F8],         // exg d0,d1; cmp.w EVENTS.w,d0; bne
    &[0x51CA, 0xFFFE, 0x7405, 0x51CB, 0xFFF8], // dbra d2,*; moveq #5,d2; dbra d3
];

/// A few loops in a row, and an interrupt handler that lets the program out of most of them.
fn looping_machine(rng: &mut Rng) -> Machine {
    let loops = [IDLE_LOOPS, OTHER_LOOPS].concat();
    let mut program: Vec<u16> = (0..3).flat_map(|_| loops[rng.usize(..loops.len())]).copied().collect();
    program.extend([STOP, 0x2000, 0x4EF8, PROGRAM as u16]);
    let mut machine = Machine::new(&program);
    // not.w $6000.w
    machine.board.put(handler(AUTOVECTOR_0 + 2), &[0x4678, 0x6000, RTE]);
    machine.cpu.set_sr(0x2000 | rng.u16(..32) | if rng.u8(..16) == 0 { 0x8000 } else { 0 });
    for register in &mut machine.cpu.registers[..SP] {
        *register = rng.u32(..60) + rng.choice([0, 0, 0, 0x80, 0x8000, 0x1_0000, 0x8000_0000]).unwrap();
    }
    machine
}

/// Random instructions, with handlers that step over whatever raised the exception.
fn random_machine(rng: &mut Rng) -> Machine {
    let mut machine = Machine::new(&[]);
    rng.fill(&mut machine.board.memory[0x400..]);
    for vector in 2..48 {
        // addq.w #2,d7; andi.w #$7FFE,d7; lea STACK.w,sp; movea.w d7,a6; jmp (a6)
        machine.board.put(handler(vector), &[0x5447, 0x0247, 0x7FFE, 0x4FF8, STACK as u16, 0x3C47, 0x4ED6]);
    }
    machine.cpu.registers[..SP].fill_with(|| rng.u32(..) & !1);
    machine
}

/// Runs a machine to a series of events, plainly and by `other_way`, and compares the two at each.
fn assert_equivalent(other_way: impl Fn(&mut Machine, Tick, &mut Rng)) {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut plain = if seed % 3 == 0 { random_machine(&mut rng) } else { looping_machine(&mut rng) };
        plain.board.wait_states = rng.u64(..4);
        plain.board.event_period = rng.u64(50..2000);
        let mut other = plain.clone();
        let mut time = 0;
        for _ in 0..40 {
            time += rng.u64(1..2 * HALF_LINE);
            plain.run_until(time, false);
            other_way(&mut other, time, &mut rng);
            assert_eq!(plain.saved_cpu(), other.saved_cpu(), "seed {seed}, tick {time}");
            assert_eq!(plain.board.writes, other.board.writes, "seed {seed}, tick {time}");

            let (lost_time, interrupt) = (rng.u64(..20), rng.u8(..6) == 0);
            for machine in [&mut plain, &mut other] {
                machine.cpu.clock += lost_time;
                machine.board.level |= 2 * u8::from(interrupt);
                machine.board.writes.clear();
            }
        }
    }
}

#[test]
fn skipping_idle_loops_changes_nothing() {
    assert_equivalent(|machine, time, _| machine.run_until(time, true));
}

#[test]
fn cutting_runs_changes_nothing() {
    assert_equivalent(|machine, time, rng| {
        while machine.cpu.clock < time {
            let longest = rng.choice([1, 30, 400]).unwrap();
            machine.run_until(time.min(machine.cpu.clock + rng.u64(..=longest)), rng.bool());
        }
    });
}

#[test]
fn saving_and_loading_changes_nothing() {
    assert_equivalent(|machine, time, _| {
        let state = machine.saved_cpu();
        machine.cpu = M68k::new(0, 0);
        machine.cpu.load(&mut Reader(&state)).unwrap();
        machine.run_until(time, false);
    });
}

#[test]
fn an_idle_loop_costs_at_most_three_laps_a_run() {
    for program in IDLE_LOOPS {
        let mut machine = Machine::new(program);
        machine.cpu.registers[..8].fill(0x7000);
        machine.board.reads = 0;
        for run in 1..=10 {
            machine.run_until(run * HALF_LINE, true);
        }
        let most_reads_a_lap = program.len() + 2;
        assert!(machine.board.reads <= 10 * 3 * most_reads_a_lap, "{program:X?}: {}", machine.board.reads);
    }
}

#[test]
fn every_opcode_runs_and_takes_time() {
    let mut rng = Rng::with_seed(68000);
    let mut machine = random_machine(&mut rng);
    let fresh = machine.cpu.clone();
    for opcode in 0..=u16::MAX {
        machine.cpu = M68k { opcode, lookahead: rng.u16(..), ..fresh.clone() };
        machine.cpu.set_sr(rng.u16(..));
        let extremes = [0, 1, 0xFFFF, 0x8000_0000, u32::MAX - 1, u32::MAX];
        machine
            .cpu
            .registers
            .fill_with(|| if rng.bool() { rng.u32(..) } else { rng.choice(extremes).unwrap() });
        assert!(machine.step() >= 4, "{opcode:04X}");
    }
}

#[test]
fn a_damaged_state_is_refused_or_runs() {
    let mut rng = Rng::with_seed(1993);
    let mut machine = random_machine(&mut rng);
    let (intact, mut refused) = (machine.saved_cpu(), 0);
    for _ in 0..2000 {
        let mut state = intact.clone();
        for _ in 0..8 {
            state[rng.usize(..intact.len())] = rng.u8(..);
        }
        if machine.cpu.load(&mut Reader(&state)).is_ok() {
            machine.run_until(HALF_LINE, true);
            assert!(machine.cpu.clock >= HALF_LINE);
        } else {
            refused += 1;
        }
    }
    assert!((1..2000).contains(&refused));
}
