//! The two queues that carry commands to the runner, and the loop that serves them between frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use crate::{Runner, clock};

type Command = Box<dyn FnOnce(&mut Runner) + Send>;

#[derive(Clone, Copy)]
pub enum Lane {
    /// Served only between frames.
    Frame,
    /// Also served during a halt.
    Debug,
}

pub struct Lanes {
    frame: Sender<Command>,
    debug: Sender<Command>,
    closed: Arc<AtomicBool>,
}

pub struct Server {
    runner: Runner,
    frame: Receiver<Command>,
    debug: Receiver<Command>,
    closed: Arc<AtomicBool>,
}

pub fn open(runner: Runner) -> (Lanes, Box<Server>) {
    let ((to_frame, frame), (to_debug, debug)) = (mpsc::channel(), mpsc::channel());
    let closed = Arc::new(AtomicBool::new(false));
    let lanes = Lanes { frame: to_frame, debug: to_debug, closed: closed.clone() };
    (lanes, Box::new(Server { runner, frame, debug, closed }))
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

    /// No further command or frame starts, and the thread ends.
    pub fn close(&self) {
        self.closed.store(true, Ordering::Release);
    }
}

impl Server {
    /// The thread's body. It parks and never blocks on a channel, whose lock a sender could be holding.
    pub fn run(mut self) {
        while !self.is_closed() {
            let due = self.step();
            let asleep = clock::now();
            clock::park_until(due);
            self.runner.tend_priority(clock::now() - asleep);
        }
    }

    /// Serves the lanes, runs a frame if one is due, and returns when there will be more to do.
    pub fn step(&mut self) -> f64 {
        self.serve();
        if self.is_closed() {
            f64::NEG_INFINITY
        } else {
            self.runner.tend_debugger().min(self.runner.run_if_due())
        }
    }

    pub fn serve(&mut self) {
        let mut served = false;
        while let Some(command) = self.next() {
            command(&mut self.runner);
            served = true;
        }
        if served {
            self.runner.announce();
        }
    }

    fn next(&self) -> Option<Command> {
        let between_frames = self.runner.halt().is_none();
        let command = between_frames.then(|| self.frame.try_recv().ok()).flatten();
        command.or_else(|| self.debug.try_recv().ok()).filter(|_| !self.is_closed())
    }

    fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Acquire)
    }
}
