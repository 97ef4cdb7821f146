//! Running a frame under the debugger: halting, going on, and going back.
//!
//! A halt keeps no stack and no half-done instruction. The machine is left as the [`Watcher`] caught it, for
//! looking at, and to go on the frame is run again from its first state, with the user's edits made at their
//! moments. So a halt cannot change the outcome, and going back is only going to another moment.

use std::sync::{Arc, LazyLock};

use super::breakpoints::Breakpoints;
use super::goal::Goal;
use super::history::History;
use super::logs::Logs;
use super::watcher::{Catch, Hit, Moment, Pass, Watcher};
use super::{DebugError, Edit, Inspector, Owner, Processor, Reason, Stop, Symbols, Verdict};
use crate::state::{Field, Reader};
use crate::{Halt, Jaguar, Outcome};

/// A step back looks this many turns back before it looks through whole frames.
const NEARBY_TURNS: u32 = 4;
/// The calls in which it gets through those, their frame and the one before.
const SHORT_SEARCH: usize = 3;

pub struct Debugger {
    pub(super) watcher: Watcher,
    history: History,
    stop: Option<Stop>,
    stops: u64,
    /// The moment that is shown, while a frame is unfinished.
    shown: Option<Moment>,
    search: Option<Search>,
    /// By [`Owner`]: it wants frames kept.
    present: [bool; 2],
    /// Nothing halts the rest of this frame.
    is_released: bool,
    /// The last turn that has been run. Up to there, what the program does to files has been done.
    furthest: Moment,
    /// A frame has been finished that the host has not heard of.
    owes_frame: bool,
    /// The overclock options have changed. A frame that is run again must keep the speeds that it had.
    pub(crate) owes_speeds: bool,
}

/// A look back through the history, which takes a call for each frame.
struct Search {
    processor: Option<Processor>,
    from: Moment,
    before: Moment,
}

impl Debugger {
    fn new() -> Self {
        Self {
            watcher: Watcher::new(),
            history: History::default(),
            stop: None,
            stops: 0,
            shown: None,
            search: None,
            present: [false; 2],
            is_released: false,
            furthest: Moment::default(),
            owes_frame: false,
            owes_speeds: false,
        }
    }

    pub fn symbols(&self) -> &Arc<Symbols> {
        &self.watcher.symbols
    }

    pub fn set_symbols(&mut self, symbols: Arc<Symbols>) {
        self.watcher.symbols = symbols;
    }

    pub fn breakpoints(&mut self) -> &mut Breakpoints {
        &mut self.watcher.breakpoints
    }

    pub fn logs(&mut self) -> &mut Logs {
        &mut self.watcher.logs
    }

    /// While anybody is, the last ten seconds are kept for going back, even with no breakpoint set.
    pub fn set_present(&mut self, who: Owner, is_present: bool) {
        self.present[who as usize] = is_present;
    }

    /// Counts the frames that have been begun under the debugger. Going back lowers it.
    pub fn frame(&self) -> u64 {
        self.watcher.at.frame
    }

    /// Halts the machine as soon as it next runs.
    fn halt(&mut self, who: Owner) {
        if self.stop.is_none() {
            (self.watcher.goal, self.watcher.asker) = (Goal::Halt, who);
        }
    }

    /// Ends any halt, and lets nothing halt the rest of its frame.
    pub fn release(&mut self) {
        self.is_released = self.shown.is_some();
        (self.stop, self.search, self.watcher.goal) = (None, None, Goal::Run);
    }

    /// The machine has been reset or given a state, so no moment leads to the present one.
    pub(crate) fn forget(&mut self) {
        (self.stop, self.shown, self.search, self.is_released) = (None, None, None, false);
        self.history.clear();
        self.watcher.edits.clear();
        self.watcher.lose_track();
        self.furthest = Moment::start_of(self.frame());
        self.watcher.logged_until = self.furthest;
    }

