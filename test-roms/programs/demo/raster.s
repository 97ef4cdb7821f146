; Part of the GPU's program in demo/render.s: fills the quadrilaterals between two rings, from r15 on.
;
; The edges go into two tables with a long for each row: X in the upper word and half the intensity in the
; lower, each with 8 bits after the point.

; The corners, clockwise when a face is seen from outside.
CORNER_A        equ 0
CORNER_B        equ 2*CORNER
CORNER_C        equ 3*CORNER
CORNER_D        equ CORNER

; Writes the rows of one edge.
        .macro  edge from,to
        load    (r15+\from+VERTEX_Y),.y
        load    (r15+\to+VERTEX_Y),.dy
        load    (r15+\from+VERTEX_X),.x
        load    (r15+\to+VERTEX_X),.dx
        load    (r15+\from+VERTEX_SHADE),.shade
        load    (r15+\to+VERTEX_SHADE),.dshade
        move    pc,.return
        jump    (.walk_address)
        addqt   #6,.return
        .endm

fill_band:
.x              equr r0
.y              equr r1
.shade          equr r2
.dx             equr r3
.dy             equr r4
.dshade         equr r5
.row            equr r6
.end_row        equr r7
.inverse        equr r8
.at             equr r9
.top            equr r10
.bottom         equr r11
.return         equr r12
.walk_address   equr r13
.left_table     equr r16
.right_table    equr r17
.almost_one     equr r18
.span_address   equr r19
.skip_address   equr r20
.reciprocals    equr r21
.command        equr r22
.one_row        equr r23
.three          equr r24
.upper_word     equr r25
        movei   #.walk,.walk_address
        movei   #left_edge,.left_table
        movei   #right_edge,.right_table
        movei   #$7FFF,.almost_one
        movei   #.span,.span_address
        movei   #.skip,.skip_address
        movei   #reciprocals,.reciprocals
        movei   #PATDSEL|GOURD|TOPBEN|TOPNEN|GOURZ|DSTEN|DSTENZ|DSTWRZ|ZMODELT,.command
        movei   #1<<16,.one_row
        moveq   #3,.three
        movei   #$FFFF0000,.upper_word
        go      t,.face

; Edges that run down are on the right. Both faces that share an edge walk it from its top, and so agree.
.walk:  sub     .x,.dx
        sub     .y,.dy
        move    .right_table,.at
        jr      pl,.downwards
        sub     .shade,.dshade
        add     .dx,.x
        add     .dy,.y
        add     .dshade,.shade
        neg     .dx
        neg     .dy
        neg     .dshade
        move    .left_table,.at
.downwards:
        move    .y,.end_row
        move    .y,.row
        add     .dy,.end_row
        shrq    #SUBPIXEL_BITS,.row
        shrq    #SUBPIXEL_BITS,.end_row
        move    .almost_one,.inverse
        cmp     .row,.end_row
        jump    eq,(.return)
        shlq    #2,.row
        div     .dy,.inverse
        cmp     .top,.row
        jr      pl,.not_top
        shlq    #2,.end_row
        move    .row,.top
.not_top: cmp   .end_row,.bottom
        jr      pl,.not_bottom
        not     .y
        move    .end_row,.bottom
.not_bottom:
        shlq    #32-SUBPIXEL_BITS,.y
        add     .at,.end_row
        shrq    #32-SUBPIXEL_BITS,.y    ; how far it is down to the first row
        add     .row,.at
        shlq    #20,.shade
        shlq    #20,.x
        shrq    #16,.shade
        imult   .inverse,.y             ; and what part of the edge that is
        or      .shade,.x
        move    .dx,.row
        move    .dshade,.shade
        imult   .y,.row
        imult   .y,.shade
        sharq   #11,.row
        sharq   #11,.shade
        shlq    #16,.row
        add     .shade,.x
        imult   .inverse,.dx
        imult   .inverse,.dshade
        sharq   #7,.dx
        sharq   #7,.dshade
        shlq    #16,.dx
        add     .row,.x
        add     .dshade,.dx
        subq    #4,.end_row
.next_row:
        cmp     .at,.end_row
        store   .x,(.at)
        addqt   #4,.at
        jr      ne,.next_row
        add     .dx,.x
        jump    (.return)
        nop

