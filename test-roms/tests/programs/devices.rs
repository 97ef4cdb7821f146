//! Every device, as `devices.s` reads it from the ports' wires.

use onca_core::options::Engine;
use onca_core::{Buttons, Controls, Device, Jaguar, Options};
use onca_test_roms::{Cartridge, DEVICES, Ports};

/// Both engines, which must agree all the way.
struct Rig {
    cartridge: Cartridge,
    consoles: [Jaguar; 2],
}

impl Rig {
    /// With `device` in `port`, and a pad in the other.
    fn new(port: usize, device: Device) -> Self {
        let mut ports = [Device::Pad; 2];
        ports[port] = device;
        Self::with(ports)
    }

    fn with(ports: [Device; 2]) -> Self {
        let cartridge = DEVICES.build().unwrap();
        let console =
            |engine| Jaguar::new(cartridge.content(), Options { engine, ports, ..Options::default() });
        let mut rig = Self { consoles: [Engine::Interpreter, Engine::Reference].map(console), cartridge };
        rig.play(0, Controls::default(), 2);
        rig
    }

    /// Sets the controls once, and runs some frames.
    fn play(&mut self, player: usize, controls: impl Into<Controls>, frames: usize) -> Ports<'_> {
        let controls = controls.into();
        for jaguar in &mut self.consoles {
            jaguar.set_controls(player, &controls);
            (0..frames).for_each(|_| _ = jaguar.run_frame());
        }
        assert!(self.consoles[0].ram() == self.consoles[1].ram());
        Ports { cartridge: &self.cartridge, ram: self.consoles[0].ram() }
    }
}

fn moved(motion: [i32; 2]) -> Controls {
    Controls { motion, ..Controls::default() }
}

#[test]
fn each_device_names_its_kind_in_either_port_and_again_after_a_reset() {
    use Device::*;
    for (device, kind) in
        [(ProController, Pad), (TeamTap, TeamTap), (Rotary, Rotary), (Analog, Analog), (Driving, Analog)]
    {
        for port in [0, 1] {
            let mut rig = Rig::new(port, device);
            rig.consoles.iter_mut().for_each(Jaguar::reset);
            let ports = rig.play(7, Buttons::empty(), 2);
            assert_eq!((ports.kind(port), ports.kind(1 - port)), (kind, Pad));
        }
    }
}

#[test]
fn two_team_taps_carry_every_button_of_eight_pads() {
    let mut rig = Rig::with([Device::TeamTap; 2]);
    let buttons: Vec<_> = Buttons::all().iter().collect();
    for turn in 0..buttons.len() {
        let held = |player: usize| buttons[(turn + player) % buttons.len()];
        (0..8).for_each(|player| _ = rig.play(player, held(player), 0));
        let ports = rig.play(8, Buttons::all(), 1);
        (0..8).for_each(|player| assert_eq!(ports.pad(player / 4, player % 4), held(player)));
    }
}

#[test]
fn players_are_numbered_with_no_gaps() {
    let mut rig = Rig::new(0, Device::TeamTap);
    assert_eq!(rig.play(4, Buttons::X, 1).pad(1, 0), Buttons::KEY_9);
    let mut rig = Rig::new(1, Device::TeamTap);
    assert_eq!(rig.play(4, Buttons::A, 1).pad(1, 3), Buttons::A);
}

#[test]
fn a_mouse_loses_no_step_and_suits_only_its_own_driver() {
    for (device, other) in [(Device::StMouse, Device::AmigaMouse), (Device::AmigaMouse, Device::StMouse)] {
        for port in [0, 1] {
            let mut rig = Rig::new(port, device);
            rig.play(port, moved([30, 0]), 1);
            let ports = rig.play(port, moved([11, -17]), 3);
            assert_eq!(ports.travel(port, device), Some([41, -17]));
            assert_ne!(ports.travel(port, other), Some([41, -17]));
            assert_eq!(ports.travel(1 - port, device), Some([0, 0]));
            assert_eq!(
                rig.play(port, moved([i32::MIN, i32::MAX]), 6).travel(port, device),
                Some([41 - 64, 47])
            );
        }
    }
}

#[test]
fn a_mouses_buttons_show_in_every_row() {
    let mut rig = Rig::new(1, Device::StMouse);
    assert_eq!(rig.play(1, Buttons::A, 1).pad(1, 0), Buttons::A | Buttons::B | Buttons::C | Buttons::OPTION);
    assert_eq!(rig.play(1, Buttons::B, 1).pad(1, 2), Buttons::PAUSE);
}

#[test]
fn a_knob_follows_the_mouse_the_stick_and_the_d_pad_and_keeps_the_pads_other_buttons() {
    let mut rig = Rig::new(0, Device::Rotary);
    let mut turn = |controls| rig.play(0, controls, 2).travel(0, Device::Rotary).unwrap()[0];
    assert_eq!([turn(moved([82, 9])), turn(moved([2, 0])), turn(Buttons::LEFT.into())], [20, 21, 20]);
    assert_eq!(turn(Controls { stick: [i16::MIN, 0], ..Controls::default() }), 18);
    rig.play(0, moved([-72, 0]), 2);
    assert_eq!(
        rig.play(0, Buttons::UP | Buttons::C | Buttons::KEY_3, 1).pad(0, 0),
        Buttons::C | Buttons::KEY_3
    );
}

#[test]
fn analog_controllers_send_their_axes_and_buttons_in_two_banks() {
    let buttons = Buttons::B | Buttons::OPTION | Buttons::UP;
    let controls =
        Controls { buttons, stick: [0x1A00, i16::MIN], pedals: [0x3500, 0x1000], ..Controls::default() };
    for (port, device, y) in [(0, Device::Analog, 0xFF), (1, Device::Driving, 0x5B)] {
        let mut rig = Rig::new(port, device);
        assert_eq!(rig.play(port, Controls::default(), 1).analog(port), ([0x80; 2], Buttons::empty()));
        assert_eq!(rig.play(port, controls, 1).analog(port), ([0x9A, y], buttons));
    }
}

#[test]
fn a_gun_latches_the_beam_where_it_points_and_only_in_the_first_port() {
    let aimed = |aim| Controls { aim, buttons: Buttons::B, ..Controls::default() };
    let mut rig = Rig::new(0, Device::LightGun);
    // The picture starts at tick 125 of line 12, and the gun is 164 ticks late.
    assert_eq!(rig.play(0, aimed(Some([0, 0])), 1).pen(), [289, 12]);
    assert_eq!(rig.play(0, aimed(Some([0x8000, 0x8000])), 1).pen(), [289 + 704, 12 + 120]);
    let ports = rig.play(0, aimed(None), 2);
    assert_eq!((ports.pen(), ports.pad(0, 0)), ([289 + 704, 12 + 120], Buttons::B));
    assert_eq!(Rig::new(1, Device::LightGun).play(1, aimed(Some([9, 9])), 2).pen(), [0, 0]);
}

#[test]
fn a_state_holds_the_motion_that_is_queued() {
    let mut rig = Rig::new(1, Device::AmigaMouse);
    rig.play(1, moved([50, -50]), 1);
    let mut state = vec![0; rig.consoles[0].state_size()];
    rig.consoles[0].save_state(&mut state).unwrap();
    let mut rig = Rig::new(1, Device::AmigaMouse);
    rig.consoles.iter_mut().for_each(|jaguar| jaguar.load_state(&state).unwrap());
    assert_eq!(rig.play(1, Controls::default(), 3).travel(1, Device::AmigaMouse), Some([50, -50]));
}
