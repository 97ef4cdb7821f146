//! What several tests need.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use onca_core::io::content::recognise;
use onca_core::options::Engine;
use onca_core::{Content, Options};
use onca_emu::{Driver, Emulator, Runner};
use onca_test_roms::Program;

pub const DRIVERS: [Driver; 2] = [Driver::Inline, Driver::Threaded];

/// Generous, because a test waits this long only when it is about to fail.
const DEADLINE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn demo() -> Content {
    recognise(&onca_test_roms::demo()).unwrap()
}

/// A cheap program whose whole picture is one colour. See `echo.s`.
pub fn echo() -> Content {
    let program = Program { name: "echo", path: "echo.s", source: include_str!("echo.s") };
    recognise(&program.build().unwrap().image).unwrap()
}

/// ThreadSanitizer cannot see into recompiled code, and the recompiler allocates.
pub fn load(emulator: &mut Emulator, content: Content) {
    let options = Options { engine: Engine::Interpreter, ..Options::default() };
    emulator.call(move |runner| _ = runner.load(content, options, Default::default())).unwrap();
}

pub fn paused(driver: Driver, content: Content) -> Emulator {
    let mut emulator = Emulator::start(driver);
    emulator.send(|runner| runner.set_paused(true));
    load(&mut emulator, content);
    emulator
}

pub fn serial(emulator: &mut Emulator) -> u64 {
    emulator.pump().unwrap();
    emulator.frame().map_or(0, |frame| frame.serial)
}

/// Runs a frame, and returns its picture's hash.
pub fn next_picture(emulator: &mut Emulator) -> u64 {
    emulator.advance(1).unwrap();
    picture(emulator)
}

/// The picture's hash, once the commands so far have run.
pub fn picture(emulator: &mut Emulator) -> u64 {
    emulator.call(|_| ()).unwrap();
    let mut hasher = DefaultHasher::new();
    emulator.frame().unwrap().pixels.hash(&mut hasher);
    hasher.finish()
}

pub fn state(emulator: &mut Emulator) -> Vec<u8> {
    emulator.call(Runner::save_state).unwrap().unwrap()
}

/// Makes the console halt early in the next frame.
pub fn plan_halt(runner: &mut Runner) {
    let jaguar = runner.jaguar().unwrap();
    jaguar.halt_at(jaguar.now() + 10_000);
}
