//! The files that players bring, through the command line.

use std::fs;

use onca_samples::archives::{seven_zip, zip};
use onca_samples::{patches, programs, random_bytes};
use onca_test_roms::{CD, CD_STREAM, CD_SWITCH, Format, GAMEDRIVE, audio_disc, small_disc};
use tempfile::TempDir;

use crate::common::{SAVED_WORD, saving_cartridge};
use crate::headless::{Run, run};

/// A folder of games, which is also the data folder.
struct Shelf(TempDir);

impl Shelf {
    fn of(files: &[(&str, &[u8])]) -> Self {
        let shelf = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| fs::write(shelf.0.path().join(name), bytes).unwrap());
        shelf
    }

    /// The arguments have no spaces in them.
    fn run(&self, arguments: &str) -> Run {
        run(self.0.path(), &["--headless"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
    }

    #[track_caller]
    fn passes(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(0), "{arguments}: {}", run.errors);
        run
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, code: i32, cause: &str) {
        let run = self.run(arguments);
        assert!(run.code == Some(code) && run.errors.contains(cause), "{arguments}: {}", run.errors);
    }

    /// The files in the folder of saves, by name.
    fn saves(&self) -> Vec<Vec<u8>> {
        let entries = fs::read_dir(self.0.path().join("saves")).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some());
        paths.sort();
        paths.iter().map(|path| fs::read(path).unwrap()).collect()
    }
}

fn swapped(bytes: &[u8]) -> Vec<u8> {
    bytes.chunks(2).flat_map(|word| [word[1], word[0]]).collect()
}

/// The flags that check that a test program has finished with no failure.
fn verdict(symbol: impl Fn(&str) -> Option<u32>) -> String {
    let [done, failed] = ["verdict_done", "verdict_failed"].map(|name| symbol(name).unwrap());
    format!("--expect-ram {done:X}=444F4E45 --expect-ram {failed:X}=00000000")
}

#[test]
fn a_cartridge_has_one_hash_in_every_form() {
    let rom = onca_test_roms::demo();
    let edited = |at: usize, bytes: &[u8]| [&rom[..at], bytes, &rom[at + bytes.len()..]].concat();
    let undo = [b"PATCH\0\x20\0\0\x04", &rom[0x2000..0x2004], b"EOF"].concat();
    let forms: [(&str, &[u8]); 11] = [
        ("plain.j64", &rom),
        ("copier.jag", &[&[0; 512], &rom[..]].concat()),
        ("swapped.bin", &swapped(&rom)),
        ("over.j64", &rom.repeat(4)),
        ("headerless.rom", &rom[0x2000..]),
        ("erased.j64", &edited(0x404, &[0xFF; 4])),
        ("raw@0x802000.bin", &rom[0x2000..]),
        ("packed.zip", &zip(&[("read.me", b"Hello"), ("game.j64", &rom)])),
        ("packed.7z", &seven_zip(&[("game.j64", &swapped(&rom)), ("read.me", b"Hello")])),
        ("broken.j64", &edited(0x2000, b"\x60\xFE\x60\xFE")),
        ("broken.ips", &undo),
    ];
    let names: Vec<_> = forms[..10].iter().map(|(name, _)| *name).collect();
    let shelf = Shelf::of(&forms);
    let run = shelf.passes(&format!("--frames 40 {}", names.join(" ")));
    assert_eq!(run.hashes(), [shelf.passes("--frames 40").hashes()[0]; 10]);
    assert!(run.errors.contains("Patched with broken.ips"), "{}", run.errors);
}

#[test]
fn a_raw_program_goes_where_it_is_told() {
    // moveq #1,d0; move.b d0,$100.w; bra.s *
    let shelf = Shelf::of(&[("a.bin", b"\x70\x01\x11\xC0\x01\x00\x60\xFE")]);
    shelf.passes("a.bin --frames 1 --load-address $9000 --expect-ram 9000=7001 --expect-ram 100=01");
    shelf.passes("a.bin --frames 1 --load-address 9000 --run-address 9002 --expect-ram 100=00");
    shelf.refuses("a.bin --load-address 9000 --run-address 4000", 1, "where it has no code");
    shelf.refuses("a.bin --load-address here", 2, "not an address");
}

