//! Changes that the user makes to the machine.

use super::{DebugError, Inspector, Processor, Register, Symbols};
use crate::bus::map::{ADDRESS_MASK, VIDEO_MEMORY};
use crate::m68k::M68k;
use crate::machine::{Place, System};
use crate::risc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Memory { address: u32, bytes: Vec<u8> },
    Register { processor: Processor, register: Register, value: u32 },
}

fn addressed(address: u32, bytes: &[u8]) -> impl Iterator<Item = (u32, u8)> {
    (0..).zip(bytes).map(move |(at, &byte)| (address.wrapping_add(at) & ADDRESS_MASK, byte))
}

impl Edit {
    pub(super) fn check(&self, system: &System) -> Result<(), DebugError> {
        match *self {
            Self::Memory { address, ref bytes } => {
                addressed(address, bytes).try_for_each(|(address, _)| match Place::of(address) {
                    Place::Ram(_) | Place::RiscRam(..) | Place::Tom(VIDEO_MEMORY..) => Ok(()),
                    Place::Cart if system.board.roms.is_writable => Ok(()),
                    Place::Cart | Place::BootRom => Err(DebugError::Rom(address)),
                    _ => Err(DebugError::NotMemory(address)),
                })
            }
            Self::Register { register: Register::Pc, value, .. } if value & 1 != 0 => Err(DebugError::OddPc),
            Self::Register { register: Register::Control | Register::Remainder, .. } => {
                Err(DebugError::ReadOnly)
            }
            Self::Register { .. } => Ok(()),
        }
    }

    /// All but the 68000's part. `is_busy` tells of a RISC that is in the middle of an instruction.
    pub(super) fn apply_to_board(&self, system: &mut System, is_busy: impl Fn(Processor) -> bool) {
        let (now, board) = (system.slice.start, &mut system.board);
        match *self {
            Self::Memory { address, ref bytes } => {
                for (address, byte) in addressed(address, bytes) {
                    match Place::of(address) {
                        Place::Ram(at) => board.ram[at] = byte,
                        Place::RiscRam(unit, offset) => {
                            let mut long = board.risc(unit).ram.long(offset).to_be_bytes();
                            long[address as usize % 4] = byte;
                            board.risc(unit).write_ram(offset, u32::from_be_bytes(long));
                        }
                        _ => {
                            let mut word = board.read_word(now, address & !1).to_be_bytes();
                            word[address as usize % 2] = byte;
                            board.write_word(now, address & !1, u16::from_be_bytes(word));
                        }
                    }
                }
            }
            Self::Register { processor, register, value } => {
                let Some(risc) = processor.unit().map(|unit| board.risc(unit)) else { return };
                match register {
                    Register::General(number) => risc.overwrite(number, value),
                    Register::Pc => risc.redirect(value, is_busy(processor)),
                    Register::Status => risc.write_register(risc::FLAGS, value, now),
                    Register::HighOrModulo => risc.write_register(risc::HIDATA_MOD, value, now),
                    Register::Stack(_) | Register::Control | Register::Remainder => {}
                }
            }
        }
    }

    /// The 68000 is between two instructions. It runs what the debugger shows, so its prefetch queue is filled
    /// again, at no cost in time.
    pub(super) fn apply_to_cpu(&self, system: &System, cpu: &mut M68k) {
        let is_stale = match *self {
            Self::Memory { address, ref bytes } => addressed(address, bytes)
                .any(|(address, _)| address.wrapping_sub(cpu.pc()) & ADDRESS_MASK < 4),
            Self::Register { processor: Processor::Cpu, register, value } => {
                match register {
                    Register::General(number) => cpu.registers[usize::from(number) % 16] = value,
                    Register::Pc => cpu.redirect(value),
                    Register::Status => cpu.set_sr(value as u16),
                    Register::Stack(which) => {
                        let mut stacks = cpu.stacks();
                        stacks[usize::from(which) % 2] = value;
                        cpu.set_stacks(stacks);
                    }
                    _ => {}
                }
                register == Register::Pc
            }
            Self::Register { .. } => false,
        };
        if is_stale {
            let machine = Inspector { system, cpu, symbols: &Symbols::default(), now: system.slice.start };
            let queue = [0, 2].map(|at| machine.word(cpu.pc().wrapping_add(at)).unwrap_or(u16::MAX));
            cpu.set_prefetch_queue(queue);
        }
    }

    /// For a machine in which no chip is running.
    pub(super) fn apply(&self, system: &mut System) {
        self.apply_to_board(system, |_| false);
        self.apply_to_resting_cpu(system);
    }

    /// Returns false if the 68000 is running, and so not in the machine.
    pub(super) fn apply_to_resting_cpu(&self, system: &mut System) -> bool {
        let Some(mut cpu) = system.cpu.take() else { return false };
        self.apply_to_cpu(system, &mut cpu);
        system.cpu = Some(cpu);
        true
    }
}
