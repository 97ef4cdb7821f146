//! SDL's events in egui's terms.

use egui::{Key, Modifiers, PointerButton};
use sdl3::event::{Event, WindowEvent};
use sdl3::keyboard::{Keycode, Mod};
use sdl3::mouse::MouseButton;
use sdl3::video::Window;

use crate::input::bindings::Modifier;

/// `scale` is the pixels to a point.
pub fn translate(event: &Event, window: &Window, scale: f32) -> Option<egui::Event> {
    // SDL's coordinates are pixels on Windows and X11, and points on macOS and Wayland.
    let point = |x, y| egui::pos2(x, y) * (window.pixel_density() / scale);
    let pressed = matches!(event, Event::MouseButtonDown { .. } | Event::KeyDown { .. });
    let modifiers = modifiers(event).unwrap_or_default();
    Some(match *event {
        Event::MouseMotion { x, y, .. } => egui::Event::PointerMoved(point(x, y)),
        Event::MouseButtonDown { mouse_btn, x, y, .. } | Event::MouseButtonUp { mouse_btn, x, y, .. } => {
            let button = match mouse_btn {
                MouseButton::Left => PointerButton::Primary,
                MouseButton::Right => PointerButton::Secondary,
                _ => return None,
            };
            egui::Event::PointerButton { pos: point(x, y), button, pressed, modifiers }
        }
        Event::MouseWheel { x, y, .. } => egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: egui::vec2(-x, y),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers,
        },
        Event::Window { win_event: WindowEvent::MouseLeave, .. } => egui::Event::PointerGone,
        Event::TextInput { ref text, .. } => egui::Event::Text(text.clone()),
        Event::KeyDown { keycode: Some(Keycode::C), .. } if modifiers.command => egui::Event::Copy,
        Event::KeyDown { keycode: Some(Keycode::X), .. } if modifiers.command => egui::Event::Cut,
        Event::KeyDown { keycode: Some(Keycode::V), .. } if modifiers.command => {
            egui::Event::Paste(window.subsystem().clipboard().clipboard_text().ok()?)
        }
        // Held down, these would go through one screen after another.
        Event::KeyDown { keycode: Some(Keycode::Escape | Keycode::Return), repeat: true, .. } => return None,
        Event::KeyDown { keycode: Some(keycode), repeat, .. }
        | Event::KeyUp { keycode: Some(keycode), repeat, .. } => {
            let key = if keycode == Keycode::KpEnter { Key::Enter } else { Key::from_name(&keycode.name())? };
            egui::Event::Key { key, physical_key: None, pressed, repeat, modifiers }
        }
        _ => return None,
    })
}

pub fn modifiers(event: &Event) -> Option<Modifiers> {
    let (Event::KeyDown { keymod, .. } | Event::KeyUp { keymod, .. }) = *event else { return None };
    let command = Modifier::of(keymod) == Modifier::Command;
    Some(Modifiers {
        alt: keymod.intersects(Mod::LALTMOD | Mod::RALTMOD),
        ctrl: keymod.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD),
        shift: keymod.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD),
        mac_cmd: command && cfg!(target_os = "macos"),
        command,
    })
}
