; The GPU draws a tube, ring by ring, as shaded quadrilaterals. The blitter fills each row of one.
;
; X is to the right, Y down and Z away. Positions are in sixteenths of a pixel.

SUBPIXEL_BITS   equ 4
VIEW_WIDTH      equ 176
VIEW_HEIGHT     equ 160
VIEW_STRIDE     equ 192                 ; the nearest width that the blitter has
VIEW_PITCH      equ 2                   ; Each phrase of pixels is followed by one of their nearness.
VIEW_ROW_BYTES  equ VIEW_STRIDE*2*VIEW_PITCH
; Three buffers lie one under another: one is shown, one drawn and one cleared. Clearing runs on into a spare row.
BUFFER_ROWS     equ VIEW_HEIGHT+1
EYE_DISTANCE    equ 320<<SUBPIXEL_BITS
MAX_RINGS       equ 48
MAX_SIDES       equ 14
MAX_SPAN        equ 64

; What the 68000 asks for, as indices for r15, which points one long before it.
        .abs    1
JOB_MATRIX:     ds.b 9                  ; by columns
JOB_RINGS:      ds.b 1                  ; Each is a centre, its last normal and its first.
JOB_RING_COUNT: ds.b 1                  ; The first ring comes again at the end, and is not counted there.
JOB_SIDES:      ds.b 1
JOB_RADIUS:     ds.b 1
JOB_TWICE_COSINE: ds.b 1                ; of the angle from one side to the next
JOB_COLOUR:     ds.b 1                  ; in the top byte
JOB_STRIP:      ds.b 1                  ; the B_COUNT that clears one ring's share of a buffer
JOB_DRAW_AT:    ds.b 1                  ; these two are values of A1_PIXEL
JOB_CLEAR_AT:   ds.b 1
JOB_BYTES equ *-1*4
RING_BYTES      equ 9*4

; A vertex. Two rings are interleaved, so that all four corners are within reach of r15; each new ring starts
; one vertex later, and overwrites the ring before last.
        .abs    1
VERTEX_X:       ds.b 1
VERTEX_Y:       ds.b 1
VERTEX_SHADE:   ds.b 1                  ; depth in the upper word, and eight times the intensity in the lower
CORNER  equ     *-1
        .68000

        variables
next_job:       ds.b JOB_BYTES
shown_row:      ds.l 1
drawn_row:      ds.l 1
cleared_row:    ds.l 1
        .phrase
view_buffers:   ds.b 3*BUFFER_ROWS*VIEW_ROW_BYTES
        end_variables

; Draws twice, since the first buffer has not been cleared.
load_renderer:
        copy    renderer_image,G_RAM,renderer_end-G_RAM
        move.w  #BUFFER_ROWS,drawn_row
        move.w  #2*BUFFER_ROWS,cleared_row
        move.l  #0,A1_CLIP              ; It acts even when it is off (Tom's bug 18).
        move.l  #0,B_ZINC
        bsr     pose_shape
        bsr     .draw
.draw:  bsr.s   next_drawing
        wait_for G_CTRL,RISCGO_BIT,eq
        clr.l   frames_drawn
        rts

; If the GPU has finished, shows its picture and starts it on the next.
next_drawing:
        move.l  G_CTRL,d0
        and.w   #RISCGO,d0
        bne.s   .busy
        addq.l  #1,frames_drawn
        movem.l shown_row,d0-d2
        exg     d0,d1
        exg     d1,d2
        movem.l d0-d2,shown_row
        movem.l d1-d2,JOB_DRAW_AT-1*4+next_job
        copy    next_job,job,JOB_BYTES
        start_risc G_FLAGS,render
.busy:  rts

; Gives in d1 the address of the picture to show.
shown_buffer:
        move.w  shown_row,d1
        mulu    #VIEW_ROW_BYTES,d1
        add.l   #view_buffers,d1
        rts

        .long
renderer_image:
        .gpu
        .org    G_RAM

; r14 reaches the blitter's registers from A1_PIXEL on.
BLITTER         equ A1_PIXEL-4
ring            equr r31
rings_left      equr r30
first_vertex    equr r29
sides_left      equr r28
status_address  equr r27
scratch         equr r26

        .macro  blitter_store register,address
        store   \register,(r14+\address-BLITTER/4)
        .endm

        .macro  set_window flags
        movei   #A1_FLAGS,r0
        movei   #\flags,r1
        wait_for_blitter
        store   r1,(r0)
        .endm

        .macro  wait_for_blitter
