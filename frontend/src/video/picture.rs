//! The console's picture on the GPU: where in the window it goes, and the shaders that put it there.

use std::collections::HashMap;

use egui::{Rect, Vec2, vec2};
use onca_emu::Frame;
use onca_emu::still::{Still, Trim};

use super::Gpu;
use super::preset::Presets;
use crate::settings::config::{Aspect, Look, Shader};

const SHADERS: &str = concat!(
    include_str!("../../../shaders/common.wgsl"),
    include_str!("../../../shaders/sharp.wgsl"),
    include_str!("../../../shaders/scanlines.wgsl"),
    include_str!("../../../shaders/crt.wgsl"),
    include_str!("../../../shaders/composite.wgsl"),
);
/// Not an sRGB one: the shaders take the console's colours as they are encoded.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const TICKS_A_USUAL_PIXEL: usize = 4;
/// The shaders' `Look`, filled up to a multiple of 16 bytes.
type Uniforms = [f32; 12];

pub struct Picture {
    pub presets: Presets,
    gpu: Gpu,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// By entry point. Each is compiled when it is first used.
    pipelines: HashMap<&'static str, wgpu::RenderPipeline>,
    still: Still,
    /// The serial of the frame in `source`, and how it was trimmed.
    uploaded: Option<(u64, Trim)>,
    source: Option<Stage>,
    signal: Option<Stage>,
    shaded: Option<Stage>,
}

/// A texture, and all that a shader needs to read it.
struct Stage {
    texture: wgpu::Texture,
    uniforms: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

/// The last step, which is drawn in the window's own pass.
pub struct Plan {
    /// In pixels.
    place: Rect,
    /// Where the picture would reach if it were not cropped.
    pub whole: Rect,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

impl Picture {
    /// `format` is the window's.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (device, source) = (&gpu.device, wgpu::ShaderSource::Wgsl(SHADERS.into()));
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("picture"), source });
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let kinds = [
            wgpu::BindingType::Texture {
                sample_type,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        ];
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let entries: &Vec<_> = &(0..).zip(kinds).map(entry).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let (pipelines, still, uploaded, source, signal, shaded) = Default::default();
        let (presets, gpu) = (Presets::new(gpu), gpu.clone());
        Self {
            presets,
            gpu,
            format,
            module,
            layout,
            sampler,
            pipelines,
            still,
            uploaded,
            source,
            signal,
            shaded,
        }
    }

    /// Uploads the frame and runs every shader but the last. `area` is in pixels. With no frame the textures are
    /// dropped, so that nothing is left of the previous game.
    pub fn plan(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shown: Option<(&Frame, &Look)>,
        area: Rect,
    ) -> Option<Plan> {
        let Some((frame, look)) = shown else {
            (self.uploaded, self.source, self.signal, self.shaded) = Default::default();
            return None;
        };
        self.upload(frame, look.trim());
        let place = Some(fit(&self.still, look, area)).filter(Rect::is_positive)?;
        let cropped = vec2(self.still.width as f32, self.still.height as f32);
        let whole = Rect::from_center_size(
            place.center(),
            place.size() * vec2(frame.width as f32, frame.height as f32) / cropped,
        );

        let (stage, shader) = match self.run_preset(encoder, frame, look, place) {
            true => (&self.shaded, Shader::Smooth),
            false if self.run_composite(encoder, look).is_some() => (&self.signal, look.shader),
            false => (&self.source, look.shader),
        };
        let (bindings, entry) = (self.bind(stage.as_ref()?, look, place.size()), entry_point(shader));
        Some(Plan { place, whole, pipeline: self.pipeline(entry, self.format), bindings })
    }

    /// Returns whether there is one, and it has drawn in `shaded`.
    fn run_preset(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        look: &Look,
        place: Rect,
    ) -> bool {
        let old = self.shaded.take();
        self.shaded = self
            .presets
            .is_loaded()
            .then(|| self.stage(old, [place.width() as usize, place.height() as usize]));
        let Some((source, shaded)) = self.source.as_ref().zip(self.shaded.as_ref()) else { return false };
        self.presets.run(encoder, &source.texture, &shaded.texture, frame.serial, &look.parameters)
    }

