//! Instructions that move data and addresses.

use crate::bus::CpuBus;
use crate::m68k::exceptions::{Access, AddressError, Step};
use crate::m68k::operands::stride;
use crate::m68k::{Instruction, M68k, Mode, Operand, SP, Size};

impl M68k {
    /// MOVE, MOVEQ
    #[inline(always)]
    pub(in crate::m68k) fn move_data(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let value = self.read_operand(bus, size, source)?;
        match destination.mode {
            Mode::Register => {
                self.set_register(size, destination, value);
                self.prefetch(bus);
            }
            Mode::PreDecrement => return self.move_downwards(bus, size, destination, value),
            _ => {
                // After a read from memory, the write goes out as soon as a long address is known.
                let write_early = destination.mode == Mode::AbsoluteLong && source.mode.is_memory();
                let address = if write_early {
                    self.peek_address(bus, destination)
                } else {
                    self.address(bus, destination)
                };
                if let Err(error) = self.check(size, address, Access::Write, self.pc) {
                    return Err(self.abandon_move(instruction, value, error));
                }
                self.write(bus, size, address, value);
                if destination.mode == Mode::PostIncrement {
                    self.set_whole_register(destination, address.wrapping_add(stride(size, destination)));
                } else if write_early {
                    self.next_word(bus);
                }
                self.prefetch(bus);
            }
        }
        self.flags.test(size, value);
        Ok(())
    }

    /// MOVE to -(An) prefetches before it writes. A word write is the instruction's last step, by which time
    /// the chip holds the next opcode.
    #[inline(always)]
    fn move_downwards(
        &mut self,
        bus: &mut impl CpuBus,
        size: Size,
        destination: Operand,
        value: u32,
    ) -> Step {
        let opcode = self.opcode;
        self.flags.test(size, value);
        self.prefetch(bus);
        let address = self.descend(size, destination, Access::Write, self.pc).map_err(|mut error| {
            if size == Size::Long {
                error.opcode = opcode;
            }
            error
        })?;
        self.write_downwards(bus, size, address, value);
        Ok(())
    }

    /// A long's flags are set a word at a time, so a write that fails finds them part done. The vectors
    /// have no such failure from memory to (address).l, which is guessed to go as it does to (An).
    #[cold]
    fn abandon_move(
        &mut self,
        instruction: Instruction,
        value: u32,
        mut error: AddressError,
    ) -> AddressError {
        let Instruction { size, source, destination, .. } = instruction;
        let has_extension = !matches!(destination.mode, Mode::Indirect | Mode::PostIncrement);
        match (size, source.mode.is_memory(), destination.mode) {
            (Size::Long, false, _) if !has_extension => {}
            (Size::Long, false, Mode::Displacement | Mode::Indexed) => {
                self.flags.set_sign_and_zero(size, value)
            }
            (Size::Long, true, Mode::Indirect | Mode::PostIncrement | Mode::AbsoluteLong) => {
                self.flags.test(Size::Word, value);
            }
            _ => _ = self.flags.test(size, value),
        }
        if !has_extension {
            error.pc = error.pc.wrapping_add(2);
        }
        error
    }

    /// MOVEA
    #[inline(always)]
    pub(in crate::m68k) fn move_address(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let value = self.read_operand(bus, instruction.size, instruction.source)?;
        self.set_whole_register(instruction.destination, instruction.size.signed(value) as u32);
        self.prefetch(bus);
        Ok(())
    }

    /// MOVEM to memory. For -(An) the list is reversed, and An is stored as it was at the start.
    #[inline(always)]
    pub(in crate::m68k) fn store_registers(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let Instruction { size, destination, .. } = instruction;
        let list = self.next_word(bus);
        let mut address = self.address(bus, destination);
        let downwards = destination.mode == Mode::PreDecrement;
        if list != 0 {
            let first_word = if downwards { address.wrapping_sub(2) } else { address };
            self.check(size, first_word, Access::Write, self.pc.wrapping_add(2))?;
        }
        if downwards {
            for place in set_bits(list) {
                address = address.wrapping_sub(size.bytes());
                self.write_downwards(bus, size, address, self.registers[SP - place]);
            }
            self.set_whole_register(destination, address);
        } else {
            for register in set_bits(list) {
                self.write(bus, size, address, self.registers[register]);
                address = address.wrapping_add(size.bytes());
            }
        }
        self.prefetch(bus);
        Ok(())
    }

