//! From an opcode to the code that runs it.
//!
//! Each instruction is written once, for any size and operands. The common ones are compiled again for each
//! size and [`Shape`], with those as constants, which folds away the branches on them.

use std::marker::PhantomData;
use std::sync::LazyLock;

use super::exceptions::{Step, vector};
use super::execute::Arithmetic::{Signed, Unsigned};
use super::{Instruction, Look, M68k, Mode, Operation, Size, alu, decode};
use crate::bus::CpuBus;

/// What a handler may assume of the source's mode and the destination's.
type Shape = (Option<Mode>, Option<Mode>);

/// An instruction has the first shape that fits it.
const SHAPES: [Shape; 6] = [
    (Some(Mode::Register), Some(Mode::Register)),
    (Some(Mode::Quick), Some(Mode::Register)),
    (Some(Mode::Immediate), Some(Mode::Register)),
    (None, Some(Mode::Register)),
    (Some(Mode::Register), None),
    (None, None),
];

/// The one that assumes nothing.
const LAST_SHAPE: usize = SHAPES.len() - 1;

const HANDLER_COUNT: usize = (Operation::ALL.len() * Size::ALL.len() * SHAPES.len()).next_power_of_two();

const fn handler_index(operation: Operation, size: Size, shape: usize) -> usize {
    (operation as usize * Size::ALL.len() + size as usize) * SHAPES.len() + shape
}

struct Entry {
    instruction: Instruction,
    handler: u16,
}

impl Entry {
    fn new(opcode: u16) -> Self {
        let instruction @ Instruction { operation, size, source, destination } = decode(opcode);
        let fits = |(from, to): &Shape| {
            from.is_none_or(|mode| mode == source.mode) && to.is_none_or(|mode| mode == destination.mode)
        };
        let shape = SHAPES.iter().take_while(|shape| !fits(shape)).count();
        Self { instruction, handler: handler_index(operation, size, shape) as u16 }
    }
}

/// Every opcode, decoded. It holds indices because the handlers themselves differ with the bus.
static ENTRIES: LazyLock<Box<[Entry]>> = LazyLock::new(|| (0..=u16::MAX).map(Entry::new).collect());

impl M68k {
    /// Runs one instruction, and more until the deadline or until something needs attention.
    pub(super) fn run_instructions<B: CpuBus>(&mut self, bus: &mut B, look: impl Look<B>) {
        let entries = &ENTRIES[..=usize::from(u16::MAX)];
        let handlers = const { &Handlers::<B>::ALL };
        loop {
            look(self, bus, false);
            let entry = &entries[usize::from(self.opcode)];
            handlers[usize::from(entry.handler) % HANDLER_COUNT](self, bus, &entry.instruction);
            look(self, bus, true);
            if self.attention || self.clock >= bus.deadline() {
                return;
            }
        }
    }
}

type Handler<B> = fn(&mut M68k, &mut B, &Instruction);

/// A [`Handler`] that calls a method with the instruction, after `$assume` has put constants into it.
macro_rules! handler {
    ($assume:expr, $method:ident $(, $argument:expr)*) => {
        |cpu, bus, instruction| {
            let step: Step = cpu.$method(bus, $assume(*instruction) $(, $argument)*);
            if let Err(error) = step {
                cpu.address_error(bus, error);
            }
        }
    };
}

#[inline(always)]
fn assume_size<const SIZE: usize>(instruction: Instruction) -> Instruction {
    Instruction { size: Size::ALL[SIZE], ..instruction }
}

#[inline(always)]
fn assume_shape<const SIZE: usize, const SHAPE: usize>(mut instruction: Instruction) -> Instruction {
    let (source, destination) = const { SHAPES[SHAPE] };
    instruction.source.mode = source.unwrap_or(instruction.source.mode);
    instruction.destination.mode = destination.unwrap_or(instruction.destination.mode);
    assume_size::<SIZE>(instruction)
}

struct Handlers<B>(PhantomData<B>);

impl<B: CpuBus> Handlers<B> {
    const ALL: [Handler<B>; HANDLER_COUNT] = {
        let mut all = [Self::general(Operation::Illegal); HANDLER_COUNT];
        let mut number = 0;
        while number < Operation::ALL.len() {
            let operation = Operation::ALL[number];
            Self::fill::<0>(&mut all, operation);
            Self::fill::<1>(&mut all, operation);
            Self::fill::<2>(&mut all, operation);
            number += 1;
        }
        all
    };

    const fn fill<const SIZE: usize>(all: &mut [Handler<B>], operation: Operation) {
        let by_shape: [_; SHAPES.len()] = [
            Self::shaped::<SIZE, 0>(operation),
            Self::shaped::<SIZE, 1>(operation),
            Self::shaped::<SIZE, 2>(operation),
            Self::shaped::<SIZE, 3>(operation),
            Self::shaped::<SIZE, 4>(operation),
            Self::shaped::<SIZE, 5>(operation),
        ];
        let (_, from_first) = all.split_at_mut(handler_index(operation, Size::ALL[SIZE], 0));
        from_first.split_at_mut(SHAPES.len()).0.copy_from_slice(&by_shape);
    }

