//! Tom: video, the object processor and the blitter. Its GPU is in [`crate::risc`].

pub mod blitter;
pub mod colour;
pub mod detail;
pub mod interrupts;
pub mod objects;
pub mod video;
