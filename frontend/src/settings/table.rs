//! The settings as a player sees them: the app's own, and the core's from its table.

use std::sync::LazyLock;

use onca_core::options::{DEFINITIONS, PORT_KEYS};
use serde_json::Value;

use crate::action::FileSetting;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Group {
    #[default]
    General,
    Library,
    Console,
    Sound,
    Timing,
    Picture,
    Controls,
}

pub struct Row {
    pub group: Group,
    pub key: String,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
}

pub enum Kind {
    Switch,
    Choice(Vec<(&'static str, Value)>),
    Range { least: u32, most: u32, step: u32, unit: &'static str },
    File(FileSetting),
}

impl Row {
    /// Whether a game can have a value of its own for it.
    pub fn suits_a_game(&self) -> bool {
        !self.key.starts_with("interface.") && self.group != Group::Library
    }

    /// `words` are in lower case.
    pub fn mentions(&self, words: &str) -> bool {
        let choices = if let Kind::Choice(choices) = &self.kind { &choices[..] } else { &[] };
        let texts =
            [self.label, self.help, &self.key].into_iter().chain(choices.iter().map(|&(label, _)| label));
        let text = texts.collect::<Vec<_>>().join(" ").to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    }
}

pub fn rows() -> &'static [Row] {
    static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
        let own = [
            (Group::General, general()),
            (Group::Library, library()),
            (Group::Sound, sound()),
            (Group::Timing, timing()),
            (Group::Picture, picture()),
            (Group::Controls, controls()),
        ];
        let own = own.into_iter().flat_map(|(group, rows)| {
            rows.into_iter().map(move |(key, label, kind, help)| Row {
                group,
                key: key.into(),
                label,
                help,
                kind,
            })
        });
        let core = DEFINITIONS.iter().map(|definition| Row {
            group: if PORT_KEYS.contains(&definition.key) { Group::Controls } else { Group::Console },
            key: format!("options.{}", definition.key),
            label: definition.label,
            help: definition.help,
            kind: choice(definition.choices.iter().map(|choice| (choice.label, choice.value))),
        });
        core.chain(own).collect()
    });
    &ROWS
}

