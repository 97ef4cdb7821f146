//! The run loop, one instruction at a time, and what happens between instructions: interrupts, a late store to
//! the flags, single stepping.

use super::alu::Flags;
use super::decode::{Instruction, NO_REGISTER, OTHER_BANK};
use super::execute::{Blocked, execute};
use super::memory::{self, Access, PC_MASK};
use super::pipeline::Pipeline;
use super::table::{Op, uses};
use super::watched::{Watched, step_watched};
use super::{Delayed, Host, Interpreter, Risc};
use crate::bus::map::ADDRESS_MASK;
use crate::clock::Tick;

/// The chip enters a handler by feeding itself SUBQT, MOVE PC, STORE, MOVEI, JUMP and NOP (INTERRUPT.NET).
const INTERRUPT_TICKS: Tick = 11;
const VECTOR_SIZE: u32 = 16;
const VECTORS: u32 = 6;

/// Runs until the host's horizon: with no `interpreter`, as the reference.
pub fn run<H: Host>(host: &mut H, mut interpreter: Option<&mut Interpreter>) {
    loop {
        let (end, next_interrupt) = host.horizon();
        let risc = host.risc();
        if risc.clock >= end {
            return;
        }
        risc.deadline = end.min(next_interrupt);
        if let Some(pc) = risc.control.start.take() {
            risc.jump(pc);
        }
        if let Some(store) = risc.flags_store.take_if(|store| store.time <= risc.clock) {
            risc.write_flags(store.value);
        } else if !risc.is_running() {
            risc.clock = risc.deadline;
        } else if risc.wants_interrupt() && !risc.pipeline.atomic && risc.flags_store.is_none() {
            interrupt(host);
        } else if risc.wants_interrupt() || risc.flags_store.is_some() || risc.control.single_step {
            let stepping = risc.control.single_step;
            let done = if H::WATCHED { step_watched(host, None) } else { step_afresh(host) };
            let control = &mut host.risc().control;
            control.paused = done && stepping && control.go;
        } else if H::WATCHED {
            while host.risc().is_due() {
                step_watched(host, interpreter.as_mut().map(|interpreter| &mut interpreter.recent));
            }
        } else if let Some(interpreter) = interpreter.as_deref_mut() {
            interpreter.run(host);
        } else {
            while host.risc().is_due() {
                step_afresh(host);
            }
        }
    }
}

impl Risc {
    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.clock < self.deadline
    }

    #[inline]
    pub(super) fn is_at_vector(&self) -> bool {
        self.control.imask && self.pc.wrapping_sub(self.unit.ram()) < VECTORS * VECTOR_SIZE
    }

    fn wants_interrupt(&self) -> bool {
        self.control.latches != 0 && !self.control.imask
    }

    #[inline]
    pub(super) fn jump(&mut self, target: u32) {
        // A fetch through the gateway cannot be called back, and the target's comes after it (GPU_MEM.NET).
        if self.fetched.take().is_some() {
            self.clock = self.clock.max(self.core.late.code_ready + 1);
        }
        (self.pc, self.pipeline, self.branch) = (target & PC_MASK, Pipeline::EMPTY, None);
        self.bookmark = None;
    }

    /// Waits for the bus until the deadline, to try the instruction at the program counter again.
    pub(super) fn park(&mut self, now: Tick) {
        self.pipeline.drain();
        (self.clock, self.bookmark) = (now.max(self.deadline), None);
    }
}

fn step_afresh<H: Host>(host: &mut H) -> bool {
    step(host, |word, pc, pipeline| pipeline.after(H::UNIT, word, pc))
}

