//! The one place where actions are carried out.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, ensure};
use onca_core::io::{disc, saves};
use onca_emu::pacing::Speed;
use onca_emu::{Runner, Wedged};

use super::App;
use crate::action::{Action, SLOTS};
use crate::game::Game;
use crate::host::Host;
use crate::store::Setting;

impl App {
    /// An action that fails becomes a message, and play goes on.
    pub(super) fn perform_actions(&mut self) -> Result<(), Wedged> {
        while let Ok(action) = self.actions.1.try_recv() {
            self.perform(action).or_else(|error| self.host.report(error))?;
            self.send_controls();
            self.ui.redraw_in(Duration::ZERO);
        }
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Choose(errand) => self.choose_file(errand)?,
            Action::Open(path) => self.open(path.as_deref())?,
            Action::BootBios(bios) => self.start(|host| host.boot_bios(bios))?,
            Action::ToggleLid => self.host.toggle_lid()?,
            Action::InsertDisc(disc) => self.start(|host| host.insert_disc(disc))?,
            Action::AddDiscs(path) => self.start(|host| host.add_discs(&path))?,
            Action::ImportSave(path, order) => self.start(|host| host.import_save(&path, order))?,
            Action::ExportSave(path) => self.host.export_save(path)?,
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
                self.input.plug(self.host.settings().options().ports);
                self.send_speed();
            }
            Action::ToggleFullscreen => self.window.set_fullscreen(!self.is_fullscreen())?,
            Action::ToggleControls => self.show_controls = !self.show_controls,
            Action::TogglePerformance => self.show_performance = !self.show_performance,
            Action::Back if self.input.mouse.is_captured() => self.input.mouse.release(),
            Action::Back if self.host.question.is_some() => self.host.question = None,
            Action::Back if self.show_controls => self.show_controls = false,
            Action::Back => self.window.set_fullscreen(false)?,
            Action::Quit => self.quit.store(true, Ordering::Relaxed),
        }
        Ok(())
    }

    fn open(&mut self, path: Option<&Path>) -> Result<()> {
        let lid_open = self.host.emulator.snapshot().lid_open;
        self.start(|host| match path {
            Some(save) if saves::is_named_as_one(save) => host.import_save(save, None),
            Some(image) if lid_open && disc::open_all(image).is_some() => host.add_discs(image),
            _ => host.play(Game::open(path)?),
        })
    }

    /// Changes what is in the console, and lets it run.
    pub(super) fn start(&mut self, change: impl FnOnce(&mut Host) -> Result<()>) -> Result<()> {
        change(&mut self.host)?;
        self.set_paused(false);
        Ok(self.window.set_title(&format!("{} - Onca", self.host.title()))?)
    }

    fn set_paused(&mut self, paused: bool) {
        (self.play.paused, self.play.stepping) = (paused, false);
        self.input.mouse.release();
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
}
