//! What each call of the BIOS does. A call is a series of steps, each of which ends with an order to the 68000.

use std::io;

use super::bios::{self, BUFFER, BUFFER_SIZE, BUSY, CALL, NEXT, REGISTERS};
use super::files::{Card, Entry, MAX_PATH, Untouched};
use super::{DriveNote, GameDrive};
use crate::clock::{NEVER, Tick};

/// Not a call: the last order has been given.
const OVER: u8 = 0;
const INIT: u8 = 1;
const INIT_GPU_READ: u8 = 2;
const BIOS_VERSION: u8 = 3;
const ROM_WRITE_ENABLE: u8 = 4;
const ROM_SET_PAGE: u8 = 5;
const ROM_SET_PAGES: u8 = 6;
const GET_CART_SERIAL: u8 = 7;
const GET_CARD_SERIAL: u8 = 8;
const CARD_IN: u8 = 9;
const FILE_OPEN: u8 = 10;
const FILE_CLOSE: u8 = 11;
const FILE_SEEK: u8 = 12;
const FILE_READ: u8 = 13;
const FILE_WRITE: u8 = 14;
const FILE_TELL: u8 = 15;
const FILE_SIZE: u8 = 16;
const FILE_ASYNC_POS: u8 = 17;
const FILE_ASYNC_WAIT: u8 = 18;
const FILE_ASYNC_ACTIVE: u8 = 19;
const FILE_INFO: u8 = 20;
const DIR_OPEN: u8 = 21;
const DIR_READ: u8 = 22;
const DIR_CLOSE: u8 = 23;
const RESET: u8 = 24;
const SET_LED: u8 = 25;
const DEBUG_STRING: u8 = 26;

const FAILURE: u32 = u32::MAX;
/// In the flags of FILE_INFO and DIR_READ.
const LONG_NAME: u16 = 1;
const CART_SERIAL: &[u8; 16] = b"Onca's GameDrive";
const CARD_SERIAL: &[u8; 16] = b"Onca memory card";
const NO_CARD: &str = "the game wants a file from the GameDrive's card, and no folder has been given. Make one named \
                       gamedrive in the system folder, and open the game again";
/// A string is fetched this much at a time, until its end has come.
const STRING_PIECE: usize = 32;
/// What a step that uses the card takes: 0.2 ms, a guess. It also bounds what a program can ask of the host's disk.
const CARD_TICKS: Tick = 5000;

/// The call that is under way.
#[derive(Clone)]
pub struct Call {
    number: u8,
    /// D0, D1, A0 and A1. A read or a write keeps its progress in the middle two.
    arguments: [u32; 4],
    order: [u32; 4],
    ready: Tick,
    buffer: [u8; BUFFER_SIZE],
    /// How much the 68000 has put in the buffer.
    filled: u16,
    /// The address after the last byte that was read from a file.
    read_end: u32,
}

crate::state::fields!(Call { number, arguments, order, ready, buffer, filled, read_end } then |call| {
    usize::from(call.filled) <= BUFFER_SIZE
});

impl Default for Call {
    fn default() -> Self {
        Self {
            number: OVER,
            arguments: [0; 4],
            order: [0; 4],
            ready: 0,
            buffer: [0; _],
            filled: 0,
            read_end: 0,
        }
    }
}

impl Call {
    pub fn read(&self, address: u32, now: Tick) -> u16 {
        match address {
            REGISTERS..BUSY => {
                (self.order[(address - REGISTERS) as usize / 4] >> (16 - address % 4 * 8)) as u16
            }
            BUSY => (now < self.ready).into(),
            BUFFER.. => u16::from_be_bytes(self.buffer.as_chunks().0[(address - BUFFER) as usize / 2]),
            _ => u16::MAX,
        }
    }

    /// Returns whether it is time for a step.
    pub fn write(&mut self, address: u32, value: u16, now: Tick) -> bool {
        match address {
            _ if now < self.ready => return false,
            REGISTERS..BUSY => {
                let argument = &mut self.arguments[(address - REGISTERS) as usize / 4];
                *argument = *argument << 16 | u32::from(value);
            }
            CALL => (self.number, self.filled) = (bios::call_number(value), 0),
            BUFFER.. if usize::from(self.filled) < BUFFER_SIZE => {
                self.buffer[usize::from(self.filled)] = value as u8;
                self.filled += 1;
            }
            _ => {}
        }
        matches!(address, CALL | NEXT)
    }

    fn finish(&mut self, result: u32) {
        (self.number, self.order) = (OVER, [result, 0, 0, 0]);
    }

    /// Orders bytes to be added to the buffer.
    fn fetch(&mut self, source: u32, size: usize) {
        self.order = [0, (size as u32) << 16, source, BUFFER];
    }

    /// Orders the start of the buffer to be copied out, by words if it can be: only main RAM takes bytes.
    fn deliver(&mut self, target: u32, size: usize) {
        let words = if target.is_multiple_of(2) { size / 2 } else { 0 };
        self.order = [0, ((size - 2 * words) << 16 | words) as u32, BUFFER, target];
    }

    fn finish_with(&mut self, result: u32, target: u32, bytes: &[u8]) {
        self.buffer[..bytes.len()].copy_from_slice(bytes);
        self.deliver(target, bytes.len());
        (self.number, self.order[0]) = (OVER, result);
    }

    /// The string at A0, cut to `limit` bytes. Until it has all come, this orders more of it.
    fn string(&mut self, limit: usize) -> Option<String> {
        let fetched = &self.buffer[..usize::from(self.filled).min(limit)];
        let end = fetched.iter().position(|&byte| byte == 0).or((fetched.len() == limit).then_some(limit));
        let string = end.map(|end| String::from_utf8_lossy(&fetched[..end]).into_owned());
        if string.is_none() {
            self.fetch(self.arguments[2].wrapping_add(self.filled.into()), STRING_PIECE);
        }
        string
    }

