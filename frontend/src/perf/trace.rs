//! The record of a measured run. It is kept in memory until the end, so that no write disturbs what is measured.

use std::env;
use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::{Context, Result};
use onca_emu::clock::{self, MS};
use onca_emu::pacing::Pacing;
use onca_emu::{Snapshot, Timing};

use super::{Drawing, Iteration, Meter, Pace};

/// A wait that ends later than this is logged.
const LATE: f64 = 3.0 * MS;

const ITERATIONS: &str = "iter_ms,emu_frames,underruns,swap_sync,input_lat_ms,present_lat_ms\n";
const FRAMES: &str =
    "serial,due_ms,start_ms,end_ms,cpu_ms,sound_ms,mode,tick_seq,ticks_dropped,lock_reason\n";
const SWAPS: &str = "serial,due_ms,woke_ms,built_ms,drawn_ms,returned_ms,misses\n";

pub struct Trace {
    summarise: bool,
    iterations: Sheet,
    frames: Sheet,
    swaps: Sheet,
    late: Sheet,
    /// The clock and the process's processor time: before the first drawing, and after the last.
    span: Option<[(f64, f64); 2]>,
    to_poll: Spread,
    to_present: Spread,
    frame: Spread,
    menus: Spread,
    build: Spread,
    draw: Spread,
    underruns: u64,
    misses: u64,
    matched: u64,
    late_waits: u64,
}

/// A file that was asked for, and its text so far.
struct Sheet(Option<(PathBuf, File, String)>);

#[derive(Default)]
struct Spread {
    count: u64,
    sum: f64,
    most: Option<f64>,
}

/// Seconds, written as milliseconds. No value is written as -1.
struct Ms(Option<f64>);

impl Trace {
    /// `None` if neither a summary nor any file is wanted.
    pub fn from_environment(summarise: bool) -> Result<Option<Self>> {
        let [csv, prefix] = ["ONCA_PERF_CSV", "ONCA_PERF_TRACE"]
            .map(|name| env::var_os(name).filter(|value| !value.is_empty()));
        if !summarise && csv.is_none() && prefix.is_none() {
            return Ok(None);
        }
        let traced =
            |ending: &str| prefix.clone().map(|prefix| [prefix, ending.into()].into_iter().collect());
        Ok(Some(Self {
            summarise,
            iterations: Sheet::create(csv, ITERATIONS)?,
            frames: Sheet::create(traced("-frames.csv"), FRAMES)?,
            swaps: Sheet::create(traced("-swaps.csv"), SWAPS)?,
            late: Sheet::create(traced("-late.log"), "")?,
            span: None,
            to_poll: Spread::default(),
            to_present: Spread::default(),
            frame: Spread::default(),
            menus: Spread::default(),
            build: Spread::default(),
            draw: Spread::default(),
            underruns: 0,
            misses: 0,
            matched: 0,
            late_waits: 0,
        }))
    }

    pub fn frame_ran(&mut self, timing: &Timing, pace: &Pace) {
        let &Timing { serial, due, start, end, work, level, tick, dropped, .. } = timing;
        self.frame.add(Some(end - start));
        self.matched += u64::from(tick.is_some());
        let mode = match (tick, pace.mode) {
            (Some(_), _) => "display",
            (None, Pacing::Variable) => "variable",
            (None, _) => "jaguar",
        };
        let latch = if pace.locked { "Locked" } else { "Unlocked" };
        let reason = pace.fallback.map_or(latch.into(), |fallback| format!("{fallback:?}"));
        let tick = tick.map_or(-1, u64::cast_signed);
        let ([due, start, end, work], level) = ([due, start, end, work].map(ms), Ms(level));
        self.frames.line(format_args!(
            "{serial},{due},{start},{end},{work},{level},{mode},{tick},{dropped},{reason}"
        ));
        self.waited("the emulation thread", timing.due, timing.start, "running");
    }

