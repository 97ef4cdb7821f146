//! Draws the console's picture and the menus in the window, through wgpu.

mod picture;
mod surface;

use anyhow::{Context, Result, bail};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use sdl3::video::Window;
use wgpu::CurrentSurfaceTexture as Acquired;

use crate::emu::Frame;
use picture::Picture;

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
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before it is drawn to.
    stale: bool,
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
        let info = adapter.get_info();
        log::info!("drawing with {} through {:?}", info.name, info.backend);

        let config = wgpu::SurfaceConfiguration {
            // Not an sRGB format: the console's colours and egui's are already encoded for a display.
            format: egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&adapter).formats)?,
            present_mode: wgpu::PresentMode::Fifo,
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
            surface,
            config,
            stale: true,
            device,
            queue,
            window: window.clone(),
        })
    }

    /// The next image to draw in, or `None` if there is none for now. This is what waits for the display, so
    /// choose the frame to show afterwards.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let most = self.device.limits().max_texture_dimension_2d;
        let (width, height) = self.window.size_in_pixels();
        let size = (width.clamp(1, most), height.clamp(1, most));
        if std::mem::take(&mut self.stale) || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.device, &self.config);
        }
        let acquired = self.surface.get_current_texture();
        self.stale = matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated | Acquired::Lost);
        match acquired {
            Acquired::Success(target) | Acquired::Suboptimal(target) => Ok(Some(target)),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated | Acquired::Lost => Ok(None),
            Acquired::Validation => bail!("the GPU can no longer draw in the window"),
        }
    }

    pub fn present(&mut self, target: wgpu::SurfaceTexture, frame: Option<&Frame>, mut scene: Scene) {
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
        queue.present(target);
        scene.textures.free.drain().for_each(|id| self.menus.free_texture(&id));
    }
}
