//! The console, and the public API.
//!
//! [`board`] wires the chips to the address map. [`schedule`] decides who runs when, [`sharing`] makes them see
//! each other's writes in time, and [`contention`] charges them for the bus. [`cpu_view`] and [`risc_view`] are
//! what the processors borrow.

mod board;
mod cd;
mod contention;
mod cpu_view;
mod detail;
mod devices;
mod drive;
mod overclock;
mod risc_view;
mod saved;
mod schedule;
mod sharing;

use std::ops::Range;

use crate::bus::map::{CART, RAM_END};
use crate::cart::gamedrive::GameDrive;
use crate::cart::header::USUAL_ENTRY;
use crate::cart::{ERASED, Rom, WINDOW, boot_block};
use crate::cd::CdUnit;
use crate::content::Section;
use crate::controls::{self, Controls, Device, PORTS};
use crate::debug::{Debugger, Hooks};
use crate::options::{Board, Engine};
use crate::risc::{Eagerness, InstructionCounts};
use crate::{BootRom, Buttons, Content, Options, Picture, Region, Tick, boot};
pub(crate) use board::Place;
use schedule::Run;
pub(crate) use schedule::System;
pub use sharing::Processor;

/// How a call to [`Jaguar::run_frame`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The frame is finished: its picture and sound are ready.
    Done,
    /// The frame stopped part of the way. The next call resumes it, with the same result.
    Halted(Halt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The time given to [`Jaguar::halt_at`] has come.
    Time,
    /// See [`Jaguar::stop`]. The frame stays halted until [`Jaguar::resume`].
    Debugger,
    /// The debugger is looking back through its history, and goes on with that in the next call.
    Searching,
}

/// A console with a program in it.
pub struct Jaguar {
    pub(crate) system: Box<System>,
    pub(crate) debugger: Option<Box<Debugger>>,
    options: Options,
    eagerness: Eagerness,
    /// What the next reset boots from.
    boot_rom: BootRom,
    sections: Vec<Section>,
    entry: u32,
    /// Tells this content's states from any other's.
    identity: u64,
    halt_at: Option<Tick>,
    /// Room for the chips while a state is tried. It is kept because run-ahead loads one every frame.
    undo: Vec<u8>,
    /// What the boot wrote to main RAM.
    uploaded: Vec<Range<u32>>,
}

impl Jaguar {
    /// Switches a console on, with `content` started.
    pub fn new(content: Content, options: Options) -> Self {
        Self::with_boot_rom(content, options, BootRom::default())
    }

    /// [`Self::new`], with a user's boot ROM. Only a cartridge that it can start goes through it: a program that a
    /// development kit would upload keeps the built-in boot.
    pub fn with_boot_rom(content: Content, options: Options, boot_rom: BootRom) -> Self {
        let has_drive = options.gamedrive.decide(|| GameDrive::is_needed_by(&content));
        let board = if has_drive || content.discs.is_some() { Board::Cartridge } else { options.board };
        let identity = saved::identity(&content) ^ u64::from(has_drive) ^ (board as u64) << 1;
        let Content { mut rom, sections, entry, discs } = content;
        if board != Board::Cartridge {
            rom.resize(WINDOW.len(), ERASED);
        }

        let (drive, rom) = if has_drive {
            let (drive, memory) = GameDrive::new(rom);
            (Some(Box::new(drive)), memory)
        } else {
            (None, Rom::new(rom))
        };
        let mut system = Box::new(System::new(rom, options.region));
        (system.board.roms.drive, system.board.roms.is_writable) = (drive, board == Board::Alpine);
        system.board.cd = discs.map(|discs| Box::new(CdUnit::new(discs, options.region)));
        let mut jaguar = Self {
            system,
            debugger: None,
            options,
            eagerness: Eagerness::default(),
            boot_rom,
            sections,
            entry,
            identity,
            halt_at: None,
            undo: Vec::new(),
            uploaded: Vec::new(),
        };
        jaguar.set_options(options);
        jaguar.boot();
        jaguar
    }

