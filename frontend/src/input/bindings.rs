//! Which keys and buttons work which [`Role`]s, and how they are written in `config.json`.

use std::collections::BTreeMap;
use std::fmt;

use sdl3::gamepad::{Axis, Button};
use sdl3::keyboard::{Keycode, Mod, Scancode};
use serde::{Deserialize, Serialize};

use super::roles::{ROLES, Role, Target};
use crate::action::Action;
use crate::settings::config::Controls;
use crate::settings::{Change, Scope};

/// A key, by SDL's name for it. For the Jaguar's buttons that is its place on a US keyboard, so that the pad has one
/// shape on every layout. For a hotkey it is what is printed on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Stroke {
    pub modifier: Modifier,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    None,
    /// Ctrl, or on a Mac Cmd.
    Command,
    Alt,
}

/// A gamepad's control, pressed by itself or while another is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    pub shift: Option<Control>,
    pub control: Control,
}

/// A button, or an axis pushed to the side that has this sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Button(Button),
    Axis(Axis, i16),
}

/// Face buttons go by their compass points, because makers disagree about the letters.
const CONTROLS: &[(&str, Control)] = &[
    ("South", Control::Button(Button::South)),
    ("East", Control::Button(Button::East)),
    ("West", Control::Button(Button::West)),
    ("North", Control::Button(Button::North)),
    ("Select", Control::Button(Button::Back)),
    ("Guide", Control::Button(Button::Guide)),
    ("Start", Control::Button(Button::Start)),
    ("L3", Control::Button(Button::LeftStick)),
    ("R3", Control::Button(Button::RightStick)),
    ("L1", Control::Button(Button::LeftShoulder)),
    ("R1", Control::Button(Button::RightShoulder)),
    ("Up", Control::Button(Button::DPadUp)),
    ("Down", Control::Button(Button::DPadDown)),
    ("Left", Control::Button(Button::DPadLeft)),
    ("Right", Control::Button(Button::DPadRight)),
    ("Share", Control::Button(Button::Misc1)),
    ("R4", Control::Button(Button::RightPaddle1)),
    ("L4", Control::Button(Button::LeftPaddle1)),
    ("R5", Control::Button(Button::RightPaddle2)),
    ("L5", Control::Button(Button::LeftPaddle2)),
    ("Touchpad", Control::Button(Button::Touchpad)),
    ("L2", Control::Axis(Axis::TriggerLeft, 1)),
    ("R2", Control::Axis(Axis::TriggerRight, 1)),
    ("Stick up", Control::Axis(Axis::LeftY, -1)),
    ("Stick down", Control::Axis(Axis::LeftY, 1)),
    ("Stick left", Control::Axis(Axis::LeftX, -1)),
    ("Stick right", Control::Axis(Axis::LeftX, 1)),
    ("Right stick up", Control::Axis(Axis::RightY, -1)),
    ("Right stick down", Control::Axis(Axis::RightY, 1)),
    ("Right stick left", Control::Axis(Axis::RightX, -1)),
    ("Right stick right", Control::Axis(Axis::RightX, 1)),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Bindings {
    pub keyboard: Side<Stroke>,
    pub gamepad: Side<Chord>,
}

/// The bindings of one kind of device. The player's own come before the defaults, and so outrank them.
#[derive(Clone, Debug, PartialEq)]
pub struct Side<T> {
    key: &'static str,
    pub bound: Vec<Bound<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound<T> {
    pub to: T,
    pub role: &'static Role,
    pub is_default: bool,
}

impl Bindings {
    pub fn new(controls: &Controls) -> Self {
        Self {
            keyboard: Side::new("controls.keyboard", &controls.keyboard, |role| role.keys),
            gamepad: Side::new("controls.gamepad", &controls.gamepad, |role| role.chords),
        }
    }

    /// What is printed on a role's first key, on the layout in use. It is empty if there is none.
    pub fn key_name(&self, role: &Role) -> String {
        let Some(stroke) = self.keyboard.of(role).next() else { return String::new() };
        let place = Scancode::from_name(&stroke.name).filter(|_| role.action().is_none());
        let printed = place.and_then(|place| Keycode::from_scancode(place, Mod::NOMOD, false));
        let name = printed.map_or_else(|| stroke.to_string(), Keycode::name);
        if cfg!(target_os = "macos") { name.replace("Ctrl+", "Cmd+") } else { name }
    }

    pub fn chord_name(&self, role: &Role) -> String {
        self.gamepad.of(role).next().map(ToString::to_string).unwrap_or_default()
    }

    /// How to type an action, or nothing if it has no hotkey.
    pub fn hotkey(&self, action: &Action) -> String {
        Role::of(&Target::Act(action.clone())).map(|role| self.key_name(role)).unwrap_or_default()
    }
}

impl<T: Clone + PartialEq + TryFrom<String> + Into<String>> Side<T> {
    fn new(key: &'static str, own: &BTreeMap<String, Vec<T>>, defaults: fn(&Role) -> &[&str]) -> Self {
        let mut bound = Vec::new();
        for role in ROLES {
            let (own, defaults) =
                (own.get(role.name), defaults(role).iter().flat_map(|&text| T::try_from(text.into())));
            let list = own.cloned().unwrap_or_else(|| defaults.collect());
            bound.extend(list.into_iter().map(|to| Bound { to, role, is_default: own.is_none() }));
        }
        bound.sort_by_key(|bound| bound.is_default);
        Self { key, bound }
    }

    pub fn of(&self, role: &Role) -> impl Iterator<Item = &T> {
        self.bound.iter().filter(move |bound| bound.role == role).map(|bound| &bound.to)
    }

    /// Gives a role this one binding or none, and takes it from any other that has it.
    pub fn rebind(&self, scope: Scope, role: &Role, to: Option<T>) -> Vec<Change> {
        let set = |role: &Role, list: Vec<T>| {
            Change::set(
                scope,
                format!("{}.{}", self.key, role.name),
                list.into_iter().map(Into::into).collect::<Vec<String>>(),
            )
        };
        let losers = self.bound.iter().filter(|bound| Some(&bound.to) == to.as_ref() && bound.role != role);
        let taken = losers.map(|loser| {
            set(loser.role, self.of(loser.role).filter(|its| **its != loser.to).cloned().collect())
        });
        taken.chain([set(role, to.iter().cloned().collect())]).collect()
    }

    /// Takes back what this scope has changed for a role.
    pub fn reset(&self, scope: Scope, role: &Role) -> Change {
        Change::reset(scope, format!("{}.{}", self.key, role.name))
    }
}

impl Modifier {
    const PREFIXES: [(&str, Self); 3] = [("Ctrl+", Self::Command), ("Alt+", Self::Alt), ("", Self::None)];

    pub fn of(held: Mod) -> Self {
        let command = if cfg!(target_os = "macos") {
            Mod::LGUIMOD | Mod::RGUIMOD
        } else {
            Mod::LCTRLMOD | Mod::RCTRLMOD
        };
        match held {
            _ if held.intersects(command) => Self::Command,
            _ if held.intersects(Mod::LALTMOD | Mod::RALTMOD) => Self::Alt,
            _ => Self::None,
        }
    }
}

impl TryFrom<String> for Stroke {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let starts = |(prefix, _): &(&str, _)| {
            text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let (prefix, modifier) = Modifier::PREFIXES.into_iter().find(starts).unwrap_or(("", Modifier::None));
        let typed = &text[prefix.len()..];
        let name = Scancode::from_name(typed).map(|key| key.name().to_owned());
        let name =
            name.or_else(|| Keycode::from_name(typed).map(Keycode::name)).filter(|name| !name.is_empty());
        Ok(Self { modifier, name: name.ok_or_else(|| format!("there is no key named {typed:?}"))? })
    }
}

impl fmt::Display for Stroke {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let prefix = Modifier::PREFIXES.into_iter().find(|&(_, modifier)| modifier == self.modifier);
        write!(out, "{}{}", prefix.map_or("", |(prefix, _)| prefix), self.name)
    }
}

impl From<Stroke> for String {
    fn from(stroke: Stroke) -> Self {
        stroke.to_string()
    }
}

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        CONTROLS.iter().map(|&(_, control)| control)
    }

    pub fn name(self) -> Option<&'static str> {
        CONTROLS.iter().find(|&&(_, control)| control == self).map(|&(name, _)| name)
    }

    fn named(name: &str) -> Result<Self, String> {
        let found = CONTROLS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|&(_, control)| control).ok_or_else(|| format!("a gamepad has no control named {name:?}"))
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (shift, control) =
            text.split_once('+').map_or((None, &text[..]), |(shift, control)| (Some(shift), control));
        Ok(Self { shift: shift.map(Control::named).transpose()?, control: Control::named(control)? })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.shift.into_iter().chain([self.control]).filter_map(Control::name).collect();
        out.write_str(&names.join("+"))
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}

