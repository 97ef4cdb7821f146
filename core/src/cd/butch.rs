//! Butch, the chip between the cartridge port and the drive.
//!
//! There is no manual or netlist. The registers are as Atari's CD BIOS uses them, and as MiSTer's model has them.
//! Every flag is a time from which it is set, so reading the status changes nothing.

use super::drive::Drive;
use super::stream::Stream;
use super::subcode;
use super::transport::{MILLISECOND, PAIRS_PER_SECTOR};
use crate::cart::Eeprom;
use crate::clock::{Beat, NEVER, Region, Tick};

// The words of its long registers, as offsets.
const CONTROL: u32 = 0x00;
const INTERRUPTS: u32 = 0x02;
const DSA_CONTROL: u32 = 0x04;
const DSA_CONTROL_LOW: u32 = 0x06;
const DSA_DATA: u32 = 0x0A;
const I2S_CONTROL: u32 = 0x12;
const SUBCODE_CONTROL: u32 = 0x16;
const SUBCODE_DATA: u32 = 0x1A;
/// The FIFO is at two addresses, so that it can be read twice running.
const FIFO: u32 = 0x24;
const FIFO_LAST: u32 = 0x2A;
const EEPROM: u32 = 0x2E;

// CONTROL
const RESET_DRIVE: u16 = 1 << 1;
const SHOW_BIOS: u16 = 1 << 2;
const LID_RESETS: u16 = 1 << 3;

// INTERRUPTS: the enables, then the flags.
const MASTER_ENABLE: u8 = 1 << 0;
const ON_FIFO: u8 = 1 << 1;
const ON_FRAME: u8 = 1 << 2;
const ON_SUBCODE: u8 = 1 << 3;
const ON_SENT: u8 = 1 << 4;
const ON_REPLY: u8 = 1 << 5;
const FIFO_HALF_FULL: u16 = 1 << 9;
const NEW_SUBCODE: u16 = 1 << 10;
const NEW_FRAME: u16 = 1 << 11;
const SENT: u16 = 1 << 12;
const REPLY: u16 = 1 << 13;
const BAD_DATA: u16 = 1 << 14;

// I2S_CONTROL
const TO_JERRY: u8 = 1 << 1;
const TO_FIFO: u8 = 1 << 2;
const I2S_BITS: u8 = 0x0F;
const FIFO_NOT_EMPTY: u16 = 1 << 4;

/// In SUBCODE_DATA, beside the byte's number.
const SUBCODE_VALID: u8 = 1 << 4;

// EEPROM
const DESELECT: u16 = 1 << 0;
const CLOCK: u16 = 1 << 1;
const DATA_IN: u16 = 1 << 2;
const DATA_OUT: u16 = 1 << 3;

/// The longs that Atari's handlers take at each interrupt.
const FIFO_BATCH: u64 = 8;
/// The chip is thought to hold 16. With twice that, a handler that is just in time on a console has room here.
const FIFO_DEPTH: u64 = 32;
const PAIRS_PER_SUBCODE_BYTE: u64 = PAIRS_PER_SECTOR / subcode::BYTES as u64;
/// A guess.
const SEND_TIME: Tick = MILLISECOND / 10;

#[derive(Default)]
pub struct Butch {
    pub drive: Drive,
    pub eeprom: Eeprom,
    control: u16,
    enables: u8,
    dsa_control: u16,
    /// When the last command has gone.
    sent: Tick,
    i2s_control: u8,
    /// The pair at which the FIFO's oldest long started.
    fifo: u64,
    bad_data: bool,
    subcode_control: u16,
    subcode_cleared: Tick,
    eeprom_lines: u16,
    stream: Stream,
}

crate::state::fields!(Butch {
    drive,
    eeprom,
    control,
    enables,
    dsa_control,
    sent,
    i2s_control,
    fifo,
    bad_data,
    subcode_control,
    subcode_cleared,
    eeprom_lines
} then |butch| butch.fifo < 1 << 60);

impl Butch {
    pub fn reset(&mut self, region: Region) {
        *self = Self { drive: std::mem::take(&mut self.drive), control: SHOW_BIOS, ..Self::default() };
        self.drive.reset(region);
    }

    /// Whether the unit's ROM answers in place of a cartridge.
    pub fn shows_bios(&self) -> bool {
        self.control & SHOW_BIOS != 0
    }

    pub fn lid_resets(&self) -> bool {
        self.control & LID_RESETS != 0
    }

    pub fn holds_drive_in_reset(&self) -> bool {
        self.control & RESET_DRIVE != 0
    }

    /// Whether a read at `offset` can change anything.
    pub fn acts_on_read(offset: u32) -> bool {
        !matches!(offset, CONTROL | INTERRUPTS)
    }

    pub fn read(&mut self, offset: u32, now: Tick) -> u16 {
        match offset {
            CONTROL => self.control,
            INTERRUPTS => {
                let flags = self.flags().into_iter().filter(|&(.., from)| from <= now).map(|(flag, ..)| flag);
                flags.sum::<u16>() | if self.bad_data { BAD_DATA } else { 0 } | u16::from(self.enables)
            }
            DSA_CONTROL => self.dsa_control,
            DSA_CONTROL_LOW => {
                self.drive.take_reply(now);
                0
            }
            DSA_DATA => self.drive.take_reply(now),
            I2S_CONTROL => {
                self.bad_data = false;
                u16::from(self.i2s_control) | if self.fifo_holds(1) <= now { FIFO_NOT_EMPTY } else { 0 }
            }
            SUBCODE_CONTROL => {
                self.subcode_cleared = now;
                self.subcode_control
            }
            SUBCODE_DATA => self.subcode(now).unwrap_or(0),
            FIFO..=FIFO_LAST => self.read_fifo(now, offset & 2 != 0),
            EEPROM => self.eeprom_lines | if self.eeprom.data_out() { DATA_OUT } else { 0 },
            _ => 0,
        }
    }

