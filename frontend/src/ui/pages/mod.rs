//! The screens that take the place of the game, the tabs above them, and the gamepad's hints below.

mod cheats;
mod controls;
mod game;
mod library;
mod rows;
mod settings;
mod states;
mod textures;

use egui::{Align, Align2, Key, Layout, Rect, Sense, Ui, UiBuilder, Vec2, vec2};

use super::browser::Browser;
use super::kit::{GAP, Kit, LINE, Weight, write};
use super::theme::SMALL;
use super::{drop_focus, questions};
use crate::action::{Action, Page};
use crate::input::navigation::{CLEAR, LEAPS, MARK, TABS};
use crate::settings::Scope;

const MARGIN: f32 = 20.0;
const FOOT: f32 = 36.0;
/// Lines that are any longer are hard to follow.
const WIDEST: f32 = 900.0;
/// The Picture page's, which leaves the rest to the game.
const SIDE_PANEL: f32 = 480.0;

/// No more fit across the smallest window, so the Textures page is opened from the menu.
const PAGES: [(Page, &str); 7] = [
    (Page::Library, "Library"),
    (Page::Game, "Game"),
    (Page::States, "States"),
    (Page::Cheats, "Cheats"),
    (Page::Controls, "Controls"),
    (Page::Picture, "Picture"),
    (Page::Settings, "Settings"),
];

#[derive(Default)]
pub struct Pages {
    pub browser: Option<Browser>,
    library: library::Shelves,
    cheats: cheats::Draft,
    textures: textures::Listing,
    controls: controls::Part,
    settings: settings::Filter,
    /// Which settings are being changed.
    scope: Scope,
    /// What was on the screen last.
    shown: Option<(Option<Page>, bool, bool, bool)>,
}

impl Pages {
    /// Returns what is left of `area` for the game.
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit, area: Rect) -> Rect {
        let view = kit.view;
        let now = (view.page, self.browser.is_some(), view.offer.is_some(), view.host.question.is_some());
        if self.shown.replace(now) != Some(now) {
            drop_focus(ui);
        }
        if now == (None, false, false, false) {
            return area;
        }
        if !view.host.has_game() {
            self.scope = Scope::All;
        }
        let is_free = !ui.any_popup_open() && view.hands.listening.is_none();
        let is_typing = ui
            .memory(|memory| memory.focused())
            .is_some_and(|id| egui::TextEdit::load_state(ui, id).is_some());
        if is_free && ui.input(|input| input.key_pressed(Key::Escape)) && !is_typing {
            kit.actions.push(Action::Back);
        }

        let page = view.page.filter(|_| now == (view.page, false, false, false));
        let has_hints = view.is_tv() || view.hands.by_gamepad;
        let (rest, foot) = area.split_top_bottom_at_y(area.bottom() - if has_hints { FOOT } else { 0.0 });
        let (head, body) = rest
            .split_top_bottom_at_y(rest.top() + if page.is_some() { LINE + 2.0 * GAP + 4.0 } else { MARGIN });
        let (game, panel, width) = match page {
            Some(Page::Picture) if view.host.has_game() => {
                let (game, panel) =
                    body.split_left_right_at_x(body.right() - SIDE_PANEL.min(body.width() * 0.7));
                (game, panel, SIDE_PANEL)
            }
            Some(Page::Game) => (area, body, WIDEST),
            Some(Page::Library) => (Rect::ZERO, body, f32::INFINITY),
            _ => (Rect::ZERO, body, WIDEST),
        };
        // On the Game page, the game shows through.
        let fill = kit.colours.background.gamma_multiply(if game == area { 0.93 } else { 1.0 });
        ui.painter().rect_filled(panel, 0, fill);
        [head, foot].into_iter().for_each(|bar| _ = ui.painter().rect_filled(bar, 0, kit.colours.background));

        if let Some(page) = page {
            ui.painter().hline(head.x_range(), head.bottom(), (1.0, kit.colours.raised));
            tabs(&mut part(ui, "tabs", head.shrink2(vec2(MARGIN, GAP + 2.0))), kit, page);
        }
        let inside = Rect::from_center_size(
            panel.center(),
            vec2(width.min(panel.width() - 2.0 * MARGIN), panel.height()),
        );
        let inside = &mut part(ui, now, inside.with_min_y(inside.top() + 1.5 * GAP));
        inside.shrink_clip_rect(panel);
        self.body(inside, kit);
        if has_hints {
            kit.hints.extend(page.map(|_| (TABS[0], "Pages")));
            hints(ui, kit, foot);
        }
        game
    }

    fn body(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let view = kit.view;
        match (&mut self.browser, &view.host.question, &view.offer, view.page) {
            (Some(browser), ..) => {
                let has_chosen = browser.show(ui, kit);
                self.browser.take_if(|_| has_chosen);
            }
            (_, Some(save), ..) => questions::byte_order(ui, kit, save),
            (.., Some(left), _) => questions::resume(ui, kit, left),
            (.., Some(Page::Library)) => self.library.show(ui, kit),
            (.., Some(Page::Game)) => game::show(ui, kit),
            (.., Some(Page::States)) => states::show(ui, kit),
            (.., Some(Page::Cheats)) => self.cheats.show(ui, kit),
            (.., Some(Page::Textures)) => self.textures.show(ui, kit),
            (.., Some(Page::Controls)) => controls::show(ui, kit, &mut self.controls, &mut self.scope),
            (.., Some(Page::Picture)) => settings::picture(ui, kit, &mut self.scope),
            (.., Some(Page::Settings)) => self.settings.show(ui, kit, &mut self.scope),
            (.., None) => {}
        }
    }
}

