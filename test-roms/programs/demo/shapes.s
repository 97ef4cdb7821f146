; The shapes, and how they are posed. Each is a tube along a curve that winds round an unseen torus.

        .abs    0
TURNS:          ds.w 1                  ; round the torus's hole
WINDS:          ds.w 1                  ; round its body
UNTWISTS:       ds.w 1                  ; turns of the rings that keep the sides in line with the curve
MAJOR_RADIUS:   ds.w 1
MINOR_RADIUS:   ds.w 1
TUBE_RADIUS:    ds.w 1
RINGS:          ds.w 1
SIDES:          ds.w 1
HUE:            ds.w 1                  ; a CRY pixel with no intensity
SHAPE_BYTES:
        .68000

        .macro  shape turns,winds,untwists,major,minor,tube,rings,sides,hue
        .assert \major+\minor+\tube<=76,\rings<=MAX_RINGS,\sides<=MAX_SIDES
        dc.w    \turns,\winds,\untwists,\major<<SUBPIXEL_BITS,\minor<<SUBPIXEL_BITS,\tube<<SUBPIXEL_BITS
        dc.w    \rings,\sides,\hue<<8
        .endm

shapes: shape   2,3,2,42,19,12,37,7,$E9
        shape   1,0,0,50,0,24,22,12,$2A
        shape   3,2,1,44,17,8,42,6,$D3

MESH_BYTES      equ MAX_RINGS+1*RING_BYTES
        variables
meshes:         ds.b CHOICES*MESH_BYTES
        end_variables

make_shapes:
        lea     shapes,a2
        lea     meshes,a3
.shape: move.l  a3,a1
        moveq   #0,d7
.ring:  bsr.s   make_ring
        addq.w  #1,d7
        cmp.w   RINGS(a2),d7
        blo     .ring
        copy    (a3),(a1),RING_BYTES
        lea     MESH_BYTES(a3),a3
        lea     SHAPE_BYTES(a2),a2
        cmp.l   #CHOICES*SHAPE_BYTES+shapes,a2
        blo     .shape
        rts

; Gives in d0 the angle that is d0/`parts` of a turn.
        .macro  fraction_of_turn parts
        divu    \parts,d0
        clr.w   d0
        divu    \parts,d0
        .endm

; Gives in d0 the angle at ring d7 of something that goes round `turns` times along the tube.
        .macro  angle_along turns
        move.w  d7,d0
        mulu    \turns,d0
        fraction_of_turn RINGS(a2)
        .endm

        variables
turn_sine:      ds.w 2                  ; and cosine
wind_sine:      ds.w 1
wind_cosine:    ds.w 1
onwards:        ds.w 1                  ; the curve's speed round the hole,
around:         ds.w 1                  ; round the body,
speed:          ds.w 1                  ; and altogether
twist:          ds.w 1
        end_variables

; Writes ring d7 of the shape at a2 to a1. Its vectors are worked out in the directions outwards, onwards and
; along the torus's axis, in d2 to d4, and `put_vector` turns them to their place round the hole.
make_ring:
        angle_along TURNS(a2)
        bsr     sine_and_cosine
        movem.w d0-d1,turn_sine
        angle_along WINDS(a2)
        bsr     sine_and_cosine
        movem.w d0-d1,wind_sine
        move.w  d1,d2
        scale   MINOR_RADIUS(a2),d2     ; the centre
        add.w   MAJOR_RADIUS(a2),d2
        move.w  d0,d4
        scale   MINOR_RADIUS(a2),d4
        move.w  d2,d5
        mulu    TURNS(a2),d5
        move.w  MINOR_RADIUS(a2),d6
        mulu    WINDS(a2),d6
        movem.w d5-d6,onwards
        bsr     hypotenuse
        move.w  d5,speed
        moveq   #0,d3
        bsr     put_vector

        angle_along UNTWISTS(a2)
        move.w  d0,twist
        moveq   #1,d0
        fraction_of_turn SIDES(a2)
        add.w   twist,d0
        bsr.s   put_normal
        move.w  twist,d0

