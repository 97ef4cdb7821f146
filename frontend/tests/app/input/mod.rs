//! Input from SDL's events, with virtual gamepads. SDL belongs to the first thread that starts it, and each
//! test has a thread of its own, so this is one test in several parts.

mod devices;

use onca::action::Action;
use onca::input::Input;
use onca::input::roles::Role;
use onca::notice::Notices;
use onca::settings::{Scope, Settings};
use onca_core::Buttons;
use sdl3::event::Event;
use sdl3::gamepad::{Axis, Button};
use sdl3::joystick::{Joystick, JoystickType, VirtualJoystickConnection, VirtualJoystickDescription};
use sdl3::keyboard::{Keycode, Mod, Scancode};
use sdl3::{EventPump, Sdl};

const NONE: Buttons = Buttons::empty();

/// In SDL's order, in which a virtual pad numbers them.
const BUTTONS: [Button; 13] = {
    use Button::*;
    [
        South,
        East,
        West,
        North,
        Back,
        Guide,
        Start,
        LeftShoulder,
        RightShoulder,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
    ]
};
const AXES: [Axis; 4] = [Axis::LeftX, Axis::LeftY, Axis::TriggerLeft, Axis::TriggerRight];

struct Desk {
    input: Input,
    events: EventPump,
    actions: Vec<Action>,
    sdl: Sdl,
}

struct Pad {
    joystick: Joystick,
    _plug: VirtualJoystickConnection,
}

impl Desk {
    fn held(&mut self) -> [Buttons; 2] {
        self.actions.extend(self.events.poll_iter().filter_map(|event| self.input.handle(&event)));
        *self.input.held().first_chunk().unwrap()
    }

    fn plug(&mut self, name: &str) -> Pad {
        let joysticks = self.sdl.joystick().unwrap();
        let description = VirtualJoystickDescription::new().name(name).joystick_type(JoystickType::Gamepad);
        let plug =
            joysticks.attach_virtual_joystick(description.with_buttons(BUTTONS).with_axes(AXES)).unwrap();
        let pad = Pad { joystick: joysticks.open(plug.id()).unwrap(), _plug: plug };
        self.held();
        pad
    }

    fn button(&mut self, pad: &Pad, button: Button, down: bool) -> [Buttons; 2] {
        let index = BUTTONS.iter().position(|&known| known == button).unwrap();
        pad.joystick.set_virtual_button(index as u32, down).unwrap();
        self.held()
    }

    fn axis(&mut self, pad: &Pad, axis: Axis, value: i16) -> [Buttons; 2] {
        let index = AXES.iter().position(|&known| known == axis).unwrap();
        pad.joystick.set_virtual_axis(index as u32, value).unwrap();
        self.held()
    }

    /// What each of these buttons gives on the first port, pressed and released in turn.
    fn tap_each<const N: usize>(&mut self, pad: &Pad, buttons: [Button; N]) -> [Buttons; N] {
        buttons.map(|button| {
            let held = self.button(pad, button, true)[0];
            assert_eq!(self.button(pad, button, false)[0], NONE);
            held
        })
    }

    fn key(&mut self, keycode: Keycode, scancode: Scancode, keymod: Mod, down: bool) -> Option<Action> {
        let (keycode, scancode) = (Some(keycode), Some(scancode));
        let (timestamp, window_id, repeat, which, raw) = (0, 0, false, 0, 0);
        self.input.handle(&if down {
            Event::KeyDown { timestamp, window_id, keycode, scancode, keymod, repeat, which, raw }
        } else {
            Event::KeyUp { timestamp, window_id, keycode, scancode, keymod, repeat, which, raw }
        })
    }
}

