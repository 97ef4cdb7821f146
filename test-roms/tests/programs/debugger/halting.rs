//! Breakpoints, watchpoints, steps forwards and back, and that none of them changes the outcome.

use onca_core::clock::Speed;
use onca_core::debug::Processor::{Cpu, Gpu};
use onca_core::debug::Verdict::{Continue, RunBack, RunTo, Step, StepBack};
use onca_core::debug::{Chip, DebugError, Event, Owner, Processor, Reason, Stride};
use onca_core::options::{Engine, Overclock, Resolution};
use onca_core::risc::Eagerness;
use onca_core::{Buttons, Halt, Jaguar, Options, Outcome, StateError};
use onca_test_roms::{DEMO, PROGRAMS};

use super::{COUNTERS, console, described, go, says, value};
use crate::engines::difference;

fn at(place: &str) -> Jaguar {
    let mut jaguar = console(COUNTERS);
    jaguar.add_breakpoint(place).unwrap();
    go(&mut jaguar, Continue);
    says(&mut jaguar, "delete");
    jaguar
}

fn is_at(jaguar: &Jaguar, label: &str) -> bool {
    value(jaguar, &format!("cpu.pc == {label} || gpu.pc == {label}")) == 1
}

/// Meddles at random until the frame ends, and returns how many halts that took.
fn meddle(jaguar: &mut Jaguar, random: &mut fastrand::Rng) -> u32 {
    const TRIGGERS: [&str; 9] = [
        "write 0,$200000 by blitter",
        "access 0,$200000 by gpu",
        "access G_RAM,$1000",
        "write 0,$200000 by op",
        "read 0,$F00000 by dsp",
        "write 0,$F20000 by cpu",
        "blit",
        "interrupt dsp",
        "interrupt",
    ];
    jaguar.add_breakpoint(&format!("line {}", random.u32(2..500))).unwrap();
    let mut halts = 0;
    loop {
        match jaguar.run_frame() {
            Outcome::Done => return halts,
            Outcome::Halted(Halt::Searching) => continue,
            Outcome::Halted(_) => halts += 1,
        }
        says(jaguar, "delete");
        says(jaguar, "regs gpu");
        says(jaguar, "dump $F14000,$1100");
        let running: Vec<_> =
            Processor::ALL.into_iter().filter(|&each| jaguar.inspect().is_running(each)).collect();
        let verdict = match (random.u8(..10), random.choice(running)) {
            _ if halts > 12 => Continue,
            (0..3, Some(processor)) => Step(processor, Stride::Instruction),
            (3..6, Some(processor)) => StepBack(processor),
            (kind, _) => {
                jaguar.add_breakpoint(random.choice(TRIGGERS).unwrap()).unwrap();
                if kind == 6 { RunBack } else { Continue }
            }
        };
        jaguar.resume(Owner::User, verdict).unwrap();
    }
}

#[test]
fn hundreds_of_halts_steps_and_steps_back_leave_the_outcome_as_it_was() {
    const FRAMES: u64 = 14;
    let named = |name| *PROGRAMS.iter().find(|program| program.name == name).unwrap();
    for (seed, engine) in (1..).zip(Engine::ALL) {
        let (mut random, mut halts) = (fastrand::Rng::with_seed(seed), 0);
        for program in [DEMO, named("saturated"), named("mailboxes")] {
            let content = program.build().unwrap().content();
            let [mut calm, mut ours] =
                [(); 2].map(|()| Jaguar::new(content.clone(), Options { engine, ..Options::default() }));
            ours.set_eagerness(Eagerness::after(20));
            // Until every chip is at work.
            for _ in 0..if program.name == "mailboxes" { 0 } else { 40 } {
                assert_eq!([calm.run_frame(), ours.run_frame()], [Outcome::Done; 2]);
            }
            ours.debugger().set_present(Owner::User, true);
            for frame in 1..=FRAMES {
                let buttons = Buttons::from_bits_truncate(random.u32(..));
                calm.set_pad(0, buttons);
                ours.set_pad(0, buttons);
                calm.run_frame();
                // After going back, the earlier frames end again first.
                while {
                    halts += meddle(&mut ours, &mut random);
                    ours.debugger().frame() < frame
                } {}
                assert_eq!(
                    difference(&ours, &calm),
                    None,
                    "{} on {engine:?}, in frame {frame}",
                    program.name
                );
            }
        }
        assert!(halts > 200, "only {halts} halts");
    }
}