    /// The commonest operations, compiled for each size and shape that they often have.
    const fn shaped<const SIZE: usize, const SHAPE: usize>(operation: Operation) -> Handler<B> {
        use Operation::*;
        macro_rules! shaped {
            ($($call:tt)*) => { handler!(assume_shape::<SIZE, SHAPE>, $($call)*) };
        }
        let to_register = SHAPES[SHAPE].1.is_some();
        let to_address = to_register && !matches!(Size::ALL[SIZE], Size::Byte);
        let quick = matches!(SHAPES[SHAPE].0, Some(Mode::Quick));
        match operation {
            _ if B::WATCHED && SHAPE != LAST_SHAPE => Self::shaped::<SIZE, LAST_SHAPE>(operation),
            Move => shaped!(move_data),
            Movea if to_address => shaped!(move_address),
            Add if to_register => shaped!(combine, alu::add),
            Sub if to_register => shaped!(combine, alu::subtract),
            And if to_register => shaped!(combine, alu::and),
            Or if to_register => shaped!(combine, alu::or),
            Eor if to_register => shaped!(combine, alu::eor),
            Cmp if to_register => shaped!(compare),
            Adda if to_address => shaped!(adjust_address, u32::wrapping_add),
            Suba if to_address => shaped!(adjust_address, u32::wrapping_sub),
            Asl if quick => shaped!(shift, alu::shift_left_signed),
            Asr if quick => shaped!(shift, alu::shift_right_signed),
            Lsl if quick => shaped!(shift, alu::shift_left),
            Lsr if quick => shaped!(shift, alu::shift_right),
            _ => Self::sized::<SIZE>(operation),
        }
    }

    /// Operations compiled for each size.
    const fn sized<const SIZE: usize>(operation: Operation) -> Handler<B> {
        use Operation::*;
        macro_rules! sized {
            ($($call:tt)*) => { handler!(assume_size::<SIZE>, $($call)*) };
        }
        match operation {
            Add => sized!(combine, alu::add),
            Sub => sized!(combine, alu::subtract),
            And => sized!(combine, alu::and),
            Or => sized!(combine, alu::or),
            Cmp => sized!(compare),
            Tst => sized!(test),
            Clr => sized!(transform, |flags, size, _, _| flags.test(size, 0)),
            Ext => sized!(extend_sign),
            Btst => sized!(test_bit),
            Bra => sized!(branch),
            Bcc => sized!(branch_if),
            MovemToMemory => sized!(store_registers),
            MovemToRegisters => sized!(load_registers),
            _ => Self::general(operation),
        }
    }

    const fn general(operation: Operation) -> Handler<B> {
        use Operation::*;
        macro_rules! general {
            ($($call:tt)*) => { handler!(std::convert::identity, $($call)*) };
        }
        match operation {
            Movea => general!(move_address),
            Movep => general!(move_peripheral),
            Lea => general!(load_address),
            Pea => general!(push_address),
            Exg => general!(exchange),
            Swap => general!(swap_halves),
            Link => general!(link),
            Unlk => general!(unlink),
            Eor => general!(combine, alu::eor),
            Adda => general!(adjust_address, u32::wrapping_add),
            Suba => general!(adjust_address, u32::wrapping_sub),
            Cmpa => general!(compare_address),
            Cmpm => general!(compare_memory),
            Addx => general!(combine_extended, alu::add_extended),
            Subx => general!(combine_extended, alu::subtract_extended),
            Abcd => general!(combine_extended, alu::add_decimal),
            Sbcd => general!(combine_extended, alu::subtract_decimal),
            Neg => general!(transform, alu::subtract),
            Negx => general!(transform, alu::subtract_extended),
            Nbcd => general!(transform, alu::subtract_decimal),
            Not => general!(transform, |flags, size, _, value| flags.test(size, !value)),
            Tas => general!(test_and_set),
            Scc => general!(set_if),
            Mulu => general!(multiply, Unsigned),
            Muls => general!(multiply, Signed),
            Divu => general!(divide, Unsigned),
            Divs => general!(divide, Signed),
            Asl => general!(shift, alu::shift_left_signed),
            Asr => general!(shift, alu::shift_right_signed),
            Lsl => general!(shift, alu::shift_left),
            Lsr => general!(shift, alu::shift_right),
            Rol => general!(shift, alu::rotate_left),
            Ror => general!(shift, alu::rotate_right),
            Roxl => general!(shift, alu::rotate_left_extended),
            Roxr => general!(shift, alu::rotate_right_extended),
            Bchg => general!(change_bit, |value, bit| value ^ bit),
            Bclr => general!(change_bit, |value, bit| value & !bit),
            Bset => general!(change_bit, |value, bit| value | bit),
            Bsr => general!(branch_to_subroutine),
            Dbcc => general!(count_and_branch),
            Jmp => general!(jump_to_address),
            Jsr => general!(jump_to_subroutine),
            Rts => general!(return_from_subroutine),
            Rtr => general!(return_with_status, Size::Byte),
            Rte => general!(return_with_status, Size::Word),
            Nop => general!(no_operation),
            MoveFromSr => general!(move_from_status),
            MoveToStatus => general!(change_status, |_, value| value),
            AndToStatus => general!(change_status, |sr, value| sr & value),
            OrToStatus => general!(change_status, |sr, value| sr | value),
            EorToStatus => general!(change_status, |sr, value| sr ^ value),
            MoveFromUsp | MoveToUsp => general!(move_user_stack),
            Reset => general!(reset_devices),
            Stop => general!(stop),
            Trap => general!(trap_always),
            Trapv => general!(trap_on_overflow),
            Chk => general!(check_bounds),
            LineA => general!(unimplemented, vector::LINE_A),
            LineF => general!(unimplemented, vector::LINE_F),
            Illegal => general!(unimplemented, vector::ILLEGAL),
            // The handlers are chosen while compiling, so this cannot happen in a run.
            _ => panic!("an operation has no handler"),
        }
    }
}
