//! Addressing modes: finding, reading and changing operands.

use super::exceptions::{Access, Step};
use super::flags::Flags;
use super::{M68k, Mode, Operand, SP, Size};
use crate::bus::CpuBus;

/// How far (An)+ and -(An) move. The stack pointer stays even.
#[inline(always)]
pub fn stride(size: Size, operand: Operand) -> u32 {
    if size == Size::Byte && operand.register() == SP { 2 } else { size.bytes() }
}

impl M68k {
    #[inline(always)]
    pub(super) fn register(&self, operand: Operand) -> u32 {
        self.registers[operand.register()]
    }

    /// Leaves the bits above the size as they are.
    #[inline(always)]
    pub(super) fn set_register(&mut self, size: Size, operand: Operand, value: u32) {
        self.registers[operand.register()] = self.register(operand) & !size.mask() | value & size.mask();
    }

    #[inline(always)]
    pub(super) fn set_whole_register(&mut self, operand: Operand, value: u32) {
        self.set_register(Size::Long, operand, value);
    }

    /// The address of an operand that has extension words, with the last of them left in the queue.
    #[inline(always)]
    pub(super) fn peek_address(&mut self, bus: &mut impl CpuBus, operand: Operand) -> u32 {
        let base = match operand.mode {
            Mode::AbsoluteLong => return u32::from(self.next_word(bus)) << 16 | u32::from(self.lookahead),
            Mode::AbsoluteWord => 0,
            Mode::PcDisplacement | Mode::PcIndexed => self.pc,
            _ => self.register(operand),
        };
        if matches!(operand.mode, Mode::Indexed | Mode::PcIndexed) {
            self.idle(2);
            return base.wrapping_add_signed(self.index());
        }
        base.wrapping_add(self.lookahead as i16 as u32)
    }

    /// What an index word adds. The 68000 ignores the bits that later chips use for scale.
    #[inline(always)]
    fn index(&self) -> i32 {
        const LONG_INDEX: u16 = 1 << 11;
        let index = self.registers[usize::from(self.lookahead >> 12)];
        let index = if self.lookahead & LONG_INDEX != 0 { index as i32 } else { Size::Word.signed(index) };
        index.wrapping_add((self.lookahead as i8).into())
    }

    /// The address of a memory operand, with An as it stands for (An)+ and -(An).
    #[inline(always)]
    pub(super) fn address(&mut self, bus: &mut impl CpuBus, operand: Operand) -> u32 {
        if matches!(operand.mode, Mode::Indirect | Mode::PostIncrement | Mode::PreDecrement) {
            return self.register(operand);
        }
        let address = self.peek_address(bus, operand);
        self.next_word(bus);
        address
    }

    /// Finds a memory operand that is about to be read, and steps its register.
    #[inline(always)]
    pub(super) fn locate(&mut self, bus: &mut impl CpuBus, size: Size, operand: Operand) -> Step<u32> {
        let address = match operand.mode {
            Mode::PostIncrement => {
                let address = self.register(operand);
                // A long steps its register only after the first word has been read.
                if size != Size::Long || address & 1 == 0 {
                    self.set_whole_register(operand, address.wrapping_add(stride(size, operand)));
                }
                address
            }
            Mode::PreDecrement => {
                self.idle(2);
                self.decrement(size, operand)
            }
            _ => self.address(bus, operand),
        };
        self.check(size, address, Access::Read, self.pc)
            .map_err(|error| error.reading(size, operand.mode))?;
        Ok(address)
    }

    #[inline(always)]
    pub(super) fn decrement(&mut self, size: Size, operand: Operand) -> u32 {
        let address = self.register(operand).wrapping_sub(stride(size, operand));
        self.set_whole_register(operand, address);
        address
    }

    /// Steps -(An) for the instructions that take a long's low word first. Those check that word's address
    /// before they move the register.
    #[inline(always)]
    pub(super) fn descend(
        &mut self,
        size: Size,
        operand: Operand,
        access: Access,
        fault_pc: u32,
    ) -> Step<u32> {
        let first_word = self.register(operand).wrapping_sub(2);
        if size == Size::Long {
            self.check(size, first_word, access, fault_pc)?;
        }
        let address = self.decrement(size, operand);
        self.check(size, address, access, fault_pc)?;
        Ok(address)
    }

    /// Bits above the size mean nothing.
    #[inline(always)]
    pub(super) fn read_operand(&mut self, bus: &mut impl CpuBus, size: Size, operand: Operand) -> Step<u32> {
        Ok(match operand.mode {
            Mode::Register => self.register(operand),
            Mode::Quick => operand.quick(),
            Mode::Immediate => {
                let high = if size == Size::Long { self.next_word(bus) } else { 0 };
                u32::from(high) << 16 | u32::from(self.next_word(bus))
            }
            _ => {
                let address = self.locate(bus, size, operand)?;
                self.read(bus, size, address)
            }
        })
    }

    /// Ends an instruction by changing its destination. Memory is always read first, and written after the
    /// prefetch; a register takes `register_cycles` more.
    #[inline(always)]
    pub(super) fn modify(
        &mut self,
        bus: &mut impl CpuBus,
        size: Size,
        operand: Operand,
        register_cycles: u32,
        change: impl FnOnce(&mut Flags, u32) -> u32,
    ) -> Step {
        if operand.mode == Mode::Register {
            self.modify_register(bus, size, operand, change);
            self.idle(register_cycles);
        } else {
            let address = self.locate(bus, size, operand)?;
            let value = self.read(bus, size, address);
            let result = change(&mut self.flags, value);
            self.prefetch(bus);
            self.write_downwards(bus, size, address, result);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn modify_register(
        &mut self,
        bus: &mut impl CpuBus,
        size: Size,
        operand: Operand,
        change: impl FnOnce(&mut Flags, u32) -> u32,
    ) {
        let result = change(&mut self.flags, self.registers[operand.register()]);
        self.set_register(size, operand, result);
        self.prefetch(bus);
    }
}