#[test]
fn pads_keys_and_dropped_files_reach_the_game() {
    // Real pads on the tester's desk would take the ports. Virtual ones have no vendor and no product.
    sdl3::hint::set("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000");
    sdl3::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
    let sdl = sdl3::init().unwrap();
    let input = Input::new(sdl.gamepad().unwrap(), Notices::channel().0);
    let mut desk = Desk { input, events: sdl.event_pump().unwrap(), actions: Vec::new(), sdl };

    one_pad_reaches_all_21_buttons(&mut desk);
    pads_take_and_leave_ports_during_play(&mut desk);
    hotkeys_are_not_also_buttons(&mut desk);
    the_wheel_presses_the_key_that_a_stick_points_at(&mut desk);
    a_menu_has_the_pad_and_the_press_that_closes_it(&mut desk);
    a_key_or_a_chord_is_bound_by_pressing_it(&mut desk);
    devices::each_reaches_a_program(&mut desk);

    let filename = "/games/100% $(x) é.j64".to_owned();
    let dropped = Event::DropFile { timestamp: 0, window_id: 0, filename: filename.clone() };
    assert_eq!(desk.input.handle(&dropped), Some(Action::Open(Some(filename.into()))));
}

fn one_pad_reaches_all_21_buttons(desk: &mut Desk) {
    use Button::*;
    use Buttons as J;
    let (pad, face) = (&desk.plug("Only"), [West, South, East]);
    assert_eq!(desk.tap_each(pad, face), [J::C, J::B, J::A]);
    assert_eq!(desk.tap_each(pad, [Start, Back, Guide]), [J::PAUSE, J::OPTION, NONE]);
    assert_eq!(desk.actions, [Action::Back]);
    assert_eq!(
        desk.tap_each(pad, [DPadUp, DPadDown, DPadLeft, DPadRight]),
        [J::UP, J::DOWN, J::LEFT, J::RIGHT]
    );

    for (shoulder, row) in
        [(LeftShoulder, [J::KEY_1, J::KEY_2, J::KEY_3]), (RightShoulder, [J::KEY_4, J::KEY_5, J::KEY_6])]
    {
        desk.button(pad, shoulder, true);
        assert_eq!(desk.tap_each(pad, face), row);
        desk.button(pad, South, true);
        assert_eq!(desk.button(pad, shoulder, false)[0], row[1], "a key turned into a fire button");
        desk.button(pad, South, false);
    }
    for (trigger, row) in [
        (Axis::TriggerLeft, [J::KEY_7, J::KEY_8, J::KEY_9]),
        (Axis::TriggerRight, [J::STAR, J::KEY_0, J::HASH]),
    ] {
        desk.axis(pad, trigger, i16::MAX);
        assert_eq!(desk.tap_each(pad, face), row);
        desk.axis(pad, trigger, i16::MIN);
    }

    assert_eq!(desk.axis(pad, Axis::LeftX, 5000)[0], NONE, "a stick that is nearly at rest");
    assert_eq!(desk.axis(pad, Axis::LeftX, i16::MIN)[0], J::LEFT);
    assert_eq!(desk.axis(pad, Axis::LeftX, i16::MAX)[0], J::RIGHT);
    assert_eq!(desk.axis(pad, Axis::LeftY, i16::MIN)[0], J::RIGHT | J::UP);
}

fn pads_take_and_leave_ports_during_play(desk: &mut Desk) {
    let [first, second, third] = ["First", "Second", "Third"].map(|name| desk.plug(name));
    desk.button(&first, Button::East, true);
    desk.button(&second, Button::South, true);
    assert_eq!(desk.button(&third, Button::West, true), [Buttons::A, Buttons::B]);

    drop(first);
    assert_eq!(desk.held(), [Buttons::C, Buttons::B]);
    assert_eq!(desk.input.pad_names()[..2], [Some("Third"), Some("Second")]);
    drop(third);
    assert_eq!(desk.held(), [NONE, Buttons::B], "an unplugged pad's button stuck, or player 2 moved");
    let _again = desk.plug("First");
    assert_eq!(desk.input.pad_names()[..2], [Some("First"), Some("Second")]);
}

