//! From an opcode to an [`Instruction`], after the operation code map in Motorola's programmer's manual.

use super::Operation::{self, *};
use super::Size::{self, Byte, Long, Word};
use super::{A0, Instruction, Mode, Operand};

const ABSENT: Operand = Operand { mode: Mode::Absent, field: 0 };
const IMMEDIATE: Operand = Operand { mode: Mode::Immediate, field: 0 };

// The manual's categories of addressing modes. A mode must be in all that an instruction asks for.
const ANY: u8 = 0;
const DATA: u8 = 1;
const MEMORY: u8 = 2;
const CONTROL: u8 = 4;
const ALTERABLE: u8 = 8;

/// Whatever the 68000 does not have is [`Operation::Illegal`].
pub fn decode(opcode: u16) -> Instruction {
    let opcode = Opcode(opcode);
    let instruction = match opcode.0 >> 12 {
        0x0 => opcode.bits_and_immediates(),
        0x1 => opcode.moves(Byte),
        0x2 => opcode.moves(Long),
        0x3 => opcode.moves(Word),
        0x4 => opcode.miscellaneous(),
        0x5 => opcode.quick_and_conditional(),
        0x6 => opcode.branches(),
        0x7 if !opcode.bit(8) => two(Move, Long, quick(opcode.0 as u8), data(opcode.upper())),
        0x8 => opcode.logic(Or, Sbcd, [Divu, Divs]),
        0x9 => opcode.arithmetic(Sub, Subx, Suba),
        0xA => bare(LineA),
        0xB => opcode.comparisons(),
        0xC => opcode.exchanges().or(opcode.logic(And, Abcd, [Mulu, Muls])),
        0xD => opcode.arithmetic(Add, Addx, Adda),
        0xE => opcode.shifts(),
        0xF => bare(LineF),
        _ => None,
    };
    instruction.unwrap_or(Instruction { operation: Illegal, size: Word, source: ABSENT, destination: ABSENT })
}

type Decoded = Option<Instruction>;

/// No instruction works on a byte of an address register.
fn two(operation: Operation, size: Size, source: Operand, destination: Operand) -> Decoded {
    let is_address = |operand: Operand| operand.mode == Mode::Register && operand.register() >= A0;
    let exists = size != Byte || !(is_address(source) || is_address(destination));
    exists.then_some(Instruction { operation, size, source, destination })
}

fn from(operation: Operation, size: Size, source: Operand) -> Decoded {
    two(operation, size, source, ABSENT)
}

fn on(operation: Operation, size: Size, destination: Operand) -> Decoded {
    two(operation, size, ABSENT, destination)
}

fn bare(operation: Operation) -> Decoded {
    on(operation, Word, ABSENT)
}

fn data(number: u8) -> Operand {
    Operand { mode: Mode::Register, field: number }
}

fn address(number: u8) -> Operand {
    through(Mode::Register, number)
}

fn through(mode: Mode, address_register: u8) -> Operand {
    Operand { mode, field: A0 as u8 + address_register }
}

fn quick(value: u8) -> Operand {
    Operand { mode: Mode::Quick, field: value }
}

fn effective_address(mode: u8, register: u8, required: u8) -> Option<Operand> {
    let (mode, categories) = match (mode, register) {
        (0, _) => return ((DATA | ALTERABLE) & required == required).then_some(data(register)),
        (1, _) => (Mode::Register, ALTERABLE),
        (2, _) => (Mode::Indirect, DATA | MEMORY | CONTROL | ALTERABLE),
        (3, _) => (Mode::PostIncrement, DATA | MEMORY | ALTERABLE),
        (4, _) => (Mode::PreDecrement, DATA | MEMORY | ALTERABLE),
        (5, _) => (Mode::Displacement, DATA | MEMORY | CONTROL | ALTERABLE),
        (6, _) => (Mode::Indexed, DATA | MEMORY | CONTROL | ALTERABLE),
        (7, 0) => (Mode::AbsoluteWord, DATA | MEMORY | CONTROL | ALTERABLE),
        (7, 1) => (Mode::AbsoluteLong, DATA | MEMORY | CONTROL | ALTERABLE),
        (7, 2) => (Mode::PcDisplacement, DATA | MEMORY | CONTROL),
        (7, 3) => (Mode::PcIndexed, DATA | MEMORY | CONTROL),
        (7, 4) => (Mode::Immediate, DATA | MEMORY),
        _ => return None,
    };
    (categories & required == required).then_some(through(mode, register))
}

/// Below its top four bits an opcode is four octal digits: `upper`, `opmode`, `mode` and `lower`.
#[derive(Clone, Copy)]
struct Opcode(u16);

