//! Lines of source, and where they came from.

use std::sync::Arc;

use crate::Error;

/// A line of a file. The first is line 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Arc<str>,
    pub line: usize,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    /// The line itself, or the outermost macro call that led to it.
    pub site: Location,
    /// The line within a macro's body.
    pub in_macro: Option<Location>,
}

impl Place {
    pub fn in_file(site: Location) -> Self {
        Self { site, in_macro: None }
    }

    pub fn error(&self, cause: String) -> Error {
        let cause = match &self.in_macro {
            Some(body) => format!("{cause} (in the macro at {body})"),
            None => cause,
        };
        Error { location: self.site.clone(), cause }
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub place: Place,
}

/// Splits a file into lines, whatever their endings, and drops a byte order mark.
pub fn lines(file: &str, text: &str) -> Vec<Line> {
    let file: Arc<str> = file.into();
    let texts = text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r'));
    let place = |line| Place::in_file(Location { file: file.clone(), line });
    texts
        .zip(1..)
        .map(|(text, line)| Line { text: without_comment(text).to_owned(), place: place(line) })
        .collect()
}

fn without_comment(text: &str) -> &str {
    let end = if text.starts_with('*') {
        Some(0)
    } else {
        unquoted(text).find(|&(_, c)| c == ';').map(|(at, _)| at)
    };
    text[..end.unwrap_or(text.len())].trim()
}

/// The characters outside quotes, with their offsets.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    text.char_indices().filter(move |&(_, c)| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            None => return true,
            Some(_) if escaped => escaped = false,
            Some(open) if c == open => quote = None,
            Some(_) => escaped = c == '\\',
        }
        false
    })
}
