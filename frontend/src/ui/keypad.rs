//! The twelve keys, for those who do not have them: on the screen for a mouse, and on a wheel for a stick.

use std::f32::consts::TAU;

use egui::{Align2, Area, Color32, Id, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use onca_core::Buttons;

use super::kit::{Kit, RADIUS, write};
use super::overlay::{INSET, sign};
use super::theme::LARGE;
use crate::action::Action;
use crate::input::roles::{KEYPAD, Role, WHEEL};

/// About the shape of the cards that came with games.
const CARD: Vec2 = vec2(180.0, 256.0);
/// On those, the keys lie under a band with the game's name.
const BAND: f32 = 0.2;
const WHEEL_RADIUS: f32 = 110.0;

pub fn on_screen(ui: &Ui, kit: &mut Kit) {
    let card =
        kit.view.settings.config.controls.overlay.as_ref().and_then(|path| kit.images.file(path, None));
    Area::new(Id::unique("keypad")).anchor(Align2::RIGHT_BOTTOM, Vec2::splat(-INSET)).show(ui, |ui| {
        let keys = vec2(CARD.x, CARD.y * (1.0 - BAND));
        let (whole, _) = ui.allocate_exact_size(if card.is_some() { CARD } else { keys }, Sense::hover());
        ui.painter().rect_filled(whole, RADIUS + 4.0, kit.colours.background.gamma_multiply(0.9));
        card.iter()
            .for_each(|card| egui::Image::from_texture(card).corner_radius(RADIUS + 4.0).paint_at(ui, whole));
        let keys = Align2::LEFT_BOTTOM.anchor_size(whole.left_bottom(), keys).shrink(5.0);
        for (place, key) in KEYPAD.into_iter().enumerate() {
            let (size, label) = (keys.size() / vec2(3.0, 4.0), Role::of_button(key).label);
            let cap =
                Rect::from_min_size(keys.min + size * vec2((place % 3) as f32, (place / 3) as f32), size)
                    .shrink(3.0);
            let response = ui.interact(cap, ui.scope_id().with(place), Sense::CLICK);
            let is_down = response.is_pointer_button_down_on();
            kit.plate(
                ui,
                &response,
                label,
                if card.is_some() { Color32::from_black_alpha(1) } else { kit.colours.raised },
                RADIUS,
            );
            if is_down || kit.view.hands.lit.contains(key) {
                ui.painter().rect_stroke(
                    cap,
                    RADIUS,
                    Stroke::new(3.0, kit.colours.accent),
                    StrokeKind::Inside,
                );
            }
            if card.is_none() {
                write(
                    ui.painter(),
                    cap.center(),
                    Align2::CENTER_CENTER,
                    label,
                    (LARGE, kit.colours.text),
                    size.x,
                );
            }
            // Each drawing renews the tap, so the key stays down for as long as the mouse's button does.
            kit.actions.extend((is_down || response.clicked()).then_some(Action::Press(0, key)));
        }
    });
}

pub fn wheel(ui: &Ui, kit: &Kit, pointed: Buttons) {
    sign("wheel", Align2::CENTER_CENTER, Vec2::ZERO).show(ui, |ui| {
        let ((rect, _), colours) =
            (ui.allocate_exact_size(Vec2::splat(2.0 * WHEEL_RADIUS + 72.0), Sense::empty()), kit.colours);
        ui.painter().circle_stroke(
            rect.center(),
            WHEEL_RADIUS - 33.0,
            Stroke::new(66.0, colours.background.gamma_multiply(0.88)),
        );
        for (hour, key) in WHEEL.into_iter().enumerate() {
            let at = rect.center() + WHEEL_RADIUS * Vec2::angled((hour as f32 / 12.0 - 0.25) * TAU);
            let (fill, ink) = if key == pointed {
                (colours.accent, colours.background)
            } else {
                (colours.raised, colours.text)
            };
            let (response, label) = (
                ui.interact(
                    Rect::from_center_size(at, Vec2::splat(48.0)),
                    ui.scope_id().with(hour),
                    Sense::empty(),
                ),
                Role::of_button(key).label,
            );
            kit.plate(ui, &response, label, fill, 24.0);
            write(ui.painter(), at, Align2::CENTER_CENTER, label, (LARGE, ink), 48.0);
        }
    });
}
