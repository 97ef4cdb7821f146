//! Seeded random programs in which all three processors and the blitter share memory, interrupt each other,
//! wait in loops and rewrite their own code.

use fastrand::Rng;
use onca_core::Content;
use onca_core::risc::table::{DEFINITIONS, Form, Op, Unit};

use crate::{ENTRY, halves, section};

const MAILBOXES: u32 = 0x1_0000;
const CANVAS: u32 = 0x2_0000;
/// Offsets in local RAM.
const DATA: u32 = 0xF00;
const STACK: u32 = 0xFF0;
const HANDLER: u32 = 0x60;
const MAIN: u32 = 0x100;

const VC: u32 = 0xF0_0006;
const PIT0: u32 = 0xF0_0050;
const INT1: u32 = 0xF0_00E0;
const B_CMD: u32 = 0xF0_2238;
const JPIT1: u32 = 0xF1_0000;
const J_INT: u32 = 0xF1_0020;
const LTXD: u32 = 0xF1_A148;
pub const PC: u32 = 0x10;
pub const CTRL: u32 = 0x14;
pub const NE: u8 = 1;
pub const EQ: u8 = 2;

fn any_unit(random: &mut Rng) -> Unit {
    Unit::ALL[random.usize(..2)]
}

/// A long that somebody changes now and then.
fn mailbox(random: &mut Rng) -> u32 {
    match random.u8(..4) {
        0 | 1 => MAILBOXES + 0x80 * random.u32(..4),
        _ => any_unit(random).ram() + DATA + 4 * random.u32(..2),
    }
}

fn writable(random: &mut Rng) -> u32 {
    match random.u8(..8) {
        0 => CANVAS + 4 * random.u32(..64),
        1 => LTXD,
        2 | 3 => any_unit(random).ram() + DATA + 4 * random.u32(..32),
        _ => mailbox(random),
    }
}

fn readable(random: &mut Rng) -> u32 {
    let registers = any_unit(random).registers();
    let devices =
        [VC - 2, PIT0, B_CMD, 0xF1_0038, 0x80_0000, 0xF1_D000, registers, registers + PC, registers + CTRL];
    if random.u8(..3) == 0 { devices[random.usize(..devices.len())] } else { writable(random) }
}

/// Register writes that start a fill or a copy.
fn blit(random: &mut Rng) -> [(u32, u32); 8] {
    let flags = 0x3020 | random.u32(..2) << 16;
    let command = [0x1_0200, 0x180_0601, 0xC0_0209][random.usize(..3)] | u32::from(random.u8(..4) == 0) << 29;
    let local = any_unit(random).ram() + DATA;
    let (target, source, rows) =
        [(CANVAS, MAILBOXES, 30), (CANVAS, local, 30), (local, MAILBOXES, 1)][random.usize(..3)];
    let count = random.u32(1..=rows) << 16 | random.u32(1..70);
    let (a1, a2) = (0xF0_2200, 0xF0_2224);
    let places = [a1, a1 + 4, a1 + 12, a2, a2 + 4, 0xF0_2268, B_CMD + 4, B_CMD];
    let values = [target, flags, 0, source, flags, random.u32(..), count, command];
    std::array::from_fn(|at| (places[at], values[at]))
}

/// GPU or DSP code.
pub struct Code {
    unit: Unit,
    origin: u32,
    pub words: Vec<u16>,
}

impl Code {
    pub fn new(unit: Unit, origin: u32) -> Self {
        Self { unit, origin, words: Vec::new() }
    }

    pub fn here(&self) -> u32 {
        self.origin + 2 * self.words.len() as u32
    }

    pub fn op(&mut self, op: Op, source: u8, target: u8) -> &mut Self {
        self.words.push(op.definition().encode(source, target));
        self
    }

    pub fn nop(&mut self) -> &mut Self {
        self.op(Op::Nop, 0, 0)
    }

    pub fn movei(&mut self, value: u32, target: u8) -> &mut Self {
        self.op(Op::Movei, 0, target).words.extend([value as u16, (value >> 16) as u16]);
        self
    }

