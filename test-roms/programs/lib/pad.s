; Reads the standard pad. Each of its four rows gives six bits, here with row 0 lowest and a 1 for a press.

PAD_UP          equ 0
PAD_DOWN        equ 1
PAD_LEFT        equ 2
PAD_RIGHT       equ 3
PAD_PAUSE       equ 4
PAD_A           equ 5
PAD_STAR        equ 6
PAD_7           equ 7
PAD_4           equ 8
PAD_1           equ 9
PAD_B           equ 11
PAD_0           equ 12
PAD_8           equ 13
PAD_5           equ 14
PAD_2           equ 15
PAD_C           equ 17
PAD_HASH        equ 18
PAD_9           equ 19
PAD_6           equ 20
PAD_3           equ 21
PAD_OPTION      equ 23

; Gives the left port's buttons in d0, and the right port's in d1. Leaves the sound on.
read_pads:
        movem.l d2-d4/a0,-(sp)
        moveq   #0,d0
        moveq   #0,d1
        lea     .rows(pc),a0
        moveq   #4-1,d4
.row:   move.w  (a0)+,JOYSTICK
        move.w  JOYSTICK,d2
        move.w  JOYBUTS,d3
        not.w   d2
        not.w   d3
        lsr.w   #8,d2
        bsr.s   .take
        exg     d0,d1
        lsr.w   #4,d2
        lsr.w   #2,d3
        bsr.s   .take
        exg     d0,d1
        dbra    d4,.row
        movem.l (sp)+,d2-d4/a0
        rts

; Shifts two bits of d3 and four of d2 into d0.
.take:  movem.w d2-d3,-(sp)
        and.w   #%11,d3
        and.w   #%1111,d2
        lsl.w   #4,d3
        or.w    d3,d2
        lsl.l   #6,d0
        or.w    d2,d0
        movem.w (sp)+,d2-d3
        rts

; Rows 3 to 0. A zero selects, and the right port's lines are the left's in reverse.
.rows:  dc.w    JOY_OUTPUTS|JOY_SOUND|%11100111
        dc.w    JOY_OUTPUTS|JOY_SOUND|%11011011
        dc.w    JOY_OUTPUTS|JOY_SOUND|%10111101
        dc.w    JOY_OUTPUTS|JOY_SOUND|%01111110
