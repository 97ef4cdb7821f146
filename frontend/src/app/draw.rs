//! One drawing of the window: take the newest frame, build the menus, swap, and learn from how that went.

use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, anyhow};
use onca_emu::clock::{self, MS};
use onca_emu::pacing::Swap;
use onca_tools::{Order, Tool};

use super::{App, choices};
use crate::action::Action;
use crate::cli::Fault;
use crate::perf::{Cue, Drawing, Pace};
use crate::settings::Change;
use crate::store::images;
use crate::ui::{Hands, View};
use crate::video::preset::Presets;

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
        if screen.take_renewal() {
            self.ui.forget_images();
        }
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

        self.tend_preset(video.presets());
        let (input, presets) = (&self.input, &*video.presets());
        let view = View {
            host: &self.host,
            library: &self.library,
            title: &self.title,
            settings: self.host.settings(),
            snapshot: self.host.emulator.snapshot(),
            play: self.play,
            halt: self.desk.halt.as_deref(),
            page: self.page,
            offer: self.offer.as_ref(),
            welcome: self.welcome,
            started: self.started,
            fullscreen: self.is_fullscreen(),
            show_keypad: self.show_keypad,
            meter: self.show_performance.then_some(&self.meter),
            pace: self.pace(),
            slot: self.slot,
            hands: Hands {
                lit: input.lit(),
                wheel: input.wheel(),
                listening: input.listening(),
                pad_names: input.pad_names(),
                by_gamepad: input.by_gamepad,
            },
            parameters: presets.parameters(),
            preset_is_loading: presets.is_loading(),
        };
        let (scene, actions) = self.ui.build(&self.window, &view);
        if presets.is_loading() {
            self.ui.redraw_by(woke + super::LONGEST_WAIT);
        }
        let laid_out = clock::now();
        let is_idle = actions.is_empty() && !self.ui.is_behind() && !presets.is_loading();
        let script = self.pad_script.as_mut().filter(|_| is_idle);
        let shot = script.map(|script| script.step(&scene.texts, self.shown)).transpose()?.flatten();
        for action in actions {
            self.actions.0.send(action).ok();
        }
        let takes = self.presenter.takes(&self.outlook());
        if takes {
            self.host.emulator.frame();
        }
        let (frame, mut copy) = (self.host.emulator.same_frame(), Err(anyhow!("the window was not drawn")));
        let shown = frame.map(|frame| frame.into());
        self.shown = frame.map_or(self.host.emulator.snapshot().serial, |frame| frame.serial);
        let look = &self.host.settings().config.picture;
        let picture = video.draw(frame.map(|frame| (frame, look)), scene, shot.as_ref().map(|_| &mut copy));
        // That is in pixels, and the mouse in the window's own units.
        let is_in_play = !self.play.paused && !self.is_covered() && !self.ui.has_pointer();
        self.input.mouse.picture =
            picture.filter(|_| is_in_play).map(|picture| picture / self.window.pixel_density());
        shot.map_or(Ok(()), |path| images::write(&path, &copy?))?;
        if is_idle && self.pad_script.as_ref().is_some_and(super::PadScript::has_ended) {
            self.quit.store(true, Ordering::Relaxed);
        }

        let built = clock::now();
        let started = self.display.swap(video, choices)?;
        let swap = Swap { woke, started, returned: clock::now() };
        self.presented_at = swap.returned;
        self.presenter.swapped(swap, &self.outlook());
        if let Some(gpu) = self.gpu_start.take_if(|_| shown.is_some() || self.page.is_some()) {
            log::info!("first_frame_ms={:.0} gpu_start_ms={:.0}", swap.returned / MS, gpu / MS);
        }
        Ok(Some(Drawing { due, laid_out, built, swap, shown }))
    }

    /// A preset that is on trial becomes the setting only once it has worked.
    fn tend_preset(&mut self, presets: &mut Presets) {
        let chosen = self.host.settings().config.picture.preset.as_deref();
        match presets.tend(self.trial.as_ref().map(|(path, _)| path.as_path()).or(chosen)) {
            Some(Ok(())) => {
                let changes = self
                    .trial
                    .take()
                    .map(|(_, change)| vec![Change::reset(change.scope, "picture.parameters"), change]);
                changes.into_iter().for_each(|changes| _ = self.actions.0.send(Action::Change(changes)));
            }
            Some(Err(error)) => {
                self.trial = None;
                self.notices.error(error);
            }
            None => {}
        }
    }

    fn pace(&self) -> Pace {
        Pace::of(&self.presenter, self.host.settings().config.video.pacing)
    }

    fn obey(&mut self, cue: Cue) -> Result<()> {
        match cue {
            Cue::Pause => _ = self.actions.0.send(Action::TogglePause),
            Cue::ToggleHalt => _ = self.actions.0.send(Action::Debug(Order::Toggle)),
            Cue::ReopenTools => {
                for tool in Tool::ALL.into_iter().filter(|&tool| self.desk.tools.is_open(tool)) {
                    [false, true]
                        .into_iter()
                        .for_each(|is_shown| _ = self.actions.0.send(Action::ShowTool(tool, is_shown)));
                }
            }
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