    pub fn drawn(&mut self, drawing: &Drawing, iteration: &Iteration, pace: &Pace, snapshot: &Snapshot) {
        let (&Drawing { due, laid_out, built, swap, shown }, &Iteration { frames, underruns, .. }) =
            (drawing, iteration);
        let state = match snapshot {
            Snapshot { halt: Some(_), .. } => "halted",
            Snapshot { running: true, .. } => "running",
            _ => "paused",
        };
        self.waited("the window's thread", due, swap.woke, state);
        let used = clock::process_time();
        let [_, last] = self.span.get_or_insert([(swap.woke, used); 2]);
        let length = ms(swap.returned - std::mem::replace(last, (swap.returned, used)).0);

        self.to_poll.add(iteration.to_poll);
        self.to_present.add(iteration.to_present);
        self.menus.add(Some(laid_out - swap.woke));
        self.build.add(Some(built - swap.woke));
        self.draw.add(Some(swap.started - built));
        (self.underruns, self.misses) = (self.underruns + underruns, pace.misses);
        let (blocked, to_poll, to_present) =
            (u8::from(swap.blocked()), Ms(iteration.to_poll), Ms(iteration.to_present));
        self.iterations.line(format_args!("{length},{frames},{underruns},{blocked},{to_poll},{to_present}"));
        let [due, woke, built, drawn, returned] =
            [due, swap.woke, built, swap.started, swap.returned].map(ms);
        let serial = shown.map_or(0, |shown| shown.serial);
        self.swaps.line(format_args!("{serial},{due},{woke},{built},{drawn},{returned},{}", pace.misses));
    }

    /// Writes the files, and prints the summary.
    pub fn finish(self, meter: &Meter) -> Result<()> {
        if self.summarise {
            self.summary(meter, &mut io::stdout())?;
        }
        [self.iterations, self.frames, self.swaps, self.late].into_iter().try_for_each(Sheet::write)
    }

    fn summary(&self, meter: &Meter, out: &mut impl io::Write) -> io::Result<()> {
        let [first, last] = self.span.unwrap_or_default();
        let (seconds, cadence) = (last.0 - first.0, meter.cadence);
        let cpu = 100.0 * (last.1 - first.1) / seconds.max(MS);
        writeln!(out, "iterations={} seconds={seconds:.3} cpu_percent={cpu:.1}", self.build.count)?;
        writeln!(
            out,
            "emu_frames={} matched_frames={} underruns={}",
            self.frame.count, self.matched, self.underruns
        )?;
        writeln!(
            out,
            "repeats={} skips={} beat_skips={} missed_swaps={} late_waits={}",
            cadence.repeats,
            cadence.skips,
            cadence.beat_skips(),
            self.misses,
            self.late_waits,
        )?;
        for (name, Spread { count, sum, most }) in [
            ("input_lat", &self.to_poll),
            ("present_lat", &self.to_present),
            ("frame", &self.frame),
            ("menus", &self.menus),
            ("build", &self.build),
            ("draw", &self.draw),
        ] {
            let (mean, most) = (Ms(most.map(|_| sum / *count as f64)), Ms(*most));
            writeln!(out, "{name}_mean_ms={mean} {name}_max_ms={most} {name}_samples={count}")?;
        }
        Ok(())
    }

    /// Little processor time in much clock time means that the system was running something else.
    fn waited(&mut self, who: &str, due: f64, woke: f64, state: &str) {
        let Some([_, last]) = self.span.filter(|_| woke - due > LATE) else { return };
        self.late_waits += 1;
        let [at, late, used, passed] =
            [woke, woke - due, clock::process_time() - last.1, clock::now() - last.0].map(ms);
        self.late.line(format_args!(
            "{at}: {who} woke {late} ms late, while {state}; the process used {used} ms of CPU in {passed} ms"
        ));
    }
}

impl Sheet {
    fn create(path: Option<std::ffi::OsString>, header: &str) -> Result<Self> {
        let Some(path) = path.map(PathBuf::from) else { return Ok(Self(None)) };
        let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(Some((path, file, header.into()))))
    }

    fn line(&mut self, line: fmt::Arguments) {
        self.0.iter_mut().for_each(|(_, _, text)| _ = writeln!(text, "{line}"));
    }

    fn write(self) -> Result<()> {
        let Some((path, mut file, text)) = self.0 else { return Ok(()) };
        file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Spread {
    fn add(&mut self, value: Option<f64>) {
        let Some(value) = value else { return };
        (self.count, self.sum) = (self.count + 1, self.sum + value);
        self.most = Some(self.most.unwrap_or(value).max(value));
    }
}

fn ms(seconds: f64) -> Ms {
    Ms(Some(seconds))
}

impl fmt::Display for Ms {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(seconds) => write!(out, "{:.3}", seconds / MS),
            None => write!(out, "-1"),
        }
    }
}
