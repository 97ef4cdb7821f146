; What our BIOS runs when there is no game in the drive: a player for the first session of an audio CD.

        .include "lib/jaguar.inc"
        .include "lib/cd.inc"
        .include "lib/risc.inc"

LINES           equ 96
ROW_BYTES_SHOWN equ 40                  ; a bit for each pixel, and a byte for each character
PANEL_BYTES     equ LINES*ROW_BYTES_SHOWN
LIST_BYTES      equ 32+8
SKIP_FRAMES     equ 10*75

        .abs    $8000
object_list:    ds.b LIST_BYTES
panel:          ds.b PANEL_BYTES
row_text:       ds.b ROW_BYTES_SHOWN
position:       ds.l 1                  ; in frames
session_end:    ds.l 1
held:           ds.l 1                  ; the buttons at the last look
track:          ds.w 1
tracks:         ds.w 1
paused:         ds.w 1
is_ntsc:        ds.w 1
variables_end:
        .68000

start:  move.w  #SR_MASKED,sr
        lea     panel,a0
.zero:  clr.w   (a0)+
        cmp.l   #variables_end,a0
        blo     .zero
        btst    #NTSC_BIT,JOYBUTS+1
        sne     is_ntsc
        bsr     start_display
        move.w  #SR_UNMASKED,sr
        jsr     CD_setup
        moveq   #0,d0
        jsr     CD_mode
        bsr     start_sound
        bsr     count_tracks
        bsr     show_headings
        tst.w   tracks
        beq.s   .frame
        move.w  #1,track
        bsr     play_track
.frame: bsr     update
        stop    #SR_UNMASKED
        bra     .frame

        .include "lib/video.s"
        .include "lib/pad.s"
        .include "panel.s"

update: bsr     read_pads
        move.l  held,d7
        move.l  d0,held
        not.l   d7
        and.l   d0,d7                   ; newly pressed
        move.w  #DO_GET_STATUS,d0
        moveq   #IS_STATUS,d2
        bsr     ask
        lea     lid_text(pc),a0
        btst    #0,d1
        beq     show_notice
        lea     empty_text(pc),a0
        tst.w   tracks
        beq     show_notice
        bsr.s   follow
        bsr.s   obey
        bra     show_playing

; Finds where the head is. At the disc's end, or after the lid has stopped it, it waits at the first track.
follow: move.w  #DO_GET_TIME,d0
        moveq   #IS_TIME,d2
        bsr     ask
        moveq   #2-1,d3
        move.b  d1,d4
.part:  lsl.l   #8,d4
        jsr     CD_ack
        move.b  d1,d4
        dbra    d3,.part
        move.l  d4,d0
        bsr     frames_of
        move.l  d0,position
        move.l  d0,d3
        cmp.l   session_end,d3
        bhs.s   .over
        move.w  tracks,track
.track: bsr     track_start
        cmp.l   d0,d3
        bhs.s   .done
        subq.w  #1,track
        bne     .track
.over:  move.w  #1,track
        st      paused
        bsr     send_pause
        bra     play_track
.done:  rts

obey:   btst    #PAD_LEFT,d7
        bne.s   .back
        btst    #PAD_RIGHT,d7
        bne.s   .on
        move.l  #SKIP_FRAMES,d0
        btst    #PAD_C,d7
        bne.s   .skip
        neg.l   d0
        btst    #PAD_A,d7
        bne.s   .skip
        and.l   #1<<PAD_B|(1<<PAD_PAUSE),d7
        beq.s   .done
        not.b   paused
        bra.s   send_pause
.on:    move.w  track,d0
        cmp.w   tracks,d0
        bhs.s   .done
        addq.w  #1,track
        bra.s   play_track
.back:  bsr     track_start             ; In its first two seconds, to the track before.
        add.l   #2*75,d0
        cmp.l   position,d0
        blo.s   play_track
        cmp.w   #1,track
        beq.s   play_track
        subq.w  #1,track
        bra.s   play_track
.skip:  add.l   position,d0
        cmp.l   session_end,d0
        bge.s   .done
        move.l  d0,d3
        moveq   #1,d0
        bsr     start_of
        cmp.l   d0,d3
        blt.s   play_from
        move.l  d3,d0
        bra.s   play_from
.done:  rts

send_pause:
        move.w  #DO_UNPAUSE,d0
        tst.b   paused
        beq.s   .send
        move.w  #DO_PAUSE,d0
.send:  moveq   #IS_FOUND,d2
        bra.s   ask

play_track:
        bsr.s   track_start
play_from:
        move.l  d0,position
        divu    #75,d0
        move.l  d0,d1
        swap    d1
        and.l   #$FFFF,d0
        divu    #60,d0
        swap    d0
        lsl.w   #8,d0
        move.b  d1,d0
        bset    #JUST_SEEK_BIT,d0
        jsr     CD_read
        jmp     CD_ack

; Sends the command in d0, and gives in d1 the reply whose code is in d2, or an error.
ask:    move.w  d0,DS_DATA
.reply: jsr     CD_ack
        tst.w   err_flag
        beq.s   .done
        move.w  d1,-(sp)
        cmp.b   (sp)+,d2
        bne     .reply
.done:  rts

; Each gives a frame in d0, and changes d1 and a0. The second takes a track in d0, and the third a time code.
track_start:
        move.w  track,d0
start_of:
        bsr.s   record_of
        move.l  (a0),d0
frames_of:
        move.l  d0,-(sp)
        moveq   #0,d0
        moveq   #0,d1
        move.b  1(sp),d0
        mulu    #60,d0
        move.b  2(sp),d1
        add.w   d1,d0
        mulu    #75,d0
        move.b  3(sp),d1
        add.l   d1,d0
        addq.l  #4,sp
        rts

record_of:
        lsl.w   #3,d0
        lea     CD_toc,a0
        add.w   d0,a0
        rts

; Counts the first session's tracks, and finds its end.
count_tracks:
        lea     CD_toc+RECORD_BYTES,a1
.track: tst.b   (a1)
        beq.s   .done
        tst.b   TRACK_SESSION(a1)
        bne.s   .done
        addq.w  #1,tracks
        move.l  (a1)+,d0
        bsr     frames_of
        move.l  d0,session_end
        move.l  (a1)+,d0
        bsr     frames_of
        add.l   d0,session_end
        bra     .track
.done:  rts

start_sound:
        lea     dsp_image(pc),a0
        lea     D_RAM,a1
        moveq   #dsp_image_end-dsp_image/4-1,d0
.long:  move.l  (a0)+,(a1)+
        dbra    d0,.long
        move.l  #WSEN|FALLING,SMODE
        move.l  #dsp_start,D_FLAGS+RISC_PC
        move.l  #RISCGO,D_CTRL
        moveq   #1,d0
        jmp     CD_jeri

; Each pair that comes in is sent straight out.
        .long
dsp_image:
        .dsp
        .org    D_RAM
        dcb.b   D_I2S_INTERRUPT*VECTOR_BYTES,0
        load    (r0),r2
        load    (r1),r3
        store   r3,(r0)                 ; The DAC's channels are the other way round from the drive's.
        store   r2,(r1)
        return_from_interrupt D_FLAGS,D_I2S_INTERRUPT
dsp_start:
        movei   #R_DAC,r0
        movei   #L_DAC,r1
        movei   #D_ENDRAM,r31
        poke    D_FLAGS,1<<(ENABLE_BIT+D_I2S_INTERRUPT)
.idle:  jr      .idle
        nop
        .long
        .68000
dsp_image_end:
