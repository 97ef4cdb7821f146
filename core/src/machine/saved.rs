//! The layout of a save state.
//!
//! | Bytes | Holds |
//! | --- | --- |
//! | 8 | `ONCASAVE` |
//! | 4 | The format's version |
//! | 8 | The content's identity |
//! | 8 | XXH3 of what follows, up to main RAM |
//! | 8 | Main RAM's [`Checksum`] |
//! | 8 | The boot ROM's identity |
//! | 1 | The region |
//! | some 38,000 | The chips, as each lists its [`Field`]s |
//! | some 134,000 | The CD unit and its saves, if there is one |
//! | 2 MiB | Main RAM |
//! | some 16 MiB | The GameDrive, if there is one |
//! | 8, and 6 MiB | Or the XXH3 and the memory of an Alpine board |

use twox_hash::XxHash3_64;

use super::Jaguar;
use super::schedule::System;
use crate::bus::map::{CART, RAM_SIZE};
use crate::cart::gamedrive::GameDrive;
use crate::cd::Disc;
use crate::clock::{Region, Tick};
use crate::state::{Checksum, Field, PAGE, Reader, StateError, Writer};
use crate::{BootRom, Content};

const MAGIC: &[u8; 8] = b"ONCASAVE";
const VERSION: u32 = 1;
const HEADER_SIZE: usize = 28;
/// Main RAM's checksum and the boot ROM's identity.
const PREFACE_SIZE: usize = 2 * size_of::<u64>();

pub fn identity(content: &Content) -> u64 {
    let rom = XxHash3_64::oneshot_with_seed(content.entry.into(), &content.rom);
    let first_disc = content.discs.as_ref().map_or(0, |discs| discs.first().map_or(1, Disc::identity));
    content.sections.iter().fold(rom ^ first_disc, |hash, section| {
        XxHash3_64::oneshot_with_seed(hash ^ u64::from(section.address), &section.bytes)
    })
}

/// The bytes that follow their own XXH3.
fn checked(state: &[u8], size: usize) -> Result<&[u8], StateError> {
    let mut state = Reader(state);
    let (sum, bytes) =
        (u64::from_le_bytes(*state.take()?), state.0.get(..size).ok_or(StateError::Truncated)?);
    if XxHash3_64::oneshot(bytes) == sum { Ok(bytes) } else { Err(StateError::Damaged) }
}

/// The chips, without main RAM.
impl Field for System {
    fn save(&self, out: &mut Writer) {
        self.board.region.save(out);
        let Self { board, blitter, cpu, slice, sharing, contention, pulses, .. } = self;
        let parts: [&dyn Field; 6] = [board, blitter, slice, sharing, contention, pulses];
        parts.into_iter().chain(cpu.as_deref().map(|cpu| cpu as _)).for_each(|part| part.save(out));
        if let Some(cd) = &board.cd {
            cd.save(out);
            board.jerry.expansion().into_iter().for_each(|part| part.save(out));
        }
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        let mut region = Region::default();
        region.load(from)?;
        if region != self.board.region {
            self.power_cycle(region);
        }
        let Self { board, blitter, cpu, slice, sharing, contention, pulses, .. } = self;
        let parts: [&mut dyn Field; 6] = [board, blitter, slice, sharing, contention, pulses];
        parts
            .into_iter()
            .chain(cpu.as_deref_mut().map(|cpu| cpu as _))
            .try_for_each(|part| part.load(from))?;
        if let Some(cd) = &mut self.board.cd {
            cd.load(from)?;
            self.board.jerry.expansion_mut().into_iter().try_for_each(|part| part.load(from))?;
            self.board.select_cd_rom();
        }
        if self.clocks_agree() { Ok(()) } else { Err(StateError::Damaged) }
    }
}

impl System {
    /// A chip that was far behind the rest would stall the host while it caught up.
    fn clocks_agree(&self) -> bool {
        /// Some 5,000 years, which leaves room to add to any time.
        const END_OF_TIME: Tick = 1 << 62;
        let (now, board) = (self.slice.start, &self.board);
        if now > END_OF_TIME {
            return false;
        }
        let (frame, real) = (board.region.ticks_per_frame(), board.gear.real(now));
        let near = |time: Tick| time.abs_diff(now) < 2 * frame;
        board.riscs.iter().all(|risc| near(risc.clock) && near(risc.latest_time()))
            && self.cpu.as_ref().is_some_and(|cpu| near(cpu.clock))
            && (near(self.blitter.clock) || self.blitter.clock < now && !self.blitter.is_active())
            && board.gear.is_plausible(now)
            && board.video.next_event().abs_diff(real) < 2 * frame
            && board.jerry.next_cpu_event().saturating_add(frame) > real
            && self.pulses.iter().all(|pulses| pulses.served() < now + frame)
            && self.slice.is_plausible()
            && self.contention.is_plausible(now)
    }

    pub fn size(&self) -> usize {
        let mut counter = Writer::new(&mut []);
        self.save(&mut counter);
        counter.written()
    }
}

impl Jaguar {
    /// The same for as long as this content is loaded.
    pub fn state_size(&self) -> usize {
        HEADER_SIZE + PREFACE_SIZE + self.system.size() + RAM_SIZE + self.drive_size()
    }

    fn drive_size(&self) -> usize {
        let alpine = self.alpine().map_or(0, |memory| size_of::<u64>() + memory.len());
        self.drive().map_or(alpine, GameDrive::state_size)
    }

    fn alpine(&self) -> Option<&[u8]> {
        let roms = &self.system.board.roms;
        roms.is_writable.then(|| roms.cart.bytes_from(CART))
    }

