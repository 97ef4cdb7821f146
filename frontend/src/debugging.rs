//! The command line's word on debugging. `docs/debugging.md` is the manual.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use onca_core::debug::strict::Fault;
use onca_core::debug::{Owner, Processor};
use onca_core::{Buttons, Jaguar};
use onca_emu::{Halted, Runner};
use onca_tools::{Tool, perfetto};

use crate::host::Host;
use crate::store;

/// Some games read their pads only every few frames.
const USUAL_PRESS: u32 = 6;
const PROFILE_ROWS: usize = 10;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Debugging")]
pub struct Debugging {
    /// Halt at a place, a watched access or an event, such as `main.s:12` or `write score,4 by gpu`. A headless run fails there
    #[arg(long = "break", value_name = "WHAT")]
    pub breakpoints: Vec<String>,

    /// Halt before the program's first instruction
    #[arg(long, conflicts_with = "headless")]
    pub halt: bool,

    /// Open a window of the debugger: cpu, memory, palette, scanner, objects, blitter, scope, profiler or reports. `tools` opens all
    #[arg(long = "show-window", value_name = "NAME", value_parser = windows, conflicts_with = "headless")]
    pub windows: Vec<&'static [Tool]>,

    /// Read symbols from this COFF, ABS or ELF file, linker's map or listing too
    #[arg(long, value_name = "FILE")]
    pub symbols: Vec<PathBuf>,

    /// Open FILE again whenever it changes, and keep the breakpoints
    #[arg(long, requires = "files", conflicts_with = "headless")]
    pub reload: bool,

    /// Report what would go wrong on a console. A headless run with any report fails
    #[arg(long)]
    pub strict: bool,

    /// Leave out the reports with these names
    #[arg(long = "allow", value_name = "NAME", value_parser = fault, value_delimiter = ',', requires = "strict")]
    pub allowed: Vec<Fault>,

    /// Write a line for each instruction to this file
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,

    /// Trace only these, such as `gpu draw to draw_end if r0 == 0`
    #[arg(long, value_name = "FILTER", requires = "trace")]
    pub trace_only: Option<String>,

    /// Profile a headless run's last frame: print its dearest routines, and write its timeline in Chrome's trace format
    #[arg(long, value_name = "JSON", requires = "headless")]
    profile: Option<PathBuf>,

    /// In a headless run, hold the first pad's buttons from a frame on, for 6 frames or as given, such as 60:A+UP:30
    #[arg(long = "press", value_name = "FRAME:BUTTONS[:FRAMES]", value_parser = press, requires = "headless")]
    presses: Vec<(u64, Buttons, u32)>,

    /// Fail a headless run unless this holds at its end, such as `[score].w >= 100`
    #[arg(long = "expect", value_name = "EXPR", requires = "headless")]
    expectations: Vec<String>,
}

impl Debugging {
    /// Whether this is a programmer's run, which is no part of the player's history.
    pub fn is_asked_for(&self) -> bool {
        let has_lists = !(self.breakpoints.is_empty() && self.windows.is_empty() && self.symbols.is_empty());
        has_lists || self.halt || self.reload || self.strict || self.trace.is_some()
    }

    pub fn has_checks(&self) -> bool {
        self.strict || !self.expectations.is_empty()
    }

    /// A check that could not be set up must not pass. `failures` is the host's count before the game was started.
    pub fn check_start(&self, host: &mut Host, failures: u64) -> Result<()> {
        host.tend(Instant::now());
        ensure!(
            !self.is_asked_for() || host.failures == failures,
            "the debugger could not be set up as asked"
        );
        Ok(())
    }

