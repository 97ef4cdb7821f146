//! The settings in force: the command line's, then the game's own, then those for all games, then the defaults.
//!
//! They are kept as the JSON that the file holds. So only what the player has changed is written, and keys that a
//! newer Onca wrote survive.

pub mod config;
pub mod table;

use std::path::Path;

use anyhow::{Context, Result};
use onca_core::Options;
use onca_core::options::{DEFINITIONS, Definition};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::bindings::Bindings;
use crate::notice::Notices;
use crate::store::{Folder, json};
pub use config::Config;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    All,
    /// The game that is running.
    Game,
}

/// One change to the settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub scope: Scope,
    /// The names that lead to it in the file, with dots between them.
    pub key: String,
    /// `None` erases it, so that the wider scope or the default shows through.
    pub value: Option<Value>,
}

/// A [`Change`] as the file must have it: its key from the top, and its value.
pub type Edit = (String, Option<Value>);

#[derive(Clone)]
pub struct Settings {
    pub config: Config,
    /// What the keys and buttons do, for each [`Scope`].
    bindings: [Bindings; 2],
    /// Every setting's value, likewise.
    values: [Value; 2],
    saved: Value,
    /// For this run only.
    overrides: Value,
    game: Option<String>,
}

impl Change {
    pub fn set(scope: Scope, key: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { scope, key: key.into(), value: Some(value.into()) }
    }

    pub fn reset(scope: Scope, key: impl Into<String>) -> Self {
        Self { scope, key: key.into(), value: None }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(json!({}), json!({}), None).expect("nothing is set, so nothing is wrong")
    }
}

impl Settings {
    /// What is wrong with the file is reported, and defaults take its place. `options` are the command line's.
    pub fn read(folder: &Folder, options: &[(String, String)], notices: &Notices) -> Self {
        let path = folder.config();
        let read = read_tree(&path).and_then(|saved| Self::of(saved, json!({}), None));
        let mut settings = read.unwrap_or_else(|error| {
            notices.error(error.context("using the default settings"));
            Self::default()
        });
        for (key, value) in &settings.config.options {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if let Err(error) = Options::default().set(key, &text) {
                log::warn!("{}: {error}", path.display());
            } else if !value.is_string() {
                log::warn!("{}: the value of {key} is ignored until it is in quotes", path.display());
            }
        }
        options.iter().for_each(|(key, value)| settings.insist(&format!("options.{key}"), value.as_str()));
        settings
    }

    /// Sets a valid value for this run only.
    pub fn insist(&mut self, key: &str, value: impl Into<Value>) {
        put(&mut self.overrides, key, Some(value.into()));
        self.choose_game(self.game.clone());
    }

    pub fn choose_game(&mut self, key: Option<String>) {
        *self =
            Self::of(self.saved.clone(), self.overrides.clone(), key).expect("every layer has been checked");
    }

    /// Returns what to [`write`]. One that is refused changes nothing.
    pub fn apply(&mut self, change: Change) -> Result<Edit> {
        let (mut saved, mut overrides) = (self.saved.clone(), self.overrides.clone());
        let key = self.key_in_file(change.scope, &change.key).context("no game is running")?;
        put(&mut saved, &key, change.value.clone());
        put(&mut overrides, &change.key, None);
        *self = Self::of(saved, overrides, self.game.clone()).with_context(|| format!("cannot set {key}"))?;
        Ok((key, change.value))
    }

    /// A setting as it is seen from this scope.
    pub fn get(&self, scope: Scope, key: &str) -> &Value {
        find(&self.values[scope as usize], key).unwrap_or(&Value::Null)
    }

    /// Whether this scope has a value of its own for it.
    pub fn is_set(&self, scope: Scope, key: &str) -> bool {
        self.key_in_file(scope, key).is_some_and(|key| find(&self.saved, &key).is_some())
    }

