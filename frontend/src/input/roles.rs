//! All that a key or a gamepad's button can be bound to, with the defaults.
//!
//! The Jaguar's keypad is four rows of three. So each of the four shoulder buttons and triggers turns the three face
//! buttons into one row, which leaves the left thumb free to steer.

use onca_core::Buttons;
use onca_tools::Order;

use crate::action::{Action, Errand, Page};

#[derive(Debug, PartialEq, Eq)]
pub struct Role {
    /// In `config.json`.
    pub name: &'static str,
    pub label: &'static str,
    pub target: Target,
    pub keys: &'static [&'static str],
    pub chords: &'static [&'static str],
}

#[derive(Debug, PartialEq, Eq)]
pub enum Target {
    Button(Buttons),
    Turbo(Buttons),
    /// While this is held, a stick points at a key of the keypad. Letting go presses it.
    Wheel,
    Act(Action),
}

macro_rules! roles {
    ($($name:literal, $label:literal, $target:expr, $keys:expr, $chords:expr;)*) => {
        &[$(Role { name: $name, label: $label, target: $target, keys: &$keys, chords: &$chords }),*]
    };
}

/// The first of each one's bindings is the one that menus show. On a Mac, Ctrl is Cmd.
pub static ROLES: &[Role] = {
    use Target::{Act, Button, Turbo, Wheel};
    roles! {
        "up", "Up", Button(Buttons::UP), ["Up"], ["Up", "Stick up"];
        "down", "Down", Button(Buttons::DOWN), ["Down"], ["Down", "Stick down"];
        "left", "Left", Button(Buttons::LEFT), ["Left"], ["Left", "Stick left"];
        "right", "Right", Button(Buttons::RIGHT), ["Right"], ["Right", "Stick right"];
        "a", "A", Button(Buttons::A), ["Z"], ["East"];
        "b", "B", Button(Buttons::B), ["X"], ["South"];
        "c", "C", Button(Buttons::C), ["C"], ["West"];
        "pause", "Pause", Button(Buttons::PAUSE), ["Return", "Keypad Enter"], ["Start"];
        "option", "Option", Button(Buttons::OPTION), ["Space"], ["Select"];
        "1", "1", Button(Buttons::KEY_1), ["1", "Keypad 1"], ["L1+West"];
        "2", "2", Button(Buttons::KEY_2), ["2", "Keypad 2"], ["L1+South"];
        "3", "3", Button(Buttons::KEY_3), ["3", "Keypad 3"], ["L1+East"];
        "4", "4", Button(Buttons::KEY_4), ["4", "Keypad 4"], ["R1+West"];
        "5", "5", Button(Buttons::KEY_5), ["5", "Keypad 5"], ["R1+South"];
        "6", "6", Button(Buttons::KEY_6), ["6", "Keypad 6"], ["R1+East"];
        "7", "7", Button(Buttons::KEY_7), ["7", "Keypad 7"], ["L2+West"];
        "8", "8", Button(Buttons::KEY_8), ["8", "Keypad 8"], ["L2+South"];
        "9", "9", Button(Buttons::KEY_9), ["9", "Keypad 9"], ["L2+East"];
        "*", "*", Button(Buttons::STAR), ["-", "Keypad *"], ["R2+West"];
        "0", "0", Button(Buttons::KEY_0), ["0", "Keypad 0"], ["R2+South"];
        "#", "#", Button(Buttons::HASH), ["=", "Keypad /"], ["R2+East"];

        "menu", "Menu", Act(Action::Back), ["Escape"], ["Select+Start", "Guide"];
        "wheel", "Keypad wheel (hold)", Wheel, [], ["North"];
        "keypad", "On-screen keypad", Act(Action::ToggleKeypad), ["F2"], ["R3"];
        "turbo_a", "Turbo A", Turbo(Buttons::A), ["A"], [];
        "turbo_b", "Turbo B", Turbo(Buttons::B), ["S"], [];
        "turbo_c", "Turbo C", Turbo(Buttons::C), ["D"], [];
        "save_state", "Save state", Act(Action::SaveState(None)), ["F5"], ["Select+R1"];
        "load_state", "Load state", Act(Action::LoadState(None)), ["F8"], ["Select+L1"];
        "undo", "Undo the save or load", Act(Action::Undo), ["Ctrl+Z"], [];
        "previous_slot", "Previous slot", Act(Action::PreviousSlot), ["F6"], [];
        "next_slot", "Next slot", Act(Action::NextSlot), ["F7"], [];
        "fast_forward", "Fast-forward (hold)", Act(Action::FastForward(true)), ["Tab"], ["Select+R2"];
        "rewind", "Rewind (hold)", Act(Action::Rewind(true)), ["Backspace"], ["Select+L2"];
        "slow_motion", "Slow motion", Act(Action::ToggleSlowMotion), ["F4"], [];
        "freeze", "Pause the emulator", Act(Action::TogglePause), ["P"], [];
        "next_frame", "Next frame", Act(Action::NextFrame), ["N"], [];
        "reset", "Reset", Act(Action::Reset), ["Ctrl+R"], [];
        "screenshot", "Screenshot", Act(Action::Screenshot), ["F12"], [];
        "video", "Record a video", Act(Action::ToggleVideo), [], [];
        "mute", "Mute", Act(Action::Toggle("audio.mute")), ["M"], [];
        "fullscreen", "Fullscreen", Act(Action::ToggleFullscreen), ["F11", "Alt+Return"], [];
        "performance", "Performance", Act(Action::TogglePerformance), ["F3"], [];
        "halt", "Halt in the debugger", Act(Action::Debug(Order::Toggle)), ["F9"], [];
        "step", "Step an instruction", Act(Action::Debug(Order::STEP)), ["F10"], [];
        "open", "Open a game", Act(Action::Choose(Errand::Game)), ["Ctrl+O"], [];
        "library", "Library", Act(Action::Show(Some(Page::Library))), ["Ctrl+L"], [];
        "controls", "Controls", Act(Action::Show(Some(Page::Controls))), ["F1"], [];
        "settings", "Settings", Act(Action::Show(Some(Page::Settings))), ["Ctrl+,"], [];
        "quit", "Quit", Act(Action::Quit), ["Ctrl+Q"], [];
    }
};

