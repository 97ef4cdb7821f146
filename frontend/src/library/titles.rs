//! Games' names: from libretro's database, and from their files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rmpv::Value;

use crate::store;

/// Within RetroArch's folder.
const DATABASE: &str = "database/rdb/Atari - Jaguar.rdb";
pub const BOX_ART: &str = "thumbnails/Atari - Jaguar/Named_Boxarts";

/// Where RetroArch keeps its files: as a package on Linux or macOS, as a Flatpak, from Steam, and on Windows.
pub fn retroarch_folders() -> Vec<PathBuf> {
    let places = [
        (dirs::config_dir(), "retroarch"),
        (dirs::home_dir(), ".var/app/org.libretro.RetroArch/config/retroarch"),
        (dirs::data_dir(), "Steam/steamapps/common/RetroArch"),
        (cfg!(windows).then(|| r"C:\".into()), "RetroArch-Win64"),
    ];
    places.into_iter().filter_map(|(base, rest)| Some(base?.join(rest))).collect()
}

pub fn find_database(folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(DATABASE)).find(|path| path.is_file())
}

/// Names by CRC-32. The file is a header of 16 bytes, then a MessagePack map for each game, then a nil.
pub fn read_database(path: &Path) -> Result<HashMap<u32, String>> {
    let read = || {
        let bytes = store::read(path)?.context("there is no such file")?;
        let rest = bytes.strip_prefix(b"RARCHDB\0").and_then(|rest| rest.get(8..));
        let (mut rest, mut names) = (rest.context("it is not a libretro database")?, HashMap::new());
        while let game @ Value::Map(_) = rmpv::decode::read_value(&mut rest).context("it is damaged")? {
            let sum = game["crc"].as_slice().and_then(|sum| sum.try_into().ok()).map(u32::from_be_bytes);
            names.extend(sum.zip(game["name"].as_str().map(str::to_owned)));
        }
        anyhow::Ok(names)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// What two spellings of one name have in common. RetroArch's covers have `_` for what a file's name cannot hold.
pub fn likeness(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A title, and the remarks that came after it in round brackets.
pub fn tidy(name: &str) -> (String, String) {
    let name = name.replace('_', " ");
    let (title, tags) = name.split_at(name.find(['(', '[']).filter(|&at| at > 0).unwrap_or(name.len()));
    let remarks: Vec<_> =
        tags.split('(').skip(1).filter_map(|tag| Some(tag.split_once(')')?.0.trim())).collect();
    let mut title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    // Catalogues file "The Humans - Part 2" as "Humans, The - Part 2".
    if let Some((first, rest)) =
        title.split_once(", The").filter(|(_, rest)| rest.is_empty() || rest.starts_with(" - "))
    {
        title = format!("The {first}{rest}");
    }
    if title == title.to_lowercase() {
        let capital = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        title = title
            .split(if title.contains(' ') { ' ' } else { '-' })
            .map(capital)
            .collect::<Vec<_>>()
            .join(" ");
    }
    (title, remarks.join(" · "))
}
