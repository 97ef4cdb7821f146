//! Branches, jumps, calls and returns.

use crate::bus::CpuBus;
use crate::m68k::exceptions::Step;
use crate::m68k::{Instruction, M68k, Mode, Operand, Size};

impl M68k {
    #[inline(always)]
    fn branch_target(&self, Instruction { size, source, .. }: Instruction) -> u32 {
        self.pc.wrapping_add(if size == Size::Byte { source.quick() } else { self.lookahead as i16 as u32 })
    }

    /// BRA
    #[inline(always)]
    pub(in crate::m68k) fn branch(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let origin = self.pc();
        self.idle(2);
        self.jump(bus, self.branch_target(instruction), self.pc)?;
        self.watch_for_loop(bus, origin);
        Ok(())
    }

    /// Bcc
    #[inline(always)]
    pub(in crate::m68k) fn branch_if(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        if self.flags.satisfy(self.opcode) {
            return self.branch(bus, instruction);
        }
        self.fall_through(bus, instruction.size);
        Ok(())
    }

    #[inline(always)]
    fn fall_through(&mut self, bus: &mut impl CpuBus, displacement: Size) {
        self.idle(4);
        if displacement == Size::Word {
            self.next_word(bus);
        }
        self.prefetch(bus);
    }

    /// DBcc. It fetches from the target before it knows whether the count has run out.
    #[inline(always)]
    pub(in crate::m68k) fn count_and_branch(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        if self.flags.satisfy(self.opcode) {
            self.fall_through(bus, Size::Word);
            return Ok(());
        }
        let (origin, next) = (self.pc(), self.pc.wrapping_add(2));
        self.idle(2);
        self.begin_jump(bus, self.branch_target(Instruction { size: Size::Word, ..instruction }), next)?;
        let (count, ran_out) = (self.register(instruction.destination) as u16).overflowing_sub(1);
        self.set_register(Size::Word, instruction.destination, count.into());
        if ran_out {
            return self.jump(bus, next, next);
        }
        self.prefetch(bus);
        self.watch_for_loop(bus, origin);
        Ok(())
    }

    /// BSR
    pub(in crate::m68k) fn branch_to_subroutine(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let target = self.branch_target(instruction);
        self.idle(2);
        self.push(bus, if instruction.size == Size::Byte { self.pc } else { self.pc.wrapping_add(2) })?;
        self.jump(bus, target, target)
    }

    /// Where JMP or JSR goes, and the address after it. The queue is about to be thrown away, so the last
    /// extension word is not replaced, and the sums that the fetch would have hidden take time of their own.
    #[inline(always)]
    fn jump_target(&mut self, bus: &mut impl CpuBus, operand: Operand) -> (u32, u32) {
        match operand.mode {
            Mode::Indirect => return (self.register(operand), self.pc),
            Mode::AbsoluteLong => {}
            Mode::Indexed | Mode::PcIndexed => self.idle(4),
            _ => self.idle(2),
        }
        (self.peek_address(bus, operand), self.pc.wrapping_add(2))
    }

    /// JMP
    pub(in crate::m68k) fn jump_to_address(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let (origin, fault_pc) = (self.pc(), self.pc);
        let (target, _) = self.jump_target(bus, instruction.source);
        self.jump(bus, target, fault_pc)?;
        self.watch_for_loop(bus, origin);
        Ok(())
    }

    /// JSR
    pub(in crate::m68k) fn jump_to_subroutine(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let (target, next) = self.jump_target(bus, instruction.source);
        self.begin_jump(bus, target, next)?;
        self.push(bus, next)?;
        self.prefetch(bus);
        Ok(())
    }

    /// RTS
    pub(in crate::m68k) fn return_from_subroutine(&mut self, bus: &mut impl CpuBus, _: Instruction) -> Step {
        let target = self.pop(bus, Size::Long)?;
        self.jump(bus, target, self.pc)
    }

    /// NOP
    pub(in crate::m68k) fn no_operation(&mut self, bus: &mut impl CpuBus, _: Instruction) -> Step {
        self.prefetch(bus);
        Ok(())
    }
}
