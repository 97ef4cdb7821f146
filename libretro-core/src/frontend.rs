//! The frontend's callbacks, and the calls on them that the rest of the crate shares.

use std::ffi::{CString, c_uint};
use std::fmt::Display;
use std::io::Write;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use libretro_rs::sys::*;
use onca_core::controls::MAX_PLAYERS;

use crate::input::ALL_PADS;

const MESSAGE_SECONDS: c_uint = 8;

/// What the frontend has told the core. It is copied out for each use, so that no lock is held in a callback.
#[derive(Clone, Copy)]
pub struct Frontend {
    pub environment: retro_environment_t,
    pub video: retro_video_refresh_t,
    pub audio: retro_audio_sample_batch_t,
    pub input_poll: retro_input_poll_t,
    pub input_state: retro_input_state_t,
    /// Whether one call can read all of a pad's buttons.
    pub input_bitmasks: bool,
    /// The id of the device in each of its ports.
    pub chosen: [c_uint; MAX_PLAYERS],
}

static FRONTEND: Mutex<Frontend> = Mutex::new(Frontend {
    environment: None,
    video: None,
    audio: None,
    input_poll: None,
    input_state: None,
    input_bitmasks: false,
    chosen: ALL_PADS,
});

impl Frontend {
    pub fn get() -> Self {
        *FRONTEND.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn update(change: impl FnOnce(&mut Self)) {
        change(&mut FRONTEND.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Makes an environment call, and tells whether the frontend took it.
    ///
    /// # Safety
    /// `data` is what `libretro.h` gives for `command`, and so is everything that it points to.
    pub unsafe fn call<T>(&self, command: c_uint, data: *mut T) -> bool {
        // SAFETY: the frontend gave this callback for such calls, and the caller vouches for the data.
        self.environment.is_some_and(|environment| unsafe { environment(command, data.cast()) })
    }

    /// An environment call that hands something over. Safety is as for [`Self::call`].
    pub unsafe fn tell<T>(&self, command: c_uint, mut data: T) -> bool {
        // SAFETY: the caller vouches for the data, which lives until the call returns.
        unsafe { self.call(command, &raw mut data) }
    }

    /// An environment call that fills `data` in. Safety is as for [`Self::call`].
    pub unsafe fn ask<T>(&self, command: c_uint, mut data: T) -> Option<T> {
        // SAFETY: the caller vouches for the data, which lives until the call returns.
        unsafe { self.call(command, &raw mut data) }.then_some(data)
    }

    pub fn info(&self, text: impl Display) {
        self.log(retro_log_level_RETRO_LOG_INFO, text);
    }

    /// Tells the user what went wrong, on the screen and in the log.
    pub fn error(&self, text: impl Display) {
        self.show(retro_log_level_RETRO_LOG_ERROR, text);
    }

    /// Tells the user of something that was done unasked.
    pub fn announce(&self, text: impl Display) {
        self.show(retro_log_level_RETRO_LOG_INFO, text);
    }

    fn show(&self, level: retro_log_level, text: impl Display) {
        self.log(level, &text);
        let text = c_string(text);
        let extended = retro_message_ext {
            msg: text.as_ptr(),
            duration: MESSAGE_SECONDS * 1000,
            // Above RetroArch's own "Failed to load", which gives no cause.
            priority: 3,
            level,
            target: retro_message_target_RETRO_MESSAGE_TARGET_OSD,
            type_: retro_message_type_RETRO_MESSAGE_TYPE_NOTIFICATION,
            progress: -1,
        };
        let plain = retro_message { msg: text.as_ptr(), frames: MESSAGE_SECONDS * 60 };
        // SAFETY: each command has its own type of data, and `text` outlives the calls.
        unsafe {
            match self.ask::<c_uint>(RETRO_ENVIRONMENT_GET_MESSAGE_INTERFACE_VERSION, 0) {
                Some(1..) => self.tell(RETRO_ENVIRONMENT_SET_MESSAGE_EXT, extended),
                _ => self.tell(RETRO_ENVIRONMENT_SET_MESSAGE, plain),
            };
        }
    }

    fn log(&self, level: retro_log_level, text: impl Display) {
        // SAFETY: the command fills in a `retro_log_callback`.
        let logger =
            unsafe { self.ask(RETRO_ENVIRONMENT_GET_LOG_INTERFACE, retro_log_callback { log: None }) };
        match logger.and_then(|logger| logger.log) {
            // SAFETY: the format takes one C string. The text is never the format, as it may hold a `%`.
            Some(log) => unsafe { log(level, c"[Onca] %s\n".as_ptr(), c_string(text).as_ptr()) },
            None if level == retro_log_level_RETRO_LOG_INFO => {}
            // `eprintln!` would panic on a closed stream, and there is nowhere left to report that.
            None => _ = writeln!(std::io::stderr(), "[Onca] {text}"),
        }
    }

    /// Shows the frontend where main RAM is, for achievements and its own cheats.
    ///
    /// # Safety
    /// `ram` stays where it is until the game is unloaded.
    pub unsafe fn map_memory(&self, ram: *mut [u8]) {
        let descriptor = retro_memory_descriptor {
            flags: (RETRO_MEMDESC_SYSTEM_RAM | RETRO_MEMDESC_BIGENDIAN).into(),
            ptr: ram.cast(),
            offset: 0,
            start: 0,
            select: 0,
            disconnect: 0,
            len: ram.len(),
            addrspace: ptr::null(),
        };
        let map = retro_memory_map { descriptors: &descriptor, num_descriptors: 1 };
        // SAFETY: each command has its own type of data, and the frontend copies the descriptor.
        unsafe {
            self.tell(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, map);
            self.tell(RETRO_ENVIRONMENT_SET_SUPPORT_ACHIEVEMENTS, true);
        }
    }
}

pub fn c_string(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', " ")).unwrap_or_default()
}
