//! What is in the debugger's windows. Nothing here knows SDL or wgpu: the app gives each [`Tool`] a window of its
//! own, and a `Ui` to draw in.
//!
//! A window never touches the console, and never waits for it. It draws from answers, which [`link`] asks for on the
//! debug lane.

mod blitter;
mod cpu;
mod halt;
mod link;
mod memory;
mod objects;
mod palette;
mod parts;
pub mod perfetto;
mod profiler;
mod reports;
mod scanner;
mod scope;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use egui::{CentralPanel, Panel, Ui};
use onca_core::cheats::Cheat;
use onca_core::debug::profile::Profile;
use onca_core::debug::{Owner, Symbols};
use onca_emu::{Emulator, Note};

pub use halt::{Order, halt_bar};
use link::Link;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    Cpu,
    Memory,
    Palette,
    Scanner,
    Objects,
    Blitter,
    Scope,
    Profiler,
    Reports,
}

impl Tool {
    pub const ALL: [Self; 9] = {
        use Tool::*;
        [Cpu, Memory, Palette, Scanner, Objects, Blitter, Scope, Profiler, Reports]
    };

    /// Its name on the command line, its title, and its first size in points.
    pub fn facts(self) -> (&'static str, &'static str, [u32; 2]) {
        match self {
            Self::Cpu => ("cpu", "Processors", [1040, 720]),
            Self::Memory => ("memory", "Memory", [720, 560]),
            Self::Palette => ("palette", "Palette", [860, 400]),
            Self::Scanner => ("scanner", "Cheat scanner", [560, 480]),
            Self::Objects => ("objects", "Object list", [900, 560]),
            Self::Blitter => ("blitter", "Blitter log", [1000, 600]),
            Self::Scope => ("scope", "Audio scope", [640, 360]),
            Self::Profiler => ("profiler", "Profiler", [900, 640]),
            Self::Reports => ("reports", "Reports", [860, 400]),
        }
    }
}

/// What a window asks of the app.
#[derive(Debug)]
pub enum Request {
    AddCheat(Cheat),
    NextFrame,
    ExportProfile(Arc<Profile>, Arc<Symbols>),
}

/// Everything that the windows know of one game.
#[derive(Default)]
struct Views {
    bar: halt::Bar,
    cpu: cpu::Processors,
    memory: memory::Memory,
    palette: palette::Palette,
    scanner: scanner::Scanner,
    objects: objects::Objects,
    blitter: blitter::Log,
    scope: scope::Scope,
    profiler: profiler::Profiler,
    reports: reports::Reports,
}

pub struct Tools {
    open: BTreeSet<Tool>,
    epoch: u64,
    views: Views,
    /// Why the last thing that was asked for was not done.
    refusal: Option<String>,
    refusals: (Sender<String>, Receiver<String>),
    requests: Vec<Request>,
}

impl Default for Tools {
    fn default() -> Self {
        let (open, views, refusals) = (BTreeSet::new(), Views::default(), mpsc::channel());
        Self { open, epoch: 0, views, refusal: None, refusals, requests: Vec::new() }
    }
}

impl Tools {
    pub fn is_open(&self, tool: Tool) -> bool {
        self.open.contains(&tool)
    }

    pub fn set_open(&mut self, tool: Tool, is_open: bool, emulator: &mut Emulator) {
        if if is_open { self.open.insert(tool) } else { self.open.remove(&tool) } {
            if tool == Tool::Blitter {
                self.views.blitter = Default::default();
            }
            self.record(emulator);
        }
    }

    /// Has the console record what the open windows show, and nothing else.
    fn record(&self, emulator: &mut Emulator) {
        let [cpu, blitter, scope] = [Tool::Cpu, Tool::Blitter, Tool::Scope].map(|tool| self.is_open(tool));
        emulator.debug_send(move |runner| {
            runner.scope(scope);
            if let Some(jaguar) = runner.view() {
                jaguar.debugger().set_present(Owner::User, cpu);
                jaguar.debugger().logs().record_blits(blitter);
            }
        });
    }

    /// Call it often. Nothing that was known of one game is shown for the next.
    pub fn follow(&mut self, emulator: &mut Emulator) {
        if std::mem::replace(&mut self.epoch, emulator.snapshot().epoch) != self.epoch {
            (self.views, self.refusal) = Default::default();
            if !self.open.is_empty() {
                self.record(emulator);
            }
        }
    }

    pub fn hear(&mut self, note: &Note) {
        self.views.reports.hear(note);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    fn link<'a>(
        &'a mut self,
        emulator: &'a mut Emulator,
        context: &egui::Context,
    ) -> (Link<'a>, &'a mut Views) {
        self.follow(emulator);
        self.refusal = self.refusals.1.try_iter().last().or(self.refusal.take());
        let (refusal, refusals, requests) = (&mut self.refusal, &self.refusals.0, &mut self.requests);
        (Link { emulator, context: context.clone(), refusal, refusals, requests }, &mut self.views)
    }

    /// What a hotkey or a menu asks for.
    pub fn obey(&mut self, order: Order, emulator: &mut Emulator, context: &egui::Context) {
        let (mut link, views) = self.link(emulator, context);
        order.give(&mut link, views.cpu.shown());
    }

    /// What the console is halted for, once that is known.
    pub fn halt(&mut self, emulator: &mut Emulator, context: &egui::Context) -> Option<String> {
        let (mut link, views) = self.link(emulator, context);
        views.bar.text(&mut link)
    }

    /// Fills a window.
    pub fn show(&mut self, tool: Tool, ui: &mut Ui, emulator: &mut Emulator) {
        let (mut link, views) = self.link(emulator, ui.ctx());
        if let Some(refusal) = link.refusal.clone() {
            Panel::bottom("refusal").show(ui, |ui| ui.colored_label(ui.visuals().error_fg_color, refusal));
        }
        halt::keys(ui, &mut link, views.cpu.shown());
        let link = &mut link;
        CentralPanel::default().show(ui, |ui| match tool {
            _ if !link.emulator.snapshot().has_game => _ = ui.weak("Open a game to use this window."),
            Tool::Cpu => views.cpu.show(ui, link, &mut views.bar),
            Tool::Memory => views.memory.show(ui, link),
            Tool::Palette => views.palette.show(ui, link),
            Tool::Scanner => views.scanner.show(ui, link),
            Tool::Objects => views.objects.show(ui, link),
            Tool::Blitter => views.blitter.show(ui, link),
            Tool::Scope => views.scope.show(ui, link),
            Tool::Profiler => views.profiler.show(ui, link),
            Tool::Reports => views.reports.show(ui, link),
        });
    }
}