    pub(crate) fn is_engaged(&self) -> bool {
        let is_wanted =
            self.present.contains(&true) || self.watcher.is_armed() || self.watcher.logs.needs_turns();
        is_wanted || self.is_replaying()
    }

    /// Whether what is run next starts from a state in the history.
    pub(crate) fn is_replaying(&self) -> bool {
        self.is_in_frame() || self.history.has(self.frame() + 1)
    }

    /// Whether the time has come for speeds that have had to wait.
    pub(crate) fn take_speeds(&mut self) -> bool {
        self.owes_speeds && !self.is_replaying() && std::mem::take(&mut self.owes_speeds)
    }

    pub(crate) fn is_in_frame(&self) -> bool {
        self.shown.is_some() || self.search.is_some() || self.owes_frame
    }

    pub(crate) fn run_frame(&mut self, jaguar: &mut Jaguar) -> Outcome {
        if self.stop.is_some() {
            return Outcome::Halted(Halt::Debugger);
        }
        if std::mem::take(&mut self.owes_frame) {
            return Outcome::Done;
        }
        if let Some(search) = self.search.take() {
            return self.search(jaguar, search);
        }
        self.watcher.quiet_until = match self.shown.take() {
            Some(moment) => moment,
            None => {
                let next = self.frame() + 1;
                if let Some(state) = self.history.state(next) {
                    jaguar.keep_detail_for(state);
                }
                Moment::start_of(next)
            }
        };
        let frame = self.watcher.quiet_until.frame;
        if std::mem::take(&mut self.is_released) {
            self.watcher.quiet_until = Moment::start_of(frame + 1);
        }
        if !self.go_to(jaguar, frame) {
            self.history.record(frame, jaguar.state_size(), |state| jaguar.write_state(state));
            let oldest = self.history.oldest();
            self.watcher.edits.retain(|(at, _)| at.frame >= oldest);
        }
        let outcome = self.run_turns(jaguar, Moment::NEVER);
        if outcome == Outcome::Done && self.watcher.logged_until.frame <= frame {
            self.watcher.logged_until = Moment::start_of(frame + 1);
            self.watcher.logs.end_frame(jaguar.system.slice.start);
        }
        outcome
    }

    /// Goes to the start of a frame. Returns false if it is not kept, which leaves the machine as it is.
    fn go_to(&mut self, jaguar: &mut Jaguar, frame: u64) -> bool {
        self.watcher.at = Moment::start_of(frame);
        let Some(state) = self.history.state(frame) else { return false };
        // The host may have taken a boot ROM or a disc away since.
        let is_loaded = jaguar.read_state(state).is_ok();
        if !is_loaded {
            self.forget();
        }
        is_loaded
    }

    /// Runs to a catch, to the frame's end, or through the turn of `until`.
    fn run_turns(&mut self, jaguar: &mut Jaguar, until: Moment) -> Outcome {
        let was_rehearsing = jaguar.is_rehearsing();
        jaguar.system.board.exchange_eeproms(true);
        let mut is_over = false;
        while !is_over && self.watcher.caught.is_none() && self.watcher.at <= until {
            jaguar.rehearse(was_rehearsing || self.watcher.at <= self.furthest);
            self.furthest = self.furthest.max(self.watcher.at);
            let Watcher { logs, symbols, at, logged_until, .. } = &mut self.watcher;
            if at >= logged_until {
                logs.begin_turn(&jaguar.inspect_with(symbols), at.turn == 0);
            }
            is_over = match self.watcher.begin_turn(&mut jaguar.system) {
                true => jaguar.turn(&mut self.watcher),
                false => jaguar.turn(&mut ()),
            };
            self.watcher.end_turn(&mut jaguar.system);
        }
        jaguar.rehearse(was_rehearsing);
        let outcome = self.watcher.caught.take().map_or(Outcome::Done, |catch| self.show(jaguar, catch));
        jaguar.system.board.exchange_eeproms(false);
        outcome
    }

