//! What can be plugged into a controller port, and what a player is doing with it.

use crate::Buttons;

pub const PORTS: usize = 2;
/// With a Team Tap in each port.
pub const MAX_PLAYERS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Pad,
    /// A pad with five more buttons, which are wired to keys of its keypad: [`Buttons::X`] and the rest.
    ProController,
    /// Four pads.
    TeamTap,
    /// A pad with a knob in place of its D-pad.
    Rotary,
    /// Both mice are in the usual adaptor, which is wired for the ST's.
    StMouse,
    AmigaMouse,
    Analog,
    Driving,
    /// Only the first port has the light pen's wire.
    LightGun,
}

impl Device {
    pub const fn label(self) -> &'static str {
        match self {
            Self::Pad => "Jaguar pad",
            Self::ProController => "Pro Controller",
            Self::TeamTap => "Team Tap (four pads)",
            Self::Rotary => "Rotary controller",
            Self::StMouse => "Atari ST mouse",
            Self::AmigaMouse => "Amiga mouse",
            Self::Analog => "Analog joystick",
            Self::Driving => "Driving controller",
            Self::LightGun => "Light gun",
        }
    }

    /// Whether a host's mouse works it.
    pub fn follows_mouse(self) -> bool {
        matches!(self, Self::Rotary | Self::StMouse | Self::AmigaMouse | Self::LightGun)
    }

    /// Whether a gamepad's stick works it by degrees, and not as a D-pad.
    pub fn has_stick(self) -> bool {
        !matches!(self, Self::Pad | Self::ProController | Self::TeamTap | Self::LightGun)
    }

    /// What a host's left and right mouse buttons press.
    pub fn clicks(self) -> [Buttons; 2] {
        match self {
            Self::StMouse | Self::AmigaMouse => [Buttons::A, Buttons::B],
            // B is the gun's trigger, and fires in most games.
            _ => [Buttons::B, Buttons::A],
        }
    }
}

/// Where one player sits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub port: usize,
    /// Which of a Team Tap's sockets, or else 0.
    pub socket: usize,
    pub device: Device,
}

/// The players in order, with no gaps: all of the first port's, then the second's.
pub fn seats(devices: [Device; PORTS]) -> impl Iterator<Item = Seat> {
    devices.into_iter().enumerate().flat_map(|(port, device)| {
        let sockets = if device == Device::TeamTap { MAX_PLAYERS / PORTS } else { 1 };
        (0..sockets).map(move |socket| Seat { port, socket, device })
    })
}

/// What one player does for a frame. A device takes the parts that it has a use for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// A mouse's are A and B. An analog controller's fourth is Option, and its hat or gear lever is the D-pad.
    pub buttons: Buttons,
    /// How far the host's mouse has moved since the frame before: right, then down.
    pub motion: [i32; 2],
    /// Right, then down.
    pub stick: [i16; 2],
    /// The brake, then the accelerator, from 0 up.
    pub pedals: [i16; 2],
    /// Where the gun points, unless it is off the screen: 0 to 65,535 across the picture, then down it.
    pub aim: Option<[u16; 2]>,
}

impl From<Buttons> for Controls {
    fn from(buttons: Buttons) -> Self {
        Self { buttons, ..Self::default() }
    }
}

impl Controls {
    /// The motion, with that of the stick and the D-pad, so that a player with no mouse can play too.
    pub(crate) fn travel(&self) -> [i32; 2] {
        const STICK_PER_COUNT: i32 = 4096;
        const D_PAD_COUNTS: i32 = 4;
        [0, 1].map(|axis| {
            let [back, on] = [[Buttons::LEFT, Buttons::RIGHT], [Buttons::UP, Buttons::DOWN]][axis]
                .map(|button| D_PAD_COUNTS * i32::from(self.buttons.contains(button)));
            self.motion[axis].saturating_add(i32::from(self.stick[axis]) / STICK_PER_COUNT + on - back)
        })
    }
}
