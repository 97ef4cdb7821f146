//! Shifts, rotations, and instructions on single bits.

use crate::bus::CpuBus;
use crate::m68k::alu::Binary;
use crate::m68k::exceptions::Step;
use crate::m68k::flags::Flags;
use crate::m68k::{Instruction, M68k, Mode, Operation, Size};

impl M68k {
    /// ASL, ASR, LSL, LSR, ROL, ROR, ROXL, ROXR. A register moves one place every two cycles.
    #[inline(always)]
    pub(in crate::m68k) fn shift(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        operate: impl Binary,
    ) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let count = if source.mode == Mode::Quick { source.quick() } else { self.register(source) } % 64;
        let cycles = 2 * count + if size == Size::Long { 4 } else { 2 };
        self.modify(bus, size, destination, cycles, |flags, value| operate(flags, size, value, count))
    }

    /// SWAP
    pub(in crate::m68k) fn swap_halves(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        self.modify_register(bus, Size::Long, instruction.destination, |flags, value| {
            flags.test(Size::Long, value.rotate_left(16))
        });
        Ok(())
    }

    #[inline(always)]
    fn chosen_bit(&mut self, bus: &mut impl CpuBus, Instruction { size, source, .. }: Instruction) -> u32 {
        let number =
            if source.mode == Mode::Register { self.register(source) } else { self.next_word(bus).into() };
        1 << (number % size.bits())
    }

    /// BTST
    #[inline(always)]
    pub(in crate::m68k) fn test_bit(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let bit = self.chosen_bit(bus, instruction);
        self.flags.zero = self.read_operand(bus, instruction.size, instruction.destination)? & bit == 0;
        self.prefetch(bus);
        if !instruction.destination.mode.is_memory() {
            self.idle(2);
        }
        Ok(())
    }

    /// BCHG, BCLR, BSET. A bit in a register's upper half takes two cycles more.
    pub(in crate::m68k) fn change_bit(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        change: impl Fn(u32, u32) -> u32,
    ) -> Step {
        let Instruction { operation, size, destination, .. } = instruction;
        let bit = self.chosen_bit(bus, instruction);
        let cycles = if operation == Operation::Bclr { 4 } else { 2 } + if bit > 0xFFFF { 2 } else { 0 };
        self.modify(bus, size, destination, cycles, |flags, value| {
            flags.zero = value & bit == 0;
            change(value, bit)
        })
    }

    /// TAS. Its read and write are one bus cycle of ten clocks.
    pub(in crate::m68k) fn test_and_set(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let (size, operand) = (Size::Byte, instruction.destination);
        let set = |flags: &mut Flags, value| flags.test(size, value) | 0x80;
        if operand.mode == Mode::Register {
            self.modify_register(bus, size, operand, set);
        } else {
            let address = self.locate(bus, size, operand)?;
            let value = self.read(bus, size, address);
            let result = set(&mut self.flags, value);
            self.idle(2);
            self.write(bus, size, address, result);
            self.prefetch(bus);
        }
        Ok(())
    }

    /// Scc
    pub(in crate::m68k) fn set_if(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let (value, cycles) = if self.flags.satisfy(self.opcode) { (0xFF, 2) } else { (0, 0) };
        self.modify(bus, Size::Byte, instruction.destination, cycles, |_, _| value)
    }
}
