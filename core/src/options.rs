//! The core's options, declared once. Both hosts render [`DEFINITIONS`].

use crate::Region;
use crate::clock::{Speed, Speeds};
use crate::controls::{Device, PORTS};

/// How the machine is computed. Every engine gives the same bits and the same ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The interpreter, with the GPU's and the DSP's hot code compiled where the system allows that.
    #[default]
    Recompiler,
    /// Decoded blocks, skipped idle loops, and specialised blitter and object spans.
    Interpreter,
    /// The plain path with no shortcut, which the others are tested against.
    Reference,
}

impl Engine {
    pub const ALL: [Self; 3] = [Self::Recompiler, Self::Interpreter, Self::Reference];
}

/// How many dots each way a pixel is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Resolution {
    #[default]
    Native = 1,
    Double,
    Triple,
    Quadruple,
}

impl Resolution {
    pub fn factor(self) -> usize {
        self as usize
    }
}

/// One speed for the chips, and any that are set apart from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overclock {
    pub all: Speed,
    pub m68000: Option<Speed>,
    pub riscs: Option<Speed>,
    pub blitter: Option<Speed>,
    pub cd: Speed,
}

impl Overclock {
    pub fn speeds(self) -> Speeds {
        let [m68000, riscs, blitter] =
            [self.m68000, self.riscs, self.blitter].map(|own| own.unwrap_or(self.all));
        Speeds { m68000, riscs, blitter, cd: self.cd }
    }
}

/// Whether an add-on is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Auto,
    Enabled,
    Disabled,
}

impl Presence {
    pub(crate) fn decide(self, is_needed: impl FnOnce() -> bool) -> bool {
        self == Self::Enabled || self == Self::Auto && is_needed()
    }
}

/// The two revisions of the console, by the letter that starts their serial numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    K,
    M,
}

/// The two ROMs that Atari made for the CD unit. The developers' does not authenticate discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    Retail,
    Developer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub region: Region,
    pub engine: Engine,
    /// Whose boot ROM the user wants, if not ours. The host finds it with [`crate::io::boot_rom::find`].
    pub boot_rom: Option<Model>,
    /// Likewise, whose CD BIOS.
    pub cd_bios: Option<Edition>,
    pub ports: [Device; PORTS],
    /// Read only when a console is made, since it changes the size of a state.
    pub gamedrive: Presence,
    /// A state brings its own speeds, which last until these change or the console is reset.
    pub overclock: Overclock,
    /// These four change only the picture. A program cannot tell, and states do not hold them.
    pub internal_resolution: Resolution,
    pub true_colour: bool,
    /// The host serves these two with [`crate::io::textures::Folders`].
    pub texture_pack: bool,
    pub texture_dump: bool,
    /// Read only when a console is made. A GameDrive or a CD unit takes its place.
    pub board: Board,
    /// What main RAM holds at power-on is drawn from this. With none it is clear.
    pub ram_seed: Option<u32>,
    /// For the host, which opens [`crate::io::gdb::Stub`] as a game is loaded.
    pub gdb: Gdb,
}

/// What holds the program in the cartridge slot. The development boards fill its 6 MB, so nothing repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Board {
    #[default]
    Cartridge,
    Alpine,
    Skunkboard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gdb {
    pub enabled: bool,
    pub port: u16,
    pub waits: bool,
}

impl Default for Gdb {
    fn default() -> Self {
        Self { enabled: false, port: 2345, waits: false }
    }
}

/// One option, as a host shows it.
pub struct Definition {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// The first is the default.
    pub choices: &'static [Choice],
}

pub struct Choice {
    pub value: &'static str,
    pub label: &'static str,
    apply: fn(&mut Options),
}

/// The options that choose each port's device. A host that has a menu for that leaves them out.
pub const PORT_KEYS: [&str; PORTS] = ["onca_port_1", "onca_port_2"];

/// What a host says when a loaded state overrules [`Options::overclock`].
pub const STATES_OWN_SPEEDS: &str = "The state has brought its own overclock, until that option is changed";

pub const TEXTURE_PACK_KEY: &str = "onca_texture_pack";
pub const TEXTURE_DUMP_KEY: &str = "onca_texture_dump";

