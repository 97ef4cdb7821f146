//! `config.json`: the settings that last from one run to the next.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use onca_emu::pacing::{DEFAULT_TARGET_MS, Pacing, Speed};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

/// Three times the largest must stay below the second of sound at which the pacer discards the queue.
const TARGETS_MS: RangeInclusive<u32> = 20..=300;
const RUN_AHEAD: RangeInclusive<u32> = 0..=4;
const SLOW_MOTION_PERCENT: RangeInclusive<u32> = 5..=95;
/// Two whole states and the room to compress one take 9 MiB of it.
const REWIND_MIB: RangeInclusive<u32> = 16..=2047;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of settings")]
pub struct Config {
    pub audio: Audio,
    pub video: Video,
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
#[serde(default, expecting = "an object of video settings")]
pub struct Video {
    pub pacing: Pacing,
    pub vsync: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of emulation settings")]
pub struct Emulation {
    /// A multiple of the true speed, or 0 for no limit.
    pub fast_forward: u32,
    #[serde(deserialize_with = "slow_motion_percent")]
    pub slow_motion_percent: u32,
    #[serde(deserialize_with = "run_ahead")]
    pub run_ahead: u32,
    /// The memory that rewinding may use, or 0 for no rewinding.
    #[serde(deserialize_with = "rewind_mib")]
    pub rewind_mib: u32,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// One change to the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Mute(bool),
    SoundTargetMs(u32),
    Pacing(Pacing),
    Vsync(bool),
    FastForward(u32),
    SlowMotion(u32),
    RunAhead(u32),
    RewindMib(u32),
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
            Setting::Pacing(pacing) => self.video.pacing = pacing,
            Setting::Vsync(vsync) => self.video.vsync = vsync,
            Setting::FastForward(multiple) => self.emulation.fast_forward = multiple,
            Setting::SlowMotion(percent) => self.emulation.slow_motion_percent = percent,
            Setting::RunAhead(frames) => self.emulation.run_ahead = frames,
            Setting::RewindMib(size) => self.emulation.rewind_mib = size,
            Setting::Option { key, value } => _ = self.options.insert(key.to_owned(), value.into()),
        }
    }

    pub fn slow_motion(&self) -> Speed {
        Speed::Times(f64::from(self.emulation.slow_motion_percent) / 100.0)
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

impl Default for Video {
    fn default() -> Self {
        Self { pacing: Pacing::default(), vsync: true, unknown: Map::new() }
    }
}

impl Default for Emulation {
    fn default() -> Self {
        Self { fast_forward: 4, slow_motion_percent: 50, run_ahead: 0, rewind_mib: 128, unknown: Map::new() }
    }
}

fn target_ms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    within(u32::deserialize(deserializer)?, "target_ms must be", TARGETS_MS)
}

fn slow_motion_percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    within(u32::deserialize(deserializer)?, "slow_motion_percent must be", SLOW_MOTION_PERCENT)
}

fn run_ahead<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    within(u32::deserialize(deserializer)?, "run_ahead must be", RUN_AHEAD)
}

fn rewind_mib<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        0 => Ok(0),
        size => within(size, "rewind_mib must be 0, or", REWIND_MIB),
    }
}

fn within<E: de::Error>(value: u32, rule: &str, range: RangeInclusive<u32>) -> Result<u32, E> {
    let refuse = || E::custom(format!("{rule} from {} to {}, not {value},", range.start(), range.end()));
    range.contains(&value).then_some(value).ok_or_else(refuse)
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
            ("{\"emulation\": {\"run_ahead\": 5}}", "run_ahead must be from 0 to 4, not 5"),
            ("{\"emulation\": {\"rewind_mib\": 4}}", "rewind_mib must be 0, or from 16 to 2047, not 4"),
            ("{\"video\": {\"pacing\": \"vrr\"}}", "one of `jaguar`, `display`, `variable`"),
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
