//! Starts SDL and makes the window, where it was left.

use anyhow::{Context, Result, ensure};
use onca_emu::priority::Broker;
use sdl3::Sdl;
use sdl3::pixels::PixelFormat;
use sdl3::surface::Surface;
use sdl3::video::{FullscreenType, Window};

use crate::settings::config::Placement;
use crate::ui::{MENU_HEIGHT, theme};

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
pub fn create(sdl: &Sdl, left: Option<Placement>) -> Result<Window> {
    let video = sdl.video().context(NO_DISPLAY)?;
    // SDL falls back on these when it finds no window system, and wgpu cannot draw through them.
    ensure!(!["offscreen", "dummy", "evdev", "kmsdrm"].contains(&video.current_video_driver()), NO_DISPLAY);

    let display = video.get_primary_display()?;
    let bar = (MENU_HEIGHT * display.get_content_scale()?).round() as u32;
    let height = picture_height(display.get_usable_bounds()?.height().saturating_sub(bar));
    // The display that it was on may have been unplugged since.
    let is_in_view = |left: &Placement| {
        let grip = (i32::from(left.position.0) + i32::from(left.size.0) / 2, i32::from(left.position.1) + 10);
        let displays = video.displays().unwrap_or_default();
        displays.iter().filter_map(|display| display.get_bounds().ok()).any(|bounds| {
            bounds.contains_point(grip)
                && left.size.0 as u32 <= 2 * bounds.width()
                && left.size.1 as u32 <= 2 * bounds.height()
        })
    };
    let left = left.filter(is_in_view);
    let (width, height) =
        left.map_or((height * 4 / 3, height + bar), |left| (left.size.0.into(), left.size.1.into()));
    let mut builder = video.window("Onca", width, height);
    match left {
        Some(Placement { position: (x, y), maximised: true, .. }) => {
            builder.position(x.into(), y.into()).maximized()
        }
        Some(Placement { position: (x, y), .. }) => builder.position(x.into(), y.into()),
        None => builder.position_centered(),
    };
    let mut window = builder.resizable().high_pixel_density().metal_view().hidden().build()?;
    with_icon(|icon| window.set_icon(icon))?;
    // Any smaller, and the pages would not fit.
    window.set_minimum_size(640, 480 + bar)?;
    Ok(window)
}

/// How the window is now. While it fills the screen, its size and position are those that it had `before`.
pub fn placement(window: &Window, before: Option<Placement>) -> Placement {
    let (maximised, fullscreen) = (window.is_maximized(), window.fullscreen_state() != FullscreenType::Off);
    let ((x, y), (width, height)) = (window.position(), window.size());
    let now = Placement {
        position: (x as i16, y as i16),
        size: (width as u16, height as u16),
        maximised,
        fullscreen,
    };
    before.filter(|_| maximised || fullscreen || window.is_minimized()).map_or(now, |before| Placement {
        maximised,
        fullscreen,
        ..before
    })
}

/// Lends the app's icon: one of a jaguar's rosettes, which is a broken ring with a spot in it, on gold.
pub fn with_icon<T>(use_it: impl FnOnce(&Surface) -> T) -> Result<T> {
    const SIZE: u32 = 64;
    let pixel = |at: u32| {
        let place =
            egui::vec2((at % SIZE) as f32, (at / SIZE) as f32) - egui::Vec2::splat(SIZE as f32 / 2.0 - 0.5);
        let (radius, petal) = (place.length(), (5.0 * place.angle()).sin());
        let ink = (3.0 + 3.5 * petal - (radius - 18.0).abs()).max(5.5 - radius).clamp(0.0, 1.0);
        let [red, green, blue, _] = theme::DARK.accent.lerp_to_gamma(theme::DARK.background, ink).to_array();
        [red, green, blue, (255.0 * (SIZE as f32 / 2.0 - radius)) as u8]
    };
    let mut pixels: Vec<_> = (0..SIZE * SIZE).flat_map(pixel).collect();
    Ok(use_it(&Surface::from_data(&mut pixels, SIZE, SIZE, 4 * SIZE, PixelFormat::RGBA32)?))
}

/// The largest multiple of the console's 240 lines that leaves some of the desktop in view, and at least two.
fn picture_height(room: u32) -> u32 {
    (room * 7 / 8 / 240).max(2) * 240
}