    /// Notes that a piece of a read or a write is done.
    fn advance(&mut self, size: usize) {
        let [_, left, address, _] = &mut self.arguments;
        (*left, *address) = (*left - size as u32, address.wrapping_add(size as u32));
    }

    fn piece(&self) -> usize {
        BUFFER_SIZE.min(self.arguments[1] as usize)
    }
}

impl GameDrive {
    pub(super) fn step(&mut self, now: Tick) {
        let registers = &mut self.registers;
        let call = &mut registers.call;
        let [d0, _, a0, _] = call.arguments;
        let result = match call.number {
            OVER => call.order[0],
            // Every read is made by the 68000 and is over when its call returns, so the GPU needs no handler.
            INIT | INIT_GPU_READ | FILE_ASYNC_WAIT | FILE_ASYNC_ACTIVE | SET_LED => 0,
            FILE_ASYNC_POS => call.read_end,
            BIOS_VERSION => bios::VERSION.into(),
            ROM_WRITE_ENABLE => {
                registers.writable = d0 as u16 != 0;
                0
            }
            ROM_SET_PAGE => registers.pages.get_mut(d0 as usize >> 16).map_or(FAILURE, |page| {
                *page = d0 as u8;
                0
            }),
            ROM_SET_PAGES => {
                registers.pages = std::array::from_fn(|page| (d0 >> (4 * page)) as u8 & 0xF);
                0
            }
            GET_CART_SERIAL => return call.finish_with(0, a0, CART_SERIAL),
            GET_CARD_SERIAL if self.card.is_some() => return call.finish_with(0, a0, CARD_SERIAL),
            CARD_IN => self.card.is_some().into(),
            // There is no menu or debugger to go to, so every kind starts the program again.
            RESET => {
                (registers.resetting[0], call.ready) = (true, NEVER);
                0
            }
            DEBUG_STRING => {
                let Some(text) = call.string(BUFFER_SIZE) else { return };
                self.note(DriveNote::Debug(printable(&text)));
                0
            }
            FILE_OPEN..=DIR_CLOSE => return self.step_with_card(now),
            _ => FAILURE,
        };
        self.registers.call.finish(result);
    }

    fn step_with_card(&mut self, now: Tick) {
        let call = &mut self.registers.call;
        let names_path = matches!(call.number, FILE_OPEN | FILE_INFO | DIR_OPEN);
        let Some(path) = (if names_path { call.string(MAX_PATH) } else { Some(String::new()) }) else {
            return;
        };
        call.ready = now + CARD_TICKS;
        let fault = match self.card.take() {
            Some(mut card) => {
                let result = if self.rehearsing {
                    self.use_card(&mut Untouched(&mut *card), &path)
                } else {
                    self.use_card(&mut *card, &path)
                };
                self.card = Some(card);
                let Err(error) = result else { return };
                // These are answers that a program may well be asking for.
                let expected =
                    [io::ErrorKind::NotFound, io::ErrorKind::AlreadyExists, io::ErrorKind::InvalidInput];
                (!expected.contains(&error.kind())).then(|| format!("the GameDrive's card failed: {error}"))
            }
            None => Some(NO_CARD.into()),
        };
        self.registers.call.finish(FAILURE);
        fault.into_iter().for_each(|fault| self.note(DriveNote::Fault(fault)));
    }

    fn use_card(&mut self, card: &mut dyn Card, path: &str) -> io::Result<()> {
        let (call, handles) = (&mut self.registers.call, &mut self.registers.handles);
        let [d0, d1, a0, a1] = call.arguments;
        let (handle, flags) = (d0 as u16, (d0 >> 16) as u16);
        match call.number {
            FILE_OPEN => call.finish(handles.open_file(card, path, d0 as u8)?),
            DIR_OPEN => call.finish(handles.open_folder(card, path)?),
            FILE_CLOSE | DIR_CLOSE => call.finish(handles.close(handle).map(|()| 0)?),
            FILE_SEEK => call.finish(handles.seek(card, handle, flags, d1 as i32).map(|()| 0)?),
            FILE_TELL => call.finish(handles.tell(handle)?),
            FILE_SIZE => call.finish(handles.size(card, handle)?),
            FILE_INFO => call.finish_with(0, a1, &card.info(path)?.record(d0 as u16 & LONG_NAME != 0)),
            DIR_READ => {
                // The end is both a failure and an empty name, as a program may look for either.
                let (result, entry) =
                    handles.next_entry(card, handle)?.map_or((FAILURE, Entry::default()), |entry| (0, entry));
                call.finish_with(result, a0, &entry.record(flags & LONG_NAME != 0));
            }
            FILE_READ => {
                let wanted = call.piece();
                let size = handles.read(card, handle, &mut call.buffer[..wanted])?;
                call.deliver(a0, size);
                call.advance(size);
                call.read_end = call.arguments[2];
            }
            FILE_WRITE => {
                let size = usize::from(std::mem::take(&mut call.filled)).min(call.piece());
                handles.write(card, handle, &call.buffer[..size])?;
                call.advance(size);
                call.fetch(call.arguments[2], call.piece());
            }
            _ => call.finish(FAILURE),
        }
        Ok(())
    }
}

/// A program's text goes to a log, where it must not drive a terminal.
fn printable(text: &str) -> String {
    text.trim_end().replace(|character: char| character.is_control() && !"\n\t".contains(character), "")
}