/// Runs the instruction at the program counter. Returns false if it is kept off the bus. `issue` gives what
/// [`Pipeline::after`] does.
#[inline(never)]
pub fn step<H: Host>(
    host: &mut H,
    issue: impl FnOnce(u16, u32, &Pipeline) -> (Instruction, Pipeline),
) -> bool {
    host.risc().bookmark = None;
    let (pc, clock) = (host.risc().pc, host.risc().clock);
    let Some((word, now)) = memory::fetch(host, pc, clock) else {
        host.risc().park(clock);
        return false;
    };
    let risc = host.risc();
    let (mut instruction, pipeline) = issue(word, pc, &risc.pipeline);

    // A delay slot is one word: whatever follows it, MOVEI's operand included, comes from the target.
    let branch = risc.branch.take();
    if let Some(branch) = branch.filter(|_| !instruction.fits_delay_slot()) {
        instruction.address = branch.target.wrapping_sub(2) & PC_MASK;
    }
    let early_flags = risc.flags_store.and_then(|store| risc.meet_flags_store(store, &instruction, now));

    let done = execute(host, &instruction, now);
    let risc = host.risc();
    let now = match done {
        Ok(now) => now,
        Err(Blocked(now)) => {
            (risc.pc, risc.branch) = (pc, branch);
            risc.park(now);
            return false;
        }
    };
    (risc.pc, risc.pipeline, risc.clock) = (instruction.next(), pipeline, now);
    if let Some(branch) = branch {
        let taken_in_slot = risc.branch;
        risc.clock = risc.core.arrival(branch.refilled, &instruction, now);
        risc.jump(if instruction.fits_delay_slot() { branch.target } else { instruction.next() });
        (risc.branch, risc.pipeline.atomic) = (taken_in_slot, taken_in_slot.is_some());
    }
    if let (Some(time), Some(store)) = (early_flags, &mut risc.flags_store)
        && store.time == time
    {
        store.value = store.value & !Flags::BITS | risc.core.flags.bits();
    }
    true
}

impl Risc {
    /// An instruction that runs before a store to the flags has landed still uses the old bank, and if it is a
    /// jump the old flags. One that works in the ALU sees the new flags, and its own outlast them: for that
    /// one, this returns the store's time.
    fn meet_flags_store(&mut self, store: Delayed, instruction: &Instruction, now: Tick) -> Option<Tick> {
        let runs = now + Tick::from(instruction.stall);
        if store.time <= runs {
            self.flags_store = None;
            self.write_flags(store.value);
        } else if store.time == runs + 1 && instruction.op.definition().uses & uses::SETS_FLAGS != 0 {
            self.core.flags = Flags::from_bits(store.value);
            return Some(store.time);
        }
        None
    }
}

impl Instruction {
    /// Whether it is done with the instruction stream once its own word is read.
    pub(super) fn fits_delay_slot(&self) -> bool {
        self.op != Op::Movei && !self.is_jump()
    }
}

/// Pushes the address of the last instruction on bank 0's r31, and jumps through its r30.
fn interrupt<H: Host>(host: &mut H) {
    let risc = host.risc();
    risc.disturb();
    let (pc, core) = (risc.pc, &mut risc.core);
    let now = core.late.settle(&mut core.registers, [NO_REGISTER; 2], risc.clock.max(core.late.next_store));
    let source = risc.control.latches.ilog2();
    let bank_0 = if risc.in_bank_1() { usize::from(OTHER_BANK) } else { 0 };
    let stack = risc.core.registers[bank_0 + 31].wrapping_sub(4);
    let access = Access { address: stack & ADDRESS_MASK, bytes: 4, indexed: false };
    if memory::store(host, pc, access, pc.wrapping_sub(2) & PC_MASK, now).is_none() {
        return host.risc().park(now);
    }
    let risc = host.risc();
    risc.mask_interrupts();
    let vector = H::UNIT.ram() + VECTOR_SIZE * source;
    (risc.core.registers[30], risc.core.registers[31]) = (vector, stack);
    risc.jump(vector);
    risc.clock = now + INTERRUPT_TICKS;
    host.see(Watched::Interrupted(source as u8));
}
