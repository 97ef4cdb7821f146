; The 68000's game, which runs in RAM and plays one turn after another: actors move, look for their nearest
; neighbour, steer by it, and are sorted by depth. The first few are shown as sprites, and heard as voices.

ACTORS          equ 32
GAME_BYTES      equ 1024
PLACE_BITS      equ 6

        .abs    0
ACTOR_X:        ds.w 1                  ; in pixels, with PLACE_BITS of fraction
ACTOR_Y:        ds.w 1
ACTOR_HEADING:  ds.w 1
ACTOR_SPEED:    ds.w 1
ACTOR_TARGET:   ds.l 1
ACTOR_THINK:    ds.l 1                  ; the routine that steers it
ACTOR_BYTES     equ *
        .68000

        variables
turns_played:   ds.l 1
seed:           ds.w 1
actors:         ds.b ACTORS*ACTOR_BYTES
by_depth:       ds.l ACTORS
game:           ds.b GAME_BYTES
        end_variables

load_game:
        copy    game_image,game,GAME_BYTES
        clr.l   turns_played
        clr.l   pictures_drawn
        move.w  #1993,seed
        lea     actors,a2
        lea     by_depth,a3
        moveq   #ACTORS-1,d7
.actor: move.l  a2,(a3)+
        .rept   3
        jsr     random
        lsr.w   #3,d0
        move.w  d0,(a2)+
        .endr
        lsr.w   #5,d0
        add.w   #100,d0
        move.w  d0,(a2)+
        clr.l   (a2)+
        move.l  #wander,(a2)+
        dbra    d7,.actor
        rts

game_image:
        .org    game
play:   lea     actors,a2
        moveq   #ACTORS-1,d7
.actor: bsr     find_nearest
        move.l  ACTOR_THINK(a2),a0
        jsr     (a0)
        bsr     advance
        lea     ACTOR_BYTES(a2),a2
        dbra    d7,.actor
        bsr     sort_by_depth
        bsr     place_sprites
        addq.l  #1,turns_played
        bra     play

random: move.w  seed,d0
        mulu    #25173,d0
        add.w   #13849,d0
        move.w  d0,seed
        rts

; Leaves the distance in d2.
find_nearest:
        movem.w (a2),d3-d4
        move.w  #$7FFF,d2
        lea     actors,a0
        moveq   #ACTORS-1,d6
.other: cmp.l   a0,a2
        beq.s   .next
        move.w  (a0),d0
        sub.w   d3,d0
        bpl.s   .right
        neg.w   d0
.right: cmp.w   d2,d0
        bhs.s   .next
        move.w  ACTOR_Y(a0),d1
        sub.w   d4,d1
        bpl.s   .below
        neg.w   d1
.below: add.w   d1,d0
        cmp.w   d2,d0
        bhs.s   .next
        move.w  d0,d2
        move.l  a0,ACTOR_TARGET(a2)
.next:  lea     ACTOR_BYTES(a0),a0
        dbra    d6,.other
        rts

CROWDED         equ 24<<PLACE_BITS
wander: bsr     random
        asr.w   #4,d0
        add.w   d0,ACTOR_HEADING(a2)
        cmp.w   #CROWDED,d2
        bhs.s   .alone
        move.l  #flee,ACTOR_THINK(a2)
.alone: rts

; Turns away from the target, by the sign of a cross product.
flee:   cmp.w   #2*CROWDED,d2
        blo.s   .near
        move.l  #wander,ACTOR_THINK(a2)
.near:  move.l  ACTOR_TARGET(a2),a0
        sub.w   (a0),d3
        sub.w   ACTOR_Y(a0),d4
        move.w  ACTOR_HEADING(a2),d0
        jsr     sine_and_cosine
        muls    d0,d3
        muls    d1,d4
        move.w  #$1000,d0
        cmp.l   d3,d4
        bge.s   .turn
        neg.w   d0
