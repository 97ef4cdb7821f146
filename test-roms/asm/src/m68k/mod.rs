//! The 68000's instructions. The opcodes are those of Motorola's Programmer's Reference Manual.
//!
//! `add`, `cmp`, `move` and the like become their address, immediate or memory forms where the operands ask
//! for it. Nothing else is rewritten, so a timing test gets the instruction that it names.

mod operand;

pub use operand::register_list;
use operand::{Base, DISPLACEMENT, Operand, Operand::*, Size, modes};

use crate::cursor::Cursor;
use crate::expr::Expr;
use crate::output::{Field, Output, bits, reach};
use crate::{Assembler, Fallible, directives};

const CONDITIONS: [&str; 16] =
    ["t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"];
const CONDITION_ALIASES: [(&str, &str); 4] = [("hs", "cc"), ("lo", "cs"), ("nz", "ne"), ("z", "eq")];

const QUICK: Field = Field::in_word(|value| Ok(bits(value, 1..=8, 3)? << 9));
const MOVEQ_DATA: Field = Field::in_word(|value| bits(value, -0x80..=0xFF, 8));
const TRAP_NUMBER: Field = Field::in_word(|value| bits(value, 0..=15, 4));
const WORD_BRANCH: Field =
    Field::in_word(|distance| (DISPLACEMENT.encode)(reach(distance, -0x8000..=0x7FFE)?));
const SHORT_BRANCH: Field = Field::in_word(|distance| match reach(distance, -0x80..=0x7E)? {
    0 => Err("a short branch cannot go to the next instruction".into()),
    distance => Ok(distance.cast_unsigned() & 0xFF),
});

/// One of the operations that have register, immediate and perhaps address forms.
struct Family {
    register: u16,
    immediate: u16,
}

const OR: Family = Family { register: 0x8000, immediate: 0x0000 };
const AND: Family = Family { register: 0xC000, immediate: 0x0200 };
const SUB: Family = Family { register: 0x9000, immediate: 0x0400 };
const ADD: Family = Family { register: 0xD000, immediate: 0x0600 };
const EOR: Family = Family { register: 0xB000, immediate: 0x0A00 };
const CMP: Family = Family { register: 0xB000, immediate: 0x0C00 };

/// In the register forms: the data register is the source.
const TO_MEMORY: u16 = 0x0100;

impl Assembler<'_> {
    pub(crate) fn m68k_instruction(
        &mut self,
        mnemonic: &str,
        suffix: Option<char>,
        line: &mut Cursor,
    ) -> Fallible {
        let mut operands = Vec::new();
        if !line.rest().is_empty() {
            directives::list(line, |line| self.m68k_operand(line).map(|operand| operands.push(operand)))?;
        }
        Encoder { output: &mut self.output, mnemonic, suffix }.instruction(&operands)
    }
}

struct Encoder<'a> {
    output: &'a mut Output,
    mnemonic: &'a str,
    suffix: Option<char>,
}

