//! The processors' window: the buttons that step, the code, the registers and breakpoints, and a command line.

mod code;
mod sight;

use egui::{Button, CentralPanel, CollapsingHeader, Grid, Panel, ScrollArea, Ui};
use onca_core::debug::{Edit, Owner, Processor, Register, Stride};

use crate::halt::{Bar, Order};
use crate::link::{Awaited, Feed, Link};
use crate::parts::{Editor, accent, cell, close_up, code, marked, prompt};
use code::Code;
use sight::{Question, Sight};

const MOST_ANSWER_LINES: usize = 500;

#[derive(Default)]
pub struct Processors {
    feed: Feed<Question, Sight>,
    sight: Option<Sight>,
    /// The tab that has been chosen since the last halt.
    chosen: Option<Processor>,
    halt: Option<u64>,
    depth: usize,
    /// By [`Processor`]: its registers at the last halt but one, and at the last, with that one's serial.
    remembered: [(Vec<u32>, Vec<u32>, u64); 3],
    code: Code,
    editor: Editor<Register>,
    new_breakpoint: String,
    added: Awaited<u32>,
    command: String,
    answer: Awaited<String>,
    answers: Vec<String>,
}

impl Processors {
    pub fn shown(&self) -> Option<Processor> {
        self.chosen
    }

