//! Turns the frontend's pads and keyboard into the Jaguar's 21 buttons.
//!
//! The smallest common pad has twelve, so the shoulders shift the face buttons onto the keypad. The mapping
//! keeps nothing from frame to frame: a state would not hold it, and netplay's rollback would drift.

use std::ffi::{CStr, c_uint};
use std::ops::Range;

use libretro_rs::sys::*;
use onca_core::{Buttons, Device};

use super::state;
use crate::frontend::Frontend;

/// One of the RetroPad's buttons.
#[derive(Clone, Copy)]
pub struct Binding {
    pub id: c_uint,
    /// What it presses unshifted, then with each row of the keypad chosen.
    presses: [Buttons; 5],
    pub label: &'static CStr,
}

const fn plain(id: c_uint, button: Buttons, label: &'static CStr) -> Binding {
    Binding { id, presses: [button; 5], label }
}

/// Most games restart on these two.
const RESTART: Buttons = Buttons::STAR.union(Buttons::HASH);

/// Y, B and A lie left to right as the keypad's columns do, and the shoulders choose its row, as in the desktop
/// app. X gives the last row to a pad that has no R2.
const BINDINGS: [Binding; 16] = [
    plain(RETRO_DEVICE_ID_JOYPAD_UP, Buttons::UP, c"Up"),
    plain(RETRO_DEVICE_ID_JOYPAD_DOWN, Buttons::DOWN, c"Down"),
    plain(RETRO_DEVICE_ID_JOYPAD_LEFT, Buttons::LEFT, c"Left"),
    plain(RETRO_DEVICE_ID_JOYPAD_RIGHT, Buttons::RIGHT, c"Right"),
    Binding {
        id: RETRO_DEVICE_ID_JOYPAD_Y,
        presses: [Buttons::C, Buttons::KEY_1, Buttons::KEY_4, Buttons::KEY_7, Buttons::STAR],
        label: c"C (Keypad 1 4 7 *)",
    },
    Binding {
        id: RETRO_DEVICE_ID_JOYPAD_B,
        presses: [Buttons::B, Buttons::KEY_2, Buttons::KEY_5, Buttons::KEY_8, Buttons::KEY_0],
        label: c"B (Keypad 2 5 8 0)",
    },
    Binding {
        id: RETRO_DEVICE_ID_JOYPAD_A,
        presses: [Buttons::A, Buttons::KEY_3, Buttons::KEY_6, Buttons::KEY_9, Buttons::HASH],
        label: c"A (Keypad 3 6 9 #)",
    },
    Binding {
        id: RETRO_DEVICE_ID_JOYPAD_X,
        presses: [Buttons::KEY_0, Buttons::STAR, Buttons::HASH, RESTART, RESTART],
        label: c"Keypad 0 (* # both)",
    },
    plain(RETRO_DEVICE_ID_JOYPAD_START, Buttons::PAUSE, c"Pause"),
    plain(RETRO_DEVICE_ID_JOYPAD_SELECT, Buttons::OPTION, c"Option"),
    plain(RETRO_DEVICE_ID_JOYPAD_L, Buttons::empty(), c"Hold for 1 2 3"),
    plain(RETRO_DEVICE_ID_JOYPAD_R, Buttons::empty(), c"Hold for 4 5 6"),
    plain(RETRO_DEVICE_ID_JOYPAD_L2, Buttons::empty(), c"Hold for 7 8 9"),
    plain(RETRO_DEVICE_ID_JOYPAD_R2, Buttons::empty(), c"Hold for * 0 #"),
    plain(RETRO_DEVICE_ID_JOYPAD_L3, Buttons::LEFT_SHOULDER, c"Keypad 4"),
    plain(RETRO_DEVICE_ID_JOYPAD_R3, Buttons::RIGHT_SHOULDER, c"Keypad 6"),
];

/// The parts of that list which other devices share.
const D_PAD: Range<usize> = 0..4;
const START_AND_SELECT: Range<usize> = 8..10;

const UNSHIFTED: [Binding; 3] = [
    plain(RETRO_DEVICE_ID_JOYPAD_Y, Buttons::C, c"C"),
    plain(RETRO_DEVICE_ID_JOYPAD_B, Buttons::B, c"B"),
    plain(RETRO_DEVICE_ID_JOYPAD_A, Buttons::A, c"A"),
];

/// L, X and R are the upper row, as in other cores for pads of six buttons.
const PRO_CONTROLLER: [Binding; 7] = [
    plain(RETRO_DEVICE_ID_JOYPAD_L, Buttons::Z, c"Z"),
    plain(RETRO_DEVICE_ID_JOYPAD_X, Buttons::Y, c"Y"),
    plain(RETRO_DEVICE_ID_JOYPAD_R, Buttons::X, c"X"),
    plain(RETRO_DEVICE_ID_JOYPAD_L2, Buttons::LEFT_SHOULDER, c"Left shoulder"),
    plain(RETRO_DEVICE_ID_JOYPAD_R2, Buttons::RIGHT_SHOULDER, c"Right shoulder"),
    plain(RETRO_DEVICE_ID_JOYPAD_L3, Buttons::STAR, c"Keypad *"),
    plain(RETRO_DEVICE_ID_JOYPAD_R3, Buttons::HASH, c"Keypad #"),
];

const ANALOG: [Binding; 1] = [plain(RETRO_DEVICE_ID_JOYPAD_X, Buttons::OPTION, c"D")];

