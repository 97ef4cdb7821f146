//! The handle through which the rest of the app commands the emulation thread and hears from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use triple_buffer::{Input, triple_buffer};

use crate::input::{self, PadWriter};
use crate::lanes::{self, Lane, Lanes, Server};
use crate::pacing::Beat;
use crate::{Event, Frame, Runner, Snapshot, Timing, news};

/// How often a waiting call looks round.
const GLANCE: Duration = Duration::from_millis(16);
/// The most that one glance counts for, so that a process that was suspended does not wake to give its core up.
const LONGEST_GLANCE: Duration = Duration::from_millis(100);

/// Where the frames run. Both drivers run the same step, and give the same output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Threaded,
    /// On the caller's thread: commands run at once, and frames in [`Emulator::pump`].
    Inline,
}

/// How long a call may take before the core is given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    Playing,
    Quitting,
}

/// The emulation thread has hung or died. Nothing more is run on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the emulation thread has stopped answering")]
pub struct Wedged;

/// A halt has kept a call from starting, and it never will; or has cut an advance short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the console is halted in the middle of a frame; F9 continues")]
pub struct Halted;

/// Is told how long a call has waited so far, and keeps the app alive meanwhile.
type Attendant = Box<dyn FnMut(Duration) -> Patience>;

pub struct Emulator {
    pub pads: PadWriter,
    beats: Input<Option<Beat>>,
    news: news::Reader,
    lanes: Lanes,
    place: Place,
    attendant: Option<Attendant>,
    patience: Patience,
    /// What is left of an advance.
    owed: u64,
}

enum Place {
    Thread(JoinHandle<()>),
    Inline(Box<Server>),
    Stopped,
    Abandoned,
}

/// What a call does about a halt.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AtHalt {
    GiveUp,
    Release,
    Run,
}

impl Emulator {
    pub fn start(driver: Driver) -> Self {
        let ((pads, pad_reader), (writer, news)) = (input::channel(), news::channel());
        let (beats, beat_reader) = triple_buffer(&None);
        let (lanes, server) = lanes::open(Runner::new(writer, pad_reader, beat_reader));
        let place = match driver {
            Driver::Threaded => spawn(server),
            Driver::Inline => Place::Inline(server),
        };
        Self { pads, beats, news, lanes, place, attendant: None, patience: Patience::Playing, owed: 0 }
    }

    /// `attendant` is run every few milliseconds while a call waits.
    pub fn attend_with(&mut self, attendant: impl FnMut(Duration) -> Patience + 'static) {
        self.attendant = Some(Box::new(attendant));
    }

    /// From now on, calls wait only as long as a quit may take.
    pub fn hurry(&mut self) {
        self.patience = Patience::Quitting;
    }

    /// Runs a command between two frames, after all earlier ones, without waiting for it.
    pub fn send(&mut self, command: impl FnOnce(&mut Runner) + Send + 'static) {
        self.queue(Lane::Frame, command);
    }

    /// Like [`Self::send`], for a command that can fail. Its error comes back as an [`Event::Failed`].
    pub fn attempt(&mut self, command: impl FnOnce(&mut Runner) -> Result<()> + Send + 'static) {
        self.send(|runner| command(runner).unwrap_or_else(|error| runner.tell(Event::Failed(error))));
    }

    /// Like [`Self::send`], for a result that is collected later.
    pub fn request<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Receiver<R> {
        let (reply, result) = mpsc::sync_channel(1);
        self.send(move |runner| _ = reply.send(command(runner)));
        result
    }

    /// Like [`Self::send`], but also served while the console is halted in the middle of a frame.
    pub fn debug_send(&mut self, command: impl FnOnce(&mut Runner) + Send + 'static) {
        self.queue(Lane::Debug, command);
    }

    /// Like [`Self::send`], but waits for the result, which normally takes less than a frame. It fails with
    /// [`Halted`] or [`Wedged`].
    pub fn call<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R> {
        self.await_call(AtHalt::GiveUp, command)
    }

    /// A call that ends a halt, and runs once that frame is finished.
    pub fn releasing_call<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R> {
        self.await_call(AtHalt::Release, command)
    }

    /// A call that is also served during a halt.
    pub fn debug_call<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R> {
        self.await_call(AtHalt::Run, command)
    }

    /// Runs this many frames, unpaced and even if paused. A halt ends the wait with [`Halted`]; once the console
    /// has been resumed, advancing by none runs the rest.
    pub fn advance(&mut self, frames: u64) -> Result<()> {
        self.call(|runner| runner.jaguar().map(drop))??;
        self.owed += frames;
        while self.owed > 0 {
            self.call(Runner::run_frame)?;
            self.owed -= 1;
            ensure!(self.snapshot().halt.is_none(), Halted);
        }
        Ok(())
    }

    /// Passes on what the window knows of the display.
    pub fn beat(&mut self, beat: Option<Beat>) {
        self.beats.write(beat);
        if let (Place::Thread(thread), Some(_)) = (&self.place, beat) {
            thread.thread().unpark();
        }
    }

