//! Finds a user's images of Atari's boot ROM and CD BIOS by their contents. They go by many names.

use std::fmt;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::cd::CdBios;
use crate::options::{Edition, Model};
use crate::{BootRom, Options};

/// The reset vectors, which are the same in both revisions of the boot ROM.
pub(super) const FIRST_BYTES: &[u8] = b"\0\0\0\0\0\xE0\0\x08";

/// The value of either option that asks for no image.
pub const BUILTIN: &str = "builtin";

/// The two ROMs that a user can bring, in the order of [`Firmware::sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bios {
    Cart,
    Cd,
}

impl Bios {
    pub fn label(self) -> &'static str {
        ["Boot ROM", "CD BIOS"][self as usize]
    }

    pub fn option_key(self) -> &'static str {
        ["onca_boot_rom", "onca_cd_bios"][self as usize]
    }
}

impl FromStr for Bios {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "cart" => Ok(Self::Cart),
            "cd" => Ok(Self::Cd),
            _ => Err("the kind of BIOS is cart or cd"),
        }
    }
}

/// A ROM of Atari's.
struct Kind<const SIZE: usize> {
    name: &'static str,
    /// Each revision's name and CRC32, as collections of dumps list it, in the order of the option's choices.
    revisions: [(&'static str, u32); 2],
    values: [&'static str; 2],
    /// What is in an image even if it has been altered.
    mark: fn(&[u8]) -> bool,
}

const BOOT_ROM: Kind<{ BootRom::SIZE }> = Kind {
    name: "boot ROM",
    revisions: [("model K", 0xFB73_1AAA), ("model M", 0xAE25_BDF5)],
    values: ["k", "m"],
    mark: |bytes| bytes.starts_with(FIRST_BYTES),
};
const CD_BIOS: Kind<{ CdBios::SIZE }> = Kind {
    name: "CD BIOS",
    revisions: [("retail", 0x6870_68D5), ("developer", 0x55A0_669C)],
    values: ["retail", "developer"],
    mark: |bytes| bytes.windows(4).any(|long| long == crate::bus::map::BUTCH.to_be_bytes()),
};

/// What the options ask a console to boot from, as far as that could be found.
#[derive(Default)]
pub struct Firmware {
    pub boot_rom: BootRom,
    /// For the boot ROM and for the CD BIOS, the user's file if one is in use.
    pub sources: [Option<Source>; 2],
    /// To be shown to the user.
    pub errors: Vec<BootRomError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub revision: &'static str,
    /// The value of the option that asks for it.
    pub value: &'static str,
    pub path: PathBuf,
    pub crc32: u32,
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Atari's ({}), from {}, CRC32 {:08x}", self.revision, self.path.display(), self.crc32)
    }
}

/// Why the built-in boot runs in place of the one that was chosen.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the {revision} {kind}, so the built-in boot runs: {cause}")]
pub struct BootRomError {
    revision: &'static str,
    kind: &'static str,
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
    #[error("{} is the {} one, and there is no {}", .0.display(), .1, .2)]
    OtherRevision(PathBuf, &'static str, Wanted),
    #[error("{} is a damaged or altered one (CRC32 {:08x}), and there is no {}", .0.display(), .1, .2)]
    Altered(PathBuf, u32, Wanted),
}

#[derive(Clone, Copy, Debug)]
struct Wanted(usize, u32);

impl fmt::Display for Wanted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "file of {} bytes with CRC32 {:08x}", self.0, self.1)
    }
}

/// Looks in the system folder for the images that the options ask for.
pub fn find(folder: Option<&Path>, options: Options) -> Firmware {
    let mut errors = Vec::new();
    let boot = options.boot_rom.and_then(|model| BOOT_ROM.find(folder, model as usize, &mut errors));
    let cd = options.cd_bios.and_then(|edition| CD_BIOS.find(folder, edition as usize, &mut errors));
    let ((boot, boot_source), (cd, cd_source)) = (boot.unzip(), cd.unzip());
    let mut boot_rom = boot.map(|image| BootRom::from_image(&image)).unwrap_or_default();
    boot_rom.cd_bios = cd.map(|image| CdBios::from_image(&image));
    Firmware { boot_rom, sources: [boot_source, cd_source], errors }
}

