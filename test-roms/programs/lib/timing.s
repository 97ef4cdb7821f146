; Measures time with Jerry's second timer, and waits for interrupts.

        variables
ticks_per_count: ds.w 1
tom_sources:    ds.w 1                  ; what to write to INT1 and J_INT after each interrupt
jerry_sources:  ds.w 1
interrupts:     ds.l 1                  ; how many have come
        end_variables

; The stopwatch can measure 65,535 counts of this many ticks.
        .macro  set_stopwatch resolution
        move.w  #\resolution,ticks_per_count
        move.w  #\resolution-1,JPIT3
        move.w  #-1,JPIT4
        .endm

        .macro  start_stopwatch
        move.w  JPIT4_READ,d7
        .endm

; Gives in d7 the ticks since `start_stopwatch`.
        .macro  stop_stopwatch
        sub.w   JPIT4_READ,d7
        mulu    ticks_per_count,d7
        .endm

; For a time that refresh, the object processor and the measuring itself can only make longer.
        .macro  expect_ticks got,ticks,percent_more
        expect_within.l \got,#\ticks,#(\ticks)*(100+\percent_more)/100
        .endm

; Enables these of Tom's and of Jerry's interrupts, and forgets any that are pending.
        .macro  listen tom,jerry
        move.w  #C_ALL<<8|(\tom),tom_sources
        move.w  #J_ALL<<8|(\jerry),jerry_sources
        move.l  #count_interrupt,TOM_VECTOR
        clr.l   interrupts
        bsr     acknowledge
        .endm

        .macro  expect_pending register,all,sources
        move.w  \register,d0
        and.w   #\all,d0
        expect.w d0,#\sources
        .endm

count_interrupt:
        addq.l  #1,interrupts
        bsr.s   acknowledge
        rte

acknowledge:
        move.w  jerry_sources,J_INT
        move.w  tom_sources,INT1
        move.w  d0,INT2
        rts

next_interrupt:
        stop    #SR_UNMASKED
        move.w  #SR_MASKED,sr
        rts

; Checks the time from one interrupt to the next. A burst of refresh can delay either.
JITTER          equ 80
        .macro  expect_period ticks
        bsr     measure_period
        expect_within.l d7,#(\ticks)-JITTER,#(\ticks)+JITTER
        .endm

measure_period:
        bsr     next_interrupt          ; This one may have been pending for a while.
        bsr     next_interrupt
        start_stopwatch
        bsr     next_interrupt
        stop_stopwatch
        rts

; Spins for at least d0 times 20 ticks.
delay:  dbra    d0,delay
        rts
