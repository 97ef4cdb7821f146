//! Everything that a player can ask for. Menus, hotkeys, pads and dropped files all make one of these, and
//! `App::perform` alone carries it out.

use std::path::PathBuf;

use crate::store::Setting;

/// Save state slots are numbered from 1 to this.
pub const SLOTS: u8 = 9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Show the system's file dialog.
    ChooseFile,
    /// Play a file, or with `None` the demo.
    Open(Option<PathBuf>),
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
    /// Close what is open on top of the game, or else leave fullscreen.
    Back,
    Quit,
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
