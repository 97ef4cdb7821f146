//! Gamepads as Jaguar pads. Each takes the first free port when it is plugged in, and keeps it.
//!
//! The Jaguar's keypad is four rows of three. So each of the four shoulder buttons and triggers turns the
//! three face buttons into one row, which leaves the left thumb free to steer.

use onca_core::Buttons;
use onca_core::controls::PORTS;
use sdl3::GamepadSubsystem;
use sdl3::event::Event;
use sdl3::gamepad::{Axis, Button, Gamepad};
use sdl3::joystick::JoystickId;

use crate::notice::Notices;

/// How far a stick or a trigger must move to count.
const THRESHOLD: i16 = i16::MAX / 5 * 2;

/// A button, or an axis pushed to the side that has this sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Control {
    Button(Button),
    Axis(Axis, i16),
}

const PLAIN: &[(Control, Buttons)] = &[
    (Control::Button(Button::DPadUp), Buttons::UP),
    (Control::Button(Button::DPadDown), Buttons::DOWN),
    (Control::Button(Button::DPadLeft), Buttons::LEFT),
    (Control::Button(Button::DPadRight), Buttons::RIGHT),
    (Control::Axis(Axis::LeftY, -1), Buttons::UP),
    (Control::Axis(Axis::LeftY, 1), Buttons::DOWN),
    (Control::Axis(Axis::LeftX, -1), Buttons::LEFT),
    (Control::Axis(Axis::LeftX, 1), Buttons::RIGHT),
    (Control::Button(Button::East), Buttons::A),
    (Control::Button(Button::South), Buttons::B),
    (Control::Button(Button::West), Buttons::C),
    (Control::Button(Button::Start), Buttons::PAUSE),
    (Control::Button(Button::Back), Buttons::OPTION),
];

/// From left to right, as the keypad's columns are.
const COLUMNS: [Button; 3] = [Button::West, Button::South, Button::East];

const ROWS: [(Control, [Buttons; 3]); 4] = [
    (Control::Button(Button::LeftShoulder), [Buttons::KEY_1, Buttons::KEY_2, Buttons::KEY_3]),
    (Control::Button(Button::RightShoulder), [Buttons::KEY_4, Buttons::KEY_5, Buttons::KEY_6]),
    (Control::Axis(Axis::TriggerLeft, 1), [Buttons::KEY_7, Buttons::KEY_8, Buttons::KEY_9]),
    (Control::Axis(Axis::TriggerRight, 1), [Buttons::STAR, Buttons::KEY_0, Buttons::HASH]),
];

pub struct Gamepads {
    subsystem: GamepadSubsystem,
    notices: Notices,
    /// In the order of their arrival.
    pads: Vec<Pad>,
}

struct Pad {
    id: JoystickId,
    name: String,
    /// `None` while it waits for a port to come free.
    port: Option<usize>,
    /// What each held control meant when it was pressed. So letting go of a shoulder button first does not
    /// turn a keypad key into a shot.
    held: Vec<(Control, Buttons)>,
    /// SDL sends a pad's events only while it is open.
    _device: Gamepad,
}

impl Gamepads {
    pub fn new(subsystem: GamepadSubsystem, notices: Notices) -> Self {
        Self { subsystem, notices, pads: Vec::new() }
    }

    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::GamepadAdded { which, .. } => self.add(which),
            Event::GamepadRemoved { which, .. } => self.remove(which),
            Event::GamepadButtonDown { which, button, .. } => self.set(which, Control::Button(button), true),
            Event::GamepadButtonUp { which, button, .. } => self.set(which, Control::Button(button), false),
            Event::GamepadAxisMotion { which, axis, value, .. } => {
                self.set(which, Control::Axis(axis, -1), value < -THRESHOLD);
                self.set(which, Control::Axis(axis, 1), value > THRESHOLD);
            }
            _ => {}
        }
    }

    pub fn held(&self) -> [Buttons; PORTS] {
        self.by_port().map(|pad| pad.iter().flat_map(|pad| &pad.held).map(|&(_, buttons)| buttons).collect())
    }

    pub fn names(&self) -> [Option<&str>; PORTS] {
        self.by_port().map(|pad| pad.map(|pad| pad.name.as_str()))
    }

    fn by_port(&self) -> [Option<&Pad>; PORTS] {
        std::array::from_fn(|port| self.pads.iter().find(|pad| pad.port == Some(port)))
    }

    fn add(&mut self, id: JoystickId) {
        match self.subsystem.open(id) {
            Ok(device) => {
                let name = device.name().unwrap_or_else(|| "A gamepad".to_owned());
                self.pads.push(Pad { id, name, port: None, held: Vec::new(), _device: device });
                self.fill_a_port();
            }
            Err(error) => self.notices.error(anyhow::Error::new(error).context("cannot open a gamepad")),
        }
    }

    fn remove(&mut self, id: JoystickId) {
        for pad in self.pads.extract_if(.., |pad| pad.id == id) {
            self.notices.info(format!("{} was unplugged", pad.name));
        }
        self.fill_a_port();
    }

    fn fill_a_port(&mut self) {
        if let Some(port) = self.by_port().iter().position(Option::is_none)
            && let Some(pad) = self.pads.iter_mut().find(|pad| pad.port.is_none())
        {
            pad.port = Some(port);
            self.notices.info(format!("{} is player {}", pad.name, port + 1));
        }
    }

    fn set(&mut self, id: JoystickId, control: Control, down: bool) {
        let Some(pad) = self.pads.iter_mut().find(|pad| pad.id == id) else { return };
        if !down {
            pad.held.retain(|&(held, _)| held != control);
        } else if !pad.holds(control) {
            pad.held.push((control, pad.meaning(control)));
        }
    }
}

impl Pad {
    fn holds(&self, control: Control) -> bool {
        self.held.iter().any(|&(held, _)| held == control)
    }

    fn meaning(&self, control: Control) -> Buttons {
        let row = ROWS.iter().find(|&&(shift, _)| self.holds(shift));
        let column = COLUMNS.iter().position(|&button| control == Control::Button(button));
        match row.zip(column) {
            Some(((_, keys), column)) => keys[column],
            None => PLAIN.iter().filter(|(plain, _)| *plain == control).map(|&(_, button)| button).collect(),
        }
    }
}

/// How to press one Jaguar button on a gamepad.
pub fn control_name(button: Buttons) -> String {
    let chord = ROWS.iter().find_map(|(shift, keys)| {
        let column = COLUMNS[keys.iter().position(|&key| key == button)?];
        Some(format!("{} + {}", shift.name(), Control::Button(column).name()))
    });
    let plain = || PLAIN.iter().find(|(_, plain)| *plain == button).map(|(control, _)| control.name());
    chord.or_else(plain).unwrap_or_default()
}

impl Control {
    /// Face buttons go by their compass points, because makers disagree about the letters.
    fn name(self) -> String {
        match self {
            Self::Button(Button::LeftShoulder) => "L1".to_owned(),
            Self::Button(Button::RightShoulder) => "R1".to_owned(),
            Self::Axis(Axis::TriggerLeft, _) => "L2".to_owned(),
            Self::Axis(Axis::TriggerRight, _) => "R2".to_owned(),
            Self::Button(Button::Back) => "Select".to_owned(),
            Self::Button(Button::DPadUp | Button::DPadDown | Button::DPadLeft | Button::DPadRight) => {
                "D-pad".to_owned()
            }
            Self::Button(button) => format!("{button:?}"),
            Self::Axis(..) => "Stick".to_owned(),
        }
    }
}
