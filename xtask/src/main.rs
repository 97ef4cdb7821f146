//! `cargo xtask`: set-up, tests and benchmarks.

mod bench;
mod bench_app;
mod command;
mod m68000_vectors;
mod pacing;
mod packages;
mod setup;
mod test_roms;
mod tsan;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use command::cargo;
use packages::Purpose;

/// Onca's build, test and benchmark tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install what is missing, build the desktop app and play FILE, or the demo
    Run {
        /// Passed to the app as they are
        #[arg(value_name = "FILE and ARGS", trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Install what is missing, then check formatting and lints and run every test and test ROM
    Test,
    /// Measure a release build on the demo, or on each FILE
    Bench {
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        settings: bench::Settings,
    },
    /// What `bench` runs, in a release build, for each file
    #[command(hide = true)]
    Measure {
        file: Option<PathBuf>,
        #[command(flatten)]
        settings: bench::Settings,
    },
    /// Measure a release build of the desktop app, on a private X server and sound server
    BenchApp(bench_app::Settings),
    /// Simulate the desktop app's pacing on many displays, and print its latency and faults
    Pacing,
    /// Run the emulation thread's tests under ThreadSanitizer
    Tsan,
    /// Build and run the test ROMs, or those named
    TestRoms { names: Vec<String> },
    /// Run the single-instruction 68000 vectors in a folder
    M68000Vectors { folder: PathBuf },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Run { arguments } => run(&arguments),
        Task::Test => test(),
        Task::Bench { files, settings } => bench::run(&files, &settings),
        Task::Measure { file, settings } => bench::measure(file.as_deref(), &settings),
        Task::BenchApp(settings) => bench_app::run(&settings),
        Task::Pacing => pacing::run(),
        Task::Tsan => tsan::run(),
        Task::TestRoms { names } => test_roms::run(&names),
        Task::M68000Vectors { folder } => m68000_vectors::run(&folder),
    };
    // Returning the error would bury its message under a backtrace wherever RUST_BACKTRACE is set.
    result
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(arguments: &[OsString]) -> Result<()> {
    setup::system_packages(Purpose::Play)?;
    command::hand_over(cargo("run --release --package onca --").args(arguments))
}

/// The quickest checks come first. All use the dev profile, so SDL and wgpu are built once.
fn test() -> Result<()> {
    setup::system_packages(Purpose::Test)?;
    setup::rust_component("rustfmt", "fmt")?;
    setup::rust_component("clippy", "clippy")?;
    command::step(&mut cargo("fmt --all --check"))?;
    command::step(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    command::step(&mut cargo("test --workspace --locked --no-fail-fast"))?;
    test_roms::run(&[])
}
