; The bitmaps, textures and sound samples, which are worked out at the start.

TEXTURE_WIDTH   equ 64
TEXTURE_ROWS    equ 256                 ; The blitter cannot wrap a scaled source, so the tile is repeated.
SKY_WIDTH       equ 512
PANEL_LINES     equ 24
SPRITE_SIZE     equ 32
WAVE_BITS       equ 12

        variables
texture:        ds.w TEXTURE_WIDTH*TEXTURE_ROWS
sky:            ds.b HORIZON+1*SKY_WIDTH
ball16:         ds.w SPRITE_SIZE*SPRITE_SIZE
ball8:          ds.b SPRITE_SIZE*SPRITE_SIZE
ball4:          ds.b SPRITE_SIZE*SPRITE_SIZE/2
wave:           ds.w 1<<WAVE_BITS       ; Each word is a sample and the next, which saves the DSP a load.
        end_variables

paint_art:
        lea     CLUT,a0                 ; sixteen hues of sixteen shades
        moveq   #0,d0
.colour: move.w d0,d1
        lsl.w   #4,d1
        move.w  d1,d2
        lsl.w   #4,d2
        and.w   #$7000,d2
        or.w    d2,d1
        or.w    #$0F,d1
        move.w  d1,(a0)+
        addq.b  #1,d0
        bne     .colour

        lea     texture,a0
        move.w  #TEXTURE_WIDTH*TEXTURE_WIDTH-1,d0
.texel: move.w  d0,d1
        lsr.w   #6,d1
        eor.w   d0,d1
        and.w   #63,d1
        add.w   d1,d1
        add.w   #$B970,d1
        move.w  d1,(a0)+
        dbra    d0,.texel
        copy    texture,TEXTURE_WIDTH*TEXTURE_WIDTH*2+texture,TEXTURE_ROWS-TEXTURE_WIDTH*TEXTURE_WIDTH*2

        lea     sky,a0
        move.w  #HORIZON+1*SKY_WIDTH/4-1,d0
.cloud: move.w  d0,d1
        lsr.w   #8,d1
        eor.w   d0,d1
        and.w   #7,d1
        mulu    #$0101,d1
        add.w   #$2627,d1
        move.w  d1,(a0)+
        move.w  d1,(a0)+
        dbra    d0,.cloud

        lea     ball16,a0
        lea     ball8,a1
        lea     ball4,a2
        moveq   #-SPRITE_SIZE/2,d1
.row:   moveq   #-SPRITE_SIZE/2,d0
.pixel: move.w  d0,d2
        move.w  d1,d3
        muls    d2,d2
        muls    d3,d3
        add.w   d3,d2
        moveq   #0,d3
        moveq   #0,d4
        cmp.w   #240,d2
        bhs.s   .hole
        not.b   d2
        move.w  #$E400,d3
        move.b  d2,d3
        moveq   #-16,d4
        lsr.b   #4,d2
        or.b    d2,d4
.hole:  move.w  d3,(a0)+
        move.b  d4,(a1)+
        and.b   #15,d4
        lsl.b   #4,d5
        or.b    d4,d5
        btst    #0,d0
        beq.s   .half
        move.b  d5,(a2)+
.half:  addq.w  #1,d0
        cmp.w   #SPRITE_SIZE/2,d0
        blt     .pixel
        addq.w  #1,d1
        cmp.w   #SPRITE_SIZE/2,d1
        blt     .row

        lea     wave,a0                 ; a note that dies away
        move.w  #1<<WAVE_BITS-1,d2
        move.w  #$80,d3
.sample: move.w d2,d0
        mulu    #$10000/64,d0
        bsr     sine
        muls    d2,d0
        swap    d0
        asr.w   #4,d0
        add.b   #$80,d0
        lsl.w   #8,d3
        move.b  d0,d3
        move.w  d3,(a0)+
        dbra    d2,.sample
        rts
