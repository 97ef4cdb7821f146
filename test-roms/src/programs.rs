//! The list of programs, and how one is built and run.

use onca_core::{Buttons, Jaguar, Options};

use crate::Verdict;
use crate::cartridge::{Cartridge, ENTRY};

/// A program that has not finished by now has failed.
const FRAME_LIMIT: u32 = 180;

macro_rules! sources {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../programs/", $path)))),*]
    };
}

/// The files that programs include.
const INCLUDES: &[(&str, &str)] = sources![
    "lib/cases.s",
    "lib/cd.inc",
    "lib/console.s",
    "lib/jaguar.inc",
    "lib/pad.s",
    "lib/risc.inc",
    "lib/start.s",
    "lib/timing.s",
    "lib/video.s",
    "tests/cd_disc.inc",
    "tests/cd_saves.s",
    "tests/eeprom.s",
    "tests/risc_common.s",
    "tests/risc_harness.s",
    "tests/risc_quirks.s",
    "demo/display.s",
    "demo/lettering.s",
    "demo/logo.s",
    "demo/raster.s",
    "demo/render.s",
    "demo/scenery.s",
    "demo/shapes.s",
    "demo/sine.s",
    "demo/song.s",
    "demo/synth.s",
    "saturated/art.s",
    "saturated/display.s",
    "saturated/game.s",
    "saturated/mesh.s",
    "saturated/renderer.s",
    "saturated/sound.s",
    "saturated/textures.s",
];

macro_rules! program {
    ($name:literal, $path:literal) => {
        Program { name: $name, path: $path, source: include_str!(concat!("../programs/", $path)) }
    };
}

pub const DEMO: Program = program!("demo", "demo/main.s");
pub const DETAIL: Program = program!("detail", "tests/detail.s");
pub const SATURATED: Program = program!("saturated", "saturated/main.s");
pub const DEVICES: Program = program!("devices", "tests/devices.s");
pub const GAMEDRIVE: Program = program!("gamedrive", "tests/gamedrive.s");

pub const PROGRAMS: &[Program] = &[
    program!("m68000", "tests/m68000.s"),
    program!("exceptions", "tests/exceptions.s"),
    program!("gpu", "tests/gpu.s"),
    program!("dsp", "tests/dsp.s"),
    program!("gpu_quirks", "tests/gpu_quirks.s"),
    program!("dsp_quirks", "tests/dsp_quirks.s"),
    program!("objects", "tests/objects.s"),
    program!("blitter", "tests/blitter.s"),
    program!("video", "tests/video.s"),
    program!("memory", "tests/memory.s"),
    program!("jerry", "tests/jerry.s"),
    program!("pads", "tests/pads.s"),
    DEVICES,
    program!("eeprom_128", "tests/eeprom_128.s"),
    program!("eeprom_512", "tests/eeprom_512.s"),
    program!("eeprom_2048", "tests/eeprom_2048.s"),
    GAMEDRIVE,
    program!("mailboxes", "tests/mailboxes.s"),
    program!("console_bus", "tests/console_bus.s"),
    program!("console_gpu", "tests/console_gpu.s"),
    program!("rewriting", "tests/rewriting.s"),
    DETAIL,
    SATURATED,
    DEMO,
];

/// These boot from a disc, which [`Program::master`] makes.
pub const DISC_PROGRAMS: &[Program] = &[CD, CD_STREAM];
pub const CD: Program = program!("cd", "tests/cd.s");
pub const CD_STREAM: Program = program!("cd_stream", "tests/cd_stream.s");
/// It waits for somebody to change the disc.
pub const CD_SWITCH: Program = program!("cd_switch", "tests/cd_switch.s");

#[derive(Clone, Copy, Debug)]
pub struct Program {
    pub name: &'static str,
    pub path: &'static str,
    pub source: &'static str,
}

impl Program {
    pub fn build(&self) -> Result<Cartridge, onca_asm::Error> {
        self.assemble(ENTRY).map(Cartridge::new)
    }

    pub(crate) fn assemble(&self, origin: u32) -> Result<onca_asm::Assembly, onca_asm::Error> {
        let files = || INCLUDES.iter().copied().chain([(self.path, self.source)]);
        let read = |wanted: &str| files().find(|(path, _)| *path == wanted).map(|(_, text)| text.to_owned());
        onca_asm::assemble(self.path, origin, &read)
    }
}

impl Cartridge {
    /// Runs until the verdict is in, and says how many frames that took.
    pub fn run(&self, options: Options) -> (Verdict, u32) {
        let mut jaguar = Jaguar::new(self.content(), options);
        let mut frames = 0;
        loop {
            self.press_asked_buttons(&mut jaguar);
            jaguar.run_frame();
            frames += 1;
            let verdict = Verdict::read(self, jaguar.ram());
            if verdict.done || frames == FRAME_LIMIT {
                return (verdict, frames);
            }
        }
    }

    /// A program with a `pad_request` has two longs there, of the buttons that it wants held on each pad.
    pub fn press_asked_buttons(&self, jaguar: &mut Jaguar) {
        let Some(request) = self.symbol("pad_request") else { return };
        for port in 0..2 {
            let (longs, _) = jaguar.ram()[request as usize..].as_chunks();
            jaguar.set_pad(port, Buttons::from_bits_truncate(u32::from_be_bytes(longs[port])));
        }
    }
}
