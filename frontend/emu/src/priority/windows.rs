//! Time-critical priority, and the multimedia scheduler's task for games.

use std::io;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Threading::{
    AvRevertMmThreadCharacteristics, AvSetMmThreadCharacteristicsW, GetCurrentThread, SetThreadPriority,
    THREAD_PRIORITY_NORMAL, THREAD_PRIORITY_TIME_CRITICAL,
};
use windows_sys::w;

use super::Broker;

/// The calling thread has real-time scheduling until it drops this.
pub struct Claim {
    pub name: &'static str,
    /// The task's handle, or 0.
    task: usize,
}

impl Claim {
    pub fn make(_period: f64, _broker: Option<Broker>) -> io::Result<Self> {
        // SAFETY: the handle stands for the calling thread.
        if unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL) } == 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the name ends in a NUL, and the index outlives the call.
        let task = unsafe { AvSetMmThreadCharacteristicsW(w!("Games"), &mut 0) } as usize;
        let name =
            if task == 0 { "time-critical priority" } else { "time-critical priority, as an MMCSS game" };
        Ok(Self { name, task })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // SAFETY: the task is this thread's, and is ended once.
        unsafe {
            if self.task != 0 {
                AvRevertMmThreadCharacteristics(self.task as HANDLE);
            }
            SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_NORMAL);
        }
    }
}
