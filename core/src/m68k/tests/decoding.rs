//! Which opcodes exist.

use crate::m68k::{Operation, decode};

fn count(operations: &[Operation]) -> usize {
    (0..=u16::MAX).filter(|&opcode| operations.contains(&decode(opcode).operation)).count()
}

#[test]
fn instructions_have_the_forms_that_the_manual_lists() {
    use Operation::*;
    // How many values of the mode and register fields each category of addressing modes has.
    let (any, data, data_alterable, memory_alterable, control, control_alterable) = (61, 53, 50, 42, 28, 26);
    let sources = data + any + any;
    let (sizes, registers, quick_values) = (3, 8, 8);
    let to_memory = sizes * registers * memory_alterable;
    let immediate = sizes * data_alterable;
    let sums = sources * registers + to_memory + immediate + quick_values * immediate;
    let expected = [
        (&[Move][..], sources * data_alterable + 256 * registers),
        (&[Movea], 2 * any * registers),
        (&[Add, Sub], 2 * sums),
        (&[Adda, Suba], 2 * 2 * (any + quick_values) * registers),
        (&[And, Or], 2 * (sizes * data * registers + to_memory + immediate)),
        (&[Eor], (registers + 1) * immediate),
        (&[Cmp], sources * registers + immediate),
        (&[Cmpm], sizes * registers * registers),
        (&[Addx, Subx, Abcd, Sbcd], 2 * (sizes + 1) * 2 * registers * registers),
        (&[Clr, Neg, Negx, Not, Tst], 5 * sizes * data_alterable),
        (&[Mulu, Muls, Divu, Divs, Chk], 5 * data * registers),
        (&[Btst], data * registers + data - 1),
        (&[Bchg, Bclr, Bset], 3 * (registers + 1) * data_alterable),
        (&[Asl, Asr, Lsl, Lsr, Rol, Ror, Roxl, Roxr], 8 * (sizes * 16 * registers + memory_alterable)),
        (&[Lea, Pea, Jmp, Jsr], (registers + 3) * control),
        (&[MovemToMemory, MovemToRegisters], 2 * (control_alterable + control + 2 * registers)),
        (&[Scc, Tas, Nbcd, MoveFromSr], (16 + 3) * data_alterable),
        (&[MoveToStatus, AndToStatus, OrToStatus, EorToStatus], 2 * (data + 3)),
        (&[Exg], 3 * registers * registers),
    ];
    for (operations, forms) in expected {
        assert_eq!(count(operations), forms, "{operations:?}");
    }
}

#[test]
fn instructions_of_later_chips_are_illegal() {
    let later = [
        (0x42C0, "move ccr,d0"),
        (0x4E74, "rtd"),
        (0x4E7A, "movec"),
        (0x0E50, "moves"),
        (0x4848, "bkpt"),
        (0x49C0, "extb.l"),
        (0x4C00, "mulu.l"),
        (0x4C40, "divu.l"),
        (0x4808, "link.l"),
        (0x4100, "chk.l"),
        (0x4A48, "tst.w a0"),
        (0x0C7A, "cmpi.w #n,d(pc)"),
        (0x00D0, "cmp2"),
        (0x0CD0, "cas"),
        (0x51FC, "trapf"),
        (0x8140, "pack"),
        (0xE8D0, "bftst"),
    ];
    for (opcode, name) in later {
        assert_eq!(decode(opcode).operation, Operation::Illegal, "{name}");
    }
}
