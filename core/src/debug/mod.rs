//! The debugger, and the hooks through which it sees the machine. `docs/debugging.md` is its manual.
//!
//! | File | Job |
//! | --- | --- |
//! | `hooks` | What the machine shows |
//! | `debugger`, `watcher`, `history` | Halting, going on and going back |
//! | `breakpoints`, `goal`, `stop` | What to halt for, and what was halted for |
//! | `inspect`, `edit`, `objects` | Reading and changing the machine |
//! | `expression`, `disassembly`, `symbols`, `console` | The user's words for it |
//! | `logs`, `blits`, `trace`, `profile`, `strict` | What is recorded without halting |
//! | `watchdog` | Telling that a program has crashed, with no hooks |

pub mod blits;
mod breakpoints;
mod console;
mod debugger;
mod disassembly;
mod edit;
mod expression;
mod goal;
mod history;
mod hooks;
mod inspect;
mod logs;
pub mod objects;
pub mod profile;
mod stop;
pub mod strict;
mod symbols;
mod trace;
mod watchdog;
mod watcher;

pub use crate::machine::Processor;
pub use crate::tom::colour::Encoding;
pub(crate) use breakpoints::span;
pub use breakpoints::{Breakpoint, Breakpoints, Owner, Trigger};
pub use debugger::Debugger;
pub use disassembly::Disassembled;
pub use edit::Edit;
pub use goal::{Stride, Verdict};
pub(crate) use hooks::Tapped;
pub use hooks::{Access, Chip, Hooks, Lent, Sight};
pub use inspect::{Inspector, Register, canonical};
pub use logs::Logs;
pub use stop::{Event, Reason, Stop};
pub use symbols::{SourceFile, SourceLine, Symbols, frames};
pub(crate) use watchdog::Faults;
pub use watchdog::Watchdog;

/// Why the debugger did not do as it was asked. The machine is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DebugError {
    #[error("{0}")]
    Syntax(String),
    #[error("there is no register or symbol named {0}")]
    Unknown(String),
    #[error("no code is known at {0} or after it")]
    NoLine(String),
    #[error("there is no breakpoint {0}")]
    NoBreakpoint(u32),
    #[error("a range has at least one byte, and ends by $FFFFFF")]
    BadRange,
    #[error("division by zero")]
    DivisionByZero,
    #[error("@address and @value belong in a watchpoint's condition")]
    NoAccess,
    #[error("nothing answers at ${0:06X}")]
    Nothing(u32),
    #[error("${0:06X} is in ROM")]
    Rom(u32),
    #[error("${0:06X} is not memory")]
    NotMemory(u32),
    #[error("code cannot be at an odd address")]
    OddPc,
    #[error("that register cannot be changed")]
    ReadOnly,
    #[error("halt the machine first")]
    NotHalted,
}
