; A still picture for the tests of the enhancements, which a program cannot see. Each panel is PANEL pixels wide.

        .include "lib/start.s"
        .include "lib/video.s"
        .include "lib/risc.inc"

PANEL           equ 32
SIDE            equ 16                  ; of what is drawn in a panel
TEXTURE_SIDE    equ 24                  ; There are other pixels to its right and below it.
CANVAS_LINES    equ 20
TOP             equ 100                 ; in half lines
CANVAS          equ PIXEL16|WID320
LIST_BYTES      equ 4*32
ONE_AND_A_HALF  equ $18000

        variables
live_list:      ds.b LIST_BYTES
texture:        ds.w 32*32
canvas:         ds.w 320*CANVAS_LINES
        end_variables

        .macro  pair register,x,y
        move.l  #(\y)<<16|((\x)&$FFFF),\register
        .endm

        .macro  blit width,height,command
        pair    B_COUNT,\width,\height
        move.l  #\command,B_CMD
        wait_for B_CMD,IDLE_BIT,ne
        .endm

; Sets the blitter up to shrink the texture to two thirds, into a panel.
        .macro  shrinking panel
        move.l  #texture,A1_BASE
        move.l  #PIXEL16|WID32|XADDINC,A1_FLAGS
        pair    A1_PIXEL,0,0
        pair    A1_FPIXEL,0,0
        pair    A1_INC,1,0
        pair    A1_FINC,$8000,0
        pair    A1_STEP,-TEXTURE_SIDE,1
        pair    A1_FSTEP,0,$8000
        move.l  #canvas,A2_BASE
        move.l  #CANVAS|XADDPIX,A2_FLAGS
        pair    A2_PIXEL,\panel*PANEL,0
        pair    A2_STEP,-SIDE,1
        .endm

        .macro  shrink panel
        shrinking \panel
        blit    SIDE,SIDE,SRCEN|DSTA2|LFU_S|UPDA1F|UPDA2
        .endm

        .long
list_image:
        .org    live_list
        branch_object IF_ABOVE,TOP,last_object
        branch_object IF_BELOW,2*CANVAS_LINES+TOP,last_object
        bitmap_object canvas,0,TOP,CANVAS_LINES,DEPTH16,320/4,320/4,1,0
.HALF   equ     SCALE_ONE/2
        bitmap_object texture,7*PANEL,TOP,32,DEPTH16,32/4,32/4,1,0,SCALE_ONE<<8|.HALF<<8|.HALF
last_object:
        stop_object 0
        .qphrase
        .68000

main:   bsr     start_video
        move.l  #0,A1_CLIP
        lea     texture,a0
        move.w  #32*32-1,d0
        move.w  #$1234,d1
.texel: mulu    #25173,d1
        add.w   #13849,d1
        move.w  d1,d2
        or.w    #$80,d2
        move.w  d2,(a0)+
        dbra    d0,.texel

; Panel 0: one blit shrinks the texture.
        shrink  0

; Panel 1: a blit for each row, as for a polygon.
        shrinking 1
        moveq   #0,d6
        moveq   #0,d7
.row:   move.l  d6,d0
        clr.w   d0
        move.l  d0,A1_PIXEL
        move.l  d6,d0
        swap    d0
        clr.w   d0
        move.l  d0,A1_FPIXEL
        move.l  d7,d0
        swap    d0
        move.w  #PANEL,d0
        move.l  d0,A2_PIXEL
        blit    SIDE,1,SRCEN|DSTA2|LFU_S
        add.l   #ONE_AND_A_HALF,d6
        addq.w  #1,d7
        cmp.w   #SIDE,d7
        blo     .row

; Panels 2, 3 and 4: as panel 0, and then the 68000, the GPU and the blitter write each pixel with its own value.
        shrink  2
        shrink  3
        shrink  4
        lea     2*PANEL*2+canvas,a0
        moveq   #SIDE-1,d7
.line:  move.l  a0,a1
        moveq   #SIDE-1,d6
