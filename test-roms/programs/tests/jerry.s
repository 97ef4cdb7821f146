; Jerry's timers, serial sound interface and interrupts, by the manual's chapter on Jerry.

        .include "lib/start.s"
        .include "lib/timing.s"

        .macro  expect_timer prescaler,divider
        move.w  #\prescaler,JPIT1
        move.w  #\divider,JPIT2
        expect_period \prescaler+1*(\divider+1)
        .endm

main:   set_stopwatch 4
        listen  C_JERENA,J_TIM1ENA
        expect_timer 1,2999
        expect_timer 2999,1
        expect_timer 299,499

; Both stages count down from what is written.
counters:
        move.w  #50000,JPIT1
        move.w  #1234,JPIT2
        expect.w JPIT2_READ,#1234
        expect_within.w JPIT1_READ,#50000-2000,#50000-100
        move.w  #999,JPIT1
        move.w  #1234,JPIT2
        start_stopwatch
        move.w  #2000,d0
        bsr     delay
        move.w  JPIT2_READ,d1
        stop_stopwatch
        divu    #1000,d7
        add.w   d7,d1
        expect_within.w d1,#1234-1,#1234+1

; The second timer is the stopwatch, so Tom's timer measures it: 20,000 ticks go ten times into 205,000.
second_timer:
        move.w  #199,JPIT3
        move.w  #99,JPIT4
        move.w  #999,PIT0
        move.w  #204,PIT1
        listen  C_JERENA,J_TIM2ENA
        move.w  #C_JERENA<<8|C_JERENA|C_PITENA,tom_sources
        bsr     acknowledge
        move.l  #.tally,TOM_VECTOR
.wait:  stop    #SR_UNMASKED
        bra     .wait
.tally: moveq   #C_PITENA,d0
        and.w   INT1,d0
        beq     count_interrupt
        addq.l  #6,sp
        move.w  #SR_MASKED,sr
        expect.l interrupts,#10
        move.w  #0,PIT0
        set_stopwatch 4

latches:
        move.w  #9,JPIT1
        move.w  #99,JPIT2
        listen  0,J_TIM1ENA             ; Without Tom's enable, the 68000 hears nothing.
        move.w  #SR_UNMASKED,sr
        move.w  #200,d0
        bsr     delay
        move.w  #SR_MASKED,sr
        expect.l interrupts,#0
        expect_pending J_INT,J_ALL,J_TIM1ENA
        expect_pending INT1,C_ALL,0
        move.w  #-1,JPIT1
        move.w  #J_TIM1ENA<<8|J_TIM1ENA,J_INT
        expect_pending J_INT,J_ALL,0

; A word is 16 cycles of the serial clock, which divides the system's by 2(SCLK+1).
        .macro  expect_serial divider,mode,words
        move.l  #\divider,SCLK
        move.l  #INTERNAL|WSEN|\mode,SMODE
        expect_period \divider+1*2*16*\words
        .endm

        .macro  expect_strobe level
        move.l  SSTAT,d0
        and.w   #1,d0
        expect.w d0,#\level
        .endm

serial: listen  C_JERENA,J_SYNENA
        expect_serial 255,RISING,2
        expect_strobe 1
        expect_serial 99,FALLING,2
        expect_strobe 0
        expect_serial 99,RISING|FALLING,1
        expect_serial 149,EVERYWORD,1
        move.l  #INTERNAL|WSEN,SMODE
        bsr     acknowledge
        move.w  #1000,d0
        bsr     delay
        expect_pending J_INT,J_ALL,0
        listen  0,0
        rts