.busy\~: load   (status_address),scratch
        btst    #IDLE_BIT,scratch
        jr      eq,.busy\~
        nop
        .endm

        .macro  go condition,target
        movei   #\target,scratch
        jump    \condition,(scratch)
        nop
        .endm

render: movei   #BLITTER,r14
        movei   #B_CMD,status_address
        movei   #logo_blits,r0
.write: load    (r0),r1
        addq    #4,r0
        load    (r0),r2
        addq    #4,r0
        wait_for_blitter
        store   r2,(r1)
        cmp     r1,r14                  ; The list ends by setting A1_CLIP.
        jr      ne,.write
        nop
        movei   #job-4,r15
        load    (r15+JOB_RINGS),ring
        load    (r15+JOB_RING_COUNT),rings_left
        movei   #vertices-4,first_vertex

; Loads a vector of the ring, and turns it by the matrix in r0 to r8.
        .macro  turn x,y,z
        load    (ring),r23
        addq    #4,ring
        load    (ring),r24
        addq    #4,ring
        load    (ring),r25
        addq    #4,ring
        dot     r0,r3,r6,r23,r24,r25,\x
        dot     r1,r4,r7,r23,r24,r25,\y
        dot     r2,r5,r8,r23,r24,r25,\z
        .endm

        .macro  dot ax,ay,az,bx,by,bz,result
        imultn  \ax,\bx
        imacn   \ay,\by
        imacn   \az,\bz
        resmac  \result
        sharq   #ONE_BITS,\result
        .endm

; Multiplies by a fraction.
        .macro  product source,fraction,result
        move    \source,\result
        imult   \fraction,\result
        sharq   #ONE_BITS,\result
        .endm

; Does the same to X, Y and Z in turn, so that none waits for the result before it.
        .macro  each_axis operation,source,target,same_source
        .if     \?same_source
        \operation \source,\{target}x
        \operation \source,\{target}y
        \operation \source,\{target}z
        .else
        \operation \{source}x,\{target}x
        \operation \{source}y,\{target}y
        \operation \{source}z,\{target}z
        .endif
        .endm

; The light is up, to the left and behind the viewer. Intensities have 8 bits after the point.
LIGHT_X         equ -ONE*30/100
LIGHT_Y         equ -ONE*44/100
LIGHT_Z         equ -ONE*85/100
AMBIENT         equ 44<<8
DIFFUSE_BITS    equ 1                   ; 128 levels, from the square of the light
HIGHLIGHT_BITS  equ 1                   ; and 128 from its sixteenth power, which the sum's limit cuts off
FOG_BITS        equ 2                   ; a level less for every four pixels of depth

transform_ring:
.centre_x       equr r9
.centre_y       equr r10
.centre_z       equr r11
.last_x         equr r12
.last_y         equr r13
.last_z         equr r16
.normal_x       equr r17
.normal_y       equr r18
.normal_z       equr r19
.radius         equr r21
.twice_cosine   equr r22
.x              equr r0
.y              equr r1
.z              equr r2
.zoom           equr r3
.light          equr r4
.loop           equr r20
.shade          equr r5
        movei   #job-4,r15
        load    (r15+JOB_MATRIX+0),r0
        load    (r15+JOB_MATRIX+1),r1
        load    (r15+JOB_MATRIX+2),r2
        load    (r15+JOB_MATRIX+3),r3
        load    (r15+JOB_MATRIX+4),r4
        load    (r15+JOB_MATRIX+5),r5
        load    (r15+JOB_MATRIX+6),r6
        load    (r15+JOB_MATRIX+7),r7
        load    (r15+JOB_MATRIX+8),r8
        turn    .centre_x,.centre_y,.centre_z
        turn    .last_x,.last_y,.last_z
        turn    .normal_x,.normal_y,.normal_z

        set_window PIXEL32|WID192       ; The blitter clears a strip while the GPU works out the vertices.
        load    (r15+JOB_CLEAR_AT),r0
        load    (r15+JOB_STRIP),r1
        moveq   #LFU_ZERO,r2
        blitter_store r0,A1_PIXEL
        blitter_store r1,B_COUNT
        store   r2,(status_address)
        bclr    #16,r1
        add     r1,r0
        store   r0,(r15+JOB_CLEAR_AT)

        load    (r15+JOB_SIDES),sides_left
        load    (r15+JOB_RADIUS),.radius
        load    (r15+JOB_TWICE_COSINE),.twice_cosine
        movei   #LIGHT_X,r23
        movei   #LIGHT_Y,r24
        movei   #LIGHT_Z,r25
        movei   #EYE_DISTANCE,r6
        movei   #VIEW_WIDTH/2<<SUBPIXEL_BITS,r7
        movei   #VIEW_HEIGHT/2<<SUBPIXEL_BITS,r8
        add     r6,.centre_z
        shlq    #ONE_BITS,r6
        movei   #.vertex,.loop
        move    first_vertex,r15