; Writes the normal that is square to the curve, at the angle d0 from the torus's own.
put_normal:
        bsr     sine_and_cosine
        move.w  around,d4
        muls    d0,d4
        divs    speed,d4
        ext.l   d4
        muls    onwards,d0
        divs    speed,d0
        neg.w   d0
        movem.w wind_sine,d2-d3
        exg     d2,d3
        bsr.s   rotate
        exg     d3,d4
put_vector:
        movem.w turn_sine,d0-d1
        bsr.s   rotate
        movem.l d2-d4,(a1)
        lea     3*4(a1),a1
        rts

; Turns (d2,d3) by the angle whose sine and cosine are d0 and d1. Changes d5 and d6.
rotate: move.w  d2,d5
        move.w  d3,d6
        scale   d1,d2
        scale   d0,d6
        sub.l   d6,d2
        scale   d1,d3
        scale   d0,d5
        add.l   d5,d3
        rts

; Gives in d5 the length of (d5,d6), by Newton's method from the sum. Changes d0, d1 and d6.
hypotenuse:
        move.w  d5,d0
        add.w   d6,d5
        mulu    d0,d0
        mulu    d6,d6
        add.l   d0,d6
        moveq   #3-1,d1
.better: move.l d6,d0
        divu    d5,d0
        add.w   d0,d5
        lsr.w   #1,d5
        dbra    d1,.better
        rts

; Points a2 at the chosen shape.
chosen_shape:
        move.w  shape_choice,d0
        mulu    #SHAPE_BYTES,d0
        lea     shapes,a2
        add.l   d0,a2
        rts

; Turns two rows of the job's matrix by the angle in d0.
        .macro  turn_rows first,second
        bsr     sine_and_cosine
        lea     next_job,a0
        moveq   #3-1,d7
.column\~: move.l \first*4(a0),d2
        move.l  \second*4(a0),d3
        bsr     rotate
        move.l  d2,\first*4(a0)
        move.l  d3,\second*4(a0)
        lea     3*4(a0),a0
        dbra    d7,.column\~
        .endm

; A pixel is narrower than it is tall on NTSC, and wider on PAL.
NTSC_STRETCH    equ ONE*108/100
PAL_STRETCH     equ ONE*90/100

; Writes the GPU's next job.
pose_shape:
        copy    .identity,next_job,9*4
        move.w  frames+2,d0
        mulu    #150,d0
        turn_rows 0,1
        sway    131,QUARTER_TURN*5/8
        add.w   yaw,d0
        turn_rows 0,2
        sway    89,QUARTER_TURN/2
        add.w   pitch,d0
        turn_rows 1,2
        move.w  #NTSC_STRETCH,d1
        tst.b   is_ntsc
        bne.s   .stretch
        move.w  #PAL_STRETCH,d1
.stretch: lea   next_job,a1
        .rept   3
        move.l  (a1),d0
        scale   d1,d0
        move.l  d0,(a1)
        lea     3*4(a1),a1
        .endr
        bsr     chosen_shape
        moveq   #1,d0
        fraction_of_turn SIDES(a2)
        bsr     sine_and_cosine
        move.w  d1,d4
        add.w   d4,d4
        move.w  shape_choice,d0
        mulu    #MESH_BYTES,d0
        add.l   #meshes,d0
        movem.w RINGS(a2),d1-d2
        move.w  TUBE_RADIUS(a2),d3
        move.w  HUE(a2),d5
        swap    d5
        clr.w   d5
        move.l  #VIEW_HEIGHT*VIEW_STRIDE,d6
        move.w  d1,d7
        addq.w  #1,d7
        divu    d7,d6
        addq.w  #1,d6
        ext.l   d6
        bset    #16,d6
        movem.l d0-d6,(a1)
        rts

.identity: dc.l ONE,0,0,0,ONE,0,0,0,ONE
