//! `cargo xtask run` and `test` on pretend systems, whose only programs are scripts that note their calls.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::Mutex;

/// A program's name, and the shell code that it runs.
type Program<'a> = (&'a str, &'a str);

const ROOT: Program = ("id", "echo 0");
const USER: Program = ("id", "echo 1000");
const APT: Program = ("apt-get", "");
const CARGO: Program = ("cargo", "");
const DPKG: Program = ("dpkg-query", "echo installed libx11-dev; echo config-files cmake");

struct Outcome {
    status: Option<i32>,
    errors: String,
    /// One line for each call: the program, then each argument in brackets.
    calls: String,
}

impl Outcome {
    fn call(&self, part: &str) -> &str {
        self.calls.lines().find(|call| call.contains(part)).unwrap_or_else(|| panic!("{}", self.calls))
    }
}

fn xtask(programs: &[Program], arguments: &[&str]) -> Outcome {
    // A script cannot start while another thread's child still holds it open for writing.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("calls");
    for (name, code) in programs {
        let path = folder.path().join(name);
        let note = format!("{{ printf {name}; printf ' [%s]' \"$@\"; echo; }} >>\"$CALLS\"");
        fs::write(&path, format!("#!/bin/sh\n{note}\n{code}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command.args(arguments).env_clear().env("PATH", folder.path()).env("CALLS", &log).output();
    let output = output.unwrap();
    let calls = fs::read_to_string(log).unwrap_or_default();
    Outcome { status: output.status.code(), errors: String::from_utf8(output.stderr).unwrap(), calls }
}

#[test]
fn run_installs_only_what_playing_lacks() {
    let outcome = xtask(&[ROOT, APT, DPKG, CARGO], &["run"]);
    let install = outcome.call("[install]");
    assert!(install.starts_with("apt-get") && install.contains("[--no-remove] [cmake]"), "{install}");
    assert!(!install.contains("libx11-dev") && !install.contains("retroarch"), "{install}");
    assert_eq!(outcome.status, Some(0));
}

#[test]
fn run_passes_its_arguments_on_untouched_and_ends_as_the_app_does() {
    let outcome = xtask(&[ROOT, APT, DPKG, ("cargo", "exit 7")], &["run", "my $game; 1.j64", "--fullscreen"]);
    let expected = "cargo [run] [--release] [--package] [onca] [--] [my $game; 1.j64] [--fullscreen]";
    assert_eq!((outcome.call("cargo"), outcome.status), (expected, Some(7)));
}

#[test]
fn a_user_installs_through_sudo_or_is_told_the_command() {
    assert!(xtask(&[USER, APT, DPKG, CARGO, ("sudo", "")], &["run"]).call("[install]").starts_with("sudo"));

    let outcome = xtask(&[USER, APT, DPKG, CARGO], &["run"]);
    assert!(outcome.errors.contains("as root, run: apt-get install cmake pkg-config"), "{}", outcome.errors);
    assert!(outcome.status == Some(1) && !outcome.calls.contains("cargo"));
}

#[test]
fn without_apt_the_missing_parts_are_named() {
    let outcome = xtask(&[CARGO, ("pkg-config", "[ \"$2\" != alsa ]")], &["run"]);
    let named: Vec<_> = outcome.errors.lines().filter(|line| line.starts_with("  the")).collect();
    let cmake = "  the program cmake (Debian calls its package cmake)";
    assert_eq!(named, [cmake, "  the development file alsa.pc (Debian calls its package libasound2-dev)"]);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(xtask(&[CARGO, ("pkg-config", ""), ("cmake", "")], &["run"]).status, Some(0));
}

#[test]
fn test_sets_up_its_tools_and_stops_at_a_failed_check() {
    let outcome = xtask(&[ROOT, APT, DPKG, ("rustup", ""), ("cargo", "[ $1 != clippy ]")], &["test"]);
    assert!(outcome.call("[install]").contains("[retroarch]"));
    assert_eq!(outcome.call("rustup"), "rustup [component] [add] [clippy]");
    assert!(outcome.status == Some(1) && !outcome.calls.contains("cargo [test]"), "{}", outcome.calls);
}
