//! The runner's side of the debugger: verdicts from the windows and from gdb, and what a watched program has to say.

use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use onca_core::debug::strict::{Fault, Report};
use onca_core::debug::{Breakpoint, Owner, Symbols, Verdict, Watchdog};
use onca_core::io::gdb::Stub;
use onca_core::options::Gdb;
use onca_core::{Halt, Jaguar};

use super::{NO_GAME, Runner};
use crate::clock::{self, MS};
use crate::{Event, Stop};

/// How often the stub's socket is looked at: with a client, and with none.
const POLL: f64 = 2.0 * MS;
const IDLE_POLL: f64 = 50.0 * MS;
/// How long gdb may keep the thread from its other commands.
const GDB_TURN: Duration = Duration::from_millis(3);
/// The stereo pairs that the scope keeps.
const SCOPE: usize = 4096;

/// How the next game that is loaded is to be debugged.
#[derive(Default)]
pub struct Plan {
    pub symbols: Option<Arc<Symbols>>,
    /// With the faults that are not to be reported.
    pub strict: Option<Vec<Fault>>,
    /// Each as it is typed, and whether it is enabled.
    pub breakpoints: Vec<(String, bool)>,
    /// A filter, and where the lines go.
    pub trace: Option<(String, Box<dyn Write + Send>)>,
    pub halts_at_entry: bool,
}

/// What a programmer should hear of. Every one is read, in order.
#[derive(Debug)]
pub enum Note {
    Report(Report),
    /// From the Skunkboard's console.
    Text(String),
    Crash(String),
}

#[derive(Default)]
pub(super) struct Debugging {
    plan: Plan,
    notes: Option<Sender<Note>>,
    pub revision: u64,
    game: Game,
}

/// What ends with a game.
#[derive(Default)]
struct Game {
    stub: Option<Stub>,
    watchdog: Watchdog,
    trace: Option<Box<dyn Write + Send>>,
    scope: Option<Vec<[i16; 2]>>,
    /// The core's serial for the halt that is in force.
    halt: Option<u64>,
}

impl Runner {
    pub fn plan_debugging(&mut self, plan: Plan) {
        self.debugging.plan = plan;
    }

    pub fn send_notes_to(&mut self, notes: Sender<Note>) {
        self.debugging.notes = Some(notes);
    }

    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// The port on which gdb is awaited.
    pub fn gdb_port(&self) -> Option<u16> {
        self.debugging.game.stub.as_ref().map(Stub::port)
    }

    /// Lends the console, halted or not, to a view. That may ask for logs, and must change nothing else.
    pub fn view(&mut self) -> Option<&mut Jaguar> {
        self.jaguar.as_mut()
    }

    /// Lends the console, halted or not, for anything that the debugger does. If that halts or resumes it, the
    /// runner follows.
    pub fn debug<R>(&mut self, work: impl FnOnce(&mut Jaguar) -> R) -> Result<R> {
        let result = work(self.jaguar.as_mut().context(NO_GAME)?);
        self.note_meddling();
        self.follow_debugger();
        Ok(result)
    }

    /// Goes on from the halt with this serial, or with none from a console that is not halted. A verdict that has
    /// been overtaken is dropped.
    pub fn decide(&mut self, serial: Option<u64>, verdict: Verdict) -> Result<()> {
        if self.halt.map(|halt| halt.serial) == serial {
            self.debug(|jaguar| jaguar.resume(Owner::User, verdict))??;
        }
        Ok(())
    }

    /// The user's breakpoints, for the next build of the program.
    pub fn breakpoints(&mut self) -> Vec<(String, bool)> {
        let list =
            self.jaguar.as_mut().map(|jaguar| jaguar.debugger().breakpoints().list()).unwrap_or_default();
        let own = |Breakpoint { owner, text, enabled, .. }: &Breakpoint| {
            (*owner == Owner::User).then(|| (text.clone(), *enabled))
        };
        list.iter().filter_map(own).collect()
    }

    /// The latest sound, which is kept from the first call with true until one with false.
    pub fn scope(&mut self, is_wanted: bool) -> &[[i16; 2]] {
        let scope = &mut self.debugging.game.scope;
        *scope = is_wanted.then(|| scope.take().unwrap_or_default());
        scope.as_deref().unwrap_or_default()
    }

