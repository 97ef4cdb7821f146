//! `cargo xtask pacing`: runs the app's pacing on a fake clock, and prints what a player would get.

use std::io::{self, Write};

use anyhow::Result;
use onca_core::Region;
use onca_emu::pacing::model::{Model, Report, Setup};
use onca_emu::pacing::{Aids, Pacing};

const MINUTES: f64 = 5.0;
/// The share of frames that have a spike, where there are any.
const SPIKES: f64 = 0.02;
/// The window's thread is blocked for this many seconds in every minute, where it is at all.
const STALL: f64 = 2.0;

/// Virtual Jaguar's published model, in milliseconds: to the poll, then to the screen with 5 and 14 ms frames.
const BASELINE_NO_LATCH: [&str; 3] = ["16.7", "46.4", "55.3"];
const BASELINE_JAGUAR: [&str; 3] = ["8.7", "25.3", "34.2"];
const BASELINE_DISPLAY: [&str; 3] = ["-", "24.7", "24.7"];
const NO_BASELINE: [&str; 3] = ["-"; 3];

const DISPLAYS: [(Region, f64); 7] = [
    (Region::Pal, 50.0),
    (Region::Ntsc, 50.0),
    (Region::Ntsc, 59.94),
    (Region::Ntsc, 60.0),
    (Region::Ntsc, 75.0),
    (Region::Ntsc, 120.0),
    (Region::Ntsc, 144.0),
];

pub fn run() -> Result<()> {
    let out = &mut io::stdout();
    writeln!(
        out,
        "Latency is the mean, in ms from an input event. Faults are counted over {MINUTES} minutes,"
    )?;
    writeln!(out, "and given as repeats/skips/underruns a minute. The window's build takes 2 ± 0.3 ms.\n")?;
    beside_the_baseline(out)?;
    every_display(out)
}

fn beside_the_baseline(out: &mut impl Write) -> Result<()> {
    writeln!(
        out,
        "At 60 Hz, with Virtual Jaguar's figure in brackets. It measures 12 repeats and 31.5 skips."
    )?;
    writeln!(out, "{:<28}{:>6}{:>14}{:>14}{:>18}", "pacing", "frame", "to poll", "to present", "faults")?;
    let (all, on_the_grid) = (Aids::default(), Aids { just_in_time: false, ..Aids::default() });
    for (name, pacing, latch, aids, [to_poll, at_5, at_14]) in [
        ("jaguar", Pacing::Jaguar, true, all, BASELINE_JAGUAR),
        ("display", Pacing::Display, true, all, BASELINE_DISPLAY),
        ("variable, up to 144 Hz", Pacing::Variable, true, all, NO_BASELINE),
        ("jaguar, not just in time", Pacing::Jaguar, true, on_the_grid, BASELINE_JAGUAR),
        ("display, not just in time", Pacing::Display, true, on_the_grid, BASELINE_DISPLAY),
        ("jaguar, no late latch", Pacing::Jaguar, false, all, BASELINE_NO_LATCH),
    ] {
        for (cost, to_present) in [(1.0, "-"), (5.0, at_5), (14.0, at_14)] {
            let mut setup = Setup::new(pacing, if pacing == Pacing::Variable { 144.0 } else { 60.0 }, cost);
            (setup.choices.latch, setup.aids) = (latch, aids);
            let report = measure(setup, 0.0);
            let to_poll = format!("{:.1} ({to_poll:>4})", report.to_poll.mean_ms());
            let to_present = format!("{:.1} ({to_present:>4})", report.to_present.mean_ms());
            writeln!(out, "{name:<28}{cost:>6}{to_poll:>14}{to_present:>14}{:>18}", faults(&report))?;
        }
    }
    Ok(())
}

fn every_display(out: &mut impl Write) -> Result<()> {
    writeln!(out, "\nLatency to present, and faults: with the sound device's clock off either way, with")?;
    writeln!(
        out,
        "{}% of frames 1 to 7 ms slower, and with the window blocked {STALL} s a minute.",
        SPIKES * 100.0
    )?;
    let [a, b, c, d] = ["-300 ppm", "+300 ppm", "spikes", "stalls"];
    writeln!(out, "{:<15}{:<11}{:>6}{a:>22}{b:>22}{c:>22}{d:>22}", "game, display", "pacing", "frame")?;
    for (region, hertz) in DISPLAYS {
        for pacing in [Pacing::Jaguar, Pacing::Display] {
            for cost in [0.5, 5.0, 14.0] {
                let setup =
                    Setup { length: 1.0 / region.frames_per_second(), ..Setup::new(pacing, hertz, cost) };
                let reports = [
                    measure(Setup { device_ppm: Some(-300.0), ..setup }, 0.0),
                    measure(Setup { device_ppm: Some(300.0), ..setup }, 0.0),
                    measure(Setup { spikes: SPIKES, ..setup }, 0.0),
                    measure(setup, STALL),
                ];
                let name = match pacing {
                    Pacing::Display if reports[0].matched_frames == 0 => "(jaguar)".into(),
                    _ => format!("{pacing:?}").to_lowercase(),
                };
                write!(out, "{:<15}{name:<11}{cost:>6}", format!("{region:?}, {hertz}").to_uppercase())?;
                for report in reports {
                    write!(out, "{:>8.1}{:>14}", report.to_present.mean_ms(), faults(&report))?;
                }
                writeln!(out)?;
            }
        }
    }
    Ok(())
}

fn measure(setup: Setup, stall: f64) -> Report {
    let mut model = Model::settled(setup);
    model.setup.stall_a_minute = stall;
    model.run(MINUTES * 60.0)
}

fn faults(report: &Report) -> String {
    let counts = [report.cadence.repeats, report.cadence.skips, report.underruns];
    counts.map(|count| (count as f64 / MINUTES).to_string()).join("/")
}
