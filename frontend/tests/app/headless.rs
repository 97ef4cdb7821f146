//! The command line, with no display.

use std::fs;
use std::path::Path;

use onca_core::{Jaguar, Options, Region};

use crate::common::{SAVED_WORD, demo, onca, saving_cartridge};

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub errors: String,
}

/// Runs in `folder`, which is also the data folder.
pub fn run(folder: &Path, arguments: &[&str]) -> Run {
    let output = onca().current_dir(folder).args(["--data-dir", "."]).args(arguments).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, errors }
}

fn demo_run(folder: &Path, arguments: &[&str]) -> Run {
    run(folder, &[&["--headless", "--frames", "40"], arguments].concat())
}

impl Run {
    pub fn hashes(&self) -> Vec<&str> {
        self.out.lines().filter_map(|line| Some(line.split_once("hash=")?.1)).collect()
    }
}

/// The hash of the demo's 40th frame, straight from the core.
fn demo_hash(region: Region) -> String {
    let mut jaguar = Jaguar::new(demo().content, Options { region, ..Options::default() });
    (0..40).for_each(|_| _ = jaguar.run_frame());
    let mut hash = 2_166_136_261_u32;
    for byte in jaguar.picture().pixels.iter().flat_map(|pixel| pixel.to_le_bytes()) {
        hash = (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    }
    format!("{hash:08x}")
}

#[test]
fn the_demo_gives_the_cores_own_hash_inline_and_threaded() {
    let (folder, expected) = (tempfile::tempdir().unwrap(), demo_hash(Region::Ntsc));
    for switch in ["off", "on"] {
        let run = demo_run(folder.path(), &["--emu-thread", switch]);
        assert_eq!((run.code, run.hashes()), (Some(0), vec![&expected[..]]));
        assert!(run.out.ends_with("OK: 1 of 1 loaded\n"), "{}", run.out);
    }
}

#[test]
fn a_check_that_fails_exits_with_1_and_says_what_was_found() {
    let (folder, hash) = (tempfile::tempdir().unwrap(), demo_hash(Region::Ntsc));
    let passing = ["--expect-hash", &hash, "--expect-ram", "$1F0000=0000", "--state-roundtrip"];
    assert_eq!(demo_run(folder.path(), &passing).code, Some(0));
    for (check, found) in
        [(["--expect-hash", "1"], &hash[..]), (["--expect-ram", "1F0000=CA75"], "holds 0000")]
    {
        let run = demo_run(folder.path(), &check);
        assert!(run.code == Some(1) && run.errors.contains(found), "{}", run.errors);
    }
}

#[test]
fn a_missing_boot_rom_is_named_and_the_game_starts_without_it() {
    let run = demo_run(tempfile::tempdir().unwrap().path(), &["--option", "onca_boot_rom=m"]);
    assert_eq!((run.code, run.hashes()), (Some(0), vec![&demo_hash(Region::Ntsc)[..]]));
    assert!(
        run.errors.contains("system holds no file of 131072 bytes with CRC32 ae25bdf5"),
        "{}",
        run.errors
    );
}

#[test]
fn each_bad_file_is_named_with_its_cause_and_the_others_still_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    file("good.j64", &saving_cartridge(0));
    file("empty.j64", b"");
    file("cut.j64", &saving_cartridge(0)[..0x1000]);
    file("huge.j64", &vec![0; 17 << 20]);
    file("notes.txt", "Not a game at all.\n".repeat(200).as_bytes());
    let causes = [
        ("missing.j64", "no such file"),
        ("empty.j64", "is empty"),
        ("cut.j64", "truncated"),
        ("huge.j64", "too large"),
        ("notes.txt", "not a Jaguar"),
    ];
    let run = demo_run(folder.path(), &[&causes.map(|(name, _)| name)[..], &["good.j64"]].concat());
    assert_eq!((run.code, run.hashes().len()), (Some(1), 1));
    assert!(run.out.ends_with("FAIL: 1 of 6 loaded\n"), "{}", run.out);
    for (name, cause) in causes {
        assert!(run.errors.lines().any(|line| line.contains(name) && line.contains(cause)), "{}", run.errors);
    }
}

#[test]
fn bad_arguments_exit_with_2_and_say_why() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        (&["--headless", "--emu-thread", "maybe"][..], "on, off"),
        (&["--emu-thread", "on"], "--headless"),
        (&["--headless", "--frames", "0"], "--frames"),
        (&["--headless", "--option", "onca_region=secam"], "ntsc, pal"),
        (&["--headless", "--option", "onca_colour=red"], "no option named"),
        (&["--headless", "--option", "onca_region"], "KEY=VALUE"),
        (&["one.j64", "two.j64"], "one FILE"),
    ] {
        let run = run(folder.path(), arguments);
        assert!(run.code == Some(2) && run.errors.contains(cause), "{arguments:?}: {}", run.errors);
    }
}

#[test]
fn an_option_comes_from_the_command_line_then_the_config_then_the_default() {
    let folder = tempfile::tempdir().unwrap();
    let [ntsc, pal] = [Region::Ntsc, Region::Pal].map(demo_hash);
    assert_ne!(ntsc, pal);
    for (config, arguments, hash, complaint) in [
        (r#"{"options": {"onca_region": "pal"}}"#, &[][..], &pal, None),
        (r#"{"options": {"onca_region": "pal"}}"#, &["--option", "onca_region=ntsc"], &ntsc, None),
        (r#"{"options": {"onca_region": "secam"}}"#, &[], &ntsc, Some("cannot be \"secam\"")),
        (r#"{"options": {"onca_region": "pal"},}"#, &[], &ntsc, Some("config.json is not valid")),
    ] {
        let path = folder.path().join("config.json");
        fs::write(&path, config).unwrap();
        let run = demo_run(folder.path(), arguments);
        assert_eq!((run.code, run.hashes()), (Some(0), vec![&hash[..]]), "{config}");
        assert!(complaint.map_or(run.errors.is_empty(), |text| run.errors.contains(text)), "{}", run.errors);
        assert_eq!(fs::read_to_string(path).unwrap(), config);
    }
}

#[test]
fn a_save_is_kept_in_the_data_folder_that_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.j64"), saving_cartridge(0)).unwrap();
    assert_eq!(demo_run(folder.path(), &["game.j64"]).code, Some(0));
    let name = format!("saves/{}.srm", sha1_smol::Sha1::from(saving_cartridge(0)).digest());
    assert!(fs::read(folder.path().join(name)).unwrap().starts_with(&SAVED_WORD));
}

#[cfg(target_os = "linux")]
#[test]
fn the_players_own_saves_are_left_alone() {
    let (home, game) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&game, saving_cartridge(0)).unwrap();
    let mut command = onca();
    command.env_clear().env("HOME", home.path()).args(["--headless", "--frames", "5"]).arg(game.path());
    assert!(command.output().unwrap().status.success());
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}
