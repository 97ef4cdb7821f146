//! What the interface costs: at the start, in a large library, in play and in a pause.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use onca_rig::{Desktop, figure, wait_until};

const GAMES: u16 = 5000;
const STARTS: usize = 5;
const PAUSE: Duration = Duration::from_secs(20);

pub fn measure(app: &Path) -> Result<()> {
    let desktop = Desktop::start(app);
    let _sound = desktop.start_sound(48_000);
    let run = |arguments: &[&str]| desktop.launch(|command| command.args(arguments)).exits_with(0);
    let median = |arguments: &[&str], value: fn(&str) -> f64| {
        let mut values = [(); STARTS].map(|()| value(&run(arguments)));
        values.sort_by(f64::total_cmp);
        values[STARTS / 2]
    };
    let beyond_the_driver = |log: &str| figure(log, "first_frame_ms") - figure(log, "gpu_start_ms");
    println!(
        "First frame, less the graphics driver's start: {} ms",
        median(&["--perf-frames", "5"], beyond_the_driver)
    );

    fs::write(desktop.path("demo.j64"), onca_test_roms::demo())?;
    let log = run(&["demo.j64", "--perf-frames", "1200", "--synthetic-vsync", "60"]);
    println!("Menus in play: {} ms a drawing", figure(&log, "menus_mean_ms"));

    let paused = desktop.launch(|command| command.args(["demo.j64", "--perf-pause", "--state", "auto"]));
    sleep(PAUSE / 2);
    let before = paused.process.processor_time();
    sleep(PAUSE);
    println!(
        "Paused: {:.2}% of a core",
        100.0 * (paused.process.processor_time() - before) / PAUSE.as_secs_f64()
    );
    drop(paused);

    fill_library(&desktop)?;
    let opening = median(&["--perf-frames", "5"], |log| figure(log, "library_ms"));
    println!("A library of {GAMES} games opens from its cache in {opening} ms");
    fs::write(desktop.path("script"), format!("see {GAMES} games\npress Down * 60\n"))?;
    let log = run(&["--tv-test-script", "script", "--perf-frames", "1000", "--synthetic-vsync", "60"]);
    let [mean, most] = ["build_mean_ms", "build_max_ms"].map(|name| figure(&log, name));
    println!("Scrolling it: {mean} ms a drawing, and at most {most}, before the software renderer");
    Ok(())
}

/// Each game is a program that does nothing, with a cover.
fn fill_library(desktop: &Desktop) -> Result<()> {
    const BRA_TO_ITSELF: [u8; 2] = [0x60, 0xFE];
    let games = desktop.path("games");
    fs::create_dir(&games)?;
    for number in 0..GAMES {
        let name = format!("Game {number} (PD)@0x4000");
        fs::write(games.join(format!("{name}.bin")), [BRA_TO_ITSELF, number.to_be_bytes()].concat())?;
        fs::copy(
            concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/demo.png"),
            games.join(format!("{name}.png")),
        )?;
    }
    fs::write(
        desktop.path("config.json"),
        serde_json::json!({ "library": { "folders": [games] } }).to_string(),
    )?;
    fs::remove_dir_all(desktop.path("played"))?;
    let _scanning = desktop.launch(|command| command);
    let found = || {
        fs::read_to_string(desktop.path("cache/library.json")).unwrap_or_default().matches("\"key\"").count()
    };
    wait_until("the scan ends", || found() == usize::from(GAMES));
    Ok(())
}
