//! The library: a wall of covers. Only those in view are laid out, and the whole wall is one stop for the focus.

use egui::{
    Align, Color32, EventFilter, FocusDirection, Key, Layout, Rect, Response, ScrollArea, Sense, Stroke,
    StrokeKind, Ui, Vec2, vec2,
};

use crate::action::{Action, Errand};
use crate::input::navigation::{LEAPS, MARK};
use crate::library::{Entry, Shelf};
use crate::ui::kit::{CAPTION, GAP, Kit, RADIUS, Weight, star};
use crate::ui::questions::answers;

const NARROWEST: f32 = 184.0;
const SPACING: f32 = 1.5 * GAP;

#[derive(Default)]
pub struct Shelves {
    shelf: Shelf,
    search: String,
    /// The places in the library of the games that are shown, and what they were chosen by.
    games: Vec<usize>,
    chosen_by: Option<(u64, Shelf, String)>,
    cursor: usize,
}

impl Shelves {
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let library = kit.view.library;
        if library.games.is_empty() {
            return empty(ui, kit);
        }
        let chip = ui.horizontal(|ui| self.head(ui, kit)).inner;
        let by = (library.revision, self.shelf, self.search.clone());
        if let old = self.chosen_by.replace(by.clone())
            && old != Some(by)
        {
            self.games = library.select(self.shelf, &self.search);
            let is_same_shelf =
                old.is_some_and(|(_, shelf, search)| shelf == self.shelf && search == self.search);
            self.cursor = if is_same_shelf { self.cursor.min(self.games.len().saturating_sub(1)) } else { 0 };
        }
        if self.games.is_empty() {
            chip.inspect(|chip| kit.start_at(chip));
            ui.add_space(ui.available_height() / 4.0);
            let advice = match self.shelf {
                _ if !self.search.is_empty() => "No game here has all of those words in its name.",
                Shelf::Favourites => "Mark a game with its star, and it will be here.",
                _ => "The games that you play will be here.",
            };
            return kit.message(ui, "Nothing to show", advice);
        }
        self.wall(ui, kit);
    }

    fn head(&mut self, ui: &mut Ui, kit: &mut Kit) -> Option<Response> {
        let chip = kit.chips(
            ui,
            &mut self.shelf,
            &[(Shelf::All, "All"), (Shelf::Recent, "Recent"), (Shelf::Favourites, "Favourites")],
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            kit.act(&kit.button(ui, "Add a folder…", Weight::Plain), || Action::Choose(Errand::Folder));
            kit.search_box(ui, &mut self.search);
            let count = match (kit.view.library.progress, self.games.len()) {
                (Some((done, all)), _) => format!("Looking at file {done} of {all}"),
                (None, 1) => "1 game".into(),
                (None, count) => format!("{count} games"),
            };
            if ui.available_width() > 60.0 {
                ui.add(egui::Label::new(egui::RichText::new(count).weak()).truncate());
            }
        });
        chip
    }

    fn wall(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let (games, room) = (&kit.view.library.games, ui.available_rect_before_wrap());
        let columns = ((room.width() + SPACING) / (NARROWEST + SPACING)).max(1.0) as usize;
        let width = (room.width() + SPACING) / columns as f32 - SPACING;
        let size = vec2(width, width * 0.75 + CAPTION);
        // As a thin strip along its top, so that the focus comes to it from the head and goes back there.
        let focus = ui.interact(
            room.with_max_y(room.top() + 1.0),
            ui.scope_id().with("wall"),
            Sense::focusable_noninteractive(),
        );
        let focus = focus.accessible_name("Games");
        kit.start_at(&focus);
        let before = self.cursor;
        self.follow_keys(&focus, kit, columns);

        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, visible| {
            let (origin, pitch) = (ui.min_rect().min, size + Vec2::splat(SPACING));
            let place = |at: usize| {
                Rect::from_min_size(origin + pitch * vec2((at % columns) as f32, (at / columns) as f32), size)
            };
            ui.set_height(self.games.len().div_ceil(columns) as f32 * pitch.y);
            if self.cursor != before || focus.has_focus() && kit.focus_is_new && kit.shows_focus {
                ui.scroll_to_rect(place(self.cursor).expand(2.0 * SPACING), None);
            }
            let (first, end) = (
                (visible.top() / pitch.y) as usize * columns,
                (visible.bottom() / pitch.y).ceil() as usize * columns,
            );
            for at in first..end.min(self.games.len()) {
                card(
                    ui,
                    kit,
                    &games[self.games[at]],
                    place(at),
                    at == self.cursor && focus.has_focus() && kit.shows_focus,
                );
            }
        });
    }

    fn follow_keys(&mut self, focus: &Response, kit: &mut Kit, columns: usize) {
        let (games, last) = (&kit.view.library.games, self.games.len() - 1);
        let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        focus.ctx.memory_mut(|memory| memory.set_focus_lock_filter(focus.id, filter));
        let pressed = |key| focus.has_focus() && focus.ctx.input(|input| input.key_pressed(key));
        let game = &games[self.games[self.cursor]];
        if pressed(Key::Enter) {
            kit.actions.push(Action::Open(Some(game.path.clone())));
        }
        if kit.offers(focus, MARK, "Favourite") {
            kit.actions.push(Action::Favour(game.key.clone(), !game.played.favourite));
        }
        let initial = |at: usize| games[self.games[at]].title.chars().flat_map(char::to_lowercase).next();
        let starts_a_letter = |at: &usize| *at == 0 || initial(*at) != initial(at - 1);
        self.cursor = match self.cursor {
            at if kit.offers(focus, LEAPS[0], "Letters") => (0..at).rfind(starts_a_letter).unwrap_or(0),
            at if pressed(LEAPS[1]) => (at + 1..=last).find(starts_a_letter).unwrap_or(last),
            at if pressed(Key::ArrowLeft) => at.saturating_sub(1),
            at if pressed(Key::ArrowRight) => (at + 1).min(last),
            at if pressed(Key::ArrowDown) && at / columns < last / columns => (at + columns).min(last),
            at if pressed(Key::ArrowUp) && at >= columns => at - columns,
            at if pressed(Key::ArrowUp) => {
                focus.ctx.memory_mut(|memory| memory.move_focus(FocusDirection::Up));
                at
            }
            at => at,
        };
    }
}

