//! Turns SDL's events into what each player is doing with the device in their seat, and into actions.

pub mod gamepads;
pub mod hotkeys;
pub mod keyboard;
mod mouse;

use onca_core::controls::{self, MAX_PLAYERS, PORTS};
use onca_core::{Buttons, Controls, Device};
use sdl3::GamepadSubsystem;
use sdl3::event::Event;
use sdl3::gamepad::Button;

use crate::action::Action;
use crate::notice::Notices;
use gamepads::Gamepads;
use keyboard::Keyboard;
use mouse::Mouse;

pub struct Input {
    pub mouse: Mouse,
    keyboard: Keyboard,
    gamepads: Gamepads,
    devices: [Device; PORTS],
}

impl Input {
    /// Pads that are already plugged in arrive as events, like later ones.
    pub fn new(gamepads: GamepadSubsystem, notices: Notices) -> Self {
        let (mouse, keyboard, devices) = Default::default();
        Self { mouse, keyboard, gamepads: Gamepads::new(gamepads, notices), devices }
    }

    /// The mouse goes to the first player whose device follows one.
    pub fn plug(&mut self, devices: [Device; PORTS]) {
        self.devices = devices;
        self.gamepads.seat(controls::seats(devices).map(|seat| seat.device).collect());
        self.mouse.plug(devices.into_iter().find(|device| device.follows_mouse()));
    }

    pub fn handle(&mut self, event: &Event) -> Option<Action> {
        self.gamepads.handle(event);
        self.mouse.handle(event);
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

    /// What each player is doing, with the mouse's motion since the last call.
    pub fn take_controls(&mut self) -> [Controls; MAX_PLAYERS] {
        let mut players = self.controls();
        if let Some(player) = controls::seats(self.devices).position(|seat| seat.device.follows_mouse()) {
            self.mouse.add_to(&mut players[player]);
        }
        players
    }

    /// The buttons that keys and gamepads hold.
    pub fn held(&self) -> [Buttons; MAX_PLAYERS] {
        self.controls().map(|controls| controls.buttons)
    }

    /// The name of each player's gamepad.
    pub fn pad_names(&self) -> [Option<&str>; MAX_PLAYERS] {
        self.gamepads.names()
    }

    /// The keyboard shares the first seat with the first gamepad.
    fn controls(&self) -> [Controls; MAX_PLAYERS] {
        let mut players = self.gamepads.controls();
        self.keyboard.add_to(self.devices[0], &mut players[0]);
        players
    }
}