fn hotkeys_are_not_also_buttons(desk: &mut Desk) {
    assert_eq!(
        desk.key(Keycode::Return, Scancode::Return, Mod::LALTMOD, true),
        Some(Action::ToggleFullscreen)
    );
    assert_eq!(desk.held(), [NONE, NONE]);
    assert_eq!(desk.key(Keycode::Return, Scancode::Return, Mod::NUMMOD, true), None);
    assert_eq!(desk.held(), [Buttons::PAUSE, NONE]);
    desk.key(Keycode::Return, Scancode::Return, Mod::LALTMOD, false);
    assert_eq!(desk.held(), [NONE, NONE]);

    assert_eq!(desk.key(Keycode::Tab, Scancode::Tab, Mod::NOMOD, true), Some(Action::FastForward(true)));
    assert_eq!(desk.key(Keycode::Tab, Scancode::Tab, Mod::LCTRLMOD, false), Some(Action::FastForward(false)));
}

fn the_wheel_presses_the_key_that_a_stick_points_at(desk: &mut Desk) {
    let pad = &desk.plug("Only");
    for ([x, y], key) in [
        ([i16::MAX, 0], Buttons::KEY_3),
        ([0, i16::MIN], Buttons::KEY_0),
        ([-16_000, -28_000], Buttons::HASH),
    ] {
        desk.actions.clear();
        desk.button(pad, Button::North, true);
        desk.axis(pad, Axis::LeftX, x);
        assert_eq!(desk.axis(pad, Axis::LeftY, y)[0], NONE, "the stick steered too");
        desk.axis(pad, Axis::LeftY, 0);
        desk.axis(pad, Axis::LeftX, 0);
        desk.button(pad, Button::North, false);
        assert_eq!(desk.actions, [Action::Press(0, key)]);
    }
    desk.key(Keycode::S, Scancode::S, Mod::NOMOD, true);
    assert_eq!((desk.input.turbo()[0], desk.held()[0]), (Buttons::B, NONE));
    desk.key(Keycode::S, Scancode::S, Mod::NOMOD, false);
}

fn a_menu_has_the_pad_and_the_press_that_closes_it(desk: &mut Desk) {
    let pad = &desk.plug("Only");
    desk.input.set_in_menu(true);
    assert_eq!(desk.button(pad, Button::South, true)[0], NONE);
    assert_eq!(desk.input.navigation.take(0.0), [egui::Key::Enter]);
    assert_eq!(desk.key(Keycode::P, Scancode::P, Mod::NOMOD, true), None);
    desk.input.set_in_menu(false);
    assert_eq!(desk.held()[0], NONE);
    desk.button(pad, Button::South, false);
    assert_eq!(desk.tap_each(pad, [Button::South]), [Buttons::B]);
}

fn a_key_or_a_chord_is_bound_by_pressing_it(desk: &mut Desk) {
    let (pad, mut settings) = (&desk.plug("Only"), Settings::default());
    let mut bind = |desk: &mut Desk, press: &dyn Fn(&mut Desk) -> Option<Action>| {
        desk.input.listen(Role::of_button(Buttons::KEY_5), Scope::All, &settings);
        let Some(Action::Change(changes)) = press(desk) else { panic!("nothing was bound") };
        changes.into_iter().for_each(|change| _ = settings.apply(change).unwrap());
        desk.input.follow(&settings);
    };
    bind(desk, &|desk| desk.key(Keycode::P, Scancode::P, Mod::NOMOD, true));
    assert_eq!((desk.key(Keycode::P, Scancode::P, Mod::NOMOD, true), desk.held()[0]), (None, Buttons::KEY_5));
    desk.key(Keycode::P, Scancode::P, Mod::NOMOD, false);

    bind(desk, &|desk| {
        desk.button(pad, Button::LeftShoulder, true);
        desk.button(pad, Button::DPadUp, true);
        desk.button(pad, Button::DPadUp, false);
        desk.actions.pop()
    });
    assert_eq!(desk.tap_each(pad, [Button::DPadUp]), [Buttons::KEY_5]);
    desk.button(pad, Button::LeftShoulder, false);
    assert_eq!(desk.tap_each(pad, [Button::DPadUp]), [Buttons::UP]);
}
