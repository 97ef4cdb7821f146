//! The GPU and the DSP: one processor design, built into Tom and into Jerry.
//!
//! [`run::run`] is the way in. It steps, or has the [`interpreter`] run decoded [`blocks`], of which the hot ones
//! go to the [`recompiler`]. All three take an instruction's meaning from [`datapath`] and [`execute`], its fixed
//! stalls from [`pipeline`] and its waits from [`late`].

mod alu;
mod blocks;
mod control;
mod datapath;
mod decode;
mod execute;
mod idle;
mod interpreter;
mod late;
mod local_ram;
mod memory;
mod pipeline;
mod recent;
mod recompiler;
mod run;
mod slack;
pub mod table;
mod watched;
mod wire;

pub(crate) use control::{CTRL, CTRL_CPUINT, CTRL_GO, DIVIDER, FLAGS, HIDATA_MOD, MTXA, REGISTERS_SIZE};
pub(crate) use decode::Instruction;
pub use interpreter::InstructionCounts;
pub(crate) use interpreter::Interpreter;
pub(crate) use memory::{Request, Served};
pub use recompiler::Eagerness;
pub(crate) use run::run;
pub use table::Unit;
pub(crate) use watched::{Hazard, Poise};
pub use watched::{Wait, Watched};

use std::num::NonZeroU32;

use crate::bus::map;
use crate::clock::Tick;
use crate::state::fields;
use alu::Flags;
use blocks::Place;
use control::Control;
use late::LateResults;
use local_ram::LocalRam;
use memory::Fetched;
use pipeline::Pipeline;
use slack::Slack;

impl Unit {
    pub const ALL: [Self; 2] = [Self::Gpu, Self::Dsp];

    pub const fn ram(self) -> u32 {
        match self {
            Self::Gpu => map::GPU_RAM,
            Self::Dsp => map::DSP_RAM,
        }
    }

    pub const fn ram_size(self) -> u32 {
        match self {
            Self::Gpu => map::GPU_RAM_SIZE,
            Self::Dsp => map::DSP_RAM_SIZE,
        }
    }

    pub const fn registers(self) -> u32 {
        match self {
            Self::Gpu => map::GPU_REGISTERS,
            Self::Dsp => map::DSP_REGISTERS,
        }
    }

    /// Where `address` is in local RAM, if it is there.
    #[inline(always)]
    pub(crate) fn ram_offset(self, address: u32) -> Option<usize> {
        let offset = (address & map::ADDRESS_MASK).wrapping_sub(self.ram());
        (offset < self.ram_size()).then_some(offset as usize)
    }

    /// Whether `address` is on the processor's own 32-bit bus, and not beyond its gateway.
    pub(crate) fn is_local(self, address: u32) -> bool {
        match self {
            Self::Gpu => (0xF0_2000..0xF0_8000).contains(&address),
            Self::Dsp => (0xF1_8000..0xF2_0000).contains(&address),
        }
    }
}

/// The rest of the machine, as one processor sees it.
///
/// The host lends the processor its own state, rather than the processor borrowing the host, because an access
/// can run other chips, and those can write to this one's RAM and registers.
pub(crate) trait Host {
    const UNIT: Unit;
    /// Whether a debugger is looking on. Every instruction is then stepped, and shown to [`Self::see`].
    const WATCHED: bool;

    fn see(&mut self, sight: Watched);

    fn risc(&mut self) -> &mut Risc;

    /// Latches the timed interrupts that are due by the processor's clock. Returns when this run ends, and
    /// when the next of them comes.
    fn horizon(&mut self) -> (Tick, Tick);

    /// A register on the local bus.
    fn load_local(&mut self, now: Tick, address: u32) -> u32;
    fn store_local(&mut self, now: Tick, address: u32, value: u32);

    /// Reads the phrase that holds the request's bytes; the rest of it may be anything. `None` when the
    /// processor is kept off the bus.
    fn load(&mut self, request: Request, is_code: bool) -> Option<(u64, Served)>;
    /// Writes the request's bytes from their places in `phrase`.
    fn store(&mut self, request: Request, phrase: u64) -> Option<Served>;

    /// Whether the request is for main RAM, and holds up or concerns no other chip. The next two then do what the
    /// last two would, in far fewer steps.
    fn is_at_hand(&mut self, request: Request, write: bool) -> bool;
    fn load_ram(&mut self, request: Request) -> (u64, Served);
    fn store_ram(&mut self, request: Request, phrase: u64) -> Served;

    /// The processor is about to change a long of its RAM that `watchers` have read.
    fn warn(&mut self, now: Tick, watchers: u8);

