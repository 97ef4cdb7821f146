//! Video: the time base, and the path from the object processor through the line buffers to the screen.
//!
//! Nothing here is ticked. The machine asks for [`Video::next_event`], about one a line, and runs it when
//! every processor has got there; the counters are worked out from the clock when they are read.

mod beam;
mod columns;
mod fine;
mod pen;
pub mod registers;
mod schedule;
mod screen;
mod strokes;
mod sweep;
#[cfg(test)]
mod tests;

pub use fine::FineScreen;
pub use screen::Screen;

use super::detail::Detail;
use super::objects::{Buffers, ObjectProcessor, Surroundings};
use crate::bus::DmaBus;
use crate::clock::{NEVER, Region, Tick};
use beam::Beam;
use pen::Pen;
use registers::*;
use schedule::Schedule;
use screen::Window;
use sweep::Sweep;

/// What an event means to the rest of the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    /// The object processor holds the bus this long from the event's time.
    pub bus_ticks: Tick,
    /// The object processor has reached its stop object, so refresh starts when it lets go of the bus.
    pub list_ended: bool,
    pub vertical_interrupt: bool,
    /// To the 68000, from a stop object.
    pub object_interrupt: bool,
    pub gpu_interrupt: bool,
    pub frame_done: bool,
}

#[derive(Clone)]
pub struct Video {
    region: Region,
    registers: Registers,
    /// The counters at the time base's latest event, or at a later write that changed its course.
    beam: Beam,
    /// Whether what was due at the beam's own time has been run.
    beam_served: bool,
    /// The object processor ran at the previous start, so there is a line to show at the next.
    line_ready: bool,
    frame_began: Tick,
    /// Whether the screen has been told of this frame.
    frame_open: bool,
    sweep: Sweep,
    buffers: Buffers,
    objects: ObjectProcessor,
    pen: Pen,
    schedule: Schedule,
}

crate::state::fields!(Video {
    region, registers, beam, beam_served, line_ready, frame_began, frame_open, sweep, buffers, objects, pen
} then |video| {
    let Beam { time, across, .. } = video.beam;
    let sane = time < NEVER / 2
        && across < video.registers.half_line()
        && video.frame_began <= time
        && video.objects.due().saturating_add(video.region.ticks_per_frame()) >= time;
    if sane {
        video.reschedule();
    }
    sane
});

impl Video {
    pub fn new(region: Region) -> Self {
        let mut video = Self {
            region,
            registers: Registers::default(),
            beam: Beam::default(),
            beam_served: false,
            line_ready: false,
            frame_began: 0,
            frame_open: false,
            sweep: Sweep::default(),
            buffers: Buffers::default(),
            objects: ObjectProcessor::default(),
            pen: Pen::default(),
            schedule: Schedule::default(),
        };
        video.reschedule();
        video
    }

    /// Reads the word at an even offset from Tom's base address, below $2000.
    pub fn read(&self, offset: u32, now: Tick) -> u16 {
        match offset {
            HC => self.beam_at(now).hc(),
            VC => self.beam_at(now).vc(),
            LPH | LPV => self.pen_latches(now)[usize::from(offset == LPV)],
            OB0..=OB3 => self.objects.object_word((offset - OB0) / 2),
            Buffers::CLUT.. => self.buffers.read(offset),
            // Nothing drives the bus for the write-only registers. Zero is a guess.
            _ => 0,
        }
    }

    /// For the debugger: what was last written to a register from OLP to BG.
    pub fn written(&self, offset: u32) -> u16 {
        self.registers.get(offset)
    }

    /// The pixel of the picture that shows a line buffer's first, and the half line in which its first row is drawn.
    pub fn origin(&self) -> (i32, i32) {
        let (left, top) = Window::of(self.region).point([0; 2]);
        let start = self.registers.display_starts().map_or(left, |[first, _]| first);
        (
            (i32::from(start) - i32::from(left)) / i32::from(self.registers.mode().pixel_width()),
            i32::from(top) - 2,
        )
    }

    pub fn objects_are_late(&self) -> bool {
        self.objects.is_late()
    }

    /// How long a read at `offset` keeps its value, if nobody writes and no event runs.
    pub fn steady_until(&self, offset: u32, now: Tick) -> Tick {
        match offset {
            HC | LPH | LPV => now,
            VC if self.registers.mode().is_enabled() => self.beam_at(now).half_line_ends(&self.registers),
            _ => NEVER,
        }
    }

    /// A write below offset $100 can change [`Self::next_event`].
    #[inline]
    pub fn write(&mut self, offset: u32, value: u16, now: Tick) {
        match offset {
            Buffers::CLUT.. => self.buffers.write(offset, value),
            _ => self.write_register(offset, value, now),
        }
    }

    /// Kept apart because some programs write every word of the picture through [`Self::write`].
    #[inline(never)]
    fn write_register(&mut self, offset: u32, value: u16, now: Tick) {
        match offset {
            OBF => self.objects.set_flag(now, value & 1 != 0),
            VMODE | BORD1 | BORD2 => {
                if offset == VMODE && Mode(value).is_enabled() != self.registers.mode().is_enabled() {
                    self.retime(offset, value, now);
                }
                self.registers.set(offset, value);
                self.sweep.restyle(now, &self.registers);
            }
            BG => {
                self.registers.set(offset, value);
                self.sweep.clear(now, &self.registers, self.buffers.shown());
            }
            HC | VC | HP..=VI => self.retime(offset, value, now),
            OLP..BG => self.registers.set(offset, value),
            _ => {}
        }
    }

