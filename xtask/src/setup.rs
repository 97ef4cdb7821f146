//! Installs what is missing where there is apt, and names it elsewhere.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{cargo, output, step};
use crate::packages::{self, Package, Purpose, Sign};

pub fn system_packages(purpose: Purpose) -> Result<()> {
    let needed = packages::needed(purpose);
    if exists("apt-get") && exists("dpkg-query") { install_missing(&needed) } else { name_missing(&needed) }
}

/// Makes sure of `cargo SUBCOMMAND`, which rustup's minimal profile leaves out.
pub fn rust_component(name: &str, subcommand: &'static str) -> Result<()> {
    if output(cargo(subcommand).arg("--version")).is_some() {
        return Ok(());
    }
    step(Command::new("rustup").args(["component", "add", name]))
        .with_context(|| format!("{name} is missing; install it from where your Rust came from"))
}

fn exists(program: &str) -> bool {
    which::which(program).is_ok()
}

fn install_missing(needed: &[Package]) -> Result<()> {
    let format = "--showformat=${db:Status-Status} ${Package}\n";
    let known = output(Command::new("dpkg-query").args(["--show", format])).context("dpkg-query failed")?;
    let installed: Vec<_> = known.lines().filter_map(|line| line.strip_prefix("installed ")).collect();
    let missing: Vec<_> =
        needed.iter().map(|&(name, _)| name).filter(|name| !installed.contains(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    apt_install(&missing).with_context(|| {
        format!("system packages are missing; as root, run: apt-get install {}", missing.join(" "))
    })
}

fn apt_install(names: &[&str]) -> Result<()> {
    let is_root = output(Command::new("id").arg("-u")).is_some_and(|id| id.trim() == "0");
    ensure!(is_root || exists("sudo"), "you are not root, and there is no sudo");
    let apt = || {
        let mut command = Command::new(if is_root { "apt-get" } else { "sudo" });
        if !is_root {
            command.args(["--preserve-env=DEBIAN_FRONTEND", "apt-get"]);
        }
        // A machine that has just started is often still running its own updates.
        command.env("DEBIAN_FRONTEND", "noninteractive").arg("--option=DPkg::Lock::Timeout=300");
        command
    };
    // One dead third-party source fails the update, though Debian's own lists have arrived.
    if let Err(error) = step(apt().arg("update")) {
        eprintln!("warning: {error:#}");
    }
    // Without --no-remove, apt could take a desktop's PipeWire away to make room for PulseAudio.
    step(apt().args(["install", "--yes", "--no-install-recommends", "--no-remove"]).args(names))
}

fn name_missing(needed: &[Package]) -> Result<()> {
    let has_library = |name| output(Command::new("pkg-config").args(["--exists", name])).is_some();
    let missing: String = (needed.iter())
        .filter_map(|&(package, sign)| match sign {
            Sign::Program(name) if !exists(name) => Some((format!("the program {name}"), package)),
            Sign::Library(name) if !has_library(name) => {
                Some((format!("the development file {name}.pc"), package))
            }
            _ => None,
        })
        .map(|(what, package)| format!("\n  {what} (Debian calls its package {package})"))
        .collect();
    ensure!(
        missing.is_empty(),
        "these are missing:{missing}\nInstall the packages that provide them with your system's package manager \
         (dnf, pacman, zypper, brew, winget), then run this again."
    );
    Ok(())
}
