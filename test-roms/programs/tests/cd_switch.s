; Asks for another disc, which must be the audio CD, and checks its table of contents.

        .include "lib/start.s"
        .include "lib/cd.inc"

main:   jsr     CD_setup
        moveq   #1,d0
        jsr     CD_stop
        expect.b CD_toc+TOC_SESSIONS,#2
        jsr     CD_switch
        expect.w err_flag,#0
        expect.l CD_toc,#$0102
        expect.l CD_toc+4,#$01000900
        expect.l CD_toc+16,#$02000800
        expect.l CD_toc+20,#$00000100
        expect.l CD_toc+24,#0
        rts
