//! The address map, memory timing, and the narrow views of the bus that the chips borrow.

pub mod map;
mod timing;
mod views;

pub use timing::MemoryTiming;
pub use views::{CpuBus, DmaBus};

/// Main RAM, in the Jaguar's byte order.
pub type Ram = [u8; map::RAM_SIZE];
