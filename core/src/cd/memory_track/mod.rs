//! The Memory Track: 128 KB of flash in a cartridge, on which CD games keep files.
//!
//! Games never touch the flash. They call a driver that the cartridge puts at $2400. Ours only hands its stack to
//! a port that no real cartridge has, and the call is carried out here, at once. The calls are those of Atari's
//! "NV-RAM Cartridge Access Library", and the flash holds what its driver would have written.

mod files;
#[cfg(test)]
mod tests;

use crate::bus::Ram;
use crate::bus::map::{BUTCH, RAM_MASK};
pub use files::SIZE;
use files::{APPLICATION_WORDS, Entry, Files, Name, pack, unpack};

/// Its offset in Butch's page. Writing a long there makes a call, and reading it gives the result.
pub const PORT: u32 = 0x80;
pub const DRIVER_ADDRESS: u32 = 0x2400;
#[rustfmt::skip]
pub const DRIVER: [u16; 9] = {
    let [high, low] = [(BUTCH >> 16) as u16, (BUTCH + PORT) as u16];
    [
        0x5F4E, 0x564D,     // dc.l    '_NVM'
        0x23CF, high, low,  // move.l  sp,PORT
        0x2039, high, low,  // move.l  PORT,d0
        0x4E75,             // rts
    ]
};

const INITIALISE: u16 = 0;
const CREATE: u16 = 1;
const OPEN: u16 = 2;
const CLOSE: u16 = 3;
const DELETE: u16 = 4;
const READ: u16 = 5;
const WRITE: u16 = 6;
const SEARCH_FIRST: u16 = 7;
const SEARCH_NEXT: u16 = 8;
const SEEK: u16 = 9;
const INQUIRE: u16 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Error {
    NotInitialised = -1,
    NoSpace = -2,
    NotFound = -3,
    InvalidCall = -4,
    OutOfRange = -5,
    NoHandles = -6,
    BadHandle = -7,
}

#[derive(Clone, Copy, Default)]
struct Handle {
    first_block: u8,
    position: u32,
}

crate::state::fields!(Handle { first_block, position });

#[derive(Default)]
pub struct MemoryTrack {
    /// The stack pointer on its way in, then the result.
    port: u32,
    application: Option<[u16; APPLICATION_WORDS]>,
    handles: [Option<Handle>; 3],
    /// The directory entry that a search goes on from, and whether it takes other games' files.
    search_from: u8,
    search_all: bool,
}

crate::state::fields!(MemoryTrack { port, application, handles, search_from, search_all });

/// Atari's BIOS marks the driver's place, calls the cartridge if its signature is good, and then resets the drive.
/// We cannot sign a cartridge, so the driver goes in at that reset.
pub fn answer_bios(ram: &mut Ram) {
    const MARK: [u8; 4] = 0x1234_5678_u32.to_be_bytes();
    let place = &mut ram[DRIVER_ADDRESS as usize..][..size_of_val(&DRIVER)];
    if place.starts_with(&MARK) {
        place.copy_from_slice(DRIVER.map(u16::to_be_bytes).as_flattened());
    }
}

/// Main RAM, and the next argument on the caller's stack.
struct Caller<'a> {
    ram: &'a mut Ram,
    next: u32,
}

impl Caller<'_> {
    fn byte(&mut self, address: u32, offset: u32) -> &mut u8 {
        &mut self.ram[(address.wrapping_add(offset) & RAM_MASK) as usize]
    }

    fn word(&mut self) -> u16 {
        let bytes = [0, 1].map(|offset| *self.byte(self.next, offset));
        self.next = self.next.wrapping_add(2);
        u16::from_be_bytes(bytes)
    }

    fn long(&mut self) -> u32 {
        u32::from(self.word()) << 16 | u32::from(self.word())
    }

    fn name_at<const WORDS: usize>(&mut self, address: u32) -> [u16; WORDS] {
        pack((0..).map(|offset| *self.byte(address, offset)))
    }

    fn name<const WORDS: usize>(&mut self) -> [u16; WORDS] {
        let address = self.long();
        self.name_at(address)
    }

    fn put(&mut self, address: u32, bytes: impl IntoIterator<Item = u8>) {
        (0..).zip(bytes).for_each(|(offset, byte)| *self.byte(address, offset) = byte);
    }
}

