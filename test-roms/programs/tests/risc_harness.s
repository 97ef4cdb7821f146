; Runs short pieces of code on the GPU or the DSP. The includer defines FLAGS, LOCAL and the macro `risc_mode`.
;
; A piece goes between `risc` and `end_risc`, and may use r0 to r23. An interrupt puts its number in r24 and
; jumps to r25. Afterwards `expect_register` checks r0 to r7, and d7 holds the time taken.

        .include "lib/timing.s"
        .include "lib/cases.s"
        .include "lib/risc.inc"

CONTROL         equ FLAGS+RISC_CTRL
PIECE           equ LOCAL+$100
Z               equ ZERO_FLAG
C               equ CARRY_FLAG
N               equ NEGA_FLAG

        .abs    LOCAL+$E00
registers_after: ds.l 8
flags_after:    ds.l 1
local_data:     ds.l 48
local_stack:
        .68000

        variables
main_data:      ds.l 8
        end_variables

        .macro  risc
        jsr     run_piece
        risc_mode
        .org    PIECE
        .endm

        .macro  leave_risc
        movei   #finish,r26
        jump    (r26)
        nop
        .endm

        .macro  end_risc
        leave_risc
        end_case
        .endm

        .macro  expect_register number,value
        expect.l \number*4+registers_after,#\value
        .endm

load_harness:
        set_stopwatch 2
        copy    .image,LOCAL,harness_end-LOCAL
        rts

.image: risc_mode
        .org    LOCAL
.number set     0
        .rept   6
        jump    (r25)
        moveq   #.number,r24
        ds.b    VECTOR_BYTES-4
.number set     .number+1
        .endr

begin:  poke    FLAGS,%11111<<CLEAR_BIT
        movei   #local_stack,r31
        movei   #PIECE,r26
        jump    (r26)
        nop

finish: movei   #FLAGS,r26
        movei   #registers_after,r27
        load    (r26),r8
        .macro  keep
        store   \1,(r27)
        addq    #4,r27
        .iif    \?2,keep \2,\3,\4,\5,\6,\7,\8,\9
        .endm
        keep    r0,r1,r2,r3,r4,r5,r6,r7,r8
        stop_risc FLAGS
harness_end:
        .assert *<=PIECE
        .68000

run_piece:
        lea     PIECE,a1
        bsr     copy_case
        start_stopwatch
        start_risc FLAGS,begin
        wait_for CONTROL,RISCGO_BIT,eq
        stop_stopwatch
        rts

; Runs an instruction on r1 and r0 with the flags `before`, and checks r0 and the flags that are `defined`.
before  set     0
defined set     Z|C|N
        .macro  try source,target,result,flags
        risc
        poke    FLAGS,before
        movei   #\source,r1
        movei   #\target,r0
        .iif    \?6,\5 \6,r0
        .iif    !\?6,\5 r0
        end_risc
        expect_register 0,\result
        moveq   #defined,d0
        and.l   flags_after,d0
        expect.l d0,#\flags
        .endm

        .macro  binary operation,source,target,result,flags
        try     \source,\target,\result,\flags,\operation,r1
        .endm

        .macro  quick operation,number,target,result,flags
        try     0,\target,\result,\flags,\operation,#\number
        .endm

        .macro  unary operation,target,result,flags
        try     0,\target,\result,\flags,\operation
        .endm
