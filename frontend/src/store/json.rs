//! The JSON files that the app keeps. Each says which version of its format it has.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

/// A file written by hand need not have one.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Version {
    version: Option<u32>,
}

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    super::read_text(path)?.map(|text| parse(path, &text)).transpose()
}

/// `path` is only for messages.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let invalid = || format!("{} is not valid", path.display());
    let Version { version } = serde_json::from_str(text).with_context(invalid)?;
    ensure!(version <= Some(VERSION), "{} was written by a newer Onca", path.display());
    serde_json::from_str(text).with_context(invalid)
}

pub fn text(body: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(&Versioned { version: VERSION, body })? + "\n")
}

pub fn write(path: &Path, body: &impl Serialize) -> Result<()> {
    super::write(path, text(body)?.as_bytes())
}