    /// A frame that the debugger has halted has no state: the machine is only there to be looked at.
    fn refuse_at_halt(&self) -> Result<(), StateError> {
        if self.is_in_debugged_frame() { Err(StateError::Halted) } else { Ok(()) }
    }

    /// Writes [`Self::state_size`] bytes at the start of `out`.
    pub fn save_state(&self, out: &mut [u8]) -> Result<(), StateError> {
        self.refuse_at_halt()?;
        let size = self.state_size();
        self.write_state(out.get_mut(..size).ok_or(StateError::NoRoom(size))?);
        Ok(())
    }

    /// `out` is of the state's size.
    pub(crate) fn write_state(&self, out: &mut [u8]) {
        let (header, body) = out.split_at_mut(HEADER_SIZE);
        let (body, rest) = body.split_at_mut(body.len() - self.drive_size());
        if let Some(drive) = self.drive() {
            drive.save(&self.system.board.roms.cart, rest);
        } else if let Some(memory) = self.alpine() {
            let mut writer = Writer::new(rest);
            XxHash3_64::oneshot(memory).save(&mut writer);
            writer.put(memory);
        }
        let (chips, ram) = body.split_at_mut(body.len() - RAM_SIZE);
        let mut checksum = Checksum::default();
        for (page, copy) in self.ram().as_chunks().0.iter().zip(ram.as_chunks_mut().0) {
            checksum.add(page);
            *copy = *page;
        }
        let mut writer = Writer::new(chips);
        [checksum.finish(), self.system.board.roms.boot.identity].save(&mut writer);
        self.system.save(&mut writer);
        let sum = XxHash3_64::oneshot(chips);

        let mut writer = Writer::new(header);
        writer.put(MAGIC);
        VERSION.save(&mut writer);
        self.identity.save(&mut writer);
        sum.save(&mut writer);
        self.system.detail.iter().for_each(|detail| detail.remember(sum));
    }

    /// A state that is refused changes nothing. Bytes after its end are ignored, since some hosts pad it.
    ///
    /// A state holds no picture or sound. After one that was taken at a halt, those of the frame that it
    /// stopped in lack the part before the halt. The first interlaced field after any has none to be woven with.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), StateError> {
        self.refuse_at_halt()?;
        self.read_state(state)?;
        self.restart_debugger();
        Ok(())
    }

    /// For a state of the present moment that was written long ago: loading it is to keep the detail.
    pub(crate) fn keep_detail_for(&self, state: &[u8]) {
        if let (Some(detail), Some(sum)) = (&self.system.detail, state[..HEADER_SIZE].last_chunk()) {
            detail.remember(u64::from_le_bytes(*sum));
        }
    }

    pub(crate) fn read_state(&mut self, state: &[u8]) -> Result<(), StateError> {
        let mut header = Reader(state.strip_prefix(MAGIC).ok_or(StateError::Foreign)?);
        match u32::from_le_bytes(*header.take()?) {
            VERSION => {}
            0 => return Err(StateError::Damaged),
            newer => return Err(StateError::Newer(newer)),
        }
        if u64::from_le_bytes(*header.take()?) != self.identity {
            return Err(StateError::OtherGame);
        }
        let sum = u64::from_le_bytes(*header.take()?);
        let mut before = std::mem::take(&mut self.undo);
        before.resize(self.system.size(), 0);
        let body = header.0.get(..PREFACE_SIZE + before.len() + RAM_SIZE).ok_or(StateError::Truncated)?;
        let (chips, ram) = body.split_at(body.len() - RAM_SIZE);
        // Run-ahead and rewind load states that differ from the present in a few pages.
        let (mut checksum, pages, present) =
            (Checksum::default(), ram.as_chunks().0, self.ram().as_chunks().0);
        let differs: [_; RAM_SIZE / PAGE] =
            std::array::from_fn(|page| checksum.add_and_compare(&pages[page], &present[page]));
        let (is_intact, mut chips) = (XxHash3_64::oneshot(chips) == sum, Reader(chips));
        if !is_intact || checksum.finish() != u64::from_le_bytes(*chips.take()?) {
            return Err(StateError::Damaged);
        }

        let drive_state = self.drive().map(|drive| drive.check(&header.0[body.len()..])).transpose()?;
        let alpine =
            self.alpine().map(|memory| checked(&header.0[body.len()..], memory.len())).transpose()?;
        let boot_rom = self.boot_rom_for(u64::from_le_bytes(*chips.take()?))?;

        // The checksum catches accidents. A state made by hand can pass it and still hold impossible values.
        self.system.save(&mut Writer::new(&mut before));
        if let Err(error) = self.system.load(&mut chips) {
            self.system.load(&mut Reader(&before))?;
            return Err(error);
        }
        for at in (0..RAM_SIZE).step_by(PAGE).filter(|at| differs[at / PAGE]) {
            self.ram_mut()[at..][..PAGE].copy_from_slice(&ram[at..][..PAGE]);
        }
        self.system.board.roms.boot = boot_rom;
        self.system.recall_detail(sum);
        self.undo = before;
        if let Some(memory) = alpine {
            self.system.board.roms.cart.bytes_mut().copy_from_slice(memory);
        }
        if let Some(state) = drive_state {
            self.with_drive(|drive, memory| drive.load(state, memory));
        }
        Ok(())
    }

    /// The program in a state may be running in its boot ROM, or have vectors that lead there.
    fn boot_rom_for(&self, identity: u64) -> Result<BootRom, StateError> {
        let at_hand = [&self.system.board.roms.boot, &self.boot_rom];
        let found = at_hand.into_iter().find(|rom| rom.identity == identity).cloned();
        found
            .or_else(|| (identity == BootRom::BUILTIN).then(BootRom::default))
            .ok_or(StateError::OtherBootRom)
    }
}
