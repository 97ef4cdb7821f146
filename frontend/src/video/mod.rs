//! Draws the console's picture and the menus in the window, through wgpu.

mod picture;
mod surface;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use egui::epaint::{ImageDelta, TextureAtlas};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use onca_emu::Frame;
use sdl3::video::Window;
use wgpu::CurrentSurfaceTexture as Acquired;

use picture::Picture;
pub use picture::fit;

/// What the menus want drawn.
pub struct Scene {
    pub meshes: Vec<egui::ClippedPrimitive>,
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
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Last, so that it outlives everything that wgpu made from its handles.
    window: Window,
}

impl Video {
    pub fn new(window: &Window) -> Result<Self> {
        let (instance, surface) = surface::create(window)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        let info = adapter.get_info();
        log::info!("drawing with {} through {:?}", info.name, info.backend);

        let config = wgpu::SurfaceConfiguration {
            // Not an sRGB format: the console's colours and egui's are already encoded for a display.
            format: egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&adapter).formats)?,
            desired_maximum_frame_latency: 1,
            ..surface.get_default_config(&adapter, 1, 1).context("the GPU cannot draw in a window")?
        };
        let picture = Picture::new(&device, config.format);
        let options = RendererOptions { dithering: false, ..Default::default() };
        let menus = Renderer::new(&device, config.format, options);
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
            device,
            queue,
            window: window.clone(),
        })
    }

    /// Whether the GPU or the surface has gone for good, as when a driver is restarted. Make another `Video`.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Brings that about.
    pub fn lose(&self) {
        self.device.destroy();
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }

    /// egui sends only the changes to its letters' texture, so a second `Video` must be given the rest.
    pub fn restore_font(&mut self, context: &egui::Context) {
        if context.cumulative_pass_nr() > 0 {
            let whole =
                ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
            self.menus.update_texture(&self.device, &self.queue, Default::default(), &whole);
        }
    }

    /// Returns whether there is an image to draw in. Normally the last swap has left one.
    pub fn prepare(&mut self, vsync: bool) -> Result<bool> {
        let most = self.device.limits().max_texture_dimension_2d;
        let (width, height) = self.window.size_in_pixels();
        let present_mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        let (wanted, config) =
            ((width.clamp(1, most), height.clamp(1, most), present_mode), &mut self.config);
        if std::mem::take(&mut self.stale) || wanted != (config.width, config.height, config.present_mode) {
            (config.width, config.height, config.present_mode) = wanted;
            self.target = None;
            self.surface.configure(&self.device, config);
        }
        if self.target.is_none() {
            self.acquire()?;
        }
        Ok(self.target.is_some())
    }

    /// A software GPU's drawing would otherwise be taken for a wait for the display.
    pub fn finish_in_software(&self) {
        if self.is_software {
            self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        }
    }

    /// Presents, and takes the next image at once: some drivers wait for the display in the first step, and
    /// some in the second.
    pub fn swap(&mut self) -> Result<()> {
        self.target.take().into_iter().for_each(|target| self.queue.present(target));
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

    /// Draws in the image that was prepared.
    pub fn draw(&mut self, frame: Option<&Frame>, mut scene: Scene) {
        let Some(target) = &self.target else { return };
        let (device, queue) = (&self.device, &self.queue);
        self.picture.update(device, queue, frame);
        for (id, deltas) in scene.textures.set.drain() {
            deltas.iter().for_each(|delta| self.menus.update_texture(device, queue, id, delta));
        }
        let size_in_pixels = [self.config.width, self.config.height];
        let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: scene.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.menus.update_buffers(device, queue, &mut encoder, &scene.meshes, &screen);

        let view = target.texture.create_view(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
        self.picture.draw(&mut pass, scene.game_area * scene.pixels_per_point);
        self.menus.render(&mut pass, &scene.meshes, &screen);
        drop(pass);

        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        scene.textures.free.drain().for_each(|id| self.menus.free_texture(&id));
    }
}
