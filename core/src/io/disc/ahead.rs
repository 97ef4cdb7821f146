//! Reads an image ahead of the drive, on a thread of its own.
//!
//! A sector that has not come in time is waited for. So a slow disk can hold the host up, but the game sees the
//! same bytes at the same tick.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use super::layout::Image;
use crate::cd::{SECTOR_SIZE, Sector, Sectors, time_code};

const SECTORS_PER_BLOCK: u32 = 16;
/// Nearly a second at double speed.
const BLOCKS_AHEAD: u32 = 8;
/// 1.8 MB. Those behind the drive serve rewinding and run-ahead.
const BLOCKS_KEPT: usize = 48;

struct Block {
    number: u32,
    /// Each with the reason why it could not be read.
    sectors: Vec<(Sector, Option<String>)>,
}

#[derive(Default)]
struct Cache {
    blocks: Vec<Block>,
    /// The block that the drive is in, or is going to.
    wanted: u32,
    closed: bool,
    faulted: bool,
    untold_fault: Option<String>,
}

impl Cache {
    fn block(&self, number: u32) -> Option<&Block> {
        self.blocks.iter().find(|block| block.number == number)
    }
}

struct Shared {
    /// Locked before the cache, if both are.
    image: Mutex<Image>,
    cache: Mutex<Cache>,
    moved: Condvar,
}

impl Shared {
    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn load(&self, number: u32) {
        let mut image = self.image.lock().unwrap_or_else(PoisonError::into_inner);
        if self.cache().block(number).is_some() {
            return;
        }
        let mut sectors = vec![([0; SECTOR_SIZE], None); SECTORS_PER_BLOCK as usize];
        for (offset, (sector, fault)) in (0..).zip(&mut sectors) {
            let frame = number.wrapping_mul(SECTORS_PER_BLOCK).wrapping_add(offset);
            *fault = image.read(frame, sector).err().map(|error| error.to_string());
        }
        let Cache { blocks, wanted, .. } = &mut *self.cache();
        if blocks.len() == BLOCKS_KEPT {
            blocks.sort_unstable_by_key(|block| block.number.abs_diff(*wanted));
            blocks.pop();
        }
        blocks.push(Block { number, sectors });
    }

    fn work(&self) {
        let mut cache = self.cache();
        while !cache.closed {
            match (cache.wanted..cache.wanted + BLOCKS_AHEAD).find(|&number| cache.block(number).is_none()) {
                Some(number) => {
                    drop(cache);
                    self.load(number);
                    cache = self.cache();
                }
                None => cache = self.moved.wait(cache).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }
}

pub struct Ahead {
    shared: Arc<Shared>,
    /// Started when the drive first moves. Where threads are refused, every block is read when it is needed.
    worker: OnceLock<Option<JoinHandle<()>>>,
}

impl Ahead {
    pub fn new(image: Image) -> Self {
        let shared = Shared { image: Mutex::new(image), cache: Mutex::default(), moved: Condvar::new() };
        Self { shared: Arc::new(shared), worker: OnceLock::new() }
    }
}

impl Sectors for Ahead {
    fn read(&self, frame: u32, out: &mut Sector) -> bool {
        self.expect(frame);
        loop {
            let mut cache = self.shared.cache();
            let Some(block) = cache.block(frame / SECTORS_PER_BLOCK) else {
                drop(cache);
                self.shared.load(frame / SECTORS_PER_BLOCK);
                continue;
            };
            let (sector, fault) = &block.sectors[(frame % SECTORS_PER_BLOCK) as usize];
            *out = *sector;
            let Some(fault) = fault.clone() else { return true };
            if !std::mem::replace(&mut cache.faulted, true) {
                let [minutes, seconds, frames] = time_code(frame);
                let place = format!("{minutes:02}:{seconds:02}:{frames:02}");
                cache.untold_fault = Some(format!("The disc cannot be read at {place}: {fault}"));
            }
            return false;
        }
    }

    fn expect(&self, frame: u32) {
        let wanted = frame / SECTORS_PER_BLOCK;
        if std::mem::replace(&mut self.shared.cache().wanted, wanted) != wanted {
            self.shared.moved.notify_one();
        }
        self.worker.get_or_init(|| {
            let shared = self.shared.clone();
            thread::Builder::new().name("disc".into()).spawn(move || shared.work()).ok()
        });
    }

    fn take_fault(&self) -> Option<String> {
        self.shared.cache().untold_fault.take()
    }
}

/// The thread must be gone before a frontend unloads the library that holds its code.
impl Drop for Ahead {
    fn drop(&mut self) {
        self.shared.cache().closed = true;
        self.shared.moved.notify_one();
        if let Some(worker) = self.worker.take().flatten() {
            _ = worker.join();
        }
    }
}
