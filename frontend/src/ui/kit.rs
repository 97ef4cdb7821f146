//! The parts that every page is made of. Each can be worked with a mouse, with the arrow keys, and so with a gamepad.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, EventFilter, FontId, Galley, Key, Margin, Painter, Pos2, Rect, Response, Role, Sense,
    Shape, Stroke, StrokeKind, TextEdit, TextureHandle, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::View;
use super::images::Images;
use super::theme::{BODY, Palette, SMALL};
use crate::action::Action;

pub const RADIUS: f32 = 8.0;
pub const GAP: f32 = 8.0;
/// The height of a button, and the room inside the ends of one or of a row.
pub const LINE: f32 = 34.0;
pub const PADDING: f32 = 14.0;
/// The text under a tile's picture.
pub const CAPTION: f32 = 50.0;
/// How much is kept in view beyond what has the focus. The focus can only move to what is nearer than the page's head.
const LOOK_AHEAD: f32 = 90.0;

pub struct Kit<'a> {
    pub view: &'a View<'a>,
    pub colours: Palette,
    pub images: &'a mut Images,
    pub actions: &'a mut Vec<Action>,
    /// Whether the focus is shown. It would puzzle someone who is using a mouse.
    pub shows_focus: bool,
    /// Whether buttons take it.
    pub takes_focus: bool,
    /// Whether it has just moved.
    pub focus_is_new: bool,
    /// What the keys that a gamepad stands for do just now, besides choosing and going back.
    pub hints: Vec<(Key, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    /// No plate until it is pointed at.
    Quiet,
    /// The one of several quiet ones that is in force.
    Selected,
    Plain,
    /// What the player most likely wants.
    Strong,
}

/// A line of a list: a name, a note under it, and room at its right.
pub struct Row {
    pub response: Response,
    pub room: Rect,
}

