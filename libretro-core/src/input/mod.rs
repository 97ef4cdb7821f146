//! The devices that the frontend can choose from, and how its pads, mice and guns work them.
//!
//! The frontend's first two ports choose the console's two devices. Its players then fill their seats in order, so
//! with a Team Tap in the left port the fifth player has the right port's device.

mod pad;

use std::ffi::{CStr, CString, c_uint};
use std::ptr;
use std::sync::LazyLock;

use libretro_rs::sys::*;
use onca_core::controls::{self, MAX_PLAYERS, PORTS};
use onca_core::{Buttons, Controls, Device};

use crate::frontend::{Frontend, c_string};

const fn subclass(base: c_uint, number: c_uint) -> c_uint {
    (number + 1) << RETRO_DEVICE_TYPE_SHIFT | base
}

/// Frontends keep these ids in users' settings. The gun is last, as only the first port can have it.
pub const DEVICES: [(c_uint, Device); 9] = [
    (RETRO_DEVICE_JOYPAD, Device::Pad),
    (subclass(RETRO_DEVICE_JOYPAD, 0), Device::ProController),
    (subclass(RETRO_DEVICE_JOYPAD, 1), Device::TeamTap),
    (subclass(RETRO_DEVICE_JOYPAD, 2), Device::Rotary),
    (RETRO_DEVICE_MOUSE, Device::StMouse),
    (subclass(RETRO_DEVICE_MOUSE, 0), Device::AmigaMouse),
    (subclass(RETRO_DEVICE_ANALOG, 0), Device::Analog),
    (subclass(RETRO_DEVICE_ANALOG, 1), Device::Driving),
    (RETRO_DEVICE_LIGHTGUN, Device::LightGun),
];

/// What the frontend has chosen for each of its ports, to begin with.
pub const ALL_PADS: [c_uint; MAX_PLAYERS] = [RETRO_DEVICE_JOYPAD; MAX_PLAYERS];

/// An id that is not ours is a pad: frontends pass on those that they remember from other cores.
pub fn devices(frontend: &Frontend) -> [Device; PORTS] {
    let device =
        |port| DEVICES.iter().find(|(id, _)| *id == frontend.chosen[port]).map(|&(_, device)| device);
    std::array::from_fn(|port| device(port).unwrap_or_default())
}

/// Tells the frontend about the ports and the buttons, and learns how it can be read.
pub fn declare(frontend: &Frontend) {
    /// RetroArch keeps the pointers to these.
    struct Descriptions([retro_controller_description; DEVICES.len()]);
    // SAFETY: they point to strings that are never freed or changed.
    unsafe impl Sync for Descriptions {}
    // SAFETY: likewise.
    unsafe impl Send for Descriptions {}
    static LABELS: LazyLock<[CString; DEVICES.len()]> =
        LazyLock::new(|| DEVICES.map(|(_, device)| c_string(device.label())));
    static DESCRIPTIONS: LazyLock<Descriptions> = LazyLock::new(|| {
        Descriptions(std::array::from_fn(|n| retro_controller_description {
            desc: LABELS[n].as_ptr(),
            id: DEVICES[n].0,
        }))
    });

    let mut ports = [retro_controller_info { types: ptr::null(), num_types: 0 }; MAX_PLAYERS + 1];
    for (port, info) in ports[..MAX_PLAYERS].iter_mut().enumerate() {
        let choices = if port < PORTS { DEVICES.len() - port } else { 1 };
        *info = retro_controller_info { types: DESCRIPTIONS.0.as_ptr(), num_types: choices as c_uint };
    }
    // SAFETY: the list has its end mark and outlives the call; the last command answers by its result.
    let bitmasks = unsafe {
        frontend.tell(RETRO_ENVIRONMENT_SET_CONTROLLER_INFO, ports);
        frontend.tell(RETRO_ENVIRONMENT_GET_INPUT_BITMASKS, false)
    };
    Frontend::update(|frontend| frontend.input_bitmasks = bitmasks);
    describe(frontend);
}

/// Names each player's buttons, for the devices that are plugged in.
pub fn describe(frontend: &Frontend) {
    let mut descriptors = Vec::new();
    for (port, seat) in (0..).zip(controls::seats(devices(frontend))) {
        let mut add = |device, id, label: &'static CStr| {
            descriptors.push(retro_input_descriptor {
                port,
                device,
                index: 0,
                id,
                description: label.as_ptr(),
            });
        };
        pad::bindings(seat.device).for_each(|binding| add(RETRO_DEVICE_JOYPAD, binding.id, binding.label));
        if seat.device.has_stick() {
            add(RETRO_DEVICE_ANALOG, RETRO_DEVICE_ID_ANALOG_X, c"Left and right");
            add(RETRO_DEVICE_ANALOG, RETRO_DEVICE_ID_ANALOG_Y, c"Up and down");
        }
    }
    descriptors.push(retro_input_descriptor {
        port: 0,
        device: 0,
        index: 0,
        id: 0,
        description: ptr::null(),
    });
    // SAFETY: the list has its end mark, and outlives the call.
    unsafe { frontend.call(RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS, descriptors.as_mut_ptr()) };
}

