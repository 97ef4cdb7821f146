//! The debugger's windows. Each is a window of the system's, with its own keyboard, so that typing in one never
//! presses the game's buttons.

use anyhow::Result;
use onca_emu::{Emulator, Note, clock};
use onca_tools::{Request, Tool, Tools, perfetto};
use sdl3::event::{Event, WindowEvent};
use sdl3::video::Window;

use super::App;
use crate::action::Action;
use crate::cheats::{Edit, Entry};
use crate::ui::{self, events, theme};
use crate::video::Video;

#[derive(Default)]
pub struct Desk {
    pub tools: Tools,
    /// What the console is halted for.
    pub halt: Option<String>,
    panes: Vec<Pane>,
    /// The snapshot's epoch, revision and halt, and whether it was running, when that last changed.
    seen: (u64, u64, Option<u64>, bool),
    serial: u64,
}

struct Pane {
    tool: Tool,
    video: Video,
    window: Window,
    context: egui::Context,
    events: Vec<egui::Event>,
    is_typing: bool,
    redraw_at: f64,
    drawn_at: f64,
}

impl Pane {
    fn new(tool: Tool, beside: &Window) -> Result<Self> {
        let (_, title, size) = tool.facts();
        let [width, height] =
            size.map(|points| (points as f32 * beside.display_scale() / beside.pixel_density()) as u32);
        let mut builder = beside.subsystem().window(&format!("{title} - Onca"), width, height);
        let window = builder.resizable().high_pixel_density().metal_view().build()?;
        let context = egui::Context::default();
        theme::apply(&context, theme::DARK);
        Ok(Self {
            tool,
            video: Video::new(&window)?,
            window,
            context,
            events: Vec::new(),
            is_typing: false,
            redraw_at: 0.0,
            drawn_at: 0.0,
        })
    }

    /// It never waits for the display, which is the game's to do.
    fn draw(&mut self, tools: &mut Tools, emulator: &mut Emulator, colours: theme::Palette) -> Result<()> {
        self.redraw_at = f64::INFINITY;
        if self.window.is_minimized() || !self.video.prepare(false)? {
            return Ok(());
        }
        if colours != theme::of(&self.context) {
            theme::apply(&self.context, colours);
        }
        let input = egui::RawInput {
            events: std::mem::take(&mut self.events),
            ..ui::input(&self.window, self.window.display_scale())
        };
        let output = self.context.run_ui(input, |ui| tools.show(self.tool, ui, emulator));
        self.redraw_at =
            clock::now() + output.viewport_output[&egui::ViewportId::ROOT].repaint_delay.as_secs_f64();
        ui::serve(&self.window, &output.platform_output, &mut self.is_typing);
        self.video.draw(None, ui::scene(&self.context, output, egui::Rect::ZERO), None);
        self.video.swap()
    }
}

impl Desk {
    pub fn has_windows(&self) -> bool {
        !self.panes.is_empty()
    }

    pub fn redraw_at(&self) -> f64 {
        self.panes.iter().map(|pane| pane.redraw_at).fold(f64::INFINITY, f64::min)
    }
}

impl App {
    pub(super) fn show_tool(&mut self, tool: Tool, is_shown: bool) -> Result<()> {
        match self.desk.panes.iter_mut().find(|pane| pane.tool == tool) {
            Some(pane) if is_shown => _ = pane.window.raise(),
            None if is_shown => self.desk.panes.push(Pane::new(tool, &self.window)?),
            _ => self.desk.panes.retain(|pane| pane.tool != tool),
        }
        self.desk.tools.set_open(tool, is_shown, &mut self.host.emulator);
        Ok(())
    }

    /// Returns whether the event was for one of these windows.
    pub(super) fn give_to_desk(&mut self, event: &Event) -> bool {
        let is_closing = matches!(event, Event::Window { win_event: WindowEvent::CloseRequested, .. });
        let Some(id) = event.get_window_id().filter(|&id| id != 0 && id != self.window.id()) else {
            // SDL sends its own only when the last window is closed.
            if is_closing {
                self.actions.0.send(Action::Quit).ok();
            }
            return false;
        };
        if let Some(pane) = self.desk.panes.iter_mut().find(|pane| pane.window.id() == id) {
            pane.events.extend(events::modifiers(event).map(egui::Event::ModifiersChanged));
            pane.events.extend(events::translate(event, &pane.window, pane.window.display_scale()));
            pane.redraw_at = 0.0;
            if is_closing {
                self.actions.0.send(Action::ShowTool(pane.tool, false)).ok();
            }
        }
        true
    }

    /// Follows the console, and passes on what the windows have asked for.
    pub(super) fn tend_desk(&mut self) {
        let (notes, desk) = (self.host.take_notes(), &mut self.desk);
        let halt = desk.tools.halt(&mut self.host.emulator, &self.ui.context());
        let snapshot = self.host.emulator.snapshot();
        let seen =
            (snapshot.epoch, snapshot.revision, snapshot.halt.map(|halt| halt.serial), snapshot.running);
        let has_stepped =
            std::mem::replace(&mut desk.serial, snapshot.serial) != snapshot.serial && !snapshot.running;
        if std::mem::replace(&mut desk.seen, seen) != seen
            || has_stepped
            || !notes.is_empty()
            || halt != desk.halt
        {
            desk.panes.iter_mut().for_each(|pane| pane.redraw_at = 0.0);
        }
        if halt != desk.halt {
            halt.iter().for_each(|halt| log::info!("{halt}"));
            desk.halt = halt;
            self.ui.refresh();
        }
        notes.iter().for_each(|note| desk.tools.hear(note));
        if notes.iter().any(|note| matches!(note, Note::Crash(_))) {
            self.notices.info("The Debug menu can halt the game and show where it is");
        }
        let mut actions = Vec::from_iter(self.host.is_rebuilt().then_some(Action::Reload));
        for request in desk.tools.take_requests() {
            match request {
                Request::NextFrame => actions.push(Action::NextFrame),
                Request::AddCheat(code) => {
                    self.notices.info(format!("Added the cheat {code}"));
                    actions.push(Action::EditCheats(Edit::Add(vec![Entry {
                        name: code.to_string(),
                        code,
                        enabled: true,
                    }])));
                }
                Request::ExportProfile(profile, symbols) => {
                    self.host.save_profile(move || perfetto::export(&profile, &symbols))
                }
            }
        }
        actions.into_iter().for_each(|action| _ = self.actions.0.send(action));
    }

    /// Just after the game's window has been drawn, when there is most time. One is drawn in each turn, the most
    /// overdue, so that many windows do not make one long delay.
    pub(super) fn draw_desk(&mut self) {
        let (Desk { tools, panes, .. }, now) = (&mut self.desk, clock::now());
        let due = panes.iter_mut().filter(|pane| pane.redraw_at <= now);
        let Some(pane) = due.min_by(|one, other| one.drawn_at.total_cmp(&other.drawn_at)) else { return };
        pane.drawn_at = now;
        let drawn = pane.draw(tools, &mut self.host.emulator, theme::of(&self.ui.context()));
        if drawn.is_err() || pane.video.is_lost() {
            drawn.unwrap_or_else(|error| self.notices.error(error));
            self.actions.0.send(Action::ShowTool(pane.tool, false)).ok();
        }
    }
}
