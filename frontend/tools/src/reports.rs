//! The reports' window: what would go wrong on a console, what the program has printed, and why it crashed.

use egui::{ScrollArea, Ui};
use onca_emu::Note;

use crate::link::{Feed, Link};
use crate::parts::{cell, lines, marked};

const KEPT: usize = 5000;

#[derive(Default)]
pub struct Reports {
    is_strict: Feed<(), bool>,
    /// Each with whether it tells of a fault.
    lines: Vec<(String, bool)>,
    /// The program's last line has no end yet.
    is_line_open: bool,
}

impl Reports {
    pub fn hear(&mut self, note: &Note) {
        match note {
            Note::Report(report) => self.lines.push((report.text.clone(), true)),
            Note::Crash(text) => self.lines.push((text.clone(), true)),
            Note::Text(text) => {
                let start = self.lines.pop_if(|_| self.is_line_open).unwrap_or_default().0;
                self.lines
                    .extend((start + text).lines().map(|line| (line.chars().take(500).collect(), false)));
            }
        }
        self.is_line_open = matches!(note, Note::Text(text) if !text.ends_with('\n'));
        self.lines.drain(..self.lines.len().saturating_sub(KEPT));
    }

    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        let is_strict =
            self.is_strict.get(link, (), |runner, ()| Some(runner.view()?.debugger().logs().is_strict()));
        let mut is_strict = is_strict == Some(&true);
        ui.horizontal(|ui| {
            let hint = "Reset the console as well, to hear of RAM that is read before it is written.";
            if ui
                .checkbox(&mut is_strict, "Report what would go wrong on a console")
                .on_hover_text(hint)
                .changed()
            {
                link.tell(move |jaguar| jaguar.set_strict(is_strict));
            }
            if ui.button("Clear").clicked() {
                self.lines.clear();
            }
        });
        ui.separator();
        lines(ui, ScrollArea::both().stick_to_bottom(true), self.lines.len(), |ui, line| {
            cell(ui, marked(ui, &self.lines[line].0, self.lines[line].1));
        });
    }
}