.pixel: move.w  (a1),(a1)+
        dbra    d6,.pixel
        lea     320*2(a0),a0
        dbra    d7,.line
        copy    rewrite_image,G_RAM,rewrite_end-G_RAM
        start_risc G_FLAGS,G_RAM
        wait_for G_CTRL,RISCGO_BIT,eq

        move.l  #canvas,A1_BASE
        move.l  #CANVAS,A1_FLAGS
        move.l  #CANVAS,A2_FLAGS
        pair    A1_STEP,-SIDE,1
        pair    A1_PIXEL,4*PANEL,0
        pair    A2_PIXEL,2*PANEL,0
        blit    SIDE,SIDE,SRCEN|LFU_S|UPDA1|UPDA2

; Panel 5: a copy of panel 0 by phrases, one pixel in.
        pair    A1_STEP,-SIDE-4+1,1
        pair    A2_STEP,-SIDE-4,1
        pair    A1_PIXEL,5*PANEL+1,0
        pair    A2_PIXEL,0,0
        blit    SIDE,SIDE,SRCEN|LFU_S|UPDA1|UPDA2

; Panel 6: a plain copy of the texture's corner. Panel 7 is the whole of it, as an object at half size.
        move.l  #texture,A2_BASE
        move.l  #PIXEL16|WID32,A2_FLAGS
        pair    A1_STEP,-SIDE,1
        pair    A2_STEP,-SIDE,1
        .macro  corner panel
        pair    A1_PIXEL,\panel*PANEL,0
        pair    A2_PIXEL,0,0
        blit    SIDE,SIDE,SRCEN|LFU_S|UPDA1|UPDA2
        .endm
        corner  6
        corner  8
        corner  9

; Panels 8 and 9: as panel 0, over that corner. One is clipped, and in the other a pixel of the texture is a hole.
        shrinking 8
        pair    A1_CLIP,11,11
        blit    SIDE,SIDE,SRCEN|DSTA2|LFU_S|UPDA1F|UPDA2|CLIP_A1
        shrinking 9
        pair    A1_CLIP,0,0
        moveq   #0,d0
        move.w  2*32+2*2+texture,d0
        move.l  d0,B_PATD
        blit    SIDE,SIDE,SRCEN|DSTA2|LFU_S|UPDA1F|UPDA2|DCOMPEN

; The last line: white, from an intensity of 16 to one of 20.
        move.l  #canvas,A1_BASE
        move.l  #CANVAS|XADDPIX,A1_FLAGS
        pair    A1_PIXEL,0,CANVAS_LINES-1
        move.l  #$8810,B_PATD
        move.l  #0,B_SRCD
        move.l  #$10000/64,B_IINC
        blit    256,1,GOURD|PATDSEL

        expect.w canvas+2,texture+2
        expect.w 3*PANEL*2+canvas+4,texture+6
        expect.w 5*PANEL+1+320*2+canvas,32*2+texture
        bsr.s   refresh
        move.l  #vertical_blank,TOM_VECTOR
        move.w  #C_VIDENA,INT1
        move.l  #live_list,d1
        bsr     show_list
        stop    #SR_UNMASKED
        bsr     give_verdict
.frame: stop    #SR_UNMASKED
        bra     .frame

refresh: copy   list_image,live_list,LIST_BYTES
        rts

vertical_blank:
        bsr     refresh
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2
        rte

        .long
rewrite_image:
        .gpu
        .org    G_RAM
        movei   #3*PANEL*2+canvas,r0
        movei   #320-SIDE*2,r1
        moveq   #SIDE,r2
.line:  moveq   #SIDE/2,r3
.long:  load    (r0),r4
        or      r4,r4
        store   r4,(r0)
        subq    #1,r3
        jr      ne,.long
        addqt   #4,r0
        subq    #1,r2
        jr      ne,.line
        add     r1,r0
        stop_risc G_FLAGS
rewrite_end:
        .68000
