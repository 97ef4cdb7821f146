//! A dump: a picture of each tile, and a list of their hashes, sizes and depths.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{file_name, parse_hash};
use crate::textures::{Shape, Tile};

pub const MANIFEST: &str = "manifest.tsv";

/// A picture that is already there is kept: someone may have been painting on it.
pub(super) fn write(folder: &Path, tiles: &[Tile]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut manifest = File::options().create(true).append(true).open(folder.join(MANIFEST))?;
    if manifest.metadata()?.len() == 0 {
        manifest.write_all(b"# texdump v1\n")?;
    }
    for Tile { hash, shape: Shape { width, height, bits }, pixels } in tiles {
        let path = folder.join(file_name(*hash));
        if !path.exists() {
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, (*width).into(), (*height).into());
            encoder.set_color(png::ColorType::Rgb);
            let bytes: Vec<_> =
                pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)).collect();
            encoder.write_header()?.write_image_data(&bytes)?;
            fs::write(path, file)?;
            manifest.write_all(format!("{hash:016x}\t{width}x{height}\t{bits}\n").as_bytes())?;
        }
    }
    Ok(())
}

/// The tiles that a dump lists, by hash. Other lines and columns are passed over.
pub fn dumped_tiles(folder: &Path) -> BTreeMap<u64, Shape> {
    let row = |line: &str| {
        let mut columns = line.split_whitespace();
        let (hash, (width, height)) = (parse_hash(columns.next()?)?, columns.next()?.split_once('x')?);
        Some((
            hash,
            Shape {
                width: width.parse().ok()?,
                height: height.parse().ok()?,
                bits: columns.next()?.parse().ok()?,
            },
        ))
    };
    String::from_utf8_lossy(&fs::read(folder.join(MANIFEST)).unwrap_or_default())
        .lines()
        .filter_map(row)
        .collect()
}
