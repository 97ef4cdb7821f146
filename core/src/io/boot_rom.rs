//! Finds a user's image of Atari's boot ROM by its contents. It goes by many names.

use std::fmt;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::BootRom;
use crate::options::Model;

/// Each revision's CRC32, as collections of dumps list it.
type Checksums = [(Model, u32); 2];
const ATARIS: Checksums = [(Model::K, 0xFB73_1AAA), (Model::M, 0xAE25_BDF5)];

/// The reset vectors, which are the same in both revisions.
pub(super) const FIRST_BYTES: &[u8] = b"\0\0\0\0\0\xE0\0\x08";

/// Why the built-in boot runs in place of the one that was chosen.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the model {model:?} boot ROM, so the built-in boot runs: {cause}")]
pub struct BootRomError {
    model: Model,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("no system folder is set")]
    NoFolder,
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{} holds no {}", .0.display(), .1)]
    Missing(PathBuf, Wanted),
    #[error("{} is model {:?}'s, and there is no {}", .0.display(), .1, .2)]
    OtherModel(PathBuf, Model, Wanted),
    #[error("{} is a damaged or altered one (CRC32 {:08x}), and there is no {}", .0.display(), .1, .2)]
    Altered(PathBuf, u32, Wanted),
}

#[derive(Clone, Copy, Debug)]
struct Wanted(u32);

impl fmt::Display for Wanted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "file of {} bytes with CRC32 {:08x}", BootRom::SIZE, self.0)
    }
}

/// The boot ROM that [`crate::Options::boot_rom`] asks for. After an error, show it and use the default.
pub fn find(folder: Option<&Path>, model: Option<Model>) -> Result<BootRom, BootRomError> {
    let Some(model) = model else { return Ok(BootRom::default()) };
    let found = folder.ok_or(Cause::NoFolder).and_then(|folder| search(folder, model, ATARIS));
    found.map_err(|cause| BootRomError { model, cause })
}

fn search(folder: &Path, model: Model, known: Checksums) -> Result<BootRom, Cause> {
    let wanted = Wanted(known[model as usize].1);
    let mut paths: Vec<_> = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        Err(error) => return Err(Cause::Unreadable(folder.to_owned(), error)),
    };
    // The folder is shared with other consoles' files, some of them huge, so only those of the size are read.
    paths.retain(|path| {
        fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == BootRom::SIZE as u64)
    });
    paths.sort();

    let mut cause = Cause::Missing(folder.to_owned(), wanted);
    for path in paths {
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) => {
                cause = Cause::Unreadable(path, error);
                continue;
            }
        };
        let Ok(image) = bytes[..].try_into() else { continue };
        let checksum = crc32fast::hash(&bytes);
        match known.into_iter().find(|&(_, known)| known == checksum) {
            Some((found, _)) if found == model => return Ok(BootRom::from_image(image)),
            Some((other, _)) if matches!(cause, Cause::Missing(..)) => {
                cause = Cause::OtherModel(path, other, wanted)
            }
            None if bytes.starts_with(FIRST_BYTES) => cause = Cause::Altered(path, checksum, wanted),
            _ => {}
        }
    }
    Err(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(filler: u8) -> [u8; BootRom::SIZE] {
        std::array::from_fn(|at| FIRST_BYTES.get(at).copied().unwrap_or(filler))
    }

    /// Looks for model M, where the images filled with 1 and 2 stand for Atari's.
    fn search_among(files: &[(&str, &[u8])]) -> Result<BootRom, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("a folder")).unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let known = [(Model::K, 1), (Model::M, 2)].map(|(model, n)| (model, crc32fast::hash(&image(n))));
        search(folder.path(), Model::M, known).map_err(|cause| cause.to_string())
    }

    #[test]
    fn an_image_is_found_whatever_its_name() {
        let found = search_among(&[("boot_m.rom", &image(1)), ("c", &image(3)), ("notes.txt", &image(2))]);
        assert_eq!(found.unwrap().identity, BootRom::from_image(&image(2)).identity);
    }

    #[test]
    fn the_message_names_what_is_there_instead() {
        let message = |bytes| search_among(&[("jag.bin", bytes)]).err().unwrap();
        let (other, altered, foreign) = (image(1), image(3), [0; BootRom::SIZE]);
        assert!(message(&other).contains("jag.bin is model K's"));
        assert!(message(&altered).contains("jag.bin is a damaged or altered one"));
        assert!(message(&foreign).contains("holds no file of 131072 bytes"));
        assert!(message(&other[..100]).contains("holds no file of 131072 bytes"));
    }

    #[test]
    fn only_ataris_boot_needs_a_folder() {
        assert!(find(None, None).unwrap().is_builtin());
        assert_eq!(
            find(None, Some(Model::K)).err().unwrap().to_string(),
            "cannot use the model K boot ROM, so the built-in boot runs: no system folder is set"
        );
    }
}