impl Opcode {
    fn upper(self) -> u8 {
        (self.0 >> 9) as u8 & 7
    }

    fn opmode(self) -> u8 {
        (self.0 >> 6) as u8 & 7
    }

    fn mode(self) -> u8 {
        (self.0 >> 3) as u8 & 7
    }

    fn lower(self) -> u8 {
        self.0 as u8 & 7
    }

    fn bit(self, number: u32) -> bool {
        self.0 >> number & 1 != 0
    }

    fn size(self) -> Option<Size> {
        Size::ALL.get(usize::from(self.opmode() & 3)).copied()
    }

    fn word_or_long(self, bit: u32) -> Size {
        if self.bit(bit) { Long } else { Word }
    }

    fn operand(self, required: u8) -> Option<Operand> {
        effective_address(self.mode(), self.lower(), required)
    }

    fn one_to_eight(self) -> Operand {
        quick(if self.upper() == 0 { 8 } else { self.upper() })
    }

    fn bits_and_immediates(self) -> Decoded {
        let register = data(self.upper());
        let memory = through(Mode::Displacement, self.lower());
        let (operation, to_status) = match (self.upper(), self.opmode(), self.mode()) {
            (_, 4 | 5, 1) => return two(Movep, self.word_or_long(6), memory, register),
            (_, 6 | 7, 1) => return two(Movep, self.word_or_long(6), register, memory),
            (_, 4.., _) => return self.single_bit(register),
            (4, ..) if self.operand(ANY)?.mode != Mode::Immediate => return self.single_bit(IMMEDIATE),
            (0, ..) => (Or, Some(OrToStatus)),
            (1, ..) => (And, Some(AndToStatus)),
            (2, ..) => (Sub, None),
            (3, ..) => (Add, None),
            (5, ..) => (Eor, Some(EorToStatus)),
            (6, ..) => (Cmp, None),
            _ => return None,
        };
        match (self.operand(ANY)?.mode, self.size()?) {
            (Mode::Immediate, size @ (Byte | Word)) => from(to_status?, size, IMMEDIATE),
            (_, size) => two(operation, size, IMMEDIATE, self.operand(DATA | ALTERABLE)?),
        }
    }

    fn single_bit(self, number: Operand) -> Decoded {
        let operation = [Btst, Bchg, Bclr, Bset][usize::from(self.opmode() & 3)];
        let target = self.operand(if operation == Btst { DATA } else { DATA | ALTERABLE })?;
        two(operation, if target.mode == Mode::Register { Long } else { Byte }, number, target)
    }

    fn moves(self, size: Size) -> Decoded {
        let operation = if self.opmode() == 1 { Movea } else { Move };
        two(operation, size, self.operand(ANY)?, effective_address(self.opmode(), self.upper(), ALTERABLE)?)
    }

    fn miscellaneous(self) -> Decoded {
        let alter = |operation, size| on(operation, size, self.operand(DATA | ALTERABLE)?);
        let size = self.word_or_long(6);
        match (self.upper(), self.opmode(), self.mode()) {
            (register, 6, _) => two(Chk, Word, self.operand(DATA)?, data(register)),
            (register, 7, _) => two(Lea, Long, self.operand(CONTROL)?, address(register)),
            (kind @ 0..=3, 0..=2, _) => alter([Negx, Clr, Neg, Not][usize::from(kind)], self.size()?),
            (0, 3, _) => alter(MoveFromSr, Word),
            (2, 3, _) => from(MoveToStatus, Byte, self.operand(DATA)?),
            (3, 3, _) => from(MoveToStatus, Word, self.operand(DATA)?),
            (4, 0, _) => alter(Nbcd, Byte),
            (4, 1, 0) => alter(Swap, Long),
            (4, 1, _) => from(Pea, Long, self.operand(CONTROL)?),
            (4, 2 | 3, 0) => alter(Ext, size),
            (4, 2 | 3, 4) => on(MovemToMemory, size, self.operand(ANY)?),
            (4, 2 | 3, _) => on(MovemToMemory, size, self.operand(CONTROL | ALTERABLE)?),
            (5, 0..=2, _) => from(Tst, self.size()?, self.operand(DATA | ALTERABLE)?),
            (5, 3, _) => alter(Tas, Byte),
            (6, 2 | 3, 3) => from(MovemToRegisters, size, self.operand(ANY)?),
            (6, 2 | 3, _) => from(MovemToRegisters, size, self.operand(CONTROL)?),
            (7, 1, 0 | 1) => from(Trap, Word, quick(self.0 as u8 & 15)),
            (7, 1, 2) => two(Link, Word, IMMEDIATE, address(self.lower())),
            (7, 1, 3) => on(Unlk, Long, address(self.lower())),
            (7, 1, 4) => from(MoveToUsp, Long, address(self.lower())),
            (7, 1, 5) => on(MoveFromUsp, Long, address(self.lower())),
            (7, 1, 6) if self.lower() == 2 => from(Stop, Word, IMMEDIATE),
            (7, 1, 6) => bare([Reset, Nop, Stop, Rte, Illegal, Rts, Trapv, Rtr][usize::from(self.lower())]),
            (7, 2, _) => from(Jsr, Long, self.operand(CONTROL)?),
            (7, 3, _) => from(Jmp, Long, self.operand(CONTROL)?),
            _ => None,
        }
    }

