//! The two queues that carry commands to the runner, and the loop that serves them between frames.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::Runner;

/// The longest sleeps. Every command wakes the thread, so these are only backstops.
const RUNNING_RECHECK: Duration = Duration::from_millis(100);
const IDLE_RECHECK: Duration = Duration::from_millis(250);

type Command = Box<dyn FnOnce(&mut Runner) + Send>;

pub enum Lane {
    /// Served only between frames.
    Frame,
    /// Also served during a halt.
    Debug,
}

pub struct Lanes {
    frame: Sender<Command>,
    debug: Sender<Command>,
}

pub struct Server {
    runner: Runner,
    frame: Receiver<Command>,
    debug: Receiver<Command>,
}

pub fn open(runner: Runner) -> (Lanes, Box<Server>) {
    let ((to_frame, frame), (to_debug, debug)) = (mpsc::channel(), mpsc::channel());
    (Lanes { frame: to_frame, debug: to_debug }, Box::new(Server { runner, frame, debug }))
}

impl Lanes {
    pub fn push(&self, lane: Lane, command: impl FnOnce(&mut Runner) + Send + 'static) {
        let lane = match lane {
            Lane::Frame => &self.frame,
            Lane::Debug => &self.debug,
        };
        // If the thread has died, the command's reply channel closes with it, which tells whoever waits.
        lane.send(Box::new(command)).ok();
    }
}

impl Server {
    /// The thread's body. It parks and never blocks on a channel, whose lock a sender could be holding.
    pub fn run(mut self) {
        loop {
            let wait = self.step();
            if self.runner.is_stopped() {
                return;
            }
            thread::park_timeout(wait);
        }
    }

    /// Serves the lanes, runs a frame if one is due, and returns how long there is to sleep.
    pub fn step(&mut self) -> Duration {
        self.serve();
        self.runner.run_if_due().map_or(IDLE_RECHECK, |wait| wait.min(RUNNING_RECHECK))
    }

    pub fn serve(&mut self) {
        while let Some(command) = self.next() {
            command(&mut self.runner);
        }
    }

    fn next(&self) -> Option<Command> {
        let between_frames = !self.runner.is_halted();
        between_frames.then(|| self.frame.try_recv().ok()).flatten().or_else(|| self.debug.try_recv().ok())
    }
}