#[test]
fn each_kind_of_broken_file_exits_with_1_and_its_cause() {
    let sheet = |name| format!("FILE \"{name}\" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n").into_bytes();
    let shelf = Shelf::of(&[
        ("game.iso", &[&[0; 0x8001][..], b"CD001"].concat()),
        ("lost.cue", &sheet("lost.bin")),
        ("escape.cue", &sheet("../game.bin")),
        ("list.m3u", b"lost.cue"),
        ("cut.chd", b"MComprHD\0\0\0\x7C"),
        ("cut.cdi", &[0; 5000]),
        ("cut.cof", &programs::coff(0x4000, 0x8000)[..0xB0]),
        ("cut.zip", &zip(&[("a.j64", &saving_cartridge(0))])[..100]),
        ("none.7z", &seven_zip(&[("read.me", b"Hello")])),
        ("other.j64", &saving_cartridge(0)),
        ("other.bps", &patches::bps(&patches::bps_body())),
        ("boot.rom", &[b"\0\0\0\0\0\xE0\0\x08", &random_bytes(1, (128 << 10) - 8)[..]].concat()),
    ]);
    for (name, cause) in [
        ("game.iso", "cannot hold a Jaguar disc"),
        ("lost.cue", "lost.bin that it names is missing"),
        ("escape.cue", "outside its own folder"),
        ("list.m3u", "lost.cue: the file lost.bin"),
        ("cut.chd", "truncated"),
        ("cut.cdi", "truncated"),
        ("cut.cof", "truncated"),
        ("cut.zip", "the archive"),
        ("none.7z", "the archive"),
        ("other.j64", "the patch other.bps"),
        ("boot.rom", "put it in the system folder"),
    ] {
        shelf.refuses(name, 1, cause);
    }
}

#[test]
fn a_disc_has_one_save_in_every_format_and_another_disc_has_its_own() {
    let (shelf, disc) = (Shelf::of(&[]), CD.master().unwrap());
    let (passed, runs) = (verdict(|name| disc.symbol(name)), disc.symbol("track_runs").unwrap());
    let play = |master: &onca_test_roms::Master, format, count: u8| {
        let name = master.write(shelf.0.path(), format).unwrap().file_name().unwrap().display().to_string();
        shelf.passes(&format!("{name} --frames 400 {passed} --expect-ram {runs:X}={count:04X}"));
    };
    play(&disc.master, Format::Cue, 1);
    play(&disc.master, Format::Cdi35, 2);
    play(&disc.master, Format::Chd("cdlz"), 3);
    let mut other = disc.master.clone();
    let boot = &mut other.sessions[1][0].bytes;
    // A byte of the program's size, which makes it a little longer.
    boot[105] += 1;
    play(&other, Format::Cue, 1);
    assert_eq!(shelf.saves().iter().map(Vec::len).collect::<Vec<_>>(), [131_328; 2]);
}

#[test]
fn a_disc_goes_into_an_empty_drive_or_to_the_game_that_asks_for_it() {
    let shelf = Shelf::of(&[("game.j64", &saving_cartridge(0))]);
    let [stream, switch] = [CD_STREAM, CD_SWITCH].map(|program| program.master().unwrap());
    for master in [&stream.master, &switch.master, &audio_disc()] {
        master.write(shelf.0.path(), Format::Cue).unwrap();
    }
    let run = shelf.passes("--frames 5 --boot-bios cd --expect-bios cd:builtin --expect-bios cart:builtin");
    assert!(run.errors.contains("CD BIOS: Onca's own"), "{}", run.errors);
    let passed = verdict(|name| stream.symbol(name));
    let run = shelf.passes(&format!("--frames 90 --boot-bios cd --disc-insert cd_stream.cue {passed}"));
    assert!(run.out.starts_with("cd_stream: "), "{}", run.out);
    let passed = verdict(|name| switch.symbol(name));
    shelf.passes(&format!("cd_switch.cue --frames 120 --disc-insert audio.cue --disc-insert-at 10 {passed}"));
    assert_eq!(shelf.passes("--frames 9 --boot-bios cart").hashes(), shelf.passes("--frames 9").hashes());

    shelf.refuses("--frames 1 --boot-bios cd --expect-bios cd:retail", 1, "is builtin, not retail");
    shelf.refuses("game.j64 --frames 1 --expect-bios cd:builtin", 1, "no CD unit");
    shelf.refuses("game.j64 --disc-insert audio.cue", 1, "no CD unit");
    shelf.refuses("--disc-insert game.j64", 1, "not a CUE sheet");
    shelf.refuses("--expect-bios cd:k", 2, "builtin, retail, developer");
    shelf.refuses("--boot-bios tape", 2, "cart or cd");
    shelf.refuses("--frames 5 --disc-insert audio.cue --disc-insert-at 5", 2, "less than --frames");
}

