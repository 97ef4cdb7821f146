//! From the first launch to a folder, a game, a binding, a save, a quit, and back to where the game was left.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use onca::game::Game;
use onca::store::{Folder, Played, Slot, images, thumbnail_of};
use onca_rig::{App, Desktop};

use super::{CHANGED, SKY, config, desktop, distance, launch_demo, mean_colour, wait_for_motion};
use crate::common::wait_until;

/// A pixel beside the name of the library's first game.
const FIRST_CARD: &str = "1x1+390+440";
const CARD_COLOUR: [u8; 3] = [0x22, 0x21, 0x26];

/// Puts the demo in a folder of games, and returns its key.
fn put_game(desktop: &Desktop) -> String {
    let path = desktop.path("games/spotted_cat (PD).j64");
    onca::store::write(&path, &onca_test_roms::demo()).unwrap();
    Game::open(Some(&path)).unwrap().key()
}

fn assert_remembered(desktop: &Desktop, key: &str) {
    let folder = Folder::new(Some(&desktop.path(""))).unwrap();
    for slot in [Slot::Number(1), Slot::Auto] {
        assert_eq!(
            images::read(&thumbnail_of(&folder.state(key, slot)), 640).unwrap().unwrap().dimensions(),
            (352, 240)
        );
    }
    assert!(Played::read_all(&folder)[key].last.is_some());
}

fn wait_for_the_library(app: &App) {
    wait_until("the game is listed", || app.screenshot(FIRST_CARD) == CARD_COLOUR);
}

fn wait_for_the_sky(app: &App, what: &str, is_right: impl Fn([f32; 3]) -> bool) {
    wait_until(what, || is_right(mean_colour(app, SKY)));
}

#[test]
fn with_a_mouse_and_a_keyboard() {
    const WELCOME_BUTTON: &str = "440 600";
    const BUTTON_A: &str = "713 345";
    let desktop = desktop();
    let key = put_game(&desktop);
    // Stands in for the program that SDL shows its dialog with.
    fs::write(
        desktop.path("zenity"),
        "#!/bin/sh\n[ $1 = --version ] && exec echo 3.44.0\necho \"$HOME/games\"",
    )
    .unwrap();
    fs::set_permissions(desktop.path("zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    let app = launch_demo(&desktop);
    let first_sky = mean_colour(&app, SKY);
    let is_first_sky = |sky| distance(sky, first_sky) < CHANGED / 2.0;
    let click =
        |app: &App, place| app.xdotool(&format!("mousemove {place} sleep 0.3 click 1 mousemove 200 620"));

    click(&app, WELCOME_BUTTON);
    wait_for_the_library(&app);
    app.xdotool("key Return");
    wait_until("the game starts", || desktop.path("played").exists());
    wait_for_the_sky(&app, "it draws", is_first_sky);

    app.xdotool("key F1");
    wait_for_the_sky(&app, "the controls are shown", |sky| !is_first_sky(sky));
    let unlit = app.screenshot("4x4+690+343");
    click(&app, BUTTON_A);
    wait_until("the button listens", || app.screenshot("4x4+690+343") != unlit);
    // The button also lights as the pointer passes, which can be before it listens.
    wait_until("the key is saved", || {
        app.xdotool("key k");
        config(&desktop).controls.keyboard.contains_key("a")
    });
    app.xdotool("key Escape");
    wait_for_the_sky(&app, "the game is back", is_first_sky);
    app.xdotool("key k");
    wait_for_the_sky(&app, "the new key changes the sky", |sky| distance(sky, first_sky) > CHANGED);
    let second_sky = mean_colour(&app, SKY);

    app.xdotool("key F5 keydown Tab");
    app.wait_for_log("Saved to slot 1");
    (0..20).for_each(|_| wait_for_motion(&app));
    app.xdotool("keyup Tab key ctrl+q");
    app.exits_with(0);
    assert_remembered(&desktop, &key);

    let mut app = desktop.launch(|command| command);
    app.focus();
    wait_for_the_library(&app);
    app.xdotool("key Return");
    wait_until("the question is asked", || app.screenshot(FIRST_CARD) != CARD_COLOUR);
    app.xdotool("key Return");
    app.wait_for_log("Resumed");
    wait_for_the_sky(&app, "the sky is as it was left", |sky| distance(sky, second_sky) < CHANGED / 2.0);
}

#[test]
fn in_tv_mode_with_a_gamepad_alone() {
    const FIRST: &str = "
        see Where are your games?
        press South
        see Up one folder
        press Down * 2
        press South
        see /games
        press South
        see Spotted Cat
        press South
        frame 200
        press Select+Start
        see Save to slot 1
        press R1 * 3
        see Hotkeys
        press South
        see two buttons together for Up
        press L1+North
        see L1+North
        press L1 * 2
        see Where you left off
        press South
        see Saved to slot 1
        press L1
        see Quit Onca
        press Down * 6
        press South
        see it has quit by now";
    const SECOND: &str = "
        see Spotted Cat
        press South
        see You left it
        press South
        see Resumed";
    let desktop = desktop();
    let key = put_game(&desktop);
    for script in [FIRST, SECOND] {
        fs::write(desktop.path("script"), script).unwrap();
        desktop.launch(|command| command.args(["--tv", "--tv-test-script", "script"])).exits_with(0);
        assert_remembered(&desktop, &key);
    }
    assert_eq!(config(&desktop).controls.gamepad["up"][0].to_string(), "L1+North");
}
