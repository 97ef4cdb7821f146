//! Gamepads as Jaguar controllers. Each takes the first free seat when it is plugged in, and keeps it.

use std::f32::consts::TAU;

use onca_core::controls::{MAX_PLAYERS, PORTS};
use onca_core::{Buttons, Controls, Device};
use sdl3::GamepadSubsystem;
use sdl3::event::Event;
use sdl3::gamepad::{Axis, Button, Gamepad};
use sdl3::joystick::JoystickId;

use super::bindings::{Bound, Chord, Control, Side};
use super::roles::{Role, Target, WHEEL};
use super::{Held, Holds};
use crate::action::Action;
use crate::notice::Notices;

/// How far a stick or a trigger must move to count.
const THRESHOLD: i16 = i16::MAX / 5 * 2;
/// How far a stick must be out to point at a key of the wheel. One that springs back passes others further in.
const POINTING: f32 = 0.7 * i16::MAX as f32;

/// What other devices have in place of the keypad's chords. L1, north and R1 lie as the Pro Controller's upper row
/// does.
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

/// The stick and then the pedals, as [`Controls`] has them, and the other stick.
const AXES: [Axis; 6] =
    [Axis::LeftX, Axis::LeftY, Axis::TriggerLeft, Axis::TriggerRight, Axis::RightX, Axis::RightY];

/// One of a gamepad's controls going down or coming up.
#[derive(Clone, Copy)]
pub struct Edge {
    pub pad: JoystickId,
    pub control: Control,
    pub down: bool,
}

pub struct Gamepads {
    subsystem: GamepadSubsystem,
    notices: Notices,
    /// In the order of their arrival.
    pads: Vec<Pad>,
    /// Each player's device.
    seats: Vec<Device>,
}

pub struct Pad {
    id: JoystickId,
    pub name: String,
    /// `None` while it waits for a seat to come free.
    player: Option<usize>,
    axes: [i16; AXES.len()],
    pub(super) holds: Holds<Control>,
    /// The key of the wheel that was pointed at last.
    pointed: Option<Buttons>,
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
            }
            self.mute();
            self.fill_seats();
        }
    }

    /// A player's pad changes places with the next player's.
    pub fn reseat(&mut self, player: usize) {
        let next = (player + 1) % self.seats.len();
        for seat in self.pads.iter_mut().flat_map(|pad| &mut pad.player) {
            *seat = if *seat == player {
                next
            } else if *seat == next {
                player
            } else {
                *seat
            };
        }
    }

    /// What is held now no longer reaches the game.
    pub fn mute(&mut self) {
        self.pads.iter_mut().for_each(|pad| pad.holds.mute());
    }

    /// Follows pads as they come and go, and returns what an event has pressed or released.
    pub fn edges(&mut self, event: &Event) -> Vec<Edge> {
        let (pad, controls) = match *event {
            Event::GamepadAdded { which, .. } => return self.add(which),
            Event::GamepadRemoved { which, .. } => {
                (which, Control::all().map(|control| (control, false)).collect())
            }
            Event::GamepadButtonDown { which, button, .. } => (which, vec![(Control::Button(button), true)]),
            Event::GamepadButtonUp { which, button, .. } => (which, vec![(Control::Button(button), false)]),
            Event::GamepadAxisMotion { which, axis, value, .. } => {
                self.pads.iter_mut().filter(|pad| pad.id == which).for_each(|pad| pad.tilt(axis, value));
                (
                    which,
                    vec![
                        (Control::Axis(axis, -1), value < -THRESHOLD),
                        (Control::Axis(axis, 1), value > THRESHOLD),
                    ],
                )
            }
            _ => return Vec::new(),
        };
        let Some(holds) = self.pads.iter().find(|known| known.id == pad).map(|pad| &pad.holds) else {
            return Vec::new();
        };
        let changed = controls
            .into_iter()
            .filter(|&(control, down)| control.name().is_some() && holds.has(control) != down);
        changed.map(|(control, down)| Edge { pad, control, down }).collect()
    }

    pub fn follow(&mut self, edge: Edge, bindings: &Side<Chord>, in_menu: bool) -> Option<Action> {
        let pad = self.pads.iter_mut().find(|pad| pad.id == edge.pad)?;
        if !edge.down {
            let role = pad.holds.release(edge.control)?;
            let pointed = pad.pointed.take_if(|_| role.target == Target::Wheel);
            return pad
                .player
                .zip(pointed)
                .map(|(player, key)| Action::Press(player, key))
                .or_else(|| role.action()?.release());
        }
        let role =
            pad.meaning(edge.control, pad.player.map_or(Device::Pad, |player| self.seats[player]), bindings);
        pad.holds.press(Held { control: edge.control, role, is_for_menu: in_menu });
        role?.action().filter(|&action| !in_menu || *action == Action::Back).cloned()
    }

    pub fn remove(&mut self, id: JoystickId) {
        for pad in self.pads.extract_if(.., |pad| pad.id == id) {
            self.notices.info(format!("{} was unplugged", pad.name));
        }
        self.fill_seats();
    }

    pub fn by_player(&self) -> [Option<&Pad>; MAX_PLAYERS] {
        std::array::from_fn(|player| self.pads.iter().find(|pad| pad.player == Some(player)))
    }

    fn add(&mut self, id: JoystickId) -> Vec<Edge> {
        match self.subsystem.open(id) {
            Ok(device) => {
                let (name, holds) =
                    (device.name().unwrap_or_else(|| "A gamepad".to_owned()), Holds::default());
                self.pads.push(Pad {
                    id,
                    name,
                    player: None,
                    axes: [0; _],
                    holds,
                    pointed: None,
                    _device: device,
                });
                self.fill_seats();
            }
            Err(error) => self.notices.error(anyhow::Error::new(error).context("cannot open a gamepad")),
        }
        Vec::new()
    }

    fn fill_seats(&mut self) {
        while let Some(player) = self.by_player()[..self.seats.len()].iter().position(Option::is_none)
            && let Some(pad) = self.pads.iter_mut().find(|pad| pad.player.is_none())
        {
            pad.player = Some(player);
            self.notices.info(format!("{} is player {}", pad.name, player + 1));
        }
    }
}

