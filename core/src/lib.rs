//! An Atari Jaguar as a plain value. Start at [`Jaguar`]; `docs/architecture.md` is the map.

pub mod boot;
pub mod bus;
pub mod cart;
pub mod cheats;
pub mod clock;
pub mod content;
pub mod debug;
pub mod io;
pub mod jerry;
pub mod m68k;
mod machine;
pub mod options;
pub mod picture;
pub mod risc;
pub mod state;
pub mod tom;

mod buttons;

pub use buttons::Buttons;
pub use clock::{Region, Tick};
pub use content::Content;
pub use machine::{Halt, Jaguar, Outcome};
pub use options::Options;
pub use picture::Picture;
pub use state::StateError;
