; The memory controller, by the manual's tables for MEMCON1 and MEMCON2. The blitter makes the accesses, since it
; goes as fast as memory lets it.

        .include "lib/start.s"
        .include "lib/timing.s"

MEMCON1_AT_START equ $1865
MEMCON2_AT_START equ $35CC
PHRASES         equ 2048
PAGE_CYCLE      equ 2

        variables
timer_in_ram:   ds.b 128
        ds.b    -*&$7FF
near:           ds.b PHRASES*8
far:            ds.b PHRASES*8
        end_variables

; Gives in d7 the time of a blit of PHRASES phrases with this speed, and this rate of refresh.
        .macro  time_blit source,command,speed_field,speed,refresh_rate
        move.l  #\source,A2_BASE
        move.l  #\command,d1
        move.w  #MEMCON1_AT_START&~\speed_field|(\speed_field/3*\speed),d2
        move.w  #MEMCON2_AT_START&~REFRATE|(\refresh_rate<<8),d3
        bsr     run_blit
        .endm

; Checks the ticks a phrase that d7 has more than d6. Refresh takes its share of those too.
        .macro  expect_extra ticks
        sub.l   d6,d7
        expect_within.l d7,#\ticks*PHRASES*97/100,#\ticks*PHRASES*108/100
        .endm

main:   expect.w MEMCON1,#MEMCON1_AT_START
        expect.w MEMCON2,#MEMCON2_AT_START
        copy    timer_image,timer_in_ram,timer_end-timer_in_ram
        set_stopwatch 2

map:    move.l  #$12345678,$280000      ; The DRAM has too few address lines to tell these apart.
        expect.l $080000,#$12345678
        move.b  #$AB,$080001
        expect.l $080000,#$12AB5678
        move.l  #0,CARTRIDGE+$400
        expect.l CARTRIDGE+$400,#$04040404
        move.w  #$1357,CLUT+$200+6      ; A write to either table goes to both.
        expect.w CLUT+6,#$1357

page_mode:
        time_blit 0,PATDSEL,DRAMSPEED,3,15
        expect_ticks d7,PHRASES*PAGE_CYCLE,12

; A refresh takes 3 ticks, after 2 of precharge. They come in eights, and then the row must be opened again.
refresh:
        time_blit far,SRCEN|LFU_S,DRAMSPEED,3,15
        move.l  d7,d6
        time_blit far,SRCEN|LFU_S,DRAMSPEED,3,1
        move.l  d7,d5
        sub.l   d6,d5
        mulu    #1024,d5
        divu    d7,d5
        expect_within.w d5,#8-1*3,#8-1*6                ; 8 refreshes in each 1,024 ticks, against 1

; Each phrase copied changes row twice, at the cost of a precharge and of RAS to CAS.
page_misses:
        expect_ticks d6,PAGE_CYCLE+2+1*2*PHRASES,25
        time_blit far,SRCEN|LFU_S,DRAMSPEED,2,15
        expect_extra 3+2-(2+1)*2
        time_blit far,SRCEN|LFU_S,DRAMSPEED,1,15
        expect_extra 4+3-(2+1)*2
        time_blit far,SRCEN|LFU_S,DRAMSPEED,0,15
        expect_extra 4+3-(2+1)*2

; A phrase is two cycles of a 32-bit cartridge.
cartridge:
        time_blit CARTRIDGE,SRCEN|LFU_S,ROMSPEED,3,15
        move.l  d7,d6
        expect_ticks d6,2*5+PAGE_CYCLE*PHRASES,50
        time_blit CARTRIDGE,SRCEN|LFU_S,ROMSPEED,2,15
        expect_extra 6-5*2
        time_blit CARTRIDGE,SRCEN|LFU_S,ROMSPEED,1,15
        expect_extra 8-5*2
        time_blit CARTRIDGE,SRCEN|LFU_S,ROMSPEED,0,15
        expect_extra 10-5*2

; The 68000 has half the system's clock. This MULU is 70 of its cycles, of which one is a fetch from the cartridge.
processor:
        moveq   #-1,d1
        start_stopwatch
        .rept   200
        mulu    d1,d0
        .endr
        stop_stopwatch
        expect_ticks d7,200*70*2,10
        rts

run_blit:
        move.l  #near,A1_BASE
        move.l  #PIXEL32,A1_FLAGS
        move.l  #PIXEL32,A2_FLAGS
        move.l  #0,A1_PIXEL
        move.l  #0,A2_PIXEL
        move.l  #1<<16|(PHRASES*2),B_COUNT
        jmp     timer_in_ram

; This runs from RAM, so that the cartridge's speed does not change its own time.
timer_image:
        .org    timer_in_ram
        move.w  d2,MEMCON1
        move.w  d3,MEMCON2
        start_stopwatch
        move.l  d1,B_CMD
        wait_for B_CMD,IDLE_BIT,ne
        stop_stopwatch
        move.w  #MEMCON1_AT_START,MEMCON1
        move.w  #MEMCON2_AT_START,MEMCON2
        rts
timer_end:
        .assert *-timer_in_ram<=128
        .68000
