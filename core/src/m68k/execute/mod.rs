//! What each instruction does, in the order that the chip does it.

mod arithmetic;
mod bits;
mod flow;
mod moves;
mod multiply;
mod system;

pub use multiply::Arithmetic;
