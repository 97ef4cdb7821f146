use std::fs;
use std::path::Path;

use onca_rig::wait_until;
use rmpv::Value;

use super::*;

/// Another game for each number.
fn cartridge(number: u8) -> Vec<u8> {
    let mut image = onca_test_roms::demo().to_vec();
    *image.last_mut().unwrap() = number;
    image
}

fn database(name: &str, image: &[u8]) -> Vec<u8> {
    let sum = Value::Binary(crc32fast::hash(image).to_be_bytes().into());
    let mut file = b"RARCHDB\0\0\0\0\0\0\0\0\0".to_vec();
    for value in [Value::Map(vec![("name".into(), name.into()), ("crc".into(), sum)]), Value::Nil] {
        rmpv::encode::write_value(&mut file, &value).unwrap();
    }
    file
}

/// Returns the errors.
fn scan(library: &mut Library, folder: &Folder, sources: &Sources) -> Vec<String> {
    let (notices, told) = Notices::channel();
    library.doubt();
    library.scan(folder, sources, &notices);
    wait_until("the scan ends", || library.tend() && library.progress.is_none());
    told.try_iter().map(|notice| notice.text).collect()
}

fn titles(library: &Library, shelf: Shelf, search: &str) -> Vec<String> {
    library.select(shelf, search).into_iter().map(|at| library.games[at].title.clone()).collect()
}

#[test]
fn a_scan_finds_games_names_and_covers_and_the_next_start_has_them_at_once() {
    let home = tempfile::tempdir().unwrap();
    let put = |name: &str, bytes: &[u8]| {
        crate::store::write(&home.path().join(name), bytes).unwrap();
        home.path().join(name)
    };
    put("games/x.J64", &cartridge(1));
    let second = put("games/more/big_cat (1994) (PD) [a1].jag", &cartridge(2));
    put("games/.hidden/three.j64", &cartridge(3));
    put("games/notes.bin", "Not a game at all.\n".repeat(200).as_bytes());
    put("games/disc.cue", b"FILE \"track.bin\" BINARY\n");
    put("games/track.bin", &cartridge(4));
    put("covers/Spots _ Stripes (World).png", b"");
    let sources = Sources {
        folders: vec![home.path().join("games"), home.path().join("unplugged")],
        database: Some(put("titles.rdb", &database("../Spots & Stripes (World)", &cartridge(1)))),
        covers: Some(home.path().join("covers")),
    };
    let folder = Folder::new(Some(home.path())).unwrap();
    let errors = scan(&mut Library::open(&folder), &folder, &sources);
    assert!(errors.len() == 1 && errors[0].contains("unplugged"), "{errors:?}");

    let mut library = Library::open(&folder);
    assert_eq!(titles(&library, Shelf::All, ""), ["../Spots & Stripes", "Big Cat"]);
    assert_eq!(titles(&library, Shelf::All, "1994 CAT"), ["Big Cat"]);
    assert!(library.games[0].cover.as_ref().unwrap().starts_with(home.path().join("covers")));

    fs::remove_file(second).unwrap();
    put("titles.rdb", b"RARCHDB\0\0\0\0\0\0\0\0\0\x86");
    assert!(scan(&mut library, &folder, &sources)[0].contains("titles.rdb: it is damaged"));
    assert_eq!(titles(&library, Shelf::All, ""), ["X"]);
}

#[test]
fn games_from_elsewhere_are_listed_once_while_they_exist_and_the_recent_come_newest_first() {
    let elsewhere = tempfile::Builder::new().prefix("zoo (").tempfile().unwrap();
    let played =
        |path: &Path, last, favourite| Played { path: Some(path.into()), last, favourite, seconds: 0 };
    let found = |name: &str| Found {
        path: name.into(),
        key: Some(name.into()),
        name: name.into(),
        ..Found::default()
    };
    let records = [
        ("a", played("a".as_ref(), Some(5), false)),
        ("b", played("b".as_ref(), None, true)),
        ("old build", played(elsewhere.path(), Some(1), false)),
        ("new build", played(elsewhere.path(), Some(9), false)),
        ("gone", played("/no/such/game.j64".as_ref(), Some(7), true)),
    ];
    let library =
        Library::of(vec![found("b"), found("a")], records.map(|(key, played)| (key.into(), played)).into());
    assert_eq!(titles(&library, Shelf::All, ""), ["A", "B", "Zoo"]);
    assert_eq!(titles(&library, Shelf::Recent, ""), ["Zoo", "A"]);
    assert_eq!(titles(&library, Shelf::Favourites, ""), ["B"]);
}

#[test]
fn a_files_name_is_tidied() {
    for (name, title, detail) in [
        ("Tempest 2000 (1994) (Atari) [!]", "Tempest 2000", "1994 · Atari"),
        ("Humans, The - Part 2 (World)", "The Humans - Part 2", "World"),
        ("Stop, Theodore", "Stop, Theodore", ""),
        ("super_élan__3d", "Super Élan 3d", ""),
        ("do-the-same", "Do The Same", ""),
        ("(untitled)", "(untitled)", ""),
        ("ジャガー (Japan", "ジャガー", ""),
    ] {
        assert_eq!(titles::tidy(name), (title.into(), detail.into()));
    }
}
