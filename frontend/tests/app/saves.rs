//! Saves and states on the disk: none is shared, lost or wrongly overwritten.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use onca::game::Game;
use onca::host::Host;
use onca::notice::{Notice, Notices};
use onca::settings::Settings;
use onca::store::{Folder, Slot};
use onca_core::io::content::recognise;
use onca_core::io::saves::ByteOrder;
use onca_emu::{Driver, Emulator, Runner};
use onca_test_roms::{CD_SWITCH, Format, small_disc};
use tempfile::TempDir;

use crate::common::{SAVED_WORD, saving_cartridge, wait_until};

/// A host whose console runs only when it is told to.
pub struct Bench {
    pub host: Host,
    pub notices: Receiver<Notice>,
    pub data: TempDir,
}

/// The variants all have one title.
pub fn game(variant: u8) -> Game {
    Game {
        title: "../Game".into(),
        content: recognise(&saving_cartridge(variant)).unwrap(),
        ..Game::default()
    }
}

impl Bench {
    pub fn new() -> Self {
        Self::with(tempfile::tempdir().unwrap(), None)
    }

    /// Its host keeps its files in a folder that is not its own.
    pub fn in_folder(folder: &Path) -> Self {
        Self::with(tempfile::tempdir_in(folder).unwrap(), Some(folder))
    }

    fn with(data: TempDir, folder: Option<&Path>) -> Self {
        let (sender, notices) = Notices::channel();
        let folder = Folder::new(folder.or(Some(data.path()))).unwrap();
        let settings = Settings::read(&folder, &[], &sender);
        let mut emulator = Emulator::start(Driver::Threaded);
        emulator.send(|runner| runner.set_paused(true));
        Self { host: Host::new(emulator, folder, settings, sender).unwrap(), notices, data }
    }

    pub fn folder(&self) -> Folder {
        Folder::new(Some(self.data.path())).unwrap()
    }

    pub fn save_path(&self, variant: u8) -> PathBuf {
        self.folder().save(&game(variant).key())
    }

    pub fn put_save(&self, bytes: &[u8]) {
        onca::store::write(&self.save_path(0), bytes).unwrap();
    }

    pub fn run_frames(&mut self) {
        self.host.emulator.advance(3).unwrap();
    }

    pub fn eeprom(&mut self) -> Vec<u8> {
        self.host.emulator.call(|runner| runner.jaguar().unwrap().save_ram().to_vec()).unwrap()
    }

    pub fn state(&mut self) -> Vec<u8> {
        self.host.emulator.call(Runner::save_state).unwrap().unwrap()
    }
}

#[test]
fn a_save_comes_back_to_its_own_game_and_to_no_other() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.run_frames();
    bench.host.play(game(1)).unwrap();
    assert!(fs::read(bench.save_path(0)).unwrap().starts_with(&SAVED_WORD));
    assert!(bench.eeprom().iter().all(|&byte| byte == 0xFF));
    bench.host.play(game(0)).unwrap();
    assert!(bench.eeprom().starts_with(&SAVED_WORD));
    assert!(!bench.save_path(1).exists(), "a game that saved nothing was given a file");
}

#[test]
fn opening_the_running_game_again_keeps_what_it_has_just_saved() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.run_frames();
    bench.host.play(game(0)).unwrap();
    assert!(bench.eeprom().starts_with(&SAVED_WORD));
}

#[test]
fn a_save_is_written_during_play_and_a_failed_write_is_tried_again() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.run_frames();
    let obstacle = bench.data.path().join("saves");
    fs::write(&obstacle, "a file where the folder should be").unwrap();
    let later = Instant::now() + Duration::from_secs(5);
    wait_until("the failure is reported", || {
        bench.host.tend(later);
        bench.notices.try_iter().any(|notice| notice.is_error && notice.text.contains("was not saved"))
    });
    fs::remove_file(obstacle).unwrap();
    let path = bench.save_path(0);
    wait_until("the save is written", || {
        bench.host.tend(later + Duration::from_secs(5));
        fs::read(&path).is_ok_and(|save| save.starts_with(&SAVED_WORD))
    });
}

#[test]
fn a_save_that_cannot_be_written_waits_while_other_games_are_played() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.run_frames();
    let obstacle = bench.data.path().join("saves");
    fs::write(&obstacle, "a file where the folder should be").unwrap();
    bench.host.play(game(1)).unwrap();
    bench.host.play(game(0)).unwrap();
    assert!(bench.eeprom().starts_with(&SAVED_WORD));
    bench.host.play(game(1)).unwrap();
    fs::remove_file(obstacle).unwrap();
    let (later, path) = (Instant::now() + Duration::from_secs(5), bench.save_path(0));
    wait_until("the save is written", || {
        bench.host.tend(later);
        fs::read(&path).is_ok_and(|save| save.starts_with(&SAVED_WORD))
    });
}

