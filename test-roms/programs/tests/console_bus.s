; How the 68000, the blitter, the DSP and the object processor share the bus, against a console. The figures are the
; column `real` of results/comparison.txt in slaapliedje/jaguar-hw-probe, and each check has the name of its row.
; Times are in that probe's counts, of two ticks.
;
; The probe is compiled C in main RAM, and its figures include that code's time. So what is timed here runs from
; main RAM too, with its variables in another DRAM row, and a blit is a call with its arguments on the stack.

        .include "lib/start.s"
        .include "lib/console.s"

WIDTH           equ 320
HEIGHT          equ 200
PHRASES         equ WIDTH/8
LEFT            equ 16
TOP             equ 66                  ; in half lines
LIST_BYTES      equ 72
FILL_FRAMES     equ 16
LOOP_FRAMES     equ 4                   ; The probe takes the mean of 16.
SOUND_DIVIDER   equ 25                  ; 266 interrupts a frame
LOADS           equ 8

        variables
list:           ds.b LIST_BYTES
list_source:    ds.l 1
frames:         ds.l 1
unhindered_loops: ds.l 1
        ds.b    -*&(ROW_BYTES-1)
timed_code:     ds.b ROW_BYTES
dsp_target:     ds.b ROW_BYTES
shown:          ds.b WIDTH*HEIGHT
hidden:         ds.b WIDTH*HEIGHT
        end_variables

; What the DSP measures. Only the differences of the first two mean anything.
        .abs    D_RAM+$400
load_counts:    ds.l 1
load_bursts:    ds.l 1
shortest_period: ds.l 1
        .68000
LOAD_BURSTS     equ load_bursts-load_counts/4           ; as indices from r14
SHORTEST_PERIOD equ shortest_period-load_counts/4

; Checks how many loops fewer d7 has than there were with no bitmap.
        .macro  expect_fall loops
        sub.l   unhindered_loops,d7
        neg.l   d7
        expect_console d7,\loops
        .endm

main:   copy    timed_image,timed_code,timed_end-timed_code
        copy    dsp_image,D_RAM,dsp_end-D_RAM
        copy    no_bitmap,list,LIST_BYTES
        move.l  #one_bitmap,list_source
        set_stopwatch 2
        move.l  #list,d1
        bsr     start_ntsc_raster
        move.l  #next_frame,TOM_VECTOR
        move.w  #C_ALL<<8|C_VIDENA,INT1
        move.w  #SR_UNMASKED,sr

; The probe's fill "under two bitmaps" starts at the video interrupt and is over before the picture begins. Its
; copy starts at no set time, and is slow enough to have fallen within the picture. Its other fill is left out,
; because its 6,565 does not say where the beam was (docs/accuracy.md).
blits:  jsr     await_frame
        jsr     time_fill
        expect_console d7,5591          ; blit fill, 2-bitmap OP load
.blank: move.w  VC,d0
        and.w   #FIELD-1,d0
        cmp.w   #TOP,d0
        bne     .blank
        jsr     time_copy
        expect_console d7,26424         ; blit copy 320x100

        start_risc D_FLAGS,dsp_start

        lea     no_bitmap,a0
        lea     count_loops,a2
        bsr     measure
        expect_console d7,3389          ; [no bitmap] 68K loops/frame
        expect_console d6,70            ; 8 DRAM loads, avg
        expect_console shortest_period,810      ; period min
        move.l  d7,unhindered_loops

        lea     one_bitmap,a0
        bsr     measure
        expect_console d7,3090          ; [1 bitmap] 68K loops/frame
        expect_console d6,76            ; 8 DRAM loads, avg
        expect_console shortest_period,725      ; period min
        expect_fall 3389-3090

        lea     two_bitmaps,a0
        bsr     measure
        expect_console d7,2786          ; [2 bitmaps] 68K loops/frame
        expect_console d6,82            ; 8 DRAM loads, avg
        expect_console shortest_period,639      ; period min
        expect_fall 3389-2786

        lea     one_bitmap,a0
        lea     count_fills,a2
        bsr     measure
        expect_console d7,299           ; [blitter] fills in 16 frames
        expect_console d6,69            ; 8 DRAM loads, avg
        expect_console shortest_period,722      ; period min
        rts

