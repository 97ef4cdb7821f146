//! A game's own save: restoring it, writing it as it changes, and exchanging it with other programs.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use onca_core::io::saves::{self, ByteOrder, Fault, ImportError, Imported};
use onca_emu::Runner;

use super::Host;
use crate::game::Game;
use crate::store;

pub const AUTOSAVE_PERIOD: Duration = Duration::from_secs(5);

pub struct Save {
    path: PathBuf,
    /// As it was last loaded or sent to the disk. A game that never saves gets no file.
    stored: Vec<u8>,
    /// The file is there but could not be read. It may be someone's only copy, so it is never replaced.
    protected: bool,
    /// The console holds a movie's save, which must not replace the player's.
    pub is_borrowed: bool,
    /// The copy that has been asked of the console. There is never more than one.
    awaited: Option<Receiver<Result<Vec<u8>>>>,
}

/// What a game has saved before, read on the caller's thread and put in the console on the other.
pub struct Earlier {
    path: PathBuf,
    own: Result<Option<Vec<u8>>>,
    foreign: Option<Imported>,
}

impl Earlier {
    /// Also returns what the player should be told.
    pub fn put_in(self, memory: &mut [u8]) -> (Save, Result<Option<String>>) {
        let Self { path, own, foreign } = self;
        let restored = own.and_then(|own| {
            restore(memory, &own.unwrap_or_default())
                .with_context(|| format!("cannot use {}", path.display()))
        });
        let save = Save {
            path,
            stored: memory.to_vec(),
            protected: restored.is_err(),
            is_borrowed: false,
            awaited: None,
        };
        let imported = foreign.inspect(|foreign| foreign.put_in(memory)).map(|foreign| imported(&foreign));
        (save, restored.context("playing without saving").map(|()| imported))
    }
}

impl Save {
    /// The file to write, if the save has changed.
    fn change_to(&mut self, bytes: Vec<u8>) -> Result<Option<(PathBuf, Vec<u8>)>> {
        // A copy that is still awaited is older than this one, and must not be written after it.
        self.awaited = None;
        if bytes == self.stored || self.is_borrowed {
            return Ok(None);
        }
        self.stored = bytes;
        ensure!(
            !self.protected,
            "the game was not saved, so as to keep the unreadable {}",
            self.path.display()
        );
        Ok(Some((self.path.clone(), self.stored.clone())))
    }
}

impl Host {
    /// Replaces the running game's save and restarts it. What it had saved before is kept in a file of its own.
    pub fn import_save(&mut self, path: &Path, order: Option<ByteOrder>) -> Result<()> {
        self.question = None;
        ensure!(!self.playing()?.save.is_borrowed, "a movie has been played, so open the game again first");
        ensure!(self.foreign_disc()?.is_none(), "another game's disc is in the drive");
        let old = self.emulator.call(copy_save)??;
        let Some(foreign) = self.unless_unclear(saves::import(path, old.len(), order))? else {
            return Ok(());
        };
        let mut notice = imported(&foreign);
        if self.keeps_saves && !saves::is_blank(&old) {
            let key = self.playing()?.key.clone();
            let backup = self.folder.unused_backup(&key);
            store::write(&backup, &old).context("nothing was imported, as the old save could not be kept")?;
            notice += &format!(". The old one is now {}", backup.display());
        }
        self.emulator.releasing_call(move |runner| {
            runner.jaguar().map(|jaguar| {
                foreign.put_in(jaguar.save_ram_mut());
                jaguar.reset();
            })
        })??;
        self.notices.info(notice);
        self.save_now()
    }

    /// Writes the save as Virtual Jaguar would.
    pub fn export_save(&mut self, path: PathBuf) -> Result<()> {
        let save = self.emulator.call(copy_save)??;
        ensure!(!saves::is_blank(&save), "this game has saved nothing yet");
        self.disk.run(move |notices| {
            store::write(&path, saves::used_part(&save)).context("the save was not exported")?;
            notices.info(format!("Exported the save to {}", path.display()));
            Ok(())
        });
        Ok(())
    }