; The cross product of the diagonals is positive if the face is towards us.
.face:  load    (r15+CORNER_A+VERTEX_X),r0
        load    (r15+CORNER_C+VERTEX_X),r1
        load    (r15+CORNER_B+VERTEX_Y),r2
        load    (r15+CORNER_D+VERTEX_Y),r3
        load    (r15+CORNER_A+VERTEX_Y),r4
        load    (r15+CORNER_C+VERTEX_Y),r5
        load    (r15+CORNER_B+VERTEX_X),r6
        load    (r15+CORNER_D+VERTEX_X),r7
        sub     r0,r1
        sub     r2,r3
        sub     r4,r5
        sub     r6,r7
        imult   r1,r3
        imult   r5,r7
        cmp     r7,r3
        go      mi,.next_face
        move    .almost_one,.top
        moveq   #0,.bottom
        edge    CORNER_A,CORNER_B
        edge    CORNER_B,CORNER_C
        edge    CORNER_C,CORNER_D
        edge    CORNER_D,CORNER_A
        sub     .top,.bottom
        go      mi,.next_face

; No part of a tube comes near another, so one depth is enough for a whole face.
        load    (r15+CORNER_A+VERTEX_SHADE),r0
        load    (r15+CORNER_C+VERTEX_SHADE),r1
        add     r1,r0
        movei   #B_Z3,r2
        movei   #JOB_DRAW_AT-1*4+job,r3
        load    (r3),r4
        subq    #JOB_DRAW_AT-JOB_COLOUR*4,r3
        load    (r3),r12
        wait_for_blitter
        .rept   4
        store   r0,(r2)
        addq    #4,r2
        .endr

.left           equr r0
.right          equr r1
.start          equr r2
.count          equr r3
.slope          equr r4
.lane1          equr r5
.lane2          equr r6
.lane3          equr r7
.left_at        equr r8
.right_at       equr r9
.pixel_y        equr r10
.rows_left      equr r11
.colour         equr r12
        move    .top,.left_at
        move    .top,.right_at
        add     .left_table,.left_at
        add     .right_table,.right_at
        shlq    #16-2,.pixel_y
        add     r4,.pixel_y

; The blitter shades four pixels at a time, from the phrase's edge. The lanes that start left of the span may
; stray out of range on the way in, so they carry into the colour and back, where saturating would lose the way.
; Their fractions are left as they are, which is wrong by less than one level.
.span:  load    (.left_at),.left
        load    (.right_at),.right
        move    .left,.start
        move    .right,.count
        shrq    #24,.start
        shrq    #24,.count
        sub     .left,.right
        cmp     .count,.start
        move    .start,.lane1
        jump    cc,(.skip_address)
        sub     .start,.count
        shlq    #16,.left
        move    .count,.slope
        shrq    #7,.left
        shlq    #2,.slope
        and     .three,.lane1
        add     .reciprocals,.slope
        or      .pixel_y,.start
        load    (.slope),.slope
        or      .one_row,.count
        imult   .right,.slope
        add     .colour,.left
        sharq   #15,.slope
        imult   .slope,.lane1
        shlq    #9,.slope
        shlq    #9,.lane1
        move    .slope,.lane2
        sub     .lane1,.left
        move    .slope,.lane1
        move    .slope,.lane3
        add     .left,.lane1
        and     .upper_word,.left
        add     .lane1,.lane2
        shrq    #16,.lane1
        add     .lane2,.lane3
        and     .upper_word,.lane2
        shrq    #16,.lane3
        or      .lane1,.left
        or      .lane3,.lane2
        shlq    #2,.slope
        wait_for_blitter
        blitter_store .start,A1_PIXEL
        blitter_store .count,B_COUNT
        blitter_store .lane2,B_PATD
        blitter_store .left,B_PATD+4
        blitter_store .slope,B_IINC
        store   .command,(status_address)
.skip:  subq    #4,.rows_left
        addqt   #4,.left_at
        addqt   #4,.right_at
        jump    ne,(.span_address)
        add     .one_row,.pixel_y

.next_face:
        addq    #2*CORNER*4,r15
        subq    #1,sides_left
        go      ne,.face