#[test]
fn a_disc_that_is_put_in_starts_with_its_own_save_from_elsewhere() {
    let track = random_bytes(3, 131_072);
    let shelf = Shelf::of(&[("small.little.jmc", &swapped(&track)), ("cdrom.eeprom", &[5; 128])]);
    onca_test_roms::Master { name: "small", ..small_disc() }.write(shelf.0.path(), Format::Cue).unwrap();
    shelf.passes("--frames 1 --disc-insert small.cue");
    assert!(shelf.saves() == [[&[0xFF; 128], &[5; 128], &track[..]].concat()]);
}

#[test]
fn a_save_beside_a_game_is_imported_once_and_an_import_keeps_the_save_that_it_replaces() {
    let [first, second] = [1, 2].map(|seed| random_bytes(seed, 128));
    let shelf = Shelf::of(&[("game.j64", &saving_cartridge(0)), ("game.srm", &first), ("new.e2p", &second)]);
    let played = |save: &[u8]| [&SAVED_WORD, &save[2..], &[0xFF; 2048 - 128]].concat();
    assert!(shelf.passes("game.j64 --frames 3").errors.contains("Imported the save from game.srm"));
    assert_eq!(shelf.passes("game.j64 --frames 3").errors, "");

    shelf.refuses("game.j64 --import-save new.e2p", 1, "name a copy new.big.e2p or new.little.e2p");
    shelf.refuses("game.j64 --import-save game.j64", 1, "where a cartridge's save has");
    assert!(shelf.saves() == [played(&first)]);
    fs::copy(shelf.0.path().join("new.e2p"), shelf.0.path().join("new.little.e2p")).unwrap();
    shelf.passes("game.j64 --frames 3 --import-save new.little.e2p");
    assert!(shelf.saves() == [played(&first), played(&swapped(&second))]);
    assert_eq!(fs::read(shelf.0.path().join("game.srm")).unwrap(), first);
}

#[test]
fn the_gamedrives_card_is_the_folder_that_is_named() {
    let cartridge = GAMEDRIVE.build().unwrap();
    let shelf = Shelf::of(&[("game.j64", &cartridge.image)]);
    shelf.refuses("game.j64 --gamedrive-card card", 1, "cannot use card as a card");
    let passed = verdict(|name| cartridge.symbol(name));
    for (folder, flag) in [("card", " --gamedrive-card card"), ("system/gamedrive", "")] {
        fs::create_dir_all(shelf.0.path().join(folder).join("Sub")).unwrap();
        let run = shelf.passes(&format!("game.j64 --frames 10 {passed}{flag}"));
        assert!(run.errors.contains("Hello from the Jaguar"), "{}", run.errors);
        assert_eq!(fs::read(shelf.0.path().join(folder).join("Sub/note.txt")).unwrap(), b"Hello");
    }
}

/// A limit on the size of files kills the process when a quarter of the new save is written, or fails that write
/// as a full disk would.
#[cfg(target_os = "linux")]
#[test]
fn a_kill_or_a_full_disk_in_the_middle_of_a_write_leaves_the_old_save() {
    let shelf = Shelf::of(&[("game.j64", &saving_cartridge(0))]);
    let key = sha1_smol::Sha1::from(saving_cartridge(0)).digest();
    onca::store::write(&shelf.0.path().join(format!("saves/{key}.srm")), &[7; 2048]).unwrap();
    for (trap, code) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let script = format!(
            "ulimit -c 0; ulimit -f 1; {trap} exec \"$0\" --headless --frames 3 --data-dir . game.j64"
        );
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script]).arg(crate::common::onca().get_program()).current_dir(shelf.0.path());
        assert_eq!(shell.output().unwrap().status.code(), code);
        assert!(shelf.saves() == [[7; 2048]]);
    }
}

#[cfg(unix)]
#[test]
fn a_save_that_cannot_be_written_at_exit_goes_to_the_temporary_folder() {
    let shelf = Shelf::of(&[("game.j64", &saving_cartridge(0))]);
    std::os::unix::fs::symlink("an unplugged disk", shelf.0.path().join("saves")).unwrap();
    let run = shelf.run("game.j64 --frames 3");
    let advice = run.errors.lines().last().and_then(|line| line.split_once("Copy ")?.1.split_once(" to "));
    let (copy, _) = advice.unwrap_or_else(|| panic!("{}", run.errors));
    assert!(run.code == Some(1) && fs::read(copy).unwrap().starts_with(&SAVED_WORD));
    fs::remove_file(copy).unwrap();
}
