//! Bus cycles, idle cycles, the prefetch queue and the stack.

use super::exceptions::{Access, Step};
use super::{M68k, SP, Size};
use crate::bus::CpuBus;
use crate::clock::Tick;

const TICKS_PER_CYCLE: Tick = 2;

/// The address pins: there are 24 lines, and two strobes in place of the lowest.
const BYTE_PINS: u32 = 0xFF_FFFF;
const WORD_PINS: u32 = 0xFF_FFFE;

impl M68k {
    #[inline(always)]
    pub(super) fn idle(&mut self, cycles: u32) {
        self.clock += Tick::from(cycles) * TICKS_PER_CYCLE;
    }

    /// Idles for long enough that other masters can come and go meanwhile.
    #[inline(always)]
    pub(super) fn calculate(&mut self, cycles: u32) {
        self.idle(cycles);
        self.calculated_until = self.clock;
    }

    /// Fills the second word of the queue from `address`.
    #[inline(always)]
    pub(super) fn fetch(&mut self, bus: &mut impl CpuBus, address: u32) {
        self.pc = address;
        self.lookahead = bus.fetch(&mut self.clock, address & WORD_PINS);
    }

    /// Takes an extension word from the queue, and fetches the word after it.
    #[inline(always)]
    pub(super) fn next_word(&mut self, bus: &mut impl CpuBus) -> u16 {
        let word = self.lookahead;
        self.fetch(bus, self.pc.wrapping_add(2));
        word
    }

    /// Moves the queue on to the next instruction. Each instruction does this once, not always last.
    #[inline(always)]
    pub(super) fn prefetch(&mut self, bus: &mut impl CpuBus) {
        self.opcode = self.next_word(bus);
    }

    /// The first of a jump's two fetches. An odd target stacks `fault_pc`.
    #[inline(always)]
    pub(super) fn begin_jump(&mut self, bus: &mut impl CpuBus, target: u32, fault_pc: u32) -> Step {
        self.check(Size::Word, target, Access::Program, fault_pc)?;
        self.fetch(bus, target);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, bus: &mut impl CpuBus, target: u32, fault_pc: u32) -> Step {
        self.begin_jump(bus, target, fault_pc)?;
        self.prefetch(bus);
        Ok(())
    }

    #[inline(always)]
    fn read_word(&mut self, bus: &mut impl CpuBus, address: u32) -> u32 {
        bus.read_word(&mut self.clock, address & WORD_PINS).into()
    }

    #[inline(always)]
    pub(super) fn write_word(&mut self, bus: &mut impl CpuBus, address: u32, value: u32) {
        bus.write_word(&mut self.clock, address & WORD_PINS, value as u16);
    }

    /// Like the writes, this leaves [`Self::check`] to the caller, who knows what an address error stacks.
    #[inline(always)]
    pub(super) fn read(&mut self, bus: &mut impl CpuBus, size: Size, address: u32) -> u32 {
        match size {
            Size::Byte => bus.read_byte(&mut self.clock, address & BYTE_PINS).into(),
            Size::Word => self.read_word(bus, address),
            Size::Long => self.read_word(bus, address) << 16 | self.read_word(bus, address.wrapping_add(2)),
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, bus: &mut impl CpuBus, size: Size, address: u32, value: u32) {
        match size {
            Size::Byte => bus.write_byte(&mut self.clock, address & BYTE_PINS, value as u8),
            Size::Word => self.write_word(bus, address, value),
            Size::Long => {
                self.write_word(bus, address, value >> 16);
                self.write_word(bus, address.wrapping_add(2), value);
            }
        }
    }

    /// Writes a long's low word first, as read-modify-write instructions and -(An) do.
    #[inline(always)]
    pub(super) fn write_downwards(&mut self, bus: &mut impl CpuBus, size: Size, address: u32, value: u32) {
        if size == Size::Long {
            self.write_word(bus, address.wrapping_add(2), value);
            self.write_word(bus, address, value >> 16);
        } else {
            self.write(bus, size, address, value);
        }
    }

    /// The vectors have no odd stack pointers, so the program counter that one stacks is a guess.
    #[inline(always)]
    pub(super) fn push(&mut self, bus: &mut impl CpuBus, value: u32) -> Step {
        let address = self.registers[SP].wrapping_sub(4);
        self.registers[SP] = address;
        self.check(Size::Long, address, Access::Write, self.pc)?;
        self.write(bus, Size::Long, address, value);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, bus: &mut impl CpuBus, size: Size) -> Step<u32> {
        let address = self.registers[SP];
        self.check(size, address, Access::Read, self.pc)?;
        self.registers[SP] = address.wrapping_add(size.bytes());
        Ok(self.read(bus, size, address))
    }
}
