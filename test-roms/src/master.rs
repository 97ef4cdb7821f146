//! Writes a disc's tracks in each image format. CHD is left to MAME's `chdman`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use onca_core::cd::{SECTOR_SIZE, time_code};

/// Two seconds, in sectors.
pub const PAUSE: usize = 150;
/// From one session's end to the next one's first track.
const SESSION_GAP: usize = 11_400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A BIN file for each track, as Redump has them.
    Cue,
    SingleBin,
    /// DiscJuggler 2, 3 and 3.5.
    Cdi2,
    Cdi3,
    Cdi35,
    /// With one of chdman's codecs, or `none`.
    Chd(&'static str),
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::Cue,
        Self::SingleBin,
        Self::Cdi2,
        Self::Cdi3,
        Self::Cdi35,
        Self::Chd("cdlz"),
        Self::Chd("cdzl"),
        Self::Chd("cdfl"),
        Self::Chd("none"),
    ];

    fn file_name(self, name: &str) -> String {
        match self {
            Self::Cue => format!("{name}.cue"),
            Self::SingleBin => format!("{name}-single.cue"),
            Self::Cdi2 => format!("{name}-v2.cdi"),
            Self::Cdi3 => format!("{name}-v3.cdi"),
            Self::Cdi35 => format!("{name}-v35.cdi"),
            Self::Chd(codec) => format!("{name}-{codec}.chd"),
        }
    }
}

#[derive(Clone)]
pub struct MasterTrack {
    /// Sectors of silence before it. A session's first track has none of its own.
    pub pause: usize,
    /// Whole sectors, as in a BIN file.
    pub bytes: Vec<u8>,
}

impl MasterTrack {
    pub fn audio(pause: usize, pairs: impl Iterator<Item = [i16; 2]>) -> Self {
        Self::of_words(pause, pairs.flatten().map(i16::cast_unsigned))
    }

    /// The disc's data track of this number, from 0, between Atari's header and tailer.
    pub fn data(number: u8, data: &[u8]) -> Self {
        let marker = b"ATRI".repeat(16);
        let label =
            |kind| format!("ATARI APPROVED DATA {kind} ATRI{}", char::from(b' ' + number)).into_bytes();
        // A long starts with a right-hand sample.
        let bytes = [&[0; 2], &marker[..], &label("HEADER"), data, &label("TAILER"), &marker].concat();
        let words = bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes);
        Self::of_words(if number == 0 { 0 } else { PAUSE }, words)
    }

    fn of_words(pause: usize, words: impl Iterator<Item = u16>) -> Self {
        let mut bytes: Vec<_> = words.flat_map(u16::to_le_bytes).collect();
        bytes.resize(bytes.len().next_multiple_of(SECTOR_SIZE), 0);
        Self { pause, bytes }
    }

    fn sectors(&self) -> usize {
        self.bytes.len() / SECTOR_SIZE
    }

    fn after_pause(&self, pause: usize) -> Vec<u8> {
        [&vec![0; pause * SECTOR_SIZE][..], &self.bytes].concat()
    }
}

#[derive(Clone)]
pub struct Master {
    pub name: &'static str,
    pub sessions: Vec<Vec<MasterTrack>>,
}

impl Master {
    /// Returns the path that a player would open.
    pub fn write(&self, folder: &Path, format: Format) -> io::Result<PathBuf> {
        let path = folder.join(format.file_name(self.name));
        match format {
            Format::Cue | Format::SingleBin => fs::write(&path, self.cue(folder, format == Format::Cue)?)?,
            Format::Cdi2 => fs::write(&path, self.cdi(0x8000_0004))?,
            Format::Cdi3 => fs::write(&path, self.cdi(0x8000_0005))?,
            Format::Cdi35 => fs::write(&path, self.cdi(0x8000_0006))?,
            Format::Chd(codec) => {
                // With only a few hunks, chdman 0.251 cuts the map short and cannot read its own image.
                let sectors: usize = self.sessions.iter().flatten().map(MasterTrack::sectors).sum();
                chdman(&self.write(folder, Format::Cue)?, &path, codec, if sectors < 200 { 1 } else { 8 })?
            }
        }
        Ok(path)
    }

