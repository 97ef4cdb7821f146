//! Reads a program's symbols and source lines: from the program itself, and from the files that its tools left.

mod dwarf;
mod tables;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use super::content::MAX_BUNDLE_SIZE;
use super::folder_of;
use crate::debug::Symbols;

/// What is looked for beside a program, under its own name. A listing comes last, as it leans on the others.
const COMPANIONS: [&str; 6] = ["elf", "cof", "abs", "map", "sym", "lst"];
const MOST_SOURCE_BYTES: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
#[error("cannot read symbols from {}: {cause}", .path.display())]
pub struct SymbolError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is not a regular file of at most {} MB", .0 >> 20)]
    Size(u64),
    #[error("its symbol table is cut short or damaged")]
    Damaged,
    #[error(transparent)]
    Elf(#[from] object::Error),
    #[error("its DWARF is damaged: {0}")]
    Dwarf(#[from] gimli::Error),
    #[error("it is not a COFF, ABS or ELF file, a linker's map or a listing of rmac's")]
    Unrecognised,
}

/// The symbols of the program at `path`, which starts at `entry`, with those of the `extra` files. A file that
/// cannot be read adds an error, and nothing else.
pub fn find(path: &Path, entry: u32, extra: &[PathBuf]) -> (Symbols, Vec<SymbolError>) {
    let (mut symbols, mut errors) = (Symbols::new(), Vec::new());
    let companions = COMPANIONS.map(|extension| path.with_extension(extension));
    let found =
        [path].into_iter().chain(companions.iter().map(PathBuf::as_path).filter(|each| *each != path));
    for (path, is_named) in found.map(|path| (path, false)).chain(extra.iter().map(|path| (&**path, true))) {
        let (names, lines) = symbols.counts();
        // Another build of a program, as another kind of file, may lie beside it. Its own tables are the truth.
        let is_listing = path.extension().is_some_and(|extension| extension == "lst");
        if !is_named && if is_listing { lines > 0 } else { names > 0 } {
            continue;
        }
        let mut more = symbols.clone();
        match read(path, MAX_BUNDLE_SIZE).and_then(|bytes| add(&mut more, &bytes, path, entry)) {
            Ok(()) => symbols = more,
            Err(Cause::Io(_) | Cause::Size(_) | Cause::Unrecognised) if !is_named => {}
            Err(cause) => errors.push(SymbolError { path: path.to_owned(), cause }),
        }
    }
    for file in symbols.files_mut().iter_mut().filter(|file| file.text.is_empty()) {
        // A program that was built elsewhere may have its sources beside it.
        let beside = [file.path.as_os_str(), file.path.file_name().unwrap_or_default()];
        let bytes =
            beside.into_iter().find_map(|name| read(&folder_of(path).join(name), MOST_SOURCE_BYTES).ok());
        file.text = decode(&bytes.unwrap_or_default()).lines().map(str::to_owned).collect();
    }
    (symbols, errors)
}

fn read(path: &Path, most: u64) -> Result<Vec<u8>, Cause> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() && metadata.len() <= most { Ok(fs::read(path)?) } else { Err(Cause::Size(most)) }
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn add(symbols: &mut Symbols, bytes: &[u8], path: &Path, entry: u32) -> Result<(), Cause> {
    match bytes {
        [0x01, 0x50, ..] => tables::coff(symbols, bytes).ok_or(Cause::Damaged),
        [0x60, 0x1B, ..] => tables::abs(symbols, bytes).ok_or(Cause::Damaged),
        [0x7F, b'E', b'L', b'F', ..] => dwarf::elf(symbols, bytes),
        _ => {
            // A cartridge is not worth reading as text. Its header has zeros, or blank bytes.
            let is_text = !decode(&bytes[..bytes.len().min(4096)]).contains('\0')
                && !bytes.windows(4).take(4096).any(|run| run == [0xFF; 4]);
            (is_text && text::read(symbols, &decode(bytes), path, entry)).ok_or(Cause::Unrecognised)
        }
    }
}

/// For a symbol that belongs to no section. The GPU's and the DSP's labels are such, and so are all equates.
fn add_absolute(symbols: &mut Symbols, name: &str, value: u32) {
    use crate::debug::Processor;
    // Of two names for a place in local RAM, an equate such as G_RAM must not hide the label.
    let is_label = Processor::at(value) != Processor::Cpu && value >> 24 == 0;
    let is_shouted = name == name.to_uppercase() && symbols.exactly(value).is_some();
    if is_label && !is_shouted { symbols.add_label(name, value) } else { symbols.add_constant(name, value) }
}

/// For a symbol in a section. Linkers mark the sections' ends, which are the starts of other things.
fn add_placed(symbols: &mut Symbols, name: &str, address: u32) {
    const ENDS: [&str; 7] = ["_TEXT_E", "_DATA_E", "_BSS_E", "_end", "_edata", "_etext", "__bss_start"];
    if ENDS.contains(&name) {
        symbols.add_constant(name, address);
    } else if !name.is_empty() {
        symbols.add_label(name, address);
    }
}
