//! The Settings page and the Picture page, both drawn from the table.

use egui::{ScrollArea, Ui};

use super::rows::{self, scope_and_reset, scope_for};
use crate::action::{Action, Errand};
use crate::input::navigation::CLEAR;
use crate::settings::table::{self, Group, Row};
use crate::settings::{Change, Scope};
use crate::ui::kit::{GAP, Kit};

const GROUPS: [(Group, &str); 5] = [
    (Group::General, "General"),
    (Group::Library, "Library"),
    (Group::Console, "Console"),
    (Group::Sound, "Sound"),
    (Group::Timing, "Timing"),
];

#[derive(Default)]
pub struct Filter {
    group: Group,
    search: String,
}

impl Filter {
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit, scope: &mut Scope) {
        let (words, group) = (self.search.trim().to_lowercase(), self.group);
        let is_shown = |row: &&Row| if words.is_empty() { row.group == group } else { row.mentions(&words) };
        let shown: Vec<_> = table::rows().iter().filter(is_shown).collect();
        let mut groups = |ui: &mut Ui, kit: &mut Kit| {
            let mut chosen = words.is_empty().then_some(group);
            kit.chips(ui, &mut chosen, &GROUPS.map(|(group, label)| (Some(group), label)));
            if let Some(chosen) = chosen.filter(|&chosen| chosen != group || !words.is_empty()) {
                (self.group, self.search) = (chosen, String::new());
            }
            if !kit.view.is_tv() {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    kit.search_box(ui, &mut self.search)
                });
            }
        };
        let is_one_line = kit.view.is_tv();
        ui.horizontal(|ui| {
            groups(ui, kit);
            if is_one_line {
                scope_and_reset(ui, kit, scope, |scope| resets(&shown, scope));
            }
        });
        if !is_one_line {
            ui.horizontal(|ui| scope_and_reset(ui, kit, scope, |scope| resets(&shown, scope)));
        }
        if shown.is_empty() {
            kit.message(ui, "Nothing to show", "No setting has all of those words in its name or its help.");
        }
        list(ui, (group, &words), |ui| {
            if group == Group::Library && words.is_empty() {
                folders(ui, kit);
            }
            shown.iter().for_each(|row| rows::setting(ui, kit, row, *scope));
        });
    }
}

pub fn picture(ui: &mut Ui, kit: &mut Kit, scope: &mut Scope) {
    let all: Vec<_> = table::rows().iter().filter(|row| row.group == Group::Picture).collect();
    let with_parameters =
        |scope| [resets(&all, scope), vec![Change::reset(scope, "picture.parameters")]].concat();
    ui.horizontal(|ui| scope_and_reset(ui, kit, scope, with_parameters));
    let [shader, preset] = ["picture.shader", "picture.preset"].map(|key| kit.view.settings.get(*scope, key));
    let applies = |row: &&&Row| match &row.key[..] {
        "picture.shader" | "picture.composite" => preset.is_null(),
        "picture.scanlines" => preset.is_null() && (shader == "scanlines" || shader == "crt"),
        "picture.mask" | "picture.curvature" | "picture.glow" => preset.is_null() && shader == "crt",
        _ => true,
    };
    list(ui, "picture", |ui| {
        all.iter().filter(applies).for_each(|row| rows::setting(ui, kit, row, *scope));
        kit.view.parameters.iter().for_each(|parameter| rows::parameter(ui, kit, parameter, *scope));
    });
}

pub fn resets(rows: &[&Row], scope: Scope) -> Vec<Change> {
    let own = rows.iter().filter(|row| scope_for(row, scope) == scope);
    own.map(|row| Change::reset(scope, &row.key)).collect()
}

/// Rows that scroll. Each `id` keeps its own place.
pub fn list(ui: &mut Ui, id: impl egui::AsIdSalt, rows: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        rows(ui);
        ui.add_space(GAP);
    });
}

fn folders(ui: &mut Ui, kit: &mut Kit) {
    let folders = &kit.view.settings.config.library.folders;
    let add =
        kit.row(ui, "add", "Add a folder of games…", "The folders inside it are searched too.", 0.0).response;
    kit.start_at(&add);
    kit.act(&add, || Action::Choose(Errand::Folder));
    for folder in folders {
        let row = kit.row(ui, folder, &folder.display().to_string(), "", 70.0);
        if kit.offers(&row.response, CLEAR, "Remove")
            | kit.link(ui, &row.response, row.room.right_center(), "Remove")
        {
            let others: Vec<_> = folders
                .iter()
                .filter(|other| *other != folder)
                .map(|other| other.to_string_lossy())
                .collect();
            kit.actions.push(Change::set(Scope::All, "library.folders", others).into());
        }
    }
    let again = kit.row(
        ui,
        "again",
        "Look for new games",
        "Onca also does this the first time that it shows the library.",
        0.0,
    );
    kit.act(&again.response, || Action::Rescan);
}
