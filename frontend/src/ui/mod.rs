//! What is drawn over the game or in its place: the menu bar, the pages and messages. It changes nothing itself: it
//! is shown a [`View`] of the app, and answers with actions.

mod browser;
pub mod events;
pub mod images;
mod keypad;
mod kit;
#[cfg(target_os = "macos")]
mod mac;
mod media;
pub mod menu;
mod overlay;
mod pages;
mod performance;
mod questions;
mod screens;
pub mod theme;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Key;
use egui_system_font_provider::SystemFontProvider;
use onca_core::Buttons;
use onca_core::controls::MAX_PLAYERS;
use onca_emu::{Snapshot, clock};
use sdl3::VideoSubsystem;
use sdl3::event::Event;
use sdl3::video::{SystemTheme, Window};

use crate::action::{Action, Errand, Page};
use crate::host::{Host, Saved};
use crate::input::bindings::Bindings;
use crate::input::roles::Role;
use crate::library::Library;
use crate::notice::{Notice, Notices};
use crate::perf::{Meter, Pace};
use crate::settings::config::{Interface, Theme};
use crate::settings::{Scope, Settings};
use crate::video::Scene;
use crate::video::preset::Parameter;
use browser::Browser;
pub use menu::HEIGHT as MENU_HEIGHT;
use screens::Screens;
use theme::Custom;

/// How long the pointer, and in fullscreen the menu bar, stay after the mouse last moved.
const POINTER_STAYS: Duration = Duration::from_secs(2);
/// TV mode fits this many points on the screen, whatever its size, so that it can be read from a sofa.
const TV: egui::Vec2 = egui::vec2(900.0, 620.0);
/// egui moves the focus once in a pass, and a new page takes two more to settle on where it starts.
const PASSES_BETWEEN_KEYS: u8 = 2;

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
    pub library: &'a Library,
    pub title: &'a str,
    pub settings: &'a Settings,
    pub snapshot: &'a Snapshot,
    pub play: Play,
    /// What the debugger has halted the console for.
    pub halt: Option<&'a str>,
    pub page: Option<Page>,
    /// The moment at which the game was left, while the player is asked whether to go back to it.
    pub offer: Option<&'a Saved>,
    /// The demo is playing for someone who has no library yet.
    pub welcome: bool,
    /// When the game was started.
    pub started: f64,
    pub fullscreen: bool,
    pub show_keypad: bool,
    /// If the performance overlay is on.
    pub meter: Option<&'a Meter>,
    pub pace: Pace,
    pub slot: u8,
    pub hands: Hands<'a>,
    pub parameters: &'a [Parameter],
    pub preset_is_loading: bool,
}

/// What the players are doing. [`crate::input::Input`] tells of each.
#[derive(Default)]
pub struct Hands<'a> {
    pub lit: Buttons,
    pub wheel: Option<Buttons>,
    pub listening: Option<(&'static Role, f64)>,
    pub pad_names: [Option<&'a str>; MAX_PLAYERS],
    pub by_gamepad: bool,
}

impl View<'_> {
    fn is_tv(&self) -> bool {
        self.settings.config.interface.tv
    }

    fn is_covered(&self) -> bool {
        self.page.is_some() || self.offer.is_some() || self.host.question.is_some()
    }

    fn bindings(&self) -> &Bindings {
        self.settings.bindings(Scope::Game)
    }
}

pub struct Ui {
    context: egui::Context,
    screens: Screens,
    /// With whether it is up to date.
    #[cfg(target_os = "macos")]
    bar: (mac::Bar, bool),
    notices: Notices,
    events: VecDeque<egui::Event>,
    /// The passes that must come before the next key.
    resting: u8,
    /// The theme's file that was read last, and what it held.
    custom: (Option<PathBuf>, Custom),
    /// Where the browser was last.
    browsed: Option<PathBuf>,
    scale: f32,
    is_typing: bool,
    pointer_until: Instant,
    /// When it wants to be drawn again, whatever the game does.
    redraw_at: f64,
}

impl Ui {
    pub fn new(notices: Notices) -> Self {
        let context = egui::Context::default();
        context.add_font_provider(Arc::new(SystemFontProvider::new()));
        context.options_mut(|options| options.zoom_with_keyboard = false);
        theme::apply(&context, theme::DARK);
        Self {
            screens: Screens::new(&context, notices.clone()),
            #[cfg(target_os = "macos")]
            bar: Default::default(),
            context,
            notices,
            events: VecDeque::new(),
            resting: 0,
            custom: Default::default(),
            browsed: dirs::home_dir(),
            scale: 1.0,
            is_typing: false,
            pointer_until: Instant::now(),
            redraw_at: 0.0,
        }
    }

