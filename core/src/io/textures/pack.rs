//! Reads a pack's pictures.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use super::{MOST_FAULTS_TOLD, News, file_name, parse_hash};
use crate::textures::{Art, Misfit, Pack, Shape};

/// A pack's pixels take four bytes each.
pub const MOST_BYTES: usize = 256 << 20;
const LONGEST_SIDE: u32 = 4096;

#[derive(Debug, thiserror::Error)]
pub enum ArtError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is not a sound PNG file ({0})")]
    Broken(#[from] png::DecodingError),
    #[error("it is {0} x {1} pixels, where the limit is {LONGEST_SIDE} each way")]
    TooLarge(u32, u32),
    #[error("the pack would take more than {} MB of memory", MOST_BYTES >> 20)]
    NoRoom,
    #[error(transparent)]
    Misfit(#[from] Misfit),
}

/// Reads a PNG file of any kind. Its size is checked before its pixels are read.
pub fn read_art(path: &Path, room: usize) -> Result<Art, ArtError> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let (width, height) = decoder.read_header_info()?.size();
    if width.max(height) > LONGEST_SIDE {
        return Err(ArtError::TooLarge(width, height));
    }
    let (width, height) = (width as usize, height as usize);
    let mut bytes = vec![0; Some(4 * width * height).filter(|&size| size <= room).ok_or(ArtError::NoRoom)?];
    let frame = decoder.read_info()?.next_frame(&mut bytes)?;
    let pixels = bytes.chunks_exact(frame.color_type.samples()).take(width * height).map(|samples| {
        let (&alpha, colours) = samples.split_last().expect("the decoder adds alpha");
        let [red, green, blue] = colours.try_into().unwrap_or([colours[0]; 3]);
        u32::from_be_bytes([alpha, red, green, blue])
    });
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Art { name, width, height, pixels: pixels.collect() })
}

/// Copies a picture into a pack, if it fits its tile.
pub fn install(picture: &Path, pack: &Path, hash: u64, shape: Shape) -> Result<(), ArtError> {
    let art = read_art(picture, MOST_BYTES)?;
    art.scale_of(shape).ok_or_else(|| Misfit::new(&art, shape))?;
    // It is read first, as it may be the very file that it replaces.
    let bytes = fs::read(picture)?;
    fs::create_dir_all(pack)?;
    Ok(fs::write(pack.join(file_name(hash)), bytes)?)
}

/// Files that are not named after a hash are left alone.
pub(super) fn load(folder: &Path, mut room: usize, is_cancelled: impl Fn() -> bool) -> (Pack, Vec<News>) {
    let (mut pack, mut news, mut skipped) = (Pack::new(), Vec::new(), 0);
    let mut paths: Vec<_> = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        Err(error) => return (pack, vec![News::Failed(folder.into(), error)]),
    };
    paths.sort();
    for path in paths.into_iter().take_while(|_| !is_cancelled()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let hash = name.to_ascii_lowercase().strip_suffix(".png").and_then(parse_hash);
        let Some(hash) = hash.filter(|_| path.is_file()) else { continue };
        match read_art(&path, room) {
            Ok(art) => {
                room -= size_of_val(&*art.pixels);
                pack.insert(hash, Arc::new(art));
            }
            Err(error) => {
                skipped += 1;
                news.extend((skipped <= MOST_FAULTS_TOLD).then(|| News::Skipped(name.into_owned(), error)));
            }
        }
    }
    let loaded = pack.len();
    news.push(if loaded + skipped == 0 {
        News::NoPack(folder.into())
    } else {
        News::Loaded { loaded, skipped }
    });
    (pack, news)
}
