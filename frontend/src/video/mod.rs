//! Draws the console's picture and the menus in the window, through wgpu.

mod gpu;
mod picture;
pub mod preset;
mod surface;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use egui::epaint::{ImageDelta, TextureAtlas};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use onca_emu::Frame;
use onca_emu::still::Still;
use sdl3::video::Window;
use wgpu::CurrentSurfaceTexture as Acquired;

use crate::settings::config::Look;
use gpu::{Gpu, begin_pass};
use picture::{Picture, Plan};
use preset::Presets;

/// What the menus want drawn.
pub struct Scene {
    pub meshes: Vec<egui::ClippedPrimitive>,
    /// The text that is in view, for a test script to read.
    pub texts: Vec<Arc<egui::Galley>>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
    /// The part of the window that is left for the game, in points.
    pub game_area: egui::Rect,
}

pub struct Video {
    /// Whether the "GPU" is the processor, which the console needs too.
    pub is_software: bool,
    picture: Picture,
    menus: Renderer,
    /// The image that the next drawing goes in.
    target: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before it is drawn to.
    stale: bool,
    lost: Arc<AtomicBool>,
    gpu: Gpu,
    /// Last, so that it outlives everything that wgpu made from its handles.
    window: Window,
}

impl Video {
    pub fn new(window: &Window) -> Result<Self> {
        let (instance, surface) = surface::create(window)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let gpu = Gpu::open(&adapter)?;
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        let info = adapter.get_info();
        log::info!("drawing with {} through {:?}", info.name, info.backend);

        let config = wgpu::SurfaceConfiguration {
            // Not an sRGB format: the console's colours and egui's are already encoded for a display.
            format: egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&adapter).formats)?,
            desired_maximum_frame_latency: 1,
            ..surface.get_default_config(&adapter, 1, 1).context("the GPU cannot draw in a window")?
        };
        let picture = Picture::new(&gpu, config.format);
        let options = RendererOptions { dithering: false, ..Default::default() };
        let menus = Renderer::new(&gpu.device, config.format, options);
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        Ok(Self {
            is_software,
            picture,
            menus,
            target: None,
            surface,
            config,
            stale: true,
            lost,
            gpu,
            window: window.clone(),
        })
    }

    /// Whether the GPU or the surface has gone for good, as when a driver is restarted. Make another `Video`.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Brings that about.
    pub fn lose(&self) {
        self.gpu.device.destroy();
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }

    /// egui sends only the changes to its letters' texture, so a second `Video` must be given the rest.
    pub fn restore_font(&mut self, context: &egui::Context) {
        if context.cumulative_pass_nr() > 0 {
            let whole =
                ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
            self.menus.update_texture(&self.gpu.device, &self.gpu.queue, Default::default(), &whole);
        }
    }

    /// Returns whether there is an image to draw in. Normally the last swap has left one.
    pub fn prepare(&mut self, vsync: bool) -> Result<bool> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let (width, height) = self.window.size_in_pixels();
        let present_mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        let (wanted, config) =
            ((width.clamp(1, most), height.clamp(1, most), present_mode), &mut self.config);
        if std::mem::take(&mut self.stale) || wanted != (config.width, config.height, config.present_mode) {
            (config.width, config.height, config.present_mode) = wanted;
            self.target = None;
            self.surface.configure(&self.gpu.device, config);
        }
        if self.target.is_none() {
            self.acquire()?;
        }
        Ok(self.target.is_some())
    }

    /// A software GPU's drawing would otherwise be taken for a wait for the display.
    pub fn finish_in_software(&self) {
        if self.is_software {
            self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        }
    }

    /// Presents, and takes the next image at once: some drivers wait for the display in the first step, and
    /// some in the second.
    pub fn swap(&mut self) -> Result<()> {
        self.target.take().into_iter().for_each(|target| self.gpu.queue.present(target));
        self.acquire()
    }

    fn acquire(&mut self) -> Result<()> {
        let acquired = self.surface.get_current_texture();
        self.stale = matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated);
        match acquired {
            Acquired::Success(target) | Acquired::Suboptimal(target) => self.target = Some(target),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => {}
            Acquired::Lost => self.lost.store(true, Ordering::Relaxed),
            Acquired::Validation => ensure!(self.is_lost(), "the GPU can no longer draw in the window"),
        }
        Ok(())
    }

    pub fn presets(&mut self) -> &mut Presets {
        &mut self.picture.presets
    }

    /// Draws in the image that was prepared. Returns where the whole of the console's picture is, in pixels.
    /// `copy` is given what was drawn.
    pub fn draw(
        &mut self,
        shown: Option<(&Frame, &Look)>,
        mut scene: Scene,
        copy: Option<&mut Result<Still>>,
    ) -> Option<egui::Rect> {
        let (target, Gpu { device, queue }) = (self.target.as_ref()?.texture.clone(), &self.gpu.clone());
        for (id, deltas) in scene.textures.set.drain() {
            deltas.iter().for_each(|delta| self.menus.update_texture(device, queue, id, delta));
        }
        let size_in_pixels = [self.config.width, self.config.height];
        let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: scene.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.menus.update_buffers(device, queue, &mut encoder, &scene.meshes, &screen);
        // The window may have been resized since the menus were laid out.
        let bounds = egui::Rect::from_x_y_ranges(0.0..=target.width() as f32, 0.0..=target.height() as f32);
        let plan = self.picture.plan(
            &mut encoder,
            shown,
            (scene.game_area * scene.pixels_per_point).intersect(bounds),
        );

        // Not every system lets a window's own image be read.
        let twin = copy.as_ref().map(|_| self.gpu.texture(size_in_pixels, self.config.format));
        for texture in twin.iter().chain([&target]) {
            let pass = &mut begin_pass(&mut encoder, texture);
            plan.iter().for_each(|plan| plan.draw(pass));
            self.menus.render(pass, &scene.meshes, &screen);
        }
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        scene.textures.free.drain().for_each(|id| self.menus.free_texture(&id));
        copy.into_iter().zip(twin).for_each(|(copy, twin)| *copy = self.gpu.read(&twin));
        plan.map(|Plan { whole, .. }| whole)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
