//! Zip and 7z archives. They are unpacked in memory, and the names in them never become paths.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::Path;

use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;

use super::{ContentError, EXTENSIONS, MAX_BUNDLE_SIZE, Named, Opened, Placement, cartridge, patch};

pub const ZIP: &[u8] = b"PK\x03\x04";
const EMPTY_ZIP: &[u8] = b"PK\x05\x06";
pub const SEVEN_ZIP: &[u8] = b"7z\xBC\xAF\x27\x1C";

const MAX_FILES: usize = 1000;
const DISC_EXTENSIONS: &[&str] = &["cue", "cdi", "chd"];

pub fn is_one(bytes: &[u8]) -> bool {
    [ZIP, EMPTY_ZIP, SEVEN_ZIP].iter().any(|magic| bytes.starts_with(magic))
}

/// Parts `games.zip#one.j64`, unless a file really has that name.
pub fn split_path(path: &Path) -> (&Path, Option<&str>) {
    let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let mut splits = text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    let found = splits.find(|(archive, _)| has_extension(archive, &["zip", "7z"]) && archive.is_file());
    found.map_or((path, None), |(archive, member)| (archive, Some(member)))
}

/// Every file in an archive, or nothing if the bytes are not one.
pub fn unpack(bytes: &[u8]) -> Option<Result<Vec<Named>, ContentError>> {
    is_one(bytes).then(|| if bytes.starts_with(SEVEN_ZIP) { unpack_7z(bytes) } else { unpack_zip(bytes) })
}

fn unpack_zip(bytes: &[u8]) -> Result<Vec<Named>, ContentError> {
    use zip::result::ZipError;
    let refusal = |error| match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => locked(),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => unsupported(error),
        ZipError::Io(cause) if cause.kind() == std::io::ErrorKind::Unsupported => unsupported(cause),
        _ => damaged(error),
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(refusal)?;
    check_sizes((0..archive.len()).map(|index| archive.by_index_data(index).map_or(0, |file| file.size())))?;
    let files = (0..archive.len()).map(|index| {
        let mut file = archive.by_index(index).map_err(refusal)?;
        let name = file.name().map_err(refusal)?.into_owned();
        extract(&name, file.size(), &mut file).map_err(|error| refusal(error.into()))
    });
    files.collect()
}

fn unpack_7z(bytes: &[u8]) -> Result<Vec<Named>, ContentError> {
    use sevenz_rust2::Error;
    /// A packer's dictionary is no larger than what it packed, rounded up.
    const MEMORY_KIB: usize = (MAX_BUNDLE_SIZE >> 10) as usize * 5 / 4;
    let refusal = |error| match &error {
        Error::PasswordRequired => locked(),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => locked(),
        Error::UnsupportedCompressionMethod(_) | Error::MaxMemLimited { .. } => unsupported(error),
        Error::Io(cause, _) => damaged(cause),
        _ => damaged(error),
    };
    let mut archive = ArchiveReader::new_with_memory_limit(Cursor::new(bytes), Password::empty(), MEMORY_KIB)
        .map_err(refusal)?;
    check_sizes(archive.archive().files.iter().map(|file| file.size))?;
    archive.set_thread_count(1);
    let mut files = Vec::new();
    let unpacked = archive.for_each_entries(|file, reader| {
        files.push(extract(&file.name, file.size, reader)?);
        Ok(true)
    });
    unpacked.map(|()| files).map_err(refusal)
}

fn check_sizes(sizes: impl ExactSizeIterator<Item = u64>) -> Result<(), ContentError> {
    if sizes.len() > MAX_FILES {
        return Err(refused(format_args!("holds {} files, where the limit is {MAX_FILES}", sizes.len())));
    }
    match sizes.fold(0, u64::saturating_add) {
        ..=MAX_BUNDLE_SIZE => Ok(()),
        total => Err(ContentError::BundleTooLarge("unpacked archive", total)),
    }
}

/// Reads to the end, where the checksum is compared, but never far beyond the size that was declared.
fn extract(name: &str, size: u64, reader: &mut dyn Read) -> std::io::Result<Named> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if reader.take(size + 1).read_to_end(&mut bytes)? as u64 != size {
        return Err(std::io::Error::other("a file is not of the size that is listed"));
    }
    // The name goes into messages, where it must not drive a terminal.
    Ok(Named { name: name.replace('\\', "/").replace(char::is_control, "?"), bytes })
}

