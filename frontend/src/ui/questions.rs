//! What the player is asked before a game goes on.

use egui::{Sense, Ui, vec2};
use onca_core::io::saves::{ByteOrder, ImportError};

use super::kit::{GAP, Kit, Weight, ago, show_picture};
use crate::action::Action;
use crate::host::Saved;
use crate::store::Slot;

const ANSWER: egui::Vec2 = vec2(300.0, 40.0);

pub fn resume(ui: &mut Ui, kit: &mut Kit, left: &Saved) {
    ui.add_space((ui.available_height() - 420.0).max(0.0) / 2.0);
    kit.message(ui, kit.view.title, &format!("You left it {}.", ago(left.time).to_lowercase()));
    ui.vertical_centered(|ui| {
        let (frame, _) = ui.allocate_exact_size(vec2(ANSWER.x, ANSWER.x * 0.75), Sense::empty());
        kit.images.file(&left.thumbnail, Some(left.time)).inspect(|picture| show_picture(ui, frame, picture));
        ui.add_space(GAP);
    });
    answers(
        ui,
        kit,
        [("Resume", Action::LoadState(Some(Slot::Auto))), ("Start from the beginning", Action::Show(None))],
    );
}

pub fn byte_order(ui: &mut Ui, kit: &mut Kit, save: &ImportError) {
    ui.add_space((ui.available_height() - 300.0).max(0.0) / 2.0);
    let text = format!(
        "Nothing in {} tells. If the game then finds no save, import it again and choose the other. The file is not changed.",
        save.path.file_name().unwrap_or_default().display()
    );
    kit.message(ui, "Which way round are this save's bytes?", &text);
    let import = |order| Action::ImportSave(save.path.clone(), Some(order));
    answers(
        ui,
        kit,
        [
            ("Big-endian", import(ByteOrder::Big)),
            ("Little-endian", import(ByteOrder::Little)),
            ("Do not import", Action::Back),
        ],
    );
}

/// A column of buttons, of which the first is the likeliest.
pub fn answers<const N: usize>(ui: &mut Ui, kit: &mut Kit, answers: [(&str, Action); N]) {
    ui.vertical_centered(|ui| {
        for (place, (label, action)) in answers.into_iter().enumerate() {
            let response =
                kit.sized_button(ui, label, if place == 0 { Weight::Strong } else { Weight::Plain }, ANSWER);
            kit.start_at(&response);
            kit.act(&response, || action);
        }
    });
}
