; The DSP: all that it shares with the GPU, then its own instructions, wave tables and interrupts.

        .include "lib/start.s"

FLAGS   equ     D_FLAGS
LOCAL   equ     D_RAM
        .macro  risc_mode
        .dsp
        .endm
        .include "tests/risc_common.s"

main:   bsr     common_checks
defined set     Z|N
        unary   sat16s,$8000,$7FFF,0
        unary   sat16s,-$8001,-$8000,N
        unary   sat16s,-5,-5,N
        unary   mirror,$00000013,$C8000000,N
        move.l  #~$3F,D_MOD
defined set     0
        quick   addqmod,8,$123C,$1204,0
        quick   subqmod,8,$1204,$123C,0

; Five products of 2^30 overflow 32 bits, but not the accumulator's 40.
accumulator:
        risc
        movei   #-$8000,r8
        movei   #$7FFF,r9
        movei   #D_MACHI,r10
        imultn  r8,r8
        .rept   4
        imacn   r8,r8
        .endr
        resmac  r0
        move    r0,r1
        sat32s  r1
        load    (r10),r2
        imultn  r8,r9
        imacn   r8,r9
        imacn   r8,r9
        resmac  r3
        sat32s  r3
        end_risc
        expect_register 0,$40000000
        expect_register 1,$7FFFFFFF
        expect_register 2,1
        expect_register 3,$80000000

upper_memory:
        move.l  #$600DF00D,D_ENDRAM-4
        risc
        movei   #D_ENDRAM-4,r8
        load    (r8),r0
        end_risc
        expect_register 0,$600DF00D

; The manual gives only the waves' shapes. The peaks are from the ROM in Jerry's netlist, and show sign extension.
        .macro  expect_peaks table,peak
        risc
        movei   #\table,r8
        movei   #128,r9
        moveq   #0,r0
        moveq   #0,r1
.sample\~: load (r8),r2
        addq    #4,r8
        cmp     r2,r0
        jr      pl,.not_highest\~
        cmp     r1,r2
        move    r2,r0
.not_highest\~:
        jr      pl,.not_lowest\~
        subq    #1,r9
        move    r2,r1
.not_lowest\~:
        jr      ne,.sample\~
        nop
        end_risc
        expect_register 0,\peak
        expect_register 1,-\peak
        .endm
waves:  expect_peaks ROM_SINE,$7FFF
        expect_peaks ROM_TRI,$3FFF

sources:
        move.w  #9,JPIT1
        move.w  #199,JPIT2
        risc
        await_interrupts D_TIMER1_INTERRUPT,10
        end_await D_TIMER1_INTERRUPT,10
        expect_within.l d7,#9*2000,#11*2000

        move.l  #29,SCLK
        move.l  #INTERNAL|WSEN|RISING,SMODE
        risc
        await_interrupts D_I2S_INTERRUPT,10
        end_await D_I2S_INTERRUPT,10
        expect_within.l d7,#9*30*64,#11*30*64

        move.w  #999,JPIT4
        risc
        await_interrupts D_TIMER2_INTERRUPT,3
        end_await D_TIMER2_INTERRUPT,3

        listen  C_JERENA,J_DSPENA
        bra     interrupt_the_68000
