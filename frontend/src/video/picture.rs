//! The console's picture as a texture, and where in the window it goes.

use egui::{Rect, vec2};
use onca_emu::Frame;

pub struct Picture {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    shown: Option<Shown>,
}

struct Shown {
    texture: wgpu::Texture,
    bindings: wgpu::BindGroup,
    /// That of the frame in the texture.
    serial: Option<u64>,
    aspect: f32,
}

impl Picture {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/sharp.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("picture"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { pipeline, sampler, shown: None }
    }

    /// With no frame the texture is dropped, so that nothing is left of the previous game.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: Option<&Frame>) {
        let previous = self.shown.take();
        let Some(frame) = frame else { return };
        let size =
            wgpu::Extent3d { width: frame.width as u32, height: frame.height as u32, ..Default::default() };
        let mut shown = previous
            .filter(|shown| shown.texture.size() == size)
            .unwrap_or_else(|| self.create(device, size));
        if shown.serial != Some(frame.serial) {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
            queue.write_texture(
                shown.texture.as_image_copy(),
                bytemuck::cast_slice(&frame.pixels),
                layout,
                size,
            );
            (shown.serial, shown.aspect) = (Some(frame.serial), frame.aspect);
        }
        self.shown = Some(shown);
    }

    /// `area` is in pixels.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, area: Rect) {
        let Some(shown) = &self.shown else { return };
        let place = fit(shown.aspect, area);
        if place.is_positive() {
            pass.set_viewport(place.left(), place.top(), place.width(), place.height(), 0.0, 1.0);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &shown.bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }

    fn create(&self, device: &wgpu::Device, size: wgpu::Extent3d) -> Shown {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("picture"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        Shown { texture, bindings, serial: None, aspect: 1.0 }
    }
}

/// The largest rectangle of this aspect in the middle of `area`, on whole pixels.
pub fn fit(aspect: f32, area: Rect) -> Rect {
    let room = area.size().round();
    let size = vec2(room.y * aspect, room.x / aspect).round().min(room);
    Rect::from_min_size(area.min.round() + ((room - size) / 2.0).floor(), size)
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn the_picture_keeps_its_aspect_in_the_middle_of_any_window() {
        let rect = |x, y, width, height| Rect::from_min_size(pos2(x, y), vec2(width, height));
        assert_eq!(fit(4.0 / 3.0, rect(0.0, 0.0, 1920.0, 1080.0)), rect(240.0, 0.0, 1440.0, 1080.0));
        assert_eq!(fit(4.0 / 3.0, rect(0.0, 30.0, 400.0, 801.0)), rect(0.0, 280.0, 400.0, 300.0));
        assert!(!fit(4.0 / 3.0, rect(0.0, 30.0, 400.0, 0.0)).is_positive());
    }
}
