//! `cargo xtask bench-app`: the real app on the demo, under Xvfb, with a sound sink that keeps real time.

mod interface;
mod latency;

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::command::{self, cargo};
use crate::packages::Purpose;
use crate::setup;

#[derive(clap::Args)]
pub struct Settings {
    /// What to measure; everything unless given
    parts: Vec<Part>,
    /// How many drawings each run lasts
    #[arg(long, value_name = "N", default_value_t = 3600)]
    drawings: u32,
    /// Measure this build of the app, and make none
    #[arg(long, value_name = "FILE")]
    app: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// From a press to the screen, in each pacing mode
    Latency,
    /// Speed and sound with the window blocked, and with a core kept busy
    Sound,
    /// The start, the library, the menus in play, and a pause
    Interface,
}

pub fn run(settings: &Settings) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this needs Linux, for Xvfb and PulseAudio");
    let app = match &settings.app {
        Some(app) => app.canonicalize().with_context(|| format!("cannot find {}", app.display()))?,
        None => build()?,
    };
    for part in if settings.parts.is_empty() { Part::value_variants() } else { &settings.parts } {
        match part {
            Part::Latency => latency::each_mode(&app, settings.drawings)?,
            Part::Sound => latency::under_strain(&app, settings.drawings)?,
            Part::Interface => interface::measure(&app)?,
        }
    }
    Ok(())
}

fn build() -> Result<PathBuf> {
    setup::system_packages(Purpose::Test)?;
    command::step(&mut cargo("build --release --package onca"))?;
    let this = env::current_exe()?;
    Ok(this.ancestors().nth(2).context("xtask is not in a target folder")?.join("release/onca"))
}