/// [`find`], but if the options lead to no image of this BIOS, whichever is there.
pub fn find_any(folder: Option<&Path>, options: Options, bios: Bios) -> Firmware {
    let others = match bios {
        Bios::Cart => [Model::K, Model::M].map(|model| Options { boot_rom: Some(model), ..options }),
        Bios::Cd => {
            [Edition::Retail, Edition::Developer].map(|edition| Options { cd_bios: Some(edition), ..options })
        }
    };
    let mut tries = [options].into_iter().chain(others).map(|options| find(folder, options));
    tries.find(|found| found.sources[bios as usize].is_some()).unwrap_or_else(|| find(folder, options))
}

impl<const SIZE: usize> Kind<SIZE> {
    fn find(
        &self,
        folder: Option<&Path>,
        choice: usize,
        errors: &mut Vec<BootRomError>,
    ) -> Option<(Box<[u8; SIZE]>, Source)> {
        let found = folder.ok_or(Cause::NoFolder).and_then(|folder| self.search(folder, choice));
        found
            .map_err(|cause| {
                errors.push(BootRomError { revision: self.revisions[choice].0, kind: self.name, cause })
            })
            .ok()
    }

    fn search(&self, folder: &Path, choice: usize) -> Result<(Box<[u8; SIZE]>, Source), Cause> {
        let wanted = Wanted(SIZE, self.revisions[choice].1);
        let mut paths: Vec<_> = match fs::read_dir(folder) {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => return Err(Cause::Unreadable(folder.to_owned(), error)),
        };
        // The folder is shared with other consoles' files, some of them huge, so only those of the size are read.
        paths.retain(|path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == SIZE as u64));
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
            let Ok(image) = Box::<[u8; SIZE]>::try_from(bytes) else { continue };
            let crc32 = crc32fast::hash(&image[..]);
            match self.revisions.into_iter().find(|&(_, known)| known == crc32) {
                Some((revision, _)) if crc32 == wanted.1 => {
                    return Ok((image, Source { revision, value: self.values[choice], path, crc32 }));
                }
                Some((other, _)) if matches!(cause, Cause::Missing(..)) => {
                    cause = Cause::OtherRevision(path, other, wanted)
                }
                None if (self.mark)(&image[..]) => cause = Cause::Altered(path, crc32, wanted),
                _ => {}
            }
        }
        Err(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(filler: u8) -> [u8; BootRom::SIZE] {
        std::array::from_fn(|at| FIRST_BYTES.get(at).copied().unwrap_or(filler))
    }

    /// Looks for model M, where the images filled with 1 and 2 stand for Atari's.
    fn search_among(files: &[(&str, &[u8])]) -> Result<Vec<u8>, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("a folder")).unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let revisions = [("model K", 1), ("model M", 2)].map(|(name, n)| (name, crc32fast::hash(&image(n))));
        let found = Kind { revisions, ..BOOT_ROM }.search(folder.path(), Model::M as usize);
        found.map(|(image, _)| image.to_vec()).map_err(|cause| cause.to_string())
    }

    #[test]
    fn an_image_is_found_whatever_its_name() {
        let found = search_among(&[("boot_m.rom", &image(1)), ("c", &image(3)), ("notes.txt", &image(2))]);
        assert!(found.unwrap() == image(2));
    }

    #[test]
    fn the_message_names_what_is_there_instead() {
        let message = |bytes| search_among(&[("jag.bin", bytes)]).err().unwrap();
        let (other, altered, foreign) = (image(1), image(3), [0; BootRom::SIZE]);
        assert!(message(&other).contains("jag.bin is the model K one"));
        assert!(message(&altered).contains("jag.bin is a damaged or altered one"));
        assert!(message(&foreign).contains("holds no file of 131072 bytes"));
        assert!(message(&other[..100]).contains("holds no file of 131072 bytes"));
    }

    #[test]
    fn only_ataris_boot_needs_a_folder() {
        assert!(find(None, Options::default()).errors.is_empty());
        let options =
            Options { boot_rom: Some(Model::K), cd_bios: Some(Edition::Retail), ..Options::default() };
        let found = find(None, options);
        assert!(found.boot_rom.is_builtin() && found.boot_rom.cd_bios.is_none());
        assert_eq!(
            found.errors.iter().map(BootRomError::to_string).collect::<Vec<_>>(),
            ["model K boot ROM", "retail CD BIOS"].map(|what| format!(
                "cannot use the {what}, so the built-in boot runs: no system folder is set"
            ))
        );
    }
}
