//! The running game's cheats, and their file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use onca_core::cheats::Cheat;

use super::Host;
use crate::cheats::{self, Edit, Entry, List};
use crate::store::{self, json};

#[derive(Default)]
pub struct Cheats {
    list: List,
    /// The command line's, which are never saved.
    passing: Vec<Cheat>,
    /// The file could not be read, so it is not replaced.
    protected: bool,
}

impl Host {
    pub fn cheats(&self) -> &[Entry] {
        self.playing.as_ref().map_or(&[], |playing| &playing.cheats.list.cheats)
    }

    pub fn edit_cheats(&mut self, edit: Edit) -> Result<()> {
        let path = self.folder.cheats(self.key()?);
        let cheats = &mut self.playing()?.cheats;
        ensure!(!cheats.protected, "mend or delete {}, and open the game again", path.display());
        cheats.list.edit(edit)?;
        let list = cheats.list.clone();
        self.disk.run(move |_| json::write(&path, &list).context("the cheats were not saved"));
        self.send_cheats()
    }

    pub fn import_cheats(&mut self, path: &Path) -> Result<()> {
        let text = store::read_text(path)?.context("there is no such file");
        let new = text.and_then(|text| cheats::parse_cht(&text));
        let before = self.cheats().len();
        self.edit_cheats(Edit::Add(new.with_context(|| format!("cannot import {}", path.display()))?))?;
        self.notices.info(format!("Added {} cheats, switched off", self.cheats().len() - before));
        Ok(())
    }

    /// These last until the game is closed.
    pub fn add_passing_cheats(&mut self, cheats: &[Cheat]) -> Result<()> {
        self.playing()?.cheats.passing.extend_from_slice(cheats);
        self.send_cheats()
    }

    pub(super) fn saved_cheats(&self, key: &str) -> Cheats {
        match if self.keeps_saves { json::read(&self.folder.cheats(key)) } else { Ok(None) } {
            Ok(list) => Cheats { list: list.unwrap_or_default(), ..Cheats::default() },
            Err(error) => {
                self.notices.error(error.context("playing without cheats"));
                Cheats { protected: true, ..Cheats::default() }
            }
        }
    }

    fn send_cheats(&mut self) -> Result<()> {
        let cheats = self.playing()?.cheats.in_force();
        self.emulator.send(|runner| runner.set_cheats(cheats));
        Ok(())
    }
}

impl Cheats {
    pub fn in_force(&self) -> Vec<Cheat> {
        self.list.enabled().chain(self.passing.iter().cloned()).collect()
    }
}
