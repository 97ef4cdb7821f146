//! Every format, built here from one small program, and the files that must be refused.

mod archives;
mod linked;
mod patches;

use onca_samples::programs::{self, program, *};
use onca_samples::{damage, random_bytes};

use super::*;
use crate::content::Section;
use crate::io::swapped;

fn in_ram(parts: &[(u32, &[u8])], entry: u32) -> Content {
    let sections = parts.iter().map(|&(address, bytes)| Section { address, bytes: bytes.to_vec() }).collect();
    Content { rom: Vec::new(), sections, entry, discs: None }
}

#[track_caller]
fn assert_refused(result: Result<Content, ContentError>, cause: &str) {
    let message = result.map(|content| content.entry).unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

/// A folder that holds these files.
fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// Opens the first of some files.
fn open_among(files: &[(&str, &[u8])]) -> Result<Content, ContentError> {
    open(&folder(files).path().join(files[0].0))
}

fn dumps(rom: &[u8]) -> Vec<Vec<u8>> {
    let orders = [rom.to_vec(), swapped(rom), rom.repeat(3), swapped(&rom.repeat(2))];
    orders.into_iter().flat_map(|dump| [[&[0; 512], &dump[..]].concat(), dump]).collect()
}

#[test]
fn a_cartridge_is_the_same_however_it_was_dumped() {
    let rom = cartridge(0x80_3000, 0x8000);
    let expected = Content { rom: rom.clone(), entry: 0x80_3000, ..Content::default() };
    for file in dumps(&rom) {
        assert!(recognise(&file).unwrap() == expected);
    }
}

#[test]
fn a_dump_of_the_whole_window_is_cut_to_the_chips_and_a_large_cartridge_is_not() {
    let rom = cartridge(0x80_2000, 4 << 20);
    assert!(recognise(&rom.repeat(2)[..6 << 20]).unwrap().rom == rom);
    for size in [6 << 20, 16 << 20] {
        assert_eq!(recognise(&cartridge(0x80_2000, size)).unwrap().rom.len(), size);
    }
}

#[test]
fn a_cartridge_with_a_bad_entry_starts_after_its_header() {
    for entry in [0xFFFF_FFFF, 0x4EF9_0080, 0x80_2001] {
        let rom = cartridge(entry, 0x8000);
        for content in dumps(&rom).iter().map(|file| recognise(file).unwrap()) {
            assert!(content.entry == 0x80_2000 && content.rom == rom);
        }
    }
}

#[test]
fn an_intro_may_end_with_its_header() {
    let mut intro = cartridge(0x80_2000, 0x2000);
    assert_refused(recognise(&intro), "truncated");
    intro[0] = 0xFE;
    assert_eq!(recognise(&intro).unwrap().rom, intro);
}

#[test]
fn a_cartridge_without_a_header_is_given_one() {
    let code = program(0x80_2000);
    let blank_header = [&[0xFF; 0x2000], &code[..]].concat();
    let linked = recognise(&coff(0x80_2000, 0x5000)).unwrap();
    assert_eq!(linked.sections, in_ram(&[(0x5000, b"data")], 0).sections);
    for content in [recognise(&code).unwrap(), recognise(&blank_header).unwrap(), linked] {
        assert_eq!((content.entry, &content.rom[0x2000..]), (0x80_2000, &code[..]));
        assert_eq!(content.rom[0x400..0x408], longs(&[0x0404_0404, 0x80_2000]));
    }
}

#[test]
fn executables_go_where_their_headers_say() {
    let code = program(0x6000);
    let with_data = in_ram(&[(0x6000, &code), (0x8000, b"data")], 0x6000);
    assert_eq!(recognise(&coff(0x6000, 0x8000)).unwrap(), with_data);
    assert_eq!(recognise(&abs(0x6000, 0x8000)).unwrap(), with_data);
    assert_eq!(recognise(&abs(0x6000, 0)).unwrap().sections[1].address, 0x6032);

    let alone = |entry| in_ram(&[(0x6000, &code)], entry);
    assert_eq!(recognise(&jag_server(2, &[0x6000, 50])).unwrap(), alone(0x6000));
    assert_eq!(recognise(&jag_server(3, &[0x6000, 50, 0x6008])).unwrap(), alone(0x6008));
    assert_eq!(recognise(&gemdos(&[&[0, 0x60, 0, 0], &code[..]].concat(), &[])).unwrap(), alone(0x6000));
    assert_eq!(recognise(&gemdos(&code, &[0; 4])).unwrap(), alone(0x6000));
}

#[test]
fn a_raw_program_goes_where_its_calls_land() {
    for base in [0x800, 0x4000, 0x5000, 0x2_0000, 0x10_0000, 0x1A_3000] {
        // The data makes the file cover its own addresses at other bases too.
        let file = [program(base), random_bytes(2, 0x3_0000)].concat();
        assert_eq!(recognise(&file).unwrap().entry, base);
    }
    let no_addresses = &program(0)[..24];
    assert_eq!(recognise(no_addresses).unwrap(), in_ram(&[(0x4000, no_addresses)], 0x4000));
}

#[test]
fn a_chips_size_less_the_header_is_a_cartridge_whatever_it_calls() {
    let mut file = program(0x4000);
    file.resize((1 << 20) - 0x2000, 0xFF);
    let content = recognise(&file).unwrap();
    assert_eq!((content.entry, content.rom.len()), (0x80_2000, 1 << 20));
    assert!(recognise(&swapped(&file)).unwrap() == content);
}

#[test]
fn a_program_must_fit_and_hold_its_entry() {
    assert_refused(recognise(&coff(0x1F_FFF0, 0x8000)), "outside main RAM");
    assert_refused(recognise(&abs(0x4000, 0xFFFF_FFFE)), "outside main RAM");
    assert_refused(recognise(&jag_server(3, &[0x6000, 50, 0x7000])), "starts at $007000");
    assert_refused(recognise(&jag_server(9, &[0x6000, 50])), "damaged");
    assert_refused(recognise(&cartridge(0x80_2000, (16 << 20) + 2)), "too large");
}

#[test]
fn a_file_that_is_cut_anywhere_is_called_truncated() {
    let files = [
        (cartridge(0x80_2000, 0x2000), 1),
        (coff(0x4000, 0x8000), 2),
        (abs(0x4000, 0x8000), 2),
        (jag_server(2, &[0x4000, 50]), 0x20),
        (elf(0x4000, 0x8000), 4),
    ];
    for (file, magic_size) in files {
        (magic_size..file.len()).for_each(|size| assert_refused(recognise(&file[..size]), "truncated"));
    }
}

#[test]
fn other_files_are_named() {
    let noise = random_bytes(3, 0x9000);
    let files: [(&[&[u8]], &str); 9] = [
        (&[], "empty"),
        (&[b"press any key\r\n"], "text"),
        (&[b"\x89PNG\r\n\x1A\n", &noise], "PNG"),
        (&[b"\0\0\0\0\0\xE0\0\x08", &noise], "the console's boot ROM"),
        (&[b"FILE \"game.bin\" BINARY\n  TRACK 01 AUDIO\n"], "disc image"),
        (&[&noise, &[5, 0, 0, 0x80, 0, 1, 0, 0]], "disc image"),
        (&[&noise[..0x8001], b"CD001"], "ISO"),
        (&[&[0; 0x4000]], "blank"),
        (&[&noise], "no 68000 code"),
    ];
    for (parts, cause) in files {
        assert_refused(recognise(&parts.concat()), cause);
    }
}

/// Any data can be given any CRC32 by its last four bytes.
#[test]
fn a_cd_bios_is_told_from_a_game_by_its_checksum() {
    for (checksum, name) in [(0x6870_68D5_u32, "Jaguar CD's BIOS"), (0x55A0_669C, "developers' CD BIOS")] {
        let mut file = cartridge(0x80_2000, (256 << 10) - 4);
        let unwind =
            |state: u32, _| if state >> 31 == 0 { state << 1 } else { (state ^ 0xEDB8_8320) << 1 | 1 };
        file.extend(((0..32).fold(!checksum, unwind) ^ !crc32fast::hash(&file)).to_le_bytes());
        assert_refused(recognise(&file), name);
    }
}

#[test]
fn only_a_regular_file_of_a_fair_size_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.j64");
    assert_refused(open(&path), "no such file");
    assert_refused(open(folder.path()), "directory");
    let file = File::create(&path).unwrap();
    assert_refused(open(&path), "empty");
    file.set_len(MAX_FILE_SIZE + 1).unwrap();
    assert_refused(open(&path), "too large");
    fs::write(&path, program(0x4000)).unwrap();
    assert_eq!(open(&path).unwrap().entry, 0x4000);
    #[cfg(unix)]
    assert_refused(open(Path::new("/dev/zero")), "not a regular file");
}

