//! What is kept for each game, and what a player takes away: thumbnails, cheats, bindings, movies, videos and reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use onca::cheats::{Edit, Entry};
use onca::input::roles::Role;
use onca::notice::Notices;
use onca::settings::{Change, Scope, Settings};
use onca::store::{Played, Slot, images, json, thumbnail_of};
use onca_core::Buttons;
use onca_core::options::Engine;

use crate::common::{SAVED_WORD, demo, onca, wait_until};
use crate::headless::run;
use crate::saves::{Bench, game};

const FIRST: Slot = Slot::Number(1);

fn only_file(folder: PathBuf) -> PathBuf {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].clone()
}

fn cheat() -> Edit {
    Edit::Add(vec![Entry { name: "Lives".into(), code: "1F0000:63".parse().unwrap(), enabled: true }])
}

fn cheated_byte(bench: &mut Bench) -> u8 {
    bench.run_frames();
    bench.host.emulator.call(|runner| runner.peek().unwrap().ram()[0x1F_0000]).unwrap()
}

#[test]
fn no_thumbnail_cheat_binding_or_undo_outlives_its_game_and_each_comes_back_with_it() {
    let mut bench = Bench::new();
    let key_for_a =
        |bench: &Bench| bench.host.settings().bindings(Scope::Game).key_name(Role::of_button(Buttons::A));
    bench.host.play(game(0)).unwrap();
    bench.host.edit_cheats(cheat()).unwrap();
    bench.host.change(Change::set(Scope::Game, "controls.keyboard.a", ["K"])).unwrap();
    assert_eq!(cheated_byte(&mut bench), 0x63);
    bench.host.save_state(FIRST).unwrap();

    bench.host.play(game(1)).unwrap();
    assert!(bench.host.saved(FIRST).is_none() && bench.host.undoable().is_none());
    bench.host.save_state(FIRST).unwrap();
    bench.host.wait_for_disk();
    assert!(!bench.host.saved(FIRST).unwrap().thumbnail.exists(), "the game has drawn nothing yet");
    assert_eq!((cheated_byte(&mut bench), key_for_a(&bench), bench.host.cheats().len()), (0, "Z".into(), 0));

    bench.host.play(game(0)).unwrap();
    assert!(bench.host.saved(FIRST).unwrap().thumbnail.exists());
    assert_eq!((cheated_byte(&mut bench), key_for_a(&bench)), (0x63, "K".into()));
}

#[test]
fn the_last_save_or_load_is_undone() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.host.save_state(FIRST).unwrap();
    bench.host.undo().unwrap();
    assert!(bench.host.load_state(FIRST).is_err() && bench.host.undo().is_err());

    let early = bench.state();
    bench.host.save_state(FIRST).unwrap();
    bench.run_frames();
    let late = bench.state();
    bench.host.save_state(FIRST).unwrap();
    bench.host.undo().unwrap();
    bench.host.load_state(FIRST).unwrap();
    assert!(bench.state() == early && !bench.host.saved(FIRST).unwrap().thumbnail.exists());
    bench.host.undo().unwrap();
    assert!(bench.state() == late);
}

#[test]
fn a_game_is_left_in_its_instances_own_slot_once_it_has_run_and_resuming_keeps_a_newer_save() {
    let mut bench = Bench::new();
    bench.host.remembers = true;
    let from_a_file = || onca::game::Game { path: Some("game.j64".into()), ..game(0) };
    for (frames, is_kept) in [(10, false), (200, true)] {
        bench.host.play(from_a_file()).unwrap();
        bench.host.emulator.advance(frames).unwrap();
        bench.host.play(from_a_file()).unwrap();
        assert_eq!(bench.host.saved(Slot::Auto).is_some(), is_kept);
    }
    bench.host.close().unwrap();
    bench.put_save(&[7; 128]);
    bench.host.play(from_a_file()).unwrap();
    bench.host.load_state(Slot::Auto).unwrap();
    assert_eq!(bench.eeprom()[..2], [7, 7]);

    let [mut first, mut second] = [bench.folder(), bench.folder()];
    let _claims = [first.claim_instance().unwrap(), second.claim_instance().unwrap()];
    assert_ne!(first.state("key", Slot::Auto), second.state("key", Slot::Auto));
    assert_eq!(second.last_left(&game(0).key()), first.state(&game(0).key(), Slot::Auto));
}

