//! Each device, from the frontend's callbacks to what a program reads at the ports.

use std::ffi::c_uint;

use libretro_rs::sys::*;
use onca_core::{Buttons, Device};
use onca_test_roms::{Cartridge, DEVICES, Ports};

use super::host::{Host, record};
use crate::{exports as abi, input};

type Input = ([c_uint; 4], i16);

struct Rig {
    host: Host,
    cartridge: Cartridge,
}

impl Rig {
    fn new(devices: [Device; 2]) -> Self {
        let cartridge = DEVICES.build().unwrap();
        let host = Host::playing(&cartridge.image);
        for (port, device) in (0..).zip(devices) {
            abi::retro_set_controller_port_device(
                port,
                input::DEVICES.iter().find(|row| row.1 == device).unwrap().0,
            );
        }
        host.run(2);
        Self { host, cartridge }
    }

    /// Gives these for one frame.
    fn play(&mut self, inputs: &[Input]) -> Ports<'_> {
        record(|record| record.inputs = inputs.to_vec());
        self.host.run(1);
        Ports { cartridge: &self.cartridge, ram: self.host.memory(RETRO_MEMORY_SYSTEM_RAM) }
    }
}

fn pad(player: c_uint, ids: &[c_uint]) -> Input {
    ([player, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_MASK], ids.iter().map(|id| 1 << id).sum())
}

fn mouse(port: c_uint, id: c_uint, value: i16) -> Input {
    ([port, RETRO_DEVICE_MOUSE, 0, id], value)
}

#[test]
fn eight_players_have_a_pad_each_on_two_team_taps() {
    let mut rig = Rig::new([Device::TeamTap; 2]);
    assert_eq!(record(|record| record.descriptors.len()), 8 * 16);
    for player in 0..8 {
        let ports = rig.play(&[pad(player, &[RETRO_DEVICE_ID_JOYPAD_L, RETRO_DEVICE_ID_JOYPAD_A])]);
        for seat in 0..8 {
            let expected = if seat == player as usize { Buttons::KEY_3 } else { Buttons::empty() };
            assert_eq!((ports.kind(seat / 4), ports.pad(seat / 4, seat % 4)), (Device::TeamTap, expected));
        }
    }
}

#[test]
fn a_pro_controllers_shoulders_are_buttons_and_not_shifts() {
    let mut rig = Rig::new([Device::Pad, Device::ProController]);
    let ids = [
        RETRO_DEVICE_ID_JOYPAD_L,
        RETRO_DEVICE_ID_JOYPAD_R2,
        RETRO_DEVICE_ID_JOYPAD_X,
        RETRO_DEVICE_ID_JOYPAD_B,
    ];
    assert_eq!(
        rig.play(&[pad(1, &ids)]).pad(1, 0),
        Buttons::KEY_7 | Buttons::KEY_6 | Buttons::KEY_8 | Buttons::B
    );
}

#[test]
fn the_first_mouse_works_a_mouse_in_the_second_port() {
    for device in [Device::StMouse, Device::AmigaMouse] {
        let mut rig = Rig::new([Device::Pad, device]);
        rig.play(&[mouse(0, RETRO_DEVICE_ID_MOUSE_X, 12), mouse(0, RETRO_DEVICE_ID_MOUSE_Y, -8)]);
        let ports = rig.play(&[mouse(0, RETRO_DEVICE_ID_MOUSE_RIGHT, 1)]);
        assert_eq!((ports.travel(1, device), ports.pad(1, 0)), (Some([12, -8]), Buttons::PAUSE));
    }
}

#[test]
fn two_knobs_follow_two_mice() {
    let mut rig = Rig::new([Device::Rotary; 2]);
    let ports = rig.play(&[mouse(0, RETRO_DEVICE_ID_MOUSE_X, 20), mouse(1, RETRO_DEVICE_ID_MOUSE_X, -12)]);
    assert_eq!([0, 1].map(|port| ports.travel(port, Device::Rotary)), [Some([5, 0]), Some([-3, 0])]);
}

#[test]
fn sticks_and_triggers_work_the_analog_and_driving_controllers() {
    let mut rig = Rig::new([Device::Analog, Device::Driving]);
    let analog = |player, index, id, value| ([player, RETRO_DEVICE_ANALOG, index, id], value);
    let ports = rig.play(&[
        analog(0, RETRO_DEVICE_INDEX_ANALOG_LEFT, RETRO_DEVICE_ID_ANALOG_Y, 0x4000),
        pad(0, &[RETRO_DEVICE_ID_JOYPAD_X]),
        analog(1, RETRO_DEVICE_INDEX_ANALOG_LEFT, RETRO_DEVICE_ID_ANALOG_X, -0x1000),
        analog(1, RETRO_DEVICE_INDEX_ANALOG_BUTTON, RETRO_DEVICE_ID_JOYPAD_L2, 0x2000),
        pad(1, &[RETRO_DEVICE_ID_JOYPAD_R2, RETRO_DEVICE_ID_JOYPAD_R]),
    ]);
    assert_eq!(
        [ports.analog(0), ports.analog(1)],
        [([0x80, 0x40], Buttons::OPTION), ([0x70, 0xDF], Buttons::UP)]
    );
}

#[test]
fn a_gun_latches_where_it_points_unless_it_is_reloading() {
    let mut rig = Rig::new([Device::LightGun, Device::Pad]);
    let gun = |id, value| ([0, RETRO_DEVICE_LIGHTGUN, 0, id], value);
    let ports = rig
        .play(&[gun(RETRO_DEVICE_ID_LIGHTGUN_SCREEN_X, -0x4000), gun(RETRO_DEVICE_ID_LIGHTGUN_TRIGGER, 1)]);
    assert_eq!((ports.pen(), ports.pad(0, 0)), ([289 + 352, 12 + 120], Buttons::B));
    let ports = rig.play(&[gun(RETRO_DEVICE_ID_LIGHTGUN_RELOAD, 1)]);
    assert_eq!((ports.pen(), ports.pad(0, 0)), ([289 + 352, 12 + 120], Buttons::B));
}
