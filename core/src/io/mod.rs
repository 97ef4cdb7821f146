//! What both hosts need from the outside world.

pub mod boot_rom;
pub mod content;
