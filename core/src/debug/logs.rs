//! What is recorded as the machine runs. Each event comes here once, however often its frame is run again.

use super::blits::{Blit, BlitLog};
use super::objects::Capture;
use super::profile::{Profile, Profiler};
use super::strict::{Fault, Report, Strict};
use super::trace::Trace;
use super::{Access, Chip, DebugError, Inspector, Processor};
use crate::Jaguar;
use crate::clock::Tick;
use crate::risc::{Instruction, Poise, Unit};

#[derive(Default)]
pub struct Logs {
    strict: Option<Box<Strict>>,
    profiler: Option<Profiler>,
    trace: Option<Trace>,
    blits: Option<BlitLog>,
    capture: Capture,
    /// By [`Processor`]: its latest instruction.
    begun: [Begun; 3],
    /// Any of the first four is there.
    any: bool,
    profile: Option<Profile>,
}

/// An instruction, as it began.
#[derive(Clone, Copy, Default)]
pub(super) struct Begun {
    pub pc: u32,
    pub time: Tick,
    pub opcode: u16,
    pub poise: Poise,
}

impl Logs {
    /// The reports since the last call.
    pub fn take_reports(&mut self) -> Vec<Report> {
        self.strict.as_mut().map(|strict| std::mem::take(&mut strict.reports)).unwrap_or_default()
    }

    /// Leaves a fault out of the reports, until they are switched on afresh.
    pub fn allow(&mut self, fault: Fault) {
        self.strict.iter_mut().for_each(|strict| strict.allow(fault));
    }

    pub fn is_strict(&self) -> bool {
        self.strict.is_some()
    }

    /// The lines since the last call.
    pub fn take_trace(&mut self) -> String {
        self.trace.as_mut().map(|trace| std::mem::take(&mut trace.lines)).unwrap_or_default()
    }

    /// Profiles this many frames, from the start of the next.
    pub fn start_profile(&mut self, frames: u32) {
        (self.profiler, self.profile) = (Some(Profiler::new(frames)), None);
        self.count();
    }

    pub fn take_profile(&mut self) -> Option<Profile> {
        self.profile.take()
    }

    pub fn record_blits(&mut self, on: bool) {
        self.blits = on.then(|| self.blits.take().unwrap_or_default());
        self.count();
    }

    /// The launches since the last call, or the last 256 of them.
    pub fn take_blits(&mut self) -> Vec<Blit> {
        self.blits.iter_mut().flat_map(|log| log.launches.drain(..)).collect()
    }

    pub fn objects(&mut self) -> &mut Capture {
        &mut self.capture
    }

    fn count(&mut self) {
        self.any =
            self.strict.is_some() || self.profiler.is_some() || self.trace.is_some() || self.blits.is_some();
    }

    /// Whether any needs the hooks.
    #[inline(always)]
    pub(super) fn any(&self) -> bool {
        self.any
    }

    pub(super) fn needs_turns(&self) -> bool {
        self.capture.is_armed()
    }

    pub(super) fn begin_turn(&mut self, machine: &Inspector, is_new_frame: bool) {
        self.capture.look(machine);
        if is_new_frame && let Some(profiler) = &mut self.profiler {
            profiler.begin_frame(machine);
        }
    }

    pub(super) fn end_frame(&mut self, now: Tick) {
        if let Some(profiler) = self.profiler.take_if(|profiler| profiler.end_frame(now)) {
            self.profile = Some(profiler.finish());
            self.count();
        }
    }

    #[inline(always)]
    pub(super) fn ready(&mut self, machine: &Inspector, processor: Processor) {
        let begun = &mut self.begun[processor as usize];
        (begun.pc, begun.time) = (machine.pc(processor), machine.now);
        match processor.unit() {
            None => begun.opcode = machine.cpu.prefetch_queue()[0],
            Some(unit) if self.strict.is_some() || self.profiler.is_some() => {
                begun.poise = machine.risc(unit).poise()
            }
            Some(_) => {}
        }
        if let Some(trace) = &mut self.trace {
            trace.ready(machine, processor);
        }
    }