    fn quick_and_conditional(self) -> Decoded {
        let operation = match (self.size(), self.mode(), self.bit(8)) {
            (None, 1, _) => return two(Dbcc, Word, IMMEDIATE, data(self.lower())),
            (None, ..) => return on(Scc, Byte, self.operand(DATA | ALTERABLE)?),
            (_, 1, false) => Adda,
            (_, 1, true) => Suba,
            (.., false) => Add,
            (.., true) => Sub,
        };
        two(operation, self.size()?, self.one_to_eight(), self.operand(ALTERABLE)?)
    }

    fn branches(self) -> Decoded {
        let operation = match self.0 >> 8 & 15 {
            0 => Bra,
            1 => Bsr,
            _ => Bcc,
        };
        match self.0 as u8 {
            0 => from(operation, Word, IMMEDIATE),
            displacement => from(operation, Byte, quick(displacement)),
        }
    }

    fn logic(self, plain: Operation, decimal: Operation, [unsigned, signed]: [Operation; 2]) -> Decoded {
        let register = data(self.upper());
        match (self.opmode(), self.mode()) {
            (0..=2, _) => two(plain, self.size()?, self.operand(DATA)?, register),
            (3, _) => two(unsigned, Word, self.operand(DATA)?, register),
            (7, _) => two(signed, Word, self.operand(DATA)?, register),
            (4, 0 | 1) => self.multiple_precision(decimal),
            _ => two(plain, self.size()?, register, self.operand(MEMORY | ALTERABLE)?),
        }
    }

    fn arithmetic(self, plain: Operation, extended: Operation, on_address: Operation) -> Decoded {
        let register = data(self.upper());
        match (self.opmode(), self.mode()) {
            (0..=2, _) => two(plain, self.size()?, self.operand(ANY)?, register),
            (3 | 7, _) => two(on_address, self.word_or_long(8), self.operand(ANY)?, address(self.upper())),
            (_, 0 | 1) => self.multiple_precision(extended),
            _ => two(plain, self.size()?, register, self.operand(MEMORY | ALTERABLE)?),
        }
    }

    fn comparisons(self) -> Decoded {
        match (self.opmode(), self.mode()) {
            (4..=6, 1) => self.both_through(Cmpm, Mode::PostIncrement),
            (4..=6, _) => two(Eor, self.size()?, data(self.upper()), self.operand(DATA | ALTERABLE)?),
            _ => self.arithmetic(Cmp, Cmpm, Cmpa),
        }
    }

    fn multiple_precision(self, operation: Operation) -> Decoded {
        match self.mode() {
            0 => two(operation, self.size()?, data(self.lower()), data(self.upper())),
            _ => self.both_through(operation, Mode::PreDecrement),
        }
    }

    fn both_through(self, operation: Operation, mode: Mode) -> Decoded {
        two(operation, self.size()?, through(mode, self.lower()), through(mode, self.upper()))
    }

    fn exchanges(self) -> Decoded {
        match (self.opmode(), self.mode()) {
            (5, 0) => two(Exg, Long, data(self.upper()), data(self.lower())),
            (5, 1) => two(Exg, Long, address(self.upper()), address(self.lower())),
            (6, 1) => two(Exg, Long, data(self.upper()), address(self.lower())),
            _ => None,
        }
    }

    fn shifts(self) -> Decoded {
        let kinds = if self.bit(8) { [Asl, Lsl, Roxl, Rol] } else { [Asr, Lsr, Roxr, Ror] };
        let Some(size) = self.size() else {
            let operation = *kinds.get(usize::from(self.upper()))?;
            return two(operation, Word, quick(1), self.operand(MEMORY | ALTERABLE)?);
        };
        let count = if self.bit(5) { data(self.upper()) } else { self.one_to_eight() };
        two(kinds[usize::from(self.mode() & 3)], size, count, data(self.lower()))
    }
}
