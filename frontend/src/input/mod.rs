//! Turns SDL's events into what each player is doing with the device in their seat, and into actions.

pub mod bindings;
mod gamepads;
mod keyboard;
mod mouse;
pub mod navigation;
pub mod roles;

use onca_core::controls::{self, MAX_PLAYERS, PORTS};
use onca_core::{Buttons, Controls, Device};
use onca_emu::clock;
use sdl3::GamepadSubsystem;
use sdl3::event::Event;
use sdl3::keyboard::Scancode;

use crate::action::Action;
use crate::notice::Notices;
use crate::settings::{Scope, Settings};
use bindings::{Bindings, Chord, Control};
use gamepads::{Edge, Gamepads, Pad};
use keyboard::Keyboard;
use mouse::Mouse;
use navigation::Navigation;
use roles::{Role, Target};

/// How long it listens for a binding, in seconds. A gamepad has no button to spare for giving up.
const LISTENING: f64 = 5.0;

pub struct Input {
    pub mouse: Mouse,
    pub navigation: Navigation,
    /// Whether a gamepad was used since the keyboard or the mouse was.
    pub by_gamepad: bool,
    keyboard: Keyboard,
    gamepads: Gamepads,
    devices: [Device; PORTS],
    bindings: Bindings,
    in_menu: bool,
    listener: Option<Listener>,
}

/// Waits for what a role is to be bound to.
struct Listener {
    role: &'static Role,
    scope: Scope,
    bindings: Bindings,
    until: f64,
    /// A control that has gone down. It is a chord's shift if another follows before it comes up.
    first: Option<Control>,
}

/// What is held on one device. Each control keeps the meaning that it had when it was pressed, so letting go of a
/// shoulder button first does not turn a keypad key into a shot.
struct Holds<T>(Vec<Held<T>>);

struct Held<T> {
    control: T,
    role: Option<&'static Role>,
    /// So the press that closes a menu is not the game's too.
    is_for_menu: bool,
}

impl Input {
    /// Pads that are already plugged in arrive as events, like later ones.
    pub fn new(gamepads: GamepadSubsystem, notices: Notices) -> Self {
        let (mouse, navigation, keyboard, devices) = Default::default();
        let (gamepads, bindings) = (Gamepads::new(gamepads, notices), Bindings::new(&Default::default()));
        Self {
            mouse,
            navigation,
            by_gamepad: false,
            keyboard,
            gamepads,
            devices,
            bindings,
            in_menu: false,
            listener: None,
        }
    }

    pub fn follow(&mut self, settings: &Settings) {
        self.bindings = settings.bindings(Scope::Game).clone();
        self.plug(settings.options().ports);
    }

    /// The mouse goes to the first player whose device follows one.
    pub fn plug(&mut self, devices: [Device; PORTS]) {
        self.devices = devices;
        self.gamepads.seat(controls::seats(devices).map(|seat| seat.device).collect());
        self.mouse.plug(devices.into_iter().find(|device| device.follows_mouse()));
    }

    pub fn reseat(&mut self, player: usize) {
        self.gamepads.reseat(player);
    }

    /// In a menu, nothing that is pressed reaches the game, and a gamepad works the menu.
    pub fn set_in_menu(&mut self, in_menu: bool) {
        if std::mem::replace(&mut self.in_menu, in_menu) != in_menu {
            (self.navigation, self.listener) = Default::default();
            self.keyboard.holds.mute();
            self.gamepads.mute();
        }
    }

    /// The next key, button or chord is bound to the role, by the action that [`Self::handle`] then returns.
    pub fn listen(&mut self, role: &'static Role, scope: Scope, settings: &Settings) {
        let (bindings, until) = (settings.bindings(scope).clone(), clock::now() + LISTENING);
        self.listener = Some(Listener { role, scope, bindings, until, first: None });
    }

    /// The role that is waiting for a binding, and for how many seconds more.
    pub fn listening(&self) -> Option<(&'static Role, f64)> {
        self.listener
            .as_ref()
            .map(|listener| (listener.role, listener.until - clock::now()))
            .filter(|&(_, left)| left > 0.0)
    }

