; The Jaguar CD: every call of its BIOS but CD_switch, the drive, subcode, sound and both kinds of save. It passes
; under Atari's developer BIOS too. After its verdict it plays the first track.

        .include "lib/start.s"
        .include "lib/timing.s"
        .include "tests/cd_disc.inc"
        .include "tests/cd_saves.s"

MILLISECOND     equ 26591
SECTOR_LONGS    equ SECTOR_BYTES/4
UNTOUCHED       equ $A5A5A5A5

        variables
toc_copy:       ds.b TOC_BYTES
subcode:        ds.b 12
        end_variables

main:   set_stopwatch 512
        expect.w BIOS_VER,#$0405

; A record has the track's number and start, then its session and length. The gap between sessions is 152 seconds.
contents:
        expect.l CD_toc,#$0104
        expect.b CD_toc+TOC_SESSIONS,#2
        expect.l CD_toc+8,#$01000200
        expect.l CD_toc+12,#$00000600
        expect.l CD_toc+16,#$02000800
        expect.l CD_toc+20,#$00000100
        expect.l CD_toc+24,#$03022900
        expect.b CD_toc+28,#1
        expect.b CD_toc+32,#DATA_TRACK
        expect.l CD_toc+36,#$01000215
        expect.l CD_toc+40,#0

; The drive waits just past this program, where the longs count up from 1.
unpause_reads_on:
        move.l  #1<<FROM_DRIVE_BIT,I2CNTRL
        moveq   #1,d0
        jsr     CD_upaus
        move.l  #1<<TO_FIFO_BIT|(1<<FROM_DRIVE_BIT),I2CNTRL
        move.w  #12*SECTOR_LONGS,d2
.long:  btst    #NOT_EMPTY_BIT,I2CNTRL+3
        beq     .long
        move.l  FIFO_DATA,d0
        dbra    d2,.long
        expect_within.l d0,#10*SECTOR_LONGS,#20000

; Replies take time, and two commands sent back to back get one each.
replies:
        jsr     CD_uread
        start_stopwatch
        move.w  #DO_SET_DAC|1,DS_DATA
        move.w  #DO_SET_MODE|$A,DS_DATA
        expect_pending BUTCH+2,1<<REPLY_BIT,0
        jsr     CD_ack
        expect.w d1,#DO_SET_DAC|1
        jsr     CD_ack
        expect.w d1,#IS_MODE<<8|$A
        expect.w err_flag,#1
        stop_stopwatch
        expect_within.l d7,#MILLISECOND,#5*MILLISECOND

        jsr     CD_setup
        moveq   #DOUBLE_SPEED|DATA_MODE,d0
        jsr     CD_mode
        expect.w d2,#IS_MODE<<8|$A
        lea     READER,a0
        jsr     CD_init
        expect.l a0,#READER+224
        bsr     start_gpu

; Data comes gradually, at 352,800 bytes a second, while the program runs at the far end of the area being filled.
STREAM_BYTES    equ 100000
streaming:
        bsr     spoil_buffer
        copy    time_stream,BUFFER+STREAM_BYTES-$100,time_stream_end-time_stream
        time_of DATA_TRACK
        lea     BUFFER,a0
        lea     BUFFER+STREAM_BYTES,a1
        jsr     CD_read
        expect.l a0,#BUFFER-4
        jsr     CD_ptr
        expect.l a0,#BUFFER-4
        jsr     BUFFER+STREAM_BYTES-$100
        expect_within.l d7,#198*MILLISECOND,#202*MILLISECOND
        lea     BUFFER+STREAM_BYTES,a1
        bsr     await_end
        expect.l a1,#0

; The header is two bytes into its sector, and comes out on a long.
alignment:
        expect.l BUFFER,#'ATRI'
        expect.l BUFFER+MARKER_BYTES,#'ATAR'
        expect.l BUFFER+MARKER_BYTES+28,#'TRI!'

