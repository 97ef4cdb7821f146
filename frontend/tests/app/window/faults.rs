//! The window when something goes wrong, and the record of a measured run.

use std::fs;

use onca_core::Region;
use onca_rig::{App, Desktop, figure};

use super::{Summary, desktop, launch_demo, wait_for_motion};
use crate::common::wait_until;

fn launch_with_fault<'a>(desktop: &'a Desktop, fault: &str) -> App<'a> {
    let app = desktop.launch(|command| command.args(["--perf-fault", fault]));
    app.wait_for_log("causing a fault");
    app
}

#[test]
fn the_game_runs_on_while_the_windows_thread_is_blocked() {
    let desktop = desktop();
    let arguments = ["--perf-fault", "block-window", "--perf-frames", "210"];
    let log = desktop.launch(|command| command.args(arguments).env("ONCA_PERF_CSV", "run.csv")).exits_with(0);
    Summary::from_log(&log).assert_true_speed(Region::Ntsc);
    let rows = fs::read_to_string(desktop.path("run.csv")).unwrap();
    let frames = rows.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse::<u32>().unwrap());
    assert!(frames.max().unwrap() > 30, "no drawing came after a run of frames:\n{rows}");
}

#[test]
fn a_hung_core_gets_a_spinner_and_a_quit_abandons_it_with_code_3() {
    const MIDDLE: &str = "64x64+480+352";
    let desktop = desktop();
    let app = launch_with_fault(&desktop, "hang-core");
    wait_until("the picture goes", || super::mean_colour(&app, super::SKY) == [0.0; 3]);
    let spinner = app.screenshot(MIDDLE);
    wait_until("the spinner turns", || app.screenshot(MIDDLE) != spinner);
    app.process.signal("TERM");
    assert!(app.exits_with(3).contains("stopped answering"));
}

#[test]
fn a_second_signal_kills() {
    let desktop = desktop();
    let mut app = launch_with_fault(&desktop, "hang-core");
    ["TERM", "INT"].into_iter().for_each(|signal| app.process.signal(signal));
    wait_until("it is gone", || !app.is_running());
    assert!(!app.log().contains("stopped answering"), "{}", app.log());
}

#[test]
fn the_picture_comes_back_after_a_slow_call_and_after_the_gpu_is_lost() {
    let desktop = desktop();
    for (fault, gpus) in [("slow-call", 1), ("lose-gpu", 2)] {
        let app = launch_with_fault(&desktop, fault);
        wait_until("there is a GPU", || app.log().matches("drawing with").count() == gpus);
        wait_until("the sky is drawn", || super::mean_colour(&app, super::SKY) != [0.0; 3]);
        wait_for_motion(&app);
        app.process.signal("TERM");
        app.exits_with(0);
    }
}

#[test]
fn the_recompilers_threads_never_have_real_time_scheduling() {
    let desktop = desktop();
    let app = launch_demo(&desktop);
    let is_recompiler = |(name, _): &(String, bool)| name.starts_with("onca-recompiler");
    wait_until("the recompiler starts", || app.process.threads().iter().any(is_recompiler));
    let threads = app.process.threads();
    assert!(
        threads.iter().all(|(name, real_time)| !real_time || name == "emulation" || name == "alarm"),
        "{threads:?}"
    );
}

#[test]
fn a_measured_run_has_a_row_for_each_drawing_and_a_latency_for_its_presses() {
    let desktop = desktop();
    let arguments = ["--perf-frames", "100", "--perf-input", "--synthetic-vsync", "60"];
    let files = [("ONCA_PERF_CSV", "run.csv"), ("ONCA_PERF_TRACE", "run")];
    let log = desktop.launch(|command| command.args(arguments).envs(files)).exits_with(0);
    let rows = |name| fs::read_to_string(desktop.path(name)).unwrap().lines().count() as f64 - 1.0;
    assert_eq!([rows("run.csv"), rows("run-swaps.csv")], [figure(&log, "iterations"); 2]);
    assert_eq!(rows("run-frames.csv"), figure(&log, "emu_frames"));
    assert!((1.0..=3.0).contains(&figure(&log, "present_lat_samples")), "{log}");
    assert!(figure(&log, "present_lat_mean_ms") > 0.0, "{log}");
}
