//! The 68000's encodings, as Motorola's Programmer's Reference Manual gives them.

use crate::{assemble, assert_bytes};

#[test]
fn addressing_modes() {
    assert_bytes(
        "",
        &[
            ("move.w d1,d2", "3401"),
            ("MOVE.L SP,A3", "264F"),
            ("move.b (a1),(a2)+", "14D1"),
            ("move -(a1),-2(a2)", "3561 FFFE"),
            ("move.w (4,a1),(a2,d3)", "35A9 0004 3000"),
            ("move.w -1(a1,a4.l),(2,a0,d0.w)", "31B1 C8FF 0002"),
            ("move.w $10.w,$10", "33F8 0010 0000 0010"),
            ("move.w (1+2)*4(a0),(8).w", "31E8 000C 0008"),
            ("move.w -(3)(a0),d0", "3028 FFFD"),
            ("move.w *(pc),d0", "303A FFFE"),
            ("move.w end(pc,d1.w),d0\nend:", "303B 1002"),
            ("move.b #-1,d0", "103C 00FF"),
            ("move.l #$12345678,$F00000", "23FC 1234 5678 00F0 0000"),
        ],
    );
}

#[test]
fn moves() {
    assert_bytes(
        "",
        &[
            ("moveq #-128,d7", "7E80"),
            ("movea.w d0,a1", "3240"),
            ("move sr,d0\n move d1,ccr\n move #$2700,sr", "40C0 44C1 46FC 2700"),
            ("move.l a1,usp\n move usp,a2", "4E61 4E6A"),
            ("movem.l d0-d2/a6,-(sp)", "48E7 E002"),
            ("movem.w (sp)+,d0-d2/a6", "4C9F 4007"),
            ("movem.l a0,4(a1)", "48E9 0100 0004"),
            ("movem.l *(pc),d0", "4CFA 0001 FFFC"),
            ("keep reg d7-a0\n movem.l #keep,(a0)", "48D0 0180"),
            ("movep.w d1,2(a3)\n movep.l (a3),d1", "038B 0002 034B 0000"),
            ("lea 4(a0),a1\n pea (a2)", "43E8 0004 4852"),
            ("exg d1,d2\n exg a1,a2\n exg a2,d1", "C342 C34A C38A"),
            ("link a6,#-8\n unlk a6", "4E56 FFF8 4E5E"),
            ("swap d1\n ext.w d2\n ext.l d3", "4841 4882 48C3"),
        ],
    );
}

#[test]
fn arithmetic_and_logic() {
    assert_bytes(
        "",
        &[
            ("add.b (a0),d1\n add.l d1,(a0)\n add.w a0,d1", "D210 D390 D248"),
            ("add.w #1,d0\n add.l #1,a0\n adda.w d0,a1", "0640 0001 D1FC 0000 0001 D2C0"),
            ("sub.w d0,d1\n subi.b #2,(a0)\n suba.l a0,a1", "9240 0410 0002 93C8"),
            ("cmp.l d0,d1\n cmp.w #3,d0\n cmp.w d0,a1\n cmpm.b (a0)+,(a1)+", "B280 0C40 0003 B2C0 B308"),
            ("addq.l #8,a0\n subq.b #1,2(a0)", "5088 5328 0002"),
            ("addx.l d1,d2\n subx.b -(a1),-(a2)\n abcd d1,d2\n sbcd -(a1),-(a2)", "D581 9509 C501 8509"),
            ("and.w d0,d1\n or.l d0,(a1)\n eor.b d1,d2", "C240 8191 B302"),
            ("and.w #1,d0\n ori.b #1,d0\n eor.w #1,d0", "0240 0001 0000 0001 0A40 0001"),
            ("andi #1,ccr\n or #2,sr\n eori #3,ccr", "023C 0001 007C 0002 0A3C 0003"),
            ("negx.b d0\n clr.w d0\n neg.l d0\n not d0\n tst.l d0", "4000 4240 4480 4640 4A80"),
            ("nbcd d1\n tas (a0)\n chk d1,d2", "4801 4AD0 4581"),
            ("mulu d1,d2\n muls #3,d2\n divu d1,d2\n divs (a0),d2", "C4C1 C5FC 0003 84C1 85D0"),
            ("asr.w #1,d0\n asl.l #8,d0\n lsr.b d1,d2\n lsl (a0)", "E240 E180 E22A E3D0"),
            ("roxr #2,d0\n roxl (a0)\n ror.l d0,d1\n rol.b #3,d0", "E450 E5D0 E0B9 E718"),
            ("btst #31,d0\n bchg d1,(a0)\n bclr #1,2(a0)\n bset d1,d2", "0800 001F 0350 08A8 0001 0002 03C2"),
            ("btst d0,#5", "013C 0005"),
        ],
    );
}

#[test]
fn control() {
    assert_bytes(
        "",
        &[
            ("back: bra back\n bsr.w back", "60FE 6100 FFFC"),
            ("beq on\n bhs.s on\n nop\non:", "6700 0006 6402 4E71"),
            ("bra *-128", "6000 FF7E"),
            ("dbra d1,*\n dbeq d2,*\n dbt d0,*", "51C9 FFFE 57CA FFFE 50C8 FFFE"),
            ("st d0\n sf d0\n sle (a0)\n slo d1", "50C0 51C0 5FD0 55C1"),
            ("jmp (a0)\n jsr $4000", "4ED0 4EB9 0000 4000"),
            ("trap #15\n trapv\n illegal\n reset\n stop #$2000", "4E4F 4E76 4AFC 4E70 4E72 2000"),
            ("rts\n rte\n rtr", "4E75 4E73 4E77"),
        ],
    );
}

#[test]
fn what_the_68000_lacks_is_refused() {
    let impossible = "move.b a0,d0; move.w d0,#1; move.w d0,2(pc); movea.w d0,d1; move ccr,d0; add.b d0,a0; \
                      add (a0),(a1); addi d0,d1; addq.b #1,a0; and a0,d0; eor (a0),d0; cmp d0,(a0); tst a0; \
                      clr a0; lea d0,a0; lea (a0)+,a1; jmp -(a0); movem.l d0,(a0)+; movem.l -(a0),d0; mulu.l d0,d1; \
                      lsl.l (a0); lsl d0; btst #1,#1; bset.l #1,(a0); ext.b d0; bra.l *; bt *; nop d0; rts.w; swap a0";
    for source in impossible.split(';') {
        assert!(assemble(source).is_err(), "{source}");
    }
}