impl Pad {
    /// While the wheel is up, the sticks are its own.
    pub fn controls(&self) -> Controls {
        let ([x, y, brake, accelerator, ..], buttons) = (self.axes, self.holds.buttons());
        match self.wheel() {
            Some(_) => (buttons - (Buttons::UP | Buttons::DOWN | Buttons::LEFT | Buttons::RIGHT)).into(),
            None => Controls { buttons, stick: [x, y], pedals: [brake, accelerator], ..Controls::default() },
        }
    }

    /// If the wheel is up: the key that letting go would press, or none.
    pub fn wheel(&self) -> Option<Buttons> {
        self.holds.targets().any(|target| *target == Target::Wheel).then(|| self.pointed.unwrap_or_default())
    }

    fn tilt(&mut self, axis: Axis, value: i16) {
        AXES.iter()
            .zip(&mut self.axes)
            .filter(|(known, _)| **known == axis)
            .for_each(|(_, held)| *held = value);
        let [x, y, _, _, right_x, right_y] = self.axes.map(f32::from);
        let out = [(x, y), (right_x, right_y)].into_iter().find(|(x, y)| x.hypot(*y) > POINTING);
        if let Some((x, y)) = out.filter(|_| self.wheel().is_some()) {
            let hour = (x.atan2(-y) / TAU * WHEEL.len() as f32).round().rem_euclid(WHEEL.len() as f32);
            self.pointed = Some(WHEEL[hour as usize]);
        }
    }

    /// A chord outranks a plain binding. A device's own buttons outrank the defaults, but not the player's choice.
    fn meaning(&self, control: Control, device: Device, bindings: &Side<Chord>) -> Option<&'static Role> {
        let own: &[_] = match device {
            Device::Pad | Device::TeamTap | Device::Rotary | Device::LightGun => &[],
            Device::ProController => PRO_CONTROLLER,
            Device::Analog => ANALOG,
            Device::Driving => DRIVING,
            Device::StMouse | Device::AmigaMouse => MOUSE,
        };
        let bound = || bindings.bound.iter().filter(|bound| bound.to.control == control);
        let is_chord = |bound: &&Bound<Chord>| {
            let suits = own.is_empty() || !bound.is_default || bound.role.action().is_some();
            suits && bound.to.shift.is_some_and(|shift| self.holds.has(shift))
        };
        let plain = bound().find(|bound| bound.to.shift.is_none());
        if let Some(bound) = bound().find(is_chord).or(plain.filter(|bound| !bound.is_default)) {
            return Some(bound.role);
        }
        let own = own.iter().find(|&&(its, _)| its == control).map(|&(_, button)| Role::of_button(button));
        own.or(plain.map(|bound| bound.role))
            .filter(|_| !(device.has_stick() && matches!(control, Control::Axis(..))))
    }
}
