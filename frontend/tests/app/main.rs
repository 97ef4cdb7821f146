//! The desktop app's tests. They are one program because each links SDL and wgpu, which takes a while.

mod common;
mod debugging;
mod files;
mod headless;
mod input;
mod keepsakes;
mod saves;
#[cfg(target_os = "linux")]
mod window;
