//! The blitter's registers, as the GPU and the other masters see them.

use super::lanes::select;
use super::mode::{DSTA2, GOURZ, Mode, NOGO, SRCEN};
use super::window::{Clip, Point, Window};
use super::{Blitter, Phase};
use crate::clock::Tick;

pub const A1_BASE: u32 = 0x00;
pub const A1_FLAGS: u32 = 0x04;
pub const A1_CLIP: u32 = 0x08;
pub const A1_PIXEL: u32 = 0x0C;
pub const A1_STEP: u32 = 0x10;
pub const A1_FSTEP: u32 = 0x14;
pub const A1_FPIXEL: u32 = 0x18;
pub const A1_INC: u32 = 0x1C;
pub const A1_FINC: u32 = 0x20;
pub const A2_BASE: u32 = 0x24;
pub const A2_FLAGS: u32 = 0x28;
pub const A2_MASK: u32 = 0x2C;
pub const A2_PIXEL: u32 = 0x30;
pub const A2_STEP: u32 = 0x34;
pub const B_CMD: u32 = 0x38;
pub const B_COUNT: u32 = 0x3C;
// These six have 64 bits, with the low long first.
pub const B_SRCD: u32 = 0x40;
pub const B_DSTD: u32 = 0x48;
pub const B_DSTZ: u32 = 0x50;
pub const B_SRCZ1: u32 = 0x58;
pub const B_SRCZ2: u32 = 0x60;
pub const B_PATD: u32 = 0x68;
pub const B_IINC: u32 = 0x70;
pub const B_ZINC: u32 = 0x74;
pub const B_STOP: u32 = 0x78;
// Four of each, starting with the lowest lane: the last pixel of a phrase.
pub const B_I3: u32 = 0x7C;
pub const B_Z3: u32 = 0x8C;
pub const END: u32 = 0x9C;

// The pointers are read at the wrong addresses (Tom bug 10).
pub const A1_PIXEL_READ: u32 = A1_FLAGS;
pub const A2_PIXEL_READ: u32 = A2_MASK;

// B_STOP.
pub const RESUME: u32 = 1 << 0;
pub const ABORT: u32 = 1 << 1;
pub const STOP_ENABLE: u32 = 1 << 2;

// The status, read at B_CMD. Of the diagnostic bits, only those that hold still are given.
pub const IDLE: u32 = 1 << 0;
pub const STOPPED: u32 = 1 << 1;
const INNER_IDLE: u32 = 1 << 2;
const OUTER_IDLE: u32 = 1 << 11;
const OUTER_IN_ROW: u32 = 1 << 12;

/// From the write to B_CMD until the first bus cycle: two ticks to ask for the bus, and about eight to be granted
/// it by the 68000. A simulation of the netlist agrees.
const START_UP: Tick = 10;

/// Sets `bits` bits of a 64-bit register, from bit `from` up.
fn set_field(register: &mut u64, from: u32, bits: u32, value: u32) {
    *register = select(((1 << bits) - 1) << from, u64::from(value) << from, *register);
}

impl Blitter {
    /// Writes the 32-bit register at an offset from $F02200. During a blit the address registers, the counters
    /// and the command change under it, and the rest are locked.
    #[inline]
    pub fn write(&mut self, offset: u32, value: u32, now: Tick) {
        match offset & !3 {
            B_CMD => self.write_command(value, now),
            B_SRCD.. if self.is_active() => {}
            offset => self.set(offset, value, now),
        }
        if self.phase != Phase::Idle {
            self.follow_registers();
        }
    }

