//! A movie's file: a zip archive of `movie.json` and a state for each take. A report of a problem is such a file with
//! more in it, so it can be played too.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use onca_core::controls::MAX_PLAYERS;
use onca_core::options::{DEFINITIONS, Definition};
use onca_core::{Buttons, Controls, Options};
use onca_emu::input::Players;
use onca_emu::movie::{Movie, Take};
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::json;

pub const EXTENSION: &str = "onca-movie";
const INDEX: &str = "movie.json";
/// What a movie may unpack to: some hundreds of takes.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Index {
    /// The game's key.
    game: String,
    title: String,
    end: String,
    takes: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    options: BTreeMap<String, String>,
    cheats: Vec<String>,
    input: Vec<Run>,
}

/// A number of frames, and what those players did in them who did anything.
#[derive(Serialize, Deserialize)]
struct Run {
    frames: u32,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    players: BTreeMap<usize, Player>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Player {
    buttons: u32,
    #[serde(skip_serializing_if = "is_default")]
    motion: [i32; 2],
    #[serde(skip_serializing_if = "is_default")]
    stick: [i16; 2],
    #[serde(skip_serializing_if = "is_default")]
    pedals: [i16; 2],
    #[serde(skip_serializing_if = "is_default")]
    aim: Option<[u16; 2]>,
}

/// `extras` are further files, by name.
pub fn write(path: &Path, key: &str, title: &str, movie: &Movie, extras: &[(&str, Vec<u8>)]) -> Result<()> {
    let takes = movie.takes.iter().map(Entry::of).collect();
    let index = Index { game: key.into(), title: title.into(), end: format!("{:016x}", movie.end), takes };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        archive.start_file(name, SimpleFileOptions::default())?;
        anyhow::Ok(archive.write_all(bytes)?)
    };
    add(INDEX, json::text(&index)?.as_bytes())?;
    movie.takes.iter().enumerate().try_for_each(|(number, take)| add(&state_name(number), &take.state))?;
    extras.iter().try_for_each(|(name, bytes)| add(name, bytes))?;
    super::write(path, archive.finish()?.get_ref())
}

/// It must be of the game with this key.
pub fn read(path: &Path, key: &str) -> Result<Movie> {
    let mut archive = ZipArchive::new(File::open(path)?).context("it is not an Onca movie")?;
    let mut room = MOST_BYTES;
    let mut file = |name: &str| {
        let file = archive.by_name(name).with_context(|| format!("it has no {name}"))?;
        room = room.checked_sub(file.size()).context("it unpacks to more than 1 GiB")?;
        let (size, mut bytes) = (file.size(), Vec::new());
        file.take(size + 1).read_to_end(&mut bytes).with_context(|| format!("its {name} is damaged"))?;
        anyhow::Ok(bytes)
    };
    let index: Index = json::parse(INDEX.as_ref(), str::from_utf8(&file(INDEX)?)?)?;
    ensure!(index.game == key, "it was made with another game, or another dump of it: {}", index.title);
    let takes =
        index.takes.into_iter().enumerate().map(|(number, take)| take.with(file(&state_name(number))?));
    Ok(Movie { takes: takes.collect::<Result<_>>()?, end: u64::from_str_radix(&index.end, 16)? })
}

impl Entry {
    fn of(take: &Take) -> Self {
        let option = |definition: &Definition| {
            let is_in_force = |value: &&str| {
                let mut options = take.options;
                options.set(definition.key, value).is_ok() && options == take.options
            };
            let value = definition.choices.iter().map(|choice| choice.value).find(is_in_force)?;
            Some((definition.key.to_owned(), value.to_owned()))
        };
        let run = |&(frames, players): &(u32, Players)| {
            let busy = (1..).zip(players).filter(|(_, controls)| !is_default(controls));
            let player = |Controls { buttons, motion, stick, pedals, aim }| Player {
                buttons: buttons.bits(),
                motion,
                stick,
                pedals,
                aim,
            };
            Run { frames, players: busy.map(|(number, controls)| (number, player(controls))).collect() }
        };
        Self {
            options: DEFINITIONS.iter().filter_map(option).collect(),
            cheats: take.cheats.iter().map(ToString::to_string).collect(),
            input: take.input.iter().map(run).collect(),
        }
    }

    fn with(self, state: Vec<u8>) -> Result<Take> {
        let mut options = Options::default();
        self.options.iter().try_for_each(|(key, value)| options.set(key, value))?;
        let run = |run: Run| {
            let mut players = Players::default();
            for (number, Player { buttons, motion, stick, pedals, aim }) in run.players {
                ensure!((1..=MAX_PLAYERS).contains(&number), "there is no player {number}");
                players[number - 1] =
                    Controls { buttons: Buttons::from_bits_truncate(buttons), motion, stick, pedals, aim };
            }
            Ok((run.frames, players))
        };
        let cheats = self.cheats.iter().map(|code| code.parse()).collect::<Result<_, _>>()?;
        Ok(Take { state, options, cheats, input: self.input.into_iter().map(run).collect::<Result<_>>()? })
    }
}

fn state_name(take: usize) -> String {
    format!("take-{}.state", take + 1)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use onca_core::{Device, Region};

    use super::*;

    #[test]
    fn a_movie_comes_back_whole_and_a_damaged_or_foreign_one_is_refused() {
        let (folder, mut players) = (tempfile::tempdir().unwrap(), Players::default());
        let path = folder.path().join("a movie");
        players[7] = Controls {
            buttons: Buttons::HASH,
            motion: [1, -2],
            stick: [3, -4],
            pedals: [5, 6],
            aim: Some([7, 8]),
        };
        let options =
            Options { region: Region::Pal, ports: [Device::LightGun, Device::TeamTap], ..Options::default() };
        let (cheats, input) =
            (["000010:0001".parse().unwrap()].into(), vec![(3, players), (1, Players::default())]);
        let takes = vec![Take { state: vec![9; 500], options, cheats, input }, Take::default()];
        let movie = Movie { takes, end: u64::MAX - 1 };
        write(&path, "key", "Title", &movie, &[("log.txt", vec![1])]).unwrap();
        assert_eq!(read(&path, "key").unwrap(), movie);
        assert!(read(&path, "other").unwrap_err().to_string().ends_with("another dump of it: Title"));

        let whole = std::fs::read(&path).unwrap();
        for at in (0..whole.len()).step_by(7) {
            let mut bytes = whole.clone();
            bytes[at] ^= 0x10;
            std::fs::write(&path, bytes).unwrap();
            assert!(read(&path, "key").ok().is_none_or(|read| read == movie), "byte {at}");
        }
    }
}
