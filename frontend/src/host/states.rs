//! Save states: the slots and their thumbnails, undoing, and the moment at which a game was left.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use onca_emu::movie::Reel;
use onca_emu::still::Trim;
use onca_emu::{Halted, Runner};

use super::Host;
use crate::store::{self, Slot, images, thumbnail_of};

/// A game that is closed sooner than this was opened by mistake, and must not replace the state that it has.
const FRAMES_BEFORE_AUTOSAVE: u64 = 180;

/// What the last save or load replaced.
pub enum Undo {
    /// A slot's state and thumbnail, each of which may have been missing.
    Save(Slot, [Option<Vec<u8>>; 2]),
    Load(Vec<u8>),
}

/// A state that is on the disk.
pub struct Saved {
    pub thumbnail: PathBuf,
    pub time: SystemTime,
}

impl Host {
    /// The notice that the state is saved comes once it is on the disk.
    pub fn save_state(&mut self, slot: Slot) -> Result<()> {
        let path = self.state_path(slot)?;
        self.disk.wait();
        let replaced = [store::read(&path)?, store::read(&thumbnail_of(&path)).unwrap_or_default()];
        self.write_state(path, Some(format!("Saved to {slot}")))?;
        self.playing()?.undo = Some(Undo::Save(slot, replaced));
        Ok(())
    }

    /// A state that is refused changes nothing.
    pub fn load_state(&mut self, slot: Slot) -> Result<()> {
        self.save_now()?;
        // The state may have been saved a moment ago, and still be on its way.
        self.disk.wait();
        let state = store::read(&self.state_path(slot)?)?.with_context(|| format!("{slot} is empty"))?;
        let before = self.emulator.call(move |runner| {
            let (before, save) = (runner.save_state()?, runner.peek()?.save_ram().to_vec());
            runner.load_state(&state)?;
            // The game may have been played since, in another instance or up to a crash. Nobody who resumes
            // means to give that up.
            if slot == Slot::Auto {
                runner.jaguar()?.save_ram_mut().copy_from_slice(&save);
            }
            anyhow::Ok(before)
        })?;
        self.playing()?.undo = Some(Undo::Load(before.with_context(|| format!("cannot load {slot}"))?));
        self.notices.info(if slot == Slot::Auto { "Resumed".into() } else { format!("Loaded {slot}") });
        Ok(())
    }

    /// What [`Self::undo`] would take back.
    pub fn undoable(&self) -> Option<String> {
        Some(match self.playing.as_ref()?.undo.as_ref()? {
            Undo::Save(slot, _) => format!("the save to {slot}"),
            Undo::Load(_) => "the load".into(),
        })
    }

    pub fn undo(&mut self) -> Result<()> {
        let done = format!("Undid {}", self.undoable().context("there is no save or load to undo")?);
        match self.playing()?.undo.take() {
            Some(Undo::Save(slot, [state, thumbnail])) => {
                let path = self.state_path(slot)?;
                self.disk.run(move |notices| {
                    replace(&path, state, thumbnail).context("the save was not undone")?;
                    notices.info(done);
                    Ok(())
                });
            }
            Some(Undo::Load(state)) => {
                self.emulator.releasing_call(move |runner| runner.load_state(&state))??;
                self.notices.info(done);
            }
            None => {}
        }
        Ok(())
    }

    pub fn saved(&self, slot: Slot) -> Option<Saved> {
        let path = self.state_path(slot).ok()?;
        Some(Saved { time: fs::metadata(&path).ok()?.modified().ok()?, thumbnail: thumbnail_of(&path) })
    }

    /// Keeps the moment at which a game is left, unless it is halted, or that moment is a movie's.
    pub(super) fn autosave(&mut self) -> Result<()> {
        let Some(playing) = self.playing.as_ref().filter(|playing| playing.is_remembered) else {
            return Ok(());
        };
        let (path, first) = (self.folder.state(&playing.key, Slot::Auto), playing.first_serial);
        let is_own = !playing.save.is_borrowed && self.emulator.snapshot().reel != Reel::Playing;
        if !is_own || self.emulator.snapshot().serial < first + FRAMES_BEFORE_AUTOSAVE {
            return Ok(());
        }
        self.write_state(path, None).or_else(|error| if error.is::<Halted>() { Ok(()) } else { Err(error) })
    }

    fn state_path(&self, slot: Slot) -> Result<PathBuf> {
        let key = self.key()?;
        Ok(if slot == Slot::Auto { self.folder.last_left(key) } else { self.folder.state(key, slot) })
    }

    /// One call takes the state and its picture, so that they are of one frame.
    fn write_state(&mut self, path: PathBuf, notice: Option<String>) -> Result<()> {
        let capture =
            |runner: &mut Runner| runner.save_state().map(|state| (state, runner.still(Trim::default())));
        let (state, still) = self.emulator.call(capture)??;
        self.disk.run(move |notices| {
            let thumbnail = still.as_ref().map(images::png).transpose()?;
            replace(&path, Some(state), thumbnail).context("the state was not saved")?;
            notice.into_iter().for_each(|notice| notices.info(notice));
            Ok(())
        });
        Ok(())
    }
}

/// Writes a state and then its thumbnail. One that is not given is removed.
fn replace(path: &Path, state: Option<Vec<u8>>, thumbnail: Option<Vec<u8>>) -> Result<()> {
    [(path, state), (&thumbnail_of(path), thumbnail)].into_iter().try_for_each(|(path, bytes)| match bytes {
        Some(bytes) => store::write(path, &bytes),
        None => match fs::remove_file(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        },
    })
}