; The read goes past its end with real data, by one batch more than it needs.
overrun:
        bsr     settle
        jsr     CD_ptr
        expect.l a0,#BUFFER+STREAM_BYTES+60
        expect_longs BUFFER+LEAD_BYTES,STREAM_BYTES+64-LEAD_BYTES/4,1
        expect.l BUFFER+STREAM_BYTES+64,#UNTOUCHED

; CD_initm's reader passes over a false marker, and stores what follows the true one.
markers:
        lea     READER,a0
        jsr     CD_initm
        expect.l a0,#READER+336
        bsr     spoil_buffer
        lea     BUFFER+10000,a1
        moveq   #0,d2
        bsr     read_from_marker
        expect.l a0,#READER
        bsr     await_end
        bsr     settle
        expect_longs BUFFER,10000/4,1
        jsr     CD_ptr
        expect.l a0,#BUFFER+10048

; A ring of 4 KB is filled round and round until the read is ended.
ring:   bsr     spoil_buffer
        lea     BUFFER+$10000,a1
        moveq   #12,d2
        bsr     read_from_marker
        moveq   #3-1,d3
.lap:   jsr     CD_ptr
        cmp.l   #BUFFER+$800,a0
        blo     .lap
.wrap:  jsr     CD_ptr
        cmp.l   #BUFFER+$800,a0
        bhs     .wrap
        dbra    d3,.lap
        jsr     CD_uread
        bsr     settle
        expect_longs BUFFER+$800,$800/4,2*$400+$201
        expect.l BUFFER+$1000,#UNTOUCHED
        jsr     CD_ptr
        expect_within.l a0,#BUFFER,#BUFFER+$100
        expect.l gpu_spoilt,#5*GPU_PATTERN

; CD_initf's reader, at single speed.
slow:   lea     READER,a0
        jsr     CD_initf
        moveq   #DATA_MODE,d0
        jsr     CD_mode
        time_of DATA_TRACK
        lea     BUFFER,a0
        lea     BUFFER+80000,a1
        jsr     CD_read
        bsr     time_stream
        expect_within.l d7,#398*MILLISECOND,#402*MILLISECOND
        bsr     settle
        expect_longs BUFFER+LEAD_BYTES,70000/4,1

; A read beyond the disc reports a fault, and a seek there an error.
faults: move.l  #70<<16,d0
        lea     BUFFER,a0
        lea     BUFFER+64,a1
        jsr     CD_read
        bsr     settle
        jsr     CD_ptr
        expect.l a1,#BUFFER-4
        bsr     settle
        jsr     CD_uread
        move.l  #1<<JUST_SEEK_BIT|(70<<16),d0
        jsr     CD_read
        jsr     CD_ack
        expect.w err_flag,#0

        .macro  expect_reply call,reply
        moveq   #1,d0
        moveq   #1,d1
        jsr     \call
        expect.w d1,#\reply
        expect.w err_flag,#1
        .endm

transport:
        expect_reply CD_stop,IS_STOPPED<<8
        expect_reply CD_spin,IS_FOUND<<8
        expect_reply CD_mute,DO_SET_VOLUME
        expect_reply CD_umute,DO_SET_VOLUME|$FF
        expect_reply CD_osamp,DO_SET_DAC|2
        expect_reply CD_paus,IS_FOUND<<8|$41
        moveq   #0,d0
        jsr     CD_upaus
        jsr     CD_ack
        expect.w d1,#IS_FOUND<<8|$42
        moveq   #0,d0
        jsr     CD_osamp

        lea     toc_copy,a0
        jsr     CD_getoc
        expect.w err_flag,#0
        lea     CD_toc,a1
        moveq   #(DATA_TRACK+2)*2-1,d2
.long:  move.l  (a1)+,d0
        move.l  (a0)+,d1
        expect.l d1,d0
        dbra    d2,.long

; The Q channel gives the track, the index, the time in the track and the time on the disc, in decimal.
subcodes:
        moveq   #0,d0
        jsr     CD_mode
        move.l  #1<<JUST_SEEK_BIT|$0314,d0
        jsr     CD_read
        start_stopwatch