; Shows the list at a0, and from the next frame runs the routine at a2, which counts in d7. Gives in d6 the mean
; time of the DSP's bursts meanwhile, rounded down as the probe does.
measure:
        move.l  a0,list_source
        jsr     await_frame
        move.l  load_counts,d6
        move.l  load_bursts,d4
        move.l  #-1,shortest_period
        jsr     (a2)
        sub.l   load_counts,d6
        sub.l   load_bursts,d4
        neg.l   d6
        neg.l   d4
        divu    d4,d6
        ext.l   d6
        rts

; Stacked 8-bit bitmaps, all of the same pixels.
        .macro  object_list bitmaps
        .org    list
        branch_object IF_BELOW,NTSC_VMID+NTSC_LINES,list+LIST_BYTES-8
        branch_object IF_ABOVE,NTSC_VMID-NTSC_LINES,list+LIST_BYTES-8
        .rept   \bitmaps
        bitmap_object shown,LEFT,TOP,HEIGHT,DEPTH8,PHRASES,PHRASES,1,0
        .endr
        .rept   list+LIST_BYTES-*/8
        stop_object 0
        .endr
        .68000
        .endm

no_bitmap:      object_list 0
one_bitmap:     object_list 1
two_bitmaps:    object_list 2

; The arguments of `fill_rectangle` and `copy_rows`, from their frame pointer
        .abs    8
target:         ds.l 1
source:                                 ; for a copy, in the place of target_x
target_x:       ds.l 1
target_y:       ds.l 1
rows:           ds.l 1
copy_arguments_end:
columns:        ds.l 1
colour:         ds.l 1
fill_arguments_end:
        .68000

        .macro  fill_hidden height
        move.l  d7,-(sp)
        pea     WIDTH.w
        pea     \height.w
        clr.l   -(sp)
        clr.l   -(sp)
        pea     hidden
        jsr     fill_rectangle
        lea     fill_arguments_end-target(sp),sp
        .endm

timed_image:
        .org    timed_code
next_frame:
        movem.l d0/a0-a1,-(sp)
        move.l  list_source,a0
        lea     list,a1
        moveq   #LIST_BYTES/4-1,d0
.long:  move.l  (a0)+,(a1)+
        dbra    d0,.long
        addq.l  #1,frames
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2
        movem.l (sp)+,d0/a0-a1
        rte

; Also adds to d7 the laps of its loop, which takes 44 clocks without wait states. So does the probe's: an
; emulator that has none gives it 5,028 a frame.
await_frame:
        move.l  frames,d1
.lap:   addq.l  #1,d7
        move.l  frames,d0
        cmp.l   d1,d0
        beq     .lap
        rts

count_loops:
        moveq   #0,d7
        moveq   #LOOP_FRAMES-1,d3
.frame: bsr     await_frame
        dbra    d3,.frame
        divu    #LOOP_FRAMES,d7
        ext.l   d7
        rts

count_fills:
        moveq   #0,d7
        move.l  frames,d3
.fill:  fill_hidden HEIGHT
        addq.l  #1,d7
        move.l  frames,d0
        sub.l   d3,d0
        cmp.l   #FILL_FRAMES,d0
        blo     .fill
        rts

        .macro  counts_since_start
        sub.w   JPIT4_READ,d7
        and.l   #$FFFF,d7
        .endm

time_fill:
        start_stopwatch
        fill_hidden HEIGHT/2
        counts_since_start
        rts

time_copy:
        start_stopwatch
        pea     HEIGHT/2.w
        clr.l   -(sp)
        pea     HEIGHT/2*WIDTH+hidden
        pea     hidden
        jsr     copy_rows
        lea     copy_arguments_end-target(sp),sp
        counts_since_start
        rts

await_blitter:
        link    a6,#0
        wait_for B_CMD,IDLE_BIT,ne
        unlk    a6
        rts

