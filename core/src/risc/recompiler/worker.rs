//! The thread that compiles, and the memory that it fills.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::task::Poll;
use std::thread::{self, JoinHandle};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use memmap2::{Mmap, MmapMut};

use super::region;
use crate::risc::Unit;
use crate::risc::blocks::{Block, Id};

/// When one processor's code takes more than this, it is all thrown away.
const ARENA_SIZE: usize = 4 << 20;
/// What a function is taken to waste of its last page.
const SMALL_PAGE: usize = 4096;

/// One function, in pages of its own. They were writable, and are now executable instead.
pub struct Code(Mmap);

impl Code {
    /// `None` if the system refuses.
    fn new(bytes: &[u8]) -> Option<Self> {
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(bytes);
        let pages = pages.make_exec().ok()?;
        let range = pages.as_ptr_range();
        // SAFETY: the range is that of one mapping, which can be read.
        #[allow(unsafe_code)]
        let is_coherent = unsafe { clear_cache::clear_cache(range.start, range.end) };
        is_coherent.then_some(Self(pages))
    }

    pub fn start(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

/// All the code that can still be run.
#[derive(Default)]
pub struct Arena {
    live: Vec<Code>,
    size: usize,
    /// The worker unmaps these, which takes long enough to be felt in a frame.
    retired: Vec<Code>,
}

impl Arena {
    /// Returns false if the arena is now too full.
    pub fn keep(&mut self, code: Code) -> bool {
        self.size += code.0.len().next_multiple_of(SMALL_PAGE);
        self.live.push(code);
        self.size <= ARENA_SIZE
    }

    pub fn retire(&mut self) {
        self.retired.append(&mut self.live);
        self.size = 0;
    }

    pub fn take_retired(&mut self) -> Vec<Code> {
        std::mem::take(&mut self.retired)
    }
}

pub struct Job {
    pub blocks: Vec<(Id, Block)>,
    pub retired: Vec<Code>,
}

pub struct Worker {
    jobs: Option<Sender<Job>>,
    answers: Receiver<Code>,
    thread: Option<JoinHandle<Option<()>>>,
}

impl Worker {
    pub fn start(unit: Unit) -> Option<Self> {
        let ((jobs, inbox), (outbox, answers)) = (mpsc::channel::<Job>(), mpsc::channel());
        let work = move || {
            let (isa, mut context) = (host_isa()?, Context::new());
            for Job { blocks, retired } in inbox {
                drop(retired);
                outbox.send(compile(&*isa, &mut context, unit, &blocks)?).ok()?;
            }
            Some(())
        };
        let thread = thread::Builder::new().name("onca-recompiler".into()).spawn(work).ok()?;
        Some(Self { jobs: Some(jobs), answers, thread: Some(thread) })
    }

    pub fn send(&self, job: Job) {
        // A worker that has given up says so in its answer.
        self.jobs.as_ref().map(|jobs| jobs.send(job));
    }

    /// The code for the last job, or `None` if the worker has given up.
    pub fn answer(&mut self, wait: bool) -> Poll<Option<Code>> {
        let answer = if wait { self.answers.recv().map_err(Into::into) } else { self.answers.try_recv() };
        match answer {
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => {
                // A player is better served by the interpreter, but a test must hear of the compiler's faults.
                if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
                    && wait
                {
                    std::panic::resume_unwind(panic);
                }
                Poll::Ready(None)
            }
            Ok(code) => {
                discard_prefetched_instructions();
                Poll::Ready(Some(code))
            }
        }
    }
}

/// The worker has made the caches coherent, but on AArch64 each core must do this for itself.
fn discard_prefetched_instructions() {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a barrier changes no register and no memory.
    #[allow(unsafe_code)]
    unsafe {
        std::arch::asm!("isb", options(nostack, preserves_flags));
    }
}

/// A host may unload this library next, so the thread must be gone.
impl Drop for Worker {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn host_isa() -> Option<OwnedTargetIsa> {
    // Apple's other systems may grant executable memory, and then kill the process that runs it.
    if cfg!(all(target_vendor = "apple", not(target_os = "macos"))) {
        return None;
    }
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
    flags.set("unwind_info", "false").ok()?;
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_bits() == 64 && cfg!(target_endian = "little")).then_some(isa)
}

fn compile(isa: &dyn TargetIsa, context: &mut Context, unit: Unit, blocks: &[(Id, Block)]) -> Option<Code> {
    context.clear();
    context.func = region::emit(unit, blocks, isa.default_call_conv());
    let compiled = context.compile(isa, &mut ControlPlane::default());
    debug_assert!(compiled.is_ok(), "{compiled:?}");
    // Nothing is linked: everything outside is reached through the function's arguments.
    Code::new(compiled.ok().filter(|compiled| compiled.buffer.relocs().is_empty())?.code_buffer())
}