#[test]
fn halts_and_steps_back_leave_an_enhanced_and_overclocked_picture_as_it_was() {
    let options = Options {
        internal_resolution: Resolution::Double,
        true_colour: true,
        overclock: Overclock { riscs: Some(Speed::Double), ..Overclock::default() },
        ..Options::default()
    };
    let content = DEMO.build().unwrap().content();
    let [mut calm, mut ours] = [(); 2].map(|()| Jaguar::new(content.clone(), options));
    for _ in 0..40 {
        assert_eq!([calm.run_frame(), ours.run_frame()], [Outcome::Done; 2]);
    }
    ours.debugger().set_present(Owner::User, true);
    for frame in 1..=4 {
        ours.add_breakpoint("line 300").unwrap();
        calm.run_frame();
        go(&mut ours, Continue);
        assert!((300..304).contains(&value(&ours, "@vc")));
        says(&mut ours, "delete");
        go(&mut ours, StepBack(Cpu));
        ours.resume(Owner::User, Continue).unwrap();
        while ours.run_frame() != Outcome::Done || ours.debugger().frame() < frame {}
        assert_eq!(difference(&ours, &calm), None, "in frame {frame}");
    }
}

#[test]
fn speeds_that_are_chosen_at_a_halt_come_with_the_next_frame() {
    let mut jaguar = at("store");
    let overclock = Overclock { all: Speed::Double, ..Overclock::default() };
    jaguar.set_options(Options { overclock, ..Options::default() });
    jaguar.resume(Owner::User, Continue).unwrap();
    let speeds = [(); 2].map(|()| (jaguar.run_frame(), jaguar.speeds().m68000));
    assert_eq!(speeds, [(Outcome::Done, Speed::Stock), (Outcome::Done, Speed::Double)]);
}

#[test]
fn a_breakpoint_halts_before_its_instruction_when_its_condition_holds() {
    let mut jaguar = at("store if d0 == 5000");
    assert_eq!(
        [value(&jaguar, "pc - store"), value(&jaguar, "[count]"), value(&jaguar, "d1")],
        [0, 4999, 10000]
    );
    assert!(described(&jaguar).ends_with("(store): breakpoint 1"), "{}", described(&jaguar));
    assert_eq!(jaguar.run_frame(), Outcome::Halted(Halt::Debugger));

    jaguar.add_breakpoint("put if r2 % 1000 == 0").unwrap();
    assert_eq!(go(&mut jaguar, Continue).processor, Gpu);
    assert_eq!([value(&jaguar, "gpu.r2 % 1000"), value(&jaguar, "gpu.r2 - [tally]")], [0, 1]);
}

#[test]
fn a_watchpoint_names_the_master_and_its_instruction() {
    let mut jaguar = at("write count+3 if @value == 77");
    assert!(is_at(&jaguar, "stored") && value(&jaguar, "[count]") == 77);
    assert!(described(&jaguar).contains("the 68000 wrote $0000004D to $"), "{}", described(&jaguar));
    assert!(described(&jaguar).ends_with("(store)"));

    jaguar.add_breakpoint("access $200000+tally,4").unwrap();
    go(&mut jaguar, Continue);
    assert!(described(&jaguar).contains("the GPU wrote") && described(&jaguar).ends_with("(put)"));

    let mut jaguar = Jaguar::new(DEMO.build().unwrap().content(), Options::default());
    for (name, master) in
        [("blitter", Chip::Blitter), ("op", Chip::Video), ("dsp", Chip::Dsp), ("gpu", Chip::Gpu)]
    {
        for (kind, writes) in [("read", false), ("write", true)] {
            jaguar.add_breakpoint(&format!("{kind} 0 to $F20000 by {name}")).unwrap();
            let Reason::Breakpoint(_, Event::Accessed(access, _)) = go(&mut jaguar, Continue).reason else {
                panic!()
            };
            assert_eq!((access.by, access.written.is_some()), (master, writes));
            says(&mut jaguar, "delete");
        }
    }
}

#[test]
fn steps_go_into_over_and_out_of_calls() {
    let mut jaguar = at("call");
    go(&mut jaguar, Step(Cpu, Stride::Instruction));
    assert!(is_at(&jaguar, "double"));
    assert_eq!(says(&mut jaguar, "where").lines().last().unwrap().split(' ').next_back(), Some("(call)"));
    go(&mut jaguar, Step(Cpu, Stride::Out));
    assert!(is_at(&jaguar, "store"));
    let call = value(&jaguar, "call") as u32;
    go(&mut jaguar, RunTo(Cpu, call));
    go(&mut jaguar, Step(Cpu, Stride::OverInstruction));
    assert!(is_at(&jaguar, "store") && value(&jaguar, "d1") == 4);
}

