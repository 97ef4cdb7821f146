//! The blitter's window: its registers now, and a log of its launches.

use std::collections::VecDeque;

use egui::{CentralPanel, Panel, ScrollArea, Ui};
use onca_core::debug::blits::{Blit, Registers};
use onca_emu::Runner;

use crate::link::{Feed, Link};
use crate::parts::{cell, close_up, code, lines, marked, prompt};

const KEPT: usize = 4096;

struct Row {
    blit: Blit,
    text: String,
}

#[derive(Default)]
pub struct Log {
    feed: Feed<(), (Registers, Vec<Row>)>,
    live: Option<Registers>,
    rows: VecDeque<Row>,
    /// The number of the first launch that has not been heard of, and how many before it never were.
    next: u64,
    lost: u64,
    is_frozen: bool,
    filter: String,
    selected: Option<Blit>,
}

fn fill(runner: &mut Runner, (): ()) -> Option<(Registers, Vec<Row>)> {
    let jaguar = runner.view()?;
    let blits = jaguar.debugger().logs().take_blits();
    let machine = jaguar.inspect();
    let row = |blit: Blit| {
        let Blit { number, half_line, by, pc, registers, .. } = &blit;
        let (size, place) =
            (registers.size(), machine.symbols.name(*pc).unwrap_or_else(|| format!("${pc:06X}")));
        let (size, target) = (format!("{}x{}", size.0, size.1), registers.target());
        let (by, command) = (by.name(), registers.command());
        let text = format!(
            "{number:>7} VC {half_line:<3} {by:<5} {place:<16} {size:>8} to ${:06X} {command}",
            target.base
        );
        Row { blit, text }
    };
    Some((Registers::of(&machine), blits.into_iter().map(row).collect()))
}

impl Log {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        if let Some((live, rows)) = self.feed.poll(link, (), fill) {
            self.live = Some(live);
            for row in rows {
                let missed =
                    row.blit.number.saturating_sub(std::mem::replace(&mut self.next, row.blit.number + 1));
                if !self.is_frozen {
                    self.lost += missed;
                    self.rows.push_back(row);
                }
            }
            self.rows.drain(..self.rows.len().saturating_sub(KEPT));
        }
        ui.horizontal(|ui| {
            prompt(ui, "Filter", &mut self.filter, "GOURD", 180.0);
            ui.checkbox(&mut self.is_frozen, "Freeze");
            if ui.button("Clear").clicked() {
                (self.rows, self.lost, self.selected) = Default::default();
            }
            ui.weak(format!("{} listed, {} lost", self.rows.len(), self.lost));
        });
        ui.separator();
        Panel::right("registers").default_size(300.0).show(ui, |ui| self.registers(ui));
        let filter = self.filter.to_lowercase();
        let rows: Vec<_> = self
            .rows
            .iter()
            .filter(|row| filter.is_empty() || row.text.to_lowercase().contains(&filter))
            .collect();
        CentralPanel::default().show(ui, |ui| {
            lines(ui, ScrollArea::both().stick_to_bottom(true), rows.len(), |ui, at| {
                let is_selected =
                    self.selected.as_ref().is_some_and(|blit| blit.number == rows[at].blit.number);
                if cell(ui, marked(ui, &rows[at].text, is_selected)).clicked() {
                    self.selected = (!is_selected).then(|| rows[at].blit.clone());
                }
            });
        });
    }

    fn registers(&self, ui: &mut Ui) {
        let Some(registers) = self.selected.as_ref().map(|blit| &blit.registers).or(self.live.as_ref())
        else {
            return;
        };
        ui.strong(
            self.selected
                .as_ref()
                .map_or("The registers now".into(), |blit| format!("Launch {}", blit.number)),
        );
        ui.label(format!("To {}", registers.target()));
        registers.source().iter().for_each(|source| _ = ui.label(format!("From {source}")));
        ui.label(registers.command());
        ScrollArea::vertical().show(ui, |ui| {
            close_up(ui);
            registers.named().for_each(|(name, value)| _ = ui.label(code(format!("{name:<10}{value}"))));
        });
    }
}
