//! Cheats.
