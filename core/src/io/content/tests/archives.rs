//! Zip and 7z.

use onca_samples::archives::*;
use onca_samples::patches;

use super::*;

#[test]
fn the_game_is_found_among_other_files_whatever_their_names() {
    let (rom, program) = (cartridge(0x80_2000, 0x4000), coff(0x4000, 0x8000));
    let others: Files =
        &[("read.me", b"Hello"), ("label.bin", b"\x89PNG"), ("__MACOSX/._a.j64", b"\0\x05"), ("e", b"")];
    for pack in PACKERS {
        let with = |files: Files| recognise(&pack(&[others, files].concat())).unwrap();
        assert!(with(&[("../../a", &rom)]).rom == rom);
        assert!(with(&[("a.cof", &program), ("b\\a.j64", &rom), ("c.j64", &swapped(&rom))]).rom == rom);
        assert_eq!(with(&[("a.cof", &program)]), recognise(&program).unwrap());
        assert_eq!(with(&[("a@0x6000.bin", b"code")]), in_ram(&[(0x6000, b"code")], 0x6000));
    }
}

#[test]
fn of_two_games_the_user_or_the_archives_name_chooses() {
    let [first, second] = [0x80_2000, 0x80_3000].map(|entry| cartridge(entry, 0x4000));
    for pack in PACKERS {
        let archive = pack(&[("one.j64", &first), ("set/two.j64", &second)]);
        let folder = folder(&[("#1.zip", &archive), ("two.7z", &archive)]);
        let open = |name| open(&folder.path().join(name));
        assert_refused(open("#1.zip"), "holds 2 games (one.j64, set/two.j64); unpack one, or add #one.j64");
        assert_eq!(open("#1.zip#set/two.j64").unwrap().entry, 0x80_3000);
        assert_eq!(open("two.7z").unwrap().entry, 0x80_3000);
        assert_refused(open("two.7z#three.j64"), "holds no file named three.j64");
    }
}

#[test]
fn a_patch_may_be_beside_the_archive_or_in_it() {
    let (rom, patch) = (cartridge(0x80_2000, 0x4000), patches::ips());
    let beside = open_among(&[("a.zip", &zip(&[("b.j64", &rom)])), ("a.ips", &patch)]);
    let inside = recognise(&zip(&[("b.j64", &rom), ("b.ips", &patch)]));
    assert!(beside.unwrap().rom == patches::patched() && inside.unwrap().rom == patches::patched());
}

#[test]
fn an_archive_with_no_game_says_what_it_has() {
    let rom = cartridge(0x80_2000, 0x4000);
    for pack in PACKERS {
        let whole = pack(&[("a.j64", &rom)]);
        let mut changed = whole.clone();
        changed[0x1000] ^= 1;
        for (archive, cause) in [
            (pack(&[("read.me", b"Hello")]), "holds no Jaguar cartridge or program"),
            (pack(&[("a\x1B.j64", &rom[..0x1000])]), "a?.j64 in the archive: the cartridge is truncated"),
            (pack(&[("a.cue", b"FILE"), ("a.bin", &program(0x4000))]), "holds a disc image"),
            (pack(&[("a.zip", &zip(&[("a.j64", &rom)]))]), "inside another archive"),
            (whole[..0x1000].to_vec(), "damaged or cut short"),
            (changed, "damaged or cut short"),
        ] {
            assert_refused(recognise(&archive), cause);
        }
    }
    assert_refused(recognise(&zip(&[])), "holds no Jaguar");
}

#[test]
fn a_zip_is_held_to_the_limits_and_to_what_it_lists() {
    let archive = zip(&[("a.j64", &cartridge(0x80_2000, 0x4000))]);
    let listing = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    let with = |field: usize, value: &[u8]| {
        let mut archive = archive.clone();
        archive[listing + field..][..value.len()].copy_from_slice(value);
        recognise(&archive)
    };
    assert_refused(with(24, &(65_u32 << 20).to_le_bytes()), "the unpacked archive is too large");
    assert_refused(with(24, &100_u32.to_le_bytes()), "damaged");
    assert_refused(with(8, &[1]), "needs a password");
    assert_refused(with(10, &[12]), "packed in a way that Onca does not read");

    let names: Vec<_> = (0..1001).map(|number| number.to_string()).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (&name[..], &[][..])).collect();
    assert_refused(recognise(&zip(&many)), "holds 1001 files");
}

#[test]
fn a_damaged_archive_gives_its_own_game_or_none() {
    let (program, mut random) = (coff(0x4000, 0x8000), fastrand::Rng::with_seed(7));
    let expected = recognise(&program).unwrap();
    for archive in PACKERS.map(|pack| pack(&[("read.me", b"Hello"), ("a.cof", &program)])) {
        let damaged = (0..500).map(|_| [&archive[..6], &damage(&archive[6..], &mut random)].concat());
        let accepted: Vec<_> = damaged.filter_map(|file| recognise(&file).ok()).collect();
        assert!(accepted.len() < 400 && accepted.iter().all(|content| *content == expected));
    }
}