    /// Draws in `signal`, if that is wanted.
    fn run_composite(&mut self, encoder: &mut wgpu::CommandEncoder, look: &Look) -> Option<()> {
        let (old, size) =
            (self.signal.take(), [self.still.width.max(2 * self.still.usual[0]), self.still.height]);
        self.signal = (look.composite > 0).then(|| self.stage(old, size));
        let pass = &mut super::begin_pass(encoder, &self.signal.as_ref()?.texture);
        let place = Rect::from_min_size(egui::Pos2::ZERO, vec2(size[0] as f32, size[1] as f32));
        let bindings = self.bind(self.source.as_ref()?, look, place.size());
        Plan { place, whole: place, pipeline: self.pipeline("composite", FORMAT), bindings }.draw(pass);
        Some(())
    }

    fn upload(&mut self, frame: &Frame, trim: Trim) {
        if self.uploaded.replace((frame.serial, trim)) == Some((frame.serial, trim)) {
            return;
        }
        self.still.take(frame.picture(), trim);
        let old = self.source.take();
        let source = self.stage(old, [self.still.width, self.still.height]);
        let size = source.texture.size();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
        self.gpu.queue.write_texture(
            source.texture.as_image_copy(),
            self.still.pixels.as_flattened(),
            layout,
            size,
        );
        self.source = Some(source);
    }

    /// Sets a stage up to be drawn in a viewport of this size.
    fn bind(&self, stage: &Stage, look: &Look, output: Vec2) -> wgpu::BindGroup {
        let [width, lines] =
            [self.still.usual[0] * TICKS_A_USUAL_PIXEL, self.still.usual[1]].map(|size| size as f32);
        let [a, b, c, d, e] = [look.scanlines, look.mask, look.curvature, look.glow, look.composite]
            .map(|percent| percent as f32 / 100.0);
        let uniforms: Uniforms = [output.x, output.y, width, lines, a, b, c, d, e, 0.0, 0.0, 0.0];
        self.gpu.queue.write_buffer(&stage.uniforms, 0, bytemuck::cast_slice(&uniforms));
        stage.bindings.clone()
    }

    /// The old one, if it has the right size.
    fn stage(&self, old: Option<Stage>, size: [usize; 2]) -> Stage {
        let size = size.map(|size| size as u32);
        old.filter(|old| [old.texture.width(), old.texture.height()] == size).unwrap_or_else(|| {
            let (device, texture) = (&self.gpu.device, self.gpu.texture(size, FORMAT));
            let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: size_of::<Uniforms>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let view = texture.create_view(&Default::default());
            let resources = [
                wgpu::BindingResource::TextureView(&view),
                wgpu::BindingResource::Sampler(&self.sampler),
                uniforms.as_entire_binding(),
            ];
            let entries: &Vec<_> = &(0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries,
            });
            Stage { texture, uniforms, bindings }
        })
    }

    fn pipeline(&mut self, entry: &'static str, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let (device, module) = (&self.gpu.device, &self.module);
        let compile = || {
            let layout = wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.layout)],
                ..Default::default()
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        self.pipelines.entry(entry).or_insert_with(compile).clone()
    }
}

impl Plan {
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_viewport(
            self.place.left(),
            self.place.top(),
            self.place.width(),
            self.place.height(),
            0.0,
            1.0,
        );
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn entry_point(shader: Shader) -> &'static str {
    match shader {
        Shader::Sharp => "sharp",
        Shader::Smooth => "smoothed",
        Shader::Scanlines => "scanlines",
        Shader::Crt => "crt",
    }
}

/// The largest rectangle of the wanted shape in the middle of `area`, on whole pixels.
pub(super) fn fit(still: &Still, look: &Look, area: Rect) -> Rect {
    let (room, [columns, lines]) = (area.size().floor(), still.usual.map(|size| size as f32));
    let aspect = match look.aspect {
        Aspect::Television => still.aspect,
        Aspect::Square => columns / lines,
        Aspect::Fill => room.x / room.y,
    };
    let mut height = room.y.min((room.x / aspect).round());
    if look.integer_scale && height >= lines {
        height -= height % lines;
    }
    let size = vec2(
        if look.aspect == Aspect::Fill { room.x } else { (height * aspect).round().min(room.x) },
        height,
    );
    Rect::from_min_size(area.min.floor() + ((room - size) / 2.0).floor(), size)
}
