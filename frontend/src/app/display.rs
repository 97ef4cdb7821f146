//! The display that the window is on, or a stand-in for it whose vsync is a timer.

use anyhow::Result;
use onca_emu::clock;
use onca_emu::pacing::{Choices, Presenter, model};
use sdl3::event::{Event, WindowEvent};
use sdl3::video::Window;

use crate::video::Video;

/// Not every system announces a change of mode.
const DRAWINGS_BETWEEN_LOOKS: u32 = 60;

pub struct Display {
    /// The stand-in's rate.
    synthetic: Option<f64>,
    last_vblank: f64,
    next_look: u32,
    /// The vblanks that were being tracked may be another display's.
    changed: bool,
}

impl Display {
    pub fn new(synthetic: Option<f64>) -> Self {
        Self { synthetic, last_vblank: 0.0, next_look: 0, changed: false }
    }

    pub fn is_synthetic(&self) -> bool {
        self.synthetic.is_some()
    }

    pub fn handle(&mut self, event: &Event) {
        use WindowEvent::{DisplayChanged, EnterFullscreen, LeaveFullscreen};
        self.changed |= matches!(
            event,
            Event::Display { .. }
                | Event::Window { win_event: DisplayChanged(_) | EnterFullscreen | LeaveFullscreen, .. }
        );
    }

    /// Keeps the presenter's idea of the refresh rate up to date.
    pub fn inform(&mut self, presenter: &mut Presenter, window: &Window) {
        if self.changed || self.next_look == 0 {
            let claimed = || Some(window.get_display().ok()?.get_mode().ok()?.refresh_rate.into());
            let period = self.synthetic.or_else(claimed).filter(|&hertz| hertz > 0.0).map(f64::recip);
            presenter.set_display(clock::now(), period, self.changed);
            (self.changed, self.next_look) = (false, DRAWINGS_BETWEEN_LOOKS);
        }
        self.next_look -= 1;
    }

    /// Shows what has been drawn, and returns when the wait for the display began.
    pub fn swap(&mut self, video: &mut Video, choices: Choices) -> Result<f64> {
        video.finish_in_software();
        let started = clock::now();
        video.swap()?;
        let Some(hertz) = self.synthetic else { return Ok(started) };
        let started = clock::now();
        self.last_vblank = model::vblank(choices, hertz, started, self.last_vblank);
        clock::sleep_until(self.last_vblank);
        Ok(started)
    }
}
