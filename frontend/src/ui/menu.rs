//! The menus, as data, and the bar in the window that shows them. The Game page and a Mac's own bar show them too.

use egui::containers::menu::{MenuBar, MenuConfig};
use egui::{Align, Button, Frame, Layout, Margin, Panel, RichText, Ui};
use onca_core::io::boot_rom::Bios;
use onca_emu::movie::Reel;
use onca_tools::{Order, Tool};

use super::{View, media, theme};
use crate::action::{Action, Errand, Page};
use crate::library::Shelf;
use crate::store::Slot;

/// In points. A Mac has its bar at the top of the screen.
pub const HEIGHT: f32 = if cfg!(target_os = "macos") { 0.0 } else { 32.0 };
const RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Do(String, Action),
    /// One that can be marked as being in force.
    Choice(String, bool, Action),
    More(String, Vec<Item>),
    /// Small print.
    Note(String),
    Line,
}

/// A title, and its items. They are made only while it is open.
pub type Menu = (&'static str, fn(&View) -> Vec<Item>);

pub fn menus(view: &View) -> impl Iterator<Item = Menu> {
    let has_game = view.host.has_game();
    let all: [(bool, Menu); _] = [
        (true, ("File", file)),
        (has_game, ("Console", console)),
        (view.host.discs().is_some(), ("Disc", media::discs)),
        (has_game, ("Capture", capture)),
        (true, ("View", screens)),
        (has_game, ("Debug", debug)),
        (true, ("Help", help)),
    ];
    all.into_iter().filter_map(|(is_shown, menu)| is_shown.then_some(menu))
}

pub fn item(label: impl Into<String>, action: Action) -> Item {
    Item::Do(label.into(), action)
}

pub fn choice(label: impl Into<String>, is_in_force: bool, action: Action) -> Item {
    Item::Choice(label.into(), is_in_force, action)
}

fn file(view: &View) -> Vec<Item> {
    let recent =
        view.library.select(Shelf::Recent, "").into_iter().take(RECENT).map(|at| &view.library.games[at]);
    let mut recent: Vec<_> =
        recent.map(|game| item(&game.title, Action::Open(Some(game.path.clone())))).collect();
    recent.extend(recent.is_empty().then(|| Item::Note("Nothing has been played yet.".into())));
    let mut bioses = Vec::from([Bios::Cart, Bios::Cd].map(|bios| item(bios.label(), Action::BootBios(bios))));
    bioses.extend([
        Item::Line,
        Item::Note("From your own image if the system folder has one, and else from Onca's.".into()),
    ]);
    let mut items = vec![
        item("Open…", Action::Choose(Errand::Game)),
        Item::More("Open recent".into(), recent),
        item("Add a folder of games…", Action::Choose(Errand::Folder)),
        item("Play the demo", Action::Open(None)),
        Item::More("Start with no game".into(), bioses),
        Item::Line,
    ];
    if view.host.has_game() {
        let saves = [("Import a save…", Errand::Import), ("Export the save…", Errand::Export)];
        items.extend(saves.map(|(label, errand)| item(label, Action::Choose(errand))));
        items.extend([item("Close the game", Action::Close), Item::Line]);
    }
    items.extend([item("Show Onca's files", Action::ShowDataFolder), item("Quit", Action::Quit)]);
    items
}

fn console(view: &View) -> Vec<Item> {
    let slots = (1..=Slot::COUNT)
        .map(|slot| choice(format!("Slot {slot}"), slot == view.slot, Action::SelectSlot(slot)));
    let mut items = vec![
        item(if view.play.paused { "Resume" } else { "Pause" }, Action::TogglePause),
        item("Next frame", Action::NextFrame),
        choice("Slow motion", view.play.slow_motion, Action::ToggleSlowMotion),
        choice("Mute", view.settings.config.audio.mute, Action::Toggle("audio.mute")),
        item("Reset", Action::Reset),
        Item::Line,
        item("Save state", Action::SaveState(None)),
        item("Load state", Action::LoadState(None)),
        Item::More(format!("Slot {}", view.slot), slots.collect()),
    ];
    items.extend(view.host.undoable().map(|what| item(format!("Undo {what}"), Action::Undo)));
    items.extend([
        Item::Line,
        item("States…", Action::Show(Some(Page::States))),
        item("Cheats…", Action::Show(Some(Page::Cheats))),
        item("Textures…", Action::Show(Some(Page::Textures))),
    ]);
    items
}

pub fn capture(view: &View) -> Vec<Item> {
    let movie = match view.snapshot.reel {
        Reel::Idle => "Record an input movie",
        Reel::Recording => "Stop and save the movie",
        Reel::Playing => "Stop the movie",
    };
    vec![
        item("Take a screenshot", Action::Screenshot),
        item(
            if view.host.is_recording_video() { "Stop and save the video" } else { "Record a video" },
            Action::ToggleVideo,
        ),
        Item::Line,
        item(movie, Action::ToggleMovie),
        item("Play an input movie…", Action::Choose(Errand::Movie)),
    ]
}

fn screens(view: &View) -> Vec<Item> {
    let pages = [
        ("Library", Page::Library),
        ("Controls", Page::Controls),
        ("Picture", Page::Picture),
        ("Settings", Page::Settings),
    ];
    let mut items = Vec::from(pages.map(|(label, page)| item(label, Action::Show(Some(page)))));
    items.extend([
        Item::Line,
        choice("On-screen keypad", view.show_keypad, Action::ToggleKeypad),
        choice("Performance", view.meter.is_some(), Action::TogglePerformance),
        choice("Fullscreen", view.fullscreen, Action::ToggleFullscreen),
        choice("TV mode", view.is_tv(), Action::Toggle("interface.tv")),
    ]);
    items
}

fn debug(view: &View) -> Vec<Item> {
    let toggle = item(if view.halt.is_some() { "Continue" } else { "Halt" }, Action::Debug(Order::Toggle));
    let tools = Tool::ALL.map(|tool| item(tool.facts().1, Action::ShowTool(tool, true)));
    [toggle, item("Step", Action::Debug(Order::STEP)), Item::Line].into_iter().chain(tools).collect()
}

fn help(view: &View) -> Vec<Item> {
    let mut items = vec![item("Controls", Action::Show(Some(Page::Controls)))];
    items.extend(view.host.has_game().then(|| item("Report a problem", Action::ReportProblem)));
    let about = concat!("Onca ", env!("CARGO_PKG_VERSION"), "\nFree software, ", env!("CARGO_PKG_LICENSE"));
    items.extend([Item::Line, Item::Note(about.into())]);
    items
}

pub fn bar(ui: &mut Ui, view: &View, actions: &mut Vec<Action>) {
    let colours = theme::of(ui);
    let frame = Frame::new().fill(colours.background).inner_margin(Margin::symmetric(6, 4));
    Panel::top("menu").exact_size(HEIGHT).resizable(false).show_separator_line(false).frame(frame).show(
        ui,
        |ui| {
            ui.spacing_mut().interact_size.y = HEIGHT - frame.inner_margin.sum().y;
            MenuBar::new().style(theme::menu).config(MenuConfig::new().style(theme::menu)).ui(ui, |ui| {
                for (title, items) in menus(view) {
                    ui.menu_button(title, |ui| list(ui, view, items(view), actions));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(6.0);
                    if view.settings.config.audio.mute {
                        ui.label(RichText::new("Muted").color(colours.accent));
                        ui.add_space(10.0);
                    }
                    ui.add(egui::Label::new(RichText::new(view.title).weak()).truncate());
                });
            });
        },
    );
}

fn list(ui: &mut Ui, view: &View, items: Vec<Item>, actions: &mut Vec<Action>) {
    for item in items {
        let (button, action) = match item {
            Item::Do(label, action) => (Button::new(label), action),
            Item::Choice(label, is_in_force, action) => (Button::selectable(is_in_force, label), action),
            Item::More(label, items) => {
                ui.menu_button(label, |ui| list(ui, view, items, actions));
                continue;
            }
            Item::Note(text) => {
                note(ui, &text);
                continue;
            }
            Item::Line => {
                ui.separator();
                continue;
            }
        };
        let button = button.shortcut_text(view.bindings().hotkey(&action)).min_size(egui::vec2(210.0, 0.0));
        actions.extend(ui.add(button).clicked().then_some(action));
    }
}

/// Small print, in line with the items above it.
fn note(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        ui.set_width(190.0);
        // In a layout of its own, because a menu's would justify the lines.
        ui.vertical(|ui| ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap()));
    });
}
