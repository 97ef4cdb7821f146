//! The control registers, at $F02100 for the GPU and $F1A100 for the DSP, and the interrupt latches.

use super::alu::Flags;
use super::memory::PC_MASK;
use super::{Risc, Unit};
use crate::clock::Tick;
use crate::state::fields;

pub const FLAGS: u32 = 0x00;
const MTXC: u32 = 0x04;
pub const MTXA: u32 = 0x08;
const PC: u32 = 0x10;
pub const CTRL: u32 = 0x14;
/// G_HIDATA, and D_MOD.
pub const HIDATA_MOD: u32 = 0x18;
/// REMAIN to read, and DIVCTRL to write.
pub const DIVIDER: u32 = 0x1C;
const MACHI: u32 = 0x20;
pub const REGISTERS_SIZE: u32 = 0x24;

const FLAGS_IMASK: u32 = 1 << 3;
const FLAGS_ENABLES_AT: u32 = 4;
const FLAGS_CLEARS_AT: u32 = 9;
const FLAGS_REGPAGE: u32 = 1 << 14;
const FLAGS_DMAEN: u32 = 1 << 15;
/// The DSP's sixth interrupt has its enable and its latch here, and its clear one higher.
const SIXTH_AT: u32 = 16;

pub const CTRL_GO: u32 = 1 << 0;
pub const CTRL_CPUINT: u32 = 1 << 1;
const CTRL_INT0: u32 = 1 << 2;
const CTRL_SINGLE_STEP: u32 = 1 << 3;
const CTRL_SINGLE_GO: u32 = 1 << 4;
const CTRL_LATCHES_AT: u32 = 6;
const CTRL_BUS_HOG: u32 = 1 << 11;
const CTRL_VERSION: u32 = 2 << 12;

#[derive(Default)]
pub struct Control {
    pub go: bool,
    pub single_step: bool,
    /// Waiting for SINGLE_GO.
    pub paused: bool,
    bus_hog: bool,
    pub imask: bool,
    regpage: bool,
    dma: bool,
    enables: u8,
    pub latches: u8,
    /// A new program counter. It is taken up between instructions, since it can come in the middle of one.
    pub start: Option<u32>,
    pub matrix_width: u8,
    pub matrix_by_column: bool,
    /// DIV works on 16.16 numbers.
    pub fractions: bool,
    pub modulo: u32,
}

fields!(Control {
    go,
    single_step,
    paused,
    bus_hog,
    imask,
    regpage,
    dma,
    enables,
    latches,
    start,
    matrix_width,
    matrix_by_column,
    fractions,
    modulo,
});

impl Risc {
    pub fn is_running(&self) -> bool {
        self.control.go && !self.control.paused
    }

    /// Stopped, with nothing that time alone could change.
    #[inline]
    pub fn is_dormant(&self) -> bool {
        !self.is_running() && self.listening() == 0 && self.flags_store.is_none()
    }

    /// Whether loads and stores outrank the blitter and a 68000 under interrupt.
    pub fn has_dma_priority(&self) -> bool {
        self.control.dma
    }

    /// The sources whose next pulse would change something, a bit each.
    #[inline]
    pub fn listening(&self) -> u8 {
        self.control.enables & !self.control.latches
    }

    /// A pulse from an interrupt source. It is lost unless that source is enabled.
    pub fn interrupt(&mut self, source: u8) {
        self.control.latches |= self.control.enables & 1 << source;
        self.alert();
    }

    pub fn write_ram(&mut self, offset: usize, value: u32) {
        self.disturb();
        if self.ram.write(offset, value) {
            self.alert();
        }
    }

