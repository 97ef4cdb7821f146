//! RetroHQ's GameDrive: a cartridge with 16 MB of memory in banks, and a memory card.
//!
//! A program asks it for its version and for a BIOS over a serial port, and does all else by calling that BIOS
//! (RetroHQ/JagGD, `gdbios_bindings.s`). How the real BIOS talks to the cartridge is not published, so we serve our
//! own, [`bios`], which has registers of its own.

mod bios;
mod calls;
mod files;
mod saved;

pub use files::{Card, Entry};

use super::{ERASED, MAX_ROM_SIZE, Rom, WINDOW, header};
use crate::Content;
use crate::clock::Tick;
use calls::Call;
use files::Handles;

/// The third of Jerry's strobes for outside devices, which goes to the cartridge slot.
pub const PORT: std::ops::Range<u32> = 0xF1_6000..0xF1_7000;
const SPI_STATUS: u32 = PORT.start + 2;
const SPI_DATA: u32 = PORT.start + 4;

const SLAVE_SELECT: u16 = 1 << 0;
/// The answer to that.
const HAVE_DATA: u16 = 1 << 3;
const IN_PACKET: u16 = 1 << 4;

/// A packet starts with two words, low byte first: the command, and the size of its parameters.
const PACKET_HEADER: usize = 4;
const GET_VERSION: u8 = 12;
const GET_BIOS: u8 = 0x80;
/// The firmware's, the first that has a BIOS, then the ASIC's, in BCD.
const VERSIONS: [u8; 4] = [0x01, 0x11, 0x01, 0x00];

const BANK: usize = 1 << 20;
const BANKS: usize = MAX_ROM_SIZE / BANK;
const PAGES: usize = (WINDOW.end - WINDOW.start) as usize / BANK;

/// What the GameDrive or the CD unit has to tell the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DriveNote {
    /// Text that the program sent to the USB port.
    Debug(String),
    Fault(String),
}

#[derive(Clone, Default)]
struct Spi {
    selected: bool,
    command: u8,
    /// The bytes that have crossed in this packet.
    exchanged: u16,
    received: u8,
}

/// All that a state holds, apart from the memory.
#[derive(Clone, Default)]
struct Registers {
    spi: Spi,
    /// The bank that each megabyte of the cartridge's window shows.
    pages: [u8; PAGES],
    writable: bool,
    /// A bit for each bank that may differ from the file.
    written: u16,
    call: Call,
    handles: Handles,
    /// The program has asked for a reset, and then the frame has ended.
    resetting: [bool; 2],
}

crate::state::fields!(Spi { selected, command, exchanged, received });
crate::state::fields!(Registers { spi, pages, writable, written, call, handles, resetting });

pub struct GameDrive {
    registers: Registers,
    /// The file, as the bus would see it in a plain cartridge.
    image: Vec<u8>,
    pub card: Option<Box<dyn Card>>,
    pub notes: Vec<DriveNote>,
    /// See [`crate::Jaguar::rehearse`].
    pub rehearsing: bool,
    /// A program that tries again every frame must not bury the user in messages.
    last_fault: String,
}

impl GameDrive {
    /// Whether a program is too large for a plain cartridge, or has the code that looks for a GameDrive. That code
    /// waits for ever if there is none.
    pub fn is_needed_by(content: &Content) -> bool {
        let names_port = |bytes: &[u8]| {
            let names =
                |register: u32| bytes.windows(4).step_by(2).any(|long| long == register.to_be_bytes());
            names(SPI_STATUS) && names(SPI_DATA)
        };
        content.rom.len() > WINDOW.len()
            || names_port(&content.rom)
            || content.sections.iter().any(|section| names_port(&section.bytes))
    }