/// The keypad, row by row.
pub const KEYPAD: [Buttons; 12] = {
    use Buttons as B;
    [
        B::KEY_1,
        B::KEY_2,
        B::KEY_3,
        B::KEY_4,
        B::KEY_5,
        B::KEY_6,
        B::KEY_7,
        B::KEY_8,
        B::KEY_9,
        B::STAR,
        B::KEY_0,
        B::HASH,
    ]
};

/// The keypad as a clock's face: 0 is at the top, each digit at its hour, and * and # at ten and eleven.
pub const WHEEL: [Buttons; 12] = {
    use Buttons as B;
    [
        B::KEY_0,
        B::KEY_1,
        B::KEY_2,
        B::KEY_3,
        B::KEY_4,
        B::KEY_5,
        B::KEY_6,
        B::KEY_7,
        B::KEY_8,
        B::KEY_9,
        B::STAR,
        B::HASH,
    ]
};

impl Role {
    pub fn of(target: &Target) -> Option<&'static Self> {
        ROLES.iter().find(|role| role.target == *target)
    }

    pub fn of_button(button: Buttons) -> &'static Self {
        Self::of(&Target::Button(button)).expect("each of the pad's buttons has one")
    }

    pub fn action(&self) -> Option<&Action> {
        if let Target::Act(action) = &self.target { Some(action) } else { None }
    }
}

impl Target {
    pub fn button(&self) -> Option<Buttons> {
        if let Self::Button(button) = *self { Some(button) } else { None }
    }
}
