//! The Controls page: a picture of the pad to bind on, the hotkeys, and who plays with what.

use std::time::Duration;

use egui::{Align2, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use onca_core::{Buttons, controls};

use super::rows::{self, scope_and_reset};
use super::settings::{list, resets};
use crate::action::Action;
use crate::input::navigation::CLEAR;
use crate::input::roles::{KEYPAD, ROLES, Role};
use crate::settings::Scope;
use crate::settings::table::{self, Group};
use crate::ui::kit::{Kit, write};
use crate::ui::theme::{BODY, SMALL};

/// The drawing's own units, in which the rest are given.
const CANVAS: Vec2 = vec2(760.0, 490.0);
/// The pad's outline: each part's corners, and how round they are.
const BODY_PARTS: [([f32; 4], f32); 2] =
    [([0.0, 0.0, 760.0, 256.0], 110.0), ([206.0, 180.0, 554.0, 490.0], 44.0)];
/// Each button's middle, size and roundness. The keypad's follow from the first of them.
const BUTTONS: [(Buttons, [f32; 2], [f32; 2], f32); 9] = [
    (Buttons::UP, [150.0, 60.0], [68.0, 66.0], 10.0),
    (Buttons::LEFT, [80.0, 128.0], [68.0, 66.0], 10.0),
    (Buttons::RIGHT, [220.0, 128.0], [68.0, 66.0], 10.0),
    (Buttons::DOWN, [150.0, 196.0], [68.0, 66.0], 10.0),
    (Buttons::PAUSE, [333.0, 172.0], [86.0, 58.0], 29.0),
    (Buttons::OPTION, [427.0, 172.0], [86.0, 58.0], 29.0),
    (Buttons::C, [540.0, 178.0], [82.0, 82.0], 41.0),
    (Buttons::B, [608.0, 124.0], [82.0, 82.0], 41.0),
    (Buttons::A, [676.0, 70.0], [82.0, 82.0], 41.0),
];
const FIRST_KEY: [f32; 2] = [276.0, 264.0];
const KEY_PITCH: [f32; 2] = [104.0, 60.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Part {
    #[default]
    Pad,
    Hotkeys,
    Players,
}

pub fn show(ui: &mut Ui, kit: &mut Kit, part: &mut Part, scope: &mut Scope) {
    let settings: Vec<_> = table::rows().iter().filter(|row| row.group == Group::Controls).collect();
    let (shown, view) = (*part, kit.view);
    let roles = ROLES.iter().filter(move |role| role.target.button().is_some() == (shown == Part::Pad));
    ui.horizontal(|ui| {
        kit.chips(ui, part, &[(Part::Pad, "Pad"), (Part::Hotkeys, "Hotkeys"), (Part::Players, "Players")]);
        scope_and_reset(ui, kit, scope, |scope| {
            let bindings = view.settings.bindings(scope);
            let both = |role| [bindings.keyboard.reset(scope, role), bindings.gamepad.reset(scope, role)];
            if shown == Part::Players {
                resets(&settings, scope)
            } else {
                roles.clone().flat_map(both).collect()
            }
        });
    });
    if shown != Part::Players {
        advice(ui, kit);
    }
    match shown {
        Part::Pad => pad(ui, kit, *scope),
        Part::Hotkeys => list(ui, shown, |ui| roles.for_each(|role| hotkey(ui, kit, role, *scope))),
        Part::Players => list(ui, shown, |ui| {
            let (ports, others) = settings.split_at(controls::PORTS);
            ports.iter().for_each(|row| rows::setting(ui, kit, row, *scope));
            players(ui, kit);
            others.iter().for_each(|row| rows::setting(ui, kit, row, *scope));
        }),
    }
}

fn advice(ui: &mut Ui, kit: &Kit) {
    ui.vertical_centered(|ui| match kit.view.hands.listening {
        Some((role, left)) => {
            let text =
                format!("Press a key, a button or two buttons together for {}… {}", role.label, left.ceil());
            ui.colored_label(kit.colours.accent, text);
            ui.request_repaint_after(Duration::from_millis(200));
        }
        None => {
            _ = ui.weak("Choose one, then press what is to work it. South is a gamepad's lowest face button.")
        }
    });
}

fn pad(ui: &mut Ui, kit: &mut Kit, scope: Scope) {
    let room = ui.available_rect_before_wrap().shrink2(vec2(0.0, 6.0));
    let scale = (room.size() / CANVAS).min_elem().min(1.2);
    let origin = room.center() - CANVAS * scale / 2.0 - vec2(0.0, 4.0);
    let (place, colours) = (|rect: Rect| (rect * scale).translate(origin.to_vec2()), kit.colours);
    for ([left, top, right, bottom], radius) in BODY_PARTS {
        ui.painter().rect_filled(
            place(Rect::from_x_y_ranges(left..=right, top..=bottom)),
            radius * scale,
            colours.surface,
        );
    }
    let middle = Rect::from_center_size(pos2(BUTTONS[0].1[0], BUTTONS[1].1[1]), vec2(76.0, 74.0));
    ui.painter().circle_filled(place(middle).center(), 14.0 * scale, colours.raised);

    let keys = KEYPAD.into_iter().enumerate().map(|(at, key)| {
        let middle = Vec2::from(FIRST_KEY) + Vec2::from(KEY_PITCH) * vec2((at % 3) as f32, (at / 3) as f32);
        (key, middle.into(), KEY_PITCH.map(|pitch| pitch - 6.0), 10.0)
    });
    let bindings = kit.view.settings.bindings(scope);
    for (button, middle, size, radius) in BUTTONS.into_iter().chain(keys) {
        let (role, cap) =
            (Role::of_button(button), place(Rect::from_center_size(middle.into(), size.into())));
        let is_lit =
            kit.view.hands.listening.map_or(kit.view.hands.lit.contains(button), |(its, _)| its == role);
        let (fill, inks) = match button {
            _ if is_lit => (colours.accent, [colours.background; 3]),
            Buttons::A | Buttons::B | Buttons::C => (
                colours.surface.lerp_to_gamma(colours.danger, 0.3),
                [colours.text, colours.accent, colours.text],
            ),
            _ => (colours.raised, [colours.text, colours.accent, colours.faint]),
        };
        let response = ui.interact(cap, ui.scope_id().with(role.name), Sense::click());
        kit.plate(ui, &response, role.label, fill, radius * scale);
        let lines = [
            (role.label.to_owned(), BODY + 1.0, -16.0),
            (bindings.key_name(role), SMALL, 1.0),
            (bindings.chord_name(role), SMALL, 16.0),
        ];
        for ((text, size, drop), ink) in lines.into_iter().zip(inks) {
            write(
                ui.painter(),
                cap.center() + vec2(0.0, drop * scale),
                Align2::CENTER_CENTER,
                &text,
                (size * scale, ink),
                cap.width(),
            );
        }
        bind(kit, &response, role, scope);
    }
}

fn hotkey(ui: &mut Ui, kit: &mut Kit, role: &'static Role, scope: Scope) {
    let (row, bindings) = (kit.row(ui, role.name, role.label, "", 280.0), kit.view.settings.bindings(scope));
    if kit.view.hands.listening.is_some_and(|(its, _)| its == role) {
        kit.value(ui, row.room, "Press it now", kit.colours.accent);
    } else {
        let (keys, chords) = row.room.split_left_right_at_fraction(0.5);
        kit.value(ui, keys, &bindings.key_name(role), kit.colours.accent);
        kit.value(ui, chords, &bindings.chord_name(role), kit.colours.faint);
    }
    bind(kit, &row.response, role, scope);
}

fn bind(kit: &mut Kit, response: &Response, role: &'static Role, scope: Scope) {
    kit.start_at(response);
    kit.act(response, || Action::Listen(role, scope));
    // With no way to the menu, a player with only a gamepad could never undo that.
    if role.action() != Some(&Action::Back)
        && kit.offers(response, CLEAR, "Unbind") | response.secondary_clicked()
    {
        let bindings = kit.view.settings.bindings(scope);
        kit.actions.push(Action::Change(
            [bindings.keyboard.rebind(scope, role, None), bindings.gamepad.rebind(scope, role, None)]
                .concat(),
        ));
    }
}

fn players(ui: &mut Ui, kit: &mut Kit) {
    for (player, name) in kit
        .view
        .hands
        .pad_names
        .into_iter()
        .enumerate()
        .take(controls::seats(kit.view.settings.options().ports).count())
    {
        let note = if name.is_some() { "Choose this to move the gamepad on to the next player." } else { "" };
        let row = kit.row(ui, player, &format!("Player {}", player + 1), note, 280.0);
        let device = match (name, player) {
            (Some(name), 0) => format!("Keyboard and {name}"),
            (None, 0) => "Keyboard".into(),
            (name, _) => name.unwrap_or("Plug in a gamepad").into(),
        };
        kit.value(ui, row.room, &device, kit.colours.faint);
        kit.act(&row.response, || Action::Reseat(player));
    }
}
