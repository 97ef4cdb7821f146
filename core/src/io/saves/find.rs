//! Finds the save that another program made for a game, under the name that it gave it.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use super::name::{Name, name_of};
use super::{CD_SAVE, Fault, ImportError, Imported, import, is_blank};
use crate::Content;
use crate::cart::Eeprom;
use crate::io::folder_of;

/// Looks beside the game and in `folder`, for a game that has no save yet. `extensions` are some of
/// [`super::EXTENSIONS`].
pub fn find(
    game: &Path,
    content: &Content,
    folder: Option<&Path>,
    extensions: &[&str],
) -> Option<Result<Imported, ImportError>> {
    let (game_stem, rom) = (game.file_stem()?.to_string_lossy(), &content.rom);
    let is_disc = content.discs.is_some();
    let by_rx =
        LazyCell::new(|| if is_disc { "cdrom".into() } else { format!("{:08X}", crc32fast::hash(rom)) });
    let by_bigpemu = LazyCell::new(|| format!("game{:016X}_eeprom", fnv_1a(rom)));
    let is_this_games = |path: &PathBuf| {
        let name = name_of(path);
        let name = Name::of(&name);
        let is = |wanted: &str| name.stem.eq_ignore_ascii_case(wanted);
        name.has_one_of(extensions)
            && (is(&game_stem)
                || name.has_one_of(&["eeprom"]) && is(&by_rx)
                || name.has_one_of(&["bigpeep"]) && is(&by_bigpemu))
    };
    let folders = [Some(folder_of(game)), folder].into_iter().flatten();
    let entries = folders.flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(is_this_games).collect();
    // Some programs leave an empty file for a game that has not saved.
    paths.retain(|path| !path.metadata().is_ok_and(|file| file.len() == 0));
    paths.sort();
    paths.dedup();
    // A copy that gives the order stands for its original.
    let gives_order = |path: &&PathBuf| Name::of(&name_of(path)).order.is_some();
    let copies: Vec<_> = paths.iter().filter(gives_order).map(|path| path.extension()).collect();
    let chosen = paths.iter().filter(|path| gives_order(path) || !copies.contains(&path.extension()));
    gather(chosen, if is_disc { CD_SAVE } else { Eeprom::SIZE }).transpose()
}

/// A CD game's chips can be in a file each.
fn gather<'a>(
    paths: impl Iterator<Item = &'a PathBuf>,
    room: usize,
) -> Result<Option<Imported>, ImportError> {
    let mut all: Option<Imported> = None;
    for path in paths {
        let mut save = import(path, room, None)?;
        save.chips.retain(|_, chip| !is_blank(chip));
        match &mut all {
            _ if save.chips.is_empty() => {}
            None => all = Some(save),
            Some(all) => {
                if save
                    .chips
                    .iter()
                    .any(|(offset, chip)| all.chips.get(offset).is_some_and(|had| had != chip))
                {
                    return Err(ImportError { path: path.clone(), fault: Fault::Rival(all.name.clone()) });
                }
                all.name += &format!(" and {}", save.name);
                all.chips.extend(save.chips);
            }
        }
    }
    Ok(all)
}

/// By the tools that others have written for its saves, this is how BigPEmu names a game.
fn fnv_1a(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}
