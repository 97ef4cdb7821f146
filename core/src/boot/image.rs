//! The chip at $E00000: our own few words, or a user's image of Atari's.

use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::{Start, rom};
use crate::bus::MemoryTiming;
use crate::cart::Rom;
use crate::cd::CdBios;

/// What a data line reads when nothing drives it.
const PULLED_UP: u8 = 0xFF;

/// What the console boots from. The default is the built-in boot.
#[derive(Clone)]
pub struct BootRom {
    /// The image as it reads at each of MEMCON1's four ROM widths.
    by_width: [Arc<Rom>; 4],
    /// Tells the states made with this image from others. Ours may change between versions, so it has no hash.
    pub(crate) identity: u64,
    /// What a CD unit boots from, if not our own.
    pub cd_bios: Option<CdBios>,
}

impl Default for BootRom {
    fn default() -> Self {
        // Ours drives every line, so that its handlers can run beside any cartridge.
        let chip = Arc::new(Rom::new(rom::image()));
        Self { by_width: std::array::from_fn(|_| chip.clone()), identity: Self::BUILTIN, cd_bios: None }
    }
}

impl BootRom {
    /// The chip's size. It repeats across its window.
    pub const SIZE: usize = 128 << 10;
    pub(crate) const BUILTIN: u64 = 0;

    /// An image that the 68000 runs from reset.
    ///
    /// The chip is on D0 to D7 alone, but shares its width setting with the cartridge, so beside a wider one the
    /// other lines read high (the Verilog's `jaguar.v`). It is a guess that the byte that is left is its own.
    pub fn from_image(image: &[u8; Self::SIZE]) -> Self {
        let by_width = [1, 2, 4, 8].map(|width| {
            let mut bytes = image.to_vec();
            bytes.chunks_mut(width).for_each(|cycle| cycle[..width - 1].fill(PULLED_UP));
            Arc::new(Rom::new(bytes))
        });
        Self { by_width, identity: XxHash3_64::oneshot(image), cd_bios: None }
    }

    pub fn is_builtin(&self) -> bool {
        self.identity == Self::BUILTIN
    }

    pub(crate) fn on_bus(&self, timing: &MemoryTiming) -> &Rom {
        &self.by_width[timing.rom_width_log2 as usize]
    }

    /// The reset vectors. The chip answers at every address until MEMCON1 is written, so they are its first longs.
    pub(crate) fn start(&self) -> Start {
        let [chip, ..] = &self.by_width;
        Start::new(chip.long(4), chip.long(0))
    }
}
