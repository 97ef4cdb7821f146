//! The running game's texture pack.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use onca_core::io::textures::{self, Places};
use onca_core::options::TEXTURE_PACK_KEY;
use onca_core::textures::Shape;
use onca_emu::Runner;

use super::Host;
use crate::settings::{Change, Scope};

impl Host {
    pub fn texture_places(&self) -> Option<&Places> {
        self.playing.as_ref().map(|playing| &playing.textures)
    }

    /// Puts a picture in the pack if it fits its tile, and turns the pack on for this game.
    pub fn replace_texture(&mut self, hash: u64, shape: Shape, picture: &Path) -> Result<()> {
        textures::install(picture, &self.playing()?.textures.pack, hash, shape)
            .with_context(|| format!("cannot use {}", picture.display()))?;
        if !self.settings.options().texture_pack {
            self.change(Change::set(Scope::Game, format!("options.{TEXTURE_PACK_KEY}"), "enabled"))?;
        }
        self.reload_textures()
    }

    /// The emulation thread says how many it found.
    pub fn reload_textures(&mut self) -> Result<()> {
        self.key()?;
        ensure!(self.settings.options().texture_pack, "Texture pack is off, so there is nothing to reload");
        self.emulator.debug_send(Runner::reload_textures);
        Ok(())
    }
}
