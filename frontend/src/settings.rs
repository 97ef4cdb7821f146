//! The settings in force: the command line's, then `config.json`'s, then the defaults.

use onca_core::Options;
use onca_core::options::{DEFINITIONS, Definition};

use crate::notice::Notices;
use crate::store::{Config, Folder, Setting};

pub struct Settings {
    /// What the file said, with the command line's options on top. It is never written back as a whole, so
    /// those last for this run only.
    pub config: Config,
}

impl Settings {
    /// What is wrong with the file is reported, and defaults take its place.
    pub fn read(folder: &Folder, overrides: &[(String, String)], notices: &Notices) -> Self {
        let path = folder.config();
        let mut config = Config::read(&path).unwrap_or_else(|error| {
            notices.error(error.context("using the default settings"));
            Config::default()
        });
        for (key, value) in &config.options {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if let Err(error) = Options::default().set(key, &text) {
                log::warn!("{}: {error}", path.display());
            }
        }
        config.options.extend(overrides.iter().map(|(key, value)| (key.clone(), value.as_str().into())));
        Self { config }
    }

    /// The value of one core option. One that is not among its choices counts as the default.
    pub fn value(&self, definition: &Definition) -> &'static str {
        let wanted = self.config.options.get(definition.key);
        let choice =
            definition.choices.iter().find(|choice| wanted.is_some_and(|wanted| wanted == choice.value));
        choice.unwrap_or(&definition.choices[0]).value
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        for definition in DEFINITIONS {
            options.set(definition.key, self.value(definition)).expect("the value is one of the table's own");
        }
        options
    }

    /// Whether making this change would change nothing.
    pub fn has(&self, setting: Setting) -> bool {
        if let Setting::Option { key, value } = setting {
            return DEFINITIONS
                .iter()
                .any(|definition| definition.key == key && self.value(definition) == value);
        }
        let mut changed = self.config.clone();
        changed.apply(setting);
        changed == self.config
    }
}
