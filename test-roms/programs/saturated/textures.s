; Two of the GPU's overlays: a floor that the blitter textures, and walls that the GPU textures by itself.

FLOOR_SPAN      equ 40

; Each row is several spans, and each span starts within the texture's middle tile. It darkens with distance.
        .long
floor_image:
        begin_overlay
floor:
.row            equr r0
.depth          equr r1
.u              equr r2
.v              equr r3
.du             equr r4
.dv             equr r5
.whole          equr r6
.fraction       equr r7
.part           equr r8
.target         equr r9
.spans          equr r10
.travelled      equr r11
.tile_mask      equr r12
.middle_tile    equr r13
.span_du        equr r15
.span_dv        equr r16
.command        equr r17
.count          equr r18
.lower_word     equr r19

; Turns two numbers with 16 bits of fraction into the blitter's pair of whole parts and pair of fractions.
        .macro  split x,y
        move    \y,.whole
        move    \x,.part
        shrq    #16,.whole
        shrq    #16,.part
        shlq    #16,.whole
        move    \y,.fraction
        or      .part,.whole
        move    \x,.part
        shlq    #16,.fraction
        and     .lower_word,.part
        or      .part,.fraction
        .endm

        blitter_set texture,A1_BASE
        blitter_set PIXEL16|WID64|XADDINC,A1_FLAGS
        blitter_store buffer,A2_BASE
        blitter_set VIEW_WINDOW|XADDPIX,A2_FLAGS
        movei   #camera+8,.travelled
        load    (.travelled),.travelled
        movei   #$3F003F,.tile_mask
        movei   #96<<16|128,.middle_tile
        movei   #SRCEN|DSTA2|LFU_S|SRCSHADE|GOURZ,.command
        movei   #1<<16|FLOOR_SPAN,.count
        movei   #$FFFF,.lower_word
        moveq   #0,.row
.next_row:
        move    .row,.part
        movei   #24<<12,.depth
        addq    #16,.part
        div     .part,.depth            ; texels a pixel, with 12 bits of fraction
        move    heading_cosine,.du
        move    heading_sine,.dv
        imult   .depth,.du
        imult   .depth,.dv
        sharq   #ONE_BITS,.du
        sharq   #ONE_BITS,.dv
        movei   #-VIEW_WIDTH/2<<4,.part ; The left edge is as far to the side as it is ahead.
        move    .du,.u
        move    .dv,.v
        add     .dv,.u
        sub     .du,.v
        imult   .part,.u
        imult   .part,.v
        add     .travelled,.v
        movei   #FLOOR_SPAN<<4,.span_du
        move    .span_du,.span_dv
        imult   .du,.span_du
        imult   .dv,.span_dv
        shlq    #4,.du
        shlq    #4,.dv
        split   .du,.dv
        movei   #HORIZON,.target
        move    .row,.part
        sub     .target,.part
        add     .row,.target
        shlq    #24,.part
        shlq    #16,.target
        shrq    #8,.part
        await_blitter
        blitter_store .whole,A1_INC
        blitter_store .fraction,A1_FINC
        blitter_store .part,B_IINC
        moveq   #VIEW_WIDTH/FLOOR_SPAN,.spans
.span:  split   .u,.v
        and     .tile_mask,.whole
        add     .span_du,.u
        add     .middle_tile,.whole
        add     .span_dv,.v
        await_blitter
        blitter_store .whole,A1_PIXEL
        blitter_store .fraction,A1_FPIXEL
        blitter_store .target,A2_PIXEL
        blitter_store .count,B_COUNT
        store   .command,(status_address)
        addq    #FLOOR_SPAN/2,.target
        addq    #FLOOR_SPAN/2,.target
        subq    #1,.spans
        go      ne,.span
        movei   #VIEW_HEIGHT-HORIZON,.part
        addq    #1,.row
        cmp     .part,.row
        go      ne,.next_row
        end_overlay

; A zigzag of walls on the horizon, column by column.
walls_image:
        begin_overlay
walls:
.column         equr r0
.u              equr r1
.height         equr r2
.step           equr r3
.v              equr r4
.texel          equr r5
.target         equr r6
.source         equr r7
.row_bytes      equr r8
.light          equr r9
        movei   #VIEW_ROW_BYTES,.row_bytes
        moveq   #0,.column
.next_column:
        move    heading_sine,.u
        sharq   #6,.u
        add     .column,.u
        move    .u,.height
        shlq    #25,.height
        abs     .height
        shrq    #27,.height
        addq    #8,.height
        movei   #TEXTURE_WIDTH<<16,.step
        div     .height,.step
        shlq    #26,.u
        movei   #texture,.source
        shrq    #25,.u
        add     .u,.source
        move    .column,.target
        moveq   #3,.texel
        shrq    #2,.target
        and     .column,.texel
        shlq    #4,.target
        shlq    #1,.texel
        add     buffer,.target
        movei   #HORIZON-1*VIEW_ROW_BYTES,scratch
        add     .texel,.target
        add     scratch,.target
        movei   #-$4430,.light
        add     .height,.light
        moveq   #0,.v
.pixel: move    .v,.texel
        shrq    #16,.texel
        shlq    #7,.texel
        add     .source,.texel
        loadw   (.texel),.texel
        add     .step,.v
        add     .light,.texel
        storew  .texel,(.target)
        subq    #1,.height
        jr      ne,.pixel
        sub     .row_bytes,.target
        movei   #VIEW_WIDTH,scratch
        addq    #1,.column
        cmp     scratch,.column
        go      ne,.next_column
        end_overlay
