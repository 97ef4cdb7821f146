//! Everything that a player can ask for. Menus, hotkeys, pads and dropped files all make one of these, and
//! `App::perform` alone carries it out.

use std::path::PathBuf;

use onca_core::cd::Disc;
use onca_core::io::boot_rom::Bios;
use onca_core::io::saves::ByteOrder;

use crate::store::Setting;

/// Save state slots are numbered from 1 to this.
pub const SLOTS: u8 = 9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Show the system's file dialog.
    Choose(Errand),
    /// Play a file, or with `None` the demo. A save is imported, and a disc goes in if the lid is open.
    Open(Option<PathBuf>),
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
    SaveState,
    LoadState,
    SelectSlot(u8),
    PreviousSlot,
    NextSlot,
    ToggleMute,
    Change(Setting),
    ToggleFullscreen,
    ToggleControls,
    TogglePerformance,
    /// Free the mouse, or close what is open on top of the game, or else leave fullscreen.
    Back,
    Quit,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Game,
    Disc,
    Import,
    Export,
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
