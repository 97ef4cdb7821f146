//! Texture packs: the tiles that a game copies with the blitter, and the art that is shown in their place.
//! [`crate::io::textures`] has their files.

use std::collections::HashMap;
use std::sync::Arc;

/// Art, by the hash of its tile.
pub type Pack = HashMap<u64, Arc<Art>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub width: u16,
    pub height: u16,
    /// In a pixel.
    pub bits: u8,
}

impl Shape {
    pub fn pixels(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    pub hash: u64,
    pub shape: Shape,
    /// Row after row, each `0x00RRGGBB`.
    pub pixels: Vec<u32>,
}

#[derive(Debug)]
pub struct Art {
    /// For messages.
    pub name: String,
    pub width: usize,
    pub height: usize,
    /// Row after row, each `0xAARRGGBB`. Where alpha is under a half, the game's own pixel shows.
    pub pixels: Vec<u32>,
}

impl Art {
    /// How many times a tile's size it is, if that is a whole number and the same both ways.
    pub fn scale_of(&self, shape: Shape) -> Option<usize> {
        let scale = self.width.checked_div(shape.width.into())?;
        ([shape.width, shape.height].map(|size| scale * usize::from(size)) == [self.width, self.height])
            .then_some(scale)
    }

    #[inline(always)]
    pub(crate) fn colour(&self, x: usize, y: usize) -> Option<u32> {
        let pixel = *self.pixels.get(y * self.width + x).filter(|_| x < self.width)?;
        (pixel >> 31 != 0).then_some(pixel)
    }
}

/// Art of the wrong size for its tile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{name} is {width} x {height} pixels, but has to be {} x {} or a whole multiple of that",
    shape.width,
    shape.height
)]
pub struct Misfit {
    name: String,
    width: usize,
    height: usize,
    shape: Shape,
}

impl Misfit {
    pub fn new(art: &Art, shape: Shape) -> Self {
        Self { name: art.name.clone(), width: art.width, height: art.height, shape }
    }
}