#[cfg(test)]
mod tests {
    use onca_core::Buttons;

    use super::*;
    use crate::settings::Settings;

    #[test]
    fn every_default_is_read_is_written_back_the_same_and_works_one_role() {
        fn check<T: Clone + PartialEq + TryFrom<String> + Into<String>>(
            side: &Side<T>,
            defaults: fn(&Role) -> &[&str],
        ) {
            let written: Vec<String> = side.bound.iter().map(|bound| bound.to.clone().into()).collect();
            assert_eq!(written, ROLES.iter().flat_map(defaults).copied().collect::<Vec<_>>());
            assert_eq!(written.iter().collect::<std::collections::HashSet<_>>().len(), written.len());
        }
        let bindings = Bindings::new(&Controls::default());
        check(&bindings.keyboard, |role| role.keys);
        check(&bindings.gamepad, |role| role.chords);
        assert!(
            Buttons::all()
                .iter()
                .map(Role::of_button)
                .all(|role| !role.keys.is_empty() && !role.chords.is_empty())
        );
    }

    #[test]
    fn a_binding_is_taken_from_the_role_that_had_it() {
        let (mut settings, [a, up]) = (Settings::default(), [Buttons::A, Buttons::UP].map(Role::of_button));
        let chord = Chord::try_from("up".to_owned()).unwrap();
        for change in settings.bindings(Scope::All).gamepad.rebind(Scope::All, a, Some(chord)) {
            settings.apply(change).unwrap();
        }
        assert_eq!([a, up].map(|role| settings.bindings(Scope::All).chord_name(role)), ["Up", "Stick up"]);
    }
}