    /// Until when a read at `offset` gives what it gives `now`, with no side effect.
    pub fn steady_until(&self, offset: u32, now: Tick) -> Tick {
        let changes = self.flags().into_iter().map(|(.., from)| from).filter(|&from| from > now);
        if Self::acts_on_read(offset) { now } else { changes.min().unwrap_or(NEVER) }
    }

    pub fn write(&mut self, offset: u32, value: u16, now: Tick) {
        let beat = self.beat();
        match offset {
            CONTROL => {
                self.control = value;
                if self.holds_drive_in_reset() {
                    self.drive.reset(beat.region);
                }
            }
            INTERRUPTS => self.enables = value as u8,
            DSA_CONTROL => self.dsa_control = value,
            DSA_DATA => {
                self.sent = now + SEND_TIME;
                self.drive.command(now, value);
            }
            I2S_CONTROL => {
                if self.i2s_control & TO_FIFO == 0 {
                    self.fifo = beat.count(now);
                }
                self.i2s_control = value as u8 & I2S_BITS;
            }
            SUBCODE_CONTROL => self.subcode_control = value,
            EEPROM => {
                if value & DESELECT != 0 {
                    self.eeprom.deselect();
                } else if value & !self.eeprom_lines & CLOCK != 0 {
                    self.eeprom.clock(Some(value & DATA_IN != 0));
                }
                self.eeprom_lines = value & (DESELECT | CLOCK | DATA_IN);
            }
            _ => {}
        }
        self.drive.transport.allow_hurry(now, self.drive.data_mode && self.i2s_control & TO_JERRY == 0);
        if self.beat() != beat {
            self.fifo = self.beat().count(now);
        }
    }

    /// When the interrupt line to Jerry is high from.
    pub fn request(&self) -> Tick {
        let enabled = |enable| self.enables & (MASTER_ENABLE | enable) == MASTER_ENABLE | enable;
        let times = self.flags().into_iter().filter(|&(_, enable, _)| enabled(enable)).map(|(.., from)| from);
        times.min().unwrap_or(NEVER)
    }

    /// The clock of the words that go to Jerry's serial port, if any do.
    pub fn serial_clock(&self) -> Option<Beat> {
        let Beat { per_second, region } = self.beat();
        let per_second = (2 * per_second) << self.drive.oversampling();
        (self.i2s_control & TO_JERRY != 0).then_some(Beat { per_second, region })
    }

    /// The last two words that went there: RRXD above LRXD.
    pub fn serial_data(&mut self, now: Tick) -> u32 {
        let pair = self.beat().count(now).checked_sub(1).filter(|_| self.i2s_control & TO_JERRY != 0);
        pair.map_or(0, |pair| self.long(pair))
    }

    fn beat(&self) -> Beat {
        self.drive.transport.beat()
    }

    /// Each flag, its enable, and when it is set from.
    fn flags(&self) -> [(u16, u8, Tick); 5] {
        let next = |pairs| match self.drive.transport.is_spinning() {
            true => self.beat().next(self.subcode_cleared, pairs, 0),
            false => NEVER,
        };
        [
            (FIFO_HALF_FULL, ON_FIFO, self.fifo_holds(FIFO_BATCH)),
            (NEW_SUBCODE, ON_SUBCODE, next(PAIRS_PER_SUBCODE_BYTE)),
            (NEW_FRAME, ON_FRAME, next(PAIRS_PER_SECTOR)),
            (SENT, ON_SENT, self.sent),
            (REPLY, ON_REPLY, self.drive.reply_time()),
        ]
    }

    /// Nothing comes in during a seek. A drive that is paused or stopped sends silence.
    fn oldest(&self) -> u64 {
        self.fifo.max(self.drive.transport.first_pair())
    }

    /// When the FIFO holds this many longs from.
    fn fifo_holds(&self, longs: u64) -> Tick {
        if self.i2s_control & TO_FIFO == 0 { NEVER } else { self.beat().time_of(self.oldest() + longs) }
    }

    /// The second word of a long takes it out. Atari's search for a marker can ask for a long that is still coming
    /// in, so that one is given too.
    fn read_fifo(&mut self, now: Tick, is_second: bool) -> u16 {
        let arriving = self.beat().count(now);
        // A drive that is faster than any real one waits for its reader, so that nothing is lost.
        let depth = if self.drive.transport.is_hurrying() { u64::MAX } else { FIFO_DEPTH };
        let pair = self.oldest().max(arriving.saturating_sub(depth));
        if self.i2s_control & TO_FIFO == 0 || pair > arriving {
            return 0;
        }
        self.fifo = pair + u64::from(is_second);
        (self.long(pair) >> if is_second { 0 } else { 16 }) as u16
    }

    fn long(&mut self, pair: u64) -> u32 {
        let long = self.stream.long(&self.drive, pair);
        self.bad_data |= long.is_none();
        long.unwrap_or(0)
    }

    fn subcode(&self, now: Tick) -> Option<u16> {
        let (transport, pair) = (&self.drive.transport, self.beat().count(now));
        let disc =
            self.drive.disc().ok().filter(|_| transport.is_spinning() && pair >= transport.first_pair())?;
        let byte = pair % PAIRS_PER_SECTOR / PAIRS_PER_SUBCODE_BYTE;
        let q = subcode::q(disc, transport.position(now))?;
        Some(u16::from_be_bytes([q[byte as usize], SUBCODE_VALID | byte as u8]))
    }
}
