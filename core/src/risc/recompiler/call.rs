//! The way into compiled code, and its ways back into Rust.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use super::worker::Code;
use crate::clock::Tick;
use crate::risc::blocks::{Block, CLOSED, Id, Place};
use crate::risc::decode::Instruction;
use crate::risc::execute::{Blocked, execute_as};
use crate::risc::table::{DEFINITIONS, match_op};
use crate::risc::{Branch, Host, Risc};

/// A region's code. It takes the block to start with by its place in the region, and returns the time.
type Function = unsafe extern "C" fn(*mut Risc, *const Block, *mut Link, index: u64, now: Tick) -> Tick;

/// Takes an instruction and the time, and returns the new time. Compiled code passes its [`Link`] for the call.
type Helper<H> = extern "C" fn(&mut Call<H>, &Instruction, now: Tick, refilled: Tick) -> Tick;

/// The helpers are one for each instruction, by its place in the table, and then this one.
pub const ARRIVE: usize = DEFINITIONS.len();

// In [`Link::exit`], above a block's id.
pub const INDEX_AT: u32 = 16;
/// A jump has been taken, as [`Link::target`] and [`Link::refilled`] tell.
pub const TAKEN: u32 = 1 << 24;
/// Compiling again would have avoided this exit.
pub const MISSED: u32 = 1 << 25;

/// One block's way into a region.
#[derive(Clone, Copy)]
pub struct Entry {
    function: Function,
    index: u16,
}

impl Entry {
    pub fn new(code: &Code, index: usize) -> Self {
        // SAFETY: the pointer is not null, and calling it is unsafe in its turn.
        #[allow(unsafe_code)]
        let function = unsafe { std::mem::transmute::<*const u8, Function>(code.start()) };
        Self { function, index: index as u16 }
    }
}

/// What compiled code knows of a [`Call`].
#[repr(C)]
pub struct Link {
    pub helpers: *const (),
    pub exit: u32,
    pub target: u32,
    pub refilled: Tick,
    /// In the blocks that ran to their ends.
    pub instructions: u64,
}

#[repr(C)]
struct Call<H> {
    link: Link,
    host: *mut H,
    /// Why a helper returned [`CLOSED`].
    failure: Option<Failure>,
}

enum Failure {
    Blocked(Blocked),
    /// It cannot unwind through compiled code, so it is carried round.
    Panic(Box<dyn Any + Send>),
}

/// Where the interpreter must go on.
pub struct Exit {
    pub place: Place,
    pub time: Result<Tick, Blocked>,
    pub instructions: u64,
    pub missed: bool,
}

/// # Safety
///
/// The entry's code must still be mapped, and must have been compiled for this processor and for blocks that are
/// still in `blocks`, in the same places and with the same instructions.
#[allow(unsafe_code)]
#[inline(always)]
pub unsafe fn run<H: Host>(entry: Entry, host: &mut H, blocks: &[Block], now: Tick) -> Exit {
    let helpers = const { &Call::<H>::HELPERS }.as_ptr().cast();
    let risc = std::ptr::from_mut(host.risc());
    let link = Link { helpers, exit: 0, target: 0, refilled: 0, instructions: 0 };
    let mut call = Call { link, host, failure: None };
    // SAFETY: the code touches only the processor's own fields, with every offset in local RAM checked, and the
    // blocks that the caller vouches for. It holds nothing of the processor across a call to a helper.
    let now =
        unsafe { (entry.function)(risc, blocks.as_ptr(), (&raw mut call).cast(), entry.index.into(), now) };
    let Link { exit, target, refilled, instructions, .. } = call.link;
    if exit & TAKEN != 0 {
        host.risc().branch = Some(Branch { target, refilled });
    }
    let (block, index) = (Id(exit as u16), usize::from((exit >> INDEX_AT) as u8));
    let (index, time) = match call.failure {
        None => (index, Ok(now)),
        Some(Failure::Blocked(blocked)) => (index - 1, Err(blocked)),
        Some(Failure::Panic(payload)) => panic::resume_unwind(payload),
    };
    let instructions = instructions + index as u64;
    Exit { place: Place { block, index }, time, instructions, missed: exit & MISSED != 0 }
}

impl<H: Host> Call<H> {
    const HELPERS: [Helper<H>; ARRIVE + 1] = {
        let (mut helpers, mut index) = ([Self::arrive as Helper<H>; ARRIVE + 1], 0);
        while index < DEFINITIONS.len() {
            helpers[index] = match_op!(DEFINITIONS[index].op, OP => Self::execute::<OP>);
            index += 1;
        }
        helpers
    };

    #[inline(always)]
    fn guard(&mut self, work: impl FnOnce(&mut H) -> Result<Tick, Blocked>) -> Tick {
        // SAFETY: `run` has lent the host to this call, and is waiting for it.
        #[allow(unsafe_code)]
        let host = unsafe { &mut *self.host };
        let failure = match panic::catch_unwind(AssertUnwindSafe(|| work(host))) {
            Ok(Ok(now)) => return now,
            Ok(Err(blocked)) => Failure::Blocked(blocked),
            Err(payload) => Failure::Panic(payload),
        };
        self.failure = Some(failure);
        CLOSED
    }

    extern "C" fn execute<const OP: usize>(&mut self, instruction: &Instruction, now: Tick, _: Tick) -> Tick {
        self.guard(|host| execute_as::<H, OP>(host, instruction, now))
    }

    extern "C" fn arrive(&mut self, slot: &Instruction, now: Tick, refilled: Tick) -> Tick {
        self.guard(|host| Ok(host.risc().core.arrival(refilled, slot, now)))
    }
}
