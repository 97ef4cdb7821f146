//! One setting, as a row.

use std::path::Path;

use egui::{Align, Align2, Layout, Popup, RectAlign, Ui, Vec2, vec2};
use serde_json::Value;

use crate::action::{Action, Errand, FileSetting};
use crate::input::navigation::CLEAR;
use crate::settings::table::{self, Kind};
use crate::settings::{Change, Scope};
use crate::ui::kit::{Kit, Row, Weight, chevron, nudge, write};
use crate::ui::theme::{self, BODY};
use crate::video::preset::Parameter;

const CONTROL: f32 = 190.0;
/// The room beside it, for the word that resets it.
const RESET: f32 = 40.0;

/// The choice of whose settings are changed, at the right end of a line, and a button that resets those in view.
pub fn scope_and_reset(
    ui: &mut Ui,
    kit: &mut Kit,
    scope: &mut Scope,
    resets: impl FnOnce(Scope) -> Vec<Change>,
) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut resets = resets(*scope);
        resets.retain(|reset| kit.view.settings.is_set(reset.scope, &reset.key));
        // It keeps its place when it has nothing to do, so that the focus is not lost with it.
        let reset =
            kit.button(ui, "Reset these", if resets.is_empty() { Weight::Quiet } else { Weight::Plain });
        kit.act(&reset, || Action::Change(resets));
        if kit.view.host.has_game() {
            kit.chips(ui, scope, &[(Scope::Game, "This game"), (Scope::All, "All games")]);
        }
    });
}

/// Where a change to a row goes, when the player has asked for this scope.
pub fn scope_for(setting: &table::Row, asked: Scope) -> Scope {
    match setting.kind {
        Kind::File(FileSetting::Overlay) => Scope::Game,
        _ if setting.suits_a_game() => asked,
        _ => Scope::All,
    }
}

pub fn setting(ui: &mut Ui, kit: &mut Kit, setting: &table::Row, scope: Scope) {
    let (settings, scope, key) = (kit.view.settings, scope_for(setting, scope), &setting.key[..]);
    if scope == Scope::Game && !kit.view.host.has_game() {
        return;
    }
    let note = match key {
        _ if scope == Scope::All && settings.is_set(Scope::Game, key) => {
            "The game that is running has its own value for this.".into()
        }
        "video.pacing" => {
            format!("{} Now: {}.", setting.help, crate::ui::performance::describe(&kit.view.pace))
        }
        "picture.preset" if kit.view.preset_is_loading => "Compiling…".into(),
        _ => setting.help.to_owned(),
    };
    let (row, value) = (row(ui, kit, scope, key, setting.label, &note), settings.get(scope, key));
    let (nudge, clicked) = (nudge(&row.response), row.response.clicked());
    let new: Option<Value> = match &setting.kind {
        Kind::Switch => {
            kit.switch(ui, row.room, *value == true);
            (clicked || nudge != 0).then(|| (*value != true).into())
        }
        Kind::Choice(choices) => choose(ui, kit, &row, choices, value, nudge),
        &Kind::Range { least, most, step, unit } => {
            let now = value.as_f64().unwrap_or_default();
            let range = [least, most, step].map(f64::from);
            slide(ui, kit, &row, now, range, nudge, &format!("{now}{unit}")).map(|new| (new as u32).into())
        }
        &Kind::File(file) => {
            let name = value.as_str().and_then(|path| Path::new(path).file_name()?.to_str());
            kit.value(
                ui,
                row.room,
                name.unwrap_or("Choose…"),
                if name.is_some() { kit.colours.text } else { kit.colours.faint },
            );
            kit.act(&row.response, || Action::Choose(Errand::Setting(file, scope)));
            None
        }
    };
    kit.actions.extend(new.filter(|new| new != value).map(|new| Change::set(scope, key, new).into()));
}

/// One of a shader preset's own numbers.
pub fn parameter(ui: &mut Ui, kit: &mut Kit, parameter: &Parameter, scope: Scope) {
    let key = format!("picture.parameters.{}", parameter.name);
    let (row, rounded) =
        (row(ui, kit, scope, &key, &parameter.label, ""), |value: f64| (value * 1e4).round() / 1e4);
    let now = rounded(kit.view.settings.get(scope, &key).as_f64().unwrap_or(parameter.initial.into()));
    let range = [parameter.least, parameter.most, parameter.step].map(f64::from);
    let new = slide(ui, kit, &row, now, range, nudge(&row.response), &now.to_string()).map(rounded);
    kit.actions.extend(new.filter(|&new| new != now).map(|new| Change::set(scope, key, new).into()));
}

fn row(ui: &mut Ui, kit: &mut Kit, scope: Scope, key: &str, label: &str, note: &str) -> Row {
    let Row { response, room } = kit.row(ui, key, label, note, CONTROL + RESET);
    let room = room.with_min_x(room.left() + RESET);
    kit.start_at(&response);
    if kit.view.settings.is_set(scope, key)
        && kit.offers(&response, CLEAR, "Reset") | kit.link(ui, &response, room.left_center(), "Reset")
    {
        kit.actions.push(Change::reset(scope, key).into());
    }
    Row { response, room }
}

/// A mouse gets a list. The arrows step through it, and Enter goes on to the next.
fn choose(
    ui: &Ui,
    kit: &Kit,
    row: &Row,
    choices: &[(&str, Value)],
    value: &Value,
    nudge: i32,
) -> Option<Value> {
    let (at, room) = (choices.iter().position(|(_, its)| its == value), row.room);
    let label = at.map_or_else(|| value.to_string(), |at| choices[at].0.to_owned());
    ui.painter().rect_filled(room, 6.0, kit.colours.raised);
    write(
        ui.painter(),
        room.center(),
        Align2::CENTER_CENTER,
        &label,
        (BODY - 1.0, kit.colours.text),
        room.width() - 40.0,
    );
    let ways: &[Vec2] = if kit.shows_focus { &[Vec2::LEFT, Vec2::RIGHT] } else { &[Vec2::DOWN] };
    for &way in ways {
        let side = if way == Vec2::LEFT { -1.0 } else { 1.0 };
        chevron(
            ui.painter(),
            room.center() + vec2(side * (room.width() / 2.0 - 13.0), 0.0),
            way,
            kit.colours.faint,
        );
    }

    let by_mouse = row.response.clicked_by(egui::PointerButton::Primary);
    let step = if row.response.clicked() && !by_mouse { 1 } else { nudge };
    let mut new =
        (step != 0).then(|| (at.unwrap_or(0) as i32 + step).rem_euclid(choices.len() as i32) as usize);
    let list = Popup::menu(&row.response).open_memory(by_mouse.then_some(egui::SetOpenCommand::Toggle));
    list.anchor(room).align(RectAlign::BOTTOM_END).width(room.width()).style(theme::menu).show(|ui| {
        for (place, (label, _)) in choices.iter().enumerate() {
            new = new.or(ui.selectable_label(at == Some(place), *label).clicked().then_some(place));
        }
    });
    new.map(|new| choices[new].1.clone())
}

fn slide(
    ui: &Ui,
    kit: &Kit,
    row: &Row,
    now: f64,
    [least, most, step]: [f64; 3],
    nudge: i32,
    text: &str,
) -> Option<f64> {
    let dragged = kit.slider(ui, row, ((now - least) / (most - least)) as f32, text);
    let wanted = dragged
        .map(|fraction| least + f64::from(fraction) * (most - least))
        .or((nudge != 0).then(|| now + f64::from(nudge) * step))?;
    Some((least + ((wanted - least) / step).round() * step).clamp(least, most))
}
