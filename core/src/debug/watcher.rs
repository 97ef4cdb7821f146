//! The debugger's hooks: they count the points of a frame, and catch the machine at the one where it should halt.

use std::sync::Arc;

use super::breakpoints::Breakpoints;
use super::goal::Goal;
use super::logs::Logs;
use super::{
    Access, Chip, Edit, Event, Hooks, Inspector, Lent, Owner, Processor, Reason, Sight, Symbols, Trigger,
    canonical,
};
use crate::bus::map::ADDRESS_MASK;
use crate::clock::Tick;
use crate::m68k::M68k;
use crate::machine::System;
use crate::risc::{Unit, Watched};
use crate::state::{Field, Writer};
use crate::tom::interrupts::Interrupts;

/// A place in a run. A turn is a slice and the events before it. Its points are its start, the start and the end
/// of each instruction, and the end of each run of the blitter and the object processor, in the host's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub frame: u64,
    pub turn: u32,
    pub point: u32,
}

impl Moment {
    pub const NEVER: Self = Self { frame: u64::MAX, turn: 0, point: 0 };

    pub fn start_of(frame: u64) -> Self {
        Self { frame, turn: 0, point: 0 }
    }

    pub fn turn(self) -> Self {
        Self { point: 0, ..self }
    }

    /// As a point of `now`'s turn: before all of them if it is in an earlier turn, and after if in a later.
    fn point_in(self, now: Self) -> u32 {
        match self.turn().cmp(&now.turn()) {
            std::cmp::Ordering::Less => 0,
            std::cmp::Ordering::Equal => self.point,
            std::cmp::Ordering::Greater => u32::MAX,
        }
    }
}

/// Where to halt, and why.
#[derive(Clone, Debug)]
pub struct Hit {
    pub at: Moment,
    pub processor: Processor,
    pub reason: Reason,
    pub owner: Owner,
}

/// The machine as it was at a hit. The turn cannot be left there, as one chip may be running inside another's
/// instruction, so it runs on to its end.
pub struct Catch {
    pub hit: Hit,
    pub time: Tick,
    pub chips: Vec<u8>,
    pub ram: Vec<u8>,
}

/// Why the frame is being run.
#[derive(Default)]
pub enum Pass {
    #[default]
    Forward,
    /// To get to a known moment.
    Seek(Hit),
    /// To find the last instruction of a processor before a moment, or with none the last breakpoint.
    Scan { before: Moment, processor: Option<Processor>, found: Option<Hit> },
}

/// What is known of a processor's latest instruction.
#[derive(Clone, Default)]
struct Latest {
    pc: u32,
    point: u32,
    /// It was kept off the bus, and its next try is no new instruction.
    is_retried: bool,
    /// What to halt for before its next, and after this one.
    before_next: Option<Event>,
    after: Option<Event>,
}

pub struct Watcher {
    pub symbols: Arc<Symbols>,
    pub breakpoints: Breakpoints,
    pub goal: Goal,
    /// Whose goal it is.
    pub asker: Owner,
    pub logs: Logs,
    pub pass: Pass,
    pub at: Moment,
    /// Nothing up to here halts the machine, and nothing up to there is logged: it has been seen before.
    pub quiet_until: Moment,
    pub logged_until: Moment,
    /// In order.
    pub edits: Vec<(Moment, Edit)>,
    pub caught: Option<Catch>,

    /// Those moments as points of this turn, and the next point that has an edit or ends a seek.
    live_from: u32,
    log_from: u32,
    appointment: u32,
    /// The 68000 as it was between two instructions.
    cpu: M68k,
    /// Edits that wait for the end of its instruction.
    deferred: Vec<Edit>,
    latest: [Latest; 3],
    /// The processors that are running, the innermost last.
    running: Vec<Chip>,
    /// By [`Chip`]: its accesses near watched memory, since its last point.
    touches: [Vec<Access>; 5],
    half_line: Option<u16>,
}

impl Watcher {
    pub fn new() -> Self {
        Self {
            symbols: Arc::new(Symbols::new()),
            breakpoints: Breakpoints::default(),
            goal: Goal::Run,
            asker: Owner::User,
            logs: Logs::default(),
            pass: Pass::Forward,
            at: Moment::default(),
            quiet_until: Moment::default(),
            logged_until: Moment::default(),
            edits: Vec::new(),
            caught: None,
            live_from: 0,
            log_from: 0,
            appointment: 0,
            cpu: M68k::new(0, 0),
            deferred: Vec::new(),
            latest: Default::default(),
            running: Vec::new(),
            touches: Default::default(),
            half_line: None,
        }
    }

