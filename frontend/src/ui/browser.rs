//! A file dialog of our own, for a gamepad and for a system that has none.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Align, Layout, RichText, ScrollArea, Ui, Vec2};

use super::kit::{GAP, Kit, Weight, chevron};
use super::theme::LARGE;
use crate::action::{Action, Errand};
use crate::store::has_extension;

const ROW: f32 = 42.0;

pub struct Browser {
    errand: Errand,
    /// `None` is the list of places, which is above the root.
    pub folder: Option<PathBuf>,
    /// Names, their paths, and whether each is a folder.
    entries: Vec<(String, PathBuf, bool)>,
    trouble: Option<String>,
}

impl Browser {
    pub fn new(errand: Errand, folder: Option<PathBuf>) -> Self {
        let name = |path: &Path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let (paths, trouble) = match folder.as_ref().map(fs::read_dir) {
            None => (places(), None),
            Some(Ok(entries)) => (entries.flatten().map(|entry| entry.path()).collect(), None),
            Some(Err(error)) => (Vec::new(), Some(format!("This folder cannot be read: {error}"))),
        };
        let entries = paths.into_iter().map(|path| {
            (if folder.is_some() { name(&path) } else { path.display().to_string() }, path.is_dir(), path)
        });
        let wanted = entries.filter(|(name, is_folder, path)| {
            !name.starts_with('.') && (*is_folder || has_extension(path, errand.wanted().1))
        });
        let mut entries: Vec<_> = wanted.map(|(name, is_folder, path)| (name, path, is_folder)).collect();
        entries.sort_by_cached_key(|(name, _, is_folder)| (!is_folder, name.to_lowercase()));
        Self { errand, folder, entries, trouble }
    }

    /// Returns whether the player has chosen.
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit) -> bool {
        let ((wanted, extensions), mut chosen, mut next) = (self.errand.wanted(), None, None);
        ui.label(RichText::new(wanted).size(LARGE));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                kit.act(&kit.button(ui, "Cancel", Weight::Plain), || Action::Back);
                let here = self
                    .folder
                    .as_ref()
                    .map_or("This computer".into(), |folder| folder.display().to_string());
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(RichText::new(here).weak()).truncate())
                });
            });
        });
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        if let Some(folder) = &self.folder {
            if extensions.is_empty() {
                let response = kit.sized_button(
                    ui,
                    "Use this folder",
                    Weight::Strong,
                    Vec2::new(ui.available_width(), ROW),
                );
                kit.start_at(&response);
                chosen = response.clicked().then(|| folder.clone());
            }
            let up = kit.row(ui, (folder, "up"), "Up one folder", "", 20.0);
            chevron(ui.painter(), up.room.center(), Vec2::UP, kit.colours.faint);
            kit.start_at(&up.response);
            next = up.response.clicked().then(|| folder.parent().map(Path::to_owned));
        }
        self.trouble.iter().for_each(|trouble| _ = ui.colored_label(kit.colours.danger, trouble));
        let list = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).animated(false);
        list.show_rows(ui, ROW, self.entries.len(), |ui, visible| {
            for (name, path, is_folder) in &self.entries[visible] {
                let row = kit.row(ui, path, name, "", 20.0);
                kit.start_at(&row.response);
                if *is_folder {
                    chevron(ui.painter(), row.room.center(), Vec2::RIGHT, kit.colours.faint);
                }
                match row.response.clicked() {
                    true if *is_folder => next = Some(Some(path.clone())),
                    true => chosen = Some(path.clone()),
                    false => {}
                }
            }
        });
        if let Some(folder) = next {
            *self = Self::new(self.errand, folder);
            super::drop_focus(ui);
        }
        chosen.map(|path| kit.actions.push(self.errand.action(path))).is_some()
    }
}

/// The home, and wherever each system puts its disks and cards.
fn places() -> Vec<PathBuf> {
    let drives = ('A'..='Z').filter(|_| cfg!(windows)).map(|letter| format!("{letter}:\\").into());
    let mounts = ["/", "/media", "/mnt", "/run/media", "/Volumes"]
        .into_iter()
        .filter(|_| cfg!(unix))
        .map(PathBuf::from);
    dirs::home_dir().into_iter().chain(drives).chain(mounts).collect()
}
