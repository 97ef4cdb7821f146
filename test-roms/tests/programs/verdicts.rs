//! Every program passes, and one that should not is seen to fail.

use onca_core::Options;
use onca_core::options::Engine;
use onca_test_roms::{PROGRAMS, Program};

use crate::REGIONS;

#[test]
fn every_program_passes_on_every_engine_in_both_regions() {
    let mut complaints = Vec::new();
    for program in PROGRAMS {
        let cartridge = program.build().unwrap();
        for region in REGIONS {
            for engine in Engine::ALL {
                let (verdict, _) = cartridge.run(Options { region, engine, ..Options::default() });
                if !verdict.passed() {
                    complaints.push(format!(
                        "{} on {region:?} {engine:?}: {:#?}",
                        program.name,
                        verdict.complaints()
                    ));
                }
            }
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn complaints(source: &'static str) -> Vec<String> {
    let (verdict, _) =
        Program { name: "bad", path: "bad.s", source }.build().unwrap().run(Options::default());
    assert!(!verdict.passed());
    verdict.complaints()
}

#[test]
fn a_failed_check_gives_its_line_and_both_values() {
    let source = ".include 'lib/start.s'
        main: move.l #$12345678,d1
        expect.l d1,#$12345679
        expect.w d1,#$5678
        expect.b d1,#-1
        expect_within.b d1,#1,#119
        expect_within.b d1,#121,#200
        expect_within.b d1,#120,#120
        rts";
    assert_eq!(
        complaints(source),
        [
            "bad.s:3: expected $12345679, got $12345678",
            "bad.s:5: expected $FF, got $78",
            "bad.s:6: expected 1 to 119, got 120",
            "bad.s:7: expected 121 to 200, got 120",
        ]
    );
}

#[test]
fn failures_beyond_those_kept_are_counted() {
    let lines = complaints(".include 'lib/start.s'\nmain: .rept 20\n expect.b #1,#2\n .endr\n rts");
    assert_eq!((lines.len(), lines[16].as_str()), (17, "4 more checks failed"));
}

#[test]
fn a_program_fails_if_it_hangs_crashes_or_checks_nothing() {
    let hung = complaints(".include 'lib/start.s'\nmain: expect.b #1,#1\n stop #SR_MASKED");
    assert_eq!(hung, ["it did not finish; its last check was bad.s:2"]);
    assert_eq!(complaints(".include 'lib/start.s'\nmain: rts"), ["it made no check"]);
    let crashed = complaints(".include 'lib/start.s'\nmain: expect.b #1,#1\n illegal");
    assert!(crashed[0].starts_with("lib/start.s:") && crashed[0].contains("got $802"), "{crashed:?}");
}
