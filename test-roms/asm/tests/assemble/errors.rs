//! A bad source gets its file, its line and the cause, and can neither panic nor run for ever.

use crate::assemble;

fn assert_errors(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(
            assemble(source).map(|_| ()).map_err(|error| error.to_string()),
            Err(expected.to_string())
        );
    }
}

#[test]
fn errors_name_the_place() {
    assert_errors(&[
        ("nop\n bra .gone\n nop", "main.s:2: `.gone` is not defined"),
        (".include 'broken.inc'", "broken.inc:3: `frob` is not a 68000 instruction, a directive or a macro"),
        ("\n .include 'lost.s'", "main.s:2: cannot read the file \"lost.s\""),
        (
            ".macro m\n trap #\\1\n .endm\n m 16",
            "main.s:4: 16 is outside the range 0 to 15 (in the macro at main.s:2)",
        ),
        ("nop\n .if 1\n nop", "main.s:2: `.if` has no `.endif`"),
    ]);
}

#[test]
fn errors_name_the_cause() {
    assert_errors(&[
        ("x:\nx:", "main.s:2: `x` is already defined"),
        ("d0 equ 1", "main.s:1: `d0` is a register, and cannot be a symbol"),
        ("x equ y\ny equ 1", "main.s:1: `y` is not defined"),
        ("dc.b 256", "main.s:1: 256 is outside the range -128 to 255"),
        ("dc.b 1/0", "main.s:1: division by zero"),
        ("dc.l $123456789", "main.s:1: `$123456789` is not a 32-bit number"),
        ("dc.b \"open", "main.s:1: the string \"open has no closing quote"),
        ("dc.b (1", "main.s:1: expected `)` before the end of the line"),
        ("move d0,d1 d2", "main.s:1: expected the end of the line at `d2`"),
        ("ds.b -1", "main.s:1: a count cannot be -1"),
        (".assert 1=2", "main.s:1: the assertion `1=2` is false"),
        (".endr", "main.s:1: `.endr` is outside the block that it belongs to"),
        (".abs\n nop", "main.s:2: an `.abs` section cannot hold code or data"),
        ("dc.b 1\n nop", "main.s:2: `nop` is at an odd address; put `.even` before it"),
        ("bra.s on\non:", "main.s:1: a short branch cannot go to the next instruction"),
        ("bra.s *+130", "main.s:1: the target is 128 bytes away, and the reach is -128 to 126"),
        (".gpu\n jr *+34", "main.s:2: the target is 32 bytes away, and the reach is -32 to 30"),
        (".gpu\n addq #0,r1", "main.s:2: 0 is outside the range 1 to 32"),
        (".gpu\n mirror r1", "main.s:2: only the DSP has `mirror`"),
        (".gpu\n load (r13+1),r1", "main.s:2: only r14 and r15 can be indexed"),
        (".gpu\n jr *\n movei #1,r0", "main.s:3: this `movei` cannot come directly after a jump"),
    ]);
}

#[test]
fn a_source_without_end_is_stopped() {
    let nested = "includes, macros and blocks are nested more than 48 deep";
    let expanded = "the source expands to more than 8 MiB";
    for (source, cause) in [
        (".include 'main.s'", nested),
        (".macro m\n m\n .endm\n m", nested),
        (".macro m\n m \\1\\1\\1\\1\\1\\1\\1\\1\n .endm\n m xxxxxxxx", expanded),
        (".rept $7FFFFFFF\n .endr", expanded),
        ("ds.l $7FFFFFFF", "the program is larger than 6 MiB"),
        (&format!("dc.b {}", "(-".repeat(100_000)), "the expression is nested more than 32 deep"),
    ] {
        let error = assemble(source).unwrap_err();
        assert!(error.cause.starts_with(cause), "{error}");
    }
}

#[test]
fn jumbled_source_assembles_or_is_refused_on_one_of_its_lines() {
    let operations: Vec<_> =
        "move.l movem add bra.s dbra lea btst lsl dc.b dcb.w .org .abs .gpu .dsp .68000 load jr jump \
                              shlq movei x: .y: x .if .else .endif .macro .endm .iif .long"
            .split(' ')
            .collect();
    let pieces: Vec<_> =
        r#", , , ( ) # + - * / << d0 a7 r14 pc sr x .y equ set equr 1 32 $FFFFFFFF .w \ \1 " 'a' é ;"#
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(68000);
    let mut assembled = 0;
    for _ in 0..30_000 {
        let lines = random.usize(1..4);
        let mut line = |_| {
            let operands: String =
                (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            format!("{} {operands}\n", operations[random.usize(..operations.len())])
        };
        let source: String = (0..lines).map(&mut line).collect();
        match assemble(&source) {
            Ok(_) => assembled += 1,
            Err(error) => assert!((1..=lines).contains(&error.location.line), "{source}: {error}"),
        }
    }
    assert!(assembled > 100, "only {assembled} were valid, so little was tried");
}
