//! The recompiler and the interpreter match the reference in every bit and tick, and halting changes nothing.

use onca_core::options::Engine;
use onca_core::{Content, Halt, Jaguar, Options, Outcome, Region};

use crate::{console, frame, programs, state};

/// Returns the console that recompiles. Code that is compiled early has seen little, and is often proved wrong.
fn assert_engines_agree(content: &Content, seed: u64) -> Jaguar {
    let [mut compiled, mut interpreted, mut reference] =
        Engine::ALL.map(|engine| console(content, engine, 1 << (seed % 6)));
    for number in 0..2 {
        let expected = frame(&mut reference);
        assert!(frame(&mut interpreted) == expected, "seed {seed}, interpreted, differs in frame {number}");
        assert!(frame(&mut compiled) == expected, "seed {seed}, compiled, differs in frame {number}");
    }
    compiled
}

fn instructions_compiled(jaguar: &Jaguar) -> u64 {
    jaguar.instruction_counts().iter().map(|counts| counts.compiled).sum()
}

#[test]
fn engines_agree_on_programs_that_share_everything() {
    let used_mailboxes = (0..120).filter(|&seed| {
        let jaguar = assert_engines_agree(&programs::cooperating(seed), seed);
        jaguar.ram()[0x1_0000..0x1_0200].iter().any(|&byte| byte != 0) && instructions_compiled(&jaguar) > 0
    });
    // A few programs lock themselves up at once, as they would on a console.
    assert!(used_mailboxes.count() > 100);
}

#[test]
fn engines_agree_on_every_instruction_with_awkward_operands() {
    for seed in 0..40 {
        let jaguar = assert_engines_agree(&programs::arithmetic(seed), seed);
        let counts = jaguar.instruction_counts();
        assert!(counts.iter().all(|unit| unit.compiled > unit.interpreted), "seed {seed}: {counts:?}");
    }
}

#[test]
fn engines_agree_on_code_that_never_stops_changing() {
    for seed in 0..6 {
        assert!(instructions_compiled(&assert_engines_agree(&programs::rewriting(seed), seed)) > 0);
    }
}

#[test]
fn engines_agree_when_a_blit_replaces_an_instruction_that_waits_for_it() {
    for delay in 0..8 {
        assert_engines_agree(&programs::overwritten_while_waiting(delay), 0);
    }
}

#[test]
fn a_state_load_keeps_compiled_code() {
    let mut jaguar = console(&programs::arithmetic(1), Engine::Recompiler, 8);
    jaguar.run_frame();
    let (saved, expected) = (state(&jaguar), frame(&mut jaguar));
    // From here on, nothing is hot enough to be compiled.
    jaguar.set_eagerness(onca_core::risc::Eagerness::after(u32::MAX / 4));
    jaguar.load_state(&saved).unwrap();
    let before = instructions_compiled(&jaguar);
    assert!(frame(&mut jaguar) == expected);
    assert!(instructions_compiled(&jaguar) - before > 100_000);
}

#[test]
fn the_engine_can_change_between_any_two_frames() {
    for seed in 0..6 {
        let content = programs::cooperating(seed);
        let [mut changing, mut steady] = [0, 1].map(|_| console(&content, Engine::Interpreter, 2));
        for engine in [0, 1, 0, 2, 0].map(|at| Engine::ALL[at]) {
            changing.set_options(Options { engine, ..Options::default() });
            assert!(frame(&mut changing) == frame(&mut steady), "seed {seed}, {engine:?}");
        }
    }
}

#[test]
fn noise_runs_alike_in_every_engine_and_its_frames_end() {
    for seed in 0..60 {
        let jaguar = assert_engines_agree(&programs::noise(seed), seed);
        assert!(jaguar.now() <= 4 * Region::Ntsc.ticks_per_frame(), "seed {seed}");
    }
}

#[test]
fn halting_anywhere_changes_nothing() {
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [mut whole, mut halted] =
            [0, 1].map(|_| Jaguar::new(programs::cooperating(seed), Options::default()));
        let (expected, mut halts) = (frame(&mut whole), 0);
        loop {
            let time = halted.now() + random.u64(1..20_000);
            halted.halt_at(time);
            match halted.run_frame() {
                Outcome::Halted(Halt::Time) => halts += 1,
                Outcome::Halted(other) => panic!("{other:?}"),
                Outcome::Done => break,
            }
            assert!((time..time + 1703).contains(&halted.now()));
        }
        assert!(halts > 20);
        assert!(
            (state(&halted), halted.picture().pixels.to_vec(), halted.audio().to_vec()) == expected,
            "seed {seed}"
        );
    }
}

#[test]
fn a_console_can_move_to_another_thread() {
    let [mut here, mut there] = [0, 1].map(|_| Jaguar::new(programs::cooperating(1), Options::default()));
    assert!(std::thread::spawn(move || frame(&mut there)).join().unwrap() == frame(&mut here));
}
