//! The emulation thread and its channels. Nothing here knows SDL, wgpu or cpal.
//!
//! A [`Runner`] owns the console and is moved to the thread, so no other thread can touch it. The rest of the
//! app holds an [`Emulator`], and acts on the runner by sending it closures. Code that is already on the
//! thread has the runner itself, and calls it directly.

mod lanes;
mod pads;
mod runner;
pub mod sound;

use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle, Thread};
use std::time::Duration;

use triple_buffer::{Output, triple_buffer};

use lanes::{Lane, Lanes, Server};
pub use pads::{PORTS, PadWriter};
pub use runner::{Frame, Runner, Status};

/// How long a call may take before the core is given up.
const PATIENCE: Duration = Duration::from_secs(3);

/// Where the frames run. Both drivers run the same step, and give the same output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Threaded,
    /// On the caller's thread: commands run at once, and frames in [`Emulator::pump`].
    Inline,
}

/// The emulation thread has hung or died. Nothing more is run on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the emulation thread has stopped answering")]
pub struct Wedged;

pub struct Emulator {
    pub pads: PadWriter,
    lanes: Lanes,
    place: Place,
    frames: Output<Frame>,
    status: Output<Status>,
}

enum Place {
    Thread(JoinHandle<()>),
    Inline(Box<Server>),
    Abandoned,
}

impl Emulator {
    /// `listener` is unparked after each frame. Unlike an event queue, that takes no lock.
    pub fn start(driver: Driver, listener: Option<Thread>) -> Self {
        let (frame_input, frames) = triple_buffer(&Frame::default());
        let (status_input, status) = triple_buffer(&Status::default());
        let (pads, pad_reader) = pads::channel();
        let (lanes, server) = lanes::open(Runner::new(frame_input, status_input, pad_reader, listener));
        let place = match driver {
            Driver::Threaded => spawn(server),
            Driver::Inline => Place::Inline(server),
        };
        Self { pads, lanes, place, frames, status }
    }

    /// Runs a command between two frames, after all earlier ones, without waiting for it.
    pub fn send(&mut self, command: impl FnOnce(&mut Runner) + Send + 'static) {
        self.request(command);
    }

    /// Like [`Self::send`], for a result that is collected later.
    pub fn request<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Receiver<R> {
        self.queue(Lane::Frame, command)
    }

    /// Like [`Self::send`], but waits for the result, which normally takes less than a frame.
    pub fn call<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R, Wedged> {
        self.call_on(Lane::Frame, command)
    }

    /// A call that is also served while the console is halted in the middle of a frame.
    pub fn debug_call<R: Send + 'static>(
        &mut self,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R, Wedged> {
        self.call_on(Lane::Debug, command)
    }

    /// Gives the inline driver its turn, and returns how soon it wants the next. Fails if the thread has died.
    pub fn pump(&mut self) -> Result<Duration, Wedged> {
        match &mut self.place {
            Place::Inline(server) => Ok(server.step()),
            Place::Thread(thread) if !thread.is_finished() => Ok(Duration::MAX),
            _ => Err(Wedged),
        }
    }

    /// The newest frame of the game that is loaded now, if it has drawn one.
    pub fn frame(&mut self) -> Option<&Frame> {
        let epoch = self.status().epoch;
        Some(self.frames.read()).filter(|frame| frame.epoch == epoch && !frame.pixels.is_empty())
    }

    /// As of the last frame or command.
    pub fn status(&mut self) -> Status {
        *self.status.read()
    }

    fn queue<R: Send + 'static>(
        &mut self,
        lane: Lane,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Receiver<R> {
        let (reply, result) = mpsc::sync_channel(1);
        if matches!(self.place, Place::Abandoned) {
            return result;
        }
        self.lanes.push(lane, move |runner| {
            let value = command(runner);
            // Before the reply, so that a caller never sees a status older than its own call.
            runner.publish_status();
            reply.send(value).ok();
        });
        match &mut self.place {
            Place::Thread(thread) => thread.thread().unpark(),
            Place::Inline(server) => server.serve(),
            Place::Abandoned => {}
        }
        result
    }

    fn call_on<R: Send + 'static>(
        &mut self,
        lane: Lane,
        command: impl FnOnce(&mut Runner) -> R + Send + 'static,
    ) -> Result<R, Wedged> {
        self.queue(lane, command).recv_timeout(PATIENCE).map_err(|_| {
            self.place = Place::Abandoned;
            Wedged
        })
    }
}

impl Drop for Emulator {
    /// Commands that are still queued run first. A wedged thread is left behind.
    fn drop(&mut self) {
        let released = self.debug_call(|runner| {
            runner.set_paused(true);
            runner.resume();
        });
        if released.and_then(|()| self.call(Runner::stop)).is_ok()
            && let Place::Thread(thread) = std::mem::replace(&mut self.place, Place::Abandoned)
        {
            thread.join().ok();
        }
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