impl MemoryTrack {
    pub fn read(&self, offset: u32) -> u16 {
        (self.port >> if offset & 2 == 0 { 16 } else { 0 }) as u16
    }

    pub fn write(&mut self, offset: u32, value: u16, flash: &mut [u8; SIZE], ram: &mut Ram) {
        const RETURN_ADDRESS: u32 = 4;
        self.port = self.port << 16 | u32::from(value);
        if offset == 2 {
            let caller = Caller { ram, next: self.port.wrapping_add(RETURN_ADDRESS) };
            self.port = self.call(Files(flash), caller).unwrap_or_else(|error| error as u32);
        }
    }

    fn call(&mut self, mut files: Files, mut caller: Caller) -> Result<u32, Error> {
        let opcode = caller.word();
        if opcode == INITIALISE {
            (self.application, self.handles) = (Some(caller.name()), Default::default());
            files.format_if_damaged();
            return Ok(0);
        }
        let application = self.application.ok_or(Error::NotInitialised)?;
        match opcode {
            CREATE | OPEN => {
                let handle = self.handles.iter().position(Option::is_none).ok_or(Error::NoHandles)?;
                let name = Name { application, file: caller.name() };
                let first_block = match opcode {
                    CREATE => files.create(name, caller.long()).ok_or(Error::NoSpace)?,
                    _ => files.find(name).ok_or(Error::NotFound)?.first_block,
                };
                self.handles[handle] = Some(Handle { first_block, position: 0 });
                return Ok(handle as u32);
            }
            // Atari's driver reports no error from either of these two, whatever its manual says.
            CLOSE => _ = self.handles.get_mut(usize::from(caller.word())).map(Option::take),
            DELETE => {
                let owner = caller.long();
                let application = if owner == 0 { application } else { caller.name_at(owner) };
                files.delete(Name { application, file: caller.name() });
            }
            READ | WRITE => {
                let handle = self.handle(caller.word())?;
                let (buffer, count) = (caller.long(), (caller.long() as i32).max(0));
                let mut done = 0;
                for place in files.places(handle.first_block, handle.position).take(count as usize) {
                    let (saved, held) = (&mut files.0[place], caller.byte(buffer, done));
                    if opcode == READ {
                        *held = *saved
                    } else {
                        *saved = *held
                    }
                    done += 1;
                }
                handle.position += done;
                return Ok(done);
            }
            SEEK => {
                let (handle, offset) = (self.handle(caller.word())?, caller.long());
                let position = match caller.word() {
                    0 => offset,
                    1 => handle.position.wrapping_add(offset),
                    _ => return Err(Error::InvalidCall),
                };
                files.places(handle.first_block, position).next().ok_or(Error::OutOfRange)?;
                handle.position = position;
                return Ok(position);
            }
            SEARCH_FIRST | SEARCH_NEXT => {
                let buffer = caller.long();
                if opcode == SEARCH_FIRST {
                    let own_only = Some(caller.long()).filter(|&flag| flag <= 1).ok_or(Error::InvalidCall)?;
                    (self.search_from, self.search_all) = (0, own_only == 0);
                }
                let wanted = |entry: &Entry| self.search_all || entry.name.application == application;
                let entry = files.entries(self.search_from).find(wanted).ok_or(Error::NotFound)?;
                self.search_from = entry.number + 1;
                let names = unpack(&entry.name.application).chain(unpack(&entry.name.file));
                caller.put(buffer, entry.size.to_be_bytes().into_iter().chain(names));
            }
            INQUIRE => {
                for bytes in files.total_and_free() {
                    let address = caller.long();
                    caller.put(address, bytes.to_be_bytes());
                }
            }
            _ => return Err(Error::InvalidCall),
        }
        Ok(0)
    }

    fn handle(&mut self, number: u16) -> Result<&mut Handle, Error> {
        self.handles.get_mut(usize::from(number)).and_then(Option::as_mut).ok_or(Error::BadHandle)
    }
}