    /// Whether anything needs to see each instruction.
    pub fn is_armed(&self) -> bool {
        self.breakpoints.any() || !matches!(self.goal, Goal::Run) || self.logs.any()
    }

    /// The machine has jumped to another time, where what was about to happen does not.
    pub fn lose_track(&mut self) {
        (self.latest, self.half_line) = Default::default();
    }

    /// Returns whether the turn must be run with these hooks.
    pub fn begin_turn(&mut self, system: &mut System) -> bool {
        self.at.point = 0;
        self.live_from = self.quiet_until.point_in(self.at);
        self.log_from = self.logged_until.point_in(self.at).max(self.live_from);
        self.make_appointment();
        let is_scan = matches!(self.pass, Pass::Scan { .. });
        if self.appointment == u32::MAX && (self.live_from == u32::MAX || !is_scan && !self.is_armed()) {
            self.latest.iter_mut().for_each(|latest| latest.is_retried = false);
            self.half_line = None;
            return false;
        }
        self.cpu.clone_from(system.cpu.as_deref().expect("no chip is running"));
        let is_live = self.point(system, None);
        let now = self.machine(system, None).half_line();
        let before = self.half_line.replace(now);
        if is_live && matches!((&self.goal, &self.pass), (Goal::Halt, Pass::Forward)) {
            self.hit(system, Processor::Cpu, Reason::Request, self.asker, self.at);
        } else if is_live && let Some(before) = before.filter(|&before| before != now) {
            let is_passed =
                |line| if before < now { before < line && line <= now } else { before < line || line <= now };
            let line = |trigger: &Trigger| matches!(*trigger, Trigger::HalfLine(line) if is_passed(line));
            self.consider(system, Processor::Cpu, Event::HalfLine(now), line);
        }
        true
    }

    pub fn end_turn(&mut self, system: &mut System) {
        self.deferred.drain(..).for_each(|edit| _ = edit.apply_to_resting_cpu(system));
        self.at = Moment { turn: self.at.turn + 1, point: 0, ..self.at };
    }

    fn make_appointment(&mut self) {
        let next_edit = self.edits.iter().map(|(at, _)| *at).find(|at| *at > self.at);
        let sought = if let Pass::Seek(hit) = &self.pass { hit.at } else { Moment::NEVER };
        self.appointment = next_edit.unwrap_or(Moment::NEVER).min(sought).point_in(self.at);
    }

    fn machine<'a>(&'a self, system: &'a System, processor: Option<Processor>) -> Inspector<'a> {
        look(system, &self.cpu, &self.symbols, processor)
    }

    /// Whether what leads up to the next point is to be logged.
    #[inline(always)]
    fn is_logging(&self) -> bool {
        self.at.point >= self.log_from && self.logs.any()
    }

    #[inline(always)]
    fn is_live(&self) -> bool {
        self.at.point >= self.live_from
    }

    /// Passes a point, and returns whether it can halt the machine. `between` is the processor whose point it is,
    /// which if that is the 68000 is in `self.cpu`.
    #[inline(always)]
    fn point(&mut self, system: &mut System, between: Option<Processor>) -> bool {
        let is_live = self.is_live();
        self.at.point += 1;
        if self.at.point >= self.appointment {
            self.keep_appointment(system, between);
        }
        is_live
    }

    #[cold]
    fn keep_appointment(&mut self, system: &mut System, between: Option<Processor>) {
        for (_, edit) in self.edits.iter().filter(|(at, _)| *at == self.at) {
            let is_busy =
                |processor: Processor| between != Some(processor) && self.running.contains(&processor.chip());
            edit.apply_to_board(system, is_busy);
            edit.apply_to_cpu(system, &mut self.cpu);
            if !edit.apply_to_resting_cpu(system) {
                self.deferred.push(edit.clone());
            }
        }
        self.make_appointment();
        if let Pass::Seek(hit) = &self.pass
            && hit.at <= self.at
        {
            self.catch(system, hit.clone());
        }
    }

