//! Onca as a libretro core: the C ABI, and nothing else. `docs/libretro.md` is the manual.
//!
//! Two rules hold throughout. No panic leaves an export: each runs under [`slot::guard`]. And no lock is held
//! while the frontend is called, because frontends call back in: RetroArch asks for memory and sets the
//! controllers from inside the calls that announce a memory map or a new frame rate.

#![expect(unsafe_code, reason = "this crate is the boundary with a C frontend")]

mod av;
mod discs;
mod exports;
mod frontend;
mod game;
mod input;
mod options;
mod slot;
#[cfg(test)]
mod tests;