    /// The GameDrive with a file loaded, and its memory.
    pub fn new(mut image: Vec<u8>) -> (Self, Rom) {
        if image.is_empty() {
            // The boot takes the cartridge's width from here.
            image.resize(header::CONFIGURATION, ERASED);
            image.push(header::USUAL_CONFIGURATION);
        }
        image.resize(image.len().next_power_of_two().min(MAX_ROM_SIZE), ERASED);
        let mut memory = Rom::new(image.repeat(MAX_ROM_SIZE / image.len()));
        let mut drive = Self {
            registers: Registers::default(),
            image,
            card: None,
            notes: Vec::new(),
            rehearsing: false,
            last_fault: String::new(),
        };
        drive.reset(&mut memory);
        (drive, memory)
    }

    /// Loads the file again, as its menu would after the power was off.
    pub fn reset(&mut self, memory: &mut Rom) {
        self.restore(
            Registers { pages: std::array::from_fn(|page| page as u8), ..Registers::default() },
            memory,
        );
    }

    /// Takes on other registers. Banks that only the old ones had written go back to the file's contents.
    fn restore(&mut self, registers: Registers, memory: &mut Rom) {
        for bank in banks_in(self.registers.written & !registers.written) {
            let original = &self.image[bank.start % self.image.len()..][..BANK.min(self.image.len())];
            memory.bytes_mut()[bank]
                .chunks_exact_mut(original.len())
                .for_each(|part| part.copy_from_slice(original));
        }
        self.registers = registers;
        self.map(memory);
    }

    fn map(&self, memory: &mut Rom) {
        for (page, &bank) in self.registers.pages.iter().enumerate() {
            memory.show(page, usize::from(bank) % BANKS);
        }
    }

    /// A reset that the program asks for waits for the frame's end.
    pub fn end_frame(&mut self) {
        let [asked, due] = &mut self.registers.resetting;
        *due = *asked;
    }

    pub fn reset_is_due(&self) -> bool {
        self.registers.resetting[1]
    }

    /// Reads a word in [`PORT`]. An exchange is over at once, so the serial port is never busy.
    pub fn read(&self, address: u32, now: Tick) -> u16 {
        let spi = &self.registers.spi;
        match address {
            SPI_STATUS => u16::from(spi.selected) * HAVE_DATA,
            SPI_DATA => spi.received.into(),
            _ => self.registers.call.read(address, now),
        }
    }

    pub fn write(&mut self, address: u32, value: u16, now: Tick, memory: &mut Rom) {
        let spi = &mut self.registers.spi;
        match address {
            SPI_STATUS if value & IN_PACKET == 0 => *spi = Spi::default(),
            SPI_STATUS => spi.selected = value & SLAVE_SELECT != 0,
            SPI_DATA => {
                if spi.exchanged == 0 {
                    spi.command = value as u8;
                }
                let reply = |index| match spi.command {
                    GET_VERSION => VERSIONS.get(index).copied(),
                    GET_BIOS => bios::download().get(index).copied(),
                    _ => None,
                };
                spi.received =
                    usize::from(spi.exchanged).checked_sub(PACKET_HEADER).and_then(reply).unwrap_or(0);
                spi.exchanged = spi.exchanged.saturating_add(1);
            }
            _ => {
                if self.registers.call.write(address, value, now) {
                    self.step(now);
                    self.map(memory);
                }
            }
        }
    }

    /// A write to the cartridge's window. The slot has no strobes for single bytes.
    pub fn write_memory(&mut self, address: u32, value: u16, memory: &mut Rom) {
        if self.registers.writable {
            let offset = memory.offset(address);
            memory.bytes_mut().as_chunks_mut().0[offset / 2] = value.to_be_bytes();
            self.registers.written |= 1 << (offset / BANK);
        }
    }

    fn note(&mut self, note: DriveNote) {
        /// For a host that never collects them.
        const MOST_NOTES: usize = 256;
        if self.rehearsing || self.notes.len() == MOST_NOTES {
            return;
        }
        if let DriveNote::Fault(fault) = &note
            && std::mem::replace(&mut self.last_fault, fault.clone()) == *fault
        {
            return;
        }
        self.notes.push(note);
    }
}

/// Where in the memory each bank of a set is.
fn banks_in(set: u16) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..BANKS).filter(move |bank| set >> bank & 1 != 0).map(|bank| bank * BANK..(bank + 1) * BANK)
}
