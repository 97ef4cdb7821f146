//! More detail than the console keeps: finer pixels, the fractions of intensities, and a texture pack's art.
//!
//! None of it can be seen by a program, and none is in a state. Beside each pixel that has any, there is a *cell* of
//! `scale` by `scale` [`Dot`]s. The blitter makes and copies cells as it draws (`blitter/fine.rs`), the object
//! processor takes them to the line buffer (`objects/fine.rs`), and the screen lays them over its enlarged picture
//! (`video/fine.rs`). A pixel with no cell costs next to nothing.

mod cells;
mod dot;
mod line;

use std::cell::RefCell;
use std::collections::VecDeque;

pub use cells::{Cells, PAGE};
pub use dot::{Cell, Dot};
pub use line::FineLine;

use super::blitter::{Tiles, Tracer};
use super::objects::FineObjects;
use super::video::FineScreen;
use crate::Options;
use cells::Frozen;

/// Run-ahead and rollback go back no further than this many saved states.
const REMEMBERED_STATES: usize = 8;
/// Older ones are forgotten early if all would take more bytes than this.
const REMEMBERED_BYTES: usize = 96 << 20;

/// Runs `$body` with `$name` as a constant that equals the scale.
macro_rules! with_scale {
    ($name:ident = $scale:expr => $body:expr) => {
        with_scale!($name = $scale => $body; 1 2 3 4)
    };
    ($name:ident = $scale:expr => $body:expr; $($each:literal)*) => {
        match $scale {
            $($each => {
                const $name: usize = $each;
                $body
            })*
            _ => unreachable!("the scale is clamped when it is chosen"),
        }
    };
}
pub(crate) use with_scale;

/// The options that cells depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub scale: usize,
    pub true_colour: bool,
    pack: bool,
    dump: bool,
}

impl Settings {
    /// None if there is to be no detail.
    pub fn of(options: &Options) -> Option<Self> {
        let Options { true_colour, texture_pack: pack, texture_dump: dump, .. } = *options;
        let scale = options.internal_resolution.factor();
        (scale > 1 || true_colour || pack || dump).then_some(Self { scale, true_colour, pack, dump })
    }
}

/// The detail at the moment when a state was saved.
struct Remembered {
    state: u64,
    cells: Frozen,
    tracer: Tracer,
}

pub struct Detail {
    pub settings: Settings,
    pub cells: Cells,
    pub tracer: Tracer,
    pub tiles: Tiles,
    pub objects: FineObjects,
    pub screen: FineScreen,
    /// Saving a state changes nothing else.
    remembered: RefCell<VecDeque<Remembered>>,
}

impl Detail {
    pub fn new(settings: Settings, tiles: Tiles) -> Self {
        Self {
            settings,
            cells: Cells::new(),
            tracer: Tracer::default(),
            tiles,
            objects: FineObjects::default(),
            screen: FineScreen::new(settings.scale),
            remembered: RefCell::default(),
        }
    }

    /// Keeps the detail as it is, in case the state with this checksum is soon loaded.
    pub fn remember(&self, state: u64) {
        let mut remembered = self.remembered.borrow_mut();
        let cells = self.cells.freeze();
        let room = (REMEMBERED_BYTES / cells.bytes().max(1)).clamp(1, REMEMBERED_STATES);
        remembered.retain(|older| older.state != state);
        remembered.truncate(room - 1);
        remembered.push_front(Remembered { state, cells, tracer: self.tracer.clone() });
    }

    /// Goes back to the detail of a state. That of any but a recent one is gone until it is drawn again.
    pub fn recall(&mut self, state: Option<u64>) {
        let found = self.remembered.get_mut().iter().find(|remembered| Some(remembered.state) == state);
        self.cells.restore(found.map_or(&Frozen::default(), |found| &found.cells));
        self.tracer = found.map(|found| found.tracer.clone()).unwrap_or_default();
        self.objects.forget();
        self.screen.forget_line();
    }
}
