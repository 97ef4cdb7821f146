//! The thread that writes files, so that a slow disk holds up neither the game nor the window.

use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result};

use crate::notice::Notices;

type Job = Box<dyn FnOnce(&Notices) -> Result<()> + Send>;

pub struct Disk(Sender<Job>);

impl Disk {
    pub fn start(notices: Notices) -> Result<Self> {
        let (sender, jobs) = mpsc::channel::<Job>();
        let work = move || {
            for job in jobs {
                job(&notices).unwrap_or_else(|error| notices.error(error));
            }
        };
        thread::Builder::new().name("disk".into()).spawn(work).context("cannot start a thread")?;
        Ok(Self(sender))
    }

    /// Runs a job after all earlier ones. Its error becomes a notice.
    pub fn run(&self, job: impl FnOnce(&Notices) -> Result<()> + Send + 'static) {
        self.0.send(Box::new(job)).expect("the thread runs for as long as its sender lives");
    }

    /// Waits until every job so far is done.
    pub fn wait(&self) {
        let (done, wait) = mpsc::channel();
        self.run(move |_| Ok(done.send(())?));
        wait.recv().ok();
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.wait();
    }
}
