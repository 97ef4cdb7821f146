//! `cargo xtask tsan`: the emulation thread's tests under ThreadSanitizer, with nothing suppressed.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{self, cargo, output};

/// What a program exits with once ThreadSanitizer has found a race.
const RACE_FOUND: i32 = 66;

pub fn run() -> Result<()> {
    let print = |what| output(Command::new("rustc").args(["--print", what])).context("rustc does not run");
    let (host, sysroot) = (print("host-tuple")?, print("sysroot")?);
    // Unless the standard library is built with the sanitizer too, its own locks look like races.
    if !std::path::Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library").exists() {
        command::step(Command::new("rustup").args(["component", "add", "rust-src"]))
            .context("rust-src is missing; install it from where your Rust came from")?;
    }
    let sanitized = |arguments| {
        let mut command = cargo(arguments);
        command.args(["--package", "onca-emu", "--locked", "-Zbuild-std", "--target", host.trim()]);
        command.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Zsanitizer=thread");
        command.env_remove("CARGO_ENCODED_RUSTFLAGS").env("TSAN_OPTIONS", "halt_on_error=1");
        command
    };

    command::step(&mut sanitized("build --example race"))?;
    let canary = sanitized("run --example race").output().context("cannot start cargo")?;
    ensure!(
        canary.status.code() == Some(RACE_FOUND),
        "ThreadSanitizer did not report a deliberate race ({}):\n{}",
        canary.status,
        String::from_utf8_lossy(&canary.stderr)
    );
    eprintln!("ThreadSanitizer reported the deliberate race.");
    command::step(&mut sanitized("test --test threads"))
}