impl Page {
    pub fn needs_a_game(self) -> bool {
        matches!(self, Self::Game | Self::States | Self::Cheats | Self::Textures)
    }
}

fn part(ui: &mut Ui, id: impl egui::AsIdSalt, rect: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(id).max_rect(rect));
    part.spacing_mut().item_spacing = Vec2::splat(GAP);
    part.spacing_mut().interact_size.y = LINE;
    part
}

fn tabs(ui: &mut Ui, kit: &mut Kit, page: Page) {
    let has_game = kit.view.host.has_game();
    let (pages, mut chosen): (Vec<_>, _) =
        (PAGES.into_iter().filter(|(page, _)| has_game || !page.needs_a_game()).collect(), page);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        // These have keys of their own, and the focus would stray to them from the line below.
        kit.takes_focus = false;
        kit.chips(ui, &mut chosen, &pages);
        kit.takes_focus = !has_game;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match (has_game, kit.view.is_tv()) {
            (true, _) => {
                let label = if ui.available_width() > 170.0 { "Back to the game" } else { "Play" };
                kit.act(&kit.button(ui, label, Weight::Plain), || Action::Show(None));
            }
            (false, true) => kit.act(&kit.button(ui, "Quit", Weight::Plain), || Action::Quit),
            _ => {}
        });
    });
    kit.takes_focus = true;
    let at = pages.iter().position(|&(known, _)| known == page).unwrap_or(0);
    for (key, step) in TABS.into_iter().zip([pages.len() - 1, 1]) {
        if ui.input(|input| input.key_pressed(key)) {
            chosen = pages[(at + step) % pages.len()].0;
        }
    }
    kit.actions.extend((chosen != page).then_some(Action::Show(Some(chosen))));
}

/// Face buttons are drawn by their places, because makers disagree about the letters.
fn hints(ui: &mut Ui, kit: &Kit, foot: Rect) {
    let (painter, colours, mut at) = (ui.painter(), kit.colours, foot.left_center() + vec2(MARGIN, 0.0));
    painter.hline(foot.x_range(), foot.top(), (1.0, colours.raised));
    let faces = [(Key::Enter, Vec2::DOWN), (Key::Escape, Vec2::RIGHT), (CLEAR, Vec2::LEFT), (MARK, Vec2::UP)];
    for &(key, hint) in [(Key::Enter, "Choose"), (Key::Escape, "Back")].iter().chain(&kit.hints) {
        if faces.iter().any(|&(face, _)| face == key) {
            for (face, way) in faces {
                painter.circle_filled(
                    at + vec2(10.0, 0.0) + 6.5 * way,
                    3.8,
                    if face == key { colours.accent } else { colours.raised },
                );
            }
            at.x += 20.0;
        } else {
            let name = if key == LEAPS[0] { "L2 R2" } else { "L1 R1" };
            at.x =
                write(painter, at, Align2::LEFT_CENTER, name, (SMALL, colours.accent), f32::INFINITY).right();
        }
        let text = write(
            painter,
            at + vec2(GAP, 0.0),
            Align2::LEFT_CENTER,
            hint,
            (SMALL + 1.0, colours.text),
            f32::INFINITY,
        );
        ui.interact(text, ui.scope_id().with(hint), Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, hint));
        at.x = text.right() + 3.0 * GAP;
    }
}
