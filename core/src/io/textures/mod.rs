//! The files of texture packs and dumps, laid out as Virtual Jaguar's are. They are read and written on other
//! threads.

mod dump;
mod pack;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

pub use dump::{MANIFEST, dumped_tiles};
pub use pack::{ArtError, MOST_BYTES, install, read_art};

use crate::textures::{Misfit, Pack, Tile};
use crate::{Content, Jaguar};

/// After this many faults in one pack, the rest are only counted.
const MOST_FAULTS_TOLD: usize = 20;

/// What a host tells its user.
#[derive(Debug, thiserror::Error)]
pub enum News {
    #[error("Texture pack: loaded {loaded}, skipped {skipped}")]
    Loaded { loaded: usize, skipped: usize },
    #[error("There is no texture pack for this game in {}", .0.display())]
    NoPack(PathBuf),
    #[error("Skipped the texture {0}: {1}")]
    Skipped(String, ArtError),
    #[error("Skipped a texture: {0}")]
    Misfit(Misfit),
    #[error("Cannot use {}: {}", .0.display(), .1)]
    Failed(PathBuf, std::io::Error),
}

enum Job {
    Load,
    Dump(Vec<Tile>),
}

enum Reply {
    Pack(Pack),
    News(News),
}

/// Where one game's textures are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Places {
    pub pack: PathBuf,
    pub dump: PathBuf,
}

impl Places {
    /// A game's folders are named after its CRC32.
    pub fn new(system: &Path, content: &Content) -> Self {
        let mut crc = crc32fast::Hasher::new();
        crc.update(&content.rom);
        content.sections.iter().for_each(|section| crc.update(&section.bytes));
        content.discs.iter().flatten().take(1).for_each(|disc| crc.update(&disc.identity().to_le_bytes()));
        let name = format!("{:08x}", crc.finalize());
        Self { pack: system.join("vj_texpacks").join(&name), dump: system.join("vj_texdump").join(name) }
    }
}

/// Serves a console's texture options.
pub struct Folders {
    places: Places,
    /// Started when it is first needed.
    worker: Option<Worker>,
    pack_asked_for: bool,
}

struct Worker {
    jobs: Sender<Job>,
    replies: Receiver<Reply>,
    closing: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Folders {
    pub fn new(places: Places) -> Self {
        Self { places, worker: None, pack_asked_for: false }
    }

    /// Has the next [`Self::serve`] read the pack again. The old one stays in use meanwhile.
    pub fn reload(&mut self) {
        self.pack_asked_for = false;
    }

    /// To be called between frames. It never waits.
    pub fn serve(&mut self, jaguar: &mut Jaguar) -> Vec<News> {
        let (wants_pack, tiles) = (jaguar.options().texture_pack, jaguar.take_tiles());
        let load =
            (!std::mem::replace(&mut self.pack_asked_for, wants_pack) && wants_pack).then_some(Job::Load);
        let mut news: Vec<_> = jaguar.take_misfits().into_iter().map(News::Misfit).collect();
        for job in load.into_iter().chain((!tiles.is_empty()).then_some(Job::Dump(tiles))) {
            let worker = self.worker.take().map_or_else(|| Worker::start(self.places.clone()), Ok);
            match worker {
                // Sending fails only if the thread has panicked, which it has then reported.
                Ok(worker) => _ = self.worker.insert(worker).jobs.send(job),
                Err(error) => news.push(News::Failed(self.places.pack.clone(), error)),
            }
        }
        for reply in self.worker.iter().flat_map(|worker| worker.replies.try_iter()) {
            match reply {
                Reply::Pack(pack) => jaguar.set_texture_pack(Arc::new(pack)),
                Reply::News(item) => news.push(item),
            }
        }
        news
    }
}

impl Worker {
    fn start(places: Places) -> std::io::Result<Self> {
        let ((jobs, queue), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let closing = Arc::new(AtomicBool::new(false));
        let is_closing = closing.clone();
        let work = move || {
            let (tell, mut dump_failed) = (|news| _ = outbox.send(Reply::News(news)), false);
            for job in queue {
                match job {
                    Job::Load => {
                        let (pack, news) =
                            pack::load(&places.pack, MOST_BYTES, || is_closing.load(Ordering::Relaxed));
                        _ = outbox.send(Reply::Pack(pack));
                        news.into_iter().for_each(tell);
                    }
                    Job::Dump(tiles) => {
                        let failure = dump::write(&places.dump, &tiles).err();
                        let was_told = std::mem::replace(&mut dump_failed, failure.is_some());
                        failure
                            .filter(|_| !was_told)
                            .into_iter()
                            .for_each(|error| tell(News::Failed(places.dump.clone(), error)));
                    }
                }
            }
        };
        let thread = std::thread::Builder::new().name("textures".into()).spawn(work)?;
        Ok(Self { jobs, replies, closing, thread })
    }
}

/// The dump is finished, and no thread outlives a libretro core's code.
impl Drop for Folders {
    fn drop(&mut self) {
        if let Some(Worker { jobs, closing, thread, .. }) = self.worker.take() {
            closing.store(true, Ordering::Relaxed);
            drop(jobs);
            _ = thread.join();
        }
    }
}

/// What a tile's file is called, in a dump and in a pack.
pub fn file_name(hash: u64) -> String {
    format!("{hash:016x}.png")
}

fn parse_hash(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16 && !text.starts_with('+'))
}
