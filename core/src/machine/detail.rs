//! The wiring of [`Detail`], and a host's side of texture packs.

use std::sync::Arc;

use super::Jaguar;
use super::schedule::System;
use crate::debug::{Chip, Hooks, Tapped};
use crate::textures::{Misfit, Pack, Tile};
use crate::tom::detail::{Detail, Settings};
use crate::{Options, Tick};

impl System {
    /// Returns the ticks for which the blitter held the bus.
    #[inline(never)]
    pub fn draw_with_detail(&mut self, until: Tick) -> Tick {
        let Self { blitter, board, tuned, detail, .. } = self;
        let held = detail.as_mut().map_or(0, |detail| blitter.run_with_detail(board, until, *tuned, detail));
        self.watch_new_cells();
        held
    }

    /// The same for the debugger, with detail or without.
    pub fn draw_watched(&mut self, until: Tick, hooks: &mut impl Hooks) -> Tick {
        let mut bus = Tapped { bus: &mut self.board, hooks, master: Chip::Blitter };
        let Some(detail) = &mut self.detail else { return self.blitter.run(&mut bus, until, false) };
        let held = self.blitter.run_with_detail(&mut bus, until, false, detail);
        self.watch_new_cells();
        held
    }

    /// Has processors' writes to the pages that have come to have cells take the slow way.
    fn watch_new_cells(&mut self) {
        if let Some(detail) = &mut self.detail {
            detail.cells.new_pages.drain(..).for_each(|page| self.sharing.mark_detail(page));
        }
    }

    /// After the state with this checksum has been loaded.
    pub fn recall_detail(&mut self, state: u64) {
        if let Some(detail) = &mut self.detail {
            detail.recall(Some(state));
        }
        self.watch_new_cells();
    }

    /// Takes detail on, with no cells.
    pub fn adopt_detail(&mut self, detail: Option<Box<Detail>>) {
        self.detail = detail;
        if let Some(detail) = &mut self.detail {
            detail.recall(None);
            self.screen.enlarge(&mut detail.screen, false);
        }
    }
}

impl Jaguar {
    pub fn options(&self) -> Options {
        self.options
    }

    /// Any change starts afresh, with no cells.
    pub(super) fn follow_detail_options(&mut self) {
        let (system, wanted) = (&mut *self.system, Settings::of(&self.options));
        if system.detail.as_ref().map(|detail| detail.settings) != wanted {
            let tiles = system.detail.take().map(|detail| detail.tiles).unwrap_or_default();
            system.adopt_detail(wanted.map(|settings| Box::new(Detail::new(settings, tiles))));
        }
        if let Some(detail) = &mut system.detail {
            detail.tiles.dumping = self.options.texture_dump;
            detail.tiles.pack.take_if(|_| !self.options.texture_pack);
        }
    }

    /// It is used for what is drawn from now on, until [`crate::Options::texture_pack`] is turned off.
    pub fn set_texture_pack(&mut self, pack: Arc<Pack>) {
        if let Some(detail) = self.system.detail.as_mut().filter(|_| self.options.texture_pack) {
            detail.tiles.set_pack(Some(pack));
        }
    }

    /// The tiles that [`crate::Options::texture_dump`] has found since the last call. Each comes once.
    pub fn take_tiles(&mut self) -> Vec<Tile> {
        self.system.detail.as_mut().map(|detail| std::mem::take(&mut detail.tiles.dumped)).unwrap_or_default()
    }

    /// The art that has been found not to fit since the last call.
    pub fn take_misfits(&mut self) -> Vec<Misfit> {
        self.system
            .detail
            .as_mut()
            .map(|detail| std::mem::take(&mut detail.tiles.misfits))
            .unwrap_or_default()
    }
}
