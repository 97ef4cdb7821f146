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
}

impl Picture<'_> {
    pub const MAX_WIDTH: usize = 1440;
    pub const MAX_HEIGHT: usize = 576;
}
