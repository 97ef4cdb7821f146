//! The address map: which chip answers where. Nothing here takes time, or runs another chip.

use crate::BootRom;
use crate::bus::map::{TOM_WIDE, VIDEO_MEMORY};
use crate::bus::{DmaBus, MemoryTiming, Ram, map};
use crate::cart::gamedrive::{self, GameDrive};
use crate::cart::{Rom, skunk};
use crate::cd::CdUnit;
use crate::clock::{Gear, NEVER, Region, Tick, Timer};
use crate::jerry::{self, Jerry, Sound};
use crate::risc::{CTRL, CTRL_CPUINT, REGISTERS_SIZE, Risc, Unit};
use crate::state::fields;
use crate::tom::interrupts::{Interrupts, Source};
use crate::tom::video::Video;

const MEMCON1: u32 = 0xF0_0000;
const MEMCON2: u32 = 0xF0_0002;
const PIT0: u32 = 0xF0_0050;
const PIT1: u32 = 0xF0_0052;
const INT1: u32 = 0xF0_00E0;
pub const INT2: u32 = 0xF0_00E2;
/// What is read where nothing answers, a guess.
const FLOATING: u16 = 0xFFFF;

/// The GPU's interrupt sources.
pub mod gpu_source {
    pub const JERRY: u8 = 1;
    pub const TIMER: u8 = 2;
    pub const OBJECT: u8 = 3;
    pub const BLITTER: u8 = 4;
}

/// What is at an address.
#[derive(Clone, Copy)]
pub enum Place {
    Ram(usize),
    Cart,
    BootRom,
    /// With the address, folded into the first copy of Tom's space.
    Tom(u32),
    Jerry,
    /// These three are 32 bits wide, behind a 16-bit port. They carry the offset of the long.
    RiscRam(Unit, usize),
    RiscRegister(Unit, u32),
    Blitter(u32),
    Nothing,
}

impl Place {
    pub fn is_ram_of(self, unit: Unit) -> bool {
        matches!(self, Self::RiscRam(owner, _) if owner == unit)
    }

    /// The 32-bit registers that a RISC reaches without its gateway.
    #[inline(always)]
    pub fn on_local_bus(unit: Unit, address: u32) -> Option<Self> {
        match (address, (address & !3).wrapping_sub(unit.registers())) {
            (map::BLITTER..0xF0_2300, _) if unit == Unit::Gpu => Some(Self::Blitter(address & 0xFC)),
            (_, offset @ ..REGISTERS_SIZE) => Some(Self::RiscRegister(unit, offset)),
            _ => None,
        }
    }

    #[inline]
    pub fn of(address: u32) -> Self {
        let risc = |unit: Unit, address: u32| match unit.ram_offset(address & !3) {
            Some(offset) => Some(Self::RiscRam(unit, offset)),
            None => Self::on_local_bus(unit, address),
        };
        match address {
            ..map::RAM_END => Self::Ram((address & map::RAM_MASK) as usize),
            map::CART..map::CART_END => Self::Cart,
            map::BOOT_ROM..map::TOM => Self::BootRom,
            map::TOM..map::JERRY => match address & !TOM_WIDE {
                address @ ..map::VIDEO_MEMORY_END => Self::Tom(address),
                address => risc(Unit::Gpu, address).unwrap_or(Self::Nothing),
            },
            map::JERRY..map::JERRY_END => risc(Unit::Dsp, address).unwrap_or(Self::Jerry),
            _ => Self::Nothing,
        }
    }
}

/// The 16-bit port of a RISC's 32-bit bus. A long's first word only fills a latch (GPU_CPU.NET).
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Port {
    written: u16,
    read: u16,
}

fields!(Port { written, read });

impl Port {
    /// Returns the long once its second word has come.
    pub fn write(&mut self, address: u32, word: u16) -> Option<u32> {
        if address & 2 == 0 {
            self.written = word;
        }
        (address & 2 != 0).then_some(u32::from(self.written) << 16 | u32::from(word))
    }

    pub fn read(&mut self, address: u32, long: u32) -> u16 {
        if address & 2 != 0 {
            return self.read;
        }
        self.read = long as u16;
        (long >> 16) as u16
    }
}

/// What a power cycle and a state leave alone.
pub struct Roms {
    pub cart: Rom,
    pub boot: BootRom,
    /// With one, `cart` is its memory. It has a part of a state to itself.
    pub drive: Option<Box<GameDrive>>,
    /// While a CD BIOS is in the cartridge's place: its identity, and the cartridge.
    pub covered: Option<(u64, Rom)>,
    /// `cart` is RAM, as on an Alpine board, and has a part of a state to itself.
    pub is_writable: bool,
    pub console: skunk::Console,
}

