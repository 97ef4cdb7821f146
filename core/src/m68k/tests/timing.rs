//! The prefetch queue, and the extremes of multiplication and division, which random vectors miss.

use super::*;

#[test]
fn a_write_to_a_word_already_fetched_is_not_seen() {
    const MOVEQ_1_D1: u16 = 0x7201;
    // move.w d0,(a0), aimed at the next instruction and then at the one after
    for (offset, d1) in [(2, 0), (4, 1)] {
        let mut machine = Machine::new(&[0x3080, NOP, NOP]);
        machine.cpu.registers[0] = MOVEQ_1_D1.into();
        machine.cpu.registers[8] = PROGRAM + offset;
        let cycles = [(); 3].map(|()| machine.step());
        assert_eq!((cycles, machine.cpu.registers[1]), ([8, 4, 4], d1));
    }
}

#[test]
fn multiplication_and_division_at_their_limits() {
    // Each is `op d1,d0`.
    let (mulu, muls, divu, divs) = (0xC0C1, 0xC1C1, 0x80C1, 0x81C1);
    let cases = [
        (mulu, 0xFFFF, 0, 0, false, 38),
        (mulu, 0xFFFF, 0xFFFF, 0xFFFE_0001, false, 70),
        (muls, 0x8000, 0x8000, 0x4000_0000, false, 40),
        (muls, 0xFFFF, 0x5555, 0xFFFF_AAAB, false, 70),
        (divu, 0, 1, 0, false, 136),
        (divu, 0xFFFE_FFFF, 0xFFFF, 0xFFFE_FFFF, false, 76),
        (divu, 0x1_0000, 1, 0x1_0000, true, 10),
        (divs, 0xFFFF_8000, 1, 0x8000, false, 154),
        (divs, 0x8000, 1, 0x8000, true, 148),
        (divs, 0xFFFF_FFFF, 2, 0xFFFF_0000, false, 156),
        (divs, 0x8000_0000, 0xFFFF, 0x8000_0000, true, 18),
    ];
    for (opcode, d0, d1, result, overflow, cycles) in cases {
        let mut machine = Machine::new(&[opcode]);
        machine.cpu.registers[..2].copy_from_slice(&[d0, d1]);
        let outcome = (machine.step(), machine.cpu.registers[0], machine.cpu.flags.overflow);
        assert_eq!(outcome, (cycles, result, overflow), "{opcode:X} on {d0:X} and {d1:X}");
    }
}

/// Cycle counts from the manual's tables.
#[test]
fn forms_that_random_opcodes_seldom_have() {
    let cases: [(&[u16], _, _, _); 6] = [
        (&[0x6000, 0x0010], 10, 0x12, "bra.w"),
        (&[0x6700, 0x0010], 12, 4, "beq.w, not taken"),
        (&[0x6100, 0x0010], 18, 0x12, "bsr.w"),
        (&[0x51C8, 0x0010], 14, 4, "dbra, run out"),
        (&[0x4CD0, 0], 12, 4, "movem.l (a0) to no registers"),
        (&[0x23F9, 0, 0x3000, 0, 0x3004], 36, 10, "move.l between long addresses"),
    ];
    for (program, cycles, next, name) in cases {
        let mut machine = Machine::new(program);
        assert_eq!((machine.step(), machine.cpu.pc()), (cycles, PROGRAM + next), "{name}");
    }
}
