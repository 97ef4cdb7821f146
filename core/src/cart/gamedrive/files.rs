//! The memory card, and a program's open files. A handle is only a path and a position, so a state can hold it.

use std::io::{self, ErrorKind};

/// With its final zero.
pub const MAX_PATH: usize = 256;
/// How many a real one has is not published.
const HANDLES: usize = 16;

// FILE_OPEN's mode.
const READ: u8 = 0x01;
const WRITE: u8 = 0x02;
const CREATE_NEW: u8 = 0x04;
const CREATE_ALWAYS: u8 = 0x08;
const OPEN_ALWAYS: u8 = 0x10;
const AT_END: u8 = 0x20;
// What else a handle may be used for.
const FILE: u8 = 0x40;
const FOLDER: u8 = 0x80;

/// A FAT file system, as a host provides it. Paths come from the program, and cannot be trusted.
pub trait Card: Send + Sync {
    fn info(&mut self, path: &str) -> io::Result<Entry>;
    /// One of a folder's entries, in an order that stays the same.
    fn entry(&mut self, folder: &str, index: usize) -> io::Result<Option<Entry>>;
    /// Makes a file, or empties it.
    fn create(&mut self, path: &str) -> io::Result<()>;
    /// Fills `into`, unless the file ends first.
    fn read(&mut self, path: &str, offset: u32, into: &mut [u8]) -> io::Result<usize>;
    fn write(&mut self, path: &str, offset: u32, bytes: &[u8]) -> io::Result<()>;
}

/// A card that only pretends to be written.
pub struct Untouched<'a>(pub &'a mut dyn Card);

impl Card for Untouched<'_> {
    fn info(&mut self, path: &str) -> io::Result<Entry> {
        self.0.info(path)
    }

    fn entry(&mut self, folder: &str, index: usize) -> io::Result<Option<Entry>> {
        self.0.entry(folder, index)
    }

    fn create(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, path: &str, offset: u32, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(path, offset, into)
    }

    fn write(&mut self, _: &str, _: u32, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    /// Eight characters and three.
    pub short_name: String,
    pub size: u32,
    pub is_folder: bool,
}

impl Entry {
    /// As `gdbios.h` lays it out. Every file has one date, so that a run is the same on every host.
    pub(super) fn record(&self, with_long_name: bool) -> Vec<u8> {
        const JANUARY_1_1980: [u8; 4] = [0, 0x21, 0, 0];
        const DIRECTORY: u8 = 0x10;
        const ARCHIVE: u8 = 0x20;
        let attributes = [if self.is_folder { DIRECTORY } else { ARCHIVE }];
        let long_name = padded::<MAX_PATH>(&self.name);
        let long_name = if with_long_name { &long_name[..] } else { &[] };
        [
            &self.size.to_be_bytes()[..],
            &JANUARY_1_1980,
            &attributes,
            &padded::<13>(&self.short_name),
            long_name,
        ]
        .concat()
    }
}

/// As a C string, cut to fit.
fn padded<const N: usize>(text: &str) -> [u8; N] {
    std::array::from_fn(|at| text.as_bytes().get(at).copied().filter(|_| at + 1 < N).unwrap_or(0))
}

#[derive(Clone)]
struct Handle {
    /// Zero if it is closed.
    uses: u8,
    path: [u8; MAX_PATH],
    /// In bytes, or in a folder's entries.
    position: u32,
}

crate::state::fields!(Handle { uses, path, position });

impl Default for Handle {
    fn default() -> Self {
        Self { uses: 0, path: [0; _], position: 0 }
    }
}

#[derive(Clone, Default)]
pub struct Handles([Handle; HANDLES]);

crate::state::fields!(Handles { 0 });

