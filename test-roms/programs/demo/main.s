; Onca's demo. The GPU and the blitter draw a shaded knot, the DSP plays a tune, and the object processor
; stacks the layers. The 68000 paints the scenery once, then only reads the pad and moves things.

        .include "lib/start.s"
        .include "lib/video.s"
        .include "lib/pad.s"
        .include "lib/risc.inc"

SCREEN_WIDTH    equ 352
CHOICES         equ 3                   ; of sky, of floor and of shape
JUDGED_FRAMES   equ 30

        variables
frames:         ds.l 1
frames_drawn:   ds.l 1
first_sample:   ds.l 1                  ; the DSP's count at the first frame
buttons:        ds.l 1
sky_choice:     ds.w 1
floor_choice:   ds.w 1
shape_choice:   ds.w 1
yaw:            ds.w 2                  ; an angle and its speed
pitch:          ds.w 2
        end_variables

        .include "demo/sine.s"
        .include "demo/synth.s"
        .include "demo/song.s"
        .include "demo/render.s"
        .include "demo/shapes.s"
        .include "demo/scenery.s"
        .include "demo/lettering.s"
        .include "demo/display.s"

main:   bsr     start_video
        bsr     make_sine_table
        bsr     start_music
        bsr     make_shapes
        bsr     paint_scenery
        bsr     paint_lettering
        bsr     load_renderer
        bsr     colour_floor
        bsr     colour_logo
        bsr     lay_out_display
        bsr     prepare_frame
        move.l  #vertical_blank,TOM_VECTOR
        move.w  #C_VIDENA,INT1
        stop    #SR_UNMASKED
        move.l  samples_played,first_sample
        move.l  #live_list,d1
        bsr     show_list
.frame: stop    #SR_UNMASKED
        cmp.l   #JUDGED_FRAMES,frames
        blo.s   .play
        tst.l   verdict_done
        bne.s   .play
        bsr     judge
.play:  bsr     obey_pad
        bsr     prepare_frame
        bra     .frame

prepare_frame:
        bsr     pose_shape
        bsr     scroll_floor
        bra     move_layers

; The GPU and the blitter are kept off the bus until INT2 is written, so this only copies what is ready.
vertical_blank:
        movem.l d0-d7/a0-a6,-(sp)
        addq.l  #1,frames
        bsr     next_drawing
        bsr     refresh_display
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2
        movem.l (sp)+,d0-d7/a0-a6
        rte

; If the button has just gone down, moves on to the next choice and calls `then`.
        .macro  on_press button,choice,then
        btst    #\button,d7
        beq.s   .same\~
        addq.w  #1,\choice
        cmp.w   #CHOICES,\choice
        blo.s   .changed\~
        clr.w   \choice
.changed\~:
        move.l  d7,-(sp)
        bsr     \then
        move.l  (sp)+,d7
.same\~:
        .endm

obey_pad:
        bsr     read_pads
        move.l  buttons,d7
        move.l  d0,buttons
        not.l   d7
        and.l   d0,d7
        .assert PAD_UP=0,PAD_DOWN=1,PAD_LEFT=2,PAD_RIGHT=3
        lea     pitch,a0
        bsr.s   steer
        lea     yaw,a0
        bsr.s   steer
        on_press PAD_A,sky_choice,choose_sky
        on_press PAD_B,floor_choice,colour_floor
        on_press PAD_C,shape_choice,colour_logo
        rts

; Takes two buttons from the bottom of d0, which push the angle at a0 each way against friction.
PUSH            equ 64
steer:  move.w  2(a0),d1
        lsr.w   #1,d0
        bcc.s   .other
        sub.w   #PUSH,d1
.other: lsr.w   #1,d0
        bcc.s   .coast
        add.w   #PUSH,d1
.coast: muls    #15,d1
        divs    #16,d1
        move.w  d1,2(a0)
        add.w   d1,(a0)
        rts

; The GPU must have kept up with the display and drawn a shape that stays inside its buffer, and the DSP must
; have kept up with the sample clock.
judge:  movem.l frames,d0-d1
        expect.l d1,d0
        bsr     shown_buffer
        move.l  d1,a0
        expect.w (a0),#0
        add.l   #VIEW_HEIGHT/2*VIEW_ROW_BYTES,a0
        moveq   #0,d1
        moveq   #VIEW_WIDTH/4-1,d0
.phrase: tst.w  (a0)
        beq.s   .empty
        addq.w  #1,d1
.empty: lea     VIEW_PITCH*8(a0),a0
        dbra    d0,.phrase
        expect_within.w d1,#4,#VIEW_WIDTH/4-1
        move.l  samples_played,d1
        sub.l   first_sample,d1
        moveq   #60,d0
        tst.b   is_ntsc
        bne.s   .rate
        moveq   #50,d0
.rate:  mulu    d0,d1
        move.l  frames,d0
        subq.w  #1,d0
        divu    d0,d1
        expect_within.w d1,#SAMPLE_RATE*99/100,#SAMPLE_RATE*101/100
        bra     give_verdict
