//! Expressions, commands and disassembly.

use onca_core::debug::{Edit, Processor};

use super::{COUNTERS, ENTRY, console, says, value};

#[test]
fn expressions_have_precedence_sizes_and_signs() {
    let mut jaguar = console(COUNTERS);
    says(&mut jaguar, "set [count] = $80FF1234");
    says(&mut jaguar, "set D3 = -2");
    let cases = [
        ("1 + 2 * 3", 7),
        ("(1+2)*3 % 5", 4),
        ("$10 + 0x10 + %10 + 10", 44),
        ("1 << 4 | 1", 17),
        ("6 & 1 == 0", 1),
        ("[count].w", 0x80FF),
        ("[count + 1].b", 0xFF),
        ("@word[count].w", -0x7F01),
        ("d3 == -2 && d3 > 0 && @long(d3) < 0", 1),
        ("0 && [$F30000]", 0),
        ("!0 + ~$FFFFFFF0", 16),
        ("B_CMD", 0xF0_2238),
        ("sp == cpu.a7 && gpu.pc == G_RAM", 1),
    ];
    assert_eq!(cases.map(|(text, _)| (text, value(&jaguar, text))), cases);
}

#[test]
fn a_bad_command_is_told_its_fault() {
    let mut jaguar = console(COUNTERS);
    let cases = [
        ("print 1 +", "a value is missing at the end"),
        ("print [count", "] is missing at the end"),
        ("print d0 = 1", "write == to compare"),
        ("print F03000", "write $F03000 for a number in hex"),
        ("print 40A0", "write $40A0 for a number in hex"),
        ("print 1/0", "division by zero"),
        ("print [$F30000]", "nothing answers at $F30000"),
        ("break nowhere", "there is no register or symbol named nowhere"),
        ("break store+1", "code cannot be at an odd address"),
        ("break main.s:10", "no code is known at main.s:10 or after it"),
        ("break write count,0", "a range has at least one byte, and ends by $FFFFFF"),
        ("break write count by me", "\"me\" is not one of cpu, gpu, dsp, blitter and op"),
        ("break line 5000", "a value of VC is from 0 to 2047"),
        ("delete 4", "there is no breakpoint 4"),
        ("back", "halt the machine first"),
        ("list", ""),
    ];
    for (command, answer) in cases {
        assert_eq!(says(&mut jaguar, command), answer, "{command}");
    }
    assert!(says(&mut jaguar, &format!("print {}1", "(".repeat(100_000))).contains("400 characters"));
}

#[test]
fn no_typing_panics() {
    const WORDS: &str = "break print set dump dis read if by to gpu line [ ] ( ) - ~ / % << , : . $ @value @ = é \
        9223372036854775807 $FFFFFFFF $8000000000000000 0 1 d0 pc count .w";
    let (mut jaguar, mut random) = (console(COUNTERS), fastrand::Rng::with_seed(7));
    let words: Vec<_> = WORDS.split(' ').collect();
    let answered = (0..20_000).filter(|_| {
        let mut text = format!("{} ", words[random.usize(..5)]);
        for _ in 0..random.usize(..7) {
            text.extend([words[random.usize(5..words.len())], ["", " "][random.usize(..2)]]);
        }
        jaguar.command(onca_core::debug::Owner::User, &text).is_ok()
    });
    assert!(answered.count() > 100);
}

/// Where two opcodes mean the same, the assembler chooses one, so it is the text that must come back.
#[test]
fn every_opcode_disassembles_to_text_that_assembles_to_the_same() {
    let mut jaguar = console("nop");
    let mut disassemble = |processor, bytes: &[u8]| {
        jaguar.edit(Edit::Memory { address: ENTRY, bytes: bytes.into() }).unwrap();
        jaguar.inspect().disassemble(processor, ENTRY)
    };
    for (processor, directive) in
        [(Processor::Cpu, "68000"), (Processor::Gpu, "gpu"), (Processor::Dsp, "dsp")]
    {
        for opcode in 0..=u16::MAX {
            let first = disassemble(
                processor,
                [opcode, 0x0024, 0x1076, 0x0012, 0x2034].map(u16::to_be_bytes).as_flattened(),
            );
            let source = format!(" .{directive}\n {}\n", first.text);
            let assembled = onca_asm::assemble("a.s", ENTRY, &|_| Some(source.clone()));
            // A short branch can be encoded to an odd address, but not written.
            if opcode >> 12 == 6 && opcode % 2 == 1 && processor == Processor::Cpu {
                continue;
            }
            let bytes =
                assembled.unwrap_or_else(|error| panic!("{opcode:04X} {}: {error}", first.text)).bytes;
            let second = disassemble(processor, &bytes);
            let plain = |text: &str| text.replacen("i.", ".", 1).replace(' ', "");
            assert_eq!(
                (plain(&second.text), bytes.len()),
                (plain(&first.text), 2 * first.words.len()),
                "{opcode:04X}"
            );
        }
    }
}

#[test]
fn a_listing_names_labels_and_registers_and_can_start_before_an_address() {
    let mut jaguar = console(COUNTERS);
    let listing = says(&mut jaguar, "dis");
    assert!(listing.starts_with("=> 004000 start            lea     $200000,sp"), "{listing}");
    assert!(listing.contains("move.l  #handler,$100") && listing.contains("move.w  #$65,VI"), "{listing}");
    let [again, stored] = ["again", "stored"].map(|label| value(&jaguar, label) as u32);
    assert_eq!(jaguar.inspect().lead_in(Processor::Cpu, stored, 3), again);
}