    /// Writes the BIN files, and returns the sheet.
    fn cue(&self, folder: &Path, is_split: bool) -> io::Result<String> {
        let (mut sheet, mut files, mut number) = (String::new(), Vec::<(String, Vec<u8>)>::new(), 0);
        for (session, tracks) in (1..).zip(&self.sessions) {
            _ = writeln!(sheet, "REM SESSION {session:02}");
            for track in tracks {
                number += 1;
                if is_split || files.is_empty() {
                    let suffix = if is_split { format!(" (Track {number})") } else { String::new() };
                    _ = writeln!(sheet, "FILE \"{}{suffix}.bin\" BINARY", self.name);
                    files.push((format!("{}{suffix}.bin", self.name), Vec::new()));
                }
                let bytes = &mut files.last_mut().expect("the first track adds one").1;
                _ = writeln!(sheet, "  TRACK {number:02} AUDIO\n    FLAGS DCP");
                for (index, sector) in [(0, 0), (1, track.pause)].into_iter().skip((track.pause == 0).into())
                {
                    let [minutes, seconds, frames] = time_code((bytes.len() / SECTOR_SIZE + sector) as u32);
                    _ = writeln!(sheet, "    INDEX {index:02} {minutes:02}:{seconds:02}:{frames:02}");
                }
                bytes.extend(track.after_pause(track.pause));
            }
        }
        files.into_iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
        Ok(sheet)
    }

    /// The tracks, then a table in which the fields that nobody has explained are zero.
    fn cdi(&self, version: u32) -> Vec<u8> {
        const MARK: [u8; 10] = [0, 0, 1, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF];
        const RAW_SECTORS: usize = 2;
        let is_v2 = version == 0x8000_0004;
        let long = |value: usize| (value as u32).to_le_bytes();
        let (mut image, mut table, mut address) = (Vec::new(), Vec::new(), 0);
        table.extend(&long(self.sessions.len())[..2]);
        for tracks in &self.sessions {
            table.extend(&long(tracks.len())[..2]);
            for (index, track) in tracks.iter().enumerate() {
                let (pause, length) = (if index == 0 { PAUSE } else { track.pause }, track.sectors());
                image.extend(track.after_pause(pause));
                let name = [&[self.name.len() as u8], self.name.as_bytes()].concat();
                table.extend([&[0; 4][..], &MARK, &MARK, &[0; 4], &name, &[0; 25]].concat());
                table.extend([&long(pause)[..], &long(length), &[0; 22], &long(address)].concat());
                table.extend([&long(pause + length)[..], &[0; 16], &long(RAW_SECTORS)].concat());
                table.extend(vec![0; if is_v2 { 29 } else { 38 }]);
                address += pause + length;
            }
            table.extend(vec![0; if is_v2 { 12 } else { 13 }]);
            address += SESSION_GAP - PAUSE;
        }
        let place = if version == 0x8000_0006 { table.len() + 8 } else { image.len() };
        [&image[..], &table, &version.to_le_bytes(), &long(place)].concat()
    }
}

fn chdman(sheet: &Path, chd: &Path, codec: &str, sectors_per_hunk: usize) -> io::Result<()> {
    let mut command = Command::new("chdman");
    command
        .args(["createcd", "--force", "--compression", codec, "--input"])
        .arg(sheet)
        .args(["--hunksize", &(sectors_per_hunk * (SECTOR_SIZE + 96)).to_string()])
        .arg("--output")
        .arg(chd);
    let missing = |error| io::Error::other(format!("cannot run chdman, which is in mame-tools: {error}"));
    let output = command.output().map_err(missing)?;
    match output.status.success() {
        true => Ok(()),
        false => Err(io::Error::other(format!("chdman failed: {}", String::from_utf8_lossy(&output.stderr)))),
    }
}