.found: jsr     CD_ack
        cmp.w   #IS_FOUND<<8,d1
        bne     .found
        stop_stopwatch
        expect_within.l d7,#20*MILLISECOND,#100*MILLISECOND
        tst.l   SBCNTRL
.frame: btst    #NEW_FRAME_BIT-8,BUTCH+2
        beq     .frame
        lea     subcode,a0
        moveq   #$10,d2
.byte:  move.w  SUBDATA+2,d0
        cmp.b   d2,d0
        bne     .byte
        lsr.w   #8,d0
        move.b  d0,(a0)+
        addq.b  #1,d2
        cmp.b   #$10+12,d2
        blo     .byte
        expect.l subcode,#$01010100
        expect.l subcode+4,#$01200000
        expect.w subcode+8,#$0320

; Jerry follows the drive's clock, with an interrupt for each pair, or for each of its copies.
sound:  move.l  #WSEN|FALLING,SMODE
        moveq   #1,d0
        jsr     CD_jeri
        copy    dsp_image,D_RAM,dsp_image_end-dsp_image
        start_risc D_FLAGS,dsp_start
        moveq   #1,d0
        jsr     CD_osamp
        bsr     time_pairs
        expect_within.l d7,#49*MILLISECOND,#51*MILLISECOND
        moveq   #0,d0
        jsr     CD_osamp
        bsr     time_pairs
        expect_within.l d7,#99*MILLISECOND,#101*MILLISECOND
        move.w  #JOY_SOUND,JOYSTICK

        bsr     unit_eeprom
        bsr     memory_track
        time_of MUSIC_TRACK
        bset    #JUST_SEEK_BIT,d0
        jsr     CD_read
        jmp     CD_ack

; Gives in d7 the ticks that 4,410 of the DSP's interrupts take.
time_pairs:
        move.l  dsp_pairs,d0
        start_stopwatch
        add.l   #4410,d0
.poll:  cmp.l   dsp_pairs,d0
        bhi     .poll
        stop_stopwatch
        rts

; Gives in d7 the ticks that 70,560 bytes take to come. It runs anywhere.
time_stream:
.first: jsr     CD_ptr
        cmp.l   #BUFFER+1000,a0
        blo     .first
        start_stopwatch
.last:  jsr     CD_ptr
        cmp.l   #BUFFER+1000+70560,a0
        blo     .last
        stop_stopwatch
        rts
time_stream_end:

read_from_marker:
        time_of DATA_TRACK
        sub.w   #$100,d0                ; a second early
        move.b  #70,d0
        move.l  #'DATA',d1
        lea     BUFFER,a0
        jmp     CD_read

spoil_buffer:
        lea     BUFFER,a0
        move.w  #STREAM_BYTES+256/4-1,d0
        move.l  #UNTOUCHED,d1
.long:  move.l  d1,(a0)+
        dbra    d0,.long
        rts

; Some 50 ms
settle: move.w  #-1,d0
        bra     delay

        .long
dsp_image:
        .dsp
        .org    D_RAM
dsp_pairs:
        dcb.b   D_I2S_INTERRUPT*VECTOR_BYTES,0
        load    (r0),r2
        load    (r1),r3
        store   r3,(r0)                 ; The DAC's channels are the other way round from the drive's.
        store   r2,(r1)
        addq    #1,r5
        store   r5,(r4)
        return_from_interrupt D_FLAGS,D_I2S_INTERRUPT
dsp_start:
        movei   #R_DAC,r0
        movei   #L_DAC,r1
        movei   #dsp_pairs,r4
        moveq   #0,r5
        movei   #D_ENDRAM,r31
        poke    D_FLAGS,1<<(ENABLE_BIT+D_I2S_INTERRUPT)
.idle:  jr      .idle
        nop
        .long
        .68000
dsp_image_end:
