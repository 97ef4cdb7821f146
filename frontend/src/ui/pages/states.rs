//! The slots, each with the picture of its moment.

use egui::{Align, Layout, ScrollArea, Sense, Ui, vec2};

use crate::action::Action;
use crate::input::navigation::MARK;
use crate::store::Slot;
use crate::ui::kit::{CAPTION, GAP, Kit, RADIUS, Weight, ago};

const NARROWEST: f32 = 160.0;

pub fn show(ui: &mut Ui, kit: &mut Kit) {
    ui.horizontal(|ui| {
        ui.weak("Choose an empty slot to save in it, and a full one to load it.");
        if let Some(what) = kit.view.host.undoable() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                kit.act(&kit.button(ui, &format!("Undo {what}"), Weight::Plain), || Action::Undo);
            });
        }
    });
    let slots: Vec<_> = (1..=Slot::COUNT).map(Slot::Number).chain([Slot::Auto]).collect();
    let columns = ((ui.available_width() + GAP) / (NARROWEST + GAP)).max(1.0).floor();
    let width = (ui.available_width() + GAP) / columns - GAP;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for line in slots.chunks(columns as usize) {
            ui.horizontal(|ui| line.iter().for_each(|&slot| card(ui, kit, slot, width)));
        }
    });
}

fn card(ui: &mut Ui, kit: &mut Kit, slot: Slot, width: f32) {
    let (saved, is_selected) = (kit.view.host.saved(slot), slot == Slot::Number(kit.view.slot));
    let title =
        if let Slot::Number(number) = slot { &format!("Slot {number}") } else { "Where you left off" };
    let response = ui.allocate_response(vec2(width, width * 0.75 + CAPTION), Sense::click());
    kit.plate(
        ui,
        &response,
        title,
        if is_selected { kit.colours.raised } else { kit.colours.surface },
        RADIUS,
    );
    let picture = saved.as_ref().and_then(|saved| kit.images.file(&saved.thumbnail, Some(saved.time)));
    let (blank, note) = saved.as_ref().map_or(("Empty", String::new()), |saved| ("", ago(saved.time)));
    kit.tile(ui, response.rect, picture.as_ref(), blank, [title, &note]);
    if is_selected {
        kit.start_at(&response);
    }

    let replaces = saved.is_some() && slot != Slot::Auto && {
        let corner = response.rect.right_bottom() - vec2(4.0, CAPTION - 15.0);
        kit.offers(&response, MARK, "Save over it") | kit.link(ui, &response, corner, "Save over")
    };
    if replaces || response.clicked() && saved.is_none() && slot != Slot::Auto {
        kit.actions.push(Action::SaveState(Some(slot)));
    } else if response.clicked() && saved.is_some() {
        kit.actions.extend([Action::Show(None), Action::LoadState(Some(slot))]);
    }
}