    /// The engine, the devices and the enhancements change at once, and the region at the next reset.
    pub fn set_options(&mut self, options: Options) {
        if std::mem::replace(&mut self.options, options).overclock != options.overclock {
            match &mut self.debugger {
                Some(debugger) if debugger.is_replaying() => debugger.owes_speeds = true,
                _ => self.follow_speed_options(),
            }
        }
        self.plug(options.ports);
        self.system.tuned = options.engine != Engine::Reference;
        let eagerness = (options.engine == Engine::Recompiler).then_some(self.eagerness);
        self.system.interpreters.iter_mut().flatten().for_each(|risc| risc.set_eagerness(eagerness));
        self.follow_detail_options();
    }

    /// For tests and measurements: how soon the recompiler acts.
    pub fn set_eagerness(&mut self, eagerness: Eagerness) {
        self.eagerness = eagerness;
        self.set_options(self.options);
    }

    /// What the GPU and the DSP have run so far. The reference engine does not count.
    pub fn instruction_counts(&self) -> [InstructionCounts; 2] {
        self.system
            .interpreters
            .each_ref()
            .map(|risc| risc.as_ref().map(|risc| risc.counts()).unwrap_or_default())
    }

    /// Takes effect at the next reset.
    pub fn set_boot_rom(&mut self, boot_rom: BootRom) {
        if let (Some(cd), Some(bios)) = (&mut self.system.board.cd, &boot_rom.cd_bios) {
            cd.bioses.add(bios.clone());
        }
        self.boot_rom = boot_rom;
    }

    /// Whether the console has started from a user's boot ROM, and from a user's CD BIOS.
    pub fn runs_images(&self) -> [bool; 2] {
        let board = &self.system.board;
        [!board.roms.boot.is_builtin(), board.cd.as_ref().is_some_and(|cd| cd.bioses.in_use().is_some())]
    }

    /// Switches the console off and on. Saved games stay.
    pub fn reset(&mut self) {
        self.system.power_cycle(self.options.region);
        self.ram_mut().fill(0);
        self.halt_at = None;
        self.with_drive(GameDrive::reset);
        self.boot();
        self.restart_debugger();
    }

    fn boot(&mut self) {
        self.follow_speed_options();
        let board = &mut self.system.board;
        if let Some(seed) = self.options.ram_seed {
            fastrand::Rng::with_seed(seed.into()).fill(&mut board.ram[..]);
        }
        self.uploaded.clear();
        if let Some(cd) = &mut board.cd {
            cd.switch_on(self.boot_rom.cd_bios.clone());
            board.select_cd_rom();
        }
        let cart = board.roms.cart.bytes_from(CART);
        let is_empty = cart.is_empty() && board.cd.is_none();
        if !self.boot_rom.is_builtin()
            && self.sections.is_empty()
            && (is_empty || boot_block::decrypt(cart).is_some())
        {
            board.roms.boot = self.boot_rom.clone();
            return self.system.start(self.boot_rom.start());
        }
        board.roms.boot = BootRom::default();
        let mut writes = Vec::new();
        let mut write = |address, value| writes.push((address, value));
        let start = match &board.cd {
            None => boot::start(&board.roms.cart, &self.sections, self.entry, board.region, &mut write),
            Some(cd) if cd.bioses.in_use().is_none() => {
                boot::cd::start(cd.butch.drive.discs.in_use(), board.region, &mut write)
            }
            Some(_) => boot::start(&board.roms.cart, &[], USUAL_ENTRY, board.region, &mut write),
        };
        writes.iter().for_each(|&(address, value)| board.write_word(0, address, value));
        let runs = writes.chunk_by(|last, next| next.0 == last.0 + 2).filter(|run| run[0].0 < RAM_END);
        self.uploaded.extend(runs.map(|run| run[0].0..run[0].0 + 2 * run.len() as u32));
        self.system.start(start);
    }

    /// All that has been written to main RAM, if the console has only just been switched on.
    pub(crate) fn uploaded(&self) -> Option<&[Range<u32>]> {
        (self.now() == 0).then_some(&self.uploaded)
    }

    /// Where the program starts, if a user's boot ROM runs first.
    pub(crate) fn later_entry(&self) -> Option<u32> {
        (!self.system.board.roms.boot.is_builtin() && self.system.board.cd.is_none()).then_some(self.entry)
    }

    /// The region that is running, which gives the frame and sample rates. A reset or a state can change it.
    pub fn region(&self) -> Region {
        self.system.board.region
    }

    /// The time that every chip has reached. Overclocking does not make it pass faster.
    pub fn now(&self) -> Tick {
        self.system.board.gear.real(self.system.slice.start)
    }

