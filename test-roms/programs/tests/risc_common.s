; What the GPU and the DSP have in common, by the manual's "Instruction Set" and the chapters before it.

        .include "tests/risc_harness.s"

common_checks:
        bsr     load_harness
        bsr     arithmetic
        bsr     jumps
        bsr     loads_and_stores
        bsr     units
        bsr     banks_and_interrupts
        bra     speeds

arithmetic:
        binary  add,1,$FFFFFFFF,0,Z|C
        binary  add,1,$7FFFFFFF,$80000000,N
        binary  sub,2,1,-1,N|C
        binary  cmp,7,7,7,Z
        binary  cmp,8,7,7,N|C
        quick   addq,32,-32,0,Z|C
        quick   subq,32,33,1,0
        quick   cmpq,-16,-16,-16,Z
        unary   neg,5,-5,N|C
        unary   abs,-5,5,C
        unary   abs,$80000000,$80000000,N|C
        binary  sh,4,$80000011,$08000001,C
        binary  sh,-4,$80000011,$00000110,C
        binary  sh,32,$FFFFFFFE,0,Z
        binary  sha,4,$80000010,$F8000001,N
        binary  ror,36,$12345678,$81234567,N
        quick   shlq,31,3,$80000000,N
        quick   shrq,1,1,0,Z|C
        quick   sharq,31,$80000000,-1,N
        quick   rorq,8,$80000001,$01800000,C
before  set     Z|C|N
        binary  addc,1,1,3,0
        binary  subc,1,1,-1,N|C
        quick   addqt,1,5,6,before
        quick   subqt,32,5,-27,before
        quick   moveq,31,0,31,before
        binary  move,9,0,9,before
        binary  div,7,100,14,before
        binary  div,2,$FFFFFFFE,$7FFFFFFF,before
defined set     Z|N
        binary  and,$F0F0F0F0,$0F0F0F0F,0,Z
        binary  or,$80000000,1,$80000001,N
        binary  xor,$FFFF0000,$92345678,$6DCB5678,0
        unary   not,0,-1,N
        quick   bset,31,0,$80000000,N
        quick   bclr,3,8,0,Z
        binary  mult,$1234FFFF,$5678FFFF,$FFFE0001,N
        binary  imult,$1234FFFF,$56788000,$8000,0
        binary  mtoi,$3FC00000,0,$00C00000,0            ; 1.5
        binary  normi,$00800000,9,0,Z
        binary  normi,$80000000,0,8,0
        binary  normi,1,0,-23,N
defined set     Z
        quick   btst,4,$EF,$EF,Z
        quick   btst,4,$10,$10,0
defined set     Z|C|N
        rts

; Checks a condition for all eight values of the flags: bit n of `truth` is the answer for flags n.
        .macro  condition code,truth
        risc
        movei   #FLAGS,r2
        moveq   #0,r0
        moveq   #Z|C|N,r1
.flags\~: add   r0,r0
        nop
        nop
        store   r1,(r2)
        nop
        nop
        jr      \code,.taken\~
        addqt   #1,r0                   ; The delay slot runs either way.
        subqt   #1,r0
.taken\~: subq  #1,r1
        jr      pl,.flags\~
        nop
        end_risc
        expect_register 0,\truth&$FF
        .endm

WHEN_Z  equ     $AA
WHEN_C  equ     $CC
WHEN_N  equ     $F0

jumps:  condition t,-1
        condition f,0
        condition eq,WHEN_Z
        condition ne,~WHEN_Z
        condition cs,WHEN_C
        condition cc,~WHEN_C
        condition hi,~(WHEN_C|WHEN_Z)
        condition mi,WHEN_N
        condition pl,~WHEN_N
        condition %11010,WHEN_N&WHEN_Z
        risc
        movei   #.far,r2
        moveq   #0,r1
.here:  move    pc,r0
        jump    (r2)
        addq    #1,r1
        addq    #2,r1
.far:   addq    #4,r1
        end_risc
        expect_register 0,.here
        expect_register 1,1+4
        rts

loads_and_stores:
        move.l  #$11223344,main_data
        move.l  #$55667788,main_data+4
        move.l  #$99AABBCC,32*4+local_data
        risc
        movei   #main_data,r8
        load    (r8),r0
        addq    #2,r8
        loadw   (r8),r1
        addq    #5,r8
        loadb   (r8),r2
        movei   #local_data,r14
        movei   #local_data+8,r15
        moveq   #4,r9
        load    (r14+32),r3
        or      r0,r0                   ; Tom's bug 2 asks for this before an indexed store.
        store   r0,(r14+r9)
        store   r3,(r15+1)
        load    (r14+1),r4
        load    (r15+r9),r5
        addq    #4,r14
        loadb   (r14),r6                ; Local memory has only longs.
        movei   #CARTRIDGE+$400,r10
        load    (r10),r7
        or      r7,r7
        end_risc
        expect_register 0,$11223344
        expect_register 1,$3344
        expect_register 2,$88
        expect_register 3,$99AABBCC
        expect_register 4,$11223344
        expect_register 5,$99AABBCC
        expect_register 6,$11223344
        expect_register 7,$04040404