    pub fn jr(&mut self, condition: u8, target: u32) -> &mut Self {
        self.op(Op::Jr, (target.wrapping_sub(self.here() + 2) >> 1) as u8, condition)
    }

    pub fn poke(&mut self, address: u32, value: u32) -> &mut Self {
        self.movei(address, 10).movei(value, 11).op(Op::Store, 10, 11)
    }

    pub fn pad_to(&mut self, address: u32) {
        while self.here() < address {
            self.nop();
        }
    }

    /// Any one-word instruction that keeps to r0 to r7.
    fn arithmetic(&self, random: &mut Rng) -> u16 {
        let computes = |form| matches!(form, Form::Registers | Form::Single(_) | Form::Quick(_) | Form::Bare);
        let choices: Vec<_> =
            DEFINITIONS.iter().filter(|it| it.is_on(self.unit) && computes(it.form)).collect();
        choices[random.usize(..choices.len())].encode(random.u8(..8), random.u8(..8))
    }

    /// One word, which may go through r10 or r14 to memory.
    fn word(&mut self, random: &mut Rng) -> &mut Self {
        let data = random.u8(..8);
        match random.u8(..12) {
            0 => self.op([Op::Load, Op::Loadw, Op::Loadb][random.usize(..3)], 10, data),
            1 => self.op([Op::Load14, Op::Store14][random.usize(..2)], random.u8(1..4), data),
            2 => self.op(Op::Div, random.u8(..8), data),
            _ => {
                self.words.push(self.arithmetic(random));
                self
            }
        }
    }

    fn some(&mut self, random: &mut Rng, most: usize) -> &mut Self {
        (0..random.usize(..=most)).for_each(|_| _ = self.word(random));
        self
    }

    fn wait(&mut self, random: &mut Rng) {
        let address = if random.u8(..5) == 0 { VC - 2 } else { mailbox(random) };
        let top = self.movei(address, 10).op(Op::Load, 10, 11).here();
        match random.u8(..4) {
            0 => self.op(Op::Cmp, 11, 12).jr(EQ, top).op(Op::Load, 10, 12),
            1 => self.op(Op::Load, 10, 12).op(Op::Cmp, 11, 12).jr(EQ, top).word(random),
            _ => self.op(Op::Load, 10, 12).op(Op::Cmp, 11, 12).jr(EQ, top).nop(),
        };
    }

    fn snippet(&mut self, random: &mut Rng) {
        let registers = self.unit.registers();
        match random.u8(..22) {
            0 | 1 => _ = self.movei(readable(random), 10).op(Op::Load, 10, random.u8(..8)),
            2 | 3 => {
                let op = [Op::Store, Op::Store, Op::Storew, Op::Storeb][random.usize(..4)];
                self.movei(writable(random), 10).op(op, 10, random.u8(..8));
            }
            4 => _ = self.movei(writable(random) & !0x7F, 14),
            5 | 6 => {
                let skipped = random.u8(1..4);
                self.op(Op::Jr, skipped, random.u8(..32));
                (0..skipped).for_each(|_| _ = self.word(random));
            }
            7 => {
                let top = self.movei(random.u32(1..400), 13).here();
                self.some(random, 2).op(Op::Subq, 1, 13).jr(NE, top).nop();
            }
            8 | 9 => self.wait(random),
            10 => {
                let slot = (self.here() + 20).next_multiple_of(4);
                let [first, second] = [0, 1].map(|_| u32::from(self.arithmetic(random)));
                // Flips between two NOPs and two other instructions.
                let nops = u32::from(Op::Nop.definition().encode(0, 0)) * 0x1_0001;
                self.movei(slot, 10).movei((first << 16 | second) ^ nops, 11);
                self.op(Op::Load, 10, 12).op(Op::Xor, 11, 12).op(Op::Store, 10, 12).pad_to(slot + 4);
            }
            11 => blit(random).into_iter().for_each(|(address, value)| _ = self.poke(address, value)),
            12 => {
                let top = self.movei(B_CMD, 10).here();
                self.op(Op::Load, 10, 11).op(Op::Btst, 0, 11).jr(EQ, top).nop();
            }
            13 => _ = self.poke(registers, 0x4000 | random.u32(..) & 0xBFF7).some(random, 2),
            14 => _ = self.poke(any_unit(random).registers() + CTRL, 1 | random.u32(..4) << 1),
            15 => _ = self.poke([PIT0, JPIT1][random.usize(..2)], 1 << 16 | random.u32(300..2000)),
            16 if self.origin >= self.unit.ram() => {
                let (back, far) = (self.here() + 16, far_code(self.unit));
                self.movei(back, 16).movei(far, 15).op(Op::Jump, 15, 0).word(random);
            }
            17 => _ = self.movei(random.u32(..), random.u8(..8)),
            _ => _ = self.some(random, 8),
        }
    }

