//! What the core declares, and what it does with content, good and bad.

use std::ptr;

use libretro_rs::sys::*;
use onca_core::io::content;
use onca_core::options::{DEFINITIONS, PORT_KEYS};
use onca_test_roms::demo;

use super::host::{Host, Record, av_info, record, system_info};
use crate::exports as abi;
use crate::slot;

#[test]
fn the_info_file_agrees_with_the_core() {
    let [name, version, extensions] = system_info();
    assert_eq!(extensions, content::EXTENSIONS.join("|"));
    for (key, value) in
        [("corename", name), ("display_version", version), ("supported_extensions", extensions)]
    {
        let line = format!("{key} = \"{value}\"");
        assert!(include_str!("../../onca_libretro.info").lines().any(|found| found == line), "{line}");
    }
}

#[test]
fn options_are_declared_in_the_form_that_the_frontend_knows() {
    let new = "onca_region: Region [ntsc] ntsc=NTSC (60 Hz), pal=PAL (50 Hz)";
    for (old, first) in [(false, new), (true, "onca_region: Region; ntsc|pal")] {
        let _host = Host::start(Record { old, ..Record::default() });
        let options = record(|record| record.options.clone());
        assert_eq!((options[0].as_str(), options.len()), (first, DEFINITIONS.len() - PORT_KEYS.len()));
    }
}

#[test]
fn an_unknown_choice_is_named_and_keeps_the_default() {
    let host = Host::start(Record { variables: vec![(c"onca_region", c"secam")], ..Record::default() });
    assert!(host.load(None, Some(&demo())));
    assert_eq!(host.messages(), ["onca_region cannot be \"secam\"; choose one of: ntsc, pal"]);
    assert_eq!(abi::retro_get_region(), RETRO_REGION_NTSC);
}

#[test]
fn a_missing_boot_rom_is_named_and_the_game_starts_without_it() {
    let builtin = Host::playing(&demo()).state();
    for (system_folder, cause) in
        [(None, "no system folder is set"), (Some(c"100%s"), "100%s holds no file of")]
    {
        let host = Host::start(Record {
            variables: vec![(c"onca_boot_rom", c"k")],
            system_folder,
            ..Record::default()
        });
        assert!(host.load(None, Some(&demo())));
        assert!(matches!(&host.messages()[..], [message] if message.contains(cause)));
        assert!(host.state() == builtin);
    }
}

#[test]
fn a_second_load_finds_nothing_left_of_the_first() {
    let demo = demo();
    let host = Host::playing(&demo);
    host.run(5);
    let first = host.state();
    host.cheat(0, true, c"1F0000 1234");
    abi::retro_unload_game();
    assert!(host.load(None, Some(&demo)));
    host.run(5);
    assert!(host.state() == first);
}

#[test]
fn with_no_game_every_call_is_harmless() {
    let host = Host::start(Record::default());
    // SAFETY: the API allows a null game.
    assert!(!unsafe { abi::retro_load_game(ptr::null()) });
    assert!(!host.load(None, None));
    assert_eq!(host.messages(), ["Onca needs a cartridge or a program to load."; 2]);

    abi::retro_reset();
    abi::retro_run();
    abi::retro_cheat_reset();
    host.cheat(0, true, c"000000 00");
    assert!(!abi::retro_load_game_special(0, ptr::null(), 0));
    assert!(!host.save(&mut [0; 16]) && !host.restore(&[0; 16]));
    assert!(abi::retro_get_memory_data(RETRO_MEMORY_SYSTEM_RAM).is_null());
    assert_eq!([abi::retro_serialize_size(), abi::retro_get_memory_size(RETRO_MEMORY_SAVE_RAM)], [0, 0]);
    assert_eq!(av_info().timing.fps.round(), 60.0);
    assert!(host.messages().is_empty());
}

