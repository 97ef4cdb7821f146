; The GPU's kernel. It draws one picture after another into three buffers, by running four overlays that the
; blitter loads from main RAM. Whenever it has to wait for the blitter, it moves the waves of the mesh on.

VIEW_PITCH      equ 2                   ; Each phrase of pixels is followed by one of their nearness.
VIEW_ROW_BYTES  equ VIEW_WIDTH*2*VIEW_PITCH
BUFFER_BYTES    equ VIEW_ROW_BYTES*VIEW_HEIGHT
VIEW_WINDOW     equ PIXEL16|WID320|PITCH2|ZOFFS1
WID64           equ %011000<<9
WIDE_WRITES     equ $8000               ; Local RAM takes whole longs this far above its address.
MESH_SIDE       equ 11
MESH_VERTICES   equ MESH_SIDE*MESH_SIDE
EDGE_BITS       equ 6
OVERLAY_BYTES   equ 768

        variables
camera:         ds.l 3                  ; the sine and cosine of its heading, and how far it has gone
shown_buffer:   ds.l 1
pictures_drawn: ds.l 1
        .phrase
overlays:       ds.b 4*OVERLAY_BYTES
buffers:        ds.b 3*BUFFER_BYTES
        end_variables

start_renderer:
        copy    kernel_image,G_RAM,kernel_end-G_RAM
        copy    floor_image,overlays,OVERLAY_BYTES
        copy    walls_image,OVERLAY_BYTES+overlays,OVERLAY_BYTES
        copy    transform_image,2*OVERLAY_BYTES+overlays,OVERLAY_BYTES
        copy    mesh_image,3*OVERLAY_BYTES+overlays,OVERLAY_BYTES
        lea     waves,a0
        moveq   #0,d2
.wave:  move.w  d2,d0
        mulu    #$10000/13,d0
        bsr     sine_and_cosine
        swap    d0
        move.w  d1,d0
        move.l  d0,(a0)+
        addq.w  #1,d2
        cmp.w   #MESH_VERTICES,d2
        blo     .wave
        move.l  #buffers,shown_buffer
        move.l  #0,A1_CLIP
        move.l  #0,B_ZINC
        start_risc G_FLAGS,next_picture
        rts

        .long
kernel_image:
        .gpu
        .org    G_RAM

; r14 reaches the blitter's registers from A1_BASE to B_IINC. Overlays may use r0 to r13 and r15 to r19.
BLITTER         equ A1_BASE-4
buffer          equr r31
overlay_at      equr r30
status_address  equr r29
wait_address    equr r28
return_address  equr r27
scratch         equr r26
wave_at         equr r25
waves_top       equr r24
heading_sine    equr r21
heading_cosine  equr r20

        .macro  blitter_store register,address
        store   \register,(r14+\address-BLITTER/4)
        .endm

        .macro  blitter_set value,address
        movei   #\value,scratch
        blitter_store scratch,\address
        .endm

        .macro  await_blitter
        move    pc,return_address
        jump    (wait_address)
        addqt   #6,return_address
        .endm

        .macro  go condition,target
        movei   #\target,scratch
        jump    \condition,(scratch)
        nop
        .endm

        .macro  begin_overlay
        .gpu
        .org    overlay
        .endm

        .macro  end_overlay
        go      t,next_overlay
        .assert *-overlay<=OVERLAY_BYTES
        .68000
        .long
        .endm

; Each wave is a height in its upper word and a speed in its lower.
wait:
.height         equr r23
.speed          equr r22
        load    (status_address),scratch
        btst    #IDLE_BIT,scratch
        jump    ne,(return_address)
        nop
        load    (wave_at),.height
        move    .height,.speed
        sharq   #16,.height
        shlq    #16,.speed
        move    .height,scratch
        sharq   #16,.speed
        sharq   #8,scratch
        sub     scratch,.speed
        move    .speed,scratch
        shlq    #16,.speed
        sharq   #8,scratch
        shrq    #16,.speed
        add     scratch,.height
        shlq    #16,.height
        or      .speed,.height
        store   .height,(wave_at)
        addq    #4,wave_at
        cmp     waves_top,wave_at
        jump    ne,(wait_address)
        nop
        movei   #waves,wave_at
        jump    (wait_address)
        nop

next_picture:
        movei   #BLITTER,r14
        movei   #B_CMD,status_address
        movei   #wait,wait_address
        movei   #waves,wave_at
        movei   #MESH_VERTICES*4+waves,waves_top
        movei   #shown_buffer,r0
        load    (r0),buffer
        movei   #BUFFER_BYTES,r1
        movei   #3*BUFFER_BYTES+buffers,r2
        add     r1,buffer
        cmp     r2,buffer
        jr      ne,.chosen
        nop
        movei   #buffers,buffer
.chosen: movei  #camera,r0
        load    (r0),heading_sine
        addq    #4,r0
        load    (r0),heading_cosine
        movei   #overlays,overlay_at
        blitter_store buffer,A1_BASE
        blitter_set PIXEL32|WID320,A1_FLAGS
        blitter_set 0,A1_PIXEL
        blitter_set 1<<16|(-VIEW_WIDTH&$FFFF),A1_STEP
        blitter_set VIEW_HEIGHT<<16|VIEW_WIDTH,B_COUNT
        blitter_set LFU_ZERO|UPDA1,B_CMD

next_overlay:
        await_blitter
        movei   #4*OVERLAY_BYTES+overlays,r0
        cmp     r0,overlay_at
        go      eq,.finished
        blitter_set overlay+WIDE_WRITES,A1_BASE
        blitter_store overlay_at,A2_BASE
        blitter_set PIXEL32|WID320,A1_FLAGS
        blitter_store scratch,A2_FLAGS
        blitter_set 0,A1_PIXEL
        blitter_store scratch,A2_PIXEL
        blitter_set 1<<16|(OVERLAY_BYTES/4),B_COUNT
        blitter_set SRCEN|LFU_S,B_CMD
        movei   #OVERLAY_BYTES,r0
        add     r0,overlay_at
        await_blitter
        go      t,overlay

.finished:
        movei   #shown_buffer,r0
        store   buffer,(r0)
        addq    #pictures_drawn-shown_buffer,r0
        load    (r0),r1
        addq    #1,r1
        store   r1,(r0)
        go      t,next_picture
        .phrase
kernel_end:

        .abs    *
overlay:        ds.b OVERLAY_BYTES
waves:          ds.l MESH_VERTICES
vertices:       ds.l 2*MESH_VERTICES    ; X over intensity, as the edge tables have them; nearness over Y
left_edge:      ds.l 1<<EDGE_BITS
right_edge:     ds.l 1<<EDGE_BITS
        .assert *<=G_ENDRAM
        .68000

        .include "saturated/textures.s"
        .include "saturated/mesh.s"