    fn program(unit: Unit, random: &mut Rng) -> Self {
        let (mut code, ram) = (Self::new(unit, unit.ram()), unit.ram());
        for vector in 1..=6 {
            code.movei(ram + HANDLER, 30).op(Op::Jump, 30, 0).nop().pad_to(ram + 16 * vector);
        }
        code.movei(unit.registers(), 30)
            .op(Op::Load, 30, 29)
            .movei(mailbox(random), 10)
            .movei(ram + DATA, 14);
        code.some(random, 4).op(Op::Addqt, 1, 27).op(Op::Store, 10, 27).movei(0x3E00, 28).op(Op::Or, 28, 29);
        code.op(Op::Bclr, 3, 29).op(Op::Load, 31, 28).op(Op::Addq, 2, 28).op(Op::Addq, 4, 31);
        code.op(Op::Jump, 28, 0).op(Op::Store, 30, 29).pad_to(ram + MAIN);
        code.movei(ram + STACK, 31).poke(unit.registers(), 0x4000 | random.u32(..32) << 4).nop().nop();
        let top = code.movei(ram + DATA, 14).here();
        for _ in 0..random.u8(1..40) {
            if code.here() < ram + DATA - 0x100 {
                code.snippet(random);
            }
        }
        code.movei(top, 15).op(Op::Jump, 15, 0).nop().nop();
        code
    }
}

fn far_code(unit: Unit) -> u32 {
    0x8000 + 0x1000 * unit as u32
}

/// `move.l #value,address`
pub fn move_long(address: u32, value: u32) -> Vec<u16> {
    [&[0x23FC][..], &halves(value), &halves(address)].concat()
}

fn absolute(opcode: u16, address: u32) -> Vec<u16> {
    [&[opcode][..], &halves(address)].concat()
}

fn cpu_snippet(random: &mut Rng) -> Vec<u16> {
    const MOVE_TO_D0: u16 = 0x2039;
    const CMP_D0: u16 = 0xB0B9;
    const BEQ_BACK_OVER_ONE: u16 = 0x67F8;
    match random.u8(..10) {
        0 | 1 => absolute(0xD2B9, readable(random)), // add.l address,d1
        2 | 3 => absolute(0x23C1, writable(random)), // move.l d1,address
        4 | 5 => {
            let address = if random.u8(..5) == 0 { VC } else { mailbox(random) };
            [absolute(MOVE_TO_D0, address), absolute(CMP_D0, address), vec![BEQ_BACK_OVER_ONE]].concat()
        }
        6 => vec![0x343C, random.u16(..200), 0x51CA, 0xFFFE], // move.w #n,d2; dbra d2,*
        7 => vec![0x4E72, 0x2000],                            // stop #$2000
        8 => blit(random).into_iter().flat_map(|(address, value)| move_long(address, value)).collect(),
        _ => move_long(any_unit(random).registers() + CTRL, 1 | random.u32(..2) << 2),
    }
}