impl Kit<'_> {
    pub fn act(&mut self, response: &Response, action: impl FnOnce() -> Action) {
        self.actions.extend(response.clicked().then(action));
    }

    /// Gives this the focus if nothing has it.
    pub fn start_at(&self, response: &Response) {
        if response.ctx.memory(|memory| memory.focused().is_none()) && !response.ctx.any_popup_open() {
            response.request_focus();
            response.ctx.request_repaint();
        }
    }

    /// Whether a key is pressed while this has the focus. What it does is shown at the page's foot.
    pub fn offers(&mut self, response: &Response, key: Key, hint: &'static str) -> bool {
        self.hints.extend(response.has_focus().then_some((key, hint)));
        response.has_focus() && response.ctx.input(|input| input.key_pressed(key))
    }

    /// Names a widget, paints what is behind it, and keeps it in view while it has the focus.
    pub fn plate(&self, ui: &Ui, response: &Response, name: &str, fill: Color32, radius: f32) {
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        let hover = if fill == Color32::TRANSPARENT {
            self.colours.surface
        } else {
            fill.lerp_to_gamma(self.colours.text, 0.07)
        };
        ui.painter().rect_filled(response.rect, radius, if response.hovered() { hover } else { fill });
        if response.has_focus() && self.shows_focus {
            let colour = if fill == self.colours.accent { self.colours.text } else { self.colours.accent };
            ui.painter().rect_stroke(response.rect, radius, Stroke::new(2.5, colour), StrokeKind::Inside);
        }
        if response.has_focus() && self.focus_is_new {
            ui.scroll_to_rect(response.rect.expand2(vec2(0.0, LOOK_AHEAD)), None);
        }
    }

    pub fn button(&self, ui: &mut Ui, label: &str, weight: Weight) -> Response {
        let width = fitted(ui.painter(), label, BODY, f32::INFINITY).size().x + 2.0 * PADDING;
        self.sized_button(ui, label, weight, vec2(width, LINE))
    }

    pub fn sized_button(&self, ui: &mut Ui, label: &str, weight: Weight, size: Vec2) -> Response {
        let Palette { background, raised, text, faint, accent, .. } = self.colours;
        let (fill, ink) = match weight {
            Weight::Quiet => (Color32::TRANSPARENT, faint),
            Weight::Selected => (background.lerp_to_gamma(accent, 0.18), accent),
            Weight::Plain => (raised, text),
            Weight::Strong => (accent, background),
        };
        let response =
            ui.allocate_response(size, if self.takes_focus { Sense::click() } else { Sense::CLICK });
        self.plate(ui, &response, label, fill, RADIUS);
        write(ui.painter(), response.rect.center(), Align2::CENTER_CENTER, label, (BODY, ink), size.x - GAP);
        response
    }

    /// Quiet buttons, of which one is in force. Returns that one.
    pub fn chips<T: Copy + PartialEq>(
        &self,
        ui: &mut Ui,
        chosen: &mut T,
        choices: &[(T, &str)],
    ) -> Option<Response> {
        let mut in_force = None;
        for &(choice, label) in choices {
            let response =
                self.button(ui, label, if choice == *chosen { Weight::Selected } else { Weight::Quiet });
            if response.clicked() {
                *chosen = choice;
            }
            in_force = (choice == *chosen).then_some(response).or(in_force);
        }
        in_force
    }

    /// `room` is the width that is kept free of text.
    pub fn row(&self, ui: &mut Ui, id: impl egui::AsIdSalt, label: &str, note: &str, room: f32) -> Row {
        let (width, painter) = (ui.available_width() - room - 3.0 * PADDING, ui.painter().clone());
        let is_bare = note.is_empty();
        let note = painter.layout(note.to_owned(), FontId::proportional(SMALL), self.colours.faint, width);
        let height = if is_bare { 42.0 } else { 39.0 + note.size().y };
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let response = ui.interact(rect, ui.make_persistent_id(id), Sense::click());
        self.plate(ui, &response, label, self.colours.surface, RADIUS);
        let corner = rect.min + vec2(PADDING, if is_bare { 12.0 } else { 9.0 });
        write(&painter, corner, Align2::LEFT_TOP, label, (BODY, self.colours.text), width);
        painter.galley(corner + vec2(0.0, 21.0), note, self.colours.faint);
        Row {
            response,
            room: Rect::from_center_size(
                rect.right_center() - vec2(PADDING + room / 2.0, 0.0),
                vec2(room, 28.0),
            ),
        }
    }

    /// Text at a row's right end.
    pub fn value(&self, ui: &Ui, room: Rect, text: &str, colour: Color32) {
        write(ui.painter(), room.right_center(), Align2::RIGHT_CENTER, text, (BODY, colour), room.width());
    }

    /// A word in a row that a mouse can click by itself, and that ends at this point. A gamepad has a button for it.
    pub fn link(&self, ui: &Ui, row: &Response, end: Pos2, word: &str) -> bool {
        let size = fitted(ui.painter(), word, SMALL, f32::INFINITY).size() + Vec2::splat(12.0);
        let response =
            ui.interact(Align2::RIGHT_CENTER.anchor_size(end, size), row.id.with(word), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Link, true, word));
        let colour = if response.hovered() { self.colours.text } else { self.colours.accent };
        write(ui.painter(), response.rect.center(), Align2::CENTER_CENTER, word, (SMALL, colour), size.x);
        response.clicked()
    }

    pub fn switch(&self, ui: &Ui, room: Rect, on: bool) {
        let track = Align2::RIGHT_CENTER.anchor_size(room.right_center(), vec2(44.0, 24.0));
        let Palette { background, raised, faint, accent, .. } = self.colours;
        let (fill, knob, end) = if on {
            (accent, background, track.right() - 12.0)
        } else {
            (raised, faint, track.left() + 12.0)
        };
        ui.painter().rect_filled(track, 12.0, fill);
        ui.painter().circle_filled(pos2(end, track.center().y), 8.0, knob);
    }

    /// Returns where the mouse has put it, from 0 to 1.
    pub fn slider(&self, ui: &Ui, row: &Row, fraction: f32, text: &str) -> Option<f32> {
        let (track, painter) =
            (row.room.with_max_x(row.room.right() - 62.0).shrink2(vec2(7.0, 0.0)), ui.painter());
        let knob = pos2(egui::lerp(track.x_range(), fraction.clamp(0.0, 1.0)), track.center().y);
        let bar = Rect::from_center_size(track.center(), vec2(track.width(), 4.0));
        painter.rect_filled(bar, 2.0, self.colours.raised);
        painter.rect_filled(bar.with_max_x(knob.x), 2.0, self.colours.accent);
        painter.circle_filled(knob, 7.0, self.colours.accent);
        self.value(ui, row.room, text, self.colours.text);
        let response =
            ui.interact(track.expand(7.0), row.response.id.with("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, fraction.into(), text));
        response.interact_pointer_pos().map(|at| egui::remap_clamp(at.x, track.x_range(), 0.0..=1.0))
    }

    pub fn text_box(&self, ui: &mut Ui, text: &mut String, hint: &'static str, width: f32) -> Response {
        let edit = TextEdit::singleline(text).hint_text(hint).id_salt(hint).font(FontId::proportional(BODY));
        let filter = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
        ui.add_sized([width, LINE], edit.event_filter(filter).margin(Margin::symmetric(10, 8)))
            .accessible_name(hint)
    }

    /// A gamepad cannot type, so TV mode has none.
    pub fn search_box(&self, ui: &mut Ui, text: &mut String) {
        if !self.view.is_tv() {
            let response = self.text_box(ui, text, "Search", ui.available_width().clamp(80.0, 200.0));
            if ui.input(|input| input.modifiers.command && input.key_pressed(Key::F)) {
                response.request_focus();
            }
        }
    }

    /// The inside of a card: a picture with two lines under it. With no picture, `blank` is written in its place.
    pub fn tile(
        &self,
        ui: &Ui,
        rect: Rect,
        picture: Option<&TextureHandle>,
        blank: &str,
        [title, note]: [&str; 2],
    ) {
        let (frame, painter) =
            (rect.with_max_y(rect.bottom() - CAPTION + GAP / 2.0).shrink(5.0), ui.painter());
        match picture {
            Some(picture) => show_picture(ui, frame, picture),
            None => {
                painter.rect_filled(frame, RADIUS - 3.0, self.colours.background);
                write(
                    painter,
                    frame.center(),
                    Align2::CENTER_CENTER,
                    blank,
                    (BODY, self.colours.faint),
                    frame.width(),
                );
            }
        }
        let (corner, width) = (frame.left_bottom() + vec2(6.0, 7.0), frame.width() - 12.0);
        write(painter, corner, Align2::LEFT_TOP, title, (BODY, self.colours.text), width);
        write(painter, corner + vec2(0.0, 20.0), Align2::LEFT_TOP, note, (SMALL, self.colours.faint), width);
    }

    /// A heading and a sentence, in the middle of the width.
    pub fn message(&self, ui: &mut Ui, heading: &str, text: &str) {
        ui.vertical_centered(|ui| {
            ui.set_max_width(ui.available_width().min(460.0));
            ui.label(egui::RichText::new(heading).size(super::theme::LARGE));
            ui.label(egui::RichText::new(text).size(BODY).weak());
            ui.add_space(GAP);
        });
    }
}

/// Keeps the left and right arrows for a widget that has the focus, and returns which was pressed: -1, 0 or 1.
pub fn nudge(response: &Response) -> i32 {
    let filter = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
    response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let pressed = |key| i32::from(response.has_focus() && response.ctx.input(|input| input.key_pressed(key)));
    pressed(Key::ArrowRight) - pressed(Key::ArrowLeft)
}

/// One line of text, of this size and colour, cut short to fit a width.
pub fn write(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    (size, colour): (f32, Color32),
    width: f32,
) -> Rect {
    let galley = fitted(painter, text, size, width);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

fn fitted(painter: &Painter, text: &str, size: f32, width: f32) -> Arc<Galley> {
    let job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), Color32::PLACEHOLDER);
    painter.layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}

