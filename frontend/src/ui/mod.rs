//! What is drawn over the game: the menu bar, the controls window and messages. It changes nothing itself: it
//! is shown a [`View`] of the app, and answers with actions.

mod controls;
mod events;
mod menu;
mod overlay;
mod theme;

use std::time::{Duration, Instant};

use onca_core::Buttons;
use sdl3::event::Event;
use sdl3::video::Window;

use crate::action::Action;
use crate::emu::PORTS;
use crate::notice::Notice;
use crate::settings::Settings;
use crate::video::Scene;
pub use menu::HEIGHT as MENU_HEIGHT;
use overlay::Toasts;

/// How long the pointer, and in fullscreen the menu bar, stay after the mouse last moved.
const POINTER_STAYS: Duration = Duration::from_secs(2);

/// What the interface shows of the app.
pub struct View<'a> {
    pub title: &'a str,
    pub settings: &'a Settings,
    pub paused: bool,
    pub fast_forward: bool,
    pub fullscreen: bool,
    pub show_controls: bool,
    pub slot: u8,
    pub held: [Buttons; PORTS],
    pub pad_names: [Option<&'a str>; PORTS],
}

pub struct Ui {
    context: egui::Context,
    events: Vec<egui::Event>,
    toasts: Toasts,
    origin: Instant,
    pointer_until: Instant,
    /// When it wants to be drawn again, whatever the game does.
    redraw_at: Option<Instant>,
}

impl Ui {
    pub fn new() -> Self {
        let (context, now) = (egui::Context::default(), Instant::now());
        theme::apply(&context);
        let toasts = Toasts::default();
        Self { context, events: Vec::new(), toasts, origin: now, pointer_until: now, redraw_at: Some(now) }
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

    pub fn redraw_at(&self) -> Option<Instant> {
        self.redraw_at
    }

    pub fn redraw_in(&mut self, delay: Duration) {
        self.redraw_at = Instant::now().checked_add(delay);
    }

    pub fn wants_pointer(&self) -> bool {
        Instant::now() < self.pointer_until
            || self.context.is_pointer_over_egui()
            || self.context.any_popup_open()
    }

    pub fn build(&mut self, window: &Window, view: &View) -> (Scene, Vec<Action>) {
        let (scale, (width, height)) = (window.display_scale(), window.size_in_pixels());
        let screen =
            egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width as f32, height as f32) / scale);
        let mut input = egui::RawInput {
            screen_rect: Some(screen),
            time: Some(self.origin.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);

        // In fullscreen the bar comes and goes over the picture, which must not move for it.
        let game_area = if view.fullscreen { screen } else { screen.with_min_y(MENU_HEIGHT) };
        let show_menu = !view.fullscreen || view.paused || self.wants_pointer();
        let mut actions = Vec::new();
        let output = self.context.run_ui(input, |ui| {
            overlay::play_state(ui, game_area, view);
            if show_menu {
                menu::bar(ui, view, &mut actions);
            }
            if view.show_controls {
                controls::window(ui, view, &mut actions);
            }
            self.toasts.show(ui);
            if let Some(left) = self.pointer_until.checked_duration_since(Instant::now()) {
                ui.request_repaint_after(left);
            }
        });

        self.redraw_in(output.viewport_output[&egui::ViewportId::ROOT].repaint_delay);
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let pixels_per_point = output.pixels_per_point;
        (Scene { meshes, textures: output.textures_delta, pixels_per_point, game_area }, actions)
    }
}
