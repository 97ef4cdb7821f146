; Reads whatever is in the ports as its driver would, over and over. src/devices.rs tells a host's tests what it
; found. By itself it checks only that two idle pads look like nothing else.

        .include "lib/start.s"
        .include "lib/video.s"

SOCKETS         equ 4
COUNTERS        equ 10
MISSED          equ 2
BANK_BIT        equ 4                   ; B0 in row 0

        variables
; For each socket, the left port's long and then the right's. Each has six bits a row, as in lib/pad.s.
sockets:        ds.l 2*SOCKETS
; Socket 0 again, filed by the bit that marks an analog controller's first bank.
banks:          ds.l 2*2
; For each of `phases`: the count, the steps that were missed, and the last state.
counters:       ds.w 3*COUNTERS
pen:            ds.w 2
        end_variables

; Moves four bits from d2, then two from d3, into the top of a register.
        .macro  take into
        moveq   #%1111,d5
        and.w   d2,d5
        or.w    d5,\into
        ror.l   #4,\into
        moveq   #%11,d5
        and.w   d3,d5
        or.w    d5,\into
        ror.l   #2,\into
        lsr.w   #4,d2
        lsr.w   #2,d3
        .endm

main:   move.l  #0,free_ram
        move.l  #STOP_OBJECT,free_ram+4
        move.l  #free_ram,d1
        swap    d1
        move.l  d1,OLP
        bsr     start_video
        bsr     scan_all
        lea     sockets,a0
        moveq   #2*SOCKETS-1,d0
.idle:  move.l  (a0)+,d1
        expect.l d1,#0
        dbra    d0,.idle
        expect.l pen,#0
        bsr     give_verdict
.again: bsr     scan_all
        bra     .again

; Socket 0 is read between the others, to keep up with a mouse.
scan_all:
        moveq   #SOCKETS-1,d7
.next:  moveq   #0,d6
        bsr     scan_socket
        bsr     count_steps
        lea     banks,a0
        bsr     file_bank
        move.l  d1,d0
        lea     banks+8,a0
        bsr     file_bank
        move.w  d7,d6
        bsr     scan_socket
        move.l  LPH,pen
        subq.w  #1,d7
        bne     .next
        rts

file_bank:
        btst    #BANK_BIT,d0
        bne.s   .first
        addq.l  #4,a0
.first: move.l  d0,(a0)
        rts

; Reads socket d6 of both ports into d0 and d1, and files them. Leaves row 0's JOYSTICK in a2.
scan_socket:
        lsl.w   #2,d6
        lea     codes,a0
        add.w   d6,a0
        moveq   #0,d0
        moveq   #0,d1
        moveq   #4-1,d4
.row:   move.w  #JOY_OUTPUTS|JOY_SOUND,d2
        move.b  (a0)+,d2
        move.w  d2,JOYSTICK
        move.w  JOYSTICK,d2
        move.w  JOYBUTS,d3
        cmp.w   #4-1,d4
        bne.s   .take
        move.w  d2,a2
.take:  not.w   d2
        not.w   d3
        lsr.w   #8,d2
        take    d0
        take    d1
        dbra    d4,.row
        lsr.l   #8,d0
        lsr.l   #8,d1
        add.w   d6,d6
        lea     sockets,a0
        movem.l d0-d1,(a0,d6.w)
        rts

; Follows each pair of lines in a2 through its Gray code.
count_steps:
        lea     phases,a0
        lea     counters,a1
        move.w  a2,d5
        moveq   #COUNTERS-1,d4
.pair:  move.w  4(a1),d2
        .rept   2
        add.w   d2,d2
        move.b  (a0)+,d3
        btst    d3,d5
        bne.s   *+4
        addq.w  #1,d2
        .endr
        and.w   #%1111,d2
        move.w  d2,4(a1)
        move.b  .steps(pc,d2.w),d2
        ext.w   d2
        cmp.w   #MISSED,d2
        bne.s   .count
        addq.w  #1,2(a1)
        moveq   #0,d2
.count: add.w   d2,(a1)
        addq.l  #6,a1
        dbra    d4,.pair
        rts

; By the old state and the new. In a state, the line that leads is the upper bit, and a low line is a 1.
.steps: dc.b    0,-1,1,MISSED, 1,0,MISSED,-1, -1,MISSED,0,1, MISSED,1,-1,0

; JOYSTICK's bits, the leading one first: an ST mouse's X and Y, an Amiga mouse's, and a knob's clockwise turn.
phases: dc.b    9,8, 10,11, 9,11, 8,10, 11,10
        dc.b    13,12, 14,15, 13,15, 12,14, 15,14

; Each socket's rows. The right port's code is the left's in reverse.
codes:  dc.b    $7E,$BD,$DB,$E7
        dc.b    $00,$81,$42,$C3
        dc.b    $24,$A5,$66,$18
        dc.b    $99,$5A,$3C,$FF
