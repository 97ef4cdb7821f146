; A heavy game's load, for timing emulators. No processor ever stops, or waits in a loop that does nothing:
; the 68000 runs game logic in RAM, the GPU and the blitter draw a 3D view, the DSP mixes samples and works
; between them, and the object processor stacks three layers and two dozen sprites.

        .include "lib/start.s"
        .include "lib/video.s"
        .include "lib/risc.inc"

VIEW_WIDTH      equ 320
VIEW_HEIGHT     equ 200
HORIZON         equ 100
JUDGED_FRAMES   equ 30

        variables
frames:         ds.l 1
first_sample:   ds.l 1
        end_variables

        .include "demo/sine.s"
        .include "saturated/art.s"
        .include "saturated/sound.s"
        .include "saturated/renderer.s"
        .include "saturated/display.s"
        .include "saturated/game.s"

main:   bsr     start_video
        bsr     make_sine_table
        bsr     paint_art
        bsr     load_game
        copy    list_image,master_list,LIST_BYTES
        bsr     start_sound
        bsr     start_renderer
        move.l  #vertical_blank,TOM_VECTOR
        move.w  #C_VIDENA,INT1
        stop    #SR_UNMASKED
        move.l  samples_played,first_sample
        move.l  #live_list,d1
        bsr     show_list
        jmp     play

; Every chip must have got on with its work, and the DSP kept up with the sample clock. It is called from the
; vertical interrupt, so that the frames are whole.
judge:  expect_within.l turns_played,#2,#200
        expect_within.l pictures_drawn,#4,#JUDGED_FRAMES*4
        expect_within.l analyses,#100,#10000
        move.l  shown_buffer,a0
        expect.w (a0),#0
        add.l   #VIEW_HEIGHT-1*VIEW_ROW_BYTES,a0
        expect_within.w (a0),#1,#$FFFF
        move.l  samples_played,d1
        sub.l   first_sample,d1
        moveq   #60,d0
        tst.b   is_ntsc
        bne.s   .rate
        moveq   #50,d0
.rate:  mulu    d0,d1
        divu    #JUDGED_FRAMES-1,d1
        expect_within.w d1,#SAMPLE_RATE*98/100,#SAMPLE_RATE*102/100
        bra     give_verdict