; The DSP must finish a load between two outside stores (Jerry's bug 3).
        .macro  settled_store operation,address
        movei   #\address,r8
        \operation r0,(r8)
        load    (r9),r1
        or      r1,r1
        .endm
        risc
        movei   #$A1B2C3D4,r0
        movei   #main_data,r9
        settled_store storeb,main_data+1
        settled_store storew,main_data+6
        settled_store store,main_data+8
        end_risc
        expect.l main_data,#$11D43344
        expect.l main_data+4,#$5566C3D4
        expect.l main_data+8,#$A1B2C3D4

        risc                            ; Code can change itself, once past what has been fetched.
        movei   #.operand+2,r1
        moveq   #3,r2
        moveq   #0,r0
        jr      .operand
        nop
        .long
        nop
.operand: movei #0,r3
        add     r3,r0
        move    r2,r4
        shlq    #16,r4                  ; MOVEI's low word comes first.
        store   r4,(r1)
        subq    #1,r2
        jr      ne,.operand
        nop
        end_risc
        expect_register 0,0+3+2
        rts

units:  risc
        movei   #FLAGS+RISC_DIVIDE,r8
        moveq   #7,r9
        movei   #103,r0
        div     r9,r0
        or      r0,r0
        load    (r8),r1
        or      r1,r1                   ; A negative remainder is short by the divisor.
        jr      pl,.remainder
        nop
        add     r9,r1
.remainder:
        poke    FLAGS+RISC_DIVIDE,DIV_OFFSET
        movei   #$00030000,r2
        movei   #$00020000,r9
        div     r9,r2
        or      r2,r2
        poke    FLAGS+RISC_DIVIDE,0
        movei   #-3,r8
        moveq   #10,r9
        imultn  r8,r9
        imacn   r9,r9
        imacn   r8,r8
        resmac  r3
        move    r9,r4
        end_risc
        expect_register 0,14
        expect_register 1,5
        expect_register 2,$00018000
        expect_register 3,-30+100+9
        expect_register 4,10

        copy    .matrix,local_data,9*4
        risc
        movei   #-20<<16|10,r8          ; The vector (10,-20,30), low word first
        moveq   #30,r9
        moveta  r8,r4
        moveta  r9,r5
        poke    FLAGS+RISC_MTXC,3
        poke    FLAGS+RISC_MTXA,local_data
        mmult   r4,r0
        poke    FLAGS+RISC_MTXC,3|MATCOL
        poke    FLAGS+RISC_MTXA,local_data+4
        mmult   r4,r1
        nop
        end_risc
        expect_register 0,1*10-(2*20)+(3*30)
        expect_register 1,2*10-(5*20)-(8*30)
        rts
.matrix: dc.l   1,2,3, 4,5,6, 7,-8,9

; Counts `count` of one interrupt in r0, after the code that follows has set its source going. Gives the number
; in r1, the flags that the routine saw in r2, and its stack in r3.
        .macro  await_interrupts number,count
        moveq   #0,r0
        movei   #.routine\~,r25
        movei   #.go\~,r8
        jump    (r8)
        nop
.routine\~:
        movei   #FLAGS,r2
        addq    #1,r0
        load    (r2),r2
        move    r24,r1
        move    r31,r3
        return_from_interrupt FLAGS,\number
.wait\~: cmpq   #\count,r0
        jr      ne,.wait\~
        nop
        poke    FLAGS,0
        leave_risc
.go\~:  poke    FLAGS,1<<(ENABLE_BIT+\number)
        movei   #.wait\~,r8
        .endm

        .macro  end_await number,count
        jump    (r8)
        nop
        end_case
        expect_register 0,\count
        expect_register 1,\number
        move.l  2*4+registers_after,d0
        and.w   #~(Z|C|N),d0
        expect.w d0,#1<<(ENABLE_BIT+\number)|(1<<IMASK_BIT)
        expect_register 3,local_stack-4
        .endm

banks_and_interrupts:
        risc
        moveq   #1,r0
        moveq   #2,r8
        moveta  r8,r0
        poke    FLAGS,REGPAGE
        movefa  r0,r9
        add     r0,r9
        shlq    #4,r9
        moveta  r9,r1
        poke    FLAGS,0
        movefa  r0,r2
        poke    FLAGS,1<<IMASK_BIT      ; Only an interrupt can set this.
        end_risc
        expect_register 0,1
        expect_register 1,1+2<<4
        expect_register 2,2
        expect.l flags_after,#0

        risc
        await_interrupts CPU_INTERRUPT,1
        poke    CONTROL,FORCEINT0|RISCGO
        end_await CPU_INTERRUPT,1
        move.l  CONTROL,d0
        and.w   #$F000|(%11111<<LATCH_BIT)|FORCEINT0|CPUINT|RISCGO,d0
        expect.w d0,#$2000              ; version 2, and nothing latched
        rts

interrupt_the_68000:
        risc
        poke    CONTROL,CPUINT|RISCGO
        end_risc
        bsr     next_interrupt
        expect.l interrupts,#1
        rts

; Times 64 turns of a loop of 128 of something. The loop and the start add about 8%.
        .macro  expect_speed ticks
        risc
        movei   #.loop\~,r8
        movei   #64,r9
        moveq   #1,r1
.loop\~: .rept  128
        .iif    \#>1,\2,\3
        .iif    \#>3,\4,\5
        .iif    \#=1,nop
        .endr
        subq    #1,r9
        jump    ne,(r8)
        nop
        end_risc
        expect_ticks d7,64*128*\ticks,14
        .endm

; From "Writing Fast GPU Programs"
speeds: expect_speed 1
        expect_speed 2,addq #1,r0                       ; waits for the result before it
        expect_speed 2,addq #1,r0,addq #1,r2
        set_stopwatch 4
        expect_speed 18,div r1,r0,or r0,r0
        set_stopwatch 2
        rts
