//! The CD unit's wires: the cartridge port, Jerry's interrupt input and its serial port. And its lid.

use super::Jaguar;
use super::board::Board;
use crate::bus::map::BUTCH;
use crate::cart::Rom;
use crate::cd::{Butch, CdUnit, Disc};
use crate::clock::{NEVER, Tick};
use crate::jerry::Jerry;

impl Board {
    /// The word in the cartridge's window.
    #[inline]
    pub fn read_cart(&mut self, now: Tick, address: u32) -> u16 {
        match (&mut self.cd, address.checked_sub(BUTCH)) {
            (Some(cd), Some(offset)) => {
                let word = cd.read(offset, now);
                // What a read brings forward is never as near as the slice's end, so the schedule can stand.
                if Butch::acts_on_read(offset) {
                    self.jerry.request_interrupt(cd.butch.request(), now);
                }
                word
            }
            _ => self.roms.cart.word(address),
        }
    }

    #[inline]
    pub fn read_jerry(&mut self, now: Tick, offset: u32) -> u16 {
        match (&mut self.cd, Jerry::received_half(offset)) {
            (Some(cd), Some(shift)) => (cd.butch.serial_data(now) >> shift) as u16,
            _ => self.jerry.read(offset, now),
        }
    }

    pub fn cd_steady_until(&self, now: Tick, address: u32) -> Tick {
        match (&self.cd, address.checked_sub(BUTCH)) {
            (Some(cd), Some(offset)) => cd.butch.steady_until(offset, now),
            _ => NEVER,
        }
    }

    pub fn write_cd(&mut self, now: Tick, address: u32, value: u16) {
        let Some(cd) = &mut self.cd else { return };
        cd.butch.drive.transport.haste = self.gear.speeds().cd.halves() as u8 / 2;
        cd.write(address - BUTCH, value, now, &mut self.ram);
        self.jerry.follow_clock(cd.butch.serial_clock(), now, &mut self.sound);
        self.jerry.request_interrupt(cd.butch.request(), now);
        self.schedule_changed = true;
        self.select_cd_rom();
    }

    /// Butch puts the unit's ROM in the cartridge's place until its BIOS asks to see the slot.
    pub fn select_cd_rom(&mut self) {
        let Some(cd) = &self.cd else { return };
        let (wanted, roms) = (cd.bioses.in_use().filter(|_| cd.butch.shows_bios()), &mut self.roms);
        if roms.covered.as_ref().map(|(bios, _)| *bios) != wanted.map(|bios| bios.identity) {
            if let Some((_, cart)) = roms.covered.take() {
                roms.cart = cart;
            }
            let cover = |rom| std::mem::replace(&mut roms.cart, rom);
            let covered = wanted.map(|bios| Rom::new(bios.image.to_vec())).map(cover);
            roms.covered = wanted.map(|bios| bios.identity).zip(covered);
        }
    }

    pub fn exchange_eeproms(&mut self, to_chips: bool) {
        if let Some(cd) = &mut self.cd {
            cd.exchange_eeproms(&mut self.jerry.eeprom, to_chips);
        }
    }
}

impl Jaguar {
    /// A console has one only if its content was a disc, or [`crate::Content::empty_drive`].
    pub fn has_cd_unit(&self) -> bool {
        self.cd().is_some()
    }

    /// What is in the drive, or was when its lid was opened. Loading a state can change it.
    pub fn disc(&self) -> Option<&Disc> {
        self.cd()?.butch.drive.discs.in_use()
    }

    pub fn lid_is_open(&self) -> bool {
        self.cd().is_some_and(|cd| cd.butch.drive.lid_open)
    }

    /// Stops the disc.
    pub fn open_lid(&mut self) {
        if let Some(cd) = &mut self.system.board.cd {
            cd.butch.drive.lid_open = true;
            cd.butch.drive.opening_untold = !cd.butch.lid_resets();
            cd.butch.drive.transport.stop();
        }
    }

    /// Unless the program has asked for another disc, a change of disc starts the console again. Returns whether it
    /// did.
    ///
    /// A real unit resets as soon as its lid opens. Here a player who puts the same disc back loses nothing.
    pub fn close_lid(&mut self, disc: Option<Disc>) -> bool {
        let Some(cd) = &mut self.system.board.cd else { return false };
        let restarts = cd.butch.lid_resets() && cd.butch.drive.discs.in_use() != disc.as_ref();
        cd.butch.drive.lid_open = false;
        cd.butch.drive.discs.choose(disc);
        if restarts {
            self.reset();
        }
        restarts
    }

    /// Lets states that were made with this disc in the drive be loaded, before it has been put in.
    pub fn add_disc(&mut self, disc: Disc) {
        if let Some(cd) = &mut self.system.board.cd {
            cd.butch.drive.discs.add(disc);
        }
    }

    fn cd(&self) -> Option<&CdUnit> {
        self.system.board.cd.as_deref()
    }
}