pub fn cooperating(seed: u64) -> Content {
    const INTERRUPT_HANDLER: u32 = 0x7000;
    let random = &mut Rng::with_seed(seed);
    let mut sections = vec![section(0x100, &halves(INTERRUPT_HANDLER))];
    let mut cpu = [move_long(PIT0, 1 << 16 | random.u32(1000..4000)), move_long(INT1, 0x1F1B_0000)].concat();
    cpu.extend([move_long(JPIT1 + 4, 3 << 16 | random.u32(200..3000)), move_long(J_INT, 0x0A_0000)].concat());
    let mut handler = Vec::new();
    for unit in Unit::ALL {
        let mut far = Code::new(unit, far_code(unit));
        (0..3).for_each(|_| far.snippet(random));
        far.op(Op::Jump, 16, 0).nop();
        sections.extend([
            section(far.origin, &far.words),
            section(unit.ram(), &Code::program(unit, random).words),
        ]);
        cpu.extend(
            [move_long(unit.registers() + PC, unit.ram() + MAIN), move_long(unit.registers() + CTRL, 1)]
                .concat(),
        );
        handler.extend([0, 4].into_iter().flat_map(|at| absolute(0x23C7, unit.ram() + DATA + at))); // move.l d7,address
    }
    handler.extend((0..4).flat_map(|at| absolute(0x52B9, MAILBOXES + 0x80 * at))); // addq.l #1,address
    handler.extend([move_long(J_INT, 0x3F0A_0000), move_long(INT1, 0x1F1B_0000)].concat());
    handler.extend([0x5287, 0x4E73]); // addq.l #1,d7; rte

    cpu.extend([0x46FC, 0x2000]); // move #$2000,sr
    let top = ENTRY + 2 * cpu.len() as u32;
    (0..random.u8(1..12)).for_each(|_| cpu.extend(cpu_snippet(random)));
    cpu.extend(absolute(0x4EF9, top)); // jmp top
    sections.extend([section(ENTRY, &cpu), section(INTERRUPT_HANDLER, &handler)]);
    Content { rom: Vec::new(), sections, entry: ENTRY, discs: None }
}

/// Starts both RISCs at the start of their RAMs, on code that `write` gives.
fn on_both_riscs(mut write: impl FnMut(&mut Code)) -> Content {
    let (mut sections, mut cpu) = (Vec::new(), Vec::new());
    for unit in Unit::ALL {
        let mut code = Code::new(unit, unit.ram());
        write(&mut code);
        sections.push(section(unit.ram(), &code.words));
        cpu.extend(
            [move_long(unit.registers() + PC, unit.ram()), move_long(unit.registers() + CTRL, 1)].concat(),
        );
    }
    cpu.extend([0x4E72, 0x2700]); // stop #$2700
    sections.push(section(ENTRY, &cpu));
    Content { rom: Vec::new(), sections, entry: ENTRY, discs: None }
}

/// A loop of random arithmetic on operands at the edges, in which each result and its flags go into a checksum.
pub fn arithmetic(seed: u64) -> Content {
    const EDGES: [i32; 12] = [0, 1, -1, 31, 32, -31, -32, 0x7FFF, 0x8000, 0xFF_FFFF, i32::MAX, i32::MIN];
    let random = &mut Rng::with_seed(seed);
    on_both_riscs(|code| {
        let top = code.poke(code.unit.registers() + 0x18, random.u32(..)).here();
        for _ in 0..30 {
            let word = code.arithmetic(random);
            let (source, target) = ((word >> 5 & 7) as u8, (word & 7) as u8);
            for register in [source, target] {
                match random.u8(..3) {
                    0 => code.movei(EDGES[random.usize(..EDGES.len())] as u32, register),
                    1 => code.op(Op::Move, 20, register).op(Op::Sharq, random.u8(..32), register),
                    _ => code.op(Op::Xor, 20, register),
                };
            }
            code.words.push(word | u16::from(random.u8(..4)) << 8);
            code.op(Op::Jr, 2, random.u8(..32)).op(Op::Addc, target, 20).op(Op::Addqt, 5, 20).op(
                Op::Rorq,
                3,
                20,
            );
        }
        // Counting its laps keeps it from ever being idle.
        code.movei(top, 21).op(Op::Jump, 21, 0).op(Op::Addqt, 1, 22);
    })
}

