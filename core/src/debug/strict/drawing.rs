//! The faults of blits and object lists.

use super::{Fault, Strict, is_taken_by_slot};
use crate::bus::map::BLITTER;
use crate::debug::blits::{Blit, Registers};
use crate::debug::objects::{Bitmap, Kind, Object};
use crate::debug::{Chip, Inspector, Processor};
use crate::tom::blitter::mode::*;
use crate::tom::blitter::registers::{A1_CLIP, B_STOP};
use crate::tom::objects::header::ONE;

const DEPTH_2_BITS: u32 = 1;
const DEPTH_24_BITS: u32 = 5;

impl Strict {
    /// Whether the object processor has drawn within the last line.
    pub(super) fn is_drawing(&self, machine: &Inspector) -> bool {
        let line = 2 * machine.system.board.region.ticks_per_half_line();
        self.objects_ran.is_some_and(|then| machine.real_time() < then + line)
    }

    pub fn blitter_write(&mut self, machine: &Inspector, by: Processor, pc: u32, offset: u32) {
        let (blitter, board) = (&machine.system.blitter, &machine.system.board);
        // A blit keeps the 68000 off the bus, unless that is under interrupt.
        let can_intrude =
            by != Processor::Cpu || board.interrupts.cpu_has_priority() && !blitter.high_priority();
        if can_intrude && offset != B_STOP && (blitter.is_active() || self.blit_ended > machine.now) {
            self.report(machine, Fault::BlitterBusy, by.chip(), pc, Some(BLITTER + offset));
        }
    }

    pub fn blit(&mut self, machine: &Inspector, blit: &Blit) {
        self.blit = (blit.by, blit.pc);
        let outranks = blit.registers.mode().has(BUSHI) && self.is_drawing(machine);
        for (fault, _) in
            faults(&blit.registers).into_iter().chain([(Fault::Outranks, outranks)]).filter(|each| each.1)
        {
            self.report(machine, fault, blit.by.chip(), blit.pc, None);
        }
    }

    pub fn blitted(&mut self, machine: &Inspector) {
        self.blit_ended = machine.system.blitter.clock;
        if let Some((fault, address)) =
            self.stray.take().filter(|&(_, address)| !is_taken_by_slot(machine, address))
        {
            self.report(machine, fault, Chip::Blitter, self.blit.1, Some(address));
        }
    }

    /// The object processor has just run its list.
    pub fn objects(&mut self, machine: &Inspector) {
        let half_line = u32::from(machine.half_line());
        let (mut adding, mut last) = (None, 0);
        for Object { address, phrases, kind } in machine.objects_of_line() {
            let before = adding.take();
            last = address;
            let Kind::Bitmap(bitmap @ Bitmap { scale, .. }) = kind else { continue };
            if bitmap.y > half_line || bitmap.height == 0 {
                continue;
            }
            self.objects_ran = Some(machine.real_time());
            let is_misaligned = !address.is_multiple_of(8 * phrases.len().next_power_of_two() as u32);
            let is_overscaled = scale.is_some_and(|[across, down]| {
                down > 7 * ONE || bitmap.depth == DEPTH_24_BITS && across != ONE
            });
            // A transparent last pixel is the manual's cure.
            let last_pixel = bitmap.pixel(machine, bitmap.width().saturating_sub(1), 0);
            adding = (bitmap.add && last_pixel != Some(0)).then_some(address);
            let faults = [
                (Fault::ObjectAlignment, is_misaligned.then_some(address)),
                (Fault::ObjectScale, is_overscaled.then_some(address)),
                (Fault::AddedObject, before),
            ];
            for (fault, at) in faults.into_iter().filter_map(|(fault, at)| Some((fault, at?))) {
                self.report(machine, fault, Chip::Video, at, None);
            }
        }
        if machine.system.board.video.objects_are_late() {
            self.report(machine, Fault::LongLine, Chip::Video, last, None);
        }
    }
}

/// Each fault, and whether a blit with these registers has it. Its first row stands for all.
fn faults(registers: &Registers) -> [(Fault, bool); 9] {
    let (mode, target, source) = (registers.mode(), registers.target(), registers.source());
    let [a1, a2] = registers.windows();
    let clip = registers.at(A1_CLIP) & 0x7FFF;
    let crosses_clip =
        |x: i16| (i32::from(x) + 1..i32::from(x) + i32::from(registers.size().0)).contains(&(clip as i32));
    let is_shifted = source.is_some_and(|source| {
        source.place_in_phrase(source.x as u32) != target.place_in_phrase(target.x as u32)
    });
    let (by_phrases, clips_target) = (target.moves_by_phrases(), mode.has(CLIP_A1) && !mode.has(DSTA2));
    [
        (Fault::BlitterBase, source.into_iter().chain([target]).any(|window| window.base % 8 != 0)),
        (Fault::ShadeAlone, mode.has(SRCSHADE) && !mode.has(GOURZ)),
        (Fault::YAdd, a1.adds_y() != a2.adds_y() && (source.is_some() || mode.has(DSTA2))),
        (Fault::AddWithZ, mode.has(ADDDSEL | SRCSHADE) && mode.has(DSTWRZ | ZMODE)),
        (
            Fault::StrayClip,
            by_phrases && !clips_target && target.place_in_phrase(clip) != 0 && crosses_clip(target.x),
        ),
        (Fault::TwoBitShift, target.depth() == DEPTH_2_BITS && !mode.has(BCOMPEN) && is_shifted),
        (Fault::PixelZ, !by_phrases && mode.has(ZMODE) && !mode.has(BKGWREN)),
        (Fault::ShiftedZ, by_phrases && mode.has_all(SRCEN | DSTWRZ) && !mode.has(SRCENZ) && is_shifted),
        (
            Fault::ClipEdge,
            clips_target && !mode.has(DSTWRZ) && target.moves_right() && crosses_clip(target.x),
        ),
    ]
}
