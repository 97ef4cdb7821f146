; Code that never stays the same. Each RISC writes a routine of random additions into its own RAM, runs it until a
; recompiler would take an interest, checks the sum, and starts again. It goes on after its verdict.

        .include "lib/start.s"

ROUTINE_LONGS   equ 24
LAPS            equ 1024
LAPS_LOG2       equ 10
TWO_ADDITIONS   equ $0C000C00           ; ADDQT to r0, twice
AMOUNTS         equ $03E003E0
AT_LEAST_ONE    equ $00200020
ROUNDS_JUDGED   equ 40

        variables
gpu_rounds:     ds.l 1
gpu_wrong:      ds.l 1
dsp_rounds:     ds.l 1
dsp_wrong:      ds.l 1
        end_variables

; `results` is where it keeps its count of rounds, and of wrong sums.
        .macro  rewriter results
        movei   #\results,r15
        movei   #\results*77+1,r1       ; the seed
        moveq   #0,r12
        moveq   #0,r13
        move    pc,r10                  ; each round starts here
        movei   #.routine\~,r11
        move    r11,r2
        moveq   #ROUTINE_LONGS,r3
        moveq   #0,r4                   ; the sum of one lap
        move    pc,r9                   ; and each long here
        movei   #$9E3779B9,r5
        add     r5,r1
        rorq    #7,r1
        movei   #AMOUNTS,r5
        and     r1,r5
        movei   #AT_LEAST_ONE,r6
        or      r6,r5
        add     r5,r4
        movei   #TWO_ADDITIONS,r6
        or      r6,r5
        store   r5,(r2)
        subq    #1,r3
        jump    ne,(r9)
        addqt   #4,r2

        moveq   #0,r0
        movei   #LAPS,r3
        jump    (r11)
        nop
        .long
.routine\~:
        ds.l    ROUTINE_LONGS
        subq    #1,r3
        jump    ne,(r11)
        nop

        move    r4,r5
        rorq    #16,r5
        add     r5,r4
        shrq    #16+5,r4
        shlq    #LAPS_LOG2,r4
        cmp     r4,r0
        jr      eq,.right\~
        addqt   #1,r12
        addq    #1,r13
.right\~:
        or      r13,r13
        store   r13,(r15+1)
        jump    (r10)
        store   r12,(r15)
        .endm

main:   copy    gpu_image,G_RAM,gpu_end-G_RAM
        copy    dsp_image,D_RAM,dsp_end-D_RAM
        start_risc G_FLAGS,G_RAM
        start_risc D_FLAGS,D_RAM
.wait:  cmp.l   #ROUNDS_JUDGED,gpu_rounds
        blo.s   .wait
        cmp.l   #ROUNDS_JUDGED,dsp_rounds
        blo.s   .wait
        expect.l gpu_wrong,#0
        expect.l dsp_wrong,#0
        rts

        .long
gpu_image:
        .gpu
        .org    G_RAM
        rewriter gpu_rounds
gpu_end:
        .68000
        .long
dsp_image:
        .dsp
        .org    D_RAM
        rewriter dsp_rounds
dsp_end:
        .68000
