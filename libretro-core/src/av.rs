//! Picture and sound: their format, and their way to the frontend.

use std::{mem, ptr};

use libretro_rs::sys::*;
use onca_core::{Jaguar, Picture, Region};

use crate::frontend::Frontend;

/// What the frontend has to be told again whenever it changes.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub region: Region,
    width: u32,
    height: u32,
    aspect: f32,
    scale: usize,
}

impl Default for Format {
    /// For a frontend that asks before it has loaded a game.
    fn default() -> Self {
        Self { region: Region::default(), width: 320, height: 240, aspect: 4.0 / 3.0, scale: 1 }
    }
}

impl Format {
    pub fn of(jaguar: &Jaguar) -> Self {
        let Picture { width, height, aspect, scale, .. } = jaguar.picture();
        Self { region: jaguar.region(), width: width as u32, height: height as u32, aspect, scale }
    }

    pub fn av_info(self) -> retro_system_av_info {
        let [max_width, max_height] = Picture::largest(self.scale).map(|size| size as u32);
        retro_system_av_info {
            geometry: retro_game_geometry {
                base_width: self.width,
                base_height: self.height,
                max_width,
                max_height,
                aspect_ratio: self.aspect,
            },
            timing: retro_system_timing {
                fps: self.region.frames_per_second(),
                sample_rate: self.region.samples_per_second(),
            },
        }
    }

    fn pitch(self) -> usize {
        self.width as usize * size_of::<u32>()
    }
}

/// A finished frame. It points into the machine's own buffers, so that it can be shown with no copy and with
/// the machine unlocked.
pub struct Frame {
    pixels: *const u32,
    audio: *const [[i16; 2]],
    format: Format,
    previous: Format,
}

impl Frame {
    pub fn of(jaguar: &Jaguar, announced: &mut Format) -> Self {
        let format = Format::of(jaguar);
        let previous = mem::replace(announced, format);
        Self { pixels: jaguar.picture().pixels.as_ptr(), audio: jaguar.audio(), format, previous }
    }

    /// # Safety
    /// The machine has not been changed since [`Self::of`].
    pub unsafe fn present(self, frontend: &Frontend) {
        let Self { pixels, audio, format, previous } = self;
        // SAFETY: each command has its own type of data.
        unsafe {
            // The first makes RetroArch restart its drivers, so it is kept for a change of rates or of the
            // largest size.
            if (format.region, format.scale) != (previous.region, previous.scale) {
                frontend.tell(RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO, format.av_info());
            } else if format != previous {
                frontend.tell(RETRO_ENVIRONMENT_SET_GEOMETRY, format.av_info().geometry);
            }
        }
        if let Some(video) = frontend.video {
            // SAFETY: the machine's picture is still there, and has this format.
            unsafe { video(pixels.cast(), format.width, format.height, format.pitch()) };
        }
        // SAFETY: the machine's sound is still there.
        play(frontend, unsafe { &*audio });
    }
}

/// A frontend may take a batch in parts. One that takes nothing is full, and loses the rest.
fn play(frontend: &Frontend, mut sound: &[[i16; 2]]) {
    let Some(audio) = frontend.audio else { return };
    while !sound.is_empty() {
        // SAFETY: the pointer and the count are of one slice of stereo pairs.
        match unsafe { audio(sound.as_ptr().cast(), sound.len()) } {
            0 => break,
            taken => sound = sound.get(taken..).unwrap_or_default(),
        }
    }
}

/// Shows the last picture again. RetroArch draws its messages, and waits for the display, only when it is
/// given a frame.
pub fn repeat_picture(frontend: &Frontend, format: Format) {
    // SAFETY: the command fills in a `bool`.
    let allowed = unsafe { frontend.ask(RETRO_ENVIRONMENT_GET_CAN_DUPE, false) };
    if let (Some(true), Some(video)) = (allowed, frontend.video) {
        // SAFETY: the frontend has just said that it takes null for "the same again".
        unsafe { video(ptr::null(), format.width, format.height, format.pitch()) };
    }
}

/// Asks for the machine's own pixel format, and tells whether the frontend has it.
pub fn choose_pixel_format(frontend: &Frontend) -> bool {
    // SAFETY: the command takes a `retro_pixel_format`.
    unsafe {
        frontend.tell(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, retro_pixel_format_RETRO_PIXEL_FORMAT_XRGB8888)
    }
}
