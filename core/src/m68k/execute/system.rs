//! Instructions on the status register, the privileged ones, and those that trap.

use crate::bus::CpuBus;
use crate::m68k::exceptions::{Step, vector};
use crate::m68k::flags::Flags;
use crate::m68k::{Activity, Instruction, M68k, Operation, Size};

impl M68k {
    /// Runs `work` if the mode allows a change to this much of the status register: all of it is privileged.
    fn guarded<B: CpuBus>(
        &mut self,
        bus: &mut B,
        reach: Size,
        work: impl FnOnce(&mut Self, &mut B) -> Step,
    ) -> Step {
        if reach == Size::Byte || self.is_supervisor() {
            work(self, bus)
        } else {
            self.refuse(bus, vector::PRIVILEGE)
        }
    }

    fn privileged<B: CpuBus>(&mut self, bus: &mut B, work: impl FnOnce(&mut Self, &mut B)) -> Step {
        self.guarded(bus, Size::Word, |cpu, bus| {
            work(cpu, bus);
            Ok(())
        })
    }

    fn set_status(&mut self, size: Size, value: u16) {
        if size == Size::Byte {
            self.flags = Flags::from_bits(value);
        } else {
            self.set_sr(value);
        }
    }

    /// MOVE, ANDI, ORI and EORI to CCR or SR. The queue is fetched again, as the address space may have
    /// changed.
    pub(in crate::m68k) fn change_status(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
        change: fn(u16, u16) -> u16,
    ) -> Step {
        let Instruction { operation, size, source, .. } = instruction;
        self.guarded(bus, size, |cpu, bus| {
            let value = cpu.read_operand(bus, Size::Word, source)? as u16;
            cpu.idle(if operation == Operation::MoveToStatus { 4 } else { 8 });
            cpu.set_status(size, change(cpu.sr(), value));
            cpu.jump(bus, cpu.pc, cpu.pc)
        })
    }

    /// MOVE from SR, which on the 68000 is not privileged
    pub(in crate::m68k) fn move_from_status(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let sr = self.sr();
        self.modify(bus, Size::Word, instruction.destination, 2, |_, _| sr.into())
    }

    /// RTE, and RTR, which restores only a byte
    pub(in crate::m68k) fn return_with_status(
        &mut self,
        bus: &mut impl CpuBus,
        _: Instruction,
        size: Size,
    ) -> Step {
        self.guarded(bus, size, |cpu, bus| {
            let status = cpu.pop(bus, Size::Word)?;
            let target = cpu.pop(bus, Size::Long)?;
            cpu.set_status(size, status as u16);
            cpu.jump(bus, target, cpu.pc)
        })
    }

    /// MOVE to and from USP
    pub(in crate::m68k) fn move_user_stack(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        self.privileged(bus, |cpu, bus| {
            if instruction.operation == Operation::MoveToUsp {
                cpu.other_stack = cpu.register(instruction.source);
            } else {
                cpu.set_whole_register(instruction.destination, cpu.other_stack);
            }
            cpu.prefetch(bus);
        })
    }

    /// RESET. The bus has no reset line, so this only takes its time.
    pub(in crate::m68k) fn reset_devices(&mut self, bus: &mut impl CpuBus, _: Instruction) -> Step {
        self.privileged(bus, |cpu, bus| {
            cpu.idle(128);
            cpu.prefetch(bus);
        })
    }

    /// STOP. It fetches nothing, as only an exception can follow it.
    pub(in crate::m68k) fn stop(&mut self, bus: &mut impl CpuBus, _: Instruction) -> Step {
        self.privileged(bus, |cpu, _| {
            cpu.set_sr(cpu.lookahead);
            cpu.idle(4);
            cpu.activity = Activity::Stopped;
        })
    }

    /// TRAP
    pub(in crate::m68k) fn trap_always(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        self.idle(4);
        self.trap(bus, vector::TRAP_0 + instruction.source.quick() as u8, self.pc)
    }

    /// TRAPV
    pub(in crate::m68k) fn trap_on_overflow(&mut self, bus: &mut impl CpuBus, _: Instruction) -> Step {
        self.prefetch(bus);
        if self.flags.overflow { self.trap(bus, vector::TRAPV, self.pc()) } else { Ok(()) }
    }

    /// CHK. It leaves two cycles sooner if taking the value from the bound gives a negative or overflows.
    pub(in crate::m68k) fn check_bounds(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let bound = self.read_operand(bus, Size::Word, instruction.source)? as i16;
        let value = self.flags.test(Size::Word, self.registers[instruction.destination.register()]) as i16;
        if (0..=bound).contains(&value) {
            self.idle(6);
            self.prefetch(bus);
            return Ok(());
        }
        self.idle(if bound.checked_sub(value).is_some_and(|room| room >= 0) { 10 } else { 8 });
        self.trap(bus, vector::CHK, self.pc)
    }

    /// An opcode that the 68000 does not have
    pub(in crate::m68k) fn unimplemented(
        &mut self,
        bus: &mut impl CpuBus,
        _: Instruction,
        vector: u8,
    ) -> Step {
        self.refuse(bus, vector)
    }
}
