//! The command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use onca_core::Options;
use onca_core::bus::map::RAM_SIZE;
use onca_core::io::boot_rom::Bios;

use crate::debugging::Debugging;
use crate::extras::Extras;
use crate::media::{self, Media};

pub const USUAL_FRAMES: u64 = 600;

/// An Atari Jaguar emulator.
#[derive(Parser)]
#[command(name = "onca", version)]
pub struct Args {
    /// A cartridge, a program, a disc image, or an archive with a game in it. Without one, the library opens, or if there is none the built-in demo plays.
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Keep config.json, saves and states in this folder
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,

    /// Set a core option for this run only, such as onca_region=pal
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = core_option)]
    pub options: Vec<(String, String)>,

    /// Fill the screen with large menus that a gamepad alone can work
    #[arg(long, conflicts_with = "headless")]
    pub tv: bool,

    /// Work the window with a virtual gamepad, as this file says, and then quit
    #[arg(long, value_name = "SCRIPT", conflicts_with_all = ["headless", "screenshot"])]
    pub tv_test_script: Option<PathBuf>,

    /// Print a script that lets this shell complete Onca's flags
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<clap_complete::Shell>,

    /// Run each FILE in turn at full speed, with no window or sound, and print its last frame's hash
    #[arg(long)]
    pub headless: bool,

    /// How many frames a headless run lasts: 600 unless given, or a movie's length
    #[arg(long, value_name = "N", requires = "headless")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,

    /// Whether a headless run uses the emulation thread, as the window does
    #[arg(long, value_name = "SWITCH", requires = "headless", default_value = "off")]
    pub emu_thread: Switch,

    /// List the core's options and their values before a headless run
    #[arg(long, requires = "headless")]
    pub verbose: bool,

    #[command(flatten)]
    pub media: Media,

    #[command(flatten)]
    pub extras: Extras,

    #[command(flatten)]
    pub debugging: Debugging,

    #[command(flatten)]
    pub checks: Checks,

    #[command(flatten)]
    pub perf: Perf,
}

#[derive(clap::Args, Default, PartialEq)]
#[group(requires = "headless")]
#[command(next_help_heading = "Checks at the end of a headless run")]
pub struct Checks {
    /// Fail unless the last frame has this hash
    #[arg(long, value_name = "HEX", value_parser = hex)]
    pub expect_hash: Option<u32>,

    /// Fail unless main RAM holds this. Both are in hex, and each two digits of VALUE are a byte
    #[arg(long, value_name = "ADDR=VALUE", value_parser = ram_contents)]
    pub expect_ram: Vec<(usize, Vec<u8>)>,

    /// Fail unless the console started from this BIOS, such as cd:builtin, cd:retail or cart:k
    #[arg(long, value_name = "KIND:SOURCE", value_parser = media::expected_bios)]
    pub expect_bios: Vec<(Bios, String)>,

    /// Save a state and run 60 frames, load it and run them again, and fail unless the hashes are equal
    #[arg(long)]
    pub state_roundtrip: bool,
}

#[derive(clap::Args)]
#[group(conflicts_with = "headless")]
#[command(next_help_heading = "Measuring the window")]
pub struct Perf {
    /// Draw N times, then print the latencies, faults and processor use, and exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub perf_frames: Option<u64>,

    /// Press an unbound key twice a second, to measure latency by
    #[arg(long)]
    pub perf_input: bool,

    /// Pause at the 30th drawing
    #[arg(long)]
    pub perf_pause: bool,

    /// Halt at the 120th drawing, open the debugger's windows again at the 240th, and continue at the 420th
    #[arg(long)]
    pub perf_halt: bool,

    /// Cause a fault at the 200th drawing
    #[arg(long, value_name = "FAULT")]
    pub perf_fault: Option<Fault>,

    /// Wait for a timer of this rate in place of the display's vsync
    #[arg(long, value_name = "HZ", value_parser = hertz)]
    pub synthetic_vsync: Option<f64>,

    /// Whether the window waits until just before a vblank to draw
    #[arg(long, value_name = "SWITCH", default_value = "on")]
    pub late_latch: Switch,

    /// Whether frames at the Jaguar's rate are placed to suit the vblanks
    #[arg(long, value_name = "SWITCH", default_value = "on")]
    pub pace_steer: Switch,

    /// Whether a frame starts as late as it safely can
    #[arg(long, value_name = "SWITCH", default_value = "on")]
    pub just_in_time: Switch,

    /// What ends the window's wait
    #[arg(long, value_name = "KIND", default_value = "alarm")]
    pub latch_wake: Wake,

    /// The scheduling that the emulation thread asks for
    #[arg(long, value_name = "CLASS", default_value = "real-time")]
    pub emu_priority: Priority,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Fault {
    /// The window's thread stops for two seconds, as in a drag or a native menu
    BlockWindow,
    /// A call to the emulation thread takes two seconds
    SlowCall,
    /// A call never returns
    HangCore,
    /// The GPU is lost, as when its driver restarts
    LoseGpu,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Wake {
    Alarm,
    Plain,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Priority {
    RealTime,
    Normal,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

impl Args {
    /// Exits with code 2 if the arguments are wrong.
    pub fn from_command_line() -> Self {
        let args = Self::parse();
        if let Some(shell) = args.completions {
            clap_complete::generate(shell, &mut Self::command(), "onca", &mut std::io::stdout());
            std::process::exit(0);
        }
        if args.files.len() > 1 && !args.headless {
            let message = "the window plays one FILE; only --headless takes several";
            Self::command().error(ErrorKind::TooManyValues, message).exit();
        }
        if let Some(message) = args.media.complaint(args.frames.unwrap_or(USUAL_FRAMES), args.files.len()) {
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        args
    }
}

fn core_option(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Options::default().set(key, value).map_err(|error| error.to_string())?;
    Ok((key.to_owned(), value.to_owned()))
}

/// Programmers write hex with a `$`, a `0x` or neither.
fn hex_digits(text: &str) -> Result<&str, String> {
    let digits = ["$", "0x", "0X"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    let is_hex = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_hex.then_some(digits).ok_or_else(|| format!("{text:?} is not a number in hex"))
}

fn hex(text: &str) -> Result<u32, String> {
    u32::from_str_radix(hex_digits(text)?, 16).map_err(|_| format!("{text} has more than eight digits"))
}

fn ram_contents(text: &str) -> Result<(usize, Vec<u8>), String> {
    let (address, value) = text.split_once('=').ok_or("write it as ADDR=VALUE")?;
    let (address, digits) = (hex(address)? as usize, hex_digits(value)?);
    if digits.len() % 2 == 1 {
        return Err(format!("{value} has an odd number of digits, so its size is not clear"));
    }
    if address.saturating_add(digits.len() / 2) > RAM_SIZE {
        return Err(format!("main RAM ends at {:X}", RAM_SIZE - 1));
    }
    let bytes = (0..digits.len()).step_by(2).map(|at| Ok(hex(&digits[at..at + 2])? as u8));
    Ok((address, bytes.collect::<Result<_, String>>()?))
}

fn hertz(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|hertz| (20.0..=500.0).contains(hertz)).ok_or("give a rate from 20 to 500")
}