    /// [`Self::write`], at the offset of a long for which [`Self::only_sets`].
    #[inline(never)]
    pub fn set(&mut self, offset: u32, value: u32, now: Tick) {
        match offset {
            A1_PIXEL => self.windows().0.pointer.set_whole(value),
            A1_FPIXEL => self.windows().0.pointer.set_fraction(value),
            A2_PIXEL => self.windows().1.pointer.set_whole(value),
            A1_CLIP => self.a1_clip = Clip(value),
            A1_INC => self.change_increment(|increment| increment.set_whole(value)),
            A1_FINC => self.change_increment(|increment| increment.set_fraction(value)),
            B_COUNT => {
                (self.width, self.pixels_left, self.rows_left) =
                    (value as u16, value as u16, (value >> 16) as u16)
            }
            A1_BASE => self.change_setting(|blitter| &mut blitter.windows().0.base, |base| *base = value),
            A1_FLAGS => self.change_setting(|blitter| &mut blitter.windows().0.flags, |flags| *flags = value),
            A1_STEP => {
                self.change_setting(|blitter| &mut blitter.windows().0.step, |step| step.set_whole(value))
            }
            A1_FSTEP => {
                self.change_setting(|blitter| &mut blitter.windows().0.step, |step| step.set_fraction(value))
            }
            A2_BASE => self.change_setting(|blitter| &mut blitter.windows().1.base, |base| *base = value),
            A2_FLAGS => self.change_setting(|blitter| &mut blitter.windows().1.flags, |flags| *flags = value),
            A2_MASK => self.change_setting(|blitter| &mut blitter.a2_mask, |mask| *mask = value),
            A2_STEP => {
                self.change_setting(|blitter| &mut blitter.windows().1.step, |step| step.set_whole(value))
            }
            B_STOP => self.write_stop(value, now),
            _ => self.write_data(offset, value),
        }
    }

    /// For a register from which `prepare` derives something. Many programs write them all for every blit.
    #[inline(always)]
    fn change_setting<T: Copy + PartialEq>(
        &mut self,
        register: impl Fn(&mut Self) -> &mut T,
        change: impl Fn(&mut T),
    ) {
        let register = register(self);
        let old = *register;
        change(register);
        let is_same = *register == old;
        self.prepared &= is_same;
    }

    /// Each row of a textured polygon has its own.
    #[inline(always)]
    fn change_increment(&mut self, change: impl Fn(&mut Point)) {
        change(&mut self.a1_increment);
        let increment = self.a1_increment;
        let is_followed = self.windows().0.set_increment(increment);
        self.prepared &= is_followed;
    }