impl Roms {
    pub fn new(cart: Rom) -> Self {
        let (boot, console) = (BootRom::default(), skunk::Console::default());
        Self { cart, boot, drive: None, covered: None, is_writable: false, console }
    }
}

/// Every chip that can be addressed, apart from the blitter, which borrows all this while it draws.
pub struct Board {
    pub region: Region,
    /// Times here are the machine's. Video, the timers, Jerry and the add-ons are given real ones.
    pub gear: Gear,
    pub ram: Box<Ram>,
    pub roms: Roms,
    pub timing: MemoryTiming,
    pub video: Video,
    pub pit: Timer,
    pub interrupts: Interrupts,
    pub jerry: Jerry,
    pub sound: Sound,
    pub riscs: [Risc; 2],
    pub ports: [Port; 2],
    pub cd: Option<Box<CdUnit>>,
    /// A write may have moved an event, or changed the 68000's interrupt line.
    pub schedule_changed: bool,
}

// Main RAM comes last in a state, on its own, after the CD unit if there is one. The region comes first.
fields!(Board { gear, timing, video, pit, interrupts, jerry, riscs, ports });

impl Board {
    pub fn new(ram: Box<Ram>, roms: Roms, region: Region) -> Self {
        Self {
            region,
            gear: Gear::default(),
            ram,
            roms,
            timing: MemoryTiming::new(0, 0),
            video: Video::new(region),
            pit: Timer::default(),
            interrupts: Interrupts::default(),
            jerry: Jerry::new(region),
            sound: Sound::new(region),
            riscs: [Risc::new(Unit::Gpu), Risc::new(Unit::Dsp)],
            ports: Default::default(),
            cd: None,
            schedule_changed: false,
        }
    }

    #[inline(always)]
    pub fn risc(&mut self, unit: Unit) -> &mut Risc {
        &mut self.riscs[unit as usize]
    }

    pub fn read_word(&mut self, now: Tick, address: u32) -> u16 {
        let now = self.gear.real(now);
        match Place::of(address) {
            Place::Ram(at) => u16::from_be_bytes(self.ram.as_chunks().0[at / 2]),
            Place::Cart => self.read_cart(now, address),
            Place::BootRom => self.roms.boot.on_bus(&self.timing).word(address),
            Place::Tom(address) => self.read_tom(now, address),
            Place::Jerry
                if gamedrive::PORT.contains(&address)
                    && let Some(drive) = &self.roms.drive =>
            {
                drive.read(address, now)
            }
            Place::Jerry => self.read_jerry(now, address - map::JERRY),
            Place::RiscRam(unit, offset) => {
                self.ports[unit as usize].read(address, self.riscs[unit as usize].ram.long(offset))
            }
            Place::RiscRegister(unit, offset) => {
                self.ports[unit as usize].read(address, self.riscs[unit as usize].read_register(offset))
            }
            Place::Blitter(_) | Place::Nothing => FLOATING,
        }
    }

    #[inline]
    pub fn read_tom(&self, now: Tick, address: u32) -> u16 {
        match address {
            MEMCON1 => self.timing.memcon1(),
            MEMCON2 => self.timing.memcon2(),
            PIT0 => self.pit.prescaler_count(now),
            PIT1 => self.pit.divider_count(now),
            INT1 => self.interrupts.read_int1(),
            _ => self.video.read(address - map::TOM, now),
        }
    }

    /// How long [`Self::read_word`] goes on giving the same, if no chip runs and no event comes.
    pub fn steady_until(&self, now: Tick, address: u32) -> Tick {
        let now = self.gear.real(now);
        self.gear.machine(match Place::of(address) {
            Place::Tom(PIT0 | PIT1) => now,
            Place::Tom(address) => self.video.steady_until(address - map::TOM, now),
            Place::Jerry if gamedrive::PORT.contains(&address) && self.roms.drive.is_some() => now,
            Place::Jerry => self.jerry.steady_until(address - map::JERRY, now),
            Place::Cart => self.cd_steady_until(now, address),
            _ => NEVER,
        })
    }

