; The GPU draws a tube, ring by ring, as shaded quadrilaterals. The blitter fills each row of one.
;
; X is to the right, Y down and Z away. Positions are in sixteenths of a pixel.

SUBPIXEL_BITS   equ 4
VIEW_WIDTH      equ 176
VIEW_HEIGHT     equ 160
VIEW_STRIDE     equ 192                 ; the nearest width that the blitter has
VIEW_PITCH      equ 3                   ; Two pictures and their depths take turns by phrase, to share DRAM rows.
VIEW_ROW_BYTES  equ VIEW_STRIDE*2*VIEW_PITCH
EYE_DISTANCE    equ 320<<SUBPIXEL_BITS
MAX_RINGS       equ 56
MAX_SIDES       equ 14
MAX_SPAN        equ 64

; What the 68000 asks for, as indices for r15, which points one long before it.
        .abs    1
JOB_MATRIX:     ds.b 9                  ; by columns
JOB_RINGS:      ds.b 1                  ; Each is a colour, a centre, its last normal and its first.
JOB_RING_COUNT: ds.b 1                  ; The first ring comes again at the end, and is not counted there.
JOB_SIDES:      ds.b 1
JOB_RADIUS:     ds.b 1
JOB_TWICE_COSINE: ds.b 1                ; of the angle from one side to the next
JOB_BUFFER:     ds.b 1
JOB_FLAGS:      ds.b 1
JOB_BYTES equ *-1*4
RING_BYTES      equ 10*4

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
shown_buffer:   ds.l 1
        .phrase
view_buffers:   ds.b VIEW_HEIGHT*VIEW_ROW_BYTES
        end_variables

load_renderer:
        copy    renderer_image,G_RAM,renderer_end-G_RAM
        move.l  #view_buffers,shown_buffer
        bsr     pose_shape
        bsr.s   next_drawing
        wait_for G_CTRL,0,eq
        clr.l   frames_drawn
        rts

; If the GPU has finished, shows its picture and starts it on the other one.
next_drawing:
        move.l  G_CTRL,d0
        and.w   #RISCGO,d0
        bne.s   .busy
        addq.l  #1,frames_drawn
        move.l  shown_buffer,d0
        move.l  #PITCH3|PIXEL16|WID192|ZOFFS2,d1
        cmp.l   #view_buffers,d0
        beq.s   .first
        move.w  #PITCH3|PIXEL16|WID192|ZOFFS1,d1
.first: movem.l d0-d1,JOB_BUFFER-1*4+next_job
        eor.l   #view_buffers^(view_buffers+8),shown_buffer
        copy    next_job,job,JOB_BYTES
        start_risc G_FLAGS,render
.busy:  rts

        .long
renderer_image:
        .gpu
        .org    G_RAM

; r14 reaches the blitter's registers from A1_PIXEL to B_I0.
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

        .macro  blitter_set value,address
        movei   #\value,scratch
        blitter_store scratch,\address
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

; Gives all four of the blitter's lanes one depth.
        .macro  set_depth register
        movei   #B_Z3,scratch
        .rept   4
        store   \register,(scratch)
        addqt   #4,scratch
        .endr
        .endm

render: movei   #BLITTER,r14
        movei   #B_CMD,status_address
        movei   #job-4,r15
        load    (r15+JOB_BUFFER),r0
        load    (r15+JOB_FLAGS),r1
        movei   #A1_BASE,r2
        store   r0,(r2)
        addq    #A1_FLAGS-A1_BASE,r2
        store   r1,(r2)
        moveq   #0,r0
        store   r0,(r14)                ; A1_CLIP acts even when it is off (Tom's bug 18).
        blitter_store r0,A1_PIXEL
        blitter_store r0,B_PATD
        blitter_store r0,B_PATD+4
        blitter_store r0,B_ZINC
        subq    #1,r0
        set_depth r0
        blitter_set 1<<16|(-VIEW_WIDTH&$FFFF),A1_STEP
        blitter_set VIEW_HEIGHT<<16|VIEW_WIDTH,B_COUNT
        blitter_set PATDSEL|GOURZ|DSTWRZ|UPDA1,B_CMD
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

; Normals at equal angles round a circle obey: next = 2 cos(angle) * this - last.
        .macro  next_normal this,last
        product \this,.twice_cosine,scratch
        sub     \last,scratch
        move    \this,\last
        move    scratch,\this
        .endm

; The light is up, to the left and behind the viewer. Intensities have 8 bits after the point.
LIGHT_X         equ -ONE*42/100
LIGHT_Y         equ -ONE*56/100
LIGHT_Z         equ -ONE*71/100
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
.colour         equr r20
.radius         equr r21
.twice_cosine   equr r22
.x              equr r0
.y              equr r1
.z              equr r2
.zoom           equr r3
.light          equr r4
.shade          equr r5
        movei   #job-4,r15
        load    (ring),.colour
        addq    #4,ring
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
        move    first_vertex,r15

.vertex: product .normal_z,.radius,.z
        move    r6,.zoom
        add     .centre_z,.z
        div     .z,.zoom
        product .normal_x,.radius,.x
        product .normal_y,.radius,.y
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
        shrq    #5,.shade
        sharq   #ONE_BITS,.y
        shlq    #16,.z
        add     r7,.x
        add     r8,.y
        or      .z,.shade
        store   .x,(r15+VERTEX_X)
        store   .y,(r15+VERTEX_Y)
        store   .shade,(r15+VERTEX_SHADE)
        addq    #2*CORNER*4,r15
        next_normal .normal_x,.last_x
        next_normal .normal_y,.last_y
        next_normal .normal_z,.last_z
        subq    #1,sides_left
        go      ne,.vertex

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
        wait_for_blitter
        blitter_store .colour,B_PATD
        blitter_store .colour,B_PATD+4

        .include "demo/raster.s"

        subq    #1,rings_left
        go      ne,transform_ring
        wait_for_blitter
        stop_risc G_FLAGS

; The fraction 1/n, with 15 bits. A steeper slope than that of five pixels would overflow B_IINC.
        .long
reciprocals:
        dcb.l   4,$7FFF/5
.n      set     5
        .rept   MAX_SPAN-4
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