/// Plays the file that the user named, or else the game. A patch beside the archive outranks one inside.
pub fn play(
    files: Vec<Named>,
    wanted: Option<&str>,
    archive_name: &str,
    outer_patch: Option<Named>,
    placement: Placement,
) -> Result<Opened, ContentError> {
    let game = match wanted {
        Some(wanted) => (files.iter().find(|file| file.name == wanted))
            .ok_or_else(|| refused(format_args!("holds no file named {wanted}")))?,
        None => choose(&files, archive_name)?,
    };
    let inner = files.iter().filter(|file| outer_patch.is_none() && patch::is_for(&file.name, &game.name));
    let inner = patch::only(inner.map(|file| (file.name.clone(), file)).collect())?;
    let patch = outer_patch.as_ref().or(inner.map(|(_, file)| file));
    super::play(&game.bytes, patch, placement.or_named(&game.name)).map_err(|error| match error {
        ContentError::Patch(..) => error,
        _ => ContentError::InArchive(game.name.clone(), error.into()),
    })
}

/// How well a file would serve as the game, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Cartridge,
    /// Homebrew often comes as a cartridge and as a program for a development kit too.
    Program,
    Disc,
    /// It is named as a game, so the user will want to know what is wrong with it.
    Broken,
}

fn rank(file: &Named) -> Option<Rank> {
    let path = Path::new(&file.name);
    // macOS adds a shadow of each file.
    if file.name.starts_with("__MACOSX/") {
        None
    } else if has_extension(path, DISC_EXTENSIONS) {
        Some(Rank::Disc)
    } else if matches!(cartridge::certain(&file.bytes), Some(Ok(_))) {
        super::foreign::by_checksum(&file.bytes).map_or(Some(Rank::Cartridge), |_| Some(Rank::Broken))
    } else if Placement::default().or_named(&file.name).apply(&file.bytes).is_ok() {
        Some(Rank::Program)
    } else {
        has_extension(path, EXTENSIONS).then_some(Rank::Broken)
    }
}

fn choose<'a>(files: &'a [Named], archive_name: &str) -> Result<&'a Named, ContentError> {
    const MOST_NAMES: usize = 5;

    let ranked: Vec<_> = files.iter().filter_map(|file| Some((rank(file)?, file))).collect();
    let best = ranked.iter().map(|&(rank, _)| rank).min();
    let best = best.ok_or_else(|| refused("holds no Jaguar cartridge or program"))?;
    // A disc's tracks hold programs.
    if best != Rank::Cartridge && ranked.iter().any(|&(rank, _)| rank == Rank::Disc) {
        return Err(refused("holds a disc image; unpack it first"));
    }
    let mut games: Vec<_> =
        ranked.into_iter().filter(|&(rank, _)| rank == best).map(|(_, file)| file).collect();
    let is_namesake =
        |file: &&Named| Path::new(&file.name).file_stem() == Path::new(archive_name).file_stem();
    if games.iter().any(is_namesake) {
        games.retain(is_namesake);
    }
    let content = |file: &Named| super::program(&file.bytes).ok();
    let first = content(games[0]);
    if best == Rank::Broken || games[1..].iter().all(|game| first.is_some() && content(game) == first) {
        return Ok(games[0]);
    }
    let names: Vec<_> = games.iter().take(MOST_NAMES).map(|game| &game.name[..]).collect();
    Err(refused(format_args!(
        "holds {} games ({}{}); unpack one, or add #{} to the archive's name",
        games.len(),
        names.join(", "),
        if games.len() > MOST_NAMES { ", ..." } else { "" },
        names[0],
    )))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn refused(why: impl Display) -> ContentError {
    ContentError::Archive(why.to_string())
}

fn locked() -> ContentError {
    refused("needs a password; unpack it first")
}

fn unsupported(cause: impl Display) -> ContentError {
    refused(format_args!("is packed in a way that Onca does not read ({cause}); unpack it first"))
}

fn damaged(cause: impl Display) -> ContentError {
    refused(format_args!("is damaged or cut short ({cause})"))
}