    pub fn write_word(&mut self, time: Tick, address: u32, value: u16) {
        let now = self.gear.real(time);
        match Place::of(address) {
            Place::Ram(at) => self.ram.as_chunks_mut().0[at / 2] = value.to_be_bytes(),
            Place::Tom(address) => {
                match address {
                    MEMCON1 => self.timing = MemoryTiming::new(value, self.timing.memcon2()),
                    MEMCON2 => self.timing = MemoryTiming::new(self.timing.memcon1(), value),
                    PIT0 => self.pit.set_prescaler(value, now),
                    PIT1 => self.pit.set_divider(value, now),
                    INT1 => self.interrupts.write_int1(value),
                    INT2 => self.interrupts.write_int2(),
                    _ => self.video.write(address - map::TOM, value, now),
                }
                self.schedule_changed |= address < VIDEO_MEMORY;
            }
            Place::Jerry
                if gamedrive::PORT.contains(&address)
                    && let Some(drive) = &mut self.roms.drive =>
            {
                drive.write(address, value, now, &mut self.roms.cart)
            }
            Place::Cart if let Some(drive) = &mut self.roms.drive => {
                drive.write_memory(address, value, &mut self.roms.cart)
            }
            Place::Jerry => {
                self.jerry.write(address - map::JERRY, value, now, &mut self.sound);
                self.schedule_changed |= Jerry::moves_interrupts(address - map::JERRY);
            }
            place @ (Place::RiscRam(unit, _) | Place::RiscRegister(unit, _)) => {
                if let Some(long) = self.ports[unit as usize].write(address, value) {
                    self.write_risc(time, place, long);
                }
            }
            Place::Cart if address >= map::BUTCH => self.write_cd(now, address, value),
            Place::Cart if self.roms.is_writable => self.roms.cart.write(address, value),
            Place::Cart => self.roms.console.write(address, value),
            Place::BootRom | Place::Blitter(_) | Place::Nothing => {}
        }
    }

    /// The blitter fills line buffers and loads code a great deal, so the place is looked up only once.
    #[inline]
    fn write_device_phrase(&mut self, now: Tick, address: u32, value: u64, lanes: u8) {
        let words = words(address, lanes).map(|(address, shift)| (address, (value >> shift) as u16));
        match Place::of(address) {
            Place::Tom(phrase @ VIDEO_MEMORY..) => {
                self.video.write_memory_phrase(phrase - map::TOM, value, lanes)
            }
            Place::RiscRam(unit, offset) if lanes == u8::MAX => {
                self.risc(unit).write_ram(offset, (value >> 32) as u32);
                self.risc(unit).write_ram(offset + 4, value as u32);
            }
            _ => words.for_each(|(address, word)| self.write_word(now, address, word)),
        }
    }

    pub fn write_risc(&mut self, now: Tick, place: Place, value: u32) {
        match place {
            Place::RiscRam(unit, offset) => self.risc(unit).write_ram(offset, value),
            Place::RiscRegister(unit, offset) => {
                self.risc(unit).write_register(offset, value, now);
                if offset == CTRL && value & CTRL_CPUINT != 0 {
                    match unit {
                        Unit::Gpu => self.interrupts.raise(Source::Gpu),
                        Unit::Dsp if self.jerry.dsp_interrupt() => self.jerry_interrupt(),
                        Unit::Dsp => {}
                    }
                    self.schedule_changed = true;
                }
            }
            _ => {}
        }
    }

    /// Jerry's interrupt line goes to the GPU as well as to Tom's controller.
    pub fn jerry_interrupt(&mut self) {
        self.interrupts.raise(Source::Jerry);
        self.risc(Unit::Gpu).interrupt(gpu_source::JERRY);
    }

    #[inline]
    pub fn next_jerry_pulse(&self, source: jerry::Source, after: Tick) -> Tick {
        self.gear.machine(self.jerry.next_pulse(source, self.gear.real(after)))
    }

    /// When Tom's timer next fires. A prescaler of zero stops it.
    pub fn next_pit(&self, after: Tick) -> Tick {
        if self.pit.prescaler() == 0 {
            NEVER
        } else {
            self.gear.machine(self.pit.next_expiry(self.gear.real(after)))
        }
    }
}

/// The words of a phrase that have a byte in `lanes`: each one's address, and its shift within the phrase.
pub fn words(phrase: u32, lanes: u8) -> impl Iterator<Item = (u32, u32)> {
    (0..4)
        .filter(move |word| lanes << (2 * word) & 0xC0 != 0)
        .map(move |word| (phrase + 2 * word, 48 - 16 * word))
}

#[inline]
pub fn ram_phrase(ram: &Ram, address: u32) -> u64 {
    u64::from_be_bytes(ram.as_chunks().0[(address & map::RAM_MASK) as usize / 8])
}