    /// MOVEM to registers. It reads one word more than it needs.
    #[inline(always)]
    pub(in crate::m68k) fn load_registers(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let Instruction { size, source, .. } = instruction;
        let list = self.next_word(bus);
        let mut address = self.address(bus, source);
        let is_relative = matches!(source.mode, Mode::PcDisplacement | Mode::PcIndexed);
        let access = if is_relative { Access::Program } else { Access::Read };
        self.check(Size::Word, address, access, self.pc.wrapping_add(2))?;
        for register in set_bits(list) {
            self.registers[register] = size.signed(self.read(bus, size, address)) as u32;
            address = address.wrapping_add(size.bytes());
        }
        self.read(bus, Size::Word, address);
        if source.mode == Mode::PostIncrement {
            self.set_whole_register(source, address);
        }
        self.prefetch(bus);
        Ok(())
    }

    /// MOVEP
    pub(in crate::m68k) fn move_peripheral(
        &mut self,
        bus: &mut impl CpuBus,
        instruction: Instruction,
    ) -> Step {
        let Instruction { size, source, destination, .. } = instruction;
        let to_memory = source.mode == Mode::Register;
        let first = self.address(bus, if to_memory { destination } else { source });
        let mut gathered = 0;
        for byte in 0..size.bytes() {
            let (address, shift) = (first.wrapping_add(2 * byte), size.bits() - 8 * (byte + 1));
            if to_memory {
                self.write(bus, Size::Byte, address, self.register(source) >> shift);
            } else {
                gathered |= self.read(bus, Size::Byte, address) << shift;
            }
        }
        if !to_memory {
            self.set_register(size, destination, gathered);
        }
        self.prefetch(bus);
        Ok(())
    }

    /// With no access to overlap it, adding an index takes two cycles more.
    #[inline(always)]
    fn address_as_value(&mut self, bus: &mut impl CpuBus, operand: Operand) -> u32 {
        let address = self.address(bus, operand);
        if matches!(operand.mode, Mode::Indexed | Mode::PcIndexed) {
            self.idle(2);
        }
        address
    }

    /// LEA
    pub(in crate::m68k) fn load_address(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let address = self.address_as_value(bus, instruction.source);
        self.set_whole_register(instruction.destination, address);
        self.prefetch(bus);
        Ok(())
    }

    /// PEA
    pub(in crate::m68k) fn push_address(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let address = self.address_as_value(bus, instruction.source);
        let push_first = matches!(instruction.source.mode, Mode::AbsoluteWord | Mode::AbsoluteLong);
        if !push_first {
            self.prefetch(bus);
        }
        self.push(bus, address)?;
        if push_first {
            self.prefetch(bus);
        }
        Ok(())
    }

    /// EXG
    pub(in crate::m68k) fn exchange(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        self.registers.swap(instruction.source.register(), instruction.destination.register());
        self.prefetch(bus);
        self.idle(2);
        Ok(())
    }

    /// LINK
    pub(in crate::m68k) fn link(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let displacement = self.next_word(bus) as i16;
        self.push(bus, self.register(instruction.destination))?;
        self.set_whole_register(instruction.destination, self.registers[SP]);
        self.registers[SP] = self.registers[SP].wrapping_add_signed(displacement.into());
        self.prefetch(bus);
        Ok(())
    }

    /// UNLK
    pub(in crate::m68k) fn unlink(&mut self, bus: &mut impl CpuBus, instruction: Instruction) -> Step {
        let frame = self.register(instruction.destination);
        self.check(Size::Long, frame, Access::Read, self.pc.wrapping_add(2))?;
        self.registers[SP] = frame;
        let outer_frame = self.pop(bus, Size::Long)?;
        self.set_whole_register(instruction.destination, outer_frame);
        self.prefetch(bus);
        Ok(())
    }
}

/// The places of the ones, lowest first.
#[inline(always)]
fn set_bits(mut list: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (list != 0).then(|| list.trailing_zeros() as usize)?;
        list &= list - 1;
        Some(place)
    })
}
