//! The switches that steer a blit: B_CMD, and the few settings from other registers that act like it.
//!
//! They are one word so that the tuned path can fix any of them at compile time.

use super::window::Window;
use crate::clock::Tick;

pub const SRCEN: u64 = 1 << 0;
pub const SRCENZ: u64 = 1 << 1;
pub const SRCENX: u64 = 1 << 2;
pub const DSTEN: u64 = 1 << 3;
pub const DSTENZ: u64 = 1 << 4;
pub const DSTWRZ: u64 = 1 << 5;
pub const CLIP_A1: u64 = 1 << 6;
pub const NOGO: u64 = 1 << 7;
pub const UPDA1F: u64 = 1 << 8;
pub const UPDA1: u64 = 1 << 9;
pub const UPDA2: u64 = 1 << 10;
pub const DSTA2: u64 = 1 << 11;
pub const GOURD: u64 = 1 << 12;
pub const GOURZ: u64 = 1 << 13;
pub const TOPBEN: u64 = 1 << 14;
pub const TOPNEN: u64 = 1 << 15;
pub const PATDSEL: u64 = 1 << 16;
pub const ADDDSEL: u64 = 1 << 17;
/// The Z comparator inhibits a write when the source is less than, equal to or greater than the target.
pub const ZMODE_LT: u64 = 1 << 18;
pub const ZMODE_EQ: u64 = 1 << 19;
pub const ZMODE_GT: u64 = 1 << 20;
pub const ZMODE: u64 = ZMODE_LT | ZMODE_EQ | ZMODE_GT;
/// The logic unit gives a one where neither the source nor the target has one, where only one has, and so on.
pub const LFU_NEITHER: u64 = 1 << 21;
pub const LFU_TARGET_ONLY: u64 = 1 << 22;
pub const LFU_SOURCE_ONLY: u64 = 1 << 23;
pub const LFU_BOTH: u64 = 1 << 24;
pub const LFU_REPLACE: u64 = LFU_SOURCE_ONLY | LFU_BOTH;
pub const LFU: u64 = LFU_NEITHER | LFU_TARGET_ONLY | LFU_REPLACE;
pub const CMPDST: u64 = 1 << 25;
pub const BCOMPEN: u64 = 1 << 26;
pub const DCOMPEN: u64 = 1 << 27;
pub const BKGWREN: u64 = 1 << 28;
pub const BUSHI: u64 = 1 << 29;
pub const SRCSHADE: u64 = 1 << 30;
/// B_CMD's top bit does nothing.
pub const SPARE: u64 = 1 << 31;

/// The target's pointer moves by phrases, which is what "phrase mode" means.
pub const PHRASE: u64 = 1 << 32;
pub const SOURCE_PHRASE: u64 = 1 << 33;
/// B_STOP's bit that makes a collision stop the blit.
pub const STOPEN: u64 = 1 << 34;
const DEPTH_SHIFT: u32 = 35;
pub const DEPTH: u64 = 7 << DEPTH_SHIFT;

/// Depths, as the flags registers give them: a pixel has `1 << depth` bits.
pub const BYTES: u32 = 3;
pub const WORDS: u32 = 4;
pub const LONGS: u32 = 5;

/// The target's depth, in its place among the switches.
pub const fn depth(depth: u32) -> u64 {
    (depth as u64) << DEPTH_SHIFT
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Mode(pub u64);

impl Mode {
    pub fn of_command(command: u32) -> Self {
        Self(command.into())
    }

    /// Adds the settings that are not in B_CMD.
    pub fn between(self, source: &Window, target: &Window, stop_enabled: bool) -> Self {
        let flag = |on: bool, switch: u64| if on { switch } else { 0 };
        let phrases = flag(target.by_phrases(), PHRASE) | flag(source.by_phrases(), SOURCE_PHRASE);
        Self(self.0 | phrases | flag(stop_enabled, STOPEN) | depth(target.depth()))
    }

    /// Whether any of these switches is on.
    #[inline(always)]
    pub fn has(self, switches: u64) -> bool {
        self.0 & switches != 0
    }

    #[inline(always)]
    pub fn has_all(self, switches: u64) -> bool {
        self.0 & switches == switches
    }

    /// The target's depth. The data path knows no other.
    #[inline(always)]
    pub fn depth(self) -> u32 {
        (self.0 >> DEPTH_SHIFT & 7) as u32
    }

    /// A step has `1 << this` pixels, if they are bytes or more.
    #[inline(always)]
    pub fn step_pixels_log2(self) -> u32 {
        if self.has(PHRASE) { 6 - self.depth() } else { 0 }
    }

    /// The bytes in a transfer to or from the target.
    #[inline(always)]
    pub fn target_size(self) -> u32 {
        if self.has(PHRASE) { 8 } else { 1 << self.depth().saturating_sub(BYTES) }
    }

    /// The bytes in a read of source Z. The source's own depth only sets its address.
    #[inline(always)]
    pub fn source_z_size(self) -> u32 {
        if self.has(SOURCE_PHRASE) { 8 } else { self.target_size() }
    }

    /// The bytes in a read of the source. Bits to expand come a byte at a time.
    #[inline(always)]
    pub fn source_size(self) -> u32 {
        if self.has(BCOMPEN) && !self.has(SOURCE_PHRASE) { 1 } else { self.source_z_size() }
    }

    #[inline(always)]
    pub fn reads(self) -> bool {
        self.has(SRCEN | DSTEN | DSTENZ)
    }

    /// Whether what is written is the source, perhaps shaded.
    #[inline(always)]
    pub fn replaces(self) -> bool {
        self.0 & (SRCEN | LFU | PATDSEL | ADDDSEL) == SRCEN | LFU_REPLACE
    }

    #[inline(always)]
    pub fn only_copies(self) -> bool {
        self.replaces() && !self.has(SRCSHADE)
    }

    /// Whether a comparator leaves a write out. Otherwise it makes the write put the target data back.
    #[inline(always)]
    pub fn skips_writes(self) -> bool {
        self.has(ZMODE | BCOMPEN | DCOMPEN) && !self.has(PHRASE | BKGWREN)
    }

    /// Whether the write waits a tick more for a comparator or for the shading adder.
    #[inline(always)]
    pub fn writes_late(self) -> bool {
        self.skips_writes() || self.has_all(SRCSHADE | GOURZ)
    }

    /// The ticks for which the bus is unused between a step's last read and its write.
    #[inline(always)]
    pub fn turnaround(self) -> Tick {
        1 + Tick::from(self.writes_late())
    }

    /// Whether another read comes between a step's read of the source and its write.
    #[inline(always)]
    pub fn reads_after_source(self) -> bool {
        self.has(SRCENZ | DSTEN | DSTENZ)
    }

    /// The ticks from a row's last step to the next row's first: one for each addition, and at least one.
    #[inline(always)]
    pub fn row_gap(self) -> Tick {
        let addition = |switches: u64| Tick::from(self.has(switches));
        (addition(UPDA1F) + addition(UPDA1F | UPDA1) + addition(UPDA2)).max(1)
    }
}
