//! The mouse as a Jaguar's mouse, knob or light gun.
//!
//! A gun points where the pointer is. The others need motion without end, so a click in the picture captures the
//! mouse for them.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use onca_core::{Controls, Device};
use sdl3::event::{Event, WindowEvent};
use sdl3::mouse::MouseButton;

const BUTTONS: [MouseButton; 2] = [MouseButton::Left, MouseButton::Right];

#[derive(Default)]
pub struct Mouse {
    /// Where the picture is, in SDL's coordinates. It is `None` while a menu or a window has the pointer.
    pub picture: Option<Rect>,
    device: Option<Device>,
    captured: bool,
    pointer: Option<Pos2>,
    /// What has not been passed on yet. SDL gives fractions of a count.
    motion: Vec2,
    down: [bool; 2],
}

impl Mouse {
    pub(super) fn plug(&mut self, device: Option<Device>) {
        if device != self.device {
            *self = Self { device, picture: self.picture, pointer: self.pointer, ..Self::default() };
        }
    }

    pub fn is_captured(&self) -> bool {
        self.captured
    }

    /// Whether the pointer has to stay in view, as a gun's sight.
    pub fn is_aiming(&self) -> bool {
        self.device == Some(Device::LightGun)
    }

    pub fn release(&mut self) {
        (self.captured, self.down) = (false, [false; 2]);
    }

    pub(super) fn handle(&mut self, event: &Event) {
        match *event {
            Event::MouseMotion { xrel, yrel, .. } if self.captured => self.motion += vec2(xrel, yrel),
            Event::MouseMotion { x, y, .. } => self.pointer = Some(pos2(x, y)),
            Event::MouseButtonDown { mouse_btn, .. } if self.captured => self.press(mouse_btn, true),
            // A shot beside the picture is how a gun is reloaded.
            Event::MouseButtonDown { mouse_btn, .. } if self.is_aiming() => {
                self.press(mouse_btn, self.picture.is_some())
            }
            Event::MouseButtonDown { x, y, .. } => {
                self.captured =
                    self.device.and(self.picture).is_some_and(|picture| picture.contains(pos2(x, y)))
            }
            Event::MouseButtonUp { mouse_btn, .. } => self.press(mouse_btn, false),
            Event::Window { win_event: WindowEvent::MouseLeave, .. } => self.pointer = None,
            Event::Window { win_event: WindowEvent::FocusLost, .. } => self.release(),
            _ => {}
        }
    }

    /// Adds the buttons, the aim, and the motion since the last call.
    pub(super) fn add_to(&mut self, controls: &mut Controls) {
        let Some(device) = self.device else { return };
        let clicks = device.clicks().into_iter().zip(self.down);
        controls.buttons.extend(clicks.filter_map(|(button, down)| down.then_some(button)));
        controls.motion = [self.motion.x as i32, self.motion.y as i32];
        self.motion = vec2(self.motion.x.fract(), self.motion.y.fract());
        let sight = self.picture.zip(self.pointer).filter(|(picture, pointer)| picture.contains(*pointer));
        controls.aim = sight.map(|(picture, pointer)| {
            let place = (pointer - picture.min) / picture.size() * f32::from(u16::MAX);
            [place.x as u16, place.y as u16]
        });
    }

    fn press(&mut self, button: MouseButton, down: bool) {
        if let Some(index) = BUTTONS.iter().position(|&known| known == button) {
            self.down[index] = down;
        }
    }
}
