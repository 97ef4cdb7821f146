; The blitter, by the manual's "Programming the Blitter" and "Modes of Operation".

        .include "lib/start.s"
        .include "lib/cases.s"

OLD     equ     $EEEE                   ; what the canvas holds before each blit
WORDS   equ     PIXEL16|WID8

        variables
row0:   ds.w    8
row1:   ds.w    8
row2:   ds.w    8
row3:   ds.w    8
        end_variables

        .phrase
source: dc.w    $A0,$A1,$A2,$A3,$A4,$A5,$A6,$A7
        dc.w    $B0,$B1,$B2,$B3,$B4,$B5,$B6,$B7
holes:  dc.w    $11,0,$33,0,0,$66,$77,0
offsets: dc.w   $0010,$0020,$00F0,$1100
nibbles: dc.w   $1234,$5678,0,0
glyph:  dc.b    %10110001,0,0,0,0,0,0,0

        .macro  pair register,x,y
        move.l  #(\y)<<16|((\x)&$FFFF),\register
        .endm

        .macro  window unit,base,flags,x,y
        move.l  #\base,\{unit}_BASE
        move.l  #\flags,\{unit}_FLAGS
        pair    \{unit}_PIXEL,\x,\y
        .endm

; Starts a case: cleans the canvas, and makes it A1's window.
        .macro  target flags,x,y
        bsr     clean
        window  A1,row0,\flags,\x,\y
        .endm

; Four pixels, from left to right.
        .macro  pixels register
        move.l  #(\4)<<16|(\5),\register
        move.l  #(\2)<<16|(\3),\register+4
        .endm

        .macro  plain register,pixel
        pixels  \register,\pixel,\pixel,\pixel,\pixel
        .endm

        .macro  blit width,height,command
        pair    B_COUNT,\width,\height
        move.l  #\command,B_CMD
        wait_for B_CMD,IDLE_BIT,ne
        .endm

clean:  lea     row0,a0
        moveq   #4*8-1,d0
.word:  move.w  #OLD,(a0)+
        dbra    d0,.word
        move.l  #0,A1_CLIP
        move.l  #0,A1_FPIXEL
        rts

main:
fills:  target  WORDS,1,1
        pixels  B_PATD,1,2,3,4
        pair    A1_STEP,-7,1            ; A row of phrases ends on a phrase's edge.
        blit    5,2,PATDSEL|UPDA1
        expect_words row0,OLD,OLD,OLD,OLD,OLD,OLD,OLD,OLD
        expect_words row1,OLD,2,3,4,1,2,OLD,OLD
        expect_words row2,OLD,2,3,4,1,2,OLD,OLD
        expect.l A1_PIXEL_READ,#2<<16|8 ; No step follows the last row.

        target  WORDS|XADDPIX|XSIGNSUB,5,0
        plain   B_PATD,7
        blit    3,1,PATDSEL
        expect_words row0,OLD,OLD,OLD,7,7,7,OLD,OLD
        expect.l A1_PIXEL_READ,#2

        target  PIXEL8|XADDPIX,3,0
        plain   B_PATD,$5555
        blit    4,1,PATDSEL
        expect_words row0,OLD,$EE55,$5555,$55EE,OLD,OLD,OLD,OLD
        target  PIXEL1|XADDPIX,14,0
        plain   B_PATD,0
        blit    5,1,PATDSEL|DSTEN
        expect_words row0,$EEEC,$0EEE,OLD,OLD,OLD,OLD,OLD,OLD
        target  PIXEL32|PITCH2,0,0
        pixels  B_PATD,1,2,3,4
        blit    3,1,PATDSEL
        expect_words row0,1,2,3,4,OLD,OLD,OLD,OLD
        expect_words row1,1,2,OLD,OLD,OLD,OLD,OLD,OLD

