//! The menu of discs.

use onca_core::io::boot_rom::Bios;

use super::View;
use super::menu::{Item, choice, item};
use crate::action::{Action, Errand};

pub fn discs(view: &View) -> Vec<Item> {
    let snapshot = view.snapshot;
    let mut items = vec![
        item(if snapshot.lid_open { "Close the lid" } else { "Open the lid" }, Action::ToggleLid),
        item("Insert another disc…", Action::Choose(Errand::Disc)),
        Item::Line,
    ];
    for (number, disc) in (1..).zip(view.host.discs().unwrap_or_default()) {
        let name = if disc.name.is_empty() { &format!("Disc {number}") } else { &disc.name };
        items.push(choice(
            name,
            snapshot.disc == Some(disc.identity()),
            Action::InsertDisc(Some(disc.clone())),
        ));
    }
    items.push(choice("No disc", snapshot.disc.is_none(), Action::InsertDisc(None)));
    items.extend([Item::Line, Item::Note(view.host.describe(Bios::Cd))]);
    items
}
