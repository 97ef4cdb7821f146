//! Keeps the default sound device open, whichever that is and however often it comes and goes. Opening one can
//! take a while, so it is done on a thread of its own.

mod stream;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use onca_emu::sound::SoundWriter;

use crate::notice::Notices;
use stream::Stream;

/// How often a stream is checked, or a missing device looked for.
const LOOK: Duration = Duration::from_millis(500);
/// The longest that the app's start or end waits for the device.
const PATIENCE: Duration = Duration::from_secs(1);

/// Plays for as long as it lives. With no device, the game plays on in silence.
pub struct Speaker {
    /// One for each try at opening the device that ended differently from the last, or opened a new stream.
    sounds: Receiver<Option<SoundWriter>>,
    underruns: Arc<AtomicU64>,
    /// Dropped to end the thread.
    keep: Option<Sender<()>>,
}

impl Speaker {
    pub fn start(notices: Notices) -> Result<Self> {
        let ((sender, sounds), (keep, kept)) = (mpsc::channel(), mpsc::channel());
        let underruns = Arc::new(AtomicU64::new(0));
        let counter = underruns.clone();
        let watch = move || {
            let (mut stream, mut silent) = (None, false);
            loop {
                if stream.take_if(|stream: &mut Stream| stream.has_failed()).is_some() {
                    log::warn!("the sound device has failed; opening the default one again");
                }
                match stream.is_none().then(|| Stream::open(counter.clone())) {
                    Some(Ok((opened, sound))) => {
                        stream = Some(opened);
                        sender.send(Some(sound)).ok();
                        if std::mem::take(&mut silent) {
                            notices.info("The sound is back");
                        }
                    }
                    Some(Err(error)) if !std::mem::replace(&mut silent, true) => {
                        notices.error(error.context("playing without sound"));
                        sender.send(None).ok();
                    }
                    _ => {}
                }
                if kept.recv_timeout(LOOK) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        };
        thread::Builder::new().name("speaker".into()).spawn(watch).context("cannot start a thread")?;
        Ok(Self { sounds, underruns, keep: Some(keep) })
    }

    /// Waits for the first try, so that a game's first notes are not lost.
    pub fn first_sound(&self) -> Option<SoundWriter> {
        self.sounds.recv_timeout(PATIENCE).ok()?
    }

    /// Where sound must go from now on, if that has changed.
    pub fn new_sound(&self) -> Option<SoundWriter> {
        self.sounds.try_iter().last()?
    }

    /// How often the system has run the callback too late.
    pub fn underruns(&self) -> u64 {
        self.underruns.load(Ordering::Relaxed)
    }
}

impl Drop for Speaker {
    /// Waits for the stream to close, but not for a sound server that has hung.
    fn drop(&mut self) {
        self.keep = None;
        while self.sounds.recv_timeout(PATIENCE).is_ok() {}
    }
}
