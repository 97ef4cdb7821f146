; The player's screen: a few lines of text and a bar, each drawn over what was there.

TEXT_LINES      equ 10
NOTICE_LINE     equ 32
BAR_LINE        equ 48
BAR_BYTES       equ 32
NTSC_PANEL_TOP  equ NTSC_VMID-LINES
PAL_LOWER       equ PAL_VMID-NTSC_VMID

title_text:     dc.b "ONCA CD",0
empty_text:     dc.b "NO DISC",0
lid_text:       dc.b "THE LID IS OPEN",0
playing_text:   dc.b "PLAYING TRACK ## OF ##   ##:##",0
paused_text:    dc.b "PAUSED  TRACK ## OF ##   ##:##",0
tracks_text:    dc.b "LEFT AND RIGHT: TRACK",0
buttons_text:   dc.b "A: BACK   B: PAUSE   C: FORWARD",0
        .even

; Three pixels by five, an octal digit for each row.
font:   dc.w    @75557,@26227,@71747,@71317,@55711,@74717,@74757,@71111,@75757,@75717,@02020    ; 0 to 9, colon
        dcb.w   'A'-':'-1,0
        dc.w    @25755,@65656,@34443,@65556,@74647,@74644,@34553,@55755,@72227,@11152,@55655,@44447,@57755
        dc.w    @65555,@25552,@65644,@25563,@65655,@34216,@72222,@55557,@55552,@55775,@55255,@55222,@71247
doubled: dc.b   $00,$06,$18,$1E,$60,$66,$78,$7E

        .long
list_image:
        .org    object_list
        branch_object IF_ABOVE,NTSC_PANEL_TOP,list_end
        branch_object IF_BELOW,PAL_VMID+LINES,list_end
panel_object:
        bitmap_object panel,16,NTSC_PANEL_TOP,LINES,DEPTH1,ROW_BYTES_SHOWN/8,ROW_BYTES_SHOWN/8,1,TRANS
list_end:
        stop_object 0
        .68000

start_display:
        bsr.s   renew_list
        move.l  #object_list,d1
        bsr     show_list
        bsr     start_video
        move.w  #$3730,BG
        move.w  #$DAFF,CLUT+2
        move.l  #vertical_blank,TOM_VECTOR
        move.w  #C_ALL<<8|C_VIDENA,INT1
        rts

; The object processor uses its list up.
vertical_blank:
        movem.l d0/a0-a1,-(sp)
        bsr.s   renew_list
        movem.l (sp)+,d0/a0-a1
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2
        rte

renew_list:
        lea     list_image(pc),a0
        lea     object_list,a1
        moveq   #LIST_BYTES/4-1,d0
.long:  move.l  (a0)+,(a1)+
        dbra    d0,.long
        tst.b   is_ntsc
        bne.s   .done
        add.l   #PAL_LOWER<<YPOS_SHIFT,panel_object+4
.done:  rts

; Draws the lines that never change.
show_headings:
        lea     title_text(pc),a0
        moveq   #0,d0
        bsr.s   print
        tst.w   tracks
        beq.s   .done
        lea     tracks_text(pc),a0
        moveq   #LINES-(2*TEXT_LINES)-4,d0
        bsr.s   print
        lea     buttons_text(pc),a0
        moveq   #LINES-TEXT_LINES,d0
        bra.s   print
.done:  rts

; Shows the text at a0 in the middle.
show_notice:
        moveq   #NOTICE_LINE,d0

; Prints the text at a0, centred, with its top on line d0. Each pair of # stands for the next word at a3.
print:  mulu    #ROW_BYTES_SHOWN,d0
        lea     panel,a1
        add.l   d0,a1
        move.l  a0,a2
        moveq   #ROW_BYTES_SHOWN+1,d2
.count: subq.w  #1,d2
        tst.b   (a2)+
        bne     .count
        lsr.w   #1,d2                   ; the margin
        lea     row_text,a2
        moveq   #ROW_BYTES_SHOWN-1,d0
.blank: clr.b   (a2,d0.w)
        dbra    d0,.blank
        add.w   d2,a2
.next:  move.b  (a0)+,d0
        beq.s   .draw
        cmp.b   #'#',d0
        bne.s   .put
        addq.l  #1,a0
        moveq   #0,d0
        move.w  (a3)+,d0
        divu    #10,d0
        add.l   #'0'<<16|'0',d0
        move.b  d0,(a2)+
        swap    d0
.put:   move.b  d0,(a2)+
        bra     .next

.draw:  lea     row_text,a0
        moveq   #ROW_BYTES_SHOWN-1,d3
.glyph: moveq   #0,d0
        move.b  (a0)+,d0
        sub.b   #'0',d0
        bhs.s   .known
        moveq   #':'+1-'0',d0           ; a blank
.known: add.w   d0,d0
        lea     font(pc),a2
        move.w  (a2,d0.w),d0
        lea     TEXT_LINES*ROW_BYTES_SHOWN(a1),a2
        lea     doubled(pc),a4
        moveq   #TEXT_LINES/2-1,d2
.row:   moveq   #7,d1
        and.w   d0,d1
        lsr.w   #3,d0
        lea     -2*ROW_BYTES_SHOWN(a2),a2
        move.b  (a4,d1.w),(a2)
        move.b  (a2),ROW_BYTES_SHOWN(a2)
        dbra    d2,.row
        addq.l  #1,a1
        dbra    d3,.glyph
        rts

show_playing:
        bsr     track_start
        move.l  position,d5
        sub.l   d0,d5                   ; frames into the track
        bpl.s   .within
        moveq   #0,d5
.within: move.l TRACK_SESSION(a0),d0
        bsr     frames_of
        move.l  d0,d6                   ; frames in all
        move.l  d5,d0
        divu    #75,d0
        and.l   #$FFFF,d0
        divu    #60,d0
        swap    d0
        move.l  d0,-(sp)
        move.w  tracks,-(sp)
        move.w  track,-(sp)
        move.l  sp,a3
        lea     playing_text(pc),a0
        tst.b   paused
        beq.s   .print
        lea     paused_text(pc),a0
.print: bsr     show_notice
        addq.l  #8,sp

; Piece n of the bar is solid once n/BAR_BYTES of the track has been played.
        lea     BAR_LINE*ROW_BYTES_SHOWN+(ROW_BYTES_SHOWN-BAR_BYTES/2)+panel,a1
        lsl.l   #5,d5
        .assert BAR_BYTES=32
        moveq   #BAR_BYTES-1,d3
.piece: tst.l   d5
        sgt     d0
        and.b   #$FC,d0
        move.b  d0,(a1)
        move.b  d0,ROW_BYTES_SHOWN(a1)
        move.b  #$FC,2*ROW_BYTES_SHOWN(a1)
        addq.l  #1,a1
        sub.l   d6,d5
        dbra    d3,.piece
        rts
