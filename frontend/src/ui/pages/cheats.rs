//! The game's cheats, and the boxes in which a new one is typed.

use egui::{Align, Key, Layout, ScrollArea, Ui, vec2};
use onca_core::cheats::Cheat;

use crate::action::{Action, Errand};
use crate::cheats::{Edit, Entry};
use crate::input::navigation::CLEAR;
use crate::ui::kit::{GAP, Kit, Weight};

#[derive(Default)]
pub struct Draft {
    name: String,
    code: String,
    refusal: Option<String>,
}

impl Draft {
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let cheats = kit.view.host.cheats();
        ui.horizontal(|ui| {
            if !kit.view.is_tv() {
                self.boxes(ui, kit);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let import = kit.button(ui, "Import a .cht file…", Weight::Plain);
                kit.act(&import, || Action::Choose(Errand::Cheats));
                if cheats.is_empty() {
                    kit.start_at(&import);
                }
            });
        });
        self.refusal.iter().for_each(|refusal| _ = ui.colored_label(kit.colours.danger, refusal));
        if cheats.is_empty() {
            ui.add_space(ui.available_height() / 4.0);
            kit.message(ui, "No cheats for this game", "Import a file from libretro's database, or add a code: an address and a value in hex, such as 00A3F0:0063.");
        }
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (at, cheat) in cheats.iter().enumerate() {
                let row = kit.row(ui, at, &cheat.name, &cheat.code.to_string(), 120.0);
                kit.switch(ui, row.room, cheat.enabled);
                kit.start_at(&row.response);
                kit.act(&row.response, || Action::EditCheats(Edit::Toggle(at)));
                let end = row.room.right_center() - vec2(54.0, 0.0);
                if kit.offers(&row.response, CLEAR, "Remove") | kit.link(ui, &row.response, end, "Remove") {
                    kit.actions.push(Action::EditCheats(Edit::Remove(at)));
                }
            }
        });
    }

    fn boxes(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let width = ((ui.available_width() - 270.0) / 2.0).min(220.0);
        kit.text_box(ui, &mut self.name, "Name", width);
        let code = kit.text_box(ui, &mut self.code, "Code", width);
        let is_entered = code.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !(kit.button(ui, "Add", Weight::Plain).clicked() || is_entered) {
            return;
        }
        match self.code.parse::<Cheat>() {
            Ok(code) => {
                let name = Some(self.name.trim().to_owned())
                    .filter(|name| !name.is_empty())
                    .unwrap_or_else(|| code.to_string());
                kit.actions.push(Action::EditCheats(Edit::Add(vec![Entry { name, code, enabled: true }])));
                *self = Self::default();
            }
            Err(error) => self.refusal = Some(format!("That cannot be added: {error}")),
        }
    }
}
