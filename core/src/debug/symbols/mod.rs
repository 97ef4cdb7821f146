//! What a program's addresses are called, and which lines of source made them. [`crate::io::symbols`] reads that
//! from files.

pub mod frames;
pub(super) mod hardware;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::bus::map::{ADDRESS_MASK, TOM};

/// An address further than this past a label is not named after it.
const REACH: u32 = 0x8000;
/// The same among the chips, where the GPU's 4 KB end and something else begins.
const CHIP_REACH: u32 = 0x1000;

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    values: HashMap<String, u32>,
    labels: BTreeMap<u32, String>,
    /// By first address. Overlays put several at one.
    lines: BTreeMap<u32, Vec<Row>>,
    files: Vec<SourceFile>,
    pub compiled: frames::Compiled,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    /// Its lines, as far as they are known.
    pub text: Vec<String>,
}

/// A line of a file in [`Symbols::files`], counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: usize,
    pub number: u32,
}

#[derive(Clone, Debug)]
struct Row {
    line: SourceLine,
    end: u32,
    first_word: Option<u16>,
}

impl Symbols {
    /// Knows the chips' registers, and nothing of any program.
    pub fn new() -> Self {
        let mut symbols = Self::default();
        for (name, address) in hardware::registers() {
            symbols.add_label(name, address);
        }
        symbols
    }

    /// A name for a place. Of two for one place the later is shown, unless it is a local label.
    pub fn add_label(&mut self, name: &str, address: u32) {
        self.add_constant(name, address);
        if !(name.starts_with('.') && self.labels.contains_key(&address)) {
            self.labels.insert(address, name.to_owned());
        }
    }

    /// A name for a number, which no address is named after.
    pub fn add_constant(&mut self, name: &str, value: u32) {
        self.values.insert(name.to_owned(), value);
    }

    /// Returns the file's number.
    pub fn add_file(&mut self, path: &Path) -> usize {
        self.files.iter().position(|file| file.path == path).unwrap_or_else(|| {
            self.files.push(SourceFile { path: path.to_owned(), text: Vec::new() });
            self.files.len() - 1
        })
    }

    /// `first_word`, if it is known, tells the overlays at an address apart.
    pub fn add_line(&mut self, code: Range<u32>, line: SourceLine, first_word: Option<u16>) {
        if !code.is_empty() {
            self.lines.entry(code.start).or_default().push(Row { line, end: code.end, first_word });
        }
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn files_mut(&mut self) -> &mut [SourceFile] {
        &mut self.files
    }

    /// How many names and lines there are, beside the chips' registers.
    pub fn counts(&self) -> (usize, usize) {
        (self.values.len().saturating_sub(hardware::registers().count()), self.lines.len())
    }

    /// Older C compilers put an underscore before each name.
    pub fn value(&self, name: &str) -> Option<u32> {
        self.values.get(name).or_else(|| self.values.get(&format!("_{name}"))).copied()
    }

    pub fn exactly(&self, address: u32) -> Option<&str> {
        self.labels.get(&address).map(String::as_str)
    }

    /// The last label at or before an address, and its own address.
    pub fn label_before(&self, address: u32) -> Option<(&str, u32)> {
        let (&at, name) = self.labels.range(..=address).next_back()?;
        (address - at < if at < TOM { REACH } else { CHIP_REACH }).then_some((name, at))
    }

    /// The same, passing over local labels.
    pub fn routine(&self, address: u32) -> Option<(&str, u32)> {
        let mut found = self.label_before(address)?;
        while found.0.starts_with('.') {
            found = self.label_before(found.1.checked_sub(1)?)?;
        }
        Some(found)
    }

    /// Such as `main+$1C`, which is also an expression.
    pub fn name(&self, address: u32) -> Option<String> {
        let (name, at) = self.routine(address).filter(|(name, at)| self.value(name) == Some(*at))?;
        Some(if at == address { name.to_owned() } else { format!("{name}+${:X}", address - at) })
    }

    /// Such as `$00401C (main+$1C)`.
    pub fn describe(&self, address: u32) -> String {
        let address = address & ADDRESS_MASK;
        let name = self.name(address).map(|name| format!(" ({name})"));
        format!("${address:06X}{}", name.unwrap_or_default())
    }

    /// The line that made the code at an address. `word_at` reads memory.
    pub fn line_at(&self, address: u32, word_at: impl Fn(u32) -> Option<u16>) -> Option<SourceLine> {
        // Another overlay's instruction may start inside this one's.
        let near = self.lines.range(..=address).rev().take(3);
        let mut rows = near.flat_map(|(&start, rows)| rows.iter().rev().map(move |row| (start, row)));
        let fits = |start, row: &Row| row.first_word.is_none_or(|word| word_at(start) == Some(word));
        rows.find(|&(start, row)| address < row.end && fits(start, row)).map(|(_, row)| row.line)
    }

    /// The first code of a line, or of the next line that has any. `file` is the end of a path.
    pub fn address_of_line(&self, file: &str, number: u32) -> Option<u32> {
        let rows = self.lines.iter().flat_map(|(&start, rows)| rows.iter().map(move |row| (row.line, start)));
        let later =
            rows.filter(|(line, _)| line.number >= number && self.files[line.file].path.ends_with(file));
        later.map(|(line, start)| (line.number, start)).min().map(|(_, start)| start)
    }

    /// Such as `main.s:12`.
    pub fn place(&self, line: SourceLine) -> String {
        format!("{}:{}", self.files[line.file].path.file_name().unwrap_or_default().display(), line.number)
    }

    pub fn text(&self, line: SourceLine) -> Option<&str> {
        self.files[line.file].text.get((line.number as usize).checked_sub(1)?).map(String::as_str)
    }
}
