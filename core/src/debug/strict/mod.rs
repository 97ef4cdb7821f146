//! Reports of what would go wrong on a console. "Tom bug N" cites the list at the end of revision 8 of Atari's
//! manual.
//!
//! This file has the processors' accesses, and `drawing` the blitter and the object processor. The RISCs find
//! their own [`Hazard`]s.

mod drawing;

use std::collections::HashSet;
use std::ops::Range;

use super::logs::Begun;
use super::{Access, Chip, Inspector, Processor};
use crate::bus::map::{self, RAM_SIZE};
use crate::cart::skunk;
use crate::clock::Tick;
use crate::m68k::{Operation, decode};
use crate::machine::Place;
use crate::risc::{self, Hazard, Instruction, Unit};
use crate::tom::blitter::registers::{A1_PIXEL, A2_PIXEL};

/// A program that has crashed breaks rules everywhere. So many of each kind are enough.
const MOST_OF_A_KIND: usize = 50;
/// MEMCON1's IOSPEED, all set.
const SIX_TICK_IO: u16 = 3 << 11;
const DSP_SPACE: Range<u32> = 0xF1_A000..map::JERRY_END;

macro_rules! faults {
    ($($name:ident $key:literal $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Fault {
            $($name),*
        }

        impl Fault {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its short name, for the user to leave it out by.
            pub fn key(self) -> &'static str {
                [$($key),*][self as usize]
            }

            pub fn text(self) -> &'static str {
                [$($text),*][self as usize]
            }
        }
    };
}

faults! {
    RomWrite "rom-write" "a write to ROM"
    LostWrite "lost-write" "a write to an address where nothing answers"
    UnwrittenRam "unwritten-ram" "a read of RAM that was never written"
    HalfLong "half-long" "the low word of a 32-bit place is written without its high word just before, as by CLR.L"
    Unaligned "unaligned" "a load or store is not aligned to its size"
    NarrowLocal "narrow-local" "a byte or word load or store moves a whole long of local RAM"
    IndexedStore "indexed-store" "an indexed store does not wait for the quotient that it stores (Tom bug 2)"
    Overwritten "overwritten" "a load or divide that is under way will land on top of this result (Tom bug 13)"
    SteppedMovei "stepped-movei" "single stepping starts on a MOVEI outside local RAM (Tom bug 14)"
    OutsideJump "outside-jump" "a jump runs from outside local RAM, which works only at some alignments (Tom bug 15)"
    HighData "high-data" "another load from outside has changed G_HIDATA (Tom bug 16)"
    Divides "divides" "a divide starts as the quotient that it needs lands, and is wrong (Tom bug 25)"
    DelaySlot "delay-slot" "a MOVEI or a jump is in a jump's delay slot"
    EarlyBank "early-bank" "the store to the flags has not landed, so this uses the old register bank"
    ForeignStop "foreign-stop" "a RISC is stopped by another processor (Tom bug 23)"
    Outranks "outranks" "DMAEN or BUSHI is used while the object processor draws (Tom bug 24)"
    DspPriority "dsp-priority" "the DSP goes outside with DMAEN set, which hangs it"
    DspStore "dsp-store" "a DSP store follows another while that has the bus, and may carry wrong data (Jerry bug 3)"
    DspSpeed "dsp-speed" "the DSP's memory is read with IOSPEED other than 3 (Jerry bug 2)"
    DspMatrix "dsp-matrix" "the DSP's matrix is beyond the first 4 KB of its RAM (Jerry bug 6)"
    BlitterBusy "blitter-busy" "a register is written while the blitter is busy"
    BlitterBase "blitter-base" "a blit's base is not on a phrase, and is rounded down"
    PointerRead "pointer-read" "a blitter pointer is read where it is written, not at $F02204 or $F0222C (Tom bug 10)"
    ShadeAlone "shade-alone" "SRCSHADE does nothing without GOURZ (Tom bug 9)"
    YAdd "y-add" "A1's YADD bit moves A2 as well, and A2's own is ignored (Tom bug 11)"
    AddWithZ "add-with-z" "ADDDSEL or SRCSHADE with a Z buffer corrupts data (Tom bug 17)"
    StrayClip "stray-clip" "A1_CLIP's width is inside a phrase that is drawn, and cuts it (Tom bugs 18 and 20)"
    TwoBitShift "two-bit-shift" "2-bit pixels are copied between different alignments (Tom bug 19)"
    PixelZ "pixel-z" "the Z test fails in pixel mode without BKGWREN (Tom bug 26)"
    ShiftedZ "shifted-z" "an unaligned source shifts the Z registers (Tom bug 27)"
    ClipEdge "clip-edge" "a blit crosses the clip window's right edge, which flickers (Tom bugs 28 and 29)"
    ObjectAlignment "object-alignment" "a bitmap object is not on 16 bytes, or a scaled one on 32"
    AddedObject "added-object" "another bitmap follows an RMW object, whose last pixel may be corrupted (Tom bug 22)"
    ObjectScale "object-scale" "VSCALE is over 7, or a 24-bit object's HSCALE is not 1"
    LongLine "long-line" "the object processor cannot finish a line in time"
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub fault: Fault,
    pub by: Chip,
    /// The instruction's address, or the object's.
    pub at: u32,
    pub time: Tick,
    /// One line, with symbols.
    pub text: String,
}

