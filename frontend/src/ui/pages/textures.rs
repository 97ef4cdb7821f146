//! The tiles that have been dumped from the game, and the pack's pictures for them.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use egui::{Align, Layout, ScrollArea, Sense, Ui, vec2};
use onca_core::io::textures::{self, MANIFEST, Places};
use onca_core::options::{TEXTURE_DUMP_KEY, TEXTURE_PACK_KEY};
use onca_core::textures::Shape;

use super::rows;
use crate::action::{Action, Errand};
use crate::settings::{Scope, table};
use crate::ui::kit::{CAPTION, GAP, Kit, RADIUS, Weight};

const NARROWEST: f32 = 170.0;
/// The dump is written by another thread.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Listing {
    /// The dump that was read, and when it had last changed.
    read: (PathBuf, Option<SystemTime>),
    tiles: Vec<(u64, Shape)>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl Listing {
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let Some(places) = kit.view.host.texture_places() else { return };
        let now = (places.dump.clone(), modified(&places.dump.join(MANIFEST)));
        if now != self.read {
            (self.read, self.tiles) = (now, textures::dumped_tiles(&places.dump).into_iter().collect());
            // Single rows are parts of polygons, or no pictures at all.
            self.tiles.sort_by_key(|(_, shape)| std::cmp::Reverse(shape.width.min(shape.height)));
        }
        ui.request_repaint_after(LOOK_AGAIN);

        let is_ours =
            |row: &&table::Row| [TEXTURE_DUMP_KEY, TEXTURE_PACK_KEY].iter().any(|key| row.key.ends_with(key));
        table::rows().iter().filter(is_ours).for_each(|row| rows::setting(ui, kit, row, Scope::Game));
        ui.horizontal(|ui| {
            ui.weak(format!("{} tiles. Choose one to replace it with a PNG file.", self.tiles.len()));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                kit.act(&kit.button(ui, "Reload", Weight::Plain), || Action::ReloadTextures);
            });
        });
        if self.tiles.is_empty() {
            return kit.message(
                ui,
                "No tiles yet",
                "Turn on Dump textures and play. The tiles that the game copies will be here.",
            );
        }
        let columns = ((ui.available_width() + GAP) / (NARROWEST + GAP)).max(1.0).floor();
        let width = (ui.available_width() + GAP) / columns - GAP;
        let (size, lines) = (vec2(width, width * 0.75 + CAPTION), self.tiles.chunks(columns as usize));
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, size.y, lines.len(), |ui, shown| {
            for line in lines.skip(shown.start).take(shown.len()) {
                ui.horizontal(|ui| line.iter().for_each(|&tile| card(ui, kit, places, tile, size)));
            }
        });
    }
}

fn card(ui: &mut Ui, kit: &mut Kit, places: &Places, (hash, shape): (u64, Shape), size: egui::Vec2) {
    let (rect, name) = (ui.allocate_space(size).1, format!("{hash:016x}"));
    let response = ui.interact(rect, ui.make_persistent_id(hash), Sense::click());
    let [own, original] = [&places.pack, &places.dump].map(|folder| folder.join(textures::file_name(hash)));
    let replaced = modified(&own);
    kit.plate(
        ui,
        &response,
        &name,
        if replaced.is_some() { kit.colours.raised } else { kit.colours.surface },
        RADIUS,
    );
    let picture = kit.images.file(if replaced.is_some() { &own } else { &original }, replaced);
    let Shape { width, height, bits } = shape;
    let note =
        format!("{width} x {height}, {bits}-bit{}", if replaced.is_some() { ", replaced" } else { "" });
    kit.tile(ui, rect, picture.as_ref(), "", [&name, &note]);
    // Only these depths can show a pack's pictures.
    if matches!(bits, 8 | 16) {
        kit.act(&response, || Action::Choose(Errand::Texture(hash, shape)));
    }
}