    /// A RISC's comes with its instruction.
    #[inline(always)]
    pub(super) fn done(
        &mut self,
        machine: &Inspector,
        processor: Processor,
        instruction: Option<&Instruction>,
    ) {
        let begun = &self.begun[processor as usize];
        if let Some((strict, (unit, instruction))) =
            self.strict.as_mut().zip(processor.unit().zip(instruction))
        {
            strict.risc_instruction(machine, unit, begun, instruction);
        }
        if let Some(profiler) = &mut self.profiler {
            profiler.instruction(machine, processor, begun, instruction);
        }
        if let Some(trace) = &mut self.trace {
            trace.done(machine, processor);
        }
    }

    #[inline(always)]
    pub(super) fn access(&mut self, machine: &Inspector, processor: Processor, access: Access) {
        if let Some(strict) = &mut self.strict {
            strict.access(machine, processor, &self.begun[processor as usize], access);
        }
    }

    /// A RISC's access as its instruction gave it, before the bus made what it could of that.
    #[inline(always)]
    pub(super) fn risc_access(&mut self, machine: &Inspector, unit: Unit, address: u32, bytes: u32) {
        if let Some(strict) = &mut self.strict {
            strict.alignment(machine, unit, self.begun[unit as usize].pc, address, bytes);
        }
    }

    /// A write by the blitter or the object processor.
    #[inline(always)]
    pub(super) fn transfer(&mut self, access: Access) {
        if let Some(strict) = &mut self.strict {
            strict.transfer(access);
        }
    }

    pub(super) fn blitter_write(&mut self, machine: &Inspector, by: Processor, offset: u32) {
        if let Some(strict) = &mut self.strict {
            strict.blitter_write(machine, by, self.begun[by as usize].pc, offset);
        }
    }

    pub(super) fn blit_started(&mut self, machine: &Inspector, by: Processor) {
        let blit = Blit::new(machine, by, self.begun[by as usize].pc);
        self.strict.iter_mut().for_each(|strict| strict.blit(machine, &blit));
        self.profiler.iter_mut().for_each(|profiler| profiler.blit_started(blit.pc));
        self.blits.iter_mut().for_each(|log| log.push(blit.clone()));
    }

    pub(super) fn blitted(&mut self, machine: &Inspector, ticks: Tick) {
        let end = machine.system.blitter.clock;
        self.strict.iter_mut().for_each(|strict| strict.blitted(machine));
        self.profiler.iter_mut().for_each(|profiler| profiler.held_bus(Chip::Blitter, end - ticks..end));
    }

    pub(super) fn objects_ran(&mut self, machine: &Inspector, ticks: Tick) {
        if ticks > 0 {
            let now = machine.now;
            self.strict.iter_mut().for_each(|strict| strict.objects(machine));
            self.profiler.iter_mut().for_each(|profiler| profiler.held_bus(Chip::Video, now..now + ticks));
        }
    }

    /// A report that no breakpoint has been asked about.
    #[inline(always)]
    pub(super) fn take_fault(&mut self) -> Option<String> {
        self.strict.as_mut()?.newest.take()
    }
}

impl Jaguar {
    /// Reports what would go wrong on a console, each fault once for each place. Reads of RAM that was never
    /// written are among them only if the console has been watched since it was switched on.
    pub fn set_strict(&mut self, on: bool) {
        let uploaded = self.uploaded().map(<[_]>::to_vec);
        let logs = self.debugger().logs();
        logs.strict = on.then(|| Box::new(Strict::new(uploaded.as_deref())));
        logs.count();
    }

    /// The machine has been reset or given a state.
    pub(crate) fn restart_debugger(&mut self) {
        let uploaded = self.uploaded().filter(|_| self.debugger.is_some()).map(<[_]>::to_vec);
        let Some(debugger) = &mut self.debugger else { return };
        debugger.forget();
        debugger.logs().strict.iter_mut().for_each(|strict| strict.restart(uploaded.as_deref()));
    }

    /// Traces the instructions that pass a filter: `[PROCESSOR] [RANGE] [if CONDITION]`.
    pub fn set_trace(&mut self, filter: Option<&str>) -> Result<(), DebugError> {
        let trace = filter.map(|filter| Trace::parse(filter, &self.inspect())).transpose()?;
        let logs = self.debugger().logs();
        logs.trace = trace;
        logs.count();
        Ok(())
    }
}
