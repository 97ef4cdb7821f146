//! The blitter's registers in words, and the log of its launches.

use std::collections::VecDeque;

use super::symbols::hardware;
use super::{Inspector, Processor};
use crate::bus::map::BLITTER;
use crate::clock::Tick;
use crate::tom::blitter::mode::{self, Mode};
use crate::tom::blitter::registers::*;

const KEPT: usize = 256;

/// B_CMD's bits, from the lowest. The logic unit's four are shown as a formula.
const SWITCHES: &str = "SRCEN SRCENZ SRCENX DSTEN DSTENZ DSTWRZ CLIP_A1 NOGO UPDA1F UPDA1 UPDA2 DSTA2 GOURD GOURZ \
    TOPBEN TOPNEN PATDSEL ADDDSEL ZMODELT ZMODEEQ ZMODEGT - - - - CMPDST BCOMPEN DCOMPEN BKGWREN BUSHI SRCSHADE";
const FORMULAS: [&str; 16] = [
    "0", "~(S|D)", "~S&D", "~S", "S&~D", "~D", "S^D", "~(S&D)", "S&D", "~(S^D)", "D", "~S|D", "S", "S|~D",
    "S|D", "1",
];

/// The longs from A1_BASE to B_ZINC.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registers([u32; B_STOP as usize / 4]);

/// A1 or A2.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub base: u32,
    pub flags: u32,
    pub x: i16,
    pub y: i16,
}

impl Window {
    /// A pixel has `1 << depth` bits.
    pub fn depth(self) -> u32 {
        self.flags >> 3 & 7
    }

    pub fn width(self) -> u32 {
        (4 | self.flags >> 9 & 3) << (self.flags >> 11 & 15) >> 2
    }

    fn x_control(self) -> usize {
        self.flags as usize >> 16 & 3
    }

    pub fn moves_by_phrases(self) -> bool {
        self.x_control() == 0
    }

    pub fn moves_right(self) -> bool {
        self.x_control() < 2 && self.flags >> 19 & 1 == 0
    }

    pub fn adds_y(self) -> bool {
        self.flags >> 18 & 1 != 0
    }

    /// How many pixels into its phrase a column is.
    pub fn place_in_phrase(self, column: u32) -> u32 {
        column % (64 >> self.depth().min(5))
    }
}

impl std::fmt::Display for Window {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { base, x, y, .. } = self;
        let steps = ["phrases", "pixels", "nothing", "increments"][self.x_control()];
        write!(out, "${base:06X} ({x},{y}) {} wide, {} bits, by {steps}", self.width(), 1 << self.depth())
    }
}

impl Registers {
    pub fn of(machine: &Inspector) -> Self {
        Self(std::array::from_fn(|number| machine.system.blitter.written(4 * number as u32)))
    }

    pub(super) fn at(&self, offset: u32) -> u32 {
        self.0[offset as usize / 4]
    }

    /// Each one's name and value. Those of 64 bits have 16 digits.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, String)> {
        let offsets = hardware::registers().map(|(name, address)| (name, address.wrapping_sub(BLITTER)));
        offsets.filter(|&(_, offset)| offset < B_STOP).map(|(name, offset)| match offset {
            B_SRCD..B_IINC => (name, format!("{:08X}{:08X}", self.at(offset + 4), self.at(offset))),
            _ => (name, format!("{:08X}", self.at(offset))),
        })
    }

    pub(super) fn mode(&self) -> Mode {
        Mode::of_command(self.at(B_CMD))
    }

    /// Pixels in a row, and rows.
    pub fn size(&self) -> (u16, u16) {
        (self.at(B_COUNT) as u16, (self.at(B_COUNT) >> 16) as u16)
    }

    pub(super) fn windows(&self) -> [Window; 2] {
        [[A1_BASE, A1_FLAGS, A1_PIXEL], [A2_BASE, A2_FLAGS, A2_PIXEL]].map(|offsets| {
            let [base, flags, pixel] = offsets.map(|offset| self.at(offset));
            Window { base, flags, x: pixel as i16, y: (pixel >> 16) as i16 }
        })
    }

    pub fn target(&self) -> Window {
        self.windows()[usize::from(self.mode().has(mode::DSTA2))]
    }

    /// If the blit reads one.
    pub fn source(&self) -> Option<Window> {
        let source = self.windows()[usize::from(!self.mode().has(mode::DSTA2))];
        self.mode().has(mode::SRCEN | mode::SRCENX).then_some(source)
    }

    /// Such as `SRCEN UPDA1 LFU=S`.
    pub fn command(&self) -> String {
        let command = self.at(B_CMD);
        let set = SWITCHES.split(' ').zip(0..).filter(|&(name, bit)| name != "-" && command >> bit & 1 != 0);
        let formula = FORMULAS[((self.mode().0 & mode::LFU) / mode::LFU_NEITHER) as usize];
        let formula = (!self.mode().has(mode::PATDSEL | mode::ADDDSEL)).then(|| format!("LFU={formula}"));
        set.map(|(name, _)| name.to_owned()).chain(formula).collect::<Vec<_>>().join(" ")
    }
}

/// A launch.
#[derive(Clone, Debug)]
pub struct Blit {
    /// Counted from 0, since the log was started.
    pub number: u64,
    pub time: Tick,
    pub half_line: u16,
    pub by: Processor,
    pub pc: u32,
    pub registers: Registers,
}

impl Blit {
    pub(super) fn new(machine: &Inspector, by: Processor, pc: u32) -> Self {
        let (time, half_line) = (machine.now, machine.half_line());
        Self { number: 0, time, half_line, by, pc, registers: Registers::of(machine) }
    }
}

#[derive(Default)]
pub(super) struct BlitLog {
    pub launches: VecDeque<Blit>,
    count: u64,
}

impl BlitLog {
    pub fn push(&mut self, blit: Blit) {
        if self.launches.len() == KEPT {
            self.launches.pop_front();
        }
        self.launches.push_back(Blit { number: self.count, ..blit });
        self.count += 1;
    }
}
