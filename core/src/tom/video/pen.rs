//! The light pen's latches (VID.NET). A gun pulses once a field, as the beam passes where it points, and Tom
//! keeps HC and VC as they were then. The pulse is worked out when they are read. A real gun needs a bright
//! picture there; this one sees black too.

use super::Video;
use super::registers::*;
use super::screen::Window;
use crate::clock::Tick;

/// From a pixel at Tom's pins to the gun's pulse, in ticks. The author of cubanismo/bullets found 170 between
/// LPH and the line buffer's output, of which the pixel generator takes 6.
const GUN_DELAY: i32 = 164;
/// In LPH: there has been a pulse in this field.
const SEEN: u16 = 1 << 11;

#[derive(Clone, Copy, Default)]
struct Pulse {
    time: Tick,
    hc: u16,
    vc: u16,
}

crate::state::fields!(Pulse { time, hc, vc });

#[derive(Clone, Default)]
pub struct Pen {
    /// As [`crate::Controls::aim`].
    aim: Option<[u16; 2]>,
    aimed_at: Tick,
    /// The last before that time.
    earlier: Option<Pulse>,
}

crate::state::fields!(Pen { aim, aimed_at, earlier });

impl Video {
    pub fn aim(&mut self, aim: Option<[u16; 2]>, now: Tick) {
        if aim != self.pen.aim {
            self.pen = Pen { aim, aimed_at: now, earlier: self.last_pulse(now) };
        }
    }

    /// LPH and LPV.
    pub(super) fn pen_latches(&self, now: Tick) -> [u16; 2] {
        let beam = self.beam_at(now);
        let field_began = beam.time.saturating_sub(self.ticks_into_field(now) as Tick);
        let latches = |pulse: Pulse| [pulse.hc | if pulse.time >= field_began { SEEN } else { 0 }, pulse.vc];
        self.last_pulse(now).map_or([0; 2], latches)
    }

    fn last_pulse(&self, now: Tick) -> Option<Pulse> {
        self.pulse_at_aim(now).filter(|pulse| pulse.time >= self.pen.aimed_at).or(self.pen.earlier)
    }

    /// When the beam last passed the aim, if the time base has always been as it is.
    fn pulse_at_aim(&self, now: Tick) -> Option<Pulse> {
        let aim = self.pen.aim.filter(|_| self.registers.mode().is_enabled())?;
        let (beam, (place, line)) = (self.beam_at(now), Window::of(self.region).point(aim));
        let half_line = i32::from(self.registers.half_line());
        let half_lines = i32::from(self.registers.vertical(VP)) + 1;
        [0, 1].into_iter().find_map(|fields_ago| {
            // In every other interlaced field the lines begin on odd half lines.
            let lower = (beam.line_began() + fields_ago * half_lines) & 1;
            let place = i32::from(place) + GUN_DELAY;
            let down = i32::from(line) + lower + place / half_line;
            let ago =
                self.ticks_into_field(now) + (fields_ago * half_lines - down) * half_line - place % half_line;
            let time = beam.time.checked_sub(Tick::try_from(ago).ok()?).filter(|_| down < half_lines)?;
            let hc = (place % half_line) as u16 + (place / half_line % 2) as u16 * SECOND_HALF;
            Some(Pulse {
                time,
                hc,
                vc: down as u16 | (beam.vc() ^ (fields_ago as u16 * ODD_FIELD)) & ODD_FIELD,
            })
        })
    }

    fn ticks_into_field(&self, now: Tick) -> i32 {
        let beam = self.beam_at(now);
        i32::from(beam.down) * i32::from(self.registers.half_line()) + i32::from(beam.across)
    }
}
