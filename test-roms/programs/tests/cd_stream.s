; Streams the rest of the disc through a ring at double speed. It goes on after its verdict, for timing the formats.

        .include "lib/start.s"
        .include "tests/cd_disc.inc"

main:   jsr     CD_setup
        moveq   #DOUBLE_SPEED|DATA_MODE,d0
        jsr     CD_mode
        lea     READER,a0
        jsr     CD_initm
        bsr     start_gpu
        time_of DATA_TRACK
        move.l  #'DATA',d1
        moveq   #16,d2
        lea     BUFFER,a0
        lea     BUFFER+$20000,a1
        jsr     CD_read
        lea     BUFFER+$8000,a1
        bsr     await_end
        expect_longs BUFFER,$100,1
        rts