    /// A game with no save of its own looks for another program's.
    pub(super) fn earlier_save(&mut self, game: &Game, key: &str) -> Earlier {
        let path = self.folder.save(key);
        let own = if self.keeps_saves { self.unwritten.read(&path) } else { Ok(None) };
        let beside = game
            .namesake
            .as_deref()
            .or(game.path.as_deref())
            .filter(|_| self.keeps_saves && matches!(own, Ok(None)));
        let found =
            beside.and_then(|file| saves::find(file, &game.content, path.parent(), saves::EXTENSIONS));
        self.question = None;
        let foreign = found.and_then(|found| {
            self.unless_unclear(found).unwrap_or_else(|error| {
                self.notices.error(error.into());
                None
            })
        });
        Earlier { path, own, foreign }
    }

    /// Every few seconds, writes the save if it has changed, and any that could not be written before.
    pub(super) fn tend_save(&mut self, now: Instant) {
        let Some(save) = self.playing.as_mut().map(|playing| &mut playing.save) else {
            if now >= self.next_autosave {
                self.next_autosave = now + AUTOSAVE_PERIOD;
                let unwritten = self.unwritten.clone();
                self.disk.run(move |_| unwritten.flush());
            }
            return;
        };
        if save.awaited.is_none() && now >= self.next_autosave {
            self.next_autosave = now + AUTOSAVE_PERIOD;
            save.awaited = Some(self.emulator.request(copy_save));
        }
        if let Some(copy) = save.awaited.as_ref().and_then(|reply| reply.try_recv().ok()) {
            save.awaited = None;
            copy.and_then(|copy| self.queue_save(copy)).unwrap_or_else(|error| self.notices.error(error));
        }
    }

    /// A save that fails is only reported, since it must not hold up what the player asked for.
    pub(super) fn save_now(&mut self) -> Result<()> {
        let copy = self.emulator.call(copy_save)??;
        self.queue_save(copy).unwrap_or_else(|error| self.notices.error(error));
        Ok(())
    }

    /// Writes a game's last save, and returns once everything is on the disk.
    pub(super) fn finish_save(&mut self, mut save: Save, bytes: Vec<u8>) -> Result<()> {
        self.disk.wait();
        let changed = save.change_to(bytes)?.filter(|_| self.keeps_saves);
        changed.into_iter().for_each(|(path, bytes)| self.unwritten.add(path, bytes));
        self.unwritten.flush()
    }

    fn queue_save(&mut self, bytes: Vec<u8>) -> Result<()> {
        let changed = self.playing()?.save.change_to(bytes)?.filter(|_| self.keeps_saves);
        let unwritten = self.unwritten.clone();
        self.disk.run(move |_| {
            changed.into_iter().for_each(|(path, bytes)| unwritten.add(path, bytes));
            unwritten.flush()
        });
        Ok(())
    }

    /// A byte order that cannot be told is left as a question for the player.
    fn unless_unclear(
        &mut self,
        save: Result<Imported, ImportError>,
    ) -> Result<Option<Imported>, ImportError> {
        match save {
            Err(error @ ImportError { fault: Fault::UnknownOrder(..), .. }) => {
                self.question = Some(error);
                Ok(None)
            }
            save => save.map(Some),
        }
    }
}

fn imported(save: &Imported) -> String {
    format!("Imported the save from {}", save.name)
}

fn copy_save(runner: &mut Runner) -> Result<Vec<u8>> {
    Ok(runner.peek()?.save_ram().to_vec())
}

/// A shorter file, such as the 128 bytes that most cartridges use, goes at the start.
fn restore(memory: &mut [u8], saved: &[u8]) -> Result<()> {
    let room = memory.len();
    let start = memory.get_mut(..saved.len());
    start.with_context(|| format!("it is larger than this game's {room} bytes"))?.copy_from_slice(saved);
    Ok(())
}
