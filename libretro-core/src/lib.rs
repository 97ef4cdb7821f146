//! The libretro core.
