//! Starts SDL and makes the window.

use anyhow::{Context, Result, ensure};
use onca_emu::priority::Broker;
use sdl3::Sdl;
use sdl3::video::Window;

use crate::ui::MENU_HEIGHT;

const NO_DISPLAY: &str = "there is no display to open a window on; --headless runs without one";

/// SDL knows the way to rtkit, directly or through the desktop's portal.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the safe binding lacks this call")]
pub const BROKER: Option<Broker> = Some(|thread| {
    use sdl3::sys::{system, thread::SDL_THREAD_PRIORITY_LOW};
    // SAFETY: it takes plain values, and may be called from any thread.
    unsafe { system::SDL_SetLinuxThreadPriorityAndPolicy(thread, SDL_THREAD_PRIORITY_LOW.0, libc::SCHED_RR) }
});
#[cfg(not(target_os = "linux"))]
pub const BROKER: Option<Broker> = None;

pub fn init() -> Result<Sdl> {
    sdl3::hint::set("SDL_APP_NAME", "Onca");
    // The app has its own, which also let a second signal kill it.
    sdl3::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
    Ok(sdl3::init()?)
}

/// The window starts hidden.
pub fn create(sdl: &Sdl) -> Result<Window> {
    let video = sdl.video().context(NO_DISPLAY)?;
    // SDL falls back on these when it finds no window system, and wgpu cannot draw through them.
    ensure!(!["offscreen", "dummy", "evdev", "kmsdrm"].contains(&video.current_video_driver()), NO_DISPLAY);

    let display = video.get_primary_display()?;
    let bar = (MENU_HEIGHT * display.get_content_scale()?).round() as u32;
    let height = picture_height(display.get_usable_bounds()?.height().saturating_sub(bar));
    let mut builder = video.window("Onca", height * 4 / 3, height + bar);
    let mut window =
        builder.position_centered().resizable().high_pixel_density().metal_view().hidden().build()?;
    // Any smaller, and the controls window would not fit.
    window.set_minimum_size(640, 480 + bar)?;
    Ok(window)
}

/// The largest multiple of the console's 240 lines that leaves some of the desktop in view, and at least two.
fn picture_height(room: u32) -> u32 {
    (room * 7 / 8 / 240).max(2) * 240
}
