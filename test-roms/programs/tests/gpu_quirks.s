; The GPU's quirks: those that it shares with the DSP, then its phrases, and the bus that an interrupt takes away.

        .include "lib/start.s"

FLAGS   equ     G_FLAGS
LOCAL   equ     G_RAM
        .macro  risc_mode
        .gpu
        .endm
        .include "tests/risc_quirks.s"

main:   bsr     common_quirks

; An unaligned STOREP stops at the end of its phrase.
        .macro  expect_storep offset,high,low
        clr.l   main_data
        clr.l   main_data+4
        clr.l   main_data+8
        risc
        poke    G_HIDATA,$11223344
        movei   #$55667788,r0
        movei   #main_data+\offset,r8
        storep  r0,(r8)
        end_risc
        expect.l main_data,#\high
        expect.l main_data+4,#\low
        expect.l main_data+8,#0
        .endm
        expect_storep 2,$00003344,$55667788
        expect_storep 7,0,$00000088

        move.l  #$AAAABBBB,main_data
        risc                            ; Tom's bug 16: any load from outside changes the high long.
        poke    G_HIDATA,0
        movei   #main_data,r8
        movei   #G_HIDATA,r9
        load    (r8),r0
        or      r0,r0
        load    (r9),r1
        end_risc
        expect_register 1,$AAAABBBB

; From an interrupt's request until INT2 is written the 68000 has the bus, though it has the interrupt masked.
        .macro  interrupt_the_68000
        poke    CONTROL,CPUINT|RISCGO
        .rept   8
        nop
        .endr
        .endm

        .macro  expect_held_until_int2 address
        move.w  tom_sources,INT1
        bsr     linger
        expect.l \address,#0
        move.w  d0,INT2
        bsr     linger
        expect.l \address,#1
        .endm

stores: listen  C_GPUENA,0
        clr.l   main_data
        risc_alongside
        interrupt_the_68000
        poke    main_data,1
        end_risc
        expect_held_until_int2 main_data

blits:  clr.l   main_data
        move.l  #main_data,A1_BASE
        move.l  #PIXEL32|XADDPIX,A1_FLAGS
        move.l  #0,A1_PIXEL
        move.l  #0,A1_CLIP
        move.l  #1,B_PATD
        move.l  #1<<16|1,B_COUNT
        risc_alongside
        interrupt_the_68000
        poke    B_CMD,PATDSEL
        end_risc
        expect_held_until_int2 main_data

; DMAEN lets a store through, but not the fetch of an instruction.
fetches:
        clr.l   main_data
        move.l  #0,local_data
        risc_alongside
        interrupt_the_68000
        poke    FLAGS,DMAEN
        poke    main_data,1
        movei   #outside,r8
        jump    (r8)
        nop
        end_case
        expect.l main_data,#1
        expect_held_until_int2 local_data
        bra     stopped_latches

        .phrase
outside: .gpu
        poke    local_data,1
        stop_risc FLAGS
        .68000