    fn show(&mut self, jaguar: &mut Jaguar, Catch { hit, time, chips, ram }: Catch) -> Outcome {
        // The chips' clocks may be further apart than a state's can be. That is checked last, and is no harm here.
        jaguar.system.load(&mut Reader(&chips)).ok();
        jaguar.ram_mut().copy_from_slice(&ram);
        let Hit { at, processor, reason, owner } = hit;
        self.stops += 1;
        self.stop = Some(Stop { serial: self.stops, processor, time, reason, owner });
        self.shown = Some(at);
        self.watcher.logged_until = self.watcher.logged_until.max(at);
        (self.watcher.goal, self.watcher.pass) = (Goal::Run, Pass::Forward);
        Outcome::Halted(Halt::Debugger)
    }

    fn search(&mut self, jaguar: &mut Jaguar, Search { processor, from, before }: Search) -> Outcome {
        let owner = self.watcher.asker;
        let first_point = |frame| Moment { frame, turn: 0, point: 1 };
        let ending = |at, reason| Hit { at, processor: processor.unwrap_or(Processor::Cpu), reason, owner };
        if matches!(self.watcher.goal, Goal::Halt) {
            return self.seek(jaguar, ending(first_point(from.frame), Reason::Request));
        }
        self.watcher.lose_track();
        self.watcher.pass = Pass::Scan { before, processor, found: None };
        let logged = std::mem::replace(&mut self.watcher.logged_until, Moment::NEVER);
        self.watcher.quiet_until = from;
        let is_kept = self.go_to(jaguar, from.frame);
        if is_kept {
            self.run_turns(jaguar, before);
            self.watcher.logged_until = logged;
        }
        match std::mem::take(&mut self.watcher.pass) {
            _ if !is_kept => self.halt(owner),
            Pass::Scan { found: Some(hit), .. } => return self.seek(jaguar, hit),
            _ if from.turn > 0 => {
                self.search = Some(Search { processor, from: Moment::start_of(from.frame), before })
            }
            _ if from.frame > self.history.oldest() => {
                let (before, from) = (from, Moment::start_of(from.frame - 1));
                self.search = Some(Search { processor, from, before });
            }
            _ => return self.seek(jaguar, ending(first_point(from.frame), Reason::NoHistory)),
        }
        Outcome::Halted(Halt::Searching)
    }

    fn seek(&mut self, jaguar: &mut Jaguar, hit: Hit) -> Outcome {
        self.watcher.lose_track();
        self.go_to(jaguar, hit.at.frame);
        (self.watcher.pass, self.watcher.quiet_until) = (Pass::Seek(hit), Moment::NEVER);
        let outcome = self.run_turns(jaguar, Moment::NEVER);
        self.watcher.pass = Pass::Forward;
        outcome
    }

    fn go_back(&mut self, processor: Option<Processor>) -> Result<(), DebugError> {
        let before = self.shown.filter(|_| self.stop.is_some()).ok_or(DebugError::NotHalted)?;
        let turn = if processor.is_some() { before.turn.saturating_sub(NEARBY_TURNS) } else { 0 };
        self.search = Some(Search { processor, from: Moment { turn, ..before.turn() }, before });
        Ok(())
    }
}

impl Jaguar {
    /// Until this is first called there is none, and it costs a frame nothing until it is asked for something.
    pub fn debugger(&mut self) -> &mut Debugger {
        self.debugger.get_or_insert_with(|| Box::new(Debugger::new()))
    }

    /// Whether frames are being run by the debugger, which a host should then not run ahead.
    pub fn is_debugged(&self) -> bool {
        self.debugger.as_ref().is_some_and(|debugger| debugger.is_engaged())
    }

    /// The halt that the debugger is holding, until [`Self::resume`].
    pub fn stop(&self) -> Option<&Stop> {
        self.debugger.as_ref()?.stop.as_ref()
    }

