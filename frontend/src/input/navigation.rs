//! A gamepad in the menus, where it stands for the keys that work them.

use egui::Key;
use sdl3::gamepad::{Axis, Button};

use super::bindings::Control;
use super::gamepads::Edge;

/// A direction that is held repeats after the first time, at the second. Both are in seconds.
const REPEAT: [f64; 2] = [0.35, 0.08];

/// What each does is the page's to say, and it shows that at its foot.
pub const CLEAR: Key = Key::Delete;
pub const MARK: Key = Key::Insert;
pub const TABS: [Key; 2] = [Key::PageUp, Key::PageDown];
pub const LEAPS: [Key; 2] = [Key::Home, Key::End];

#[derive(Default)]
pub struct Navigation {
    pressed: Vec<Key>,
    /// The direction that is held, and when it is next due.
    repeating: Option<(Control, Key, f64)>,
}

impl Navigation {
    pub fn follow(&mut self, edge: Edge, now: f64) {
        self.repeating.take_if(|(held, ..)| *held == edge.control);
        let Some(key) = key(edge.control).filter(|_| edge.down) else { return };
        self.pressed.push(key);
        if matches!(key, Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight) {
            self.repeating = Some((edge.control, key, now + REPEAT[0]));
        }
    }

    /// When a key will next press itself.
    pub fn due(&self) -> f64 {
        self.repeating.map_or(f64::INFINITY, |(.., due)| due)
    }

    pub fn take(&mut self, now: f64) -> Vec<Key> {
        if let Some((_, key, due)) = self.repeating.as_mut().filter(|(.., due)| now >= *due) {
            self.pressed.push(*key);
            *due = now + REPEAT[1];
        }
        std::mem::take(&mut self.pressed)
    }
}

fn key(control: Control) -> Option<Key> {
    Some(match control {
        Control::Button(Button::DPadUp) | Control::Axis(Axis::LeftY, -1) => Key::ArrowUp,
        Control::Button(Button::DPadDown) | Control::Axis(Axis::LeftY, _) => Key::ArrowDown,
        Control::Button(Button::DPadLeft) | Control::Axis(Axis::LeftX, -1) => Key::ArrowLeft,
        Control::Button(Button::DPadRight) | Control::Axis(Axis::LeftX, _) => Key::ArrowRight,
        Control::Button(Button::South | Button::Start) => Key::Enter,
        Control::Button(Button::East) => Key::Escape,
        Control::Button(Button::West) => CLEAR,
        Control::Button(Button::North) => MARK,
        Control::Button(Button::LeftShoulder) => TABS[0],
        Control::Button(Button::RightShoulder) => TABS[1],
        Control::Axis(Axis::TriggerLeft, _) => LEAPS[0],
        Control::Axis(Axis::TriggerRight, _) => LEAPS[1],
        _ => return None,
    })
}