/// A loop that writes new instructions into a routine, and calls that a few times.
pub fn rewriting(seed: u64) -> Content {
    let random = &mut Rng::with_seed(seed);
    on_both_riscs(|code| {
        let (routine, longs) = (code.unit.ram() + MAIN, 1 << random.u32(..7));
        // Pairs of ADD, ADDC, ADDQ, SUB and the like, on r0 to r7.
        code.movei(routine, 14).movei(0x1CE7_1CE7, 21).movei(4 * (longs - 1), 22).movei(random.u32(..), 20);
        let top = code.here();
        code.movei(0x9E37_79B9, 23).op(Op::Add, 23, 20).op(Op::Rorq, 7, 20).op(Op::Move, 20, 23).op(
            Op::Move,
            20,
            24,
        );
        code.op(Op::And, 21, 23).op(Op::And, 22, 24).op(Op::Or, 24, 24).op(Op::Store14Indexed, 24, 23);
        code.movei(random.u32(1..40), 13)
            .movei(top, 16)
            .op(Op::Jump, 14, 0)
            .nop()
            .pad_to(routine + 4 * longs);
        code.op(Op::Subq, 1, 13).op(Op::Jump, 14, NE).nop().op(Op::Jump, 16, 0).nop();
    })
}

/// A cartridge of noise, with noise in both RISCs, which run, and in some of the chips' registers.
pub fn noise(seed: u64) -> Content {
    let random = &mut Rng::with_seed(seed);
    let mut words = |count: usize| (0..count).map(|_| random.u16(..)).collect::<Vec<_>>();
    let mut sections = vec![section(0, &words(0x2000))];
    for unit in Unit::ALL {
        sections.extend([
            section(unit.ram(), &words(unit.ram_size() as usize / 2)),
            section(unit.registers(), &words(8)),
        ]);
        sections.push(section(unit.registers() + PC, &[halves(unit.ram()), [0, 1]].concat()));
    }
    let chips = [(0xF0_0000, 0x72), (0xF1_0000, 0x20), (0xF1_A148, 8)];
    sections.extend(
        chips.map(|(address, count)| section(address, &words(count))).into_iter().filter(|_| seed % 2 == 1),
    );
    let blitter = words(0x4E).into_iter().zip((0xF0_2200..).step_by(2));
    let mut cpu: Vec<_> =
        blitter.flat_map(|(word, address)| [&[0x33FC, word][..], &halves(address)].concat()).collect();
    cpu.extend(absolute(0x4EF9, 0x80_2000));
    sections.push(section(ENTRY, &cpu));
    Content { rom: section(0, &words(0x8000)).bytes, sections, entry: ENTRY, discs: None }
}

/// The GPU has a blit that outranks it write over the load that is waiting for the bus, and then puts that back.
pub fn overwritten_while_waiting(delay: usize) -> Content {
    const PATTERN_FILL_WITH_BUSHI: u32 = 0x2001_0200;
    let twice = |op: Op, source| u32::from(op.definition().encode(source, 0)) * 0x1_0001;
    on_both_riscs(|code| {
        let (top, load) = (code.here(), code.unit.ram() + MAIN);
        if code.unit == Unit::Dsp {
            code.jr(0, top).nop();
            return;
        }
        code.poke(load, twice(Op::Load, 12)).movei(MAILBOXES, 12).movei(top, 13);
        let (a1, pattern) = (0xF0_2200, 0xF0_2268);
        code.poke(a1, load).poke(a1 + 4, 0x1_3028).poke(a1 + 12, 0).poke(a1 + 16, 0xFFFF);
        code.poke(pattern, twice(Op::Addq, 1)).poke(pattern + 4, twice(Op::Addq, 1));
        code.poke(B_CMD + 4, 1500 << 16 | 1).pad_to(load - 14 - 2 * delay as u32);
        code.poke(B_CMD, PATTERN_FILL_WITH_BUSHI).pad_to(load);
        code.op(Op::Load, 12, 0)
            .op(Op::Load, 12, 0)
            .op(Op::Load, 12, 1)
            .op(Op::Or, 1, 1)
            .op(Op::Jump, 13, 0)
            .nop();
    })
}
