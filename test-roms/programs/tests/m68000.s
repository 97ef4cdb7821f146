; The 68000's instructions and addressing modes, by Motorola's Programmer's Reference Manual.

        .include "lib/start.s"

C       equ     1<<0
V       equ     1<<1
Z       equ     1<<2
N       equ     1<<3
X       equ     1<<4

        variables
buffer: ds.l    8
        end_variables

; Runs an instruction on d1 and d0 with the flags `before`, and checks all of d0 and the flags that are defined.
before  set     0
defined set     X|N|Z|V|C
        .macro  try source,target,result,flags
        move.l  #\source,d1
        move.l  #\target,d0
        move    #before,ccr
        .if     \?6
        \5      \6,d0
        .else
        \5      d0
        .endif
        move    sr,d2
        and.w   #defined,d2
        expect.l d0,#\result
        expect.w d2,#\flags
        .endm

        .macro  binary operation,source,target,result,flags
        try     \source,\target,\result,\flags,\operation,d1
        .endm

        .macro  unary operation,target,result,flags
        try     0,\target,\result,\flags,\operation
        .endm

main:   bsr     arithmetic
        bsr     logic
        bsr     addressing
        bra     control

arithmetic:
        binary  add.b,$01,$123456FF,$12345600,X|Z|C
        binary  add.w,$0001,$00007FFF,$00008000,N|V
        binary  add.l,$80000000,$80000000,0,X|Z|V|C
        binary  sub.b,$01,$12345600,$123456FF,X|N|C
        binary  sub.l,1,$80000000,$7FFFFFFF,V
        binary  cmp.w,5,3,3,N|C
        unary   neg.b,$80,$80,X|N|V|C
        unary   neg.l,0,0,Z
        binary  mulu,$1234FFFF,$5678FFFF,$FFFE0001,N
        binary  muls,$FFFF,$8000,$00008000,0
        binary  divu,10,123457,7<<16|12345,0
        binary  divs,10,-47,$FFF9FFFC,N                 ; The remainder has the dividend's sign.
defined set     X|V|C
        binary  divu,1,$10000,$10000,V                  ; An overflow leaves the dividend.
        binary  divs,-1,-$8000,-$8000,V
defined set     X|N|Z|V|C
before  set     X|Z                                     ; The extended forms can only clear Z.
        binary  addx.l,$FFFFFFFF,0,0,X|Z|C
        binary  addx.w,1,1,3,0
        binary  subx.b,0,0,$FF,X|N|C
        unary   negx.w,$FFFF,0,X|Z|C
        binary  cmp.l,7,7,7,X|Z
defined set     X|Z|C
        binary  abcd,$38,$45,$84,0
        binary  abcd,$00,$99,$00,X|Z|C
        binary  sbcd,$19,$10,$90,X|C
        unary   nbcd,$25,$74,X|C
defined set     X|N|Z|V|C
        rts

logic:
before  set     X|V|C
        binary  and.w,$0F0F,$1234F0F0,$12340000,X|Z
        binary  or.b,$80,$01,$81,X|N
        binary  eor.l,$FFFF0000,$12345678,$EDCB5678,X|N
        binary  move.b,$1FF,$12345678,$123456FF,X|N
        unary   not.w,$1234FFFF,$12340000,X|Z
        unary   clr.b,$12345678,$12345600,X|Z
        unary   swap,$1234ABCD,$ABCD1234,X|N
        unary   ext.w,$12345680,$1234FF80,X|N
        unary   ext.l,$12347FFF,$00007FFF,X
        unary   tas,$00,$80,X|Z
        binary  lsl.l,64,5,5,X                          ; A count is modulo 64, and zero leaves X.
        binary  roxl.w,0,5,5,X|C
        binary  roxr.b,1,$02,$81,N
        binary  roxl.b,9,$55,$55,X|C
        binary  rol.w,4,$1234,$2341,X|C
        binary  ror.l,8,$12345678,$78123456,X