    /// The scope in which a change would be felt now.
    pub fn scope_of(&self, key: &str) -> Scope {
        if self.is_set(Scope::Game, key) { Scope::Game } else { Scope::All }
    }

    /// With no game, [`Scope::Game`] has those for all games.
    pub fn bindings(&self, scope: Scope) -> &Bindings {
        &self.bindings[scope as usize]
    }

    /// The value of one core option.
    pub fn value(&self, definition: &Definition) -> &str {
        chosen(definition, &self.config)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        for definition in DEFINITIONS {
            options.set(definition.key, self.value(definition)).expect("the core has taken the value before");
        }
        options
    }

    fn key_in_file(&self, scope: Scope, key: &str) -> Option<String> {
        match scope {
            Scope::All => Some(key.to_owned()),
            Scope::Game => Some(format!("games.{}.{key}", self.game.as_ref()?)),
        }
    }

    fn of(saved: Value, overrides: Value, game: Option<String>) -> Result<Self> {
        let own = game.as_ref().and_then(|key| saved["games"].get(key));
        let [all, config] = [None, own].map(|own| {
            let mut tree = json!({});
            [Some(&saved), own, Some(&overrides)]
                .into_iter()
                .flatten()
                .for_each(|layer| lay(&mut tree, layer));
            Config::deserialize(tree)
        });
        let (all, config) = (all?, config?);
        let bindings = [&all, &config].map(|config| Bindings::new(&config.controls));
        Ok(Self { bindings, values: [values(&all)?, values(&config)?], config, saved, overrides, game })
    }
}

/// Makes changes to the file as it is now. So edits by hand or by another instance are kept, and a file that cannot
/// be read is left alone.
pub fn write(path: &Path, changes: Vec<Edit>) -> Result<()> {
    let mut tree = read_tree(path)?;
    changes.into_iter().for_each(|(key, value)| put(&mut tree, &key, value));
    put(&mut tree, "version", None);
    json::write(path, &tree)
}

fn read_tree(path: &Path) -> Result<Value> {
    let Some(text) = crate::store::read_text(path)? else { return Ok(json!({})) };
    // From the text, because only then does an error have its line.
    json::parse::<Config>(path, &text)?;
    json::parse(path, &text)
}

/// A core option's value. One that the core refuses counts as the default.
fn chosen<'a>(definition: &Definition, config: &'a Config) -> &'a str {
    let wanted = config.options.get(definition.key).and_then(Value::as_str);
    wanted
        .filter(|wanted| Options::default().set(definition.key, wanted).is_ok())
        .unwrap_or(definition.choices[0].value)
}

fn values(config: &Config) -> Result<Value> {
    let mut values = serde_json::to_value(config)?;
    for definition in DEFINITIONS {
        values["options"][definition.key] = chosen(definition, config).into();
    }
    Ok(values)
}

fn find<'a>(tree: &'a Value, key: &str) -> Option<&'a Value> {
    key.split('.').try_fold(tree, Value::get)
}

/// Sets or erases a value. An object that this leaves empty goes too.
fn put(tree: &mut Value, key: &str, value: Option<Value>) {
    if !tree.is_object() {
        *tree = json!({});
    }
    let Value::Object(object) = tree else { return };
    match (key.split_once('.'), value) {
        (None, Some(value)) => _ = object.insert(key.to_owned(), value),
        (None, None) => _ = object.remove(key),
        (Some((first, rest)), value) => {
            put(object.entry(first).or_insert(Value::Null), rest, value);
            object.retain(|name, inner| name != first || *inner != json!({}));
        }
    }
}

fn lay(tree: &mut Value, layer: &Value) {
    match (tree, layer) {
        (Value::Object(tree), Value::Object(layer)) => {
            layer.iter().for_each(|(key, value)| lay(tree.entry(key).or_insert(Value::Null), value));
        }
        (tree, _) => *tree = layer.clone(),
    }
}

#[cfg(test)]
mod tests;
