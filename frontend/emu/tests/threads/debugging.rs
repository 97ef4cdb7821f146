//! Real halts, with the window and gdb both giving verdicts.

use std::io::{Read, Write};
use std::net::TcpStream;

use onca_core::debug::{Owner, Processor, Stride, Verdict};
use onca_core::options::{Engine, Gdb};
use onca_core::{Jaguar, Options};
use onca_emu::{Driver, Emulator, Halted, Plan, Runner};

use crate::common::{DRIVERS, echo, paused, serial, wait_until};

const EVERY_FRAME: &str = "line 100";
const STEP: Verdict = Verdict::Step(Processor::Cpu, Stride::Instruction);

fn halt(emulator: &mut Emulator) -> Option<u64> {
    emulator.pump().unwrap();
    emulator.snapshot().halt.map(|halt| halt.serial)
}

/// Waits for a halt other than `last`.
fn next_halt(emulator: &mut Emulator, last: Option<u64>) -> u64 {
    wait_until("it halts", || halt(emulator).is_some_and(|now| Some(now) != last));
    halt(emulator).unwrap()
}

fn debug<R: Send + 'static>(
    emulator: &mut Emulator,
    work: impl FnOnce(&mut Jaguar) -> R + Send + 'static,
) -> R {
    emulator.debug_call(|runner| runner.debug(work)).unwrap().unwrap()
}

fn decide(emulator: &mut Emulator, halt: u64, verdict: Verdict) {
    emulator.debug_call(move |runner| runner.decide(Some(halt), verdict)).unwrap().unwrap();
}

/// A running game that waits for gdb, and gdb.
fn with_gdb() -> (Emulator, TcpStream) {
    let mut emulator = Emulator::start(Driver::Threaded);
    let gdb = Gdb { enabled: true, port: 0, waits: true };
    let options = Options { engine: Engine::Interpreter, gdb, ..Options::default() };
    let port = emulator.call(move |runner| {
        runner.load(echo(), options, Default::default());
        runner.gdb_port().unwrap()
    });
    (emulator, TcpStream::connect(("127.0.0.1", port.unwrap())).unwrap())
}

fn send(gdb: &mut TcpStream, body: &str) {
    gdb.write_all(format!("${body}#{:02x}", body.bytes().fold(0, u8::wrapping_add)).as_bytes()).unwrap();
}

fn ask(gdb: &mut TcpStream, body: &str) -> String {
    send(gdb, body);
    let bytes = std::iter::repeat_with(|| {
        let mut byte = [0];
        gdb.read_exact(&mut byte).map(|()| char::from(byte[0])).unwrap()
    });
    bytes.skip_while(|&letter| letter != '$').skip(1).take_while(|&letter| letter != '#').collect()
}

#[test]
fn a_breakpoint_holds_frame_commands_and_a_call_that_it_overtakes_never_runs() {
    for driver in DRIVERS {
        let mut emulator = paused(driver, echo());
        debug(&mut emulator, |jaguar| jaguar.add_breakpoint(EVERY_FRAME)).unwrap();
        emulator.send(Runner::run_frame);
        let held = emulator.request(|runner| runner.halt());
        assert!(emulator.call(|_| panic!("it was given up")).unwrap_err().is::<Halted>());
        let first = next_halt(&mut emulator, None);
        decide(&mut emulator, first, STEP);
        assert!(held.try_recv().is_err());

        let second = next_halt(&mut emulator, Some(first));
        decide(&mut emulator, second, Verdict::Continue);
        assert_eq!(held.recv(), Ok(None));
        // Continue respects the pause.
        assert_eq!((serial(&mut emulator), emulator.snapshot().running), (1, false));
    }
}

#[test]
fn a_late_verdict_does_not_end_the_next_halt() {
    let (mut emulator, mut gdb) = with_gdb();
    let first = next_halt(&mut emulator, None);
    assert_eq!(ask(&mut gdb, "?"), "T05thread:1;");
    assert!(ask(&mut gdb, "s").starts_with("T05"));
    let second = next_halt(&mut emulator, Some(first));
    decide(&mut emulator, first, Verdict::Continue);
    assert_eq!(halt(&mut emulator), Some(second));
}

#[test]
fn the_halt_ends_when_gdb_continues_or_goes_away() {
    let (mut emulator, mut gdb) = with_gdb();
    next_halt(&mut emulator, None);
    send(&mut gdb, "c");
    wait_until("it plays", || halt(&mut emulator).is_none() && serial(&mut emulator) > 2);
    gdb.write_all(&[3]).unwrap();
    next_halt(&mut emulator, None);
    let frames = serial(&mut emulator);
    drop(gdb);
    wait_until("it plays again", || halt(&mut emulator).is_none() && serial(&mut emulator) > frames + 2);
}

#[test]
fn a_reset_keeps_the_breakpoints_and_gdbs_halt_after_it_is_seen() {
    let (mut emulator, mut gdb) = with_gdb();
    let first = next_halt(&mut emulator, None);
    let entry = debug(&mut emulator, |jaguar| jaguar.inspect().pc(Processor::Cpu));
    assert_eq!(ask(&mut gdb, &format!("Z0,{entry:x},2")), "OK");
    debug(&mut emulator, |jaguar| jaguar.add_breakpoint(EVERY_FRAME)).unwrap();
    emulator.releasing_call(|runner| runner.jaguar().map(Jaguar::reset)).unwrap().unwrap();

    let second = next_halt(&mut emulator, Some(first));
    let owner = |emulator: &mut Emulator| debug(emulator, |jaguar| jaguar.stop().unwrap().owner);
    assert_eq!(owner(&mut emulator), Owner::Gdb);
    decide(&mut emulator, second, Verdict::Continue);
    next_halt(&mut emulator, Some(second));
    assert_eq!(owner(&mut emulator), Owner::User);
    // Quitting goes through every halt.
    emulator.stop().unwrap();
}

#[test]
fn a_load_ends_the_breakpoints_unless_they_are_planned_again() {
    let mut emulator = paused(Driver::Inline, echo());
    debug(&mut emulator, |jaguar| jaguar.add_breakpoint(EVERY_FRAME)).unwrap();
    let reload = |runner: &mut Runner| {
        runner.load(echo(), Options::default(), Default::default());
        runner.breakpoints()
    };
    let kept = emulator.call(move |runner| {
        let breakpoints = runner.breakpoints();
        runner.plan_debugging(Plan { breakpoints, ..Plan::default() });
        reload(runner)
    });
    assert_eq!(kept.unwrap(), [(EVERY_FRAME.to_owned(), true)]);
    assert_eq!(emulator.call(reload).unwrap(), []);
}
