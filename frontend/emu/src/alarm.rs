//! Ends the window's wait for events, at a set time or when the emulation thread has news.
//!
//! A toolkit's own timeout can be many milliseconds late. And pushing it an event takes locks that the window's
//! thread holds at times, which the emulation thread must never wait for. So a small thread does the pushing.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::{self, JoinHandle, Thread};

use crate::clock::{self, MS};
use crate::priority::Claim;

const NEVER: u64 = f64::INFINITY.to_bits();

pub struct Alarm {
    shared: Arc<Shared>,
    thread: Thread,
    handle: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    /// The bits of a time.
    at: AtomicU64,
    rung: AtomicBool,
    /// An event is on its way. One is enough, so none pile up while the window is blocked.
    pushed: AtomicBool,
    stop: AtomicBool,
}

impl Alarm {
    pub fn start(push: impl Fn() + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new(Shared { at: NEVER.into(), ..Shared::default() });
        let theirs = shared.clone();
        let handle = thread::Builder::new().name("alarm".into()).spawn(move || theirs.watch(push))?;
        Ok(Self { shared, thread: handle.thread().clone(), handle: Some(handle) })
    }

    /// Something for another thread to ring the alarm with. It takes no lock.
    pub fn bell(&self) -> impl Fn() + Send + use<> {
        let (shared, thread) = (self.shared.clone(), self.thread.clone());
        move || {
            shared.rung.store(true, SeqCst);
            thread.unpark();
        }
    }

    pub fn set(&self, time: f64) {
        self.shared.at.store(time.to_bits(), SeqCst);
        self.thread.unpark();
    }

    /// Forgets the time that was set. Call this after draining the events, and before looking for news.
    pub fn clear(&self) {
        self.shared.at.store(NEVER, SeqCst);
        self.shared.pushed.store(false, SeqCst);
    }
}

impl Shared {
    fn watch(&self, push: impl Fn()) {
        let _claim = Claim::make(16.0 * MS, None);
        while !self.stop.load(SeqCst) {
            let at = self.at.load(SeqCst);
            let due = clock::now() >= f64::from_bits(at)
                && self.at.compare_exchange(at, NEVER, SeqCst, SeqCst).is_ok();
            if !(self.rung.swap(false, SeqCst) || due) {
                clock::park_until(f64::from_bits(at));
            } else if !self.pushed.swap(true, SeqCst) {
                push();
            }
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.shared.stop.store(true, SeqCst);
        self.thread.unpark();
        self.handle.take().map(JoinHandle::join);
    }
}