/// A picture of about the frame's shape fills it, as a game's own does. Any other is shown whole.
pub fn show_picture(ui: &Ui, frame: Rect, picture: &TextureHandle) {
    let size = picture.resolution_vec2();
    let fills = (picture.aspect_ratio() / frame.aspect_ratio()).ln().abs() < 0.15;
    let place = if fills {
        frame
    } else {
        Rect::from_center_size(frame.center(), size * (frame.size() / size).min_elem())
    };
    ui.painter().rect_filled(frame, RADIUS - 3.0, Color32::BLACK);
    egui::Image::from_texture(picture)
        .corner_radius(if fills { RADIUS - 3.0 } else { 0.0 })
        .paint_at(ui, place);
}

/// An arrow's head, which points this way.
pub fn chevron(painter: &Painter, at: Pos2, way: Vec2, colour: Color32) {
    let (along, across) = (2.5 * way, 5.0 * way.rot90());
    painter.add(Shape::line(
        vec![at - along + across, at + along, at - along - across],
        Stroke::new(1.8, colour),
    ));
}

pub fn star(painter: &Painter, at: Pos2, colour: Color32) {
    let point = |turn: usize, radius: f32| {
        at + radius * Vec2::angled((turn as f32 / 10.0 - 0.25) * std::f32::consts::TAU)
    };
    for arm in (0..10).step_by(2) {
        let corners = vec![point(arm, 9.5), point(arm + 3, 4.0), point(arm + 7, 4.0)];
        painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }
}

/// A length of time, to its largest unit.
fn roughly(seconds: u64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (count, unit) = units
        .into_iter()
        .find(|&(size, _)| seconds >= size)
        .map_or((seconds, "second"), |(size, unit)| (seconds / size, unit));
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

pub fn ago(time: std::time::SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() {
        ..60 => "Just now".into(),
        seconds => format!("{} ago", roughly(seconds)),
    }
}