    /// [`Self::write`], for the colour table and the line buffers alone.
    #[inline]
    pub fn write_memory(&mut self, offset: u32, words: &[[u8; 2]]) {
        self.buffers.write_words(offset, words);
    }

    #[inline(always)]
    pub fn write_memory_phrase(&mut self, offset: u32, phrase: u64, lanes: u8) {
        self.buffers.write_phrase(offset, phrase, lanes);
    }

    #[inline]
    pub fn next_event(&self) -> Tick {
        self.schedule.next().min(self.objects.due())
    }

    /// Runs all that is due at [`Self::next_event`]. `tuned` changes only how long the host takes.
    pub fn run_event(
        &mut self,
        bus: &mut impl DmaBus,
        screen: &mut Screen,
        tuned: bool,
        mut detail: Option<&mut Detail>,
    ) -> Signals {
        let (now, due) = (self.next_event(), self.schedule);
        if due.next() == now {
            self.run_time_base(now, screen, tuned, detail.as_deref_mut());
        }
        let mut signals = Signals::default();
        if self.objects.due() <= now {
            let around = self.surroundings(now);
            signals = self.objects.run(bus, &mut self.buffers, around, tuned, detail);
        }
        Signals { vertical_interrupt: due.interrupt == now, frame_done: due.frame_end == now, ..signals }
    }

    fn run_time_base(
        &mut self,
        now: Tick,
        screen: &mut Screen,
        tuned: bool,
        mut detail: Option<&mut Detail>,
    ) {
        (self.beam, self.beam_served) = (self.beam.at(now, &self.registers), true);
        if !std::mem::replace(&mut self.frame_open, true) {
            screen.begin_frame();
        }
        let (frame_ends, line_starts) = (self.schedule.frame_end == now, self.schedule.line == now);
        if (frame_ends || line_starts)
            && let Some(stroke) = self.sweep.record(&self.registers, screen)
            && let Some(detail) = &mut detail
        {
            detail.screen.record(stroke);
        }
        if frame_ends {
            let field = self.beam.field(&self.registers);
            let weaves = screen.finish_frame(field, self.frame_began..now, tuned);
            if let Some(detail) = &mut detail {
                screen.enlarge(&mut detail.screen, weaves);
                detail.objects.interlaced = field.is_some();
                detail.tiles.end_frame(self.registers.mode().encoding(), self.buffers.clut());
            }
            screen.begin_frame();
            (self.frame_began, self.frame_open) = (now, false);
        }
        if line_starts {
            self.start_line(detail);
        }
        self.reschedule();
    }

    /// The line buffers change places, one to be shown and the other to be drawn in. The display so runs one
    /// start behind the object processor, at both VDB and VDE.
    fn start_line(&mut self, detail: Option<&mut Detail>) {
        let starts = self.registers.display_starts().is_some();
        let shows = starts && std::mem::replace(&mut self.line_ready, self.beam.active);
        if shows {
            self.buffers.swap();
            if let Some(detail) = detail {
                detail.screen.show(&mut detail.objects.line);
            }
        }
        let line = shows.then(|| self.buffers.shown());
        self.sweep.begin(&self.beam, &self.registers, Window::of(self.region), line);
        if starts && self.beam.active {
            self.objects.start(self.beam.time, self.beam.down);
        }
    }

    /// A write that changes the time base's course. One from a processor that has run a little past an event
    /// takes effect just before it, and one from a processor that is behind an earlier write, with that.
    fn retime(&mut self, offset: u32, value: u16, now: Tick) {
        let beam = self.beam.at(now.min(self.schedule.next()), &self.registers);
        self.beam_served &= beam.time == self.beam.time;
        self.beam = beam;
        match offset {
            HC => self.beam.set_hc(value),
            VC => self.beam.set_vc(value),
            _ => self.registers.set(offset, value),
        }
        self.beam.settle(&self.registers);
        if !self.registers.mode().is_enabled() {
            self.line_ready = false;
            self.buffers.reset();
        }
        self.reschedule();
    }

    fn reschedule(&mut self) {
        let beam = self.beam.at(self.beam.time + Tick::from(self.beam_served), &self.registers);
        self.schedule = Schedule::new(&beam, &self.registers, self.region, self.frame_began);
    }

    /// No reader is a frame ahead of the events, unless a state was forged; the limit bounds the work then.
    fn beam_at(&self, now: Tick) -> Beam {
        self.beam.at(now.min(self.beam.time + 2 * self.region.ticks_per_frame()), &self.registers)
    }

    fn surroundings(&self, now: Tick) -> Surroundings {
        let beam = self.beam_at(now);
        let half_line = Tick::from(self.registers.half_line());
        let running = self.registers.mode().is_enabled();
        Surroundings {
            olp: self.registers.olp(),
            second_half: beam.second_half,
            half_ends: if running { beam.half_line_ends(&self.registers) } else { NEVER },
            half_line,
            line_ends: self.schedule.line.min(now + 2 * half_line),
        }
    }
}