#[test]
fn a_broken_cheat_file_is_named_and_changes_nothing() {
    let mut bench = Bench::new();
    let (own, foreign) = (bench.folder().cheats(&game(0).key()), bench.data.path().join("bad.cht"));
    fs::write(&foreign, "\u{FEFF}cheats = 2\r\ncheat0_code = \"1F0000 01\"\r\ncheat1_code = \"F00000 01\"")
        .unwrap();
    bench.host.play(game(0)).unwrap();
    let refusal = format!("{:#}", bench.host.import_cheats(&foreign).unwrap_err());
    assert!(refusal.contains("bad.cht: cheat1") && bench.host.cheats().is_empty(), "{refusal}");

    onca::store::write(&own, b"{\"cheats\": [").unwrap();
    bench.host.play(game(0)).unwrap();
    assert!(
        bench.notices.try_iter().any(|notice| notice.is_error && notice.text.contains(own.to_str().unwrap()))
    );
    assert!(bench.host.edit_cheats(cheat()).is_err() && fs::read(own).unwrap() == b"{\"cheats\": [");
}

#[test]
fn a_movie_never_writes_over_the_players_own_save() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.host.toggle_movie().unwrap();
    bench.run_frames();
    bench.host.close().unwrap();
    bench.put_save(&[7; 128]);
    bench.host.play(game(0)).unwrap();
    assert_eq!(bench.host.play_movie(&only_file(bench.data.path().join("movies"))).unwrap(), 3);
    bench.run_frames();
    assert!(bench.eeprom().starts_with(&SAVED_WORD));
    bench.host.close().unwrap();
    assert_eq!(fs::read(bench.save_path(0)).unwrap(), [7; 128]);
}

#[test]
fn a_report_replays_headless_on_every_engine_to_the_picture_that_it_holds() {
    let mut bench = Bench::new();
    bench.host.emulator.send(onca_emu::Runner::keep_recent_input);
    bench.host.play(demo()).unwrap();
    for buttons in [Buttons::empty(), Buttons::A, Buttons::LEFT] {
        bench.host.emulator.pads.set(0, buttons.into());
        bench.host.emulator.pads.publish();
        bench.host.emulator.advance(15).unwrap();
    }
    bench.host.report_problem().unwrap();
    bench.host.wait_for_disk();
    let (home, report) = (bench.data.path(), only_file(bench.data.path().join("reports")));
    zip::ZipArchive::new(fs::File::open(&report).unwrap()).unwrap().extract(home.join("report")).unwrap();
    assert!(fs::read_to_string(home.join("report/report.json")).unwrap().contains(&demo().key()));

    for engine in Engine::ALL.map(|engine| format!("onca_engine={engine:?}").to_lowercase()) {
        let run = run(
            home,
            &[
                "--headless",
                "--option",
                &engine,
                "--movie",
                report.to_str().unwrap(),
                "--screenshot",
                "last.png",
            ],
        );
        assert!(run.code == Some(0) && run.out.contains("45 frames"), "{}{}", run.out, run.errors);
        assert!(
            fs::read(home.join("last.png")).unwrap() == fs::read(home.join("report/screenshot.png")).unwrap()
        );
    }
    let run = run(home, &["--headless", "--movie", "report/log.txt"]);
    assert!(run.code == Some(1) && run.errors.contains("not an Onca movie"), "{}", run.errors);
}

