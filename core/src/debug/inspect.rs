//! Looking at the machine without disturbing it.

use super::{Chip, Processor, SourceLine, Symbols};
use crate::bus::map::{self, ADDRESS_MASK};
use crate::clock::Tick;
use crate::m68k::{A0, M68k, SP};
use crate::machine::{Place, System};
use crate::risc::{self, Risc, Unit};
use crate::tom::video::registers::{BG, COUNT_MASK, OLP, VC};

impl Processor {
    /// In the order in which they are shown.
    pub const SHOWN: [Self; 3] = [Self::Cpu, Self::Gpu, Self::Dsp];

    pub const fn chip(self) -> Chip {
        match self {
            Self::Cpu => Chip::M68k,
            Self::Gpu => Chip::Gpu,
            Self::Dsp => Chip::Dsp,
        }
    }

    pub fn name(self) -> &'static str {
        self.chip().name()
    }

    /// What the user types for it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Dsp => "dsp",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        let word = if ["68k", "m68k", "68000"].contains(&&*word) { "cpu" } else { &word };
        Self::ALL.into_iter().find(|processor| processor.keyword() == word)
    }

    /// Who is likely to run the code at an address.
    pub fn at(address: u32) -> Self {
        Unit::ALL.into_iter().find(|unit| unit.ram_offset(address).is_some()).map_or(Self::Cpu, Self::of)
    }

    /// Its registers, and their names. A RISC's `r0` to `r31` are the bank in use, and `a0` to `a31` the other.
    pub fn registers(self) -> Vec<(String, Register)> {
        use Register::*;
        let (bank, letters, special): (u8, _, &[_]) = match self {
            Self::Cpu => {
                (A0 as u8, ['d', 'a'], &[("pc", Pc), ("sr", Status), ("usp", Stack(0)), ("ssp", Stack(1))])
            }
            _ => (32, ['r', 'a'], &[("pc", Pc), ("flags", Status), ("ctrl", Control), ("remain", Remainder)]),
        };
        let general = (0..2 * bank)
            .map(|at| (format!("{}{}", letters[usize::from(at / bank)], at % bank), General(at)));
        let own = self.unit().map(|unit| (if unit == Unit::Gpu { "hidata" } else { "mod" }, HighOrModulo));
        general
            .chain(special.iter().copied().chain(own).map(|(name, register)| (name.to_owned(), register)))
            .collect()
    }

    pub fn register(self, name: &str) -> Option<Register> {
        let name = name.to_lowercase();
        let name = if name == "sp" && self == Self::Cpu { "a7" } else { &name };
        self.registers().into_iter().find(|(known, _)| known == name).map(|(_, register)| register)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    General(u8),
    Pc,
    /// SR, or a RISC's flags.
    Status,
    /// The 68000's user stack pointer, and then its supervisor's.
    Stack(u8),
    Control,
    Remainder,
    /// G_HIDATA, and D_MOD.
    HighOrModulo,
}

impl Register {
    pub const SP: Self = Self::General(SP as u8);
}

/// The address by which a place is usually known, where it has several.
pub fn canonical(address: u32) -> u32 {
    match address & ADDRESS_MASK {
        address @ ..map::RAM_END => address & map::RAM_MASK,
        address @ map::TOM..map::JERRY => address & !map::TOM_WIDE,
        address => address,
    }
}

/// A view of the machine. Nothing that is asked of it runs a chip, or has a read's side effects.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub(crate) system: &'a System,
    pub(crate) cpu: &'a M68k,
    pub symbols: &'a Symbols,
    /// In the processors' ticks, which overclocking makes shorter.
    pub now: Tick,
}