    #[cold]
    fn hit(&mut self, system: &mut System, processor: Processor, reason: Reason, owner: Owner, at: Moment) {
        let hit = Hit { at, processor, reason, owner };
        match &mut self.pass {
            Pass::Scan { before, found, .. } => {
                if at < *before && found.as_ref().is_none_or(|last| last.at < at) {
                    *found = Some(hit);
                }
            }
            _ if self.caught.is_none() => self.catch(system, hit),
            _ => {}
        }
    }

    fn catch(&mut self, system: &mut System, hit: Hit) {
        let time = self.machine(system, Some(hit.processor)).now;
        let is_out = system.cpu.is_none();
        system.cpu.get_or_insert_with(|| Box::new(self.cpu.clone()));
        let mut chips = vec![0; system.size()];
        system.save(&mut Writer::new(&mut chips));
        system.cpu.take_if(|_| is_out);
        self.caught = Some(Catch { hit, time, chips, ram: system.board.ram.to_vec() });
        (self.live_from, self.log_from, self.appointment) = (u32::MAX, u32::MAX, u32::MAX);
    }

    /// Halts for the first breakpoint that `fits`.
    #[inline(never)]
    fn consider(
        &mut self,
        system: &mut System,
        processor: Processor,
        event: Event,
        fits: impl Fn(&Trigger) -> bool,
    ) {
        let (mut at, mut access) = (self.at, None);
        if let Event::Accessed(made, from) = event {
            access = Some(made);
            // Going backwards, the machine halts before the instruction.
            if matches!(self.pass, Pass::Scan { .. }) && from.is_some() {
                at.point = self.latest[processor as usize].point;
            }
        }
        if !matches!(self.pass, Pass::Scan { processor: Some(_), .. })
            && let Some(found) = self.breakpoints.find(&self.machine(system, Some(processor)), access, fits)
        {
            self.hit(system, processor, Reason::Breakpoint(found.id, event), found.owner, at);
        }
    }

    #[cold]
    fn consider_event(&mut self, system: &mut System, processor: Processor, event: Event) {
        self.consider(system, processor, event.clone(), |trigger| match (trigger, &event) {
            (Trigger::Exception(wanted), Event::Exception(vector, _)) => {
                wanted.is_none_or(|wanted| wanted == *vector)
            }
            (Trigger::Exception(Some(wanted)), Event::Interrupt(vector)) => {
                processor == Processor::Cpu && wanted == vector
            }
            (Trigger::Interrupt(wanted), Event::Interrupt(_)) => *wanted == processor,
            (Trigger::Blit, Event::Blit) | (Trigger::Fault, Event::Fault(_)) => true,
            _ => false,
        });
    }

    #[inline(always)]
    fn pc(&self, system: &System, processor: Processor) -> u32 {
        processor.unit().map_or(self.cpu.pc() & ADDRESS_MASK, |unit| system.board.riscs[unit as usize].pc())
    }

    #[inline(always)]
    fn ready(&mut self, system: &mut System, processor: Processor) {
        let is_live = self.point(system, Some(processor));
        let pc = self.pc(system, processor);
        let latest = &mut self.latest[processor as usize];
        let is_retried = std::mem::take(&mut latest.is_retried) && latest.pc == pc;
        (latest.pc, latest.point) = (pc, self.at.point);
        let is_of_note = self.breakpoints.may_be_at(processor, pc)
            || latest.before_next.is_some()
            || self.goal.follows(processor)
            || matches!(self.pass, Pass::Scan { .. });
        if is_of_note && is_live && !is_retried {
            self.consider_instruction(system, processor, pc);
        }
        if self.logs.any() {
            self.logs.ready(&look(system, &self.cpu, &self.symbols, Some(processor)), processor);
        }
        // A step that starts here must see whether this is a call.
        if self.at.point == self.live_from && self.goal.follows(processor) {
            self.goal.ready(&look(system, &self.cpu, &self.symbols, Some(processor)));
        }
    }

    #[inline(never)]
    fn consider_instruction(&mut self, system: &mut System, processor: Processor, pc: u32) {
        if let Some(event) = self.latest[processor as usize].before_next.take() {
            self.consider_event(system, processor, event);
        }
        let here = Trigger::Code(processor, canonical(pc));
        self.consider(system, processor, Event::Reached, |trigger| *trigger == here);
        let reason = match self.pass {
            Pass::Scan { processor: wanted, .. } => (wanted == Some(processor)).then_some(Reason::Step),
            _ if !self.goal.follows(processor) => None,
            _ => self.goal.ready(&look(system, &self.cpu, &self.symbols, Some(processor))),
        };
        if let Some(reason) = reason {
            self.hit(system, processor, reason, self.asker, self.at);
        }
    }

