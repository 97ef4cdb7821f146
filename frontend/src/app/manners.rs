//! How the app behaves on a desktop: it keeps the display awake in play, and can have an icon in the tray.

#![allow(unsafe_code, reason = "the safe binding has no tray")]

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use sdl3::sys::tray::{self, SDL_Tray, SDL_TrayEntry};
use sdl3::video::Window;

use super::window;
use crate::action::Action;
use crate::notice::Notices;
use crate::settings::config::Interface;

#[derive(Default)]
pub struct Manners {
    /// The inner `None` is one that was wanted and could not be had.
    tray: Option<Option<Tray>>,
}

struct Tray {
    tray: NonNull<SDL_Tray>,
    /// What SDL's callbacks point into.
    _entries: Box<[Entry]>,
}

type Entry = (Sender<Action>, Action);

impl Manners {
    pub fn follow(
        &mut self,
        window: &Window,
        interface: &Interface,
        paused: bool,
        actions: &Sender<Action>,
        notices: &Notices,
    ) {
        let video = window.subsystem();
        // Not every desktop has a way to say so, and nothing else depends on it.
        if paused { video.enable_screen_saver() } else { video.disable_screen_saver() }.ok();
        if interface.tray != self.tray.is_some() {
            self.tray = interface.tray.then(|| Tray::new(actions).map_err(|error| notices.error(error)).ok());
        }
    }
}

impl Tray {
    fn new(actions: &Sender<Action>) -> Result<Self> {
        let items = [
            (c"Pause or resume", Action::TogglePause),
            (c"Mute or unmute", Action::Toggle("audio.mute")),
            (c"Quit", Action::Quit),
        ];
        let entries: Box<[Entry]> =
            items.iter().map(|(_, action)| (actions.clone(), action.clone())).collect();
        // SAFETY: this is the main thread, and SDL copies the icon and the text.
        let tray = window::with_icon(|icon| unsafe { tray::SDL_CreateTray(icon.raw(), c"Onca".as_ptr()) })?;
        let tray = NonNull::new(tray)
            .ok_or_else(sdl3::get_error)
            .context("this desktop has no tray that Onca can use")?;
        // SAFETY: the tray is alive. SDL refuses a null menu or entry by itself, and `entries` outlives the tray.
        unsafe {
            let menu = tray::SDL_CreateTrayMenu(tray.as_ptr());
            for ((label, _), entry) in items.iter().zip(&entries) {
                let item = tray::SDL_InsertTrayEntryAt(menu, -1, label.as_ptr(), tray::SDL_TRAYENTRY_BUTTON);
                tray::SDL_SetTrayEntryCallback(
                    item,
                    Some(chosen),
                    std::ptr::from_ref(entry).cast_mut().cast(),
                );
            }
        }
        Ok(Self { tray, _entries: entries })
    }
}

unsafe extern "C" fn chosen(entry: *mut c_void, _: *mut SDL_TrayEntry) {
    // SAFETY: it is one of a live tray's entries, which are only ever read.
    let (actions, action) = unsafe { &*entry.cast::<Entry>() };
    actions.send(action.clone()).ok();
}

impl Drop for Tray {
    fn drop(&mut self) {
        // SAFETY: it was made on this thread, and is not used again.
        unsafe { tray::SDL_DestroyTray(self.tray.as_ptr()) }
    }
}
