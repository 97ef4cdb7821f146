; The object processor, by the manual's "Object definitions". Each scene is drawn on four lines, and a GPU object
; at its end has the GPU copy the start of the line buffer.

        .include "lib/start.s"
        .include "lib/video.s"
        .include "lib/timing.s"
        .include "lib/cases.s"
        .include "lib/risc.inc"

TOP     equ     100                     ; in half lines
LINES   equ     4
PIXELS  equ     8
BACK    equ     $1111                   ; the background colour
P       equ     $C000                   ; the palette holds this plus the index
GPU_DATA equ    $1234<<16

        variables
empty_list:     ds.b 32
scene_list:     ds.b 256
line0:          ds.w PIXELS
line1:          ds.w PIXELS
line2:          ds.w PIXELS
line3:          ds.w PIXELS
        end_variables

        .macro  scene
        jsr     show_scene
        .org    scene_list
        branch_object IF_ABOVE,TOP,empty_list
        branch_object IF_BELOW,LINES-1*2+TOP,empty_list
        .endm

        .macro  end_scene
        dc.l    0,GPU_DATA|($7FF<<YPOS_SHIFT)|GPU_OBJECT
        stop_object 0
        end_case
        .endm

; An object of one phrase and one line.
        .macro  strip data,x,depth,flags
        bitmap_object \data,\x,TOP,1,\depth,1,1,1,\flags
        .endm

; Puts what follows on the boundary that a scaled object needs.
        .macro  skip_to_boundary
        branch_object IF_ON_LINE,$7FF,*+32&~31
        .qphrase
        .endm

        .phrase
words:  dc.w    $A1,$A2,$A3,$A4, $B1,$B2,$B3,$B4, $C1,$C2,$C3,$C4, $D1,$D2,$D3,$D4
holes:  dc.w    0,$E2,0,$E4
pairs:  dc.w    $A1,$A1,$A2,$A2, $A3,$A3,$A4,$A4
packed: dc.b    $1B,$E4,$00,$72,$04,$05,$06,$FF
bases:  dc.w    $8880,$88F0,$8810,$E280
offsets: dc.w   $1F10,$0020,$00E0,$3C00, 0,0,0,0

show_scene:
        lea     scene_list,a1
        bsr     copy_case
        bsr     acknowledge
        bsr     next_interrupt
        move.l  #scene_list,d1
        bsr     show_list
        bsr     next_interrupt
        move.l  #empty_list,d1
        bra     show_list

main:   move.l  #STOP_OBJECT,empty_list+4
        bsr     start_video
        move.w  #BACK,BG
        lea     CLUT,a0
        move.w  #P,d0
.colour: move.w d0,(a0)+
        addq.b  #1,d0
        bne     .colour
        copy    camera_image,G_RAM,camera_end-G_RAM
        start_risc G_FLAGS,G_RAM
        listen  C_VIDENA,0

places: scene
        bitmap_object words,1,TOP+2,2,DEPTH16,1,2,1,0
        end_scene
        expect_words line0,BACK,BACK,BACK,BACK,BACK,BACK,BACK,BACK
        expect_words line1,BACK,$A1,$A2,$A3,$A4,BACK,BACK,BACK
        expect_words line2,BACK,$C1,$C2,$C3,$C4,BACK,BACK,BACK
        expect_words line3,BACK,BACK,BACK,BACK,BACK,BACK,BACK,BACK
        expect.l scene_list+16,#2*16+words<<8|(scene_list+32>>11)       ; The address and height are written back.
        expect.l scene_list+20,#scene_list+32>>3<<24|(TOP+2<<YPOS_SHIFT)
        expect.l object_seen,#GPU_DATA>>16

        scene
        bitmap_object words,-3,TOP,1,DEPTH16,2,0,1,0
        bitmap_object words,0,TOP+2,1,DEPTH16,2,0,2,0                   ; pitches
        bitmap_object words,0,TOP+4,1,DEPTH16,2,0,0,0
        bitmap_object words,6,TOP+6,1,DEPTH16,1,0,1,REFLECT
        end_scene
        expect_words line0,$A4,$B1,$B2,$B3,$B4,BACK,BACK,BACK
        expect_words line1,$A1,$A2,$A3,$A4,$C1,$C2,$C3,$C4
        expect_words line2,$A1,$A2,$A3,$A4,$A1,$A2,$A3,$A4
        expect_words line3,BACK,BACK,BACK,$A4,$A3,$A2,$A1,BACK

depths: scene
        strip   packed,0,DEPTH1,$56*PALETTE
        bitmap_object packed,0,TOP+2,1,DEPTH2,1,0,1,$56*PALETTE
        bitmap_object packed,0,TOP+4,1,DEPTH4,1,0,1,$56*PALETTE
        bitmap_object packed,0,TOP+6,1,DEPTH8,1,0,1,$56*PALETTE
        end_scene
        expect_words line0,P+$56,P+$56,P+$56,P+$57,P+$57,P+$56,P+$57,P+$57
        expect_words line1,P+$54,P+$55,P+$56,P+$57,P+$57,P+$56,P+$55,P+$54
        expect_words line2,P+$51,P+$5B,P+$5E,P+$54,P+$50,P+$50,P+$57,P+$52
        expect_words line3,P+$1B,P+$E4,P+$00,P+$72,P+$04,P+$05,P+$06,P+$FF

        scene
        strip   words,0,DEPTH24,0
        bitmap_object packed,0,TOP+2,1,DEPTH1,1,0,1,8*FIRSTPIX
        bitmap_object packed,0,TOP+4,1,DEPTH4,1,0,1,$50*PALETTE|TRANS
        end_scene
        expect_words line0,$A1,$A2,$A3,$A4,BACK,BACK,BACK,BACK
        expect_words line1,P+1,P+1,P+1,P,P,P+1,P,P
        expect_words line2,P+$51,P+$5B,P+$5E,P+$54,BACK,BACK,P+$57,P+$52

