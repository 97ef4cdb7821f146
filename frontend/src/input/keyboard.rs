//! The keyboard, as the first player's pad and as hotkeys.

use onca_core::{Buttons, Controls, Device};
use sdl3::event::Event;
use sdl3::keyboard::{Keycode, Scancode};

use super::bindings::{Modifier, Side, Stroke};
use super::roles::Role;
use super::{Held, Holds};
use crate::action::Action;

/// An analog controller has no keypad, so these keys are its hat, or its gear lever.
const HAT: [(Buttons, Buttons); 4] = [
    (Buttons::KEY_8, Buttons::UP),
    (Buttons::KEY_2, Buttons::DOWN),
    (Buttons::KEY_4, Buttons::LEFT),
    (Buttons::KEY_6, Buttons::RIGHT),
];

/// SDL releases every key when the window loses the focus, so none sticks.
#[derive(Default)]
pub struct Keyboard {
    pub(super) holds: Holds<Scancode>,
}

impl Keyboard {
    pub fn handle(&mut self, event: &Event, bindings: &Side<Stroke>, in_menu: bool) -> Option<Action> {
        match *event {
            Event::KeyDown { scancode: Some(place), repeat, .. } => {
                let is_it = |stroke: &Stroke, role| Some(stroke) == self::stroke(event, role).as_ref();
                let matches = bindings.bound.iter().filter(|bound| is_it(&bound.to, bound.role));
                // Two can match with a modifier held, or on a layout that has a hotkey's letter on one of the pad's keys.
                let bound = matches.min_by_key(|bound| {
                    (bound.to.modifier == Modifier::None, bound.is_default, bound.role.action().is_none())
                })?;
                let action = bound.role.action().cloned();
                if in_menu && action.is_some() && !works_in_menus(&bound.to) {
                    return None;
                }
                if !repeat {
                    self.holds.press(Held { control: place, role: Some(bound.role), is_for_menu: in_menu });
                }
                action.filter(|action| !repeat || *action == Action::NextFrame)
            }
            // With any modifier, or pressing one during the hold would leave the game racing.
            Event::KeyUp { scancode: Some(place), .. } => self.holds.release(place)?.action()?.release(),
            _ => None,
        }
    }

    pub fn add_to(&self, device: Device, controls: &mut Controls) {
        let mut held = self.holds.buttons();
        if matches!(device, Device::Analog | Device::Driving) {
            let full = |button| if held.contains(button) { i16::MAX } else { 0 };
            let [up, down, left, right] = HAT.map(|(_, arrow)| full(arrow));
            let axes = controls.stick.iter_mut().chain(&mut controls.pedals);
            axes.zip([right - left, down - up, down, up])
                .for_each(|(axis, by)| *axis = axis.saturating_add(by));
            HAT.into_iter().for_each(|(key, arrow)| held.set(arrow, held.contains(key)));
        }
        controls.buttons |= held;
    }
}

/// A key's press, as a binding to this role would have it. A modifier by itself is no hotkey.
pub fn stroke(event: &Event, role: &Role) -> Option<Stroke> {
    use Scancode::{LAlt, LCtrl, LGui, LShift, RAlt, RCtrl, RGui, RShift};
    let Event::KeyDown { scancode: Some(place), keycode, keymod, .. } = *event else { return None };
    let stroke = match role.action() {
        None => Stroke { modifier: Modifier::None, name: place.name().to_owned() },
        Some(_) if [LAlt, LCtrl, LGui, LShift, RAlt, RCtrl, RGui, RShift].contains(&place) => return None,
        Some(_) => Stroke { modifier: Modifier::of(keymod), name: keycode.map(Keycode::name)? },
    };
    Some(stroke).filter(|stroke| !stroke.name.is_empty())
}

/// The other keys are for typing and for moving about.
fn works_in_menus(stroke: &Stroke) -> bool {
    stroke.modifier != Modifier::None
        || stroke.name.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
}
