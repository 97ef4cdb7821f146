//! A deliberate data race between the emulation thread and its caller. `cargo xtask tsan` runs it first, to prove
//! that the sanitizer would see one.

#![allow(unsafe_code, reason = "safe code cannot race")]

use onca_emu::{Driver, Emulator};

static mut SHARED: u64 = 0;

fn write() {
    // SAFETY: there is none, on purpose. Nothing reads the value.
    unsafe { (&raw mut SHARED).write_volatile(1) }
}

fn main() {
    let mut emulator = Emulator::start(Driver::Threaded);
    emulator.send(|_| write());
    std::thread::sleep(std::time::Duration::from_millis(100));
    write();
}
