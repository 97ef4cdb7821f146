//! The real program in a real window, worked from outside as a player would.

mod debugging;
mod faults;
mod journeys;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread::sleep;
use std::time::{Duration, Instant};

use onca::settings::Config;
use onca_core::Region;
use onca_rig::{App, Desktop, figure, music};

use crate::common::{SAVED_WORD, saving_cartridge, wait_until};

// On the 1024x768 screen the window is at (192, 128): a menu bar of 32 lines, then a 640x480 picture.

/// The middle of the demo's shape, which turns by itself.
const SHAPE: &str = "160x160+432+320";
/// A still part of the demo's sky, whose colours its A button changes.
const SKY: &str = "120x120+192+240";
/// The least [`distance`] between two of those skies.
const CHANGED: f32 = 25.0;

/// The figures that the app logs as it exits.
#[derive(Debug)]
struct Summary {
    frames: f64,
    seconds: f64,
    dropped: f64,
}

impl Summary {
    fn from_log(log: &str) -> Self {
        let figure = |name| figure(log, name);
        Self { frames: figure("frames"), seconds: figure("seconds"), dropped: figure("dropped") }
    }

    /// This holds however busy the machine is: the game never runs ahead of true time by more than the sound
    /// that is queued, and every frame that it falls behind is counted as dropped (to the nearest frame for
    /// each stall, which can be a quarter short).
    fn assert_true_speed(&self, region: Region) {
        let owed = self.seconds * region.frames_per_second();
        assert!(self.seconds > 2.0 && self.frames < owed * 1.01 + 8.0, "too fast: {self:?}");
        assert!(self.frames + self.dropped * 1.25 > owed * 0.99 - 3.0, "too slow: {self:?}");
    }
}

fn desktop() -> Desktop {
    Desktop::start(env!("CARGO_BIN_EXE_onca"))
}

fn config(desktop: &Desktop) -> Config {
    onca::store::json::read(&desktop.path("config.json")).unwrap().unwrap()
}

fn mean_colour(app: &App, part: &str) -> [f32; 3] {
    let bytes = app.screenshot(part);
    let sum = |channel: usize| bytes[channel..].iter().step_by(3).map(|&byte| f32::from(byte)).sum::<f32>();
    [0, 1, 2].map(|channel| sum(channel) / (bytes.len() / 3) as f32)
}

fn distance(first: [f32; 3], second: [f32; 3]) -> f32 {
    first.iter().zip(second).map(|(a, b)| (a - b).abs()).sum()
}

fn wait_for_motion(app: &App) {
    let shape = app.screenshot(SHAPE);
    wait_until("the demo moves", || app.screenshot(SHAPE) != shape);
}

/// Taps the A button's key, for far less than a frame, and returns the colour that the sky had.
fn change_the_sky(app: &App) -> [f32; 3] {
    let sky = mean_colour(app, SKY);
    app.xdotool("key --delay 0 z");
    wait_until("the key changes the sky", || distance(sky, mean_colour(app, SKY)) > CHANGED);
    sky
}

fn launch_demo(desktop: &Desktop) -> App<'_> {
    let mut app = desktop.launch(|command| command);
    app.focus();
    wait_until("the demo draws", || distance(mean_colour(&app, SKY), [0.0; 3]) > CHANGED);
    wait_for_motion(&app);
    app
}

#[test]
fn the_demo_plays_at_true_speed_with_its_music_and_answers_a_key() {
    let duration = Duration::from_secs(5);
    let desktop = desktop();
    let _sound = desktop.start_sound(48_000);
    let app = launch_demo(&desktop);
    let start = Instant::now();

    let sky = mean_colour(&app, SKY);
    sleep(duration / 2);
    wait_for_motion(&app);
    let drift = distance(sky, mean_colour(&app, SKY));
    assert!(drift < CHANGED / 2.0, "the sky changed by {drift} with no key pressed");
    change_the_sky(&app);

    sleep(duration.saturating_sub(start.elapsed()));
    app.xdotool("key ctrl+q");
    let log = app.exits_with(0);
    Summary::from_log(&log).assert_true_speed(Region::Ntsc);
    assert!(music::pieces_found(music::without_silent_ends(&desktop.recording())) >= music::PIECES / 2);
}

#[test]
fn with_no_sound_device_it_says_so_and_plays_at_true_speed() {
    let desktop = desktop();
    let mut app = desktop.launch(|command| command.args(["--option", "onca_region=pal"]));
    app.focus();
    sleep(Duration::from_secs(4));
    app.process.signal("INT");
    let log = app.exits_with(0);
    assert!(log.contains("playing without sound"), "{log}");
    Summary::from_log(&log).assert_true_speed(Region::Pal);
}

