//! Turns the frontend's pads and keyboard into the Jaguar's 21 buttons.
//!
//! The smallest common pad has twelve, so the shoulders shift the face buttons onto the keypad. The mapping
//! keeps nothing from frame to frame: a state would not hold it, and netplay's rollback would drift.

use std::ffi::{CStr, c_uint};
use std::ptr;

use libretro_rs::sys::*;
use onca_core::Buttons;

use crate::frontend::Frontend;

pub const PORTS: usize = 2;

/// One of the RetroPad's buttons.
struct Binding {
    id: c_uint,
    /// What it presses unshifted, then with each row of the keypad chosen.
    presses: [Buttons; 5],
    label: &'static CStr,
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
    // The shoulder buttons of Atari's Pro Controller are wired to these two keys.
    plain(RETRO_DEVICE_ID_JOYPAD_L3, Buttons::KEY_4, c"Keypad 4"),
    plain(RETRO_DEVICE_ID_JOYPAD_R3, Buttons::KEY_6, c"Keypad 6"),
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

/// Tells the frontend about the ports and the buttons, and learns how it can be read.
pub fn declare(frontend: &Frontend) {
    // RetroArch keeps this pointer.
    const DEVICES: &[retro_controller_description] =
        &[retro_controller_description { desc: c"Jaguar pad".as_ptr(), id: RETRO_DEVICE_JOYPAD }];
    let mut ports = [retro_controller_info { types: ptr::null(), num_types: 0 }; PORTS + 1];
    ports[..PORTS]
        .fill(retro_controller_info { types: DEVICES.as_ptr(), num_types: DEVICES.len() as c_uint });

    let describe = |port, id, description| retro_input_descriptor {
        port,
        device: RETRO_DEVICE_JOYPAD,
        index: 0,
        id,
        description,
    };
    let mut descriptors: Vec<_> = (0..PORTS as c_uint)
        .flat_map(|port| BINDINGS.map(|binding| describe(port, binding.id, binding.label.as_ptr())))
        .chain([describe(0, 0, ptr::null())])
        .collect();

    // SAFETY: both lists have their end marks and outlive the calls; the last command answers by its result.
    let bitmasks = unsafe {
        frontend.tell(RETRO_ENVIRONMENT_SET_CONTROLLER_INFO, ports);
        frontend.call(RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS, descriptors.as_mut_ptr());
        frontend.tell(RETRO_ENVIRONMENT_GET_INPUT_BITMASKS, false)
    };
    Frontend::update(|frontend| frontend.input_bitmasks = bitmasks);
}

/// Polls the frontend, and gives what is held on each Jaguar pad.
pub fn read(frontend: &Frontend) -> [Buttons; PORTS] {
    if let Some(poll) = frontend.input_poll {
        // SAFETY: the frontend gave this callback to be called once a frame.
        unsafe { poll() };
    }
    let held: [u16; PORTS] = std::array::from_fn(|port| retro_pad(frontend, port));
    let mut pads = held.map(jaguar_pad);
    if frontend.plugged[0] {
        pads[0] |= keyboard(frontend, &KEYPAD_KEYS);
        // While a pad is in use these keys may be what works it, shifted or for the second player.
        if held == [0; PORTS] {
            pads[0] |= keyboard(frontend, &PAD_KEYS);
        }
    }
    pads
}

/// The RetroPad's buttons, one bit for each id.
fn retro_pad(frontend: &Frontend, port: usize) -> u16 {
    let state = |id| state(frontend, port, RETRO_DEVICE_JOYPAD, id);
    if !frontend.plugged[port] {
        0
    } else if frontend.input_bitmasks {
        state(RETRO_DEVICE_ID_JOYPAD_MASK)
    } else {
        BINDINGS.iter().fold(0, |held, binding| held | u16::from(state(binding.id) != 0) << binding.id)
    }
}

fn jaguar_pad(held: u16) -> Buttons {
    let down = |id: c_uint| held >> id & 1 != 0;
    let row = if down(RETRO_DEVICE_ID_JOYPAD_R2) {
        4
    } else if down(RETRO_DEVICE_ID_JOYPAD_L2) {
        3
    } else {
        // Together they are the third row, for a pad that has no L2.
        usize::from(down(RETRO_DEVICE_ID_JOYPAD_L)) + 2 * usize::from(down(RETRO_DEVICE_ID_JOYPAD_R))
    };
    BINDINGS.iter().filter(|binding| down(binding.id)).map(|binding| binding.presses[row]).collect()
}

fn keyboard<const N: usize>(frontend: &Frontend, layout: &[(Buttons, [retro_key; N])]) -> Buttons {
    let down = |&key| state(frontend, 0, RETRO_DEVICE_KEYBOARD, key) != 0;
    layout.iter().filter(|(_, keys)| keys.iter().any(down)).map(|&(button, _)| button).collect()
}

fn state(frontend: &Frontend, port: usize, device: c_uint, id: c_uint) -> u16 {
    // SAFETY: the frontend gave this callback, which takes plain numbers.
    frontend.input_state.map_or(0, |state| unsafe { state(port as c_uint, device, 0, id) } as u16)
}
