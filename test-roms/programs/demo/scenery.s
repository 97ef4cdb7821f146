; The sky, two ridges, the floor and the shape's shadow, painted at the start.

FLOOR_LINES     equ 73
SKY_LINES       equ PAL_LINES-FLOOR_LINES               ; NTSC shows the lower part
SKY_ROW_BYTES   equ SCREEN_WIDTH*2
SKY_BYTES       equ SKY_LINES*SKY_ROW_BYTES
RIDGE_PERIOD    equ 512
RIDGE_ROW_BYTES equ 2*RIDGE_PERIOD/8                    ; twice over, so that any screenful is in one piece
FAR_LINES       equ 40
NEAR_LINES      equ 20
SHADOW_WIDTH    equ 64
SHADOW_LINES    equ 16

; The palette. Each line of the floor has two entries of its own, for its two kinds of tile.
FLOOR_COLOURS   equ 0
FAR_COLOURS     equ FLOOR_LINES*2
NEAR_COLOURS    equ FAR_COLOURS+2
KEY_COLOURS     equ NEAR_COLOURS+2
WORD_COLOURS    equ KEY_COLOURS+2
LOGO_COLOURS    equ WORD_COLOURS+2
LOGO_SHADES     equ 16
COLOURS         equ LOGO_COLOURS+LOGO_SHADES

        variables
palette:        ds.w COLOURS
tile_colours:   ds.l FLOOR_LINES        ; dark, then light
line_distances: ds.w FLOOR_LINES        ; in 256ths of a tile
        .phrase
tile_row:       ds.b 128
skies:          ds.b CHOICES*SKY_BYTES
floor_pixels:   ds.b FLOOR_LINES*SCREEN_WIDTH
far_ridge:      ds.b FAR_LINES*RIDGE_ROW_BYTES
near_ridge:     ds.b NEAR_LINES*RIDGE_ROW_BYTES
shadow_pixels:  ds.w SHADOW_WIDTH*SHADOW_LINES
        end_variables

; A gradient is CRY colours with the number of lines between each two.
        .abs    0
SUN_COLOUR:     ds.w 1
FAR_COLOUR:     ds.w 1
NEAR_COLOUR:    ds.w 1
STAR_COUNT:     ds.w 1
SKY_GRADIENT:   ds.w 9
THEME_BYTES:
        .68000
sky_themes:
        dc.w    $B9FF,$6358,$4328,150, $1218,90,$2350,50,$7488,40,$C5E0,34,$EAFF        ; dusk
        dc.w    $78FF,$1A48,$1A1C,300, $150C,90,$1730,50,$1960,40,$2BA0,34,$6BD8        ; night
        dc.w    $88FF,$4898,$3B50,0,   $1490,90,$27D8,50,$38F8,40,$59FF,34,$98FF        ; day

floor_themes:
        dc.w    $4328,FLOOR_LINES,$4470
        dc.w    $2A20,FLOOR_LINES,$3D70
        dc.w    $A828,FLOOR_LINES,$C8A0
FLOOR_THEME_BYTES equ *-floor_themes/CHOICES

paint_scenery:
        move.l  #0,A1_CLIP
        lea     sky_themes,a5
        lea     skies,a4
.sky:   bsr     paint_sky
        lea     THEME_BYTES(a5),a5
        add.l   #SKY_BYTES,a4
        cmp.l   #floor_themes,a5
        blo     .sky
        lea     far_ridge,a1
        lea     .far_skyline(pc),a2
        moveq   #FAR_LINES,d7
        bsr     paint_ridge
        lea     near_ridge,a1
        lea     .near_skyline(pc),a2
        moveq   #NEAR_LINES,d7
        bsr     paint_ridge
        bsr     paint_floor
        bra     paint_shadow

; How far the skyline is below the top of its layer, at every sixteenth column and then at the first again.
.far_skyline:
        dc.b    24,19,12,5,1,7,10,8,15,22,27,25,20,23,28,30,26,19,14,16,10,4,8,14,13,19,26,29,25,21,26,28,24
.near_skyline:
        dc.b    10,7,8,4,1,3,8,11,12,9,10,13,15,13,9,6,7,3,2,5,9,8,11,14,13,10,6,5,8,12,14,13,10

; Gives the colour d7 lines down the gradient at a2: its two nibbles in d2 and d3 with 8 bits after the point,
; and its intensity in d4. Changes d0, d1, d5 and a0.
gradient:
        move.l  a2,a0
        move.w  d7,d5
.find:  cmp.w   2(a0),d5
        blo.s   .found
        sub.w   2(a0),d5
        addq.l  #4,a0
        bra     .find
.found: ext.l   d5
        swap    d5
        lsr.l   #16-ONE_BITS,d5
        divu    2(a0),d5
        move.w  #$F000,d4
        bsr.s   .blend
        move.w  d4,d2
        lsr.w   #3,d2
        move.w  #$0F00,d4
        bsr.s   .blend
        move.w  d4,d3
        add.w   d3,d3
        move.w  #$00FF,d4
        bsr.s   .blend
        add.w   d4,d4
        rts