#[test]
fn a_stall_is_not_taken_for_a_lost_sound_device_and_a_lost_one_is_replaced_in_mid_game() {
    let desktop = desktop();
    let sound = desktop.start_sound(48_000);
    let app = launch_demo(&desktop);
    for signal in ["STOP", "CONT"].repeat(3) {
        app.process.signal(signal);
        sleep(Duration::from_millis(150));
    }
    wait_for_motion(&app);
    assert!(!app.log().contains("sound"), "{}", app.log());

    drop(sound);
    app.wait_for_log("playing without sound");
    wait_for_motion(&app);
    let _another = desktop.start_sound(44_100);
    app.wait_for_log("The sound is back");
    wait_until("the new device plays", || desktop.recording().iter().any(|&sample| sample != 0.0));
}

#[test]
fn with_no_gpu_or_no_display_it_says_so_and_exits() {
    let desktop = desktop();
    let drivers =
        ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"].map(|name| (name, desktop.path("none")));
    let log = desktop.launch(|command| command.envs(drivers)).exits_with(1);
    assert!(log.contains("no usable GPU"), "{log}");
    let log = desktop.launch(|command| command.env_remove("DISPLAY")).exits_with(1);
    assert!(log.contains("no display"), "{log}");
    let log = desktop.launch(|command| command.arg("missing.j64")).exits_with(1);
    assert!(log.contains("missing.j64: there is no such file"), "{log}");
}

#[test]
fn a_signal_quits_with_the_game_saved() {
    let desktop = desktop();
    fs::write(desktop.path("game.j64"), saving_cartridge(0)).unwrap();
    let mut app = desktop.launch(|command| command.arg("game.j64"));
    app.focus();
    // A state is taken between frames, so once it is saved the game has run.
    app.xdotool("key F5");
    app.wait_for_log("Saved to slot 1");
    app.process.signal("TERM");
    app.exits_with(0);
    let save = fs::read_dir(desktop.path("saves")).unwrap().next().unwrap().unwrap().path();
    assert!(fs::read(save).unwrap().starts_with(&SAVED_WORD));
}

#[test]
fn hotkeys_save_and_load_a_state_and_keep_a_setting() {
    let desktop = desktop();
    let app = launch_demo(&desktop);
    app.xdotool("key F7 F5");
    app.wait_for_log("Saved to slot 2");
    let sky = change_the_sky(&app);
    app.xdotool("key F6 F8");
    app.wait_for_log("slot 1 is empty");
    app.xdotool("key F7 F8");
    wait_until("the sky is back", || distance(sky, mean_colour(&app, SKY)) < CHANGED / 2.0);

    app.xdotool("key m ctrl+q");
    app.exits_with(0);
    assert!(config(&desktop).audio.mute);
}

#[test]
fn a_bad_file_from_the_dialog_leaves_the_game_running_and_a_good_one_replaces_it() {
    let desktop = desktop();
    // Stands in for the program that SDL shows its dialog with. It is cancelled until there is a file to choose.
    let script = r#"#!/bin/sh
        [ $1 = --version ] && exec echo 3.44.0
        ls "$HOME/My game.j64" 2> /dev/null || { touch cancelled; exit 1; }"#;
    let dialog = desktop.path("zenity");
    fs::write(&dialog, script).unwrap();
    fs::set_permissions(dialog, fs::Permissions::from_mode(0o755)).unwrap();
    let app = launch_demo(&desktop);
    let sky = change_the_sky(&app);

    app.xdotool("key ctrl+o");
    wait_until("the dialog is cancelled", || desktop.path("cancelled").exists());
    fs::write(desktop.path("My game.j64"), "").unwrap();
    app.xdotool("key ctrl+o");
    app.wait_for_log("My game.j64: the file is empty");
    assert_eq!(app.log().matches("cannot open").count(), 1, "cancelling was taken for a file");
    wait_for_motion(&app);
    assert!(distance(sky, mean_colour(&app, SKY)) > CHANGED, "the demo was restarted");

    fs::write(desktop.path("My game.j64"), saving_cartridge(0)).unwrap();
    app.xdotool("key ctrl+o");
    wait_until("the other game saves", || desktop.path("saves").exists());
    assert_eq!(mean_colour(&app, SKY), [0.0; 3], "the demo's picture is still there");
}