    /// Starts a lap of what may be an idle loop.
    fn start_lap(&mut self);
    /// Ends it. `laps` is given the answer of [`crate::bus::CpuBus::lap`], and says how many more to skip; the
    /// other masters are charged for their traffic.
    fn skip_laps(&mut self, laps: impl FnOnce(Tick) -> u64) -> u64;
}

/// Everything that an instruction can change by itself. A loop that leaves this as it was is idle.
#[derive(Clone, PartialEq)]
struct Core {
    /// The current bank, then the other.
    registers: [u32; 64],
    flags: Flags,
    /// The sum of products, of which the DSP keeps 40 bits and the GPU 32.
    accumulator: i64,
    quotient: u32,
    remainder: u32,
    high_data: u32,
    /// An offset in local RAM, which counts up as MMULT reads.
    matrix_address: u32,
    late: LateResults,
    /// Counts the stores that may have changed something.
    stores: u32,
}

fields!(Core { registers, flags, accumulator, quotient, remainder, high_data, matrix_address, late, stores });

impl Core {
    fn new() -> Self {
        Self {
            registers: [0; 64],
            flags: Flags::from_bits(0),
            accumulator: 0,
            quotient: 0,
            remainder: 0,
            high_data: 0,
            matrix_address: 0,
            late: LateResults::default(),
            stores: 0,
        }
    }

    #[inline(always)]
    fn count_store(&mut self) {
        self.stores = self.stores.wrapping_add(1);
    }
}

/// A jump that has been taken, and waits for the instruction in its delay slot.
#[derive(Clone, Copy, Default)]
struct Branch {
    target: u32,
    /// When the prefetch queue can deliver the target.
    refilled: Tick,
}

fields!(Branch { target, refilled });

/// A value that reaches its place at a later time.
#[derive(Clone, Copy, Default)]
struct Delayed {
    value: u32,
    time: Tick,
}

fields!(Delayed { value, time });

pub(crate) struct Risc {
    unit: Unit,
    core: Core,
    /// The earliest time at which the next instruction can run.
    pub clock: Tick,
    /// The instruction loop stops here. Whatever needs [`run`] to look again sets it to zero.
    deadline: Tick,
    pc: u32,
    pipeline: Pipeline,
    branch: Option<Branch>,
    /// The processor's own store to its flags register.
    flags_store: Option<Delayed>,
    fetched: Option<Fetched>,
    control: Control,
    pub ram: LocalRam,

    // What follows is not part of a state.
    slack: Slack,
    /// Where the interpreter stopped, if nothing else has moved the processor since.
    bookmark: Option<Place>,
    /// It has read something outside its own RAM since the start of an [`idle::Lap`].
    reached_out: bool,
    /// The ticks in a lap of the loop that it will go round until it is disturbed.
    idle_period: Option<NonZeroU32>,
}

fields!(Risc { core, clock, pc, pipeline, branch, flags_store, fetched, control, ram } then |risc| {
    risc.disturb();
    risc.bookmark = None;
    risc.pc & !memory::PC_MASK == 0 && risc.branch.is_none_or(|branch| branch.target & !memory::PC_MASK == 0)
});

impl Risc {
    pub fn new(unit: Unit) -> Self {
        Self {
            unit,
            core: Core::new(),
            clock: 0,
            deadline: 0,
            pc: unit.ram(),
            pipeline: Pipeline::EMPTY,
            branch: None,
            flags_store: None,
            fetched: None,
            control: Control::default(),
            ram: LocalRam::new(),
            slack: Slack::new(unit),
            bookmark: None,
            reached_out: false,
            idle_period: None,
        }
    }

    /// The current bank, then the other.
    pub fn set_registers(&mut self, registers: [u32; 64]) {
        self.core.registers = registers;
    }

    /// Makes a running processor ask its host for the [`Host::horizon`] again, after this instruction.
    #[inline]
    pub fn alert(&mut self) {
        self.deadline = 0;
    }

    /// Something has changed that an idle loop may be waiting for.
    #[inline]
    fn disturb(&mut self) {
        self.idle_period = None;
    }

    /// Differs between two calls if the processor has changed anything outside its registers meanwhile.
    pub fn stores(&self) -> u32 {
        self.core.stores
    }

    /// When its last transfer beyond the gateway ends.
    #[inline]
    pub fn bus_left(&self) -> Tick {
        self.core.late.bus_left
    }

    /// The latest of the times that the processor holds.
    pub fn latest_time(&self) -> Tick {
        let branch = self.branch.unwrap_or_default().refilled;
        let flags = self.flags_store.unwrap_or_default().time;
        self.core.late.times().into_iter().chain([self.clock, branch, flags]).max().unwrap_or_default()
    }
}
