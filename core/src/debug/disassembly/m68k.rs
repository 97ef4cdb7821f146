//! The 68000's instructions, from its decoder.

use super::{Code, hex, line};
use crate::m68k::Operation::{self, *};
use crate::m68k::{A0, Instruction, Mode, Operand, SP, Size, decode};

const CONDITIONS: [&str; 16] =
    ["t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"];

pub fn instruction(code: &mut Code) -> String {
    let opcode = code.word();
    let instruction @ Instruction { operation, size, source, destination } = decode(opcode);
    let status = || if size == Size::Byte { "ccr" } else { "sr" }.to_owned();
    let operands = match operation {
        Illegal if opcode == 0x4AFC => vec![],
        Illegal | LineA | LineF => return line("dc.w", &[format!("${opcode:04X}")]),
        Bra | Bsr | Bcc => vec![branch(code, source)],
        Dbcc => vec![register(destination.register()), branch(code, source)],
        MovemToMemory => {
            let mask = code.word();
            let mask = if destination.mode == Mode::PreDecrement { mask.reverse_bits() } else { mask };
            vec![register_list(mask), operand(code, size, destination)]
        }
        MovemToRegisters => {
            let list = register_list(code.word());
            vec![operand(code, size, source), list]
        }
        Link => vec![register(destination.register()), format!("#{}", signed((code.word() as i16).into()))],
        MoveFromSr => vec![status(), operand(code, size, destination)],
        MoveToStatus | AndToStatus | OrToStatus | EorToStatus => vec![operand(code, size, source), status()],
        MoveFromUsp => vec!["usp".into(), operand(code, size, destination)],
        MoveToUsp => vec![operand(code, size, source), "usp".into()],
        Btst | Bchg | Bclr | Bset => [source, destination].map(|each| operand(code, Size::Byte, each)).into(),
        Asl | Asr | Lsl | Lsr | Rol | Ror | Roxl | Roxr if destination.mode.is_memory() => {
            vec![operand(code, size, destination)]
        }
        _ => {
            let present = [source, destination].into_iter().filter(|each| each.mode != Mode::Absent);
            present.map(|each| operand(code, size, each)).collect()
        }
    };
    line(&mnemonic(opcode, instruction), &operands)
}

fn mnemonic(opcode: u16, Instruction { operation, size, source, .. }: Instruction) -> String {
    let named = |operation: Operation| format!("{operation:?}").to_lowercase();
    let condition = CONDITIONS[usize::from(opcode >> 8 & 15)];
    let (is_quick, is_immediate) = (source.mode == Mode::Quick, opcode >> 12 == 0);
    let name = match operation {
        Move if is_quick => return "moveq".into(),
        Dbcc if condition == "f" => return "dbra".into(),
        Dbcc => return format!("db{condition}"),
        Scc => return format!("s{condition}"),
        MoveFromSr | MoveToStatus | MoveFromUsp | MoveToUsp => return "move".into(),
        Lea | Pea | Exg | Swap | Link | Unlk | Abcd | Sbcd | Nbcd | Tas | Btst | Bchg | Bclr | Bset | Jmp
        | Jsr | Rts | Rtr | Rte | Nop | Reset | Stop | Trap | Trapv | Illegal => return named(operation),
        Add | Adda if is_quick => "addq".into(),
        Sub | Suba if is_quick => "subq".into(),
        Add | Sub | Cmp | And | Or | Eor if is_immediate => named(operation) + "i",
        AndToStatus => "andi".into(),
        OrToStatus => "ori".into(),
        EorToStatus => "eori".into(),
        MovemToMemory | MovemToRegisters => "movem".into(),
        Bcc => format!("b{condition}"),
        _ => named(operation),
    };
    let suffix = match size {
        Size::Byte if matches!(operation, Bra | Bsr | Bcc) => 's',
        Size::Byte => 'b',
        Size::Word => 'w',
        Size::Long => 'l',
    };
    format!("{name}.{suffix}")
}

fn register(number: usize) -> String {
    match number {
        ..A0 => format!("d{number}"),
        SP => "sp".into(),
        _ => format!("a{}", number - A0),
    }
}

fn register_list(mask: u16) -> String {
    let numbers: Vec<usize> = (0..16).filter(|number| mask >> number & 1 != 0).collect();
    let runs = numbers.chunk_by(|last, next| *next == last + 1 && *next != A0).map(|run| match run {
        [first, .., last] => format!("{}-{}", register(*first), register(*last)),
        _ => register(run[0]),
    });
    if mask == 0 { "#0".into() } else { runs.collect::<Vec<_>>().join("/") }
}

fn signed(value: i32) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, hex(value.unsigned_abs()))
}

fn branch(code: &mut Code, displacement: Operand) -> String {
    let from = code.here();
    let by = if displacement.mode == Mode::Quick { displacement.quick() } else { code.word() as i16 as u32 };
    code.name(from.wrapping_add(by))
}

fn operand(code: &mut Code, size: Size, operand: Operand) -> String {
    let (base, here) = (register(operand.register()), code.here());
    let long = |code: &mut Code| u32::from(code.word()) << 16 | u32::from(code.word());
    let short = |code: &mut Code| i32::from(code.word() as i16);
    let indexed = |word: u16| {
        let size = if word & 0x800 == 0 { 'w' } else { 'l' };
        (i32::from(word as i8), format!("{}.{size}", register(usize::from(word >> 12))))
    };
    match operand.mode {
        Mode::Register | Mode::Absent => base,
        Mode::Quick => format!("#{}", signed(operand.quick() as i32)),
        Mode::Immediate if size == Size::Long => {
            let value = long(code);
            format!("#{}", code.constant(value))
        }
        Mode::Immediate => format!("#{}", hex(u32::from(code.word()) & size.mask())),
        Mode::Indirect => format!("({base})"),
        Mode::PostIncrement => format!("({base})+"),
        Mode::PreDecrement => format!("-({base})"),
        Mode::Displacement => format!("{}({base})", signed(short(code))),
        Mode::Indexed => {
            let (by, index) = indexed(code.word());
            format!("{}({base},{index})", signed(by))
        }
        Mode::AbsoluteWord => {
            let address = short(code) as u32;
            format!("{}.w", code.name(address))
        }
        Mode::AbsoluteLong => {
            let address = long(code);
            code.name(address)
        }
        Mode::PcDisplacement => {
            let by = short(code);
            format!("{}(pc)", code.name(here.wrapping_add_signed(by)))
        }
        Mode::PcIndexed => {
            let (by, index) = indexed(code.word());
            format!("{}(pc,{index})", code.name(here.wrapping_add_signed(by)))
        }
    }
}