    #[inline(always)]
    fn write_data(&mut self, offset: u32, value: u32) {
        let data = &mut self.data;
        let set_long = |register: &mut u64| set_field(register, 8 * (offset & 4), 32, value);
        match offset {
            B_SRCD..B_DSTD => set_long(&mut data.source),
            B_DSTD..B_DSTZ => set_long(&mut data.target),
            B_DSTZ..B_SRCZ1 => set_long(&mut data.target_z),
            B_SRCZ1..B_SRCZ2 => set_long(&mut data.source_z),
            B_SRCZ2..B_PATD => set_long(&mut data.previous_z),
            B_PATD..B_IINC => set_long(&mut data.pattern),
            B_IINC => data.intensity_step = value,
            B_ZINC => data.z_step = value,
            B_I3..B_Z3 => {
                let lane = 4 * (offset - B_I3);
                set_field(&mut data.pattern, lane, 8, value >> 16);
                set_field(&mut data.source, lane, 16, value);
            }
            B_Z3..END => {
                let lane = 4 * (offset - B_Z3);
                set_field(&mut data.source_z, lane, 16, value >> 16);
                set_field(&mut data.previous_z, lane, 16, value);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn write_command(&mut self, value: u32, now: Tick) {
        let (old, new) = (Mode::of_command(self.command), Mode::of_command(value));
        if old.has(DSTA2) != new.has(DSTA2) {
            std::mem::swap(&mut self.source, &mut self.target);
        }
        if !old.has(GOURZ) {
            self.data.held_z = self.data.source_z;
        }
        self.prepared &= value == self.command;
        self.command = value;
        if self.phase == Phase::Idle && !new.has(NOGO) {
            self.phase = Phase::BeforeRow;
            self.take_bus(now);
        }
    }

    #[inline(never)]
    fn write_stop(&mut self, value: u32, now: Tick) {
        self.stop_enabled = value & STOP_ENABLE != 0;
        self.prepared = false;
        if self.stopped && value & ABORT != 0 {
            (self.source, self.target) = self.visible_windows();
            (self.phase, self.stopped) = (Phase::Idle, false);
        } else if self.stopped && value & RESUME != 0 {
            self.stopped = false;
            self.take_bus(now);
        }
    }

    fn take_bus(&mut self, now: Tick) {
        self.clock = self.clock.max(now) + START_UP;
    }

    /// The source and the target. A collision freezes the chip with the next step begun: its pointers have
    /// moved, but it has written nothing.
    fn visible_windows(&self) -> (Window, Window) {
        let (mut source, mut target) = (self.source, self.target);
        if self.stopped && self.phase != Phase::Idle {
            target.advance();
            if self.mode.has(SRCEN) {
                source.advance();
            }
        }
        (source, target)
    }

    /// Reads the 32-bit register at an offset from $F02200. Those that cannot be read give zero.
    #[inline]
    pub fn read(&self, offset: u32, now: Tick) -> u32 {
        // Address bit 7 is not decoded for reads.
        match offset & 0x7C {
            B_CMD => self.status(now),
            offset => self.read_pointer(offset),
        }
    }

    /// For the debugger: what the register that is written at an offset holds now.
    pub fn written(&self, offset: u32) -> u32 {
        let (a1, a2) =
            if self.a1_is_source() { (&self.source, &self.target) } else { (&self.target, &self.source) };
        let (data, long) = (&self.data, |register: u64| (register >> (8 * (offset & 4))) as u32);
        match offset {
            A1_BASE => a1.base,
            A1_FLAGS => a1.flags,
            A1_CLIP => self.a1_clip.0,
            A1_PIXEL => a1.pointer.whole(),
            A1_STEP => a1.step.whole(),
            A1_FSTEP => a1.step.fraction(),
            A1_FPIXEL => a1.pointer.fraction(),
            A1_INC => self.a1_increment.whole(),
            A1_FINC => self.a1_increment.fraction(),
            A2_BASE => a2.base,
            A2_FLAGS => a2.flags,
            A2_MASK => self.a2_mask,
            A2_PIXEL => a2.pointer.whole(),
            A2_STEP => a2.step.whole(),
            B_CMD => self.command,
            B_COUNT => u32::from(self.rows_left) << 16 | u32::from(self.width),
            B_SRCD..B_DSTD => long(data.source),
            B_DSTD..B_DSTZ => long(data.target),
            B_DSTZ..B_SRCZ1 => long(data.target_z),
            B_SRCZ1..B_SRCZ2 => long(data.source_z),
            B_SRCZ2..B_PATD => long(data.previous_z),
            B_PATD..B_IINC => long(data.pattern),
            B_IINC => data.intensity_step,
            B_ZINC => data.z_step,
            _ => 0,
        }
    }

    fn read_pointer(&self, offset: u32) -> u32 {
        let (source, target) = self.visible_windows();
        let (a1, a2) = if self.a1_is_source() { (source, target) } else { (target, source) };
        match offset {
            A1_PIXEL_READ => a1.pointer.whole(),
            A1_FPIXEL => a1.pointer.fraction(),
            A2_PIXEL_READ => a2.pointer.and(a2.mask(self.a2_mask)).whole(),
            _ => 0,
        }
    }

    /// IDLE only says that it does not want the bus, so it comes with STOPPED too.
    #[inline]
    fn status(&self, now: Tick) -> u32 {
        if self.is_active() || self.clock > now {
            return OUTER_IN_ROW;
        }
        let loops = if self.phase == Phase::Idle { INNER_IDLE | OUTER_IDLE } else { OUTER_IN_ROW };
        u32::from(self.pixels_left) << 16 | loops | IDLE | if self.stopped { STOPPED } else { 0 }
    }
}
