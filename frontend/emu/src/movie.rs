//! Input movies. The console is a plain value, so a state and each frame's controls give the same frames again.
//!
//! Whatever else changes the console, be it a reset, a state, a rewind or a debugger, starts a new take with a state
//! of its own. So a movie is exact without knowing what those things are.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, ensure};
use onca_core::cheats::Cheat;
use onca_core::{Jaguar, Options};
use twox_hash::XxHash3_64;

use crate::input::Players;

/// While no movie is being made, the last two takes of this many frames are kept, for a report of a problem.
const RECENT_FRAMES: u32 = 1800;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movie {
    pub takes: Vec<Take>,
    /// The hash of the state that it ends in.
    pub end: u64,
}

/// Frames between which only the controls act on the console.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    pub state: Vec<u8>,
    pub options: Options,
    pub cheats: Arc<[Cheat]>,
    /// Controls, each with the number of frames in a row that read them.
    pub input: Vec<(u32, Players)>,
}

/// What is being done with a movie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reel {
    #[default]
    Idle,
    Recording,
    Playing,
}

impl Movie {
    pub fn frames(&self) -> u64 {
        self.takes.iter().flat_map(|take| &take.input).map(|&(frames, _)| u64::from(frames)).sum()
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    pub keeps_recent: bool,
    keeps_all: bool,
    takes: VecDeque<Take>,
    /// The frames in the last take.
    frames: u32,
    thread: Thread,
    /// The console before it was lent, and after.
    lent: [Vec<u8>; 2],
}

/// Whether the console is still where the last take's frames lead.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Thread {
    Whole,
    Lent,
    #[default]
    Cut,
}

impl Recorder {
    /// Forgets what it has, and from now on keeps everything or only what is recent.
    pub fn restart(&mut self, keeps_all: bool) {
        *self = Self { keeps_recent: self.keeps_recent, keeps_all, ..Self::default() };
    }

    pub fn keeps_all(&self) -> bool {
        self.keeps_all
    }

    /// A command is about to be given the console, and may change it.
    pub fn lend(&mut self, jaguar: &Jaguar) {
        if self.thread == Thread::Whole {
            save(jaguar, &mut self.lent[0]);
            self.thread = Thread::Lent;
        }
    }

    pub fn cut(&mut self) {
        self.thread = Thread::Cut;
    }

    /// Notes the frame that is about to run.
    pub fn record(&mut self, jaguar: &Jaguar, options: Options, cheats: &Arc<[Cheat]>, controls: Players) {
        if !self.keeps_all && !self.keeps_recent {
            return;
        }
        if !self.keeps_all && self.frames == RECENT_FRAMES {
            self.cut();
        }
        let input = &mut self.take(jaguar, options, cheats).input;
        match input.last_mut() {
            Some((frames, last)) if *last == controls => *frames += 1,
            _ => input.push((1, controls)),
        }
        self.frames += 1;
    }

    /// What it has, up to the console as it is now.
    pub fn movie(&mut self, jaguar: &Jaguar, options: Options, cheats: &Arc<[Cheat]>) -> Movie {
        self.take(jaguar, options, cheats);
        let takes = self.takes.iter().filter(|take| !take.state.is_empty()).cloned().collect();
        Movie { takes, end: hash(jaguar) }
    }

    /// The take that leads to the console as it is now.
    fn take(&mut self, jaguar: &Jaguar, options: Options, cheats: &Arc<[Cheat]>) -> &mut Take {
        if self.takes.is_empty() {
            // All the room is made now, because steady play must not allocate.
            let size = jaguar.state_size();
            let blank = |_| Take {
                state: Vec::with_capacity(size),
                input: Vec::with_capacity(RECENT_FRAMES as usize),
                ..Take::default()
            };
            self.takes.extend((0..2).map(blank));
            self.lent = [0, 1].map(|_| vec![0; size]);
        }
        if self.thread == Thread::Lent {
            save(jaguar, &mut self.lent[1]);
            self.thread = if self.lent[0] == self.lent[1] { Thread::Whole } else { Thread::Cut };
        }
        let goes_on = |take: &Take| take.options == options && take.cheats == *cheats;
        if self.thread == Thread::Cut || !self.takes.back().is_some_and(goes_on) {
            let mut take = self.takes.pop_front_if(|_| !self.keeps_all).unwrap_or_default();
            save(jaguar, &mut take.state);
            take.input.clear();
            (take.options, take.cheats) = (options, cheats.clone());
            self.takes.push_back(take);
            (self.thread, self.frames) = (Thread::Whole, 0);
        }
        self.takes.back_mut().expect("one was just made sure of")
    }
}

pub(crate) struct Playback {
    /// The first is the one that is playing. Each one's input is reversed, so that it is used up from the back.
    takes: VecDeque<Take>,
    end: u64,
}

impl Playback {
    /// Puts the console at the movie's start. A movie that is refused changes nothing.
    pub fn start(movie: Movie, jaguar: &mut Jaguar) -> Result<Self> {
        ensure!(movie.frames() > 0, "it has no frames");
        let mut home = Vec::new();
        save(jaguar, &mut home);
        // Backwards, which leaves the first take's state in the console.
        if let Err(error) = movie.takes.iter().rev().try_for_each(|take| jaguar.load_state(&take.state)) {
            jaguar.load_state(&home)?;
            return Err(error.into());
        }
        let mut takes = VecDeque::from(movie.takes);
        for take in &mut takes {
            take.input.retain(|&(frames, _)| frames > 0);
            take.input.reverse();
        }
        let mut playback = Self { takes, end: movie.end };
        playback.begin_take(jaguar)?;
        playback.wind_on(jaguar)?;
        Ok(playback)
    }

    pub fn take(&self) -> &Take {
        &self.takes[0]
    }

    /// The next frame's controls.
    pub fn poll(&mut self) -> Option<Players> {
        let input = &mut self.takes[0].input;
        let (frames, controls) = input.last_mut()?;
        *frames -= 1;
        let controls = *controls;
        input.pop_if(|(frames, _)| *frames == 0);
        Some(controls)
    }

    /// Call this after each frame. Returns whether the movie has ended, and fails if that was not as it once did.
    pub fn wind_on(&mut self, jaguar: &mut Jaguar) -> Result<bool> {
        while self.take().input.is_empty() {
            if self.takes.len() == 1 {
                ensure!(hash(jaguar) == self.end, "the movie did not end as it did when it was recorded");
                return Ok(true);
            }
            self.takes.pop_front();
            self.begin_take(jaguar)?;
        }
        Ok(false)
    }

    fn begin_take(&self, jaguar: &mut Jaguar) -> Result<()> {
        jaguar.plug(self.take().options.ports);
        Ok(jaguar.load_state(&self.take().state)?)
    }
}

fn save(jaguar: &Jaguar, state: &mut Vec<u8>) {
    state.resize(jaguar.state_size(), 0);
    jaguar.save_state(state).expect("the room was made for it");
}

fn hash(jaguar: &Jaguar) -> u64 {
    let mut state = Vec::new();
    save(jaguar, &mut state);
    XxHash3_64::oneshot(&state)
}