.vertex: each_axis move,.normal_,.
        each_axis imult,.radius,.,same
        each_axis sharq,#ONE_BITS,.,same
        add     .centre_z,.z
        move    r6,.zoom
        div     .z,.zoom
        dot     .normal_x,.normal_y,.normal_z,r23,r24,r25,.light
        add     .centre_x,.x
        add     .centre_y,.y
        movei   #ONE,scratch            ; The light wraps right round, so that the dark side keeps its form.
        add     scratch,.light
        sharq   #1,.light
        product .light,.light,.shade
        product .shade,.shade,.light
        .rept   2
        imult   .light,.light
        sharq   #ONE_BITS,.light
        .endr
        shlq    #DIFFUSE_BITS,.shade
        shlq    #HIGHLIGHT_BITS,.light
        movei   #EYE_DISTANCE<<FOG_BITS+AMBIENT,scratch
        add     .light,.shade
        shlq    #FOG_BITS,.z
        add     scratch,.shade
        imult   .zoom,.x
        sub     .z,.shade
        imult   .zoom,.y
        sat16   .shade
        sharq   #ONE_BITS,.x
        move    .shade,scratch          ; A little off the top, which the spans' rounding must not pass
        shrq    #6,scratch
        sub     scratch,.shade
        shrq    #5,.shade
        sharq   #ONE_BITS,.y
        shlq    #16,.z
        neg     .z
        add     r7,.x
        add     r8,.y
        or      .z,.shade
        store   .x,(r15+VERTEX_X)
        store   .y,(r15+VERTEX_Y)
        store   .shade,(r15+VERTEX_SHADE)
        addq    #2*CORNER*4,r15

        each_axis move,.normal_,.   ; Round a circle, next = 2 cos(angle) * this - last.
        each_axis imult,.twice_cosine,.,same
        each_axis sharq,#ONE_BITS,.,same
        each_axis sub,.last_,.
        subq    #1,sides_left
        each_axis move,.normal_,.last_
        each_axis move,.,.normal_
        jump    ne,(.loop)
        nop

        move    first_vertex,r0         ; An exact copy of the first vertex closes the ring with no crack.
        .rept   CORNER
        addq    #4,r0
        load    (r0),r1
        addq    #4,r15
        store   r1,(r15)
        .endr
        movei   #vertices-4,r0
        move    first_vertex,r15
        cmp     r0,first_vertex
        addqt   #CORNER*4,first_vertex
        go      eq,transform_ring
        subq    #CORNER*4,r15
        movei   #JOB_SIDES-1*4+job,r0
        load    (r0),sides_left
        set_window PIXEL16|WID192|PITCH2|ZOFFS1

        .include "demo/raster.s"

        subq    #1,rings_left
        go      ne,transform_ring
        wait_for_blitter
        stop_risc G_FLAGS

; The fraction 1/n, with 15 bits.
        .long
reciprocals equ *-4
.n      set     1
        .rept   MAX_SPAN
        dc.l    $7FFF/.n
.n      set     .n+1
        .endr
renderer_end:

        .abs    *
job:            ds.b JOB_BYTES
left_edge:      ds.l VIEW_HEIGHT
right_edge:     ds.l VIEW_HEIGHT
vertices:       ds.l MAX_SIDES+1*2+MAX_RINGS*CORNER
        .assert *<=G_ENDRAM
        .68000
