//! The menu bar.

use egui::containers::menu::{MenuBar, MenuConfig};
use egui::{Align, Button, Frame, Layout, Margin, Panel, RichText, Ui};
use onca_core::io::boot_rom::Bios;
use onca_core::options::DEFINITIONS;
use onca_emu::pacing::Pacing;

use super::{View, performance, theme};
use crate::action::{Action, Errand, SLOTS};
use crate::input::hotkeys;
use crate::store::Setting;

/// In points.
pub const HEIGHT: f32 = 32.0;

const FAST_FORWARD: [(&str, u32); 4] = [("2×", 2), ("4×", 4), ("8×", 8), ("No limit", 0)];
const SLOW_MOTION_PERCENT: [u32; 4] = [10, 25, 50, 75];
const RUN_AHEAD: [(&str, u32); 5] =
    [("Off", 0), ("1 frame", 1), ("2 frames", 2), ("3 frames", 3), ("4 frames", 4)];
const REWIND: [(&str, u32); 4] = [("Off", 0), ("32 MiB", 32), ("128 MiB", 128), ("512 MiB", 512)];
const SOUND_TARGETS_MS: [u32; 5] = [20, 40, 64, 100, 200];

/// What every menu needs.
pub struct Menus<'a> {
    pub view: &'a View<'a>,
    actions: &'a mut Vec<Action>,
}

pub fn bar(ui: &mut Ui, view: &View, actions: &mut Vec<Action>) {
    let mut menus = Menus { view, actions };
    let frame = Frame::new().fill(theme::BACKGROUND).inner_margin(Margin::symmetric(6, 4));
    Panel::top("menu").exact_size(HEIGHT).resizable(false).show_separator_line(false).frame(frame).show(
        ui,
        |ui| {
            ui.spacing_mut().interact_size.y = HEIGHT - frame.inner_margin.sum().y;
            MenuBar::new().style(theme::menu).config(MenuConfig::new().style(theme::menu)).ui(ui, |ui| {
                ui.menu_button("File", |ui| menus.file(ui));
                ui.menu_button("Console", |ui| menus.console(ui));
                if let Some(discs) = view.host.discs() {
                    ui.menu_button("Disc", |ui| menus.discs(ui, discs));
                }
                ui.menu_button("Settings", |ui| menus.settings(ui));
                ui.menu_button("Help", |ui| menus.help(ui));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(6.0);
                    if view.settings.config.audio.mute {
                        ui.label(RichText::new("Muted").color(theme::GOLD));
                        ui.add_space(10.0);
                    }
                    ui.add(egui::Label::new(RichText::new(view.title).weak()).truncate());
                });
            });
        },
    );
}