#[inline]
pub fn write_ram_phrase(ram: &mut Ram, address: u32, value: u64, lanes: u8) {
    // Spreads each bit of `lanes` over its byte.
    let spread = ((u64::from(lanes) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201) + 0x7F7F_7F7F_7F7F_7F7F;
    merge_ram_phrase(ram, address, value, (spread >> 7 & 0x0101_0101_0101_0101) * 0xFF);
}

#[inline(always)]
pub fn merge_ram_phrase(ram: &mut Ram, address: u32, value: u64, mask: u64) {
    let merged = ram_phrase(ram, address) & !mask | value & mask;
    ram.as_chunks_mut().0[(address & map::RAM_MASK) as usize / 8] = merged.to_be_bytes();
}

fn source<'a>(timing: &MemoryTiming, roms: &'a Roms, riscs: &'a [Risc; 2], address: u32) -> &'a [u8] {
    match Place::of(address) {
        Place::Cart => roms.cart.bytes_from(address),
        Place::BootRom => roms.boot.on_bus(timing).bytes_from(address),
        Place::RiscRam(unit, offset) => {
            &riscs[unit as usize].ram.bytes()[offset + (address & 3) as usize..unit.ram_size() as usize]
        }
        _ => &[],
    }
}

/// Main RAM, ROM and local RAM, as a 64-bit master reads them.
#[inline]
fn memory_phrase(
    ram: &Ram,
    timing: &MemoryTiming,
    roms: &Roms,
    riscs: &[Risc; 2],
    address: u32,
) -> Option<u64> {
    match address {
        ..map::RAM_END => Some(ram_phrase(ram, address)),
        _ => source(timing, roms, riscs, address).first_chunk().copied().map(u64::from_be_bytes),
    }
}

impl DmaBus for Board {
    fn timing(&self) -> &MemoryTiming {
        &self.timing
    }

    fn ram(&mut self) -> &mut Ram {
        &mut self.ram
    }

    fn ram_and_source(&mut self, address: u32) -> (&mut Ram, &[u8]) {
        (&mut self.ram, source(&self.timing, &self.roms, &self.riscs, address))
    }

    #[inline]
    fn read_phrase(&mut self, now: Tick, address: u32, lanes: u8) -> u64 {
        memory_phrase(&self.ram, &self.timing, &self.roms, &self.riscs, address).unwrap_or_else(|| {
            words(address, lanes)
                .map(|(address, shift)| u64::from(self.read_word(now, address)) << shift)
                .sum()
        })
    }

    #[inline]
    fn write_phrase(&mut self, now: Tick, address: u32, value: u64, lanes: u8) {
        match address {
            ..map::RAM_END => write_ram_phrase(&mut self.ram, address, value, lanes),
            _ => self.write_device_phrase(now, address, value, lanes),
        }
    }

    #[inline]
    fn write_video_memory(&mut self, address: u32, words: &[[u8; 2]]) {
        self.video.write_memory((address & !TOM_WIDE) - map::TOM, words);
    }
}

/// Memory as the object processor sees it. It belongs to [`Video`], so it cannot address that.
pub struct ObjectView<'a> {
    timing: &'a MemoryTiming,
    ram: &'a mut Ram,
    roms: &'a Roms,
    riscs: &'a mut [Risc; 2],
}

impl Board {
    pub fn split_video(&mut self) -> (&mut Video, ObjectView<'_>) {
        let Self { video, timing, ram, roms, riscs, .. } = self;
        (video, ObjectView { timing, ram, roms, riscs })
    }
}

impl DmaBus for ObjectView<'_> {
    fn timing(&self) -> &MemoryTiming {
        self.timing
    }

    fn ram(&mut self) -> &mut Ram {
        self.ram
    }

    fn ram_and_source(&mut self, address: u32) -> (&mut Ram, &[u8]) {
        (self.ram, source(self.timing, self.roms, self.riscs, address))
    }

    #[inline]
    fn read_phrase(&mut self, _now: Tick, address: u32, _lanes: u8) -> u64 {
        memory_phrase(self.ram, self.timing, self.roms, self.riscs, address).unwrap_or(u64::MAX)
    }

    #[inline]
    fn write_phrase(&mut self, _now: Tick, address: u32, value: u64, lanes: u8) {
        match Place::of(address) {
            Place::Ram(_) => write_ram_phrase(self.ram, address, value, lanes),
            Place::RiscRam(unit, offset) => {
                for (lanes, offset, long) in
                    [(lanes >> 4, offset, value >> 32), (lanes & 15, offset + 4, value)]
                {
                    if lanes != 0 {
                        self.riscs[unit as usize].write_ram(offset, long as u32);
                    }
                }
            }
            _ => {}
        }
    }
}
