//! `cargo xtask bench`: what a frame costs and on which chip, what a state costs, and peak memory.

mod split;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
// The thread's own time leaves out the rest of a busy machine's work. Windows counts it too coarsely.
#[cfg(not(unix))]
use std::time::Instant as Clock;

use anyhow::{Context, Result, ensure};
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;
use onca_core::io::content;
use onca_core::{Content, Jaguar, Options};

use crate::command::cargo;

const STATE_ROUNDS: usize = 25;

#[derive(clap::Args)]
pub struct Settings {
    /// How many frames are timed
    #[arg(long, value_name = "N", default_value = "600")]
    frames: NonZeroUsize,
    /// How many frames are run before them
    #[arg(long, value_name = "N", default_value_t = 120)]
    warmup: usize,
    /// A core option, such as onca_engine=reference; give it once for each
    #[arg(long = "option", short, value_name = "KEY=VALUE", value_parser = checked_option)]
    options: Vec<(String, String)>,
}

fn checked_option(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write it as KEY=VALUE")?;
    Options::default().set(key, value)?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Settings {
    fn arguments(&self) -> impl Iterator<Item = String> {
        let options = self.options.iter().map(|(key, value)| format!("--option={key}={value}"));
        [format!("--frames={}", self.frames), format!("--warmup={}", self.warmup)].into_iter().chain(options)
    }

    /// A machine that is about to run the first timed frame.
    fn warmed_up(&self, content: Content) -> Result<Jaguar> {
        let mut options = Options::default();
        self.options.iter().try_for_each(|(key, value)| options.set(key, value))?;
        let mut jaguar = Jaguar::new(content, options);
        for _ in 0..self.warmup {
            jaguar.run_frame();
        }
        Ok(jaguar)
    }
}

/// Has a release build of this program [`measure`] each file, in a process of its own so that the peak memory
/// is that file's.
pub fn run(files: &[PathBuf], settings: &Settings) -> Result<()> {
    // A wrong name should not have to wait for the build.
    files.iter().try_for_each(|file| load(Some(file)).map(drop))?;
    let runs = if files.is_empty() { vec![None] } else { files.iter().map(Some).collect() };
    eprintln!("Measuring a release build; the first one takes a few minutes to make.");
    for file in runs {
        let mut command = cargo("run --quiet --release --package xtask -- measure");
        let status = command.args(settings.arguments()).arg("--").args(file).status()?;
        ensure!(status.success(), "the measurement failed ({status})");
    }
    Ok(())
}

/// Measures one file, or the demo, in this process.
pub fn measure(file: Option<&Path>, settings: &Settings) -> Result<()> {
    let frames = settings.frames.get();
    let mut jaguar = settings.warmed_up(load(file)?)?;
    let (start, counts_before) = (jaguar.now(), instruction_counts(&jaguar));
    let frame = Times::of(frames, || Ok(_ = jaguar.run_frame()))?;
    let played_ms = (jaguar.now() - start) as f64 * 1e3 / jaguar.region().ticks_per_second() as f64;
    let speed = played_ms / frames as f64 / frame.mean();
    let counts = instruction_counts(&jaguar);
    let [compiled, interpreted] = [0, 1].map(|way| (counts[way] - counts_before[way]) as f64 / frames as f64);
    let memory =
        peak_memory_kib().map_or("not known on this system".into(), |kib| format!("{:.1} MiB", kib / 1024.0));

    let mut state = vec![0; jaguar.state_size()];
    let save = Times::of(STATE_ROUNDS, || Ok(jaguar.save_state(&mut state)?))?.percentile(50);
    let load_state = Times::of(STATE_ROUNDS, || Ok(jaguar.load_state(&state)?))?.percentile(50);

    let shares = split::shares(&mut settings.warmed_up(load(file)?)?, frames);

    // They are spread over all kinds of memory, and their condition is worked out at each access but never holds.
    for address in
        [0x100, 0x4000, 0x8000, 0x2_0000, 0x8_0000, 0x10_0000, 0x1F_0000, 0x80_2000, 0xF0_3F00, 0xF1_C000]
    {
        jaguar.add_breakpoint(&format!("access {address},4 if @tick == 1"))?;
    }
    jaguar.debugger().logs().record_blits(true);
    let debugged = Times::of(frames, || Ok(_ = jaguar.run_frame()))?.mean();
    jaguar.set_strict(true);
    let strict = Times::of(frames, || Ok(_ = jaguar.run_frame()))?.mean();

    let [median, p99, max] = [50, 99, 100].map(|percent| frame.percentile(percent));
    let name = file.unwrap_or("The demo".as_ref()).display();
    println!("{name}: {frames} frames after {}, {speed:.1} times the console's speed", settings.warmup);
    println!("  frame        mean {:.3} ms, median {median:.3}, p99 {p99:.3}, max {max:.3}", frame.mean());
    for (chip, share) in shares {
        println!("    {chip:<10} {:>10.3} ms {:>5.1}%", share * frame.mean(), share * 100.0);
    }
    if let all @ 1.0.. = compiled + interpreted {
        println!("  RISCs        {all:.0} instructions a frame, {:.1}% compiled", 100.0 * compiled / all);
    }
    println!("  state        save {save:.3} ms, load {load_state:.3} ms, {} bytes", state.len());
    println!("  debugged     {debugged:.3} ms a frame with ten watchpoints, {strict:.3} with --strict too");
    println!("  peak memory  {memory}");
    Ok(())
}

/// The GPU's and the DSP's together: compiled, and interpreted.
fn instruction_counts(jaguar: &Jaguar) -> [u64; 2] {
    let [gpu, dsp] = jaguar.instruction_counts();
    [gpu.compiled + dsp.compiled, gpu.interpreted + dsp.interpreted]
}

fn load(file: Option<&Path>) -> Result<Content> {
    match file {
        Some(file) => content::open(file).with_context(|| format!("cannot load {}", file.display())),
        None => Ok(content::recognise(&onca_test_roms::demo())?),
    }
}

/// Durations in milliseconds, shortest first.
struct Times(Vec<f64>);

impl Times {
    fn of(rounds: usize, mut work: impl FnMut() -> Result<()>) -> Result<Self> {
        let time = |_| {
            let start = Clock::now();
            work().map(|()| start.elapsed().as_secs_f64() * 1e3)
        };
        let mut times = (0..rounds).map(time).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(Self(times))
    }

    fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// By nearest rank.
    fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }
}

/// Linux's high-water mark. `getrusage` would not do: it starts from the peak of the cargo that became us.
fn peak_memory_kib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let times = Times((1..=200).map(f64::from).collect());
        assert_eq!([50, 99, 100].map(|percent| times.percentile(percent)), [100.0, 198.0, 200.0]);
        assert_eq!((times.mean(), Times(vec![3.0]).percentile(50)), (100.5, 3.0));
    }
}