    pub fn handle(&mut self, event: &Event) -> Option<Action> {
        self.listener.take_if(|listener| listener.until <= clock::now());
        self.mouse.handle(event);
        let edges = self.gamepads.edges(event);
        let is_other = matches!(event, Event::KeyDown { .. } | Event::MouseButtonDown { .. });
        self.by_gamepad = !is_other && (self.by_gamepad || edges.iter().any(|edge| edge.down));
        let from_gamepad = edges.into_iter().fold(None, |action, edge| self.follow_edge(edge).or(action));
        match (event, &self.listener) {
            (Event::Quit { .. }, _) => Some(Action::Quit),
            (Event::DropFile { filename, .. }, _) => Some(Action::Open(Some(filename.into()))),
            (&Event::GamepadRemoved { which, .. }, _) => {
                self.gamepads.remove(which);
                from_gamepad
            }
            (
                Event::KeyDown { scancode: Some(Scancode::Escape), .. } | Event::MouseButtonDown { .. },
                Some(_),
            ) => {
                self.listener = None;
                Some(Action::Change(Vec::new()))
            }
            (Event::KeyDown { repeat, .. }, Some(Listener { role, scope, bindings, .. })) => {
                let stroke =
                    keyboard::stroke(event, role).filter(|_| !repeat && role.target != Target::Wheel)?;
                let changes = bindings.keyboard.rebind(*scope, role, Some(stroke));
                self.listener = None;
                Some(Action::Change(changes))
            }
            _ => self.keyboard.handle(event, &self.bindings.keyboard, self.in_menu).or(from_gamepad),
        }
    }

    /// What each player is doing, with the mouse's motion since the last call.
    pub fn take_controls(&mut self) -> [Controls; MAX_PLAYERS] {
        let mut players = self.controls();
        if let Some(player) = controls::seats(self.devices).position(|seat| seat.device.follows_mouse()) {
            self.mouse.add_to(&mut players[player]);
        }
        players
    }

    /// The buttons that keys and gamepads hold.
    pub fn held(&self) -> [Buttons; MAX_PLAYERS] {
        self.controls().map(|controls| controls.buttons)
    }

    /// The buttons that are to press themselves.
    pub fn turbo(&self) -> [Buttons; MAX_PLAYERS] {
        let mut players =
            self.gamepads.by_player().map(|pad| pad.map(|pad| pad.holds.turbo()).unwrap_or_default());
        players[0] |= self.keyboard.holds.turbo();
        players
    }

    /// The buttons that anyone is pressing, even in a menu.
    pub fn lit(&self) -> Buttons {
        let pads = self.gamepads.by_player().into_iter().flatten();
        pads.map(|pad| pad.holds.lit()).chain([self.keyboard.holds.lit()]).collect()
    }

    /// If anyone has the keypad's wheel up: the key that they point at, or none.
    pub fn wheel(&self) -> Option<Buttons> {
        self.gamepads.by_player().into_iter().flatten().find_map(Pad::wheel)
    }

    /// The name of each player's gamepad.
    pub fn pad_names(&self) -> [Option<&str>; MAX_PLAYERS] {
        self.gamepads.by_player().map(|pad| pad.map(|pad| pad.name.as_str()))
    }

    /// The keyboard shares the first seat with the first gamepad.
    fn controls(&self) -> [Controls; MAX_PLAYERS] {
        let mut players = self.gamepads.by_player().map(|pad| pad.map(Pad::controls).unwrap_or_default());
        self.keyboard.add_to(self.devices[0], &mut players[0]);
        players
    }

    fn follow_edge(&mut self, edge: Edge) -> Option<Action> {
        let action = self.gamepads.follow(edge, &self.bindings.gamepad, self.in_menu);
        let Some(listener) = &mut self.listener else {
            if self.in_menu && (action.is_none() || !edge.down) {
                self.navigation.follow(edge, clock::now());
            }
            return action;
        };
        let chord = match (listener.first, edge.down) {
            (Some(first), true) => Chord { shift: Some(first), control: edge.control },
            (Some(first), false) if first == edge.control => Chord { shift: None, control: first },
            (_, down) => {
                listener.first = listener.first.or(down.then_some(edge.control));
                return None;
            }
        };
        let Listener { role, scope, bindings, .. } = self.listener.take()?;
        Some(Action::Change(bindings.gamepad.rebind(scope, role, Some(chord))))
    }
}

impl<T> Default for Holds<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> Holds<T> {
    fn has(&self, control: T) -> bool {
        self.0.iter().any(|held| held.control == control)
    }

    fn press(&mut self, held: Held<T>) {
        self.release(held.control);
        self.0.push(held);
    }

    /// Returns what it meant.
    fn release(&mut self, control: T) -> Option<&'static Role> {
        self.0.extract_if(.., |held| held.control == control).last()?.role
    }

    fn mute(&mut self) {
        self.0.iter_mut().for_each(|held| held.is_for_menu = true);
    }

    /// Those that reach the game.
    fn targets(&self) -> impl Iterator<Item = &'static Target> {
        self.0.iter().filter(|held| !held.is_for_menu).filter_map(|held| Some(&held.role?.target))
    }

    fn buttons(&self) -> Buttons {
        self.targets().filter_map(Target::button).collect()
    }

    fn turbo(&self) -> Buttons {
        self.targets()
            .filter_map(|target| if let Target::Turbo(button) = *target { Some(button) } else { None })
            .collect()
    }

    fn lit(&self) -> Buttons {
        self.0.iter().filter_map(|held| held.role?.target.button()).collect()
    }
}