; Writes a blitter register from two operands, a long for its upper half and a word for its lower.
        .macro  write_pair register,upper,lower
        move.l  \upper,d0
        swap    d0
        move.w  \lower,d0
        move.l  d0,\register
        .endm

; Fills by phrases if the rectangle's edges allow it.
fill_rectangle:
        link    a6,#0
        movem.l d2-d6,-(sp)
        move.l  target_x(a6),d2
        move.l  columns(a6),d3
        moveq   #0,d4
        move.b  colour+3(a6),d4
        move.l  d4,d0
        lsl.l   #8,d0
        add.l   d0,d4
        move.w  d4,d0
        swap    d4
        move.w  d0,d4
        move.l  #PIXEL8|WID320,d5
        move.l  d2,d0
        or.l    d3,d0
        and.w   #7,d0
        beq.s   .phrases
        or.l    #XADDPIX,d5
.phrases: jsr   await_blitter
        move.l  target(a6),A1_BASE
        move.l  d5,A1_FLAGS
        move.l  #0,A1_CLIP
        write_pair A1_PIXEL,target_y(a6),d2
        move.w  d3,d6
        neg.w   d6
        write_pair A1_STEP,#1,d6
        move.l  d4,B_PATD
        move.l  d4,B_PATD+4
        write_pair B_COUNT,rows(a6),d3
        move.l  #PATDSEL|UPDA1,B_CMD
        jsr     await_blitter
        movem.l (sp)+,d2-d6
        unlk    a6
        rts

copy_rows:
        link    a6,#0
        jsr     await_blitter
        move.l  target(a6),A1_BASE
        move.l  source(a6),A2_BASE
        move.l  #PIXEL8|WID320,A1_FLAGS
        move.l  #PIXEL8|WID320,A2_FLAGS
        move.l  #0,A1_CLIP
        write_pair A1_PIXEL,target_y(a6),#0
        move.l  #0,A2_PIXEL
        move.l  #1<<16|(-WIDTH&$FFFF),A1_STEP
        move.l  #1<<16|(-WIDTH&$FFFF),A2_STEP
        write_pair B_COUNT,rows(a6),#WIDTH
        move.l  #SRCEN|UPDA1|UPDA2|LFU_S,B_CMD
        jsr     await_blitter
        unlk    a6
        rts
timed_end:
        .assert *-timed_code<=ROW_BYTES
        .68000

; At every sample the DSP reads Jerry's timer, which needs the bus, and then times a burst of loads from main RAM.
timer           equr r10
burst_address   equr r11
next_load       equr r12
last_entry      equr r13
dsp_image:
        .dsp
        .org    D_RAM
        ds.b    D_I2S_INTERRUPT*VECTOR_BYTES
        loadw   (timer),r0
        load    (r14+SHORTEST_PERIOD),r4
        sub     r0,last_entry
        shlq    #16,last_entry
        shrq    #16,last_entry
        cmp     r4,last_entry
        jr      cc,.burst
        nop
        store   last_entry,(r14+SHORTEST_PERIOD)
.burst: move    r0,last_entry
        load    (r14),r4
        load    (r14+LOAD_BURSTS),r5
        addq    #1,r5
        loadw   (timer),r0
        movei   #.load,next_load
        moveq   #LOADS,r1
.load:  load    (burst_address),r2
        subq    #1,r1
        jump    ne,(next_load)
        nop
        or      r2,r2
        loadw   (timer),r3
        sub     r3,r0
        shlq    #16,r0
        shrq    #16,r0
        add     r0,r4
        store   r4,(r14)
        store   r5,(r14+LOAD_BURSTS)
        return_from_interrupt D_FLAGS,D_I2S_INTERRUPT

dsp_start:
        movei   #D_ENDRAM,r31
        movei   #JPIT4_READ,timer
        movei   #dsp_target,burst_address
        movei   #load_counts,r14
        poke    SCLK,SOUND_DIVIDER
        poke    SMODE,INTERNAL|WSEN|RISING
        poke    D_FLAGS,1<<(ENABLE_BIT+D_I2S_INTERRUPT)
.idle:  jr      .idle
        nop
dsp_end:
        .68000