/// A key, a label, a kind and the help.
type Rows = Vec<(&'static str, &'static str, Kind, &'static str)>;

const PERCENT: Kind = range(0, 100, 5, "%");

const fn range(least: u32, most: u32, step: u32, unit: &'static str) -> Kind {
    Kind::Range { least, most, step, unit }
}

fn choice<T: Into<Value>>(choices: impl IntoIterator<Item = (&'static str, T)>) -> Kind {
    Kind::Choice(choices.into_iter().map(|(label, value)| (label, value.into())).collect())
}

fn file(
    setting: FileSetting,
    label: &'static str,
    help: &'static str,
) -> (&'static str, &'static str, Kind, &'static str) {
    (setting.key(), label, Kind::File(setting), help)
}

#[rustfmt::skip]
fn general() -> Rows {
    vec![
        ("interface.tv", "TV mode", Kind::Switch,
            "Fills the screen with large menus that a gamepad alone can work."),
        ("emulation.resume", "Resume games", choice([("Ask", "ask"), ("Always", "always"), ("Never", "never")]),
            "Onca keeps the moment at which you left each game, and can go back to it."),
        ("interface.pause_unfocused", "Pause in the background", Kind::Switch,
            "Pauses the game while another window has the focus."),
        ("interface.theme", "Theme", choice([("Dark", "dark"), ("Light", "light"), ("As the system", "system")]),
            "The colours of these menus."),
        file(FileSetting::Theme, "Custom theme",
            "A JSON file of colours, which replace the theme's."),
        ("interface.scale_percent", "Size of text", range(50, 200, 10, "%"),
            "On top of the display's own scale."),
        ("interface.tray", "Tray icon", Kind::Switch,
            "Pause, mute and quit from the system's tray."),
    ]
}

#[rustfmt::skip]
fn library() -> Rows {
    vec![
        file(FileSetting::Database, "Database of titles",
            "libretro's \"Atari - Jaguar.rdb\". With none chosen, RetroArch's is used if it is installed."),
        file(FileSetting::Covers, "Folder of covers",
            "PNG or JPEG files named as the games are. A game with no cover shows a picture of itself."),
    ]
}

#[rustfmt::skip]
fn sound() -> Rows {
    vec![
        ("audio.volume", "Volume", PERCENT,
            "Recordings are always made at full volume."),
        ("audio.mute", "Mute", Kind::Switch,
            "The game keeps its speed."),
        ("audio.target_ms", "Sound buffer", range(20, 300, 4, " ms"),
            "Shorter is heard sooner. Choose a longer one if the sound crackles."),
    ]
}

#[rustfmt::skip]
fn timing() -> Rows {
    vec![
        ("video.pacing", "Pacing",
            choice([("Jaguar rate", "jaguar"), ("Match display", "display"), ("Variable refresh", "variable")]),
            "Matching the display never skips a frame. Variable refresh is for FreeSync and G-Sync."),
        ("video.vsync", "Vsync", Kind::Switch,
            "With it off, the picture comes sooner but can tear."),
        ("emulation.run_ahead", "Run-ahead",
            choice([("Off", 0), ("1 frame", 1), ("2 frames", 2), ("3 frames", 3), ("4 frames", 4)]),
            "Takes out a game's own lag after a press. More than the game has makes it jump."),
        ("emulation.fast_forward", "Fast-forward", choice([("2×", 2), ("4×", 4), ("8×", 8), ("No limit", 0)]),
            "The speed while its key is held."),
        ("emulation.slow_motion_percent", "Slow motion", range(5, 95, 5, "%"),
            "The speed while it is on."),
        ("emulation.rewind_mib", "Rewind", choice([("Off", 0), ("32 MiB", 32), ("128 MiB", 128), ("512 MiB", 512)]),
            "More memory reaches further back."),
    ]
}

#[rustfmt::skip]
fn picture() -> Rows {
    vec![
        ("picture.shader", "Shader",
            choice([("Sharp", "sharp"), ("Smooth", "smooth"), ("Scan lines", "scanlines"), ("CRT", "crt")]),
            "How the console's pixels become your display's."),
        ("picture.scanlines", "Scan lines", PERCENT,
            "How dark it is between the lines."),
        ("picture.mask", "Mask", PERCENT,
            "The tube's red, green and blue stripes."),
        ("picture.curvature", "Curvature", PERCENT,
            "How far the glass bulges."),
        ("picture.glow", "Glow", PERCENT,
            "Light that spreads in the glass."),
        ("picture.composite", "Composite video", PERCENT,
            "Colours bleed and fringe, as through the yellow plug."),
        ("picture.aspect", "Shape",
            choice([("Television", "television"), ("Square pixels", "square"), ("Fill", "fill")]),
            "The aspect ratio. Games were drawn for a television."),
        ("picture.integer_scale", "Integer scaling", Kind::Switch,
            "Gives every line the same whole height."),
        ("picture.crop_sides", "Crop the sides", range(0, 32, 2, " px"),
            "A television hid this overscan. Most games leave 16."),
        ("picture.crop_ends", "Crop top and bottom", range(0, 32, 2, " px"),
            "A television hid about 8 lines of overscan."),
        ("picture.deinterlace", "Deinterlacing",
            choice([("Adaptive", "adaptive"), ("Blend", "blend"), ("Weave", "weave")]),
            "For the few programs that interlace."),
        file(FileSetting::Preset, "RetroArch preset",
            "A .slangp file, in place of the shader."),
    ]
}

#[rustfmt::skip]
fn controls() -> Rows {
    vec![
        ("controls.turbo_frames", "Turbo", range(1, 15, 1, " fr"),
            "For how many frames a turbo button is down, and then up."),
        file(FileSetting::Overlay, "Keypad overlay",
            "A picture of the card that came with this game, for the on-screen keypad."),
        ("controls.reminder", "Remind me of the controls", Kind::Switch,
            "Shows the main buttons for a moment as a game starts."),
    ]
}