fn card(ui: &mut Ui, kit: &mut Kit, game: &Entry, rect: Rect, has_cursor: bool) {
    let response = ui.interact(rect, ui.scope_id().with(&game.path), Sense::CLICK);
    kit.plate(ui, &response, &game.title, kit.colours.surface, RADIUS);
    let note = match (game.played.seconds, &game.detail[..]) {
        (60.., _) => format!("Played for {}", hours(game.played.seconds)),
        (_, "") => game.path.file_name().unwrap_or_default().display().to_string(),
        (_, detail) => detail.to_owned(),
    };
    let picture = kit.images.game(game, kit.view.host.folder());
    kit.tile(ui, rect, picture.as_ref(), "", [&game.title, &note]);
    if has_cursor {
        ui.painter().rect_stroke(rect, RADIUS, Stroke::new(3.0, kit.colours.accent), StrokeKind::Inside);
    }
    kit.act(&response, || Action::Open(Some(game.path.clone())));

    if game.played.favourite || response.contains_pointer() {
        let corner = Rect::from_center_size(rect.right_top() + vec2(-24.0, 24.0), Vec2::splat(28.0));
        let mark = ui.interact(corner, response.id.with("star"), Sense::CLICK);
        kit.plate(ui, &mark, "Favourite", Color32::from_black_alpha(190), 14.0);
        star(
            ui.painter(),
            corner.center(),
            if game.played.favourite { crate::ui::theme::DARK.accent } else { Color32::GRAY },
        );
        kit.act(&mark, || Action::Favour(game.key.clone(), !game.played.favourite));
    }
    response.on_hover_text(game.path.display().to_string());
}

/// Players count their time in hours, however many there are.
fn hours(seconds: u64) -> String {
    if seconds < 2 * 3600 { format!("{} min", seconds / 60) } else { format!("{} hours", seconds / 3600) }
}

fn empty(ui: &mut Ui, kit: &mut Kit) {
    ui.add_space(((ui.available_height() - 320.0) / 2.0).max(0.0));
    let (heading, text) = match kit.view.library.progress {
        Some((done, all)) if all > 0 => ("Looking for games", format!("File {done} of {all}")),
        _ if kit.view.settings.config.library.folders.is_empty() => (
            "Where are your games?",
            "Show Onca their folder, and they will all be here. It needs no BIOS file.".into(),
        ),
        _ => (
            "No games were found",
            "Onca plays cartridges, programs and disc images, also from zip and 7z archives.".into(),
        ),
    };
    kit.message(ui, heading, &text);
    answers(
        ui,
        kit,
        [
            ("Add a folder of games", Action::Choose(Errand::Folder)),
            ("Open one game", Action::Choose(Errand::Game)),
            ("Play the demo", Action::Open(None)),
            ("Quit", Action::Quit),
        ],
    );
}
