//! Expressions, symbols, directives and macros.

use crate::{ORIGIN, assemble, assert_bytes};

#[test]
fn expressions_run_from_left_to_right() {
    assert_bytes(
        "",
        &[
            ("dc.b 1+2*3,1+(2*3),[1+1]*2", "09 07 04"),
            ("dc.b $1f,@17,%101,'z',7 % 4,-7/2", "1F 0F 05 7A 03 FD"),
            ("dc.b 6&3,6|3,6^3,1<<4,~1,!5,!0,--1", "02 07 05 10 FE 00 01 01"),
            ("dc.b -1<0,2<=1,2>=2,2>2,1=1,1==2,1<>2,1!=1", "01 00 01 00 01 00 01 00"),
            ("dc.l (100+~150)>>1,1<<32,'frog',$80000000/-1", "7FFFFFE6 00000000 66726F67 80000000"),
            ("dc.w *,*+2*2", "4000 8004"),
            ("known = 1\n dc.b ^^defined known,^^defined other", "01 00"),
            ("dc.w 2*(end-1)+1\nend:", "8003"),
        ],
    );
}

#[test]
fn symbols() {
    assert_bytes(
        "",
        &[
            ("a equ 1\nb .equ 2\nc = 3\nd == 4\ne: equ 5\n dc.b a,b,c,d,e", "01 02 03 04 05"),
            ("n set 1\n dc.b n+later\nn set n+1\n dc.b n\nlater equ 16", "11 02"),
            ("one:: dc.w .end\n.end:\ntwo: dc.w .end\n.end:", "4002 4004"),
            ("Case equ 1\ncase equ 2\n dc.b Case,case", "01 02"),
            ("bra .set\n.set: nop", "6000 0002 4E71"),
            (".abs $100\nx: ds.b 1\n ds.l 2\ny:\n .text\n dc.w x,y,*", "0100 010A 4000"),
        ],
    );
}

#[test]
fn data_and_alignment() {
    assert_bytes(
        "",
        &[
            (r#" dc.b "a;\n",'"',"b"+1 ; don't"#, "61 3B 0A 22 63"),
            ("dc.b 1\n dc 2\n .DC.L -3\n dc.i $11112222", "01 00 0002 FFFFFFFD 22221111"),
            ("dcb.w 2,7\n ds.b 1\n ds.w 1", "0007 0007 00 00 0000"),
            ("dc.b 1\n .even\n dc.b 2\n .long\n dc.b 3\n .phrase", "0100 0200 03000000"),
            ("* a comment\n; another\n\n", ""),
        ],
    );
    for (directive, length) in [(".dphrase", 16), (".qphrase", 32)] {
        assert_eq!(assemble(&format!("dc.b 1\n {directive}\n {directive}")).unwrap().bytes.len(), length);
    }
}

#[test]
fn conditions_repeats_and_includes() {
    assert_bytes(
        "",
        &[
            (".if 1\n .if 0\n frob\n .else\n dc.b 1\n .endif\n .else\n dc.b 2\n .endif", "01"),
            (".iif 0,frob\n .iif 1,dc.b 3,4", "03 04"),
            (
                "n set 0\n .rept 2\n .rept 2\n dc.b n\nn set n+1\n .endr\n .endr\n .rept 0\n frob\n .endr",
                "00 01 02 03",
            ),
            (".include \"shared.inc\"\n dc.b SHARED", "01 07"),
        ],
    );
}

#[test]
fn macros() {
    assert_bytes(
        "",
        &[
            (".macro m first,second\n dc.b \\second,\\{first}0,\\3,\\#\n .endm\n m 1,2,3", "02 0A 03 03"),
            (".macro m\n move\\! \\1,\\2\n .endm\n m.l (a0,d0),d1\n m #',',d0", "2230 0000 303C 002C"),
            (".macro m x\n dc.b \\?x,\\?2\n .endm\n m ,1", "00 01"),
            (".macro m\n.here\\~: dc.w .here\\~\n .endm\n m\n m", "4000 4002"),
            (".macro down\n .iif \\1=0,.exitm\n dc.b \\1\n down \\1-1\n .endm\n down 3", "03 02 01"),
        ],
    );
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let source = "start: moveq #1,d0 ; é\n .macro m\n dc.b \\1\n .endm\n m \"x\"\n";
    for ending in ["\n", "\r\n", "\r"] {
        let source = format!("\u{FEFF}{}", source.replace('\n', ending));
        assert_eq!(assemble(&source).unwrap().bytes, b"\x70\x01x");
        assert_eq!(assemble(&format!("{source} frob")).unwrap_err().location.line, 6);
    }
}

#[test]
fn an_assembly_knows_its_symbols_and_the_line_of_each_byte() {
    let assembly = assemble(".macro two\n nop\n nop\n .endm\n rts\nlabel:\n two\n; end").unwrap();
    assert_eq!((assembly.symbol("label"), assembly.symbol("other")), (Some(ORIGIN + 2), None));
    let lines = [0, 1, 2, 5, 6].map(|offset| assembly.location(offset).map(|location| location.line));
    assert_eq!(lines, [Some(5), Some(5), Some(7), Some(7), None]);
}
