//! Saves on their way to the disk. One that cannot be written waits here, however many games are opened meanwhile.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};

/// A handle that the disk thread's jobs share.
#[derive(Clone, Default)]
pub struct Unwritten(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

impl Unwritten {
    /// A save's newest bytes, or `None` if it has never been made.
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.saves().get(path).map_or_else(|| super::read(path), |save| Ok(Some(save.clone())))
    }

    pub fn add(&self, path: PathBuf, save: Vec<u8>) {
        self.saves().insert(path, save);
    }

    /// Writes every save that can be written, and keeps the others.
    pub fn flush(&self) -> Result<()> {
        let mut outcome = Ok(());
        self.saves()
            .retain(|path, save| super::write(path, save).map_err(|error| outcome = Err(error)).is_err());
        outcome.context("the game was not saved")
    }

    /// The last resort, at exit: what still cannot be written goes to the system's temporary folder.
    pub fn rescue(&self) -> Result<()> {
        let Err(error) = self.flush() else { return Ok(()) };
        let copy = |(path, save): (PathBuf, Vec<u8>)| {
            let mut file = tempfile::Builder::new().prefix("onca-").suffix(".srm").tempfile()?;
            file.write_all(&save)?;
            anyhow::Ok(format!("Copy {} to {}", file.keep()?.1.display(), path.display()))
        };
        let advice = |save| copy(save).unwrap_or_else(|error| format!("No copy could be kept: {error}"));
        let advice: Vec<_> = std::mem::take(&mut *self.saves()).into_iter().map(advice).collect();
        bail!("{error:#}. {}", advice.join(". "))
    }

    fn saves(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