    /// A console has just been switched on.
    pub(super) fn start_debugging(&mut self, mut jaguar: Jaguar, gdb: Gdb) -> Jaguar {
        let Plan { symbols, strict, breakpoints, trace, halts_at_entry } =
            std::mem::take(&mut self.debugging.plan);
        let mut errors = Vec::new();
        symbols.into_iter().for_each(|symbols| jaguar.debugger().set_symbols(symbols));
        if let Some(allowed) = strict {
            jaguar.set_strict(true);
            allowed.into_iter().for_each(|fault| jaguar.debugger().logs().allow(fault));
        }
        for (text, enabled) in breakpoints {
            let added = jaguar
                .add_breakpoint(&text)
                .and_then(|id| jaguar.debugger().breakpoints().set_enabled(id, enabled));
            errors.extend(added.err().map(|error| anyhow!("cannot break at {text}: {error}")));
        }
        if let Some((filter, file)) = trace {
            errors.extend(
                jaguar.set_trace(Some(&filter)).err().map(|error| anyhow!("cannot trace {filter}: {error}")),
            );
            self.debugging.game.trace = Some(file);
        }
        if halts_at_entry {
            jaguar.halt_at_entry(Owner::User);
        }
        self.debugging.game.stub =
            Stub::open(gdb, &mut jaguar).map_err(|error| errors.push(error.into())).ok().flatten();
        errors.into_iter().for_each(|error| self.tell(Event::Failed(error)));
        self.gdb_port()
            .into_iter()
            .for_each(|port| self.tell(Event::Message(format!("gdb can connect to 127.0.0.1:{port}"))));
        jaguar
    }

    pub(super) fn stop_debugging(&mut self) {
        self.debugging.game = Game::default();
    }

    /// Serves gdb, and goes on with a search. Returns when to do so again.
    pub(crate) fn tend_debugger(&mut self) -> f64 {
        let Some(jaguar) = &mut self.jaguar else { return f64::INFINITY };
        if self.debugging.game.stub.as_mut().is_some_and(|stub| stub.serve(jaguar, Instant::now() + GDB_TURN))
        {
            self.note_meddling();
            self.follow_debugger();
            self.announce();
        }
        if self.halt.is_some_and(|halt| halt.why == Halt::Searching) {
            self.run_frame();
            self.announce();
            return clock::now();
        }
        let wait = |stub: &Stub| if stub.is_connected() { POLL } else { IDLE_POLL };
        self.debugging.game.stub.as_ref().map_or(f64::INFINITY, |stub| clock::now() + wait(stub))
    }

    /// The console may have been edited or taken back, so its input alone no longer leads to it.
    fn note_meddling(&mut self) {
        self.debugging.revision += 1;
        self.history.unmark();
        self.recorder.cut();
    }

    fn follow_debugger(&mut self) {
        match self.jaguar.as_ref().and_then(Jaguar::stop).map(|stop| stop.serial) {
            held @ Some(_) if held != self.debugging.game.halt => self.enter_halt(Halt::Debugger),
            None if self.halt.is_some_and(|halt| halt.why == Halt::Debugger) => {
                self.cut_sound();
                self.run_frame();
            }
            _ => {}
        }
    }

    pub(super) fn enter_halt(&mut self, why: Halt) {
        self.halts += 1;
        self.halt = Some(Stop { serial: self.halts, why });
        self.debugging.game.halt = self.jaguar.as_ref().and_then(Jaguar::stop).map(|stop| stop.serial);
        self.pass_on_logs();
    }

    /// A real frame has been finished.
    pub(super) fn watch_frame(&mut self) {
        let (Some(jaguar), game) = (&mut self.jaguar, &mut self.debugging.game) else { return };
        if let Some(scope) = &mut game.scope {
            scope.extend(jaguar.audio());
            scope.drain(..scope.len().saturating_sub(SCOPE));
        }
        if let Some((notes, crash)) = self.debugging.notes.as_ref().zip(game.watchdog.check(jaguar)) {
            notes.send(Note::Crash(crash)).ok();
        }
        self.pass_on_logs();
    }

    /// A trace is written here, because a program makes one faster than any disk takes it, and must wait.
    fn pass_on_logs(&mut self) {
        let Some(jaguar) = &mut self.jaguar else { return };
        let text = Some(jaguar.take_console_text()).filter(|text| !text.is_empty()).map(Note::Text);
        let logs = jaguar.is_debugged().then(|| jaguar.debugger().logs());
        let (reports, lines) = logs.map(|logs| (logs.take_reports(), logs.take_trace())).unwrap_or_default();
        for note in reports.into_iter().map(Note::Report).chain(text) {
            self.debugging.notes.as_ref().map(|notes| notes.send(note));
        }
        if let Some(Err(error)) =
            self.debugging.game.trace.as_mut().map(|file| file.write_all(lines.as_bytes()))
        {
            (self.debugging.game.trace, _) = (None, jaguar.set_trace(None));
            self.tell(Event::Failed(anyhow!("the trace has stopped: {error}")));
        }
    }
}