pub(super) struct Strict {
    pub reports: Vec<Report>,
    pub newest: Option<String>,
    seen: HashSet<(Fault, Chip, u32)>,
    counts: [usize; Fault::ALL.len()],
    /// For each byte of main RAM, unless some may have been written unseen.
    written: Option<Vec<bool>>,
    /// By [`Unit`]: the high word that is in its port's latch.
    latched: [Option<u32>; 2],
    is_high_data_spoiled: bool,
    /// The DSP's last access beyond its gateway was a store.
    dsp_stored: bool,
    /// When the object processor last ran a list.
    objects_ran: Option<Tick>,
    /// Who started the last blit, and the first write of it that went astray.
    blit: (Processor, u32),
    stray: Option<(Fault, u32)>,
    /// When it ended, as that was first known. A processor that is behind can still put the blitter's clock on after
    /// another has seen it idle.
    blit_ended: Tick,
}

/// What is wrong with a write to an address, if anything is.
fn astray(address: u32) -> Option<Fault> {
    match Place::of(address) {
        Place::Cart | Place::BootRom => Some(Fault::RomWrite),
        Place::Nothing => Some(Fault::LostWrite),
        _ => None,
    }
}

/// Whether something in the cartridge's slot takes a write there.
fn is_taken_by_slot(machine: &Inspector, address: u32) -> bool {
    let board = &machine.system.board;
    let has_device = board.roms.drive.is_some() || board.cd.is_some() || board.roms.is_writable;
    matches!(Place::of(address), Place::Cart) && (has_device || skunk::PORTS.contains(&address))
}

impl Strict {
    pub fn new(uploaded: Option<&[Range<u32>]>) -> Self {
        let mut strict = Self {
            reports: Vec::new(),
            newest: None,
            seen: HashSet::new(),
            counts: [0; _],
            written: None,
            latched: [None; 2],
            is_high_data_spoiled: false,
            dsp_stored: false,
            objects_ran: None,
            blit: (Processor::Cpu, 0),
            stray: None,
            blit_ended: 0,
        };
        strict.restart(uploaded);
        strict
    }

    pub fn allow(&mut self, fault: Fault) {
        self.counts[fault as usize] = MOST_OF_A_KIND;
    }

    /// `uploaded` is all that has been written to main RAM, if that is known.
    pub fn restart(&mut self, uploaded: Option<&[Range<u32>]>) {
        self.written = uploaded.map(|_| vec![false; RAM_SIZE]);
        uploaded.into_iter().flatten().for_each(|range| self.mark(range.start, range.len() as u32));
        (self.is_high_data_spoiled, self.objects_ran, self.blit_ended) = (false, None, 0);
    }

    #[inline(always)]
    fn marks(&mut self, address: u32, bytes: u32) -> Option<&mut [bool]> {
        self.written.as_mut()?.get_mut(address as usize..(address + bytes) as usize)
    }

    #[inline(always)]
    fn mark(&mut self, address: u32, bytes: u32) {
        self.marks(address, bytes).into_iter().for_each(|marks| marks.fill(true));
    }

    /// `subject` is the address that the fault concerns.
    #[cold]
    fn report(&mut self, machine: &Inspector, fault: Fault, by: Chip, at: u32, subject: Option<u32>) {
        // These are how a program is built, and not slips.
        let is_habit =
            matches!(fault, Fault::OutsideJump | Fault::Outranks | Fault::DspPriority | Fault::LongLine);
        let count = &mut self.counts[fault as usize];
        if *count == MOST_OF_A_KIND || !self.seen.insert((fault, by, if is_habit { 0 } else { at })) {
            return;
        }
        *count += 1;
        let place = match by {
            Chip::Video => format!("{}, VC {}", machine.symbols.describe(at), machine.half_line()),
            _ => machine.describe_code(at),
        };
        let subject =
            subject.map(|address| format!(": {}", machine.symbols.describe(address))).unwrap_or_default();
        let text = format!("{} at {place}: {}{subject} [{}]", by.master_name(), fault.text(), fault.key());
        self.newest = Some(format!("{}{subject}", fault.text()));
        self.reports.push(Report { fault, by, at, time: machine.now, text });
    }

    #[inline(always)]
    pub fn risc_instruction(
        &mut self,
        machine: &Inspector,
        unit: Unit,
        begun: &Begun,
        instruction: &Instruction,
    ) {
        let Some(hazard) = begun.poise.hazard(machine.risc(unit), instruction) else { return };
        let fault = match hazard {
            Hazard::IndexedStore => Fault::IndexedStore,
            Hazard::Overwritten => Fault::Overwritten,
            Hazard::SteppedMovei => Fault::SteppedMovei,
            Hazard::OutsideJump => Fault::OutsideJump,
            Hazard::Divides => Fault::Divides,
            Hazard::DelaySlot => Fault::DelaySlot,
            Hazard::EarlyBank => Fault::EarlyBank,
        };
        self.report(machine, fault, Processor::of(unit).chip(), begun.pc, None);
    }

