; The three processors pass numbers through main RAM and through each other's memory. On a console each sees
; another's write within a few bus cycles, and no reply can come before the work is done.

        .include "lib/start.s"
        .include "lib/timing.s"
        .include "lib/risc.inc"

ROUNDS          equ 50
QUIT            equ $FFFF               ; Only a low word ever changes, so that no long is read half written.
; The bounds of one turn of a RISC's delay loop, by "Writing Fast GPU Programs"
FASTEST_TURN    equ 5
SLOWEST_TURN    equ 7
; A bound for one hop, which is a turn of each side's polling loop. It is well under a half line.
HOP_TICKS       equ 500

        variables
own_time:       ds.l 1                  ; of the 68000's side alone
main_box:       ds.l 1
other_box:      ds.l 1
        ds.b    2048
far_box:        ds.l 1                  ; in another DRAM row
        end_variables

; A relay's settings and a box of its own, after its code.
        .abs    $100
INBOX:  ds.l    1
OUTBOX: ds.l    1
TURNS:  ds.l    1
BOX:    ds.l    1
        .68000

; Waits for a new number in its inbox, works for a while, and puts twice the number in its outbox.
        .macro  relay flags,local
        .org    \local
.inbox  equr    r0
.outbox equr    r1
.turns  equr    r2
.last   equr    r3
.number equr    r4
.left   equr    r5
.quit   equr    r6
.again  equr    r7
        movei   #\local+INBOX-4,r14
        load    (r14+1),.inbox
        load    (r14+2),.outbox
        load    (r14+3),.turns
        movei   #QUIT,.quit
        movei   #.poll,.again
        moveq   #0,.last
.poll:  moveq   #20,.left               ; A pause leaves the bus to the 68000, which everyone outranks.
.pause: subq    #1,.left
        jr      ne,.pause
        nop
        load    (.inbox),.number
        cmp     .last,.number
        jr      eq,.poll
        move    .number,.last
        move    .turns,.left
.work:  subq    #1,.left
        jr      ne,.work
        cmp     .quit,.number
        jr      eq,.leave
        shlq    #1,.number
        jump    (.again)
        store   .number,(.outbox)
.leave: stop_risc \flags
        .assert *<=(\local+INBOX)
        .68000
        .endm

gpu_image: .gpu
        relay   G_FLAGS,G_RAM
dsp_image: .dsp
        relay   D_FLAGS,D_RAM

        .macro  start_relay unit,inbox,outbox,turns
        move.l  #\inbox,\{unit}_RAM+INBOX
        move.l  #\outbox,\{unit}_RAM+OUTBOX
        move.l  #\turns,\{unit}_RAM+TURNS
        move.l  #0,\inbox
        move.l  #0,\outbox
        start_risc \{unit}_FLAGS,\{unit}_RAM
        .endm

        .macro  stop_relay unit,inbox
        move.l  #QUIT,\inbox
        wait_for \{unit}_CTRL,RISCGO_BIT,eq
        .endm

; Sends 1 to ROUNDS, and checks the sum of the replies and the time taken.
        .macro  exchange inbox,outbox,relays,turns
        lea     \inbox,a2
        lea     \outbox,a3
        bsr     send_all
        expect.l d3,#ROUNDS+1*ROUNDS/2<<\relays
        move.l  #\turns*SLOWEST_TURN+HOP_TICKS*\relays*ROUNDS,d5
        add.l   own_time,d5
        expect_within.l d7,#\turns*FASTEST_TURN*\relays*ROUNDS,d5
        .endm

        .macro  with_one unit,inbox,outbox,turns
        start_relay \unit,\inbox,\outbox,\turns
        exchange \inbox,\outbox,1,\turns
        stop_relay \unit,\inbox
        .endm

        .macro  with_both first,second,inbox,middle,outbox
        start_relay \first,\inbox,\middle,1
        start_relay \second,\middle,\outbox,1
        exchange \inbox,\outbox,2,1
        stop_relay \first,\inbox
        stop_relay \second,\middle
        .endm

send_all:
        moveq   #1,d1
        moveq   #0,d2
        moveq   #0,d3
        start_stopwatch
.round: move.l  d1,(a2)
.poll:  cmp.l   (a3),d2
        beq     .poll
        move.l  (a3),d2
        add.l   d2,d3
        addq.w  #1,d1
        cmp.w   #ROUNDS,d1
        bls     .round
        stop_stopwatch
        rts

main:   set_stopwatch 16
        copy    gpu_image,G_RAM,INBOX
        copy    dsp_image,D_RAM,INBOX
        lea     main_box,a2
        move.l  a2,a3
        bsr     send_all
        move.l  d7,own_time
        with_one G,main_box,other_box,1
        with_one G,main_box,far_box,500
        with_one G,G_RAM+BOX,main_box,1
        with_one G,G_RAM+BOX,G_RAM+BOX+4,500
        with_one D,main_box,other_box,1
        with_one D,main_box,far_box,500
        with_one D,D_RAM+BOX,main_box,1
        with_one D,D_RAM+BOX,D_RAM+BOX+4,500
        with_both G,D,main_box,far_box,other_box
        with_both D,G,far_box,main_box,other_box
        with_both G,D,G_RAM+BOX,D_RAM+BOX,main_box
        with_both D,G,D_RAM+BOX,G_RAM+BOX,main_box

; The upper word of a long in local memory waits in a latch for the lower one.
        .macro  expect_latch address
        move.l  #$11112222,\address
        move.w  #$3333,\address
        expect.l \address,#$11112222
        .endm
        expect_latch G_RAM+BOX
        expect_latch D_RAM+BOX
        rts
