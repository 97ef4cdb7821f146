//! The Motorola 68000: every bus cycle in the chip's order, with the idle cycles between them.
//!
//! [`decode`] turns an opcode into an [`Instruction`], `dispatch` picks the handler for it, and `execute`
//! holds what each one does. Bus order, cycle counts, undefined flags and the state that an address error
//! leaves are those of the SingleStepTests vectors, which were generated from the chip's microcode (`cargo
//! xtask m68000-vectors`). Comments say where the vectors are silent.

mod alu;
mod cycles;
mod decode;
mod dispatch;
mod exceptions;
mod execute;
mod flags;
mod idle;
mod instruction;
mod operands;
#[cfg(test)]
mod tests;

pub use decode::decode;
pub use instruction::{Instruction, Mode, Operand, Operation, Size};

use crate::bus::CpuBus;
use crate::clock::Tick;
use crate::state;
use exceptions::Step;
use flags::Flags;
use idle::LoopWatch;

/// Where A0 and A7 are in [`M68k::registers`].
pub const A0: usize = 8;
pub const SP: usize = 15;

// The status register's upper byte.
const TRACE: u16 = 1 << 15;
const SUPERVISOR: u16 = 1 << 13;
const INTERRUPT_MASK: u16 = 7 << 8;
const SYSTEM_BITS: u16 = TRACE | SUPERVISOR | INTERRUPT_MASK;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    /// The prefetch queue is still to be filled.
    Starting,
    Running,
    /// In a STOP instruction, waiting for an interrupt.
    Stopped,
    /// After a double fault. Only a reset ends it.
    Halted,
}

state::variants!(Activity { Starting, Running, Stopped, Halted });

/// An onlooker, for [`M68k::run_watched`].
pub trait Look<B>: Fn(&mut M68k, &mut B, bool) + Copy {}

impl<B, F: Fn(&mut M68k, &mut B, bool) + Copy> Look<B> for F {}

#[derive(Clone)]
pub struct M68k {
    /// When the next instruction starts.
    pub clock: Tick,
    /// D0 to D7, then A0 to A7. A7 is the stack pointer of the present mode.
    pub registers: [u32; 16],
    /// The stack pointer of the other mode.
    other_stack: u32,
    /// The first word of the prefetch queue: the instruction being run or, once that has prefetched, the
    /// next.
    opcode: u16,
    /// The second word of the prefetch queue, which came from `pc`.
    lookahead: u16,
    pc: u32,
    system: u16,
    flags: Flags,
    activity: Activity,
    /// The last instruction began with the trace bit set.
    trace_due: bool,
    /// Level 7 has been answered and has not fallen since. It ignores the mask, so only its edge counts.
    level_seven_taken: bool,
    /// Something other than the next instruction may be due. Like `watch`, it lives for one run.
    attention: bool,
    watch: LoopWatch,
    /// When this run's last multiplication or division ended.
    pub calculated_until: Tick,
}

state::fields!(M68k {
    clock, registers, other_stack, opcode, lookahead, pc, system, flags,
    activity, trace_due, level_seven_taken
} then |cpu| cpu.system & !SYSTEM_BITS == 0);

impl M68k {
    /// As a reset leaves it, given the two reset vectors.
    pub fn new(pc: u32, stack: u32) -> Self {
        let mut cpu = Self {
            clock: 0,
            registers: [0; 16],
            other_stack: 0,
            opcode: 0,
            lookahead: 0,
            pc: 0,
            system: SUPERVISOR | INTERRUPT_MASK,
            flags: Flags::default(),
            activity: Activity::Starting,
            trace_due: false,
            level_seven_taken: false,
            attention: false,
            watch: LoopWatch::Off,
            calculated_until: 0,
        };
        cpu.registers[SP] = stack;
        cpu.set_pc(pc);
        cpu
    }

    /// Runs whole instructions and exceptions until the bus's deadline. Where runs are cut, and `skip_idle`,
    /// change nothing but the host's work.
    pub fn run(&mut self, bus: &mut impl CpuBus, skip_idle: bool) {
        self.run_watched(bus, skip_idle, |_: &mut Self, _: &mut _, _| ());
    }