    /// Runs one frame of a headless run, of which `left` more follow. While gdb has it halted, this waits.
    pub fn run_frame(&self, host: &mut Host, [number, left]: [u64; 2], quit: &AtomicBool) -> Result<()> {
        for &(_, buttons, frames) in self.presses.iter().filter(|press| press.0 == number) {
            host.emulator.send(move |runner| runner.press(0, buttons, frames));
        }
        if left == 0 && self.profile.is_some() {
            debug(host, |jaguar| jaguar.debugger().logs().start_profile(1))?;
        }
        let serial = host.emulator.snapshot().serial;
        // The inline driver serves gdb only as it is pumped.
        while host.emulator.pump().map(|_| host.emulator.snapshot().serial)? == serial
            && !quit.load(Ordering::Relaxed)
        {
            if host.emulator.snapshot().halt.is_none() {
                host.emulator
                    .call(Runner::run_frame)
                    .or_else(|error| error.downcast::<Halted>().map(drop))?;
            } else if host.emulator.debug_call(|runner| runner.gdb_port())?.is_none() {
                let say = |jaguar: &mut Jaguar| {
                    ["where", "regs"].map(|it| jaguar.command(Owner::User, it).unwrap_or_default())
                };
                bail!("in frame {number}, {}", debug(host, say)?.join("\n"));
            } else {
                std::thread::sleep(Duration::from_millis(1));
                host.tend(Instant::now());
            }
        }
        host.take_notes();
        Ok(())
    }

    /// At the end of a headless run.
    pub fn check(&self, host: &mut Host) -> Result<()> {
        if let Some(path) = &self.profile {
            let taken = debug(host, |jaguar| {
                let (profile, machine) = (jaguar.debugger().logs().take_profile()?, jaguar.inspect());
                let tables = Processor::SHOWN
                    .map(|each| profile.table(&machine, each, false, PROFILE_ROWS).join("\n"));
                Some((tables.join("\n"), perfetto::export(&profile, machine.symbols)))
            });
            let (tables, timeline) = taken?.context("the last frame was not profiled")?;
            writeln!(io::stdout(), "{tables}")?;
            store::write(path, &serde_json::to_vec(&timeline)?)?;
        }
        for text in self.expectations.clone() {
            let named = format!("--expect {text}");
            let value = debug(host, move |jaguar| jaguar.inspect().evaluate(&text, Processor::Cpu))?;
            ensure!(value.context(named.clone())? != 0, "{named} does not hold");
        }
        host.check_reports()
    }
}

fn debug<R: Send + 'static>(
    host: &mut Host,
    work: impl FnOnce(&mut Jaguar) -> R + Send + 'static,
) -> Result<R> {
    host.emulator.debug_call(|runner| runner.debug(work))?
}

fn windows(name: &str) -> Result<&'static [Tool], String> {
    let all: &'static [Tool] = &Tool::ALL;
    let one = all.chunks(1).find(|tool| tool[0].facts().0 == name);
    let names = || Tool::ALL.map(|tool| tool.facts().0).join(", ");
    one.or((name == "tools").then_some(all)).ok_or_else(|| format!("choose one of: {}, tools", names()))
}

fn fault(key: &str) -> Result<Fault, String> {
    let keys = || Fault::ALL.iter().map(|fault| fault.key()).collect::<Vec<_>>().join(", ");
    Fault::ALL
        .iter()
        .copied()
        .find(|fault| fault.key() == key.trim())
        .ok_or_else(|| format!("choose from: {}", keys()))
}

fn press(text: &str) -> Result<(u64, Buttons, u32)> {
    let (frame, rest) = text.split_once(':').context("write it as FRAME:BUTTONS, such as 60:A+UP")?;
    let (names, frames) =
        rest.split_once(':').map_or((rest, Ok(USUAL_PRESS)), |(names, frames)| (names, frames.parse()));
    let button = |name: &str| {
        let name = name.trim().to_uppercase();
        let known = || Buttons::all().iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        let button = Buttons::from_name(&name).or(Buttons::from_name(&format!("KEY_{name}")));
        button.with_context(|| format!("{name} is not one of: {}", known()))
    };
    Ok((frame.parse()?, names.split('+').map(button).collect::<Result<_>>()?, frames?))
}