impl Handles {
    pub fn open_file(&mut self, card: &mut dyn Card, path: &str, mode: u8) -> io::Result<u32> {
        // No file may be emptied by a call that then fails.
        let free = self.free(path)?;
        let size = match card.info(path) {
            Ok(entry) if entry.is_folder => return Err(ErrorKind::InvalidInput.into()),
            Ok(_) if mode & CREATE_NEW != 0 => return Err(ErrorKind::AlreadyExists.into()),
            Ok(entry) if mode & CREATE_ALWAYS == 0 => entry.size,
            Err(error)
                if error.kind() != ErrorKind::NotFound
                    || mode & (CREATE_NEW | CREATE_ALWAYS | OPEN_ALWAYS) == 0 =>
            {
                return Err(error);
            }
            _ => card.create(path).map(|()| 0)?,
        };
        let position = if mode & AT_END != 0 { size } else { 0 };
        self.0[free] = Handle { uses: FILE | mode & (READ | WRITE), path: padded(path), position };
        Ok(free as u32)
    }

    pub fn open_folder(&mut self, card: &mut dyn Card, path: &str) -> io::Result<u32> {
        let free = self.free(path)?;
        if !card.info(path)?.is_folder {
            return Err(ErrorKind::InvalidInput.into());
        }
        self.0[free] = Handle { uses: FOLDER, path: padded(path), position: 0 };
        Ok(free as u32)
    }

    fn free(&self, path: &str) -> io::Result<usize> {
        let free = self.0.iter().position(|handle| handle.uses == 0).filter(|_| path.len() < MAX_PATH);
        Ok(free.ok_or(ErrorKind::InvalidInput)?)
    }

    /// The path and the position of a handle that is open for one of `uses`.
    fn get(&mut self, handle: u16, uses: u8) -> io::Result<(&str, &mut u32)> {
        let found = self.0.get_mut(usize::from(handle)).filter(|handle| handle.uses & uses != 0);
        let Handle { path, position, .. } = found.ok_or(ErrorKind::InvalidInput)?;
        let path = std::ffi::CStr::from_bytes_until_nul(path).ok().and_then(|path| path.to_str().ok());
        Ok((path.ok_or(ErrorKind::InvalidInput)?, position))
    }

    pub fn close(&mut self, handle: u16) -> io::Result<()> {
        self.get(handle, FILE | FOLDER)?;
        self.0[usize::from(handle)] = Handle::default();
        Ok(())
    }

    pub fn tell(&mut self, handle: u16) -> io::Result<u32> {
        Ok(*self.get(handle, FILE)?.1)
    }

    pub fn size(&mut self, card: &mut dyn Card, handle: u16) -> io::Result<u32> {
        Ok(card.info(self.get(handle, FILE)?.0)?.size)
    }

    /// `from` is 0 for the start, 1 for the position and 2 for the end. A seek stops at the end, so a file grows
    /// only as fast as the 68000 can write it.
    pub fn seek(&mut self, card: &mut dyn Card, handle: u16, from: u16, offset: i32) -> io::Result<()> {
        let size = self.size(card, handle)?;
        let position = self.get(handle, FILE)?.1;
        let target =
            [0, *position, size].get(usize::from(from)).and_then(|from| from.checked_add_signed(offset));
        *position = target.ok_or(ErrorKind::InvalidInput)?.min(size);
        Ok(())
    }

    pub fn read(&mut self, card: &mut dyn Card, handle: u16, into: &mut [u8]) -> io::Result<usize> {
        let (path, position) = self.get(handle, READ)?;
        let size = card.read(path, *position, into)?;
        *position = position.saturating_add(size as u32);
        Ok(size)
    }

    pub fn write(&mut self, card: &mut dyn Card, handle: u16, bytes: &[u8]) -> io::Result<()> {
        let (path, position) = self.get(handle, WRITE)?;
        let end = position.checked_add(bytes.len() as u32).ok_or(ErrorKind::FileTooLarge)?;
        card.write(path, *position, bytes)?;
        *position = end;
        Ok(())
    }

    pub fn next_entry(&mut self, card: &mut dyn Card, handle: u16) -> io::Result<Option<Entry>> {
        let (path, position) = self.get(handle, FOLDER)?;
        let entry = card.entry(path, *position as usize)?;
        *position = position.saturating_add(1);
        Ok(entry)
    }
}
