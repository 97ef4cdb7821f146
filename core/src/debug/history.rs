//! The states at which recent frames began. Each shares with the one before it the pages that did not change.

use std::collections::VecDeque;
use std::sync::Arc;

const PAGE: usize = 4096;
/// Ten seconds.
const MOST_FRAMES: usize = 600;
const MOST_PAGES: usize = (128 << 20) / PAGE;

#[derive(Default)]
pub struct History {
    frames: VecDeque<Vec<Arc<[u8]>>>,
    /// The number of the first.
    oldest: u64,
    pages: usize,
    /// One state in one piece, and its frame.
    whole: Vec<u8>,
    whole_of: Option<u64>,
}

impl History {
    pub fn oldest(&self) -> u64 {
        self.oldest
    }

    pub fn has(&self, frame: u64) -> bool {
        (self.oldest..self.oldest + self.frames.len() as u64).contains(&frame)
    }

    /// `frame` follows the newest, if there is any.
    pub fn record(&mut self, frame: u64, size: usize, save: impl FnOnce(&mut [u8])) {
        self.whole.resize(size, 0);
        save(&mut self.whole);
        self.whole_of = Some(frame);
        let mut before = self.frames.back().into_iter().flatten();
        let pages = self.whole.chunks(PAGE).map(|page| match before.next() {
            Some(old) if **old == *page => old.clone(),
            _ => {
                self.pages += 1;
                page.into()
            }
        });
        let pages = pages.collect();
        self.frames.push_back(pages);
        while self.frames.len() > MOST_FRAMES || self.pages > MOST_PAGES && self.frames.len() > 1 {
            let dropped = self.frames.pop_front();
            self.release(dropped);
        }
        self.oldest = frame + 1 - self.frames.len() as u64;
    }

    pub fn state(&mut self, frame: u64) -> Option<&[u8]> {
        let pages = self.frames.get(frame.checked_sub(self.oldest)? as usize)?;
        if self.whole_of.replace(frame) != Some(frame) {
            self.whole.clear();
            pages.iter().for_each(|page| self.whole.extend_from_slice(page));
        }
        Some(&self.whole)
    }

    pub fn drop_after(&mut self, frame: u64) {
        while self.has(frame + 1) {
            let dropped = self.frames.pop_back();
            self.release(dropped);
        }
    }

    pub fn clear(&mut self) {
        self.frames.clear();
        self.pages = 0;
    }

    fn release(&mut self, frame: Option<Vec<Arc<[u8]>>>) {
        self.pages -= frame.iter().flatten().filter(|page| Arc::strong_count(page) == 1).count();
    }
}
