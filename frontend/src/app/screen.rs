//! The window's events and its GPU: what must go on working while a call to the emulation thread waits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use onca_emu::{Patience, clock};
use sdl3::event::Event;
use sdl3::video::Window;
use sdl3::{EventPump, Sdl};

use crate::ui;
use crate::video::Video;

/// A call that has taken this long gets a spinner.
const SPINNER_AFTER: Duration = Duration::from_millis(250);
/// How often to look for a GPU after losing one, in seconds.
const GPU_RETRY: f64 = 1.0;

pub struct Screen {
    /// `None` while the GPU is lost.
    video: Option<Video>,
    retry_at: f64,
    is_renewed: bool,
    vsync: bool,
    window: Window,
    context: egui::Context,
    pump: EventPump,
    /// Events that came during a call wait here for the loop.
    events: Vec<Event>,
    quit: Arc<AtomicBool>,
}

impl Screen {
    pub fn new(sdl: &Sdl, window: &Window, context: egui::Context, quit: Arc<AtomicBool>) -> Result<Self> {
        let video = Video::new(window)
            .context("no usable GPU was found; Onca needs Vulkan, Metal, DirectX 12 or OpenGL 3.3")?;
        let (window, pump) = (window.clone(), sdl.event_pump()?);
        Ok(Self {
            video: Some(video),
            retry_at: 0.0,
            is_renewed: false,
            vsync: true,
            window,
            context,
            pump,
            events: vec![],
            quit,
        })
    }

    /// The events that have come, after waiting up to this long for the first.
    pub fn events(&mut self, wait_ms: u32) -> impl Iterator<Item = Event> {
        if self.events.is_empty() && wait_ms > 0 {
            self.events.extend(self.pump.wait_event_timeout_ms(wait_ms));
        }
        self.events.extend(self.pump.poll_iter());
        self.events.drain(..)
    }

    /// The GPU, if there is an image to draw in.
    pub fn ready(&mut self, vsync: bool) -> Result<Option<&mut Video>> {
        self.vsync = vsync;
        if self.video.take_if(|video| video.is_lost()).is_some() {
            log::warn!("the GPU or the window's surface was lost; starting them again");
        }
        if self.video.is_none() && clock::now() >= self.retry_at {
            self.retry_at = clock::now() + GPU_RETRY;
            self.video = Video::new(&self.window).inspect_err(|error| log::warn!("{error:#}")).ok();
            self.is_renewed = true;
            self.video.iter_mut().for_each(|video| video.restore_font(&self.context));
        }
        let Some(video) = self.video.as_mut().filter(|_| !self.window.is_minimized()) else {
            return Ok(None);
        };
        Ok(video.prepare(vsync)?.then_some(video))
    }

    /// Whether the GPU has been replaced since this was last asked.
    pub fn take_renewal(&mut self) -> bool {
        std::mem::take(&mut self.is_renewed)
    }

    /// So that the preset that is wanted next is read again, even if it is the same.
    pub fn forget_preset(&mut self) {
        self.video.iter_mut().for_each(|video| video.presets().forget());
    }

    pub fn lose_gpu(&mut self) {
        self.video.iter().for_each(Video::lose);
    }

    /// Keeps the window alive during a call. It acts on no event but a quit, so it never makes a call itself.
    pub fn attend(&mut self, waited: Duration) -> Patience {
        self.events.extend(self.pump.poll_iter());
        if waited >= SPINNER_AFTER {
            // The loop will meet the same error, and can act on it.
            self.spin().ok();
        }
        let closed = self.events.iter().any(|event| matches!(event, Event::Quit { .. }));
        Patience::given(closed || self.quit.load(Ordering::Relaxed))
    }

    fn spin(&mut self) -> Result<()> {
        let (context, window) = (self.context.clone(), self.window.clone());
        let Some(video) = self.ready(self.vsync)? else { return Ok(()) };
        video.draw(None, ui::spinner(&context, &window), None);
        video.swap()
    }
}
