//! The GameDrive's part of a state: a checksum, its registers, and its memory. A bank that has never been written
//! is stored as zeros, and is neither hashed nor read back, so most programs pay little for the 16 MB.

use twox_hash::XxHash3_64;

use super::{GameDrive, MAX_ROM_SIZE, Registers, Rom, banks_in};
use crate::state::{Field, Reader, StateError, Writer};

const CHECKSUM_SIZE: usize = size_of::<u64>();

/// A state that has been checked, and can be loaded without fail.
pub struct Checked<'a> {
    registers: Registers,
    memory: &'a [u8],
}

fn checksum(registers: &[u8], written: u16, memory: &[u8]) -> [u8; CHECKSUM_SIZE] {
    let first = XxHash3_64::oneshot(registers);
    banks_in(written)
        .fold(first, |seed, bank| XxHash3_64::oneshot_with_seed(seed, &memory[bank]))
        .to_le_bytes()
}

impl GameDrive {
    pub fn state_size(&self) -> usize {
        let mut counter = Writer::new(&mut []);
        self.registers.save(&mut counter);
        CHECKSUM_SIZE + counter.written() + MAX_ROM_SIZE
    }

    /// `out` is of [`Self::state_size`].
    pub fn save(&self, memory: &Rom, out: &mut [u8]) {
        let (sum, rest) = out.split_at_mut(CHECKSUM_SIZE);
        let (registers, banks) = rest.split_at_mut(rest.len() - MAX_ROM_SIZE);
        self.registers.save(&mut Writer::new(registers));
        let written = self.registers.written;
        banks_in(written).for_each(|bank| banks[bank.clone()].copy_from_slice(&memory.bytes()[bank]));
        banks_in(!written).for_each(|bank| banks[bank].fill(0));
        sum.copy_from_slice(&checksum(registers, written, banks));
    }

    pub fn check<'a>(&self, state: &'a [u8]) -> Result<Checked<'a>, StateError> {
        let (sum, rest) =
            state.get(..self.state_size()).ok_or(StateError::Truncated)?.split_at(CHECKSUM_SIZE);
        let (fields, memory) = rest.split_at(rest.len() - MAX_ROM_SIZE);
        let mut registers = Registers::default();
        registers.load(&mut Reader(fields))?;
        let is_whole = checksum(fields, registers.written, memory) == sum;
        is_whole.then_some(Checked { registers, memory }).ok_or(StateError::Damaged)
    }

    pub fn load(&mut self, state: Checked, memory: &mut Rom) {
        for bank in banks_in(state.registers.written) {
            memory.bytes_mut()[bank.clone()].copy_from_slice(&state.memory[bank]);
        }
        self.restore(state.registers, memory);
    }
}
