; Where the GPU and the DSP both surprise: faults from Atari's bug list, and corners that games are said to lean on.

        .include "tests/risc_harness.s"

; As `risc`, but the 68000 goes on while the piece runs.
        .macro  risc_alongside
        jsr     start_piece
        risc_mode
        .org    PIECE
        .endm

start_piece:
        lea     PIECE,a1
        bsr     copy_case
        start_risc FLAGS,begin
; Long enough for any piece here to finish, unless something holds it.
linger: moveq   #100,d0
        bra     delay

common_quirks:
        bsr     load_harness
        bsr     banks
        bsr     scoreboard
        bra     single_step

MATRIX_PRODUCT  equ 1*2+(3*4)+(5*6)
matrix: dc.l    1,3,5

; Puts the vector (2,4,6) in r4 and r5 of the other bank.
        .macro  set_vector
        movei   #4<<16|2,r8
        moveq   #6,r9
        moveta  r8,r4
        moveta  r9,r5
        poke    FLAGS+RISC_MTXC,3
        .endm

; MMULT takes its vector from bank 1, not from whichever bank is the other.
banks:  copy    matrix,local_data,3*4
        risc
        set_vector
        moveq   #0,r4
        moveq   #0,r5
        poke    FLAGS+RISC_MTXA,local_data
        poke    FLAGS,REGPAGE
        mmult   r4,r0
        nop
        moveta  r0,r0
        poke    FLAGS,0
        end_risc
        expect_register 0,MATRIX_PRODUCT

        risc                            ; A jump straight after a change of bank still reads the old one.
        movei   #.old,r8
        movei   #.new,r9
        moveta  r9,r8
        movei   #FLAGS,r1
        movei   #REGPAGE,r2
        store   r2,(r1)
        jump    (r8)
        nop
.old:   jr      .back
        moveq   #1,r0
.new:   moveq   #2,r0
.back:  moveta  r0,r0
        poke    FLAGS,0
        end_risc
        expect_register 0,1
        rts

scoreboard:
        risc                            ; Tom's bug 2: an indexed store does not wait for a quotient.
        movei   #local_data-4,r14
        moveq   #30,r0
        moveq   #5,r1
        div     r1,r0
        store   r0,(r14+1)
        or      r0,r0
        store   r0,(r14+2)
        end_risc
        expect.l local_data,#30
        expect.l local_data+4,#6

        move.l  #77,main_data
        risc                            ; The list says the same of a load, but every store waits for those.
        movei   #main_data,r8
        movei   #local_data-4,r14
        moveq   #0,r0
        load    (r8),r0
        store   r0,(r14+1)
        end_risc
        expect.l local_data,#77

        risc                            ; Tom's bug 13: a load lands on top of a later write.
        movei   #main_data,r8
        load    (r8),r0
        moveq   #3,r0
        load    (r8),r1
        or      r1,r1
        end_risc
        expect_register 0,77

        risc                            ; Tom's bug 25: a divide of a quotient that has only just come is wrong.
        moveq   #3,r8
        movei   #90000,r0
        move    r0,r1
        div     r8,r0
        div     r8,r0
        div     r8,r1
        or      r1,r1
        div     r8,r1
        or      r1,r1
        end_risc
        expect_register 0,2500
        expect_register 1,10000
        rts

; A processor that sets its own SINGLE_STEP pauses until another lets it go.
single_step:
        move.l  #0,local_data
        risc_alongside
        poke    CONTROL,SINGLE_STEP|RISCGO
        poke    local_data,1
        end_risc
        expect.l local_data,#0
        moveq   #SINGLE_STEP|RISCGO,d0
        and.l   CONTROL,d0
        expect.l d0,#SINGLE_STEP|RISCGO
        move.l  #SINGLE_GO|RISCGO,CONTROL
        bsr     linger
        expect.l local_data,#1
        rts

        .macro  expect_latches enables,latches
        move.l  #%11111<<CLEAR_BIT|(\enables<<ENABLE_BIT),FLAGS
        move.l  #FORCEINT0,CONTROL
        move.l  CONTROL,d0
        and.w   #%11111<<LATCH_BIT,d0
        expect.w d0,#\latches<<LATCH_BIT
        .endm

; A stopped processor latches an interrupt, if that is enabled. This must come last: the chip then begins to enter
; the handler, and goes on with that when it is next started, even if the latch has been cleared (INTER-UA.NET).
stopped_latches:
        expect_latches 1,1
        expect_latches 0,0
        rts
