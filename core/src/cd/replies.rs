//! The words that the drive has for Butch, whose buffer holds one. The drive waits until that is free.

use super::transport::MILLISECOND;
use crate::clock::{NEVER, Tick};

/// How long the drive's microcontroller takes over a word, a guess.
pub const WORD_TIME: Tick = MILLISECOND;

#[derive(Clone, Copy, Default)]
struct Reply {
    word: u16,
    ready: Tick,
}

crate::state::fields!(Reply { word, ready });

#[derive(Default)]
pub struct Replies {
    /// Oldest first, with no gaps.
    queue: [Option<Reply>; 8],
    /// What the buffer still holds once it has been read, and when that was.
    pub last: u16,
    freed: Tick,
}

crate::state::fields!(Replies { queue, last, freed });

impl Replies {
    /// When nobody reads them, the oldest is lost.
    pub fn push(&mut self, word: u16, ready: Tick) {
        let place = self.queue.iter().position(Option::is_none).unwrap_or_else(|| {
            self.queue.rotate_left(1);
            self.queue.len() - 1
        });
        self.queue[place] = Some(Reply { word, ready });
    }

    pub fn is_empty(&self) -> bool {
        self.queue[0].is_none()
    }

    /// When the buffer is full from.
    pub fn arrival(&self) -> Tick {
        self.queue[0].map_or(NEVER, |reply| reply.ready.max(self.freed.saturating_add(WORD_TIME)))
    }

    /// Frees the buffer, and tells whether it was full.
    pub fn take(&mut self, now: Tick) -> bool {
        let arrived = self.arrival() <= now;
        if let Some(reply) = self.queue[0].take_if(|_| arrived) {
            self.queue.rotate_left(1);
            (self.last, self.freed) = (reply.word, now);
        }
        arrived
    }

    /// Forgets those of the words that have not reached the buffer which are `stale`.
    pub fn withdraw(&mut self, now: Tick, stale: impl Fn(u16) -> bool) {
        let arrived = self.arrival() <= now;
        for (place, reply) in std::mem::take(&mut self.queue).into_iter().flatten().enumerate() {
            if place == 0 && arrived || !stale(reply.word) {
                self.push(reply.word, reply.ready);
            }
        }
    }
}
