//! The shape of `config.json`, and its defaults.

use std::collections::BTreeMap;
use std::path::PathBuf;

use onca_emu::pacing::{DEFAULT_TARGET_MS, Pacing, Speed};
use onca_emu::still::{Deinterlace, Trim};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use crate::input::bindings::{Chord, Stroke};

/// Declares an object of settings, each with its default.
macro_rules! section {
    ($name:ident, $expecting:literal { $($(#[$meta:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, expecting = $expecting)]
        pub struct $name {
            $($(#[$meta])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

section!(Config, "an object of settings" {
    audio: Audio = Audio::default(),
    video: Video = Video::default(),
    picture: Look = Look::default(),
    emulation: Emulation = Emulation::default(),
    controls: Controls = Controls::default(),
    interface: Interface = Interface::default(),
    library: Sources = Sources::default(),
    window: Option<Placement> = None,
    /// The core's options, by key. They are checked against the core's table when they are used.
    options: Map<String, Value> = Map::new(),
    /// What differs for single games, by their keys. It is read as this type only to be checked.
    #[serde(skip_serializing)]
    games: BTreeMap<String, Config> = BTreeMap::new(),
});

section!(Audio, "an object of audio settings" {
    mute: bool = false,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    volume: u32 = 100,
    /// Three times the largest must stay below the second of sound at which the pacer discards the queue.
    #[serde(deserialize_with = "within::<20, 300, _>")]
    target_ms: u32 = DEFAULT_TARGET_MS,
});

section!(Video, "an object of video settings" {
    pacing: Pacing = Pacing::default(),
    vsync: bool = true,
});

section!(Look, "an object of picture settings" {
    aspect: Aspect = Aspect::Television,
    integer_scale: bool = false,
    #[serde(deserialize_with = "within::<0, 32, _>")]
    crop_sides: u32 = 0,
    #[serde(deserialize_with = "within::<0, 32, _>")]
    crop_ends: u32 = 0,
    deinterlace: Deinterlace = Deinterlace::default(),
    shader: Shader = Shader::Sharp,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    scanlines: u32 = 60,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    mask: u32 = 30,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    curvature: u32 = 30,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    glow: u32 = 30,
    #[serde(deserialize_with = "within::<0, 100, _>")]
    composite: u32 = 0,
    /// A `.slangp` file, which takes the place of the shader.
    preset: Option<PathBuf> = None,
    parameters: BTreeMap<String, f64> = BTreeMap::new(),
});

section!(Emulation, "an object of emulation settings" {
    /// A multiple of the true speed, or 0 for no limit.
    fast_forward: u32 = 4,
    #[serde(deserialize_with = "within::<5, 95, _>")]
    slow_motion_percent: u32 = 50,
    #[serde(deserialize_with = "within::<0, 4, _>")]
    run_ahead: u32 = 0,
    /// The memory that rewinding may use, or 0 for no rewinding.
    #[serde(deserialize_with = "rewind_mib")]
    rewind_mib: u32 = 128,
    resume: Resume = Resume::Ask,
});

section!(Controls, "an object of control settings" {
    /// The bindings that are not the defaults, by the name of what they work.
    keyboard: BTreeMap<String, Vec<Stroke>> = BTreeMap::new(),
    gamepad: BTreeMap<String, Vec<Chord>> = BTreeMap::new(),
    /// For how many frames a turbo button is down, and then up.
    #[serde(deserialize_with = "within::<1, 15, _>")]
    turbo_frames: u32 = 3,
    /// A picture of the card that came with a game, for its keypad.
    overlay: Option<PathBuf> = None,
    reminder: bool = true,
});

section!(Interface, "an object of interface settings" {
    theme: Theme = Theme::Dark,
    theme_file: Option<PathBuf> = None,
    #[serde(deserialize_with = "within::<50, 200, _>")]
    scale_percent: u32 = 100,
    tv: bool = cfg!(feature = "tv"),
    pause_unfocused: bool = false,
    tray: bool = false,
});

section!(Sources, "an object of library settings" {
    folders: Vec<PathBuf> = Vec::new(),
    database: Option<PathBuf> = None,
    covers: Option<PathBuf> = None,
});

/// Where the window was left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub position: (i16, i16),
    pub size: (u16, u16),
    pub maximised: bool,
    pub fullscreen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Television,
    Square,
    Fill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shader {
    Sharp,
    Smooth,
    Scanlines,
    Crt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resume {
    Ask,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Dark,
    Light,
    System,
}

impl Config {
    pub fn slow_motion(&self) -> Speed {
        Speed::Times(f64::from(self.emulation.slow_motion_percent) / 100.0)
    }

    pub fn fast_forward(&self) -> Speed {
        match self.emulation.fast_forward {
            0 => Speed::Unthrottled,
            multiple => Speed::Times(multiple.into()),
        }
    }
}

impl Look {
    pub fn trim(&self) -> Trim {
        Trim {
            crop: [self.crop_sides, self.crop_ends].map(|crop| crop as usize),
            deinterlace: self.deinterlace,
        }
    }
}

fn within<'de, const LEAST: u32, const MOST: u32, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        value if (LEAST..=MOST).contains(&value) => Ok(value),
        value => Err(de::Error::custom(format!("{value} is not from {LEAST} to {MOST}"))),
    }
}

/// Two whole states and the room to compress one take 9 MiB of it.
fn rewind_mib<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        size @ (0 | 16..=2047) => Ok(size),
        size => Err(de::Error::custom(format!("{size} is neither 0 nor from 16 to 2047"))),
    }
}