before  set     0
        binary  asl.b,2,$40,$00,X|Z|V|C
        binary  asl.w,1,$C000,$8000,X|N|C
        binary  asr.w,20,$8000,$FFFF,X|N|C
        binary  lsr.l,32,$80000000,0,X|Z|C
        binary  lsr.l,33,$FFFFFFFF,0,Z
        binary  bset,35,0,8,Z
        binary  bclr,31,$80000001,1,0
        binary  bchg,0,2,3,Z
        binary  btst,1,2,2,0
        rts

addressing:
        lea     buffer,a0
        move.l  #$11223344,(a0)+
        move.w  #$5566,(a0)+
        move.b  #$77,(a0)+
        move.b  #$88,(a0)+
        expect.l a0,#buffer+8
        expect.w -(a0),#$7788
        expect.b -5(a0),#$22
        move.l  #$1234FFFC,d1                           ; A word index is sign-extended.
        expect.l 2(a0,d1.w),#$55667788
        expect.l buffer.w,#$11223344
        expect.l $FF000000+buffer,#$11223344            ; There are 24 address lines.
        moveq   #2,d1
        bra.s   .read_table
.table: dc.w    $ABCD,$EF01
.read_table:
        expect.w .table(pc,d1.l),#$EF01
        expect.w .table(pc),#$ABCD
        bset    #9,buffer                               ; In memory a bit number is modulo 8.
        expect.b buffer,#$13

        move.l  sp,d1                                   ; The stack stays even.
        move.b  d0,-(sp)
        sub.l   sp,d1
        addq.l  #2,sp
        expect.l d1,#2
        move.w  #$8000,a1                               ; Address registers are always written whole.
        expect.l a1,#$FFFF8000
        add.w   #$7FFF,a1
        addq.w  #2,a1
        expect.l a1,#1

        lea     buffer,a0
        move.l  #$A1B2C3D4,d1
        movep.l d1,0(a0)
        expect.l (a0),#$A122B244
        movep.w 1(a0),d1
        expect.l d1,#$A1B22244
        movem.w (a0)+,d1/a1                             ; and so are the registers of MOVEM
        expect.l d1,#$FFFFA122
        expect.l a1,#$FFFFB244
        movem.l d1/a1,(a0)
        expect.l 4(a0),#$FFFFB244
        lea     12(a0),a0
        movem.w d1/a1,-(a0)
        expect.l (a0),#$A122B244
        rts

; Checks a condition for all sixteen values of N, Z, V and C: bit n of `truth` is the answer for flags n.
        .macro  condition name,truth
        moveq   #15,d1
.flags\~: move  d1,ccr
        s\name  d2
        add.b   d2,d2
        addx.w  d0,d0
        dbra    d1,.flags\~
        expect.w d0,#\truth&$FFFF
        .endm

WHEN_C  equ     $AAAA
WHEN_V  equ     $CCCC
WHEN_Z  equ     $F0F0
WHEN_N  equ     $FF00

control:
        condition t,-1
        condition f,0
        condition hi,~(WHEN_C|WHEN_Z)
        condition ls,WHEN_C|WHEN_Z
        condition cc,~WHEN_C
        condition cs,WHEN_C
        condition ne,~WHEN_Z
        condition eq,WHEN_Z
        condition vc,~WHEN_V
        condition vs,WHEN_V
        condition pl,~WHEN_N
        condition mi,WHEN_N
        condition ge,~(WHEN_N^WHEN_V)
        condition lt,WHEN_N^WHEN_V
        condition gt,~(WHEN_N^WHEN_V|WHEN_Z)
        condition le,WHEN_N^WHEN_V|WHEN_Z

        move.l  #$12340009,d1
        moveq   #0,d0
.count: addq.w  #1,d0
        cmp.w   #4,d0
        dbeq    d1,.count
        expect.l d1,#$12340006
.finish: dbra   d1,.finish
        expect.l d1,#$1234FFFF

        move.l  sp,a1
        move.l  #$600D,a6
        link    a6,#-8
        expect.l (a6),#$600D
        sub.l   sp,a1
        unlk    a6
        expect.l a1,#12
        expect.l a6,#$600D

        pea     .returned(pc)
        move.w  #$FF00|X|C,-(sp)                        ; RTR restores only the flags.
        rtr
        illegal
.returned:
        expect.w sr,#SR_MASKED|X|C
        rts