macro_rules! devices {
    ($port:literal $(, $value:literal => $device:ident)*) => {
        devices!(@ $port, "pad" => Pad, "pro" => ProController, "team_tap" => TeamTap, "rotary" => Rotary,
            "st_mouse" => StMouse, "amiga_mouse" => AmigaMouse, "analog" => Analog, "driving" => Driving
            $(, $value => $device)*)
    };
    (@ $port:literal $(, $value:literal => $device:ident)*) => {
        &[$(Choice { value: $value, label: Device::$device.label(), apply: |o| o.ports[$port] = Device::$device }),*]
    };
}

/// The choices of a speed, after any others.
macro_rules! speeds {
    ($field:ident $(, $first:expr)?) => {
        &[
            $($first,)?
            Choice { value: "1x", label: "1x (the console's)", apply: |o| o.overclock.$field = Speed::Stock.into() },
            Choice { value: "1.5x", label: "1.5x", apply: |o| o.overclock.$field = Speed::HalfAgain.into() },
            Choice { value: "2x", label: "2x", apply: |o| o.overclock.$field = Speed::Double.into() },
            Choice { value: "3x", label: "3x", apply: |o| o.overclock.$field = Speed::Triple.into() },
            Choice { value: "4x", label: "4x", apply: |o| o.overclock.$field = Speed::Quadruple.into() },
        ]
    };
}

macro_rules! own_speeds {
    ($field:ident) => {
        speeds!($field, Choice { value: "same", label: "As Overclock", apply: |o| o.overclock.$field = None })
    };
}

