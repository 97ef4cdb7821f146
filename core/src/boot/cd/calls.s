; The calls of the Jaguar CD's BIOS, by Atari's manual.
;
; Games also lean on what the manual leaves out, so these do as revision 4.05 is seen to: which address registers a
; call moves, which replies it leaves unread, the sense of err_flag, and where a read's state is kept.

        .include "lib/jaguar.inc"
        .include "lib/cd.inc"

        .macro  entry address,routine
        .assert *=\address
        jmp     \routine
        .endm

        .assert *=CD_init
        bra.w   init
        dc.w    $0405                   ; BIOS_VER
        entry   CD_mode,mode
        entry   CD_ack,ack
        entry   CD_jeri,jeri
        entry   CD_spin,spin
        entry   CD_stop,stop_disc
        entry   CD_mute,mute
        entry   CD_umute,unmute
        entry   CD_paus,pause
        entry   CD_upaus,unpause
        entry   CD_read,read
        entry   CD_uread,end_read
        entry   CD_setup,setup
        entry   CD_ptr,pointer
        entry   CD_osamp,oversample
        entry   CD_getoc,get_toc
        entry   CD_initm,init_marker
        entry   CD_initf,init_fast
        entry   CD_switch,switch

reader_kind:    dc.b 0,0                ; negative if the reader looks for a marker
reader:         dc.l 0                  ; its block of GPU RAM

        .include "readers.s"
        .include "contents.s"

; The drive's answer to this last command stays unread.
setup:  move.l  #CARTRIDGE_RESETS|LID_RESETS,BUTCH
        move.l  #DSA_ON,DSCNTRL
        move.l  #1<<FROM_DRIVE_BIT,I2CNTRL
        move.w  #DO_SET_DAC|1,DS_DATA
        rts

; The drive counts speeds from 1, and has the data mode in bit 3. It is asked until it confirms the mode.
mode:   move.w  d0,d2
        and.w   #DOUBLE_SPEED|DATA_MODE,d2
        move.b  .modes(pc,d2.w),d2
        or.w    #DO_SET_MODE,d2
        move.w  d2,DS_DATA
        add.w   #IS_MODE<<8-DO_SET_MODE,d2
        bsr.s   ack
        cmp.w   d1,d2
        bne     mode
        rts
.modes: dc.b    $1,$2,$9,$A

; Gives the next reply in d1. Whatever the manual says, err_flag is then zero only if that is an error report.
ack:    move.l  BUTCH,d1
        btst    #REPLY_BIT,d1
        beq     ack
        move.w  DS_DATA,d1
        tst.l   DSCNTRL
        move.w  #1,err_flag
        move.w  d1,-(sp)
        cmp.b   #IS_ERROR,(sp)+
        bne.s   .done
        clr.w   err_flag
.done:  rts

        .macro  simple_call command
        move.w  \command,DS_DATA
        tst.w   d0
        bne     ack
        rts
        .endm

spin:   or.w    #DO_SPIN_UP,d1
        simple_call d1
stop_disc: simple_call #DO_STOP
mute:   simple_call #DO_SET_VOLUME
unmute: simple_call #DO_SET_VOLUME|$FF
pause:  simple_call #DO_PAUSE
unpause: simple_call #DO_UNPAUSE

; The drive can do four times at most.
oversample:
        addq.w  #1,d0
        cmp.w   #3,d0
        ble.s   .send
        moveq   #3,d0
.send:  or.w    #DO_SET_DAC,d0
        simple_call d0

jeri:   move.l  I2CNTRL,d1
        or.w    #1<<TO_FIFO_BIT|(1<<TO_JERRY_BIT),d1
        tst.w   d0
        bne.s   .set
        bclr    #TO_JERRY_BIT,d1
.set:   move.l  d1,I2CNTRL
        rts

; Arms the reader, which the drive's report of the seek's end will start.
read:   btst    #JUST_SEEK_BIT,d0
        bne.s   seek
        clr.w   BUTCH+2
        move.w  #J_EXTENA<<8|J_EXTENA,J_INT
        and.w   #~(1<<TO_FIFO_BIT),I2CNTRL+2
        subq.l  #4,a0
        move.l  reader(pc),a2
        move.l  a0,(a2)+
        move.l  a1,(a2)+
        move.l  #0,(a2)+                ; CLR writes the low word first, which the GPU's RAM cannot take.
        tst.b   reader_kind
        bpl.s   .armed
        move.l  #MARKER_LONGS,(a2)+
        move.l  d1,(a2)
        moveq   #-1,d1
        bclr    d2,d1
        swap    d1
        move.l  reader(pc),a0
        move.l  d1,RING_MASK(a0)
.armed: tst.w   DS_DATA
        move.w  #1<<ON_REPLY_BIT|(1<<MASTER_BIT),BUTCH+2

seek:   move.l  d0,-(sp)
        move.w  #DO_GO_TO,d1
        move.b  1(sp),d1
        bsr.s   .send
        move.b  2(sp),d1
        bsr.s   .send
        move.b  d0,d1
        bsr.s   .send
        addq.l  #4,sp
        moveq   #0,d1
        rts
.send:  move.w  d1,DS_DATA
        add.w   #$100,d1
.wait:  btst    #SENT_BIT-8,BUTCH+2
        beq     .wait
        tst.l   DSCNTRL
        rts

end_read:
        move.l  I2CNTRL,d0
        bclr    #TO_FIFO_BIT,d0
        move.l  d0,I2CNTRL
        rts

pointer:
        move.l  reader(pc),a1
        move.l  READ_POINTER(a1),a0
        move.l  READ_FAULT(a1),a1
        rts

; Waits for the lid to open, and then for a disc that the drive can stop.
switch: move.l  #CARTRIDGE_RESETS,BUTCH
.shut:  move.w  #DO_GET_STATUS,DS_DATA
        bsr     ack
        cmp.w   #IS_STATUS<<8,d1
        bne     .shut
.empty: move.w  #DO_STOP,DS_DATA
        bsr     ack
        cmp.w   #IS_STOPPED<<8,d1
        bne     .empty
        move.l  #CARTRIDGE_RESETS|LID_RESETS,BUTCH
        lea     CD_toc,a0
        bra     get_toc

        .assert *<=$3DF8                ; The boot leaves its object list there.
