//! Gamepads as Jaguar controllers. Each takes the first free seat when it is plugged in, and keeps it.
//!
//! The Jaguar's keypad is four rows of three. So each of the four shoulder buttons and triggers turns the
//! three face buttons into one row, which leaves the left thumb free to steer.

use onca_core::controls::{MAX_PLAYERS, PORTS};
use onca_core::{Buttons, Controls, Device};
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

/// What other devices have in place of those rows. L1, north and R1 lie as the Pro Controller's upper row does.
const PRO_CONTROLLER: &[(Control, Buttons)] = &[
    (Control::Button(Button::LeftShoulder), Buttons::Z),
    (Control::Button(Button::North), Buttons::Y),
    (Control::Button(Button::RightShoulder), Buttons::X),
    (Control::Axis(Axis::TriggerLeft, 1), Buttons::LEFT_SHOULDER),
    (Control::Axis(Axis::TriggerRight, 1), Buttons::RIGHT_SHOULDER),
    (Control::Button(Button::LeftStick), Buttons::STAR),
    (Control::Button(Button::RightStick), Buttons::HASH),
];
const ANALOG: &[(Control, Buttons)] = &[(Control::Button(Button::North), Buttons::OPTION)];
const DRIVING: &[(Control, Buttons)] = &[
    ANALOG[0],
    (Control::Button(Button::LeftShoulder), Buttons::DOWN),
    (Control::Button(Button::RightShoulder), Buttons::UP),
];
const MOUSE: &[(Control, Buttons)] =
    &[(Control::Button(Button::South), Buttons::A), (Control::Button(Button::East), Buttons::B)];

/// The stick and then the pedals, as [`Controls`] has them.
const AXES: [Axis; 4] = [Axis::LeftX, Axis::LeftY, Axis::TriggerLeft, Axis::TriggerRight];

pub struct Gamepads {
    subsystem: GamepadSubsystem,
    notices: Notices,
    /// In the order of their arrival.
    pads: Vec<Pad>,
    /// Each player's device.
    seats: Vec<Device>,
}

struct Pad {
    id: JoystickId,
    name: String,
    /// `None` while it waits for a seat to come free.
    player: Option<usize>,
    axes: [i16; AXES.len()],
    /// What each held control meant when it was pressed. So letting go of a shoulder button first does not
    /// turn a keypad key into a shot.
    held: Vec<(Control, Buttons)>,
    /// SDL sends a pad's events only while it is open.
    _device: Gamepad,
}

impl Gamepads {
    pub fn new(subsystem: GamepadSubsystem, notices: Notices) -> Self {
        Self { subsystem, notices, pads: Vec::new(), seats: vec![Device::Pad; PORTS] }
    }

    /// Pads keep their numbers, as far as there are seats for them.
    pub fn seat(&mut self, seats: Vec<Device>) {
        if seats != self.seats {
            self.seats = seats;
            for pad in &mut self.pads {
                pad.player.take_if(|player| *player >= self.seats.len());
                pad.held.clear();
            }
            self.fill_seats();
        }
    }

    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::GamepadAdded { which, .. } => self.add(which),
            Event::GamepadRemoved { which, .. } => self.remove(which),
            Event::GamepadButtonDown { which, button, .. } => self.set(which, Control::Button(button), true),
            Event::GamepadButtonUp { which, button, .. } => self.set(which, Control::Button(button), false),
            Event::GamepadAxisMotion { which, axis, value, .. } => {
                let pad = self.pads.iter_mut().find(|pad| pad.id == which);
                if let Some((pad, index)) = pad.zip(AXES.iter().position(|&known| known == axis)) {
                    pad.axes[index] = value;
                }
                self.set(which, Control::Axis(axis, -1), value < -THRESHOLD);
                self.set(which, Control::Axis(axis, 1), value > THRESHOLD);
            }
            _ => {}
        }
    }

    pub fn controls(&self) -> [Controls; MAX_PLAYERS] {
        self.by_player().map(|pad| {
            let Some(Pad { held, axes: [x, y, brake, accelerator], .. }) = pad else {
                return Controls::default();
            };
            let buttons = held.iter().map(|&(_, buttons)| buttons).collect();
            Controls { buttons, stick: [*x, *y], pedals: [*brake, *accelerator], ..Controls::default() }
        })
    }

    pub fn names(&self) -> [Option<&str>; MAX_PLAYERS] {
        self.by_player().map(|pad| pad.map(|pad| pad.name.as_str()))
    }

    fn by_player(&self) -> [Option<&Pad>; MAX_PLAYERS] {
        std::array::from_fn(|player| self.pads.iter().find(|pad| pad.player == Some(player)))
    }

    fn add(&mut self, id: JoystickId) {
        match self.subsystem.open(id) {
            Ok(device) => {
                let name = device.name().unwrap_or_else(|| "A gamepad".to_owned());
                self.pads.push(Pad {
                    id,
                    name,
                    player: None,
                    axes: [0; _],
                    held: Vec::new(),
                    _device: device,
                });
                self.fill_seats();
            }
            Err(error) => self.notices.error(anyhow::Error::new(error).context("cannot open a gamepad")),
        }
    }

    fn remove(&mut self, id: JoystickId) {
        for pad in self.pads.extract_if(.., |pad| pad.id == id) {
            self.notices.info(format!("{} was unplugged", pad.name));
        }
        self.fill_seats();
    }

    fn fill_seats(&mut self) {
        while let Some(player) = self.by_player()[..self.seats.len()].iter().position(Option::is_none)
            && let Some(pad) = self.pads.iter_mut().find(|pad| pad.player.is_none())
        {
            pad.player = Some(player);
            self.notices.info(format!("{} is player {}", pad.name, player + 1));
        }
    }

    fn set(&mut self, id: JoystickId, control: Control, down: bool) {
        let Some(pad) = self.pads.iter_mut().find(|pad| pad.id == id) else { return };
        if !down {
            pad.held.retain(|&(held, _)| held != control);
        } else if !pad.holds(control) {
            let device = pad.player.map_or(Device::Pad, |player| self.seats[player]);
            pad.held.push((control, pad.meaning(control, device)));
        }
    }
}

impl Pad {
    fn holds(&self, control: Control) -> bool {
        self.held.iter().any(|&(held, _)| held == control)
    }

    fn meaning(&self, control: Control, device: Device) -> Buttons {
        let (rows, own): (&[_], &[_]) = match device {
            Device::Pad | Device::TeamTap | Device::Rotary | Device::LightGun => (&ROWS, &[]),
            Device::ProController => (&[], PRO_CONTROLLER),
            Device::Analog => (&[], ANALOG),
            Device::Driving => (&[], DRIVING),
            Device::StMouse | Device::AmigaMouse => (&[], MOUSE),
        };
        let row = rows.iter().find(|&&(shift, _)| self.holds(shift));
        let column = COLUMNS.iter().position(|&button| control == Control::Button(button));
        let plain = own.iter().chain(PLAIN).find(|(bound, _)| *bound == control).map(|&(_, button)| button);
        match (row.zip(column), control) {
            (Some(((_, keys), column)), _) => keys[column],
            (_, Control::Axis(..)) if device.has_stick() => Buttons::empty(),
            _ => plain.unwrap_or_default(),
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
