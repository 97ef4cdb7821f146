//! A frame as a display or an image file wants it: cropped, deinterlaced, and in RGBA.

use onca_core::Picture;
use serde::{Deserialize, Serialize};

use crate::Frame;

/// A row's pixels at the width that most games use. Crops are counted in these.
const USUAL_WIDTH: usize = 352;
/// A picture with more rows than a PAL field is two fields woven together.
const MOST_LINES: usize = Picture::largest(1)[1] / 2;
/// A pixel whose green is this far beyond both of its neighbours' is taken for a tooth of a comb.
const COMB: u8 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deinterlace {
    /// Both fields as they are: sharp when still, and combed in motion.
    Weave,
    Blend,
    /// Blends only where there is a comb.
    #[default]
    Adaptive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trim {
    /// What is cut from each side, and from the top and the bottom, in usual pixels.
    pub crop: [usize; 2],
    pub deinterlace: Deinterlace,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Still {
    pub pixels: Vec<[u8; 4]>,
    pub width: usize,
    pub height: usize,
    /// Its shape on a television.
    pub aspect: f32,
    /// Its size in usual pixels, and in the lines of one field.
    pub usual: [usize; 2],
}

impl Still {
    pub fn of(picture: Picture, trim: Trim) -> Self {
        let mut still = Self::default();
        still.take(picture, trim);
        still
    }

    /// Replaces the picture, and keeps the memory.
    pub fn take(&mut self, picture: Picture, trim: Trim) {
        let Picture { pixels, width, height, aspect, scale } = picture;
        let scale = scale.max(1);
        let fields = height.div_ceil(MOST_LINES * scale).max(1);
        let (left, top) = (
            (trim.crop[0] * width / USUAL_WIDTH).min(width / 4),
            (trim.crop[1] * fields * scale).min(height / 4),
        );
        (self.width, self.height) = (width - 2 * left, height - 2 * top);
        self.aspect = aspect * (self.width * height) as f32 / (self.height * width) as f32;
        self.usual = [self.width * USUAL_WIDTH / width.max(1), self.height / (fields * scale)];

        let row = |y: usize| pixels[y * width + left..][..self.width].iter().map(|&pixel| rgba(pixel));
        self.pixels.clear();
        for y in top..height - top {
            if fields == 1 || trim.deinterlace == Deinterlace::Weave {
                self.pixels.extend(row(y));
                continue;
            }
            let neighbours =
                row(y.abs_diff(scale)).zip(row(if y + scale < height { y + scale } else { y - scale }));
            self.pixels.extend(row(y).zip(neighbours).map(|(own, (above, below))| {
                let (least, most) = (above[1].min(below[1]), above[1].max(below[1]));
                let is_comb = own[1].saturating_sub(most).max(least.saturating_sub(own[1])) > COMB;
                let blend = |channel: usize| own[channel].midpoint(above[channel].midpoint(below[channel]));
                if is_comb || trim.deinterlace == Deinterlace::Blend {
                    std::array::from_fn(blend)
                } else {
                    own
                }
            }));
        }
    }
}

impl Frame {
    pub fn picture(&self) -> Picture<'_> {
        Picture {
            pixels: &self.pixels,
            width: self.width,
            height: self.height,
            aspect: self.aspect,
            scale: self.scale,
        }
    }
}

fn rgba(pixel: u32) -> [u8; 4] {
    (pixel << 8 | 0xFF).to_be_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn still(size: [usize; 2], trim: Trim, pixel: impl Fn(usize, usize) -> u32) -> Still {
        let [width, height] = size;
        let pixels: Vec<_> = (0..width * height).map(|at| pixel(at % width, at / width)).collect();
        Still::of(Picture { pixels: &pixels, width, height, aspect: 1.5, scale: 1 }, trim)
    }

    #[test]
    fn a_crop_takes_the_same_part_of_the_screen_at_any_resolution() {
        let trim = Trim { crop: [16, 8], deinterlace: Deinterlace::Weave };
        for (scale, corner) in [(1, [0, 8, 16, 255]), (2, [0, 16, 32, 255])] {
            let still = still([352 * scale, 240 * scale], trim, |x, y| ((y % 256) << 8 | (x % 256)) as u32);
            assert_eq!(([still.width, still.height], still.usual), ([320 * scale, 224 * scale], [320, 224]));
            assert_eq!(still.pixels[0], corner);
            assert!((still.aspect - 1.5 * (320.0 / 352.0) / (224.0 / 240.0)).abs() < 1e-6);
        }
    }

    #[test]
    fn a_higher_internal_resolution_is_not_taken_for_interlace() {
        let pixels: Vec<_> = (0..704 * 480).map(|at| at / 704 % 2 * 0xC800).collect();
        let picture = Picture { pixels: &pixels, width: 704, height: 480, aspect: 1.5, scale: 2 };
        let still = Still::of(picture, Trim { crop: [16, 8], deinterlace: Deinterlace::Blend });
        assert_eq!((still.height, still.usual, still.pixels[640][1]), (448, [320, 224], 200));
    }

    #[test]
    fn a_comb_is_blended_and_adaptive_leaves_a_still_edge_sharp() {
        let greens = |deinterlace| {
            let pixel = |x, y| if [y % 2 == 0, y <= 100][x] { 0xC800 } else { 0 };
            let still = still([2, 480], Trim { crop: [0; 2], deinterlace }, pixel);
            [200, 202, 201, 203].map(|at| still.pixels[at][1])
        };
        assert_eq!(greens(Deinterlace::Weave), [200, 0, 200, 0]);
        assert_eq!(greens(Deinterlace::Blend), [100, 100, 150, 50]);
        assert_eq!(greens(Deinterlace::Adaptive), [100, 100, 200, 0]);
    }
}
