; Two of the GPU's overlays: one turns, lights and projects a mesh of waves, and one fills its faces with
; Gouraud-shaded, Z-buffered spans.

MESH_STEP       equ 256
EYE_DISTANCE    equ 4600
EYE_HEIGHT      equ 1700
X_SHIFT         equ 23                  ; An edge's long has X at its top, and an intensity times 64 at its bottom.

transform_image:
        begin_overlay
transform:
.across         equr r0
.along          equr r1
.x              equr r2
.y              equr r3
.z              equr r4
.zoom           equr r5
.shade          equr r6
.wave_at        equr r7
.vertex_at      equr r8
.edge           equr r9
.step           equr r10
.minus_sine     equr r11
        movei   #waves,.wave_at
        movei   #vertices,.vertex_at
        movei   #MESH_SIDE/2*MESH_STEP,.edge
        movei   #MESH_STEP,.step
        move    heading_sine,.minus_sine
        neg     .minus_sine
        move    .edge,.along
.row:   move    .edge,.across
        neg     .across
.vertex: imultn .across,heading_sine
        imacn   .along,heading_cosine
        resmac  .z
        imultn  .across,heading_cosine
        imacn   .along,.minus_sine
        resmac  .x
        movei   #EYE_DISTANCE,scratch
        sharq   #ONE_BITS,.z
        movei   #300<<16,.zoom
        add     scratch,.z
        div     .z,.zoom
        load    (.wave_at),.shade
        sharq   #ONE_BITS,.x
        sharq   #16+8,.shade
        movei   #EYE_HEIGHT,.y
        sub     .shade,.y
        movei   #150,scratch
        add     scratch,.shade
        shlq    #6,.shade
        imult   .zoom,.x
        imult   .zoom,.y
        movei   #VIEW_WIDTH/2,scratch
        sharq   #16,.x
        sharq   #16,.y
        add     scratch,.x
        subq    #32,.y
        shlq    #X_SHIFT,.x
        shlq    #16,.zoom
        or      .shade,.x
        or      .zoom,.y
        store   .x,(.vertex_at)
        addq    #4,.vertex_at
        store   .y,(.vertex_at)
        addq    #4,.vertex_at
        addq    #4,.wave_at
        cmp     .edge,.across
        movei   #.vertex,scratch
        jump    ne,(scratch)
        add     .step,.across
        sub     .step,.along
        move    .along,.x
        add     .edge,.x
        go      pl,.row
        end_overlay

; The corners of a face as indices for r15, clockwise.
CORNER_A        equ 1
CORNER_B        equ 3
CORNER_C        equ MESH_SIDE*2+3
CORNER_D        equ MESH_SIDE*2+1

        .macro  edge from,to
        load    (r15+\from),.from
        load    (r15+\from+1),.row
        load    (r15+\to),.to
        load    (r15+\to+1),.end_row
        move    pc,.return
        jump    (.walk_address)
        addqt   #6,.return
        .endm

mesh_image:
        begin_overlay
mesh:
.from           equr r0
.to             equr r1
.row            equr r2
.end_row        equr r3
.table          equr r4
.inverse        equr r5
.part           equr r6
.at             equr r7
.top            equr r10
.bottom         equr r11
.return         equr r12
.walk_address   equr r13
.lane_address   equr r16
.command        equr r17
.columns        equr r18
.rows           equr r19
        blitter_store buffer,A1_BASE
        blitter_set VIEW_WINDOW,A1_FLAGS
        blitter_set $3F003F00,B_PATD
        blitter_store scratch,B_PATD+4
        movei   #PATDSEL|GOURD|GOURZ|DSTEN|DSTENZ|DSTWRZ|ZMODELT,.command
        movei   #.walk,.walk_address
        movei   #vertices-4,r15
        moveq   #MESH_SIDE-1,.rows
.strip: moveq   #MESH_SIDE-1,.columns
.face:  movei   #VIEW_HEIGHT,.top
        moveq   #0,.bottom
        edge    CORNER_A,CORNER_B
        edge    CORNER_B,CORNER_C
        edge    CORNER_C,CORNER_D
        edge    CORNER_D,CORNER_A
        cmp     .bottom,.top
        go      pl,.next_face

.left           equr r0
.slope          equr r1
.start          equr r2
.count          equr r3
.nearness       equr r8
        load    (r15+CORNER_A+1),.nearness
.span:  move    .top,.at
        movei   #left_edge,.table
        shlq    #32-EDGE_BITS,.at
        shrq    #30-EDGE_BITS,.at
        add     .table,.at
        load    (.at),.left
        movei   #right_edge-left_edge,.part
        add     .part,.at
        load    (.at),.slope
        move    .left,.start
        move    .slope,.count
        shrq    #X_SHIFT,.start
        shrq    #X_SHIFT,.count
        sub     .left,.slope
        cmp     .count,.start
        go      cc,.next_row
        sub     .start,.count
        movei   #1<<10,.inverse
        div     .count,.inverse
        shlq    #18,.left
        moveq   #3,.part
        shrq    #8,.left
        and     .start,.part
        move    .top,.at
        bset    #16,.count
        shlq    #16,.at
        imult   .inverse,.slope
        or      .at,.start
        move    .slope,.at              ; The lanes count from the phrase's edge.
        sharq   #4,.at
        imult   .at,.part
        shlq    #4,.part
        sub     .part,.left
        movei   #B_I0,.lane_address
        movei   #B_Z0,.at
        await_blitter
        .rept   4
        sat24   .left
        store   .nearness,(.at)
        store   .left,(.lane_address)
        subqt   #4,.at
        subqt   #4,.lane_address
        add     .slope,.left
        .endr
        shlq    #10,.slope
        shrq    #8,.slope
        blitter_store .start,A1_PIXEL
        blitter_store .count,B_COUNT
        blitter_store .slope,B_IINC
        store   .command,(status_address)
.next_row:
        addq    #1,.top
        cmp     .bottom,.top
        go      ne,.span
.next_face:
        addq    #8,r15
        subq    #1,.columns
        go      ne,.face
        addq    #8,r15
        subq    #1,.rows
        go      ne,.strip
        go      t,.done

; Writes the rows of one edge. Those that run down are on the right.
.walk:  shlq    #16,.row
        shlq    #16,.end_row
        shrq    #16,.row
        shrq    #16,.end_row
        movei   #right_edge,.table
        cmp     .row,.end_row
        jump    eq,(.return)
        move    .row,.part
        jr      pl,.downwards
        move    .from,.at
        move    .end_row,.row
        move    .part,.end_row
        move    .to,.from
        move    .at,.to
        movei   #left_edge,.table
.downwards:
        sub     .from,.to
        move    .end_row,.part
        movei   #1<<14,.inverse
        sub     .row,.part
        div     .part,.inverse
        cmp     .top,.row
        jr      pl,.not_top
        move    .to,.part
        move    .row,.top
.not_top: cmp   .end_row,.bottom
        jr      pl,.not_bottom
        sharq   #17,.part
        move    .end_row,.bottom
.not_bottom:
        imult   .inverse,.part
        imult   .inverse,.to
        sharq   #13,.part
        sharq   #14,.to
        shlq    #16,.part
        add     .part,.to
.edge_row:
        move    .row,.at
        shlq    #32-EDGE_BITS,.at
        shrq    #30-EDGE_BITS,.at
        addq    #1,.row
        add     .table,.at
        cmp     .end_row,.row
        store   .from,(.at)
        jr      ne,.edge_row
        add     .to,.from
        jump    (.return)
        nop
.done:  end_overlay
