; The video time base and Tom's timer, measured against Jerry's.

        .include "lib/start.s"
        .include "lib/timing.s"

; What the boot ROM sets: the ticks in a half line, and the half lines in a field.
NTSC_HALF_LINE  equ 845
NTSC_FIELD      equ 524
PAL_HALF_LINE   equ 851
PAL_FIELD       equ 624

        .macro  fields half_line,field
        expect_period \half_line*\field
        bsr     scan_counters
        expect.w d2,#\field-1
        expect_within.w d3,#\half_line-16,#\half_line-1
        move.w  #\field-1-2,VP
        expect_period \field-2*\half_line
        move.w  #\field,VP              ; Interlace. VI is compared once a line, so only every other field matches.
        expect_period \field+1*2*\half_line
        move.w  #\field-1,VP
        move.w  #800-1,HP
        expect_period 800*\field
        move.w  #\half_line-1,HP
        .endm

main:   set_stopwatch 20
        move.w  #101,VI
        listen  C_VIDENA,0
        tst.b   is_ntsc
        beq     .pal
        fields  NTSC_HALF_LINE,NTSC_FIELD
        bra     interrupt_line
.pal:   fields  PAL_HALF_LINE,PAL_FIELD

; The handler takes less than a half line.
        .macro  expect_line line
        move.w  #\line,VI
        bsr     acknowledge
        bsr     next_interrupt
        move.w  VC,d1
        move.w  d1,d0
        and.w   #FIELD-1,d0
        expect_within.w d0,#\line,#\line+1
        .endm
interrupt_line:
        expect_line 1
        expect_line 499
        expect_line 255
        move.w  d1,d2
        expect_line 255
        eor.w   d2,d1
        and.w   #FIELD,d1
        expect.w d1,#FIELD

latches:
        listen  0,0                     ; A source that is not enabled leaves no trace.
        move.w  #9,PIT0
        move.w  #99,PIT1
        bsr     scan_counters
        expect_pending INT1,C_ALL,0
        move.w  #C_VIDENA|C_PITENA,INT1
        bsr     scan_counters
        move.w  #0,PIT0
        expect_pending INT1,C_ALL,C_VIDENA|C_PITENA
        move.w  #C_PITENA<<8|C_VIDENA|C_PITENA,INT1
        expect_pending INT1,C_ALL,C_VIDENA
        bsr     scan_counters           ; A first divider of zero stops the timer.
        expect_pending INT1,C_ALL,C_VIDENA

        .macro  expect_timer first,second
        move.w  #\first,PIT0
        move.w  #\second,PIT1
        expect_period \first+1*(\second+1)
        .endm
timer:  listen  C_PITENA,0
        expect_timer 1,4999
        expect_timer 999,9
        expect_timer 65535,2
        listen  0,0
        rts

; Watches at least a whole field, and gives the highest VC in d2 and the highest HC in d3, without their top bits.
scan_counters:
        moveq   #0,d2
        moveq   #0,d3
        move.w  #4000,d4
.look:  move.w  VC,d0
        and.w   #FIELD-1,d0
        cmp.w   d2,d0
        bls.s   .across
        move.w  d0,d2
.across: move.w HC,d0
        and.w   #1<<SECOND_HALF_BIT-1,d0
        cmp.w   d3,d0
        bls.s   .next
        move.w  d0,d3
.next:  dbra    d4,.look
        rts
