//! When the time base next does something that the rest of the machine must stop for.

use super::beam::Beam;
use super::registers::*;
use super::screen::Window;
use crate::clock::{NEVER, Region, Tick};

#[derive(Clone, Copy, Default)]
pub struct Schedule {
    /// The next match of HDB1 or HDB2. If neither ever matches, the next line's start, for its border.
    pub line: Tick,
    /// The vertical interrupt, if it comes within a line.
    pub interrupt: Tick,
    pub frame_end: Tick,
}

impl Schedule {
    /// What comes from the time of `beam` on, in a frame that began at `frame_began`.
    #[inline]
    pub fn new(beam: &Beam, registers: &Registers, region: Region, frame_began: Tick) -> Self {
        let frame_end = frame_end(beam, registers, region, frame_began).max(beam.time);
        if !registers.mode().is_enabled() {
            return Self { line: NEVER, interrupt: NEVER, frame_end };
        }
        let [first, second] = registers.display_starts().unwrap_or_default();
        let line = beam.reaches(first, registers).min(beam.reaches(second, registers));
        // The interrupt needs VI and HDE to match together. That is why VI must usually be odd.
        let display_end = registers.display_end().map(|place| beam.reaches(place, registers));
        let interrupt = display_end.filter(|&time| beam.at(time, registers).down == registers.vertical(VI));
        Self { line, interrupt: interrupt.unwrap_or(NEVER), frame_end }
    }

    pub fn next(&self) -> Tick {
        self.line.min(self.interrupt).min(self.frame_end)
    }
}

/// A frame ends as the beam leaves the picture, so that the host shows it, and reads the pads, just before
/// the usual vertical interrupt. Like a television, it runs free when the fields are far from its own rate.
fn frame_end(beam: &Beam, registers: &Registers, region: Region, began: Tick) -> Tick {
    let nominal = region.ticks_per_frame();
    let last = registers.vertical(VP);
    let field = Tick::from(last + 1) * Tick::from(registers.half_line());
    if !registers.mode().is_enabled() || field.abs_diff(nominal) > nominal / 4 {
        return began + nominal;
    }
    let leaves = beam.reaches_half_line(Window::of(region).bottom().min(last), registers);
    let leaves = if leaves < began + nominal / 2 { leaves + field } else { leaves };
    leaves.min(began + nominal * 3 / 2)
}
