//! Wakes the window's loop when a frame is ready.
//!
//! Pushing an SDL event takes locks that the window's thread holds at times, which the emulation thread must
//! never wait for. So it unparks this small thread, and this one pushes the event.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle, Thread};

use anyhow::{Context, Result};
use sdl3::Sdl;

pub struct Waker {
    flags: Arc<Flags>,
    thread: Option<JoinHandle<()>>,
    /// The queue must exist for as long as the thread pushes to it.
    _events: sdl3::EventSubsystem,
}

#[derive(Default)]
struct Flags {
    /// An event is on its way. One is enough, so none pile up while the window is blocked.
    pushed: AtomicBool,
    stop: AtomicBool,
}

/// It has no size, so pushing it allocates nothing and its events need no unpacking.
struct FrameReady;

impl Waker {
    pub fn start(sdl: &Sdl) -> Result<Self> {
        let events = sdl.event()?;
        events.register_custom_event::<FrameReady>()?;
        let (sender, flags) = (events.event_sender(), Arc::new(Flags::default()));
        let shared = flags.clone();
        let relay = move || {
            while !shared.stop.load(Ordering::SeqCst) {
                if !shared.pushed.swap(true, Ordering::SeqCst) {
                    sender.push_custom_event(FrameReady).ok();
                }
                thread::park();
            }
        };
        let thread =
            thread::Builder::new().name("waker".into()).spawn(relay).context("cannot start a thread")?;
        Ok(Self { flags, thread: Some(thread), _events: events })
    }

    /// Unpark this to wake the loop.
    pub fn thread(&self) -> Option<Thread> {
        self.thread.as_ref().map(|thread| thread.thread().clone())
    }

    /// Call this after draining the events, and before looking for a new frame.
    pub fn rearm(&self) {
        self.flags.pushed.store(false, Ordering::SeqCst);
    }
}

impl Drop for Waker {
    fn drop(&mut self) {
        self.flags.stop.store(true, Ordering::SeqCst);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}