; Gives in d4 half of the field that d4 masks, d5 of the way to the next colour.
.blend: move.w  (a0),d0
        and.w   d4,d0
        and.w   4(a0),d4
        lsr.w   #1,d0
        lsr.w   #1,d4
        sub.w   d0,d4
        scale   d5,d4
        add.w   d0,d4
        rts

; Gives in d0 the CRY pixel for `gradient`'s colour, rounding each nibble up from d5/256. Changes d1.
to_pixel:
        move.w  d2,d0
        move.w  d3,d1
        add.w   d5,d0
        add.w   d5,d1
        clr.b   d0
        lsl.w   #4,d0
        or.w    d1,d0
        move.b  d4,d0
        rts

; Paints the theme at a5 into a4. CRY has few hues, so each line is a phrase of four dithered pixels, repeated.
paint_sky:
        move.l  #PIXEL16,A1_FLAGS
        lea     SKY_GRADIENT(a5),a2
        move.l  a4,a3
        moveq   #0,d7
.line:  btst    #0,d7
        bne.s   .same
        bsr     gradient
.same:  moveq   #3,d0
        and.w   d7,d0
        lsl.w   #2,d0
        lea     .dither(pc),a0
        add.w   d0,a0
        lea     B_PATD,a1
        moveq   #0,d5
        .rept   4
        move.b  (a0)+,d5
        bsr     to_pixel
        move.w  d0,(a1)+
        .endr
        move.l  a3,A1_BASE
        move.l  #0,A1_PIXEL
        move.l  #1<<16|SCREEN_WIDTH,B_COUNT
        move.l  #PATDSEL,B_CMD
        wait_for B_CMD,IDLE_BIT,ne
        lea     SKY_ROW_BYTES(a3),a3
        addq.w  #1,d7
        cmp.w   #SKY_LINES,d7
        blo     .line
        bsr.s   paint_stars
        bra.s   paint_sun

.dither: dc.b   8,136,40,168, 200,72,232,104, 56,184,24,152, 248,120,216,88

; Stars are brightest high up, where the sky is dark.
STAR_LINES      equ 140
paint_stars:
        move.w  STAR_COUNT(a5),d7
        moveq   #1,d6
        bra.s   .next
.star:  bsr.s   .random
        mulu    #STAR_LINES*SCREEN_WIDTH,d0
        clr.w   d0
        swap    d0
        add.l   d0,d0
        lea     (a4,d0.l),a0
        bsr.s   .random
        mulu    d0,d0
        swap    d0
        move.b  1(a0),d1
        not.b   d1
        and.w   #$FF,d1
        mulu    d1,d0
        swap    d0
        add.b   d0,1(a0)
        move.b  #$67,(a0)
.next:  dbra    d7,.star
        rts

.random: mulu   #25173,d6               ; Any scramble will do.
        move.l  d6,d0
        swap    d0
        add.w   d0,d6
        addq.w  #7,d6
        move.w  d6,d0
        rts

SUN_RADIUS      equ 22
SUN_X           equ 62
SUN_Y           equ SKY_LINES-44
paint_sun:
        moveq   #-SUN_RADIUS,d7
.row:   move.w  d7,d0
        add.w   #SUN_Y,d0
        mulu    #SKY_ROW_BYTES,d0
        lea     SUN_X*2(a4),a0
        add.l   d0,a0
        move.l  a0,a1
        move.w  d7,d2
        muls    d2,d2
        moveq   #1,d1
        bra.s   .inside
.pixel: move.w  SUN_COLOUR(a5),(a0)+
        move.w  SUN_COLOUR(a5),-(a1)
        addq.w  #2,d1                   ; A square is a sum of odd numbers.
.inside: add.w  d1,d2
        cmp.w   #SUN_RADIUS+1*SUN_RADIUS,d2
        blo     .pixel
        addq.w  #1,d7
        cmp.w   #SUN_RADIUS,d7
        ble     .row
        rts

; Paints the skyline at a2 into d7 lines of one bit a pixel at a1, and then all that is below it.
RIDGE_STEP_BITS equ 4
paint_ridge:
        move.w  d7,d0
        mulu    #RIDGE_ROW_BYTES/4,d0
        bsr     clear_longs
        moveq   #0,d6
.column: moveq  #1<<RIDGE_STEP_BITS-1,d0
        and.w   d6,d0
        bne.s   .plot
        moveq   #0,d2
        move.b  (a2)+,d2
        move.b  (a2),d3
        sub.b   d2,d3
        ext.w   d3
        lsl.w   #RIDGE_STEP_BITS,d2