/// The choices of an option that is off by default.
macro_rules! switch {
    ($field:ident) => {
        &[
            Choice { value: "disabled", label: "Disabled", apply: |o| o.$field = false },
            Choice { value: "enabled", label: "Enabled", apply: |o| o.$field = true },
        ]
    };
}

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        key: "onca_region",
        label: "Region",
        help: "The console's television standard. A change takes effect at the next reset.",
        choices: &[
            Choice { value: "ntsc", label: "NTSC (60 Hz)", apply: |o| o.region = Region::Ntsc },
            Choice { value: "pal", label: "PAL (50 Hz)", apply: |o| o.region = Region::Pal },
        ],
    },
    Definition {
        key: "onca_engine",
        label: "Engine",
        help: "All three give exactly the same picture, sound and timing. The recompiler is the fastest, and \
               leaves the work to the interpreter where the system forbids it. Reference is slow, and is there \
               to check the others.",
        choices: &[
            Choice { value: "recompiler", label: "Recompiler", apply: |o| o.engine = Engine::Recompiler },
            Choice { value: "interpreter", label: "Interpreter", apply: |o| o.engine = Engine::Interpreter },
            Choice { value: "reference", label: "Reference", apply: |o| o.engine = Engine::Reference },
        ],
    },
    Definition {
        key: "onca_boot_rom",
        label: "Boot ROM",
        help: "The built-in boot starts games at once, and needs no file. Your own image of Atari's boot ROM, \
               in the system folder under any name, shows the logo first. A change takes effect at the next \
               reset.",
        choices: &[
            Choice { value: "builtin", label: "Built-in", apply: |o| o.boot_rom = None },
            Choice { value: "k", label: "Atari's, model K", apply: |o| o.boot_rom = Some(Model::K) },
            Choice { value: "m", label: "Atari's, model M", apply: |o| o.boot_rom = Some(Model::M) },
        ],
    },
    Definition {
        key: "onca_cd_bios",
        label: "CD BIOS",
        help: "The built-in one starts discs at once, and needs no file. Your own image of Atari's, in the \
               system folder under any name, has its audio player and light show. A change takes effect at the \
               next reset.",
        choices: &[
            Choice { value: "builtin", label: "Built-in", apply: |o| o.cd_bios = None },
            Choice {
                value: "retail",
                label: "Atari's, retail",
                apply: |o| o.cd_bios = Some(Edition::Retail),
            },
            Choice {
                value: "developer",
                label: "Atari's, for developers",
                apply: |o| o.cd_bios = Some(Edition::Developer),
            },
        ],
    },
    Definition {
        key: "onca_gamedrive",
        label: "GameDrive",
        help: "Auto fits one for a game that is over 6 MB or has the code to look for it. Enable it for a packed \
               game that needs one and hangs. A change takes effect when the game is next opened.",
        choices: &[
            Choice { value: "auto", label: "Auto", apply: |o| o.gamedrive = Presence::Auto },
            Choice { value: "enabled", label: "Enabled", apply: |o| o.gamedrive = Presence::Enabled },
            Choice { value: "disabled", label: "Disabled", apply: |o| o.gamedrive = Presence::Disabled },
        ],
    },
    Definition {
        key: "onca_internal_resolution",
        label: "Internal resolution",
        help: "Draws textured, shaded, rotated and scaled graphics with more detail. Plain 2D art and the edges \
               of polygons stay as they are. The game cannot tell.",
        choices: &[
            Choice {
                value: "1x",
                label: "1x (the console's)",
                apply: |o| o.internal_resolution = Resolution::Native,
            },
            Choice { value: "2x", label: "2x", apply: |o| o.internal_resolution = Resolution::Double },
            Choice { value: "3x", label: "3x", apply: |o| o.internal_resolution = Resolution::Triple },
            Choice { value: "4x", label: "4x", apply: |o| o.internal_resolution = Resolution::Quadruple },
        ],
    },
    Definition {
        key: "onca_true_colour",
        label: "True colour",
        help: "Keeps the precision that the blitter drops from shading, which takes the bands out of it. The \
               game cannot tell.",
        choices: switch!(true_colour),
    },
    Definition {
        key: TEXTURE_PACK_KEY,
        label: "Texture pack",
        help: "Shows the pictures in this game's folder under vj_texpacks, in the system folder, in place of its \
               tiles. Turning it off and on reads them again.",
        choices: switch!(texture_pack),
    },
    Definition {
        key: TEXTURE_DUMP_KEY,
        label: "Dump textures",
        help: "Saves each tile that the game copies with the blitter under vj_texdump, in the system folder, for \
               making a texture pack.",
        choices: switch!(texture_dump),
    },
    Definition {
        key: "onca_overclock",
        label: "Overclock",
        help: "Runs the processors, the blitter and the bus faster, so that slow 3D games are smoother. The video \
               rate and the sound's pitch stay right. A game that counts on being slow runs too fast. A state \
               keeps the speeds that it was saved with.",
        choices: speeds!(all),
    },
    Definition {
        key: "onca_overclock_68000",
        label: "68000 speed",
        help: "Sets the 68000 apart from Overclock. Some games time things by its loops.",
        choices: own_speeds!(m68000),
    },
    Definition {
        key: "onca_overclock_riscs",
        label: "GPU and DSP speed",
        help: "Sets the GPU and the DSP apart from Overclock.",
        choices: own_speeds!(riscs),
    },
    Definition {
        key: "onca_overclock_blitter",
        label: "Blitter speed",
        help: "Sets the blitter and its use of the bus apart from Overclock.",
        choices: own_speeds!(blitter),
    },
    Definition {
        key: "onca_cd_speed",
        label: "CD speed",
        help: "Seeks and reads data faster, which shortens loading. Music keeps its pitch, but a film that is \
               timed by the disc may break.",
        choices: &[
            Choice { value: "1x", label: "1x (the console's)", apply: |o| o.overclock.cd = Speed::Stock },
            Choice { value: "2x", label: "2x", apply: |o| o.overclock.cd = Speed::Double },
            Choice { value: "4x", label: "4x", apply: |o| o.overclock.cd = Speed::Quadruple },
        ],
    },
    Definition {
        key: PORT_KEYS[0],
        label: "Port 1",
        help: "What is plugged into the left port. A light gun works only here.",
        choices: devices!(0, "light_gun" => LightGun),
    },
    Definition {
        key: PORT_KEYS[1],
        label: "Port 2",
        help: "What is plugged into the right port. Most games look for a mouse or a Team Tap here.",
        choices: devices!(1),
    },
    Definition {
        key: "onca_board",
        label: "Development board",
        help: "For programmers. An Alpine board's memory can be written. A Skunkboard lets a cartridge print to its \
               console, as a program in RAM always can. A change takes effect when the game is next opened.",
        choices: &[
            Choice { value: "none", label: "None", apply: |o| o.board = Board::Cartridge },
            Choice { value: "alpine", label: "Alpine", apply: |o| o.board = Board::Alpine },
            Choice { value: "skunkboard", label: "Skunkboard", apply: |o| o.board = Board::Skunkboard },
        ],
    },
    Definition {
        key: RAM_SEED,
        label: "RAM at power-on",
        help: "For programmers. A console's RAM starts as noise, which shows up what a program forgets to clear. \
               The same seed gives the same noise. A change takes effect at the next reset.",
        choices: &[
            Choice { value: "none", label: "Clear", apply: |o| o.ram_seed = None },
            Choice { value: "1", label: "Noise, seed 1", apply: |o| o.ram_seed = Some(1) },
            Choice { value: "2", label: "Noise, seed 2", apply: |o| o.ram_seed = Some(2) },
        ],
    },
    Definition {
        key: "onca_gdb",
        label: "GDB stub",
        help: "For programmers. Lets gdb on this computer debug the game. It is read as a game is opened.",
        choices: &[
            Choice { value: "disabled", label: "Disabled", apply: |o| o.gdb.enabled = false },
            Choice { value: "enabled", label: "Enabled", apply: |o| o.gdb.enabled = true },
        ],
    },
    Definition {
        key: GDB_PORT,
        label: "GDB port",
        help: "The TCP port on which the stub listens.",
        choices: &[
            Choice { value: "2345", label: "2345", apply: |o| o.gdb.port = 2345 },
            Choice { value: "1234", label: "1234", apply: |o| o.gdb.port = 1234 },
            Choice { value: "3333", label: "3333", apply: |o| o.gdb.port = 3333 },
        ],
    },
    Definition {
        key: "onca_gdb_wait",
        label: "Wait for gdb",
        help: "With the stub enabled, halts each game before its first instruction.",
        choices: &[
            Choice { value: "disabled", label: "Disabled", apply: |o| o.gdb.waits = false },
            Choice { value: "enabled", label: "Enabled", apply: |o| o.gdb.waits = true },
        ],
    },
];

