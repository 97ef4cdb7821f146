; The GPU: all that it shares with the DSP, then its own instructions and interrupts.

        .include "lib/start.s"

FLAGS   equ     G_FLAGS
LOCAL   equ     G_RAM
        .macro  risc_mode
        .gpu
        .endm
        .include "tests/risc_common.s"

main:   bsr     common_checks
defined set     Z|N
        unary   sat8,-1,0,Z
        unary   sat8,$100,$FF,0
        unary   sat16,$1234,$1234,0
        unary   sat16,$10000,$FFFF,0
        unary   sat24,$7F000000,$FFFFFF,0
        unary   sat24,$80000000,0,Z
defined set     0
        unary   unpack,$FFFFA5C3,$A<<22|(5<<13)|$C3,0
        unary   pack,$A<<22|(5<<13)|$FC3E1FC3,$A5C3,0

phrases:
        move.l  #$11112222,main_data
        move.l  #$33334444,main_data+4
        risc
        movei   #main_data,r8
        movei   #G_HIDATA,r9
        loadp   (r8),r0
        or      r0,r0                   ; The high half has no scoreboard (Tom's bug 16).
        load    (r9),r1
        addq    #8,r8
        poke    G_HIDATA,$55556666
        storep  r0,(r8)
        end_risc
        expect_register 0,$33334444
        expect_register 1,$11112222
        expect.l main_data+8,#$55556666
        expect.l main_data+12,#$33334444

sources:
        move.w  #9,PIT0
        move.w  #199,PIT1
        risc
        await_interrupts G_PIT_INTERRUPT,10
        end_await G_PIT_INTERRUPT,10
        expect_within.l d7,#9*2000,#11*2000
        move.w  #0,PIT0

        move.l  #main_data,A1_BASE
        move.l  #PIXEL32,A1_FLAGS
        move.l  #0,A1_PIXEL
        move.l  #1<<16|8,B_COUNT
        risc
        await_interrupts G_BLIT_INTERRUPT,1
        poke    B_CMD,PATDSEL
        end_await G_BLIT_INTERRUPT,1

        listen  C_GPUENA,0
        bra     interrupt_the_68000
