; The GPU's interrupt routines that empty Butch's FIFO, and the calls that install them.

; A reader's block starts with its state, which some games read for themselves.
READ_POINTER    equ 0                   ; the last long written
READ_END        equ 4
READ_FAULT      equ 8                   ; where the pointer was when the drive last failed
READ_WANTED     equ 12                  ; how many longs of the marker are still to come
READ_MARKER     equ 16
MARKER_LONGS    equ 16
BATCH_LONGS     equ 8
G_JERRY_INTERRUPT equ 1

        .macro  save register
        subq    #4,r31
        store   \register,(r31)
        .endm

        .macro  restore register
        load    (r31),\register
        addq    #4,r31
        .endm

; The block is `bytes` long, and runs wherever it is put. A routine that `saves` changes only r28 to r30.
        .macro  reader_block name,bytes,saves,searches
        .long
\name:  dcb.l   3+(2*\searches),0
        .gpu
\{name}_entry:
        move    pc,r30
        subq    #\{name}_entry-\name,r30
        .if     \saves
        save    r25
        save    r26
        save    r27
        .endif
        .if     \searches
        save    r23
        save    r24
        .endif
        movei   #.done-\name,r25
        movei   #BUTCH,r29
        load    (r29),r28
        add     r30,r25
        load    (r30),r26

; A reply ends the seek, so data is next. An error report counts as a fault.
        btst    #REPLY_BIT,r28
        jr      eq,.data
        btst    #BAD_DATA_BIT,r28
        moveq   #1<<ON_FIFO_BIT|(1<<MASTER_BIT),r27
        addq    #2,r29
        storew  r27,(r29)
        addq    #I2CNTRL-BUTCH-2,r29
        load    (r29),r27
        bset    #TO_FIFO_BIT,r27
        store   r27,(r29)
        subq    #I2CNTRL-DS_DATA,r29
        loadw   (r29),r27
        subq    #DS_DATA-BUTCH,r29
        btst    #10,r27
        jump    eq,(r25)
        nop

.data:  jr      eq,.sound
        addqt   #READ_FAULT,r30
        store   r26,(r30)
        addq    #I2CNTRL-BUTCH,r29      ; Reading this clears the fault.
        load    (r29),r27
        subq    #I2CNTRL-BUTCH,r29
        or      r27,r27

; The batch that finds the pointer past the end is still stored, and is the last.
.sound: subq    #READ_FAULT-READ_END,r30
        load    (r30),r27
        subq    #READ_END,r30
        cmp     r26,r27
        jr      pl,.batch
        moveq   #BATCH_LONGS,r27
        load    (r29),r28
        bclr    #MASTER_BIT,r28
        store   r28,(r29)
.batch: addq    #32,r29
        addq    #FIFO_DATA-BUTCH-32,r29

        .if     \searches
        addq    #READ_MARKER,r30
        load    (r30),r23
        subq    #READ_MARKER-READ_WANTED,r30
        load    (r30),r24
        or      r23,r23
        cmpq    #0,r24
        jr      eq,.looked
        nop
.look:  load    (r29),r28
        cmp     r23,r28
        jr      eq,.same
        subq    #1,r24
        moveq   #MARKER_LONGS,r24
.same:  cmpq    #0,r24
        jr      eq,.looked              ; The marker's last long does not count towards the batch.
        nop
        subq    #1,r27
        jr      ne,.look
        nop
.looked:
        store   r24,(r30)
        cmpq    #0,r27
        jump    eq,(r25)
        subqt   #READ_WANTED,r30
        .iif    *&2=0,nop
RING_MASK equ   *+2-\name               ; CD_read writes this operand.
        movei   #-1,r24
        .endif

.copy:  load    (r29),r28
        addq    #4,r26
        .iif    \searches,and r24,r26
        subq    #1,r27
        jr      ne,.copy
        store   r28,(r26)
        store   r26,(r30)

.done:  movei   #J_INT,r29
        moveq   #J_EXTENA,r28
        bset    #8,r28
        storew  r28,(r29)
        .if     \searches
        restore r24
        restore r23
        .endif
        .if     \saves
        restore r27
        restore r26
        restore r25
        .endif
        return_from_interrupt G_FLAGS,G_JERRY_INTERRUPT
        .68000
        .assert *-\name<=(\bytes)
        dcb.b   \bytes+\name-*,0
\{name}_end:
        .endm

        .include "lib/risc.inc"
        reader_block plain_reader,224,1,0
        reader_block fast_reader,212,0,0
        reader_block marker_reader,336,1,1

        .macro  installer name,kind
        move.b  #\kind,reader_kind
        lea     \name(pc),a1
        pea     \{name}_entry-\name(a0)
        moveq   #\{name}_end-\name/4-1,d0
        bra     install
        .endm

init:   installer plain_reader,0
init_fast: installer fast_reader,1
init_marker: installer marker_reader,-1

; Copies d0+1 longs from a1 to a0, and sends Jerry's interrupt to the address on the stack.
install:
        move.l  a0,reader
.long:  move.l  (a1)+,(a0)+
        dbra    d0,.long
        lea     .vector(pc),a1
        move.l  (a1)+,d0
        move.w  2(sp),d0
        addq.l  #4,sp
        move.l  d0,G_JERRY_INTERRUPT*VECTOR_BYTES+G_RAM
        move.l  (a1)+,G_JERRY_INTERRUPT*VECTOR_BYTES+G_RAM+4
        move.l  (a1)+,G_JERRY_INTERRUPT*VECTOR_BYTES+G_RAM+8
        tst.w   DS_DATA
        move.l  G_FLAGS,d0
        bset    #ENABLE_BIT+G_JERRY_INTERRUPT,d0
        move.l  d0,G_FLAGS
        rts

.vector:
        .gpu
        movei   #G_RAM,r30              ; Its second word is the address's low half.
        jump    (r30)
        nop
        nop
        .68000
