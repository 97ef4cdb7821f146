//! An Atari Jaguar as a plain value. Start at [`Jaguar`]; `docs/architecture.md` is the map.

mod boot;
pub mod bus;
mod cart;
pub mod cd;
pub mod cheats;
pub mod clock;
pub mod content;
pub mod controls;
pub mod debug;
pub mod io;
mod jerry;
pub mod m68k;
mod machine;
pub mod options;
mod picture;
pub mod risc;
mod state;
pub mod textures;
mod tom;
mod vectors;

mod buttons;

pub use boot::BootRom;
pub use buttons::Buttons;
pub use cart::gamedrive::{Card, DriveNote, Entry};
pub use clock::{Region, Tick};
pub use content::Content;
pub use controls::{Controls, Device};
pub use machine::{Halt, Jaguar, Outcome};
pub use options::Options;
pub use picture::Picture;
pub use state::StateError;
