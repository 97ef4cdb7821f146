; Every button of both pads, by the matrix in Atari's Technical Reference. The host holds down what is asked for.

        .include "lib/start.s"
        .include "lib/timing.s"
        .include "lib/pad.s"

        variables
pad_request:    ds.l 2                  ; for each port, in the order of `places`
        end_variables

; Where each of the host's buttons is in the matrix.
places: dc.b    PAD_UP,PAD_DOWN,PAD_LEFT,PAD_RIGHT,PAD_A,PAD_B,PAD_C,PAD_PAUSE,PAD_OPTION
        dc.b    PAD_0,PAD_1,PAD_2,PAD_3,PAD_4,PAD_5,PAD_6,PAD_7,PAD_8,PAD_9,PAD_STAR,PAD_HASH
BUTTONS equ     *-places
        .even

; Asks for the buttons in d2 and d3, and reads the pads once a new frame has begun.
hold:   movem.l d2-d3,pad_request
        bsr     next_interrupt
        bsr     next_interrupt
        bra     read_pads

main:   move.w  #101,VI
        listen  C_VIDENA,0
        lea     places,a2
        moveq   #0,d6
        moveq   #BUTTONS-1,d7
.each:  moveq   #0,d2
        moveq   #0,d3
        bset    d6,d2
        bset    d7,d3
        bsr     hold
        move.b  (a2,d6.w),d2
        move.b  (a2,d7.w),d3
        moveq   #0,d4
        moveq   #0,d5
        bset    d2,d4
        bset    d3,d5
        expect.l d0,d4
        expect.l d1,d5
        addq.w  #1,d6
        dbra    d7,.each

together:
        moveq   #%1111001,d2
        moveq   #0,d3
        bsr     hold
        expect.l d0,#1<<PAD_UP|(1<<PAD_RIGHT)|(1<<PAD_A)|(1<<PAD_B)|(1<<PAD_C)
        expect.l d1,#0

; With no row chosen, or with the outputs off, every input is pulled up.
        .macro  expect_nothing outputs
        move.w  #\outputs,JOYSTICK
        expect.b JOYSTICK,#$FF
        move.w  JOYBUTS,d0
        and.w   #%1111,d0
        expect.w d0,#%1111
        .endm
        expect_nothing JOY_OUTPUTS|$FF
        expect_nothing %01111110
        rts
