//! The device, and the few things that are done with it in more than one place.

use anyhow::Result;
use onca_emu::still::Still;
use wgpu::{Features, TextureFormat, TextureUsages};

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Our own shaders need nothing special. RetroArch's presets use what they can get.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let wanted =
            Features::ADDRESS_MODE_CLAMP_TO_BORDER | Features::FLOAT32_FILTERABLE | Features::PIPELINE_CACHE;
        let (required_features, required_limits) = (adapter.features() & wanted, adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    pub fn texture(&self, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::Texture {
        let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, ..Default::default() },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | copies,
            view_formats: &[],
        })
    }

    /// Waits for a texture of four bytes a pixel to be drawn, and brings it back.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Still> {
        let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        let [width, height] = [texture.width(), texture.height()].map(|size| size as usize);
        let is_swapped = texture.format().remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        let bytes = buffer.get_mapped_range(..)?;
        let pixels = bytes.chunks(stride as usize).flat_map(|row| &row.as_chunks().0[..width]);
        let pixels = pixels
            .map(|&[a, green, b, _]| if is_swapped { [b, green, a, 0xFF] } else { [a, green, b, 0xFF] });
        Ok(Still {
            pixels: pixels.collect(),
            width,
            height,
            aspect: width as f32 / height as f32,
            usual: [width, height],
        })
    }
}

/// It starts from black.
pub fn begin_pass(encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) -> wgpu::RenderPass<'static> {
    let attachment = wgpu::RenderPassColorAttachment {
        view: &target.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
    };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
