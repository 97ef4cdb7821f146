//! `config.json`: the settings that last from one run to the next.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use crate::pacing::{DEFAULT_TARGET_MS, Speed};

/// Three times the largest must stay below the second of sound at which the pacer discards the queue.
const TARGETS_MS: RangeInclusive<u32> = 20..=300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of settings")]
pub struct Config {
    pub audio: Audio,
    pub emulation: Emulation,
    /// The core's options, by key. They are checked against the core's table when they are used.
    pub options: Map<String, Value>,
    /// Keys that a newer Onca wrote, which must survive a save.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of audio settings")]
pub struct Audio {
    pub mute: bool,
    #[serde(deserialize_with = "target_ms")]
    pub target_ms: u32,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of emulation settings")]
pub struct Emulation {
    /// A multiple of the true speed, or 0 for no limit.
    pub fast_forward: u32,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// One change to the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Mute(bool),
    SoundTargetMs(u32),
    FastForward(u32),
    Option { key: &'static str, value: &'static str },
}

impl Config {
    /// With no file, the defaults.
    pub fn read(path: &Path) -> Result<Self> {
        let Some(bytes) = super::read(path)? else { return Ok(Self::default()) };
        // Windows editors add a byte order mark, or save as UTF-16.
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        anyhow::ensure!(!malformed, "{} is not UTF-8 text", path.display());
        serde_json::from_str(&text).with_context(|| format!("{} is not valid", path.display()))
    }

    /// Makes one change to the file as it is now. So edits by hand or by another instance are kept, and a file
    /// that cannot be read is left alone.
    pub fn update(path: &Path, setting: Setting) -> Result<()> {
        let mut config = Self::read(path)?;
        config.apply(setting);
        super::write(path, (serde_json::to_string_pretty(&config)? + "\n").as_bytes())
    }

    pub fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Mute(mute) => self.audio.mute = mute,
            Setting::SoundTargetMs(target) => self.audio.target_ms = target,
            Setting::FastForward(multiple) => self.emulation.fast_forward = multiple,
            Setting::Option { key, value } => _ = self.options.insert(key.to_owned(), value.into()),
        }
    }

    pub fn fast_forward(&self) -> Speed {
        match self.emulation.fast_forward {
            0 => Speed::Unthrottled,
            multiple => Speed::Times(multiple.into()),
        }
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self { mute: false, target_ms: DEFAULT_TARGET_MS, unknown: Map::new() }
    }
}

impl Default for Emulation {
    fn default() -> Self {
        Self { fast_forward: 4, unknown: Map::new() }
    }
}

fn target_ms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let target = u32::deserialize(deserializer)?;
    if !TARGETS_MS.contains(&target) {
        let (least, most) = TARGETS_MS.into_inner();
        return Err(de::Error::custom(format!("target_ms must be from {least} to {most}, not {target},")));
    }
    Ok(target)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const CLEAN: &str = "{\n  \"audio\": { \"target_ms\": 20, \"volume\": 0.5 },\n  \"theme\": \"Café\"\n}\n";

    fn file(bytes: impl AsRef<[u8]>) -> tempfile::TempPath {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, bytes).unwrap();
        path
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same_as_a_clean_one() {
        let clean = Config::read(&file(CLEAN)).unwrap();
        assert_eq!(clean.audio.target_ms, 20);
        let windows = format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"));
        assert_eq!(Config::read(&file(&windows)).unwrap(), clean);
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Config::read(&file(utf16)).unwrap(), clean);
    }

    #[test]
    fn a_change_keeps_every_other_key_known_or_not() {
        let path = file(CLEAN);
        Config::update(&path, Setting::Option { key: "onca_region", value: "pal" }).unwrap();
        let saved: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(saved["options"]["onca_region"], "pal");
        assert_eq!(saved["audio"], serde_json::json!({ "mute": false, "target_ms": 20, "volume": 0.5 }));
        assert_eq!(saved["theme"], "Café");
    }

    #[test]
    fn a_broken_file_is_named_with_its_line_and_not_overwritten() {
        for (text, cause) in [
            ("{\n\"audio\": {},\n}", "trailing comma at line 3"),
            ("{\n\"audio\": {\"mute\": \"yes\"}}", "expected a boolean at line 2"),
            ("{\"audio\": {\"target_ms\": 0}}", "from 20 to 300, not 0, at line 1"),
        ] {
            let path = file(text);
            let message = format!("{:#}", Config::update(&path, Setting::Mute(true)).unwrap_err());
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
        Config::update(&link, Setting::Mute(true)).unwrap();
        assert!(link.is_symlink() && Config::read(&real).unwrap().audio.mute);
    }
}
