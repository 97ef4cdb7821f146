//! The menu over a game: all that the bar has for it, in reach of a gamepad.

use egui::{Align2, RichText, ScrollArea, Ui};

use crate::action::{Action, Errand};
use crate::ui::kit::{GAP, Kit, Weight, write};
use crate::ui::media;
use crate::ui::menu::{self, Item, choice, item};
use crate::ui::theme::{LARGE, SMALL};

pub fn show(ui: &mut Ui, kit: &mut Kit) {
    let view = kit.view;
    let mut play = vec![
        item("Resume", Action::Show(None)),
        item(format!("Save to slot {}", view.slot), Action::SaveState(None)),
        item(format!("Load slot {}", view.slot), Action::LoadState(None)),
    ];
    play.extend(view.host.undoable().map(|what| item(format!("Undo {what}"), Action::Undo)));
    play.extend([
        item("Reset", Action::Reset),
        item("Close the game", Action::Close),
        item("Quit Onca", Action::Quit),
    ]);
    let mut keep = menu::capture(view);
    keep.push(item("Report a problem", Action::ReportProblem));
    let mut more = if view.host.discs().is_some() { media::discs(view) } else { Vec::new() };
    more.extend([
        choice("On-screen keypad", view.show_keypad, Action::ToggleKeypad),
        choice("Slow motion", view.play.slow_motion, Action::ToggleSlowMotion),
        choice("Performance", view.meter.is_some(), Action::TogglePerformance),
        item("Import a save…", Action::Choose(Errand::Import)),
    ]);

    ui.add_space(((ui.available_height() - 440.0) / 3.0).max(0.0));
    ui.add(egui::Label::new(RichText::new(view.title).size(LARGE + 6.0)).truncate());
    ui.add_space(GAP);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * GAP;
        ui.columns_const::<3, _>(|columns| {
            for (ui, (heading, items)) in
                columns.iter_mut().zip([("Play", play), ("Capture", keep), ("More", more)])
            {
                ui.spacing_mut().item_spacing.y = GAP / 2.0;
                ui.weak(heading);
                items.into_iter().for_each(|item| entry(ui, kit, item));
            }
        });
    });
}

fn entry(ui: &mut Ui, kit: &mut Kit, item: Item) {
    let (label, switch, action) = match item {
        Item::Do(label, action) => (label, None, action),
        Item::Choice(label, on, action) => (label, Some(on), action),
        _ => return,
    };
    let response = if action == Action::Show(None) {
        kit.sized_button(ui, &label, Weight::Strong, egui::vec2(ui.available_width(), 42.0))
    } else {
        let key = if kit.view.is_tv() || ui.available_width() < 250.0 {
            String::new()
        } else {
            kit.view.bindings().hotkey(&action)
        };
        let row = kit.row(ui, &label, &label, "", if switch.is_some() { 34.0 } else { 0.0 });
        match switch {
            Some(on) => kit.switch(ui, row.room, on),
            None => {
                _ = write(
                    ui.painter(),
                    row.room.right_center(),
                    Align2::RIGHT_CENTER,
                    &key,
                    (SMALL, kit.colours.faint),
                    60.0,
                )
            }
        }
        row.response
    };
    kit.start_at(&response);
    if response.clicked() {
        // A switch stays in view, to be seen to have turned.
        kit.actions.extend((switch.is_none() && action != Action::Show(None)).then_some(Action::Show(None)));
        kit.actions.push(action);
    }
}