#[test]
fn a_cheat_on_the_command_line_is_checked_and_lasts_for_the_run_only() {
    let home = tempfile::tempdir().unwrap();
    let code = |cheat| {
        run(home.path(), &["--headless", "--frames", "2", "--cheat", cheat, "--expect-ram", "1F0000=CA75"])
            .code
    };
    assert_eq!(["1F0000:CA75", "1F0002:CA75", "F00000:01"].map(code), [Some(0), Some(1), Some(2)]);
    assert!(!home.path().join("cheats").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_video_has_every_frame_and_its_sound_and_a_missing_ffmpeg_is_named() {
    let (home, name) = (tempfile::tempdir().unwrap(), "-a: $(video).mkv");
    let arguments = ["--headless", "--frames", "30", &format!("--record-video={name}")];
    assert_eq!(run(home.path(), &arguments).code, Some(0));
    let decoded = |format: &str| {
        let mut command = Command::new("ffmpeg");
        command.arg("-i").arg(home.path().join(name)).args(format.split(' ')).arg("-").stderr(Stdio::null());
        command.output().unwrap().stdout
    };
    assert_eq!(decoded("-an -vsync passthrough -s 4x3 -pix_fmt gray -f rawvideo").len(), 30 * 12);
    let sound = decoded("-vn -ac 1 -ar 8000 -f s8");
    assert!(sound.len().abs_diff(4000) < 400 && sound.iter().any(|&sample| sample != 0), "{}", sound.len());

    let output =
        onca().current_dir(&home).args(["--data-dir", "."]).args(arguments).env("PATH", "").output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8(output.stderr).unwrap().contains("cannot run ffmpeg")
    );
}

/// The test starts itself again as the program that is killed.
#[test]
fn a_kill_at_any_moment_leaves_every_file_readable() {
    const VICTIM: &str = "ONCA_TEST_SAVES_IN";
    const KILLS: usize = 200;
    if let Some(folder) = std::env::var_os(VICTIM) {
        return save_for_a_while(folder.as_ref());
    }
    let (mut bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(5));
    let (folder, key, started) = (bench.folder(), game(0).key(), bench.data.path().join("started"));
    bench.host.keeps_saves = false;
    bench.host.play(game(0)).unwrap();
    for _ in 0..KILLS {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("a_kill_at_any_moment").env(VICTIM, folder.root()).stdout(Stdio::null());
        let mut victim = command.spawn().unwrap();
        wait_until("it has saved everything once", || fs::remove_file(&started).is_ok());
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        victim.kill().unwrap();
        victim.wait().unwrap();

        let (notices, told) = Notices::channel();
        assert!(
            Settings::read(&folder, &[], &notices).is_set(Scope::All, "audio.volume")
                && told.try_recv().is_err()
        );
        bench.host.load_state(FIRST).unwrap();
        images::read(&thumbnail_of(&folder.state(&key, FIRST)), 640).unwrap();
        assert_eq!(fs::read(folder.save(&key)).unwrap().len(), bench.eeprom().len());
        json::read::<onca::cheats::List>(&folder.cheats(&key)).unwrap().unwrap();
        assert!(Played::read_all(&folder).contains_key(&key));
    }
}

fn save_for_a_while(folder: &Path) {
    let (mut bench, start) = (Bench::in_folder(folder), Instant::now());
    bench.host.play(game(0)).unwrap();
    bench.host.edit_cheats(cheat()).unwrap();
    let key = game(0).key();
    for turn in (0..100).cycle().take_while(|_| start.elapsed().as_secs() < 60) {
        bench
            .host
            .emulator
            .attempt(move |runner| runner.jaguar().map(|jaguar| jaguar.save_ram_mut()[9] ^= 1));
        bench.host.change(Change::set(Scope::All, "audio.volume", turn)).unwrap();
        bench.host.edit_cheats(Edit::Toggle(0)).unwrap();
        bench.host.update_record(&key, |played| played.seconds += 1);
        bench.host.load_state(FIRST).ok();
        bench.host.save_state(FIRST).unwrap();
        if turn == 1 {
            fs::write(folder.join("started"), "").unwrap();
        }
    }
}
