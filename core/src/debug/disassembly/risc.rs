//! The GPU's and the DSP's instructions, from their table.

use super::{Code, line};
use crate::risc::Unit;
use crate::risc::table::{Address, CONDITIONS, Definition, Form, Quick};

pub fn instruction(unit: Unit, code: &mut Code) -> String {
    let word = code.word();
    let definition = Definition::of(unit, word);
    let (first, second) = ((word >> 5 & 31) as u8, (word & 31) as u8);
    let register = |number: u8| format!("r{number}");
    let place = |address| match address {
        Address::Register => format!("(r{first})"),
        Address::Offset(base) => format!("(r{base}+{})", Quick::Count.value(first)),
        Address::Indexed(base) => format!("(r{base}+r{first})"),
    };
    let jump = |target: String| match CONDITIONS.iter().find(|(_, bits)| *bits == second) {
        _ if second == 0 => vec![target],
        Some((name, _)) => vec![name.to_string(), target],
        None => vec![second.to_string(), target],
    };
    let operands = match definition.form {
        _ if u16::from(definition.opcode) != word >> 10 => return line("dc.w", &[format!("${word:04X}")]),
        Form::Bare => vec![],
        Form::Registers => vec![register(first), register(second)],
        Form::Single(_) => vec![register(second)],
        Form::Quick(quick) => vec![format!("#{}", quick.value(first)), register(second)],
        Form::Immediate => {
            let value = u32::from(code.word()) | u32::from(code.word()) << 16;
            vec![format!("#{}", code.constant(value)), register(second)]
        }
        Form::ProgramCounter => vec!["pc".into(), register(second)],
        Form::Load(address) => vec![place(address), register(second)],
        Form::Store(address) => vec![register(second), place(address)],
        Form::Jump => jump(place(Address::Register)),
        Form::Relative => {
            jump(code.name(code.here().wrapping_add_signed(2 * i32::from(Quick::Signed.value(first)))))
        }
    };
    line(definition.mnemonic, &operands)
}
