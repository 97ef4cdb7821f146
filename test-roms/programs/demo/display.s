; The object list. The object processor uses a list up as it draws, so a master is copied over it every frame.

; The list is assembled for NTSC. PAL's extra lines go to the sky, and its picture is a little narrower.
NTSC_TOP        equ NTSC_VMID-NTSC_LINES+1
PAL_TOP         equ PAL_VMID-PAL_LINES+1
PAL_EXTRA       equ PAL_LINES-NTSC_LINES
PAL_NUDGE       equ NTSC_WIDTH-PAL_WIDTH/8
HORIZON         equ NTSC_LINES-FLOOR_LINES
LOGO_LINE       equ 12
SHAPE_LINE      equ 50
SHADOW_LINE     equ 198
CAPTION_LINE    equ 222
LIST_BYTES      equ 10*32

        variables
live_list:      ds.b LIST_BYTES
master_list:    ds.b LIST_BYTES
        end_variables
MASTER          equ master_list-live_list
XPOS_WORD       equ 14
SCALES_LONG     equ 20

; `width` is in pixels, and the layer is centred. The last two are optional. A scaled one has a line more than
; its height.
        .macro  layer data,line,height,depth,width,row_bytes,flags,scales,pitch
.x      set     SCREEN_WIDTH-(\width)/2
.y      set     (\line)*2+NTSC_TOP
.phrases set    (\width)<<\depth+63/64
.pitch  set     1
        .iif    \?pitch,.pitch set \pitch
        bitmap_object \data,.x,.y,\height,\depth,.phrases,(\row_bytes)/8,.pitch,\flags,\scales
        .endm

; One colour, where its bits are set.
        .macro  stencil data,line,height,width,row_bytes,colours
        layer   \data,\line,\height,DEPTH1,\width,\row_bytes,\colours*PALETTE|TRANS|RELEASE
        .endm

RIDGE_WIDTH     equ SCREEN_WIDTH+96     ; with a phrase to scroll by
        .long
list_image:
        .org    live_list
above_picture:  branch_object IF_ABOVE,NTSC_TOP,last_object
below_picture:  branch_object IF_BELOW,NTSC_LINES*2+NTSC_TOP-1,last_object
sky_object:     layer skies,0,HORIZON,DEPTH16,SCREEN_WIDTH,SKY_ROW_BYTES,0
far_object:     stencil far_ridge,HORIZON-FAR_LINES,FAR_LINES,RIDGE_WIDTH,RIDGE_ROW_BYTES,FAR_COLOURS
near_object:    stencil near_ridge,HORIZON-NEAR_LINES,NEAR_LINES,RIDGE_WIDTH,RIDGE_ROW_BYTES,NEAR_COLOURS
                layer floor_pixels,HORIZON,FLOOR_LINES,DEPTH8,SCREEN_WIDTH,SCREEN_WIDTH,0
shadow_object:  layer shadow_pixels,SHADOW_LINE,SHADOW_LINES-1,DEPTH16,SHADOW_WIDTH,SHADOW_WIDTH*2,RMW,0
logo_object:    layer logo_pixels,LOGO_LINE,LOGO_LINES,DEPTH8,LOGO_WIDTH,LOGO_WIDTH,TRANS
shape_object:   layer view_buffers,SHAPE_LINE,VIEW_HEIGHT,DEPTH16,VIEW_WIDTH,VIEW_ROW_BYTES,TRANS,,VIEW_PITCH
                stencil caption_keys,CAPTION_LINE,GLYPH_LINES,CAPTION_BYTES*8,CAPTION_BYTES,KEY_COLOURS
                stencil caption_words,CAPTION_LINE,GLYPH_LINES,CAPTION_BYTES*8,CAPTION_BYTES,WORD_COLOURS
last_object:    stop_object 0
        .qphrase
        .assert *-live_list=LIST_BYTES
        .68000

lay_out_display:
        copy    list_image,master_list,LIST_BYTES
        tst.b   is_ntsc
        bne.s   .placed
.LOWER  equ     PAL_EXTRA*2+PAL_TOP-NTSC_TOP<<YPOS_SHIFT
        add.l   #PAL_TOP-NTSC_TOP<<YPOS_SHIFT,above_picture+MASTER+4
        add.l   #.LOWER,below_picture+MASTER+4
        add.l   #PAL_EXTRA<<HEIGHT_SHIFT,sky_object+MASTER+4
        sub.l   #PAL_EXTRA<<YPOS_SHIFT,logo_object+MASTER+4
        lea     far_object+MASTER,a0
.layer: add.l   #.LOWER,4(a0)
        move.w  XPOS_WORD(a0),d0
        bsr     set_x
        lea     32(a0),a0
        cmp.l   #last_object+MASTER,a0
        blo     .layer
.placed: bra.s  choose_sky

refresh_display:
        bsr     shown_buffer
        lea     shape_object+MASTER,a0
        bsr     set_data
        copy    master_list,live_list,LIST_BYTES
        copy    palette,CLUT,COLOURS*2
        rts

choose_sky:
        move.w  sky_choice,d1
        move.w  d1,d0
        mulu    #THEME_BYTES,d0
        lea     sky_themes,a0
        add.l   d0,a0
        clr.w   FAR_COLOURS*2+palette
        clr.w   NEAR_COLOURS*2+palette
        move.w  FAR_COLOUR(a0),FAR_COLOURS+1*2+palette
        move.w  NEAR_COLOUR(a0),NEAR_COLOURS+1*2+palette
        mulu    #SKY_LINES,d1
        tst.b   is_ntsc
        beq.s   .whole
        add.w   #PAL_EXTRA,d1
.whole: mulu    #SKY_ROW_BYTES,d1
        add.l   #skies,d1
        lea     sky_object+MASTER,a0

; Points the object at a0 at the pixels at d1.
set_data:
        lsl.l   #8,d1
        and.l   #$7FF,(a0)
        or.l    d1,(a0)
        rts

; Moves the object at a0 to column d0 of the NTSC picture.
set_x:  tst.b   is_ntsc
        bne.s   .place
        subq.w  #PAL_NUDGE,d0
.place: and.w   #XPOS_MASK,d0
        and.w   #~XPOS_MASK,XPOS_WORD(a0)
        or.w    d0,XPOS_WORD(a0)
        rts

; Scrolls the ridge at d1, whose object is at a0, to column d0.
scroll_ridge:
        and.l   #RIDGE_PERIOD-1,d0
        divu    #64,d0
        lsl.w   #3,d0
        move.w  d0,a1
        add.l   a1,d1
        swap    d0
        neg.w   d0
        bsr     set_x
        bra     set_data

move_layers:
        lea     far_object+MASTER,a0
        move.l  #far_ridge,d1
        move.l  frames,d0
        lsr.l   #3,d0
        bsr     scroll_ridge
        lea     near_object+MASTER,a0
        move.l  #near_ridge,d1
        move.l  frames,d0
        lsr.l   #1,d0
        bsr     scroll_ridge

        move.w  JOB_MATRIX+6-1*4+2+next_job,d0  ; The shadow narrows as the shape's axis turns sideways.
        scale   d0,d0
        scale   #-SCALE_ONE,d0
        add.w   #SCALE_ONE*5/2,d0
        lea     shadow_object+MASTER,a0
        move.l  #SCALE_ONE<<16|(SCALE_ONE<<8),d1
        move.b  d0,d1
        move.l  d1,SCALES_LONG(a0)
        .assert SHADOW_WIDTH/2=SCALE_ONE
        neg.w   d0
        add.w   #SCREEN_WIDTH/2,d0
        bra     set_x
