//! How a window asks the emulation thread for things, without waiting.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use onca_core::Jaguar;
use onca_core::debug::{DebugError, Edit, Verdict};
use onca_emu::{Emulator, Runner};

use crate::Request;

/// How often a view of a running game is filled again.
const REFRESH: Duration = Duration::from_millis(100);
/// How soon to look for an answer.
const GLANCE: Duration = Duration::from_millis(10);

pub struct Link<'a> {
    pub emulator: &'a mut Emulator,
    pub context: egui::Context,
    pub refusal: &'a mut Option<String>,
    pub refusals: &'a Sender<String>,
    pub requests: &'a mut Vec<Request>,
}

impl Link<'_> {
    /// Work that was meant for one game is never done on the next.
    pub fn ask<A: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Runner) -> Option<A> + Send + 'static,
    ) -> Awaited<A> {
        let (epoch, (reply, answer)) = (self.emulator.snapshot().epoch, mpsc::sync_channel(1));
        self.emulator.debug_send(move |runner| {
            (runner.epoch() == epoch).then(|| work(runner)).flatten().map(|answer| reply.send(answer));
        });
        self.context.request_repaint_after(GLANCE);
        Awaited(Some(answer))
    }

    /// For what the user has asked for. If it is refused, every window says why.
    fn attempt<A: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Runner) -> anyhow::Result<A> + Send + 'static,
    ) -> Awaited<A> {
        let refusals = self.refusals.clone();
        *self.refusal = None;
        self.ask(move |runner| work(runner).map_err(|error| refusals.send(error.to_string())).ok())
    }

    pub fn act<A: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Jaguar) -> Result<A, DebugError> + Send + 'static,
    ) -> Awaited<A> {
        self.attempt(|runner| Ok(runner.debug(work)??))
    }

    /// [`Self::act`], for what cannot be refused.
    pub fn tell(&mut self, work: impl FnOnce(&mut Jaguar) + Send + 'static) {
        self.attempt(|runner| runner.debug(work));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.act(|jaguar| jaguar.edit(edit));
    }

    /// On the halt that is shown. `verdict` is given the console as it is there.
    pub fn decide(&mut self, verdict: impl FnOnce(&Jaguar) -> Verdict + Send + 'static) {
        let serial = self.halt();
        self.attempt(move |runner| {
            runner.view().map(|jaguar| verdict(jaguar)).map_or(Ok(()), |it| runner.decide(serial, it))
        });
    }

    pub fn halt(&self) -> Option<u64> {
        self.emulator.snapshot().halt.map(|halt| halt.serial)
    }

    pub fn refuse(&mut self, why: impl Into<String>) {
        *self.refusal = Some(why.into());
    }

    /// Reads a number that has been typed in hex, for so many bytes.
    pub fn hex(&mut self, text: &str, bytes: usize) -> Option<u32> {
        let digits = text.trim().trim_start_matches('$').trim_start_matches("0x");
        let value =
            u32::from_str_radix(digits, 16).ok().filter(|value| value.unbounded_shr(8 * bytes as u32) == 0);
        if value.is_none() {
            self.refuse(format!("{text:?} is not a number of up to {} digits in hex", 2 * bytes));
        }
        value
    }

    pub fn write(&mut self, address: u32, bytes: usize, value: u32) {
        self.edit(Edit::Memory { address, bytes: value.to_be_bytes()[4 - bytes..].into() });
    }
}

/// One answer that is on its way.
pub struct Awaited<A>(Option<Receiver<A>>);

impl<A> Default for Awaited<A> {
    fn default() -> Self {
        Self(None)
    }
}

impl<A> Awaited<A> {
    pub fn take(&mut self, link: &Link) -> Option<A> {
        let answer = self.0.as_ref()?.try_recv();
        match answer {
            Err(TryRecvError::Empty) => link.context.request_repaint_after(GLANCE),
            _ => self.0 = None,
        }
        answer.ok()
    }

    pub fn is_due(&self) -> bool {
        self.0.is_some()
    }
}

/// The answer to a question that stands. It is asked again as the game runs, and after anything is changed, but
/// never twice at once, and never while nothing happens.
pub struct Feed<Q, A> {
    question: Option<Q>,
    answer: Option<A>,
    awaited: Awaited<A>,
    asked: Option<Asked>,
}

#[derive(Clone, Copy)]
struct Asked {
    at: Instant,
    frame: u64,
    /// The snapshot's revision and halt.
    state: (u64, Option<u64>),
}

impl<Q, A> Default for Feed<Q, A> {
    fn default() -> Self {
        Self { question: None, answer: None, awaited: Awaited::default(), asked: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Feed<Q, A> {
    /// Gives each answer once. One to an earlier question is never given.
    pub fn poll(&mut self, link: &mut Link, question: Q, fill: fn(&mut Runner, Q) -> Option<A>) -> Option<A> {
        if self.question.as_ref() != Some(&question) {
            *self = Self { question: Some(question.clone()), ..Self::default() };
        }
        let (answer, snapshot) = (self.awaited.take(link), link.emulator.snapshot());
        let now =
            Asked { at: Instant::now(), frame: snapshot.serial, state: (snapshot.revision, link.halt()) };
        let has_run = snapshot.running || self.asked.is_some_and(|last| last.frame != now.frame);
        let wait = match self.asked.filter(|last| last.state == now.state) {
            Some(last) => has_run.then(|| REFRESH.saturating_sub(last.at.elapsed())),
            None => Some(Duration::ZERO),
        };
        match wait.filter(|_| !self.awaited.is_due()) {
            Some(Duration::ZERO) => {
                (self.awaited, self.asked) = (link.ask(move |runner| fill(runner, question)), Some(now));
            }
            Some(wait) => link.context.request_repaint_after(wait),
            None => {}
        }
        answer
    }

    /// The latest answer.
    pub fn get(&mut self, link: &mut Link, question: Q, fill: fn(&mut Runner, Q) -> Option<A>) -> Option<&A> {
        self.answer = self.poll(link, question, fill).or(self.answer.take());
        self.answer.as_ref()
    }
}
