//! The one place where actions are carried out.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use onca_core::io::content::EXTENSIONS;
use onca_emu::pacing::Speed;
use onca_emu::{Runner, Wedged};
use sdl3::dialog::{self, DialogError, DialogFileFilter};

use super::App;
use crate::action::{Action, SLOTS};
use crate::game::Game;
use crate::store::Setting;

impl App {
    /// An action that fails becomes a message, and play goes on.
    pub(super) fn perform_actions(&mut self) -> Result<(), Wedged> {
        while let Ok(action) = self.actions.1.try_recv() {
            self.perform(action).or_else(|error| self.host.report(error))?;
            self.ui.redraw_in(Duration::ZERO);
        }
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::ChooseFile => self.choose_file()?,
            Action::Open(path) => self.open(Game::open(path.as_deref())?)?,
            Action::TogglePause => self.set_paused(!self.play.paused),
            Action::Reset => {
                self.host.reset()?;
                self.set_paused(false);
            }
            Action::FastForward(on) => {
                self.play.fast_forward = on;
                self.send_speed();
            }
            Action::Rewind(on) => {
                ensure!(
                    !on || self.host.settings().config.emulation.rewind_mib > 0,
                    "rewind is off in Settings"
                );
                self.play.rewinding = on;
                self.play.stepping |= on;
                self.host.emulator.send(move |runner| runner.set_rewinding(on));
            }
            Action::ToggleSlowMotion => {
                self.play.slow_motion = !self.play.slow_motion;
                self.send_speed();
            }
            Action::NextFrame => {
                if self.play.paused {
                    self.host.emulator.send(Runner::step);
                }
                self.set_paused(true);
                self.play.stepping = true;
            }
            Action::SaveState => self.host.save_state(self.slot)?,
            Action::LoadState => {
                self.host.load_state(self.slot)?;
                // A state holds no picture, so a paused window would go on showing the old one.
                if self.play.paused {
                    self.host.emulator.attempt(Runner::redraw);
                }
            }
            Action::SelectSlot(slot) => {
                self.slot = slot;
                self.notices.info(format!("Slot {slot}"));
            }
            Action::PreviousSlot => self.perform(Action::SelectSlot((self.slot + SLOTS - 2) % SLOTS + 1))?,
            Action::NextSlot => self.perform(Action::SelectSlot(self.slot % SLOTS + 1))?,
            Action::ToggleMute => self.host.change(Setting::Mute(!self.host.settings().config.audio.mute)),
            Action::Change(setting) => {
                self.host.change(setting);
                self.send_speed();
            }
            Action::ToggleFullscreen => self.window.set_fullscreen(!self.is_fullscreen())?,
            Action::ToggleControls => self.show_controls = !self.show_controls,
            Action::TogglePerformance => self.show_performance = !self.show_performance,
            Action::Back if self.show_controls => self.show_controls = false,
            Action::Back => self.window.set_fullscreen(false)?,
            Action::Quit => self.quit.store(true, Ordering::Relaxed),
        }
        Ok(())
    }

    pub(super) fn open(&mut self, game: Game) -> Result<()> {
        self.host.play(game)?;
        self.set_paused(false);
        Ok(self.window.set_title(&format!("{} - Onca", self.host.title()))?)
    }

    fn set_paused(&mut self, paused: bool) {
        (self.play.paused, self.play.stepping) = (paused, false);
        self.host.emulator.send(move |runner| runner.set_paused(paused));
    }

    fn send_speed(&mut self) {
        let config = &self.host.settings().config;
        let speed = match (self.play.fast_forward, self.play.slow_motion) {
            (true, _) => config.fast_forward(),
            (false, true) => config.slow_motion(),
            (false, false) => Speed::Normal,
        };
        self.host.emulator.send(move |runner| runner.set_speed(speed));
    }

    /// The game plays on while the dialog is open, and the answer comes back as another action.
    fn choose_file(&self) -> Result<()> {
        let (actions, notices) = (self.actions.0.clone(), self.notices.clone());
        let answer =
            move |answer: Result<Vec<PathBuf>, DialogError>, _: Option<DialogFileFilter>| match answer {
                // Through zenity, a cancelled dialog answers with an empty name.
                Ok(paths) => {
                    for path in paths.into_iter().filter(|path| !path.as_os_str().is_empty()) {
                        actions.send(Action::Open(Some(path))).ok();
                    }
                }
                Err(DialogError::Canceled) => {}
                Err(error) => {
                    log::warn!("{error}");
                    notices
                        .error(anyhow!("the system's file dialog did not work; drop a game on this window"));
                }
            };
        let filters = [
            DialogFileFilter { name: "Jaguar games", pattern: &EXTENSIONS.join(";") },
            DialogFileFilter { name: "All files", pattern: "*" },
        ];
        dialog::show_open_file_dialog(&filters, None::<PathBuf>, false, &self.window, Box::new(answer))
            .map_err(|error| anyhow!("{error}"))
    }
}