    /// [`Self::run`], which calls `look` before each instruction, with false, and after it, with true.
    #[inline(always)]
    pub fn run_watched<B: CpuBus>(&mut self, bus: &mut B, skip_idle: bool, look: impl Look<B>) {
        self.watch = if skip_idle { LoopWatch::NewRun } else { LoopWatch::Off };
        self.calculated_until = 0;
        while self.clock < bus.deadline() {
            if let Err(error) = self.advance(bus, look) {
                self.address_error(bus, error);
            }
        }
    }

    /// Does what has the highest priority now.
    fn advance<B: CpuBus>(&mut self, bus: &mut B, look: impl Look<B>) -> Step {
        let level = bus.interrupt_level();
        self.level_seven_taken &= level == 7;
        let unmasked = u16::from(level) << 8 > self.system & INTERRUPT_MASK;
        let interrupted = unmasked || level == 7 && !self.level_seven_taken;
        match self.activity {
            Activity::Starting => self.start(bus),
            Activity::Running | Activity::Stopped if self.trace_due => self.trace(bus)?,
            Activity::Running | Activity::Stopped if interrupted => self.interrupt(bus, level)?,
            Activity::Running => {
                self.trace_due = self.system & TRACE != 0;
                self.attention = self.trace_due;
                self.run_instructions(bus, look);
            }
            Activity::Stopped | Activity::Halted => self.clock = bus.deadline(),
        }
        Ok(())
    }

    /// An address error while coming out of reset is a double fault.
    fn start(&mut self, bus: &mut impl CpuBus) {
        let started = self.jump(bus, self.pc(), self.pc).is_ok();
        self.activity = if started { Activity::Running } else { Activity::Halted };
    }

    /// In a STOP instruction, or halted by a double fault.
    pub fn is_stopped(&self) -> bool {
        matches!(self.activity, Activity::Stopped | Activity::Halted)
    }

    /// The address of the next instruction, or of the STOP that it is waiting in.
    pub fn pc(&self) -> u32 {
        self.pc.wrapping_sub(2)
    }

    /// Carries on at `pc`. The next run begins by filling the prefetch queue.
    pub fn set_pc(&mut self, pc: u32) {
        self.pc = pc.wrapping_add(2);
        self.activity = Activity::Starting;
    }

    /// The two words from [`Self::pc`] on, as they were when fetched.
    pub fn prefetch_queue(&self) -> [u16; 2] {
        [self.opcode, self.lookahead]
    }

    /// For a debugger, between two instructions: carries on at `pc`, once [`Self::set_prefetch_queue`] has given the
    /// words there.
    pub fn redirect(&mut self, pc: u32) {
        self.pc = pc.wrapping_add(2);
        if self.is_stopped() {
            self.activity = Activity::Running;
        }
    }

    pub fn set_prefetch_queue(&mut self, words: [u16; 2]) {
        [self.opcode, self.lookahead] = words;
    }

    /// By a double fault.
    pub fn is_halted(&self) -> bool {
        self.activity == Activity::Halted
    }

    pub fn sr(&self) -> u16 {
        self.system | self.flags.bits()
    }

    /// A change of mode swaps the stack pointers.
    pub fn set_sr(&mut self, sr: u16) {
        if (sr ^ self.system) & SUPERVISOR != 0 {
            std::mem::swap(&mut self.registers[SP], &mut self.other_stack);
        }
        self.system = sr & SYSTEM_BITS;
        self.flags = Flags::from_bits(sr);
        self.attention = true;
    }

    /// The user and supervisor stack pointers.
    pub fn stacks(&self) -> [u32; 2] {
        self.swapped_in_user_mode([self.other_stack, self.registers[SP]])
    }

    pub fn set_stacks(&mut self, user_and_supervisor: [u32; 2]) {
        [self.other_stack, self.registers[SP]] = self.swapped_in_user_mode(user_and_supervisor);
    }

    fn swapped_in_user_mode(&self, [first, second]: [u32; 2]) -> [u32; 2] {
        if self.is_supervisor() { [first, second] } else { [second, first] }
    }

    fn is_supervisor(&self) -> bool {
        self.system & SUPERVISOR != 0
    }
}