/// These two take any number, listed or not.
const RAM_SEED: &str = "onca_ram_seed";
const GDB_PORT: &str = "onca_gdb_port";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error("there is no option named {0:?}")]
    UnknownKey(String),
    #[error("{key} cannot be {value:?}; choose one of: {choices}")]
    UnknownValue { key: &'static str, value: String, choices: String },
}

impl Options {
    /// Sets one option from its key and value in [`DEFINITIONS`].
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), OptionError> {
        match (key, value.parse::<u32>()) {
            (RAM_SEED, Ok(seed)) => self.ram_seed = Some(seed),
            (GDB_PORT, Ok(port @ ..=0xFFFF)) => self.gdb.port = port as u16,
            _ => return self.choose(key, value),
        }
        Ok(())
    }

    fn choose(&mut self, key: &str, value: &str) -> Result<(), OptionError> {
        let Definition { key, choices, .. } = DEFINITIONS
            .iter()
            .find(|definition| definition.key == key)
            .ok_or_else(|| OptionError::UnknownKey(key.to_owned()))?;
        let choice = choices.iter().find(|choice| choice.value == value).ok_or_else(|| {
            let choices = choices.iter().map(|choice| choice.value).collect::<Vec<_>>().join(", ");
            OptionError::UnknownValue { key, value: value.to_owned(), choices }
        })?;
        (choice.apply)(self);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_choices_are_the_defaults() {
        let fast = Speed::Double;
        let mut options = Options {
            region: Region::Pal,
            engine: Engine::Reference,
            boot_rom: Some(Model::M),
            cd_bios: Some(Edition::Retail),
            ports: [Device::Rotary; 2],
            gamedrive: Presence::Enabled,
            internal_resolution: Resolution::Triple,
            overclock: Overclock {
                all: fast,
                m68000: Some(fast),
                riscs: Some(fast),
                blitter: Some(fast),
                cd: fast,
            },
            true_colour: true,
            texture_pack: true,
            texture_dump: true,
            board: Board::Alpine,
            ram_seed: Some(7),
            gdb: Gdb { enabled: true, port: 9, waits: true },
        };
        for definition in DEFINITIONS {
            options.set(definition.key, definition.choices[0].value).unwrap();
        }
        assert_eq!(options, Options::default());
    }

    #[test]
    fn a_wrong_value_is_refused_with_the_right_ones() {
        let error = Options::default().set("onca_region", "secam").unwrap_err();
        assert_eq!(error.to_string(), "onca_region cannot be \"secam\"; choose one of: ntsc, pal");
    }
}