    /// Changes [`Options::ports`] alone.
    pub fn plug(&mut self, devices: [Device; PORTS]) {
        self.options.ports = devices;
        self.system.board.jerry.ports.plug(devices);
    }

    /// Sets what a player is doing, once for each frame. [`controls::seats`] numbers the players.
    pub fn set_controls(&mut self, player: usize, controls: &Controls) {
        let Some(seat) = controls::seats(self.options.ports).nth(player) else { return };
        let (now, board) = (self.now(), &mut self.system.board);
        board.jerry.ports.set(seat, controls);
        if player == 0 {
            board.video.aim(controls.aim.filter(|_| seat.device == Device::LightGun), now);
        }
    }

    /// [`Self::set_controls`], with only buttons.
    pub fn set_pad(&mut self, player: usize, buttons: Buttons) {
        self.set_controls(player, &buttons.into());
    }

    /// Makes [`Self::run_frame`] halt once, within a line after `time`, unless the debugger runs the frame.
    pub fn halt_at(&mut self, time: Tick) {
        self.halt_at = Some(time);
    }

    /// Runs to the end of the video field.
    pub fn run_frame(&mut self) -> Outcome {
        if self.debugger.as_mut().is_some_and(|debugger| debugger.take_speeds()) {
            self.follow_speed_options();
        }
        if !self.is_debugged() {
            return self.run_frame_with(&mut ());
        }
        if !self.is_in_debugged_frame() {
            self.reset_if_due();
        }
        let mut debugger = self.debugger.take().expect("the frame is being debugged");
        let outcome = debugger.run_frame(self);
        self.debugger = Some(debugger);
        outcome
    }

    /// Runs a frame that is watched by `hooks`, and not by the debugger. They never change the outcome.
    pub fn run_frame_with(&mut self, hooks: &mut impl Hooks) -> Outcome {
        self.reset_if_due();
        self.debugger.iter_mut().for_each(|debugger| debugger.forget());
        self.system.board.exchange_eeproms(true);
        let outcome = loop {
            if self.halt_at.is_some_and(|time| time <= self.now()) {
                self.halt_at = None;
                break Outcome::Halted(Halt::Time);
            }
            if self.turn(hooks) {
                break Outcome::Done;
            }
        };
        self.system.board.exchange_eeproms(false);
        outcome
    }

    fn reset_if_due(&mut self) {
        if self.drive().is_some_and(GameDrive::reset_is_due) {
            self.reset();
        }
    }

    fn is_in_debugged_frame(&self) -> bool {
        self.debugger.as_ref().is_some_and(|debugger| debugger.is_in_frame())
    }

    /// Runs the events that are due, and then a slice unless they end the frame. Returns whether they do.
    #[inline(never)]
    pub(crate) fn turn(&mut self, hooks: &mut impl Hooks) -> bool {
        let mut run = Run { system: &mut self.system, hooks };
        let is_over = run.events();
        if is_over {
            self.with_drive(|drive, _| drive.end_frame());
        } else {
            run.slice();
        }
        is_over
    }

    /// The last finished frame.
    pub fn picture(&self) -> Picture<'_> {
        let plain = self.system.screen.picture();
        self.system.detail.as_ref().map_or(plain, |detail| detail.screen.enlarged(plain))
    }

    /// The last finished frame's sound, left then right, at [`Region::samples_per_second`]. Its length is the
    /// frame's duration: [`Region::samples_per_frame`], unless the program has changed the video timing.
    pub fn audio(&self) -> &[[i16; 2]] {
        self.system.board.sound.samples()
    }

    /// Main RAM, in the Jaguar's byte order. It never moves.
    pub fn ram(&self) -> &[u8] {
        &self.system.board.ram[..]
    }

    pub fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.system.board.ram[..]
    }

    /// The cartridge's EEPROM, or a CD unit's [`crate::cd::SAVE_SIZE`] bytes, as a host stores them. It never
    /// moves. A shorter file goes at its start.
    pub fn save_ram(&self) -> &[u8] {
        let board = &self.system.board;
        board.cd.as_ref().map_or(board.jerry.eeprom.bytes(), |cd| &cd.save[..])
    }

    pub fn save_ram_mut(&mut self) -> &mut [u8] {
        let board = &mut self.system.board;
        board.cd.as_mut().map_or(board.jerry.eeprom.bytes_mut(), |cd| &mut cd.save[..])
    }
}