copies: target  WORDS,2,0
        window  A2,source,WORDS,1,0
        blit    5,1,SRCEN|LFU_S
        expect_words row0,OLD,OLD,$A1,$A2,$A3,$A4,$A5,OLD
        target  WORDS,0,0               ; The first phrase written needs two from the source.
        window  A2,source,WORDS,3,0
        blit    6,1,SRCEN|SRCENX|LFU_S
        expect_words row0,$A3,$A4,$A5,$A6,$A7,$B0,OLD,OLD
        target  WORDS|XADDPIX,0,0       ; A column becomes a row.
        window  A2,source,WORDS|XADDPIX,2,0
        pair    A1_STEP,0,0
        pair    A2_STEP,-1,1
        blit    1,2,SRCEN|LFU_S|UPDA1|UPDA2
        expect_words row0,$A2,$B2,OLD,OLD,OLD,OLD,OLD,OLD
        expect.l A2_PIXEL_READ,#1<<16|3
        target  WORDS|XADDPIX,0,0
        window  A2,source,WORDS|XADDPIX|BLITMASK,0,0
        pair    A2_MASK,1,0
        blit    7,1,SRCEN|LFU_S
        expect_words row0,$A0,$A1,$A0,$A1,$A0,$A1,$A0,OLD
        target  PIXEL4|XADDPIX,1,0
        window  A2,nibbles,PIXEL4|XADDPIX,2,0
        blit    5,1,SRCEN|DSTEN|LFU_S
        expect_words row0,$E345,$67EE,OLD,OLD,OLD,OLD,OLD,OLD

; With these operands, each nibble of the result is the function's own number.
logic:  plain   B_SRCD,$CCCC
        moveq   #0,d1
.function:
        target  WORDS,0,0
        move.w  #$AAAA,row0
        pair    B_COUNT,1,1
        move.l  d1,d0
        moveq   #LFU_SHIFT,d2
        lsl.l   d2,d0
        addq.l  #DSTEN,d0
        move.l  d0,B_CMD
        wait_for B_CMD,IDLE_BIT,ne
        move.w  d1,d0
        mulu    #$1111,d0
        expect.w row0,d0
        addq.w  #1,d1
        cmp.w   #16,d1
        blo     .function

comparators:
        target  WORDS,0,0
        window  A2,holes,WORDS,0,0
        plain   B_PATD,0
        blit    8,1,SRCEN|DSTEN|DCOMPEN|LFU_S
        expect_words row0,$11,OLD,$33,OLD,OLD,$66,$77,OLD
        window  A1,row0,WORDS|XADDPIX,0,0
        window  A2,source,WORDS|XADDPIX,0,0
        plain   B_PATD,OLD
        blit    8,1,SRCEN|DSTEN|DCOMPEN|CMPDST|LFU_S
        expect_words row0,$A0,OLD,$A2,OLD,OLD,$A5,$A6,OLD
        target  WORDS|XADDPIX,0,0
        window  A2,glyph,PIXEL1|XADDPIX,0,0
        plain   B_PATD,9
        blit    8,1,SRCEN|BCOMPEN|PATDSEL
        expect_words row0,9,OLD,9,9,OLD,OLD,OLD,9

        target  WORDS|XADDPIX,0,0       ; A collision stops the blitter.
        move.w  #9,row0+6
        move.l  #STOPEN,B_STOP
        pair    B_COUNT,8,1
        move.l  #DSTEN|DCOMPEN|CMPDST|PATDSEL,B_CMD
        wait_for B_CMD,STOPPED_BIT,ne
        move.l  #ABORT,B_STOP
        wait_for B_CMD,IDLE_BIT,ne
        expect_words row0,9,9,9,9,OLD,OLD,OLD,OLD

clipping:
        target  WORDS|XADDPIX,-2,-1
        pair    A1_CLIP,4,2
        pair    A1_STEP,-9,1
        blit    9,4,PATDSEL|UPDA1|CLIP_A1
        expect_words row0,9,9,9,9,OLD,OLD,OLD,OLD
        expect_words row1,9,9,9,9,OLD,OLD,OLD,OLD
        expect_words row2,OLD,OLD,OLD,OLD,OLD,OLD,OLD,OLD