impl Inspector<'_> {
    /// The time that video, the timers and Jerry keep.
    pub(crate) fn real_time(&self) -> Tick {
        self.system.board.gear.real(self.now)
    }

    /// The word that holds an address, if anything answers there. Tom's video registers and the blitter's give
    /// what was last written, though a program cannot read that.
    pub fn word(&self, address: u32) -> Option<u16> {
        let (address, board) = (address & ADDRESS_MASK & !1, &self.system.board);
        let half = |long: u32| (long >> (16 - 8 * (address & 2))) as u16;
        Some(match Place::of(address) {
            Place::Ram(at) => u16::from_be_bytes(board.ram.as_chunks().0[at / 2]),
            Place::Cart if board.cd.is_some() && address >= map::BUTCH => return None,
            Place::Cart => board.roms.cart.word(address),
            Place::BootRom => board.roms.boot.on_bus(&board.timing).word(address),
            Place::Tom(address) if (OLP..=BG).contains(&(address - map::TOM)) => {
                board.video.written(address - map::TOM)
            }
            Place::Tom(address) => board.read_tom(self.real_time(), address),
            // Reads move its EEPROM and its controllers on.
            Place::Jerry => board.jerry.clone().read(address - map::JERRY, self.real_time()),
            Place::RiscRam(unit, offset) => half(self.risc(unit).ram.long(offset)),
            Place::RiscRegister(unit, offset) => half(self.risc(unit).read_register(offset)),
            Place::Blitter(offset) => half(self.system.blitter.written(offset)),
            Place::Nothing => return None,
        })
    }

    pub fn byte(&self, address: u32) -> Option<u8> {
        self.word(address).map(|word| word.to_be_bytes()[address as usize & 1])
    }

    /// Up to eight bytes, at any alignment.
    pub fn number(&self, address: u32, bytes: u32) -> Option<u64> {
        (0..bytes)
            .try_fold(0, |number, at| Some(number << 8 | u64::from(self.byte(address.wrapping_add(at))?)))
    }

    pub fn long(&self, address: u32) -> Option<u32> {
        self.number(address, 4).map(|number| number as u32)
    }

    pub fn bytes(&self, address: u32, count: u32) -> impl Iterator<Item = Option<u8>> {
        (0..count).map(move |at| self.byte(address.wrapping_add(at)))
    }

    pub(crate) fn risc(&self, unit: Unit) -> &Risc {
        &self.system.board.riscs[unit as usize]
    }

    /// A RISC's register that waits for a quotient or a load shows the value that is on its way.
    pub fn register(&self, processor: Processor, register: Register) -> u32 {
        let Some(risc) = processor.unit().map(|unit| self.risc(unit)) else {
            return match register {
                Register::General(number) => self.cpu.registers[usize::from(number) % 16],
                Register::Pc => self.cpu.pc(),
                Register::Status => self.cpu.sr().into(),
                Register::Stack(which) => self.cpu.stacks()[usize::from(which) % 2],
                _ => 0,
            };
        };
        match register {
            Register::General(number) => risc.settled(number),
            Register::Pc => risc.pc(),
            Register::Status => risc.read_register(risc::FLAGS),
            Register::Control => risc.read_register(risc::CTRL),
            Register::Remainder => risc.read_register(risc::DIVIDER),
            Register::HighOrModulo => risc.high_or_modulo(),
            Register::Stack(_) => 0,
        }
    }

    pub fn pc(&self, processor: Processor) -> u32 {
        self.register(processor, Register::Pc) & ADDRESS_MASK
    }

    /// It is not in a STOP, or has its GO bit set.
    pub fn is_running(&self, processor: Processor) -> bool {
        processor.unit().map_or(!self.cpu.is_stopped(), |unit| self.risc(unit).is_running())
    }

    /// VC, without its field bit.
    pub fn half_line(&self) -> u16 {
        self.system.board.video.read(VC, self.real_time()) & COUNT_MASK
    }

    pub fn line_at(&self, address: u32) -> Option<SourceLine> {
        self.symbols.line_at(address, |address| self.word(address))
    }

    /// Such as `$00401C (main+$1C) main.s:12`.
    pub fn describe_code(&self, address: u32) -> String {
        let place = self.line_at(address).map(|line| format!(" {}", self.symbols.place(line)));
        self.symbols.describe(address) + &place.unwrap_or_default()
    }

    /// The first address from `start` on, within `length`, that holds these bytes.
    pub fn find(&self, start: u32, length: u32, wanted: &[u8]) -> Option<u32> {
        // Jerry's registers are slow to look at, and are no place for a search.
        let memory = |address| match Place::of(address & ADDRESS_MASK) {
            Place::Jerry => None,
            _ => self.byte(address),
        };
        let holds = |at: &u32| wanted.iter().zip(*at..).all(|(&byte, address)| memory(address) == Some(byte));
        (start..start.saturating_add(length).min(ADDRESS_MASK + 1)).find(holds)
    }
}
