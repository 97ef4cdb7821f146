//! The keyboard as a Jaguar pad. Keys are known by their place, so the pad has one shape on every layout.

use onca_core::{Buttons, Controls, Device};
use sdl3::event::Event;
use sdl3::keyboard::{Keycode, Mod, Scancode};

/// A button's first key is the one that the controls window shows.
const BINDINGS: &[(Buttons, &[Scancode])] = &[
    (Buttons::UP, &[Scancode::Up]),
    (Buttons::DOWN, &[Scancode::Down]),
    (Buttons::LEFT, &[Scancode::Left]),
    (Buttons::RIGHT, &[Scancode::Right]),
    (Buttons::A, &[Scancode::Z]),
    (Buttons::B, &[Scancode::X]),
    (Buttons::C, &[Scancode::C]),
    (Buttons::PAUSE, &[Scancode::Return, Scancode::KpEnter]),
    (Buttons::OPTION, &[Scancode::Space]),
    (Buttons::KEY_0, &[Scancode::_0, Scancode::Kp0]),
    (Buttons::KEY_1, &[Scancode::_1, Scancode::Kp1]),
    (Buttons::KEY_2, &[Scancode::_2, Scancode::Kp2]),
    (Buttons::KEY_3, &[Scancode::_3, Scancode::Kp3]),
    (Buttons::KEY_4, &[Scancode::_4, Scancode::Kp4]),
    (Buttons::KEY_5, &[Scancode::_5, Scancode::Kp5]),
    (Buttons::KEY_6, &[Scancode::_6, Scancode::Kp6]),
    (Buttons::KEY_7, &[Scancode::_7, Scancode::Kp7]),
    (Buttons::KEY_8, &[Scancode::_8, Scancode::Kp8]),
    (Buttons::KEY_9, &[Scancode::_9, Scancode::Kp9]),
    (Buttons::STAR, &[Scancode::Minus, Scancode::KpMultiply]),
    (Buttons::HASH, &[Scancode::Equals, Scancode::KpDivide]),
];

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
    down: Vec<Scancode>,
}

impl Keyboard {
    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::KeyDown { scancode: Some(key), repeat: false, .. } => self.down.push(key),
            Event::KeyUp { scancode: Some(key), .. } => self.down.retain(|&down| down != key),
            _ => {}
        }
    }

    pub fn add_to(&self, device: Device, controls: &mut Controls) {
        let mut held = self.held();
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

    fn held(&self) -> Buttons {
        let held = BINDINGS.iter().filter(|(_, keys)| keys.iter().any(|key| self.down.contains(key)));
        held.map(|&(button, _)| button).collect()
    }
}

/// What is printed on a button's key, on the layout in use.
pub fn key_name(button: Buttons) -> String {
    let keys = BINDINGS.iter().find(|(bound, _)| *bound == button).map(|(_, keys)| keys);
    let keycode = keys.and_then(|keys| Keycode::from_scancode(keys[0], Mod::NOMOD, false));
    keycode.map(Keycode::name).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_21_buttons_has_keys_that_press_it_alone() {
        assert_eq!(BINDINGS.iter().map(|&(button, _)| button).collect::<Buttons>(), Buttons::all());
        for &(button, keys) in BINDINGS {
            assert!(!keys.is_empty());
            assert!(keys.iter().all(|&key| Keyboard { down: vec![key] }.held() == button), "{button:?}");
        }
    }
}
