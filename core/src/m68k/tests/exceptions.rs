//! Interrupts, trace, faults, and the order among them.

use super::*;
use crate::m68k::exceptions::vector;

const START: u16 = PROGRAM as u16;

fn with_sr(sr: u16, program: &[u16]) -> Machine {
    let mut machine = Machine::new(program);
    machine.cpu.set_sr(sr);
    machine
}

#[test]
fn an_interrupt_waits_until_the_mask_is_below_its_level() {
    // move #$2100,sr in the middle of one run
    let mut machine = with_sr(0x2200, &[NOP, 0x46FC, 0x2100, NOP]);
    machine.board.level = 2;
    let start = machine.cpu.clock;
    machine.run_until(start + 2 * (4 + 16) + 1, false);
    assert_eq!(machine.cpu.clock - start, 2 * (4 + 16 + 44));
    assert_eq!((machine.cpu.pc(), machine.cpu.sr()), (handler(AUTOVECTOR_0 + 2), 0x2200));
    assert_eq!(machine.stack(), [0x2100, 0, START + 6]);
}

#[test]
fn an_interrupt_in_user_mode_uses_the_supervisor_stack_and_returns() {
    let mut machine = with_sr(0x0015, &[NOP]);
    machine.cpu.registers[SP] = 0x5000;
    machine.board.level = 2;
    machine.step();
    assert_eq!(machine.cpu.stacks(), [0x5000, STACK - 6]);
    assert_eq!([machine.step(), machine.step()], [4, 20]);
    assert_eq!((machine.cpu.pc(), machine.cpu.sr(), machine.cpu.registers[SP]), (PROGRAM, 0x0015, 0x5000));
}

#[test]
fn level_seven_ignores_the_mask_once_for_each_rise() {
    let mut machine = Machine::new(&[NOP; 4]);
    machine.board.holds_level = true;
    let cycles = [7, 7, 7, 7, 0, 7].map(|level| {
        machine.board.level = level;
        machine.step()
    });
    assert_eq!(cycles, [44, 4, 20, 4, 4, 44]);
}

#[test]
fn stop_passes_the_time_until_an_interrupt() {
    let mut machine = Machine::new(&[STOP, 0x2100]);
    machine.board.level = 1;
    machine.run_until(1001, false);
    assert_eq!((machine.cpu.is_stopped(), machine.cpu.clock), (true, 1001));
    machine.board.level = 2;
    assert_eq!((machine.step(), machine.cpu.is_stopped()), (44, false));
    assert_eq!(machine.stack(), [0x2100, 0, START + 4]);
}

#[test]
fn trace_follows_an_instruction_that_began_with_the_bit_set() {
    // ori #$8000,sr is not traced; the STOP is, although it clears the bit.
    let mut machine = Machine::new(&[0x007C, 0x8000, STOP, 0x2700]);
    assert_eq!([(); 3].map(|()| machine.step()), [20, 4, 34]);
    assert_eq!((machine.cpu.pc(), machine.cpu.is_stopped()), (handler(vector::TRACE), false));
    assert_eq!(machine.stack(), [0x2700, 0, START + 8]);
}

#[test]
fn a_trap_comes_before_its_trace_and_that_before_an_interrupt() {
    let mut machine = with_sr(0xA000, &[0x4E41]);
    machine.step();
    machine.board.level = 2;
    assert_eq!([machine.step(), machine.step()], [34, 44]);
    let (trace, trap) = (handler(vector::TRACE) as u16, handler(vector::TRAP_0 + 1) as u16);
    assert_eq!(machine.stack(), [0x2000, 0, trace, 0x2000, 0, trap, 0xA000, 0, START + 2]);
}

#[test]
fn a_refused_instruction_stacks_its_own_address_and_is_not_traced() {
    let cases = [
        (0x4AFC, vector::ILLEGAL),
        (0xA000, vector::LINE_A),
        (0xFFFF, vector::LINE_F),
        (RTE, vector::PRIVILEGE),
    ];
    for (opcode, vector) in cases {
        let mut machine = with_sr(0x8000, &[opcode]);
        assert_eq!([machine.step(), machine.step()], [34, 4]);
        assert_eq!((machine.cpu.pc(), machine.stack()), (handler(vector) + 2, vec![0x8000, 0, START]));
    }
}

#[test]
fn division_by_zero_returns_to_the_next_instruction() {
    // divu #0,d0
    let mut machine = with_sr(0x2701, &[0x80FC, 0]);
    machine.cpu.registers[0] = 0x1234_5678;
    assert_eq!((machine.step(), machine.cpu.pc()), (38 + 4, handler(vector::ZERO_DIVIDE)));
    assert_eq!((machine.cpu.registers[0], machine.stack()), (0x1234_5678, vec![0x2700, 0, START + 4]));
}

#[test]
fn an_address_error_stacks_seven_words_and_is_not_traced() {
    // tst.w (a0)
    let mut machine = with_sr(0x8000, &[0x4A50]);
    machine.cpu.registers[8] = 0x1234_5679;
    machine.step();
    machine.step();
    assert_eq!(machine.cpu.pc(), handler(vector::ADDRESS_ERROR) + 2);
    assert_eq!(machine.stack(), [0x4A51, 0x1234, 0x5679, 0x4A50, 0x8000, 0, START + 2]);
}

#[test]
fn an_odd_handler_is_an_address_error() {
    let mut machine = Machine::new(&[0x4AFC]);
    machine.board.put(4 * u32::from(vector::ILLEGAL), &[0, 0x3001]);
    machine.step();
    assert_eq!(machine.cpu.pc(), handler(vector::ADDRESS_ERROR));
    assert_eq!(machine.stack()[..3], [0x4AFE, 0, 0x3001]);
}

#[test]
fn a_double_fault_halts_for_good() {
    let faults: [fn(&mut Machine); 3] = [
        |machine| machine.cpu.registers[SP] += 1,
        |machine| machine.board.put(4 * u32::from(vector::ADDRESS_ERROR), &[0, 0x3001]),
        |machine| machine.cpu.set_pc(PROGRAM + 1),
    ];
    for fault in faults {
        // tst.w $1.w
        let mut machine = Machine::new(&[0x4A78, 1]);
        fault(&mut machine);
        machine.step();
        let reads = machine.board.reads;
        machine.board.level = 7;
        machine.run_until(5000, false);
        assert_eq!((machine.cpu.is_stopped(), machine.cpu.clock, machine.board.reads), (true, 5000, reads));
    }
}
