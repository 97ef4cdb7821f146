//! SDL's events in egui's terms. There is no text field, so of the keyboard only navigation is needed.

use egui::{Key, Modifiers, PointerButton};
use sdl3::event::{Event, WindowEvent};
use sdl3::keyboard::{Keycode, Mod};
use sdl3::mouse::MouseButton;
use sdl3::video::Window;

pub fn translate(event: &Event, window: &Window) -> Option<egui::Event> {
    // SDL's coordinates are pixels on Windows and X11, and points on macOS and Wayland.
    let point = |x, y| egui::pos2(x, y) * (window.pixel_density() / window.display_scale());
    let pressed = matches!(event, Event::MouseButtonDown { .. } | Event::KeyDown { .. });
    let modifiers = Modifiers::NONE;
    Some(match *event {
        Event::MouseMotion { x, y, .. } => egui::Event::PointerMoved(point(x, y)),
        Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. }
        | Event::MouseButtonUp { mouse_btn: MouseButton::Left, x, y, .. } => egui::Event::PointerButton {
            pos: point(x, y),
            button: PointerButton::Primary,
            pressed,
            modifiers,
        },
        Event::MouseWheel { x, y, .. } => egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: egui::vec2(-x, y),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers,
        },
        Event::Window { win_event: WindowEvent::MouseLeave, .. } => egui::Event::PointerGone,
        Event::KeyDown { keycode: Some(keycode), keymod, repeat, .. }
        | Event::KeyUp { keycode: Some(keycode), keymod, repeat, .. } => {
            let modifiers =
                Modifiers { shift: keymod.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD), ..modifiers };
            egui::Event::Key { key: navigation_key(keycode)?, physical_key: None, pressed, repeat, modifiers }
        }
        _ => return None,
    })
}

fn navigation_key(keycode: Keycode) -> Option<Key> {
    Some(match keycode {
        Keycode::Up => Key::ArrowUp,
        Keycode::Down => Key::ArrowDown,
        Keycode::Left => Key::ArrowLeft,
        Keycode::Right => Key::ArrowRight,
        Keycode::Tab => Key::Tab,
        Keycode::Return => Key::Enter,
        Keycode::Space => Key::Space,
        Keycode::Escape => Key::Escape,
        _ => return None,
    })
}
