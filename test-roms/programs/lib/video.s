; A standard television picture, and macros that assemble objects.

; The middle and the size of the picture that Atari tells programs to use, in ticks and in half lines.
NTSC_HMID       equ 823
NTSC_WIDTH      equ 1409
NTSC_VMID       equ 266
NTSC_LINES      equ 241
PAL_HMID        equ 843
PAL_WIDTH       equ 1381
PAL_VMID        equ 322
PAL_LINES       equ 287

SCALED          equ 1                   ; A plain bitmap is type 0.
GPU_OBJECT      equ 2
BRANCH          equ 3
STOP_OBJECT     equ 4
STOP_INTERRUPTS equ 1<<3
YPOS_SHIFT      equ 3
HEIGHT_SHIFT    equ 14
XPOS_MASK       equ $FFF
DEPTH1          equ 0
DEPTH2          equ 1
DEPTH4          equ 2
DEPTH8          equ 3
DEPTH16         equ 4
DEPTH24         equ 5
; In the upper long of a bitmap's second phrase. A palette's first entry goes there times PALETTE.
PALETTE         equ 1<<5
REFLECT         equ 1<<13
RMW             equ 1<<14
TRANS           equ 1<<15
RELEASE         equ 1<<16
FIRSTPIX        equ 1<<17
; When a branch is taken
IF_ON_LINE      equ 0
IF_ABOVE        equ 1
IF_BELOW        equ 2
IF_FLAG         equ 3
SCALE_ONE       equ 1<<5

; Lists are assembled after `.org`, for the RAM that they are copied to. Each bitmap links to the next multiple
; of 32 bytes, which is the boundary that a scaled object needs.
        .macro  linked_phrase data,link,rest
        dc.l    (\data)<<8|((\link)>>11),(\link)>>3<<24|(\rest)
        .endm

; `y` is in half lines, `width` and `stride` are in phrases, and `pitch` is 1 if the phrases are contiguous.
; With `scales`, which is the third phrase's lower long, the object is a scaled one.
        .macro  bitmap_object data,x,y,height,depth,width,stride,pitch,flags,scales
        linked_phrase \data,*+32&~31,(\height)<<HEIGHT_SHIFT|((\y)<<YPOS_SHIFT)|(\?scales*SCALED)
        dc.l    (\flags)|((\width)>>4)
        dc.l    (\width)<<28|((\stride)<<18)|((\pitch)<<15)|((\depth)<<12)|((\x)&XPOS_MASK)
        .iif    \?scales,dc.l 0,\scales
        .qphrase
        .endm

        .macro  branch_object condition,y,link
        linked_phrase 0,\link,(\condition)<<14|((\y)<<YPOS_SHIFT)|BRANCH
        .endm

        .macro  stop_object flags
        dc.l    0,STOP_OBJECT|(\flags)
        .endm

        .macro  picture_registers middle,width,vertical_middle,lines
        move.w  #\middle-(\width/2)+4,HDB1
        move.w  #\middle-(\width/2)+4,HDB2
        move.w  #1<<SECOND_HALF_BIT|(\width/2-1),HDE
        move.w  #\vertical_middle-\lines,VDB
        move.w  #\vertical_middle+\lines|1,VI
        .endm

; Sets up a CRY picture, with the video interrupt below its last line. The list must stop on other lines.
start_video:
        tst.b   is_ntsc
        beq.s   .pal
        picture_registers NTSC_HMID,NTSC_WIDTH,NTSC_VMID,NTSC_LINES
        bra.s   .either
.pal:   picture_registers PAL_HMID,PAL_WIDTH,PAL_VMID,PAL_LINES
.either: move.w #-1,VDE
        move.l  #0,BORD1
        move.w  #0,BG
        move.w  #VIDEN|CRY16|CSYNC|BGEN|PWIDTH4,VMODE
        rts

; Shows the list at d1. OLP takes two writes, so they go in mid-line, when the object processor cannot start.
show_list:
        swap    d1
.first: move.w  HC,d0
        btst    #SECOND_HALF_BIT,d0
        bne     .first
.second: move.w HC,d0
        btst    #SECOND_HALF_BIT,d0
        beq     .second
        move.l  d1,OLP
        rts