layers: scene
        bitmap_object words,0,TOP,1,DEPTH16,2,0,1,0
        strip   holes,0,DEPTH16,TRANS
        strip   holes,4,DEPTH16,0
        bitmap_object bases,0,TOP+2,1,DEPTH16,1,0,1,0
        bitmap_object offsets,0,TOP+2,1,DEPTH16,2,0,1,RMW               ; Each field is signed, and saturates.
        end_scene
        expect_words line0,$A1,$E2,$A3,$E4,0,$E2,0,$E4
        expect_words line1,$9790,$88FF,$8800,$F080,BACK,BACK,BACK,BACK

scaling:
        scene
        skip_to_boundary
        bitmap_object words,0,TOP,2,DEPTH16,1,1,1,0,2*SCALE_ONE*$010101
        end_scene
        expect_words line0,$A1,$A1,$A2,$A2,$A3,$A3,$A4,$A4
        expect_words line1,$A1,$A1,$A2,$A2,$A3,$A3,$A4,$A4
        expect_words line2,$B1,$B1,$B2,$B2,$B3,$B3,$B4,$B4
        expect_words line3,$B1,$B1,$B2,$B2,$B3,$B3,$B4,$B4
        scene
        skip_to_boundary
        bitmap_object pairs,0,TOP,1,DEPTH16,2,0,1,0,SCALE_ONE*$010100+(SCALE_ONE/2)
        bitmap_object words,4,TOP,4,DEPTH16,1,1,1,0,SCALE_ONE<<16|(SCALE_ONE/2<<8)|SCALE_ONE
        end_scene
        expect_words line0,$A1,$A2,$A3,$A4,$A1,$A2,$A3,$A4
; By OB.NET a scaled object goes on while its height or its remainder is left, which makes one line more.
        expect_words line1,$A1,$A2,$A3,$A4,$C1,$C2,$C3,$C4
        expect.l line2,#BACK<<16|BACK

; Draws one pixel at `x` unless the branch is taken.
        .macro  unless condition,y,x
        branch_object \condition,\y,*+32
        branch_object IF_ON_LINE,0,0                                    ; never taken: it aligns the bitmap
        bitmap_object holes,\x-1,TOP,LINES,DEPTH16,1,0,1,TRANS
        .endm
branches:
        move.l  #1,flag_to_write
        scene
        skip_to_boundary
        unless  IF_ON_LINE,TOP+2,0
        unless  IF_ABOVE,TOP+4,1
        unless  IF_BELOW,TOP+4,4
        unless  IF_FLAG,0,5
        end_scene
        expect_words line0,$E2,BACK,$E4,BACK,$E2,$E2,$E4,$E4
        expect_words line1,BACK,BACK,BACK,BACK,$E2,BACK,$E4,BACK
        expect_words line2,$E2,$E2,$E4,$E4,$E2,BACK,$E4,BACK
        expect_words line3,$E2,$E2,$E4,$E4,BACK,BACK,BACK,BACK

stopping:
        listen  C_OPENA|C_VIDENA,0
        bsr     next_interrupt
        move.w  VC,d0                   ; A plain stop object interrupts nobody, so that was the video.
        and.w   #FIELD-1,d0
        expect_within.w d0,#NTSC_VMID+NTSC_LINES,#PAL_VMID+PAL_LINES+2
        move.l  #STOP_OBJECT|STOP_INTERRUPTS,empty_list+4
        set_stopwatch 2
        listen  C_OPENA,0
        bsr     measure_period
        expect_within.l d7,#2*845-JITTER,#2*851+JITTER
        listen  0,0
        rts

camera_image:
        .gpu
        .org    G_RAM
camera: movei   #.stack,r31
        movei   #G_FLAGS,r0
        movei   #1<<(ENABLE_BIT+G_OP_INTERRUPT),r1
        store   r1,(r0)
.idle:  jr      .idle
        nop
        ds.b    G_OP_INTERRUPT*VECTOR_BYTES+G_RAM-*

        movei   #VC,r0
        movei   #LBUF,r1
        loadw   (r0),r2
        movei   #line0-(TOP*PIXELS),r3
        shlq    #32-11,r2
        moveq   #PIXELS,r4
        shrq    #32-11+1,r2
        shlq    #4,r2
        add     r3,r2
.pixel: loadw   (r1),r0
        addq    #2,r1
        storew  r0,(r2)
        subq    #1,r4
        jr      ne,.pixel
        addqt   #2,r2
        movei   #OB0+2,r0               ; OB0 is the object's lowest word.
        movei   #.object_seen,r1
        loadw   (r0),r2
        store   r2,(r1)
        addq    #4,r1
        movei   #OBF,r0
        load    (r1),r2
        storew  r2,(r0)
        return_from_interrupt G_FLAGS,G_OP_INTERRUPT
        .long
        ds.l    1
.stack:
.object_seen:   dc.l 0
object_seen     equ .object_seen
flag_to_write:  dc.l 0
camera_end:
        .68000
