//! What a save's name says.

use std::path::Path;

use super::ByteOrder;

/// `Game.e2p`, or with the user's word `Game.little.e2p`.
pub struct Name<'a> {
    pub stem: &'a str,
    pub order: Option<ByteOrder>,
    pub extension: &'a str,
}

impl<'a> Name<'a> {
    pub fn of(name: &'a str) -> Self {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let (untagged, tag) = stem.rsplit_once('.').unwrap_or_default();
        let order = tag.parse().ok();
        Self { stem: order.map_or(stem, |_| untagged), order, extension }
    }

    pub fn has_one_of(&self, extensions: &[&str]) -> bool {
        extensions.iter().any(|known| known.eq_ignore_ascii_case(self.extension))
    }

    pub fn with_order(&self, order: &str) -> String {
        format!("{}.{order}.{}", self.stem, if self.extension.is_empty() { "sav" } else { self.extension })
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