#[test]
fn random_bytes_are_not_a_program() {
    for seed in 0..300 {
        assert!(recognise(&random_bytes(seed, 1 << (4 + seed % 14))).is_err(), "seed {seed}");
    }
}

#[test]
fn whatever_is_accepted_after_damage_fits_the_machine() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut accepted = 0;
    for original in programs::all().iter().cycle().take(3000) {
        if let Ok(content) = recognise(&damage(original, &mut random)) {
            assert!(content.entry % 2 == 0 && content.rom.len() <= 16 << 20);
            assert!(content.sections.iter().all(|part| part.address as usize + part.bytes.len() <= 2 << 20));
            accepted += 1;
        }
    }
    assert!(accepted > 500);
}

#[test]
fn a_program_is_not_a_cartridge_for_what_it_happens_to_hold_at_the_headers_place() {
    let with = |mut file: Vec<u8>, header: [u32; 2]| {
        file.resize(0x400, 0);
        recognise(&[file, longs(&header), vec![0; 0x3000]].concat()).unwrap()
    };
    for file in [coff(0x4000, 0x5000), abs(0x4000, 0x5000), program(0x4000)] {
        assert_eq!(with(file, [0, 0x8000_0000]).entry, 0x4000);
    }
    assert_eq!(with(coff(0x4000, 0x5000), [0x0404_0404, 0x80_2000]).entry, 0x4000);
    assert_eq!(with(vec![0xF6], [0, 0x80_0800]).entry, 0x80_0800);
}

#[test]
fn a_game_in_an_archive_goes_by_its_own_name() {
    let folder = folder(&[("games.zip", b"PK")]);
    let [member, archive, beside] =
        ["games.zip#roms/one.j64", "games.zip", "one.j64"].map(|name| folder.path().join(name));
    assert_eq!([namesake(&member), namesake(&archive)], [beside, archive]);
}