    /// `offset` is from the first register. The write-only ones read as zero, which is a guess.
    pub fn read_register(&self, offset: u32) -> u32 {
        let control = &self.control;
        let bit = |set: bool, bit: u32| u32::from(set) * bit;
        let sources = |bits: u8, at: u32| u32::from(bits & 31) << at | u32::from(bits >> 5 & 1) << SIXTH_AT;
        match (offset, self.unit) {
            (FLAGS, _) => {
                self.core.flags.bits()
                    | bit(control.imask, FLAGS_IMASK)
                    | sources(control.enables, FLAGS_ENABLES_AT)
                    | bit(control.regpage, FLAGS_REGPAGE)
                    | bit(control.dma, FLAGS_DMAEN)
            }
            (PC, _) => control.start.unwrap_or(self.pc),
            (CTRL, _) => {
                bit(control.go, CTRL_GO)
                    | bit(control.paused, CTRL_SINGLE_STEP)
                    | sources(control.latches, CTRL_LATCHES_AT)
                    | bit(control.bus_hog, CTRL_BUS_HOG)
                    | CTRL_VERSION
            }
            (HIDATA_MOD, Unit::Gpu) => self.core.high_data,
            (DIVIDER, _) => self.core.remainder,
            (MACHI, Unit::Dsp) => (self.core.accumulator >> 32) as u32,
            _ => 0,
        }
    }

    /// The END register is not modelled: every Jaguar program is big-endian.
    #[inline]
    pub fn write_register(&mut self, offset: u32, value: u32, now: Tick) {
        self.disturb();
        let control = &mut self.control;
        match (offset, self.unit) {
            (FLAGS, _) => self.write_flags(value),
            (MTXC, _) => {
                (control.matrix_width, control.matrix_by_column) = (value as u8 & 15, value & 16 != 0)
            }
            (MTXA, _) => self.core.matrix_address = value,
            (PC, _) if !control.go => control.start = Some(value & PC_MASK),
            (CTRL, _) => self.write_control(value, now),
            (HIDATA_MOD, Unit::Gpu) => self.core.high_data = value,
            (HIDATA_MOD, Unit::Dsp) => control.modulo = value,
            (DIVIDER, _) => control.fractions = value & 1 != 0,
            _ => {}
        }
    }

    fn write_control(&mut self, value: u32, now: Tick) {
        let was_running = self.is_running();
        let control = &mut self.control;
        control.go = value & CTRL_GO != 0;
        control.paused &= control.go && value & CTRL_SINGLE_GO == 0;
        control.single_step = value & CTRL_SINGLE_STEP != 0;
        control.bus_hog = value & CTRL_BUS_HOG != 0;
        if value & CTRL_INT0 != 0 {
            self.interrupt(0);
        }
        if !was_running {
            self.clock = self.clock.max(now);
        }
        self.alert();
    }

    pub(super) fn write_flags(&mut self, value: u32) {
        let sixth = if self.unit == Unit::Dsp { value >> SIXTH_AT } else { 0 };
        let sources = |five: u32, sixth: u32| (five & 31 | (sixth & 1) << 5) as u8;
        self.core.flags = Flags::from_bits(value);
        self.control.enables = sources(value >> FLAGS_ENABLES_AT, sixth);
        self.control.latches &= !sources(value >> FLAGS_CLEARS_AT, sixth >> 1);
        self.control.dma = value & FLAGS_DMAEN != 0;
        self.choose_bank(value & FLAGS_REGPAGE != 0, self.control.imask && value & FLAGS_IMASK != 0);
        self.alert();
    }

    pub(super) fn mask_interrupts(&mut self) {
        self.choose_bank(self.control.regpage, true);
    }

    /// IMASK forces bank 0.
    #[inline]
    pub(super) fn in_bank_1(&self) -> bool {
        self.control.regpage && !self.control.imask
    }

    /// [`Self::in_bank_1`], once this is written to the flags.
    pub(super) fn bank_1_after(&self, flags: u32) -> bool {
        flags & FLAGS_REGPAGE != 0 && !(self.control.imask && flags & FLAGS_IMASK != 0)
    }

    fn choose_bank(&mut self, regpage: bool, imask: bool) {
        let before = self.in_bank_1();
        (self.control.regpage, self.control.imask) = (regpage, imask);
        if self.in_bank_1() != before {
            let (current, other) = self.core.registers.split_at_mut(32);
            current.swap_with_slice(other);
            self.core.late.swap_banks();
        }
    }
}