impl Encoder<'_> {
    fn instruction(&mut self, operands: &[Operand]) -> Fallible {
        match self.mnemonic {
            "move" | "movea" => self.movement(operands),
            "movem" => self.move_multiple(operands),
            "movep" => self.move_peripheral(operands),
            "or" | "ori" => self.logic(OR, operands),
            "and" | "andi" => self.logic(AND, operands),
            "eor" | "eori" => self.logic(EOR, operands),
            "add" | "adda" | "addi" => self.arithmetic(ADD, operands),
            "sub" | "suba" | "subi" => self.arithmetic(SUB, operands),
            "cmp" | "cmpa" | "cmpi" | "cmpm" => self.arithmetic(CMP, operands),
            "addq" => self.quick(0x5000, operands),
            "subq" => self.quick(0x5100, operands),
            "addx" => self.extended(0xD100 | self.size_bits("wbl")?, operands),
            "subx" => self.extended(0x9100 | self.size_bits("wbl")?, operands),
            "abcd" => self.extended(0xC100 | self.size_bits("b")?, operands),
            "sbcd" => self.extended(0x8100 | self.size_bits("b")?, operands),
            "negx" => self.single(0x4000 | self.size_bits("wbl")?, "wbl", modes::DATA_ALTERABLE, operands),
            "clr" => self.single(0x4200 | self.size_bits("wbl")?, "wbl", modes::DATA_ALTERABLE, operands),
            "neg" => self.single(0x4400 | self.size_bits("wbl")?, "wbl", modes::DATA_ALTERABLE, operands),
            "not" => self.single(0x4600 | self.size_bits("wbl")?, "wbl", modes::DATA_ALTERABLE, operands),
            "tst" => self.single(0x4A00 | self.size_bits("wbl")?, "wbl", modes::DATA_ALTERABLE, operands),
            "nbcd" => self.single(0x4800, "b", modes::DATA_ALTERABLE, operands),
            "tas" => self.single(0x4AC0, "b", modes::DATA_ALTERABLE, operands),
            "swap" => self.single(0x4840, "w", modes::DATA_REGISTER, operands),
            "ext" => self.single(0x4840 + self.size_bits("wl")?, "wl", modes::DATA_REGISTER, operands),
            "pea" => self.single(0x4840, "l", modes::CONTROL, operands),
            "jsr" => self.single(0x4E80, "l", modes::CONTROL, operands),
            "jmp" => self.single(0x4EC0, "l", modes::CONTROL, operands),
            "chk" => self.word_with_register(0x4180, operands),
            "divu" => self.word_with_register(0x80C0, operands),
            "divs" => self.word_with_register(0x81C0, operands),
            "mulu" => self.word_with_register(0xC0C0, operands),
            "muls" => self.word_with_register(0xC1C0, operands),
            "btst" => self.bit(0x0000, modes::DATA, operands),
            "bchg" => self.bit(0x0040, modes::DATA_ALTERABLE, operands),
            "bclr" => self.bit(0x0080, modes::DATA_ALTERABLE, operands),
            "bset" => self.bit(0x00C0, modes::DATA_ALTERABLE, operands),
            "asr" | "asl" => self.shift(0, operands),
            "lsr" | "lsl" => self.shift(1, operands),
            "roxr" | "roxl" => self.shift(2, operands),
            "ror" | "rol" => self.shift(3, operands),
            "illegal" => self.bare(0x4AFC, operands),
            "reset" => self.bare(0x4E70, operands),
            "nop" => self.bare(0x4E71, operands),
            "rte" => self.bare(0x4E73, operands),
            "rts" => self.bare(0x4E75, operands),
            "trapv" => self.bare(0x4E76, operands),
            "rtr" => self.bare(0x4E77, operands),
            "moveq" | "lea" | "exg" | "link" | "unlk" | "trap" | "stop" => self.irregular(operands),
            "bra" => self.branch(0x6000, operands),
            "bsr" => self.branch(0x6100, operands),
            "dbra" => self.loop_branch(0x51C8, operands),
            // What would be `bt` and `bf` are BRA and BSR.
            _ if let Some(code @ 0x200..) = self.condition("b") => self.branch(0x6000 | code, operands),
            _ if let Some(code) = self.condition("db") => self.loop_branch(0x50C8 | code, operands),
            _ if let Some(code) = self.condition("s") => {
                self.single(0x50C0 | code, "b", modes::DATA_ALTERABLE, operands)
            }
            unknown => Err(format!("`{unknown}` is not a 68000 instruction, a directive or a macro")),
        }
    }

    /// The size that the suffix chooses from `allowed`, whose first letter is the default.
    fn size(&self, allowed: &str) -> Fallible<Size> {
        match allowed.chars().find(|&letter| self.suffix.is_none_or(|suffix| suffix == letter)) {
            Some('b' | 's') => Ok(Size::Byte),
            Some('w') => Ok(Size::Word),
            Some(_) => Ok(Size::Long),
            None => Err(format!(
                "this `{}` cannot have the size `.{}`",
                self.mnemonic,
                self.suffix.unwrap_or('w')
            )),
        }
    }

    fn size_bits(&self, allowed: &str) -> Fallible<u16> {
        Ok((self.size(allowed)? as u16) << 6)
    }

    /// The condition that follows `prefix` in the mnemonic, in its place in the opcode.
    fn condition(&self, prefix: &str) -> Option<u16> {
        let name = self.mnemonic.strip_prefix(prefix)?;
        let name = CONDITION_ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name);
        (0..).zip(CONDITIONS).find(|&(_, known)| known == name).map(|(code, _)| code << 8)
    }

    fn refuse<T>(&self) -> Fallible<T> {
        Err(format!("`{}` cannot take these operands", self.mnemonic))
    }

    fn mode_bits(&self, operand: &Operand, allowed: u16, size: Size) -> Fallible<u16> {
        let allowed = if size == Size::Byte { allowed & !modes::ADDRESS_REGISTER } else { allowed };
        operand.mode_bits(allowed).map_or_else(|| self.refuse(), Ok)
    }

    /// An opcode with an effective address in its low bits, and that address's words.
    fn addressed(&mut self, opcode: u16, size: Size, operand: &Operand, allowed: u16) -> Fallible {
        self.output.word(opcode | self.mode_bits(operand, allowed, size)?)?;
        operand.extend(size, self.output)
    }

    /// The same, with the words of `first` before those of the effective address.
    fn addressed_after(
        &mut self,
        opcode: u16,
        size: Size,
        first: &Operand,
        operand: &Operand,
        allowed: u16,
    ) -> Fallible {
        self.output.word(opcode | self.mode_bits(operand, allowed, size)?)?;
        first.extend(size, self.output)?;
        operand.extend(size, self.output)
    }

    fn with_field(&mut self, opcode: u16, field: Field, value: &Expr) -> Fallible {
        self.output.word(opcode)?;
        self.output.merge(field, value.clone())
    }

    fn bare(&mut self, opcode: u16, operands: &[Operand]) -> Fallible {
        if operands.is_empty() && self.suffix.is_none() { self.output.word(opcode) } else { self.refuse() }
    }

    fn single(&mut self, opcode: u16, sizes: &str, allowed: u16, operands: &[Operand]) -> Fallible {
        let [operand] = operands else { return self.refuse() };
        self.addressed(opcode, self.size(sizes)?, operand, allowed)
    }

    fn word_with_register(&mut self, opcode: u16, operands: &[Operand]) -> Fallible {
        let [source, Data(n)] = operands else { return self.refuse() };
        self.addressed(opcode | n << 9, self.size("w")?, source, modes::DATA)
    }

    fn movement(&mut self, operands: &[Operand]) -> Fallible {
        match operands {
            [_, target] if self.mnemonic == "movea" && !matches!(target, Address(_)) => self.refuse(),
            [Address(n), Usp] => self.size("l").and_then(|_| self.output.word(0x4E60 | n)),
            [Usp, Address(n)] => self.size("l").and_then(|_| self.output.word(0x4E68 | n)),
            [Sr, target] => self.addressed(0x40C0, self.size("w")?, target, modes::DATA_ALTERABLE),
            [source, Ccr] => self.addressed(0x44C0, self.size("w")?, source, modes::DATA),
            [source, Sr] => self.addressed(0x46C0, self.size("w")?, source, modes::DATA),
            [source, target] => {
                let size = self.size("wbl")?;
                let to = self.mode_bits(target, modes::ALTERABLE, size)?;
                let opcode = [0x1000, 0x3000, 0x2000][size as usize] | (to & 7) << 9 | (to >> 3) << 6;
                self.addressed(opcode, size, source, modes::ALL)?;
                target.extend(size, self.output)
            }
            _ => self.refuse(),
        }
    }

    fn move_multiple(&mut self, operands: &[Operand]) -> Fallible {
        let list = |operand: &Operand| match *operand {
            Data(n) => Some(1 << n),
            Address(n) => Some(0x100 << n),
            List(mask) => Some(mask),
            Immediate(Expr::Number(mask)) => mask.try_into().ok(),
            _ => None,
        };
        let [source, target] = operands else { return self.refuse() };
        let (opcode, mask, memory, allowed) = match (list(source), list(target), target) {
            (Some(mask), None, Predecrement(_)) => (0x4840, mask.reverse_bits(), target, modes::PREDECREMENT),
            (Some(mask), None, _) => (0x4840, mask, target, modes::INDIRECT),
            (None, Some(mask), _) => (0x4C40, mask, source, modes::CONTROL | modes::POSTINCREMENT),
            _ => return self.refuse(),
        };
        let mask = Immediate(Expr::Number(mask.into()));
        self.addressed_after(opcode + self.size_bits("wl")?, Size::Word, &mask, memory, allowed)
    }

    fn move_peripheral(&mut self, operands: &[Operand]) -> Fallible {
        let (opcode, data, memory) = match operands {
            [Data(n), memory] => (0x0148, n, memory),
            [memory, Data(n)] => (0x00C8, n, memory),
            _ => return self.refuse(),
        };
        let (address, displacement) = match memory {
            Indirect(n) => (n, Expr::Number(0)),
            Displaced(Base::Register(n), displacement) => (n, displacement.clone()),
            _ => return self.refuse(),
        };
        self.output.word((opcode + self.size_bits("wl")?) | data << 9 | address)?;
        self.output.put(DISPLACEMENT, displacement)
    }

    fn logic(&mut self, family: Family, operands: &[Operand]) -> Fallible {
        match operands {
            [value @ Immediate(_), Ccr] => {
                self.addressed(family.immediate, self.size("b")?, value, modes::IMMEDIATE)
            }
            [value @ Immediate(_), Sr] => {
                self.addressed(family.immediate | 0x40, self.size("w")?, value, modes::IMMEDIATE)
            }
            _ => self.binary(family, modes::DATA, operands),
        }
    }

    fn arithmetic(&mut self, family: Family, operands: &[Operand]) -> Fallible {
        match (self.mnemonic, operands) {
            ("add" | "sub" | "cmp" | "adda" | "suba" | "cmpa", [source, Address(n)]) => {
                let size = self.size("wl")?;
                let opcode = family.register | n << 9 | if size == Size::Long { 0x1C0 } else { 0x0C0 };
                self.addressed(opcode, size, source, modes::ALL)
            }
            ("cmp" | "cmpm", [Postincrement(y), Postincrement(x)]) => {
                self.output.word(0xB108 | x << 9 | self.size_bits("wbl")? | y)
            }
            ("adda" | "suba" | "cmpa" | "cmpm", _) => self.refuse(),
            _ => self.binary(family, modes::ALL, operands),
        }
    }

    /// The immediate and data register forms. EOR and CMP share an opcode, with one direction each.
    fn binary(&mut self, family: Family, sources: u16, operands: &[Operand]) -> Fallible {
        let (size, size_bits) = (self.size("wbl")?, self.size_bits("wbl")?);
        let register = |n: &u16| family.register | n << 9 | size_bits;
        match (self.mnemonic, operands) {
            (_, [value @ Immediate(_), target]) => {
                self.addressed_after(family.immediate | size_bits, size, value, target, modes::DATA_ALTERABLE)
            }
            (mnemonic, _) if mnemonic.ends_with('i') => self.refuse(),
            ("eor", [Data(n), target]) => {
                self.addressed(register(n) | TO_MEMORY, size, target, modes::DATA_ALTERABLE)
            }
            ("eor", _) => self.refuse(),
            (_, [source, Data(n)]) => self.addressed(register(n), size, source, sources),
            ("cmp", _) => self.refuse(),
            (_, [Data(n), target]) => {
                self.addressed(register(n) | TO_MEMORY, size, target, modes::MEMORY_ALTERABLE)
            }
            _ => self.refuse(),
        }
    }

    fn quick(&mut self, opcode: u16, operands: &[Operand]) -> Fallible {
        let [Immediate(value), target] = operands else { return self.refuse() };
        let size = self.size("wbl")?;
        self.with_field(
            opcode | self.size_bits("wbl")? | self.mode_bits(target, modes::ALTERABLE, size)?,
            QUICK,
            value,
        )?;
        target.extend(size, self.output)
    }

    fn extended(&mut self, opcode: u16, operands: &[Operand]) -> Fallible {
        match operands {
            [Data(y), Data(x)] => self.output.word(opcode | x << 9 | y),
            [Predecrement(y), Predecrement(x)] => self.output.word(opcode | x << 9 | 0x08 | y),
            _ => self.refuse(),
        }
    }

    fn bit(&mut self, kind: u16, allowed: u16, operands: &[Operand]) -> Fallible {
        let [number, target] = operands else { return self.refuse() };
        self.size(if matches!(target, Data(_)) { "l" } else { "b" })?;
        match number {
            Data(n) => self.addressed(0x0100 | n << 9 | kind, Size::Byte, target, allowed),
            Immediate(_) => {
                self.addressed_after(0x0800 | kind, Size::Byte, number, target, allowed & !modes::IMMEDIATE)
            }
            _ => self.refuse(),
        }
    }

    fn shift(&mut self, kind: u16, operands: &[Operand]) -> Fallible {
        let opcode = 0xE000 | u16::from(self.mnemonic.ends_with('l')) << 8;
        let in_register = opcode | self.size_bits("wbl")? | kind << 3;
        match operands {
            [Data(count), Data(n)] => self.output.word(in_register | count << 9 | 0x20 | n),
            [Immediate(count), Data(n)] => self.with_field(in_register | n, QUICK, count),
            _ => self.single(opcode | kind << 9 | 0xC0, "w", modes::MEMORY_ALTERABLE, operands),
        }
    }

    fn irregular(&mut self, operands: &[Operand]) -> Fallible {
        let size = self.size(if matches!(self.mnemonic, "moveq" | "lea" | "exg") { "l" } else { "w" })?;
        match (self.mnemonic, operands) {
            ("moveq", [Immediate(value), Data(n)]) => self.with_field(0x7000 | n << 9, MOVEQ_DATA, value),
            ("lea", [source, Address(n)]) => self.addressed(0x41C0 | n << 9, size, source, modes::CONTROL),
            ("exg", [Data(x), Data(y)]) => self.output.word(0xC140 | x << 9 | y),
            ("exg", [Address(x), Address(y)]) => self.output.word(0xC148 | x << 9 | y),
            ("exg", [Data(x), Address(y)] | [Address(y), Data(x)]) => self.output.word(0xC188 | x << 9 | y),
            ("link", [Address(n), frame @ Immediate(_)]) => {
                self.output.word(0x4E50 | n).and_then(|()| frame.extend(size, self.output))
            }
            ("unlk", [Address(n)]) => self.output.word(0x4E58 | n),
            ("trap", [Immediate(number)]) => self.with_field(0x4E40, TRAP_NUMBER, number),
            ("stop", [status @ Immediate(_)]) => {
                self.output.word(0x4E72).and_then(|()| status.extend(size, self.output))
            }
            _ => self.refuse(),
        }
    }

    /// With no size, a branch is short if its target is known and near.
    fn branch(&mut self, opcode: u16, operands: &[Operand]) -> Fallible {
        let [AbsoluteLong(target)] = operands else { return self.refuse() };
        let distance = self.distance(target);
        let near = matches!(distance, Expr::Number(distance) if (SHORT_BRANCH.encode)(distance).is_ok());
        if self.size(if near { "sbw" } else { "wsb" })? == Size::Byte {
            return self.with_field(opcode, SHORT_BRANCH, &distance);
        }
        self.word_branch(opcode, target)
    }

    fn loop_branch(&mut self, opcode: u16, operands: &[Operand]) -> Fallible {
        let [Data(n), AbsoluteLong(target)] = operands else { return self.refuse() };
        self.size("w")?;
        self.word_branch(opcode | n, target)
    }

    fn word_branch(&mut self, opcode: u16, target: &Expr) -> Fallible {
        let distance = self.distance(target);
        self.output.word(opcode)?;
        self.output.put(WORD_BRANCH, distance)
    }

    /// A branch counts from the word after its opcode.
    fn distance(&self, target: &Expr) -> Expr {
        target.clone().relative_to(self.output.address().wrapping_add(2))
    }
}
