//! Everything that a player can ask for. Menus, hotkeys, pads and dropped files all make one of these, and
//! `App::perform` alone carries it out.

use std::path::PathBuf;

use onca_core::Buttons;
use onca_core::cd::Disc;
use onca_core::io::boot_rom::Bios;
use onca_core::io::saves::ByteOrder;
use onca_core::io::{content, disc, saves};
use onca_core::textures::Shape;
use onca_tools::{Order, Tool};

use crate::cheats;
use crate::input::roles::Role;
use crate::settings::{Change, Scope};
use crate::store::{Slot, images, movie};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Show a file dialog.
    Choose(Errand),
    /// Show our own, and not the system's.
    Browse(Errand),
    /// Play a file, or with `None` the demo. A save is imported, a disc goes in if the lid is open, and so on for
    /// whatever else can be dropped on the window.
    Open(Option<PathBuf>),
    Close,
    BootBios(Bios),
    ToggleLid,
    InsertDisc(Option<Disc>),
    AddDiscs(PathBuf),
    ImportSave(PathBuf, Option<ByteOrder>),
    ExportSave(PathBuf),

    TogglePause,
    Reset,
    FastForward(bool),
    Rewind(bool),
    ToggleSlowMotion,
    /// Pause, or if paused run one frame.
    NextFrame,
    /// Tap a player's buttons.
    Press(usize, Buttons),

    /// With `None`, in the slot that is selected.
    SaveState(Option<Slot>),
    LoadState(Option<Slot>),
    Undo,
    SelectSlot(u8),
    PreviousSlot,
    NextSlot,

    EditCheats(cheats::Edit),
    ImportCheats(PathBuf),
    /// The tile with this hash and shape.
    ReplaceTexture(u64, Shape, PathBuf),
    ReloadTextures,
    Screenshot,
    /// Start to record a movie, or end the one that is being recorded or played.
    ToggleMovie,
    PlayMovie(PathBuf),
    ToggleVideo,
    ReportProblem,

    AddFolder(PathBuf),
    Rescan,
    /// Mark the game with this key, or unmark it.
    Favour(String, bool),

    Change(Vec<Change>),
    /// Turn the switch with this key over.
    Toggle(&'static str),
    /// Check a file, and if it is good make it a setting.
    Use(FileSetting, Scope, PathBuf),
    /// Bind the next key or button to this.
    Listen(&'static Role, Scope),
    /// Move this player's gamepad to the next seat.
    Reseat(usize),

    Debug(Order),
    ShowTool(Tool, bool),
    /// Open the new build of the game.
    Reload,

    /// Open a page, or with `None` go back to the game.
    Show(Option<Page>),
    ShowDataFolder,
    ToggleFullscreen,
    ToggleKeypad,
    TogglePerformance,
    /// Free the mouse, or close what is open on top of the game, or else open the menu.
    Back,
    Quit,
}

/// A screen that takes the place of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Library,
    Game,
    States,
    Cheats,
    Textures,
    Controls,
    Picture,
    Settings,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Game,
    Disc,
    Import,
    Export,
    Folder,
    Cheats,
    Movie,
    Texture(u64, Shape),
    Setting(FileSetting, Scope),
}

/// A setting whose value is a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileSetting {
    Database,
    Covers,
    Theme,
    Overlay,
    Preset,
}

impl Action {
    /// If this lasts for as long as its key is held: what letting go does.
    pub fn release(&self) -> Option<Self> {
        match self {
            Self::FastForward(true) => Some(Self::FastForward(false)),
            Self::Rewind(true) => Some(Self::Rewind(false)),
            _ => None,
        }
    }
}

impl From<Change> for Action {
    fn from(change: Change) -> Self {
        Self::Change(vec![change])
    }
}

impl Errand {
    /// What is looked for, and its extensions. A folder has none.
    pub fn wanted(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Game => ("Jaguar games", content::EXTENSIONS),
            Self::Disc => ("Disc images", disc::EXTENSIONS),
            Self::Import => ("Saves", saves::EXTENSIONS),
            Self::Export => ("Virtual Jaguar's saves", &["srm"]),
            Self::Folder => ("A folder of games", &[]),
            Self::Cheats => ("libretro cheat files", &["cht"]),
            Self::Texture(..) => ("PNG pictures", &["png"]),
            Self::Movie => ("Movies and reports", &[movie::EXTENSION, "zip"]),
            Self::Setting(FileSetting::Database, _) => ("libretro databases", &["rdb"]),
            Self::Setting(FileSetting::Covers, _) => ("A folder of covers", &[]),
            Self::Setting(FileSetting::Theme, _) => ("Themes", &["json"]),
            Self::Setting(FileSetting::Overlay, _) => ("Pictures", images::EXTENSIONS),
            Self::Setting(FileSetting::Preset, _) => ("Shader presets", &["slangp"]),
        }
    }

    /// What is done with the answer.
    pub fn action(self, path: PathBuf) -> Action {
        match self {
            Self::Game => Action::Open(Some(path)),
            Self::Disc => Action::AddDiscs(path),
            Self::Import => Action::ImportSave(path, None),
            Self::Export => Action::ExportSave(path),
            Self::Folder => Action::AddFolder(path),
            Self::Cheats => Action::ImportCheats(path),
            Self::Texture(hash, shape) => Action::ReplaceTexture(hash, shape, path),
            Self::Movie => Action::PlayMovie(path),
            Self::Setting(setting, scope) => Action::Use(setting, scope, path),
        }
    }
}

impl FileSetting {
    pub fn key(self) -> &'static str {
        match self {
            Self::Database => "library.database",
            Self::Covers => "library.covers",
            Self::Theme => "interface.theme_file",
            Self::Overlay => "controls.overlay",
            Self::Preset => "picture.preset",
        }
    }
}
