//! Turns SDL's events into the buttons held on the two Jaguar pads, and into actions.

pub mod gamepads;
pub mod hotkeys;
pub mod keyboard;

use onca_core::Buttons;
use onca_core::controls::PORTS;
use sdl3::GamepadSubsystem;
use sdl3::event::Event;
use sdl3::gamepad::Button;

use crate::action::Action;
use crate::notice::Notices;
use gamepads::Gamepads;
use keyboard::Keyboard;

pub struct Input {
    keyboard: Keyboard,
    gamepads: Gamepads,
}

impl Input {
    /// Pads that are already plugged in arrive as events, like later ones.
    pub fn new(gamepads: GamepadSubsystem, notices: Notices) -> Self {
        Self { keyboard: Keyboard::default(), gamepads: Gamepads::new(gamepads, notices) }
    }

    pub fn handle(&mut self, event: &Event) -> Option<Action> {
        self.gamepads.handle(event);
        let hotkey = hotkeys::action(event);
        // On some layouts a hotkey's letter sits where one of the pad's keys does.
        if hotkey.is_none() || matches!(event, Event::KeyUp { .. }) {
            self.keyboard.handle(event);
        }
        match event {
            Event::Quit { .. } => Some(Action::Quit),
            Event::DropFile { filename, .. } => Some(Action::Open(Some(filename.into()))),
            Event::GamepadButtonDown { button: Button::Guide, .. } => Some(Action::TogglePause),
            _ => hotkey,
        }
    }

    /// The keyboard shares the first port with the first pad.
    pub fn held(&self) -> [Buttons; PORTS] {
        let mut held = self.gamepads.held();
        held[0] |= self.keyboard.held();
        held
    }

    /// The name of the pad in each port.
    pub fn pad_names(&self) -> [Option<&str>; PORTS] {
        self.gamepads.names()
    }
}