    pub fn inspect(&self) -> Inspector<'_> {
        static HARDWARE: LazyLock<Symbols> = LazyLock::new(Symbols::new);
        let machine =
            self.inspect_with(self.debugger.as_ref().map_or(&HARDWARE, |debugger| debugger.symbols()));
        Inspector { now: self.stop().map_or(machine.now, |stop| stop.time), ..machine }
    }

    fn inspect_with<'a>(&'a self, symbols: &'a Symbols) -> Inspector<'a> {
        let cpu = self.system.cpu.as_deref().expect("no chip is running");
        Inspector { system: &self.system, cpu, symbols, now: self.system.slice.start }
    }

    /// Says how the next calls of [`Self::run_frame`] go on. After going back, the frames that have been run
    /// before are run with the input that they had, unless something is edited.
    pub fn resume(&mut self, who: Owner, verdict: Verdict) -> Result<(), DebugError> {
        let goal = match verdict {
            Verdict::Continue => Goal::Run,
            Verdict::Step(processor, stride) => Goal::step(&self.inspect(), processor, stride),
            Verdict::RunTo(processor, address) => Goal::Reach(processor, Some(address), Reason::Step),
            Verdict::StepBack(processor) => self.debugger().go_back(Some(processor)).map(|()| Goal::Run)?,
            Verdict::RunBack => self.debugger().go_back(None).map(|()| Goal::Run)?,
        };
        let debugger = self.debugger();
        (debugger.stop, debugger.watcher.goal, debugger.watcher.asker) = (None, goal, who);
        Ok(())
    }

    /// Halts the machine where it is, and does not wait for the host to run it.
    pub fn halt_now(&mut self, who: Owner) {
        self.debugger().halt(who);
        self.run_to_halt();
    }

    /// Carries a verdict out now, as far as the frame's end, of which the host hears from [`Self::run_frame`]. A long
    /// search is left to the host too.
    pub(crate) fn run_to_halt(&mut self) {
        let mut outcomes = std::iter::repeat_with(|| self.run_frame()).take(SHORT_SEARCH);
        if outcomes.find(|outcome| *outcome != Outcome::Halted(Halt::Searching)) == Some(Outcome::Done) {
            self.debugger().owes_frame = true;
        }
    }

    /// Whether the machine is on its way to a halt that has been asked for.
    pub fn is_stepping(&self) -> bool {
        self.debugger.as_ref().is_some_and(|debugger| !matches!(debugger.watcher.goal, Goal::Run))
    }

    /// For a console that has just been switched on: halts it before the program's first instruction.
    pub fn halt_at_entry(&mut self, who: Owner) {
        let entry = self.later_entry();
        let watcher = &mut self.debugger().watcher;
        (watcher.goal, watcher.asker) = (Goal::Reach(Processor::Cpu, entry, Reason::Entry), who);
    }

    /// Adds one as the user writes it, and gives its number. `docs/debugging.md` has the forms.
    pub fn add_breakpoint(&mut self, text: &str) -> Result<u32, DebugError> {
        let breakpoint = Breakpoints::parse(text, &self.inspect())?;
        Ok(self.debugger().breakpoints().insert(breakpoint))
    }

    /// An edit that is refused changes nothing. One made in the past starts a new future.
    pub fn edit(&mut self, edit: Edit) -> Result<(), DebugError> {
        edit.check(&self.system)?;
        edit.apply(&mut self.system);
        let Some(debugger) = &mut self.debugger else { return Ok(()) };
        let now = debugger.shown.unwrap_or(Moment::start_of(debugger.frame() + 1));
        debugger.history.drop_after(debugger.shown.map_or(debugger.frame(), |shown| shown.frame));
        debugger.watcher.edits.retain(|(at, _)| *at <= now);
        debugger.watcher.edits.extend(debugger.shown.map(|at| (at, edit)));
        debugger.watcher.logged_until = now;
        debugger.furthest = debugger.shown.map_or(debugger.furthest, Moment::turn);
        Ok(())
    }
}
