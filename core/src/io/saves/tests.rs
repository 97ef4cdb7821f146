//! Each program's files, made here from what is known of their formats.

use super::*;

/// A chip's worth of words, with or without Atari's checksum.
fn save(seed: u64, size: usize, checksum: bool) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut words: Vec<u16> = (0..size / 2).map(|_| random.u16(..)).collect();
    words[63] = !words[..63].iter().fold(u16::from(!checksum), |sum, word| sum.wrapping_add(*word));
    words.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// What a game's save holds once a file has been put in it.
fn put(room: usize, name: &str, file: &[u8], order: Option<ByteOrder>) -> Result<Vec<u8>, Fault> {
    let mut save = vec![9; room];
    super::convert(name, file, room, order).map(|imported| imported.put_in(&mut save)).map(|()| save)
}

fn convert(name: &str, file: &[u8], order: Option<ByteOrder>) -> Result<Vec<u8>, Fault> {
    put(Eeprom::SIZE, name, file, order)
}

fn padded(bytes: &[u8], filler: u8) -> Vec<u8> {
    [bytes, &vec![filler; Eeprom::SIZE - bytes.len()]].concat()
}

#[test]
fn each_programs_file_gives_the_same_words() {
    let (plain, summed) = (save(1, 128, false), save(2, 128, true));
    for (name, file, words) in [
        ("a.srm", plain.clone(), &plain),
        ("a.SRM", [&plain[..], &summed].concat(), &plain),
        ("1234ABCD.eeprom", plain.clone(), &plain),
        ("a.sav", padded(&swapped(&plain), 0), &padded(&plain, 0)),
        ("a.sav", padded(&summed, ERASED), &summed),
        ("a.bigpeep", summed.clone(), &summed),
        ("a.e2p", swapped(&summed), &summed),
        ("a.little.e2p", swapped(&plain), &plain),
        ("a.e2p", vec![7; 512], &vec![7; 512]),
    ] {
        assert_eq!(convert(name, &file, None).unwrap(), padded(words, ERASED), "{name}");
    }
    assert_eq!(convert("a.srm", &swapped(&plain), Some(ByteOrder::Little)).unwrap()[..128], plain);
}

#[test]
fn a_cd_games_files_each_fill_their_own_chips() {
    let (first, second, kept) = (save(1, 128, false), save(2, 128, false), [9; 128]);
    let mut flash = [vec![0; 512], save(3, MEMORY_TRACK - 512, false)].concat();
    flash[..4].copy_from_slice(&[0x01, 0x2C, 100, 200]);
    let (whole, no_flash) = ([&first[..], &second, &flash].concat(), vec![9; MEMORY_TRACK]);
    for (name, file, chips) in [
        ("a.srm", whole.clone(), [&first[..], &second, &flash]),
        ("a.srm", whole[..256].to_vec(), [&first, &second, &no_flash]),
        ("a.srm", flash.clone(), [&kept, &kept, &flash]),
        ("a.jmc", swapped(&flash), [&kept, &kept, &flash]),
        ("a.jce", swapped(&second), [&kept, &second, &no_flash]),
        ("cdrom.eeprom", second.clone(), [&kept, &second, &no_flash]),
    ] {
        assert!(put(CD_SAVE, name, &file, None).unwrap() == chips.concat(), "{name}");
    }
    flash[2] = 0;
    assert!(matches!(put(CD_SAVE, "a.jmc", &flash, None), Err(Fault::UnknownOrder(..))));
    assert!(matches!(put(CD_SAVE, "a.srm", &[0; 2048], None), Err(Fault::NotADiscs(2048))));
}

#[test]
fn a_save_is_exported_at_its_chips_size_and_comes_back_whole() {
    for size in EEPROM_SIZES {
        let own = padded(&save(4, size, false), ERASED);
        assert_eq!(
            (used_part(&own).len(), convert("a.srm", used_part(&own), None).unwrap()),
            (size, own.clone())
        );
    }
    assert_eq!(used_part(&vec![0; CD_SAVE]).len(), CD_SAVE);
}

#[test]
fn an_order_is_asked_for_and_never_guessed_wrong() {
    let message = convert("a.e2p", &save(1, 128, false), None).unwrap_err().to_string();
    assert!(message.ends_with("name a copy a.big.e2p or a.little.e2p"));
    let mut told = 0;
    for seed in 0..500 {
        let words = save(seed, [128, 512, 2048][seed as usize % 3], true);
        for bytes in [&words, &swapped(&words)].into_iter().flat_map(|file| convert("a.bigpeep", file, None))
        {
            assert!(bytes.starts_with(&words));
            told += 1;
        }
    }
    assert_eq!(told, 1000);
    // With no carry between its bytes, a checksum fits both ways round.
    let sparse = [&[1, 2][..], &[0; 124], &[0xFE, 0xFD]].concat();
    assert!(matches!(convert("a.bigpeep", &sparse, None), Err(Fault::UnknownOrder(..))));
}

#[test]
fn a_file_of_another_size_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.srm");
    assert!(
        import(&path, Eeprom::SIZE, None)
            .unwrap_err()
            .to_string()
            .starts_with("the save a.srm cannot be read")
    );
    for size in [0, 127, 129, 4096, CD_SAVE, CD_SAVE + 1] {
        fs::write(&path, vec![1; size]).unwrap();
        assert!(
            import(&path, Eeprom::SIZE, None).unwrap_err().to_string().contains(&format!("has {size} bytes"))
        );
    }
}

#[test]
fn a_games_save_is_found_under_each_programs_name_for_it_and_left_as_it_is() {
    let (words, other) = (save(2, 128, true), save(1, 128, false));
    let content = crate::Content { rom: b"a".into(), ..Default::default() };
    let find_among = |files: &[(&str, &Vec<u8>)]| {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let found = find(Path::new("/nowhere/Game 1.0.j64"), &content, Some(folder.path()), EXTENSIONS);
        assert!(files.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == **bytes));
        found.map(|found| found.map_or_else(|error| error.to_string(), |save| save.name))
    };
    // The two hashes of "a" are published ones.
    for name in ["game 1.0.e2p", "E8B7BE43.eeprom", "gameAF63DC4C8601EC8C_eeprom.bigpeep"] {
        let files = [(name, &words), ("Game 1.srm", &other), ("Game 1.0.srm", &vec![ERASED; 128])];
        assert_eq!(find_among(&files).unwrap(), name);
    }
    assert_eq!(find_among(&[("00000000.eeprom", &words), ("Game 1.0.txt", &words)]), None);
    assert_eq!(find_among(&[("Game 1.0.e2p", &words), ("Game 1.0.srm", &vec![])]).unwrap(), "Game 1.0.e2p");
    assert!(find_among(&[("Game 1.0.e2p", &other)]).unwrap().contains("cannot be told"));
    assert_eq!(
        find_among(&[("Game 1.0.e2p", &other), ("Game 1.0.big.e2p", &other)]).unwrap(),
        "Game 1.0.big.e2p"
    );
    assert!(
        find_among(&[("Game 1.0.e2p", &words), ("Game 1.0.srm", &other)]).unwrap().contains("Keep only one")
    );
}
