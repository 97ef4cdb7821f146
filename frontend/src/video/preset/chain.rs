//! A build without the `slang` feature, which has no presets.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};

use super::{Gpu, Parameter};

pub enum Chain {}

impl Chain {
    pub fn load(_: &Gpu, _: &Path) -> Result<Self> {
        bail!("this Onca was built without RetroArch's presets")
    }

    pub fn parameters(&self) -> &[Parameter] {
        match *self {}
    }

    pub fn run(
        &mut self,
        _: &mut wgpu::CommandEncoder,
        _: &wgpu::Texture,
        _: &wgpu::Texture,
        _: u64,
        _: &BTreeMap<String, f64>,
    ) -> Result<()> {
        match *self {}
    }
}
