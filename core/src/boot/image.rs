//! The chip at $E00000: our own few words, or a user's image of Atari's.

use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::{Start, rom};
use crate::cart::Rom;

/// What the console boots from. The default is the built-in boot.
#[derive(Clone)]
pub struct BootRom {
    pub(crate) chip: Arc<Rom>,
    /// Tells the states made with this image from others. Ours may change between versions, so it has no hash.
    pub(crate) identity: u64,
}

impl Default for BootRom {
    fn default() -> Self {
        Self { chip: Arc::new(Rom::new(rom::image())), identity: Self::BUILTIN }
    }
}

impl BootRom {
    /// The chip's size. It repeats across its window.
    pub const SIZE: usize = 128 << 10;
    pub(crate) const BUILTIN: u64 = 0;

    /// An image that the 68000 runs from reset.
    pub fn from_image(image: &[u8; Self::SIZE]) -> Self {
        Self { chip: Arc::new(Rom::new(image.to_vec())), identity: XxHash3_64::oneshot(image) }
    }

    pub fn is_builtin(&self) -> bool {
        self.identity == Self::BUILTIN
    }

    /// The reset vectors. The chip answers at every address until MEMCON1 is written, so they are its first longs.
    pub(crate) fn start(&self) -> Start {
        Start::new(self.chip.long(4), self.chip.long(0))
    }
}
