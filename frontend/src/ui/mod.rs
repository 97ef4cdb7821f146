//! What is drawn over the game: the menu bar, the controls window and messages. It changes nothing itself: it
//! is shown a [`View`] of the app, and answers with actions.

mod controls;
mod events;
mod media;
mod menu;
mod overlay;
mod performance;
mod theme;

use std::time::{Duration, Instant};

use onca_core::Buttons;
use onca_core::controls::MAX_PLAYERS;
use onca_emu::{Snapshot, clock};
use sdl3::event::Event;
use sdl3::video::Window;

use crate::action::Action;
use crate::host::Host;
use crate::notice::Notice;
use crate::perf::{Meter, Pace};
use crate::settings::Settings;
use crate::video::Scene;
pub use menu::HEIGHT as MENU_HEIGHT;
use overlay::Toasts;

/// How long the pointer, and in fullscreen the menu bar, stay after the mouse last moved.
const POINTER_STAYS: Duration = Duration::from_secs(2);

/// How the player has asked for time to pass.
#[derive(Clone, Copy, Default)]
pub struct Play {
    pub paused: bool,
    /// The player is looking at single frames, which the sign for a pause must not hide.
    pub stepping: bool,
    pub fast_forward: bool,
    pub slow_motion: bool,
    pub rewinding: bool,
}

/// What the interface shows of the app.
pub struct View<'a> {
    pub host: &'a Host,
    pub title: &'a str,
    pub settings: &'a Settings,
    pub play: Play,
    pub fullscreen: bool,
    pub show_controls: bool,
    /// If the performance overlay is on.
    pub meter: Option<&'a Meter>,
    pub snapshot: &'a Snapshot,
    pub pace: Pace,
    pub slot: u8,
    pub held: [Buttons; MAX_PLAYERS],
    pub pad_names: [Option<&'a str>; MAX_PLAYERS],
}

pub struct Ui {
    context: egui::Context,
    events: Vec<egui::Event>,
    toasts: Toasts,
    pointer_until: Instant,
    /// When it wants to be drawn again, whatever the game does.
    redraw_at: f64,
}

impl Ui {
    pub fn new() -> Self {
        let (context, now) = (egui::Context::default(), Instant::now());
        theme::apply(&context);
        let toasts = Toasts::default();
        Self { context, events: Vec::new(), toasts, pointer_until: now, redraw_at: 0.0 }
    }

    pub fn context(&self) -> egui::Context {
        self.context.clone()
    }

    /// Returns whether the event is the interface's alone. An open menu takes the key presses; releases always
    /// reach the game, so that no button sticks.
    pub fn handle(&mut self, event: &Event, window: &Window) -> bool {
        let in_menu = egui::Popup::is_any_open(&self.context);
        let is_press = matches!(event, Event::KeyDown { .. });
        if (in_menu || !is_press)
            && let Some(translated) = events::translate(event, window)
        {
            if event.is_mouse() {
                self.pointer_until = Instant::now() + POINTER_STAYS;
            }
            self.events.push(translated);
            self.redraw_in(Duration::ZERO);
            return is_press;
        }
        false
    }

    pub fn toast(&mut self, notice: Notice) {
        self.toasts.add(notice);
        self.redraw_in(Duration::ZERO);
    }

    pub fn redraw_at(&self) -> f64 {
        self.redraw_at
    }

    pub fn redraw_in(&mut self, delay: Duration) {
        self.redraw_at = clock::now() + delay.as_secs_f64();
    }

    pub fn wants_pointer(&self) -> bool {
        Instant::now() < self.pointer_until || self.has_pointer()
    }

    /// Whether a click would be the interface's.
    pub fn has_pointer(&self) -> bool {
        self.context.is_pointer_over_egui() || self.context.any_popup_open()
    }

    pub fn build(&mut self, window: &Window, view: &View) -> (Scene, Vec<Action>) {
        let (screen, mut input) = input(window);
        input.events = std::mem::take(&mut self.events);

        // In fullscreen the bar comes and goes over the picture, which must not move for it.
        let game_area = if view.fullscreen { screen } else { screen.with_min_y(MENU_HEIGHT) };
        let show_menu = !view.fullscreen || view.play.paused || self.wants_pointer();
        let mut actions = Vec::new();
        let output = self.context.run_ui(input, |ui| {
            overlay::play_state(ui, game_area, view);
            if let Some(meter) = view.meter {
                performance::overlay(ui, view, meter);
            }
            if show_menu {
                menu::bar(ui, view, &mut actions);
            }
            if view.show_controls {
                controls::window(ui, view, &mut actions);
            }
            if let Some(save) = &view.host.question {
                media::byte_order(ui, save, &mut actions);
            }
            self.toasts.show(ui);
            if let Some(left) = self.pointer_until.checked_duration_since(Instant::now()) {
                ui.request_repaint_after(left);
            }
        });

        self.redraw_in(output.viewport_output[&egui::ViewportId::ROOT].repaint_delay);
        (scene(&self.context, output, game_area), actions)
    }
}

/// All that the window shows while the emulation thread is slow to answer.
pub fn spinner(context: &egui::Context, window: &Window) -> Scene {
    let (screen, input) = input(window);
    let place = egui::Rect::from_center_size(screen.center(), egui::Vec2::splat(48.0));
    let output = context.run_ui(input, |ui| egui::Spinner::new().color(theme::GOLD).paint_at(ui, place));
    scene(context, output, screen)
}

/// The window in points, and egui's input with no events.
fn input(window: &Window) -> (egui::Rect, egui::RawInput) {
    let (scale, (width, height)) = (window.display_scale(), window.size_in_pixels());
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width as f32, height as f32) / scale);
    let mut input =
        egui::RawInput { screen_rect: Some(screen), time: Some(clock::now()), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    (screen, input)
}

fn scene(context: &egui::Context, output: egui::FullOutput, game_area: egui::Rect) -> Scene {
    let pixels_per_point = output.pixels_per_point;
    let meshes = context.tessellate(output.shapes, pixels_per_point);
    Scene { meshes, textures: output.textures_delta, pixels_per_point, game_area }
}
