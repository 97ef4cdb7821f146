//! A finished frame, as the hosts see it.

/// One field of video, or two woven together if they are interlaced. Its size follows the program's video
/// registers and can change on any frame.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// `width * height` pixels, row after row, each `0x00RRGGBB`.
    pub pixels: &'a [u32],
    pub width: usize,
    pub height: usize,
    /// Width over height of the whole picture on a television.
    pub aspect: f32,
    /// How many rows stand for one of the console's: the internal resolution.
    pub scale: usize,
}

impl Picture<'_> {
    /// The greatest width and height at an internal resolution. The narrowest pixels are only ever split in two.
    pub const fn largest(scale: usize) -> [usize; 2] {
        [if scale > 1 { 2880 } else { 1440 }, 576 * scale]
    }
}