const DRIVING: [Binding; 5] = [
    ANALOG[0],
    plain(RETRO_DEVICE_ID_JOYPAD_L, Buttons::DOWN, c"Gear down"),
    plain(RETRO_DEVICE_ID_JOYPAD_R, Buttons::UP, c"Gear up"),
    plain(RETRO_DEVICE_ID_JOYPAD_L2, Buttons::empty(), c"Brake"),
    plain(RETRO_DEVICE_ID_JOYPAD_R2, Buttons::empty(), c"Accelerator"),
];

const MOUSE: [Binding; 2] = [
    plain(RETRO_DEVICE_ID_JOYPAD_B, Buttons::A, c"Left button"),
    plain(RETRO_DEVICE_ID_JOYPAD_A, Buttons::B, c"Right button"),
];

/// The first pad's keypad, on the row of digits and on the number pad.
const KEYPAD_KEYS: [(Buttons, [retro_key; 2]); 12] = [
    (Buttons::KEY_0, [retro_key_RETROK_0, retro_key_RETROK_KP0]),
    (Buttons::KEY_1, [retro_key_RETROK_1, retro_key_RETROK_KP1]),
    (Buttons::KEY_2, [retro_key_RETROK_2, retro_key_RETROK_KP2]),
    (Buttons::KEY_3, [retro_key_RETROK_3, retro_key_RETROK_KP3]),
    (Buttons::KEY_4, [retro_key_RETROK_4, retro_key_RETROK_KP4]),
    (Buttons::KEY_5, [retro_key_RETROK_5, retro_key_RETROK_KP5]),
    (Buttons::KEY_6, [retro_key_RETROK_6, retro_key_RETROK_KP6]),
    (Buttons::KEY_7, [retro_key_RETROK_7, retro_key_RETROK_KP7]),
    (Buttons::KEY_8, [retro_key_RETROK_8, retro_key_RETROK_KP8]),
    (Buttons::KEY_9, [retro_key_RETROK_9, retro_key_RETROK_KP9]),
    (Buttons::STAR, [retro_key_RETROK_MINUS, retro_key_RETROK_KP_MULTIPLY]),
    (Buttons::HASH, [retro_key_RETROK_EQUALS, retro_key_RETROK_KP_DIVIDE]),
];

/// The first pad's other buttons, on the keys that RetroArch gives them, for when the frontend passes the
/// keyboard through (Game Focus) and makes no pad of it.
const PAD_KEYS: [(Buttons, [retro_key; 1]); 9] = [
    (Buttons::UP, [retro_key_RETROK_UP]),
    (Buttons::DOWN, [retro_key_RETROK_DOWN]),
    (Buttons::LEFT, [retro_key_RETROK_LEFT]),
    (Buttons::RIGHT, [retro_key_RETROK_RIGHT]),
    (Buttons::A, [retro_key_RETROK_x]),
    (Buttons::B, [retro_key_RETROK_z]),
    (Buttons::C, [retro_key_RETROK_a]),
    (Buttons::PAUSE, [retro_key_RETROK_RETURN]),
    (Buttons::OPTION, [retro_key_RETROK_RSHIFT]),
];

/// The RetroPad's buttons that do something for a device.
pub fn bindings(device: Device) -> impl Iterator<Item = &'static Binding> {
    let (d_pad, start_and_select) = (&BINDINGS[D_PAD], &BINDINGS[START_AND_SELECT]);
    let parts: [&[Binding]; 4] = match device {
        Device::Pad | Device::TeamTap | Device::Rotary | Device::LightGun => [&BINDINGS, &[], &[], &[]],
        Device::ProController => [d_pad, &UNSHIFTED, &PRO_CONTROLLER, start_and_select],
        Device::Analog => [d_pad, &UNSHIFTED, &ANALOG, &[]],
        Device::Driving => [d_pad, &UNSHIFTED, &DRIVING, &[]],
        Device::StMouse | Device::AmigaMouse => [d_pad, &MOUSE, &[], &[]],
    };
    parts.into_iter().flatten()
}

/// The RetroPad's buttons, one bit for each id.
pub fn held(frontend: &Frontend, player: usize) -> u16 {
    let state = |id| state(frontend, player, RETRO_DEVICE_JOYPAD, 0, id) as u16;
    if frontend.input_bitmasks {
        state(RETRO_DEVICE_ID_JOYPAD_MASK)
    } else {
        BINDINGS.iter().fold(0, |held, binding| held | u16::from(state(binding.id) != 0) << binding.id)
    }
}

pub fn buttons(device: Device, held: u16) -> Buttons {
    let down = |id: c_uint| held >> id & 1 != 0;
    let row = if down(RETRO_DEVICE_ID_JOYPAD_R2) {
        4
    } else if down(RETRO_DEVICE_ID_JOYPAD_L2) {
        3
    } else {
        // Together they are the third row, for a pad that has no L2.
        usize::from(down(RETRO_DEVICE_ID_JOYPAD_L)) + 2 * usize::from(down(RETRO_DEVICE_ID_JOYPAD_R))
    };
    bindings(device).filter(|binding| down(binding.id)).map(|binding| binding.presses[row]).collect()
}

/// What the keyboard holds on the first pad. While any RetroPad is in use, the keys other than the keypad's may
/// be what works it, shifted or for another player.
pub fn keyboard(frontend: &Frontend, pads_are_idle: bool) -> Buttons {
    keys(frontend, &KEYPAD_KEYS) | if pads_are_idle { keys(frontend, &PAD_KEYS) } else { Buttons::empty() }
}

fn keys<const N: usize>(frontend: &Frontend, layout: &[(Buttons, [retro_key; N])]) -> Buttons {
    let down = |&key| state(frontend, 0, RETRO_DEVICE_KEYBOARD, 0, key) != 0;
    layout.iter().filter(|(_, keys)| keys.iter().any(down)).map(|&(button, _)| button).collect()
}
