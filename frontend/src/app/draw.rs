//! One drawing of the window: take the newest frame, build the menus, swap, and learn from how that went.

use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use onca_emu::clock::{self, MS};
use onca_emu::pacing::Swap;

use super::{App, choices};
use crate::action::Action;
use crate::cli::Fault;
use crate::perf::{Cue, Drawing, Pace};
use crate::ui::View;
use crate::video::fit;

/// How soon to try again when the window cannot be drawn in, as when it is hidden.
const HIDDEN_RETRY: f64 = 30.0 * MS;
/// How long a software GPU stands aside for a console that is behind: at a time, and in all.
const YIELD: f64 = 8.0 * MS;
const LONGEST_YIELD: f64 = 150.0 * MS;
/// How long the faults that a measured run can ask for last.
const FAULT: Duration = Duration::from_secs(2);

impl App {
    /// `due` is when this was meant to start.
    pub(super) fn draw(&mut self, due: f64) -> Result<()> {
        self.display.inform(&mut self.presenter, &self.window);
        let was_locked = self.presenter.is_locked();
        let drawing = self.swap(due)?;
        if self.presenter.is_locked() != was_locked {
            log::info!("the late latch is {}", if was_locked { "unlocked" } else { "locked" });
        }
        if let Some(reason) = self.presenter.take_notice() {
            self.notices.info(format!("Keeping the Jaguar's own rate: {reason}"));
        }

        let pace = self.pace();
        for timing in self.host.emulator.timings() {
            self.meter.frame_ran(&timing);
            self.trace.iter_mut().for_each(|trace| trace.frame_ran(&timing, &pace));
        }
        if let Some(drawing) = drawing {
            let snapshot = self.host.emulator.snapshot();
            let iteration = self.meter.drawn(&drawing, &pace, snapshot);
            self.trace.iter_mut().for_each(|trace| trace.drawn(&drawing, &iteration, &pace, snapshot));
            self.presented += 1;
        }
        self.script.next().map_or(Ok(()), |cue| self.obey(cue))
    }

    fn swap(&mut self, due: f64) -> Result<Option<Drawing>> {
        let (screen, choices) = (self.screen.clone(), choices(self.host.settings(), self.late_latch));
        let mut screen = screen.borrow_mut();
        let Some(video) = screen.ready(choices.vsync && !self.display.is_synthetic())? else {
            self.presenter.hidden(clock::now());
            self.meter.cadence.interrupt();
            self.not_before = clock::now() + HIDDEN_RETRY;
            return Ok(None);
        };
        let woke = clock::now();
        // A software GPU competes with the console, and a skipped picture hurts less than broken sound.
        let competes = video.is_software && !self.presenter.is_locked();
        if competes && self.host.emulator.snapshot().behind && woke < self.presented_at + LONGEST_YIELD {
            self.not_before = woke + YIELD;
            return Ok(None);
        }

        let view = View {
            host: &self.host,
            title: self.host.title(),
            settings: self.host.settings(),
            play: self.play,
            fullscreen: self.is_fullscreen(),
            show_controls: self.show_controls,
            meter: self.show_performance.then_some(&self.meter),
            snapshot: self.host.emulator.snapshot(),
            pace: self.pace(),
            slot: self.slot,
            held: self.input.held(),
            pad_names: self.input.pad_names(),
        };
        let (scene, actions) = self.ui.build(&self.window, &view);
        for action in actions {
            self.actions.0.send(action).ok();
        }
        let (takes, emulator) = (self.presenter.takes(&self.outlook()), &mut self.host.emulator);
        let newest = emulator.snapshot().serial;
        let frame = if takes { emulator.frame() } else { emulator.same_frame() };
        let shown = frame.map(|frame| frame.into());
        self.shown = frame.map_or(newest, |frame| frame.serial);
        // The scene is in points, and the mouse in the window's own units.
        let scale = self.window.display_scale() / self.window.pixel_density();
        let picture = frame.map(|frame| fit(frame.aspect, scene.game_area * scale));
        self.input.mouse.picture = picture.filter(|_| !self.play.paused && !self.ui.has_pointer());
        video.draw(frame, scene);

        let built = clock::now();
        let started = self.display.swap(video, choices)?;
        let swap = Swap { woke, started, returned: clock::now() };
        self.presented_at = swap.returned;
        self.presenter.swapped(swap, &self.outlook());
        Ok(Some(Drawing { due, built, swap, shown }))
    }

    fn pace(&self) -> Pace {
        Pace::of(&self.presenter, self.host.settings().config.video.pacing)
    }

    fn obey(&mut self, cue: Cue) -> Result<()> {
        match cue {
            Cue::Pause => _ = self.actions.0.send(Action::TogglePause),
            Cue::End => self.quit.store(true, Ordering::Relaxed),
            Cue::Fault(fault) => {
                log::warn!("causing a fault, as asked");
                match fault {
                    Fault::BlockWindow => sleep(FAULT),
                    Fault::SlowCall => self.host.emulator.call(|_| sleep(FAULT))?,
                    Fault::HangCore => self.host.emulator.call(|_| sleep(Duration::MAX))?,
                    Fault::LoseGpu => self.screen.borrow_mut().lose_gpu(),
                }
            }
        }
        Ok(())
    }
}
