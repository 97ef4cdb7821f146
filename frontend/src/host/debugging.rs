//! Gives each game its symbols and the command line's breakpoints, hears what it has to say, and opens it again when
//! it has been rebuilt.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};
use onca_core::io::content::Placement;
use onca_core::io::symbols;
use onca_emu::{Note, Plan};

use super::Host;
use crate::debugging::Debugging;
use crate::game::Game;

/// A file is looked at this often, and is opened once it has changed and then stayed the same.
const LOOK: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Bench {
    flags: Debugging,
    placement: Placement,
    trace: Option<File>,
    notes: Option<Receiver<Note>>,
    /// The game's reports and crashes so far.
    faults: usize,
    /// The breakpoints of the build that is being replaced.
    carried: Option<Vec<(String, bool)>>,
    watched: Option<Watched>,
}

struct Watched {
    path: PathBuf,
    loaded: Stamp,
    seen: Stamp,
    looked: Instant,
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

impl Host {
    /// For every game from now on. `placement` is how a rebuilt one is opened.
    pub fn debug_with(&mut self, flags: &Debugging, placement: Placement) -> Result<()> {
        let create =
            |path: &PathBuf| File::create(path).with_context(|| format!("cannot write {}", path.display()));
        let (trace, (sender, notes)) = (flags.trace.as_ref().map(create).transpose()?, mpsc::channel());
        self.emulator.send(|runner| runner.send_notes_to(sender));
        self.bench = Bench { flags: flags.clone(), placement, trace, notes: Some(notes), ..Bench::default() };
        self.remembers &= !flags.is_asked_for();
        Ok(())
    }

    /// The game is about to be loaded.
    pub(super) fn plan_debugging(&mut self, game: &Game) -> Result<()> {
        self.take_notes();
        let Bench { flags, trace, carried, watched, faults, .. } = &mut self.bench;
        let path = game.path.as_deref().filter(|_| game.content.discs.is_none());
        let (symbols, errors) =
            symbols::find(path.unwrap_or(Path::new("")), game.content.entry, &flags.symbols);
        // A player need not hear that a game's symbols are damaged.
        for error in errors {
            if flags.is_asked_for() {
                self.failures += 1;
                self.notices.error(error.into());
            } else {
                log::info!("{error}");
            }
        }
        let trace = trace.as_ref().map(File::try_clone).transpose()?;
        let plan = Plan {
            symbols: Some(symbols.into()),
            strict: flags.strict.then(|| flags.allowed.clone()),
            breakpoints: carried
                .take()
                .unwrap_or_else(|| flags.breakpoints.iter().map(|text| (text.clone(), true)).collect()),
            trace: trace.map(|file| (flags.trace_only.clone().unwrap_or_default(), Box::new(file) as _)),
            halts_at_entry: flags.halt,
        };
        let watch = |path: PathBuf| Watched {
            loaded: stamp(&path),
            seen: stamp(&path),
            path,
            looked: Instant::now(),
        };
        (*watched, *faults) = (game.path.clone().filter(|_| flags.reload).map(watch), 0);
        self.emulator.send(|runner| runner.plan_debugging(plan));
        Ok(())
    }

    /// What has come since the last call. It has been put on the terminal.
    pub fn take_notes(&mut self) -> Vec<Note> {
        let notes: Vec<_> = self.bench.notes.iter().flat_map(Receiver::try_iter).collect();
        for note in &notes {
            match note {
                Note::Text(text) => {
                    _ = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())
                }
                Note::Report(report) => _ = writeln!(io::stderr(), "strict: {}", report.text),
                Note::Crash(text) => self.notices.error(anyhow!("{text}")),
            }
            self.bench.faults += usize::from(!matches!(note, Note::Text(_)));
        }
        notes
    }

    pub fn check_reports(&mut self) -> Result<()> {
        self.take_notes();
        let Bench { flags, faults, .. } = &self.bench;
        ensure!(!flags.strict || *faults == 0, "--strict found faults: {faults}");
        Ok(())
    }

    pub fn save_profile(&self, export: impl FnOnce() -> serde_json::Value + Send + 'static) {
        let path = self.folder.dated("profiles", "json");
        self.disk.run(move |notices| {
            crate::store::write(&path, &serde_json::to_vec(&export())?)?;
            notices.info(format!("Saved {}", path.display()));
            Ok(())
        });
    }

    /// Whether the game's file is a new build, and whole.
    pub fn is_rebuilt(&mut self) -> bool {
        let is_due = |watched: &&mut Watched| self.playing.is_some() && watched.looked.elapsed() >= LOOK;
        let Some(watched) = self.bench.watched.as_mut().filter(is_due) else { return false };
        let now = stamp(&watched.path);
        watched.looked = Instant::now();
        let is_steady = std::mem::replace(&mut watched.seen, now) == now && now.is_some();
        is_steady && std::mem::replace(&mut watched.loaded, now) != now
    }

    /// A build that cannot be opened leaves the last one running.
    pub fn reload(&mut self) -> Result<()> {
        let path = self.bench.watched.as_ref().map(|watched| watched.path.as_path());
        let game = Game::open_placed(path, self.bench.placement)?;
        self.bench.carried = Some(self.emulator.debug_call(|runner| runner.breakpoints())?);
        self.play(game)?;
        self.notices.info("Reloaded");
        Ok(())
    }
}
