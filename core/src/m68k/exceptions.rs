//! Exception processing: traps, refused instructions, trace, interrupts and address errors.

use super::{Activity, INTERRUPT_MASK, M68k, Mode, SP, SUPERVISOR, Size, TRACE};
use crate::bus::CpuBus;

pub mod vector {
    pub const ADDRESS_ERROR: u8 = 3;
    pub const ILLEGAL: u8 = 4;
    pub const ZERO_DIVIDE: u8 = 5;
    pub const CHK: u8 = 6;
    pub const TRAPV: u8 = 7;
    pub const PRIVILEGE: u8 = 8;
    pub const TRACE: u8 = 9;
    pub const LINE_A: u8 = 10;
    pub const LINE_F: u8 = 11;
    pub const TRAP_0: u8 = 32;
}

/// Work that an address error can cut short.
pub type Step<T = ()> = Result<T, AddressError>;

/// A kind of bus cycle, as an address error's status word gives it: the read bit and the function code.
#[derive(Clone, Copy)]
pub enum Access {
    Write = 0x01,
    Read = 0x11,
    Program = 0x12,
}

// The rest of that word. Above these bits it holds what is left of the opcode.
const SUPERVISOR_SPACE: u16 = 0x04;
const NOT_IN_INSTRUCTION: u16 = 0x08;
const STATUS_BITS: u16 = 0x1F;

/// A word or long access at an odd address.
#[derive(Clone, Copy)]
pub struct AddressError {
    address: u32,
    /// The chip stacks its own program counter, which is wherever the microcode has got it to.
    pub pc: u32,
    pub opcode: u16,
    status: u16,
}

impl AddressError {
    /// Adjusts for how an operand in this mode is read.
    #[cold]
    pub fn reading(self, size: Size, mode: Mode) -> Self {
        let (ahead, access) = match mode {
            Mode::PreDecrement if size == Size::Word => (2, Access::Read),
            Mode::Displacement | Mode::Indexed => (-2, Access::Read),
            Mode::PcDisplacement | Mode::PcIndexed => (-2, Access::Program),
            _ => (0, Access::Read),
        };
        Self { pc: self.pc.wrapping_add_signed(ahead), status: access as u16, ..self }
    }

    fn between_instructions(self) -> Self {
        Self { status: self.status | NOT_IN_INSTRUCTION, ..self }
    }
}

impl M68k {
    #[inline(always)]
    pub(super) fn check(&self, size: Size, address: u32, access: Access, pc: u32) -> Step {
        if size != Size::Byte && address & 1 != 0 {
            std::hint::cold_path();
            return Err(AddressError { address, pc, opcode: self.opcode, status: access as u16 });
        }
        Ok(())
    }

    /// An exception that an instruction raises as its own work. A trace exception still follows it.
    #[inline(never)]
    pub(super) fn trap(&mut self, bus: &mut impl CpuBus, vector: u8, return_address: u32) -> Step {
        self.stack_frame(bus, return_address, |_, _| ())?;
        self.enter_handler(bus, vector)
    }

    /// An exception in place of an instruction, which is therefore not traced.
    pub(super) fn refuse(&mut self, bus: &mut impl CpuBus, vector: u8) -> Step {
        self.preempt(bus, vector, self.pc())
    }

    pub(super) fn trace(&mut self, bus: &mut impl CpuBus) -> Step {
        let return_address = self.wake();
        self.preempt(bus, vector::TRACE, return_address)
    }

    fn preempt(&mut self, bus: &mut impl CpuBus, vector: u8, return_address: u32) -> Step {
        self.trace_due = false;
        self.idle(4);
        self.trap(bus, vector, return_address).map_err(AddressError::between_instructions)
    }

    /// The vectors have no interrupts. This takes the manual's 44 cycles, with the acknowledge cycle after
    /// the first write.
    pub(super) fn interrupt<B: CpuBus>(&mut self, bus: &mut B, level: u8) -> Step {
        let return_address = self.wake();
        self.level_seven_taken = level == 7;
        self.idle(6);
        let acknowledge = |cpu: &mut Self, bus: &mut B| {
            cpu.system = SUPERVISOR | u16::from(level) << 8 & INTERRUPT_MASK;
            let vector = bus.acknowledge_interrupt(&mut cpu.clock, level);
            cpu.idle(4);
            vector
        };
        self.stack_frame(bus, return_address, acknowledge)
            .and_then(|vector| self.enter_handler(bus, vector))
            .map_err(AddressError::between_instructions)
    }

    /// Ends any STOP, and returns where the program carries on.
    fn wake(&mut self) -> u32 {
        let stop_length = if self.activity == Activity::Stopped { 4 } else { 0 };
        self.activity = Activity::Running;
        self.pc().wrapping_add(stop_length)
    }

    /// A second address error on the way to the handler halts the chip.
    #[cold]
    pub(super) fn address_error(&mut self, bus: &mut impl CpuBus, error: AddressError) {
        let space = if self.is_supervisor() { SUPERVISOR_SPACE } else { 0 };
        let status = error.opcode & !STATUS_BITS | error.status | space;
        self.trace_due = false;
        // The cycle that failed lasts its four, though it strobes nothing.
        self.idle(4 + 8);
        let entered = self.stack_frame(bus, error.pc, |_, _| ()).and_then(|()| {
            self.registers[SP] = self.registers[SP].wrapping_sub(2);
            self.write_word(bus, self.registers[SP], error.opcode.into());
            self.push_word_and_long(bus, status, error.address, |_, _| ());
            self.enter_handler(bus, vector::ADDRESS_ERROR)
        });
        if entered.is_err() {
            self.activity = Activity::Halted;
        }
    }

    /// Enters supervisor mode and stacks the status register and the return address.
    fn stack_frame<B: CpuBus, T>(
        &mut self,
        bus: &mut B,
        return_address: u32,
        after_first_write: impl FnOnce(&mut Self, &mut B) -> T,
    ) -> Step<T> {
        let sr = self.sr();
        self.set_sr(sr & !TRACE | SUPERVISOR);
        self.check(Size::Word, self.registers[SP].wrapping_sub(2), Access::Write, self.pc)?;
        Ok(self.push_word_and_long(bus, sr, return_address, after_first_write))
    }

    /// The chip writes the middle word of the three last.
    fn push_word_and_long<B: CpuBus, T>(
        &mut self,
        bus: &mut B,
        word: u16,
        long: u32,
        after_first_write: impl FnOnce(&mut Self, &mut B) -> T,
    ) -> T {
        let top = self.registers[SP].wrapping_sub(6);
        self.registers[SP] = top;
        self.write_word(bus, top.wrapping_add(4), long);
        let result = after_first_write(self, bus);
        self.write_word(bus, top, word.into());
        self.write_word(bus, top.wrapping_add(2), long >> 16);
        result
    }

    /// That an odd handler stacks the vector's address is a guess.
    fn enter_handler(&mut self, bus: &mut impl CpuBus, vector: u8) -> Step {
        bus.note_exception(vector, self.pc());
        let entry = 4 * u32::from(vector);
        let handler = self.read(bus, Size::Long, entry);
        self.begin_jump(bus, handler, entry)?;
        self.idle(2);
        self.prefetch(bus);
        Ok(())
    }
}
