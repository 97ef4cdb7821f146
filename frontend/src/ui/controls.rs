//! The controls window: the Jaguar's pad with the key and the gamepad button for each of its own, which light
//! up as they are pressed, and the hotkeys.

use egui::{Align2, FontId, Grid, Rect, RichText, Sense, Ui, Vec2, vec2};
use onca_core::Buttons;
use onca_core::controls::PORTS;

use super::{View, theme};
use crate::action::Action;
use crate::input::{gamepads, hotkeys, keyboard};

/// Each button's label, and its column and row in the drawing.
const LAYOUT: [(Buttons, &str, f32, f32); 21] = [
    (Buttons::UP, "Up", 0.5, 0.0),
    (Buttons::LEFT, "Left", 0.0, 1.0),
    (Buttons::RIGHT, "Right", 1.0, 1.0),
    (Buttons::DOWN, "Down", 0.5, 2.0),
    (Buttons::C, "C", 2.2, 0.4),
    (Buttons::B, "B", 3.2, 0.2),
    (Buttons::A, "A", 4.2, 0.0),
    (Buttons::PAUSE, "Pause", 2.7, 1.8),
    (Buttons::OPTION, "Option", 3.7, 1.8),
    (Buttons::KEY_1, "1", 1.1, 3.25),
    (Buttons::KEY_2, "2", 2.1, 3.25),
    (Buttons::KEY_3, "3", 3.1, 3.25),
    (Buttons::KEY_4, "4", 1.1, 4.25),
    (Buttons::KEY_5, "5", 2.1, 4.25),
    (Buttons::KEY_6, "6", 3.1, 4.25),
    (Buttons::KEY_7, "7", 1.1, 5.25),
    (Buttons::KEY_8, "8", 2.1, 5.25),
    (Buttons::KEY_9, "9", 3.1, 5.25),
    (Buttons::STAR, "*", 1.1, 6.25),
    (Buttons::KEY_0, "0", 2.1, 6.25),
    (Buttons::HASH, "#", 3.1, 6.25),
];
const CELL: Vec2 = vec2(70.0, 47.0);
const CELLS: Vec2 = vec2(5.2, 7.25);

pub fn window(ui: &Ui, view: &View, actions: &mut Vec<Action>) {
    let mut open = true;
    let room = ui.content_rect().with_min_y(super::MENU_HEIGHT);
    let window = egui::Window::new("Controls").open(&mut open).collapsible(false).resizable(false);
    window.constrain_to(room).anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| pad(ui, view.held.into_iter().collect()));
            ui.add_space(14.0);
            ui.vertical(|ui| keys_and_players(ui, view));
        });
    });
    actions.extend((!open).then_some(Action::ToggleControls));
}

fn pad(ui: &mut Ui, held: Buttons) {
    let (response, painter) = ui.allocate_painter(CELL * CELLS, Sense::hover());
    for (button, label, column, row) in LAYOUT {
        let cap = Rect::from_min_size(response.rect.min + CELL * vec2(column, row), CELL).shrink(2.0);
        let (fill, colours) = if held.contains(button) {
            (theme::GOLD, [theme::BACKGROUND; 3])
        } else {
            (theme::RAISED, [theme::TEXT, theme::GOLD, theme::FAINT_TEXT])
        };
        painter.rect_filled(cap, 7, fill);
        let lines = [
            (label.to_owned(), 14.0, -12.0),
            (keyboard::key_name(button), 11.0, 1.5),
            (gamepads::control_name(button), 11.0, 13.0),
        ];
        for ((text, size, drop), colour) in lines.into_iter().zip(colours) {
            let at = cap.center() + vec2(0.0, drop);
            painter.text(at, Align2::CENTER_CENTER, text, FontId::proportional(size), colour);
        }
    }
    ui.horizontal(|ui| {
        ui.small("Jaguar");
        ui.label(RichText::new("Keyboard").small().color(theme::GOLD));
        ui.label(RichText::new("Gamepad (South is the lowest face button)").small().weak());
    });
}

fn keys_and_players(ui: &mut Ui, view: &View) {
    ui.set_width(205.0);
    Grid::new("hotkeys").spacing([12.0, 3.0]).show(ui, |ui| {
        for hotkey in hotkeys::HOTKEYS {
            ui.colored_label(theme::GOLD, hotkey.name());
            ui.label(hotkey.help);
            ui.end_row();
        }
    });
    ui.separator();
    // A Team Tap's empty sockets would make the window too tall.
    let players =
        view.pad_names.into_iter().enumerate().filter(|(player, name)| *player < PORTS || name.is_some());
    for (player, name) in players {
        let device = name.unwrap_or(if player == 0 { "the keyboard" } else { "plug in a gamepad" });
        ui.add(egui::Label::new(RichText::new(format!("Player {}: {device}", player + 1)).weak()).truncate());
    }
}