    pub fn context(&self) -> egui::Context {
        self.context.clone()
    }

    /// Returns whether the event is the interface's alone. It has the keys while it covers the game, and so does an
    /// open menu or a box that is being typed in. Releases always reach the game, so that no button sticks.
    pub fn handle(&mut self, event: &Event, window: &Window, has_keys: bool) -> bool {
        let (in_menu, is_press) =
            (egui::Popup::is_any_open(&self.context), matches!(event, Event::KeyDown { .. }));
        if is_press && !(has_keys || in_menu || self.is_typing) {
            return false;
        }
        self.events.extend(events::modifiers(event).map(egui::Event::ModifiersChanged));
        let Some(translated) = events::translate(event, window, self.scale) else { return false };
        if event.is_mouse() {
            self.pointer_until = Instant::now() + POINTER_STAYS;
        }
        self.screens.by_keys =
            is_press || self.screens.by_keys && !matches!(event, Event::MouseButtonDown { .. });
        // A box has no use for the function keys or for Ctrl+Q, so those stay hotkeys.
        let is_hotkey = matches!(translated, egui::Event::Key { key, modifiers, .. } if key == Key::Q && modifiers.command || (Key::F1..=Key::F35).contains(&key));
        self.events.push_back(translated);
        self.redraw_in(Duration::ZERO);
        is_press && (in_menu || self.is_typing && !is_hotkey)
    }

    /// A key that a gamepad stands for.
    pub fn press(&mut self, key: Key) {
        let event = |pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        };
        self.events.extend([event(true), event(false)]);
        self.redraw_in(Duration::ZERO);
    }

    pub fn browse(&mut self, errand: Errand) {
        self.screens.pages.browser = Some(Browser::new(errand, self.browsed.clone()));
    }

    pub fn is_browsing(&self) -> bool {
        self.screens.pages.browser.is_some()
    }

    pub fn stop_browsing(&mut self) {
        self.screens.pages.browser = None;
    }

    /// Something in the app has changed, besides the game's picture.
    pub fn refresh(&mut self) {
        #[cfg(target_os = "macos")]
        {
            self.bar.1 = false;
        }
        self.redraw_in(Duration::ZERO);
    }

    /// What has been chosen from the system's own menu bar.
    #[cfg(target_os = "macos")]
    pub fn chosen(&self) -> impl Iterator<Item = Action> {
        self.bar.0.chosen()
    }

    pub fn toast(&mut self, notice: Notice) {
        self.screens.toasts.add(notice);
        self.redraw_in(Duration::ZERO);
    }

    /// The GPU has been lost, and the textures with it.
    pub fn forget_images(&mut self) {
        self.screens.images.forget();
    }

    pub fn redraw_at(&self) -> f64 {
        self.redraw_at
    }

    pub fn redraw_in(&mut self, delay: Duration) {
        self.redraw_at = clock::now() + delay.as_secs_f64();
    }

    pub fn redraw_by(&mut self, time: f64) {
        self.redraw_at = self.redraw_at.min(time);
    }

    /// Whether some input has not been acted on yet.
    pub fn is_behind(&self) -> bool {
        !self.events.is_empty() || self.resting > 0
    }

    pub fn wants_pointer(&self) -> bool {
        Instant::now() < self.pointer_until || self.context.any_popup_open()
    }

    /// Whether a click would be the interface's.
    pub fn has_pointer(&self) -> bool {
        self.context.is_pointer_over_egui() || self.context.any_popup_open()
    }

    pub fn build(&mut self, window: &Window, view: &View) -> (Scene, Vec<Action>) {
        self.dress(window, &view.settings.config.interface);
        #[cfg(target_os = "macos")]
        if !std::mem::replace(&mut self.bar.1, true) {
            let menus = menu::menus(view).map(|(title, items)| (title, items(view)));
            self.bar.0.replace(menus).unwrap_or_else(|error| self.notices.error(error));
        }
        let (mut input, mut actions, mut game_area) =
            (input(window, self.scale), Vec::new(), egui::Rect::ZERO);
        input.events = self.next_events();
        let has_pointer = self.wants_pointer() || self.has_pointer();
        let output = self.context.run_ui(input, |ui| {
            game_area = self.screens.show(ui, view, has_pointer, &mut actions);
            if let Some(left) = self.pointer_until.checked_duration_since(Instant::now()) {
                ui.request_repaint_after(left);
            }
        });
        self.browsed =
            self.screens.pages.browser.as_ref().map_or(self.browsed.take(), |browser| browser.folder.clone());

        let delay = output.viewport_output[&egui::ViewportId::ROOT].repaint_delay;
        self.redraw_in(if self.is_behind() { Duration::ZERO } else { delay });
        serve(window, &output.platform_output, &mut self.is_typing);
        (scene(&self.context, output, game_area), actions)
    }

    /// All that has come, up to a key that moves the focus or a click. egui would take the pointer's later place for
    /// the click's, if the window were slow to draw.
    fn next_events(&mut self) -> Vec<egui::Event> {
        let is_key =
            |event: &egui::Event| !self.is_typing && matches!(event, egui::Event::Key { pressed: true, .. });
        let is_click = |event: &egui::Event| matches!(event, egui::Event::PointerButton { .. });
        let last = self.events.iter().position(|event| is_key(event) || is_click(event));
        let (end, resting) = match last {
            Some(key) if is_key(&self.events[key]) && self.resting == 0 => (key + 1, PASSES_BETWEEN_KEYS),
            Some(last) => (last + usize::from(is_click(&self.events[last])), self.resting.saturating_sub(1)),
            None => (self.events.len(), self.resting.saturating_sub(1)),
        };
        self.resting = resting;
        self.events.drain(..end).collect()
    }

    /// Follows the settings for size and colours.
    fn dress(&mut self, window: &Window, interface: &Interface) {
        let (width, height) = window.size_in_pixels();
        let fitted = (egui::vec2(width as f32, height as f32) / TV).min_elem().max(0.5);
        self.scale = if interface.tv { fitted } else { window.display_scale() }
            * interface.scale_percent as f32
            / 100.0;
        if self.custom.0 != interface.theme_file {
            let read = interface.theme_file.as_deref().map(Custom::read).transpose();
            self.custom = (
                interface.theme_file.clone(),
                read.map_err(|error| self.notices.error(error)).ok().flatten().unwrap_or_default(),
            );
        }
        let is_light = interface.theme == Theme::Light
            || interface.theme == Theme::System
                && matches!(VideoSubsystem::get_system_theme(), SystemTheme::Light);
        let colours = if is_light { theme::LIGHT } else { theme::DARK }.with(&self.custom.1);
        if colours != theme::of(&self.context) {
            theme::apply(&self.context, colours);
        }
    }
}

