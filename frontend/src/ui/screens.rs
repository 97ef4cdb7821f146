//! All that is on the screen besides the game, laid out with no thought of the window that it is in.

use egui::{Id, Rect, Ui};

use super::images::Images;
use super::kit::Kit;
use super::overlay::{self, Toasts};
use super::pages::Pages;
use super::{MENU_HEIGHT, View, keypad, menu, performance, theme};
use crate::action::Action;
use crate::notice::Notices;

pub struct Screens {
    pub pages: Pages,
    pub toasts: Toasts,
    pub images: Images,
    /// Whether a key or a gamepad has been used in the menus since the mouse was.
    pub by_keys: bool,
    focused: Option<Id>,
}

impl Screens {
    pub fn new(context: &egui::Context, notices: Notices) -> Self {
        let (pages, toasts, images) =
            (Pages::default(), Toasts::default(), Images::new(context.clone(), notices));
        Self { pages, toasts, images, by_keys: false, focused: None }
    }

    /// Returns the part of the window that is left for the game. In fullscreen the menu bar comes and goes with the
    /// pointer, over the picture, which must not move for it.
    pub fn show(&mut self, ui: &mut Ui, view: &View, has_pointer: bool, actions: &mut Vec<Action>) -> Rect {
        self.images.tend();
        let (screen, is_covered) = (ui.content_rect(), view.is_covered() || self.pages.browser.is_some());
        let has_bar = MENU_HEIGHT > 0.0
            && !view.is_tv()
            && (!view.fullscreen || view.play.paused || has_pointer || is_covered);
        let area =
            screen.with_min_y(if has_bar && (!view.fullscreen || is_covered) { MENU_HEIGHT } else { 0.0 });
        let focused = ui.memory(|memory| memory.focused());
        let kit = &mut Kit {
            view,
            colours: theme::of(ui),
            images: &mut self.images,
            actions,
            shows_focus: self.by_keys || view.is_tv() || view.hands.by_gamepad,
            takes_focus: true,
            focus_is_new: std::mem::replace(&mut self.focused, focused) != focused,
            hints: Vec::new(),
        };
        if !is_covered {
            overlay::over_the_game(ui, kit, area);
            view.meter.inspect(|meter| performance::overlay(ui, view, meter));
            view.hands.wheel.inspect(|&pointed| keypad::wheel(ui, kit, pointed));
            if view.show_keypad {
                keypad::on_screen(ui, kit);
            }
        }
        if has_bar {
            menu::bar(ui, view, kit.actions);
        }
        let game_area = self.pages.show(ui, kit, area);
        self.toasts.show(ui);
        if ui.memory(|memory| memory.focused()) != focused {
            ui.request_repaint();
        }
        game_area
    }
}
