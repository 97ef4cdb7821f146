//! The serial EEPROM: a 93C46, 93C66 or 93C86, of 64, 256 or 1,024 words.
//!
//! A command is a start bit, two bits of opcode, an address and perhaps a word of data. The three chips differ
//! only in the address's length, and a ROM image does not say which one its cartridge had. So this one fits
//! itself to the program: a READ's address ends where the program stops writing bits and starts reading, and
//! the EWEN that must come before any write ends at the chip select.
//!
//! A write is finished at once. A real one takes up to 10 ms, which drivers wait out or poll for.

use super::ERASED;

const SIZE: usize = 2048;
/// The lengths of an address in the three chips.
const ADDRESS_BITS: [u32; 3] = [6, 8, 10];
const OPCODE_BITS: u32 = 2;
const WORD_BITS: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    Read,
    Write,
    Erase,
    WriteAll,
    EraseAll,
    EnableWrites,
    DisableWrites,
}

#[derive(Clone)]
pub struct Eeprom {
    bytes: [u8; SIZE],
    address_bits: u32,
    writable: bool,
    /// The clocks since the start bit, once that has come.
    clocks: Option<u16>,
    /// The bits that followed the start bit, from the top down.
    received: u32,
    /// Whether one of those clocks was a read of the port.
    listening: bool,
}

crate::state::fields!(Eeprom { bytes, address_bits, writable, clocks, received, listening } then |eeprom| {
    ADDRESS_BITS.contains(&eeprom.address_bits)
});

impl Default for Eeprom {
    fn default() -> Self {
        Self {
            bytes: [ERASED; SIZE],
            address_bits: ADDRESS_BITS[0],
            writable: false,
            clocks: None,
            received: 0,
            listening: false,
        }
    }
}

impl Eeprom {
    pub const SIZE: usize = SIZE;

    /// Big-endian words, 2,048 bytes of them. A smaller chip uses the start.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// Pulses the chip select low, which ends a command.
    pub fn deselect(&mut self) {
        let Some(clocks) = self.clocks.take().map(u32::from) else { return };
        let command = self.command();
        if matches!(command, Command::EnableWrites | Command::DisableWrites) {
            self.learn_size(clocks);
            if clocks >= self.command_bits() {
                self.writable = command == Command::EnableWrites;
            }
        }
        (self.received, self.listening) = (0, false);
    }

    /// One clock. `data_in` is the bit written, or nothing when the clock comes from a read of the port.
    pub fn clock(&mut self, data_in: Option<bool>) {
        let bit = data_in == Some(true);
        let Some(clocks) = self.clocks else {
            self.clocks = bit.then_some(0);
            return;
        };
        if data_in.is_none()
            && !std::mem::replace(&mut self.listening, true)
            && self.command() == Command::Read
        {
            self.learn_size(clocks.into());
        }
        self.received |= (u32::from(bit) << 31).unbounded_shr(clocks.into());
        self.clocks = Some(clocks.saturating_add(1));
        if self.writable {
            self.program(u32::from(clocks) + 1);
        }
    }

    /// High means ready, except in a READ: that sends a zero and then words for as long as it is clocked.
    pub fn data_out(&self) -> bool {
        let sent = self.clocks.and_then(|clocks| u32::from(clocks).checked_sub(self.command_bits()));
        match sent.filter(|_| self.command() == Command::Read) {
            None => true,
            Some(0) => false,
            Some(sent) => {
                let bit = sent as usize - 1;
                self.bytes[(2 * self.address() + bit / 8) % self.size()] << (bit % 8) & 0x80 != 0
            }
        }
    }

    /// Carries out a write or an erasure if its last bit has just come.
    fn program(&mut self, clocks: u32) {
        let data = self.field(self.command_bits(), WORD_BITS) as u16;
        let (one, all) = (self.address()..self.address() + 1, 0..self.size() / 2);
        let (words, value, data_bits) = match self.command() {
            Command::Write => (one, data, WORD_BITS),
            Command::WriteAll => (all, data, WORD_BITS),
            Command::Erase => (one, u16::MAX, 0),
            Command::EraseAll => (all, u16::MAX, 0),
            Command::Read | Command::EnableWrites | Command::DisableWrites => return,
        };
        if clocks == self.command_bits() + data_bits {
            self.bytes.as_chunks_mut().0[words].fill(value.to_be_bytes());
        }
    }

    fn learn_size(&mut self, command_bits: u32) {
        if let Some(&bits) = ADDRESS_BITS.iter().find(|&bits| OPCODE_BITS + bits == command_bits) {
            self.address_bits = bits;
        }
    }

    /// Opcode 0 takes the top of the address as two more bits of opcode.
    fn command(&self) -> Command {
        match self.field(0, OPCODE_BITS + 2) {
            0b0000 => Command::DisableWrites,
            0b0001 => Command::WriteAll,
            0b0010 => Command::EraseAll,
            0b0011 => Command::EnableWrites,
            0b0100..=0b0111 => Command::Write,
            0b1000..=0b1011 => Command::Read,
            _ => Command::Erase,
        }
    }

    fn address(&self) -> usize {
        self.field(OPCODE_BITS, self.address_bits) as usize
    }

    fn field(&self, start: u32, bits: u32) -> u32 {
        self.received << start >> (32 - bits)
    }

    fn command_bits(&self) -> u32 {
        OPCODE_BITS + self.address_bits
    }

    fn size(&self) -> usize {
        2 << self.address_bits
    }
}

#[cfg(test)]
mod tests;
