//! The GPU's and the DSP's encodings, as Atari's manual gives them.

use onca_asm::table::{Address, DEFINITIONS, Definition, Form, Unit};

use crate::{assemble, assert_bytes};

#[test]
fn each_form() {
    assert_bytes(
        ".gpu",
        &[
            ("add r1,r2\n nop\n neg r31\n abs r3", "0022 E400 201F 5803"),
            ("pack r1\n unpack r1", "FC01 FC21"),
            ("addq #32,r1\n addq #1,r1\n moveq #31,r0", "0801 0821 8FE0"),
            ("shlq #1,r0\n shlq #32,r0\n shrq #1,r0\n cmpq #-16,r0", "63E0 6000 6420 7E00"),
            ("movei #$12345678,r4", "9804 5678 1234"),
            ("move pc,r5\n move r1,r5", "CC05 8825"),
            ("load (r1),r2\n load (r14+32),r2\n load (r15+r3),r2", "A422 AC02 EC62"),
            ("store r2,(r1)\n store r2,(r15+1)\n store r2,(r14+r3)", "BC22 C822 F062"),
            ("jump (r3)\n nop\n jump MI,(r3)\n nop\n jump $15,(r3)", "D060 E400 D078 E400 D075"),
            ("jr *\n nop\n jr ne,on\n nop\non:", "D7E0 E400 D421 E400"),
            ("above ccdef 5\n jr above,*+32", "D5E5"),
            ("count equr r9\n subq #LATER,count\nLATER equ 2", "1849"),
            (".r equr r9\n .equrundef .r\n.r equr r1\n neg .r", "2001"),
            (".org $F03000\nhere: movei #here,r0\n .68000\n dc.l *", "9800 3000 00F0 0000 4006"),
            (".dsp\n addqmod #4,r1\n mirror r1", "FC81 C001"),
        ],
    );
}

#[test]
fn every_instruction_in_the_table_decodes_to_itself_on_the_chips_that_have_it() {
    let address = |address| match address {
        Address::Register => "(r1)".to_owned(),
        Address::Offset(base) => format!("(r{base}+3)"),
        Address::Indexed(base) => format!("(r{base}+r1)"),
    };
    for definition in DEFINITIONS {
        let operands = match definition.form {
            Form::Bare => String::new(),
            Form::Registers => "r1,r2".into(),
            Form::Single(_) => "r2".into(),
            Form::Quick(_) | Form::Immediate => "#3,r2".into(),
            Form::ProgramCounter => "pc,r2".into(),
            Form::Load(mode) => format!("{},r2", address(mode)),
            Form::Store(mode) => format!("r2,{}", address(mode)),
            Form::Jump => "eq,(r1)".into(),
            Form::Relative => "eq,*".into(),
        };
        for (unit, directive) in [(Unit::Gpu, ".gpu"), (Unit::Dsp, ".dsp")] {
            let assembly = assemble(&format!("{directive}\n {} {operands}", definition.mnemonic)).ok();
            let word = assembly.map(|assembly| u16::from_be_bytes([assembly.bytes[0], assembly.bytes[1]]));
            let decoded = word.map(|word| Definition::of(unit, word).op);
            assert_eq!(
                decoded,
                definition.is_on(unit).then_some(definition.op),
                "{directive} {:?}",
                definition.op
            );
        }
    }
}
