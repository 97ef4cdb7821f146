//! Save states: an explicit list of fields, little-endian, of one size per loaded game.

mod checksum;
mod field;

pub use checksum::{Checksum, PAGE};
pub use field::{Field, Reader, Writer};
pub(crate) use field::{fields, variants};

/// Why a state was refused. The machine is as it was.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    #[error("this is not an Onca save state")]
    Foreign,
    #[error("the save state is in format {0}, from a newer Onca")]
    Newer(u32),
    #[error("the save state belongs to another game")]
    OtherGame,
    #[error(
        "the save state was made with a boot ROM that is not in use; set the Boot ROM option to that one"
    )]
    OtherBootRom,
    #[error("the save state was made with a CD BIOS that is not in use; set the CD BIOS option to that one")]
    OtherCdBios,
    #[error("the save state was made with another disc in the drive; add that disc first")]
    OtherDisc,
    #[error("the save state is cut short")]
    Truncated,
    #[error("the save state is damaged")]
    Damaged,
    #[error("the debugger has halted the console in the middle of a frame")]
    Halted,
    #[error("a save state needs {0} bytes of room")]
    NoRoom(usize),
}
