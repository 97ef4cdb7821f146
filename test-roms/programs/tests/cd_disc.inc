; What src/discs.rs puts on a test disc, and the GPU's part in reading it.

        .include "lib/cd.inc"
        .include "lib/risc.inc"

MUSIC_TRACK     equ 1
BOOT_TRACK      equ 3
DATA_TRACK      equ 4
STEP            equ $9E3779B1
MARKER_BYTES    equ 64
LEAD_BYTES      equ MARKER_BYTES+32+MARKER_BYTES+MARKER_BYTES   ; the header, a false marker and the true one
READER          equ G_RAM+$100
BUFFER          equ $100000

; Gives in d0 the time code of a track's start.
        .macro  time_of track
        move.l  \track*RECORD_BYTES+CD_toc,d0
        and.l   #$FFFFFF,d0
        .endm

; Checks d1 longs from a0 against the data track's, from the one whose number is in d2. The first is number 1.
expect_data:
        movem.l d0-d3/a0,-(sp)
        move.l  d2,d0                   ; times STEP
        mulu    #STEP>>16&$FFFF,d0
        swap    d0
        clr.w   d0
        mulu    #STEP&$FFFF,d2
        add.l   d2,d0
.long:  cmp.l   (a0)+,d0
        bne.s   .over
        add.l   #STEP,d0
        subq.l  #1,d1
        bne     .long
.over:  move.l  d1,longs_wrong
        movem.l (sp)+,d0-d3/a0
        rts

        .macro  expect_longs address,count,first
        lea     \address,a0
        move.l  #\count,d1
        move.l  #\first,d2
        bsr     expect_data
        expect.l longs_wrong,#0
        .endm

        variables
longs_wrong:    ds.l 1
        end_variables

; Starts the GPU idling, with Jerry's interrupt on and a pattern in each of its other registers.
start_gpu:
        copy    gpu_image,G_RAM+$50,gpu_image_end-gpu_image
        start_risc G_FLAGS,gpu_start
        rts

GPU_PATTERN     equ $1234
        .long
gpu_image:
        .gpu
        .org    G_RAM+$50
gpu_spoilt: dc.l 0
gpu_start:
        movei   #G_ENDRAM,r31
        movei   #gpu_spoilt,r0
        movei   #GPU_PATTERN,r23
        move    r23,r24
        move    r23,r25
        move    r23,r26
        move    r23,r27
.idle:  move    r23,r1
        add     r24,r1
        add     r25,r1
        add     r26,r1
        add     r27,r1
        jr      .idle
        store   r1,(r0)
        .long
        .68000
gpu_image_end:

; Waits until the read's pointer is past the address in a1. It leaves the pointer in a0 and the fault in a1.
await_end:
        move.l  a1,d0
.poll:  jsr     CD_ptr
        cmp.l   d0,a0
        bls     .poll
        rts