.turn:  add.w   d0,ACTOR_HEADING(a2)
        rts

; Moves along one axis, and comes back in at the other edge.
        .macro  travel register,field,size
        scale   ACTOR_SPEED(a2),\register
        add.w   \field(a2),\register
        add.l   #\size<<PLACE_BITS,\register
        and.l   #$FFFF,\register
        divu    #\size<<PLACE_BITS,\register
        swap    \register
        move.w  \register,\field(a2)
        .endm

advance: move.w ACTOR_HEADING(a2),d0
        jsr     sine_and_cosine
        travel  d1,ACTOR_X,VIEW_WIDTH
        travel  d0,ACTOR_Y,VIEW_HEIGHT-SPRITE_SIZE
        rts

; By insertion.
sort_by_depth:
        lea     by_depth+4,a3
        moveq   #ACTORS-2,d7
.item:  move.l  a3,a1
        move.l  (a3)+,a2
        move.w  ACTOR_Y(a2),d0
.lower: move.l  -4(a1),a0
        cmp.w   ACTOR_Y(a0),d0
        bge.s   .placed
        move.l  a0,(a1)
        subq.l  #4,a1
        cmp.l   #by_depth,a1
        bhi     .lower
.placed: move.l a2,(a1)
        dbra    d7,.item
        rts

place_sprites:
        lea     actors,a2
        lea     first_sprite+MASTER,a0
        moveq   #SPRITES-1,d7
.sprite: movem.w (a2),d0-d1
        lsr.w   #PLACE_BITS,d0
        lsr.w   #PLACE_BITS,d1
        move.w  XPOS_WORD(a0),d2
        and.w   #~XPOS_MASK,d2
        or.w    d0,d2
        move.w  d2,XPOS_WORD(a0)
        move.w  d1,d0
        lsl.w   #YPOS_SHIFT+1,d0
        add.w   #TOP<<YPOS_SHIFT,d0
        move.w  6(a0),d2
        and.w   #~($7FF<<YPOS_SHIFT),d2
        or.w    d0,d2
        move.w  d2,6(a0)
        lsr.w   #2,d1                   ; Those that are scaled grow as they come down the screen.
        add.w   #SCALE_ONE/2,d1
        move.b  d1,SCALES_LONG+1(a0)
        move.b  d1,SCALES_LONG+2(a0)
        move.b  d1,SCALES_LONG+3(a0)
        lea     ACTOR_BYTES(a2),a2
        lea     OBJECT_BYTES(a0),a0
        dbra    d7,.sprite
        rts

; Points the object at the pixels at d0.
        .macro  set_data object
        lsl.l   #8,d0
        and.l   #$7FF,\object+MASTER
        or.l    d0,\object+MASTER
        .endm

vertical_blank:
        movem.l d0-d7/a0-a6,-(sp)
        move.l  shown_buffer,d0
        set_data view_object
        moveq   #8*15,d0
        and.l   frames,d0
        add.l   #sky,d0
        set_data sky_object
        copy    master_list,live_list,LIST_BYTES
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2

        addq.l  #1,frames
        move.l  frames,d0
        mulu    #150,d0
        jsr     sine_and_cosine
        ext.l   d0
        ext.l   d1
        move.l  frames,d2
        swap    d2
        movem.l d0-d2,camera
        lea     actors,a0
        lea     PLACE-1*4+voices,a1
        moveq   #VOICES-1,d7
.voice: move.l  (a0),d0
        lsr.l   #PLACE_BITS,d0
        and.w   #$FF,d0
        move.l  d0,(a1)
        lea     ACTOR_BYTES(a0),a0
        lea     VOICE_BYTES(a1),a1
        dbra    d7,.voice
        cmp.l   #JUDGED_FRAMES,frames
        bne.s   .played
        jsr     judge
.played: movem.l (sp)+,d0-d7/a0-a6
        rte
        .assert *-game<=GAME_BYTES
        .68000