/// Polls the frontend, and gives what each player is doing.
pub fn read(frontend: &Frontend) -> [Controls; MAX_PLAYERS] {
    if let Some(poll) = frontend.input_poll {
        // SAFETY: the frontend gave this callback to be called once a frame.
        unsafe { poll() };
    }
    let (mut all, mut pads_are_idle, mut mice) = ([Controls::default(); MAX_PLAYERS], true, 0);
    let is_present = |player: usize| frontend.chosen[player] != RETRO_DEVICE_NONE;
    for (player, seat) in
        controls::seats(devices(frontend)).enumerate().filter(|&(player, _)| is_present(player))
    {
        let (held, controls) = (pad::held(frontend, player), &mut all[player]);
        pads_are_idle &= held == 0;
        controls.buttons = pad::buttons(seat.device, held);
        if seat.device.has_stick() {
            read_stick(frontend, player, held, controls);
        }
        if seat.device.follows_mouse() {
            // Games want the mouse in the right port, and a computer's only one belongs to the first player.
            let read = if seat.device == Device::LightGun { read_gun } else { read_mouse };
            read(frontend, mice, seat.device, controls);
            mice += 1;
        }
    }
    if is_present(0) {
        all[0].buttons |= pad::keyboard(frontend, pads_are_idle);
    }
    all
}

fn read_stick(frontend: &Frontend, player: usize, held: u16, controls: &mut Controls) {
    let analog = |index, id| state(frontend, player, RETRO_DEVICE_ANALOG, index, id);
    controls.stick = [RETRO_DEVICE_ID_ANALOG_X, RETRO_DEVICE_ID_ANALOG_Y]
        .map(|id| analog(RETRO_DEVICE_INDEX_ANALOG_LEFT, id));
    // A trigger that is only a switch may have no analog reading.
    controls.pedals = [RETRO_DEVICE_ID_JOYPAD_L2, RETRO_DEVICE_ID_JOYPAD_R2].map(|id| {
        match analog(RETRO_DEVICE_INDEX_ANALOG_BUTTON, id) {
            0 if held >> id & 1 != 0 => i16::MAX,
            pressure => pressure,
        }
    });
}

fn read_mouse(frontend: &Frontend, port: usize, device: Device, controls: &mut Controls) {
    let mouse = |id| state(frontend, port, RETRO_DEVICE_MOUSE, 0, id);
    controls.motion = [RETRO_DEVICE_ID_MOUSE_X, RETRO_DEVICE_ID_MOUSE_Y].map(|id| mouse(id).into());
    let clicks = [RETRO_DEVICE_ID_MOUSE_LEFT, RETRO_DEVICE_ID_MOUSE_RIGHT].into_iter().zip(device.clicks());
    controls.buttons.extend(clicks.filter(|&(id, _)| mouse(id) != 0).map(|(_, button)| button));
}

fn read_gun(frontend: &Frontend, port: usize, device: Device, controls: &mut Controls) {
    let gun = |id| state(frontend, port, RETRO_DEVICE_LIGHTGUN, 0, id);
    let [trigger, other] = device.clicks();
    let buttons = [
        (RETRO_DEVICE_ID_LIGHTGUN_TRIGGER, trigger),
        (RETRO_DEVICE_ID_LIGHTGUN_RELOAD, trigger),
        (RETRO_DEVICE_ID_LIGHTGUN_AUX_A, other),
        (RETRO_DEVICE_ID_LIGHTGUN_AUX_B, Buttons::C),
        (RETRO_DEVICE_ID_LIGHTGUN_START, Buttons::PAUSE),
        (RETRO_DEVICE_ID_LIGHTGUN_SELECT, Buttons::OPTION),
    ];
    controls.buttons.extend(buttons.into_iter().filter(|&(id, _)| gun(id) != 0).map(|(_, button)| button));
    // Reloading is a shot away from the screen.
    let on_screen =
        gun(RETRO_DEVICE_ID_LIGHTGUN_IS_OFFSCREEN) == 0 && gun(RETRO_DEVICE_ID_LIGHTGUN_RELOAD) == 0;
    let aim = [RETRO_DEVICE_ID_LIGHTGUN_SCREEN_X, RETRO_DEVICE_ID_LIGHTGUN_SCREEN_Y];
    controls.aim = on_screen.then(|| aim.map(|id| gun(id).abs_diff(i16::MIN)));
}

fn state(frontend: &Frontend, port: usize, device: c_uint, index: c_uint, id: c_uint) -> i16 {
    // SAFETY: the frontend gave this callback, which takes plain numbers.
    frontend.input_state.map_or(0, |state| unsafe { state(port as c_uint, device, index, id) })
}