.plot:  move.w  d2,d5
        add.w   d3,d2
        lsr.w   #RIDGE_STEP_BITS,d5
        mulu    #RIDGE_ROW_BYTES,d5
        move.w  d6,d0
        lsr.w   #3,d0
        add.w   d0,d5
        move.w  d6,d0
        not.w   d0
        bset    d0,(a1,d5.w)
        bset    d0,RIDGE_PERIOD/8(a1,d5.w)
        addq.w  #1,d6
        cmp.w   #RIDGE_PERIOD,d6
        blo     .column
        subq.w  #1,d7
        mulu    #RIDGE_ROW_BYTES/4,d7
        subq.w  #1,d7
.fill:  move.l  (a1)+,d0
        or.l    d0,RIDGE_ROW_BYTES-4(a1)
        dbra    d7,.fill
        rts

; Clears d0 longs at a1. Changes a0.
clear_longs:
        move.l  a1,a0
        subq.w  #1,d0
.long:  clr.l   (a0)+
        dbra    d0,.long
        rts

; The blitter stretches a row of alternate 0s and 1s over each line, and adds that line's place in the palette.
HORIZON_GAP     equ 12                  ; lines from the vanishing point to the first one
paint_floor:
        lea     tile_row,a0
        moveq   #128/2-1,d0
.tiles: move.w  #$0001,(a0)+
        dbra    d0,.tiles
        move.l  #tile_row,A1_BASE
        move.l  #PIXEL8|XADDINC,A1_FLAGS
        move.l  #0,A1_INC
        move.l  #floor_pixels,A2_BASE
        move.l  #PIXEL8|XADDPIX,A2_FLAGS
        move.l  #0,A2_PIXEL
        lea     line_distances,a0
        move.l  #FLOOR_COLOURS*$01010101,d6
        moveq   #HORIZON_GAP,d7
.line:  move.l  #88000,d1               ; tiles to a pixel, with 16 bits after the point
        divu    d7,d1
        ext.l   d1
        move.w  d1,(a0)+
        move.l  d1,A1_FINC
        muls    #-SCREEN_WIDTH/2,d1
        moveq   #0,d0
        move.w  d1,d0
        move.l  d0,A1_FPIXEL
        swap    d1
        moveq   #64,d0
        add.w   d1,d0
        move.l  d0,A1_PIXEL
        move.l  d6,B_DSTD
        move.l  d6,B_DSTD+4
        move.l  #1<<16|SCREEN_WIDTH,B_COUNT
        move.l  #SRCEN|DSTA2|LFU_SORD,B_CMD
        wait_for B_CMD,IDLE_BIT,ne
        add.l   #$02020202,d6
        addq.w  #1,d7
        cmp.w   #HORIZON_GAP+FLOOR_LINES,d7
        blo     .line
        rts

; The tiles fade into each other with distance, before they are too small to draw.
colour_floor:
        move.w  floor_choice,d0
        mulu    #FLOOR_THEME_BYTES,d0
        lea     floor_themes,a2
        add.l   d0,a2
        lea     tile_colours,a1
        moveq   #0,d7
.line:  bsr     gradient
        move.w  #$80,d5
        bsr     to_pixel
        move.w  d7,d1
        lsr.w   #1,d1
        sub.w   d1,d0
        move.w  d0,(a1)+
        add.w   d7,d0
        move.w  d0,(a1)+
        addq.w  #1,d7
        cmp.w   #FLOOR_LINES,d7
        blo     .line
        rts

; The floor moves by its palette alone: a line's two colours swap as each row of tiles goes by.
scroll_floor:
        lea     line_distances,a0
        lea     tile_colours,a1
        lea     FLOOR_COLOURS*2+palette,a2
        move.w  frames+2,d2
        mulu    #5,d2
        moveq   #FLOOR_LINES-1,d7
.line:  move.l  (a1)+,d0
        move.w  (a0)+,d1
        add.w   d2,d1
        and.w   #$100,d1
        beq.s   .keep
        swap    d0
.keep:  move.l  d0,(a2)+
        dbra    d7,.line
        rts

; Each pixel is a negative intensity, which the object processor adds to the floor. The last column is empty,
; as Tom's bug 22 asks.
paint_shadow:
        lea     shadow_pixels,a0
        moveq   #-SHADOW_LINES+1,d7
.row:   move.w  d7,d2
        muls    #SHADOW_WIDTH/SHADOW_LINES,d2
        muls    d2,d2
        moveq   #-SHADOW_WIDTH+1,d6
.pixel: move.w  d6,d0
        muls    d0,d0
        add.w   d2,d0
        sub.w   #SHADOW_WIDTH-2*(SHADOW_WIDTH-2),d0
        bmi.s   .shaded
        moveq   #0,d0
.shaded: asr.w  #6,d0
        clr.b   (a0)+
        move.b  d0,(a0)+
        addq.w  #2,d6
        cmp.w   #SHADOW_WIDTH,d6
        blt     .pixel
        addq.w  #2,d7
        cmp.w   #SHADOW_LINES,d7
        blt     .row
        rts
