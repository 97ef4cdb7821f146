//! The interpreter matches the reference in every bit and tick, and halting changes nothing.

use onca_core::{Content, Halt, Jaguar, Options, Outcome, Region};

use crate::{both_engines, frame, programs, state};

fn assert_engines_agree(content: &Content, seed: u64) -> Jaguar {
    let [mut tuned, mut reference] = both_engines(content);
    for number in 0..2 {
        assert!(frame(&mut tuned) == frame(&mut reference), "seed {seed} differs in frame {number}");
    }
    tuned
}

#[test]
fn engines_agree_on_programs_that_share_everything() {
    let used_mailboxes = (0..120).filter(|&seed| {
        let jaguar = assert_engines_agree(&programs::cooperating(seed), seed);
        jaguar.ram()[0x1_0000..0x1_0200].iter().any(|&byte| byte != 0)
    });
    // A few programs lock themselves up at once, as they would on a console.
    assert!(used_mailboxes.count() > 100);
}

#[test]
fn noise_runs_alike_in_both_engines_and_its_frames_end() {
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
                Outcome::Done => break,
            }
            assert!((time..time + 852).contains(&halted.now()));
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
