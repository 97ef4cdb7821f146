//! How far the machine is to run, whatever the breakpoints.

use super::{Inspector, Processor, Reason, Register, SourceLine};
use crate::m68k::{Operation, decode};

/// How to go on from a halt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Continue,
    Step(Processor, Stride),
    RunTo(Processor, u32),
    /// To before the processor's last instruction.
    StepBack(Processor),
    /// To the last breakpoint or watchpoint that the program passed.
    RunBack,
}

/// An interrupt's handler runs through, unless it has a breakpoint, or the step starts in a STOP. The RISCs have
/// no calls, so for them a step over is a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Instruction,
    OverInstruction,
    Line,
    OverLine,
    /// Until the 68000's subroutine returns.
    Out,
}

#[derive(Clone, Debug, Default)]
pub enum Goal {
    #[default]
    Run,
    /// At once.
    Halt,
    /// An address, or any.
    Reach(Processor, Option<u32>, Reason),
    Step(Step),
}

#[derive(Clone, Debug)]
pub struct Step {
    processor: Processor,
    stride: Stride,
    line: Option<SourceLine>,
    stack: u32,
    has_run: bool,
    is_returning: bool,
    /// It is in a call or a handler, until it is back at this address with at least this stack pointer.
    away: Option<(u32, u32)>,
    /// Where it is between two instructions, if an interrupt would come back there.
    resting: Option<(u32, u32)>,
}

/// The program counter, and the 68000's stack pointer.
fn position(machine: &Inspector, processor: Processor) -> (u32, u32) {
    let stack = if processor == Processor::Cpu { machine.register(processor, Register::SP) } else { 0 };
    (machine.pc(processor), stack)
}

fn resting(machine: &Inspector, processor: Processor) -> Option<(u32, u32)> {
    machine.is_running(processor).then(|| position(machine, processor))
}

impl Goal {
    pub fn step(machine: &Inspector, processor: Processor, stride: Stride) -> Self {
        let (pc, stack) = position(machine, processor);
        let line = machine.line_at(pc).filter(|_| matches!(stride, Stride::Line | Stride::OverLine));
        let resting = resting(machine, processor);
        Self::Step(Step {
            processor,
            stride,
            line,
            stack,
            has_run: false,
            is_returning: false,
            away: None,
            resting,
        })
    }

    /// Whether [`Self::ready`] and [`Self::done`] have any interest in this processor.
    #[inline(always)]
    pub fn follows(&self, processor: Processor) -> bool {
        matches!(self, Self::Reach(own, ..) | Self::Step(Step { processor: own, .. }) if *own == processor)
    }

    /// Before an instruction. Says why to halt, if the goal is reached.
    pub fn ready(&mut self, machine: &Inspector) -> Option<Reason> {
        match self {
            Self::Reach(processor, address, reason) => {
                address.is_none_or(|address| address == machine.pc(*processor)).then(|| reason.clone())
            }
            Self::Step(step) => step.ready(machine).then_some(Reason::Step),
            Self::Run | Self::Halt => None,
        }
    }

    pub fn done(&mut self, machine: &Inspector) {
        if let Self::Step(step @ Step { away: None, .. }) = self {
            (step.has_run, step.resting) = (true, resting(machine, step.processor));
        }
    }

    pub fn interrupted(&mut self) {
        if let Self::Step(step @ Step { away: None, .. }) = self {
            step.away = step.resting;
            step.has_run |= step.resting.is_none();
        }
    }
}

impl Step {
    fn ready(&mut self, machine: &Inspector) -> bool {
        let (pc, stack) = position(machine, self.processor);
        self.away.take_if(|(back, depth)| pc == *back && stack >= *depth);
        if self.away.is_some() {
            return false;
        }
        let has_arrived = match self.stride {
            Stride::Out => self.processor != Processor::Cpu || self.is_returning && stack > self.stack,
            _ => self.line.is_none() || machine.line_at(pc).is_some_and(|line| Some(line) != self.line),
        };
        if self.has_run && has_arrived {
            return true;
        }
        if self.processor == Processor::Cpu {
            let operation = decode(machine.cpu.prefetch_queue()[0]).operation;
            self.is_returning = matches!(operation, Operation::Rts | Operation::Rte | Operation::Rtr);
            let is_call = matches!(operation, Operation::Jsr | Operation::Bsr | Operation::Trap);
            if is_call && !matches!(self.stride, Stride::Instruction | Stride::Line) {
                (self.away, self.has_run) =
                    (Some((machine.disassemble(Processor::Cpu, pc).next(), stack)), true);
            }
        }
        false
    }
}
