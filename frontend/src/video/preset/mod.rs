//! RetroArch's `.slangp` presets. One can take seconds to compile, so that is done on a thread of its own, and the
//! picture stays as it is meanwhile.

#[cfg_attr(feature = "slang", path = "slang.rs")]
mod chain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};

use super::Gpu;
use chain::Chain;

/// A number that a preset lets the player change.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub label: String,
    pub initial: f32,
    pub least: f32,
    pub most: f32,
    pub step: f32,
}

pub struct Presets {
    gpu: Gpu,
    /// The last that was asked for, whether or not it could be used.
    asked: Option<PathBuf>,
    loading: Option<JoinHandle<Result<Chain>>>,
    loaded: Option<Chain>,
    failure: Option<anyhow::Error>,
}

impl Presets {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), asked: None, loading: None, loaded: None, failure: None }
    }

    /// Call this often, with the preset that is wanted. It says once how loading that has gone. One that fails leaves
    /// the one before in use.
    pub fn tend(&mut self, wanted: Option<&Path>) -> Option<Result<()>> {
        if self.asked.as_deref() != wanted {
            self.asked = wanted.map(Path::to_owned);
            self.loaded.take_if(|_| wanted.is_none());
            self.loading = self.asked.clone().and_then(|path| {
                let gpu = self.gpu.clone();
                let started =
                    thread::Builder::new().name("shaders".into()).spawn(move || Chain::load(&gpu, &path));
                started.map_err(|error| self.failure = Some(error.into())).ok()
            });
        }
        let outcome = match self.failure.take() {
            Some(error) => Err(error),
            None => self
                .loading
                .take_if(|thread| thread.is_finished())?
                .join()
                .unwrap_or(Err(anyhow!("its compiler gave up"))),
        };
        Some(
            outcome
                .map(|chain| self.loaded = Some(chain))
                .with_context(|| format!("cannot use {}", wanted.unwrap_or("".as_ref()).display())),
        )
    }

    pub fn forget(&mut self) {
        self.asked = Some(PathBuf::new());
    }

    pub fn is_loaded(&self) -> bool {
        self.loaded.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.loaded.as_ref().map_or(&[], Chain::parameters)
    }

    /// Returns whether it has drawn.
    pub(super) fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        target: &wgpu::Texture,
        frame: u64,
        values: &BTreeMap<String, f64>,
    ) -> bool {
        if let Some(Err(error)) =
            self.loaded.as_mut().map(|chain| chain.run(encoder, source, target, frame, values))
        {
            (self.loaded, self.failure) = (None, Some(error));
        }
        self.is_loaded()
    }
}
