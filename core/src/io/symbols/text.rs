//! Symbols in text: the maps of rln and of GNU ld, the output of nm, and rmac's listings.

use std::path::Path;

use super::{add_absolute, add_placed};
use crate::debug::{SourceLine, Symbols};

// A listing's columns.
const OFFSET: std::ops::Range<usize> = 7..15;
const CODE: std::ops::Range<usize> = 17..37;
const SOURCE: usize = 40;

fn hex(word: &str) -> Option<u32> {
    u64::from_str_radix(word.trim_start_matches("0x"), 16)
        .ok()
        .filter(|_| word.len() >= 6)
        .map(|value| value as u32)
}

fn is_name(word: &str) -> bool {
    !word.starts_with(|first: char| first.is_ascii_digit())
        && word.chars().all(|letter| letter.is_alphanumeric() || "_.$?".contains(letter))
}

/// Returns whether there were any.
pub fn read(symbols: &mut Symbols, text: &str, path: &Path, entry: u32) -> bool {
    if text.lines().take(8).any(|line| line.contains("RMAC")) {
        listing(symbols, text, path, entry);
        return true;
    }
    let (mut is_absolute, mut found) = (false, false);
    for line in text.lines() {
        if line.trim_end().ends_with("SYMBOLS") {
            is_absolute = line.contains("NON-RELOCATABLE");
        }
        let words: Vec<_> = line.split_whitespace().collect();
        let named: Vec<_> = match words[..] {
            [value, name] | [value, name, "=", ..] if value.starts_with("0x") => {
                vec![(name, value, words.len() > 2)]
            }
            [value, kind, name] if kind.len() == 1 && hex(value).is_some() && hex(name).is_none() => {
                vec![(name, value, kind.eq_ignore_ascii_case("a"))]
            }
            _ => {
                let triples = words.array_windows().filter(|[_, scope, _]| ["G", "L"].contains(scope));
                triples.map(|&[name, _, value]| (name, value, is_absolute)).collect()
            }
        };
        for (name, value, is_absolute) in named {
            if let Some(value) = hex(value).filter(|_| is_name(name) && name != ".") {
                (if is_absolute { add_absolute } else { add_placed })(symbols, name, value);
                found = true;
            }
        }
    }
    found
}

/// A listing gives offsets in sections, even under `.org`, so each run of code is placed by its labels. The listing
/// itself is shown as the source, with its macros and includes opened.
fn listing(symbols: &mut Symbols, text: &str, path: &Path, entry: u32) {
    for line in text.lines().skip_while(|line| line.trim() != "Symbol Table") {
        // What no linker has placed is taken to be a program of one file, with its text first.
        if let [name, value, kind] = line.split_whitespace().collect::<Vec<_>>()[..]
            && let Some(value) = hex(value).filter(|_| symbols.value(name).is_none())
        {
            match kind.as_bytes()[0] {
                b'a' => add_absolute(symbols, name, value),
                b't' => add_placed(symbols, name, entry.wrapping_add(value)),
                _ => {}
            }
        }
    }

    let file = symbols.add_file(path);
    symbols.files_mut()[file].text =
        text.lines().map(|line| line.get(SOURCE..).unwrap_or_default().into()).collect();
    // The address of the next code, if a label has just given it; and otherwise what to add to an offset.
    let (mut label, mut shift) = (None, None);
    for (line, number) in text.lines().zip(1..) {
        let source = line.get(SOURCE..).unwrap_or_default().split(';').next().unwrap_or_default();
        let (name, statement) =
            source.split_once(':').filter(|(name, _)| is_name(name)).unwrap_or(("", source));
        let directive =
            statement.trim_start_matches([':', '.', ' ', '\t']).split_whitespace().next().unwrap_or_default();
        if ["org", "68000", "text", "data", "bss", "abs"].contains(&&*directive.to_lowercase()) {
            (label, shift) = (None, None);
        } else if !name.starts_with('.') {
            label = symbols.value(name).or(label);
        }
        let code = line.get(CODE).unwrap_or_default().trim();
        let Some(offset) = line.get(OFFSET).and_then(hex).filter(|_| !code.is_empty() && !code.contains('='))
        else {
            continue;
        };
        shift = label.take().map(|address: u32| address.wrapping_sub(offset)).or(shift);
        if let Some(start) = shift.map(|shift| offset.wrapping_add(shift)) {
            let first_word = code.get(..4).and_then(|word| u16::from_str_radix(word, 16).ok());
            symbols.add_line(
                start..start.saturating_add(code.len() as u32 / 2),
                SourceLine { file, number },
                first_word,
            );
        }
    }
}
