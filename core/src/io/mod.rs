//! What both hosts need from the outside world.

pub mod content;
