//! Sums, logic and comparisons. The ALU is 16 bits wide, so a long in a register costs extra cycles.

use crate::bus::CpuBus;
use crate::m68k::alu::{self, Binary};
use crate::m68k::exceptions::{Access, Step};
use crate::m68k::operands::stride;
use crate::m68k::{Instruction, M68k, Mode, Operand, Operation, Size};

#[inline(always)]
fn if_long(size: Size, cycles: u32) -> u32 {
    if size == Size::Long { cycles } else { 0 }
}

/// The extra cycles of a 32-bit result. Half of them overlap the reading of a long from memory.
#[inline(always)]
fn upper_half_cycles(size: Size, source: Operand) -> u32 {
    if size == Size::Long && source.mode.is_memory() { 2 } else { 4 }
}

impl M68k {
    /// ADD, SUB, AND, OR, EOR, and their immediate and quick forms
    #[inline(always)]
    pub(in crate::m68k) fn combine(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        operate: impl Binary,
    ) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let operand = self.read_operand(bus, size, source)?;
        let cycles = if_long(size, upper_half_cycles(size, source));
        self.modify(bus, size, destination, cycles, |flags, value| operate(flags, size, value, operand))
    }

    /// CLR, NOT, and the negations, which take the destination from zero
    #[inline(always)]
    pub(in crate::m68k) fn transform(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        operate: impl Binary,
    ) -> Step {
        let Instruction { operation, size, destination, .. } = instruction;
        let cycles = if operation == Operation::Nbcd { 2 } else { if_long(size, 2) };
        self.modify(bus, size, destination, cycles, |flags, value| operate(flags, size, 0, value))
    }

    /// ADDA, SUBA, and ADDQ and SUBQ on an address register
    #[inline(always)]
    pub(in crate::m68k) fn adjust_address(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        operate: impl Fn(u32, u32) -> u32,
    ) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let operand = size.signed(self.read_operand(bus, size, source)?) as u32;
        self.set_whole_register(destination, operate(self.register(destination), operand));
        self.prefetch(bus);
        self.idle(upper_half_cycles(size, source));
        Ok(())
    }

    /// ADDX, SUBX, ABCD, SBCD
    pub(in crate::m68k) fn combine_extended(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        operate: impl Binary,
    ) -> Step {
        let Instruction { operation, size, source, destination } = instruction;
        if source.mode == Mode::Register {
            let cycles =
                if matches!(operation, Operation::Abcd | Operation::Sbcd) { 2 } else { if_long(size, 4) };
            let operand = self.register(source);
            return self
                .modify(bus, size, destination, cycles, |flags, value| operate(flags, size, value, operand));
        }
        self.idle(2);
        let operand = self.read_downwards(bus, size, source)?;
        let value = self.read_downwards(bus, size, destination)?;
        let (address, result) = (self.register(destination), operate(&mut self.flags, size, value, operand));
        if size == Size::Long {
            self.write_word(bus, address.wrapping_add(2), result);
            self.prefetch(bus);
            self.write_word(bus, address, result >> 16);
        } else {
            self.prefetch(bus);
            self.write(bus, size, address, result);
        }
        Ok(())
    }

    fn read_downwards(&mut self, bus: &mut impl CpuBus, size: Size, operand: Operand) -> Step<u32> {
        let address = self.descend(size, operand, Access::Read, self.pc.wrapping_add(2))?;
        Ok(if size == Size::Long {
            self.read(bus, Size::Word, address.wrapping_add(2)) | self.read(bus, Size::Word, address) << 16
        } else {
            self.read(bus, size, address)
        })
    }

    /// CMP, CMPI
    #[inline(always)]
    pub(in crate::m68k) fn compare(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let operand = self.read_operand(bus, size, source)?;
        let value = self.read_operand(bus, size, destination)?;
        alu::compare(&mut self.flags, size, value, operand);
        self.prefetch(bus);
        if destination.mode == Mode::Register {
            self.idle(if_long(size, 2));
        }
        Ok(())
    }

    /// CMPA
    pub(in crate::m68k) fn compare_address(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let operand = size.signed(self.read_operand(bus, size, source)?) as u32;
        alu::compare(&mut self.flags, Size::Long, self.registers[destination.register()], operand);
        self.prefetch(bus);
        self.idle(2);
        Ok(())
    }

    /// CMPM. The source's register steps as each word is asked for, the destination's only afterwards.
    pub(in crate::m68k) fn compare_memory(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let mut load = |cpu: &mut Self, operand, step_on_error| {
            let address = cpu.register(operand);
            let checked = cpu.check(size, address, Access::Read, cpu.pc.wrapping_add(2));
            let step = if checked.is_ok() { stride(size, operand) } else { step_on_error };
            cpu.set_whole_register(operand, address.wrapping_add(step));
            checked.map(|()| cpu.read(bus, size, address))
        };
        let operand = load(self, source, 2)?;
        let value = load(self, destination, 0)?;
        alu::compare(&mut self.flags, size, value, operand);
        self.prefetch(bus);
        Ok(())
    }

    /// TST
    #[inline(always)]
    pub(in crate::m68k) fn test(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let value = self.read_operand(bus, instruction.size, instruction.source)?;
        self.flags.test(instruction.size, value);
        self.prefetch(bus);
        Ok(())
    }

    /// EXT
    #[inline(always)]
    pub(in crate::m68k) fn extend_sign(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let Instruction { size, destination, .. } = instruction;
        let half = if size == Size::Long { Size::Word } else { Size::Byte };
        self.modify_register(bus, size, destination, |flags, value| {
            flags.test(size, half.signed(value) as u32)
        });
        Ok(())
    }
}
