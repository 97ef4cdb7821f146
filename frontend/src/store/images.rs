//! Image files: screenshots and thumbnails going out, and those and the player's covers coming in.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageReader, RgbaImage};
use onca_emu::still::Still;

pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg"];

/// Every pixel is kept as it is. Rows are repeated if that brings the shape nearer to a television's.
pub fn png(still: &Still) -> Result<Vec<u8>> {
    let repeats = (still.width as f32 / still.aspect / still.height as f32).round().max(1.0) as usize;
    let rows = still.pixels.chunks(still.width).flat_map(|row| std::iter::repeat_n(row, repeats));
    let (pixels, mut file) = (rows.collect::<Vec<_>>().concat(), Vec::new());
    let [width, height] = [still.width, still.height * repeats].map(|size| size as u32);
    PngEncoder::new(&mut file).write_image(pixels.as_flattened(), width, height, ExtendedColorType::Rgba8)?;
    Ok(file)
}

pub fn write(path: &Path, still: &Still) -> Result<()> {
    super::write(path, &png(still)?)
}

/// The image, shrunk to fit a square of this size. `None` if there is no such file.
pub fn read(path: &Path, most: u32) -> Result<Option<RgbaImage>> {
    let Some(bytes) = super::read(path)? else { return Ok(None) };
    let image = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.decode();
    let image = image.with_context(|| format!("cannot show {}", path.display()))?;
    Ok(Some(
        if image.width().max(image.height()) > most { image.thumbnail(most, most) } else { image }
            .into_rgba8(),
    ))
}