    #[inline(always)]
    pub fn alignment(&mut self, machine: &Inspector, unit: Unit, pc: u32, address: u32, bytes: u32) {
        let fault = match unit.ram_offset(address) {
            Some(_) if bytes < 4 => Fault::NarrowLocal,
            _ if !address.is_multiple_of(bytes) => Fault::Unaligned,
            _ => return,
        };
        self.report(machine, fault, Processor::of(unit).chip(), pc, Some(address));
    }

    #[inline(never)]
    pub fn access(&mut self, machine: &Inspector, processor: Processor, begun: &Begun, access: Access) {
        if processor.unit().is_some_and(|unit| unit.ram_offset(access.address).is_some()) {
            return;
        }
        let by_place = match access.written {
            Some(value) => self.write(machine, processor, access, value as u32),
            None => self.read(machine, processor, begun, access),
        };
        let by_gateway = processor.unit().and_then(|unit| self.gateway(machine, unit, access));
        for fault in by_place.into_iter().chain(by_gateway) {
            self.report(machine, fault, access.by, begun.pc, Some(access.address));
        }
    }

    fn read(
        &mut self,
        machine: &Inspector,
        processor: Processor,
        begun: &Begun,
        access: Access,
    ) -> Option<Fault> {
        let Access { address, bytes, .. } = access;
        match Place::of(address) {
            Place::Ram(_) if !self.marks(address, bytes)?.contains(&true) => {
                // These read what they do not use: before they write it, or one word past their last.
                use Operation::*;
                let is_idle =
                    matches!(decode(begun.opcode).operation, Clr | Scc | MoveFromSr | MovemToRegisters);
                (processor != Processor::Cpu || !is_idle).then_some(Fault::UnwrittenRam)
            }
            Place::Blitter(A1_PIXEL | A2_PIXEL) => {
                let is_idle = processor == Processor::Cpu && decode(begun.opcode).operation == Operation::Clr;
                (!is_idle).then_some(Fault::PointerRead)
            }
            Place::RiscRegister(Unit::Gpu, risc::HIDATA_MOD) if processor == Processor::Gpu => {
                self.is_high_data_spoiled.then_some(Fault::HighData)
            }
            _ if DSP_SPACE.contains(&address) && processor != Processor::Dsp => {
                (machine.system.board.timing.memcon1() & SIX_TICK_IO != SIX_TICK_IO)
                    .then_some(Fault::DspSpeed)
            }
            _ => None,
        }
    }

    fn write(
        &mut self,
        machine: &Inspector,
        processor: Processor,
        access: Access,
        value: u32,
    ) -> Option<Fault> {
        let Access { address, bytes, .. } = access;
        self.mark(address, bytes);
        let place = Place::of(address);
        let unit = match place {
            Place::RiscRam(unit, _) | Place::RiscRegister(unit, _) => unit,
            Place::Blitter(_) => Unit::Gpu,
            _ => return astray(address).filter(|_| !is_taken_by_slot(machine, address)),
        };
        if bytes < 4 {
            let is_high = address & 2 == 0;
            let latched =
                std::mem::replace(&mut self.latched[unit as usize], is_high.then_some(address & !3));
            if is_high || latched != Some(address & !3) {
                return (!is_high).then_some(Fault::HalfLong);
            }
        }
        match place {
            Place::RiscRegister(_, risc::CTRL) if value & risc::CTRL_GO == 0 => {
                (processor != Processor::of(unit) && machine.risc(unit).is_running())
                    .then_some(Fault::ForeignStop)
            }
            Place::RiscRegister(Unit::Dsp, risc::MTXA) => {
                (value & 0xF000 == 0xC000).then_some(Fault::DspMatrix)
            }
            Place::RiscRegister(Unit::Gpu, risc::HIDATA_MOD) => {
                self.is_high_data_spoiled = false;
                None
            }
            _ => None,
        }
    }

    fn gateway(&mut self, machine: &Inspector, unit: Unit, access: Access) -> Option<Fault> {
        if unit.is_local(access.address) {
            return None;
        }
        let (risc, is_store) = (machine.risc(unit), access.written.is_some());
        if unit == Unit::Dsp {
            let follows = std::mem::replace(&mut self.dsp_stored, is_store)
                && is_store
                && machine.now <= risc.bus_left();
            return risc
                .has_dma_priority()
                .then_some(Fault::DspPriority)
                .or(follows.then_some(Fault::DspStore));
        }
        if !is_store {
            self.is_high_data_spoiled = access.bytes < 8;
        } else if access.bytes == 8 && self.is_high_data_spoiled {
            return Some(Fault::HighData);
        }
        (risc.has_dma_priority() && self.is_drawing(machine)).then_some(Fault::Outranks)
    }

    #[inline(always)]
    pub fn transfer(&mut self, access: Access) {
        if access.address < map::RAM_END {
            self.mark(access.address, access.bytes);
        } else if access.by == Chip::Blitter && self.stray.is_none() {
            self.stray = astray(access.address).map(|fault| (fault, access.address));
        }
    }
}
