//! Pacing in the real app, against a timer that stands in for a 60 Hz vsync.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use onca_rig::{Desktop, Process, figure, music};

pub fn each_mode(app: &Path, drawings: u32) -> Result<()> {
    println!("Means in ms. Frame is the console's, build the window's, and draw the software renderer's.");
    let times = ["present_lat", "input_lat", "frame", "build", "draw"];
    let counts = ["repeats", "skips", "beat_skips", "missed_swaps", "late_waits", "underruns", "cpu_percent"];
    let heading: String = times.iter().chain(&counts).map(|name| format!("{name:>13}")).collect();
    println!("{:<10}{heading}", "pacing");
    // In this order, a load that drifts counts equally against both.
    for pacing in ["jaguar", "display", "display", "jaguar"] {
        let (log, _) = play(app, pacing, drawings, &["--perf-input"])?;
        let times = times.map(|name| format!("{:>13.2}", figure(&log, &format!("{name}_mean_ms"))));
        let counts = counts.map(|name| format!("{:>13}", figure(&log, name)));
        println!("{pacing:<10}{}{}", times.concat(), counts.concat());
    }
    Ok(())
}

pub fn under_strain(app: &Path, drawings: u32) -> Result<()> {
    println!("Underruns are the app's own queue's, and then the device's.");
    println!(
        "{:<32}{:>8}{:>9}{:>11}{:>13}{:>14}",
        "", "fps", "dropped", "underruns", "silence, ms", "music found"
    );
    let blocked = &["--perf-fault", "block-window"][..];
    for (name, pacing, arguments, is_busy) in [
        ("window blocked for 2 s", "jaguar", blocked, false),
        ("the same, matching the display", "display", blocked, false),
        ("one core kept busy", "jaguar", &[], true),
    ] {
        let _rival = is_busy.then(|| Process::start(Command::new("sh").args(["-c", "while :; do :; done"])));
        let (log, recording) = play(app, pacing, drawings, arguments)?;
        let recording = music::without_silent_ends(&recording);
        println!(
            "{name:<32}{:>8.3}{:>9}{:>11}{:>13}{:>9} of {}",
            figure(&log, "fps"),
            figure(&log, "dropped"),
            format!("{} + {}", figure(&log, "underruns"), figure(&log, "device_underruns")),
            music::longest_silence_ms(recording),
            music::pieces_found(recording),
            music::PIECES,
        );
    }
    Ok(())
}

/// Returns what the app printed, and what the sink played.
fn play(app: &Path, pacing: &str, drawings: u32, arguments: &[&str]) -> Result<(String, Vec<f32>)> {
    let desktop = Desktop::start(app);
    let _sound = desktop.start_sound(48_000);
    fs::write(desktop.path("config.json"), serde_json::json!({ "video": { "pacing": pacing } }).to_string())?;
    fs::write(desktop.path("demo.j64"), onca_test_roms::demo())?;
    let mut app = desktop.launch(|command| {
        command
            .args(["demo.j64", "--synthetic-vsync", "60", "--perf-frames", &drawings.to_string()])
            .args(arguments);
        command.envs(std::env::var_os("ONCA_PERF_TRACE").map(|prefix| ("ONCA_PERF_TRACE", prefix)))
    });
    while app.is_running() {
        sleep(Duration::from_secs(1));
    }
    Ok((app.exits_with(0), desktop.recording()))
}
