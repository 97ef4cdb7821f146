//! CUE sheets, with a file for each track, as Redump's have, or one for all.

use std::fs;

use super::folder::Folder;
use super::layout::{Files, Part, WITH_SUBCODE};
use super::{DiscError, MAX_DISC_SIZE, MAX_TRACKS, lines};
use crate::cd::{SECTOR_SIZE, frame_of};

struct NamedFile<'a> {
    name: &'a str,
    is_big_endian: bool,
}

/// A track, and the sectors of its file at which its pause starts and at which it does.
#[derive(Default)]
struct Entry {
    part: Part,
    pause: Option<u32>,
    start: Option<u32>,
}

#[derive(Default)]
struct Sheet<'a> {
    files: Vec<NamedFile<'a>>,
    entries: Vec<Entry>,
    session_is_next: bool,
}

pub fn is_one(text: &str) -> bool {
    let has = |keyword: &str| lines(text).any(|(_, line)| split(line).0.eq_ignore_ascii_case(keyword));
    !text.contains('\0') && has("FILE") && has("TRACK") && has("INDEX")
}

pub fn read(text: &str, folder: &Folder) -> Result<(Files, Vec<Part>), DiscError> {
    let mut sheet = Sheet::default();
    for (number, line) in lines(text) {
        sheet.take(line).map_err(|fault| DiscError::Line(number, fault))?;
        if sheet.entries.len().max(sheet.files.len()) > MAX_TRACKS {
            return Err(DiscError::TooManyTracks);
        }
    }
    if let Some(index) = sheet.entries.iter().position(|entry| entry.start.is_none()) {
        return Err(DiscError::Damaged("CUE sheet", format!("track {} has no INDEX 01", index + 1)));
    }
    let paths: Vec<_> = sheet.files.iter().map(|file| folder.find(file.name)).collect::<Result<_, _>>()?;
    for entries in sheet.entries.chunk_by_mut(|one, next| one.part.file == next.part.file) {
        let file = entries[0].part.file;
        measure(entries, sheet.files[file].name, fs::metadata(&paths[file])?.len())?;
    }
    Ok((Files::new(paths), sheet.entries.into_iter().map(|entry| entry.part).collect()))
}

/// Each of a file's tracks lasts until the next one's pause, and the last until the file ends.
fn measure(entries: &mut [Entry], name: &str, size: u64) -> Result<(), DiscError> {
    if size > MAX_DISC_SIZE {
        return Err(DiscError::TooLarge);
    }
    let truncated = |fault: &str| DiscError::Truncated(name.into(), fault.into());
    let (mut first, mut offset) = (0, 0);
    for index in 0..entries.len() {
        let next = entries.get(index + 1).and_then(|next| next.pause.or(next.start));
        let Entry { part, start, .. } = &mut entries[index];
        let (start, stride) = (start.unwrap_or_default(), u64::from(part.stride));
        let available =
            size.checked_sub(offset).filter(|&rest| rest / stride > u64::from(start.saturating_sub(first)));
        let available =
            available.ok_or_else(|| truncated("it ends before a track that the CUE sheet puts in it"))?;
        if next.is_none() && !available.is_multiple_of(stride) {
            return Err(truncated("it ends in the middle of a sector"));
        }
        let end = next.unwrap_or(first + (available / stride) as u32);
        if start < first || end <= start {
            return Err(DiscError::Damaged("CUE sheet", format!("the indexes in {name} are out of order")));
        }
        (part.pause, part.length, part.offset) = (start - first, end - start, offset);
        (first, offset) = (end, offset + u64::from(end - first) * stride);
    }
    Ok(())
}

impl<'a> Sheet<'a> {
    fn take(&mut self, line: &'a str) -> Result<(), String> {
        let (keyword, rest) = split(line);
        let (first, second) = split(rest);
        match keyword.to_ascii_uppercase().as_str() {
            "FILE" => self.files.push(named_file(rest)?),
            "TRACK" => {
                if first.parse() != Ok(self.entries.len() + 1) {
                    return Err(format!("track {} should come next, not {first:?}", self.entries.len() + 1));
                }
                let (is_data, stride) = match split(second).0.to_ascii_uppercase().as_str() {
                    "AUDIO" => (false, SECTOR_SIZE as u32),
                    "AUDIOWITHSUB" | "CDG" => (false, WITH_SUBCODE),
                    "MODE1/2352" | "MODE2/2352" => (true, SECTOR_SIZE as u32),
                    _ => {
                        return Err(format!(
                            "a track of type {second:?} cannot hold a Jaguar disc's sectors"
                        ));
                    }
                };
                let starts_session = std::mem::take(&mut self.session_is_next);
                let part = Part { starts_session, is_data, stride, ..Part::default() };
                self.entries.push(Entry { part, ..Entry::default() });
            }
            "INDEX" => {
                let file = self.files.len().checked_sub(1).ok_or("an INDEX comes before any FILE")?;
                let is_big_endian = self.files[file].is_big_endian;
                let (entry, sector) = (self.entry(keyword)?, Some(time(second)?));
                match first.parse::<u8>().map_err(|_| format!("{first:?} is not an index's number"))? {
                    0 => (entry.pause, entry.part.file) = (sector, file),
                    1 => {
                        // A pause that is kept at the end of the last file stays part of the last track.
                        entry.pause.take_if(|_| entry.part.file != file);
                        (entry.start, entry.part.file, entry.part.is_big_endian) =
                            (sector, file, is_big_endian);
                    }
                    _ => {}
                }
            }
            "PREGAP" => self.entry(keyword)?.part.silence = time(rest)?,
            "POSTGAP" => self.entry(keyword)?.part.silence_after = time(rest)?,
            "REM" => {
                self.session_is_next |= first.eq_ignore_ascii_case("SESSION") && second.parse::<u8>().is_ok()
            }
            // The rest are titles, flags and the like.
            _ => {}
        }
        Ok(())
    }

    fn entry(&mut self, keyword: &str) -> Result<&mut Entry, String> {
        self.entries.last_mut().ok_or_else(|| format!("{keyword} comes before any TRACK"))
    }
}

/// A name, in quotes or not, and a type.
fn named_file(text: &str) -> Result<NamedFile<'_>, String> {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
    let (name, kind) = quoted.or(text.rsplit_once(char::is_whitespace)).unwrap_or((text, ""));
    match kind.trim().to_ascii_uppercase().as_str() {
        kind @ ("BINARY" | "MOTOROLA" | "") => {
            Ok(NamedFile { name: name.trim(), is_big_endian: kind == "MOTOROLA" })
        }
        kind => Err(format!("{name} is a {kind} file, and only BINARY ones can be played")),
    }
}

fn time(text: &str) -> Result<u32, String> {
    let parts: Option<Vec<u8>> = text.split(':').map(|part| part.trim().parse().ok()).collect();
    let frame = parts.and_then(|parts| frame_of(parts.try_into().ok()?));
    frame.ok_or_else(|| format!("{text:?} is not a time in minutes, seconds and frames, such as 00:02:00"))
}

/// The first word, and the rest.
fn split(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
