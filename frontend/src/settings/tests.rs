use std::fs;

use super::table::{self, Kind};
use super::*;

const CLEAN: &str = "{\n  \"audio\": { \"target_ms\": 20, \"balance\": 0.5 },\n  \"skin\": \"Café\"\n}\n";

fn file(bytes: impl AsRef<[u8]>) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&path, bytes).unwrap();
    path
}

fn mute(path: &Path) -> Result<()> {
    write(path, vec![("audio.mute".into(), Some(true.into()))])
}

#[test]
fn a_file_saved_on_windows_reads_the_same_as_a_clean_one() {
    let clean = read_tree(&file(CLEAN)).unwrap();
    assert_eq!(clean["audio"]["target_ms"], 20);
    let windows = format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"));
    assert_eq!(read_tree(&file(&windows)).unwrap(), clean);
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_tree(&file(utf16)).unwrap(), clean);
}

#[test]
fn a_change_keeps_every_other_key_known_or_not_and_a_reset_erases_its_own() {
    let path = file(CLEAN);
    let set = |value: Option<&str>| {
        write(&path, vec![("options.onca_region".into(), value.map(Value::from))]).unwrap();
        read_tree(&path).unwrap()
    };
    assert_eq!(set(Some("pal"))["options"], json!({ "onca_region": "pal" }));
    assert_eq!(
        set(None),
        json!({ "version": 1, "audio": { "target_ms": 20, "balance": 0.5 }, "skin": "Café" })
    );
}

#[test]
fn a_broken_file_is_named_with_its_line_and_not_overwritten() {
    for (text, cause) in [
        ("{\n\"audio\": {},\n}", "trailing comma at line 3"),
        ("{\n\"audio\": {\"mute\": \"yes\"}}", "expected a boolean at line 2"),
        ("{\"audio\": {\"target_ms\": 0}}", "0 is not from 20 to 300 at line 1"),
        ("{\"emulation\": {\"rewind_mib\": 4}}", "4 is neither 0 nor from 16 to 2047"),
        ("{\"video\": {\"pacing\": \"vrr\"}}", "one of `jaguar`, `display`, `variable`"),
        ("{\"games\": {\"abc\":\n{\"emulation\": {\"run_ahead\": 5}}}}", "5 is not from 0 to 4 at line 2"),
        ("{\"controls\": {\"keyboard\": {\"a\": [\"Zed\"]}}}", "no key named \"Zed\" at line 1"),
        ("{\"controls\": {\"gamepad\": {\"a\": [\"L1+Cross\"]}}}", "no control named \"Cross\""),
        ("{\"version\": 2}", "newer Onca"),
    ] {
        let path = file(text);
        let message = format!("{:#}", mute(&path).unwrap_err());
        assert!(message.contains(path.to_str().unwrap()) && message.contains(cause), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked() {
    let (folder, real) = (tempfile::tempdir().unwrap(), file(CLEAN));
    let link = folder.path().join("config.json");
    std::os::unix::fs::symlink(&real, &link).unwrap();
    mute(&link).unwrap();
    assert!(link.is_symlink() && read_tree(&real).unwrap()["audio"]["mute"] == true);
}

#[test]
fn the_command_line_outranks_a_games_own_value_which_outranks_that_for_all() {
    const KEY: &str = "emulation.run_ahead";
    let mut settings = Settings::default();
    assert!(settings.apply(Change::set(Scope::Game, KEY, 2)).is_err(), "there is no game");
    settings.choose_game(Some("first".into()));
    settings.apply(Change::set(Scope::Game, KEY, 2)).unwrap();
    settings.apply(Change::set(Scope::All, KEY, 1)).unwrap();
    assert!(settings.apply(Change::set(Scope::Game, KEY, 9)).is_err());
    assert_eq!((settings.config.emulation.run_ahead, settings.get(Scope::All, KEY)), (2, &json!(1)));
    settings.choose_game(Some("second".into()));
    assert_eq!(settings.config.emulation.run_ahead, 1);
    settings.insist(KEY, 4);
    settings.choose_game(Some("first".into()));
    assert_eq!(settings.config.emulation.run_ahead, 4);
    settings.apply(Change::reset(Scope::Game, KEY)).unwrap();
    assert_eq!(
        (settings.config.emulation.run_ahead, &settings.saved),
        (1, &json!({"emulation": {"run_ahead": 1}}))
    );
}

#[test]
fn every_value_that_the_table_offers_is_taken_and_every_default_is_offered() {
    for row in table::rows() {
        let mut settings = Settings::default();
        let values: Vec<Value> = match &row.kind {
            Kind::Switch => vec![true.into(), false.into()],
            Kind::Choice(choices) => choices.iter().map(|(_, value)| value.clone()).collect(),
            &Kind::Range { least, most, step, .. } => {
                (least..=most).step_by(step as usize).map(Value::from).collect()
            }
            Kind::File(_) => vec!["a file".into(), Value::Null],
        };
        assert!(values.contains(settings.get(Scope::All, &row.key)), "{}", row.key);
        for value in [values[0].clone(), values[values.len() - 1].clone()] {
            settings.apply(Change::set(Scope::All, &row.key, value.clone())).unwrap();
            assert_eq!(settings.get(Scope::All, &row.key), &value, "{}", row.key);
        }
    }
}
