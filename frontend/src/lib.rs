//! Onca's desktop app. `docs/app.md` is the player's manual.
//!
//! The thread that calls [`run`] owns the window, the GPU and the input devices (`app`). The console runs on a
//! thread of its own ([`onca_emu`]), and files are written on a third ([`store`]), so that none of them waits for
//! another. [`host`] joins a game to its files, both for the window and for `headless` runs.

pub mod action;
mod app;
mod audio;
pub mod cheats;
mod cli;
mod debugging;
mod extras;
pub mod game;
mod headless;
pub mod host;
pub mod input;
mod journal;
mod library;
mod media;
pub mod notice;
mod perf;
mod recording;
pub mod settings;
pub mod store;
mod ui;
mod video;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

use cli::Args;

/// Runs the program on the process's arguments. The exit code is 0 for success or a requested quit, 1 for a
/// failure, 2 for bad arguments and 3 if the emulation thread stopped answering.
pub fn run() -> ExitCode {
    // The app's clock starts when it is first read.
    onca_emu::clock::now();
    let args = Args::from_command_line();
    journal::start();

    let play = if args.headless { headless::run } else { app::run };
    match quit_on_signal().and_then(|quit| play(&args, &quit)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            if error.is::<onca_emu::Wedged>() {
                signal_hook::low_level::exit(3);
            }
            ExitCode::FAILURE
        }
    }
}

/// A flag that SIGINT and SIGTERM raise, so that saves are written before the exit. A second signal kills.
fn quit_on_signal() -> anyhow::Result<Arc<AtomicBool>> {
    let quit = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, quit.clone())?;
        signal_hook::flag::register(signal, quit.clone())?;
    }
    Ok(quit)
}