fractions:
        target  WORDS|XADDINC,0,0       ; A line that falls 3/8 of a pixel at each step
        pair    A1_INC,1,0
        pair    A1_FINC,0,$6000
        blit    8,1,PATDSEL
        expect_words row0,9,9,9,OLD,OLD,OLD,OLD,OLD
        expect_words row1,OLD,OLD,OLD,9,9,9,OLD,OLD
        expect_words row2,OLD,OLD,OLD,OLD,OLD,OLD,9,9
        bsr     clean                   ; A source shrunk to two thirds
        window  A1,source,WORDS|XADDINC,0,0
        window  A2,row0,WORDS|XADDPIX,0,0
        pair    A1_FINC,$8000,0
        blit    8,1,SRCEN|DSTA2|LFU_S
        expect_words row0,$A0,$A1,$A3,$A4,$A6,$A7,$B1,$B2

; Sets the four lanes of the intensity or the depth, whose registers run downwards from the left-hand one.
        .macro  lanes left,start,step
.lane   set     0
        .rept   4
        move.l  #\step*.lane+(\start),\left-(.lane*4)
.lane   set     .lane+1
        .endr
        .endm

; The intensity saturates, and leaves the colour alone.
shading:
        target  WORDS,0,0
        plain   B_PATD,$4500
        lanes   B_I0,$F00000,$028000
        move.l  #4*$028000,B_IINC
        blit    8,1,PATDSEL|GOURD
        expect_words row0,$45F0,$45F2,$45F5,$45F7,$45FA,$45FC,$45FF,$45FF
        target  WORDS,0,0
        lanes   B_I0,$100000,-$030000
        move.l  #4*-$030000&$FFFFFF,B_IINC
        blit    8,1,PATDSEL|GOURD
        expect_words row0,$4510,$450D,$450A,$4507,$4504,$4501,$4500,$4500
        target  WORDS|XADDPIX,0,0
        window  A2,source,WORDS|XADDPIX,0,0
        move.l  #$5C0000,B_IINC
        blit    5,1,SRCEN|SRCSHADE|GOURZ|LFU_S          ; Tom's bug 9 asks for GOURZ.
        expect_words row0,$FC,$FD,$FE,$FF,$FF,OLD,OLD,OLD
        target  WORDS,0,0
        window  A2,offsets,WORDS,0,0
        blit    4,1,SRCEN|DSTEN|ADDDSEL
        expect_words row0,$EEFE,$EEFF,$EEDE,$FFEE,OLD,OLD,OLD,OLD

; Each row of the canvas is now a phrase of pixels and a phrase of their depths.
        .macro  z_blit mode
        target  WORDS|PITCH2|ZOFFS1,0,0
        plain   B_PATD,9
        lanes   B_Z0,OLD-2<<16,1<<16
        move.l  #4<<16,B_ZINC
        blit    6,1,PATDSEL|GOURZ|DSTEN|DSTENZ|DSTWRZ|\mode
        .endm
depths: z_blit  ZMODEGT
        expect_words row0,9,9,9,OLD,OLD-2,OLD-1,OLD,OLD
        expect_words row1,OLD,OLD,OLD,OLD,OLD,OLD,OLD,OLD
        z_blit  ZMODELT|ZMODEEQ
        expect_words row0,OLD,OLD,OLD,9,OLD,OLD,OLD,OLD+1
        expect_words row1,9,9,OLD,OLD,OLD+2,OLD+3,OLD,OLD

loading_the_gpu:
        window  A1,G_RAM+$8000,PIXEL32,0,0
        window  A2,source,PIXEL32,0,0
        blit    4,1,SRCEN|LFU_S
        expect_words G_RAM,$A0,$A1,$A2,$A3,$A4,$A5,$A6,$A7
        rts