    #[inline(always)]
    fn done(&mut self, system: &mut System, processor: Processor) {
        let is_live = self.point(system, Some(processor));
        if !self.touches[processor.chip() as usize].is_empty() {
            self.consider_touches(system, processor.chip(), Some(processor), is_live);
        }
        if is_live {
            if self.goal.follows(processor) {
                self.goal.done(&look(system, &self.cpu, &self.symbols, Some(processor)));
            }
            if let Some(event) = self.latest[processor as usize].after.take() {
                self.consider_event(system, processor, event);
            }
            self.consider_fault(system, processor);
        }
    }

    #[inline(always)]
    fn consider_fault(&mut self, system: &mut System, processor: Processor) {
        if let Some(fault) = self.logs.take_fault() {
            self.consider_event(system, processor, Event::Fault(fault));
        }
    }

    #[inline(never)]
    fn consider_touches(
        &mut self,
        system: &mut System,
        chip: Chip,
        processor: Option<Processor>,
        is_live: bool,
    ) {
        let mut touches = std::mem::take(&mut self.touches[chip as usize]);
        if chip == Chip::M68k {
            touches.dedup_by(join_halves);
        }
        let from = processor.map(|processor| self.latest[processor as usize].pc);
        for access in touches.drain(..).filter(|_| is_live) {
            let event = Event::Accessed(access, from);
            self.consider(system, processor.unwrap_or(Processor::Cpu), event, |trigger| {
                trigger.watches(access)
            });
        }
        self.touches[chip as usize] = touches;
    }

    #[inline(always)]
    fn touch(&mut self, access: Access) -> Access {
        let access = Access { address: canonical(access.address), ..access };
        if self.breakpoints.may_watch(access.address) {
            self.touches[access.by as usize].push(access);
        }
        access
    }

    #[inline(always)]
    fn access(&mut self, system: &System, processor: Processor, access: Access, now: Tick) {
        let access = self.touch(access);
        if self.is_logging() {
            self.logs.access(
                &Inspector { now, ..look(system, &self.cpu, &self.symbols, None) },
                processor,
                access,
            );
        }
    }

    /// Kept out of the 68000's many handlers.
    #[inline(never)]
    fn cpu_access(&mut self, system: &System, access: Access) {
        self.access(system, Processor::Cpu, access, self.cpu.clock);
    }

    /// The blitter or the object processor has run.
    #[inline(never)]
    fn transferred(&mut self, system: &mut System, chip: Chip) {
        let is_live = self.point(system, None);
        self.consider_touches(system, chip, None, is_live);
        if is_live && self.running.is_empty() {
            self.consider_fault(system, Processor::Cpu);
        }
    }

    fn entered_handler(&mut self, processor: Processor, event: Event) {
        if self.is_live() {
            if matches!(event, Event::Interrupt(_)) && self.goal.follows(processor) {
                self.goal.interrupted();
            }
            self.latest[processor as usize].before_next = Some(event);
        }
    }

    /// The processor that is making an access.
    fn innermost(&self) -> Processor {
        let processor = |chip: &Chip| Processor::ALL.into_iter().find(|each| each.chip() == *chip);
        self.running.iter().rev().find_map(processor).unwrap_or(Processor::Cpu)
    }

    #[inline(never)]
    fn cpu_point(&mut self, system: &mut System, cpu: &mut M68k, is_done: bool) {
        self.deferred.drain(..).for_each(|edit| edit.apply_to_cpu(system, cpu));
        self.cpu.clone_from(cpu);
        if is_done {
            if self.is_logging() {
                self.logs.done(&look(system, cpu, &self.symbols, Some(Processor::Cpu)), Processor::Cpu, None);
            }
            self.done(system, Processor::Cpu);
        } else {
            self.ready(system, Processor::Cpu);
        }
        self.deferred.drain(..).for_each(|edit| edit.apply_to_cpu(system, cpu));
    }