#[test]
fn an_unclear_byte_order_is_asked_about_and_a_save_is_exported_as_virtual_jaguar_has_it() {
    let mut bench = Bench::new();
    let [foreign, exported] = ["in.e2p", "out.srm"].map(|name| bench.data.path().join(name));
    fs::write(&foreign, [1, 2].repeat(64)).unwrap();
    bench.host.play(game(0)).unwrap();
    bench.host.import_save(&foreign, None).unwrap();
    assert_eq!(bench.host.question.as_ref().unwrap().path, foreign);
    assert!(bench.host.export_save(exported.clone()).unwrap_err().to_string().contains("saved nothing"));
    bench.host.import_save(&foreign, Some(ByteOrder::Little)).unwrap();
    bench.host.export_save(exported.clone()).unwrap();
    bench.host.close().unwrap();
    assert!(bench.host.question.is_none() && fs::read(exported).unwrap() == [2, 1].repeat(64));
}

#[test]
fn a_short_save_from_another_emulator_goes_at_the_start() {
    let mut bench = Bench::new();
    bench.put_save(&[7; 128]);
    bench.host.play(game(0)).unwrap();
    assert_eq!(bench.eeprom()[126..130], [7, 7, 0xFF, 0xFF]);
}

#[test]
fn a_save_that_cannot_be_used_is_named_and_never_overwritten() {
    let mut bench = Bench::new();
    bench.put_save(&[7; 131_072]);
    bench.host.play(game(0)).unwrap();
    let notice = bench.notices.try_recv().unwrap().text;
    assert!(notice.contains(bench.save_path(0).to_str().unwrap()) && notice.contains("larger"), "{notice}");
    bench.run_frames();
    assert!(bench.host.close().unwrap_err().to_string().contains("was not saved"));
    assert!(fs::read(bench.save_path(0)).unwrap() == [7; 131_072]);
}

#[test]
fn a_state_brings_back_its_moment_once_the_save_is_on_the_disk() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    let start = bench.state();
    bench.host.save_state(Slot::Number(3)).unwrap();
    bench.run_frames();
    assert!(bench.state() != start);
    bench.host.load_state(Slot::Number(3)).unwrap();
    assert!(bench.state() == start);
    assert!(fs::read(bench.save_path(0)).unwrap().starts_with(&SAVED_WORD));
}

#[test]
fn a_bad_state_is_refused_with_its_cause_and_changes_nothing() {
    let mut bench = Bench::new();
    bench.host.play(game(1)).unwrap();
    let other_games = bench.state();
    bench.host.play(game(0)).unwrap();
    let good = bench.state();
    let mut damaged = good.clone();
    damaged[good.len() / 2] ^= 1;
    bench.run_frames();
    let before = bench.state();

    assert_eq!(bench.host.load_state(Slot::Number(1)).unwrap_err().to_string(), "slot 1 is empty");
    let path = bench.folder().state(&game(0).key(), Slot::Number(1));
    for (bytes, cause) in [
        (&[0x55; 4096][..], "not an Onca save state"),
        (&good[..good.len() / 2], "cut short"),
        (&damaged, "damaged"),
        (&other_games, "another game"),
    ] {
        onca::store::write(&path, bytes).unwrap();
        let message = format!("{:#}", bench.host.load_state(Slot::Number(1)).unwrap_err());
        assert!(message.contains(cause), "{message}");
        assert!(bench.state() == before && fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn a_reset_with_another_games_disc_in_the_drive_starts_that_as_a_game_of_its_own() {
    let mut bench = Bench::new();
    let [asking, other] = [CD_SWITCH.master().unwrap().master, small_disc()]
        .map(|disc| disc.write(bench.data.path(), Format::Cue).unwrap());
    bench.host.play(Game::open(Some(&asking)).unwrap()).unwrap();
    bench.host.emulator.advance(10).unwrap();
    bench.host.add_discs(&other).unwrap();
    assert_eq!(bench.host.discs().unwrap()[0].path, asking);
    bench.host.reset().unwrap();
    assert_eq!(bench.host.discs().unwrap()[0].path, other);
}

#[test]
fn a_save_that_cannot_be_written_is_tried_again_with_no_game_open() {
    let mut bench = Bench::new();
    bench.host.play(game(0)).unwrap();
    bench.run_frames();
    let obstacle = bench.data.path().join("saves");
    fs::write(&obstacle, "a file where the folder should be").unwrap();
    bench.host.close().unwrap_err();
    fs::remove_file(obstacle).unwrap();
    let (later, path) = (Instant::now() + Duration::from_secs(5), bench.save_path(0));
    wait_until("the save is written", || {
        bench.host.tend(later);
        fs::read(&path).is_ok_and(|save| save.starts_with(&SAVED_WORD))
    });
}
