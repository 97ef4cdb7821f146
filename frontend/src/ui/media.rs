//! The menu of discs, and the question that an imported save can raise.

use egui::{Align2, Ui, Vec2};
use onca_core::cd::Disc;
use onca_core::io::boot_rom::Bios;
use onca_core::io::saves::{ByteOrder, ImportError};

use super::menu::{Menus, note};
use crate::action::{Action, Errand};

impl Menus<'_> {
    pub(super) fn discs(&mut self, ui: &mut Ui, discs: &[Disc]) {
        let snapshot = self.view.snapshot;
        self.item(ui, if snapshot.lid_open { "Close the lid" } else { "Open the lid" }, Action::ToggleLid);
        self.item(ui, "Insert another disc…", Action::Choose(Errand::Disc));
        ui.separator();
        for (number, disc) in (1..).zip(discs) {
            let name = if disc.name.is_empty() { &format!("Disc {number}") } else { &disc.name };
            self.choice(
                ui,
                name,
                snapshot.disc == Some(disc.identity()),
                Action::InsertDisc(Some(disc.clone())),
            );
        }
        self.choice(ui, "No disc", snapshot.disc.is_none(), Action::InsertDisc(None));
        ui.separator();
        note(ui, &self.view.host.describe(Bios::Cd));
    }
}

pub fn byte_order(ui: &Ui, save: &ImportError, actions: &mut Vec<Action>) {
    let window = egui::Window::new("Import a save").collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(ui, |ui| {
        ui.set_width(340.0);
        ui.label(format!("Which way round are the bytes in {}?", save.path.file_name().unwrap_or_default().display()));
        ui.add_space(4.0);
        ui.weak(
            "Nothing in the file tells. If the game then finds no save, import it again from the File menu and \
             choose the other. The file is not changed.",
        );
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(10.0, 4.0);
            let import = |order| Action::ImportSave(save.path.clone(), Some(order));
            let answers = [
                ("Big-endian", import(ByteOrder::Big)),
                ("Little-endian", import(ByteOrder::Little)),
                ("Do not import", Action::Back),
            ];
            for (label, action) in answers {
                actions.extend(ui.button(label).clicked().then_some(action));
            }
        });
    });
}