    pub fn show(&mut self, ui: &mut Ui, link: &mut Link, bar: &mut Bar) {
        self.refresh(link);
        let Some(sight) = self.sight.take() else { return };
        Panel::top("orders").show(ui, |ui| {
            self.orders(ui, link, &sight);
            match bar.text(link) {
                Some(text) => ui.colored_label(accent(ui), format!("{text} (VC {})", sight.half_line)),
                None => ui.weak(if link.emulator.snapshot().running { "Running" } else { "Paused" }),
            };
        });
        Panel::right("state").resizable(true).default_size(350.0).show(ui, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                let section = |title| CollapsingHeader::new(title).default_open(true);
                section("Registers").show(ui, |ui| self.registers(ui, link, &sight));
                section("Breakpoints").show(ui, |ui| self.breakpoints(ui, link, &sight));
                self.calls(ui, &sight);
            });
        });
        Panel::bottom("commands").resizable(true).default_size(130.0).show(ui, |ui| self.commands(ui, link));
        CentralPanel::default().show(ui, |ui| self.code.show(ui, link, &sight));
        self.sight = Some(sight);
    }

    fn refresh(&mut self, link: &mut Link) {
        if let Some(halt) = link.halt().filter(|&halt| self.halt != Some(halt)) {
            (self.halt, self.chosen, self.depth, self.code.top) = (Some(halt), None, 0, None);
        }
        // Between two halts, the tab stays.
        let last = self.sight.as_ref().map(|sight| sight.processor).filter(|_| link.halt().is_none());
        let question = Question {
            processor: self.chosen.or(last),
            top: self.code.top,
            rows: self.code.rows,
            depth: self.depth,
        };
        let Some(sight) = self.feed.poll(link, question, sight::fill) else { return };
        let (before, last, serial) = &mut self.remembered[sight.processor as usize];
        if let Some(halt) = sight.halt.filter(|halt| halt != serial) {
            let values = sight.registers.iter().map(|&(.., value)| value).collect();
            (*before, *serial) = (std::mem::replace(last, values), halt);
        }
        self.sight = Some(sight);
    }

    fn orders(&mut self, ui: &mut Ui, link: &mut Link, sight: &Sight) {
        let is_halted = link.halt().is_some();
        let [into, over] = match self.code.shows_source(sight) {
            true => [Stride::Line, Stride::OverLine],
            false => [Stride::Instruction, Stride::OverInstruction],
        };
        ui.horizontal_wrapped(|ui| {
            for processor in Processor::SHOWN {
                let name = format!(
                    "{}{}",
                    processor.name(),
                    if sight.running[processor as usize] { "" } else { " (stopped)" }
                );
                if ui.selectable_label(processor == sight.processor, name).clicked() {
                    (self.chosen, self.code.top) = (Some(processor), None);
                }
            }
            ui.separator();
            let orders = [
                (if is_halted { "Continue" } else { "Break" }, "F9", Order::Toggle),
                ("Step", "F10 steps one instruction", Order::Step(into)),
                ("Over", "Runs a call through", Order::Step(over)),
                ("Out", "Runs until this subroutine returns", Order::Step(Stride::Out)),
                ("Step back", "Shift+F10", Order::StepBack),
                ("Run back", "To the last breakpoint. Shift+F9", Order::RunBack),
            ];
            for (label, hint, order) in orders {
                if ui
                    .add_enabled(is_halted || order == Order::Toggle, Button::new(label))
                    .on_hover_text(hint)
                    .clicked()
                {
                    order.give(link, Some(sight.processor));
                }
            }
            self.code.run_to_cursor(ui, link, sight);
        });
    }

    fn registers(&mut self, ui: &mut Ui, link: &mut Link, sight: &Sight) {
        let (processor, before) = (sight.processor, &self.remembered[sight.processor as usize].0);
        // The 68000's data beside its address registers. A RISC's banks are in three columns each.
        let (general, columns) = if processor == Processor::Cpu { (16, 2) } else { (32, 3) };
        let special =
            sight.registers.iter().position(|(_, register, _)| *register == Register::Pc).unwrap_or(0);
        let mut table = |ui: &mut Ui, places: std::ops::Range<usize>| {
            let (rows, height) = (places.len().div_ceil(columns), close_up(ui));
            Grid::new(places.start).spacing([6.0, 0.0]).min_row_height(height).min_col_width(0.0).show(
                ui,
                |ui| {
                    for row in 0..rows {
                        for place in places.clone().skip(row).step_by(rows) {
                            let (name, register, value) = &sight.registers[place];
                            let has_changed =
                                sight.halt.is_some() && before.get(place).is_some_and(|old| old != value);
                            ui.label(code(name).weak());
                            let typed = self.editor.value(
                                ui,
                                *register,
                                marked(ui, format!("{value:08X}"), has_changed),
                            );
                            if let Some(value) = typed.and_then(|text| link.hex(&text, 4)) {
                                link.edit(Edit::Register { processor, register: *register, value });
                            }
                        }
                        ui.end_row();
                    }
                },
            );
            ui.add_space(6.0);
        };
        table(ui, 0..general);
        table(ui, special..sight.registers.len());
        let names: &[_] =
            if processor == Processor::Cpu { &["C", "V", "Z", "N", "X"] } else { &["Z", "C", "N", "IMASK"] };
        let flags = sight.registers[special + 1].2;
        let set = names.iter().zip(0..).filter(|(_, bit)| flags >> bit & 1 != 0).map(|(name, _)| *name);
        ui.label(code(format!("Flags: {}", set.collect::<Vec<_>>().join(" "))));
        if general < special {
            ui.collapsing("Other bank", |ui| table(ui, general..special));
        }
    }

    fn breakpoints(&mut self, ui: &mut Ui, link: &mut Link, sight: &Sight) {
        for (breakpoint, _) in &sight.breakpoints {
            let (id, mut enabled) = (breakpoint.id, breakpoint.enabled);
            ui.horizontal(|ui| {
                if ui.small_button("Remove").clicked() {
                    link.act(move |jaguar| Ok(jaguar.debugger().breakpoints().remove(|each| each.id == id)));
                }
                if ui.checkbox(&mut enabled, code(format!("{id} {}", breakpoint.text))).changed() {
                    link.act(move |jaguar| jaguar.debugger().breakpoints().set_enabled(id, enabled));
                }
            });
        }
        if self.added.take(link).is_some() {
            self.new_breakpoint.clear();
        }
        ui.horizontal(|ui| {
            if prompt(ui, "Add", &mut self.new_breakpoint, "write score,4 by gpu", 250.0) {
                let text = self.new_breakpoint.clone();
                self.added = link.act(move |jaguar| jaguar.add_breakpoint(&text));
            }
        });
    }

    fn calls(&mut self, ui: &mut Ui, sight: &Sight) {
        if !sight.calls.is_empty() {
            CollapsingHeader::new("Calls").default_open(true).show(ui, |ui| {
                for (depth, call) in sight.calls.iter().enumerate() {
                    if cell(ui, marked(ui, call, depth == self.depth)).clicked() {
                        self.depth = depth;
                    }
                }
            });
        }
        for (title, variables) in [("Variables", &sight.locals), ("Globals", &sight.globals)] {
            if !variables.is_empty() {
                CollapsingHeader::new(title).default_open(variables.len() < 20).show(ui, |ui| {
                    variables
                        .iter()
                        .for_each(|(name, value)| _ = cell(ui, code(format!("{name} = {value}"))));
                });
            }
        }
    }

    fn commands(&mut self, ui: &mut Ui, link: &mut Link) {
        self.answers
            .extend(self.answer.take(link).iter().flat_map(|answer| answer.lines()).map(str::to_owned));
        self.answers.drain(..self.answers.len().saturating_sub(MOST_ANSWER_LINES));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if prompt(ui, "Command", &mut self.command, "help", f32::INFINITY) {
                let text = std::mem::take(&mut self.command);
                self.answers.push(format!("> {text}"));
                self.answer = link.act(move |jaguar| {
                    Ok(jaguar.command(Owner::User, &text).unwrap_or_else(|error| error.to_string()))
                });
            }
        });
        let area = ScrollArea::both().id_salt("answers").stick_to_bottom(true);
        crate::parts::lines(ui, area, self.answers.len(), |ui, line| _ = cell(ui, code(&self.answers[line])));
    }
}
