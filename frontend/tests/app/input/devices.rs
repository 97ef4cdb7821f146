//! Each device, from SDL's events to what a program reads at the ports.

use egui::{Rect, pos2};
use onca_core::{BootRom, Buttons, Device, Options};
use onca_emu::{Driver, Emulator};
use onca_test_roms::{Cartridge, DEVICES, Ports};
use sdl3::event::Event;
use sdl3::gamepad::{Axis, Button};
use sdl3::keyboard::{Keycode, Mod, Scancode};
use sdl3::mouse::{MouseButton, MouseState};

use super::{Desk, NONE};

struct Console {
    emulator: Emulator,
    cartridge: Cartridge,
    ram: Vec<u8>,
}

impl Console {
    fn new(desk: &mut Desk, ports: [Device; 2]) -> Self {
        let (cartridge, mut emulator) = (DEVICES.build().unwrap(), Emulator::start(Driver::Inline));
        let (content, options) = (cartridge.content(), Options { ports, ..Options::default() });
        emulator.send(move |runner| _ = runner.load(content, options, BootRom::default()));
        emulator.advance(2).unwrap();
        desk.held();
        desk.input.plug(ports);
        desk.input.mouse.picture = Some(Rect::from_min_max(pos2(100.0, 0.0), pos2(740.0, 480.0)));
        Self { emulator, cartridge, ram: Vec::new() }
    }

    fn play(&mut self, desk: &mut Desk) -> Ports<'_> {
        for (player, controls) in desk.input.take_controls().into_iter().enumerate() {
            self.emulator.pads.set(player, controls);
        }
        self.emulator.pads.publish();
        self.emulator.advance(2).unwrap();
        self.ram = self.emulator.call(|runner| runner.jaguar().unwrap().ram().to_vec()).unwrap();
        Ports { cartridge: &self.cartridge, ram: &self.ram }
    }
}

fn click(desk: &mut Desk, mouse_btn: MouseButton, x: f32) {
    let y = 240.0;
    desk.input.handle(&Event::MouseButtonDown {
        timestamp: 0,
        window_id: 0,
        which: 0,
        mouse_btn,
        clicks: 1,
        x,
        y,
    });
}

fn move_mouse(desk: &mut Desk, [x, y]: [f32; 2], [xrel, yrel]: [f32; 2]) {
    let mousestate = MouseState::from_sdl_state(0);
    desk.input.handle(&Event::MouseMotion {
        timestamp: 0,
        window_id: 0,
        which: 0,
        mousestate,
        x,
        y,
        xrel,
        yrel,
    });
}

pub fn each_reaches_a_program(desk: &mut Desk) {
    eight_pads_fill_two_team_taps(desk);
    a_pro_controllers_shoulders_are_buttons(desk);
    sticks_triggers_and_keys_work_the_analog_controllers(desk);
    a_captured_mouse_works_a_mouse_or_a_knob(desk);
    a_gun_points_where_the_pointer_is(desk);
    desk.input.plug(Default::default());
}

fn eight_pads_fill_two_team_taps(desk: &mut Desk) {
    let pads = [(); 8].map(|()| desk.plug("One of eight"));
    let mut console = Console::new(desk, [Device::TeamTap; 2]);
    for (player, pad) in pads.iter().enumerate() {
        desk.button(pad, Button::East, true);
        let ports = console.play(desk);
        for seat in 0..8 {
            assert_eq!(ports.pad(seat / 4, seat % 4), if seat <= player { Buttons::A } else { NONE });
        }
    }
}

fn a_pro_controllers_shoulders_are_buttons(desk: &mut Desk) {
    let (mut console, pad) = (Console::new(desk, [Device::ProController, Device::Pad]), &desk.plug("Pro"));
    for button in [Button::LeftShoulder, Button::North, Button::South] {
        desk.button(pad, button, true);
    }
    desk.axis(pad, Axis::TriggerRight, i16::MAX);
    assert_eq!(console.play(desk).pad(0, 0), Buttons::KEY_7 | Buttons::KEY_8 | Buttons::KEY_6 | Buttons::B);
}

fn sticks_triggers_and_keys_work_the_analog_controllers(desk: &mut Desk) {
    let mut console = Console::new(desk, [Device::Analog, Device::Driving]);
    let [stick, wheel] = ["Stick", "Wheel"].map(|name| desk.plug(name));
    desk.axis(&stick, Axis::LeftY, 0x4000);
    desk.button(&stick, Button::North, true);
    desk.axis(&wheel, Axis::LeftX, -0x1000);
    desk.axis(&wheel, Axis::TriggerRight, i16::MAX);
    desk.button(&wheel, Button::RightShoulder, true);
    let ports = console.play(desk);
    assert_eq!(
        [0, 1].map(|port| ports.analog(port)),
        [([0x80, 0x40], Buttons::OPTION), ([0x70, 0xFF], Buttons::UP)]
    );

    let keys = [(Keycode::Right, Scancode::Right), (Keycode::_2, Scancode::_2)];
    keys.into_iter().for_each(|(key, place)| _ = desk.key(key, place, Mod::NOMOD, true));
    assert_eq!(console.play(desk).analog(0), ([0xFF, 0x40], Buttons::OPTION | Buttons::DOWN));
    keys.into_iter().for_each(|(key, place)| _ = desk.key(key, place, Mod::NOMOD, false));
}

fn a_captured_mouse_works_a_mouse_or_a_knob(desk: &mut Desk) {
    for (device, travel, button) in [
        (Device::StMouse, [12, -8], Buttons::PAUSE),
        (Device::AmigaMouse, [12, -8], Buttons::PAUSE),
        (Device::Rotary, [3, 0], Buttons::A),
    ] {
        let mut console = Console::new(desk, [Device::Pad, device]);
        click(desk, MouseButton::Left, 50.0);
        move_mouse(desk, [200.0, 200.0], [150.0, 0.0]);
        click(desk, MouseButton::Left, 200.0);
        let ports = console.play(desk);
        assert_eq!(
            (ports.travel(1, device), ports.pad(1, 0)),
            (Some([0, 0]), NONE),
            "it was not yet captured"
        );
        for _ in 0..2 {
            move_mouse(desk, [200.0, 200.0], [6.25, -4.25]);
            console.play(desk);
        }
        assert_eq!(console.play(desk).travel(1, device), Some(travel));
        click(desk, MouseButton::Right, 200.0);
        assert!(console.play(desk).pad(1, 0).contains(button), "{device:?}");
    }
}

fn a_gun_points_where_the_pointer_is(desk: &mut Desk) {
    let mut console = Console::new(desk, [Device::LightGun, Device::Pad]);
    move_mouse(desk, [260.1, 240.1], [0.0; 2]);
    click(desk, MouseButton::Left, 260.0);
    let ports = console.play(desk);
    assert_eq!((ports.pen(), ports.pad(0, 0)), ([289 + 352, 12 + 120], Buttons::B));
    move_mouse(desk, [20.0, 100.0], [0.0; 2]);
    assert_eq!(console.play(desk).pen(), [289 + 352, 12 + 120], "it saw the beam from beside the picture");
}
