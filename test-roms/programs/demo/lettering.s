; The logo, and the line that says what the pad does.

LETTER_WIDTH    equ 40
LOGO_LETTERS    equ 4
LOGO_WIDTH      equ LOGO_LETTERS*LETTER_WIDTH
LOGO_LINES      equ 36
GLYPH_LINES     equ 7
CAPTION_BYTES   equ 40                  ; a byte for each character, in whole phrases

        variables
letter_pixels:  ds.b LOGO_WIDTH*LOGO_LINES
logo_pixels:    ds.b LOGO_WIDTH*LOGO_LINES
caption_keys:   ds.b CAPTION_BYTES*GLYPH_LINES
caption_words:  ds.b CAPTION_BYTES*GLYPH_LINES
shade_colours:  ds.b 128                ; by character
        end_variables

; Capitals are drawn in the keys' colour.
caption: dc.b   "   PAD steer  A sky  B floor  C shape   "
        .assert *-caption=CAPTION_BYTES

        .macro  glyph letter
        dc.b    \letter,\2,\3,\4,\5,\6,\7,\8
        .endm
font:   glyph   'A',%00111000,%01101100,%11000110,%11000110,%11111110,%11000110,%11000110
        glyph   'B',%11111100,%11000110,%11000110,%11111100,%11000110,%11000110,%11111100
        glyph   'C',%01111110,%11000000,%11000000,%11000000,%11000000,%11000000,%01111110
        glyph   'D',%11111100,%11000110,%11000110,%11000110,%11000110,%11000110,%11111100
        glyph   'E',%01111110,%11000000,%11000000,%11111100,%11000000,%11000000,%01111110
        glyph   'F',%01111110,%11000000,%11000000,%11111100,%11000000,%11000000,%11000000
        glyph   'H',%11000110,%11000110,%11000110,%11111110,%11000110,%11000110,%11000110
        glyph   'K',%11000110,%11000110,%11001100,%11111000,%11001100,%11000110,%11000110
        glyph   'L',%11000000,%11000000,%11000000,%11000000,%11000000,%11000000,%01111110
        glyph   'O',%01111100,%11000110,%11000110,%11000110,%11000110,%11000110,%01111100
        glyph   'P',%11111100,%11000110,%11000110,%11111100,%11000000,%11000000,%11000000
        glyph   'R',%11111100,%11000110,%11000110,%11111100,%11000110,%11000110,%11000110
        glyph   'S',%01111110,%11000000,%11000000,%01111100,%00000110,%00000110,%11111100
        glyph   'T',%01111110,%00011000,%00011000,%00011000,%00011000,%00011000,%00011000
        glyph   'Y',%11000110,%11000110,%11000110,%01111110,%00000110,%00000110,%01111100
        glyph   0,0,0,0,0,0,0,0         ; for any other character

paint_lettering:
        move.l  #$DAFF,KEY_COLOURS*2+palette
        move.l  #$78F0,WORD_COLOURS*2+palette
        lea     caption_keys,a1
        move.w  #2*CAPTION_BYTES*GLYPH_LINES/4,d0
        bsr     clear_longs
        lea     caption(pc),a0
        moveq   #CAPTION_BYTES-1,d7
.character:
        move.l  a1,a2
        move.b  (a0)+,d0
        bclr    #5,d0                   ; to upper case
        beq.s   .find
        lea     caption_words-caption_keys(a2),a2
.find:  lea     font-1-GLYPH_LINES(pc),a3
.next:  addq.l  #1+GLYPH_LINES,a3
        move.b  (a3),d1
        beq.s   .row0
        cmp.b   d0,d1
        bne     .next
.row0:  addq.l  #1,a3
        moveq   #GLYPH_LINES-1,d6
.row:   move.b  (a3)+,(a2)
        lea     CAPTION_BYTES(a2),a2
        dbra    d6,.row
        addq.l  #1,a1
        dbra    d7,.character

paint_logo:
        lea     shade_colours,a2
        lea     logo_shades,a0
        move.w  #LOGO_COLOURS,d1
        moveq   #0,d0
.shade: move.b  (a0)+,d0
        move.b  d1,(a2,d0.w)
        addq.w  #1,d1
        cmp.w   #LOGO_COLOURS+LOGO_SHADES,d1
        blo     .shade
        clr.b   ' '(a2)
        lea     letter_pixels,a1
        move.w  #LOGO_WIDTH*LOGO_LINES-1,d7
.pixel: move.b  (a0)+,d0
        move.b  (a2,d0.w),(a1)+
        dbra    d7,.pixel
        rts

; Before each picture the GPU writes these registers, which copy the letters side by side. So each is a tile that a
; texture pack can replace.
        .long
logo_blits:
        dc.l    A1_BASE,logo_pixels,A1_FLAGS,PIXEL8|WID160,A1_STEP,1<<16|(-LETTER_WIDTH&$FFFF)
        dc.l    A2_BASE,letter_pixels,A2_FLAGS,PIXEL8|WID40,A2_STEP,1<<16|(-LETTER_WIDTH&$FFFF)
.n      set     0
        .rept   LOGO_LETTERS
        dc.l    A1_PIXEL,.n*LETTER_WIDTH,A2_PIXEL,.n*LOGO_LINES<<16
        dc.l    B_COUNT,LOGO_LINES<<16|LETTER_WIDTH,B_CMD,SRCEN|LFU_S|UPDA1|UPDA2
.n      set     .n+1
        .endr
        dc.l    A1_BASE,view_buffers,A1_CLIP,0

; The logo takes the shape's hue, and pales at its brightest.
colour_logo:
.FULL   equ     12                      ; the shade at which it is brightest
        bsr     chosen_shape
        move.w  HUE(a2),d0
        move.w  d0,d1
        and.w   #$EE00,d1               ; half way to white
        lsr.w   #1,d1
        add.w   #$44FF,d1
        move.w  d1,-(sp)
        move.w  #LOGO_SHADES-.FULL,-(sp)
        move.w  d0,-(sp)
        move.b  #$FF,1(sp)
        move.w  #.FULL,-(sp)
        move.w  d0,-(sp)
        move.l  sp,a2
        lea     LOGO_COLOURS*2+palette,a1
        moveq   #0,d7
.shade: bsr     gradient
        move.w  #$80,d5
        bsr     to_pixel
        move.w  d0,(a1)+
        addq.w  #1,d7
        cmp.w   #LOGO_SHADES,d7
        blo     .shade
        lea     5*2(sp),sp
        rts

        .include "demo/logo.s"
