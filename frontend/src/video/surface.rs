//! Hands SDL's window to wgpu.

#![allow(unsafe_code, reason = "the two libraries meet through the window system's raw handles")]

use anyhow::Result;
use sdl3::video::Window;
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, RawDisplayHandle};

/// The connection to the window system. The OpenGL backend finds no GPU without it.
#[derive(Debug)]
struct Display(RawDisplayHandle);

// SAFETY: it is only a pointer's value. wgpu uses it on the thread that draws, which is the window's.
unsafe impl Send for Display {}
// SAFETY: as for `Send`.
unsafe impl Sync for Display {}

impl HasDisplayHandle for Display {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: the connection stays open while the window lives, which the caller of `create` sees to.
        Ok(unsafe { DisplayHandle::borrow_raw(self.0) })
    }
}

/// Only for [`super::Video`], which keeps the window alive for longer than anything made from these.
pub(super) fn create(window: &Window) -> Result<(wgpu::Instance, wgpu::Surface<'static>)> {
    let display = Box::new(Display(window.display_handle()?.as_raw()));
    let mut descriptor = wgpu::InstanceDescriptor::new_with_display_handle(display);
    // Debug builds would otherwise load the driver's validation layers, which are slow.
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    // SAFETY: the handles are those of a live window, which outlives the surface. The safe call needs a window
    // that is `Send`, and SDL's is not.
    let surface = unsafe {
        instance.create_surface_unsafe(wgpu::SurfaceTargetUnsafe::from_display_and_window(window, window)?)?
    };
    Ok((instance, surface))
}
