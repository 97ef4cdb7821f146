//! A preset's passes, as `librashader` runs them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use librashader::presets::{ShaderFeatures, ShaderPreset, get_parameter_meta};
use librashader::runtime::wgpu::{FilterChain, WgpuOutputView};
use librashader::runtime::{FilterChainParameters, Size, Viewport};

use super::{Gpu, Parameter};
use crate::video::picture::FORMAT;

/// A picture and a window to try a preset on.
const TRIAL: [[u32; 2]; 2] = [[352, 240], [320, 240]];

pub struct Chain {
    chain: FilterChain,
    parameters: Vec<Parameter>,
    /// The player's values that the chain has been given.
    values: BTreeMap<String, f64>,
}

impl Chain {
    /// It draws once, so that what this GPU cannot do is found out here, and not in the window.
    pub fn load(gpu: &Gpu, path: &Path) -> Result<Self> {
        let preset = ShaderPreset::try_parse(path, ShaderFeatures::NONE)?;
        ensure!(!preset.passes.is_empty(), "it has no passes");
        let adjustable = get_parameter_meta(&preset)?.filter(|it| it.minimum < it.maximum && it.step > 0.0);
        let mut parameters: Vec<_> = adjustable
            .map(|it| {
                let (name, label) = (it.id.to_string(), it.description.trim().to_owned());
                Parameter {
                    name,
                    label,
                    initial: it.initial,
                    least: it.minimum,
                    most: it.maximum,
                    step: it.step,
                }
            })
            .collect();
        parameters.sort_by(|first, second| first.label.cmp(&second.label));

        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let chain = FilterChain::load_from_preset(preset, &gpu.device, &gpu.queue, None)?;
        let mut chain = Self { chain, parameters, values: BTreeMap::new() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let [source, target] = TRIAL.map(|size| gpu.texture(size, FORMAT));
        chain.run(&mut encoder, &source, &target, 0, &BTreeMap::new())?;
        gpu.queue.submit([encoder.finish()]);
        pollster::block_on(scope.pop())
            .map_or(Ok(chain), |error| Err(anyhow!("this GPU cannot run it: {error}")))
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        target: &wgpu::Texture,
        frame: u64,
        values: &BTreeMap<String, f64>,
    ) -> Result<()> {
        if self.values != *values {
            self.values = values.clone();
            for Parameter { name, initial, least, most, .. } in &self.parameters {
                let value = values.get(name).map_or(*initial, |&value| (value as f32).clamp(*least, *most));
                self.chain.parameters().set_parameter_value(name, value);
            }
        }
        let (view, size) =
            (target.create_view(&Default::default()), Size::new(target.width(), target.height()));
        let viewport = Viewport::new_render_target_sized_origin(
            WgpuOutputView::new_from_raw(&view, size, FORMAT),
            None,
        )?;
        Ok(self.chain.frame(source, &viewport, encoder, frame as usize, None)?)
    }
}
