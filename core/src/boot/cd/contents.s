; Reads the table of contents, for CD_getoc and CD_switch.

; Fills the table at a0. If the drive fails, its first long is negative and err_flag is set.
get_toc:
        movem.l d0-d4/a1-a3,-(sp)
        move.l  sp,a3                   ; for `await` to give up by
        move.l  a0,a1
        move.w  #TOC_BYTES/4-1,d0
.clear: clr.l   (a1)+
        dbra    d0,.clear
        tst.w   DS_DATA
        move.w  #DO_GET_SESSIONS,DS_DATA
        moveq   #IS_SESSIONS,d2
        bsr     await
        move.b  d1,TOC_SESSIONS(a0)
        lea     RECORD_BYTES(a0),a2
        moveq   #0,d3
.session:
        bsr.s   read_session
        addq.b  #1,d3
        cmp.b   TOC_SESSIONS(a0),d3
        blo     .session
        move.b  RECORD_BYTES(a0),TOC_FIRST(a0)
        move.w  #DO_SPIN_UP,DS_DATA
        moveq   #IS_FOUND,d2
        bsr     await
        clr.w   err_flag
toc_is_over:
        movem.l (sp)+,d0-d4/a1-a3
        rts

; Writes session d3's records from a2 on, and moves a2 past them.
read_session:
        move.w  #DO_READ_TOC,d0
        move.b  d3,d0
        move.w  d0,DS_DATA
        moveq   #IS_TOC+1,d2
        lea     TOC_LAST(a0),a1
        bsr.s   take_byte
        lea     TOC_LEAD_OUT(a0),a1
        bsr.s   take_time
        add.w   #DO_LIST_TRACKS-DO_READ_TOC,d0
        move.w  d0,DS_DATA
        move.l  a2,d4
.track: moveq   #IS_TRACK,d2
        move.l  a2,a1
        bsr.s   take_byte
        moveq   #IS_TRACK+2,d2
        bsr.s   take_time
        move.b  d3,(a1)
        move.b  (a2),d0
        addq.l  #RECORD_BYTES,a2
        cmp.b   TOC_LAST(a0),d0
        blo     .track

; Each track lasts until the next starts, and the last until the lead-out. So they are measured backwards.
        move.l  a2,-(sp)
        lea     TOC_LEAD_OUT(a0),a1
.length: subq.l #RECORD_BYTES,a2
        bsr.s   measure
        lea     TRACK_START(a2),a1
        cmp.l   d4,a2
        bne     .length
        move.l  (sp)+,a2
        rts

; Each stores the values of replies at (a1)+, from the one whose code is in d2.
take_time:
        bsr.s   take_byte
        bsr     take_byte
take_byte:
        bsr.s   await
        move.b  d1,(a1)+
        addq.b  #1,d2
        rts

; Gives in d1 the next reply whose code is in d2.
await:  bsr     ack
        tst.w   err_flag
        beq.s   .failed
        move.w  d1,-(sp)
        cmp.b   (sp)+,d2
        bne     await
        rts
.failed: move.l a3,sp
        move.l  #-1,(a0)
        move.w  #1,err_flag
        bra     toc_is_over

; Sets the length of the track at a2, which ends at the time at a1.
measure:
        moveq   #0,d1                   ; minus the borrow
        moveq   #2,d2
.part:  move.b  (a1,d2.w),d0
        add.b   d1,d0
        sub.b   TRACK_START(a2,d2.w),d0
        smi     d1
        bpl.s   .store
        add.b   .bases(pc,d2.w),d0
.store: move.b  d0,TRACK_LENGTH(a2,d2.w)
        dbra    d2,.part
        rts
.bases: dc.b    0,60,75
        .even