    #[inline(always)]
    fn see_risc(&mut self, system: &mut System, unit: Unit, sight: Watched) {
        let processor = Processor::of(unit);
        match sight {
            Watched::Ready => self.ready(system, processor),
            Watched::Access(made, value, now) => {
                let (address, bytes, written) = system.board.riscs[unit as usize].reach(made, value);
                if self.is_logging() {
                    self.logs.risc_access(
                        &look(system, &self.cpu, &self.symbols, None),
                        unit,
                        made.address,
                        made.bytes,
                    );
                }
                self.access(system, processor, Access { by: processor.chip(), address, bytes, written }, now);
            }
            Watched::Blocked => {
                self.latest[processor as usize].is_retried = true;
                self.touches[processor.chip() as usize].clear();
            }
            Watched::Done(instruction) => {
                if self.is_logging() {
                    let machine = look(system, &self.cpu, &self.symbols, Some(processor));
                    self.logs.done(&machine, processor, Some(instruction));
                }
                self.done(system, processor);
            }
            Watched::Interrupted(source) => self.entered_handler(processor, Event::Interrupt(source)),
        }
    }
}

#[inline(always)]
fn look<'a>(
    system: &'a System,
    cpu: &'a M68k,
    symbols: &'a Symbols,
    processor: Option<Processor>,
) -> Inspector<'a> {
    let cpu = system.cpu.as_deref().unwrap_or(cpu);
    let now = match processor.map(Processor::unit) {
        Some(Some(unit)) => system.board.riscs[unit as usize].clock,
        Some(None) => cpu.clock,
        None => system.slice.start,
    };
    Inspector { system, cpu, symbols, now }
}

/// The 68000 moves a long as two words, in either order.
fn join_halves(later: &mut Access, earlier: &mut Access) -> bool {
    let (high, low) = if earlier.address < later.address { (*earlier, *later) } else { (*later, *earlier) };
    let is_long = [high.bytes, low.bytes, low.address - high.address] == [2; 3]
        && high.written.is_some() == low.written.is_some();
    if is_long {
        let written = high.written.zip(low.written).map(|(high, low)| high << 16 | low);
        *earlier = Access { bytes: 4, written, ..high };
    }
    is_long
}

impl Hooks for Watcher {
    const WATCHES: bool = true;

    fn enter(&mut self, chip: Chip) {
        self.running.push(chip);
    }

    fn leave(&mut self) {
        self.running.pop();
    }

    #[inline(always)]
    fn see(&mut self, Lent(system): Lent, sight: Sight) {
        match sight {
            Sight::CpuReady(cpu) => self.cpu_point(system, cpu, false),
            Sight::CpuDone(cpu) => self.cpu_point(system, cpu, true),
            Sight::CpuAccess(access) => self.cpu_access(system, access),
            Sight::CpuException(vector @ Interrupts::VECTOR) => {
                self.entered_handler(Processor::Cpu, Event::Interrupt(vector));
            }
            Sight::CpuException(vector) => {
                let from = self.latest[Processor::Cpu as usize].pc;
                self.entered_handler(Processor::Cpu, Event::Exception(vector, from));
            }
            Sight::Risc(unit, sight) => self.see_risc(system, unit, sight),
            Sight::BlitterWrite { now, offset } => {
                if self.is_logging() {
                    let (machine, by) = (look(system, &self.cpu, &self.symbols, None), self.innermost());
                    self.logs.blitter_write(&Inspector { now, ..machine }, by, offset);
                }
            }
            Sight::BlitStarted(now) => {
                let by = self.innermost();
                if self.is_logging() {
                    self.logs
                        .blit_started(&Inspector { now, ..look(system, &self.cpu, &self.symbols, None) }, by);
                }
                if self.is_live() {
                    self.latest[by as usize].after = Some(Event::Blit);
                }
            }
            Sight::Blitted(ticks) => {
                if self.is_logging() {
                    self.logs.blitted(&look(system, &self.cpu, &self.symbols, None), ticks);
                }
                self.transferred(system, Chip::Blitter);
            }
            Sight::Video(signals) => {
                if self.is_logging() {
                    self.logs.objects_ran(&look(system, &self.cpu, &self.symbols, None), signals.bus_ticks);
                }
                self.transferred(system, Chip::Video);
            }
        }
    }

    #[inline(always)]
    fn see_transfer(&mut self, access: Access) {
        let access = self.touch(access);
        if access.written.is_some() && self.is_logging() {
            self.logs.transfer(access);
        }
    }
}
