//! The keys that work the app. They are known by what is printed on them.

use sdl3::event::Event;
use sdl3::keyboard::{Keycode, Mod};

use crate::action::{Action, Errand};

pub struct Hotkey {
    pub action: Action,
    pub help: &'static str,
    modifier: Modifier,
    key: Keycode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Modifier {
    None,
    /// Ctrl, or on a Mac Cmd.
    Command,
    Alt,
}

const fn hotkey(modifier: Modifier, key: Keycode, action: Action, help: &'static str) -> Hotkey {
    Hotkey { action, help, modifier, key }
}

/// An action's first hotkey is the one that menus show. F9 and F10 are kept for a debugger.
pub const HOTKEYS: &[Hotkey] = &[
    hotkey(Modifier::Command, Keycode::O, Action::Choose(Errand::Game), "Open a game"),
    hotkey(Modifier::None, Keycode::P, Action::TogglePause, "Pause"),
    hotkey(Modifier::Command, Keycode::R, Action::Reset, "Reset"),
    hotkey(Modifier::None, Keycode::Tab, Action::FastForward(true), "Fast-forward (hold)"),
    hotkey(Modifier::None, Keycode::Backspace, Action::Rewind(true), "Rewind (hold)"),
    hotkey(Modifier::None, Keycode::F4, Action::ToggleSlowMotion, "Slow motion"),
    hotkey(Modifier::None, Keycode::N, Action::NextFrame, "Next frame"),
    hotkey(Modifier::None, Keycode::F5, Action::SaveState, "Save state"),
    hotkey(Modifier::None, Keycode::F8, Action::LoadState, "Load state"),
    hotkey(Modifier::None, Keycode::F6, Action::PreviousSlot, "Previous slot"),
    hotkey(Modifier::None, Keycode::F7, Action::NextSlot, "Next slot"),
    hotkey(Modifier::None, Keycode::M, Action::ToggleMute, "Mute"),
    hotkey(Modifier::None, Keycode::F11, Action::ToggleFullscreen, "Fullscreen"),
    hotkey(Modifier::Alt, Keycode::Return, Action::ToggleFullscreen, "Fullscreen"),
    hotkey(Modifier::None, Keycode::F1, Action::ToggleControls, "Show the controls"),
    hotkey(Modifier::None, Keycode::F3, Action::TogglePerformance, "Performance"),
    hotkey(Modifier::None, Keycode::Escape, Action::Back, "Go back"),
    hotkey(Modifier::Command, Keycode::Q, Action::Quit, "Quit"),
];

impl Hotkey {
    pub fn name(&self) -> String {
        let modifier = match self.modifier {
            Modifier::None => "",
            Modifier::Command if cfg!(target_os = "macos") => "Cmd+",
            Modifier::Command => "Ctrl+",
            Modifier::Alt => "Alt+",
        };
        format!("{modifier}{}", self.key.name())
    }
}

/// How to type an action, or nothing if it has no hotkey.
pub fn name(action: &Action) -> String {
    HOTKEYS.iter().find(|hotkey| hotkey.action == *action).map(Hotkey::name).unwrap_or_default()
}

pub fn action(event: &Event) -> Option<Action> {
    match *event {
        Event::KeyDown { keycode: Some(key), keymod, repeat, .. } => {
            let hotkey =
                HOTKEYS.iter().find(|hotkey| hotkey.key == key && hotkey.modifier == modifier(keymod));
            hotkey
                .map(|hotkey| hotkey.action.clone())
                .filter(|action| !repeat || *action == Action::NextFrame)
        }
        // With any modifier, or pressing one during the hold would leave the game racing.
        Event::KeyUp { keycode: Some(key), .. } => {
            HOTKEYS.iter().filter(|hotkey| hotkey.key == key).find_map(|hotkey| hotkey.action.release())
        }
        _ => None,
    }
}

fn modifier(held: Mod) -> Modifier {
    let command =
        if cfg!(target_os = "macos") { Mod::LGUIMOD | Mod::RGUIMOD } else { Mod::LCTRLMOD | Mod::RCTRLMOD };
    if held.intersects(command) {
        Modifier::Command
    } else if held.intersects(Mod::LALTMOD | Mod::RALTMOD) {
        Modifier::Alt
    } else {
        Modifier::None
    }
}