#[test]
fn refused_content_is_named_with_its_cause_and_the_game_stays() {
    for old in [false, true] {
        let host = Host::start(Record { old, ..Record::default() });
        assert!(host.load(None, Some(&demo())));
        let before = host.state();
        assert!(!host.load(Some(b"games/100%s.j64"), Some(&[])));
        let cause = content::recognise(&[]).unwrap_err();
        assert_eq!(host.messages(), [format!("Cannot load 100%s.j64: {cause}")]);
        assert!(host.state() == before);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_with_no_data_is_read_even_if_it_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(std::ffi::OsStr::from_bytes(b"d\xE9mo.j64"));
    let host = Host::start(Record::default());
    assert!(!host.load(Some(path.as_os_str().as_bytes()), None));
    assert!(host.messages()[0].starts_with("Cannot load d\u{FFFD}mo.j64: "));
    std::fs::write(&path, demo()).unwrap();
    assert!(host.load(Some(path.as_os_str().as_bytes()), None));
}

#[test]
fn a_panic_stops_the_game_but_keeps_its_saves() {
    let mut host = Host::playing(&demo());
    host.memory(RETRO_MEMORY_SAVE_RAM)[0] = 0x5A;
    // No content is known to make the machine panic, so this one is planted.
    slot::guard(|| slot::running::<()>(|_| panic!("planted")));
    assert_eq!(host.messages(), ["Onca hit a bug (planted). Close the game and load it again."]);

    abi::retro_reset();
    host.run(3);
    assert_eq!(record(|record| (record.repeated_pictures, record.pixels.len())), (3, 0));
    assert_eq!(abi::retro_serialize_size(), 0);
    assert_eq!(host.memory(RETRO_MEMORY_SAVE_RAM)[0], 0x5A);

    abi::retro_unload_game();
    assert!(host.load(None, Some(&demo())));
    host.run(1);
    assert!(record(|record| !record.pixels.is_empty()));
}

#[test]
fn a_patch_beside_the_game_is_applied_unless_the_frontend_has_changed_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a@0x5000.bin");
    std::fs::write(&path, b"\x60\xFEab").unwrap();
    std::fs::write(path.with_extension("ips"), b"PATCH\0\0\x02\0\x01XEOF").unwrap();
    for (data, end, messages) in
        [(None, b"Xb", 1), (Some(b"\x60\xFEab"), b"Xb", 1), (Some(b"\x60\xFEaY"), b"aY", 0)]
    {
        let mut host = Host::start(Record::default());
        assert!(host.load(Some(path.as_os_str().as_encoded_bytes()), data.map(|data| &data[..])));
        assert_eq!(&host.memory(RETRO_MEMORY_SYSTEM_RAM)[0x5002..0x5004], end);
        assert_eq!(host.messages(), ["Patched with a@0x5000.ips"].repeat(messages));
    }
}

#[test]
fn the_gamedrives_card_is_a_folder_that_the_user_makes_in_the_system_folder() {
    let (folder, image) = (tempfile::tempdir().unwrap(), onca_test_roms::GAMEDRIVE.build().unwrap().image);
    let name = std::ffi::CString::new(folder.path().to_str().unwrap()).unwrap();
    let system_folder = Some(&*Box::leak(name.into_boxed_c_str()));
    let play = || {
        let host = Host::start(Record { system_folder, ..Record::default() });
        assert!(host.load(None, Some(&image)));
        host.run(10);
        host.messages()
    };
    assert!(matches!(&play()[..], [message] if message.contains("the GameDrive's card")));
    std::fs::create_dir_all(folder.path().join("gamedrive/Sub")).unwrap();
    assert!(play().is_empty());
    assert_eq!(std::fs::read(folder.path().join("gamedrive/Sub/note.txt")).unwrap(), b"Hello");
}

#[test]
fn a_save_from_elsewhere_is_imported_only_for_a_game_that_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let (game, words) = (folder.path().join("a.j64"), [0x12, 0x34].repeat(64));
    let play = |own_save: &[u8]| {
        let mut host = Host::start(Record::default());
        assert!(host.load(Some(game.as_os_str().as_encoded_bytes()), Some(&demo())));
        host.memory(RETRO_MEMORY_SAVE_RAM)[..own_save.len()].copy_from_slice(own_save);
        host.run(2);
        (host.memory(RETRO_MEMORY_SAVE_RAM)[..2].to_vec(), host.messages().join("\n"))
    };
    std::fs::write(game.with_extension("e2p"), &words).unwrap();
    assert!(matches!(play(&[]), (save, message) if save == [0xFF; 2] && message.contains("a.little.e2p")));
    std::fs::write(game.with_extension("little.e2p"), &words).unwrap();
    assert_eq!(play(&[]), (vec![0x34, 0x12], "Imported the save a.little.e2p".into()));
    assert_eq!(play(&[9]), (vec![9, 0xFF], String::new()));
}