impl Menus<'_> {
    fn file(&mut self, ui: &mut Ui) {
        self.item(ui, "Open…", Action::Choose(Errand::Game));
        self.item(ui, "Play the demo", Action::Open(None));
        ui.menu_button("Start with no game", |ui| {
            for bios in [Bios::Cart, Bios::Cd] {
                self.item(ui, bios.label(), Action::BootBios(bios));
            }
            ui.separator();
            note(ui, "From your own image if the system folder has one, and else from Onca's.");
        });
        ui.separator();
        self.item(ui, "Import a save…", Action::Choose(Errand::Import));
        self.item(ui, "Export the save…", Action::Choose(Errand::Export));
        ui.separator();
        self.item(ui, "Quit", Action::Quit);
    }

    fn console(&mut self, ui: &mut Ui) {
        let slot = self.view.slot;
        self.item(ui, if self.view.play.paused { "Resume" } else { "Pause" }, Action::TogglePause);
        self.item(ui, "Next frame", Action::NextFrame);
        let slow = self.view.play.slow_motion;
        self.item(ui, if slow { "Full speed" } else { "Slow motion" }, Action::ToggleSlowMotion);
        self.item(ui, "Reset", Action::Reset);
        ui.separator();
        self.item(ui, "Save state", Action::SaveState);
        self.item(ui, "Load state", Action::LoadState);
        ui.menu_button(format!("Slot {slot}"), |ui| {
            for choice in 1..=SLOTS {
                self.choice(ui, &format!("Slot {choice}"), choice == slot, Action::SelectSlot(choice));
            }
        });
    }

    fn settings(&mut self, ui: &mut Ui) {
        let (fullscreen, muted) = (self.view.fullscreen, self.view.settings.config.audio.mute);
        self.item(ui, if fullscreen { "Leave fullscreen" } else { "Fullscreen" }, Action::ToggleFullscreen);
        self.item(ui, if muted { "Unmute" } else { "Mute" }, Action::ToggleMute);
        ui.separator();
        for definition in DEFINITIONS {
            let key = definition.key;
            let choices =
                definition.choices.iter().map(|it| (it.label, Setting::Option { key, value: it.value }));
            self.setting(ui, definition.label, definition.help, choices);
        }
        ui.separator();
        self.timing(ui);
    }

    fn timing(&mut self, ui: &mut Ui) {
        let modes = [Pacing::Jaguar, Pacing::Display, Pacing::Variable];
        let help = format!(
            "Matching the display never skips a frame. Variable refresh is for FreeSync and G-Sync.\n\nNow: {}.",
            performance::describe(&self.view.pace)
        );
        self.setting(ui, "Pacing", &help, modes.map(|mode| (performance::name(mode), Setting::Pacing(mode))));
        let switch = [("On", Setting::Vsync(true)), ("Off", Setting::Vsync(false))];
        self.setting(ui, "Vsync", "With it off, the picture comes sooner but can tear.", switch);
        let help = "Takes out a game's own delay after a press. More than the game has makes it jump.";
        self.setting(
            ui,
            "Run-ahead",
            help,
            RUN_AHEAD.map(|(label, frames)| (label, Setting::RunAhead(frames))),
        );
        let targets = SOUND_TARGETS_MS.map(|target| (format!("{target} ms"), Setting::SoundTargetMs(target)));
        self.setting(
            ui,
            "Sound buffer",
            "Shorter is heard sooner. Choose a longer one if it crackles.",
            targets,
        );
        let speeds = FAST_FORWARD.map(|(label, multiple)| (label, Setting::FastForward(multiple)));
        let help = format!("The speed while {} is held.", hotkeys::name(&Action::FastForward(true)));
        self.setting(ui, "Fast-forward", &help, speeds);
        let speeds = SLOW_MOTION_PERCENT.map(|percent| (format!("{percent}%"), Setting::SlowMotion(percent)));
        let help = format!("The speed that {} switches to.", hotkeys::name(&Action::ToggleSlowMotion));
        self.setting(ui, "Slow motion", &help, speeds);
        let help =
            format!("Hold {} to go back. More memory reaches further.", hotkeys::name(&Action::Rewind(true)));
        self.setting(ui, "Rewind", &help, REWIND.map(|(label, size)| (label, Setting::RewindMib(size))));
    }

    fn help(&mut self, ui: &mut Ui) {
        self.item(ui, "Controls", Action::ToggleControls);
        self.item(ui, "Performance", Action::TogglePerformance);
        ui.separator();
        note(ui, concat!("Onca ", env!("CARGO_PKG_VERSION"), "\nFree software, ", env!("CARGO_PKG_LICENSE")));
    }

    /// A submenu of a setting's values, above a note on what it does.
    fn setting(
        &mut self,
        ui: &mut Ui,
        label: &str,
        help: &str,
        choices: impl IntoIterator<Item = (impl AsRef<str>, Setting)>,
    ) {
        ui.menu_button(label, |ui| {
            for (label, setting) in choices {
                self.choice(ui, label.as_ref(), self.view.settings.has(setting), Action::Change(setting));
            }
            ui.separator();
            note(ui, help);
        });
    }

    pub fn item(&mut self, ui: &mut Ui, label: &str, action: Action) {
        let button =
            Button::new(label).shortcut_text(hotkeys::name(&action)).min_size(egui::vec2(190.0, 0.0));
        self.actions.extend(ui.add(button).clicked().then_some(action));
    }

    pub fn choice(&mut self, ui: &mut Ui, label: &str, selected: bool, action: Action) {
        self.actions.extend(ui.add(Button::selectable(selected, label)).clicked().then_some(action));
    }
}

/// Small print, in line with the items above it.
pub fn note(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        ui.set_width(170.0);
        // In a layout of its own, because a menu's would justify the lines.
        ui.vertical(|ui| ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap()));
    });
}