#[test]
fn steps_pass_over_an_interrupt_and_a_breakpoint_on_it_does_not() {
    let mut jaguar = at("line 96");
    while value(&jaguar, "[fields]") == 0 {
        go(&mut jaguar, Step(Cpu, Stride::Instruction));
        assert_eq!(value(&jaguar, "pc < handler && @vc < 110"), 1);
    }
    jaguar.add_breakpoint("interrupt").unwrap();
    go(&mut jaguar, Continue);
    assert!(is_at(&jaguar, "handler") && value(&jaguar, "[fields]") == 1);
}

#[test]
fn steps_back_retrace_the_steps_forward_across_the_end_of_a_frame() {
    for processor in [Cpu, Gpu] {
        let mut jaguar = at("line 502");
        let look = |jaguar: &mut Jaguar| says(jaguar, &format!("regs {}", processor.keyword()));
        let mut seen = Vec::new();
        while jaguar.debugger().frame() < 2 || seen.len() % 50 != 0 {
            go(&mut jaguar, Step(processor, Stride::Instruction));
            seen.push(look(&mut jaguar));
            assert!(seen.len() < 5000, "the frame does not end");
        }
        for before in seen.iter().rev().skip(1) {
            go(&mut jaguar, StepBack(processor));
            assert_eq!(look(&mut jaguar), *before);
        }
        assert_eq!(jaguar.debugger().frame(), 1);
    }
}

#[test]
fn running_back_halts_before_the_last_write_and_then_at_the_start() {
    let mut jaguar = at("store if d0 == 9000");
    jaguar.add_breakpoint("write count,4 if @value == 3").unwrap();
    go(&mut jaguar, RunBack);
    assert!(is_at(&jaguar, "store"));
    assert_eq!([value(&jaguar, "d0"), value(&jaguar, "[count]")], [3, 2]);
    assert_eq!(go(&mut jaguar, RunBack).reason, Reason::NoHistory);
    assert!(is_at(&jaguar, "start"));
}

#[test]
fn edits_take_effect_where_they_were_made_and_stay_there() {
    let mut jaguar = at("store if d0 == 10");
    for edit in ["d0 = 500", "gpu.r2 = $10000", "[fields].w = $1234"] {
        assert_eq!(says(&mut jaguar, &format!("set {edit}")), "");
    }
    go(&mut jaguar, Step(Cpu, Stride::Instruction));
    assert_eq!([value(&jaguar, "[count]"), value(&jaguar, "[fields] >> 16")], [500, 0x1234]);
    // The next instruction has been fetched already.
    says(&mut jaguar, "set pc = again");
    says(&mut jaguar, "set [again].w = $5080");
    go(&mut jaguar, Step(Cpu, Stride::Instruction));
    assert_eq!(value(&jaguar, "d0"), 508);
    jaguar.add_breakpoint("line 300").unwrap();
    go(&mut jaguar, Continue);
    assert_eq!(value(&jaguar, "[tally] > $10000 && [count] % 8 == 4"), 1);

    jaguar.add_breakpoint("store if d0 == 9").unwrap();
    go(&mut jaguar, RunBack);
    assert_eq!(value(&jaguar, "[fields] + ([tally] >> 16)"), 0);
}

#[test]
fn rom_is_not_edited_and_a_halted_frame_has_no_state() {
    let mut jaguar = at("store");
    assert_eq!(jaguar.command(Owner::User, "set [$802000] = 1"), Err(DebugError::Rom(0x80_2000)));
    assert_eq!(jaguar.command(Owner::User, "set pc = 1"), Err(DebugError::OddPc));
    assert_eq!(jaguar.save_state(&mut vec![0; jaguar.state_size()]), Err(StateError::Halted));
}

#[test]
fn a_release_finishes_the_frame_and_breakpoints_outlast_it_and_a_reset() {
    let mut jaguar = console(COUNTERS);
    jaguar.halt_at_entry(Owner::User);
    jaguar.run_frame();
    assert!(is_at(&jaguar, "start") && jaguar.stop().unwrap().reason == Reason::Entry);
    jaguar.add_breakpoint("store").unwrap();
    jaguar.debugger().release();
    assert_eq!(jaguar.run_frame(), Outcome::Done);
    assert_eq!(jaguar.run_frame(), Outcome::Halted(Halt::Debugger));
    jaguar.reset();
    go(&mut jaguar, Continue);
    assert_eq!(value(&jaguar, "d0"), 1);
}

#[test]
fn an_exception_halts_at_its_handler_and_names_its_cause() {
    let mut jaguar = console("start: nop\nodd: move.w 1.w,d0\n bra start");
    jaguar.add_breakpoint("exception").unwrap();
    go(&mut jaguar, Continue);
    assert!(described(&jaguar).ends_with("address error at $004002 (odd)"), "{}", described(&jaguar));
}
