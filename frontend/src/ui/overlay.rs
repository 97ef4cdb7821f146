//! What floats over the picture: toasts, the signs for a pause and for other speeds, and a first word to a newcomer.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Frame, Id, Label, Margin, Order, Rect, RichText, Stroke, Ui, vec2};
use onca_core::Buttons;
use onca_emu::clock;
use onca_emu::movie::Reel;

use super::kit::{Kit, Weight};
use super::{Play, View, theme};
use crate::action::{Action, Errand};
use crate::input::roles::{Role, Target};
use crate::notice::Notice;

const MOST_TOASTS: usize = 4;
/// For how long a game's controls are shown as it starts, in seconds.
const REMINDER: f64 = 5.0;
/// The gap to the window's edge, in points.
pub const INSET: f32 = 16.0;

/// Messages that go away by themselves, each with the time at which it does.
#[derive(Default)]
pub struct Toasts(Vec<(Notice, Instant)>);

impl Toasts {
    pub fn add(&mut self, notice: Notice) {
        // Long enough to read: errors name files, and matter more.
        let base = Duration::from_secs(if notice.is_error { 4 } else { 1 });
        let stay = base + Duration::from_millis(60) * notice.text.chars().count().min(150) as u32;
        self.0.retain(|(shown, _)| *shown != notice);
        if self.0.len() == MOST_TOASTS {
            let oldest_harmless = self.0.iter().position(|(shown, _)| !shown.is_error);
            self.0.remove(oldest_harmless.unwrap_or(0));
        }
        self.0.push((notice, Instant::now() + stay));
    }

    pub fn show(&mut self, ui: &Ui) {
        let now = Instant::now();
        self.0.retain(|&(_, until)| until > now);
        let Some(next) = self.0.iter().map(|&(_, until)| until).min() else { return };
        ui.request_repaint_after(next - now);
        let width = (ui.content_rect().width() - 2.0 * INSET).min(620.0);
        // Clear of the picture's last rows, where games keep their scores.
        let lift = (ui.content_rect().height() / 10.0).max(76.0);
        sign("toasts", Align2::LEFT_BOTTOM, vec2(INSET, -lift)).show(ui, |ui| {
            ui.set_max_width(width);
            for (notice, _) in &self.0 {
                let edge = if notice.is_error { theme::of(ui).danger } else { theme::of(ui).faint };
                plate(ui)
                    .fill(theme::of(ui).raised)
                    .stroke(Stroke::new(1.0, edge))
                    .show(ui, |ui| ui.label(as_sentence(notice)));
            }
        });
    }
}

pub fn over_the_game(ui: &Ui, kit: &mut Kit, game_area: Rect) {
    let view = kit.view;
    play_state(ui, game_area, view);
    let left = view.started + REMINDER - clock::now();
    if let Some(text) = view.halt {
        halt(ui, kit, text);
    } else if view.welcome {
        welcome(ui, kit);
    } else if view.settings.config.controls.reminder && left > 0.0 {
        reminder(ui, view);
        ui.request_repaint_after(Duration::from_secs_f64(left));
    }
}

fn halt(ui: &Ui, kit: &mut Kit, text: &str) {
    Area::new(Id::unique("halt")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -4.0)).show(ui, |ui| {
        plate(ui).show(ui, |ui| {
            ui.set_width(ui.content_rect().width() - 2.0 * INSET);
            kit.actions.extend(onca_tools::halt_bar(ui, text).map(Action::Debug));
        });
    });
}

fn welcome(ui: &Ui, kit: &mut Kit) {
    Area::new(Id::unique("welcome")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -INSET)).show(ui, |ui| {
        plate(ui).inner_margin(Margin::same(8)).show(ui, |ui| {
            ui.horizontal(|ui| {
                kit.act(&kit.button(ui, "Add your folder of games", Weight::Strong), || {
                    Action::Choose(Errand::Folder)
                });
                kit.act(&kit.button(ui, "Open one game", Weight::Plain), || Action::Choose(Errand::Game));
                if kit.view.hands.pad_names[0].is_some() {
                    kit.act(&kit.button(ui, "Or press Start", Weight::Quiet), || Action::Back);
                }
            });
        });
    });
}

/// The gamepad's bindings if the first player has one, and else the keyboard's.
fn reminder(ui: &Ui, view: &View) {
    let buttons = [Buttons::A, Buttons::B, Buttons::C, Buttons::PAUSE, Buttons::OPTION].map(Role::of_button);
    let (has_gamepad, bindings) = (view.hands.pad_names[0].is_some(), view.bindings());
    sign("reminder", Align2::CENTER_BOTTOM, vec2(0.0, -INSET)).show(ui, |ui| {
        plate(ui).show(ui, |ui| {
            ui.horizontal(|ui| {
                for role in buttons.into_iter().chain(Role::of(&Target::Act(Action::Back))) {
                    ui.label(role.label);
                    ui.colored_label(
                        theme::of(ui).accent,
                        if has_gamepad { bindings.chord_name(role) } else { bindings.key_name(role) },
                    );
                    ui.add_space(6.0);
                }
            });
        });
    });
}

fn play_state(ui: &Ui, game_area: Rect, view: &View) {
    let Play { paused, stepping, fast_forward, slow_motion, rewinding } = view.play;
    let signs = [
        (rewinding, "Rewind"),
        (paused, "Paused"),
        (fast_forward, "Fast-forward"),
        (slow_motion, "Slow motion"),
        (view.host.is_recording_video(), "Recording a video"),
        (view.snapshot.reel == Reel::Recording, "Recording a movie"),
        (view.snapshot.reel == Reel::Playing, "Playing a movie"),
    ];
    if paused && !stepping {
        ui.painter().rect_filled(game_area, 0, Color32::from_black_alpha(110));
        sign("paused", Align2::CENTER_CENTER, vec2(0.0, 0.0)).order(Order::Background).show(ui, |ui| {
            plate(ui).inner_margin(Margin::same(14)).show(ui, |ui| {
                ui.set_width(150.0);
                ui.vertical_centered(|ui| {
                    ui.label(RichText::new("Paused").size(24.0).color(theme::of(ui).accent));
                    ui.weak(format!("Press {} to resume", view.bindings().hotkey(&Action::TogglePause)));
                });
            });
        });
    } else if let Some((_, text)) = signs.into_iter().find(|&(on, _)| on) {
        sign("speed", Align2::RIGHT_TOP, vec2(-INSET, super::MENU_HEIGHT + INSET)).show(ui, |ui| {
            plate(ui)
                .show(ui, |ui| ui.add(Label::new(RichText::new(text).color(theme::of(ui).accent)).extend()));
        });
    }
}

pub fn sign(id: &str, corner: Align2, offset: egui::Vec2) -> Area {
    Area::new(Id::unique(id)).anchor(corner, offset).order(Order::Foreground).interactable(false)
}

pub fn plate(ui: &Ui) -> Frame {
    let colours = theme::of(ui);
    let frame =
        Frame::new().fill(colours.background.gamma_multiply(0.94)).stroke(Stroke::new(1.0, colours.raised));
    frame.corner_radius(8).inner_margin(Margin::symmetric(12, 8))
}

/// Errors are written in lower case, so that they can be chained.
fn as_sentence(notice: &Notice) -> String {
    let mut text = notice.text.clone();
    if let Some(first) = text.get_mut(..1).filter(|_| notice.is_error) {
        first.make_ascii_uppercase();
    }
    text
}