    /// Gives the inline driver its turn and pins the newest snapshot. Returns when the driver wants its next.
    pub fn pump(&mut self) -> Result<f64, Wedged> {
        let due = match &mut self.place {
            Place::Inline(server) => server.step(),
            Place::Thread(thread) if !thread.is_finished() => f64::INFINITY,
            _ => return Err(Wedged),
        };
        self.news.snapshots.update();
        Ok(due)
    }

    /// As of the last pump or call.
    pub fn snapshot(&self) -> &Snapshot {
        self.news.snapshots.output_buffer()
    }

    /// The newest frame of the game that is loaded, if it has drawn one.
    pub fn frame(&mut self) -> Option<&Frame> {
        self.news.frames.update();
        self.same_frame()
    }

    /// The frame that was taken last, if it is of the game that is loaded.
    pub fn same_frame(&self) -> Option<&Frame> {
        let epoch = self.snapshot().epoch;
        Some(self.news.frames.output_buffer())
            .filter(|frame| frame.epoch >= epoch && !frame.pixels.is_empty())
    }

    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.news.events.try_iter()
    }

    /// One for each paced frame since this was last asked.
    pub fn timings(&mut self) -> impl Iterator<Item = Timing> {
        std::iter::from_fn(|| self.news.timings.pop().ok())
    }

    /// Ends any halt, runs the commands that are still queued, switches the console off and ends the thread.
    pub fn stop(&mut self) -> Result<()> {
        if matches!(self.place, Place::Stopped) {
            return Ok(());
        }
        self.hurry();
        // In a call, so that all that could hang is over before the thread is joined.
        self.releasing_call(Runner::unload)?;
        self.debug_call(|_| ())?;
        self.lanes.close();
        if let Place::Thread(thread) = std::mem::replace(&mut self.place, Place::Stopped) {
            thread.thread().unpark();
            thread.join().map_err(|_| Wedged)?;
        }
        Ok(())
    }

    fn queue(&mut self, lane: Lane, command: impl FnOnce(&mut Runner) + Send + 'static) {
        match &mut self.place {
            Place::Thread(thread) => {
                self.lanes.push(lane, command);
                thread.thread().unpark();
            }
            Place::Inline(server) => {
                self.lanes.push(lane, command);
                server.serve();
            }
            Place::Stopped | Place::Abandoned => {}
        }
    }

    /// A halt that comes after the call has been taken is none of its business.
    fn release_for(&mut self, taken: Arc<AtomicBool>) {
        self.debug_send(move |runner| {
            if !taken.load(Ordering::Acquire) {
                runner.release();
            }
        });
    }

    fn await_call<R: Send + 'static>(
        &mut self,
        at_halt: AtHalt,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R> {
        // Whoever takes this first decides: the thread by starting the call, or the caller by giving it up.
        let taken = Arc::new(AtomicBool::new(false));
        let (theirs, (reply, result)) = (taken.clone(), mpsc::sync_channel(1));
        self.queue(if at_halt == AtHalt::Run { Lane::Debug } else { Lane::Frame }, move |runner| {
            if !theirs.swap(true, Ordering::AcqRel) {
                let value = command(runner);
                // Before the reply, so that a caller never sees a snapshot older than its own call.
                runner.publish_snapshot();
                reply.send(value).ok();
            }
        });
        if at_halt == AtHalt::Release {
            self.release_for(taken.clone());
        }

        let (mut waited, mut glanced) = (Duration::ZERO, Instant::now());
        loop {
            let answer = result.recv_timeout(GLANCE.saturating_sub(glanced.elapsed()));
            self.news.snapshots.update();
            match answer {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            match self.snapshot().halt.map(|_| at_halt) {
                Some(AtHalt::GiveUp) => ensure!(taken.swap(true, Ordering::AcqRel), Halted),
                Some(AtHalt::Release) => self.release_for(taken.clone()),
                Some(AtHalt::Run) | None => {}
            }
            waited += std::mem::replace(&mut glanced, Instant::now()).elapsed().min(LONGEST_GLANCE);
            if self.attendant.as_mut().is_some_and(|attend| attend(waited) == Patience::Quitting) {
                self.hurry();
            }
            if waited > self.patience.limit() {
                break;
            }
        }
        self.lanes.close();
        self.place = Place::Abandoned;
        Err(Wedged.into())
    }
}

impl Patience {
    pub fn given(quitting: bool) -> Self {
        if quitting { Self::Quitting } else { Self::Playing }
    }

    fn limit(self) -> Duration {
        Duration::from_secs(match self {
            Self::Playing => 30,
            Self::Quitting => 3,
        })
    }
}

impl Drop for Emulator {
    /// A wedged thread is left behind.
    fn drop(&mut self) {
        self.attendant = None;
        self.stop().ok();
    }
}

fn spawn(server: Box<Server>) -> Place {
    // The server follows once the thread exists, so that it is not lost with a thread that cannot start.
    let (hand_over, receive) = mpsc::channel::<Box<Server>>();
    let spawned = thread::Builder::new().name("emulation".into()).spawn(move || {
        if let Ok(server) = receive.recv() {
            server.run();
        }
    });
    match spawned {
        Ok(thread) => {
            hand_over.send(server).ok();
            Place::Thread(thread)
        }
        Err(error) => {
            log::warn!("the emulation thread cannot start, so frames run on the window's: {error}");
            Place::Inline(server)
        }
    }
}