/// All that the window shows while the emulation thread is slow to answer.
pub fn spinner(context: &egui::Context, window: &Window) -> Scene {
    let output = context.run_ui(input(window, context.pixels_per_point()), |ui| {
        let place = egui::Rect::from_center_size(ui.content_rect().center(), egui::Vec2::splat(48.0));
        egui::Spinner::new().color(theme::DARK.accent).paint_at(ui, place);
    });
    scene(context, output, egui::Rect::ZERO)
}

/// Does what egui asks of the system.
pub fn serve(window: &Window, output: &egui::PlatformOutput, was_typing: &mut bool) {
    let (video, is_typing) = (window.subsystem(), output.ime.is_some());
    match (std::mem::replace(was_typing, is_typing), is_typing) {
        (false, true) => video.text_input().start(window),
        (true, false) => video.text_input().stop(window),
        _ => {}
    }
    for command in &output.commands {
        if let egui::OutputCommand::CopyText(text) = command {
            video.clipboard().set_clipboard_text(text).unwrap_or_else(|error| log::warn!("{error}"));
        }
    }
}

fn drop_focus(context: &egui::Context) {
    context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
}

/// egui's input with no events.
pub fn input(window: &Window, scale: f32) -> egui::RawInput {
    let (width, height) = window.size_in_pixels();
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width as f32, height as f32) / scale);
    let mut input =
        egui::RawInput { screen_rect: Some(screen), time: Some(clock::now()), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    input
}

pub fn scene(context: &egui::Context, output: egui::FullOutput, game_area: egui::Rect) -> Scene {
    let text = |shape: &egui::epaint::ClippedShape| match &shape.shape {
        egui::Shape::Text(text) if shape.clip_rect.contains(text.pos) => Some(text.galley.clone()),
        _ => None,
    };
    let (pixels_per_point, texts) =
        (output.pixels_per_point, output.shapes.iter().filter_map(text).collect());
    let meshes = context.tessellate(output.shapes, pixels_per_point);
    Scene { meshes, texts, textures: output.textures_delta, pixels_per_point, game_area }
}

#[cfg(test)]
mod tests;
