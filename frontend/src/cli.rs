//! The command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use onca_core::Options;

/// An Atari Jaguar emulator.
#[derive(Parser)]
#[command(name = "onca", version)]
pub struct Args {
    /// A cartridge image or a program. Without one, the built-in demo plays.
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Keep config.json, saves and states in this folder
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,

    /// Set a core option for this run only, such as onca_region=pal
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = core_option)]
    pub options: Vec<(String, String)>,

    /// Run each FILE in turn at full speed, with no window or sound, and print its last frame's hash
    #[arg(long)]
    pub headless: bool,

    /// How many frames a headless run lasts
    #[arg(long, value_name = "N", requires = "headless", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: u64,

    /// Whether a headless run uses the emulation thread, as the window does
    #[arg(long, value_name = "SWITCH", requires = "headless", default_value = "off")]
    pub emu_thread: Switch,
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
        if args.files.len() > 1 && !args.headless {
            let message = "the window plays one FILE; only --headless takes several";
            Self::command().error(ErrorKind::TooManyValues, message).exit();
        }
        args
    }
}

fn core_option(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Options::default().set(key, value).map_err(|error| error.to_string())?;
    Ok((key.to_owned(), value.to_owned()))
}
